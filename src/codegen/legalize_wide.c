// Splits integers of twice a pointer's width into pairs: __int128 on 64-bit targets, long long on 32-bit ones.
//
//     s = add a, b    =>    s.low = add a.low, b.low
//                           s.high = add (add a.high, b.high), zext (uadd_overflows a.low, b.low)
//
// Blocks are visited in reverse postorder, so an operand's halves exist before its users but for phis, which are filled
// in last. Division and conversions to and from floating point are calls by now.
#include "codegen/legalize.h"
#include "ir/dominators.h"
#include "ir/edit.h"
#include "support/context.h"
#include "support/diagnostics.h"

typedef struct {
    Value low, high;
} Pair;

typedef struct {
    IrFunction *function;
    Arena *scratch;
    IrBuilder builder;
    IrType wide, half;
    unsigned half_bits;
    Pair *pairs;    // By value.
    IndexVec split; // The instructions that now have a pair.
} Splitter;

static bool is_wide(const Splitter *splitter, Value value) {
    value = ir_resolve(splitter->function, value);
    IrType type = ir_type_of(splitter->function, value);
    return type == splitter->wide || (type == IR_TUPLE && splitter->pairs[value].low); // See split_call.
}

static Value half_constant(const Splitter *splitter, int64_t number) {
    return ir_int(splitter->function, splitter->half, number);
}

static Pair pair_of(const Splitter *splitter, Value value) {
    value = ir_resolve(splitter->function, value);
    IrInstr instr = *ir_instr(splitter->function, value);
    if (instr.op != IR_CONST && instr.op != IR_UNDEF)
        return splitter->pairs[value];
    Value low = half_constant(splitter, (int64_t)instr.bits.low);
    return (Pair){low, half_constant(splitter, (int64_t)wide_shift_right(instr.bits, splitter->half_bits, false).low)};
}

static void set_pair(Splitter *splitter, Value value, Pair pair) {
    splitter->pairs[value] = pair;
    VEC_PUSH(splitter->scratch, splitter->split, value);
}

static Pair map_halves(IrBuilder *builder, IrOp op, Pair a, Pair b) {
    Value low = ir_binary(builder, op, a.low, b.low);
    return (Pair){low, ir_binary(builder, op, a.high, b.high)};
}

static Pair select_pair(IrBuilder *builder, Value condition, Pair a, Pair b) {
    Value low = ir_select(builder, condition, a.low, b.low);
    return (Pair){low, ir_select(builder, condition, a.high, b.high)};
}

static Pair add_or_subtract(Splitter *splitter, IrOp op, Pair a, Pair b) {
    IrBuilder *builder = &splitter->builder;
    Value high = ir_binary(builder, op, a.high, b.high);
    Value low = ir_binary(builder, op, a.low, b.low);
    IrOp carries = op == IR_ADD ? IR_UADD_OVERFLOWS : IR_USUB_OVERFLOWS;
    Value carry = ir_build(builder, (IrInstr){.op = carries, .type = IR_TRUTH, .arg = {a.low, b.low}});
    return (Pair){low, ir_binary(builder, op, high, ir_resize(builder, splitter->half, carry, false))};
}

static Value sign_of(Splitter *splitter, Value half) {
    return ir_binary_int(&splitter->builder, IR_ASHR, half, splitter->half_bits - 1);
}

static bool is_sign_extended(const Splitter *splitter, Pair a) {
    const IrFunction *function = splitter->function;
    int64_t low;
    if (ir_get_int(function, a.low, &low))
        return ir_is_int(function, a.high, low < 0 ? -1 : 0);
    return ir_op(function, a.high) == IR_ASHR && ir_arg(function, a.high, 0) == a.low &&
           ir_is_int(function, ir_arg(function, a.high, 1), splitter->half_bits - 1);
}

static Pair multiply(Splitter *splitter, Pair a, Pair b) {
    IrBuilder *builder = &splitter->builder;
    Value low = ir_binary(builder, IR_MUL, a.low, b.low);
    if (is_sign_extended(splitter, a) && is_sign_extended(splitter, b))
        return (Pair){low, ir_binary(builder, IR_SMULH, a.low, b.low)};
    Value high = ir_binary(builder, IR_UMULH, a.low, b.low);
    high = ir_binary(builder, IR_ADD, high, ir_binary(builder, IR_MUL, a.low, b.high));
    return (Pair){low, ir_binary(builder, IR_ADD, high, ir_binary(builder, IR_MUL, a.high, b.low))};
}

