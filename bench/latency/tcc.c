#include <libtcc.h>

#include "latency.h"

static void one_round(void) {
    TCCState *state = tcc_new();
    tcc_set_output_type(state, TCC_OUTPUT_MEMORY);
    tcc_compile_string(state, SOURCE);
#ifdef TCC_RELOCATE_AUTO
    tcc_relocate(state, TCC_RELOCATE_AUTO);
#else
    tcc_relocate(state);
#endif
    check(tcc_get_symbol(state, "score"));
    tcc_delete(state);
}
