#include "opt/summary.h"

#include "target/intrinsics.h"
#include "target/target.h"

// Marks the parameters that the value is a step or two away from.
static uint64_t params_behind(const IrFunction *function, Value value, unsigned depth) {
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op == IR_PARAM)
        return (uint64_t)1 << MIN(instr->aux, 63);
    unsigned count = ir_ops[instr->op].operand_count;
    bool with_constant = count == 1 || (count == 2 && ir_op(function, instr->arg[1]) == IR_CONST);
    return depth && ir_op_is(instr->op, OP_PURE) && with_constant ? params_behind(function, instr->arg[0], depth - 1)
                                                                  : 0;
}

uint64_t deciding_params(const IrFunction *function, const IrInstr *instr) {
    enum { STEPS = 3 };
    switch (instr->op) {
    case IR_BRANCH:
    case IR_SWITCH:
    case IR_SELECT:
    case IR_IS_CONSTANT:
        return params_behind(function, instr->arg[0], STEPS);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return params_behind(function, instr->arg[1], STEPS);
    case IR_COPY:
    case IR_FILL:
        return params_behind(function, instr->third, STEPS);
    case IR_CALL:
        return params_behind(function, instr->list[0], 0);
    default:
        return 0;
    }
}

static bool awaits_immediate(const IrFunction *function, const IrInstr *instr) {
    const TargetIntrinsics *intrinsics = function->module->context->target->intrinsics;
    if (instr->op != IR_MACHINE && instr->op != IR_MACHINE_EFFECT)
        return false;
    int operand = intrinsics->immediate_operand(instr->aux);
    return operand >= 0 && ir_op(function, ir_operands(instr)[operand]) != IR_CONST;
}

static const char *find_obstacle(const IrFunction *function) {
    if (function->labels.count || ir_may_contain(function, IR_INDIRECT_JUMP))
        return "it takes the address of a label";
    if (function->calls_returns_twice)
        return "it calls a function that returns twice";
    if (ir_may_contain(function, IR_VA_START))
        return "it uses va_start";
    if (function->symbol->traits & IR_ALWAYS_INLINE)
        return NULL;
    if (ir_may_contain(function, IR_ALLOCA))
        return "it uses alloca or a variable-length array";
    if (ir_may_contain(function, IR_FRAME_ADDRESS) || ir_may_contain(function, IR_RETURN_ADDRESS))
        return "it looks at its own frame";
    return NULL;
}

uint64_t size_of_slots(const IrFunction *function) {
    uint64_t size = 0;
    VEC_EACH (const IrSlot, slot, function->slots)
        size += slot->is_unused ? 0 : slot->size;
    return size;
}

static IrInstr constant_result(const IrFunction *function) {
    Value result = NO_VALUE;
    IR_EACH_BLOCK (block, function) {
        const IrInstr *end = ir_terminator(function, block);
        if (end->op == IR_RETURN && (end->count != 1 || (result && result != end->list[0])))
            return (IrInstr){.op = IR_NOP};
        result = end->op == IR_RETURN ? end->list[0] : result;
    }
    IrOp op = ir_op(function, result);
    return *ir_instr(function, op == IR_CONST || op == IR_GLOBAL ? result : NO_VALUE);
}

void summarize_for_inlining(Optimizer *optimizer, IrFunction *function) {
    ir_compact(function);
    SymbolFacts *facts = opt_facts(optimizer, function->symbol);
    facts->size = 0;
    facts->is_leaf = true;
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        facts->size += instr->block ? instr_cost(function, instr) : 0;
        facts->is_leaf &= instr->op != IR_CALL || (ir_call_traits(function, instr) & (IR_NO_RETURN | IR_COLD));
        facts->deciding_params |= deciding_params(function, instr);
        facts->awaits_immediate |= awaits_immediate(function, instr);
        facts->used_params |= params_behind(function, value, 0);
    }
    facts->result = constant_result(function);
    ArenaMark mark = arena_mark(optimizer->scratch);
    facts->is_reducible = ir_dominators(function, optimizer->scratch).is_reducible;
    arena_release(optimizer->scratch, mark);
    facts->frame_size = size_of_slots(function);
    facts->inline_obstacle = find_obstacle(function);
    facts->is_summarized = true;
}

static bool same_params(const IrParam *a, const IrParam *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (a[i].type != b[i].type || a[i].size != b[i].size || ((a[i].flags ^ b[i].flags) & IR_BY_MEMORY))
            return false;
    return true;
}

// They can differ where a call has no prototype, or goes through a cast.
bool call_fits_callee(const IrFunction *function, const IrInstr *call, const IrFunction *callee) {
    const IrSignature *passed = ir_signature(function, call->aux);
    const IrSignature *taken = ir_signature(function, callee->signature);
    bool counts_fit =
        taken->is_variadic ? passed->param_count >= taken->param_count : passed->param_count == taken->param_count;
    return counts_fit && passed->result_count == taken->result_count && passed->convention == taken->convention &&
           same_params(passed->params, taken->params, taken->param_count) &&
           same_params(passed->results, taken->results, taken->result_count);
}
