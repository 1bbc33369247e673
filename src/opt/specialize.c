// Specialization: calls that pass the same constants get a copy of the callee that has them built in, if that saves
// enough of its time. It serves functions that are too large to inline and are called in more than one way.
//
//     sort(a, n, by_name); sort(b, m, by_age);    =>    sort.special.0(a, n); sort.special.1(b, m);
#include "opt/passes.h"
#include "opt/pipeline.h"
#include "opt/references.h"
#include "opt/summary.h"
#include "support/names.h"
#include "support/sort.h"

enum {
    MOST_PARAMS = 16,
    // A smaller function is left to the inliner.
    SMALLEST_COPIED = 24,
    // The copies add at most this share of the module, or this many units of instr_cost.
    GROWTH_DIVISOR = 16,
    LEAST_GROWTH = 2000,
    MOST_COPIES = 4,
    // A copy's calls may pass its constants on, and so on this deep.
    MOST_ROUNDS = 3,
    // A copy must save this share of the function's time...
    LEAST_SAVING_DIVISOR = 16,
    // ...and may be this much larger than what it saves for each run of its callers.
    SIZE_FOR_SAVING = 8,
};

// What an instruction saves if its deciding operand is known, in the units of instr_cost.
enum { SAVING_OF_BRANCH = 3, SAVING_OF_SWITCH = 6, SAVING_OF_COPY = 10, SAVING_OF_DIVISION = 12, SAVING_OF_CALL = 15 };

typedef struct {
    float savings[MOST_PARAMS]; // Of one call, if that parameter is constant.
    float time;
    uint32_t size, copy_count;
} Profile;

typedef struct {
    IrFunction *caller;
    Value call;
} Site;

// The calls that pass these constants. The other arguments are IR_NOPs.
typedef struct {
    IrSymbol *callee, *copy;
    IrInstr arguments[MOST_PARAMS];
    float saving; // Summed over the sites, by their frequency.
    VEC(Site) sites;
} Variant;

typedef struct {
    Optimizer *optimizer;
    Map profiles; // By symbol.
    Map variant_by_hash;
    VEC(Variant *) variants;
    int64_t budget;
} Specializer;

static unsigned saving_of(IrOp op) {
    switch (op) {
    case IR_BRANCH:
    case IR_SELECT:
        return SAVING_OF_BRANCH;
    case IR_SWITCH:
    case IR_IS_CONSTANT:
        return SAVING_OF_SWITCH;
    case IR_COPY:
    case IR_FILL:
        return SAVING_OF_COPY;
    default:
        return op == IR_CALL ? SAVING_OF_CALL : SAVING_OF_DIVISION;
    }
}

static const float *frequencies_of(Optimizer *optimizer, IrFunction *function, Arena *arena) {
    IrDominators tree = ir_dominators(function, optimizer->scratch);
    IrLoops nest = ir_loops(function, &tree, optimizer->scratch);
    return ir_estimate_frequencies(function, &nest, arena);
}

static void measure(Optimizer *optimizer, IrFunction *function, Profile *profile) {
    ArenaMark mark = arena_mark(optimizer->scratch);
    const float *frequencies = frequencies_of(optimizer, function, optimizer->scratch);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTR (value, function, block) {
            const IrInstr *instr = ir_instr(function, value);
            uint64_t params = deciding_params(function, instr);
            profile->size += instr_cost(function, instr);
            profile->time += frequencies[block] * (float)instr_cost(function, instr);
            if (params && floor_log2(params) < MOST_PARAMS)
                profile->savings[floor_log2(params)] += frequencies[block] * (float)saving_of(instr->op);
        }
    }
    arena_release(optimizer->scratch, mark);
}

static bool has_deciding_param(const IrFunction *function) {
    for (Value value = 1; value < function->instr_count; value++)
        if (deciding_params(function, ir_instr(function, value)))
            return true;
    return false;
}

