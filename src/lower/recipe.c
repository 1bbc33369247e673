// Reads recipes, and builds what they say.
#include "lower/recipe.h"

#include <ctype.h>
#include <stdlib.h>

#include "ir/vector.h"
#include "ir/words.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "target/target.h"

typedef enum { TERM_NUMBER, TERM_LETTER, TERM_ALL, TERM_REVERSED, TERM_OPERATION, TERM_TARGET } TermKind;

// The one operation that is not the IR's.
enum { OPERATION_VECTOR = IR_OP_COUNT };

// A term, and through `next` those that follow it.
struct Recipe {
    uint8_t kind; // TermKind
    uint8_t op;
    IrType type;
    bool has_lane_count;
    char name;      // Of a step; or 0.
    int64_t number; // Also a letter's index, a condition, or the target's operation.
    uint32_t member;
    Recipe *operands, *next;
};

// ---- Reading ----

typedef struct {
    Context *context;
    const char *text, *next;
} Reader;

_Noreturn static void reject(const Reader *reader) {
    internal_error(reader->context, "the recipe '%s' is wrong before '%s'", reader->text, reader->next);
}

static bool take(Reader *reader, char character) {
    reader->next += strspn(reader->next, " ");
    bool is_there = *reader->next == character;
    reader->next += is_there;
    return is_there;
}

static int64_t read_number(Reader *reader) {
    char *end;
    uint64_t number = strtoull(reader->next, &end, 0);
    reader->next = end;
    return (int64_t)number;
}

static const char *read_word(Reader *reader, const char *delimiters) {
    size_t length = strcspn(reader->next, delimiters);
    reader->next += length;
    return arena_string(&reader->context->arena, reader->next - length, length);
}

static void read_type(Reader *reader, Recipe *term) {
    const char *element = read_word(reader, "x(");
    while (strcmp(ir_type_names[term->type], element) != 0)
        if (++term->type == IR_SCALAR_TYPE_COUNT)
            reject(reader);
    term->has_lane_count = take(reader, 'x');
    if (term->has_lane_count)
        term->type = ir_vector_type(term->type, (unsigned)read_number(reader));
}

static void find_operation(const Reader *reader, Recipe *term, const char *name) {
    term->kind = TERM_OPERATION;
    for (term->op = 0; term->op < IR_OP_COUNT; term->op++)
        if (strcmp(ir_ops[term->op].name, name) == 0)
            return;
    if (strcmp(name, "vector") == 0)
        return;
    term->op = IR_MASK;
    for (const IrWord *condition = ir_aux_words(IR_MASK); condition->word; condition++) {
        term->number = condition->value;
        if (strcmp(condition->word, name) == 0)
            return;
    }
    term->kind = TERM_TARGET;
    term->number = reader->context->target->intrinsics->find_operation(name);
    if (!term->number)
        reject(reader);
}

static Recipe *read_term(Reader *reader) {
    Recipe *term = NEW(&reader->context->arena, Recipe);
    if (take(reader, '*') || take(reader, '~')) {
        term->kind = reader->next[-1] == '*' ? TERM_ALL : TERM_REVERSED;
        return term;
    }
    if (isdigit((unsigned char)*reader->next) || *reader->next == '-') {
        term->number = read_number(reader);
        return term;
    }
    const char *name = read_word(reader, ".(),; ");
    if (take(reader, '.'))
        read_type(reader, term);
    if (!take(reader, '(')) {
        if (!islower((unsigned char)*name))
            reject(reader);
        *term = (Recipe){TERM_LETTER, .number = *name - 'a', .member = name[1] ? (uint32_t)(name[1] - '0') : 0};
        return term;
    }
    find_operation(reader, term, name);
    for (Recipe **link = &term->operands; !take(reader, ')'); link = &(*link)->next) {
        *link = read_term(reader);
        take(reader, ',');
    }
    return term;
}

const Recipe *parse_recipe(Context *context, const char *text) {
    Reader reader = {context, text, text};
    Recipe *first = NULL;
    for (Recipe **link = &first; !take(&reader, '\0'); link = &(*link)->next) {
        char name = reader.next[1] == '=' ? reader.next[0] : 0;
        reader.next += name ? 2 : 0;
        *link = read_term(&reader);
        (*link)->name = name;
        take(&reader, ';');
    }
    return first;
}

