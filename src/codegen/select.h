// What the targets' instruction selectors share: their state, and the questions that their patterns ask.
#pragma once

#include "codegen/frame_needs.h"
#include "codegen/machine.h"
#include "support/context.h"
#include "support/diagnostics.h"

typedef struct {
    Reg reg;          // Set once a user wants the value in a register. For one kept in memory, 1 + its slot.
    uint32_t epoch;   // Equal for two instructions of one block with no write to memory between them.
    Value twin;       // A later instruction that comes out of the same machine instruction: a quotient's remainder.
    uint8_t uses;     // Counted up to 3.
    bool escapes;     // Has a use other than as the address of a load or store in its own block.
    bool is_extended; // A 32-bit phi whose arguments are all zero-extended, or are made so.
    bool is_done;     // Was emitted along with a later instruction.
} ValueState;

// Where an argument or a result is passed.
typedef struct {
    bool is_on_stack; // For a result: on a stack of registers.
    Reg reg;
    uint32_t offset;
} Place;

typedef struct {
    Place *places;
    unsigned integers, vectors; // How many registers are taken.
    uint32_t stack_size, stack_alignment;
} ArgumentLayout;

typedef struct {
    const struct SelectionRules *rules;
    MirFunction *mir;
    FrameNeeds *frame;
    const IrFunction *function;
    const IrInstr *instrs;
    const Options *options;
    bool optimizes, wants_small;
    uint8_t word_size;
    ValueState *values;

    Block block;
    Value root; // The instruction being selected.
    IrLocation location;
    VEC(MirInstr) pending; // The block's instructions so far: each root's in order, but the last root first.
    IndexVec root_starts;  // In `pending`.

    ArgumentLayout parameters;
    Reg result_address; // Of a function that returns in memory.
    uint32_t save_area; // The slot of a variadic function's argument registers.
    RegSet asm_writes;  // The physical registers that any asm statement names as its own.
} Selector;

// A pattern selects the root. One for integers also gets the register of its result, and the size to compute in.
typedef void Pattern(Selector *selector, const IrInstr *instr);
typedef void ValuePattern(Selector *selector, const IrInstr *instr, Reg result);
typedef void IntegerPattern(Selector *selector, const IrInstr *instr, Reg result, unsigned size);

// select_root.c says which operations each of these gets.
typedef struct {
    IntegerPattern *sum, *logic, *shift, *rotation, *product, *high_product, *division, *negation, *bit_count,
        *byte_swap, *funnel;
} IntegerPatterns;

typedef struct {
    Pattern *load, *store, *block, *atomic_update, *compare_and_swap, *fence, *prefetch, *allocate, *atomic_pair;
    void (*stack_guard)(Selector *selector, Reg result);
} MemoryPatterns;

typedef struct SelectionRules {
    Reg stack_pointer, frame_pointer;
    Reg locals_pointer; // Reaches the locals when they are over-aligned and the stack pointer moves.
    Reg exception;      // Where a handler finds it.
    RegSet caller_saved;
    uint16_t nop;  // The opcode.
    uint16_t move; // The instruction that copies a general register, and is never removed.
    MirInstr trap;

    Reg (*integer_constant)(Selector *selector, int64_t number, unsigned size);
    // These three give registers that float: see mir_new_constant.
    Reg (*constant)(Selector *selector, const IrInstr *instr); // For an IR_CONST or an IR_UNDEF.
    // For an IR_GLOBAL or an IR_SLOT. Notes the register in `values`, if all users can share it.
    Reg (*address_constant)(Selector *selector, Value value);
    Reg (*stack_parameter)(Selector *selector, const IrInstr *param, MirAddress address);
    void (*emit_extension)(Selector *selector, Reg result, Value value, bool is_signed, unsigned size);
    ArgumentLayout (*lay_out_arguments)(Selector *selector, const IrSignature *signature);

    const IntegerPatterns *integers;
    const MemoryPatterns *memory;
    // For the targets that use load_store.h; else null.
    const struct AddressRules *addresses;
    const struct CallRules *calls;
    const struct ConditionRules *conditions;
    ValuePattern *select_choice, *select_thread_address;
    ValuePattern *select_machine; // These two are null if the target has no intrinsics.
    Pattern *select_machine_effect;
    ValuePattern *select_float; // Any other computation that takes or gives a float or a vector.
    Pattern *select_call, *select_asm, *select_va_start, *select_return, *select_table_jump;
    void (*select_entry)(Selector *selector); // The parameters.
    void (*select_truth)(Selector *selector, Reg result);
    void (*select_return_address)(Selector *selector, Reg result);
    void (*select_branch)(Selector *selector, Value condition);
    void (*select_indirect_jump)(Selector *selector, Value target);

    // Whether the function can end by jumping to the callee of this call, if its results suit. Null allows that between
    // equal conventions, with no arguments on the stack.
    bool (*can_jump_to)(Selector *selector, const IrInstr *call, const ArgumentLayout *layout);
    bool (*writes_flags)(const MirInstr *instr);
    // Whether `instr` is a comparison whose outcome `setter` has left in the flags.
    bool (*repeats_flags)(const MirInstr *setter, const MirInstr *instr);
} SelectionRules;

