// Builds the IR for the intrinsics. What the IR can say, it says, so that the optimizer sees through it: plain
// arithmetic, comparisons, moves of lanes, most loads and stores. The rest is an instruction that selection will emit.
#include "ir/vector.h"
#include "target/aarch64/intrinsics.h"
#include "target/aarch64/neon.h"

// A call, with the members of structures as arguments of their own, and as if it were the family's plain member.
typedef struct {
    IrBuilder *builder;
    const NeonIntrinsic *intrinsic;
    unsigned operation;
    Value arguments[INTRINSIC_MOST_VALUES];
    unsigned count;
    IrType type;    // That of a v.
    IrType element; // T
    IrType result_type;
    unsigned result_count;
    Value *results;
} Call;

static IrType ir_type(NeonType type) {
    IrType element =
        type.lane.kind == LANE_FLOAT ? IR_F16 + floor_log2(type.lane.size / 2) : ir_integer_type(type.lane.size);
    return type.size ? ir_vector_type(element, type.size / type.lane.size) : element;
}

static IrType type_of(const Call *call, Value value) {
    return ir_type_of(call->builder->function, value);
}

static Value cast(const Call *call, IrType type, Value value) {
    return ir_convert(call->builder, IR_BITCAST, type, value);
}

static Value zero(const Call *call, IrType type) {
    return ir_const(call->builder->function, type, (Wide){0, 0});
}

static Value splat(const Call *call, IrType type, Value scalar) {
    return ir_is_vector(type) ? ir_splat(call->builder, type, scalar) : scalar;
}

static Value half_of(const Call *call, Value vector, unsigned which) {
    unsigned lanes = ir_lane_count(type_of(call, vector)) / 2;
    return ir_extract(call->builder, vector, which * lanes, lanes);
}

static Value lanewise(const Call *call, IrOp op, IrType type, Value a, Value b) {
    return ir_lanewise(call->builder, (IrInstr){op, type, .arg = {a, b}});
}

static IntrinsicStep step_of(const Call *call, unsigned op, IrType type, const Value *operands, unsigned count) {
    unsigned lane = ir_type_size(call->element) >> neon_narrows(op);
    unsigned size = call->intrinsic->variant & FORM_SCALAR ? lane : ir_type_size(call->type);
    return (IntrinsicStep){a64_machine_operation(op, size, lane), type, call->result_count, operands, count};
}

static Value instruction(const Call *call, unsigned op, const Value *operands, unsigned count) {
    IntrinsicStep step = step_of(call, op, call->result_type, operands, count);
    return build_machine_operation(call->builder, &step);
}

// A lane's number may be constant only once the caller is inlined, and these then fold. In a vector like this one's,
// they give the lanes' own numbers, and `index` in each lane.
static Value lane_numbers(const Call *call, IrType type) {
    uint8_t bytes[16] = {0};
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        bytes[i * ir_type_size(ir_element_type(type))] = (uint8_t)i;
    return ir_vector_const(call->builder, ir_mask_type(type), bytes);
}

static Value repeated_index(const Call *call, IrType type, Value index) {
    type = ir_mask_type(type);
    return ir_splat(call->builder, type, ir_resize(call->builder, ir_element_type(type), index, false));
}

static Value lane_of(const Call *call, Value vector, Value index) {
    IrType type = type_of(call, vector);
    int64_t number = 0;
    if (ir_is_vector(type) && !ir_get_int(call->builder->function, index, &number))
        vector = ir_build(call->builder,
                          (IrInstr){IR_SHUFFLE, type, .operands = {vector, vector, repeated_index(call, type, index)}});
    return ir_extract(call->builder, vector, (unsigned)number % ir_lane_count(type), 1);
}

static Value with_lane(const Call *call, Value vector, Value index, Value scalar) {
    IrType type = type_of(call, vector);
    int64_t number = 0;
    if (!ir_is_vector(type))
        return scalar;
    if (ir_get_int(call->builder->function, index, &number))
        return ir_insert_lanes(call->builder, vector, (unsigned)number % ir_lane_count(type), scalar);
    Value indices = repeated_index(call, type, index);
    Value is_chosen = ir_mask(call->builder, IR_EQ, indices, lane_numbers(call, type));
    return ir_blend(call->builder, is_chosen, splat(call, type, scalar), vector);
}

