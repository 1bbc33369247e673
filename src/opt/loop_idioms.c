// Loops that fill or copy an array become the block operation that they spell out.
//
//     for (i = 0; i < n; i++) a[i] = 0           =>    memset(a, 0, n * sizeof *a)
//     for (i = 0; i < n; i++) a[i] = b[i]        =>    memcpy, if a and b cannot overlap
//     for (i = 0; i < n; i++) a[i] = a[i + 1]    =>    memmove
//
// The store leaves the loop, and `loop-delete` then removes what remains.
#include "ir/alias.h"
#include "ir/uses.h"
#include "opt/loop_linear.h"
#include "opt/passes.h"
#include "support/names.h"

typedef enum { IDIOM_FILL, IDIOM_COPY, IDIOM_MOVE } IdiomKind;

static const char *const idiom_functions[] = {"memset", "memcpy", "memmove"};

typedef struct {
    const Loop *loop;
    IdiomKind kind;
    CountedExit exit;
    Value store, load;
    Linear target, source;
    unsigned size; // Of an element.
} Idiom;

// The loop in memset itself, or in a function that it may be built on, must stay one.
static bool may_call_library(const Optimizer *optimizer, IdiomKind kind) {
    static const char *const own_names[] = {"memset", "memcpy", "memmove", "mempcpy", "bzero", "bcopy"};
    const Options *options = &optimizer->context->options;
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        if (strstr(optimizer->function->symbol->name->text, own_names[i]))
            return false;
    // A `static` of that name need not be the library's function.
    const IrSymbol *symbol = intern_string(optimizer->context, idiom_functions[kind])->symbol;
    if (symbol && symbol->linkage == IR_INTERNAL)
        return false;
    return options->builtins && !strings_contain(&options->disabled_builtins, idiom_functions[kind]);
}

// The loop is one block, and touches memory by one store and at most one load, which feeds it.
static bool find_accesses(Idiom *idiom) {
    const IrFunction *function = idiom->loop->function;
    IR_EACH_INSTR (value, function, idiom->loop->header) {
        const IrInstr *instr = ir_instr(function, value);
        if (!ir_op_is(instr->op, OP_UPDATES))
            continue;
        Value *access = instr->op == IR_STORE ? &idiom->store : instr->op == IR_LOAD ? &idiom->load : NULL;
        if (!access || *access || !is_plain_access(instr))
            return false;
        *access = value;
    }
    return idiom->store && (!idiom->load || ir_arg(function, idiom->store, 1) == idiom->load);
}

static bool walks_array(const Idiom *idiom, Value access, Linear *linear) {
    const IrInstr *instr = ir_instr(idiom->loop->function, access);
    if (!find_linear_address(idiom->loop, instr->arg[0], linear))
        return false;
    linear->constant += (uint64_t)(int64_t)instr->offset;
    return linear_stride(linear) == idiom->size || linear_stride(linear) == -(int64_t)idiom->size;
}

// An IR_I8 that each byte of the value equals, or NO_VALUE.
static Value repeated_byte(const Loop *loop, Value value, unsigned size) {
    const IrInstr *instr = ir_instr(loop->function, value);
    if (instr->type == IR_I8)
        return is_invariant(loop, value) ? value : NO_VALUE;
    uint64_t repeated = (uint8_t)instr->bits.low * (UINT64_MAX / UINT8_MAX);
    if (instr->op != IR_CONST || size > sizeof repeated || ((instr->bits.low ^ repeated) & low_mask(8 * size)))
        return NO_VALUE;
    return ir_int(loop->function, IR_I8, (int64_t)repeated);
}

