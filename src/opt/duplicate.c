#include "opt/duplicate.h"

#include "ir/debug_layer.h"

bool can_duplicate_block(const IrFunction *function, Block block) {
    const IrBlock *holder = ir_block(function, block);
    IrOp end = ir_op(function, holder->last);
    if (block == ENTRY_BLOCK || holder->is_pinned || holder->label || end == IR_INDIRECT_JUMP || end == IR_ASM_GOTO ||
        end == IR_CATCH || function->calls_returns_twice)
        return false;
    if (ir_may_contain(function, IR_ASM))
        IR_EACH_INSTR (value, function, block)
            if (ir_op(function, value) == IR_ASM &&
                ir_asm_may_define_label(function->asms.items[ir_instr(function, value)->aux]))
                return false;
    return true;
}

static void extend_with_zeros(Arena *arena, IndexVec *vec, uint32_t count) {
    VEC_RESERVE(arena, *vec, count);
    memset(vec->items + vec->count, 0, (count - vec->count) * sizeof *vec->items);
    vec->count = count;
}

static void copy_instrs(Duplicator *duplicator, Block block, Block copy, bool ends_in_jump) {
    IrFunction *function = duplicator->optimizer->function;
    IR_EACH_INSTR (value, function, block) {
        IrInstr instr = *ir_instr(function, value);
        if (ends_in_jump && !instr.next)
            instr = (IrInstr){.op = IR_JUMP};
        if (instr.op == IR_PHI)
            instr.count = instr.aux = 0;
        ir_unshare_list(function, &instr);
        if (instr.op == IR_SWITCH || instr.op == IR_TABLE_JUMP)
            instr.aux = ir_copy_cases(function, &function->switches.items[instr.aux]);
        Value twin = ir_insert(function, &instr, copy, NO_VALUE, function->locations[value]);
        extend_with_zeros(duplicator->optimizer->scratch, &duplicator->family, function->instr_count);
        Value *family = duplicator->family.items;
        if (instr.type != IR_VOID)
            family[twin] = family[value] = family[value] ? family[value] : value;
    }
}

// Twins have their phis in the same order.
static void copy_phi_operands(IrFunction *function, IrEdge model, Block twin, uint32_t index) {
    Value twin_phi = ir_block(function, twin)->first;
    IR_EACH_PHI (phi, function, model.block) {
        ir_instr(function, twin_phi)->list[index] = ir_instr(function, phi)->list[model.index];
        twin_phi = ir_instr(function, twin_phi)->next;
    }
}

void add_twin_edge(IrFunction *function, Block from, IrEdge model, Block twin) {
    copy_phi_operands(function, model, twin, ir_add_edge(function, from, twin));
    VEC_LAST(ir_block(function, from)->successors).probability = model.probability;
}

void duplicate_blocks(Duplicator *duplicator, const Block *blocks, uint32_t count, Block *copies) {
    IrFunction *function = duplicator->optimizer->function;
    extend_with_zeros(duplicator->optimizer->scratch, &duplicator->latest, function->blocks.count);
    Block *latest = duplicator->latest.items;
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = latest[blocks[i]] = ir_add_block(function);
        copy_instrs(duplicator, blocks[i], copies[i], false);
    }
    for (uint32_t i = 0; i < count; i++)
        VEC_EACH (const IrEdge, edge, ir_block(function, blocks[i])->successors)
            add_twin_edge(function, copies[i], *edge, latest[edge->block] ? latest[edge->block] : edge->block);
    for (uint32_t i = 0; i < count; i++)
        latest[blocks[i]] = NO_BLOCK;
}

Block duplicate_toward(Duplicator *duplicator, Block block, uint32_t successor) {
    IrFunction *function = duplicator->optimizer->function;
    Block copy = ir_add_block(function);
    IrEdge edge = ir_block(function, block)->successors.items[successor];
    edge.probability = 1;
    copy_instrs(duplicator, block, copy, true);
    add_twin_edge(function, copy, edge, edge.block);
    return copy;
}

