// The value of an assignment of a structure is what was assigned, whatever happens later to either side.
#include <assert.h>

typedef struct {
    long values[5];
} Row;

static Row source, target;

static int change(Row *row) {
    return (int)++row->values[0];
}

static long first_of(int before, Row row, int after) {
    (void)before;
    (void)after;
    return row.values[0];
}

int main(void) {
    long seen = first_of(change(&source), target = source, change(&source));
    assert(seen == target.values[0]);
    seen = first_of(change(&target), target = source, change(&target));
    assert(seen == source.values[0]);
}
