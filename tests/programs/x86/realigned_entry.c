// force_align_arg_pointer mends a stack that the caller has left misaligned.
// target: x86_64 i686
#include <stdint.h>

__attribute__((noipa)) static int misalignment(void *address) {
    return (uintptr_t)address % 16;
}

__attribute__((force_align_arg_pointer)) int entry(void) {
    _Alignas(16) char bytes[16];
    return misalignment(bytes);
}

int call_carelessly(void);
__asm__(".text\ncall_carelessly: call entry\nret");

int main(void) {
    return call_carelessly();
}
