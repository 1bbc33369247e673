// Selection of the instructions that intrinsics name.
#include "target/aarch64/select_neon.h"

// The accesses to interleaved vectors need consecutive registers. Successive ones take turns among this many runs of
// four at the top, so that their values can often stay where they are.
enum { RUN_COUNT = 4, LONGEST_RUN = 4 };

static A64Opcode opcode_of(const IrInstr *instr) {
    return (uint16_t)instr->aux;
}

static Lanes stated_lanes(const IrInstr *instr) {
    return (Lanes){(uint8_t)(instr->aux >> 16), (uint8_t)(instr->aux >> 24)};
}

static int64_t checked_count(const Selector *selector, const NeonOperation *operation, Value count) {
    int64_t least = neon_shape(operation->op)->field == NEON_RIGHT_FIELD;
    int64_t greatest = least + 8 * (int64_t)operation->lanes.lane - 1;
    int64_t number;
    if (ir_get_int(selector->function, count, &number) && number >= least && number <= greatest)
        return number;
    error_at(selector->mir->context, source_location(selector), "this intrinsic needs a constant count from %d to %d",
             (int)least, (int)greatest);
    return least;
}

NeonOperation intrinsic_operation(const Selector *selector, const IrInstr *instr) {
    NeonOperation operation = {opcode_of(instr), .lanes = stated_lanes(instr)};
    const char *letters = neon_shape(operation.op)->operands + !neon_info(operation.op)->is_tied;
    for (unsigned i = 0; letters[i]; i++) {
        if (letters[i] == 'i')
            operation.immediate = checked_count(selector, &operation, instr->operands[i]);
        else
            operation.sources[i] = instr->operands[i];
    }
    return operation;
}

bool is_neon_intrinsic(const IrInstr *instr) {
    return instr->op == IR_MACHINE && is_neon(opcode_of(instr));
}

Reg emit_intrinsic(Selector *selector, const IrInstr *instr) {
    NeonOperation operation = intrinsic_operation(selector, instr);
    if (operation.op == NEON_BSL)
        return emit_bit_select(selector, operation.lanes, instr->arg[0], instr->arg[1], instr->third);
    if (operation.op >= NEON_ADDV && operation.op <= NEON_FMINNMV)
        return emit_across(selector, operation.op, operation.lanes, reg_of(selector, instr->arg[0]));
    return emit_operation(selector, operation, 0);
}

void a64_select_machine(Selector *selector, const IrInstr *instr, Reg result) {
    if (is_neon_intrinsic(instr)) {
        deliver(selector, result, emit_intrinsic(selector, instr), instr->type);
        return;
    }
    bool is_unary = opcode_of(instr) == A64_RBIT;
    MirInstr general =
        make_unary(opcode_of(instr), size_of(selector, instr->arg[!is_unary]), result, reg_of(selector, instr->arg[0]));
    if (!is_unary)
        general.operands[2] = use_of(selector, instr->arg[1]);
    emit(selector, general);
}

void a64_select_machine_effect(Selector *selector, const IrInstr *instr) {
    Lanes lanes = stated_lanes(instr);
    MirInstr access = {.op = opcode_of(instr), .size = lanes.size, .scale = lanes.lane};
    bool loads = neon_loads(access.op);
    unsigned count = neon_shape(access.op)->list;
    Reg first = A64_REGISTER_COUNT - LONGEST_RUN * (1 + ((A64Selector *)selector)->runs_taken++ % RUN_COUNT);
    RegSet run = low_mask(count) << first;
    Reg sources[LONGEST_RUN];
    mir_set_base(&access, reg_of(selector, instr->list[0]), 0);
    for (unsigned i = 0; i < count && !loads; i++)
        sources[i] = reg_of(selector, instr->list[1 + i]);
    for (unsigned i = 0; i < count && !loads; i++)
        emit_copy(selector, first + i, sources[i]);
    access.operands[0] = loads ? mir_def(first) : mir_use(first);
    access.effects = mir_effects(selector->mir, loads ? 0 : run, loads ? run : 0);
    emit(selector, access);
    for (unsigned i = 0; i < count && loads; i++) {
        Value result = result_of_root(selector, i);
        if (result && selector->values[result].reg)
            emit_copy(selector, selector->values[result].reg, first + i);
    }
}
