#include "ir/words.h"

#define FLAG(word, bit) \
    { word, bit, bit }

const char *const ir_type_names[IR_SCALAR_TYPE_COUNT] = {
    "void", "i8", "i16", "i32", "i64", "i128", "p32", "p64", "f16", "f32", "f64", "f80", "f128", "tuple",
};

const IrWord ir_trait_words[] = {
    FLAG("noreturn", IR_NO_RETURN),
    FLAG("returns_twice", IR_RETURNS_TWICE),
    FLAG("no_reads", IR_NO_READS),
    FLAG("no_writes", IR_NO_WRITES),
    FLAG("may_loop", IR_MAY_LOOP),
    FLAG("fresh", IR_RETURNS_FRESH),
    FLAG("cold", IR_COLD),
    FLAG("hot", IR_HOT),
    FLAG("noinline", IR_NO_INLINE),
    FLAG("always_inline", IR_ALWAYS_INLINE),
    FLAG("inline", IR_INLINE_HINT),
    FLAG("standard", IR_STANDARD),
    FLAG("unused", IR_RESULT_UNUSED),
    FLAG("tail", IR_TAIL),
    FLAG("caught", IR_CAUGHT),
    FLAG("forwards_variadics", IR_FORWARDS_VARIADICS),
    {0},
};

const IrWord ir_param_words[] = {
    FLAG("signed", IR_SIGN_EXTEND),    FLAG("unsigned", IR_ZERO_EXTEND), FLAG("by_memory", IR_BY_MEMORY),
    FLAG("result", IR_RESULT_ADDRESS), FLAG("on_stack", IR_ON_STACK),    FLAG("continues", IR_CONTINUES),
    FLAG("skips", IR_SKIPS_REGISTER),  FLAG("even", IR_EVEN_REGISTER),   {0},
};

const IrWord ir_slot_words[] = {
    FLAG("pinned", SLOT_WORD_PINNED), FLAG("array", SLOT_WORD_ARRAY), FLAG("char_array", SLOT_WORD_CHAR_ARRAY), {0}};

const IrWord ir_asm_words[] = {
    FLAG("basic", ASM_WORD_BASIC), FLAG("volatile", ASM_WORD_VOLATILE), FLAG("memory", ASM_WORD_MEMORY), {0}};

enum {
    LINKAGE_MASK = 7,
    VISIBILITY_SHIFT = 3,
    VISIBILITY_MASK = 3 << VISIBILITY_SHIFT,
    TLS_SHIFT = 5,
    TLS_MASK = 7 << TLS_SHIFT,
    CONSTANT_BIT = 1 << 8,
    MERGEABLE_BIT = 1 << 9,
    KEPT_BIT = 1 << 10,
    IFUNC_BIT = 1 << 11,
};

const IrWord ir_symbol_words[] = {
    {"internal", LINKAGE_MASK, IR_INTERNAL},
    {"private", LINKAGE_MASK, IR_PRIVATE},
    {"weak", LINKAGE_MASK, IR_WEAK},
    {"common", LINKAGE_MASK, IR_COMMON},
    {"inline_only", LINKAGE_MASK, IR_INLINE_ONLY},
    {"internal_visibility", VISIBILITY_MASK, IR_VISIBILITY_INTERNAL << VISIBILITY_SHIFT},
    {"hidden", VISIBILITY_MASK, IR_HIDDEN << VISIBILITY_SHIFT},
    {"protected", VISIBILITY_MASK, IR_PROTECTED << VISIBILITY_SHIFT},
    {"global_dynamic", TLS_MASK, IR_GLOBAL_DYNAMIC << TLS_SHIFT},
    {"local_dynamic", TLS_MASK, IR_LOCAL_DYNAMIC << TLS_SHIFT},
    {"initial_exec", TLS_MASK, IR_INITIAL_EXEC << TLS_SHIFT},
    {"local_exec", TLS_MASK, IR_LOCAL_EXEC << TLS_SHIFT},
    FLAG("constant", CONSTANT_BIT),
    FLAG("mergeable", MERGEABLE_BIT),
    FLAG("kept", KEPT_BIT),
    FLAG("ifunc", IFUNC_BIT),
    {0},
};

