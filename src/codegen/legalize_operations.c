// The instructions that the target does not select are built from those that it does, or become calls.
#include "codegen/legalize.h"

#include "codegen/pairs.h"
#include "ir/edit.h"
#include "ir/known_bits.h"
#include "ir/uses.h"
#include "support/context.h"
#include "support/softfloat.h"
#include "target/target.h"

// Unsigned numbers that are converted to or from floating point seldom have their top bit set.
static const float top_bit_probability = 0.02f;
static const float contention_probability = 0.02f;

// A choice between two values, opened in the middle of a block.
typedef struct {
    IrBuilder if_true, if_false;
    Block join;
} Diamond;

// Moves the builder's instruction and all after it to a new block. Returns a builder at the end of the old one.
static IrBuilder split_at(IrBuilder *builder) {
    IrBuilder head = ir_builder_at_end(builder->function, builder->block, builder->location);
    builder->block = ir_split_block(builder->function, builder->before);
    return head;
}

static Diamond open_diamond(IrBuilder *builder, Value condition, float probability) {
    IrFunction *function = builder->function;
    IrBuilder head = split_at(builder);
    Diamond diamond = {head, head, builder->block};
    diamond.if_true.block = ir_add_block(function);
    diamond.if_false.block = ir_add_block(function);
    ir_branch(&head, condition, diamond.if_true.block, diamond.if_false.block, probability);
    return diamond;
}

static Value close_diamond(Diamond *diamond, Value if_true, Value if_false) {
    IrFunction *function = diamond->if_true.function;
    ir_jump(&diamond->if_true, diamond->join);
    ir_jump(&diamond->if_false, diamond->join);
    return ir_join_values(function, diamond->join, if_true, if_false);
}

// Adds up the bits in ever wider fields, then all the bytes by one multiplication.
static Value expand_popcount(IrBuilder *builder, IrType type, Value x) {
    const int64_t ones = 0x0101010101010101;
    Value odd_bits = ir_binary_int(builder, IR_AND, ir_binary_int(builder, IR_LSHR, x, 1), 0x55 * ones);
    Value pairs = ir_binary(builder, IR_SUB, x, odd_bits);
    Value high_pairs = ir_binary_int(builder, IR_AND, ir_binary_int(builder, IR_LSHR, pairs, 2), 0x33 * ones);
    Value nibbles = ir_binary(builder, IR_ADD, ir_binary_int(builder, IR_AND, pairs, 0x33 * ones), high_pairs);
    Value sums = ir_binary(builder, IR_ADD, nibbles, ir_binary_int(builder, IR_LSHR, nibbles, 4));
    Value bytes = ir_binary_int(builder, IR_AND, sums, 0x0f * ones);
    return ir_binary_int(builder, IR_LSHR, ir_binary_int(builder, IR_MUL, bytes, ones), ir_type_bits(type) - 8);
}

static Value count_bits_by_halves(IrBuilder *builder, IrType type, Value x) {
    IrType half = type - 1;
    Value low = ir_unary(builder, IR_POPCOUNT, ir_extract_bytes(builder, half, x, 0));
    Value high = ir_unary(builder, IR_POPCOUNT, ir_extract_bytes(builder, half, x, ir_type_size(half)));
    return ir_convert(builder, IR_ZEXT, type, ir_binary(builder, IR_ADD, low, high));
}

static bool is_narrower_than_registers(const IrBuilder *builder, IrType integer) {
    return integer < builder->function->module->size_type;
}

static Value power_of_two(IrFunction *function, IrType type, unsigned exponent) {
    Wide integer = wide_shift_left(wide_from_unsigned(1), exponent);
    return ir_const(function, type, float_from_integer((FloatFormat)(type - IR_F16), integer, false, NULL));
}

static Value expand_unsigned_to_float(IrBuilder *builder, IrType type, Value x) {
    IrType from = ir_type_of(builder->function, x);
    if (is_narrower_than_registers(builder, from) || (from == IR_I32 && type == IR_F80))
        return ir_convert(builder, IR_SITOF, type, ir_convert(builder, IR_ZEXT, IR_I64, x));
    if (from == IR_I32) { // A double holds it exactly. The sum is 0 for 0, but may be -0 when rounding down.
        Value lowered = ir_convert(builder, IR_SITOF, IR_F64, ir_binary_int(builder, IR_XOR, x, INT32_MIN));
        Value exact = ir_binary(builder, IR_FADD, lowered, power_of_two(builder->function, IR_F64, 31));
        if (builder->function->options.rounding_math)
            exact = ir_unary(builder, IR_FABS, exact);
        return ir_convert(builder, IR_FCONVERT, type, exact);
    }
    Diamond diamond = open_diamond(builder, ir_compare_int(builder, IR_LT, x, 0), top_bit_probability);
    IrBuilder *large = &diamond.if_true;
    Value result;
    if (type == IR_F80) { // Holds every 64-bit integer exactly.
        result =
            ir_binary(large, IR_FADD, ir_convert(large, IR_SITOF, type, x), power_of_two(large->function, type, 64));
    } else { // The lowest bit is kept in the half, so that it rounds as the whole would.
        Value sticky = ir_binary_int(large, IR_AND, x, 1);
        Value half =
            ir_convert(large, IR_SITOF, type, ir_binary(large, IR_OR, ir_binary_int(large, IR_LSHR, x, 1), sticky));
        result = ir_binary(large, IR_FADD, half, half);
    }
    return close_diamond(&diamond, result, ir_convert(&diamond.if_false, IR_SITOF, type, x));
}

