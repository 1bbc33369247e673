// The 32-bit Arm procedure call standard (AAPCS32 6.4, 6.5 and 7.1). Values are a row of words, in r0 to r3 and then on
// the stack. In the hard-float variant, up to four floats or vectors of one size go in float registers instead. Whether
// the registers suffice is left to select_call.c, so a value is cut in the same way wherever it stands.
#include "target/aapcs.h"

#include "target/arm/target.h"

enum { WORD = 4, IN_REGISTERS = ARM_ARGUMENT_REGISTERS * WORD };

static bool needs_even_word(const AbiType *type) {
    return type->natural_alignment >= 8;
}

// A vector is cut into doubles. One of 16 bytes starts at an even d register. On the stack, packed doubles need only
// a word's alignment.
static AbiPassing pass_in_floats(const AbiType *type) {
    AbiPassing passing = {.kind = ABI_IN_PIECES};
    unsigned member = ir_type_size(type->leaves[0].type);
    unsigned size = MIN(member, 8);
    for (unsigned offset = 0; offset < type->size; offset += size)
        aapcs_add_piece(&passing, size == 8 ? IR_F64 : IR_F32, offset, size);
    passing.pieces[0].param.flags |= member == 16 ? IR_EVEN_REGISTER : 0;
    passing.pieces[0].param.alignment_log2 = needs_even_word(type) ? 3 : 2;
    return passing;
}

static AbiPassing pass_in_words(const AbiType *type) {
    AbiPassing passing = {.kind = ABI_IN_PIECES};
    for (unsigned offset = 0; offset < type->size; offset += WORD)
        aapcs_add_piece(&passing, abi_word_type(type, offset, WORD), offset, (unsigned)MIN(type->size - offset, WORD));
    passing.pieces[0].param.alignment_log2 = needs_even_word(type) ? 3 : 0;
    return passing;
}

static AbiPassing pass(const AbiType *type, bool uses_floats, bool is_result) {
    if (abi_is_scalar(type))
        return abi_pass_scalar(type);
    if (uses_floats && aapcs_count_homogeneous(type))
        return pass_in_floats(type);
    if (type->size <= (is_result && type->is_aggregate ? WORD : IN_REGISTERS))
        return pass_in_words(type);
    if (is_result)
        return abi_return_in_memory(IR_P32);
    IrParam piece = {IR_P32, IR_BY_MEMORY, needs_even_word(type) ? 3 : 2, type->size};
    return (AbiPassing){ABI_IN_MEMORY, 1, {{.param = piece}}};
}

static void classify(const AbiSignature *signature, AbiPassing *result, AbiPassing *params) {
    bool uses_floats = arm_passes_in_floats(signature->options, signature->convention, signature->is_variadic);
    *result = pass(&signature->result, uses_floats, true);
    bool skips_odd_word = false; // An empty value takes no word, but gcc aligns it if it is named.
    for (uint32_t i = 0; i < signature->param_count; i++) {
        params[i] = pass(&signature->params[i], uses_floats, false);
        IrParam *first = &params[i].pieces[0].param;
        if (!params[i].piece_count) {
            skips_odd_word |= i < signature->fixed_count && needs_even_word(&signature->params[i]);
        } else if (skips_odd_word && (!uses_floats || ir_is_word(first->type))) {
            first->alignment_log2 = 3;
            skips_odd_word = false;
        }
    }
}

// The prologue has pushed the argument registers right below the stack's arguments.
static Value build_va_arg(IrBuilder *builder, Value list, const AbiType *type) {
    Value address = ir_load(builder, IR_P32, list, 0, 0, 0);
    if (type->size && needs_even_word(type))
        address = ir_binary(builder, IR_PTRADD, address,
                            ir_binary_int(builder, IR_AND, ir_resize(builder, IR_I32, address, false), WORD));
    ir_store(builder, list, 0, ir_binary_int(builder, IR_PTRADD, address, (int64_t)align_up(type->size, WORD)), 0, 0);
    return address;
}

const TargetAbi arm_abi = {.classify = classify, .build_va_arg = build_va_arg, .takes_unprototyped_as_fixed = true};
