// Simplification: one walk down the dominator tree that folds each instruction, merges those that compute the same
// value, collapses needless phis, and drops the edges and blocks that constants rule out.
#include "ir/alias.h"
#include "ir/fold.h"
#include "ir/value_table.h"
#include "opt/constant_data.h"
#include "opt/library_calls.h"
#include "opt/passes.h"
#include "opt/questions.h"

// How many earlier phis of a block, and earlier calls that read nothing, are searched for an equal one.
enum { PHIS_SEARCHED = 8, CALLS_SEARCHED = 16 };

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const IrDominators *tree; // Removing edges only adds to dominance, so it stays true.
    ValueTable values;
    IndexVec calls;
    bool changed;
} Simplifier;

static void replace(Simplifier *simplifier, Value value, Value replacement) {
    ir_replace(simplifier->function, value, replacement);
    simplifier->changed = true;
}

static bool same_lists(const IrFunction *function, const IrInstr *a, const IrInstr *b) {
    if (a->op != b->op || a->type != b->type || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (ir_resolve(function, a->list[i]) != ir_resolve(function, b->list[i]))
            return false;
    return true;
}

// The one value that the phi gives, apart from itself and from undefined ones.
static Value sole_operand(const Simplifier *simplifier, Value phi) {
    IrFunction *function = simplifier->function;
    const IrInstr *instr = ir_instr(function, phi);
    Value sole = NO_VALUE;
    bool has_undefined = false;
    for (uint32_t i = 0; i < instr->count; i++) {
        Value operand = ir_resolve(function, instr->list[i]);
        if (ir_op(function, operand) == IR_UNDEF)
            has_undefined = true;
        else if (operand != phi && sole && operand != sole)
            return NO_VALUE;
        else if (operand != phi)
            sole = operand;
    }
    if (!sole)
        return ir_undef(function, instr->type);
    Block home = ir_instr(function, sole)->block;
    if (!home)
        return sole;
    // A value from later in the walk comes round a cycle that nothing enters, and may depend on this phi.
    const IrDominatorNode *nodes = simplifier->tree->nodes;
    bool is_earlier = nodes[home].enter < nodes[instr->block].enter;
    return is_earlier && (!has_undefined || ir_dominates(simplifier->tree, home, instr->block)) ? sole : NO_VALUE;
}

static void simplify_phi(Simplifier *simplifier, Value phi) {
    const IrFunction *function = simplifier->function;
    Value same = sole_operand(simplifier, phi);
    Value other = ir_instr(function, phi)->previous;
    for (unsigned i = 0; i < PHIS_SEARCHED && other && !same; i++, other = ir_instr(function, other)->previous)
        if (same_lists(function, ir_instr(function, phi), ir_instr(function, other)))
            same = other;
    if (same)
        replace(simplifier, phi, same);
}

static Value earlier_equal_call(Simplifier *simplifier, Value call) {
    const IrFunction *function = simplifier->function;
    const IrInstr *instr = ir_instr(function, call);
    const IrSignature *signature = ir_signature(function, instr->aux);
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].flags & IR_BY_MEMORY)
            return NO_VALUE;
    for (uint32_t i = simplifier->calls.count; i-- > 0 && simplifier->calls.count - i <= CALLS_SEARCHED;) {
        const IrInstr *earlier = ir_instr(function, simplifier->calls.items[i]);
        if (same_lists(function, instr, earlier) && ir_dominates(simplifier->tree, earlier->block, instr->block))
            return simplifier->calls.items[i];
    }
    VEC_PUSH(simplifier->optimizer->scratch, simplifier->calls, call);
    return NO_VALUE;
}

// Says whether the rest of the block is gone.
static bool simplify_call(Simplifier *simplifier, IrBuilder *builder, Value call) {
    IrFunction *function = simplifier->function;
    IrInstr instr = *ir_instr(function, call);
    IrTraits traits = ir_call_traits(function, &instr);
    if (instr.flags & IR_CAUGHT)
        return false;
    if ((traits & IR_NO_RETURN) && instr.type != IR_TUPLE && ir_op(function, instr.next) != IR_UNREACHABLE) {
        ir_cut_block(function, instr.next);
        return simplifier->changed = true;
    }
    if ((traits & IR_STANDARD) && simplify_library_call(simplifier->optimizer, builder, call)) {
        simplifier->changed = true;
    } else if ((traits & IR_NO_READS) && (traits & IR_NO_WRITES) && instr.type != IR_VOID && instr.type != IR_TUPLE) {
        Value earlier = earlier_equal_call(simplifier, call);
        if (earlier)
            replace(simplifier, call, earlier);
    }
    return false;
}

