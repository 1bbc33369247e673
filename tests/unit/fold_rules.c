// Checks every fold rule against plain evaluation. For each row it makes random instructions of the row's shapes until
// the rule has applied many times, and compares the two expressions: on all inputs where they are of 8 bits, and on
// edge values where they are wider. A row that never applies fails too.
#include <stdio.h>
#include <stdlib.h>

#include "ir/evaluate.h"
#include "ir/fold_rule.h"
#include "ir/verify.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"
#include "support/sources.h"
#include "target/target.h"

enum { WANTED_FOLDS = 150, MOST_TRIES = 60000, MOST_TRIES_FOR_ONE = 3000000, TRIES_PER_FUNCTION = 64, INPUT_SETS = 40 };
enum { PARAMS_PER_TYPE = 2, POOL_SIZE = 32, LEAST_DEPTH = 2, OBJECT_SIZE = 16, OBJECT_SPACING = 4096 };

static const IrType types[] = {IR_I8, IR_I16, IR_I32, IR_I64, IR_I128, IR_P64, IR_F32, IR_F64, IR_F80};
enum { PARAM_COUNT = PARAMS_PER_TYPE * COUNT_OF(types), INTEGER_TYPES = 5 };

static Context context;
static IrModule *module;
static IrSymbol *symbol, *objects[2];
static IrFunction *function;
static Value params[PARAM_COUNT];
static Wide inputs[PARAM_COUNT];
static Value pool[POOL_SIZE]; // The parts of the expression being made, for other parts to share.
static unsigned pool_count;
static Value condition;   // Of the expression's latest select.
static bool is_fast_math; // Then floats are small powers of two, or zero.
static uint64_t seed = 1;

static uint64_t random_word(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    seed ^= seed << 17;
    return seed;
}

static unsigned below(size_t limit) {
    return (unsigned)((random_word() >> 32) * limit >> 32);
}

static Wide random_float(IrType type) {
    static const double numbers[] = {0.0, -0.0, 1,        -1,    2,     0.5,     -4,     3,
                                     0.1, 1e30, 16777217, 1e-40, 1e308, 1 / 0.0, 0 / 0.0};
    enum { EXACT_ONES = 7 };
    Wide bits = {0, 0};
    memcpy(&bits.low, &numbers[below(is_fast_math ? EXACT_ONES : COUNT_OF(numbers))], sizeof(double));
    return float_convert(ir_float_format(type), ir_float_format(IR_F64), bits, NULL);
}

static Wide random_bits(IrType type) {
    unsigned width = ir_type_bits(type);
    if (ir_is_float(type))
        return random_float(type);
    Wide bits = wide_shift_left((Wide){1, 0}, below(2) ? below(width) : (8u << below(5)) - below(2));
    switch (below(5)) {
    case 0:
        bits = wide_from_signed((int)below(3) - 1);
        break;
    case 1:
        bits = wide_from_signed((int)below(20) - 4);
        break;
    case 2:
        bits.low = random_word();
        bits.high = random_word();
        break;
    case 3:
        bits = wide_add(bits, wide_from_signed((int)below(3) - 1));
        break;
    default:
        bits = below(4) ? bits : wide_negate(bits);
    }
    return wide_extend(bits, width, true);
}

static IrType random_type(void) {
    return types[below(below(2) ? INTEGER_TYPES - 1 : COUNT_OF(types))];
}

static IrCondition random_condition(IrOp op) {
    IrCondition outcomes = 1 + below(IR_ORDERED - 1);
    if (op == IR_FCMP)
        return outcomes | (below(2) ? IR_UNORDERED : 0);
    return outcomes | (outcomes != IR_EQ && outcomes != IR_NE && below(2) ? IR_UNSIGNED : 0);
}

