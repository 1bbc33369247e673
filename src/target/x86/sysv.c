// The System V x86-64 calling convention (psABI 3.2.3 and 3.5.7). A value of up to 16 bytes is cut into eightbytes,
// each classed by what lies in it; the classes choose its registers.
#include "ir/edit.h"
#include "target/x86/target.h"

typedef enum { NO_CLASS, INTEGER, SSE, SSE_UPPER, X87, X87_UPPER, MEMORY } Class;

typedef struct {
    Class eightbytes[2];
    unsigned integers, vectors; // How many registers of each kind it takes.
} Classes;

static Class merge(Class a, Class b) {
    if (a == b || b == NO_CLASS)
        return a;
    if (a == NO_CLASS)
        return b;
    if (a == MEMORY || b == MEMORY)
        return MEMORY;
    if (a == INTEGER || b == INTEGER)
        return INTEGER;
    return a >= X87 || b >= X87 ? MEMORY : SSE;
}

static Class leaf_class(AbiLeaf leaf) {
    if (leaf.type == IR_F80)
        return X87;
    bool is_wide_vector = ir_is_vector(leaf.type) && ir_type_size(leaf.type) >= 8;
    return ir_is_float(ir_element_type(leaf.type)) || is_wide_vector ? SSE : INTEGER;
}

static void merge_leaf(AbiLeaf leaf, Class classes[2]) {
    Class class = leaf_class(leaf);
    unsigned size = ir_type_size(leaf.type);
    classes[leaf.offset / 8] = merge(classes[leaf.offset / 8], class);
    if (leaf.offset % 8 + size > 8)
        classes[1] = merge(classes[1], class == X87 ? X87_UPPER : class == SSE && size > 8 ? SSE_UPPER : class);
}

// Merges some leaves into `outer`. A record among them is classified whole before it meets its neighbours, which
// matters beside a long double. `next` is the first record not yet entered.
static void merge_leaves(const AbiType *type, AbiRecord range, uint32_t *next, Class outer[2]) {
    Class classes[2] = {NO_CLASS, NO_CLASS};
    for (uint32_t i = range.first; i < range.end;) {
        if (*next < type->record_count && type->records[*next].first == i) {
            AbiRecord inner = type->records[(*next)++];
            merge_leaves(type, inner, next, classes);
            i = inner.end;
        } else {
            merge_leaf(type->leaves[i++], classes);
        }
    }
    if (classes[1] == MEMORY || (classes[0] == X87) != (classes[1] == X87_UPPER))
        classes[0] = MEMORY;
    if (classes[1] == SSE_UPPER && classes[0] != SSE)
        classes[1] = SSE;
    for (unsigned i = 0; i < 2; i++)
        outer[i] = merge(outer[i], classes[i]);
}

static Classes classify_type(const AbiType *type) {
    const Classes in_memory = {{MEMORY, MEMORY}, 0, 0};
    if (type->size > 16 || type->has_one_lane_float || type->has_misaligned_field)
        return in_memory;
    Class classes[2] = {NO_CLASS, NO_CLASS};
    merge_leaves(type, (AbiRecord){0, type->leaf_count}, &(uint32_t){0}, classes);
    if (classes[0] == MEMORY)
        return in_memory;
    return (Classes){.eightbytes = {classes[0], classes[1]},
                     .integers = (classes[0] == INTEGER) + (classes[1] == INTEGER),
                     .vectors = (classes[0] == SSE) + (classes[1] == SSE)};
}

static bool is_passed_in_memory(Classes classes) {
    return classes.eightbytes[0] == MEMORY || classes.eightbytes[0] == X87;
}

static void add_eightbyte(AbiPassing *passing, const AbiType *type, unsigned offset, Class class) {
    unsigned size = 0;
    for (const AbiLeaf *leaf = type->leaves; leaf != type->leaves + type->leaf_count; leaf++) {
        unsigned end = leaf->offset + ir_type_size(leaf->type);
        if (leaf->offset < offset + 8 && end > offset)
            size = MAX(size, MIN(end - offset, 8));
    }
    IrType floating = size <= 2 ? IR_F16 : size <= 4 ? IR_F32 : IR_F64;
    abi_add_piece(passing, (IrParam){.type = class == SSE ? floating : abi_word_type(type, offset, size)}, offset,
                  size);
}

