// Ties debug values to virtual registers, and notes the instructions that define those.
//
// A value that an instruction still computes also gets the computation as its record, so that it can be had from its
// operands when no register holds it.
#include "codegen/debug/selection.h"

#include "codegen/debug/internal.h"

// How many instructions deep that goes.
enum { DEEPEST_COMPUTATION = 3 };

static bool is_traced_register(const MachineTarget *target, Reg reg) {
    for (unsigned i = 0; i < target->class_count; i++)
        if (target->classes[i].members & reg_bit(reg))
            return reg + 1 < PARAMETERS_INTACT;
    return false;
}

static TracedCall describe_call(Selector *selector, Value value) {
    IrFunction *function = selector->mir->ir;
    const IrInstr *call = instr_of(selector, value);
    const IrSignature *signature = ir_signature(function, call->aux);
    ArgumentLayout layout = selector->rules->lay_out_arguments(selector, signature);
    TracedCall traced = {.callee = ir_callee(function, call)};
    if (!traced.callee)
        traced.target = debug_track(function, call->list[0]);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        IrParam param = signature->params[i];
        if (!layout.places[i].is_on_stack && ir_is_word(param.type) && !(param.flags & IR_BY_MEMORY))
            VEC_PUSH(selector->mir->arena, traced.arguments,
                     (TracedArgument){layout.places[i].reg, debug_track(function, call->list[i + 1])});
    }
    return traced;
}

// A signature that only changes the convention keeps the parameters' numbers.
static bool has_same_parameters(const IrSignature *a, const IrSignature *b) {
    for (uint32_t i = 0; a->param_count == b->param_count && i < a->param_count; i++)
        if (a->params[i].type != b->params[i].type)
            return false;
    return a->param_count == b->param_count;
}

// Only the back end adds parameters, by splitting wide ones in two. It may also pass a float as an integer.
static void renumber_parameters(IrFunction *function, const IrSignature *signature) {
    IrDebug *debug = function->debug;
    const IrSignature *old = ir_signature(function, debug->signature);
    uint32_t *numbers = NEW_UNSET_ARRAY(&function->arena, uint32_t, old->param_count);
    uint64_t unpassed = 0;
    uint32_t count = 0;
    uint32_t i = 0;
    for (; i < old->param_count && count < signature->param_count; i++) {
        unsigned pieces = ir_type_size(old->params[i].type) == ir_type_size(signature->params[count].type) ? 1 : 2;
        numbers[i] = count;
        for (; pieces--; count++)
            unpassed |= (debug->unpassed >> MIN(i, 63) & 1) << MIN(count, 63);
    }
    bool is_matched = i == old->param_count && count == signature->param_count;
    debug->unpassed = is_matched ? unpassed : debug->unpassed ? UINT64_MAX : 0;
    if (!is_matched) {
        debug_forget_entry_values(function);
        return;
    }
    for (DebugValue value = 1, end = debug->values.count; value < end; value++) {
        DebugRecord record = *debug_record(debug, value);
        if (record.op != IR_PARAM)
            continue;
        record.aux = numbers[record.aux];
        DebugRecord half = {.op = IR_PARAM, .type = signature->params[record.aux].type, .aux = record.aux};
        if (ir_type_size(half.type) != ir_type_size(record.type)) {
            record.op = DEBUG_PAIR;
            record.arg[0] = debug_add_value(debug, half);
            half.aux++;
            record.arg[1] = debug_add_value(debug, half);
        }
        *debug_record(debug, value) = record;
    }
}

static void find_arrivals(Selector *selector, Trace *trace) {
    IrFunction *function = selector->mir->ir;
    const IrSignature *signature = ir_signature(function, function->signature);
    if (!has_same_parameters(signature, ir_signature(function, trace->debug->signature)))
        renumber_parameters(function, signature);
    trace->debug->signature = function->signature;
    trace->arrivals = NEW_ARRAY(trace->arena, Arrival, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        IrInstr param = {.op = IR_PARAM, .aux = i};
        bool is_copy = is_passed_by_memory(selector, &param);
        Reg reg = selector->parameters.places[i].reg;
        MirAddress address;
        if (!is_copy && trace->debug->unpassed >> MIN(i, 63) & 1)
            continue;
        if (get_incoming_address(selector, &param, &address))
            trace->arrivals[i] = (Arrival){is_copy ? ARRIVES_AS_COPY : ARRIVES_ON_STACK, .offset = address.offset};
        else if (!is_copy && is_traced_register(selector->mir->target, reg))
            trace->arrivals[i] = (Arrival){ARRIVES_IN_REGISTER, .reg = reg};
    }
}

