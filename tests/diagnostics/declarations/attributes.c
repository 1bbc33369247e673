// target: i386
typedef int Empty __attribute__((vector_size(0)));            // error: a size that is not zero
typedef long double Uneven __attribute__((vector_size(24)));  // error: cannot have elements of type 'long double'
struct member { int *__attribute__((packed)) pointer; };      // warning: 'packed' of a pointer type is ignored

int named(void) __asm__("first");
int named(void) __asm__("second"); // warning: already has the assembler name 'first'

void release(int *);
void scope(int parameter __attribute__((cleanup(release)))) { // warning: 'cleanup' is ignored
    static int lasting __attribute__((cleanup(release)));     // warning: 'cleanup' is ignored
    int automatic __attribute__((cleanup(release)));
}
