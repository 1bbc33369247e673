// __builtin_clear_padding zeroes just the bits that hold no value.
#include <string.h>

typedef struct {
    char small;
    int large;
    unsigned low : 3, : 2, high : 7;
    union {
        char byte;
        struct { char first; short second; } pair;
    } either;
} Record;

typedef struct {
    char before;
    Record many[100];
    char after;
} Large;

// Sets each bit that holds a value.
static void fill(Record *record) {
    record->small = record->either.pair.first = -1;
    record->large = record->either.pair.second = -1;
    record->low = 7;
    record->high = 127;
}

static Large expected, large;

static int variable_length(int count) {
    Record records[2][count];
    memset(records, -1, sizeof records);
    __builtin_clear_padding(&records);
    return memcmp(records, expected.many, sizeof records);
}

int main(void) {
    expected.before = expected.after = -1;
    for (int i = 0; i < 100; i++)
        fill(&expected.many[i]);
    memset(&large, -1, sizeof large);
    Large *pointer = &large;
    __builtin_clear_padding(pointer++);
    if (memcmp(&large, &expected, sizeof large) || pointer != &large + 1 || variable_length(3))
        return 1;

    union {
        long double number;
        unsigned char bytes[sizeof(long double)];
    } wide;
    memset(&wide, -1, sizeof wide);
    __builtin_clear_padding(&wide.number);
    return wide.bytes[sizeof wide - 1] != (__LDBL_MANT_DIG__ == 64 ? 0 : 255) || wide.bytes[7] != 255;
}
