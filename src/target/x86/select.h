// Instruction selection for x86: the state and the helpers that its files share. codegen/select.c has the method.
#pragma once

#include "codegen/select.h"
#include "target/x86/machine.h"
#include "target/x86/target.h"

typedef struct {
    Selector shared;
    Reg first_saved;     // The first of those that keep registers for a caller with Microsoft's convention; or 0.
    uint32_t transfer;   // 1 + the slot through which values go to and from the x87; or 0.
    Map constants;       // The registers of vector constants.
    uint32_t wide_count; // Of the AVX registers made so far.
    Value left_on_x87;   // A call's result that the return after it hands on.
    Reg got;             // See got.c; or 0.
} X86Selector;

static inline X86Selector *x86_selector(Selector *selector) {
    return (X86Selector *)selector;
}

static inline bool is_i386(const Selector *selector) {
    return word_size(selector) == 4;
}

// Whether symbols are reached from a register that points at the global offset table.
static inline bool uses_got_register(const Selector *selector) {
    return is_i386(selector) && is_position_independent(selector);
}

enum { ALLOW_IMMEDIATE = 1, ALLOW_MEMORY = 2, ALLOW_ANY = ALLOW_IMMEDIATE | ALLOW_MEMORY };

Reg x86_integer_constant(Selector *selector, int64_t number, unsigned size);
Reg x86_sse_constant(Selector *selector, Wide bits, unsigned size);
bool x86_is_in_loop(const Selector *selector);
// Makes the value an instruction's source: its immediate or its address if allowed and possible, else that operand.
void x86_set_source(Selector *selector, MirInstr *instr, unsigned operand, Value value, unsigned allowed);
// result = a op b
void x86_emit_binary(Selector *selector, X86Opcode op, unsigned size, Reg result, Value a, Value b);

// select_address.c
void x86_set_address(Selector *selector, MirInstr *instr, Value pointer, int32_t offset);
// Computes the root, a sum, with `lea` if that saves an instruction.
bool x86_select_lea(Selector *selector, Reg result, unsigned size);
// The register of an IR_GLOBAL or IR_SLOT.
Reg x86_address_constant(Selector *selector, Value value);
bool x86_is_direct(const Selector *selector, const IrSymbol *symbol);
void x86_select_thread_address(Selector *selector, const IrInstr *instr, Reg result);

// select_integer.c
void x86_emit_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size);
extern const IntegerPatterns x86_integer_patterns;
// The instruction for a two-operand integer operation that can update memory, or 0.
X86Opcode x86_update_opcode(IrOp op);
Reg x86_emit_bit_scan(Selector *selector, X86Opcode op, unsigned size, Reg result, Value value);

// select_bmi.c
// `first` is NO_VALUE if the instruction has one source.
void x86_emit_bmi(Selector *selector, X86Opcode op, unsigned size, Reg result, Value first, Value second);
void x86_emit_mulx(Selector *selector, Reg high, Reg low, Value in_rdx, Value other);
// These two say whether they have selected the root.
bool x86_select_bmi_logic(Selector *selector, const IrInstr *instr, Reg result, unsigned size);
bool x86_select_bmi_shift(Selector *selector, const IrInstr *instr, Reg result, unsigned size);

// select_machine.c
void x86_select_machine(Selector *selector, const IrInstr *instr, Reg result);
void x86_select_machine_effect(Selector *selector, const IrInstr *instr);
// If the value is an intrinsic that only reports the flags, sets them and gives the condition.
bool x86_emit_machine_test(Selector *selector, Value value, X86Condition *condition);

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

// select_vector.c and the files behind vector_code.h
void x86_select_vector(Selector *selector, const IrInstr *instr, Reg result);
// `size` is 4, 8, 16 or 32.
Reg x86_vector_constant(Selector *selector, const uint8_t *bytes, unsigned size);
// The immediate of ROUNDSS and its kin for a FloatRounding.
unsigned x86_rounding_control(unsigned rounding);
// An IR_FMA, of scalars or of whole registers.
Reg x86_select_fused(Selector *selector, const IrInstr *instr, Reg result);

// select_halves.c
X86Condition x86_emit_wide_comparison(Selector *selector, const IrInstr *instr);
IntegerPattern x86_select_funnel;
// Gives the instruction the address of the halves, if they lie side by side in memory and can be read there.
bool x86_set_whole_source(Selector *selector, MirInstr *instr, Value low, Value high);
void x86_emit_join(Selector *selector, Reg result, Value low, Value high);
ValuePattern x86_select_half;
Pattern x86_select_atomic_pair;

// got.c
Reg x86_got(Selector *selector);
void x86_address_through_got(Selector *selector);

// select_x87.c
// The memory in which a long double lives, or the 64-bit integer that i386 converts a float to.
MirAddress x86_home_of(Selector *selector, Value value);
void x86_select_x87(Selector *selector, const IrInstr *instr);
void x86_x87_compare(Selector *selector, X86Opcode op, Value a, Value b);
void x86_x87_push(Selector *selector, Value value);
// Pops the top into the value's home or register, or discards it if the value is NO_VALUE or unused.
void x86_x87_pop(Selector *selector, Value value);

// select_memory.c
void x86_emit_barrier(Selector *selector);
extern const MemoryPatterns x86_memory_patterns;
// Selects *p = *p op x as one instruction if it can, even if the operation is done in a wider type and truncated.
bool x86_select_update(Selector *selector, const IrInstr *store);
// The instruction that loads a value of the type, but for its result and address.
MirInstr x86_load_of(IrType type);
// These two write where `place`, an otherwise empty instruction, has its address.
void x86_emit_store(Selector *selector, MirInstr place, Value value);
void x86_emit_copy(Selector *selector, MirInstr place, Value from, uint64_t size);

// select_call.c
bool i386_can_jump_to(Selector *selector, const IrInstr *call, const ArgumentLayout *layout);
void x86_select_entry(Selector *selector);
void x86_select_call(Selector *selector, const IrInstr *instr);
void x86_select_return(Selector *selector, const IrInstr *instr);
void x86_select_va_start(Selector *selector, const IrInstr *instr);

// select_asm.c
void x86_select_asm(Selector *selector, const IrInstr *instr);

static inline bool x86_may_use(const Selector *selector, uint32_t features) {
    return x86_has(&selector->function->options, features);
}

// Whether an instruction had best read the value from memory: a load that it covers, or a parameter on the stack that
// nothing else wants, outside loops.
static inline bool is_best_in_memory(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    if (instr->op != IR_PARAM)
        return covers_load(selector, value);
    return selector->parameters.places[instr->aux].is_on_stack && !is_passed_by_memory(selector, instr) &&
           selector->values[value].uses == 1 && is_near(selector, value);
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
