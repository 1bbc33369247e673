// Vector operations that are too wide for the target's registers, or that it does not select, are rebuilt from
// narrower or simpler ones, and at last from scalars.
//
//     add i32x8 a, b    =>    concat(add(extract(a, 0), extract(b, 0)), add(extract(a, 4), extract(b, 4)))
//
// Each instruction is rewritten alone. Its users' extractions then fold through the concatenation, which dies.
#include "codegen/legalize.h"
#include "ir/edit.h"
#include "ir/uses.h"
#include "ir/vector.h"
#include "support/context.h"
#include "target/vector_costs.h"

// Above this size, a register's halves are still worth using for a shuffle that it cannot do whole.
enum { SMALLEST_DIVIDED_SHUFFLE = 16 };

static IrType type_of(const IrBuilder *builder, Value value) {
    return ir_type_of(builder->function, value);
}

static bool is_too_wide(const IrFunction *function, IrType type) {
    return ir_is_vector(type) && ir_type_size(type) > ir_vector_register_size(function);
}

static bool is_native(const IrFunction *function, const IrInstr *instr) {
    uint8_t indices[IR_MOST_LANES];
    VectorOperation operation = ir_describe_vector_operation(function, instr, indices);
    return ir_native_vector_cost(function, &operation);
}

// A scalar operand, such as a shift's count, serves both halves.
static Value half_of(IrBuilder *builder, Value value, unsigned which) {
    unsigned lanes = ir_lane_count(type_of(builder, value)) / 2;
    return lanes ? ir_extract(builder, value, which * lanes, lanes) : value;
}

static Value in_halves(IrBuilder *builder, const IrInstr *instr) {
    Value halves[2];
    for (unsigned which = 0; which < 2; which++) {
        IrInstr half = *instr;
        half.type = ir_half_vector(instr->type);
        for (unsigned i = 0; i < ir_operand_count(instr); i++)
            half.operands[i] = half_of(builder, instr->operands[i], which);
        if (instr->op == IR_BITCAST)
            halves[which] = ir_convert(builder, IR_BITCAST, half.type, half.arg[0]);
        else
            halves[which] = ir_is_lanewise(half.op) ? ir_lanewise(builder, half) : ir_build(builder, half);
    }
    return ir_concat(builder, halves[0], halves[1]);
}

static Value split_phi(IrFunction *function, Value phi) {
    Block block = ir_instr(function, phi)->block;
    Value halves[2];
    for (unsigned which = 0; which < 2; which++) {
        halves[which] = ir_add_phi(function, block, ir_half_vector(ir_type_of(function, phi)));
        for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
            IrBuilder source =
                ir_builder_before(function, ir_block(function, ir_predecessor(function, block, i))->last);
            Value half = half_of(&source, ir_resolve(function, ir_instr(function, phi)->list[i]), which);
            ir_instr(function, halves[which])->list[i] = half;
        }
    }
    IrBuilder builder = ir_builder_before(function, ir_first_after_phis(function, block));
    return ir_concat(&builder, halves[0], halves[1]);
}

static Value split_load(IrBuilder *builder, const IrInstr *load) {
    IrType half = ir_half_vector(load->type);
    Value low = ir_load(builder, half, load->arg[0], load->offset, load->aux, load->flags);
    int64_t offset = (int64_t)load->offset + ir_type_size(half);
    return ir_concat(builder, low, ir_load(builder, half, load->arg[0], offset, load->aux, load->flags));
}

static void split_store(IrBuilder *builder, const IrInstr *store) {
    int64_t size = ir_type_size(type_of(builder, store->arg[1])) / 2;
    for (unsigned which = 0; which < 2; which++)
        ir_store(builder, store->arg[0], store->offset + which * size, half_of(builder, store->arg[1], which),
                 store->aux, store->flags);
}

static Value split_insert(IrBuilder *builder, const IrInstr *insert) {
    unsigned lanes = ir_lane_count(insert->type) / 2;
    Value halves[2];
    for (unsigned which = 0; which < 2; which++)
        halves[which] = half_of(builder, insert->arg[0], which);
    Value *changed = &halves[insert->aux / lanes];
    *changed = ir_insert_lanes(builder, *changed, insert->aux % lanes, insert->arg[1]);
    return ir_concat(builder, halves[0], halves[1]);
}

