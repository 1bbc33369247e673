// GNU C's asm statements:
//
//     asm qualifiers ("text" : outputs : inputs : clobbers : labels);
#include "front/syntax.h"

#include "target/target.h"

typedef struct {
    Parser *parser;
    VEC(AsmOperand) operands;
    bool has_half_colon; // `::` is one token, and its second half has not been used.
} AsmReader;

// Moves on to the next section, and says whether that has anything in it.
static bool start_section(AsmReader *reader) {
    Parser *parser = reader->parser;
    if (reader->has_half_colon)
        reader->has_half_colon = false;
    else if (accept(parser, TOKEN_COLON_COLON))
        reader->has_half_colon = true;
    else if (!accept(parser, TOKEN_COLON))
        return false;
    return !reader->has_half_colon && !at(parser, TOKEN_COLON) && !at(parser, TOKEN_COLON_COLON) &&
           !at(parser, TOKEN_RIGHT_PAREN);
}

static void check_output(Parser *parser, const AsmOperand *operand, Location location) {
    Expr *expr = operand->expr;
    if (!strpbrk(operand->constraint, "=+"))
        report(parser, location, "the constraint of an output needs '=' or '+'");
    else if (!is_array(expr->type) || !is_lvalue(expr))
        check_modifiable(parser, expr, expr->location);
    else if (enclosing_variable(expr))
        enclosing_variable(expr)->is_assigned = true;
}

// As in gcc, a cast that changes nothing may stand around an lvalue.
static Expr *without_idle_casts(Expr *expr) {
    Expr *inner = expr;
    while (inner->kind == EXPR_CONVERT && inner->left->type->size == expr->type->size &&
           is_floating(inner->left->type) == is_floating(expr->type))
        inner = inner->left;
    return is_lvalue(inner) ? inner : expr;
}

// Whether the value may fit no register that the constraint allows, and then be in memory.
static bool may_fall_back_on_memory(const Type *type, unsigned allowed) {
    bool is_wide_float = is_floating(type) && type->size > ir_type_size(IR_F64);
    return allowed & ASM_ALLOWS_MEMORY && (is_aggregate(type) || (is_wide_float && !(allowed & ASM_ALLOWS_FLOAT)));
}

// [[name]] "constraint" (expression)
static void parse_operand(AsmReader *reader, bool is_output) {
    Parser *parser = reader->parser;
    AsmOperand operand = {0};
    if (accept(parser, TOKEN_LEFT_BRACKET)) {
        operand.name = expect_identifier(parser);
        expect(parser, TOKEN_RIGHT_BRACKET);
    }
    Location location = parser->token.location;
    operand.constraint = parse_text(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    operand.expr = parse_expression(parser);
    expect(parser, TOKEN_RIGHT_PAREN);
    unsigned allowed = parser->context->target->asm_constraint(operand.constraint);
    bool is_in_memory = allowed == ASM_ALLOWS_MEMORY;
    if (is_output || is_in_memory)
        operand.expr = without_idle_casts(operand.expr);
    if (is_output)
        check_output(parser, &operand, location);
    else if (strpbrk(operand.constraint, "=+"))
        report(parser, location, "the constraint of an input cannot have '=' or '+'");
    else if (!is_in_memory)
        operand.expr = value_of(parser, operand.expr);
    if (is_in_memory && is_bit_field(operand.expr))
        report(parser, operand.expr->location, "a bit-field cannot be a memory operand");
    else if (is_in_memory || (is_output && may_fall_back_on_memory(operand.expr->type, allowed)))
        mark_address_taken(parser, operand.expr, location);
    else if (is_void(operand.expr->type))
        report(parser, operand.expr->location, "an operand has type 'void'");
    VEC_PUSH(parser->tree, reader->operands, operand);
}

static uint32_t parse_operands(AsmReader *reader, bool are_outputs) {
    uint32_t before = reader->operands.count;
    for (bool more = start_section(reader); more; more = accept(reader->parser, TOKEN_COMMA))
        parse_operand(reader, are_outputs);
    return reader->operands.count - before;
}

static void parse_clobbers(AsmReader *reader, AsmStatement *assembly) {
    Parser *parser = reader->parser;
    StringVec clobbers = {0};
    for (bool more = start_section(reader); more; more = accept(parser, TOKEN_COMMA)) {
        Location location = parser->token.location;
        const char *name = parse_text(parser);
        if (strcmp(name, "memory") != 0 && strcmp(name, "cc") != 0 && !parser->context->target->is_register_name(name))
            report(parser, location, "unknown register name '%s' in 'asm'", name);
        VEC_PUSH(parser->tree, clobbers, name);
    }
    assembly->clobbers = clobbers.items;
    assembly->clobber_count = clobbers.count;
}

static void parse_labels(AsmReader *reader, AsmStatement *assembly) {
    Parser *parser = reader->parser;
    uint32_t base = parser->stack.count;
    for (bool more = start_section(reader); more; more = accept(parser, TOKEN_COMMA))
        push_item(parser, parse_label_use(parser, true));
    assembly->label_count = parser->stack.count - base;
    assembly->labels = pop_list(parser, parser->tree, base);
}

Stmt *parse_asm_statement(Parser *parser) {
    Stmt *stmt = new_stmt(parser, STMT_ASM, parser->token.location);
    AsmStatement *assembly = stmt->assembly = NEW(parser->tree, AsmStatement);
    for (advance(parser); at(parser, KEYWORD_VOLATILE) || at(parser, KEYWORD_INLINE) || at(parser, KEYWORD_GOTO);
         advance(parser)) {
        assembly->is_volatile |= at(parser, KEYWORD_VOLATILE);
        assembly->is_goto |= at(parser, KEYWORD_GOTO);
    }
    expect(parser, TOKEN_LEFT_PAREN);
    assembly->text = parse_text(parser);
    assembly->is_basic = at(parser, TOKEN_RIGHT_PAREN);
    AsmReader reader = {.parser = parser};
    assembly->output_count = parse_operands(&reader, true);
    assembly->input_count = parse_operands(&reader, false);
    assembly->operands = reader.operands.items;
    parse_clobbers(&reader, assembly);
    if (assembly->is_goto)
        parse_labels(&reader, assembly);
    expect(parser, TOKEN_RIGHT_PAREN);
    expect(parser, TOKEN_SEMICOLON);
    return stmt;
}
