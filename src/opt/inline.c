// Inlining: decides which calls to replace by their callee's body.
//
// Callees are optimized before their callers, so the cost weighed here is that of the simplified body. A call is
// inlined if the code does not grow, or if it grows by less than an allowance that rises with the call's frequency and
// with the chance that the body folds in its new place.
#include "opt/inline_body.h"
#include "opt/passes.h"
#include "opt/references.h"
#include "opt/summary.h"
#include "support/diagnostics.h"
#include "support/names.h"

// Allowances for growth, in the units of instr_cost. Each buys speed with code size and compile time.
enum {
    GROWTH_FOR_FREE = 2, // Less than the moves around a call.
    GROWTH_OF_ANY = 20,
    GROWTH_OF_DECLARED_INLINE = 60,
    GROWTH_FOR_DECIDING_CONSTANT = 16,
    GROWTH_FOR_LOCAL_ADDRESS = 8,
    GROWTH_FOR_LOOP = 24,
    LEVEL_3_FACTOR = 3,
    // Over all the calls of a function that is not declared inline, outside loops.
    GROWTH_OF_ALL_CALLS = 600,
    // Whoever asks for -flto wants speed, and gains room from the code that a link removes. A leaf pays best: its
    // caller may be left with no call, and it brings no further sites.
    LINK_FACTOR = 2,
    LINK_FACTOR_FOR_LEAF = 3,
    // A caller past this size takes only what shrinks it, since register allocation suffers in huge functions.
    LARGE_CALLER = 12000,
    // A body larger than this stays out of line at a cold call, even its only one.
    LARGE_COLD_BODY = 40,
    // An always_inline function takes in no larger one until it has itself found its place and its constants.
    LARGE_TEMPLATE = 60,
    // A frame may grow to this many bytes, or this many times its size, so that recursion keeps its depth.
    LARGE_FRAME = 512,
    FRAME_FACTOR = 10,
    DEEPEST_OPTIONAL = 4,
    DEEPEST_MANDATORY = 256,
    LARGEST_INLINED = 1 << 22, // Only always_inline can get this far.
};

#define COLD_FREQUENCY 0.005f
#define LOOP_FREQUENCY 2.0f

typedef struct {
    Value call;
    float frequency;
    uint32_t depth; // How many inlinings brought it here.
} Site;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    VEC(Site) sites;
    uint32_t size;
    uint64_t frame_size, frame_limit;
    bool only_mandatory;
    uint32_t copied; // Instructions.
} Inliner;

static bool needs_more_features(const IrFunction *callee, const IrFunction *caller) {
    return callee->options.features & ~caller->options.features;
}

static bool has_floats(const IrFunction *function) {
    return function->types_seen & (IR_SEEN_VECTOR | ((2u << IR_F128) - (1u << IR_F16)));
}

// Some options have done all their work by now, as flags and tags on each instruction, and some only say how hard to
// try. The rest must agree, since the copy is compiled with the caller's.
static bool have_other_options(const IrFunction *callee, const IrFunction *caller) {
    const CodeOptions *taken = &caller->options;
    CodeOptions options = callee->options;
    options.features = taken->features;
    options.wrapv = taken->wrapv;
    options.strict_aliasing = taken->strict_aliasing;
    options.auto_init = taken->auto_init;
    options.unroll_loops = taken->unroll_loops;
    options.tuning = taken->tuning;
    options.vectorize_loops = taken->vectorize_loops;
    options.vectorize_straight = taken->vectorize_straight;
    if (options.level > 0 && options.goal != GOAL_DEBUGGING) {
        options.level = taken->level;
        options.goal = taken->goal;
        options.sibling_calls = taken->sibling_calls;
        options.omit_frame_pointer = taken->omit_frame_pointer;
    }
    size_t first = offsetof(CodeOptions, math_errno);
    if (!has_floats(callee))
        memcpy((char *)&options + first, (const char *)taken + first, offsetof(CodeOptions, contraction) + 1 - first);
    return memcmp(&options, taken, sizeof options) != 0;
}

