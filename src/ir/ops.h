// The IR's operations. `a`, `b` and `c` are the operands; `offset` and `aux` are the instruction's immediate fields.
#pragma once

#include "support/base.h"

enum {
    OP_FLOATS = 1 << 0,     // Belongs to no block, is available everywhere, and exists once in a function.
    OP_PURE = 1 << 1,       // Its value depends on its operands alone, and it does nothing else.
    OP_MAY_TRAP = 1 << 2,   // Must not run where the program would not have run it.
    OP_COMMUTES = 1 << 3,   // `a` and `b` may be exchanged.
    OP_ASSOCIATES = 1 << 4, // (a op b) op c = a op (b op c)
    OP_READS = 1 << 5,      // May read memory.
    OP_WRITES = 1 << 6,     // May write memory, or has another effect that keeps it alive and in order.
    OP_ENDS_BLOCK = 1 << 7, // A terminator.
    OP_HAS_OFFSET = 1 << 8, // Uses `offset`.
    OP_HAS_AUX = 1 << 9,    // Uses `aux`.

    OP_ABELIAN = OP_PURE | OP_COMMUTES | OP_ASSOCIATES,
    OP_UPDATES = OP_READS | OP_WRITES,
    OP_ACCESS = OP_HAS_OFFSET | OP_HAS_AUX,
};

// In place of an operand count: the operands are in the instruction's `list`.
enum { OP_LIST = 4 };

