// A function in SSA form: instructions and blocks in two arrays, named by their indices.
//
// An instruction is its value. There are no use lists: to replace a value, ir_replace turns it into a forward to the
// new one, and one sweep at the end of the pass rewrites the operands.
//
// Making an instruction or a block may move its array, so hold on to indices, not to pointers.
#pragma once

#include "ir/asm.h"
#include "ir/module.h"
#include "support/options.h"
#include "support/wide.h"

typedef uint32_t Value;
typedef uint32_t Block;
enum { NO_VALUE = 0, NO_BLOCK = 0, ENTRY_BLOCK = 1 };

typedef struct {
    uint8_t op; // IrOp
    IrType type;
    uint16_t flags;
    Block block;
    union {
        struct {
            Value arg[2];
            union {
                Value third; // Follows `arg`, so that ir_operands can give all three.
                int32_t offset;
                uint32_t count; // Of `list`.
            };
            uint32_t aux;
        };
        Value operands[3];
        Value *list;
        Wide bits;
        struct {
            int64_t offset;
            uint32_t base; // A symbol's or slot's index.
        } address;
    };
    Value previous, next;
} IrInstr;

// Each edge stands in two lists: its source's successors and its target's predecessors.
typedef struct {
    Block block;       // The other end.
    uint32_t index;    // Where the edge stands in the other end's list.
    float probability; // Successors only: see IR_HINTED and ir/frequency.h.
} IrEdge;

typedef VEC(IrEdge) IrEdgeVec;

typedef struct {
    Value first, last; // `last` is the terminator. A removed block has neither.
    IrEdgeVec predecessors, successors;
    IrSymbol *label; // Set if the program takes the block's address.
    // Reached by one edge that cannot be split or redirected. It has no phis, and is neither bypassed nor copied.
    bool is_pinned;
} IrBlock;

typedef struct {
    uint64_t size;
    uint32_t alignment;
    Location location;
    struct Name *name; // Null for a temporary.
    bool is_pinned;    // Stays in memory and counts as escaped: for cleanups that run while unwinding.
    bool is_watched;   // For -Og: every store to it stays, so that a debugger can read it.
    bool has_array;    // For the stack protector.
    bool has_char_array;
    bool is_guard;  // Holds the canary.
    bool is_unused; // The optimizer has removed every mention of it.
} IrSlot;

// The values low to high, sign-extended from the switch's type (at most IR_I64). Cases are sorted as signed numbers.
typedef struct {
    int64_t low, high;
    uint32_t successor;
} IrCase;

typedef VEC(IrCase) IrCaseVec;

struct IrFunction {
    IrModule *module;
    IrSymbol *symbol;
    Arena arena;
    CodeOptions options;
    uint32_t signature;
    Location end_location;
    struct Name **param_names; // By IR_PARAM, for remarks; may be null, as may each.
    struct IrDebug *debug;     // Null without -g.

    IrInstr *instrs; // Index 0 is unused, as is block 0.
    IrLocation *locations;
    uint32_t instr_count, instr_capacity;
    uint32_t deleted_count; // Of those, how many are dead weight until ir_compact.
    VEC(IrBlock) blocks;    // Nothing jumps to the entry block.
    uint32_t graph_version; // Changes when an edge does, so that an analysis can tell whether it is stale.
    VEC(IrSlot) slots;
    VEC(IrCaseVec) switches;
    VEC(const IrAsm *) asms;
    IrSymbolVec labels; // Those whose blocks are gone must still be defined, anywhere in the function.

    struct {
        Value *entries;
        uint32_t count, capacity;
    } floating;                                 // A hash set of the OP_FLOATS values.
    uint64_t ops_seen[(IR_OP_COUNT + 63) / 64]; // See ir_may_contain.
    uint32_t types_seen;                        // A bit for each scalar type of a value; IR_SEEN_VECTOR.
    uint8_t inlining_depth;                     // The most inlined calls that any location lies within.
    bool has_forwards;                          // Some operand may be an IR_FORWARD.
    bool is_growing;                            // Phis may yet gain operands, so nothing can be learnt from them.
    // After a second return, only memory can be trusted: slots are not promoted, and neither they nor spills share.
    bool calls_returns_twice;
};

enum { IR_SEEN_VECTOR = 1 << IR_SCALAR_TYPE_COUNT };

