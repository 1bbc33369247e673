// After allocation and layout: drops the moves and comparisons that would change nothing.
//
//     mov rdi, rbx;  test rbx, rbx;  je L;  mov rbx, rdi       the second move
//     cmp $3, eax;  jl L;  cmp $3, eax;  je M                  the second comparison
//
// One sweep in the order of the text numbers the values in the general registers and the flags. A block starts with
// what all of its predecessors agree on, if they all come before it.
#include "codegen/repeats.h"

enum { MOST_GENERAL = 32, FIRST_UNKNOWN = 1 << 20 };

// Equal numbers stand for equal bits. Those below FIRST_UNKNOWN are the constants themselves.
typedef struct {
    uint32_t low, whole; // The low 32 bits, and all 64.
} Contents;

typedef struct {
    uint16_t op; // 0 if the flags are unknown.
    uint8_t size;
    bool has_immediate;
    uint32_t left, right;
} Comparison;

typedef struct {
    Comparison flags;
    Contents registers[MOST_GENERAL]; // A copy holds only as many as the target has.
} State;

typedef struct {
    State *state;     // What the predecessors so far agree on.
    uint32_t awaited; // The edges that have not been passed yet.
} Entry;

typedef struct {
    MirFunction *function;
    const RepeatRules *rules;
    size_t state_size;
    State state;
    uint32_t next_number;
} Sweep;

static void forget(Sweep *sweep, Reg reg) {
    sweep->state.registers[reg] = (Contents){sweep->next_number, sweep->next_number};
    sweep->next_number++;
}

static void forget_all(Sweep *sweep) {
    for (Reg reg = 0; reg < sweep->rules->general_count; reg++)
        forget(sweep, reg);
    sweep->state.flags = (Comparison){0};
}

static uint32_t number_of(const Sweep *sweep, Reg reg, unsigned size) {
    return size == 8 ? sweep->state.registers[reg].whole : sweep->state.registers[reg].low;
}

// These three say whether the instruction is needed, and if so note what it does. A four-byte copy promises nothing
// about the upper half.
static bool note_copy(Sweep *sweep, const MirInstr *copy) {
    Reg to = copy->operands[0].reg;
    Reg from = copy->operands[1].reg;
    if (number_of(sweep, to, copy->size) == number_of(sweep, from, copy->size))
        return false;
    sweep->state.registers[to] = sweep->state.registers[from];
    if (copy->size < 8)
        sweep->state.registers[to].whole = sweep->next_number++;
    return true;
}

static bool note_constant(Sweep *sweep, Reg reg, uint32_t constant) {
    bool is_needed = sweep->state.registers[reg].whole != constant;
    sweep->state.registers[reg] = (Contents){constant, constant};
    return is_needed;
}

static bool note_comparison(Sweep *sweep, const MirInstr *instr, const MirOperand *compared) {
    Comparison comparison = {instr->op, instr->size, !compared[1].role, .right = (uint32_t)instr->immediate};
    comparison.left = number_of(sweep, compared[0].reg, instr->size);
    if (!comparison.has_immediate)
        comparison.right = number_of(sweep, compared[1].reg, instr->size);
    bool is_needed = memcmp(&comparison, &sweep->state.flags, sizeof comparison) != 0;
    sweep->state.flags = comparison;
    return is_needed;
}

static bool note_instruction(Sweep *sweep, const MirInstr *instr) {
    MirFunction *function = sweep->function;
    const RepeatRules *rules = sweep->rules;
    bool sets_general = mir_is_def(instr->operands[0]) && instr->operands[0].reg < rules->general_count;
    if (instr->op == MIR_COPY && sets_general)
        return note_copy(sweep, instr);
    const MirOperand *compared = rules->compared_operands(instr);
    if (compared)
        return note_comparison(sweep, instr, compared);
    if (sets_general && rules->sets_constant(instr) && (uint64_t)instr->immediate < FIRST_UNKNOWN)
        return note_constant(sweep, instr->operands[0].reg, (uint32_t)instr->immediate);
    if (instr->op == MIR_ASM || instr->flags & MIR_RETURNS_TWICE) {
        forget_all(sweep);
        return true;
    }
    if (rules->writes_flags(instr))
        sweep->state.flags = (Comparison){0};
    MIR_EACH_OPERAND (operand, function, instr)
        if (mir_is_def(*operand) && operand->reg < rules->general_count)
            forget(sweep, operand->reg);
    REG_EACH (reg, function->effects.items[instr->effects].writes & low_mask(rules->general_count))
        forget(sweep, (Reg)reg);
    return true;
}

static void pass_on(Sweep *sweep, Entry *entry) {
    entry->awaited--;
    if (!entry->state) {
        entry->state = arena_copy(sweep->function->arena, &sweep->state, sweep->state_size);
        return;
    }
    for (Reg reg = 0; reg < sweep->rules->general_count; reg++) {
        Contents *agreed = &entry->state->registers[reg];
        if (agreed->low != sweep->state.registers[reg].low)
            agreed->low = sweep->next_number++;
        if (agreed->whole != sweep->state.registers[reg].whole)
            agreed->whole = sweep->next_number++;
    }
    if (memcmp(&entry->state->flags, &sweep->state.flags, sizeof(Comparison)) != 0)
        entry->state->flags = (Comparison){0};
}

static void sweep_block(Sweep *sweep, MirBlock *block) {
    MirInstr *kept = block->instrs;
    MIR_EACH_INSTR (instr, block) {
        if (!note_instruction(sweep, instr))
            continue;
        if (kept != instr)
            *kept = *instr;
        kept++;
    }
    block->count = (uint32_t)(kept - block->instrs);
    // The peepholes take the flags to be dead at the end of any other block.
    if (mir_terminator(block)->op != MIR_BRANCH)
        sweep->state.flags = (Comparison){0};
}

void drop_repeats(MirFunction *function, const RepeatRules *rules) {
    Sweep sweep = {.function = function, .rules = rules, .next_number = FIRST_UNKNOWN};
    sweep.state_size = offsetof(State, registers) + rules->general_count * sizeof(Contents);
    Entry *entries = NEW_ARRAY(function->arena, Entry, function->blocks.count);
    MIR_EACH_BLOCK (block, function)
        VEC_EACH (IrEdge, edge, block->successors)
            entries[edge->block].awaited++;
    VEC_EACH (Block, number, function->order) {
        MirBlock *block = mir_block(function, *number);
        const Entry *entry = &entries[*number];
        if (entry->state && !entry->awaited && !block->is_pinned && !block->opens_frame)
            memcpy(&sweep.state, entry->state, sweep.state_size);
        else
            forget_all(&sweep);
        sweep_block(&sweep, block);
        VEC_EACH (IrEdge, edge, block->successors)
            pass_on(&sweep, &entries[edge->block]);
    }
}