// clang-format off
#define IR_OPS(X) \
    X(NOP,            "nop",            0, 0) /* Deleted. */ \
    X(FORWARD,        "forward",        0, 0) /* Deleted, and stands for arg[0]: see ir_replace. */ \
    /* The bits of a scalar are in `bits`: an integer's or pointer's sign-extended to 128, a float's zero-extended. */ \
    /* A vector's are zero-extended; one of more than 128 bits repeats them. */ \
    X(CONST,          "const",          0, OP_FLOATS) \
    X(UNDEF,          "undef",          0, OP_FLOATS) \
    X(GLOBAL,         "global",         0, OP_FLOATS) /* The address of `address.base`, a symbol, plus `.offset`. */ \
    X(SLOT,           "slot",           0, OP_FLOATS) /* The same for a stack slot. */ \
    X(PARAM,          "param",          0, OP_HAS_AUX) /* Parameter number aux. These open the entry block. */ \
    X(PHI,            "phi",            OP_LIST, 0) /* Operand i comes from predecessor i. These open a block. */ \
    X(RESULT,         "result",         1, OP_HAS_AUX) /* Result number aux of a. These directly follow a. */ \
    /* Integer arithmetic. Both operands have the result's type. */ \
    X(ADD,            "add",            2, OP_ABELIAN) \
    X(SUB,            "sub",            2, OP_PURE) \
    X(MUL,            "mul",            2, OP_ABELIAN) \
    X(SDIV,           "sdiv",           2, OP_PURE | OP_MAY_TRAP) \
    X(UDIV,           "udiv",           2, OP_PURE | OP_MAY_TRAP) \
    X(SREM,           "srem",           2, OP_PURE | OP_MAY_TRAP) \
    X(UREM,           "urem",           2, OP_PURE | OP_MAY_TRAP) \
    X(SMULH,          "smulh",          2, OP_PURE | OP_COMMUTES) /* The high half of the double-width product. */ \
    X(UMULH,          "umulh",          2, OP_PURE | OP_COMMUTES) \
    X(AND,            "and",            2, OP_ABELIAN) \
    X(OR,             "or",             2, OP_ABELIAN) \
    X(XOR,            "xor",            2, OP_ABELIAN) \
    /* The count b is an IR_I32. A shift by the width or more gives any value; a rotation's count wraps. */ \
    X(SHL,            "shl",            2, OP_PURE) \
    X(LSHR,           "lshr",           2, OP_PURE) \
    X(ASHR,           "ashr",           2, OP_PURE) \
    X(ROTL,           "rotl",           2, OP_PURE) \
    X(ROTR,           "rotr",           2, OP_PURE) \
    X(NEG,            "neg",            1, OP_PURE) \
    X(NOT,            "not",            1, OP_PURE) \
    X(CLZ,            "clz",            1, OP_PURE) /* Of an IR_I32 or IR_I64, in that type. Any value for zero. */ \
    X(CTZ,            "ctz",            1, OP_PURE) \
    X(POPCOUNT,       "popcount",       1, OP_PURE) \
    X(BSWAP,          "bswap",          1, OP_PURE) \
    X(PTRADD,         "ptradd",         2, OP_PURE) /* Pointer a plus b bytes, an integer as wide; same object. */ \
    /* Truth values. A comparison's IrCondition is in aux. */ \
    X(CMP,            "cmp",            2, OP_PURE | OP_HAS_AUX) /* Of integers or pointers. */ \
    X(FCMP,           "fcmp",           2, OP_PURE | OP_HAS_AUX) \
    X(SADD_OVERFLOWS, "sadd_overflows", 2, OP_PURE | OP_COMMUTES) /* These six take IR_I32 or IR_I64. */ \
    X(UADD_OVERFLOWS, "uadd_overflows", 2, OP_PURE | OP_COMMUTES) \
    X(SSUB_OVERFLOWS, "ssub_overflows", 2, OP_PURE) \
    X(USUB_OVERFLOWS, "usub_overflows", 2, OP_PURE) \
    X(SMUL_OVERFLOWS, "smul_overflows", 2, OP_PURE | OP_COMMUTES) \
    X(UMUL_OVERFLOWS, "umul_overflows", 2, OP_PURE | OP_COMMUTES) \
    X(SELECT,         "select",         3, OP_PURE) /* a ? b : c */ \
    /* IEEE arithmetic. */ \
    X(FADD,           "fadd",           2, OP_PURE | OP_COMMUTES) \
    X(FSUB,           "fsub",           2, OP_PURE) \
    X(FMUL,           "fmul",           2, OP_PURE | OP_COMMUTES) \
    X(FDIV,           "fdiv",           2, OP_PURE) \
    X(FNEG,           "fneg",           1, OP_PURE) \
    X(FABS,           "fabs",           1, OP_PURE) \
    X(FSQRT,          "fsqrt",          1, OP_PURE) /* Never sets errno. */ \
    /* Conversions. Those between integers and floats take or give IR_I32 or wider. */ \
    X(ZEXT,           "zext",           1, OP_PURE) \
    X(SEXT,           "sext",           1, OP_PURE) \
    X(TRUNC,          "trunc",          1, OP_PURE) \
    X(BITCAST,        "bitcast",        1, OP_PURE) /* Between types of one size: integer, pointer, float, vector. */ \
    X(SITOF,          "sitof",          1, OP_PURE) \
    X(UITOF,          "uitof",          1, OP_PURE) \
    X(FTOSI,          "ftosi",          1, OP_PURE) \
    X(FTOUI,          "ftoui",          1, OP_PURE) \
    X(FCONVERT,       "fconvert",       1, OP_PURE) \
    X(FMA,            "fma",            3, OP_PURE) /* a * b + c, rounded once. */ \
    X(FROUND,         "fround",         1, OP_PURE | OP_HAS_AUX) /* To an integral value; aux is a FloatRounding. */ \
    /* Vectors: see ir/vector.h. The operations above work lane by lane; those below take or give vectors only. */ \
    X(SMIN,           "smin",           2, OP_PURE | OP_COMMUTES) \
    X(SMAX,           "smax",           2, OP_PURE | OP_COMMUTES) \
    X(UMIN,           "umin",           2, OP_PURE | OP_COMMUTES) \
    X(UMAX,           "umax",           2, OP_PURE | OP_COMMUTES) \
    X(ABS,            "abs",            1, OP_PURE) /* The least number stays as it is. */ \
    X(SADD_SAT,       "sadd_sat",       2, OP_PURE | OP_COMMUTES) /* These four clamp instead of wrapping. */ \
    X(UADD_SAT,       "uadd_sat",       2, OP_PURE | OP_COMMUTES) \
    X(SSUB_SAT,       "ssub_sat",       2, OP_PURE) \
    X(USUB_SAT,       "usub_sat",       2, OP_PURE) \
    X(UAVG,           "uavg",           2, OP_PURE | OP_COMMUTES) /* (a + b + 1) / 2, without wrapping. */ \
    X(NARROW,         "narrow",         1, OP_PURE | OP_HAS_AUX) /* Clamps to lanes half as wide; aux: IrNarrowing. */ \
    X(MASK,           "mask",           2, OP_PURE | OP_HAS_AUX) /* All ones where the IrCondition holds, else 0. */ \
    X(BLEND,          "blend",          3, OP_PURE) /* a ? b : c, where each lane of a is all ones or 0. */ \
    /* Across lanes. */ \
    X(SPLAT,          "splat",          1, OP_PURE) /* The scalar a in every lane. */ \
    X(EXTRACT,        "extract",        1, OP_PURE | OP_HAS_AUX) /* Lanes from aux, a multiple of their number. */ \
    X(INSERT,         "insert",         2, OP_PURE | OP_HAS_AUX) /* a with the scalar b in lane aux. */ \
    X(CONCAT,         "concat",         2, OP_PURE) /* The lanes of a, then of b: two scalars or two vectors. */ \
    X(SHUFFLE,        "shuffle",        3, OP_PURE) /* Lane i is lane c[i], wrapped, of a followed by b. */ \
    X(REDUCE,         "reduce",         1, OP_PURE | OP_HAS_AUX) /* Joins all lanes by the IrOp aux, in any order. */ \
    /* A lane of the result is the sum over the narrower lanes of a and b that lie in the same bytes. */ \
    X(SDOT,           "sdot",           2, OP_PURE | OP_COMMUTES) /* Of sext(a) * sext(b). */ \
    X(UDOT,           "udot",           2, OP_PURE | OP_COMMUTES) /* Of zext(a) * zext(b). */ \
    X(USAD,           "usad",           2, OP_PURE | OP_COMMUTES) /* Of |zext(a) - zext(b)|. */ \
    /* The target's operation number aux: see target/intrinsics.h. Operands that the first does not take are zero. */ \
    X(MACHINE,        "machine",        3, OP_PURE | OP_HAS_AUX) \
    X(MACHINE_EFFECT, "machine_effect", OP_LIST, OP_UPDATES | OP_HAS_AUX) /* Typed as a call is. */ \
    /* Memory at a + offset, of any alignment unless atomic. aux is an AliasTag. */ \
    X(LOAD,           "load",           1, OP_READS | OP_MAY_TRAP | OP_ACCESS) \
    X(STORE,          "store",          2, OP_WRITES | OP_ACCESS) /* Stores b. Its own type is void. */ \
    X(COPY,           "copy",           3, OP_UPDATES) /* c bytes from b to a; they are the same or disjoint. */ \
    X(FILL,           "fill",           3, OP_WRITES) /* c bytes at a become b, an IR_I8. */ \
    X(ATOMIC_UPDATE,  "atomic_update",  2, OP_UPDATES | OP_HAS_AUX) /* *a = *a IrUpdate(aux) b; gives the old *a. */ \
    X(ATOMIC_CAS,     "atomic_cas",     3, OP_UPDATES) /* if (*a == b) *a = c; gives the old *a. */ \
    X(FENCE,          "fence",          0, OP_UPDATES) /* With relaxed ordering, it holds back the compiler alone. */ \
    X(PREFETCH,       "prefetch",       1, OP_WRITES | OP_HAS_AUX) /* aux is the locality, plus 4 for writing. */ \
    /* The slot at a holds nothing outside its lifetime. A slot with no IR_SLOT_BEGIN lives throughout. */ \
    X(SLOT_BEGIN,     "slot_begin",     1, OP_WRITES) \
    X(SLOT_END,       "slot_end",       1, OP_WRITES) \
    X(ALLOCA,         "alloca",         1, OP_WRITES | OP_HAS_AUX) /* a bytes of stack, aligned to aux. */ \
    X(STACK_SAVE,     "stack_save",     0, OP_WRITES) \
    X(STACK_RESTORE,  "stack_restore",  1, OP_UPDATES) \
    X(STACK_GUARD,    "stack_guard",    0, OP_UPDATES) /* The stack protector's canary, as wide as a pointer. */ \
    X(VA_START,       "va_start",       1, OP_UPDATES) /* Fills the va_list at a. */ \
    X(THREAD_ADDRESS, "thread_address", 1, OP_PURE) /* This thread's copy of a, an IR_GLOBAL with offset 0. */ \
    X(FRAME_ADDRESS,  "frame_address",  0, OP_PURE) \
    X(RETURN_ADDRESS, "return_address", 0, OP_PURE) \
    /* The callee, then the arguments. aux is the IrSignature, flags are IrTraits. Its type is void, that of its */ \
    /* one result, or IR_TUPLE. */ \
    X(CALL,           "call",           OP_LIST, OP_UPDATES | OP_HAS_AUX) \
    X(ASM,            "asm",            OP_LIST, OP_UPDATES | OP_HAS_AUX) /* aux indexes `asms`; typed as a call. */ \
    X(LANDING,        "landing",        0, OP_UPDATES) /* Opens an IR_CATCH's handler; gives the exception. */ \
    X(STOP_HERE,      "stop_here",      0, OP_WRITES) /* A nop, to give a statement an address of its own. */ \
    X(TRAP,           "trap",           0, OP_UPDATES) \
    /* Made only when legalization splits wide integers, for a target that has them. Values go low half first. */ \
    /* Whether a - b - c is negative (IR_LT, IR_ULT) or not (IR_GE, IR_UGE). c is an IR_USUB_OVERFLOWS. */ \
    X(CMP_BORROW,     "cmp_borrow",     3, OP_PURE | OP_HAS_AUX) \
    X(FUNNEL_LEFT,    "funnel_left",    3, OP_PURE) /* a << c, filled from the top of b. c is below the width. */ \
    X(FUNNEL_RIGHT,   "funnel_right",   3, OP_PURE) /* a >> c, filled from the bottom of b. */ \
    /* The whole is a float or a vector, or else the wide integer that a conversion takes or gives. */ \
    X(JOIN,           "join",           2, OP_PURE) /* The whole whose halves are a and b. */ \
    X(HALF,           "half",           1, OP_PURE | OP_HAS_AUX) /* Half number aux of a. */ \
    /* Atomic accesses: the address, then the halves of the other operands. The old halves are results 0 and 1. */ \
    X(PAIR_LOAD,      "pair_load",      OP_LIST, OP_UPDATES) \
    X(PAIR_STORE,     "pair_store",     OP_LIST, OP_UPDATES) \
    X(PAIR_CAS,       "pair_cas",       OP_LIST, OP_UPDATES) \
    /* Questions that the optimizer answers, at the latest when it is done. */ \
    X(IS_CONSTANT,    "is_constant",    1, OP_PURE) \
    X(OBJECT_SIZE,    "object_size",    1, OP_PURE | OP_HAS_AUX) /* aux is the builtin's kind, plus 4 if dynamic. */ \
    X(VARIADIC_COUNT, "variadic_count", 0, OP_PURE) /* How many variadic arguments the inlined call had. */ \
    /* Terminators. Their targets are the block's successors. */ \
    X(JUMP,           "jump",           0, OP_ENDS_BLOCK) \
    X(BRANCH,         "branch",         1, OP_ENDS_BLOCK) /* To successor 0 if a is true, else to 1. */ \
    /* aux indexes `switches`. Successor 0 is the default. The optimizer leaves none. */ \
    X(SWITCH,         "switch",         1, OP_ENDS_BLOCK | OP_HAS_AUX) \
    /* As IR_SWITCH, but a is as wide as a pointer, and the cases cover 0 to its greatest value with no gap. */ \
    X(TABLE_JUMP,     "table_jump",     1, OP_ENDS_BLOCK | OP_HAS_AUX) \
    /* The edges of the next three cannot be split, so each leads to a pinned block (but successor 0 of the last two). */ \
    X(INDIRECT_JUMP,  "indirect_jump",  1, OP_ENDS_BLOCK) /* To the successor whose label has the address a. */ \
    X(ASM_GOTO,       "asm_goto",       0, OP_ENDS_BLOCK) /* The block's last asm falls to 0 or jumps to another. */ \
    X(CATCH,          "catch",          0, OP_ENDS_BLOCK) /* To 0; the block's IR_CAUGHT calls unwind to 1. */ \
    X(RETURN,         "return",         OP_LIST, OP_ENDS_BLOCK) \
    X(UNREACHABLE,    "unreachable",    0, OP_ENDS_BLOCK)