// A function whose labels have addresses, or whose assembly may have labels, can exist only once.
static bool may_copy(const IrSymbol *symbol) {
    const IrFunction *function = symbol->function;
    return body_speaks_for(symbol) && !symbol->is_never_cloned && !(symbol->traits & (IR_ALWAYS_INLINE | IR_COLD)) &&
           function->options.level >= 2 && function->options.goal == GOAL_SPEED && !function->labels.count &&
           !function->asms.count && !ir_signature(function, function->signature)->is_variadic;
}

static Profile *profile_of(Specializer *specializer, const IrSymbol *symbol) {
    Optimizer *optimizer = specializer->optimizer;
    MapValue *known = map_slot(optimizer->scratch, &specializer->profiles, symbol->index);
    if (!known->pointer) {
        known->pointer = NEW(optimizer->scratch, Profile);
        if (may_copy(symbol) && has_deciding_param(symbol->function))
            measure(optimizer, symbol->function, known->pointer);
    }
    return known->pointer;
}

// Returns the time that a call of the variant saves.
static float describe_call(Specializer *specializer, const IrFunction *function, const IrInstr *call,
                           Variant *variant) {
    const IrSignature *signature = ir_signature(function, call->aux);
    const Profile *profile = NULL;
    float saving = 0;
    for (uint32_t i = 0; i < MIN(signature->param_count, MOST_PARAMS); i++) {
        const IrInstr *argument = ir_instr(function, call->list[1 + i]);
        if ((argument->op != IR_CONST && argument->op != IR_GLOBAL) || (signature->params[i].flags & IR_BY_MEMORY))
            continue;
        profile = profile ? profile : profile_of(specializer, variant->callee);
        saving += profile->savings[i];
        if (profile->savings[i] > 0)
            variant->arguments[i] = *argument;
    }
    bool is_for_inliner = profile && profile->size < SMALLEST_COPIED && !(variant->callee->traits & IR_NO_INLINE);
    return profile && !is_for_inliner && saving * LEAST_SAVING_DIVISOR >= profile->time ? saving : 0;
}

static bool are_same_variant(const Variant *a, const Variant *b) {
    for (uint32_t i = 0; i < MOST_PARAMS; i++)
        if (!ir_same_computation(&a->arguments[i], &b->arguments[i]))
            return false;
    return a->callee == b->callee;
}

static Variant *intern_variant(Specializer *specializer, const Variant *variant) {
    Arena *scratch = specializer->optimizer->scratch;
    uint64_t key = variant->callee->index;
    for (uint32_t i = 0; i < MOST_PARAMS; i++)
        key = hash_mix(key, ir_hash(&variant->arguments[i]));
    for (;; key++) {
        MapValue *known = map_slot(scratch, &specializer->variant_by_hash, key);
        if (!known->pointer) {
            known->pointer = arena_copy(scratch, variant, sizeof *variant);
            VEC_PUSH(scratch, specializer->variants, known->pointer);
        }
        if (are_same_variant(known->pointer, variant))
            return known->pointer;
    }
}

// The copy has no use for the constants.
static void redirect(const Variant *variant, Site site) {
    Value *operands = ir_instr(site.caller, site.call)->list;
    operands[0] = ir_global(site.caller, variant->copy, 0);
    for (uint32_t i = 0; i < MOST_PARAMS; i++)
        if (variant->arguments[i].op != IR_NOP)
            operands[1 + i] = ir_undef(site.caller, variant->arguments[i].type);
}

// A call of a variant that exists already, such as a copy's call of itself, goes there at once.
static void collect_sites(Specializer *specializer, IrFunction *function) {
    Optimizer *optimizer = specializer->optimizer;
    const float *frequencies = NULL;
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *call = ir_instr(function, value);
        IrSymbol *callee = call->op == IR_CALL ? ir_callee(function, call) : NULL;
        if (!callee || !body_of(callee) || (call->flags & IR_NO_INLINE) ||
            !call_fits_callee(function, call, callee->function))
            continue;
        Variant wanted = {.callee = callee};
        float saving = describe_call(specializer, function, call, &wanted);
        if (saving <= 0)
            continue;
        Variant *variant = intern_variant(specializer, &wanted);
        if (variant->copy) {
            redirect(variant, (Site){function, value});
            continue;
        }
        frequencies = frequencies ? frequencies : frequencies_of(optimizer, function, optimizer->scratch);
        variant->saving += saving * frequencies[call->block];
        VEC_PUSH(optimizer->scratch, variant->sites, (Site){function, value});
    }
}