// Between a scalar and a vector, by way of a vector of two integers.
static Value split_cast(IrBuilder *builder, IrType type, Value value) {
    IrType whole = ir_integer_type(ir_type_size(type));
    IrType half = whole - 1;
    if (ir_is_vector(type)) {
        value = ir_convert(builder, IR_BITCAST, whole, value);
        Value low = ir_extract_bytes(builder, half, value, 0);
        Value pair = ir_concat(builder, low, ir_extract_bytes(builder, half, value, ir_type_size(half)));
        return ir_convert(builder, IR_BITCAST, type, pair);
    }
    Value parts[2];
    for (unsigned which = 0; which < 2; which++)
        parts[which] =
            ir_convert(builder, IR_ZEXT, whole, ir_extract_bytes(builder, half, value, which * ir_type_size(half)));
    Value high = ir_binary_int(builder, IR_SHL, parts[1], ir_type_bits(half));
    return ir_convert(builder, IR_BITCAST, type, ir_binary(builder, IR_OR, parts[0], high));
}

// The cost of converting as many lanes as fit in a register.
static unsigned conversion_cost(const IrFunction *function, IrOp op, IrType to, IrType from) {
    while (is_too_wide(function, to) || is_too_wide(function, from)) {
        to = ir_half_vector(to);
        from = ir_half_vector(from);
    }
    return ir_is_vector(to) ? ir_native_vector_cost(function, &(VectorOperation){op, to, from, IR_VOID, 0, NULL}) : 0;
}

// An extension or truncation by more than a factor of two shares its intermediate results when taken in steps.
static Value resize_in_steps(IrBuilder *builder, const IrInstr *instr) {
    IrType from = type_of(builder, instr->arg[0]);
    IrType step = instr->op == IR_TRUNC ? from - 1 : from + 1;
    if (step == instr->type || conversion_cost(builder->function, instr->op, instr->type, from) == 1)
        return NO_VALUE;
    // The fold rules leave vectors' conversions apart.
    return ir_convert(builder, instr->op, instr->type, ir_convert(builder, instr->op, step, instr->arg[0]));
}

// Converts between floats and narrower integers by way of wider ones, which hold every value as a signed number.
static Value convert_by_wider_integers(IrBuilder *builder, const IrInstr *instr) {
    IrType from = type_of(builder, instr->arg[0]);
    bool to_float = instr->op == IR_SITOF || instr->op == IR_UITOF;
    IrType floats = to_float ? instr->type : from;
    if (conversion_cost(builder->function, instr->op, instr->type, from))
        return NO_VALUE;
    for (IrType wide = (to_float ? from : instr->type) + 1;
         ir_is_integer(ir_element_type(wide)) && wide <= ir_mask_type(floats); wide++) {
        if (to_float && conversion_cost(builder->function, IR_SITOF, floats, wide)) {
            Value extended = ir_convert(builder, instr->op == IR_SITOF ? IR_SEXT : IR_ZEXT, wide, instr->arg[0]);
            return ir_convert(builder, IR_SITOF, floats, extended);
        }
        if (!to_float && conversion_cost(builder->function, IR_FTOSI, wide, floats))
            return ir_convert(builder, IR_TRUNC, instr->type, ir_convert(builder, IR_FTOSI, wide, instr->arg[0]));
    }
    return NO_VALUE;
}

static Value rotate_by_shifts(IrBuilder *builder, const IrInstr *rotation) {
    int64_t mask = ir_type_bits(ir_element_type(rotation->type)) - 1;
    Value count = ir_binary_int(builder, IR_AND, rotation->arg[1], mask);
    Value rest = ir_binary_int(builder, IR_AND, ir_unary(builder, IR_NEG, count), mask);
    Value left = ir_binary(builder, IR_SHL, rotation->arg[0], rotation->op == IR_ROTL ? count : rest);
    Value right = ir_binary(builder, IR_LSHR, rotation->arg[0], rotation->op == IR_ROTL ? rest : count);
    return ir_binary(builder, IR_OR, left, right);
}

