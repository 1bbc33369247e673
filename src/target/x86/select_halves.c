// Selection of what works on the halves of a wide integer: comparisons and shifts across both, moves to and from an SSE
// register, and i386's atomic accesses of eight bytes.
#include "target/x86/select.h"

X86Condition x86_emit_wide_comparison(Selector *selector, const IrInstr *instr) {
    const IrInstr *borrow = instr_of(selector, instr->third);
    unsigned size = word_size(selector);
    MirInstr compare = make(X86_CMP, size);
    x86_set_source(selector, &compare, 0, borrow->arg[0], ALLOW_MEMORY);
    x86_set_source(selector, &compare, 1, borrow->arg[1], compare.address.kind ? ALLOW_IMMEDIATE : ALLOW_ANY);
    emit(selector, compare);
    x86_emit_binary(selector, X86_SBB, size, new_word(selector), instr->arg[0], instr->arg[1]);
    return (instr->aux & IR_UNSIGNED ? X86_B : X86_L) ^ !(instr->aux & IR_LT);
}

void x86_select_funnel(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    MirInstr shift =
        make_tied(instr->op == IR_FUNNEL_LEFT ? X86_SHLD : X86_SHRD, size, result, reg_of(selector, instr->arg[0]));
    shift.operands[2] = mir_use(reg_of(selector, instr->arg[1]));
    if (!get_immediate(selector, instr->third, &shift.immediate)) {
        emit_copy(selector, X86_RCX, reg_of(selector, unmasked_count(selector, instr->third, size)));
        shift.effects = mir_effects(selector->mir, reg_bit(X86_RCX), 0);
    }
    emit(selector, shift);
}

bool x86_set_whole_source(Selector *selector, MirInstr *instr, Value low, Value high) {
    const IrInstr *first = instr_of(selector, low);
    const IrInstr *second = instr_of(selector, high);
    MirAddress lower, upper;
    if (get_incoming_address(selector, first, &lower) && get_incoming_address(selector, second, &upper) &&
        upper.offset == lower.offset + 4) {
        instr->address = lower;
        return true;
    }
    if (!covers_load(selector, low) || !covers_load(selector, high) || first->arg[0] != second->arg[0] ||
        second->offset != first->offset + 4)
        return false;
    x86_set_address(selector, instr, first->arg[0], first->offset);
    return true;
}

void x86_emit_join(Selector *selector, Reg result, Value low, Value high) {
    MirInstr load = make_def(X86_MOVSD, 8, result);
    if (x86_set_whole_source(selector, &load, low, high)) {
        emit(selector, load);
        return;
    }
    Reg lower = is_int(selector, high, 0) ? result : new_reg(selector, CLASS_FLOAT64);
    emit(selector, make_unary(X86_MOVD, 4, lower, reg_of(selector, low)));
    if (lower == result)
        return;
    Reg upper = new_reg(selector, CLASS_FLOAT64);
    emit(selector, make_unary(X86_MOVD, 4, upper, reg_of(selector, high)));
    emit_with_register(selector, X86_PUNPCKLDQ, 16, result, lower, upper);
}

static void emit_half(Selector *selector, Reg result, Reg whole, unsigned which) {
    Reg lowest = whole;
    if (which) {
        lowest = new_reg(selector, CLASS_FLOAT64);
        emit(selector, make_unary(X86_PSHUFD, 16, lowest, whole))->immediate = 1;
    }
    emit(selector, make_unary(X86_MOVD, 4, result, lowest));
}

void x86_select_half(Selector *selector, const IrInstr *instr, Reg result) {
    Value whole = instr->arg[0];
    MirInstr load = make_def(X86_MOV, 4, result);
    if (type_of(selector, whole) == IR_I64) {
        load.address = x86_home_of(selector, whole);
    } else if (!get_incoming_address(selector, instr_of(selector, whole), &load.address)) {
        emit_half(selector, result, reg_of(selector, whole), instr->aux);
        return;
    }
    load.address.offset += 4 * (int32_t)instr->aux;
    emit(selector, load);
}

static Reg result_register(const Selector *selector, unsigned which) {
    return selector->values[result_of_root(selector, which)].reg;
}

// It takes four of the registers, so the address is kept to one.
static void select_pair_swap(Selector *selector, const IrInstr *instr) {
    static const uint8_t registers[] = {X86_RAX, X86_RDX, X86_RBX, X86_RCX};
    MirInstr swap = make(X86_LOCK_CMPXCHG8B, 4);
    mir_set_base(&swap, reg_of(selector, instr->list[0]), 0);
    Reg operands[COUNT_OF(registers)];
    for (unsigned i = 0; i < COUNT_OF(registers); i++)
        operands[i] = reg_of(selector, instr->list[1 + i]);
    for (unsigned i = 0; i < COUNT_OF(registers); i++)
        emit_copy(selector, registers[i], operands[i]);
    swap.effects = mir_effects(selector->mir, I386_BYTE_REGISTERS, reg_bit(X86_RAX) | reg_bit(X86_RDX));
    emit(selector, swap);
    for (unsigned which = 0; which < 2; which++)
        if (result_register(selector, which))
            emit_copy(selector, result_register(selector, which), registers[which]);
}

// An aligned move of an SSE register's lower half is atomic.
void x86_select_atomic_pair(Selector *selector, const IrInstr *instr) {
    if (instr->op == IR_PAIR_CAS) {
        select_pair_swap(selector, instr);
        return;
    }
    Reg whole = new_reg(selector, CLASS_FLOAT64);
    MirInstr move = make(X86_MOVSD, 8);
    if (instr->op == IR_PAIR_STORE)
        x86_emit_join(selector, whole, instr->list[1], instr->list[2]);
    x86_set_address(selector, &move, instr->list[0], 0);
    move.operands[instr->op == IR_PAIR_STORE] = instr->op == IR_PAIR_STORE ? mir_use(whole) : mir_def(whole);
    emit(selector, move);
    if (instr->op == IR_PAIR_STORE) {
        if ((instr->flags & IR_ORDERING_MASK) == IR_SEQ_CST)
            x86_emit_barrier(selector);
        return;
    }
    for (unsigned which = 0; which < 2; which++)
        if (result_register(selector, which))
            emit_half(selector, result_register(selector, which), whole, which);
}