// With a constant count, the fold rules leave only the case that applies.
static Pair shift(Splitter *splitter, IrOp op, Pair a, Value count) {
    IrBuilder *builder = &splitter->builder;
    bool is_left = op == IR_SHL;
    IrOp onward = is_left ? IR_SHL : IR_LSHR;
    IrOp backward = is_left ? IR_LSHR : IR_SHL;
    Value source = is_left ? a.low : a.high; // The half whose bits cross into the other.
    Value sink = is_left ? a.high : a.low;
    Value part = ir_binary_int(builder, IR_AND, count, splitter->half_bits - 1);
    Value rest = ir_binary_int(builder, IR_XOR, part, splitter->half_bits - 1);
    Value crossing = ir_binary(builder, backward, ir_binary_int(builder, backward, source, 1), rest);
    Value joined = ir_binary(builder, IR_OR, ir_binary(builder, onward, sink, part), crossing);
    Value shifted = ir_binary(builder, op, source, part);
    Value fill = op == IR_ASHR ? sign_of(splitter, source) : half_constant(splitter, 0);
    Value is_far = ir_compare_int(builder, IR_NE, ir_binary_int(builder, IR_AND, count, splitter->half_bits), 0);
    if (is_left)
        return select_pair(builder, is_far, (Pair){fill, shifted}, (Pair){shifted, joined});
    return select_pair(builder, is_far, (Pair){shifted, fill}, (Pair){joined, shifted});
}

static Pair rotate(Splitter *splitter, IrOp op, Pair a, Value count) {
    Value negated = ir_unary(&splitter->builder, IR_NEG, count);
    Pair left = shift(splitter, IR_SHL, a, op == IR_ROTL ? count : negated);
    return map_halves(&splitter->builder, IR_OR, left, shift(splitter, IR_LSHR, a, op == IR_ROTL ? negated : count));
}

static Value compare(IrBuilder *builder, IrCondition condition, Pair a, Pair b) {
    if (condition == IR_EQ || condition == IR_NE) {
        Pair difference = map_halves(builder, IR_XOR, a, b);
        return ir_compare_int(builder, condition, ir_binary(builder, IR_OR, difference.low, difference.high), 0);
    }
    Value by_low = ir_compare(builder, condition | IR_UNSIGNED, a.low, b.low);
    Value by_high = ir_compare(builder, condition, a.high, b.high);
    return ir_select(builder, ir_compare(builder, IR_EQ, a.high, b.high), by_low, by_high);
}

static Pair load_pair(Splitter *splitter, Value address, int64_t offset, AliasTag tag, unsigned flags) {
    IrBuilder *builder = &splitter->builder;
    Value low = ir_load(builder, splitter->half, address, offset, tag, flags);
    return (Pair){low, ir_load(builder, splitter->half, address, offset + splitter->half_bits / 8, tag, flags)};
}

static void store_pair(Splitter *splitter, Value address, int64_t offset, Pair pair, AliasTag tag, unsigned flags) {
    ir_store(&splitter->builder, address, offset, pair.low, tag, flags);
    ir_store(&splitter->builder, address, offset + splitter->half_bits / 8, pair.high, tag, flags);
}

static Value temporary(Splitter *splitter) {
    unsigned size = ir_type_size(splitter->wide);
    uint32_t slot = ir_add_slot(splitter->function, (IrSlot){.size = size, .alignment = size});
    return ir_slot_address(splitter->function, slot, 0);
}

// The halves of an instruction that takes a value of another type.
static Pair split_conversion(Splitter *splitter, const IrInstr *instr) {
    IrBuilder *builder = &splitter->builder;
    if (instr->op == IR_BITCAST) {
        Value memory = temporary(splitter);
        ir_store(builder, memory, 0, instr->arg[0], 0, 0);
        return load_pair(splitter, memory, 0, 0, 0);
    }
    Value low = ir_resize(builder, splitter->half, instr->arg[0], instr->op == IR_SEXT);
    return (Pair){low, instr->op == IR_SEXT ? sign_of(splitter, low) : half_constant(splitter, 0)};
}

