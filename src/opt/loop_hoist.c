// Invariant motion: what gives the same value in every iteration is computed once, in the preheader.
//
// A hoisted value holds a register throughout the loop, and if there is none it is reloaded from the stack, which is
// no better than one instruction's work. So the invariants are found first, and then each is judged with the chain
// that it needs: it goes if it takes its operand's register, if registers are to spare, or if the chain is dear.
//
// Inner loops go first, and their preheaders belong to the loops around them, so a value moves as far as it pays.
#include "opt/loop_memory.h"
#include "opt/passes.h"
#include "target/target.h"

// A block must run this many times for each entry to the loop, or hoisting from it may well add work.
#define LEAST_RUNS_PER_ENTRY 1.5f
// With no register to spare: the instructions that an average iteration must save, beyond the reload.
#define LEAST_SAVING 0.45f
// A loop that calls this often in an iteration has only the registers that calls keep.
#define FREQUENT_CALLS 0.25f

enum {
    REGISTERS_FOR_TEMPORARIES = 3,
    CALL_KEEPS_ONE_REGISTER_IN = 3,
    COST_OF_SLOW_OPERATION = 2, // A load, a product or floating point: more than its one instruction says.
    HOISTED_SEARCHED = 16,      // For an equal one.
};

typedef struct {
    Block loop;      // The header of the loop that the other fields are about.
    uint8_t uses;    // Of a value from outside: how often the loop names it.
    uint8_t cost;    // Of an invariant, with the chain that it needs.
    bool is_movable; // An invariant that is still in the loop.
    bool is_chosen;  // To be hoisted.
} ValueFacts;

typedef struct {
    const Loop *loop;
    IrFunction *function;
    const float *frequencies;
    LoopMemory memory;
    ValueFacts *facts; // By value.
    IndexVec movable, hoisted;
    int32_t spare_registers[2]; // For integers, and for floats.
} Hoister;

static ValueFacts *facts_of(const Hoister *hoister, Value value) {
    ValueFacts *facts = &hoister->facts[value];
    if (facts->loop != hoister->loop->header)
        *facts = (ValueFacts){.loop = hoister->loop->header};
    return facts;
}

static int32_t *spare_registers_for(Hoister *hoister, Value value) {
    IrType type = ir_type_of(hoister->function, value);
    return &hoister->spare_registers[ir_is_float(type) || ir_is_vector(type)];
}

static bool may_hoist_load(Hoister *hoister, Value load) {
    const IrFunction *function = hoister->function;
    const IrInstr *instr = ir_instr(function, load);
    bool is_sure = is_certain(&hoister->memory, hoister->loop, load);
    if (!is_plain_access(instr) || (!is_sure && !ir_op_is(ir_op(function, instr->arg[0]), OP_FLOATS)))
        return false;
    const AliasOracle *oracle = loop_oracle(&hoister->memory);
    Place place = place_of(oracle, instr);
    if (!is_sure && !place_is_valid(oracle, &place))
        return false;
    IndexVec writers = loop_accesses(hoister->loop, &hoister->memory.writers);
    VEC_EACH (const Value, writer, writers) {
        if (!spend_questions(&hoister->memory, 1))
            return false;
        if (may_write_place(oracle, ir_instr(function, *writer), &place)) {
            remark_on_conflict(&hoister->memory, load, *writer);
            return false;
        }
    }
    return true;
}

static bool may_hoist_call(Hoister *hoister, Value call) {
    const IrFunction *function = hoister->function;
    const IrInstr *instr = ir_instr(function, call);
    IrTraits traits = ir_call_traits(function, instr);
    if (!is_certain(&hoister->memory, hoister->loop, call) || instr->type == IR_TUPLE ||
        (traits & (IR_CAUGHT | IR_RETURNS_FRESH)))
        return false;
    bool reads = !(traits & IR_NO_READS);
    const IrSignature *signature = ir_signature(function, instr->aux);
    for (uint32_t i = 0; i < signature->param_count; i++)
        reads |= (signature->params[i].flags & IR_BY_MEMORY) != 0;
    IndexVec writers = loop_accesses(hoister->loop, &hoister->memory.writers);
    if (!reads || !spend_questions(&hoister->memory, writers.count))
        return !reads;
    VEC_EACH (const Value, writer, writers)
        if (ir_has_effect(function, ir_instr(function, *writer)))
            return false;
    return true;
}