// ---- Building ----

typedef struct {
    IrBuilder *builder;
    const RecipeInputs *inputs;
    Value named['z' - 'a' + 1];
} Cook;

// A number among the operands has no value until the operation gives it a type.
typedef struct {
    Value values[INTRINSIC_MOST_VALUES];
    int64_t numbers[INTRINSIC_MOST_VALUES];
    uint32_t count;
    IrType type; // Of the first that is no number.
} Operands;

static Value evaluate(Cook *cook, const Recipe *term);

static IrType in_lanes_of(IrType type, IrType lanes) {
    IrType element = ir_element_type(lanes);
    return element && ir_is_vector(type) ? ir_vector_type(element, ir_type_size(type) / ir_type_size(element)) : type;
}

static IrType stated_type(const Cook *cook, const Recipe *term) {
    IrType result = cook->inputs->result_type;
    return term->has_lane_count || (term->type && !ir_is_vector(result)) ? term->type : in_lanes_of(result, term->type);
}

static void add_operand(Cook *cook, Operands *operands, Value value, IrType lanes) {
    IrType type = in_lanes_of(ir_type_of(cook->builder->function, value), lanes);
    operands->values[operands->count++] = ir_convert(cook->builder, IR_BITCAST, type, value);
    operands->type = operands->type ? operands->type : type;
}

static bool changes_lanes(const Recipe *term) {
    return term->kind == TERM_OPERATION && term->op != IR_BITCAST &&
           (ir_is_conversion(term->op) || term->op == IR_NARROW || (term->op >= IR_SDOT && term->op <= IR_USAD));
}

static void evaluate_operands(Cook *cook, const Recipe *term, Operands *operands) {
    const RecipeInputs *inputs = cook->inputs;
    IrType lanes = changes_lanes(term) || term->kind == TERM_TARGET ? IR_VOID : term->type;
    operands->count = 0;
    operands->type = IR_VOID;
    for (const Recipe *operand = term->operands; operand; operand = operand->next) {
        operands->numbers[operands->count] = operand->number;
        if (operand->kind == TERM_NUMBER)
            operands->values[operands->count++] = NO_VALUE;
        else if (operand->kind == TERM_ALL || operand->kind == TERM_REVERSED)
            for (uint32_t i = 0; i < inputs->count; i++)
                add_operand(cook, operands, inputs->values[operand->kind == TERM_ALL ? i : inputs->count - 1 - i],
                            lanes);
        else
            add_operand(cook, operands, evaluate(cook, operand), lanes);
    }
}

// A float's number is its bits.
static Value number_of_type(Cook *cook, IrType type, int64_t number) {
    Value bits = ir_splat_int(cook->builder->function, ir_mask_type(type), number);
    return ir_convert(cook->builder, IR_BITCAST, type, bits);
}

static void type_numbers(Cook *cook, Operands *operands, IrType type) {
    for (uint32_t i = 0; i < operands->count; i++)
        if (!operands->values[i])
            operands->values[i] = number_of_type(cook, type, operands->numbers[i]);
}

static Value build_lanewise(Cook *cook, const Recipe *term, Operands *operands) {
    IrOp op = term->op;
    IrType type = changes_lanes(term) ? stated_type(cook, term) : operands->type;
    uint32_t aux = op == IR_NARROW ? (uint32_t)operands->numbers[--operands->count] : 0;
    if (op == IR_BLEND || op == IR_SELECT)
        type = ir_type_of(cook->builder->function, operands->values[1]);
    type_numbers(cook, operands, ir_is_shift(op) ? IR_I32 : operands->type);
    const Value *values = operands->values;
    if (op == IR_MASK)
        return (ir_is_vector(type) ? ir_mask : ir_compare)(cook->builder, (IrCondition)term->number, values[0],
                                                           values[1]);
    if (op >= IR_SADD_OVERFLOWS && op <= IR_UMUL_OVERFLOWS)
        return ir_binary(cook->builder, op, values[0], values[1]);
    IrInstr instr = {op, type, .aux = aux};
    memcpy(instr.operands, values, operands->count * sizeof *values);
    if (op == IR_BLEND)
        instr.arg[0] = ir_convert(cook->builder, IR_BITCAST, ir_mask_type(type), values[0]);
    if (ir_is_conversion(op) && type == operands->type)
        return values[0];
    return ir_is_lanewise(op) ? ir_lanewise(cook->builder, instr) : ir_build(cook->builder, instr);
}

