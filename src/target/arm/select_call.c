// Selection of calls, parameters and returns. aapcs.c has cut C's values into pieces; here each piece finds its
// register or its place on the stack (AAPCS32 6.5). A frame has room at its bottom for the stack arguments of all its
// calls. A struct in memory whose first words go in registers has a negative offset: where they would lie.
#include "target/arm/select.h"

enum { SINGLE_ARGUMENT_REGISTERS = 16 };
// A longer struct is copied to the stack by memcpy.
enum { LONGEST_INLINE_ARGUMENT = 64 };

static bool passes_in_floats(const Selector *selector, const IrSignature *signature) {
    return arm_passes_in_floats(&selector->function->options, signature->convention, signature->is_variadic);
}

static uint32_t size_in_words(const IrParam *piece) {
    return (uint32_t)((piece->flags & IR_BY_MEMORY ? piece->size : ir_type_size(piece->type)) + 3) / 4;
}

static bool needs_even_word(const IrParam *piece) {
    return piece->alignment_log2 ? piece->alignment_log2 >= 3 : piece->type == IR_F64;
}

static Reg single_register(unsigned number) {
    return number % 2 ? ARM_HIGH_HALF0 + number / 2 : ARM_D0 + number / 2;
}

static void place_on_stack(ArgumentLayout *layout, const IrParam *pieces, Place *places, uint32_t count) {
    layout->stack_size = (uint32_t)align_up(layout->stack_size, needs_even_word(pieces) ? 8 : 4);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = (Place){.is_on_stack = true, .offset = layout->stack_size};
        layout->stack_size += 4 * size_in_words(&pieces[i]);
    }
}

// The pieces take the lowest run of free registers, which may lie below some that are taken. Once a value has gone to
// the stack, all later ones do. `vectors` has a bit for each s register.
static void place_floats(ArgumentLayout *layout, const IrParam *pieces, Place *places, uint32_t count) {
    unsigned width = size_in_words(pieces);
    unsigned run = (unsigned)low_mask(count * width);
    unsigned step = pieces->flags & IR_EVEN_REGISTER ? 2 * width : width;
    for (unsigned first = 0; first + count * width <= SINGLE_ARGUMENT_REGISTERS; first += step) {
        if (layout->vectors & run << first)
            continue;
        layout->vectors |= run << first;
        for (uint32_t i = 0; i < count; i++)
            places[i] = (Place){.reg = single_register(first + i * width)};
        return;
    }
    layout->vectors = UINT16_MAX;
    place_on_stack(layout, pieces, places, count);
}

// A value may begin in the last registers and end on the stack, if nothing is there yet.
static void place_words(ArgumentLayout *layout, const IrParam *pieces, Place *places, uint32_t count) {
    uint32_t words = count == 1 ? size_in_words(pieces) : count;
    layout->integers += needs_even_word(pieces) ? layout->integers % 2 : 0;
    uint32_t free = ARM_ARGUMENT_REGISTERS - layout->integers;
    if (words > free && (!free || layout->stack_size)) {
        layout->integers = ARM_ARGUMENT_REGISTERS;
        place_on_stack(layout, pieces, places, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        places[i] = (Place){.reg = ARM_R0 + layout->integers + i};
        if (i >= free || pieces->flags & IR_BY_MEMORY)
            places[i] = (Place){.is_on_stack = true, .offset = 4 * (i - free)};
    }
    layout->integers += MIN(words, free);
    layout->stack_size += 4 * (words - MIN(words, free));
}

static ArgumentLayout lay_out(Selector *selector, const IrParam *pieces, uint32_t count, bool uses_floats) {
    ArgumentLayout layout = {.places = NEW_UNSET_ARRAY(selector->mir->arena, Place, count)};
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && pieces[end].flags & IR_CONTINUES)
            end++;
        if (uses_floats && !ir_is_word(pieces[first].type))
            place_floats(&layout, &pieces[first], &layout.places[first], end - first);
        else
            place_words(&layout, &pieces[first], &layout.places[first], end - first);
    }
    return layout;
}

ArgumentLayout arm_lay_out_arguments(Selector *selector, const IrSignature *signature) {
    return lay_out(selector, signature->params, signature->param_count, passes_in_floats(selector, signature));
}

// Results go where the same values would as the first arguments.
static const Place *result_places(Selector *selector, const IrSignature *signature) {
    return lay_out(selector, signature->results, signature->result_count, passes_in_floats(selector, signature)).places;
}

// The virtual registers that are to be copied to or from the physical ones.
typedef struct {
    Reg virtuals[ARM_REGISTER_COUNT];
    RegSet physical;
} Transfer;