static Pair split_unary(Splitter *splitter, IrOp op, Pair a) {
    if (op == IR_NEG)
        return add_or_subtract(splitter, IR_SUB, (Pair){half_constant(splitter, 0), half_constant(splitter, 0)}, a);
    Value low = ir_unary(&splitter->builder, op, a.low);
    Value high = ir_unary(&splitter->builder, op, a.high);
    return op == IR_BSWAP ? (Pair){high, low} : (Pair){low, high};
}

static Pair split_result(Splitter *splitter, const IrInstr *instr) {
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    switch (instr->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR: {
        Pair left = pair_of(splitter, a);
        Pair right = pair_of(splitter, b);
        if (instr->op == IR_ADD || instr->op == IR_SUB)
            return add_or_subtract(splitter, instr->op, left, right);
        return instr->op == IR_MUL ? multiply(splitter, left, right)
                                   : map_halves(&splitter->builder, instr->op, left, right);
    }
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return shift(splitter, instr->op, pair_of(splitter, a), b);
    case IR_ROTL:
    case IR_ROTR:
        return rotate(splitter, instr->op, pair_of(splitter, a), b);
    case IR_NEG:
    case IR_NOT:
    case IR_BSWAP:
        return split_unary(splitter, instr->op, pair_of(splitter, a));
    case IR_SELECT: {
        Pair if_true = pair_of(splitter, b);
        return select_pair(&splitter->builder, a, if_true, pair_of(splitter, instr->third));
    }
    case IR_ZEXT:
    case IR_SEXT:
    case IR_BITCAST:
        return split_conversion(splitter, instr);
    case IR_LOAD:
        return load_pair(splitter, a, instr->offset, instr->aux, instr->flags);
    default:
        internal_error(splitter->function->module->context, "cannot split a wide %s", ir_ops[instr->op].name);
    }
}

// An instruction that takes a wide value and gives none.
static void split_user(Splitter *splitter, Value value, const IrInstr *instr) {
    IrBuilder *builder = &splitter->builder;
    if (instr->op == IR_STORE) {
        store_pair(splitter, instr->arg[0], instr->offset, pair_of(splitter, instr->arg[1]), instr->aux, instr->flags);
        ir_remove(splitter->function, value);
        return;
    }
    Pair a = pair_of(splitter, instr->arg[0]);
    Value replacement;
    if (instr->op == IR_CMP) {
        replacement = compare(builder, instr->aux, a, pair_of(splitter, instr->arg[1]));
    } else if (instr->op == IR_TRUNC) {
        replacement = ir_resize(builder, instr->type, a.low, false);
    } else {
        Value memory = temporary(splitter);
        store_pair(splitter, memory, 0, a, 0, 0);
        replacement = ir_load(builder, instr->type, memory, 0, 0, 0);
    }
    ir_replace(splitter->function, value, replacement);
}

// Copies the pieces, each wide one as two, and returns how many there are then.
static uint32_t split_pieces(const Splitter *splitter, const IrParam *from, uint32_t count, IrParam *to) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        to[made++] = from[i];
        if (from[i].type != splitter->wide)
            continue;
        to[made - 1].type = splitter->half;
        to[made++] = (IrParam){.type = splitter->half, .flags = from[i].flags | IR_CONTINUES};
    }
    return made;
}

static uint32_t split_signature(const Splitter *splitter, uint32_t number) {
    const IrSignature *old = ir_signature(splitter->function, number);
    IrSignature signature = *old;
    IrParam *params = NEW_ARRAY(splitter->scratch, IrParam, 2 * old->param_count);
    signature.params = params;
    signature.fixed_count = split_pieces(splitter, old->params, old->fixed_count, params);
    signature.param_count = split_pieces(splitter, old->params, old->param_count, params);
    signature.result_count = (uint8_t)split_pieces(splitter, old->results, old->result_count, signature.results);
    return ir_intern_signature(splitter->function->module, &signature);
}

static void split_list(Splitter *splitter, Value value) {
    IrInstr old = *ir_instr(splitter->function, value);
    Value *list = ir_new_list(splitter->function, 2 * old.count);
    uint32_t count = 0;
    IR_EACH_OPERAND (operand, &old) {
        if (!is_wide(splitter, *operand)) {
            list[count++] = *operand;
            continue;
        }
        Pair pair = pair_of(splitter, *operand);
        list[count++] = pair.low;
        list[count++] = pair.high;
    }
    ir_instr(splitter->function, value)->list = list;
    ir_instr(splitter->function, value)->count = count;
}

