// These templates are encoded without the assembler, and must come out as it would have them.
// target: x86_64 i686
int main(void) {
    int value = 5;
    __asm__ volatile("" : "+r"(value));
    __asm__ volatile("# uses %0\n\t" : : "r"(value));
    __asm__ volatile("nop; .p2align 4\n\tpause # and a comment");
    __asm__ volatile(".balign 8\n mfence");
    unsigned leaves = 0;
    __asm__("cpuid" : "+a"(leaves) : : "rbx", "rcx", "rdx");
    return value != 5 || leaves == 0;
}
