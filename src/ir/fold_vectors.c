// Algebra on vectors: constants, identities, and lanes that are moved only to be fetched again.
#include "ir/evaluate.h"
#include "ir/fold.h"
#include "ir/vector.h"
#include "support/softfloat.h"

static const IrInstr *operand_of(const IrBuilder *builder, const IrInstr *instr, unsigned index) {
    return ir_instr(builder->function, instr->operands[index]);
}

static Value constant_lanes(IrFunction *function, const IrInstr *constant, IrType type, unsigned first) {
    unsigned offset = first * ir_type_bits(ir_element_type(type)) % WIDE_BITS;
    return ir_const(function, type, wide_shift_right(constant->bits, offset, false));
}

// NO_VALUE if the result is undefined, or must be computed at run time.
static Value evaluate_lane(IrBuilder *builder, IrInstr lane) {
    IrFunction *function = builder->function;
    if (lane.op >= IR_SMIN)
        return ir_lanewise(builder, lane);
    const IrInstr *a = operand_of(builder, &lane, 0);
    Wide result;
    if (!ir_evaluate(&lane, a->type, a->bits, operand_of(builder, &lane, 1)->bits, &function->options, &result))
        return NO_VALUE;
    return ir_const(function, lane.type, result);
}

static Value evaluate_lanes(IrBuilder *builder, const IrInstr *instr) {
    IrFunction *function = builder->function;
    IR_EACH_OPERAND (operand, instr)
        if (ir_op(function, *operand) != IR_CONST)
            return NO_VALUE;
    Value lanes[IR_MOST_LANES];
    for (unsigned i = 0; i < ir_lane_count(instr->type); i++) {
        IrInstr lane = *instr;
        lane.type = ir_element_type(instr->type);
        for (unsigned k = 0; k < ir_operand_count(instr); k++)
            if (ir_is_vector(ir_type_of(function, lane.operands[k])))
                lane.operands[k] = ir_extract(builder, lane.operands[k], i, 1);
        lanes[i] = evaluate_lane(builder, lane);
        if (!lanes[i])
            return NO_VALUE;
    }
    return ir_vector_of(builder, instr->type, lanes);
}

// The second operand has `number` in every lane.
static Value fold_by_number(IrBuilder *builder, const IrInstr *instr, int64_t number) {
    Value a = instr->arg[0];
    uint64_t magnitude = (uint64_t)number & low_mask(ir_type_bits(ir_element_type(instr->type)));
    switch (instr->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_XOR:
        return number == 0 ? a : instr->op == IR_XOR && number == -1 ? ir_unary(builder, IR_NOT, a) : NO_VALUE;
    case IR_OR:
        return number == 0 ? a : number == -1 ? instr->arg[1] : NO_VALUE;
    case IR_AND:
        return number == -1 ? a : number == 0 ? instr->arg[1] : NO_VALUE;
    case IR_MUL:
    case IR_UDIV:
        if (!is_power_of_two(magnitude))
            return number == 0 && instr->op == IR_MUL ? instr->arg[1] : NO_VALUE;
        return ir_binary_int(builder, instr->op == IR_MUL ? IR_SHL : IR_LSHR, a, floor_log2(magnitude));
    case IR_UREM:
        return is_power_of_two(magnitude) ? ir_binary_int(builder, IR_AND, a, (int64_t)magnitude - 1) : NO_VALUE;
    default:
        return ir_is_shift(instr->op) && number == 0 ? a : NO_VALUE;
    }
}

static Value fold_same_operands(IrBuilder *builder, const IrInstr *instr) {
    if (instr->op == IR_SUB || instr->op == IR_XOR)
        return ir_splat_int(builder->function, instr->type, 0);
    bool is_idempotent = instr->op == IR_AND || instr->op == IR_OR || (instr->op >= IR_SMIN && instr->op <= IR_UMAX);
    return is_idempotent ? instr->arg[0] : NO_VALUE;
}

// A shift of every lane by the same count takes the count as a scalar.
static void simplify_shift_count(IrBuilder *builder, IrInstr *shift) {
    int64_t count;
    if (ir_get_splat_int(builder->function, shift->arg[1], &count))
        shift->arg[1] = ir_int(builder->function, IR_I32, count);
    else if (operand_of(builder, shift, 1)->op == IR_SPLAT)
        shift->arg[1] = ir_resize(builder, IR_I32, ir_arg(builder->function, shift->arg[1], 0), false);
}

static Value fold_choice(const IrBuilder *builder, const IrInstr *choice) {
    int64_t number;
    if (ir_get_splat_int(builder->function, choice->arg[0], &number))
        return number ? choice->arg[1] : choice->third;
    return choice->arg[1] == choice->third ? choice->third : NO_VALUE;
}