// select.c
Selector new_selector(MirFunction *mir, const SelectionRules *rules);
// Selects every block, and describes the frame.
void select_function(Selector *selector);
Reg assign_register(Selector *selector, Value value);
// An instruction shortly before the root that applies `op` to these operands and is still to be selected, or NO_VALUE.
Value find_earlier(const Selector *selector, IrOp op, Value a, Value b);
// Whether the root is left to such an instruction with its operands, which computes it too. Both are emitted there.
bool leave_to_twin(Selector *selector, const IrInstr *instr, IrOp twin_op);
// Whether the bits of the value's register above its type are known to be zero.
bool is_zero_extended(const Selector *selector, Value value);
// A register with the integer extended to `size` bytes, 4 or 8.
Reg extended_reg(Selector *selector, Value value, bool is_signed, unsigned size);
// A shift count less what the hardware does anyway: it masks the count to five bits, or six for 64-bit operands.
Value unmasked_count(const Selector *selector, Value count, unsigned size);
// Notes that the instruction and its twin are selected as one, and so make one use of their operands.
void share_operands(Selector *selector, const IrInstr *instr);
// The register for an operation that is done for its flags: that of the program's own, if it can wait until here.
Reg result_for_flags(Selector *selector, IrOp op, const IrInstr *predicate);
// Whether the value is a predicate that is better evaluated again here than kept in a register.
bool is_repeatable(const Selector *selector, Value condition);
// Whether an address should take in a sum that lies `depth` operations inside it.
bool is_worth_taking(const Selector *selector, Value sum, unsigned depth);
// What has the same bits as the value, in the most convenient register.
Value stored_bits(const Selector *selector, Value value);

// The bytes of a block that one move handles.
typedef struct {
    uint64_t offset;
    unsigned size;
} Piece;

// The piece after `last`, with a size of zero at the end. The last may overlap the one before it, to save moves.
Piece next_piece(const Selector *selector, Piece last, uint64_t total);

static inline Piece first_piece(const Selector *selector, uint64_t total) {
    return next_piece(selector, (Piece){0, 0}, total);
}

// The stack arguments of calls stay at the bottom of the stack, so an IR_ALLOCA's space begins above them.
typedef struct {
    int32_t unit;      // The stack pointer moves by a multiple of this,
    int32_t padding;   // and by this much more than is asked for, if the space must be aligned further.
    int32_t arguments; // The room for those.
} StackGrowth;

StackGrowth plan_growth(const Selector *selector, const IrInstr *alloca);

MirAddress literal_address(Selector *selector, Wide bits, unsigned size);
// For targets that keep the stack protector's canary in a variable.
const IrSymbol *stack_guard_symbol(Selector *selector);
IrTlsModel tls_model(const Selector *selector, const IrSymbol *symbol);

// select_root.c
// These select the root: an instruction whose value is wanted, one with an effect, and the last of a block.
void select_value(Selector *selector, const IrInstr *instr, Reg result);
void select_effect(Selector *selector, const IrInstr *instr);
void select_terminator(Selector *selector, const IrInstr *instr);

// An operand of an intrinsic that must have become constant by now. After an error, 0.
int64_t required_immediate(Selector *selector, Value value);

