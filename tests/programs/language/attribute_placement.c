// Where an attribute stands decides what it applies to, and __builtin_has_attribute sees it there.
int *__attribute__((aligned(16))) *to_aligned;
struct loose {
    char tag;
    int *__attribute__((aligned(2))) pointer;
};
int say(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Static_assert(__alignof__(to_aligned) == sizeof(void *) && __alignof__(__typeof__(*to_aligned)) == 16, "");
_Static_assert(__builtin_offsetof(struct loose, pointer) == 2, "");
_Static_assert(__builtin_has_attribute(say, format) && !__builtin_has_attribute(say, section), "");

int main(void) {
    return 0;
}
