// The i386 calling conventions, as gcc has them on Linux. Arguments go on the stack in whole words, but for the first
// three vectors, and for the first integers under `regparm`, `fastcall` and `thiscall`. Structures come back in memory.
#include "target/x86/target.h"

enum { WORD = 4 };

// The type of a leaf that starts here and fills whole words, so that no conversion is needed; or else a plain word.
static IrType piece_type(const AbiType *type, unsigned offset, bool only_integers) {
    for (const AbiLeaf *leaf = type->leaves; leaf != type->leaves + type->leaf_count; leaf++) {
        bool is_float = leaf->type == IR_F32 || leaf->type == IR_F64;
        if (leaf->offset == offset && (leaf->type == IR_P32 || leaf->type == IR_I64 || (is_float && !only_integers)))
            return leaf->type;
    }
    return type->size - offset == 1 ? IR_I8 : type->size - offset == 2 ? IR_I16 : IR_I32;
}

static AbiPassing pass_in_words(const AbiType *type, bool only_integers) {
    AbiPassing passing = {.kind = ABI_IN_PIECES};
    for (unsigned offset = 0; offset < type->size;) {
        IrType piece = piece_type(type, offset, only_integers);
        unsigned size = (unsigned)MIN(ir_type_size(piece), type->size - offset);
        abi_add_piece(&passing, (IrParam){.type = piece}, offset, size);
        offset += size;
    }
    return passing;
}

// To gcc, a vector of one float is a block of words like any structure.
static bool is_vector(const AbiType *type) {
    return abi_is_vector(type) && !type->has_one_lane_float;
}

static bool fits_vector_register(const AbiType *type, uint32_t features) {
    return is_vector(type) && (type->size == 8 || type->size == 16 || (type->size == 32 && features & X86_HAS_AVX));
}

static unsigned stack_alignment(const AbiType *type) {
    return type->has_aligned_scalar && type->size ? type->alignment : WORD;
}

static AbiPassing pass_on_stack(const AbiType *type) {
    AbiPassing passing = {.kind = ABI_IN_MEMORY, .piece_count = 1};
    if (abi_is_scalar(type))
        passing = abi_pass_scalar(type);
    else if (type->size <= ABI_MAX_PIECES * WORD && stack_alignment(type) == WORD)
        passing = pass_in_words(type, false);
    else
        passing.pieces[0].param =
            (IrParam){IR_P32, IR_BY_MEMORY, (uint8_t)floor_log2(stack_alignment(type)), type->size};
    return passing;
}

static AbiPassing pass_result(const AbiType *type, uint32_t features) {
    if (type->size == 0 && !type->is_aggregate)
        return (AbiPassing){.kind = ABI_IN_PIECES};
    if (abi_is_scalar(type) && type->leaves[0].type != IR_F128)
        return abi_pass_scalar(type);
    if (fits_vector_register(type, features))
        return abi_in_one_piece(type->leaves[0].type);
    if (type->is_complex && type->leaves[0].type == IR_F16)
        return abi_in_one_piece(ir_vector_type(IR_F16, 2));
    if ((type->is_complex && type->size <= 2 * WORD) || (is_vector(type) && type->size <= WORD))
        return pass_in_words(type, true);
    return abi_return_in_memory(IR_P32);
}

typedef struct {
    bool is_fast;
    unsigned left;    // The general registers that are still free.
    unsigned skipped; // Those that values on the stack have used up since one was last given.
} Registers;

// To gcc, a vector that no register can hold is a block of words like any structure.
static bool is_too_wide(const AbiType *type, uint32_t features) {
    if (type->size == 32)
        return ir_is_vector(type->leaves[0].type) && !(features & X86_HAS_AVX);
    return type->size > 32;
}

// A value that could have been in registers uses them up even if it is not.
static AbiPassing pass_argument(const AbiType *type, uint32_t features, Registers *registers) {
    if (fits_vector_register(type, features))
        return abi_in_one_piece(type->leaves[0].type);
    uint64_t words = align_up(type->size, WORD) / WORD;
    bool is_integral = (!type->is_one_float || type->has_one_lane_float || is_too_wide(type, features)) && words > 0;
    bool is_block = type->is_aggregate || type->has_one_lane_float || words > 1;
    bool fits = words <= registers->left && !(registers->is_fast && is_block);
    AbiPassing passing = pass_on_stack(type);
    if (is_integral && fits) {
        passing = abi_is_scalar(type) ? passing : pass_in_words(type, true);
        passing.pieces[0].param.flags |= registers->skipped ? IR_SKIPS_REGISTER : 0;
    } else if (registers->left || registers->skipped) {
        for (uint32_t i = 0; i < passing.piece_count; i++)
            passing.pieces[i].param.flags |= IR_ON_STACK;
        registers->skipped += is_integral;
    }
    registers->left -= is_integral ? (unsigned)MIN(words, registers->left) : 0;
    return passing;
}

static void classify(const AbiSignature *signature, AbiPassing *result, AbiPassing *params) {
    *result = pass_result(&signature->result, signature->features);
    Registers registers = {.is_fast = signature->convention & CONVENTION_FAST};
    if (!signature->is_variadic)
        registers.left = convention_registers(signature->convention);
    if (registers.left && result->kind == ABI_IN_MEMORY)
        registers.left--;
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = pass_argument(&signature->params[i], signature->features, &registers);
}

static Value build_va_arg(IrBuilder *builder, Value list, const AbiType *type) {
    Value address = ir_load(builder, IR_P32, list, 0, 0, 0);
    if (stack_alignment(type) > WORD) {
        Value behind = ir_unary(builder, IR_NEG, ir_resize(builder, IR_I32, address, false));
        address = ir_binary(builder, IR_PTRADD, address, ir_binary_int(builder, IR_AND, behind, type->alignment - 1));
    }
    ir_store(builder, list, 0, ir_binary_int(builder, IR_PTRADD, address, (int64_t)align_up(type->size, WORD)), 0, 0);
    return address;
}

const TargetAbi i386_abi = {classify, build_va_arg, .takes_unprototyped_as_fixed = true};
