// The Microsoft x64 calling convention, for functions with the attribute `ms_abi`. Every parameter is one piece: a
// value of 1, 2, 4 or 8 bytes itself, and anything else by reference.
#include "target/x86/target.h"

static AbiPassing pass(const AbiType *type) {
    if (!is_power_of_two(type->size) || type->size > 8)
        return (AbiPassing){ABI_BY_REFERENCE, 1, {{.param.type = IR_P64}}};
    IrType leaf = type->is_aggregate ? IR_VOID : type->leaves[0].type;
    return abi_in_one_piece(ir_is_word(leaf) || leaf == IR_F32 || leaf == IR_F64 ? leaf : ir_integer_type(type->size));
}

static AbiPassing pass_result(const AbiType *type) {
    if (type->size == 0)
        return (AbiPassing){.kind = ABI_IN_PIECES};
    if (type->size == 16 && !type->is_aggregate && !ir_is_float(type->leaves[0].type))
        return abi_in_one_piece(ir_vector_type(IR_I64, 2));
    AbiPassing passing = pass(type);
    return passing.kind == ABI_BY_REFERENCE ? abi_return_in_memory(IR_P64) : passing;
}

void x86_classify_microsoft(const AbiSignature *signature, AbiPassing *result, AbiPassing *params) {
    *result = pass_result(&signature->result);
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = pass(&signature->params[i]);
}
