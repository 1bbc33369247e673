// Turns a function's call of itself into a loop, if it returns the result at once or after one associative operation.
// What those operations would have applied on the way back gathers in an accumulator.
//
//     return n ? n * f(n - 1) : 1;    =>    for (product = 1; n; n--) product *= n;  return product * 1;
#include "ir/debug.h"
#include "ir/vector.h"
#include "opt/passes.h"
#include "opt/summary.h"
#include "opt/tail_calls.h"
#include "support/names.h"

typedef struct {
    Value call;
    Value term; // What is combined with the result, or NO_VALUE.
} Recursion;

typedef struct {
    IrFunction *function;
    VEC(Recursion) recursions;
    IrOp op;           // That of all the terms, or IR_NOP.
    Value accumulator; // A phi in the header.
    Value *params;     // Likewise, by parameter.
    Block header;
} Loop;

static bool is_recursive(const IrFunction *function, Value call) {
    const IrInstr *instr = ir_instr(function, call);
    return instr->op == IR_CALL && ir_callee(function, instr) == function->symbol &&
           !(instr->flags & (IR_NO_INLINE | IR_CAUGHT)) && !ir_signature(function, instr->aux)->is_variadic &&
           call_fits_callee(function, instr, function);
}

// The instruction before the arithmetic that leads up to `last`, if that arithmetic could as well come before it.
static Value call_before(const IrFunction *function, Value last) {
    Value call = ir_instr(function, last)->previous;
    while (may_speculate(function, ir_instr(function, call)))
        call = ir_instr(function, call)->previous;
    for (Value value = ir_instr(function, call)->next; call && value != last; value = ir_instr(function, value)->next)
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            if (*operand == call)
                return NO_VALUE;
    return call;
}

static Recursion find_recursion(Loop *loop, Block block) {
    const IrFunction *function = loop->function;
    Value results[IR_MAX_RESULTS] = {NO_VALUE};
    Value last = ir_terminator(function, block)->previous;
    const IrInstr *combination = ir_instr(function, last);
    if (!ir_op_is(combination->op, OP_ASSOCIATES)) {
        Value call = find_tail_call(function, block, results);
        return (Recursion){is_recursive(function, call) ? call : NO_VALUE, NO_VALUE};
    }
    Value call = call_before(function, last);
    if (!is_recursive(function, call) || (loop->op != IR_NOP && loop->op != combination->op) ||
        (combination->arg[0] == call) == (combination->arg[1] == call) || !leads_to_return(function, block, results) ||
        results[0] != last)
        return (Recursion){NO_VALUE, NO_VALUE};
    loop->op = combination->op;
    return (Recursion){call, combination->arg[combination->arg[0] == call]};
}

// Makes all that follows the parameters a loop, in whose header a phi stands for each. Stores them by parameter.
static Block make_loop_header(IrFunction *function, Value *phis) {
    Value first = ir_block(function, ENTRY_BLOCK)->first;
    while (ir_op(function, first) == IR_PARAM)
        first = ir_instr(function, first)->next;
    Block header = ir_split_block(function, first);
    IrBuilder builder = ir_builder_at_end(function, ENTRY_BLOCK, function->symbol->location);
    ir_jump(&builder, header);
    IR_EACH_INSTR (param, function, ENTRY_BLOCK) {
        IrInstr instr = *ir_instr(function, param);
        if (instr.op != IR_PARAM)
            break;
        instr.flags = 0; // `restrict` held for one call only.
        Value initial = ir_insert(function, &instr, ENTRY_BLOCK, param, function->locations[param]);
        phis[instr.aux] = ir_add_phi(function, header, instr.type);
        ir_instr(function, phis[instr.aux])->list[0] = initial;
        ir_replace(function, param, phis[instr.aux]);
    }
    return header;
}

static void add_accumulator(Loop *loop) {
    IrFunction *function = loop->function;
    IrType type = ir_signature(function, function->signature)->results[0].type;
    Value identity = ir_splat_int(function, type, loop->op == IR_MUL ? 1 : loop->op == IR_AND ? -1 : 0);
    loop->accumulator = ir_add_phi(function, loop->header, type);
    ir_instr(function, loop->accumulator)->list[0] = identity;
}

static void set_last_operand(const IrFunction *function, Value phi, Value operand) {
    if (phi)
        ir_instr(function, phi)->list[ir_instr(function, phi)->count - 1] = operand;
}

static void jump_back(const Loop *loop, Recursion recursion) {
    IrFunction *function = loop->function;
    IrInstr call = *ir_instr(function, recursion.call);
    IrBuilder builder = ir_builder_at_end(function, call.block, function->locations[recursion.call]);
    Value combination = ir_terminator(function, call.block)->previous;
    while (recursion.term && ir_instr(function, recursion.call)->next != combination)
        ir_move(function, ir_instr(function, recursion.call)->next, call.block, recursion.call);
    ir_cut_block(function, recursion.call);
    ir_remove_terminator(function, call.block);
    Value accumulated =
        recursion.term ? ir_binary(&builder, loop->op, loop->accumulator, recursion.term) : loop->accumulator;
    ir_jump(&builder, loop->header);
    set_last_operand(function, loop->accumulator, accumulated);
    for (uint32_t i = 1; i < call.count; i++)
        set_last_operand(function, loop->params[i - 1], call.list[i]);
}

static void apply_accumulator(const Loop *loop) {
    IrFunction *function = loop->function;
    IR_EACH_BLOCK (block, function) {
        Value last = ir_block(function, block)->last;
        if (ir_op(function, last) != IR_RETURN)
            continue;
        IrBuilder builder = ir_builder_before(function, last);
        Value *result = ir_instr(function, last)->list;
        *result = ir_binary(&builder, loop->op, loop->accumulator, *result);
    }
}

bool loop_tail_recursion(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    Loop loop = {.function = function};
    if (!function->options.sibling_calls || !ir_may_contain(function, IR_CALL) ||
        !ir_definition_is_final(function->module, function->symbol))
        return false;
    IR_EACH_BLOCK (block, function) {
        Recursion recursion = find_recursion(&loop, block);
        if (recursion.call)
            VEC_PUSH(optimizer->scratch, loop.recursions, recursion);
    }
    if (!loop.recursions.count || !frame_is_private(optimizer))
        return false;
    loop.params = NEW_ARRAY(optimizer->scratch, Value, ir_signature(function, function->signature)->param_count);
    debug_forget_entry_values(function);
    function->is_growing = true;
    loop.header = make_loop_header(function, loop.params);
    if (loop.op != IR_NOP)
        add_accumulator(&loop);
    VEC_EACH (const Recursion, recursion, loop.recursions) {
        opt_remark(optimizer, REMARK_OPTIMIZED, recursion->call, "turned the recursion of %s into a loop",
                   function->symbol->name->text);
        jump_back(&loop, *recursion);
    }
    function->is_growing = false;
    if (loop.op != IR_NOP)
        apply_accumulator(&loop);
    return true;
}
