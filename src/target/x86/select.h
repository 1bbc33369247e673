// Instruction selection for x86: the state and the helpers that its files share. select.c explains the method.
#pragma once

#include "support/context.h"
#include "support/diagnostics.h"
#include "target/x86/machine.h"
#include "target/x86/target.h"

typedef struct {
    Reg reg;          // Set once a user wants the value in a register. For an IR_F80, 1 + the slot that is its home.
    uint32_t epoch;   // Equal for two instructions of one block with no write to memory between them.
    Value twin;       // A later instruction that comes out of the same machine instruction: a quotient's remainder.
    uint8_t uses;     // Counted up to 3.
    bool escapes;     // Has a use other than as the address of a load or store in its own block.
    bool is_extended; // A 32-bit phi whose arguments are all zero-extended, or are made so.
    bool is_done;     // Was emitted along with a later instruction.
} ValueState;

// Where an argument or a result is passed.
typedef struct {
    bool is_on_stack; // For a result: the x87's.
    Reg reg;
    uint32_t offset;
} Place;

typedef struct {
    Place *places;
    unsigned integers, vectors; // How many registers are taken.
    uint32_t stack_size, stack_alignment;
} ArgumentLayout;

typedef struct {
    MirFunction *mir;
    X86Function *frame;
    const IrFunction *function;
    const IrInstr *instrs;
    const Options *options;
    bool optimizes, wants_small;
    ValueState *values;

    Block block;
    Value root; // The instruction being selected.
    IrLocation location;
    VEC(MirInstr) pending; // The block's instructions so far: each root's in order, but the last root first.
    IndexVec root_starts;  // In `pending`.

    ArgumentLayout parameters;
    Reg result_address; // Of a function that returns in memory.
    Reg first_saved;    // The first of those that keep registers for a caller with Microsoft's convention; or 0.
    uint32_t save_area; // The slot of a variadic function's argument registers.
    uint32_t transfer;  // 1 + the slot through which values go to and from the x87; or 0.
    Reg sse_zero;       // Or 0.
    RegSet asm_writes;  // The physical registers that any asm statement names as its own.
} Selector;

enum { ALLOW_IMMEDIATE = 1, ALLOW_MEMORY = 2, ALLOW_ANY = ALLOW_IMMEDIATE | ALLOW_MEMORY };

// select.c
Reg x86_assign_register(Selector *selector, Value value);
Reg x86_integer_constant(Selector *selector, int64_t number, unsigned size);
Reg x86_sse_constant(Selector *selector, Wide bits, unsigned size);
MirAddress x86_literal(Selector *selector, Wide bits, unsigned size);
// Makes the value an instruction's source: its immediate or its address if allowed and possible, else that operand.
void x86_set_source(Selector *selector, MirInstr *instr, unsigned operand, Value value, unsigned allowed);
// result = a op b
void x86_emit_binary(Selector *selector, X86Opcode op, unsigned size, Reg result, Value a, Value b);
// An instruction shortly before the root that applies `op` to these operands and is still to be selected, or NO_VALUE.
Value x86_find_earlier(const Selector *selector, IrOp op, Value a, Value b);

// select_address.c
void x86_set_address(Selector *selector, MirInstr *instr, Value pointer, int32_t offset);
// Computes the root, a sum, with `lea` if that saves an instruction.
bool x86_select_lea(Selector *selector, Reg result, unsigned size);
// The register of an IR_GLOBAL or IR_SLOT.
Reg x86_address_constant(Selector *selector, Value value);
bool x86_is_direct(const Selector *selector, const IrSymbol *symbol);
void x86_select_thread_address(Selector *selector, const IrInstr *instr, Reg result);

// select_integer.c
void x86_select_integer(Selector *selector, const IrInstr *instr, Reg result);
// Whether the bits of the value's register above its type are known to be zero.
bool x86_is_zero_extended(const Selector *selector, Value value);
// A register with the integer extended to `size` bytes, 4 or 8.
Reg x86_extended(Selector *selector, Value value, bool is_signed, unsigned size);
// A shift count less what the hardware does anyway: it masks the count to five bits, or six for 64-bit operands.
Value x86_unmasked_count(const Selector *selector, Value count, unsigned size);
// The instruction for a two-operand integer operation that can update memory, or 0.
X86Opcode x86_update_opcode(IrOp op);

