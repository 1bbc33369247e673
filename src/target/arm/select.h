// Instruction selection for ARM: the helpers that its files share. codegen/select.c has the method.
#pragma once

#include "codegen/fields.h"
#include "codegen/load_store.h"
#include "target/arm/machine.h"

typedef struct {
    Selector shared;
    SelectionRules rules;
    Map symbol_constants; // The registers of addresses, by symbol, modifier and offset.
} ArmSelector;

extern const IntegerPatterns arm_integer_patterns;
extern const MemoryPatterns arm_memory_patterns;

// select.c
Reg arm_integer_constant(Selector *selector, int64_t number, unsigned size);

// select_address.c

extern const AddressRules arm_address_rules;
// Sets the address of an access whose operation is set.
void arm_set_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset);

// Brings its offset within reach.
void arm_emit_access(Selector *selector, MirInstr access);
Reg arm_symbol_register(Selector *selector, const IrSymbol *symbol, int32_t offset);

// base + offset, in a register.
Reg arm_offset_register(Selector *selector, Reg base, int64_t offset);
void arm_select_thread_address(Selector *selector, const IrInstr *instr, Reg result);

// select_operand.c
// A register operand with the shift that an instruction gives it on the way in.
typedef struct {
    Value value;
    uint8_t shift;
} Shifted;

// The value as a shift by a constant, or else as it is.
Shifted arm_match_shifted(const Selector *selector, Value value);
// Gives a data instruction this number as its immediate, if need be by changing it to its counterpart.
bool arm_set_immediate(const Selector *selector, MirInstr *instr, uint32_t number);
// Gives it the value as its last operand: an immediate, or a register that is perhaps shifted.
void arm_set_operand(Selector *selector, MirInstr *instr, Value value);
// `a op b`, but for its result. The operands may change places.
MirInstr arm_data(Selector *selector, ArmOpcode op, unsigned flags, Value a, Value b);

// select_field.c
void arm_emit_field(Selector *selector, Reg result, Field field);
// Selects an IR_AND or an IR_OR as a move of a bit-field, if it is one.
bool arm_select_field_logic(Selector *selector, const IrInstr *instr, Reg result);
void arm_emit_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size);

// select_condition.c
extern const ConditionRules arm_condition_rules;
void arm_select_truth(Selector *selector, Reg result);
void arm_select_choice(Selector *selector, const IrInstr *instr, Reg result);
void arm_select_branch(Selector *selector, Value condition);

// select_float.c
void arm_select_float(Selector *selector, const IrInstr *instr, Reg result);
ArmCondition arm_emit_float_comparison(Selector *selector, const IrInstr *instr);
// These move a float of `size` bytes between its register and one or two general ones.
void arm_join_float(Selector *selector, Reg result, const Reg *words, unsigned size);
void arm_split_float(Selector *selector, Value value, Reg *words);

// select_memory.c
ArmOpcode arm_access_of(IrType type, bool stores);
// Whether the load or store is known to be aligned to a word.
bool arm_is_aligned(const Selector *selector, const IrInstr *access);
PieceMover arm_move_piece;

// select_call.c
ArgumentLayout arm_lay_out_arguments(Selector *selector, const IrSignature *signature);
void arm_select_entry(Selector *selector);
extern const CallRules arm_call_rules;
bool arm_can_jump_to(Selector *selector, const IrInstr *call, const ArgumentLayout *layout);

void arm_select_va_start(Selector *selector, const IrInstr *instr);
// Calls a function of the C library or of libgcc with these words in r0 and on.
void arm_call_helper(Selector *selector, const char *name, const Reg *arguments, unsigned count);

// asm.c
// Whether a statement has the register as a clobber, or a variable in it.
bool arm_asm_names(const IrFunction *function, Reg reg);
void arm_select_asm(Selector *selector, const IrInstr *instr);

static inline bool selects_thumb(const Selector *selector) {
    return arm_is_thumb(&selector->function->options);
}

static inline bool has_feature(const Selector *selector, ArmFeature feature) {
    return selector->function->options.features & feature;
}

// d = op m
static inline MirInstr *emit_unary(Selector *selector, unsigned op, unsigned size, Reg d, Reg m) {
    return emit(selector, (MirInstr){(uint16_t)op, .size = (uint8_t)size, .operands = {mir_def(d), {0}, mir_use(m)}});
}

// d = n op m
static inline MirInstr *emit_binary(Selector *selector, unsigned op, unsigned size, Reg d, Reg n, Reg m) {
    return emit(selector,
                (MirInstr){(uint16_t)op, .size = (uint8_t)size, .operands = {mir_def(d), mir_use(n), mir_use(m)}});
}

static inline MirInstr *emit_into(Selector *selector, Reg result, MirInstr instr) {
    instr.operands[0] = mir_def(result);
    return emit(selector, instr);
}

// result = the condition holds ? the number : 0
static inline void emit_set(Selector *selector, Reg result, unsigned condition, int32_t number) {
    MirInstr *set = emit(selector, make_def(ARM_SELECT, 4, result));
    set->condition = (uint8_t)condition;
    set->immediate = (int64_t)((uint64_t)number << 32);
}