static IrType widest_leaf(const AbiType *type) {
    IrType widest = IR_VOID;
    for (uint32_t i = 0; i < type->leaf_count; i++)
        if (ir_type_size(type->leaves[i].type) > ir_type_size(widest))
            widest = type->leaves[i].type;
    return widest;
}

static AbiPassing pass_in_registers(const AbiType *type, Classes classes) {
    if (abi_is_scalar(type))
        return abi_pass_scalar(type);
    if (classes.eightbytes[1] == SSE_UPPER || classes.eightbytes[1] == X87_UPPER)
        return abi_in_one_piece(widest_leaf(type));
    AbiPassing passing = {.kind = ABI_IN_PIECES};
    for (unsigned i = 0; i < 2; i++)
        if (classes.eightbytes[i] != NO_CLASS)
            add_eightbyte(&passing, type, 8 * i, classes.eightbytes[i]);
    return passing;
}

static AbiPassing pass_on_stack(const AbiType *type) {
    if (type->is_padding) // gcc gives it registers, but never memory.
        return (AbiPassing){.kind = ABI_IN_PIECES};
    AbiPassing passing = {.kind = ABI_IN_MEMORY, .piece_count = 1};
    IrParam *param = &passing.pieces[0].param;
    if (abi_is_scalar(type)) {
        passing = abi_pass_scalar(type);
        param->flags |= IR_ON_STACK;
        param->alignment_log2 = ir_type_size(param->type) > 8 ? 4 : 3;
    } else {
        *param = (IrParam){IR_P64, IR_BY_MEMORY, (uint8_t)floor_log2(MAX(type->alignment, 8)), type->size};
    }
    return passing;
}

static AbiPassing pass_result(const AbiType *type) {
    if (type->is_complex && type->leaves[0].type == IR_F80) {
        AbiPassing passing = abi_in_one_piece(IR_F80);
        abi_add_piece(&passing, (IrParam){.type = IR_F80}, 16, ir_type_size(IR_F80));
        return passing;
    }
    Classes classes = classify_type(type);
    if (classes.eightbytes[0] != MEMORY)
        return pass_in_registers(type, classes);
    if (type->is_padding)
        return (AbiPassing){.kind = ABI_IN_PIECES};
    return abi_return_in_memory(IR_P64);
}

// With AVX, a vector of 32 bytes travels in one register, and so does a structure or union of nothing else.
static bool fills_avx_register(const AbiSignature *signature, const AbiType *type) {
    if (type->size != 32 || !(signature->features & X86_HAS_AVX) || ir_type_size(widest_leaf(type)) != 32)
        return false;
    for (const AbiLeaf *leaf = type->leaves; leaf != type->leaves + type->leaf_count; leaf++)
        if (leaf_class(*leaf) != SSE || leaf->offset >= 8)
            return false;
    return true;
}

static void classify(const AbiSignature *signature, AbiPassing *result, AbiPassing *params) {
    if (signature->convention == CONVENTION_MICROSOFT) {
        x86_classify_microsoft(signature, result, params);
        return;
    }
    bool is_wide = fills_avx_register(signature, &signature->result);
    *result = is_wide ? abi_in_one_piece(widest_leaf(&signature->result)) : pass_result(&signature->result);
    unsigned integers = result->kind == ABI_IN_MEMORY;
    unsigned vectors = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const AbiType *type = &signature->params[i];
        if (i < signature->fixed_count && vectors < SYSV_VECTOR_ARGUMENTS && fills_avx_register(signature, type)) {
            params[i] = abi_in_one_piece(widest_leaf(type));
            vectors++;
            continue;
        }
        Classes classes = classify_type(type);
        if (is_passed_in_memory(classes) || integers + classes.integers > SYSV_INTEGER_ARGUMENTS ||
            vectors + classes.vectors > SYSV_VECTOR_ARGUMENTS) {
            params[i] = pass_on_stack(type);
            continue;
        }
        params[i] = pass_in_registers(type, classes);
        integers += classes.integers;
        vectors += classes.vectors;
    }
}

