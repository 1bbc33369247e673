// GNU C's additions to expressions and types.
#include <assert.h>
#include <string.h>

typedef int Quad __attribute__((vector_size(16)));
typedef union {
    int *numbers;
    const char *text;
} Either __attribute__((transparent_union));
union Number {
    int whole;
    double real;
};

static Quad folded = (Quad){1, 2, 3, 4} * 2 + 1;
static char order[4];

static int first_byte(Either either) {
    return *either.text;
}

static void record(char *letter) {
    order[strlen(order)] = *letter;
}

static int classify(int c) {
    switch (c) {
    case '0' ... '9':
        return 1;
    case -5 ... -1:
        return 2;
    }
    return 0;
}

int main(void) {
    int calls = 0, number = 'n';
    assert((++calls ?: 9) == 1 && calls == 1);
    const __auto_type copy = number + 1L;
    assert(__builtin_types_compatible_p(__typeof__(copy), long) && __builtin_choose_expr(0, (void)0, 4) == 4);
    assert(first_byte(&number) == 'n' && first_byte("t") == 't');
    assert(((union Number)2.5).real == 2.5 && ((union Number)calls).whole == 1);
    assert(classify('5') == 1 && classify(-3) == 2 && classify(0) == 0);

    Quad less = folded < 6;
    assert(folded[3] == 9 && less[1] == -1 && less[2] == 0);
    _Complex int z = 3 + 4i;
    __imag__ z += 1;
    assert(~z == 3 - 5i);
    {
        char a __attribute__((cleanup(record))) = 'a', b __attribute__((cleanup(record))) = 'b';
    }
    assert(!strcmp(order, "ba") && !strcmp(__func__, "main"));
}