static uint16_t random_flags(IrOp op, IrType type) {
    if (type == IR_I128)
        return 0;
    if (op == IR_ZEXT)
        return below(2) ? IR_NONNEGATIVE : 0;
    if (op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_SHL || op == IR_NEG)
        return below(2) ? 0 : (uint16_t)below(4);
    return (op == IR_SDIV || op == IR_UDIV || op == IR_ASHR || op == IR_LSHR) && below(2) ? IR_EXACT : 0;
}

// Whether the operation can make a `type` from a first operand of type `from`.
static bool converts(IrOp op, IrType type, IrType from) {
    bool is_integer = ir_is_integer(type);
    if (op >= IR_FADD && op <= IR_FSQRT)
        return ir_is_float(type) && from == type;
    switch (op) {
    case IR_PTRADD:
        return type == IR_P64 && from == type;
    case IR_CMP:
    case IR_FCMP:
        return type == IR_TRUTH && ir_is_float(from) == (op == IR_FCMP);
    case IR_SELECT:
        return from == IR_TRUTH;
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return is_integer && ir_is_integer(from) && (op == IR_TRUNC ? from > type : from < type);
    case IR_BITCAST:
        return from != type && ir_type_size(from) == ir_type_size(type);
    case IR_SITOF:
    case IR_UITOF:
        return ir_is_float(type) && ir_is_integer(from) && from >= IR_I32;
    case IR_FTOSI:
    case IR_FTOUI:
        return is_integer && type >= IR_I32 && ir_is_float(from);
    case IR_FCONVERT:
        return ir_is_float(type) && ir_is_float(from) && from != type;
    case IR_CLZ:
    case IR_CTZ:
    case IR_POPCOUNT:
    case IR_SMULH:
    case IR_UMULH:
        return (type == IR_I32 || type == IR_I64) && from == type;
    default:
        return op <= IR_BSWAP && is_integer && from == type && (op != IR_BSWAP || (type > IR_I8 && type < IR_I128));
    }
}

static Value make(IrType type, unsigned shape, unsigned depth);

static Value remember(Value value) {
    if (value && pool_count < POOL_SIZE)
        pool[pool_count++] = value;
    return value;
}

static Value insert(const IrInstr *instr) {
    return remember(ir_insert(function, instr, ENTRY_BLOCK, NO_VALUE, NO_LOCATION));
}

// Counts that complement each other make rotations.
static Value make_count(unsigned shape, unsigned width, unsigned depth) {
    if (shape == IR_CONST || (shape == ANY && below(2)))
        return ir_int(function, IR_I32, below(2) ? width / 4 * below(4) : below(width + 2));
    if (shape != ANY && shape != (IR_AND | BY_CONSTANT))
        return make(IR_I32, shape, depth);
    IrInstr instr = {.op = IR_SUB, .type = IR_I32, .arg = {ir_int(function, IR_I32, width)}};
    Value count = make(IR_I32, ANY, 0);
    instr.arg[1] = count;
    if (below(2))
        count = below(2) ? insert(&instr) : insert(&(IrInstr){.op = IR_NEG, .type = IR_I32, .arg = {count}});
    instr = (IrInstr){.op = IR_AND, .type = IR_I32, .arg = {count, ir_int(function, IR_I32, width - 1)}};
    return shape != ANY || below(2) ? insert(&instr) : count;
}

static bool make_instr(IrInstr *instr, IrOp op, IrType type, unsigned left, unsigned right, unsigned depth) {
    IrType from = below(2) ? type : random_type();
    for (unsigned tries = 0; !converts(op, type, from); tries++, from = tries == 1 ? type : random_type())
        if (tries == COUNT_OF(types))
            return false;
    *instr = (IrInstr){.op = (uint8_t)op, .type = type, .flags = random_flags(op, type)};
    instr->aux = op == IR_CMP || op == IR_FCMP ? random_condition(op) : 0;
    if (op == IR_SELECT && left == ANY)
        instr->arg[0] = condition && below(2) ? condition : (condition = make(from, IR_CMP, depth));
    else
        instr->arg[0] = make(from, left, depth);
    if (ir_ops[op].operand_count == 1 || !instr->arg[0])
        return instr->arg[0];
    if (right == SAME)
        instr->arg[1] = instr->arg[0];
    else if (ir_is_shift(op))
        instr->arg[1] = make_count(right, ir_type_bits(type), depth);
    else
        instr->arg[1] = make(op == IR_PTRADD ? IR_I64 : op == IR_SELECT ? type : from, right, depth);
    if (op == IR_SELECT)
        instr->third = make(type, ANY, depth);
    return instr->arg[1];
}