static Value advance(IrBuilder *builder, Value pointer, Value bytes) {
    return ir_binary(builder, IR_PTRADD, pointer, ir_resize(builder, IR_I64, bytes, false));
}

static Value next_on_stack(IrBuilder *builder, Value list, const AbiType *type) {
    Value address = ir_load(builder, IR_P64, list, SYSV_OVERFLOW_AREA, 0, 0);
    if (type->is_padding || !type->size)
        return address;
    if (type->alignment > 8) {
        Value negated = ir_unary(builder, IR_NEG, ir_resize(builder, IR_I64, address, false));
        address = advance(builder, address, ir_binary_int(builder, IR_AND, negated, type->alignment - 1));
    }
    Value size = ir_int(builder->function, IR_I64, (int64_t)align_up(type->size, 8));
    ir_store(builder, list, SYSV_OVERFLOW_AREA, advance(builder, address, size), 0, 0);
    return address;
}

// The address of the next `count` saved registers of one class, which the list then steps over.
static Value take_registers(IrBuilder *builder, Value list, Class class, unsigned count) {
    int64_t member = class == INTEGER ? SYSV_GP_OFFSET : SYSV_FP_OFFSET;
    Value offset = ir_load(builder, IR_I32, list, member, 0, 0);
    Value area = ir_load(builder, IR_P64, list, SYSV_SAVE_AREA, 0, 0);
    ir_store(builder, list, member, ir_binary_int(builder, IR_ADD, offset, count * (class == INTEGER ? 8 : 16)), 0, 0);
    return advance(builder, area, offset);
}

static Value next_in_registers(IrBuilder *builder, Value list, const AbiType *type, Classes classes) {
    Class first = classes.eightbytes[0];
    if (first == INTEGER && !classes.vectors && type->alignment <= 8)
        return take_registers(builder, list, INTEGER, classes.integers);
    if (first == SSE && !classes.integers && classes.vectors == 1)
        return take_registers(builder, list, SSE, 1);
    // The pieces are not saved side by side, or not aligned as the type is.
    uint32_t slot = ir_add_slot(builder->function, (IrSlot){.size = 16, .alignment = MAX(type->alignment, 8)});
    Value copy = ir_slot_address(builder->function, slot, 0);
    for (unsigned i = 0; i < 2; i++) {
        if (classes.eightbytes[i] == NO_CLASS)
            continue;
        Value saved = take_registers(builder, list, classes.eightbytes[i], 1);
        ir_store(builder, copy, 8 * i, ir_load(builder, IR_I64, saved, 0, 0, 0), 0, 0);
    }
    return copy;
}

// Goes on in a new block if the list's offset at `member` is at most `limit`, and else jumps to `exhausted`.
static void require_registers(IrBuilder *builder, Value list, int64_t member, int64_t limit, Block exhausted) {
    const float fits_probability = 0.9f;
    Block fits = ir_add_block(builder->function);
    Value offset = ir_load(builder, IR_I32, list, member, 0, 0);
    ir_branch(builder, ir_compare_int(builder, IR_ULE, offset, limit), fits, exhausted, fits_probability);
    builder->block = fits;
}

static Value build_va_arg(IrBuilder *builder, Value list, const AbiType *type) {
    Classes classes = classify_type(type);
    if (classes.integers + classes.vectors == 0 || is_passed_in_memory(classes))
        return next_on_stack(builder, list, type);
    IrFunction *function = builder->function;
    Block on_stack = ir_add_block(function);
    Block join = ir_add_block(function);
    if (classes.integers)
        require_registers(builder, list, SYSV_GP_OFFSET, SYSV_SAVED_INTEGERS_END - 8 * classes.integers, on_stack);
    if (classes.vectors)
        require_registers(builder, list, SYSV_FP_OFFSET, SYSV_SAVED_VECTORS_END - 16 * classes.vectors, on_stack);
    Value saved = next_in_registers(builder, list, type, classes);
    ir_jump(builder, join);
    builder->block = on_stack;
    Value pushed = next_on_stack(builder, list, type);
    ir_jump(builder, join);
    builder->block = join;
    return ir_join_values(function, join, saved, pushed);
}

const TargetAbi x86_64_abi = {classify, .build_va_arg = build_va_arg};