// clang-format on

typedef enum {
#define X(name, text, operands, properties) IR_##name,
    IR_OPS(X)
#undef X
        IR_OP_COUNT
} IrOp;

typedef struct {
    const char *name;
    uint8_t operand_count;
    uint16_t properties;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];

// Whether the operation has any of the properties.
static inline bool ir_op_is(IrOp op, unsigned properties) {
    return ir_ops[op].properties & properties;
}

// Remainders too. Of integers.
static inline bool ir_is_division(IrOp op) {
    return op >= IR_SDIV && op <= IR_UREM;
}

static inline bool ir_is_overflow_test(IrOp op) {
    return op >= IR_SADD_OVERFLOWS && op <= IR_UMUL_OVERFLOWS;
}

// A comparison or an overflow test.
static inline bool ir_gives_truth(IrOp op) {
    return op >= IR_CMP && op <= IR_UMUL_OVERFLOWS;
}

// Whether it is a constant address, held in the instruction's `address`.
static inline bool ir_is_address(IrOp op) {
    return op == IR_GLOBAL || op == IR_SLOT;
}

// A load, store, copy or fill.
static inline bool ir_is_access(IrOp op) {
    return op >= IR_LOAD && op <= IR_FILL;
}

static inline bool ir_is_lifetime_mark(IrOp op) {
    return op == IR_SLOT_BEGIN || op == IR_SLOT_END;
}

