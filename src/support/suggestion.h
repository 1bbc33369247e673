// For "did you mean": offer every candidate to `suggestion_consider`; `best` is then the nearest that is near enough.
#pragma once

typedef struct {
    const char *misspelled;
    const char *best;
    unsigned distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