// An earlier part again; if it is a comparison, perhaps with another condition.
static Value share(IrType type) {
    Value value = pool_count ? pool[below(pool_count)] : NO_VALUE;
    if (!value || ir_type_of(function, value) != type)
        return NO_VALUE;
    IrInstr instr = *ir_instr(function, value);
    if (instr.op != IR_CMP || below(2))
        return value;
    instr.aux = below(2) ? ir_swap_condition(instr.aux) : random_condition(IR_CMP);
    return insert(&instr);
}

static Value make_anything(IrType type, unsigned depth) {
    static const uint8_t favourites[] = {IR_CMP,
                                         IR_CMP,
                                         IR_ZEXT,
                                         IR_SEXT,
                                         IR_FCONVERT,
                                         IR_PTRADD,
                                         IR_ADD | BY_CONSTANT,
                                         IR_AND | BY_CONSTANT,
                                         IR_LSHR | BY_CONSTANT,
                                         IR_SHL | BY_CONSTANT};
    Value value = below(2) ? share(type) : NO_VALUE;
    if (!value && below(4) == 0)
        value = make(type, IR_CONST, depth);
    for (unsigned tries = below(2) * 3; !value && depth && tries > 0; tries--)
        value = make(
            type, below(2) ? favourites[below(COUNT_OF(favourites))] : IR_ADD + below(IR_FCONVERT + 1 - IR_ADD), depth);
    for (unsigned i = below(3) == 0; !value; i += PARAMS_PER_TYPE)
        if (ir_type_of(function, params[i]) == type)
            value = remember(params[i]);
    return value;
}

// NO_VALUE if nothing of that shape has the type.
static Value make(IrType type, unsigned shape, unsigned depth) {
    IrInstr instr;
    if (shape == ANY)
        return make_anything(type, depth);
    if (shape == IR_CONST) {
        Value earlier = pool_count ? pool[below(pool_count)] : NO_VALUE;
        bool suits = earlier && ir_op(function, earlier) == IR_CONST && ir_type_of(function, earlier) == type;
        return suits ? earlier : remember(ir_const(function, type, random_bits(type)));
    }
    if (shape == IR_GLOBAL || shape == IR_SLOT) {
        int64_t offset = OBJECT_SIZE / 2 * (int64_t)below(3);
        if (type != IR_P64)
            return NO_VALUE;
        return shape == IR_SLOT ? ir_slot_address(function, below(2), offset)
                                : ir_global(function, objects[below(2)], offset);
    }
    unsigned right = shape & BY_CONSTANT ? IR_CONST : ANY;
    return make_instr(&instr, shape & ~BY_CONSTANT, type, ANY, right, depth ? depth - 1 : 0) ? insert(&instr)
                                                                                             : NO_VALUE;
}

