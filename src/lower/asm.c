// Inline assembly: evaluates the operands, and rewrites the template to name them by number.
#include "lower/lowering.h"
#include "target/vector_costs.h"

#include <stdlib.h>

typedef struct {
    Place to, from;
} Copy;

typedef struct {
    const AsmStatement *source;
    IrAsmOperand *operands;
    uint32_t operand_count;
    Value *inputs;
    uint32_t input_count;
    Place *outputs; // Of the results, in order.
    uint32_t output_count;
    uint32_t first_label;
    VEC(Copy) copies; // Of inputs, into the outputs that they are tied to.
} Assembly;

static bool is_named(const Name *name, const char *text, size_t length) {
    return name && name->length == length && memcmp(name->text, text, length) == 0;
}

// Appends the number of the operand or label whose name is in the brackets at `text`. Returns what follows them.
static const char *add_number(Lowering *lowering, const Assembly *assembly, Buffer *out, const char *text) {
    const AsmStatement *source = assembly->source;
    const char *name = text + 1;
    size_t length = strcspn(name, "]");
    int64_t number = -1;
    for (uint32_t i = 0; i < source->label_count; i++)
        if (is_named(source->labels[i]->name, name, length))
            number = assembly->first_label + i;
    for (uint32_t i = 0; i < source->output_count + source->input_count; i++)
        if (is_named(source->operands[i].name, name, length))
            number = i;
    if (number < 0 || !name[length])
        error_at(lowering->context, lowering->builder.location, "asm has no operand named '%.*s'", (int)length, name);
    buffer_format(out, "%d", (int)MAX(number, 0));
    return name + length + (name[length] != '\0');
}

static bool is_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

// A copy of a template or a constraint, with each [name] as a number.
static const char *number_operands(Lowering *lowering, const Assembly *assembly, const char *text, bool is_template) {
    Buffer out = {.heap = &lowering->context->heap};
    while (*text) {
        bool may_have_name = !is_template;
        if (is_template && *text == '%') {
            buffer_add_byte(&out, *text++);
            may_have_name = *text != '%';
            if (*text == '%' || (is_letter(*text) && text[1] == '['))
                buffer_add_byte(&out, *text++);
        } else if (*text != '[' || is_template) {
            buffer_add_byte(&out, *text++);
        }
        if (may_have_name && *text == '[')
            text = add_number(lowering, assembly, &out, text);
    }
    const char *copy = arena_string(lowering->module->arena, buffer_string(&out), out.size);
    buffer_free(&out);
    return copy;
}

// The type of a register that holds the value, or void if none can.
static IrType register_type(const Lowering *lowering, const Type *type) {
    if (!lives_in_memory(type))
        return is_void(type) ? IR_VOID : value_type(lowering, type);
    if (is_vector(type))
        return vector_type(lowering, type);
    return is_power_of_two(type->size) && type->size <= ir_type_size(IR_I128) && !is_function(type)
               ? ir_integer_type(type->size)
               : IR_VOID;
}

static bool fits_float_register(const Lowering *lowering, IrType type) {
    unsigned widest = ir_vector_register_size(lowering->builder.function);
    return ir_is_float(type) || ir_type_size(type) <= (ir_is_vector(type) ? widest : MAX(widest, ir_type_size(IR_F64)));
}

// The type as which a register of an allowed kind, or a pair of general ones, holds these bits. Void if none can, or if
// they had better be in memory.
static IrType fitting_type(const Lowering *lowering, IrType type, unsigned allowed) {
    unsigned size = ir_type_size(type);
    unsigned word = ir_type_size(lowering->module->size_type);
    bool fits_general = allowed & ASM_ALLOWS_GENERAL && size <= 2 * word && type != IR_F80;
    bool fits_float = allowed & ASM_ALLOWS_FLOAT && fits_float_register(lowering, type);
    bool names_kind = allowed & (ASM_ALLOWS_GENERAL | ASM_ALLOWS_FLOAT);
    if (((!names_kind || size <= word) && !ir_is_vector(type)) || (ir_is_integer(type) ? fits_general : fits_float))
        return type;
    if (fits_float)
        return size == ir_type_size(IR_F64) ? IR_F64 : ir_vector_type(IR_I64, 2);
    bool prefers_memory = allowed & ASM_ALLOWS_MEMORY && size > ir_type_size(IR_F64);
    return fits_general && !prefers_memory ? ir_integer_type(size) : IR_VOID;
}

// The number of the output that a constraint names, or -1.
static int tied_output(const Assembly *assembly, const char *constraint) {
    const char *digits = constraint + strcspn(constraint, "0123456789");
    unsigned long tied = strtoul(digits, NULL, 10);
    return *digits && tied < assembly->source->output_count ? (int)tied : -1;
}

static bool is_tied_to_memory(const Assembly *assembly, const char *constraint, const Expr *expr) {
    int tied = tied_output(assembly, constraint);
    return tied >= 0 && assembly->operands[tied].is_address &&
           unqualified_types_compatible(assembly->source->operands[tied].expr->type, expr->type);
}

