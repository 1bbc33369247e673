// The instructions that carry a target's own operations through the optimizer.
#include "target/intrinsics.h"

Value build_machine_operation(IrBuilder *builder, const IntrinsicStep *step) {
    IrInstr instr = {IR_MACHINE, step->type, .aux = step->operation};
    for (uint32_t i = 0; i < COUNT_OF(instr.operands); i++)
        instr.operands[i] = i < step->count ? step->operands[i] : ir_int(builder->function, IR_I32, 0);
    return ir_build(builder, instr);
}

void build_machine_effect(IrBuilder *builder, const IntrinsicStep *step, Value *results) {
    IrInstr instr = {IR_MACHINE_EFFECT, step->result_count > 1 ? IR_TUPLE : step->type, .aux = step->operation};
    instr.list = ir_new_list(builder->function, step->count);
    instr.count = step->count;
    for (uint32_t i = 0; i < step->count; i++)
        instr.list[i] = step->operands[i];
    Value effect = ir_build(builder, instr);
    for (uint32_t i = 0; i < step->result_count; i++)
        results[i] = instr.type == IR_TUPLE
                         ? ir_build(builder, (IrInstr){IR_RESULT, step->type, .arg = {effect}, .aux = i})
                         : effect;
}
