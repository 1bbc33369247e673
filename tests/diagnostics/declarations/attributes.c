// target: i386
typedef int Empty __attribute__((vector_size(0)));            // error: a size that is not zero
typedef long double Uneven __attribute__((vector_size(24)));  // error: cannot have elements of type 'long double'
struct member { int *__attribute__((packed)) pointer; };      // warning: 'packed' of a pointer type is ignored

int named(void) __asm__("first");
int named(void) __asm__("second"); // warning: keeps the assembler name
extern int placed __attribute__((section("first")));
int placed __attribute__((section("second"))); // warning: keeps the section
extern int shown __attribute__((visibility("hidden")));
int shown __attribute__((visibility("default")));     // warning: keeps the visibility
int not_data(void) __attribute__((alias("shown"))); // error: only one of them is a function

void release(int *);
void scope(int parameter __attribute__((cleanup(release)))) { // warning: 'cleanup' is ignored
    static int lasting __attribute__((cleanup(release)));     // warning: 'cleanup' is ignored
    int automatic __attribute__((cleanup(release)));
    static int other __attribute__((weakref("elsewhere")));   // error: cannot be an alias
}