// Why the call cannot be inlined at any price, or null.
static const char *find_hindrance(Inliner *inliner, const Site *site, const IrSymbol *callee) {
    const IrInstr *call = ir_instr(inliner->function, site->call);
    bool is_mandatory = callee->traits & IR_ALWAYS_INLINE;
    if (!is_mandatory && !ir_definition_is_final(inliner->function->module, callee))
        return "another definition may replace it at link or load time";
    if (callee->function == inliner->function || site->depth > (is_mandatory ? DEEPEST_MANDATORY : DEEPEST_OPTIONAL))
        return "it is recursive";
    if (is_mandatory && !opt_facts(inliner->optimizer, callee)->is_summarized)
        summarize_for_inlining(inliner->optimizer, callee->function);
    if (!opt_facts(inliner->optimizer, callee)->is_summarized)
        return "it is recursive";
    if (!call_fits_callee(inliner->function, call, callee->function))
        return "the call's types differ from the definition's";
    if (needs_more_features(callee->function, inliner->function))
        return "it may use an instruction set that the caller may not";
    if (!is_mandatory && have_other_options(callee->function, inliner->function))
        return "it is compiled with other options";
    if (!is_mandatory && inliner->function->calls_returns_twice)
        return "the caller calls a function that returns twice";
    return opt_facts(inliner->optimizer, callee)->inline_obstacle;
}

static int32_t argument_allowance(const IrFunction *function, const IrInstr *call, const SymbolFacts *facts) {
    int32_t allowance = 0;
    for (uint32_t i = 1; i < call->count; i++) {
        IrOp op = ir_op(function, ir_resolve(function, call->list[i]));
        if (op == IR_SLOT)
            allowance += GROWTH_FOR_LOCAL_ADDRESS;
        else if ((op == IR_CONST || op == IR_GLOBAL) && (facts->deciding_params >> MIN(i - 1, 63) & 1))
            allowance += GROWTH_FOR_DECIDING_CONSTANT;
    }
    return allowance;
}

static int32_t growth_allowance(const Inliner *inliner, const Site *site, const IrSymbol *callee) {
    const IrFunction *function = inliner->function;
    const SymbolFacts *facts = opt_facts(inliner->optimizer, callee);
    bool is_in_loop = site->frequency >= LOOP_FREQUENCY || (function->symbol->traits & IR_HOT);
    int32_t allowance = GROWTH_OF_DECLARED_INLINE;
    if (!(callee->traits & IR_INLINE_HINT)) {
        if (function->options.level < 2)
            return GROWTH_FOR_FREE;
        allowance = is_in_loop ? GROWTH_OF_ANY : MIN(GROWTH_OF_ANY, GROWTH_OF_ALL_CALLS / MAX(facts->references, 1));
        if (function->module->is_linked && function->options.level == 2)
            allowance *= facts->is_leaf ? LINK_FACTOR_FOR_LEAF : is_in_loop ? 1 : LINK_FACTOR;
    }
    allowance += argument_allowance(function, ir_instr(function, site->call), facts);
    allowance += is_in_loop ? GROWTH_FOR_LOOP : 0;
    return allowance * (function->options.level >= 3 ? LEVEL_3_FACTOR : 1);
}

// Why the call is not worth inlining, or null.
static const char *find_objection(const Inliner *inliner, const Site *site, const IrSymbol *callee) {
    const IrFunction *function = inliner->function;
    const SymbolFacts *facts = opt_facts(inliner->optimizer, callee);
    int32_t growth = (int32_t)facts->size - (int32_t)instr_cost(function, ir_instr(function, site->call));
    bool is_cold = site->frequency < COLD_FREQUENCY || (callee->traits & IR_COLD);
    if (callee->traits & IR_NO_INLINE)
        return "it is marked noinline";
    if (facts->awaits_immediate)
        return NULL;
    if (inliner->frame_size + facts->frame_size > inliner->frame_limit)
        return "its local variables would make the caller's frame much larger";
    if (growth <= (is_cold || opt_for_size(inliner->optimizer) ? 0 : GROWTH_FOR_FREE))
        return NULL;
    if (function->options.goal == GOAL_DEBUGGING)
        return "-Og inlines only what shrinks the code";
    if (inliner->size > LARGE_CALLER)
        return "the caller is very large already";
    if (is_cold && facts->size > LARGE_COLD_BODY && function->options.goal != GOAL_SIZE)
        return "the call is unlikely to run";
    // If all calls are inlined, the function itself goes.
    bool can_vanish = !is_exposed(callee) && callee->linkage != IR_INLINE_ONLY;
    if (can_vanish && (int64_t)growth * MAX(facts->references, 1) <= (int64_t)facts->size + GROWTH_FOR_FREE)
        return NULL;
    if (is_cold || opt_for_size(inliner->optimizer))
        return is_cold ? "the call is unlikely to run" : "the code would grow";
    return growth <= growth_allowance(inliner, site, callee) ? NULL : "it is too large; `inline` raises the limit";
}

static bool is_candidate(const Inliner *inliner, const IrSymbol *callee) {
    if (!callee || !body_of(callee))
        return false;
    const CodeOptions *options = &inliner->function->options;
    bool is_mandatory = callee->traits & IR_ALWAYS_INLINE;
    if (inliner->optimizer->is_before_link)
        return callee->linkage == IR_INLINE_ONLY && (is_mandatory || (options->level > 0 && options->inline_functions));
    return is_mandatory || !inliner->only_mandatory;
}