// Defines the symbol as a function with an empty entry block and the command line's options.
IrFunction *ir_function_new(IrModule *module, IrSymbol *symbol, uint32_t signature);
// Frees the body, and clears the symbol's `function`.
void ir_function_free(IrFunction *function);

static inline IrInstr *ir_instr(const IrFunction *function, Value value) {
    return &function->instrs[value];
}

static inline IrOp ir_op(const IrFunction *function, Value value) {
    return function->instrs[value].op;
}

static inline IrType ir_type_of(const IrFunction *function, Value value) {
    return function->instrs[value].type;
}

static inline IrBlock *ir_block(const IrFunction *function, Block block) {
    return &function->blocks.items[block];
}

static inline IrInstr *ir_terminator(const IrFunction *function, Block block) {
    return ir_instr(function, ir_block(function, block)->last);
}

// Whether control may leave the block before its end, from inline asm or by unwinding. What is put just before its
// terminator does not run on every way out.
static inline bool ir_may_leave_early(const IrFunction *function, Block block) {
    return ir_terminator(function, block)->op == IR_ASM_GOTO || ir_terminator(function, block)->op == IR_CATCH;
}

static inline Block ir_successor(const IrFunction *function, Block block, uint32_t index) {
    return ir_block(function, block)->successors.items[index].block;
}

static inline Block ir_predecessor(const IrFunction *function, Block block, uint32_t index) {
    return ir_block(function, block)->predecessors.items[index].block;
}

static inline const IrSignature *ir_signature(const IrFunction *function, uint32_t signature) {
    return function->module->signatures.items[signature];
}

// False only if the function has no such instruction, which spares a pass the search.
static inline bool ir_may_contain(const IrFunction *function, IrOp op) {
    return function->ops_seen[op / 64] >> (op % 64) & 1;
}

static inline uint32_t ir_operand_count(const IrInstr *instr) {
    uint32_t count = ir_ops[instr->op].operand_count;
    return count == OP_LIST ? instr->count : count;
}

static inline Value *ir_operands(const IrInstr *instr) {
    return ir_ops[instr->op].operand_count == OP_LIST ? instr->list : (Value *)instr->operands;
}

// What the value stands for now.
static inline Value ir_resolve(const IrFunction *function, Value value) {
    while (UNLIKELY(function->instrs[value].op == IR_FORWARD))
        value = function->instrs[value].arg[0];
    return value;
}

// Operand `index` of an instruction that has no list, resolved.
static inline Value ir_arg(const IrFunction *function, Value value, unsigned index) {
    return ir_resolve(function, function->instrs[value].operands[index]);
}

// Whether the value is a constant of a word type; if so, gives it sign-extended, and if not, zero.
static inline bool ir_get_int(const IrFunction *function, Value value, int64_t *number) {
    const IrInstr *instr = ir_instr(function, value);
    bool is_int = instr->op == IR_CONST && ir_is_word(instr->type);
    *number = is_int ? (int64_t)instr->bits.low : 0;
    return is_int;
}

static inline bool ir_is_int(const IrFunction *function, Value value, int64_t number) {
    int64_t actual;
    return ir_get_int(function, value, &actual) && actual == number;
}

// What a load reads or a store writes; IR_VOID for any other instruction.
static inline IrType ir_accessed_type(const IrFunction *function, const IrInstr *access) {
    if (access->op == IR_STORE)
        return ir_type_of(function, access->arg[1]);
    return access->op == IR_LOAD ? access->type : IR_VOID;
}

// The symbol of an IR_GLOBAL.
static inline IrSymbol *ir_symbol_of(const IrFunction *function, const IrInstr *global) {
    return function->module->symbols.items[global->address.base];
}

// The function that a call names, or null if it is indirect.
IrSymbol *ir_callee(const IrFunction *function, const IrInstr *call);
// The call's own traits and its callee's.
IrTraits ir_call_traits(const IrFunction *function, const IrInstr *call);
// Whether it clobbers memory or has an operand there.
bool ir_asm_touches_memory(const IrAsm *statement);
// Whether the instruction must run even if nothing uses its value.
bool ir_has_effect(const IrFunction *function, const IrInstr *instr);

