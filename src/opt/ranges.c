// Value ranges: uses what the branches above an instruction say of its operands.
//
//     if (x > 10) { if (x > 5) ... }    =>    the inner test is true
//     if (i >= 0) a[i / 4]              =>    an unsigned division and a zero extension
//
// It also marks arithmetic that cannot wrap, for the loop passes and the fold rules to use.
#include "opt/facts.h"
#include "opt/passes.h"

enum { WIDEST_TRACKED_PHI = 4 };

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    Range *incoming;   // By phi: the union of its operands on the edges walked so far.
    uint8_t *arrivals; // By block: how many those are.
    bool changed;
} Refiner;

static bool is_tracked_join(const IrFunction *function, Block block) {
    return ir_block(function, block)->predecessors.count <= WIDEST_TRACKED_PHI &&
           ir_op(function, ir_block(function, block)->first) == IR_PHI;
}

// On an edge, a phi's operand may be known better than anywhere else, as in `if (x > 255) x = 255`.
static void record_phi_operands(Refiner *refiner, Facts *facts, Block block) {
    const IrFunction *function = refiner->function;
    const IrEdgeVec *edges = &ir_block(function, block)->successors;
    for (uint32_t i = 0; i < edges->count; i++) {
        IrEdge edge = edges->items[i];
        if (!is_tracked_join(function, edge.block) ||
            facts->tree->nodes[edge.block].enter <= facts->tree->nodes[block].enter)
            continue;
        uint32_t mark = facts_mark(facts);
        facts_take_edge(facts, block, i);
        bool is_first = refiner->arrivals[edge.block]++ == 0;
        IR_EACH_PHI (phi, function, edge.block) {
            if (!ir_is_word(ir_type_of(function, phi)))
                continue;
            Range range = facts_range(facts, ir_instr(function, phi)->list[edge.index]);
            refiner->incoming[phi] = is_first ? range : range_unite(refiner->incoming[phi], range);
        }
        facts_retract(facts, mark);
    }
}

static Value refine_arithmetic(Facts *facts, IrBuilder *builder, Value value) {
    IrFunction *function = facts->function;
    IrInstr instr = *ir_instr(function, value);
    Range a = facts_range(facts, instr.arg[0]);
    if (instr.op == IR_SEXT) {
        IrInstr extension = {.op = IR_ZEXT, .type = instr.type, .flags = IR_NONNEGATIVE, .arg = {instr.arg[0]}};
        return a.least >= 0 ? ir_build(builder, extension) : NO_VALUE;
    }
    Range b = facts_range(facts, instr.arg[1]);
    unsigned flags = instr.flags;
    switch (instr.op) {
    case IR_SDIV:
    case IR_SREM:
        if (a.least < 0 || b.least < 0)
            return NO_VALUE;
        return ir_binary_flagged(builder, instr.op == IR_SDIV ? IR_UDIV : IR_UREM, flags, instr.arg[0], instr.arg[1]);
    case IR_UDIV:
    case IR_UREM:
        if (a.unsigned_greatest >= b.unsigned_least)
            return NO_VALUE;
        return instr.op == IR_UREM ? instr.arg[0] : ir_int(function, instr.type, 0);
    case IR_AND:
        return b.least == b.greatest && is_power_of_two(b.unsigned_least + 1) && a.unsigned_greatest <= b.unsigned_least
                   ? instr.arg[0]
                   : NO_VALUE;
    default:
        range_of_operation(instr.op, &flags, a, b, ir_type_bits(instr.type));
        ir_instr(function, value)->flags = (uint16_t)flags;
        return NO_VALUE;
    }
}