// Whether it depends on the rounding mode, and may raise a floating-point exception.
static bool is_float_arithmetic(IrOp op) {
    return (op >= IR_FADD && op <= IR_FDIV) || op == IR_FSQRT || (op >= IR_SITOF && op <= IR_FCONVERT);
}

// Its operands are invariant.
static bool may_hoist(Hoister *hoister, Value value) {
    const Loop *loop = hoister->loop;
    const IrFunction *function = hoister->function;
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op == IR_LOAD)
        return may_hoist_load(hoister, value);
    if (instr->op == IR_CALL)
        return may_hoist_call(hoister, value);
    if (!ir_op_is(instr->op, OP_PURE))
        return false;
    if (is_float_arithmetic(instr->op) || instr->op == IR_FMA || (instr->op == IR_FCMP && (instr->flags & IR_SIGNALS)))
        return !function->options.rounding_math &&
               (!function->options.trapping_math || ir_dominates(loop->tree, instr->block, loop->latch));
    return may_speculate(function, instr) || is_certain(&hoister->memory, loop, value);
}

static uint32_t work_of(const IrFunction *function, const IrInstr *instr) {
    bool is_slow =
        instr->op == IR_LOAD || instr->op == IR_MUL || instr->op == IR_THREAD_ADDRESS || is_float_arithmetic(instr->op);
    return is_slow ? COST_OF_SLOW_OPERATION : instr->op == IR_SEXT ? 1 : instr_cost(function, instr);
}

// Counts the registers that its operands hold throughout the loop, and notes whether it is invariant.
static void survey_instr(Hoister *hoister, Value value, bool runs_often) {
    const IrFunction *function = hoister->function;
    const IrInstr *instr = ir_instr(function, value);
    bool has_invariant_operands = runs_often;
    uint32_t cost = 0;
    IR_EACH_OPERAND (operand, instr) {
        *operand = ir_resolve(function, *operand);
        if (ir_op_is(ir_op(function, *operand), OP_FLOATS))
            continue;
        ValueFacts *facts = facts_of(hoister, *operand);
        if (!is_invariant(hoister->loop, *operand)) {
            has_invariant_operands &= facts->is_movable;
            cost += facts->cost;
        } else if (facts->uses < 2) {
            *spare_registers_for(hoister, *operand) -= ++facts->uses == 1;
        }
    }
    if (has_invariant_operands && may_hoist(hoister, value)) {
        facts_of(hoister, value)->is_movable = true;
        facts_of(hoister, value)->cost = (uint8_t)MIN(cost + work_of(function, instr), UINT8_MAX);
        VEC_PUSH(hoister->loop->optimizer->scratch, hoister->movable, value);
    }
}

static void survey_loop(Hoister *hoister) {
    const Loop *loop = hoister->loop;
    const IrFunction *function = hoister->function;
    const float *frequencies = hoister->frequencies;
    int32_t registers = loop->optimizer->context->target->costs.integer_registers;
    int32_t usable = loop->shape->is_innermost ? registers - REGISTERS_FOR_TEMPORARIES : 0;
    hoister->spare_registers[0] = hoister->spare_registers[1] = usable;
    hoister->movable.count = 0;
    float calls = 0;
    LOOP_EACH_BLOCK(block, loop) {
        if (!loop_owns(loop, block))
            continue;
        bool runs_often = frequencies[block] >= LEAST_RUNS_PER_ENTRY * frequencies[loop->preheader];
        IR_EACH_INSTR (value, function, block) {
            if (ir_op(function, value) == IR_PHI)
                *spare_registers_for(hoister, value) -= block == loop->header;
            else
                survey_instr(hoister, value, runs_often);
            if (ir_op(function, value) == IR_CALL)
                calls += frequencies[block];
        }
    }
    if (calls > FREQUENT_CALLS * frequencies[loop->header]) {
        hoister->spare_registers[0] -= usable - registers / CALL_KEEPS_ONE_REGISTER_IN;
        hoister->spare_registers[1] = 0;
    }
}

// Its users take it in for nothing: as the flags of a branch, as part of a register, or as the scale of an index.
static bool is_free(const Hoister *hoister, const IrInstr *instr) {
    const IrFunction *function = hoister->function;
    int64_t count;
    if (instr->op == IR_SHL && instr->type == function->module->size_type &&
        ir_get_int(function, instr->arg[1], &count))
        return (uint64_t)count <= floor_log2(hoister->loop->optimizer->context->target->costs.largest_index_scale);
    return ir_gives_truth(instr->op) || instr->op == IR_TRUNC;
}