// Whether an operation of at most 64 bits keeps the promises of its flags.
static bool keeps_promises(const IrInstr *instr, Wide a, Wide b) {
    unsigned width = ir_type_bits(instr->type);
    if (instr->flags & IR_NONNEGATIVE)
        return !wide_is_negative(a);
    if (instr->flags & IR_EXACT) {
        bool is_signed = instr->op == IR_SDIV;
        Wide divisor = ir_is_shift(instr->op) ? wide_shift_left((Wide){1, 0}, (unsigned)b.low) : b;
        return wide_is_zero(
            wide_remainder(wide_extend(a, width, is_signed), wide_extend(divisor, width, is_signed), is_signed));
    }
    for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
        if (!(instr->flags & (is_signed ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP)))
            continue;
        IrInstr wide = {.op = instr->op, .type = IR_I128};
        Wide exact;
        ir_evaluate(&wide, IR_I128, wide_extend(a, width, is_signed), wide_extend(b, width, is_signed),
                    &function->options, &exact);
        if (!wide_fits(exact, width, is_signed))
            return false;
    }
    return true;
}

static bool is_defined_for(const IrInstr *instr, IrType from, Wide a, Wide b) {
    unsigned width = ir_type_bits(from);
    FloatStatus status = 0;
    switch (instr->op) {
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return b.low < width;
    case IR_SDIV:
    case IR_SREM:
        return !wide_is_zero(b) && !(wide_is_zero(wide_not(b)) && wide_equal(wide_not(a), wide_mask(width - 1)));
    case IR_UDIV:
    case IR_UREM:
        return !wide_is_zero(b);
    case IR_CLZ:
    case IR_CTZ:
        return !wide_is_zero(a);
    case IR_FTOSI:
    case IR_FTOUI:
        float_to_integer(ir_float_format(from), a, ir_type_bits(instr->type), instr->op == IR_FTOSI, &status);
        return !(status & FLOAT_INVALID);
    case IR_BITCAST: // The sign of a NaN or, with fast math, of a zero is not kept.
        return !ir_is_float(from) || float_classify(ir_float_format(from), a) == FLOAT_NORMAL;
    default:
        return true;
    }
}

static bool evaluate(Value value, Wide *result);

// A test is 0 or 1 even if its operands have wrapped, so the other side of an `and` or `or` can decide.
static bool is_decided(const IrInstr *instr, Wide *result) {
    for (unsigned side = 0; side < 2 && (instr->op == IR_AND || instr->op == IR_OR); side++)
        if (ir_is_test(function, instr->arg[!side]) && evaluate(instr->arg[side], result) &&
            result->low == (instr->op == IR_OR))
            return true;
    return false;
}

// The rules for fast math are exact only on numbers with few digits.
static bool is_round(IrType type, Wide number) {
    FloatStatus status = 0;
    FloatClass class = float_classify(FLOAT_HALF, float_convert(FLOAT_HALF, ir_float_format(type), number, &status));
    return !status && (class == FLOAT_ZERO || class == FLOAT_NORMAL);
}

static bool evaluate_operation(const IrInstr *instr, Wide *result) {
    IrType from = ir_type_of(function, instr->arg[0]);
    Wide a;
    Wide b = {0, 0};
    if (instr->op == IR_SELECT)
        return evaluate(instr->arg[0], &a) && a.low <= 1 && evaluate(a.low ? instr->arg[1] : instr->third, result);
    if (!evaluate(instr->arg[0], &a) || (instr->arg[1] && !evaluate(instr->arg[1], &b)))
        return is_decided(instr, result);
    if (!is_defined_for(instr, from, a, b) || !keeps_promises(instr, a, b) ||
        !ir_evaluate(instr, from, a, b, &function->options, result))
        return false;
    *result = wide_extend(*result, ir_type_bits(instr->type), !ir_is_float(instr->type));
    return !is_fast_math || !ir_is_float(instr->type) || is_round(instr->type, *result);
}

// Fails if the value is undefined for the inputs.
static bool evaluate(Value value, Wide *result) {
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op == IR_CONST || instr->op == IR_PARAM) {
        *result = instr->op == IR_CONST ? instr->bits : inputs[instr->aux];
        return true;
    }
    if (instr->op != IR_GLOBAL && instr->op != IR_SLOT)
        return evaluate_operation(instr, result);
    uint64_t start = (2 * (uint64_t)instr->address.base + 1 + (instr->op == IR_SLOT)) * OBJECT_SPACING;
    *result = wide_from_signed((int64_t)(start + (uint64_t)instr->address.offset));
    return true;
}

