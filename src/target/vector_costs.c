#include "target/vector_costs.h"

#include "ir/vector.h"
#include "support/context.h"

enum {
    EXPANSION_COST = 4, // Of a lanewise operation that is built from simpler ones.
    LANE_COST = 4,      // Of fetching one lane's operands, computing it and putting it back.
};

unsigned ir_vector_register_size(const IrFunction *function) {
    const TargetCosts *costs = &function->module->context->target->costs;
    return costs->vector_size && !function->options.general_regs_only ? costs->vector_size(&function->options) : 0;
}

VectorOperation ir_describe_vector_operation(const IrFunction *function, const IrInstr *instr, uint8_t *indices) {
    VectorOperation operation = {instr->op, instr->type, .aux = instr->aux};
    operation.a = ir_type_of(function, ir_resolve(function, instr->arg[0]));
    operation.b = ir_type_of(function, ir_resolve(function, instr->arg[1]));
    if (instr->op == IR_SHUFFLE && ir_get_indices(function, instr, indices))
        operation.indices = indices;
    return operation;
}

static unsigned widest_vector(const VectorOperation *operation) {
    return MAX(ir_is_vector(operation->type) ? ir_type_size(operation->type) : 0,
               ir_is_vector(operation->a) ? ir_type_size(operation->a) : 0);
}

unsigned ir_native_vector_cost(const IrFunction *function, const VectorOperation *operation) {
    const TargetCosts *costs = &function->module->context->target->costs;
    if (!costs->vector_cost || widest_vector(operation) > ir_vector_register_size(function))
        return 0;
    return costs->vector_cost(&function->options, operation);
}

static IrType half_of(IrType type) {
    return ir_is_vector(type) ? ir_half_vector(type) : type;
}

unsigned ir_vector_cost(const IrFunction *function, VectorOperation operation) {
    unsigned size = widest_vector(&operation);
    unsigned cost = size ? ir_native_vector_cost(function, &operation) : LANE_COST;
    if (cost)
        return cost;
    unsigned register_size = ir_vector_register_size(function);
    bool fits = size <= register_size;
    if (fits && operation.op >= IR_SMIN && operation.op <= IR_BLEND && operation.op != IR_MASK)
        return EXPANSION_COST;
    if (operation.op == IR_REDUCE)
        return 2 * floor_log2(ir_lane_count(operation.a)) + 1;
    if (operation.op == IR_SHUFFLE)
        return fits || !register_size || !operation.indices ? LANE_COST * ir_lane_count(operation.type)
                                                            : EXPANSION_COST * size / register_size;
    if (!fits && register_size && operation.op >= IR_SPLAT && operation.op <= IR_CONCAT)
        return 1;
    operation.type = half_of(operation.type);
    operation.a = half_of(operation.a);
    operation.b = half_of(operation.b);
    return 2 * ir_vector_cost(function, operation);
}
