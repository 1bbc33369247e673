// The x87 has a stack where the allocator expects registers. Five of its eight places are treated as registers, at
// fixed distances below whatever an expression has pushed; this file turns them into the stack's own names.
//
//     load x1;  multiply x0;  store x2      =>      fld st(1);  fmul st(1);  fstp st(3)
//
// Nothing is ever popped off them. Instead, they are marked as empty wherever other code expects an empty stack.
// An exchange takes no time where a store does, but needs a full register, so those of a loop are filled before it.
#include "target/x86/machine.h"

// How far the search for a loop's registers goes from its header, and how many ways it tries at each block.
enum { MOST_SEARCHED_BLOCKS = 16 };

// The registers that hold something on some path, and on all.
typedef struct {
    RegSet perhaps, surely;
} Filled;

static bool is_x87(MirOperand operand) {
    return operand.role && operand.reg >= X86_ST0 && operand.reg < FIRST_VIRTUAL;
}

static int stack_change(const MirInstr *instr) {
    unsigned properties = instr->op >= MIR_FIRST_TARGET_OP ? x86_instructions[instr->op].properties : 0;
    return (properties & X86_PUSHES_X87 ? 1 : 0) - (properties & X86_POPS_X87 ? 1 : 0);
}

static bool needs_empty_stack(const MirFunction *function, const MirInstr *instr) {
    return instr->op == MIR_RETURN || instr->op == MIR_TAIL_CALL ||
           function->effects.items[instr->effects].writes & X87_REGISTERS;
}

static RegSet written_by(const MirInstr *instr) {
    bool writes = !(instr->flags & MIR_HAS_LIST) && mir_is_def(instr->operands[0]) && is_x87(instr->operands[0]);
    return writes ? reg_bit(instr->operands[0].reg) : 0;
}

static Filled fill(Filled filled, RegSet registers) {
    return (Filled){filled.perhaps | registers, filled.surely | registers};
}

static Filled filled_after(const MirFunction *function, const MirInstr *instr, Filled filled) {
    return needs_empty_stack(function, instr) ? (Filled){0, 0} : fill(filled, written_by(instr));
}

// The registers that the much hotter blocks right behind this one write. `written` is by block.
static RegSet wanted_after(const MirFunction *function, const MirBlock *block, const RegSet *written) {
    const MirBlock *found[MOST_SEARCHED_BLOCKS] = {block};
    unsigned count = 1;
    RegSet wanted = 0;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned way = 0; way < MIN(found[i]->successors.count, MOST_SEARCHED_BLOCKS); way++) {
            Block successor = found[i]->successors.items[way].block;
            const MirBlock *next = mir_block(function, successor);
            unsigned place = 0;
            while (place < count && found[place] != next)
                place++;
            if (place == count && count < MOST_SEARCHED_BLOCKS && next->frequency > 2 * block->frequency) {
                found[count++] = next;
                wanted |= written[successor];
            }
        }
    }
    return wanted;
}

// By block: the registers that it fills at its end.
static RegSet *find_wanted(const MirFunction *function) {
    RegSet *wanted = NEW_ARRAY(function->arena, RegSet, function->blocks.count);
    if (function->ir->options.goal == GOAL_SIZE)
        return wanted;
    RegSet *written = NEW_ARRAY(function->arena, RegSet, function->blocks.count);
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++)
        MIR_EACH_INSTR (instr, mir_block(function, block))
            written[block] |= written_by(instr);
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++)
        wanted[block] = wanted_after(function, mir_block(function, block), written);
    return wanted;
}

// By block, at its start.
static Filled *find_filled(const MirFunction *function, const RegSet *wanted) {
    Filled *filled = NEW_UNSET_ARRAY(function->arena, Filled, function->blocks.count);
    IndexVec pending = {0};
    for (Block block = function->blocks.count; block-- > ENTRY_BLOCK;) {
        filled[block] = (Filled){0, block == ENTRY_BLOCK ? 0 : X87_REGISTERS};
        VEC_PUSH(function->arena, pending, block);
    }
    while (pending.count) {
        Block block = VEC_POP(pending);
        Filled at_end = filled[block];
        MIR_EACH_INSTR (instr, mir_block(function, block))
            at_end = filled_after(function, instr, at_end);
        at_end = fill(at_end, wanted[block]);
        VEC_EACH (const IrEdge, edge, mir_block(function, block)->successors) {
            Filled *next = &filled[edge->block];
            // An exception comes straight from a call.
            RegSet surely = mir_block(function, block)->handler == edge->block ? 0 : at_end.surely;
            if (at_end.perhaps & ~next->perhaps || next->surely & ~surely)
                VEC_PUSH(function->arena, pending, edge->block);
            *next = (Filled){next->perhaps | at_end.perhaps, next->surely & surely};
        }
    }
    return filled;
}