void redirect_to_twin(IrFunction *function, Block from, uint32_t successor, Block twin) {
    add_twin_edge(function, from, ir_block(function, from)->successors.items[successor], twin);
    ir_remove_edge(function, from, successor);
}

// A member of a family, or one operand that names a member.
typedef struct Mention {
    struct Mention *next;
    Value instr;
    uint32_t operand;
} Mention;

#define IS_MEMBER UINT32_MAX

static void add_mention(Arena *arena, Mention **list, Value instr, uint32_t operand) {
    *list = arena_copy(arena, &(Mention){*list, instr, operand}, sizeof(Mention));
}

// By the first of each family.
static Mention **find_mentions(const Duplicator *duplicator, const IrOrder *order) {
    const IrFunction *function = duplicator->optimizer->function;
    Arena *scratch = duplicator->optimizer->scratch;
    const Value *family = duplicator->family.items;
    Mention **mentions = NEW_ARRAY(scratch, Mention *, function->instr_count);
    for (uint32_t i = 0; i < order->count; i++) {
        IR_EACH_INSTR (value, function, order->blocks[i]) {
            const IrInstr *instr = ir_instr(function, value);
            if (family[value])
                add_mention(scratch, &mentions[family[value]], value, IS_MEMBER);
            IR_EACH_OPERAND (operand, instr)
                if (family[*operand])
                    add_mention(scratch, &mentions[family[*operand]], value, (uint32_t)(operand - ir_operands(instr)));
        }
    }
    return mentions;
}

static void repair_family(Ssa *ssa, IrType type, const Mention *mentions) {
    IrFunction *function = ssa->function;
    ssa_begin(ssa, type);
    for (const Mention *mention = mentions; mention; mention = mention->next)
        if (mention->operand == IS_MEMBER)
            ssa_assign(ssa, ir_instr(function, mention->instr)->block, mention->instr);
    for (const Mention *mention = mentions; mention; mention = mention->next) {
        if (mention->operand == IS_MEMBER)
            continue;
        // A use that shares its block with a member comes after it.
        Block block = ir_instr(function, mention->instr)->block;
        if (ir_op(function, mention->instr) == IR_PHI)
            block = ir_predecessor(function, block, mention->operand);
        Value value = ssa_value_at_end(ssa, block);
        ir_operands(ir_instr(function, mention->instr))[mention->operand] = value;
    }
}

// To a debugger too, the family's first member stands for whichever ran last.
static void describe_family(DebugLayer *layer, Ssa *ssa, Value first, const Mention *mentions) {
    IrFunction *function = ssa->function;
    DebugValue key = debug_make_varying(function, first);
    if (!key)
        return;
    for (const Mention *mention = mentions; mention; mention = mention->next)
        if (mention->operand == IS_MEMBER)
            debug_bind_at_start(layer, ir_instr(function, mention->instr)->block, key,
                                debug_track(function, mention->instr));
    debug_bind_at_joins(layer, ssa, key);
}

// Members in unreachable blocks are still named by uses that stand for their family, so they must not become undefined
// before those are repaired.
void repair_ssa(Duplicator *duplicator) {
    Optimizer *optimizer = duplicator->optimizer;
    IrFunction *function = optimizer->function;
    if (!duplicator->family.count)
        return;
    ir_apply_forwards(function);
    extend_with_zeros(optimizer->scratch, &duplicator->family, function->instr_count);
    const IrDominators *tree = opt_dominators(optimizer);
    Mention **mentions = find_mentions(duplicator, &tree->order);
    Ssa ssa = ssa_new(function, tree, optimizer->scratch);
    DebugLayer layer = {.function = function, .arena = optimizer->scratch};
    for (Value first = 1; first < duplicator->family.count; first++) {
        if (!mentions[first])
            continue;
        repair_family(&ssa, ir_type_of(function, first), mentions[first]);
        describe_family(&layer, &ssa, first, mentions[first]);
    }
    debug_finish_layer(&layer, tree);
    ir_remove_blocks_outside(function, &tree->order);
    ir_apply_forwards(function);
    duplicator->family.count = 0;
}