static Value rebuild_lanewise(IrBuilder *builder, const IrInstr *instr, bool fits) {
    Value result = NO_VALUE;
    if (instr->op >= IR_ZEXT && instr->op <= IR_TRUNC)
        result = resize_in_steps(builder, instr);
    else if (instr->op >= IR_SITOF && instr->op <= IR_FTOUI)
        result = convert_by_wider_integers(builder, instr);
    else if (fits && (instr->op == IR_ROTL || instr->op == IR_ROTR))
        result = rotate_by_shifts(builder, instr);
    else if (fits && instr->op >= IR_SMIN)
        result = ir_expand_lanewise(builder, instr);
    return result ? result : in_halves(builder, instr);
}

static Value reduce_halves(IrBuilder *builder, const IrInstr *reduce) {
    Value low = half_of(builder, reduce->arg[0], 0);
    IrInstr join = {reduce->aux, type_of(builder, low), .arg = {low, half_of(builder, reduce->arg[0], 1)}};
    return ir_reduce(builder, reduce->aux, ir_lanewise(builder, join));
}

// IR_SDOT, IR_UDOT and IR_USAD: the terms in wide lanes, then neighbours added until few enough are left.
static Value sum_groups(IrBuilder *builder, const IrInstr *instr) {
    IrType wide = ir_with_element(type_of(builder, instr->arg[0]), ir_element_type(instr->type));
    Value operands[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] = ir_convert(builder, instr->op == IR_SDOT ? IR_SEXT : IR_ZEXT, wide, instr->arg[i]);
    Value sums = ir_binary(builder, instr->op == IR_USAD ? IR_SUB : IR_MUL, operands[0], operands[1]);
    if (instr->op == IR_USAD)
        sums = ir_unary(builder, IR_ABS, sums);
    while (type_of(builder, sums) != instr->type) {
        unsigned lanes = ir_lane_count(type_of(builder, sums)) / 2;
        Value low = half_of(builder, sums, 0);
        Value high = half_of(builder, sums, 1);
        for (unsigned odd = 0; odd < 2; odd++) {
            uint8_t indices[IR_MOST_LANES];
            for (unsigned i = 0; i < lanes; i++)
                indices[i] = (uint8_t)(2 * i + odd);
            operands[odd] = ir_shuffle(builder, low, high, indices, lanes);
        }
        sums = ir_binary(builder, IR_ADD, operands[0], operands[1]);
    }
    return sums;
}

// Half a shuffle's result, from the four halves of its operands: one shuffle if it reads two of them, else three.
static Value gather(IrBuilder *builder, const Value *quarters, const uint8_t *indices, unsigned lanes) {
    unsigned order[4] = {0};
    unsigned count = 0;
    uint8_t within_pair[IR_MOST_LANES];
    uint8_t between_pairs[IR_MOST_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        unsigned place = 0;
        while (place < count && order[place] != indices[i] / lanes)
            place++;
        order[place] = indices[i] / lanes;
        count += place == count;
        within_pair[i] = (uint8_t)(place % 2 * lanes + indices[i] % lanes);
        between_pairs[i] = (uint8_t)(place / 2 * lanes + i);
    }
    Value first = ir_shuffle(builder, quarters[order[0]], quarters[order[1]], within_pair, lanes);
    if (count <= 2)
        return first;
    Value second = ir_shuffle(builder, quarters[order[2]], quarters[order[count - 1]], within_pair, lanes);
    return ir_shuffle(builder, first, second, between_pairs, lanes);
}

static Value new_buffer(IrFunction *function, unsigned size) {
    unsigned alignment = MIN(size, function->module->context->target->layout.biggest_alignment);
    return ir_slot_address(function, ir_add_slot(function, (IrSlot){.size = size, .alignment = alignment}), 0);
}