static Value expand_float_to_unsigned(IrBuilder *builder, IrType type, Value x) {
    if (is_narrower_than_registers(builder, type))
        return ir_convert(builder, IR_TRUNC, type, ir_convert(builder, IR_FTOSI, IR_I64, x));
    unsigned top_bit = ir_type_bits(type) - 1;
    Value limit = power_of_two(builder->function, ir_type_of(builder->function, x), top_bit);
    Diamond diamond = open_diamond(builder, ir_compare(builder, IR_GE, x, limit), top_bit_probability);
    IrBuilder *large = &diamond.if_true;
    Value excess = ir_convert(large, IR_FTOSI, type, ir_binary(large, IR_FSUB, x, limit));
    Value result = ir_binary_int(large, IR_XOR, excess, (int64_t)((uint64_t)1 << top_bit));
    return close_diamond(&diamond, result, ir_convert(&diamond.if_false, IR_FTOSI, type, x));
}

static Value expand_atomic_update(IrBuilder *builder, const IrInstr *update) {
    static const IrOp ops[] = {[IR_UPDATE_ADD] = IR_ADD, [IR_UPDATE_SUB] = IR_SUB, [IR_UPDATE_AND] = IR_AND,
                               [IR_UPDATE_OR] = IR_OR,   [IR_UPDATE_XOR] = IR_XOR, [IR_UPDATE_NAND] = IR_AND};
    IrFunction *function = builder->function;
    bool may_tear = update->type > function->module->size_type; // Which only makes the first attempt fail.
    Value first = ir_load(builder, update->type, update->arg[0], 0, 0, may_tear ? IR_VOLATILE : IR_RELAXED);
    IrBuilder head = split_at(builder);
    Block retry = ir_add_block(function);
    ir_jump(&head, retry);
    IrBuilder loop = ir_builder_at_end(function, retry, builder->location);
    Value expected = ir_add_phi(function, retry, update->type);
    ir_instr(function, expected)->list[0] = first;
    Value desired = update->arg[1];
    if (update->aux != IR_UPDATE_EXCHANGE)
        desired = ir_binary(&loop, ops[update->aux], expected, desired);
    if (update->aux == IR_UPDATE_NAND)
        desired = ir_unary(&loop, IR_NOT, desired);
    IrInstr swap = {IR_ATOMIC_CAS, update->type, update->flags, .operands = {update->arg[0], expected, desired}};
    Value found = ir_build(&loop, swap);
    ir_branch(&loop, ir_compare(&loop, IR_NE, found, expected), retry, builder->block, contention_probability);
    ir_instr(function, expected)->list[1] = found;
    return found;
}

// Where only an update of that size is atomic.
static Value expand_atomic_access(IrBuilder *builder, const IrInstr *access) {
    Value address = ir_binary_int(builder, IR_PTRADD, access->arg[0], access->offset);
    if (access->op == IR_LOAD) {
        Value zero = ir_int(builder->function, access->type, 0);
        return ir_build(builder, (IrInstr){IR_ATOMIC_CAS, access->type, IR_SEQ_CST, .operands = {address, zero, zero}});
    }
    IrType type = ir_type_of(builder->function, access->arg[1]);
    ir_build(builder, (IrInstr){IR_ATOMIC_UPDATE, type, IR_SEQ_CST, .arg = {address, access->arg[1]},
                                .aux = IR_UPDATE_EXCHANGE});
    return NO_VALUE;
}

static void expand_block_operation(IrBuilder *builder, const IrInstr *instr) {
    const IrModule *module = builder->function->module;
    bool is_copy = instr->op == IR_COPY;
    Value source = is_copy ? instr->arg[1] : ir_convert(builder, IR_ZEXT, IR_I32, instr->arg[1]);
    Value arguments[] = {instr->arg[0], source, ir_resize(builder, module->size_type, instr->third, false)};
    ir_call_runtime(builder, is_copy ? "memcpy" : "memset", module->pointer_type, arguments, COUNT_OF(arguments));
}