// select_condition.c
// Sets the flags, and returns the condition that then holds if the value is true: perhaps one that takes two jumps.
unsigned x86_emit_condition(Selector *selector, Value condition);
// Whether x86_emit_condition would give X86_B or X86_AE when asked for a carry.
bool x86_is_carry(const Selector *selector, Value condition);
X86Condition x86_emit_carry(Selector *selector, Value condition);
// Likewise x86_emit_condition, but always a condition of the hardware's.
X86Condition x86_emit_simple_condition(Selector *selector, Value condition);
void x86_select_truth(Selector *selector, Reg result);
void x86_select_choice(Selector *selector, const IrInstr *instr, Reg result);

// select_float.c
void x86_select_sse(Selector *selector, const IrInstr *instr, Reg result);
void x86_select_sse_choice(Selector *selector, const IrInstr *instr, Reg result);
unsigned x86_emit_float_comparison(Selector *selector, Value comparison);

// select_x87.c
void x86_select_x87(Selector *selector, const IrInstr *instr);
void x86_x87_push(Selector *selector, Value value);
// Pops the top into the value's home or register, or discards it if the value is NO_VALUE or unused.
void x86_x87_pop(Selector *selector, Value value);

// select_memory.c
void x86_select_load(Selector *selector, const IrInstr *instr);
void x86_select_store(Selector *selector, const IrInstr *instr);
// Selects *p = *p op x as one instruction if it can, even if the operation is done in a wider type and truncated.
bool x86_select_update(Selector *selector, const IrInstr *store);
void x86_select_memory(Selector *selector, const IrInstr *instr);
// The instruction that loads a value of the type, but for its result and address.
MirInstr x86_load_of(IrType type);
// These two write where `place`, an otherwise empty instruction, has its address.
void x86_emit_store(Selector *selector, MirInstr place, Value value);
void x86_emit_copy(Selector *selector, MirInstr place, Value from, uint64_t size);

// select_call.c
ArgumentLayout x86_lay_out_arguments(Selector *selector, const IrSignature *signature);
// Makes room in the frame for a call's stack arguments.
void x86_reserve_arguments(Selector *selector, const ArgumentLayout *layout);
void x86_select_entry(Selector *selector);
void x86_select_call(Selector *selector, const IrInstr *instr);
void x86_select_return(Selector *selector, const IrInstr *instr);
void x86_select_va_start(Selector *selector, const IrInstr *instr);
// The value that is result `index` of the root, a call or an asm; or NO_VALUE.
Value x86_result_of_root(const Selector *selector, uint32_t index);

// select_asm.c
void x86_select_asm(Selector *selector, const IrInstr *instr);

static inline const IrInstr *instr_of(const Selector *selector, Value value) {
    return &selector->instrs[value];
}

static inline IrOp op_of(const Selector *selector, Value value) {
    return selector->instrs[value].op;
}

static inline IrType type_of(const Selector *selector, Value value) {
    return selector->instrs[value].type;
}

static inline unsigned size_of(const Selector *selector, Value value) {
    return ir_type_size(type_of(selector, value));
}

// Narrower arithmetic is done in 32 bits, which writes the whole register and needs no prefix.
static inline unsigned register_size(IrType type) {
    return type == IR_I64 || type == IR_P64 ? 8 : 4;
}

static inline X86Class integer_class(unsigned size) {
    return size == 8 ? X86_INT64 : X86_INT32;
}

static inline X86Class sse_class(unsigned size) {
    return size <= 4 ? X86_SSE32 : size == 8 ? X86_SSE64 : X86_SSE128;
}

static inline X86Class class_of(IrType type) {
    return ir_is_word(type) ? integer_class(register_size(type)) : sse_class(ir_type_size(type));
}

static inline Reg new_reg(Selector *selector, X86Class class) {
    return mir_new_reg(selector->mir, class);
}

// Asks for the value in a register, which makes its instruction be selected in its turn.
static inline Reg reg_of(Selector *selector, Value value) {
    Reg reg = selector->values[value].reg;
    return reg ? reg : x86_assign_register(selector, value);
}

static inline bool get_immediate(const Selector *selector, Value value, int64_t *number) {
    return ir_get_int(selector->function, value, number) && fits_signed(*number, 32);
}

static inline bool is_int(const Selector *selector, Value value, int64_t number) {
    return ir_is_int(selector->function, value, number);
}