static void add_to_transfer(Transfer *transfer, Reg reg, Reg virtual) {
    transfer->virtuals[reg] = virtual;
    transfer->physical |= reg_bit(reg);
}

static Reg whole_register(Reg reg) {
    return reg >= ARM_HIGH_HALF0 ? reg - ARM_HIGH_HALF0 + ARM_D0 : reg;
}

static void send_in_registers(Selector *selector, Transfer *transfer, const IrParam *piece, Value value, Reg reg) {
    Reg words[2];
    if (ir_is_word(piece->type) || arm_is_float(reg)) {
        add_to_transfer(transfer, reg, passed_register(selector, piece, value));
        return;
    }
    arm_split_float(selector, value, words);
    for (unsigned i = 0; i < size_in_words(piece); i++)
        add_to_transfer(transfer, reg + i, words[i]);
}

// Sets the physical registers, with nothing between that and their user, and returns them.
static RegSet send(Selector *selector, Transfer *transfer) {
    REG_EACH (high, transfer->physical & ~low_mask(ARM_HIGH_HALF0)) {
        Reg reg = whole_register((Reg)high);
        Reg both = new_reg(selector, CLASS_FLOAT64);
        MirInstr *join = emit(selector, make_tied(ARM_SET_HIGH, 4, both, transfer->virtuals[reg]));
        join->operands[2] = mir_use(transfer->virtuals[high]);
        transfer->virtuals[reg] = both;
    }
    RegSet used = transfer->physical & low_mask(ARM_HIGH_HALF0);
    REG_EACH (reg, used)
        emit_copy(selector, (Reg)reg, transfer->virtuals[reg]);
    return used;
}

// Copies the registers first thing, and then takes apart or puts together what came in another shape.
static void receive(Selector *selector, const Value *values, const Place *places, uint32_t count) {
    Reg copies[ARM_REGISTER_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        Reg reg = whole_register(places[i].reg);
        Reg own = selector->values[values[i]].reg;
        if (!own || places[i].is_on_stack)
            continue;
        if (reg == places[i].reg && arm_is_float(reg) != ir_is_word(type_of(selector, values[i]))) {
            emit_copy(selector, own, reg);
            continue;
        }
        for (unsigned word = 0; word < size_of(selector, values[i]) / 4; word++) {
            copies[reg + word] = new_reg(selector, arm_is_float(reg) ? CLASS_FLOAT64 : CLASS_INT32);
            emit_copy(selector, copies[reg + word], reg + word);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Reg reg = places[i].reg;
        Reg own = selector->values[values[i]].reg;
        if (own && reg >= ARM_HIGH_HALF0)
            emit_unary(selector, ARM_GET_HIGH, 4, own, copies[whole_register(reg)]);
        else if (own && !places[i].is_on_stack && !arm_is_float(reg) && copies[reg])
            arm_join_float(selector, own, &copies[reg], size_of(selector, values[i]));
    }
}

void arm_select_entry(Selector *selector) {
    uint32_t count = own_signature(selector)->param_count;
    Value *values = NEW_ARRAY(selector->mir->arena, Value, count);
    for (Value value = selector->root; op_of(selector, value) == IR_PARAM; value = instr_of(selector, value)->next)
        values[instr_of(selector, value)->aux] = value;
    receive(selector, values, selector->parameters.places, count);
}

void arm_select_va_start(Selector *selector, const IrInstr *instr) {
    const ArgumentLayout *named = &selector->parameters;
    Reg first = new_word(selector);
    emit(selector, make_def(ARM_ADDRESS, 4, first))->address =
        (MirAddress){.offset = (int32_t)(named->stack_size - 4 * (ARM_ARGUMENT_REGISTERS - named->integers)),
                     .kind = MIR_AT_INCOMING};
    MirInstr store = {ARM_STR, .size = 4, .operands = {mir_use(first)}};
    arm_set_address(selector, &store, instr->arg[0], 0);
    arm_emit_access(selector, store);
}

void arm_call_helper(Selector *selector, const char *name, const Reg *arguments, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        emit_copy(selector, ARM_R0 + i, arguments[i]);
    MirInstr call = make(ARM_BL, 4);
    call.flags = MIR_CALLS;
    call.address = symbol_address(ir_runtime_function(selector->function->module, name), 0, ARM_PLAIN);
    call.effects = mir_effects(selector->mir, low_mask(count), ARM_CALLER_SAVED);
    emit(selector, call);
}

static MirInstr outgoing(unsigned op, unsigned size, int32_t offset) {
    MirInstr access = {op, .size = (uint8_t)size, .flags = ARM_ALIGNED};
    mir_set_base(&access, ARM_SP, offset);
    return access;
}

// All but the words that go in registers.
static void copy_to_stack(Selector *selector, Value address, uint32_t size, int32_t offset) {
    int32_t skipped = MAX(-offset, 0);
    uint32_t rest = size - (uint32_t)skipped;
    if (rest <= LONGEST_INLINE_ARGUMENT) {
        MirInstr from = make(ARM_LDR, 4);
        set_block_address(selector, &from, address, skipped);
        copy_block(selector, outgoing(ARM_STR, 4, offset + skipped), from, rest, arm_move_piece);
        return;
    }
    Reg arguments[] = {new_word(selector), 0, arm_integer_constant(selector, rest, 4)};
    emit_into(selector, arguments[0], outgoing(ARM_ADDRESS, 4, offset + skipped));
    arguments[1] = arm_offset_register(selector, reg_of(selector, address), skipped);
    arm_call_helper(selector, "memcpy", arguments, COUNT_OF(arguments));
}

static void send_on_stack(Selector *selector, const IrParam *piece, Value value, int32_t offset) {
    if (piece->flags & IR_BY_MEMORY) {
        copy_to_stack(selector, value, (uint32_t)piece->size, offset);
    } else if (op_of(selector, value) != IR_UNDEF) {
        MirInstr store = outgoing(ir_is_word(piece->type) ? ARM_STR : ARM_VSTR, 4 * size_in_words(piece), offset);
        store.operands[0] = mir_use(passed_register(selector, piece, value));
        emit(selector, store);
    }
}

static void send_first_words(Selector *selector, Transfer *transfer, Value address, int32_t offset) {
    for (int32_t at = offset; at < 0; at += 4) {
        MirInstr load = make_def(ARM_LDR, 4, new_word(selector));
        set_block_address(selector, &load, address, at - offset);
        arm_emit_access(selector, load);
        add_to_transfer(transfer, (Reg)(ARM_ARGUMENT_REGISTERS + at / 4), load.operands[0].reg);
    }
}

static RegSet pass_arguments(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const IrParam *pieces = ir_signature(selector->function, call->aux)->params;
    Transfer transfer = {.physical = 0};
    for (uint32_t i = 0; i + 1 < call->count; i++)
        if (layout->places[i].is_on_stack)
            send_on_stack(selector, &pieces[i], call->list[1 + i], (int32_t)layout->places[i].offset);
    for (uint32_t i = 0; i + 1 < call->count; i++) {
        Place place = layout->places[i];
        if (place.is_on_stack)
            send_first_words(selector, &transfer, call->list[1 + i], (int32_t)place.offset);
        else
            send_in_registers(selector, &transfer, &pieces[i], call->list[1 + i], place.reg);
    }
    return send(selector, &transfer);
}

static RegSet result_registers(Selector *selector, const IrSignature *signature) {
    const Place *places = result_places(selector, signature);
    RegSet registers = 0;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        Reg reg = whole_register(places[i].reg);
        registers |= low_mask(arm_is_float(reg) ? 1 : size_in_words(&signature->results[i])) << reg;
    }
    return registers;
}