// The fold rules would make a float operation of it again.
static Value expand_sign_change(IrBuilder *builder, const IrInstr *instr) {
    IrType integer = ir_integer_type(ir_type_size(instr->type));
    uint64_t sign = (uint64_t)1 << (ir_type_bits(integer) - 1);
    Value bits = insert_unfolded(builder, (IrInstr){IR_BITCAST, integer, .arg = {instr->arg[0]}});
    Value mask = ir_int(builder->function, integer, (int64_t)(instr->op == IR_FNEG ? sign : ~sign));
    bits = insert_unfolded(builder, (IrInstr){instr->op == IR_FNEG ? IR_XOR : IR_AND, integer, .arg = {bits, mask}});
    return insert_unfolded(builder, (IrInstr){IR_BITCAST, instr->type, .arg = {bits}});
}

static bool is_hardware_conversion(IrType floating, IrType integer) {
    return floating != IR_F16 && floating != IR_F128 && integer != IR_I128;
}

// A division of wide integers that have nothing in their high halves needs no call. NO_VALUE if it is not one.
static Value divide_low_halves(IrBuilder *builder, const IrInstr *instr) {
    const IrFunction *function = builder->function;
    IrType half = function->module->size_type;
    if (instr->op < IR_SDIV || instr->op > IR_UREM || !ir_is_word(instr->type) || instr->type <= half ||
        (ir_possible_bits(function, instr->arg[0]) | ir_possible_bits(function, instr->arg[1])) >> ir_type_bits(half))
        return NO_VALUE;
    Value dividend = ir_convert(builder, IR_TRUNC, half, instr->arg[0]);
    Value divisor = ir_convert(builder, IR_TRUNC, half, instr->arg[1]);
    Value result = ir_binary(builder, instr->op <= IR_UDIV ? IR_UDIV : IR_UREM, dividend, divisor);
    return ir_convert(builder, IR_ZEXT, instr->type, result);
}

// Returns what stands for the instruction, if it has a value.
static Value expand(IrBuilder *builder, const IrInstr *instr) {
    IrType from = ir_type_of(builder->function, instr->arg[0]);
    switch (instr->op) {
    case IR_POPCOUNT:
        if (instr->type > builder->function->module->size_type)
            return count_bits_by_halves(builder, instr->type, instr->arg[0]);
        return expand_popcount(builder, instr->type, instr->arg[0]);
    case IR_SELECT: {
        Diamond diamond = open_diamond(builder, instr->arg[0], IR_UNKNOWN_PROBABILITY);
        return close_diamond(&diamond, instr->arg[1], instr->third);
    }
    case IR_FNEG:
    case IR_FABS:
        return expand_sign_change(builder, instr);
    case IR_ATOMIC_UPDATE:
        return expand_atomic_update(builder, instr);
    case IR_LOAD:
    case IR_STORE:
        return expand_atomic_access(builder, instr);
    case IR_COPY:
    case IR_FILL:
        expand_block_operation(builder, instr);
        return NO_VALUE;
    default:
        if (instr->op == IR_UITOF && is_hardware_conversion(instr->type, from))
            return expand_unsigned_to_float(builder, instr->type, instr->arg[0]);
        if (instr->op == IR_FTOUI && is_hardware_conversion(from, instr->type))
            return expand_float_to_unsigned(builder, instr->type, instr->arg[0]);
        return expand_to_library_call(builder, instr);
    }
}

static bool is_legal(const IrFunction *function, Value value, bool is_used) {
    const Target *target = function->module->context->target;
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op != IR_COPY && instr->op != IR_FILL)
        return target->is_legal(function, value, is_used);
    int64_t size;
    return ir_get_int(function, ir_resolve(function, instr->third), &size) &&
           (uint64_t)size <= (function->options.goal == GOAL_SIZE ? target->longest_small_copy : target->longest_copy);
}

// Goes by index, so that what an expansion makes is looked at in its turn.
void expand_illegal_instructions(IrFunction *function) {
    Context *context = function->module->context;
    uint32_t counted = ir_may_contain(function, IR_ATOMIC_UPDATE) ? function->instr_count : 0;
    const uint32_t *uses = counted ? ir_count_uses(function, &context->scratch) : NULL;
    for (Value value = 1; value < function->instr_count; value++) {
        if (is_legal(function, value, value >= counted || uses[value]))
            continue;
        IrInstr instr = *ir_instr(function, value);
        IR_EACH_OPERAND (operand, &instr)
            *operand = ir_resolve(function, *operand);
        IrBuilder builder = ir_builder_before(function, value);
        Value replacement = divide_low_halves(&builder, &instr);
        if (!replacement && context->target->expand)
            replacement = context->target->expand(&builder, &instr);
        if (!replacement)
            replacement = expand(&builder, &instr);
        if (replacement)
            ir_replace(function, value, replacement);
        else
            ir_remove(function, value);
    }
    ir_apply_forwards(function);
}