static Value build_vector(Cook *cook, const Recipe *term, Operands *operands) {
    IrType element = ir_element_type(term->type ? term->type : operands->type);
    type_numbers(cook, operands, element);
    for (uint32_t i = 0; i < operands->count && ir_is_integer(element); i++)
        operands->values[i] = ir_resize(cook->builder, element, operands->values[i], false);
    return ir_vector_of(cook->builder, ir_vector_type(element, operands->count), operands->values);
}

static Value build_shuffle(Cook *cook, const Operands *operands) {
    uint8_t indices[INTRINSIC_MOST_VALUES];
    for (uint32_t i = 2; i < operands->count; i++)
        indices[i - 2] = (uint8_t)operands->numbers[i];
    return ir_shuffle(cook->builder, operands->values[0], operands->values[1], indices, operands->count - 2);
}

static Value build_operation(Cook *cook, const Recipe *term, Operands *operands) {
    IrBuilder *builder = cook->builder;
    const Value *values = operands->values;
    IrType type = stated_type(cook, term);
    operands->numbers[operands->count] = 0;
    switch (term->op) {
    case IR_UNDEF:
        return ir_undef(builder->function, type);
    case IR_BITCAST:
        return ir_convert(builder, IR_BITCAST, term->has_lane_count ? term->type : operands->type, values[0]);
    case IR_LOAD:
        return ir_load(builder, type, values[0], operands->numbers[1], 0, 0);
    case IR_STORE:
        ir_store(builder, values[0], operands->numbers[2], values[1], 0, 0);
        return NO_VALUE;
    case IR_SPLAT:
        type_numbers(cook, operands, ir_element_type(type));
        return ir_splat(builder, type, values[0]);
    case IR_EXTRACT:
        return ir_extract(builder, values[0], (unsigned)operands->numbers[1], ir_lane_count(type));
    case IR_INSERT:
        return ir_insert_lanes(builder, values[0], (unsigned)operands->numbers[2], values[1]);
    case IR_CONCAT:
        type_numbers(cook, operands, operands->type);
        return ir_concat(builder, values[0], values[1]);
    case IR_SHUFFLE:
        return build_shuffle(cook, operands);
    case OPERATION_VECTOR:
        return build_vector(cook, term, operands);
    default:
        return build_lanewise(cook, term, operands);
    }
}

static Value evaluate(Cook *cook, const Recipe *term) {
    const RecipeInputs *inputs = cook->inputs;
    if (term->kind == TERM_NUMBER)
        return number_of_type(cook, inputs->result_type, term->number);
    if (term->kind == TERM_LETTER)
        return cook->named[term->number] ? cook->named[term->number]
                                         : inputs->values[inputs->starts[term->number] + term->member];
    Operands operands;
    evaluate_operands(cook, term, &operands);
    if (term->kind == TERM_OPERATION)
        return build_operation(cook, term, &operands);
    type_numbers(cook, &operands, IR_I32);
    IrType type = stated_type(cook, term);
    IntrinsicStep step = {(uint32_t)term->number, type, type != IR_VOID, operands.values, operands.count};
    Value result = NO_VALUE;
    cook->builder->function->module->context->target->intrinsics->build(cook->builder, &step, &result);
    return result;
}

static Value fit_result(IrBuilder *builder, IrType type, Value value) {
    if (ir_is_integer(type) && ir_is_integer(ir_type_of(builder->function, value)))
        return ir_resize(builder, type, value, false);
    return ir_extract_bytes(builder, type, value, 0);
}

void follow_recipe(IrBuilder *builder, const Recipe *recipe, const RecipeInputs *inputs, Value *results) {
    Cook cook = {.builder = builder, .inputs = inputs};
    for (const Recipe *step = recipe; step; step = step->next) {
        Value value = evaluate(&cook, step);
        if (step->name)
            cook.named[step->name - 'a'] = value;
        else if (value)
            *results++ = fit_result(builder, inputs->result_type, value);
    }
}