// The note goes into the call's location, which its machine instructions inherit.
void trace_calls(Selector *selector) {
    Trace *trace = selector->mir->trace;
    IrFunction *function = selector->mir->ir;
    find_arrivals(selector, trace);
    trace->entry_location = function->locations[ir_block(function, ENTRY_BLOCK)->first];
    if (!trace_follows_values(trace))
        return;
    for (Value value = 1; value < function->instr_count; value++) {
        if (op_of(selector, value) != IR_CALL)
            continue;
        MirInstr carrier = {.location = function->locations[value]};
        attach_note(trace, &carrier, (Note){NOTE_CALL, .place = trace->calls.count});
        function->locations[value] = carrier.location;
        VEC_PUSH(trace->arena, trace->calls, describe_call(selector, value));
    }
}

static void record_computation(IrFunction *function, Value value, unsigned depth) {
    DebugValue tracked = debug_tracked(function->debug, value);
    if (!tracked || debug_record(function->debug, tracked)->op != DEBUG_DEFINED)
        return;
    DebugRecord record = debug_computation(function, value);
    record.type = ir_type_of(function, value);
    *debug_record(function->debug, tracked) = record;
    for (unsigned i = 0; depth < DEEPEST_COMPUTATION && i < debug_operand_count(record.op); i++)
        record_computation(function, ir_arg(function, value, i), depth + 1);
}

// By virtual register: the one that it is a plain copy of, or itself.
static Reg *find_originals(const MirFunction *function) {
    Reg *originals = NEW_UNSET_ARRAY(function->arena, Reg, function->virtuals.count);
    const RegisterClass *classes = function->target->classes;
    for (Reg reg = 0; reg < function->virtuals.count; reg++)
        originals[reg] = reg;
    MIR_EACH_BLOCK (block, function) {
        for (uint32_t i = 0; block->predecessors.count == 1 && i < block->phi_count; i++)
            originals[block->phis[i].result] = originals[block->phis[i].arguments[0]];
        MIR_EACH_INSTR (instr, block) {
            MirOperand to = instr->operands[0];
            MirOperand from = instr->operands[1];
            if (instr->op == MIR_COPY && mir_is_virtual(to) && mir_is_virtual(from) &&
                classes[function->virtuals.items[to.reg].class].size <=
                    classes[function->virtuals.items[from.reg].class].size &&
                instr->size >= classes[function->virtuals.items[from.reg].class].size)
                originals[to.reg] = originals[from.reg];
        }
    }
    return originals;
}

// A long double's place on the x87's stack changes too often to describe.
static void name_values(Selector *selector, Trace *trace) {
    const MirFunction *mir = selector->mir;
    const Reg *originals = find_originals(mir);
    for (Value value = 1; value < selector->function->instr_count; value++) {
        DebugValue tracked = debug_tracked(trace->debug, value);
        Reg reg = selector->values[value].reg;
        if (!tracked || !reg || type_of(selector, value) == IR_F80 || ir_op_is(op_of(selector, value), OP_FLOATS))
            continue;
        trace->name_of_value[tracked] = trace->name_of_reg[originals[reg]] = originals[reg];
    }
}

static void note_definitions(Trace *trace) {
    const MirFunction *function = trace->function;
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            const MirOperand *operands = mir_operands(function, instr);
            for (uint32_t i = 0; i < mir_operand_count(instr); i++)
                if (mir_is_def(operands[i]) && trace->name_of_reg[operands[i].reg])
                    attach_note(trace, instr, (Note){NOTE_OPERAND, operands[i].reg, i, 0});
        }
    }
}

void trace_selected_values(Selector *selector) {
    Trace *trace = selector->mir->trace;
    IrFunction *function = selector->mir->ir;
    // Users come first, so that each gets its full depth.
    for (Value value = function->instr_count; value-- > 1;)
        record_computation(function, value, 0);
    trace->name_count = selector->mir->virtuals.count;
    trace->name_of_reg = NEW_ARRAY(trace->arena, ValueName, trace->name_count);
    trace->name_of_value = NEW_ARRAY(trace->arena, ValueName, trace->debug->values.count);
    if (!trace_follows_values(trace))
        return;
    name_values(selector, trace);
    note_definitions(trace);
}