static bool agree(Value original, Value folded) {
    IrType type = ir_type_of(function, original);
    Wide expected;
    Wide actual;
    if (!evaluate(original, &expected))
        return true;
    if (ir_type_of(function, folded) != type || !evaluate(folded, &actual))
        return false;
    if (!ir_is_float(type) || wide_equal(expected, actual))
        return wide_equal(expected, actual);
    FloatFormat format = ir_float_format(type);
    return (float_classify(format, expected) == FLOAT_NAN && float_classify(format, actual) == FLOAT_NAN) ||
           (is_fast_math && float_is_zero(format, expected) && float_is_zero(format, actual));
}

static uint32_t params_of(Value value) {
    const IrInstr *instr = ir_instr(function, value);
    uint32_t used = instr->op == IR_PARAM ? 1u << instr->aux : 0;
    IR_EACH_OPERAND (operand, instr)
        used |= params_of(*operand);
    return used;
}

// Parameters 0 and 1 are the bytes. All pairs of them are tried once for a row, as that takes long.
static bool agree_everywhere(Value original, Value folded, bool *has_tried_pairs) {
    uint32_t used = params_of(original);
    if (used == 1 || used == 2 || (used == 3 && !*has_tried_pairs)) {
        *has_tried_pairs |= used == 3;
        for (int pair = 0; pair <= (used == 3 ? UINT16_MAX : UINT8_MAX); pair++) {
            inputs[0] = wide_from_signed((int8_t)pair);
            inputs[1] = used == 3 ? wide_from_signed((int8_t)(pair >> 8)) : inputs[0];
            if (!agree(original, folded))
                return false;
        }
        return true;
    }
    for (unsigned set = 0; set < INPUT_SETS; set++) {
        for (unsigned i = 0; i < PARAM_COUNT; i++)
            if (used >> i & 1)
                inputs[i] = random_bits(types[i / PARAMS_PER_TYPE]);
        if (!agree(original, folded))
            return false;
    }
    return true;
}

static void print_expression(Value value) {
    const IrInstr *instr = ir_instr(function, value);
    printf(" (%s.%u", ir_ops[instr->op].name, ir_type_bits(instr->type));
    if (instr->op == IR_CONST || instr->op == IR_PARAM)
        printf(" %lld", (long long)(instr->op == IR_CONST ? instr->bits : inputs[instr->aux]).low);
    else if (instr->flags || instr->aux)
        printf(" flags=%u aux=%u", instr->flags, instr->aux);
    IR_EACH_OPERAND (operand, instr)
        print_expression(*operand);
    printf(")");
}

// The verifier sees to the types of what the rules have built.
static void renew_function(void) {
    IrParam list[PARAM_COUNT];
    if (function) {
        IrBuilder end = ir_builder_at_end(function, ENTRY_BLOCK, NO_LOCATION);
        ir_return(&end, NULL, 0);
        ir_verify(function, "folding");
        ir_function_free(function);
    }
    for (unsigned i = 0; i < PARAM_COUNT; i++)
        list[i] = (IrParam){.type = types[i / PARAMS_PER_TYPE]};
    IrSignature signature = {.params = list, .param_count = PARAM_COUNT, .fixed_count = PARAM_COUNT};
    function = ir_function_new(module, symbol, ir_intern_signature(module, &signature));
    function->is_growing = false;
    is_fast_math = !is_fast_math;
    function->options.level = 2;
    function->options.trapping_math = false;
    function->options.signed_zeros = !is_fast_math;
    function->options.finite_math = function->options.associative_math = function->options.reciprocal_math =
        is_fast_math;
    IrBuilder builder = ir_builder_at_end(function, ENTRY_BLOCK, NO_LOCATION);
    for (unsigned i = 0; i < PARAM_COUNT; i++)
        params[i] = ir_param(&builder, i, 0);
    for (unsigned i = 0; i < 2; i++)
        ir_add_slot(function, (IrSlot){.size = OBJECT_SIZE, .alignment = 1});
}

