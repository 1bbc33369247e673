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

__attribute__((noipa)) static int own_misalignment(void) {
    _Alignas(16) char bytes[16];
    return misalignment(bytes);
}

__attribute__((force_align_arg_pointer)) int ends_in_call(void) {
    return own_misalignment();
}

__attribute__((force_align_arg_pointer, noipa)) static int with_parameters(int first, double second) {
    return own_misalignment() + first - (int)second;
}

int call_carelessly(void), call_other_carelessly(void);
__asm__(".text\ncall_carelessly: call entry\nret\ncall_other_carelessly: call ends_in_call\nret");

int main(void) {
    return call_carelessly() || call_other_carelessly() || with_parameters(7, 2) != 5;
}
