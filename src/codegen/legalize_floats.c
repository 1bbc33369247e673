// Soft float: where there are no float registers, each float becomes the integer with its bits. All arithmetic on
// floats is calls by now, so what is left only moves them.
#include "codegen/legalize.h"
#include "support/context.h"

static IrType soft_type(IrType type) {
    return ir_is_float(type) ? ir_integer_type(ir_type_size(type)) : type;
}

static uint32_t soften_signature(IrFunction *function, uint32_t number) {
    IrSignature signature = *ir_signature(function, number);
    IrParam *params = NEW_UNSET_ARRAY(&function->module->context->scratch, IrParam, signature.param_count);
    for (uint32_t i = 0; i < signature.param_count; i++) {
        params[i] = signature.params[i];
        params[i].type = soft_type(params[i].type);
    }
    for (uint32_t i = 0; i < signature.result_count; i++)
        signature.results[i].type = soft_type(signature.results[i].type);
    signature.params = params;
    return ir_intern_signature(function->module, &signature);
}

static const IrAsm *soften_asm(IrFunction *function, const IrAsm *original) {
    IrAsm *statement = arena_copy(&function->arena, original, sizeof *original);
    IrAsmOperand *operands = NEW_ARRAY(&function->arena, IrAsmOperand, original->operand_count);
    for (uint32_t i = 0; i < original->operand_count; i++) {
        operands[i] = original->operands[i];
        operands[i].type = soft_type(operands[i].type);
    }
    statement->operands = operands;
    return statement;
}

// A constant exists once for its type and bits, so it is not changed but replaced.
static void soften_constant_operands(IrFunction *function, Value user) {
    for (uint32_t i = 0; i < ir_operand_count(ir_instr(function, user)); i++) {
        IrInstr operand = *ir_instr(function, ir_operands(ir_instr(function, user))[i]);
        if (!ir_is_float(operand.type) || !ir_op_is(operand.op, OP_FLOATS))
            continue;
        IrType type = soft_type(operand.type);
        Value bits =
            operand.op == IR_UNDEF ? ir_undef(function, type) : ir_int(function, type, (int64_t)operand.bits.low);
        ir_operands(ir_instr(function, user))[i] = bits;
    }
}

void soften_floats(IrFunction *function) {
    const uint32_t floats = 1u << IR_F32 | 1u << IR_F64;
    function->signature = soften_signature(function, function->signature);
    if (!(function->types_seen & floats))
        return;
    for (Value value = 1, end = function->instr_count; value < end; value++) {
        if (ir_op(function, value) < IR_PARAM)
            continue;
        soften_constant_operands(function, value);
        IrInstr *instr = ir_instr(function, value);
        if (ir_is_float(instr->type)) {
            instr->type = soft_type(instr->type);
            function->types_seen |= 1u << instr->type;
        }
        if (instr->op == IR_CALL)
            instr->aux = soften_signature(function, instr->aux);
        else if (instr->op == IR_BITCAST && instr->type == soft_type(ir_type_of(function, ir_arg(function, value, 0))))
            ir_replace(function, value, ir_arg(function, value, 0));
    }
    VEC_EACH (const IrAsm *, statement, function->asms)
        *statement = soften_asm(function, *statement);
    function->types_seen &= ~floats;
    ir_apply_forwards(function);
}
