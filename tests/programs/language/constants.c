// Literals, and what may be folded in a static initializer.
// flags: -w
#include <assert.h>
#include <stddef.h>
#include <string.h>

#define HAS_TYPE(value, type) _Static_assert(_Generic(value, type: 1, default: 0), #value)

HAS_TYPE(2147483647, int);
HAS_TYPE(0x80000000, unsigned);
HAS_TYPE(1uLL, unsigned long long);
HAS_TYPE(1.f32, _Float32);
HAS_TYPE(2.0fi, _Complex float);
HAS_TYPE('a', int);
HAS_TYPE(u'a', unsigned short);
HAS_TYPE(L"" "a", wchar_t *);
HAS_TYPE(1u + 1LL, long long);
HAS_TYPE(1 ? (const int *)0 : (volatile void *)1, const volatile void *);
HAS_TYPE(1 ? (void *)0 : (int *)1, int *);
_Static_assert(0b101 == 5 && 017 == 15 && 'ab' == 0x6162 && '\e' == 27 && U'\U0001F600' == 0x1f600, "");
_Static_assert(sizeof u"\U0001F600" == 6 && sizeof "é" == 3 && sizeof L"é" == 2 * sizeof(wchar_t), "");
_Static_assert(-7 / 2 == -3 && -7 % 2 == -1 && -1 >> 1 == -1 && !(-1 < 0u) && (0 && 1 / 0) == 0, "");

struct Pair {
    char first;
    int second[4];
} pair;
static const int limit = 6;
static const short table[] = {10, 20, 30};

static int by_cast[(size_t) & ((struct Pair *)0)->second[1]];
static int by_float[(int)(2.5 * 2)];
static int from_const = limit * 2 + table[1] + "abc"[1];
static long distance = &pair.second[3] - pair.second;
static size_t as_integer = (size_t)&pair + 4;
static char *inside = 2 + "abcd";
static int truths = (&pair != 0) + !table + (1 ?: 0);
static _Complex double product = (1.0 + 2.0i) * (3.0 - 1.0i) / 5;
static double infinite = 1.0 / 0.0, tiny = 0x1p-1074;
static unsigned char wrapped = 300;

int main(void) {
    assert(sizeof by_cast == 8 * sizeof(int) && sizeof by_float == 5 * sizeof(int));
    assert(from_const == 12 + 20 + 'b' && distance == 3 && as_integer == (size_t)pair.second);
    assert(!strcmp(inside, "cd") && truths == 2 && wrapped == 44);
    assert(__real__ product == 1 && __imag__ product == 1);
    assert(infinite > 1e308 && tiny > 0 && tiny / 2 == 0);
    assert(!memcmp(u"\U0001F600", (unsigned short[]){0xd83d, 0xde00}, 4));
    _Static_assert(sizeof((int[]){truths, wrapped}) == 2 * sizeof(int), "the elements need not be constant");
    static const int steps[] = {&&first - &&first, &&second - &&first};
    goto *(&&first + steps[1]);
first:
    return 1;
second:
    return 0;
}
