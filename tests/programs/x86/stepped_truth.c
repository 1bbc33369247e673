// A sum that feeds a phi is not moved above the comparison that it adds to.
#include "_check.h"

OPAQUE static int rank(const char *flag, int size) {
    int is_clear = *flag == 0;
    int result = is_clear + 2;
    if (is_clear && HIDE(size) > 16)
        result = 4;
    return result;
}

int main(void) {
    CHECK(rank(HIDE(&*"x"), 20) == 2 && rank(HIDE(&*""), 1) == 3 && rank(HIDE(&*""), 20) == 4);
}