// Rotations too.
static inline bool ir_is_shift(IrOp op) {
    return op >= IR_SHL && op <= IR_ROTR;
}

static inline bool ir_is_conversion(IrOp op) {
    return op >= IR_ZEXT && op <= IR_FCONVERT;
}

// Whether it may raise a floating-point exception.
static inline bool ir_may_raise(IrOp op) {
    return op == IR_FCMP || (op >= IR_FADD && op <= IR_FSQRT && op != IR_FNEG && op != IR_FABS) ||
           (op >= IR_SITOF && op <= IR_FROUND);
}

// Whether each lane of the result depends on the same lane of the operands alone.
static inline bool ir_is_lanewise(IrOp op) {
    return op >= IR_ADD && op <= IR_BLEND && op != IR_BITCAST;
}

// An access's offset fits in this many bits, so that adding a size or a frame offset to it cannot overflow.
enum { IR_OFFSET_BITS = 30 };

// A condition is the set of outcomes for which it holds.
typedef enum {
    IR_LT = 1,
    IR_EQ = 2,
    IR_GT = 4,
    IR_LE = IR_LT | IR_EQ,
    IR_GE = IR_GT | IR_EQ,
    IR_NE = IR_LT | IR_GT,
    IR_ORDERED = IR_LT | IR_EQ | IR_GT,
    IR_UNSIGNED = 8, // Integers only, and never with IR_EQ or IR_NE.
    IR_ULT = IR_UNSIGNED | IR_LT,
    IR_ULE = IR_UNSIGNED | IR_LE,
    IR_UGT = IR_UNSIGNED | IR_GT,
    IR_UGE = IR_UNSIGNED | IR_GE,
    IR_UNORDERED = 16, // Floats only: holds if an operand is a NaN. C's != is IR_NE | IR_UNORDERED.
} IrCondition;