// Every block that is not removed, in no useful order. Blocks may be added meanwhile.
#define IR_EACH_BLOCK(block, function) \
    for (Block block = ENTRY_BLOCK; block < (function)->blocks.count; block++) \
        if (ir_block(function, block)->first)

// The body may remove the instruction and insert before it. What it inserts right after it is skipped.
#define IR_EACH_INSTR(value, function, block) \
    for (Value value = ir_block(function, block)->first, after_##value = ir_instr(function, value)->next; value; \
         value = after_##value, after_##value = ir_instr(function, value)->next)

#define IR_EACH_PHI(value, function, block) \
    for (Value value = ir_block(function, block)->first, after_##value = ir_instr(function, value)->next; \
         ir_op(function, value) == IR_PHI; value = after_##value, after_##value = ir_instr(function, value)->next)

// `operand` points at each operand. The body must make no instruction.
#define IR_EACH_OPERAND(operand, instr) \
    for (Value *operand = ir_operands(instr), *end_##operand = operand + ir_operand_count(instr); \
         operand < end_##operand; operand++)

static inline void ir_resolve_operands(const IrFunction *function, IrInstr *instr) {
    if (function->has_forwards)
        IR_EACH_OPERAND (operand, instr)
            *operand = ir_resolve(function, *operand);
}

// Equal for instructions that compute the same, whatever their flags. Not for those with a list.
static inline uint32_t ir_hash(const IrInstr *instr) {
    uint64_t hash = hash_mix(instr->bits.low, (uint64_t)(instr->op << 8 | instr->type) << 48);
    return (uint32_t)(hash_mix(hash, instr->bits.high) >> 32);
}

static inline bool ir_same_computation(const IrInstr *a, const IrInstr *b) {
    return a->op == b->op && a->type == b->type && wide_equal(a->bits, b->bits);
}

// Floating values. ir_int wraps `number` to the type, an integer or a pointer.
Value ir_int(IrFunction *function, IrType type, int64_t number);
Value ir_const(IrFunction *function, IrType type, Wide bits);
Value ir_undef(IrFunction *function, IrType type);
Value ir_global(IrFunction *function, const IrSymbol *symbol, int64_t offset);
Value ir_slot_address(IrFunction *function, uint32_t slot, int64_t offset);
Value ir_floating(IrFunction *function, const IrInstr *instr);

uint32_t ir_add_slot(IrFunction *function, IrSlot slot);
// Adds a copy to `switches`, and returns its index.
uint32_t ir_copy_cases(IrFunction *function, const IrCaseVec *cases);
Block ir_add_block(IrFunction *function);

// Adds the instruction as it is, before `before` or, if that is NO_VALUE, at the block's end. Its list, if it has one,
// must be from ir_new_list. Most code wants ir/builder.h.
Value ir_insert(IrFunction *function, const IrInstr *instr, Block block, Value before, IrLocation location);
// Puts another instruction in this one's place, under the same name.
void ir_rewrite(IrFunction *function, Value value, IrInstr instr);
Value *ir_new_list(IrFunction *function, uint32_t count);

// A copy of an instruction shares the original's list, if it has one, until this gives it its own.
static inline void ir_unshare_list(IrFunction *function, IrInstr *copy) {
    if (ir_ops[copy->op].operand_count == OP_LIST)
        copy->list = arena_copy(&function->arena, copy->list, copy->count * sizeof(Value));
}

void ir_move(IrFunction *function, Value value, Block block, Value before);
// Moves an instruction and all after it to the end of another block, in which they run just when they did.
void ir_move_rest(IrFunction *function, Value first, Block block);
// For -fverbose-asm, records in its location that the instruction computes a variable, unless it has one already.
void ir_name_value(IrFunction *function, Value value, struct Name *variable);
// Deletes an instruction that nothing uses.
void ir_remove(IrFunction *function, Value value);
// Deletes an instruction, whose users now mean `replacement`.
void ir_replace(IrFunction *function, Value value, Value replacement);
// Rewrites the operands that are forwards. The pipeline does so after every pass.
void ir_apply_forwards(IrFunction *function);
// Renumbers blocks in reverse postorder and values in order of appearance, and drops what is deleted or unreachable.
void ir_compact(IrFunction *function);
// Defines the symbol by a compact copy of a function that has no labels and no unreachable blocks.
IrFunction *ir_clone(const IrFunction *original, IrSymbol *symbol);
