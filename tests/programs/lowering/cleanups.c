// Cleanups run in reverse order on every way out of a scope, and arrays of variable length give their space back.
#include <assert.h>
#include <string.h>

static char trace[32];

static void note(char *mark) {
    strncat(trace, mark, 1);
    *mark = '?';
}

#define MARK(name, mark) char name __attribute__((cleanup(note))) = mark

static char leave_by(int way) {
    trace[0] = '\0';
    MARK(outer, 'o');
    for (int i = 0; i < 2; i++) {
        MARK(first, 'a');
        MARK(second, 'b');
        if (way == 0)
            break;
        if (way == 1)
            continue;
        if (way == 2)
            goto out;
        switch (way) {
        case 3: {
            MARK(inner, 'c');
            return inner;
        }
        }
        return ({
            MARK(result, 'r');
            result;
        });
    }
out:
    return outer;
}

static void arrays(int length) {
    char *first = 0;
    int rounds = 0;
again:;
    char array[length];
    assert(!first || first == array);
    first = array;
    if (++rounds < 3)
        goto again;
}

static void arrays_beside_alloca(int length) {
    char *kept[2];
    for (int i = 0; i < 2; i++) {
        char other[length];
        memset(other, 0, length);
        kept[i] = memset(__builtin_alloca(length), 'a' + i, length);
    }
    assert(kept[0][0] == 'a' && kept[1][0] == 'b');
}

int main(void) {
    assert(leave_by(0) == 'o' && strcmp(trace, "bao") == 0);
    assert(leave_by(1) == 'o' && strcmp(trace, "babao") == 0);
    assert(leave_by(2) == 'o' && strcmp(trace, "bao") == 0);
    assert(leave_by(3) == 'c' && strcmp(trace, "cbao") == 0);
    assert(leave_by(4) == 'r' && strcmp(trace, "rbao") == 0);
    arrays(100);
    arrays_beside_alloca(100);
}