static Value fold_lanewise(IrBuilder *builder, IrInstr *instr) {
    IrFunction *function = builder->function;
    Value result = instr->op == IR_SELECT || instr->op == IR_FMA ? NO_VALUE : evaluate_lanes(builder, instr);
    if (result)
        return result;
    if (instr->op == IR_SELECT || instr->op == IR_BLEND)
        return fold_choice(builder, instr);
    if (ir_op_is(instr->op, OP_COMMUTES) && ir_op(function, instr->arg[0]) == IR_CONST)
        SWAP(Value, instr->arg[0], instr->arg[1]);
    if (ir_is_shift(instr->op))
        simplify_shift_count(builder, instr);
    bool undoes_itself = instr->op == IR_NOT || instr->op == IR_NEG || instr->op == IR_FNEG;
    if (undoes_itself && ir_op(function, instr->arg[0]) == instr->op)
        return ir_arg(function, instr->arg[0], 0);
    int64_t number;
    if (ir_get_splat_int(function, instr->arg[1], &number))
        return fold_by_number(builder, instr, number);
    return instr->arg[0] == instr->arg[1] ? fold_same_operands(builder, instr) : NO_VALUE;
}

static Value fold_cast(IrBuilder *builder, const IrInstr *cast) {
    IrFunction *function = builder->function;
    switch (operand_of(builder, cast, 0)->op) {
    case IR_CONST:
        return ir_const(function, cast->type, operand_of(builder, cast, 0)->bits);
    case IR_UNDEF:
        return ir_undef(function, cast->type);
    case IR_BITCAST:
        return ir_convert(builder, IR_BITCAST, cast->type, ir_arg(function, cast->arg[0], 0));
    default:
        return NO_VALUE;
    }
}

static Value fold_splat(IrBuilder *builder, const IrInstr *splat) {
    const IrInstr *scalar = operand_of(builder, splat, 0);
    if (scalar->op != IR_CONST)
        return scalar->op == IR_UNDEF ? ir_undef(builder->function, splat->type) : NO_VALUE;
    Value bits = ir_splat_int(builder->function, ir_mask_type(splat->type), (int64_t)scalar->bits.low);
    return ir_convert(builder, IR_BITCAST, splat->type, bits);
}

// How many instructions back an extraction looks for the place where its lanes were put.
enum { LONGEST_INSERT_CHAIN = IR_MOST_LANES };

// Passes over the insertions that leave these lanes alone.
static Value skip_insertions(const IrFunction *function, Value vector, unsigned first, unsigned lanes) {
    for (unsigned i = 0; i < LONGEST_INSERT_CHAIN && ir_op(function, vector) == IR_INSERT; i++) {
        if (ir_instr(function, vector)->aux - first < lanes)
            break;
        vector = ir_arg(function, vector, 0);
    }
    return vector;
}

static Value fold_extract(IrBuilder *builder, IrInstr *extract) {
    IrFunction *function = builder->function;
    unsigned first = extract->aux;
    unsigned lanes = ir_lane_count(extract->type);
    extract->arg[0] = skip_insertions(function, extract->arg[0], first, lanes);
    IrInstr source = *operand_of(builder, extract, 0);
    unsigned half = ir_lane_count(source.type) / 2;
    uint8_t indices[IR_MOST_LANES];
    switch (source.op) {
    case IR_CONST:
        return constant_lanes(function, &source, extract->type, first);
    case IR_UNDEF:
        return ir_undef(function, extract->type);
    case IR_SPLAT:
        return ir_splat(builder, extract->type, ir_resolve(function, source.arg[0]));
    case IR_CONCAT:
        return ir_extract(builder, ir_resolve(function, source.arg[first / half]), first % half, lanes);
    case IR_EXTRACT:
        return ir_extract(builder, ir_resolve(function, source.arg[0]), source.aux + first, lanes);
    case IR_INSERT:
        return lanes == 1 && source.aux == first ? ir_resolve(function, source.arg[1]) : NO_VALUE;
    case IR_SHUFFLE:
        if (lanes > 1 || !ir_get_indices(function, &source, indices))
            return NO_VALUE;
        ir_resolve_operands(function, &source);
        return ir_shuffle(builder, source.arg[0], source.arg[1], &indices[first], 1);
    default:
        return NO_VALUE;
    }
}

