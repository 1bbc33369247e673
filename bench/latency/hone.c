#include <hone.h>

#include "latency.h"

static void one_round(void) {
    Hone *hone = hone_new(NULL, NULL);
    hone_set_options(hone, "-O2");
    hone_add_source(hone, "score.c", SOURCE);
    hone_compile(hone);
    check(hone_lookup(hone, "score"));
    hone_free(hone);
}