// Whether the loop needs one of the operands for nothing else.
static bool frees_a_register(const Hoister *hoister, const IrInstr *instr) {
    IR_EACH_OPERAND (operand, instr)
        if (facts_of(hoister, *operand)->uses == 1)
            return hoister->loop->shape->is_innermost;
    return false;
}

static bool is_worth_hoisting(Hoister *hoister, Value value) {
    const IrInstr *instr = ir_instr(hoister->function, value);
    float share = hoister->frequencies[instr->block] / hoister->frequencies[hoister->loop->header];
    if (is_free(hoister, instr) || (instr->op == IR_PTRADD && share < LEAST_SAVING))
        return false;
    if (frees_a_register(hoister, instr) || (*spare_registers_for(hoister, value))-- > 0)
        return true;
    return !opt_for_size(hoister->loop->optimizer) &&
           share * (float)(facts_of(hoister, value)->cost - 1) >= LEAST_SAVING;
}

// Users come first, so that a chain is judged by its end.
static void choose(Hoister *hoister) {
    for (uint32_t i = hoister->movable.count; i-- > 0;) {
        Value value = hoister->movable.items[i];
        if (!facts_of(hoister, value)->is_chosen && !is_worth_hoisting(hoister, value))
            continue;
        facts_of(hoister, value)->is_chosen = true;
        IR_EACH_OPERAND (operand, ir_instr(hoister->function, value))
            facts_of(hoister, *operand)->is_chosen = true;
    }
}

static Value find_hoisted_equal(const Hoister *hoister, IrInstr *instr) {
    const IndexVec *hoisted = &hoister->hoisted;
    for (uint32_t i = hoisted->count; i-- > 0 && hoisted->count - i <= HOISTED_SEARCHED && instr->op != IR_CALL;) {
        IrInstr *earlier = ir_instr(hoister->function, hoisted->items[i]);
        if (ir_same_computation(earlier, instr)) {
            earlier->flags &= instr->flags;
            return hoisted->items[i];
        }
    }
    return NO_VALUE;
}

static void remark_on_hoisting(Hoister *hoister, Value value) {
    Optimizer *optimizer = hoister->loop->optimizer;
    const IrInstr *instr = ir_instr(hoister->function, value);
    if (instr->op == IR_LOAD && opt_wants_remarks(optimizer, REMARK_OPTIMIZED)) {
        Place place = place_of(loop_oracle(&hoister->memory), instr);
        opt_remark(optimizer, REMARK_OPTIMIZED, value, "load of %s moved out of the loop",
                   describe_place(&hoister->memory, &place));
    } else if (instr->op == IR_CALL) {
        opt_remark(optimizer, REMARK_OPTIMIZED, value, "call moved out of the loop");
    } else if (instr->op >= IR_MUL && instr->op != IR_PTRADD && !ir_is_conversion(instr->op) && instr->op != IR_SPLAT) {
        opt_remark(optimizer, REMARK_NOTE, value, "a computation that does not change is moved out of the loop");
    }
}

static void hoist(Hoister *hoister, Value value) {
    IrFunction *function = hoister->function;
    Block preheader = hoister->loop->preheader;
    IR_EACH_OPERAND (operand, ir_instr(function, value))
        *operand = ir_resolve(function, *operand);
    remark_on_hoisting(hoister, value);
    Value equal = find_hoisted_equal(hoister, ir_instr(function, value));
    if (equal) {
        ir_replace(function, value, equal);
        return;
    }
    ir_move(function, value, preheader, ir_block(function, preheader)->last);
    VEC_PUSH(hoister->loop->optimizer->scratch, hoister->hoisted, value);
}

static bool hoist_from_loop(Hoister *hoister) {
    mark_certain(&hoister->memory, hoister->loop);
    survey_loop(hoister);
    choose(hoister);
    hoister->hoisted.count = 0;
    VEC_EACH (const Value, value, hoister->movable)
        if (facts_of(hoister, *value)->is_chosen && opt_may_transform(hoister->loop->optimizer))
            hoist(hoister, *value);
    return hoister->hoisted.count > 0;
}

bool hoist_invariants(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    if (!loops.count)
        return false;
    Hoister hoister = {.function = optimizer->function, opt_frequencies(optimizer), loop_memory(optimizer)};
    hoister.facts = NEW_ARRAY(optimizer->scratch, ValueFacts, optimizer->function->instr_count);
    bool changed = false;
    VEC_EACH (const Loop, loop, loops) {
        hoister.loop = loop;
        changed |= loop->preheader && hoist_from_loop(&hoister);
    }
    return changed;
}