static void make_copy(Specializer *specializer, Variant *variant) {
    Optimizer *optimizer = specializer->optimizer;
    const IrSymbol *original = variant->callee;
    const char *stem = arena_format(optimizer->scratch, "%s.special", original->name->text);
    IrSymbol *copy = variant->copy = ir_unique_symbol(optimizer->module, stem, IR_FUNCTION, IR_INTERNAL);
    copy->location = original->location;
    copy->traits = original->traits & ~IR_STANDARD;
    copy->alignment = original->alignment;
    copy->section = original->section;
    copy->is_never_folded = original->is_never_folded;
    copy->is_live = true;
    IrFunction *function = ir_clone(original->function, copy);
    IR_EACH_INSTR (value, function, ENTRY_BLOCK) {
        const IrInstr *param = ir_instr(function, value);
        if (param->op == IR_PARAM && param->aux < MOST_PARAMS && variant->arguments[param->aux].op != IR_NOP)
            ir_replace(function, value, ir_floating(function, &variant->arguments[param->aux]));
    }
    simplify_function(optimizer, function);
    VEC_EACH (const Site, site, variant->sites) {
        optimizer->function = site->caller;
        opt_remark(optimizer, REMARK_OPTIMIZED, site->call, "specialized %s for this call's constant arguments, as %s",
                   original->name->text, copy->name->text);
        redirect(variant, *site);
    }
}

// The variants that save most for their size come first. Appends the copies to `made`.
static void choose_variants(Specializer *specializer, IrSymbolVec *made) {
    Optimizer *optimizer = specializer->optimizer;
    uint32_t count = specializer->variants.count;
    uint64_t *order = NEW_UNSET_ARRAY(optimizer->scratch, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const Variant *variant = specializer->variants.items[i];
        order[i] = heaviest_first_key(variant->saving / (float)(profile_of(specializer, variant->callee)->size + 1), i);
    }
    sort_keys(order, count, optimizer->scratch);
    for (uint32_t i = 0; i < count; i++) {
        Variant *variant = specializer->variants.items[(uint32_t)order[i]];
        Profile *profile = profile_of(specializer, variant->callee);
        if (variant->copy || variant->saving * SIZE_FOR_SAVING < (float)profile->size ||
            profile->copy_count == MOST_COPIES || profile->size > specializer->budget || !opt_may_transform(optimizer))
            continue;
        specializer->budget -= profile->size;
        profile->copy_count++;
        make_copy(specializer, variant);
        VEC_PUSH(optimizer->scratch, *made, variant->copy);
    }
}

// Without the whole program's view of what is called how often, only -O3 pays the price in size.
static bool wants_variants(const IrSymbol *symbol) {
    const IrFunction *function = body_of(symbol);
    return symbol->is_live && function && function->options.level >= (function->module->is_linked ? 2 : 3) &&
           function->options.goal == GOAL_SPEED && !(symbol->traits & (IR_COLD | IR_ALWAYS_INLINE));
}

bool specialize_functions(Optimizer *optimizer) {
    Specializer specializer = {.optimizer = optimizer};
    IrSymbolVec callers = {0};
    VEC_EACH (IrSymbol *const, each, optimizer->module->definitions) {
        if (!wants_variants(*each))
            continue;
        VEC_PUSH(optimizer->scratch, callers, *each);
        specializer.budget += (*each)->function->instr_count - (*each)->function->deleted_count;
    }
    specializer.budget = MAX(specializer.budget / GROWTH_DIVISOR, LEAST_GROWTH);
    bool changed = false;
    for (unsigned round = 0; callers.count; round++) {
        VEC_EACH (IrSymbol *const, each, callers)
            collect_sites(&specializer, (*each)->function);
        callers.count = 0;
        if (round < MOST_ROUNDS)
            choose_variants(&specializer, &callers);
        changed |= callers.count > 0;
    }
    return changed;
}