// Insertions that between them set every lane build a new vector.
static Value fold_insert(IrBuilder *builder, const IrInstr *insert) {
    IrFunction *function = builder->function;
    const IrInstr *scalar = operand_of(builder, insert, 1);
    if (scalar->op == IR_UNDEF || (scalar->op == IR_EXTRACT && scalar->aux == insert->aux &&
                                   ir_resolve(function, scalar->arg[0]) == insert->arg[0]))
        return insert->arg[0];
    unsigned count = ir_lane_count(insert->type);
    if (scalar->op == IR_CONST && operand_of(builder, insert, 0)->op == IR_CONST) {
        Value lanes[IR_MOST_LANES];
        for (unsigned i = 0; i < count; i++)
            lanes[i] = i == insert->aux ? insert->arg[1] : ir_extract(builder, insert->arg[0], i, 1);
        return ir_vector_of(builder, insert->type, lanes);
    }
    Value lanes[IR_MOST_LANES] = {NO_VALUE};
    const IrInstr *step = insert;
    for (unsigned known = 0; step->op == IR_INSERT && !lanes[step->aux];) {
        lanes[step->aux] = ir_resolve(function, step->arg[1]);
        if (++known == count)
            return ir_vector_of(builder, insert->type, lanes);
        step = ir_instr(function, ir_resolve(function, step->arg[0]));
    }
    return NO_VALUE;
}

static Value fold_concat(IrBuilder *builder, const IrInstr *concat) {
    IrFunction *function = builder->function;
    IrInstr low = *operand_of(builder, concat, 0);
    IrInstr high = *operand_of(builder, concat, 1);
    unsigned bits = ir_type_bits(low.type);
    unsigned half = ir_lane_count(low.type);
    if (low.op == IR_CONST && high.op == IR_CONST && bits < WIDE_BITS)
        return ir_const(function, concat->type,
                        wide_or(wide_extend(low.bits, bits, false), wide_shift_left(high.bits, bits)));
    if (concat->arg[0] == concat->arg[1] && (low.op == IR_CONST || low.op == IR_UNDEF))
        return ir_floating(function, &(IrInstr){low.op, concat->type, .bits = low.bits});
    if (concat->arg[0] == concat->arg[1] && half == 1)
        return ir_splat(builder, concat->type, concat->arg[0]);
    if (low.op != high.op || (low.op != IR_SPLAT && low.op != IR_EXTRACT) ||
        ir_resolve(function, low.arg[0]) != ir_resolve(function, high.arg[0]))
        return NO_VALUE;
    Value source = ir_resolve(function, low.arg[0]);
    if (low.op == IR_SPLAT)
        return ir_splat(builder, concat->type, source);
    bool are_neighbours = low.aux % (2 * half) == 0 && high.aux == low.aux + half;
    return are_neighbours ? ir_extract(builder, source, low.aux, 2 * half) : NO_VALUE;
}

// A shuffle that reads one of its operands names that one twice.
static Value fold_shuffle(IrBuilder *builder, IrInstr *shuffle) {
    IrFunction *function = builder->function;
    uint8_t indices[IR_MOST_LANES];
    if (!ir_get_indices(function, shuffle, indices))
        return NO_VALUE;
    unsigned count = ir_lane_count(shuffle->type);
    bool reads[2] = {false, false};
    bool keeps_places = true;
    for (unsigned i = 0; i < count; i++) {
        reads[indices[i] / count] = true;
        keeps_places &= indices[i] % count == i;
    }
    if (reads[0] != reads[1])
        shuffle->arg[0] = shuffle->arg[1] = shuffle->arg[reads[1]];
    if (shuffle->arg[0] == shuffle->arg[1] && (keeps_places || ir_op(function, shuffle->arg[0]) == IR_SPLAT))
        return shuffle->arg[0];
    if (ir_op(function, shuffle->arg[0]) != IR_CONST || ir_op(function, shuffle->arg[1]) != IR_CONST)
        return NO_VALUE;
    Value lanes[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = ir_shuffle(builder, shuffle->arg[0], shuffle->arg[1], &indices[i], 1);
    return ir_vector_of(builder, shuffle->type, lanes);
}

static Value fold_rounding(IrFunction *function, const IrInstr *rounding) {
    const IrInstr *number = ir_instr(function, rounding->arg[0]);
    if (number->op != IR_CONST || ir_is_vector(rounding->type))
        return number->op == IR_FROUND ? rounding->arg[0] : NO_VALUE;
    FloatFormat format = ir_float_format(rounding->type);
    return ir_const(function, rounding->type, float_round_to_integral(format, number->bits, rounding->aux, NULL));
}

Value ir_fold_vector(IrBuilder *builder, IrInstr *instr) {
    switch (instr->op) {
    case IR_FROUND:
        return fold_rounding(builder->function, instr);
    case IR_BITCAST:
        return fold_cast(builder, instr);
    case IR_SPLAT:
        return fold_splat(builder, instr);
    case IR_EXTRACT:
        return fold_extract(builder, instr);
    case IR_INSERT:
        return fold_insert(builder, instr);
    case IR_CONCAT:
        return fold_concat(builder, instr);
    case IR_SHUFFLE:
        return fold_shuffle(builder, instr);
    default:
        return ir_is_lanewise(instr->op) ? fold_lanewise(builder, instr) : NO_VALUE;
    }
}