// ---- The methods. Each returns its result, or sets `results` and returns the first. ----

// To the IR a vector of one integer is that integer, which would travel to a general register and back.
static bool is_lone_integer(const Call *call) {
    return call->type == IR_I64 && call->intrinsic->variant & FORM_HALF;
}

static Value build_plain(const Call *call) {
    static const uint16_t lone_opcodes[IR_OP_COUNT] = {[IR_ADD] = NEON_ADD, [IR_SUB] = NEON_SUB, [IR_SHL] = NEON_SHL,
                                                       [IR_AND] = NEON_AND, [IR_OR] = NEON_ORR,  [IR_XOR] = NEON_EOR};
    unsigned op = call->operation & ~OF_IR;
    if (!(call->operation & OF_IR))
        return instruction(call, op, call->arguments, call->count);
    if (is_lone_integer(call) && lone_opcodes[op])
        return instruction(call, lone_opcodes[op], call->arguments, call->count);
    return lanewise(call, op, call->result_type, call->arguments[0], call->arguments[1]);
}

static Value build_same(const Call *call) {
    return call->arguments[0];
}

static Value build_inverted(const Call *call) {
    Value inverse = lanewise(call, IR_NOT, call->type, call->arguments[1], NO_VALUE);
    return lanewise(call, call->operation & ~OF_IR, call->type, call->arguments[0], inverse);
}

// Unlike the IR's shifts, these may go the whole width.
static Value build_shift_right(const Call *call) {
    int64_t count;
    if (!ir_get_int(call->builder->function, call->arguments[1], &count) || count >= ir_type_bits(call->element) ||
        is_lone_integer(call))
        return build_plain(call);
    return lanewise(call, call->operation == NEON_SSHR ? IR_ASHR : IR_LSHR, call->type, call->arguments[0],
                    call->arguments[1]);
}

static Value build_shift_long(const Call *call) {
    Value wide = lanewise(call, call->operation & ~OF_IR, call->result_type, call->arguments[0], NO_VALUE);
    return lanewise(call, IR_SHL, call->result_type, wide, call->arguments[1]);
}

// A product of floats is an instruction, so that it is rounded whatever -ffp-contract says.
static Value build_multiply_add(const Call *call) {
    if (!(call->operation & OF_IR))
        return build_plain(call);
    Value product = instruction(call, NEON_FMUL, call->arguments + 1, 2);
    return lanewise(call, call->operation & ~OF_IR, call->type, call->arguments[0], product);
}

static Value build_compare(const Call *call) {
    Value other = call->count > 1 ? call->arguments[1] : zero(call, call->type);
    return ir_mask(call->builder, call->operation, call->arguments[0], other);
}

static Value build_compare_swapped(const Call *call) {
    return instruction(call, call->operation, (Value[]){call->arguments[1], call->arguments[0]}, 2);
}

static Value build_test(const Call *call) {
    Value common = lanewise(call, IR_AND, call->type, call->arguments[0], call->arguments[1]);
    return ir_mask(call->builder, IR_NE, common, zero(call, call->type));
}

// Floats are added in pairs, which decides how they round.
static Value build_reduce(const Call *call) {
    Value sums = call->arguments[0];
    if (call->operation != NEON_FADDP)
        return ir_reduce(call->builder, IR_ADD, sums);
    for (unsigned left = ir_lane_count(call->type); left > 1; left /= 2) {
        IntrinsicStep step = step_of(call, NEON_FADDP, call->type, (Value[]){sums, sums}, 2);
        sums = build_machine_operation(call->builder, &step);
    }
    return ir_extract(call->builder, sums, 0, 1);
}

static Value build_get_lane(const Call *call) {
    return lane_of(call, call->arguments[0], call->arguments[1]);
}

static Value build_set_lane(const Call *call) {
    return with_lane(call, call->arguments[1], call->arguments[2], call->arguments[0]);
}