// An input that is tied to an output has that one's kinds of register.
static unsigned allowances(const Lowering *lowering, const Assembly *assembly, const char *constraint) {
    const Target *target = lowering->context->target;
    int tied = tied_output(assembly, constraint);
    unsigned allowed = target->asm_constraint(constraint);
    if (tied >= 0)
        allowed |= target->asm_constraint(assembly->source->operands[tied].constraint) &
                   (ASM_ALLOWS_GENERAL | ASM_ALLOWS_FLOAT);
    return allowed;
}

static IrAsmOperand describe_operand(Lowering *lowering, const Assembly *assembly, const AsmOperand *source) {
    const Expr *expr = source->expr;
    IrAsmOperand operand = {number_operands(lowering, assembly, source->constraint, false),
                            .type = register_type(lowering, expr->type)};
    if (is_tied_to_memory(assembly, operand.constraint, expr))
        return (IrAsmOperand){operand.constraint, .type = operand.type, .is_address = true};
    if (strstr(operand.constraint, "@cc") && is_integer(expr->type)) // A flag is set in one register, and widened.
        operand.type = MIN(operand.type, lowering->module->size_type);
    unsigned allowed = allowances(lowering, assembly, operand.constraint);
    IrType fitting = fitting_type(lowering, operand.type, allowed);
    bool can_be_value =
        fitting != IR_VOID && (allowed & ASM_ALLOWS_REGISTER || (allowed & ASM_ALLOWS_CONSTANT && !is_lvalue(expr)));
    operand.is_address = allowed & ASM_ALLOWS_MEMORY && !can_be_value;
    if (!operand.is_address)
        operand.type = fitting;
    if (!operand.is_address && operand.type == IR_VOID)
        error_at(lowering->context, expr->location, "a value of type %s does not fit in a register",
                 quote_type(lowering->context, expr->type));
    if (expr->kind == EXPR_VARIABLE && expr->decl->is_register)
        operand.register_name = expr->decl->attributes->rare->asm_name;
    return operand;
}

static Value to_register(Lowering *lowering, Operand operand, IrType type) {
    if (lives_in_memory(operand.type))
        return ir_load(&lowering->builder, type, operand.value, 0, 0, 0);
    return ir_convert(&lowering->builder, IR_BITCAST, type, operand.value);
}

// Returns the value of a "+" output, or NO_VALUE.
static Value add_output(Lowering *lowering, Assembly *assembly, const Expr *expr, IrAsmOperand *operand) {
    Place place = lower_place(lowering, expr);
    operand->is_output = true;
    if (operand->is_address) {
        assembly->inputs[assembly->input_count++] = address_of(lowering, place);
        return NO_VALUE;
    }
    assembly->outputs[assembly->output_count++] = place;
    char *plus = strchr(operand->constraint, '+');
    if (!plus)
        return NO_VALUE;
    *plus = '=';
    return to_register(lowering, (Operand){read_place(lowering, place), place.type}, operand->type);
}

// An input that is tied to an output in memory is copied there, once all inputs are read, and is then that memory.
static Value share_memory(Lowering *lowering, Assembly *assembly, const Expr *expr, IrAsmOperand *operand) {
    int tied = tied_output(assembly, operand->constraint);
    uint32_t position = 0;
    for (int i = 0; i < tied; i++)
        position += assembly->operands[i].is_address;
    Value address = assembly->inputs[position];
    Type *type = assembly->source->operands[tied].expr->type;
    Copy copy = {place_at(address, 0, type), new_temporary_place(lowering, expr->type)};
    lower_into(lowering, expr, copy.from);
    VEC_PUSH(&lowering->arena, assembly->copies, copy);
    operand->constraint = "m";
    return address;
}

static Value input_address(Lowering *lowering, Assembly *assembly, const Expr *expr, IrAsmOperand *operand) {
    if (is_tied_to_memory(assembly, operand->constraint, expr))
        return share_memory(lowering, assembly, expr, operand);
    // A variable whose address is not taken need not be in its slot.
    return is_private_variable(expr) ? spill(lowering, lower_operand(lowering, expr)) : lower_address(lowering, expr);
}

// Says whether all are sound.
static bool add_operands(Lowering *lowering, Assembly *assembly) {
    const AsmStatement *source = assembly->source;
    uint32_t old_errors = error_count(lowering->context);
    assembly->operand_count = source->output_count + source->input_count;
    for (uint32_t i = 0; i < assembly->operand_count; i++)
        assembly->operands[i] = describe_operand(lowering, assembly, &source->operands[i]);
    if (error_count(lowering->context) != old_errors)
        return false;
    Value *tied = NEW_UNSET_ARRAY(&lowering->arena, Value, source->output_count);
    for (uint32_t i = 0; i < assembly->operand_count; i++) {
        const Expr *expr = source->operands[i].expr;
        IrAsmOperand *operand = &assembly->operands[i];
        if (i < source->output_count)
            tied[i] = add_output(lowering, assembly, expr, operand);
        else if (operand->is_address)
            assembly->inputs[assembly->input_count++] = input_address(lowering, assembly, expr, operand);
        else
            assembly->inputs[assembly->input_count++] =
                to_register(lowering, lower_operand(lowering, expr), operand->type);
    }
    VEC_EACH (const Copy, copy, assembly->copies)
        write_place(lowering, copy->to, read_place(lowering, copy->from));
    for (uint32_t i = 0; i < source->output_count; i++) {
        if (!tied[i])
            continue;
        const char *constraint = arena_format(lowering->module->arena, "%u", i);
        assembly->operands[assembly->operand_count++] = (IrAsmOperand){constraint, .type = assembly->operands[i].type};
        assembly->inputs[assembly->input_count++] = tied[i];
    }
    return true;
}

