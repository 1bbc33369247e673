// flags: -std=c23
#include <assert.h>
#include <stdarg.h>

#define HAS_TYPE(value, type) static_assert(_Generic(value, type: true, default: false))

enum Small : unsigned char { LOW, HIGH = 255 };
constexpr int COUNT = 1'000 / 0b1010;
constexpr struct Range {
    int low, high;
} range = {2, 5};
struct Range {
    int low, high;
};
static char sized[COUNT + range.high];

static_assert(sizeof HIGH == 1 && sizeof sized == 105);
HAS_TYPE(true, bool);
HAS_TYPE(3wb, _BitInt(3));
HAS_TYPE((_BitInt(40))1 + 1, _BitInt(40));
HAS_TYPE((unsigned _BitInt(7))1 + 1, int);
HAS_TYPE((typeof_unqual(const int) *)nullptr, int *);

[[nodiscard]] static int first(...) {
    va_list list;
    va_start(list);
    int result = va_arg(list, int);
    va_end(list);
    return result;
}

[[gnu::noinline]] static int second(int, [[maybe_unused]] int b) {
    return b;
}

static int *counter(void) {
    return &(static int){0};
}

int main() {
    auto half = 0.5f;
    HAS_TYPE(half, float);
    constexpr double scale = COUNT * 0.5;
    int *pointer = nullptr, empty[3] = {}, scalar = {};
    assert(pointer == nullptr && !empty[2] && !scalar && scale == 50 && first(6) == 6 && second(1, 2) == 2);
    unsigned _BitInt(7) wraps = 127;
    wraps++;
    assert(wraps == 0 && (++*counter(), *counter()) == 1);
    switch (second(0, COUNT)) {
    case COUNT:
        int declared = 1;
        scalar = declared;
        [[fallthrough]];
    default:
    }
    assert(scalar == 1);
}
