// Instruction selection for AArch64: the helpers that its files share. codegen/select.c has the method.
#pragma once

#include "codegen/fields.h"
#include "codegen/load_store.h"
#include "target/aarch64/machine.h"
#include "target/aarch64/target.h"

typedef struct {
    Selector shared;
    Map symbol_constants; // The registers of pages and addresses, by symbol and offset.
    Map stretches;        // By symbol, the part of it that the function accesses.
    unsigned runs_taken;  // Of consecutive registers.
} A64Selector;

// A variadic function saves its general argument registers below the vector ones.
enum {
    A64_SAVED_INTEGERS_END = 8 * AAPCS_ARGUMENT_REGISTERS,
    A64_SAVED_VECTORS_END = A64_SAVED_INTEGERS_END + 16 * AAPCS_ARGUMENT_REGISTERS,
};

// select.c
Reg a64_new_constant(Selector *selector, ValueClass class, MirInstr definition);
Reg a64_integer_constant(Selector *selector, int64_t number, unsigned size);
Reg a64_float_constant(Selector *selector, Wide bits, unsigned size);

// select_address.c

extern const AddressRules a64_address_rules;
// Sets the address of an access whose size is set.
void a64_set_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset);

void a64_survey_symbols(Selector *selector);
Reg a64_symbol_register(Selector *selector, const IrSymbol *symbol, int32_t offset);
// base + offset, in a register.
Reg a64_offset_register(Selector *selector, Reg base, int64_t offset);

void a64_select_thread_address(Selector *selector, const IrInstr *instr, Reg result);

// select_integer.c
extern const IntegerPatterns a64_integer_patterns;
// result = a op b for an addition, a subtraction or a logical operation, with an immediate, a shift or an extension
// taken in. With no result, only the flags are set.
void a64_emit_arithmetic(Selector *selector, A64Opcode op, unsigned size, MirOperand result, Value a, Value b);
void a64_emit_logic(Selector *selector, A64Opcode op, unsigned size, MirOperand result, Value a, Value b);

// A register operand with what an instruction does to it on the way in.
typedef struct {
    Value value;
    A64Shift shift;
    unsigned amount;
} Shifted;

// The value as an extension, shifted left by at most four bits; or else as it is, with A64_LSL by nothing.
Shifted a64_match_extended(const Selector *selector, Value value);
// Likewise, as any shift by a constant.
Shifted a64_match_shifted(const Selector *selector, Value value);

// select_field.c
// Selects the root as one move of a bit-field, if it is one.
bool a64_select_field(Selector *selector, Reg result);
// Selects an IR_OR that inserts a field into another value, if it is one.
bool a64_select_insertion(Selector *selector, const IrInstr *instr, Reg result);
void a64_emit_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size);

// select_condition.c
extern const ConditionRules a64_condition_rules;
// Whether the value joins comparisons that one chain of instructions can make.
bool a64_is_chain(const Selector *selector, Value value);
// Selects the root, a comparison or a chain.
void a64_select_truth(Selector *selector, Reg result);
void a64_select_choice(Selector *selector, const IrInstr *instr, Reg result);
void a64_select_branch(Selector *selector, Value condition);

// select_float.c
void a64_select_float(Selector *selector, const IrInstr *instr, Reg result);
A64Condition a64_emit_float_comparison(Selector *selector, const IrInstr *instr);

// select_vector.c
void a64_select_vector(Selector *selector, const IrInstr *instr, Reg result);

// select_intrinsic.c
void a64_select_machine(Selector *selector, const IrInstr *instr, Reg result);
void a64_select_machine_effect(Selector *selector, const IrInstr *instr);

// select_lanes.c
// These select the extension or the store of one lane of a vector, if that is what the value is.
bool a64_select_lane_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size);
bool a64_select_lane_store(Selector *selector, const IrInstr *store);

// select_memory.c
extern const MemoryPatterns a64_memory_patterns;
// A store of the value, but for its address.
MirInstr a64_store_of(Selector *selector, Value value);

// select_call.c
ArgumentLayout a64_lay_out_arguments(Selector *selector, const IrSignature *signature);
void a64_select_entry(Selector *selector);
extern const CallRules a64_call_rules;

void a64_select_va_start(Selector *selector, const IrInstr *instr);

// asm.c
void a64_select_asm(Selector *selector, const IrInstr *instr);

#define ZERO_REGISTER ((MirOperand){0})

// A shift or an extension costs its user nothing, so several may each do it, unless one needs it in a register anyway.
static inline bool can_take_in(const Selector *selector, Value value) {
    const ValueState *state = &selector->values[value];
    return instr_of(selector, value)->block && (state->uses == 1 || !state->reg) && is_near(selector, value);
}

// For the operands in which register 31 is zero, and not the stack pointer.
static inline MirOperand use_or_zero(Selector *selector, Value value) {
    return is_int(selector, value, 0) ? ZERO_REGISTER : use_of(selector, value);
}

static inline Reg new_integer(Selector *selector, unsigned size) {
    return new_reg(selector, integer_class(size));
}

static inline MirInstr *emit_binary(Selector *selector, unsigned op, unsigned size, MirOperand d, MirOperand n,
                                    MirOperand m) {
    return emit(selector, (MirInstr){.op = (uint16_t)op, .size = (uint8_t)size, .operands = {d, n, m}});
}

static inline MirInstr *emit_on_two(Selector *selector, unsigned op, unsigned size, Reg result, Value a, Value b) {
    MirOperand n = use_of(selector, a);
    return emit_binary(selector, op, size, mir_def(result), n, use_of(selector, b));
}

static inline Reg emit_immediate(Selector *selector, unsigned op, unsigned size, Reg result, Reg source,
                                 int64_t number) {
    emit(selector, make_unary(op, size, result, source))->immediate = number;
    return result;
}

// result = the condition holds
static inline void emit_set(Selector *selector, Reg result, unsigned condition) {
    emit(selector, make_def(A64_CSINC, 4, result))->condition = (uint8_t)(condition ^ 1);
}
