/* Passes, returns, swaps and clears structures of several sizes. */
#include "driver.h"

#define WORKLOAD(Name, type, count) \
    typedef struct { \
        type items[count]; \
    } Name; \
    static Name all_##Name[64]; \
    __attribute__((noipa)) static Name blend_##Name(Name a, Name b) { \
        a.items[0] += b.items[count - 1] + 1; \
        return a; \
    } \
    __attribute__((noipa)) static void work_##Name(int rounds) { \
        for (int i = 0; i < rounds; i++) { \
            Name *a = &all_##Name[i & 63], *b = &all_##Name[i * 7 + 3 & 63], kept = *a; \
            *a = *b; \
            *b = kept; \
            all_##Name[i + 20 & 63] = i & 15 ? blend_##Name(*a, all_##Name[i + 40 & 63]) : (Name){{(type)i}}; \
        } \
        mix_bytes(all_##Name, sizeof all_##Name); \
    }

WORKLOAD(Tiny, char, 7)
WORKLOAD(Pair, double, 2)
WORKLOAD(Triple, float, 3)
WORKLOAD(Medium, long, 5)
WORKLOAD(Odd, short, 45)
WORKLOAD(Large, int, 100)

int main(void) {
    work_Tiny(10000000);
    work_Pair(20000000);
    work_Triple(10000000);
    work_Medium(10000000);
    work_Odd(5000000);
    work_Large(1500000);
    return report();
}
