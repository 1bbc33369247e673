// Position-independent code on i386, which cannot address data relative to an instruction. A register gets the address
// of the global offset table (GOT), and each symbol is reached from there. Selection writes addresses as if that were
// not so, and this pass adds the register:
//
//     v1 = mov counter    =>    got = add_got;  v1 = mov counter@GOTOFF(got)
//
// The register is an ordinary one, set as late and as seldom as can be. The allocator cannot rebuild a constant that
// reads it, so such constants get their instructions here.
#include "ir/dominators.h"
#include "target/x86/select.h"

// Uses of a constant that are this many instructions apart share a register. More would hold one for too long.
enum { LONGEST_REUSE = 12 };
// The dominators that are searched for a cheaper place: a bound that keeps the pass linear.
enum { LONGEST_CLIMB = 32 };

typedef struct {
    Reg reg;
    uint32_t last_use; // On the `clock`.
} Copy;

typedef VEC(MirInstr) InstrVec;

typedef struct {
    Selector *selector;
    MirFunction *mir;
    IrDominators tree;
    Copy *copies;      // By constant.
    uint32_t clock;    // Counts instructions, and leaps at calls and between blocks.
    InstrVec *hoisted; // By block: what its end computes for the loops that follow.
    Map hoisted_regs;  // By constant and block.
    Block dominator;   // Of all the blocks that use the GOT so far.
} Rewriter;

Reg x86_got(Selector *selector) {
    if (!x86_selector(selector)->got)
        x86_selector(selector)->got = new_reg(selector, CLASS_INT32);
    return x86_selector(selector)->got;
}

static bool needs_got(const MirInstr *instr) {
    unsigned modifier = instr->address.modifier;
    return (instr->address.kind == MIR_AT_SYMBOL || instr->address.kind == MIR_AT_TABLE) &&
           (modifier == X86_PLAIN || modifier == X86_GOT || modifier == X86_GOT_TPOFF) &&
           x86_instructions[instr->op].form != X86_FORM_TLS;
}

// The address has at most one register so far.
static void add_got(Rewriter *rewriter, MirInstr *instr) {
    if (instr->operands[MIR_BASE].role) {
        instr->operands[MIR_INDEX] = instr->operands[MIR_BASE];
        instr->scale = 1;
    }
    instr->operands[MIR_BASE] = mir_use(x86_got(rewriter->selector));
    if (instr->address.modifier == X86_PLAIN)
        instr->address.modifier = X86_GOT_OFFSET;
}

static const MirInstr *definition_with_got(const Rewriter *rewriter, Reg reg) {
    uint32_t constant = rewriter->mir->virtuals.items[reg].constant;
    const MirInstr *definition = constant ? &rewriter->mir->constants.items[constant - 1] : NULL;
    return definition && needs_got(definition) ? definition : NULL;
}

static MirInstr define_copy(Rewriter *rewriter, Reg constant, IrLocation location) {
    MirInstr instr = *definition_with_got(rewriter, constant);
    instr.operands[0].reg = mir_new_reg(rewriter->mir, rewriter->mir->virtuals.items[constant].class);
    instr.location = location;
    return instr;
}

// The nearest dominator that runs far less often, or else the block itself. Its end must be reached on every way out.
static Block block_outside_loop(const Rewriter *rewriter, Block block) {
    float frequency = mir_block(rewriter->mir, block)->frequency;
    Block above = block;
    for (unsigned i = 0; i < LONGEST_CLIMB && above != ENTRY_BLOCK; i++) {
        above = rewriter->tree.nodes[above].parent;
        const MirBlock *candidate = mir_block(rewriter->mir, above);
        bool has_side_exit = mir_terminator(candidate)->op == MIR_JUMP && candidate->successors.count > 1;
        if (2 * candidate->frequency < frequency && !has_side_exit)
            return above;
    }
    return block;
}

static void emit_with_got(Rewriter *rewriter, Block block, MirInstr instr) {
    if (needs_got(&instr))
        add_got(rewriter, &instr);
    Reg got = x86_selector(rewriter->selector)->got;
    if (got && !(instr.flags & MIR_HAS_LIST) && (instr.operands[MIR_BASE].reg == got || instr.operands[1].reg == got))
        rewriter->dominator =
            rewriter->dominator ? ir_common_dominator(&rewriter->tree, rewriter->dominator, block) : block;
    rewriter->clock += instr.flags & MIR_CALLS ? LONGEST_REUSE + 1 : 1;
    *mir_emit(rewriter->mir) = instr;
}

