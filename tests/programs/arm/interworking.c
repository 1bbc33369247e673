// target: arm
// Calls, tail calls and addresses between the two instruction sets.
#include <assert.h>

#define IN(set) __attribute__((noinline, target(set)))

static int in_thumb(int count);

IN("arm") static int in_arm(int count) {
    return count ? in_thumb(count - 1) : 1;
}

IN("thumb") static int in_thumb(int count) {
    return count ? in_arm(count - 1) : 2;
}

IN("arm") static int twice_from_arm(int (*volatile function)(int)) {
    return function(3) + in_thumb(2);
}

IN("thumb") static int twice_from_thumb(int (*volatile function)(int)) {
    return function(3) + in_arm(2);
}

int other_name(int) __attribute__((alias("in_thumb")));

int main(void) {
    assert(((unsigned)in_thumb & 1) == 1 && ((unsigned)in_arm & 3) == 0);
    assert(twice_from_arm(in_thumb) == 3 && twice_from_arm(in_arm) == 4 && twice_from_arm(other_name) == 3);
    assert(twice_from_thumb(in_thumb) == 2 && twice_from_thumb(in_arm) == 3);
}