static IrAsm *describe_statement(Lowering *lowering, const Assembly *assembly) {
    const AsmStatement *source = assembly->source;
    Arena *arena = lowering->module->arena;
    IrAsm *statement = NEW(arena, IrAsm);
    statement->text = source->is_basic ? arena_string(arena, source->text, strlen(source->text))
                                       : number_operands(lowering, assembly, source->text, true);
    statement->operands = assembly->operands;
    statement->operand_count = assembly->operand_count;
    statement->first_label = assembly->first_label;
    statement->label_count = source->label_count;
    statement->is_basic = source->is_basic;
    statement->is_volatile = source->is_volatile || source->is_goto || source->output_count == 0;
    statement->clobbers_memory = source->is_basic;
    for (uint32_t i = 0; i < source->clobber_count; i++) {
        const char *clobber = source->clobbers[i];
        if (strcmp(clobber, "memory") == 0)
            statement->clobbers_memory = true;
        else if (strcmp(clobber, "cc") != 0)
            VEC_PUSH(arena, statement->clobbers, arena_string(arena, clobber, strlen(clobber)));
    }
    return statement;
}

static void store_outputs(Lowering *lowering, const Assembly *assembly, const Value *results) {
    IrBuilder *builder = &lowering->builder;
    for (uint32_t i = 0; i < assembly->output_count; i++) {
        Place place = assembly->outputs[i];
        if (lives_in_memory(place.type))
            ir_store(builder, place.address, place.offset, results[i], 0, access_flags(place.type));
        else if (ir_type_size(type_of_value(lowering, results[i])) < ir_type_size(value_type(lowering, place.type)))
            write_place(lowering, place, ir_convert(builder, IR_ZEXT, value_type(lowering, place.type), results[i]));
        else
            write_place(lowering, place, ir_convert(builder, IR_BITCAST, value_type(lowering, place.type), results[i]));
    }
}

// The outputs are stored on every way out.
static void leave_asm_goto(Lowering *lowering, const Assembly *assembly, const Value *results) {
    uint32_t count = assembly->source->label_count;
    Block *successors = NEW_UNSET_ARRAY(&lowering->arena, Block, count + 1);
    successors[0] = ir_add_block(lowering->builder.function);
    for (uint32_t i = 1; i <= count; i++)
        successors[i] = add_pinned_block(lowering);
    ir_terminate(&lowering->builder, IR_ASM_GOTO, NO_VALUE, successors, count + 1);
    for (uint32_t i = 1; i <= count; i++) {
        lowering->builder.block = successors[i];
        store_outputs(lowering, assembly, results);
        jump_to(lowering, &lowering->body.labels[assembly->source->labels[i - 1]->index]);
    }
    lowering->builder.block = successors[0];
}

void lower_asm(Lowering *lowering, const AsmStatement *source) {
    IrLocation location = lowering->builder.location;
    uint32_t most = 2 * source->output_count + source->input_count;
    Assembly assembly = {.source = source, .first_label = source->output_count + source->input_count};
    assembly.operands = NEW_ARRAY(lowering->module->arena, IrAsmOperand, most);
    assembly.inputs = NEW_UNSET_ARRAY(&lowering->arena, Value, most);
    assembly.outputs = NEW_UNSET_ARRAY(&lowering->arena, Place, source->output_count);
    // In gcc's numbering of labels, a "+" operand counts twice.
    for (uint32_t i = 0; i < source->output_count; i++)
        assembly.first_label += strchr(source->operands[i].constraint, '+') != NULL;
    if (!add_operands(lowering, &assembly) || !is_reachable(lowering))
        return;
    lowering->builder.location = location;
    Value *results = NEW_UNSET_ARRAY(&lowering->arena, Value, assembly.output_count);
    ir_asm(&lowering->builder, describe_statement(lowering, &assembly), assembly.inputs, results);
    lowering->body.stretch++;
    if (source->label_count)
        leave_asm_goto(lowering, &assembly, results);
    store_outputs(lowering, &assembly, results);
}

Value read_register(Lowering *lowering, const char *name, IrType type) {
    Arena *arena = lowering->module->arena;
    IrAsmOperand *output = NEW(arena, IrAsmOperand);
    *output = (IrAsmOperand){"=r", name, type, .is_output = true};
    IrAsm *statement = NEW(arena, IrAsm);
    *statement = (IrAsm){"", output, 1, .is_volatile = true};
    Value result = NO_VALUE;
    ir_asm(&lowering->builder, statement, &result, &result);
    return result;
}
