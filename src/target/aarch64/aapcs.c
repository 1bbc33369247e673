// The AArch64 procedure call standard (AAPCS64 6.8). Up to four floats or vectors of one size go in as many vector
// registers; any other value of up to 16 bytes in general registers; a larger one by reference. Whether the registers
// suffice is left to select_call.c, so a value is cut in the same way wherever it stands.
#include "target/aapcs.h"
#include "ir/edit.h"
#include "target/aarch64/target.h"

static bool is_over_aligned(const AbiType *type) {
    return type->natural_alignment >= 16 && type->size > 8;
}

static AbiPassing pass(const AbiType *type) {
    AbiPassing passing = {.kind = ABI_IN_PIECES};
    unsigned members = aapcs_count_homogeneous(type);
    if (members) {
        unsigned size = (unsigned)type->size / members;
        for (unsigned i = 0; i < members; i++)
            aapcs_add_piece(&passing, type->leaves[0].type, i * size, size);
    } else if (type->size > 16) {
        return (AbiPassing){ABI_BY_REFERENCE, 1, {{.param = {.type = IR_P64}}}};
    } else if (!type->is_aggregate && type->size == 16) {
        aapcs_add_piece(&passing, IR_I128, 0, 16);
    } else {
        for (unsigned offset = 0; offset < type->size; offset += 8) {
            unsigned size = (unsigned)MIN(type->size - offset, 8);
            aapcs_add_piece(&passing, abi_word_type(type, offset, size), offset, size);
        }
    }
    IrParam *first = &passing.pieces[0].param;
    if (is_over_aligned(type))
        first->alignment_log2 = 4;
    else if (ir_type_size(first->type) > 8) // In a packed structure.
        first->alignment_log2 = 3;
    return passing;
}

// gcc finds no register for these, and then gives later arguments no general one. Its own va_arg follows the standard.
static bool is_short_float_vector(const AbiType *type) {
    return abi_is_vector(type) && type->size < 8 &&
           (type->has_one_lane_float || ir_is_float(ir_element_type(type->leaves[0].type)));
}

static void classify(const AbiSignature *signature, AbiPassing *result, AbiPassing *params) {
    *result = pass(&signature->result);
    if (result->kind == ABI_BY_REFERENCE)
        *result = abi_return_in_memory(IR_P64);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        params[i] = pass(&signature->params[i]);
        if (i < signature->fixed_count && is_short_float_vector(&signature->params[i]))
            params[i].pieces[0].param.flags |= IR_ON_STACK;
    }
}

static Value advance(IrBuilder *builder, Value pointer, Value bytes) {
    return ir_binary(builder, IR_PTRADD, pointer, ir_resize(builder, IR_I64, bytes, true));
}

static Value next_on_stack(IrBuilder *builder, Value list, const AbiType *type) {
    Value address = ir_load(builder, IR_P64, list, AAPCS_STACK, 0, 0);
    if (is_over_aligned(type))
        address =
            advance(builder, address, ir_binary_int(builder, IR_AND, ir_resize(builder, IR_I64, address, false), 8));
    ir_store(builder, list, AAPCS_STACK, ir_binary_int(builder, IR_PTRADD, address, (int64_t)align_up(type->size, 8)),
             0, 0);
    return address;
}

// Each saved vector register takes 16 bytes, so smaller members must be brought together.
static Value gather_members(IrBuilder *builder, Value saved, const AbiType *type, unsigned members) {
    IrType member = type->leaves[0].type;
    unsigned size = ir_type_size(member);
    if (members == 1 || size == 16)
        return saved;
    uint32_t slot = ir_add_slot(builder->function, (IrSlot){.size = type->size, .alignment = type->alignment});
    Value copy = ir_slot_address(builder->function, slot, 0);
    for (int64_t i = 0; i < members; i++)
        ir_store(builder, copy, i * size, ir_load(builder, member, saved, 16 * i, 0, 0), 0, 0);
    return copy;
}

static Value build_va_arg(IrBuilder *builder, Value list, const AbiType *type) {
    const float fits_probability = 0.9f;
    unsigned members = aapcs_count_homogeneous(type);
    if (!members && type->size > 16) {
        const AbiType pointer = {.size = 8, .alignment = 8};
        return ir_load(builder, IR_P64, build_va_arg(builder, list, &pointer), 0, 0, 0);
    }
    IrFunction *function = builder->function;
    Block in_registers = ir_add_block(function);
    Block on_stack = ir_add_block(function);
    Block join = ir_add_block(function);
    int64_t counter = members ? AAPCS_VR_OFFS : AAPCS_GR_OFFS;
    int64_t bytes = members ? 16 * members : (int64_t)align_up(type->size, 8);
    Value offset = ir_load(builder, IR_I32, list, counter, 0, 0);
    if (!members && is_over_aligned(type))
        offset = ir_binary_int(builder, IR_AND, ir_binary_int(builder, IR_ADD, offset, 15), -16);
    ir_branch(builder, ir_compare_int(builder, IR_LE, offset, -bytes), in_registers, on_stack, fits_probability);

    builder->block = in_registers;
    ir_store(builder, list, counter, ir_binary_int(builder, IR_ADD, offset, bytes), 0, 0);
    Value saved = advance(builder, ir_load(builder, IR_P64, list, members ? AAPCS_VR_TOP : AAPCS_GR_TOP, 0, 0), offset);
    if (members)
        saved = gather_members(builder, saved, type, members);
    ir_jump(builder, join);

    builder->block = on_stack; // No later argument of this kind is in a register.
    ir_store(builder, list, counter, ir_int(function, IR_I32, 0), 0, 0);
    Value pushed = next_on_stack(builder, list, type);
    ir_jump(builder, join);

    builder->block = join;
    return ir_join_values(function, join, saved, pushed);
}

const TargetAbi aarch64_abi = {classify, .build_va_arg = build_va_arg};
