#include "ir/verify.h"

#include "ir/dominators.h"
#include "support/context.h"
#include "support/diagnostics.h"

typedef struct {
    const IrFunction *function;
    const char *after;
    IrReject *reject; // Null for a function that hone has made itself.
    const void *client;
    IrDominators tree;
    uint32_t *position; // By value: its place in its block, from 1.
    Block block;
    Value value;
} Verifier;

static void require(const Verifier *verifier, bool holds, const char *what) {
    if (!holds && verifier->reject)
        verifier->reject(verifier->client, what);
    if (!holds)
        internal_error(verifier->function->module->context, "bad IR after %s, at %%%u (%s) in b%u: %s", verifier->after,
                       verifier->value, ir_ops[ir_op(verifier->function, verifier->value)].name, verifier->block, what);
}

static bool successor_count_fits(IrOp op, uint32_t count) {
    switch (op) {
    case IR_JUMP:
        return count == 1;
    case IR_BRANCH:
    case IR_CATCH:
        return count == 2;
    case IR_RETURN:
    case IR_UNREACHABLE:
        return count == 0;
    default:
        return op == IR_INDIRECT_JUMP || count > 0;
    }
}

static void verify_edges(const Verifier *verifier, const IrEdgeVec *edges, bool are_successors) {
    for (uint32_t i = 0; i < edges->count; i++) {
        IrEdge edge = edges->items[i];
        const IrBlock *other = ir_block(verifier->function, edge.block);
        const IrEdgeVec *back = are_successors ? &other->predecessors : &other->successors;
        require(verifier, other->first, "an edge leads to a removed block");
        require(verifier,
                edge.index < back->count && back->items[edge.index].block == verifier->block &&
                    back->items[edge.index].index == i,
                "an edge's two ends disagree");
    }
}

static void verify_structure(Verifier *verifier) {
    const IrFunction *function = verifier->function;
    const IrBlock *holder = ir_block(function, verifier->block);
    Value previous = NO_VALUE;
    IR_EACH_INSTR (value, function, verifier->block) {
        const IrInstr *instr = ir_instr(function, value);
        IrOp before = ir_op(function, previous);
        verifier->value = value;
        verifier->position[value] = verifier->position[previous] + 1;
        require(verifier, instr->block == verifier->block && instr->previous == previous, "its links are broken");
        require(verifier, instr->op >= IR_PARAM, "it belongs in no block");
        require(verifier, ir_op_is(instr->op, OP_ENDS_BLOCK) == (value == holder->last), "one terminator ends a block");
        require(verifier, instr->op != IR_PHI || !previous || before == IR_PHI, "phis open a block");
        require(verifier,
                instr->op != IR_PARAM || (verifier->block == ENTRY_BLOCK && (!previous || before == IR_PARAM)),
                "parameters open the entry block");
        require(verifier, instr->op != IR_RESULT || before == IR_RESULT || previous == ir_arg(function, value, 0),
                "results follow their tuple");
        previous = value;
    }
    require(verifier, successor_count_fits(ir_op(function, holder->last), holder->successors.count),
            "wrong number of successors");
    require(verifier, verifier->block != ENTRY_BLOCK || !holder->predecessors.count, "the entry has a predecessor");
    verify_edges(verifier, &holder->successors, true);
    verify_edges(verifier, &holder->predecessors, false);
}

static bool list_matches(const IrFunction *function, const Value *values, uint32_t count, const IrParam *params,
                         uint32_t param_count) {
    for (uint32_t i = 0; i < MIN(count, param_count); i++)
        if (ir_type_of(function, values[i]) != params[i].type)
            return false;
    return count == param_count;
}

static bool conversion_fits(IrOp op, IrType from, IrType to) {
    if (op != IR_BITCAST && ir_is_vector(from))
        return ir_lane_count(from) == ir_lane_count(to) &&
               conversion_fits(op, ir_element_type(from), ir_element_type(to));
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return ir_is_integer(from) && ir_is_integer(to) && (op == IR_TRUNC ? to < from : to > from);
    case IR_BITCAST:
        return from != to && ir_type_size(from) == ir_type_size(to);
    case IR_SITOF:
    case IR_UITOF:
        return ir_is_integer(from) && ir_is_float(to);
    case IR_FTOSI:
    case IR_FTOUI:
        return ir_is_float(from) && ir_is_integer(to);
    default:
        return ir_is_float(from) && ir_is_float(to) && from != to;
    }
}