static void take_results(Selector *selector, const IrSignature *signature) {
    Value results[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < signature->result_count; i++)
        results[i] = result_of_root(selector, i);
    receive(selector, results, result_places(selector, signature), signature->result_count);
}

// The callee must leave the results where this function's caller looks for them, and extended as it expects.
bool arm_can_jump_to(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const IrSignature *own = own_signature(selector);
    const IrSignature *callee = ir_signature(selector->function, call->aux);
    for (uint32_t i = 0; i < MIN(own->result_count, callee->result_count); i++)
        if (own->results[i].flags != callee->results[i].flags ||
            (!ir_is_word(own->results[i].type) &&
             passes_in_floats(selector, own) != passes_in_floats(selector, callee)))
            return false;
    return !layout->stack_size;
}

static RegSet pass_results(Selector *selector, const IrInstr *instr) {
    const IrSignature *signature = own_signature(selector);
    const Place *places = result_places(selector, signature);
    Transfer transfer = {.physical = 0};
    for (uint32_t i = 0; i < instr->count; i++)
        if (op_of(selector, instr->list[i]) != IR_UNDEF || (instr->count > 1 && arm_is_float(places[i].reg)))
            send_in_registers(selector, &transfer, &signature->results[i], instr->list[i], places[i].reg);
    return send(selector, &transfer);
}

const CallRules arm_call_rules = {
    .direct = ARM_BL,
    .indirect = ARM_BLX,
    .callee_operand = 2,
    .tail_callee = ARM_IP,
    .pass_arguments = pass_arguments,
    .pass_results = pass_results,
    .result_registers = result_registers,
    .take_results = take_results,
};
