// Every pass, with its name and the least level that runs it. Level 0 marks those that cannot be turned off.
// pipeline.c says in what order they run.
#pragma once

#include "opt/optimizer.h"

// clang-format off
#define PASSES(X) \
    X(promote_slots,          "promote",          1) \
    X(simplify,               "simplify",         1) \
    X(remove_dead_code,       "dead-code",        1) \
    X(merge_blocks,           "merge-blocks",     1) \
    X(inline_mandatory_calls, "always-inline",    0) \
    X(inline_calls,           "inline-calls",     1) \
    X(use_callee_facts,       "callee-facts",     2) \
    X(propagate_constants,    "constants",        2) \
    X(share_computations,     "share",            2) \
    X(reassociate,            "reassociate",      2) \
    X(drop_impossible_edges,  "unreachable",      1) \
    X(loop_tail_recursion,    "tail-recursion",   2) \
    X(eliminate_loads,        "loads",            1) \
    X(eliminate_stores,       "dead-stores",      1) \
    X(refine_by_ranges,       "ranges",           1) \
    X(thread_jumps,           "thread",           1) \
    X(infer_effects,          "effects",          1) \
    X(merge_bytes,            "merge-bytes",      1) \
    X(merge_stores,           "merge-stores",     2) \
    X(form_switches,          "form-switches",    2) \
    X(look_up_switches,       "switch-lookup",    2) \
    X(convert_ifs,            "if-convert",       1) \
    X(add_preheaders,         "loop-preheaders",  1) \
    X(rotate_loops,           "loop-rotate",      1) \
    X(hoist_invariants,       "loop-hoist",       1) \
    X(promote_places,         "loop-promote",     2) \
    X(unswitch_loops,         "loop-unswitch",    2) \
    X(replace_loop_idioms,    "loop-idioms",      2) \
    X(delete_loops,           "loop-delete",      2) \
    X(vectorize_loops,        "loop-vectorize",   1) \
    X(vectorize_statements,   "vectorize",        1) \
    X(keep_sums_in_vectors,   "vector-sums",      2) \
    X(reduce_addresses,       "loop-reduce",      2) \
    X(widen_counters,         "loop-widen",       1) \
    X(merge_counters,         "loop-counters",    2) \
    X(unroll_completely,      "loop-peel",        2) \
    X(unroll_loops,           "loop-unroll",      2) \
    X(sink_computations,      "sink",             2) \
    X(mark_tail_calls,        "tail-calls",       2) \
    X(report_kept_slots,      "report-slots",     1) \
    X(answer_questions,       "answer-builtins",  0) \
    X(lower_switches,         "lower-switches",   0) \
    X(expand_divisions,       "divide",           0)

// These work on the whole module, whose live functions they find simplified, and leave so. They return whether a symbol
// may have lost its last use.
#define MODULE_PASSES(X) \
    X(classify_static_objects,          "statics",            1) \
    X(find_functions_that_never_return, "no-return",          1) \
    X(find_call_targets,                "call-targets",       2) \
    X(propagate_constant_arguments,     "constant-arguments", 2) \
    X(specialize_functions,             "specialize",         2) \
    X(fold_identical_functions,         "fold-functions",     2)
// clang-format on

// Of the optional passes, -Og runs those up to this one: they leave statements in place and in order.
#define LAST_PASS_FOR_DEBUGGING PASS_inline_calls

#define X(function, name, level) bool function(Optimizer *optimizer);
PASSES(X)
MODULE_PASSES(X)
#undef X