// A copy or fill of one word is a plain access, which later passes see through.
static void simplify_block_operation(Simplifier *simplifier, IrBuilder *builder, Value value) {
    IrFunction *function = simplifier->function;
    IrInstr instr = *ir_instr(function, value);
    int64_t size;
    if (!ir_get_int(function, instr.third, &size))
        return;
    bool is_word = is_power_of_two((uint64_t)size) && (uint64_t)size <= ir_type_size(function->module->size_type);
    if (size != 0 && !is_word && !(instr.op == IR_COPY && instr.arg[0] == instr.arg[1] && is_plain_access(&instr)))
        return;
    if (is_word) {
        IrType type = ir_integer_type((uint64_t)size);
        Value word = instr.op == IR_COPY ? ir_load(builder, type, instr.arg[1], 0, 0, instr.flags)
                                         : ir_repeat_byte(builder, type, instr.arg[1]);
        ir_store(builder, instr.arg[0], 0, word, 0, instr.flags);
    }
    ir_remove(function, value);
    simplifier->changed = true;
}

static void simplify_terminator(Simplifier *simplifier, Block block) {
    IrFunction *function = simplifier->function;
    IrInstr *terminator = ir_terminator(function, block);
    uint32_t taken;
    if (ir_constant_successor(function, terminator, function->switches.items, &taken)) {
        ir_keep_only_successor(function, block, taken);
        simplifier->changed = true;
    } else if (terminator->op == IR_BRANCH && ir_op(function, terminator->arg[0]) == IR_XOR &&
               ir_is_int(function, ir_arg(function, terminator->arg[0], 1), 1)) {
        terminator->arg[0] = ir_arg(function, terminator->arg[0], 0);
        ir_swap_successors(function, block);
    }
}

static Value simplify_access(Simplifier *simplifier, Value value) {
    IrFunction *function = simplifier->function;
    IrInstr access = *ir_instr(function, value);
    ir_fold_address(function, &access);
    ir_instr(function, value)->bits = access.bits;
    if (access.op != IR_LOAD || ir_op(function, access.arg[0]) != IR_GLOBAL || !is_plain_access(&access))
        return NO_VALUE;
    return read_constant(function, access.arg[0], access.offset, access.type);
}

static void simplify_block(Simplifier *simplifier, Block block) {
    IrFunction *function = simplifier->function;
    IR_EACH_INSTR (value, function, block) {
        IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_PHI) {
            simplify_phi(simplifier, value);
            continue;
        }
        ir_resolve_operands(function, instr);
        IrBuilder builder = {function, block, value, function->locations[value], &simplifier->values};
        Value better = NO_VALUE;
        if (instr->op == IR_IS_CONSTANT || instr->op == IR_OBJECT_SIZE)
            better = answer_question_early(&builder, value);
        else if (ir_op_is(instr->op, OP_PURE))
            better = ir_rebuild(&builder, value);
        else if (instr->op == IR_LOAD || instr->op == IR_STORE)
            better = simplify_access(simplifier, value);
        else if (ir_op_is(instr->op, OP_ENDS_BLOCK))
            simplify_terminator(simplifier, block);
        else if (instr->op == IR_COPY || instr->op == IR_FILL)
            simplify_block_operation(simplifier, &builder, value);
        else if (instr->op == IR_CALL && simplify_call(simplifier, &builder, value))
            return;
        if (better && better != value)
            replace(simplifier, value, better);
    }
}

static bool is_entered(const Simplifier *simplifier, Block block) {
    VEC_EACH (const IrEdge, edge, ir_block(simplifier->function, block)->predecessors)
        if (!ir_dominates(simplifier->tree, block, edge->block))
            return true;
    return block == ENTRY_BLOCK;
}

bool simplify(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    const IrDominators *tree = opt_dominators(optimizer);
    Simplifier simplifier = {optimizer, function, tree, .values = value_table_new(function, tree, optimizer->scratch)};
    for (uint32_t i = 0; i < tree->order.count;) {
        Block block = tree->preorder[i];
        if (is_entered(&simplifier, block)) {
            simplify_block(&simplifier, block);
            i++;
            continue;
        }
        for (uint32_t end = tree->nodes[block].leave; i < end; i++)
            ir_remove_block(function, tree->preorder[i]);
    }
    // What comes round a loop was not yet simplified when its header was.
    for (uint32_t i = 0; i < tree->order.count && simplifier.changed; i++) {
        IR_EACH_PHI (phi, function, tree->preorder[i]) {
            Value sole = sole_operand(&simplifier, phi);
            if (sole)
                ir_replace(function, phi, sole);
        }
    }
    return simplifier.changed;
}