static Value shuffle_in_memory(IrBuilder *builder, const IrInstr *shuffle) {
    IrFunction *function = builder->function;
    IrType element = ir_element_type(shuffle->type);
    unsigned size = ir_type_size(shuffle->type);
    unsigned sources = shuffle->arg[0] == shuffle->arg[1] ? 1 : 2;
    Value buffer = new_buffer(function, sources * size);
    for (unsigned i = 0; i < sources; i++)
        ir_store(builder, buffer, (int64_t)i * size, shuffle->arg[i], 0, 0);
    Value lanes[IR_MOST_LANES];
    unsigned count = ir_lane_count(shuffle->type);
    for (unsigned i = 0; i < count; i++) {
        Value index = ir_resize(builder, function->module->size_type, ir_extract(builder, shuffle->third, i, 1), false);
        index = ir_binary_int(builder, IR_AND, index, sources * count - 1);
        Value offset = ir_binary_int(builder, IR_MUL, index, ir_type_size(element));
        lanes[i] = ir_load(builder, element, ir_binary(builder, IR_PTRADD, buffer, offset), 0, 0, 0);
    }
    return ir_vector_of(builder, shuffle->type, lanes);
}

static Value rebuild_shuffle(IrBuilder *builder, const IrInstr *shuffle) {
    uint8_t indices[IR_MOST_LANES];
    if (!ir_get_indices(builder->function, shuffle, indices))
        return shuffle_in_memory(builder, shuffle);
    unsigned count = ir_lane_count(shuffle->type);
    Value parts[IR_MOST_LANES];
    if (ir_type_size(shuffle->type) <= SMALLEST_DIVIDED_SHUFFLE || !ir_vector_register_size(builder->function)) {
        for (unsigned i = 0; i < count; i++)
            parts[i] = ir_shuffle(builder, shuffle->arg[0], shuffle->arg[1], &indices[i], 1);
        return ir_vector_of(builder, shuffle->type, parts);
    }
    for (unsigned i = 0; i < 4; i++)
        parts[i] = half_of(builder, shuffle->arg[i / 2], i % 2);
    Value low = gather(builder, parts, indices, count / 2);
    return ir_concat(builder, low, gather(builder, parts, indices + count / 2, count / 2));
}

// NO_VALUE if the instruction is to stay, at least for now.
static Value rebuild_pure(IrBuilder *builder, const IrInstr *instr) {
    IrFunction *function = builder->function;
    IrType from = type_of(builder, instr->arg[0]);
    bool fits = !is_too_wide(function, instr->type) && !is_too_wide(function, from);
    switch (instr->op) {
    case IR_SELECT:
        return fits ? NO_VALUE : in_halves(builder, instr);
    case IR_INSERT:
        return fits ? NO_VALUE : split_insert(builder, instr);
    case IR_BITCAST:
        if (ir_is_vector(from) && ir_is_vector(instr->type))
            return fits ? NO_VALUE : in_halves(builder, instr);
        fits &= from != function->module->size_type + 1 && instr->type != function->module->size_type + 1;
        return fits ? NO_VALUE : split_cast(builder, instr->type, instr->arg[0]);
    case IR_SHUFFLE:
        return is_native(function, instr) ? NO_VALUE : rebuild_shuffle(builder, instr);
    case IR_REDUCE:
        return is_native(function, instr) ? NO_VALUE : reduce_halves(builder, instr);
    case IR_SDOT:
    case IR_UDOT:
    case IR_USAD:
        if (is_native(function, instr))
            return NO_VALUE;
        return fits || ir_lane_count(instr->type) == 2 ? sum_groups(builder, instr) : in_halves(builder, instr);
    default:
        return !ir_is_lanewise(instr->op) || is_native(function, instr) ? NO_VALUE
                                                                        : rebuild_lanewise(builder, instr, fits);
    }
}

static bool involves_vector(const IrFunction *function, const IrInstr *instr) {
    if (!instr->block || instr->op < IR_PHI)
        return false;
    if (ir_is_vector(instr->type) || ir_ops[instr->op].operand_count % OP_LIST == 0)
        return ir_is_vector(instr->type);
    return ir_is_vector(ir_type_of(function, ir_resolve(function, instr->arg[instr->op == IR_STORE])));
}

