// Names that change their meaning from scope to scope, and declarations that refer to one another.
// flags: -w
#include <assert.h>

typedef int T;
struct Tag {
    T T;
};
int tentative[], tentative[2];
static int hidden = 1;
extern int hidden;
int shared = 2;

static int shadow(T T) {
    return T * 2;
}

static int from_parameters(enum { FIRST = 7 } which) {
    return FIRST + which;
}

static T (*choose(int input(T)))(T) {
    return shadow;
}

static int choose_input(T x);

int main(void) {
    T before = 1;
    {
        long long T = sizeof(T);
        struct Tag;
        struct Tag {
            char c;
        };
        assert(T == 8 && sizeof(struct Tag) == 1);
    }
    for (T T = 0; T < 2; T++)
        before += T;
    T after = before;
    int shared = 3;
    {
        extern int shared;
        assert(shared == 2);
    }
    goto T;
T:
    assert(after == 2 && shared == 3 && hidden == 1 && sizeof tentative == 2 * sizeof(T));
    assert(choose(choose_input)(4) == 8 && from_parameters(1) == 8);
    int found = ({ __label__ done; goto done; done: 1; }) + ({ __label__ done; goto done; done: 2; });
    assert(found == 3);
}

static int choose_input(T x) {
    return x;
}
