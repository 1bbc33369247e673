// The builtins that ask the processor or speak to it, and register variables as views of registers.
#include <assert.h>

#ifdef __x86_64__
#include <cpuid.h>

static _Thread_local char local;

static __attribute__((noinline)) char *stack_pointer(void) {
    register char *pointer __asm__("rsp");
    return pointer;
}

static __attribute__((noinline, used)) long static_chain(void) {
    register long chain __asm__("r10");
    return chain;
}

long call_with_chain(void);
__asm__(".pushsection .text\ncall_with_chain: movl $42, %r10d; jmp static_chain\n.popsection");

int main(void) {
    unsigned a, b, c, d;
    __builtin_cpu_init();
    __cpuid(0, a, b, c, d);
    assert(!__builtin_cpu_is("amd") == (b != signature_AMD_ebx) && !__builtin_cpu_is("intel") == (b != signature_INTEL_ebx));
    __cpuid(1, a, b, c, d);
    assert(__builtin_cpu_supports("sse2") && !__builtin_cpu_supports("popcnt") == !(c & bit_POPCNT));
    assert(!__builtin_cpu_supports("movbe") == !(c & bit_MOVBE));
    assert(!__builtin_cpu_supports("cmpxchg16b") == !(c & bit_CMPXCHG16B));
    assert(!(__builtin_cpu_is("znver2") && !__builtin_cpu_is("amdfam17h")));
    assert(!(__builtin_cpu_is("atom") && __builtin_cpu_supports("avx")));

    unsigned long long before = __builtin_ia32_rdtsc();
    __builtin_ia32_pause();
    __builtin_ia32_mfence();
    __builtin_unwind_init();
    assert(__builtin_ia32_rdtsc() != before);
    assert((unsigned long)((char *)__builtin_thread_pointer() - &local) < 4096);

    char here;
    assert((unsigned long)(&here - stack_pointer()) < 4096 && call_with_chain() == 42);
    _Static_assert(__builtin_roundeven(2.5) == 2, "");
}
#else
int main(void) {
}
#endif
