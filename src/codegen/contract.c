// Contraction: a product that is only added to or subtracted from is fused with each of those sums, which then round
// once. It comes last, so that no other pass needs to know the fused form.
//
//     p = fmul a, b;  s = fsub c, p    =>    s = fma (fneg a), b, c
#include "codegen/legalize.h"
#include "ir/uses.h"
#include "ir/vector.h"
#include "support/context.h"
#include "target/vector_costs.h"

static bool may_contract(const IrFunction *function) {
    const CodeOptions *code = &function->options;
    bool is_allowed = code->contraction == CONTRACT_AS_DIALECT ? function->module->context->options.gnu
                                                               : code->contraction == CONTRACT_FAST;
    return is_allowed && code->level >= 2 && ir_may_contain(function, IR_FMUL);
}

static bool can_fuse(const IrFunction *function, IrType type) {
    while (ir_is_vector(type) && ir_type_size(type) > ir_vector_register_size(function))
        type = ir_half_vector(type);
    if (ir_is_vector(type))
        return ir_native_vector_cost(function, &(VectorOperation){IR_FMA, type, type, type, 0, NULL});
    return function->module->context->target->costs.is_native(&function->options, IR_FMA, type);
}

// Which operand of a sum is a product of its own block that has no other kind of user left, or -1. A product from
// another block may have been moved out of a loop.
static int product_side(const IrFunction *function, const IrInstr *sum, const uint32_t *other_uses) {
    if ((sum->op != IR_FADD && sum->op != IR_FSUB) || sum->arg[0] == sum->arg[1])
        return -1;
    for (int side = 0; side < 2; side++) {
        const IrInstr *product = ir_instr(function, sum->arg[side]);
        if (product->op == IR_FMUL && product->block == sum->block && (!other_uses || !other_uses[sum->arg[side]]))
            return side;
    }
    return -1;
}

// Leaves in `uses` those that are not by a sum in the same block.
static void discount_sums(const IrFunction *function, uint32_t *uses) {
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *sum = ir_instr(function, value);
        for (int side = 0; side < 2 && product_side(function, sum, NULL) >= 0; side++)
            uses[sum->arg[side]] -= ir_instr(function, sum->arg[side])->block == sum->block;
    }
}

// The negation stays beside the sum, where the selector takes it in.
static Value negated(IrFunction *function, Value sum, Value value) {
    IrBuilder builder = ir_builder_before(function, sum);
    return ir_unary(&builder, IR_FNEG, value);
}

static void fuse(IrFunction *function, Value value, int side) {
    const IrInstr sum = *ir_instr(function, value);
    const IrInstr product = *ir_instr(function, sum.arg[side]);
    IrInstr fused = {IR_FMA, sum.type, .operands = {product.arg[0], product.arg[1], sum.arg[!side]}};
    if (sum.op == IR_FSUB)
        fused.operands[side ? 0 : 2] = negated(function, value, fused.operands[side ? 0 : 2]);
    ir_rewrite(function, value, fused);
}

void contract_products(IrFunction *function) {
    if (!may_contract(function) || !can_fuse(function, IR_F32))
        return;
    uint32_t *other_uses = ir_count_uses(function, &function->module->context->scratch);
    discount_sums(function, other_uses);
    for (Value value = 1, end = function->instr_count; value < end; value++) {
        int side = product_side(function, ir_instr(function, value), other_uses);
        if (side >= 0 && can_fuse(function, ir_type_of(function, value)))
            fuse(function, value, side);
    }
}
