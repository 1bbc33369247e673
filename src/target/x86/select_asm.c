// Selection of inline `asm` for x86: what codegen/select_asm.c needs to know, and operands on the x87's stack.
#include "target/x86/constraints.h"
#include "target/x86/select.h"

// Where in the x87's stack the operand is, or -1. A float that may be in an SSE register is.
static int x87_depth(const Assembly *assembly, uint32_t index) {
    const Constraint *constraint = &assembly->operands[index].constraint;
    const IrAsmOperand *source = &assembly->statement->operands[index];
    if (constraint->tied_output >= 0)
        return x87_depth(assembly, (uint32_t)constraint->tied_output);
    if (source->is_address || (source->type != IR_F80 && constraint->registers))
        return -1;
    if (source->type == IR_F80 && constraint->registers & X86_SSE_REGISTERS && constraint->allows_memory) // "X"
        return source->is_output ? 0 : X87_ANY_DEPTH;
    if (constraint->stack_depth >= 0 && source->type != IR_F32 && source->type != IR_F64 && source->type != IR_F80)
        reject_asm_operand(assembly, "cannot meet its constraint", index);
    return source->is_output && constraint->stack_depth == X87_ANY_DEPTH ? 0 : constraint->stack_depth;
}

// The operand at that depth of the x87's stack, or -1.
static int x87_operand_at(const Assembly *assembly, unsigned depth, bool is_output) {
    for (uint32_t i = 0; i < assembly->statement->operand_count; i++)
        if (assembly->placed[i].kind == ASM_STACKED && assembly->placed[i].fixed == depth &&
            assembly->statement->operands[i].is_output == is_output)
            return (int)i;
    return -1;
}

// Each operand needs a place of its own, with no empty one above it. Inputs that may be anywhere have theirs by now.
static void check_x87_places(const Assembly *assembly) {
    for (uint32_t i = 0; i < assembly->statement->operand_count; i++) {
        unsigned depth = assembly->placed[i].fixed;
        bool is_output = assembly->statement->operands[i].is_output;
        if (assembly->placed[i].kind == ASM_STACKED && (x87_operand_at(assembly, depth, is_output) != (int)i ||
                                                        (depth && x87_operand_at(assembly, depth - 1, is_output) < 0)))
            reject_asm_operand(assembly, "leaves a gap in the x87's stack, or shares a place in it", i);
    }
}

// Returns how many of them the statement leaves on the stack: it pops those that are tied or clobbered.
static unsigned push_x87_inputs(Assembly *assembly) {
    unsigned popped = 0;
    VEC_EACH (const char *, name, assembly->statement->clobbers)
        if (x86_find_x87_register(*name) >= 0)
            popped |= 1u << x86_find_x87_register(*name);
    unsigned count = 0;
    for (int any; count < X87_ANY_DEPTH; count++) {
        if (x87_operand_at(assembly, count, false) >= 0)
            continue;
        any = x87_operand_at(assembly, X87_ANY_DEPTH, false);
        if (any < 0)
            break;
        assembly->placed[any].fixed = count;
    }
    check_x87_places(assembly);
    unsigned left = 0;
    while (count-- > 0) {
        const Operand *input = &assembly->operands[x87_operand_at(assembly, count, false)];
        x86_x87_push(assembly->selector, input->value);
        left += input->constraint.tied_output < 0 && !(popped >> count & 1);
    }
    return left;
}

static void take_flag(Selector *selector, unsigned condition, Value result) {
    Reg byte = new_reg(selector, CLASS_INT32);
    emit(selector, make_def(X86_SETCC, 1, byte))->condition = (uint8_t)condition;
    emit(selector, make_unary(X86_MOVZB, 4, reg_of(selector, result), byte));
}

// In gcc's order of the registers.
static Reg high_register(Reg low) {
    static const uint8_t order[] = {X86_RAX, X86_RDX, X86_RCX, X86_RBX, X86_RSI, X86_RDI};
    for (unsigned i = 0; i + 1 < COUNT_OF(order); i++)
        if (order[i] == low)
            return order[i + 1];
    return FIRST_VIRTUAL;
}

static bool is_addressable(const Selector *selector, const IrSymbol *symbol) {
    return !uses_got_register(selector) && x86_is_direct(selector, symbol);
}

static const AsmRules i386_rules = {
    .syntax = &i386_constraints,
    .general = I386_GENERAL_REGISTERS & ~((RegSet)1 << X86_RSP),
    .vectors = I386_SSE_REGISTERS,
    .move_across = X86_MOVD,
    .without_bytes = I386_GENERAL_REGISTERS & ~I386_BYTE_REGISTERS,
    .addresses_slots = true,
    .high_register = high_register,
    .find_register = x86_find_register,
    .is_addressable = is_addressable,
    .take_flag = take_flag,
};

static const AsmRules rules = {
    .syntax = &x86_constraints,
    .general = X86_GENERAL_REGISTERS & ~((RegSet)1 << X86_RSP),
    .vectors = X86_SSE_REGISTERS,
    .move_across = X86_MOVD,
    .addresses_slots = true,
    .high_register = high_register,
    .find_register = x86_find_register,
    .is_addressable = is_addressable,
    .take_flag = take_flag,
};

void x86_select_asm(Selector *selector, const IrInstr *instr) {
    Assembly assembly = read_asm(selector, instr, is_i386(selector) ? &i386_rules : &rules);
    for (uint32_t i = 0; i < assembly.statement->operand_count; i++) {
        int depth = x87_depth(&assembly, i);
        if (depth >= 0) {
            assembly.placed[i].kind = ASM_STACKED;
            assembly.placed[i].fixed = (Reg)depth;
        }
    }
    place_asm_operands(&assembly);
    unsigned left_on_x87 = push_x87_inputs(&assembly);
    emit_asm(&assembly);
    for (unsigned depth = 0; x87_operand_at(&assembly, depth, true) >= 0; depth++)
        x86_x87_pop(selector, assembly.operands[x87_operand_at(&assembly, depth, true)].value);
    while (left_on_x87-- > 0)
        x86_x87_pop(selector, NO_VALUE);
}
