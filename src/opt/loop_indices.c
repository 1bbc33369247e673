// Widens the `int` indices that are no counters: those that move only on some paths, or are carried from one loop to
// the next.
//
//     while (...) { if (c) a[k++] = x; }    =>    the same with a long k, which no access has to extend
//
// Such a variable is a web of phis and of sums that cannot wrap. The whole web becomes wide if that saves more sign
// extensions of its members than it adds for the values that flow into it.
#include "opt/loop_indices.h"

// The extensions that go must run this many times as often as those that come.
#define LEAST_GAIN 1.5f

typedef struct {
    Value parent; // Toward the root of its web; NO_VALUE if it is in none.
    Value wide;
    float saved, added; // For a root: the runs of the extensions that go and come.
} Member;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const float *frequencies;
    const Map *truncated;
    Member *members; // By value.
    IndexVec webbed; // All members, each sum after its operand.
    IndexVec extensions;
} Widener;

static Value root_of(const Widener *widener, Value value) {
    Member *members = widener->members;
    while (members[value].parent != value)
        value = members[value].parent = members[members[value].parent].parent;
    return value;
}

static Member *web_of(const Widener *widener, Value value) {
    return widener->members[value].parent ? &widener->members[root_of(widener, value)] : NULL;
}

static bool is_exact_step(const IrFunction *function, const IrInstr *instr) {
    return instr->op == IR_ADD && (instr->flags & IR_NO_SIGNED_WRAP) && ir_op(function, instr->arg[1]) == IR_CONST;
}

static void find_members(Widener *widener, Block block) {
    const IrFunction *function = widener->function;
    IR_EACH_INSTR (value, function, block) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->type == IR_I32 && instr->op == IR_PHI)
            widener->members[value].parent = value;
        else if (is_exact_step(function, instr) && widener->members[instr->arg[0]].parent)
            widener->members[value].parent = instr->arg[0];
        else if (is_extension(instr->op) && extension_of(instr) == IR_SEXT &&
                 instr->type == function->module->size_type && widener->members[instr->arg[0]].parent)
            VEC_PUSH(widener->optimizer->scratch, widener->extensions, value);
        if (widener->members[value].parent)
            VEC_PUSH(widener->optimizer->scratch, widener->webbed, value);
    }
}

// A value that flows into a phi is extended where it is made, or on its way there if that is rarer.
static Block place_of_extension(const Widener *widener, Value phi, uint32_t index) {
    const IrInstr *instr = ir_instr(widener->function, phi);
    Block home = ir_instr(widener->function, instr->list[index])->block;
    Block from = ir_predecessor(widener->function, instr->block, index);
    if (!home || ir_may_leave_early(widener->function, home))
        return from;
    return widener->frequencies[home] < widener->frequencies[from] ? home : from;
}

static bool extends_freely(const Widener *widener, Value value) {
    IrOp op = ir_op(widener->function, value);
    return ir_op_is(op, OP_FLOATS) || widener->members[value].parent || map_get(widener->truncated, value).number;
}

static void weigh_webs(Widener *widener) {
    const IrFunction *function = widener->function;
    VEC_EACH (const Value, value, widener->webbed)
        IR_EACH_OPERAND (operand, ir_instr(function, *value))
            if (widener->members[*operand].parent)
                web_of(widener, *operand)->parent = root_of(widener, *value);
    VEC_EACH (const Value, value, widener->webbed) {
        const IrInstr *instr = ir_instr(function, *value);
        for (uint32_t i = 0; instr->op == IR_PHI && i < instr->count; i++)
            if (!extends_freely(widener, instr->list[i]))
                web_of(widener, *value)->added += widener->frequencies[place_of_extension(widener, *value, i)];
    }
    VEC_EACH (const Value, value, widener->extensions) {
        const IrInstr *instr = ir_instr(function, *value);
        web_of(widener, instr->arg[0])->saved += widener->frequencies[instr->block];
    }
}

static void make_wide(Widener *widener, Value value) {
    IrFunction *function = widener->function;
    IrInstr instr = *ir_instr(function, value);
    IrType type = function->module->size_type;
    if (instr.op == IR_PHI) {
        widener->members[value].wide = ir_add_phi(function, instr.block, type);
        return;
    }
    // It is not folded, as the phis are not yet whole.
    IrInstr sum = {.op = IR_ADD, .type = type, .flags = IR_NO_SIGNED_WRAP};
    sum.arg[0] = widener->members[instr.arg[0]].wide;
    sum.arg[1] = ir_int(function, type, (int64_t)ir_instr(function, instr.arg[1])->bits.low);
    widener->members[value].wide = ir_insert(function, &sum, instr.block, value, function->locations[value]);
}

static Value wide_operand(const Widener *widener, Value phi, uint32_t index) {
    IrFunction *function = widener->function;
    Value operand = ir_instr(function, phi)->list[index];
    if (widener->members[operand].wide)
        return widener->members[operand].wide;
    if (map_get(widener->truncated, operand).number)
        return (Value)map_get(widener->truncated, operand).number;
    if (ir_op(function, operand) == IR_UNDEF)
        return ir_undef(function, function->module->size_type);
    IrBuilder builder = ir_builder_before(function, ir_block(function, place_of_extension(widener, phi, index))->last);
    return ir_convert(&builder, IR_SEXT, function->module->size_type, operand);
}

static void replace_members(Widener *widener) {
    IrFunction *function = widener->function;
    VEC_EACH (const Value, value, widener->webbed) {
        Value wide = widener->members[*value].wide;
        for (uint32_t i = 0; ir_op(function, wide) == IR_PHI && i < ir_instr(function, wide)->count; i++) {
            Value operand = wide_operand(widener, *value, i);
            ir_instr(function, wide)->list[i] = operand;
        }
    }
    VEC_EACH (const Value, value, widener->extensions)
        if (widener->members[ir_instr(function, *value)->arg[0]].wide)
            ir_replace(function, *value, widener->members[ir_instr(function, *value)->arg[0]].wide);
    VEC_EACH (const Value, value, widener->webbed)
        if (widener->members[*value].wide)
            replace_by_truncation(function, *value, widener->members[*value].wide);
}

bool widen_indices(Optimizer *optimizer, const Map *truncated) {
    IrFunction *function = optimizer->function;
    Widener widener = {optimizer, function, opt_frequencies(optimizer), .truncated = truncated};
    ir_apply_forwards(function);
    widener.members = NEW_ARRAY(optimizer->scratch, Member, function->instr_count);
    IrOrder order = opt_order(optimizer);
    for (uint32_t i = 0; i < order.count; i++)
        find_members(&widener, order.blocks[i]);
    if (!widener.extensions.count || !opt_may_transform(optimizer))
        return false;
    weigh_webs(&widener);
    bool changed = false;
    VEC_EACH (const Value, value, widener.webbed) {
        const Member *web = web_of(&widener, *value);
        if (web->saved > LEAST_GAIN * web->added) {
            make_wide(&widener, *value);
            changed = true;
        }
    }
    replace_members(&widener);
    return changed;
}

void replace_by_truncation(IrFunction *function, Value narrow, Value wide) {
    const IrInstr *instr = ir_instr(function, narrow);
    IrBuilder builder =
        ir_builder_before(function, instr->op == IR_PHI ? ir_first_after_phis(function, instr->block) : narrow);
    ir_replace(function, narrow, ir_convert(&builder, IR_TRUNC, instr->type, wide));
}
