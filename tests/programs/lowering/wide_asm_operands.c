// Operands that are not of their registers' own kind or size: they take a pair, change kind, or stay in memory.
typedef int Vector __attribute__((vector_size(16)));
typedef char Bytes __attribute__((vector_size(4)));
typedef struct {
    int parts[4];
} Quad;

#define HIDE(x) __asm__ volatile("" : "+m,r"(x) : : "memory")
#define USE(x) __asm__ volatile("" : : "g"(x))

static int falls_back_on_memory(long double number) {
    Vector vector = {1, 2, 3, 4};
    Bytes bytes = {5, 6, 7, 8};
    Quad quad = {{9, 10, 11, 12}};
    long double twice = 2 * number;
    USE(number);
    USE(vector + 1);
    USE(quad);
    HIDE(twice);
    HIDE(vector);
    HIDE(bytes);
    HIDE(quad);
    return twice == 5 && vector[3] == 4 && bytes[2] == 7 && quad.parts[3] == 12;
}

static int passes_in_general_registers(double number) {
    double same;
    unsigned long long bits;
    __asm__("" : "=r"(same) : "0"(number));
    __asm__("" : "=r"(bits) : "0"(number));
    return same == 1.5 && bits == 0x3ff8000000000000;
}

#if defined __x86_64__ || defined __i386__
static int passes_in_other_kinds(long long bits) {
    long long doubled = bits;
    long double negated = bits, kept = bits + 1;
    __asm__("paddq %0, %0" : "+x"(doubled));
    __asm__("fldt %1; fchs; fstpt %0" : "=g"(negated) : "g"(kept));
#ifdef __x86_64__
    unsigned __int128 square;
    __asm__("mulq %2" : "=A"(square) : "a"(bits), "r"(bits));
    if (square != (unsigned __int128)bits * bits)
        return 0;
#endif
    return doubled == 2 * bits && negated == -kept;
}
#elif defined __aarch64__
static int passes_in_other_kinds(long long bits) {
    unsigned __int128 wide = (unsigned __int128)bits << 64 | 7;
    __asm__("add %0, %0, %H0" : "+r"(wide));
    __asm__("ext %0.16b, %0.16b, %0.16b, 8" : "+w"(wide));
    return wide == ((unsigned __int128)(bits + 7) << 64 | bits);
}
#elif defined __ARM_FP
static int passes_in_other_kinds(long long bits) {
    long long negated;
    __asm__("vneg.f64 %P0, %P1" : "=w"(negated) : "w"(bits));
    return (unsigned long long)negated == (bits ^ 1ull << 63);
}
#else
#define passes_in_other_kinds(bits) 1
#endif

int main(void) {
    volatile double half = 0.5;
    volatile long long bits = 0x1ffffffff;
    return !falls_back_on_memory(2 + half) || !passes_in_general_registers(1 + half) || !passes_in_other_kinds(bits);
}
