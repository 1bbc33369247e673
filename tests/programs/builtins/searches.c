// A search in a constant string is a constant, and gives what the library would.
#include <assert.h>
#include <math.h>
#include <string.h>

#define PATH "src/front/a.c"
#define BASE_NAME(path) (__builtin_strrchr(path, '/') ? __builtin_strrchr(path, '/') + 1 : path)

static const char *const found[] = {
    BASE_NAME(PATH),       BASE_NAME("b.c"),      strchr(PATH, '/'),      strchr(PATH, 0),
    strchr(PATH + 4, '/'), strchr(PATH, 256 + 'a'), strstr(PATH, "front"), strstr(PATH, ""),
    strpbrk(PATH, ".t"),   memchr("a\0bc", 'b', 4),
};
static const char *const expected[] = {"a.c", "b.c", "/front/a.c", "", "/a.c", "a.c", "front/a.c", PATH, "t/a.c", "bc"};
static const char *const missing[] = {strchr("a\0b", 'b'), strrchr(PATH, 'x'), strstr(PATH, "back"), strpbrk(PATH, ""),
                                      memchr("abc", 'c', 2)};
static const size_t spans[] = {strspn(PATH, "crs"), strcspn(PATH, "."), strcspn(PATH, "x")};
static const char name[] = "key=value";
static const size_t name_length = strlen(name);
static const char *const value = strchr(name, '=') + 1;
static const float not_a_number = nanf("");

int main(void) {
    for (size_t i = 0; i < sizeof found / sizeof *found; i++)
        assert(strcmp(found[i], expected[i]) == 0);
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
        assert(!missing[i]);
    assert(spans[0] == 3 && spans[1] == 11 && spans[2] == 13);
    assert(name_length == 9 && value == name + 4);
    assert(isnan(not_a_number));

    int calls = 0;
    assert(*strchr((calls++, PATH), 'f') == 'f' && *strrchr(PATH, (calls++, '.')) == '.' && calls == 2);
    char text[] = "abc";
    assert(strstr(text, "c") == text + 2 && !strstr("ab", text));
}
