// flags: -std=c11 -pedantic
struct text {
    int length;
    char bytes[];
};
struct framed {
    struct text text; // warning: nesting a structure with a flexible array member
};
struct text texts[2];      // warning: an array of structures with a flexible array member
static const int count = 2;
int cells[count];          // warning: not an integer constant expression
int spaced[] = {[1] 2};    // warning: a designator with no '='
char escape = '\e';        // warning: the escape sequence
_Complex int gaussian;     // warning: a complex integer type
int align = _Alignof(cells) + __alignof__(cells); // warning: the alignment of an expression
inline int variable;       // warning: is not a function

void f(void) {
start: // warning: a label that no statement follows
    int i = 0;
    if (i)
        goto start;
}
