// Adding up the lanes of a vector takes several slow steps. Where a loop does so only to add the result to a sum, as
// the one round a short vectorized loop does, it keeps a vector of sums instead.
//
//     do sum += reduce(v); while (...)    =>    do sums += v; while (...); sum += reduce(sums)
#include "ir/debug.h"
#include "ir/uses.h"
#include "ir/vector.h"
#include "opt/loop_form.h"
#include "opt/passes.h"

// The additions between a term and the loop's end.
enum { LONGEST_CHAIN = 32 };

typedef struct {
    const Loop *loop;
    const IrUses *uses;
    uint32_t leaving;
    Value reduce, phi, next;
} Sum;

static Value sole_user(const Sum *sum, Value value) {
    return ir_use_count(sum->uses, value) == 1 ? sum->uses->users[sum->uses->start[value]] : NO_VALUE;
}

// Follows additions that use the value, and that nothing else uses, to the last of them.
static Value end_of_additions(const Sum *sum, Value value) {
    const IrFunction *function = sum->loop->function;
    for (unsigned i = 0; i < LONGEST_CHAIN; i++) {
        Value user = sole_user(sum, value);
        if (ir_op(function, user) != IR_ADD || !loop_contains(sum->loop, ir_instr(function, user)->block))
            break;
        value = user;
    }
    return value;
}

// In the loop, nothing but the sum itself may see it.
static bool find_sum(Sum *sum) {
    const Loop *loop = sum->loop;
    const IrFunction *function = loop->function;
    Value user = sole_user(sum, sum->reduce);
    Value term = ir_op(function, user) == IR_TRUNC ? user : sum->reduce;
    sum->next = end_of_additions(sum, term);
    IR_EACH_USER (each, sum->uses, sum->next) {
        const IrInstr *instr = ir_instr(function, *each);
        if (!loop_contains(loop, instr->block))
            continue;
        if (sum->phi || instr->op != IR_PHI || instr->block != loop->header)
            return false;
        sum->phi = *each;
    }
    return sum->phi && sum->next != term && end_of_additions(sum, sum->phi) == sum->next;
}

// The sums along the way are new ones, so they may wrap, and are no variable's value.
static void change_additions(const Sum *sum, Value first) {
    IrFunction *function = sum->loop->function;
    for (Value value = first;; value = sole_user(sum, value)) {
        debug_forget(function, value);
        ir_instr(function, value)->flags = 0;
        if (value == sum->next)
            return;
    }
}

static void keep_lanes_apart(const Sum *sum) {
    const Loop *loop = sum->loop;
    IrFunction *function = loop->function;
    Value vector = ir_arg(function, sum->reduce, 0);
    IrType type = ir_type_of(function, vector);
    Value zeros = ir_splat_int(function, type, 0);
    Value phi = ir_add_phi(function, loop->header, type);
    IrBuilder builder = ir_builder_before(function, sum->reduce);
    Value sums = ir_binary(&builder, IR_ADD, phi, vector);
    for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++)
        ir_instr(function, phi)->list[i] = ir_predecessor(function, loop->header, i) == loop->latch ? sums : zeros;
    change_additions(sum, sum->reduce);
    change_additions(sum, sum->phi);
    builder = ir_builder_before(function, ir_block(function, ir_split_edge(function, loop->latch, sum->leaving))->last);
    Value rest = ir_resize(&builder, ir_type_of(function, sum->next), ir_reduce(&builder, IR_ADD, sums), false);
    Value total = ir_binary(&builder, IR_ADD, sum->next, rest);
    IR_EACH_USER (user, sum->uses, sum->next)
        if (*user != sum->phi)
            IR_EACH_OPERAND (operand, ir_instr(function, *user))
                *operand = *operand == sum->next ? total : *operand;
    ir_replace(function, sum->reduce, ir_int(function, ir_element_type(type), 0));
}

static Value find_reduce(const Loop *loop) {
    for (Block block = loop->latch; loop_contains(loop, block); block = loop->tree->nodes[block].parent)
        IR_EACH_INSTR (value, loop->function, block)
            if (ir_op(loop->function, value) == IR_REDUCE && ir_instr(loop->function, value)->aux == IR_ADD)
                return value;
    return NO_VALUE;
}

bool keep_sums_in_vectors(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_REDUCE))
        return false;
    LoopVec loops = find_loops(optimizer);
    IrUses uses = ir_uses(function, optimizer->scratch);
    VEC(Sum) sums = {0};
    VEC_EACH (const Loop, loop, loops) {
        Sum sum = {loop, .uses = &uses};
        if (loop->shape->is_innermost && loop->back_edge_count == 1 &&
            is_exit_branch(loop, loop->latch, &sum.leaving) && (sum.reduce = find_reduce(loop)) &&
            loop_exits(loop).count == 1 && find_sum(&sum) && opt_may_transform(optimizer))
            VEC_PUSH(optimizer->scratch, sums, sum);
    }
    VEC_EACH (const Sum, sum, sums)
        keep_lanes_apart(sum);
    return sums.count > 0;
}
