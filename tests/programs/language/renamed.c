// A declaration may name a symbol after its first use. Of two names, the first counts.
// flags: -w
int magnitude(int), twice_named(int) __asm__("abs");
static int weakly_named(const char *);
int use(void) { return magnitude(-3) + weakly_named("4"); }
int separator;

int magnitude(int) __asm__("toupper");
static int weakly_named(const char *) __attribute__((weakref("puts")));
int twice_named(int) __asm__("tolower");
static void no_target(void) __attribute__((weakref));
static void no_target(void) {}

int main(void) {
    no_target();
    return twice_named(-2) != 2 || magnitude('a') != 'A';
}
