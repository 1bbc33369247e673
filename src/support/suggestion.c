#include "support/suggestion.h"

#include "support/base.h"

enum { LONGEST_SUGGESTION = 63 };

// The number of insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned rows[3][LONGEST_SUGGESTION + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (unsigned)j;
    for (size_t i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        row[0] = (unsigned)i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->misspelled);
    size_t candidate_length = strlen(candidate);
    size_t longer = MAX(length, candidate_length);
    size_t allowed = suggestion->best ? suggestion->distance - 1 : longer / 3;
    if (longer > LONGEST_SUGGESTION || longer - MIN(length, candidate_length) > allowed)
        return;
    unsigned distance = edit_distance(suggestion->misspelled, length, candidate, candidate_length);
    if (distance > 0 && distance <= allowed) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
