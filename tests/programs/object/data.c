// Data with gaps, addresses, differences of labels, and literals that the linker may merge.
#include <string.h>

static const struct {
    char letters[3];
    const char *text;
    short numbers[40];
    const char *tail;
    char rest[100];
} mixed = {"abc", "shared \"text\"\n", {[7] = -1, [39] = 300}, &"shared \"text\"\n"[7], {[50] = 1}};

const char *volatile with_zero = "one\0two";
const char *volatile beyond = &"end"[4];

__attribute__((noinline)) static int dispatch(int which) {
    static const int offsets[] = {&&first - &&first, &&second - &&first, &&third - &&first};
    goto *(&&first + offsets[which]);
first:
    return 10;
second:
    return 20;
third:
    return 30;
}

int main(void) {
    const volatile __typeof__(mixed) *seen = &mixed;
    if (seen->letters[2] != 'c' || seen->numbers[7] != -1 || seen->numbers[8] || seen->numbers[39] != 300)
        return 1;
    if (strcmp(seen->text + 7, "\"text\"\n") || strcmp(seen->tail, "\"text\"\n") || seen->rest[50] != 1)
        return 2;
    if (strcmp(with_zero + 4, "two") || beyond[-2] != 'd')
        return 3;
    return dispatch(0) + 2 * dispatch(1) + 4 * dispatch(2) != 170;
}