static bool is_postponed(const Inliner *inliner, const IrSymbol *callee) {
    if (inliner->optimizer->is_before_link)
        return false;
    return (inliner->function->symbol->traits & IR_ALWAYS_INLINE) && !inliner->optimizer->is_final &&
           opt_facts(inliner->optimizer, callee)->size > LARGE_TEMPLATE;
}

static bool decide(Inliner *inliner, const Site *site, const IrSymbol *callee) {
    Optimizer *optimizer = inliner->optimizer;
    const IrFunction *function = inliner->function;
    bool is_mandatory = callee->traits & IR_ALWAYS_INLINE;
    if (ir_instr(function, site->call)->flags & IR_NO_INLINE)
        return false;
    const char *reason = find_hindrance(inliner, site, callee);
    if (!reason && is_mandatory)
        return !is_postponed(inliner, callee);
    if (is_mandatory && optimizer->is_final &&
        (opt_facts(optimizer, callee)->inline_obstacle || needs_more_features(callee->function, function)))
        error_at(optimizer->context, ir_source_location(function->module, function->locations[site->call]),
                 "cannot inline the always_inline function '%s': %s", callee->name->text, reason);
    reason = reason ? reason : find_objection(inliner, site, callee);
    if (reason && site->depth == 0 && !is_mandatory)
        opt_remark(optimizer, REMARK_MISSED, site->call, "%s is not inlined into %s: %s", callee->name->text,
                   function->symbol->name->text, reason);
    return !reason && opt_may_transform(optimizer);
}

static void inline_site(Inliner *inliner, const Site *site, const IrSymbol *callee) {
    Optimizer *optimizer = inliner->optimizer;
    opt_remark(optimizer, REMARK_OPTIMIZED, site->call, "inlined %s into %s", callee->name->text,
               inliner->function->symbol->name->text);
    IndexVec calls = {0};
    inline_body(optimizer, site->call, callee->function, &calls);
    SymbolFacts *facts = opt_facts(optimizer, callee);
    inliner->size += facts->size;
    inliner->copied += callee->function->instr_count;
    if (inliner->copied > LARGEST_INLINED)
        fatal_error(optimizer->context, inliner->function->symbol->location,
                    "inlining into '%s' exceeds the limit of %d instructions", inliner->function->symbol->name->text,
                    LARGEST_INLINED);
    inliner->frame_size = MAX(inliner->frame_size, inliner->frame_size / 2 + facts->frame_size);
    if (--facts->references == 0 && !is_exposed(callee))
        count_references(optimizer, callee, -1);
    VEC_EACH (const Value, call, calls)
        VEC_PUSH(optimizer->scratch, inliner->sites, (Site){*call, site->frequency, site->depth + 1});
}

static void find_sites(Inliner *inliner) {
    const IrFunction *function = inliner->function;
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        const IrSymbol *callee = instr->op == IR_CALL ? ir_callee(function, instr) : NULL;
        if (!inliner->only_mandatory && instr->op >= IR_PARAM)
            inliner->size += instr_cost(function, instr);
        if (!is_candidate(inliner, callee))
            continue;
        float frequency = inliner->only_mandatory ? 1 : opt_frequencies(inliner->optimizer)[instr->block];
        VEC_PUSH(inliner->optimizer->scratch, inliner->sites, (Site){value, frequency, 0});
    }
}

// Sites are taken from the last to the first, so that splitting a block at each moves every instruction once.
static bool run_inliner(Optimizer *optimizer, bool only_mandatory) {
    IrFunction *function = optimizer->function;
    Inliner inliner = {optimizer, function, .only_mandatory = only_mandatory};
    if (!ir_may_contain(function, IR_CALL))
        return false;
    find_sites(&inliner);
    inliner.frame_size = size_of_slots(function);
    inliner.frame_limit = MAX(LARGE_FRAME, FRAME_FACTOR * inliner.frame_size);
    bool changed = false;
    while (inliner.sites.count) {
        Site site = VEC_POP(inliner.sites);
        const IrSymbol *callee = ir_callee(function, ir_instr(function, site.call));
        if (is_candidate(&inliner, callee) && decide(&inliner, &site, callee)) {
            inline_site(&inliner, &site, callee);
            changed = true;
        }
    }
    return changed;
}

bool inline_mandatory_calls(Optimizer *optimizer) {
    return (optimizer->has_mandatory_inlines || optimizer->is_before_link) && run_inliner(optimizer, true);
}

bool inline_calls(Optimizer *optimizer) {
    return run_inliner(optimizer, !optimizer->function->options.inline_functions);
}