uint32_t ir_symbol_bits(const IrSymbol *symbol) {
    return symbol->linkage | symbol->visibility << VISIBILITY_SHIFT | symbol->tls_model << TLS_SHIFT |
           symbol->is_constant * CONSTANT_BIT | symbol->is_mergeable * MERGEABLE_BIT | symbol->is_kept * KEPT_BIT |
           symbol->is_ifunc * IFUNC_BIT;
}

void ir_set_symbol_bits(IrSymbol *symbol, uint32_t bits) {
    symbol->linkage = bits & LINKAGE_MASK;
    symbol->visibility = (bits & VISIBILITY_MASK) >> VISIBILITY_SHIFT;
    symbol->tls_model = (bits & TLS_MASK) >> TLS_SHIFT;
    symbol->is_constant = bits & CONSTANT_BIT;
    symbol->is_mergeable = bits & MERGEABLE_BIT;
    symbol->is_kept = bits & KEPT_BIT;
    symbol->is_ifunc = bits & IFUNC_BIT;
}

const IrWord *ir_flag_words(IrOp op) {
    static const IrWord arithmetic[] = {
        FLAG("nsw", IR_NO_SIGNED_WRAP), FLAG("nuw", IR_NO_UNSIGNED_WRAP),    FLAG("exact", IR_EXACT),
        FLAG("signals", IR_SIGNALS),    FLAG("nonnegative", IR_NONNEGATIVE), {0}};
    static const IrWord memory[] = {
        {"relaxed", IR_ORDERING_MASK, IR_RELAXED},
        {"acquire", IR_ORDERING_MASK, IR_ACQUIRE},
        {"release", IR_ORDERING_MASK, IR_RELEASE},
        {"acq_rel", IR_ORDERING_MASK, IR_ACQ_REL},
        {"seq_cst", IR_ORDERING_MASK, IR_SEQ_CST},
        {"full_barrier", IR_ORDERING_MASK, IR_FULL_BARRIER},
        FLAG("volatile", IR_VOLATILE),
        {0},
    };
    static const IrWord param[] = {FLAG("restrict", IR_RESTRICT), {0}};
    static const IrWord terminator[] = {FLAG("hinted", IR_HINTED), FLAG("exhaustive", IR_EXHAUSTIVE), {0}};
    if (op == IR_CALL)
        return ir_trait_words;
    if (op == IR_PARAM)
        return param;
    return ir_op_is(op, OP_PURE) ? arithmetic : ir_op_is(op, OP_ENDS_BLOCK) ? terminator : memory;
}

const IrWord *ir_aux_words(IrOp op) {
    enum { OUTCOMES = IR_ORDERED | IR_UNSIGNED };
    static const IrWord conditions[] = {
        {"lt", OUTCOMES, IR_LT},
        {"le", OUTCOMES, IR_LE},
        {"gt", OUTCOMES, IR_GT},
        {"ge", OUTCOMES, IR_GE},
        {"eq", OUTCOMES, IR_EQ},
        {"ne", OUTCOMES, IR_NE},
        {"ult", OUTCOMES, IR_ULT},
        {"ule", OUTCOMES, IR_ULE},
        {"ugt", OUTCOMES, IR_UGT},
        {"uge", OUTCOMES, IR_UGE},
        {"ordered", OUTCOMES, IR_ORDERED},
        FLAG("unordered", IR_UNORDERED),
        {0},
    };
    static const IrWord updates[] = {
        {"exchange", UINT32_MAX, IR_UPDATE_EXCHANGE},
        {"add", UINT32_MAX, IR_UPDATE_ADD},
        {"sub", UINT32_MAX, IR_UPDATE_SUB},
        {"and", UINT32_MAX, IR_UPDATE_AND},
        {"or", UINT32_MAX, IR_UPDATE_OR},
        {"xor", UINT32_MAX, IR_UPDATE_XOR},
        {"nand", UINT32_MAX, IR_UPDATE_NAND},
        {0},
    };
    return op == IR_CMP || op == IR_FCMP || op == IR_MASK ? conditions : op == IR_ATOMIC_UPDATE ? updates : NULL;
}