static Value build_copy_lane(const Call *call) {
    return with_lane(call, call->arguments[0], call->arguments[1], ir_extract(call->builder, call->arguments[2], 0, 1));
}

static Value build_get_half(const Call *call) {
    return half_of(call, call->arguments[0], call->operation);
}

static Value build_combine(const Call *call) {
    return ir_concat(call->builder, call->arguments[0], call->arguments[1]);
}

static Value build_ext(const Call *call) {
    const Value *arguments = call->arguments;
    if (!ir_is_vector(call->type))
        return arguments[0];
    Value first = repeated_index(call, call->type, arguments[2]);
    Value indices = ir_binary(call->builder, IR_ADD, first, lane_numbers(call, call->type));
    return ir_build(call->builder,
                    (IrInstr){IR_SHUFFLE, call->type, .operands = {arguments[0], arguments[1], indices}});
}

static Value shuffle_as(const Call *call, unsigned op, Value a, Value b) {
    uint8_t indices[16];
    unsigned lanes = ir_lane_count(call->type);
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = (uint8_t)neon_permuted_lane(op, ir_type_size(call->element), lanes, i);
    return ir_shuffle(call->builder, a, b, indices, lanes);
}

static Value build_reverse(const Call *call) {
    return shuffle_as(call, call->operation, call->arguments[0], call->arguments[0]);
}

static Value build_permute(const Call *call) {
    for (unsigned i = 0; i < call->result_count; i++)
        call->results[i] = shuffle_as(call, call->operation + i, call->arguments[0], call->arguments[1]);
    return call->results[0];
}

// Each register of the table is looked up by itself, as the instruction for several needs them to be consecutive.
static Value build_look_up(const Call *call) {
    bool extends = call->count > call->operation + 1;
    const Value *tables = call->arguments + extends;
    unsigned table_size = ir_type_size(type_of(call, *tables));
    unsigned size = call->operation * table_size;
    Value indices = tables[call->operation];
    Value result = extends && size % 16 == 0 ? call->arguments[0] : NO_VALUE;
    for (unsigned offset = 0; offset < size; offset += 16) {
        Value table = tables[offset / table_size];
        if (table_size == 8)
            table =
                ir_concat(call->builder, table, offset + 8 < size ? tables[offset / 8 + 1] : zero(call, call->type));
        Value operands[] = {result, table, ir_binary_int(call->builder, IR_SUB, indices, offset)};
        result = result ? instruction(call, NEON_TBX, operands, 3) : instruction(call, NEON_TBL, operands + 1, 2);
    }
    if (!extends || size % 16 == 0)
        return result;
    Value is_inside = ir_mask(call->builder, IR_ULT, indices, ir_splat_int(call->builder->function, call->type, size));
    return ir_blend(call->builder, is_inside, result, call->arguments[0]);
}

static Value build_multiply_polynomials(const Call *call) {
    Value factors[2];
    for (unsigned i = 0; i < 2; i++)
        factors[i] =
            ir_is_vector(type_of(call, call->arguments[i])) ? half_of(call, call->arguments[i], 1) : call->arguments[i];
    IntrinsicStep step = step_of(call, NEON_PMULL, ir_vector_type(IR_I64, 2), factors, 2);
    return build_machine_operation(call->builder, &step);
}

// The pointer is always the first argument.
static Value load_nth(const Call *call, IrType type, unsigned index) {
    return ir_load(call->builder, type, call->arguments[0], (int64_t)index * ir_type_size(type), 0, 0);
}

static void store_nth(const Call *call, Value value, unsigned index) {
    ir_store(call->builder, call->arguments[0], (int64_t)index * ir_type_size(type_of(call, value)), value, 0, 0);
}

static Value build_load(const Call *call) {
    for (unsigned i = 0; i < call->result_count; i++)
        call->results[i] = load_nth(call, call->result_type, i);
    return call->results[0];
}

static Value build_store(const Call *call) {
    for (unsigned i = 0; i + 1 < call->count; i++)
        store_nth(call, call->arguments[1 + i], i);
    return NO_VALUE;
}