static void legalize_instr(IrFunction *function, Value value) {
    if (!involves_vector(function, ir_instr(function, value)))
        return;
    // An extraction can fold only once its source is split.
    for (Value source = NO_VALUE; ir_op(function, value) == IR_EXTRACT && source != ir_arg(function, value, 0);) {
        source = ir_arg(function, value, 0);
        if (ir_op(function, source) != IR_EXTRACT)
            legalize_instr(function, source);
    }
    ir_resolve_operands(function, ir_instr(function, value));
    IrInstr instr = *ir_instr(function, value);
    IrBuilder builder = ir_builder_before(function, value);
    Value result = NO_VALUE;
    if (instr.op == IR_STORE && is_too_wide(function, ir_type_of(function, instr.arg[1]))) {
        split_store(&builder, &instr);
        ir_remove(function, value);
    } else if ((instr.op == IR_PHI || instr.op == IR_LOAD) && is_too_wide(function, instr.type)) {
        result = instr.op == IR_PHI ? split_phi(function, value) : split_load(&builder, &instr);
    } else if (instr.op >= IR_ADD && instr.op <= IR_USAD) {
        result = ir_rebuild(&builder, value);
        instr = *ir_instr(function, value);
        result = result != value ? result : rebuild_pure(&builder, &instr);
    }
    if (result)
        ir_replace(function, value, result);
}

static void remove_unused_vectors(IrFunction *function, Arena *scratch) {
    ir_apply_forwards(function);
    uint32_t *uses = ir_count_uses(function, scratch);
    IndexVec pending = {0};
    for (Value value = 1; value < function->instr_count; value++)
        if (!uses[value])
            VEC_PUSH(scratch, pending, value);
    while (pending.count) {
        Value value = pending.items[--pending.count];
        const IrInstr *instr = ir_instr(function, value);
        if (!ir_op_is(instr->op, OP_PURE) || !involves_vector(function, instr))
            continue;
        IR_EACH_OPERAND (operand, instr)
            if (--uses[*operand] == 0)
                VEC_PUSH(scratch, pending, *operand);
        ir_remove(function, value);
    }
}

// Whether the instruction only moves lanes about, and the target cannot.
static bool must_move_in_memory(const IrFunction *function, const IrInstr *instr) {
    uint8_t bytes[IR_LARGEST_VECTOR];
    if (!involves_vector(function, instr))
        return false;
    if (instr->op == IR_BITCAST && ir_is_vector(instr->type) && ir_is_vector(ir_type_of(function, instr->arg[0])))
        return false;
    if (instr->op == IR_CONCAT && ir_type_size(instr->type) > sizeof(Wide) && !is_too_wide(function, instr->type) &&
        ir_get_vector(function, (Value)(instr - function->instrs), bytes))
        return false;
    return (instr->op == IR_BITCAST || (instr->op >= IR_SPLAT && instr->op <= IR_CONCAT)) &&
           !is_native(function, instr);
}

static Value move_in_memory(IrBuilder *builder, const IrInstr *instr) {
    unsigned size = ir_type_size(instr->type);
    unsigned first_size = ir_type_size(type_of(builder, instr->arg[0]));
    int64_t lane_offset = (int64_t)instr->aux * ir_type_size(ir_element_type(instr->type));
    Value buffer = new_buffer(builder->function, MAX(size, first_size));
    for (unsigned offset = 0; offset < (instr->op == IR_SPLAT ? size : first_size); offset += first_size)
        ir_store(builder, buffer, offset, instr->arg[0], 0, 0);
    if (instr->arg[1])
        ir_store(builder, buffer, instr->op == IR_INSERT ? lane_offset : first_size, instr->arg[1], 0, 0);
    return ir_load(builder, instr->type, buffer, instr->op == IR_EXTRACT ? lane_offset : 0, 0, 0);
}

void legalize_vectors(IrFunction *function) {
    // Goes by index, so that what is made is looked at in its turn.
    for (Value value = 1; value < function->instr_count; value++)
        legalize_instr(function, value);
    remove_unused_vectors(function, &function->module->context->scratch);
    function->types_seen &= ~(uint32_t)IR_SEEN_VECTOR;
    for (Value value = 1; value < function->instr_count; value++) {
        ir_resolve_operands(function, ir_instr(function, value));
        IrInstr instr = *ir_instr(function, value);
        if (must_move_in_memory(function, ir_instr(function, value))) {
            IrBuilder builder = ir_builder_before(function, value);
            ir_replace(function, value, move_in_memory(&builder, &instr));
        }
        if (involves_vector(function, &instr))
            function->types_seen |= IR_SEEN_VECTOR;
    }
    ir_apply_forwards(function);
}
