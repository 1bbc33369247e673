// Every supported processor has SSE2, a 64-bit one has long mode, and none has a leaf 0x7fffffff.
// target: x86_64 i686
#include <assert.h>
#include <cpuid.h>
#include <stdint.h>
#include <x86intrin.h>

int main(void) {
    unsigned a, b, c, d;
    assert(__get_cpuid(1, &a, &b, &c, &d) && (d & bit_SSE2));
    assert(__get_cpuid(0x80000001, &a, &b, &c, &d) && ((d & bit_LM) || sizeof(long) == 4));
    assert(!__get_cpuid_count(0x7fffffff, 0, &a, &b, &c, &d));
    __cpuid(0, a, b, c, d);
    assert(__get_cpuid_max(0, &c) == a && c == b);

    void *block = _mm_malloc(100, 64);
    assert(block && (uintptr_t)block % 64 == 0);
    _mm_free(block);
    assert(__rdtsc() != 0 && _rotl(0x80000001, 4) == 0x18 && _bit_scan_reverse(40) == 5);
    return 0;
}