// A call leaves as many results as the code behind it pops.
static int count_results(const MirFunction *function, const MirInstr *call, const MirInstr *end) {
    int height = 0;
    int lowest = 0;
    for (const MirInstr *instr = call + 1; instr != end && !needs_empty_stack(function, instr); instr++) {
        height += stack_change(instr);
        lowest = MIN(lowest, height);
    }
    return -lowest;
}

static void emit_on_place(MirFunction *function, X86Opcode op, int place, IrLocation location) {
    *mir_emit(function) = (MirInstr){.op = op, .location = location, .immediate = place};
}

static void pop_into(MirFunction *function, int place, bool is_full, IrLocation location) {
    if (is_full)
        emit_on_place(function, X86_FXCH, place, location);
    emit_on_place(function, X86_FSTP_ST, is_full ? 0 : place, location);
}

// `height` is how many values are pushed before the instruction.
static void rewrite(MirFunction *function, const MirInstr *instr, int height, Filled filled) {
    bool is_full = filled.surely & written_by(instr) && function->ir->options.goal != GOAL_SIZE;
    int first = (int)instr->operands[0].reg - X86_ST0 + height;
    int second = (int)instr->operands[1].reg - X86_ST0 + height;
    MirInstr access = {.address = instr->address, .location = instr->location};
    access.operands[MIR_BASE] = instr->operands[MIR_BASE];
    if (instr->op == MIR_SPILL) {
        emit_on_place(function, X86_FLD_ST, first, instr->location);
        access.op = X86_FSTPT;
        *mir_emit(function) = access;
    } else if (instr->op == MIR_RELOAD) {
        access.op = X86_FLDT;
        *mir_emit(function) = access;
        pop_into(function, first + 1, is_full, instr->location);
    } else if (instr->op == X86_FSTP_ST) {
        pop_into(function, first, is_full, instr->location);
    } else if (instr->op != MIR_COPY) {
        emit_on_place(function, instr->op, second, instr->location);
    } else if (first != second) {
        emit_on_place(function, X86_FLD_ST, second, instr->location);
        pop_into(function, first + 1, is_full, instr->location);
    }
}

static void rewrite_block(MirFunction *function, MirBlock *block, Filled filled, RegSet wanted) {
    int height = 0;
    const MirInstr *end = block->instrs + block->count;
    MIR_EACH_INSTR (instr, block) {
        // A register that is not sure to be full holds nothing that is needed.
        REG_EACH (reg, instr + 1 == end ? wanted & ~filled.surely : 0) {
            emit_on_place(function, X86_FLDZ, 0, instr->location);
            pop_into(function, (int)reg - X86_ST0 + 1, false, instr->location);
        }
        if (needs_empty_stack(function, instr))
            REG_EACH (reg, filled.perhaps)
                emit_on_place(function, X86_FFREE, (int)reg - X86_ST0 + height, instr->location);
        if (!(instr->flags & MIR_HAS_LIST) && (is_x87(instr->operands[0]) || is_x87(instr->operands[1])))
            rewrite(function, instr, height, filled);
        else
            *mir_emit(function) = *instr;
        filled = filled_after(function, instr, filled);
        height =
            needs_empty_stack(function, instr) ? count_results(function, instr, end) : height + stack_change(instr);
    }
    mir_close_block(function, block);
}

void x86_name_x87_registers(MirFunction *function) {
    if (!(function->ir->types_seen & 1u << IR_F80))
        return;
    const RegSet *wanted = find_wanted(function);
    const Filled *filled = find_filled(function, wanted);
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++)
        if (mir_block(function, block)->count)
            rewrite_block(function, mir_block(function, block), filled[block], wanted[block]);
}