// The rules are never offered constants alone, nor 128-bit arithmetic.
static bool is_offered(const IrInstr *instr) {
    bool is_constant =
        ir_op(function, instr->arg[0]) == IR_CONST && (!instr->arg[1] || ir_op(function, instr->arg[1]) == IR_CONST);
    return (!is_constant || instr->op == IR_SELECT) &&
           (ir_type_of(function, instr->arg[0]) != IR_I128 || instr->op == IR_TRUNC || instr->op == IR_BITCAST);
}

// A table may serve several operations, and a row only some of them.
static bool check_rule(const FoldRule *table, const FoldRule *rule, const IrOp *ops, unsigned op_count) {
    unsigned folds = 0;
    bool has_tried_pairs = false;
    for (unsigned tries = 0; folds < WANTED_FOLDS && tries < (folds ? MOST_TRIES : MOST_TRIES_FOR_ONE); tries++) {
        IrInstr instr;
        IrOp op = ops[below(op_count)];
        IrType type = op == IR_CMP || op == IR_FCMP ? IR_TRUTH : op == IR_PTRADD ? IR_P64 : random_type();
        if (tries % TRIES_PER_FUNCTION == 0)
            renew_function();
        pool_count = 0;
        condition = NO_VALUE;
        if (!make_instr(&instr, op, type, rule->left, rule->right, LEAST_DEPTH + below(2)) || !is_offered(&instr))
            continue;
        IrBuilder builder = ir_builder_at_end(function, ENTRY_BLOCK, NO_LOCATION);
        Value folded = fold_with_rule(&builder, &instr, rule);
        if (!folded)
            continue;
        folds++;
        Value original = insert(&instr);
        if (!agree_everywhere(original, folded, &has_tried_pairs)) {
            printf("row %td for %s is wrong:\n", rule - table, ir_ops[op].name);
            print_expression(original);
            printf("\n  became\n");
            print_expression(folded);
            printf("\n");
            return false;
        }
    }
    if (!folds)
        printf("row %td for %s never applies\n", rule - table, ir_ops[ops[0]].name);
    return folds;
}

static bool check_table(IrOp first) {
    IrOp ops[IR_OP_COUNT];
    unsigned count = 0;
    bool passes = true;
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        if (fold_rules[op] == fold_rules[first])
            ops[count++] = op;
    for (const FoldRule *rule = fold_rules[first]; count && ops[0] == first && rule->apply; rule++)
        passes &= check_rule(fold_rules[first], rule, ops, count);
    return passes;
}

static void print_message(void *client, OutputKind kind, const char *text, size_t size) {
    (void)kind;
    fwrite(text, 1, size, client);
}

// An argument is another seed.
int main(int count, char **arguments) {
    Options options = default_options();
    context_init(&context, &options, print_message, stderr);
    if (setjmp(context.bail_out))
        return 1;
    seed = count > 1 ? strtoull(arguments[1], NULL, 10) : seed;
    context.target = find_target("x86_64-linux-gnu");
    names_init(&context);
    sources_init(&context);
    diagnostics_init(&context);
    module = ir_module_new(&context, context.target->layout.pointer_size);
    symbol = ir_unique_symbol(module, "function", IR_FUNCTION, IR_INTERNAL);
    for (unsigned i = 0; i < COUNT_OF(objects); i++) {
        objects[i] = ir_unique_symbol(module, "object", IR_OBJECT, IR_INTERNAL);
        objects[i]->size = OBJECT_SIZE;
        ir_define(module, objects[i]);
    }
    unsigned failures = 0;
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        failures += fold_rules[op] && !check_table(op);
    context_free(&context);
    return failures != 0;
}
