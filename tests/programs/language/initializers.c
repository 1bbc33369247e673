// Designators, ranges, elided braces and overriding mean the same for static and automatic objects.
// flags: -w
#include <assert.h>
#include <string.h>

struct Point {
    int x, y;
};
struct Shape {
    char name[4];
    struct Point corners[2];
    const char *note;
};
struct Flags {
    unsigned a : 3, : 2, b : 7;
    int c : 13;
    char d;
};
union Word {
    int whole;
    char bytes[4];
    struct {
        short low, high;
    };
};

static int target[8];

#define CHECK_INITIALIZERS(storage) \
    do { \
        storage struct Shape elided[] = {"ab", 1, 2, 3, 4, "one", {"cdef", {5}}, [3].corners[1].x = 6, 7, "four"}; \
        assert(sizeof elided == 4 * sizeof *elided); \
        assert(!strcmp(elided[0].name, "ab") && elided[0].corners[1].y == 4 && !strcmp(elided[0].note, "one")); \
        assert(!memcmp(elided[1].name, "cdef", 4) && elided[1].corners[0].x == 5 && !elided[1].corners[0].y); \
        assert(!elided[2].note && elided[3].corners[1].y == 7 && !strcmp(elided[3].note, "four")); \
        storage int backward[6] = {[4] = 1, 2, [1] = 3, 4, [4] = 0}; \
        assert(!memcmp(backward, (int[]){0, 3, 4, 0, 0, 2}, sizeof backward)); \
        storage struct Point ranges[2][4] = {[0 ... 1][1 ... 2].x = 8, 9, [0][2] = {.y = 1}}; \
        assert(ranges[0][1].x == 8 && ranges[1][1].x == 8 && ranges[1][2].y == 9 && !ranges[1][1].y); \
        assert(!ranges[0][2].x && ranges[0][2].y == 1 && !ranges[0][3].x); \
        storage struct Flags flags[] = {{5, 100, -7, 'x'}, {.d = 1, .c = -1, .b = 3, .a = 7, .c = 2}}; \
        assert(flags[0].a == 5 && flags[0].b == 100 && flags[0].c == -7 && flags[0].d == 'x'); \
        assert(flags[1].a == 7 && flags[1].b == 3 && flags[1].c == 2 && flags[1].d == 1); \
        storage union Word words[] = {{.whole = -1, .bytes[1] = 2}, {.high = 3, .low = 4}, 5}; \
        assert(words[0].whole == 0x200 && words[1].whole == 0x30004 && words[2].whole == 5); \
        storage int *pointers[4] = {[0 ... 3] = target + 1, [2] = 0, [1] = &target[7]}; \
        assert(pointers[0] == target + 1 && pointers[1] == target + 7 && !pointers[2] && pointers[3] == target + 1); \
        storage char texts[][4] = {"abc", {"de"}, [0] = "f"}; \
        assert(sizeof texts == 8 && !memcmp(texts, "f\0\0\0de\0", 8)); \
        storage short many[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, [30] = 19, [17] = 0}; \
        assert(many[15] == 16 && many[16] == 17 && !many[17] && !many[29] && many[30] == 19 && !many[39]); \
        storage int braced = {3}, old[] = {[1] 4}; \
        storage struct Point labelled = {y : 2}; \
        assert(braced == 3 && old[1] == 4 && labelled.y == 2); \
    } while (0)

static struct Counted {
    int count;
    short items[];
} counted = {3, {7, 8, 9}};
static int after_counted = 1;
static char sparse[1 << 20] = {[1000000] = 1, [5] = 2};
static const struct Point origin = {3, 4};
static struct Point copies[] = {origin, (struct Point){5, 6}};
static int *literal = (int[]){1, 2};

static int calls;

static int next(void) {
    return ++calls;
}

int main(void) {
    CHECK_INITIALIZERS(static);
    CHECK_INITIALIZERS(auto);
    assert(counted.items[2] == 9 && after_counted == 1);
    assert(sparse[5] == 2 && sparse[1000000] == 1 && !sparse[999999]);
    assert(copies[0].y == 4 && copies[1].x == 5 && literal[1] == 2);
    int once[5] = {[1 ... 3] = next()};
    assert(calls == 1 && once[1] == 1 && once[3] == 1 && !once[4]);
}