static bool arithmetic_fits(const IrFunction *function, const IrInstr *instr, IrType a, IrType b) {
    IrOp op = instr->op;
    if (op >= IR_ZEXT)
        return conversion_fits(op, a, instr->type);
    if (op == IR_SELECT)
        return a == IR_TRUTH && b == instr->type && ir_type_of(function, instr->third) == b;
    if (op == IR_PTRADD)
        return ir_is_pointer(a) && a == instr->type && b == function->module->size_type;
    if (ir_gives_truth(op))
        return a == b && !ir_is_vector(a) && instr->type == IR_TRUTH && ir_is_float(a) == (op == IR_FCMP);
    bool has_right_class = op >= IR_FADD ? ir_is_float(ir_element_type(a)) : ir_is_integer(ir_element_type(a));
    return has_right_class && a == instr->type &&
           (ir_ops[op].operand_count == 1 || b == (ir_is_shift(op) && !ir_is_vector(b) ? IR_I32 : a));
}

static bool vector_operation_fits(const IrFunction *function, const IrInstr *instr, IrType a, IrType b) {
    IrType type = instr->type;
    IrType c = ir_operand_count(instr) == 3 ? ir_type_of(function, instr->third) : IR_VOID;
    IrType element = ir_element_type(type);
    bool is_of_integers = ir_is_vector(a) && ir_is_integer(element) && ir_is_integer(ir_element_type(a));
    switch (instr->op) {
    case IR_FROUND:
        return ir_is_float(element) && a == type;
    case IR_FMA:
        return ir_is_float(element) && a == type && b == type && c == type;
    case IR_NARROW:
        return is_of_integers && a == type + 1 && instr->aux <= IR_UNSIGNED_TO_UNSIGNED;
    case IR_MASK:
        return ir_is_vector(a) && a == b && type == ir_mask_type(a);
    case IR_BLEND:
        return ir_is_vector(type) && a == ir_mask_type(type) && b == type && c == type;
    case IR_SPLAT:
        return ir_is_vector(type) && a == element;
    case IR_EXTRACT:
        return ir_element_type(a) == element && type < a && instr->aux < ir_lane_count(a) &&
               instr->aux % ir_lane_count(type) == 0;
    case IR_INSERT:
        return ir_is_vector(type) && a == type && b == element && instr->aux < ir_lane_count(type);
    case IR_CONCAT:
        return ir_is_vector(type) && a == b && a == ir_half_vector(type);
    case IR_SHUFFLE:
        return ir_is_vector(type) && a == type && b == type && ir_is_integer(ir_element_type(c)) &&
               ir_lane_count(c) == ir_lane_count(type);
    case IR_REDUCE:
        return ir_is_vector(a) && ir_element_type(a) == type && instr->aux <= IR_UMAX &&
               ir_op_is(instr->aux, OP_COMMUTES);
    case IR_SDOT:
    case IR_UDOT:
    case IR_USAD:
        return is_of_integers && a == b && ir_type_size(a) == ir_type_size(type) && ir_element_type(a) < element;
    default:
        return is_of_integers && a == type && (instr->op == IR_ABS || b == type);
    }
}

static bool cases_fit(const IrFunction *function, const IrInstr *instr) {
    if (instr->aux >= function->switches.count)
        return false;
    const IrCaseVec *cases = &function->switches.items[instr->aux];
    VEC_EACH (const IrCase, each, *cases)
        if (each->low > each->high || (each != cases->items && each[-1].high >= each->low) ||
            each->successor >= ir_block(function, instr->block)->successors.count)
            return false;
    return true;
}