static bool classify_copy(Idiom *idiom, AliasOracle *oracle) {
    Optimizer *optimizer = idiom->loop->optimizer;
    if (!walks_array(idiom, idiom->load, &idiom->source) ||
        linear_stride(&idiom->source) != linear_stride(&idiom->target))
        return false;
    if (have_same_anchor(&idiom->source, &idiom->target) && move_alike(&idiom->source, &idiom->target)) {
        // The loads must run ahead of the stores, or the loop spreads its first elements.
        int64_t lead = (int64_t)(idiom->source.constant - idiom->target.constant);
        idiom->kind = IDIOM_MOVE;
        return linear_stride(&idiom->source) > 0 ? lead > 0 : lead < 0;
    }
    if (!oracle->function)
        *oracle = alias_oracle(optimizer->function, &idiom->loop->tree->order, optimizer->scratch);
    Place source = place_of_array(oracle, ir_instr(optimizer->function, idiom->load));
    Place target = place_of_array(oracle, ir_instr(optimizer->function, idiom->store));
    idiom->kind = places_may_be_reused(oracle, &source, &target) ? IDIOM_MOVE : IDIOM_COPY;
    return !places_may_overlap(oracle, &source, &target);
}

static bool recognize(Idiom *idiom, AliasOracle *oracle) {
    const Loop *loop = idiom->loop;
    if (!loop->preheader || loop->shape->block_count != 1 || !find_accesses(idiom))
        return false;
    Value stored = ir_arg(loop->function, idiom->store, 1);
    idiom->size = ir_type_size(ir_type_of(loop->function, stored));
    if (!walks_array(idiom, idiom->store, &idiom->target) || !find_counted_exit(loop, &idiom->exit))
        return false;
    return idiom->load ? classify_copy(idiom, oracle) : repeated_byte(loop, stored, idiom->size) != NO_VALUE;
}

static Value build_lowest_address(IrBuilder *builder, const Linear *linear, Value size) {
    Value first = build_first_address(builder, linear);
    if (linear_stride(linear) > 0)
        return first;
    Value end = ir_binary_int(builder, IR_PTRADD, first, -linear_stride(linear));
    return ir_binary(builder, IR_PTRADD, end, ir_unary(builder, IR_NEG, size));
}

static void replace_idiom(const Idiom *idiom) {
    const Loop *loop = idiom->loop;
    IrFunction *function = loop->function;
    Value trips = build_trips(loop, &idiom->exit, function->module->size_type);
    IrBuilder builder = preheader_builder(loop);
    builder.location = debug_out_of_order(function, function->locations[idiom->store]);
    Value size = ir_binary_int(&builder, IR_MUL, trips, idiom->size);
    Value target = build_lowest_address(&builder, &idiom->target, size);
    Value source = idiom->load ? build_lowest_address(&builder, &idiom->source, size)
                               : repeated_byte(loop, ir_arg(function, idiom->store, 1), idiom->size);
    if (idiom->kind == IDIOM_FILL)
        ir_fill(&builder, target, source, size, 0);
    else if (idiom->kind == IDIOM_COPY)
        ir_copy(&builder, target, source, size, 0);
    else
        ir_call_runtime(&builder, "memmove", function->module->pointer_type, (Value[]){target, source, size}, 3);
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, idiom->store, "loop replaced by %s", idiom_functions[idiom->kind]);
    ir_instr(function, idiom->store)->op = IR_NOP; // Its work is done by then, so a debugger misses nothing.
    ir_remove(function, idiom->store);
}

bool replace_loop_idioms(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    AliasOracle oracle = {0};
    const uint32_t *use_counts = NULL;
    VEC(Idiom) idioms = {0};
    VEC_EACH (const Loop, loop, loops) {
        Idiom idiom = {.loop = loop};
        if (!recognize(&idiom, &oracle) || !may_call_library(optimizer, idiom.kind))
            continue;
        // A load that stayed for another user would find the elements already moved.
        if (idiom.kind == IDIOM_MOVE) {
            use_counts = use_counts ? use_counts : ir_count_uses(optimizer->function, optimizer->scratch);
            if (use_counts[idiom.load] > 1)
                continue;
        }
        if (opt_may_transform(optimizer))
            VEC_PUSH(optimizer->scratch, idioms, idiom);
    }
    VEC_EACH (const Idiom, idiom, idioms)
        replace_idiom(idiom);
    return idioms.count > 0;
}
