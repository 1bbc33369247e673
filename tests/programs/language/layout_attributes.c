// Where an attribute stands decides whether it changes a layout.
// flags: -w
struct behind_star { char c; int *__attribute__((packed)) p; };
struct behind_name { char c; int *p __attribute__((packed)); };
struct before_anonymous { char c; __attribute__((packed)) struct { int i; }; };
struct aligned_anonymous { char c; __attribute__((aligned(16))) struct { int i; }; };
struct specified_anonymous { char c; _Alignas(16) struct { int i; }; };
struct behind_width { int bits : 3 __attribute__((mode(QI))); };

_Static_assert(sizeof(struct behind_star) == 2 * sizeof(int *), "");
_Static_assert(sizeof(struct behind_name) == 1 + sizeof(int *), "");
_Static_assert(sizeof(struct before_anonymous) == 8 && sizeof(struct aligned_anonymous) == 8, "");
_Static_assert(sizeof(struct specified_anonymous) == 32, "");
_Static_assert(sizeof(struct behind_width) == 1, "");

struct { unsigned field : 3; } narrow = {7};

int main(void) {
    // The field is promoted to int, even out of a statement expression.
    return ({ narrow.field; }) - 8 > 0 || !__builtin_isupper('A');
}