// select_call.c
// Makes room in the frame for a call's stack arguments.
void reserve_arguments(Selector *selector, const ArgumentLayout *layout);
// The value that is result `index` of the root, a call or an asm; or NO_VALUE.
Value result_of_root(const Selector *selector, uint32_t index);
// Copies the parameters that are wanted from their registers.
void receive_register_parameters(Selector *selector);
// A register with an argument or a result, extended if its piece asks for that.
Reg passed_register(Selector *selector, const IrParam *piece, Value value);
// The function that the value is the address of, or null.
const IrSymbol *direct_callee(const Selector *selector, Value callee);
// The registers that the call may change.
RegSet note_callee(Selector *selector, const IrInstr *call, const ArgumentLayout *layout);
// The MIR flags of a call that returns.
unsigned call_flags(const Selector *selector, const IrInstr *call);
// If a return can be a jump to the callee of the call before it, makes that call the root and returns it; else null.
const IrInstr *take_tail_call(Selector *selector, const IrInstr *exit, ArgumentLayout *layout);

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

// Of a pointer, and of a general register.
static inline unsigned word_size(const Selector *selector) {
    return selector->word_size;
}

// Narrower arithmetic is done in 32 bits, which writes the whole register.
static inline unsigned register_size(IrType type) {
    return type == IR_I64 || type == IR_P64 ? 8 : 4;
}

static inline ValueClass integer_class(unsigned size) {
    return size == 8 ? CLASS_INT64 : CLASS_INT32;
}

static inline ValueClass float_class(unsigned size) {
    return size <= 4 ? CLASS_FLOAT32 : size == 8 ? CLASS_FLOAT64 : size <= 16 ? CLASS_FLOAT128 : CLASS_FLOAT256;
}

static inline ValueClass class_of(IrType type) {
    if (ir_is_word(type))
        return integer_class(register_size(type));
    return type == IR_F80 ? CLASS_FLOAT80 : float_class(ir_type_size(type));
}

static inline Reg new_reg(Selector *selector, ValueClass class) {
    return mir_new_reg(selector->mir, class);
}

static inline Reg new_word(Selector *selector) {
    return new_reg(selector, integer_class(word_size(selector)));
}

// Asks for the value in a register, which makes its instruction be selected in its turn.
static inline Reg reg_of(Selector *selector, Value value) {
    Reg reg = selector->values[value].reg;
    return reg ? reg : assign_register(selector, value);
}

static inline MirOperand use_of(Selector *selector, Value value) {
    return mir_use(reg_of(selector, value));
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

static inline MirAddress symbol_address(const IrSymbol *symbol, int32_t offset, unsigned modifier) {
    return (MirAddress){.offset = offset, .anchor = symbol->index, .kind = MIR_AT_SYMBOL, .modifier = modifier};
}

// Where a parameter is, if it is on the stack.
static inline bool get_incoming_address(const Selector *selector, const IrInstr *instr, MirAddress *address) {
    if (instr->op != IR_PARAM || !selector->parameters.places[instr->aux].is_on_stack)
        return false;
    *address = (MirAddress){.offset = (int32_t)selector->parameters.places[instr->aux].offset, .kind = MIR_AT_INCOMING};
    return true;
}

static inline const IrSignature *own_signature(const Selector *selector) {
    return ir_signature(selector->function, selector->function->signature);
}

static inline bool is_passed_by_memory(const Selector *selector, const IrInstr *param) {
    return own_signature(selector)->params[param->aux].flags & IR_BY_MEMORY;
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
    Reg virtual = to >= FIRST_VIRTUAL ? to : from;
    emit(selector,
         make_unary(MIR_COPY, selector->mir->target->classes[selector->mir->virtuals.items[virtual].class].size, to,
                    from));
}

static inline Location source_location(const Selector *selector) {
    return ir_source_location(selector->function->module, selector->location);
}

static inline bool is_equality(IrCondition condition) {
    return condition == IR_EQ || condition == IR_NE;
}

// Whether narrower operands must be extended by their signs.
static inline bool compares_signed(IrCondition condition) {
    return !is_equality(condition) && !(condition & IR_UNSIGNED);
}

static inline bool is_predicate(IrOp op) {
    return (op >= IR_CMP && op <= IR_UMUL_OVERFLOWS) || op == IR_CMP_BORROW;
}

static inline bool is_position_independent(const Selector *selector) {
    return selector->options->pic_level != 0;
}

static inline const IrSymbol *thread_symbol(const Selector *selector, const IrInstr *instr) {
    return ir_symbol_of(selector->function, instr_of(selector, instr->arg[0]));
}

static inline bool is_positive_zero(const Selector *selector, Value value) {
    return op_of(selector, value) == IR_CONST && wide_is_zero(instr_of(selector, value)->bits);
}