static Value refine(Facts *facts, Value value) {
    IrFunction *function = facts->function;
    const IrInstr *instr = ir_instr(function, value);
    IrBuilder builder = ir_builder_before(function, value);
    Verdict verdict;
    switch (instr->op) {
    case IR_CMP:
        verdict = facts_decide(facts, value);
        return verdict == IS_UNKNOWN ? NO_VALUE : ir_int(function, IR_TRUTH, verdict);
    case IR_SELECT:
        verdict = facts_decide(facts, instr->arg[0]);
        return verdict == IS_UNKNOWN ? NO_VALUE : instr->operands[verdict == IS_TRUE ? 1 : 2];
    case IR_SEXT:
    case IR_ADD:
    case IR_SDIV:
    case IR_SREM:
    case IR_UDIV:
    case IR_UREM:
    case IR_AND:
        return ir_is_word(instr->type) ? refine_arithmetic(facts, &builder, value) : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

// Where an integer is known to be one number, it is that constant.
static void substitute_constants(Refiner *refiner, Facts *facts, Value value) {
    IrFunction *function = refiner->function;
    for (uint32_t i = 0; i < ir_operand_count(ir_instr(function, value)); i++) {
        Value operand = ir_resolve(function, ir_operands(ir_instr(function, value))[i]);
        uint32_t index = operand < facts->value_count ? facts->range_index[operand] : 0;
        if (!index || facts->ranges.items[index].least != facts->ranges.items[index].greatest ||
            !ir_is_integer(ir_type_of(function, operand)))
            continue;
        Value constant = ir_int(function, ir_type_of(function, operand), facts->ranges.items[index].least);
        ir_operands(ir_instr(function, value))[i] = constant;
        refiner->changed = true;
    }
}

// Cases that the value cannot take go; if the rest cover all that it can, so does the default.
static void trim_switch(Refiner *refiner, Facts *facts, IrInstr *terminator) {
    IrCaseVec *cases = &refiner->function->switches.items[terminator->aux];
    Range range = facts_range(facts, terminator->arg[0]);
    uint64_t covered = 0;
    uint32_t kept = 0;
    VEC_EACH (const IrCase, each, *cases) {
        IrCase trimmed = {MAX(each->low, range.least), MIN(each->high, range.greatest), each->successor};
        if (trimmed.low <= trimmed.high) {
            cases->items[kept++] = trimmed;
            covered += (uint64_t)trimmed.high - (uint64_t)trimmed.low + 1;
        }
    }
    cases->count = kept;
    if (covered && covered - 1 == (uint64_t)range.greatest - (uint64_t)range.least)
        terminator->flags |= IR_EXHAUSTIVE;
}

static void refine_block(void *client, Facts *facts, Block block) {
    Refiner *refiner = client;
    IrFunction *function = refiner->function;
    bool knows_phis = refiner->arrivals[block] == ir_block(function, block)->predecessors.count;
    IR_EACH_INSTR (value, function, block) {
        if (ir_op(function, value) == IR_PHI) {
            if (knows_phis && ir_is_word(ir_type_of(function, value)))
                facts_set_range(facts, value, refiner->incoming[value]);
            continue;
        }
        substitute_constants(refiner, facts, value);
        facts_pass_instr(facts, ir_instr(function, value));
        Value better = refine(facts, value);
        if (better) {
            if (ir_op(function, value) == IR_CMP)
                opt_remark(refiner->optimizer, REMARK_OPTIMIZED, value, "removed a comparison that is always %s here",
                           ir_is_int(function, better, 0) ? "false" : "true");
            ir_replace(function, value, better);
            refiner->changed = true;
        }
    }
    // A test that was computed further up may be decided only here.
    IrInstr *terminator = ir_terminator(function, block);
    uint32_t taken;
    if (terminator->op == IR_SWITCH) {
        trim_switch(refiner, facts, terminator);
    } else if (terminator->op == IR_BRANCH &&
               ir_instr(function, ir_resolve(function, terminator->arg[0]))->block != block &&
               facts_decide_successor(facts, block, &taken)) {
        Value truth = ir_int(function, IR_TRUTH, taken == 0);
        ir_terminator(function, block)->arg[0] = truth;
        refiner->changed = true;
    }
    record_phi_operands(refiner, facts, block);
}

bool refine_by_ranges(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    Refiner refiner = {optimizer, function,
                       .incoming = NEW_UNSET_ARRAY(optimizer->scratch, Range, function->instr_count)};
    refiner.arrivals = NEW_ARRAY(optimizer->scratch, uint8_t, function->blocks.count);
    walk_with_facts(optimizer, refine_block, &refiner);
    return refiner.changed;
}