static bool types_fit(const IrFunction *function, const IrInstr *instr) {
    const IrSignature *own = ir_signature(function, function->signature);
    uint32_t count = ir_operand_count(instr);
    IrType a = count > 0 ? ir_type_of(function, ir_operands(instr)[0]) : IR_VOID;
    IrType b = count > 1 ? ir_type_of(function, ir_operands(instr)[1]) : IR_VOID;
    switch (instr->op) {
    case IR_PARAM:
        return instr->aux < own->param_count && own->params[instr->aux].type == instr->type;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC_UPDATE:
    case IR_ATOMIC_CAS:
        return ir_is_pointer(a);
    case IR_COPY:
    case IR_FILL:
        return ir_is_pointer(a) && b == (instr->op == IR_FILL ? IR_I8 : a) &&
               ir_type_of(function, instr->third) == function->module->size_type;
    case IR_CALL:
        return ir_is_pointer(a) &&
               list_matches(function, instr->list + 1, count - 1, ir_signature(function, instr->aux)->params,
                            ir_signature(function, instr->aux)->param_count);
    case IR_RETURN:
        return list_matches(function, instr->list, count, own->results, own->result_count);
    case IR_BRANCH:
        return a == IR_TRUTH;
    case IR_SWITCH:
    case IR_TABLE_JUMP:
        return ir_is_word(a) && cases_fit(function, instr);
    default:
        if (instr->op >= IR_FMA && instr->op <= IR_USAD)
            return vector_operation_fits(function, instr, a, b);
        return instr->op < IR_ADD || instr->op > IR_FCONVERT || arithmetic_fits(function, instr, a, b);
    }
}

// `block` and `position` say where the operand is needed.
static void verify_operand(const Verifier *verifier, Value operand, Block block, uint32_t position) {
    const IrFunction *function = verifier->function;
    require(verifier, operand && operand < function->instr_count, "an operand is missing");
    operand = ir_resolve(function, operand);
    const IrInstr *source = ir_instr(function, operand);
    require(verifier, source->op != IR_NOP && source->type != IR_VOID, "an operand is deleted or has no value");
    require(verifier, source->op != IR_SLOT || !function->slots.items[source->address.base].is_unused,
            "it names an unused slot");
    if (ir_op_is(source->op, OP_FLOATS) || verifier->tree.order.position[block] == IR_UNREACHED)
        return;
    require(verifier,
            source->block == block ? verifier->position[operand] < position
                                   : ir_dominates(&verifier->tree, source->block, block),
            "an operand does not dominate its use");
}

static void verify_instr(const Verifier *verifier) {
    const IrFunction *function = verifier->function;
    const IrInstr *instr = ir_instr(function, verifier->value);
    if (instr->op != IR_PHI) {
        IR_EACH_OPERAND (operand, instr)
            verify_operand(verifier, *operand, instr->block, verifier->position[verifier->value]);
        require(verifier, types_fit(function, instr), "its types do not fit");
        return;
    }
    require(verifier, instr->count == ir_block(function, instr->block)->predecessors.count,
            "a phi needs an operand for each predecessor");
    for (uint32_t i = 0; i < instr->count; i++) {
        verify_operand(verifier, instr->list[i], ir_predecessor(function, instr->block, i), UINT32_MAX);
        require(verifier, ir_type_of(function, instr->list[i]) == instr->type, "its types do not fit");
    }
}

static void verify(Verifier verifier) {
    const IrFunction *function = verifier.function;
    Arena *scratch = &function->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    verifier.position = NEW_ARRAY(scratch, uint32_t, function->instr_count);
    require(&verifier, ir_block(function, ENTRY_BLOCK)->first, "there is no entry block");
    IR_EACH_BLOCK (block, function) {
        verifier.block = block;
        verify_structure(&verifier);
    }
    verifier.tree = ir_dominators(function, scratch);
    IR_EACH_BLOCK (block, function) {
        verifier.block = block;
        IR_EACH_INSTR (value, function, block) {
            verifier.value = value;
            verify_instr(&verifier);
        }
    }
    arena_release(scratch, mark);
}

void ir_verify(const IrFunction *function, const char *after) {
    verify((Verifier){function, .after = after});
}

void ir_verify_input(const IrFunction *function, IrReject *reject, const void *client) {
    verify((Verifier){function, .reject = reject, .client = client});
}