// The condition that says the same of the operands exchanged.
static inline IrCondition ir_swap_condition(IrCondition condition) {
    return (condition & ~IR_NE) | (condition & IR_LT ? IR_GT : 0) | (condition & IR_GT ? IR_LT : 0);
}

static inline IrCondition ir_invert_condition(IrOp op, IrCondition condition) {
    return condition ^ (op == IR_FCMP ? IR_ORDERED | IR_UNORDERED : IR_ORDERED);
}

typedef enum { IR_SIGNED_TO_SIGNED, IR_SIGNED_TO_UNSIGNED, IR_UNSIGNED_TO_UNSIGNED } IrNarrowing;

typedef enum {
    IR_UPDATE_EXCHANGE,
    IR_UPDATE_ADD,
    IR_UPDATE_SUB,
    IR_UPDATE_AND,
    IR_UPDATE_OR,
    IR_UPDATE_XOR,
    IR_UPDATE_NAND,
} IrUpdate;

// The last is for gcc's __sync updates, across which no plain access may move either.
typedef enum { IR_NOT_ATOMIC, IR_RELAXED, IR_ACQUIRE, IR_RELEASE, IR_ACQ_REL, IR_SEQ_CST, IR_FULL_BARRIER } IrOrdering;

// An instruction's flags, which depend on its operation.
enum {
    // IR_ADD, IR_SUB, IR_MUL, IR_SHL, IR_NEG: the program is undefined if it uses a result that wrapped.
    IR_NO_SIGNED_WRAP = 1 << 0,
    IR_NO_UNSIGNED_WRAP = 1 << 1,
    // IR_SDIV, IR_UDIV, IR_ASHR, IR_LSHR: nothing is left over.
    IR_EXACT = 1 << 2,
    // IR_ZEXT: the operand is not negative, so this is a sign extension too.
    IR_NONNEGATIVE = 1 << 3,
    // IR_FCMP: a NaN raises the invalid exception, as with C's < and unlike with isless.
    IR_SIGNALS = 1 << 4,
    // Memory accesses and IR_FENCE.
    IR_ORDERING_MASK = 7, // An IrOrdering.
    IR_VOLATILE = 1 << 3,
    // IR_PARAM.
    IR_RESTRICT = 1 << 0,
    // IR_BRANCH, IR_SWITCH, IR_TABLE_JUMP: the edges' probabilities are known, and no heuristic replaces them.
    IR_HINTED = 1 << 0,
    // IR_SWITCH: the cases cover every value that can occur.
    IR_EXHAUSTIVE = 1 << 1,
};