// Two new parameters or results, numbered from `model.aux`, right after an instruction.
static Pair add_numbered_pair(Splitter *splitter, IrInstr model, Value after) {
    IrFunction *function = splitter->function;
    Value before = ir_instr(function, after)->next;
    model.type = splitter->half;
    Value low = ir_insert(function, &model, splitter->builder.block, before, splitter->builder.location);
    model.aux++;
    return (Pair){low, ir_insert(function, &model, splitter->builder.block, before, splitter->builder.location)};
}

// A wide result is its call's only one.
static void split_call(Splitter *splitter, Value call) {
    IrFunction *function = splitter->function;
    split_list(splitter, call);
    ir_instr(function, call)->aux = split_signature(splitter, ir_instr(function, call)->aux);
    if (!is_wide(splitter, call))
        return;
    ir_instr(function, call)->type = IR_TUPLE;
    splitter->pairs[call] = add_numbered_pair(splitter, (IrInstr){.op = IR_RESULT, .arg = {call}}, call);
}

static void split_param(Splitter *splitter, Value value) {
    IrFunction *function = splitter->function;
    const IrSignature *signature = ir_signature(function, function->signature);
    IrInstr param = *ir_instr(function, value);
    for (uint32_t i = 0, number = param.aux; i < number; i++)
        param.aux += signature->params[i].type == splitter->wide;
    if (param.type == splitter->wide)
        set_pair(splitter, value, add_numbered_pair(splitter, param, value));
    else
        ir_instr(function, value)->aux = param.aux;
}

static bool has_wide_operand(const Splitter *splitter, const IrInstr *instr) {
    IR_EACH_OPERAND (operand, instr)
        if (is_wide(splitter, *operand))
            return true;
    return false;
}

static void split_instruction(Splitter *splitter, Value value) {
    IrFunction *function = splitter->function;
    IrInstr instr = *ir_instr(function, value);
    if (instr.op != IR_PARAM && instr.type != splitter->wide && !has_wide_operand(splitter, &instr))
        return;
    splitter->builder = ir_builder_before(function, value);
    switch (instr.op) {
    case IR_PARAM:
        split_param(splitter, value);
        break;
    case IR_PHI: {
        Value low = ir_add_phi(function, instr.block, splitter->half);
        set_pair(splitter, value, (Pair){low, ir_add_phi(function, instr.block, splitter->half)});
        break;
    }
    case IR_CALL:
        split_call(splitter, value);
        break;
    case IR_RETURN:
        split_list(splitter, value);
        break;
    case IR_ASM:
    case IR_RESULT:
        fatal_error(function->module->context, ir_source_location(function->module, splitter->builder.location),
                    "an 'asm' operand that takes two registers is not supported");
    default:
        IR_EACH_OPERAND (operand, &instr)
            *operand = ir_resolve(function, *operand);
        if (instr.type == splitter->wide)
            set_pair(splitter, value, split_result(splitter, &instr));
        else
            split_user(splitter, value, &instr);
    }
}

static void fill_phis(Splitter *splitter, Value phi) {
    IrFunction *function = splitter->function;
    Pair halves = splitter->pairs[phi];
    for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
        Pair incoming = pair_of(splitter, ir_instr(function, phi)->list[i]);
        ir_instr(function, halves.low)->list[i] = incoming.low;
        ir_instr(function, halves.high)->list[i] = incoming.high;
    }
}

void split_wide_integers(IrFunction *function) {
    Arena *scratch = &function->module->context->scratch;
    IrType half = function->module->size_type;
    ir_remove_unreachable_blocks(function);
    Splitter splitter = {function, scratch, .wide = half + 1, .half = half, .half_bits = ir_type_bits(half)};
    splitter.pairs = NEW_ARRAY(scratch, Pair, function->instr_count);
    Value first_new = function->instr_count;
    IrOrder order = ir_order(function, scratch);
    for (uint32_t i = 0; i < order.count; i++)
        IR_EACH_INSTR (value, function, order.blocks[i])
            if (value < first_new)
                split_instruction(&splitter, value);
    VEC_EACH (Value, value, splitter.split)
        if (ir_op(function, *value) == IR_PHI)
            fill_phis(&splitter, *value);
    VEC_EACH (Value, value, splitter.split)
        ir_remove(function, *value);
    function->signature = split_signature(&splitter, function->signature);
    ir_apply_forwards(function);
}
