// flags: -Wformat
#include <inttypes.h>
#include <stdio.h>
#include <wchar.h>

enum colour { RED };
void say(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));

void right(short s, enum colour e, size_t z, uint64_t u, const unsigned char *text, float f, int *count) {
    printf("%d %hd %u %zu %zd %" PRIx64 " %s %p %%\n", s, s, e, z, z, u, text, text);
    printf("%-*.*f %Lg %lc %ls %n %m %#o %'d", 1, 2, f, 1.0L, L'x', L"x", count, 8, 1000);
    printf("%2$s %1$d", 1, "x");
    say(0, s ? "%d %d" : "%d", 1, 2);
}

void wrong(long l, const int *count) {
    static const char stored[] = "%s";
    printf("%d", l); // warning: format '%d' expects argument of type 'int', but argument 2 has type 'long'
    printf("%lld", l); // warning: 'long long'
    printf("%*d", l, 1); // warning: expects argument of type 'int'
    say(0, "%s", count); // warning: argument 3
    printf(stored, 1); // warning: 'char *'
    printf("%d %f", 1); // warning: format '%f' expects a matching 'double' argument
    printf("%d", 1, 2); // warning: too many arguments for format
    printf("%y", 1); // warning: unknown conversion type character 'y'
    printf("100%"); // warning: spurious trailing '%'
    printf("%hs", ""); // warning: invalid length modifier
    printf("%#d", 1); // warning: has no meaning
    printf("%n", count); // warning: writes into a constant object
    printf(""); // warning: zero-length format
}