// What is known of a function, as a symbol's `traits` or a call's flags.
typedef uint16_t IrTraits;

enum {
    IR_NO_RETURN = 1 << 0,
    IR_RETURNS_TWICE = 1 << 1,
    IR_NO_READS = 1 << 2,      // Reads no memory that can change: with IR_NO_WRITES, gcc's `const`.
    IR_NO_WRITES = 1 << 3,     // Returns, and has no effect but its result: gcc's `pure`.
    IR_RETURNS_FRESH = 1 << 4, // gcc's `malloc`.
    IR_COLD = 1 << 5,
    IR_HOT = 1 << 6,
    IR_NO_INLINE = 1 << 7,
    IR_ALWAYS_INLINE = 1 << 8,
    IR_INLINE_HINT = 1 << 9,
    IR_STANDARD = 1 << 10, // Is the C library's function of that name (no -fno-builtin), so calls may be folded.
    IR_MAY_LOOP = 1 << 14, // Weakens IR_NO_WRITES: it might not return, so an unused call stays.
    // Calls only.
    IR_TAIL = 1 << 11,   // The block returns this call's results next, and the callee needs nothing in the frame.
    IR_CAUGHT = 1 << 12, // See IR_CATCH.
    IR_RESULT_UNUSED = 1 << 15,      // Found by dead-code. Only a `const` call may gain a user later.
    IR_FORWARDS_VARIADICS = 1 << 13, // Ends in __builtin_va_arg_pack().
};

// What C's type rules say about an access. Two accesses can overlap only if their classes meet, and their members
// are the same or one is unknown. The tag 0 overlaps everything.
typedef uint32_t AliasTag;

enum {
    ALIAS_BYTE = 1 << 0, // A scalar member or a _Bool: other accesses through a character type have the tag 0.
    ALIAS_INT16 = 1 << 1,
    ALIAS_INT32 = 1 << 2,
    ALIAS_INT64 = 1 << 3,
    ALIAS_POINTER = 1 << 4,
    ALIAS_FLOAT32 = 1 << 5,
    ALIAS_FLOAT64 = 1 << 6,
    ALIAS_OTHER = 1 << 7,
    ALIAS_CLASS_BITS = 8,
    ALIAS_ALL_CLASSES = (1 << ALIAS_CLASS_BITS) - 1,
};

// `classes` has several bits for an access through a union: those of all its members.
// `member_hash` hashes the innermost struct and the member in it, alike in every unit; 0 is unknown.
static inline AliasTag alias_tag(unsigned classes, uint32_t member_hash) {
    return member_hash << ALIAS_CLASS_BITS | classes;
}

// On a target that `needs_aligned_floats`: whether an access of four bytes or more is to a multiple of four.
static inline bool alias_tag_implies_alignment(AliasTag tag) {
    return (uint8_t)tag == ALIAS_ALL_CLASSES || (tag && !(tag & ALIAS_OTHER));
}

static inline bool alias_tags_overlap(AliasTag a, AliasTag b) {
    uint32_t member_a = a >> ALIAS_CLASS_BITS;
    uint32_t member_b = b >> ALIAS_CLASS_BITS;
    return !a || !b || ((uint8_t)(a & b) && (!member_a || !member_b || member_a == member_b));
}

// A set of tags in one word, which may hold too many but never too few: a byte of classes for each of eight groups of
// members. Two sets meet if any of their tags overlap.
static inline uint64_t alias_filter(AliasTag tag) {
    uint32_t member = tag >> ALIAS_CLASS_BITS;
    uint64_t classes = tag ? (uint8_t)tag : UINT8_MAX;
    return member ? classes << member % 8 * 8 : classes * 0x0101010101010101u;
}