// Whether computing the value again here costs little: not if it was moved out of a loop that this is in.
static inline bool is_near(const Selector *selector, Value value) {
    Block block = instr_of(selector, value)->block;
    return block == selector->block ||
           2 * mir_block(selector->mir, block)->frequency > mir_block(selector->mir, selector->block)->frequency;
}

// Whether the value is made by `op` for one user only, whose instruction can take over the work.
static inline bool covers(const Selector *selector, Value value, IrOp op) {
    return op_of(selector, value) == op && selector->values[value].uses == 1 && is_near(selector, value);
}

// Whether the value is a load that can be put off until the root, and made part of its one user.
static inline bool covers_load(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    const ValueState *state = &selector->values[value];
    return instr->op == IR_LOAD && !instr->flags && state->uses == 1 &&
           state->epoch == selector->values[selector->root].epoch;
}

static inline MirInstr make(unsigned op, unsigned size) {
    return (MirInstr){.op = (uint16_t)op, .size = (uint8_t)size};
}

static inline MirInstr make_def(unsigned op, unsigned size, Reg result) {
    return (MirInstr){.op = (uint16_t)op, .size = (uint8_t)size, .operands = {mir_def(result)}};
}

// result = op(source)
static inline MirInstr make_unary(unsigned op, unsigned size, Reg result, Reg source) {
    return (MirInstr){.op = (uint16_t)op, .size = (uint8_t)size, .operands = {mir_def(result), mir_use(source)}};
}

// result = first; result = result op ...
static inline MirInstr make_tied(unsigned op, unsigned size, Reg result, Reg first) {
    return (MirInstr){.op = (uint16_t)op, .size = (uint8_t)size, .operands = {mir_tied_def(result), mir_use(first)}};
}

static inline MirAddress slot_address(uint32_t slot, int32_t offset) {
    return (MirAddress){.offset = offset, .anchor = slot, .kind = MIR_AT_SLOT};
}

static inline MirAddress symbol_address(const IrSymbol *symbol, int32_t offset, X86Modifier modifier) {
    return (MirAddress){.offset = offset, .anchor = symbol->index, .kind = MIR_AT_SYMBOL, .modifier = modifier};
}

// Where a parameter is, if it is on the stack.
static inline bool get_incoming_address(const Selector *selector, const IrInstr *instr, MirAddress *address) {
    if (instr->op != IR_PARAM || !selector->parameters.places[instr->aux].is_on_stack)
        return false;
    *address = (MirAddress){.offset = (int32_t)selector->parameters.places[instr->aux].offset, .kind = MIR_AT_INCOMING};
    return true;
}

static inline bool is_passed_by_memory(const Selector *selector, const IrInstr *param) {
    return ir_signature(selector->function, selector->function->signature)->params[param->aux].flags & IR_BY_MEMORY;
}

// The result is good until the next instruction is emitted, which asking for a register may do.
static inline MirInstr *emit(Selector *selector, MirInstr instr) {
    VEC_RESERVE(selector->mir->arena, selector->pending, selector->pending.count + 1);
    MirInstr *emitted = &selector->pending.items[selector->pending.count++];
    *emitted = instr;
    emitted->location = selector->location;
    return emitted;
}

static inline void emit_copy(Selector *selector, Reg to, Reg from) {
    static const uint8_t sizes[X86_CLASS_COUNT] = {4, 8, 4, 8, 16};
    Reg virtual = to >= FIRST_VIRTUAL ? to : from;
    emit(selector, make_unary(MIR_COPY, sizes[selector->mir->virtuals.items[virtual].class], to, from));
}

static inline Reg emit_with_register(Selector *selector, X86Opcode op, unsigned size, Reg result, Reg a, Reg b) {
    MirInstr *instr = emit(selector, make_tied(op, size, result, a));
    instr->operands[2] = mir_use(b);
    instr->flags = x86_instructions[op].properties & X86_COMMUTES ? MIR_COMMUTES : 0;
    return result;
}

static inline Reg emit_with_immediate(Selector *selector, X86Opcode op, unsigned size, Reg result, Reg a, int64_t b) {
    emit(selector, make_tied(op, size, result, a))->immediate = b;
    return result;
}

static inline Location source_location(const Selector *selector) {
    return ir_source_location(selector->function->module, selector->location);
}
