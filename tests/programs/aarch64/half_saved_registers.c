// A callee keeps only the low halves of v8 to v15, so no whole vector waits there for a call to return.
// target: aarch64
#include <arm_neon.h>

#define TEN(x) x x x x x x x x x x
#define LOOP(body) \
    do { \
        spoil_high_halves(); \
        body \
    } while (__builtin_expect(spoil_high_halves(), 1));
#define THREE_LOOPS(body) LOOP(LOOP(LOOP(body)))

__attribute__((noipa)) static int spoil_high_halves(void) {
    __asm__ volatile("movi v8.16b, 0; movi v9.16b, 0" ::: "v8", "v9");
    return 0;
}

// The clobbers leave no other registers for the operands.
__attribute__((noipa)) static uint64_t add_in_saved_registers(uint64x2_t *p) {
    uint64x2_t sum;
    __asm__("add %0.2d, %1.2d, %2.2d"
            : "=w"(sum)
            : "w"(p[0] + p[0]), "w"((spoil_high_halves(), p[1]))
            : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",
              "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31");
    return sum[1];
}

// The last call is so cold that it vanishes in a rounded sum with those before it.
__attribute__((noipa)) static uint64x2_t load_after_hot_calls(uint64x2_t *p, double step, double *total) {
    THREE_LOOPS(THREE_LOOPS(THREE_LOOPS(TEN(TEN(TEN(spoil_high_halves();))) total[0] += step;)))
    uint64x2_t loaded = *p;
    spoil_high_halves();
    return loaded;
}

int main(void) {
    uint64x2_t pair[] = {{1, 2}, {30, 40}};
    double total = 0;
    int failures = add_in_saved_registers(pair) != 44;
    return failures | (load_after_hot_calls(pair, 1, &total)[1] != 2) << 1;
}