static Value build_access(const Call *call) {
    IntrinsicStep step = step_of(call, call->operation, call->result_type, call->arguments, call->count);
    build_machine_effect(call->builder, &step, call->results);
    return call->results[0];
}

static Value build_load_interleaved(const Call *call) {
    return ir_is_vector(call->type) ? build_access(call) : build_load(call);
}

static Value build_store_interleaved(const Call *call) {
    return ir_is_vector(call->type) ? build_access(call) : build_store(call);
}

static Value build_load_repeated(const Call *call) {
    for (unsigned i = 0; i < call->result_count; i++)
        call->results[i] = splat(call, call->type, load_nth(call, call->element, i));
    return call->results[0];
}

static Value build_load_lane(const Call *call) {
    for (unsigned i = 0; i < call->result_count; i++)
        call->results[i] =
            with_lane(call, call->arguments[1 + i], call->arguments[call->count - 1], load_nth(call, call->element, i));
    return call->results[0];
}

static Value build_store_lane(const Call *call) {
    for (unsigned i = 0; i + 2 < call->count; i++)
        store_nth(call, lane_of(call, call->arguments[1 + i], call->arguments[call->count - 1]), i);
    return NO_VALUE;
}

// Returns how many of the values it has used.
static unsigned add_argument(Call *call, char letter, const Value *values) {
    if (strchr("pPx<>[]", letter)) {
        call->arguments[call->count++] = *values;
        return 1;
    }
    if (letter == 'D' || letter == 'Q') {
        IrType lanes = ir_vector_type(call->element, (letter == 'D' ? 8 : 16) / ir_type_size(call->element));
        call->arguments[call->count++] =
            splat(call, call->type, lane_of(call, cast(call, lanes, values[0]), values[1]));
        return 2;
    }
    NeonType type = neon_letter_type(call->intrinsic, letter);
    for (unsigned i = 0; i < type.count; i++) {
        Value value = cast(call, ir_type(type), values[i]);
        call->arguments[call->count++] = letter == 'H'   ? half_of(call, value, 1)
                                         : letter == 'E' ? splat(call, call->type, value)
                                                         : value;
    }
    return type.count;
}

static unsigned operation_of(const NeonIntrinsic *intrinsic) {
    bool gives_integers = intrinsic->family->signature[0] == 'o' && intrinsic->lane.kind == LANE_FLOAT;
    LaneKind kind = gives_integers ? intrinsic->first.kind : intrinsic->lane.kind;
    return intrinsic->family->operations[kind == LANE_SIGNED ? 0 : kind == LANE_FLOAT ? 2 : 1];
}

static void build_neon(IrBuilder *builder, const IntrinsicStep *step, Value *results) {
    static Value (*const methods[])(const Call *) = {
#define X(name) build_##name,
        NEON_METHODS(X)
#undef X
    };
    NeonIntrinsic intrinsic = unpack_neon_intrinsic(step->operation);
    Call call = {builder, &intrinsic, operation_of(&intrinsic), .result_count = step->result_count, .results = results};
    call.type = ir_type(neon_letter_type(&intrinsic, 'v'));
    call.element = ir_element_type(call.type);
    call.result_type = step->type ? ir_type(neon_letter_type(&intrinsic, intrinsic.family->signature[0])) : IR_VOID;
    char letters[NEON_SIGNATURE_SIZE];
    neon_signature(&intrinsic, letters);
    unsigned has_low_half = letters[0] == 'N';
    for (unsigned used = has_low_half, i = 1 + has_low_half; used < step->count; i++)
        used += add_argument(&call, letters[i], step->operands + used);
    results[0] = methods[intrinsic.family->method](&call);
    if (has_low_half)
        results[0] = ir_concat(builder, cast(&call, call.result_type, step->operands[0]), results[0]);
    for (unsigned i = 0; i < step->result_count; i++)
        results[i] = cast(&call, step->type, results[i]);
}

void a64_build_intrinsic(IrBuilder *builder, const IntrinsicStep *step, Value *results) {
    if (step->operation < A64_FIRST_NEON)
        results[0] = build_machine_operation(builder, step);
    else
        build_neon(builder, step, results);
}