// General registers are too scarce to keep an address through a loop.
static Reg register_for(Rewriter *rewriter, Block block, Reg reg, IrLocation location) {
    MirFunction *mir = rewriter->mir;
    if (!definition_with_got(rewriter, reg))
        return reg;
    MirVirtual constant = mir->virtuals.items[reg];
    Block home = constant.class == CLASS_INT32 ? block : block_outside_loop(rewriter, block);
    if (home != block) {
        MapValue *hoisted = map_slot(mir->arena, &rewriter->hoisted_regs, pair_key(constant.constant, home));
        if (!hoisted->number) {
            MirInstr definition = define_copy(rewriter, reg, NO_LOCATION);
            VEC_PUSH(mir->arena, rewriter->hoisted[home], definition);
            hoisted->number = definition.operands[0].reg;
        }
        return (Reg)hoisted->number;
    }
    Copy *copy = &rewriter->copies[constant.constant - 1];
    if (!copy->reg || rewriter->clock - copy->last_use > LONGEST_REUSE) {
        MirInstr definition = define_copy(rewriter, reg, location);
        emit_with_got(rewriter, block, definition);
        copy->reg = definition.operands[0].reg;
    }
    copy->last_use = rewriter->clock;
    return copy->reg;
}

static void serve_successors(Rewriter *rewriter, Block number, IrLocation location) {
    VEC_EACH (IrEdge, edge, mir_block(rewriter->mir, number)->successors) {
        const MirBlock *target = mir_block(rewriter->mir, edge->block);
        for (uint32_t i = 0; i < target->phi_count; i++) {
            Reg *argument = &target->phis[i].arguments[edge->index];
            *argument = register_for(rewriter, number, *argument, location);
        }
    }
    VEC_EACH (MirInstr, definition, rewriter->hoisted[number])
        emit_with_got(rewriter, number, *definition);
}

static void rewrite_block(Rewriter *rewriter, Block number) {
    MirBlock *block = mir_block(rewriter->mir, number);
    rewriter->clock += LONGEST_REUSE + 1;
    MIR_EACH_INSTR (instr, block) {
        if (instr == mir_terminator(block))
            serve_successors(rewriter, number, instr->location);
        MIR_EACH_OPERAND (operand, rewriter->mir, instr)
            if (operand->role == MIR_USE)
                operand->reg = register_for(rewriter, number, operand->reg, instr->location);
        emit_with_got(rewriter, number, *instr);
    }
    mir_close_block(rewriter->mir, block);
}

static Block cheapest_dominator(const Rewriter *rewriter, Block block) {
    Block best = block;
    while (block != ENTRY_BLOCK) {
        block = rewriter->tree.nodes[block].parent;
        if (1.25f * mir_block(rewriter->mir, block)->frequency < mir_block(rewriter->mir, best)->frequency)
            best = block;
    }
    return best;
}

// After the copies that take what the block was entered with.
static void define_got(Rewriter *rewriter, MirBlock *block) {
    uint32_t count = 0;
    while (block->instrs[count].op == MIR_COPY && !mir_is_virtual(block->instrs[count].operands[1]))
        count++;
    mir_emit_all(rewriter->mir, block->instrs, count);
    *mir_emit(rewriter->mir) = make_def(X86_ADD_GOT, 4, x86_got(rewriter->selector));
    mir_emit_all(rewriter->mir, block->instrs + count, block->count - count);
    mir_close_block(rewriter->mir, block);
}

static bool block_needs_rewriting(const Rewriter *rewriter, Block number) {
    const MirBlock *block = mir_block(rewriter->mir, number);
    Reg got = x86_selector(rewriter->selector)->got;
    MIR_EACH_INSTR (instr, block) {
        if (needs_got(instr))
            return true;
        MIR_EACH_OPERAND (operand, rewriter->mir, instr)
            if (mir_is_virtual(*operand) && (operand->reg == got || definition_with_got(rewriter, operand->reg)))
                return true;
    }
    VEC_EACH (IrEdge, edge, block->successors) {
        const MirBlock *target = mir_block(rewriter->mir, edge->block);
        for (uint32_t i = 0; i < target->phi_count; i++)
            if (definition_with_got(rewriter, target->phis[i].arguments[edge->index]))
                return true;
    }
    return rewriter->hoisted && rewriter->hoisted[number].count;
}

// Goes backward, so that a block is rewritten after those that it computes constants for.
void x86_address_through_got(Selector *selector) {
    MirFunction *mir = selector->mir;
    Rewriter rewriter = {.selector = selector, .mir = mir};
    for (uint32_t i = mir->order.count; i-- > 0;) {
        if (!block_needs_rewriting(&rewriter, mir->order.items[i]))
            continue;
        if (!rewriter.hoisted) {
            rewriter.tree = ir_dominators(mir->ir, mir->arena);
            rewriter.copies = NEW_ARRAY(mir->arena, Copy, mir->constants.count);
            rewriter.hoisted = NEW_ARRAY(mir->arena, InstrVec, mir->blocks.count);
        }
        rewrite_block(&rewriter, mir->order.items[i]);
    }
    if (rewriter.dominator)
        define_got(&rewriter, mir_block(mir, cheapest_dominator(&rewriter, rewriter.dominator)));
}
