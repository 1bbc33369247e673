// Statements (C17 6.8).
#include "front/nesting.h"
#include "front/syntax.h"

static Stmt *parse_statement(Parser *parser);

Stmt *new_expression_stmt(Parser *parser, Expr *expr) {
    if (!expr)
        return NULL;
    Stmt *stmt = new_stmt(parser, STMT_EXPRESSION, expr->first);
    stmt->expr = expr;
    return stmt;
}

// ---- Blocks ----

// What leaving a block puts back.
typedef struct {
    Cleanup *cleanups;
    JumpBarrier *barriers;
    uint32_t hidden_label_count, entry_count;
    Location location;
} BlockStart;

static BlockStart start_block(Parser *parser) {
    const FunctionState *function = parser->function;
    return (BlockStart){function->cleanups, function->barriers, function->hidden_labels.count, function->entry_count,
                        parser->token.location};
}

static Stmt *finish_block(Parser *parser, const BlockStart *start, const StmtList *list) {
    FunctionState *function = parser->function;
    function->cleanups = start->cleanups;
    function->barriers = start->barriers;
    restore_hidden_labels(parser, start->hidden_label_count);
    Stmt *block = new_stmt(parser, STMT_BLOCK, start->location);
    block->body = list->first;
    block->end = parser->previous;
    block->has_label = function->entry_count != start->entry_count;
    return block;
}

static bool at_label(Parser *parser) {
    if (at(parser, TOKEN_IDENTIFIER))
        return peek(parser)->kind == TOKEN_COLON;
    return at(parser, KEYWORD_CASE) || at(parser, KEYWORD_DEFAULT);
}

static bool at_declaration(Parser *parser) {
    while (UNLIKELY(at(parser, KEYWORD_EXTENSION)) && peek(parser)->kind == KEYWORD_EXTENSION)
        advance(parser);
    return starts_declaration(at(parser, KEYWORD_EXTENSION) ? peek(parser) : &parser->token) ||
           at_unknown_type_name(parser);
}

// attributes ;
static Stmt *parse_attribute_statement(Parser *parser, const AttributeList *attributes) {
    advance(parser);
    if (!has_attribute(&attributes->values, ATTRIBUTE_FALLTHROUGH))
        return NULL;
    if (!parser->function->current_switch)
        report(parser, attributes->location, "'fallthrough' is outside a switch statement");
    return new_stmt(parser, STMT_FALLTHROUGH, attributes->location);
}

typedef struct {
    StmtList list;
    bool has_statement;
    bool wants_result; // It is a statement expression.
    Expr *result;
} Block;

// In a statement expression, the value of the last expression statement is not dropped.
static void parse_possible_result(Parser *parser, Block *block) {
    Expr *expr = parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
    while (accept(parser, TOKEN_SEMICOLON)) {
    }
    if (at(parser, TOKEN_RIGHT_BRACE))
        block->result = value_of(parser, expr);
    else
        append_stmt(&block->list, new_expression_stmt(parser, discard(parser, expr)));
}

static bool at_expression(const Parser *parser) {
    unsigned kind = parser->token.kind;
    return kind != TOKEN_LEFT_BRACE && kind != TOKEN_SEMICOLON && (kind < KEYWORD_IF || kind > KEYWORD_LABEL);
}

// label | declaration | statement
static void parse_block_item(Parser *parser, Block *block) {
    AttributeList attributes;
    bool has_attributes = at_attributes(parser);
    if (has_attributes) {
        attributes = empty_attributes();
        parse_attributes(parser, &attributes);
    }
    if (at_label(parser)) {
        append_stmt(&block->list, parse_label(parser, has_attributes ? &attributes : NULL));
        block->has_statement = false;
        if (parser->is_pedantic && (at(parser, TOKEN_RIGHT_BRACE) || (starts_declaration(&parser->token) &&
                                                                      !at_attributes(parser) && !at_label(parser))))
            note_feature(parser, STD_C23, parser->previous, "a label that no statement follows");
    } else if (at_declaration(parser)) {
        if (block->has_statement && parser->warns_of_style && !at(parser, KEYWORD_EXTENSION))
            warn(parser, WARNING_DECLARATION_AFTER_STATEMENT, parser->token.location,
                 "a declaration follows a statement");
        block->has_statement = false;
        parse_declaration(parser, has_attributes ? &attributes : NULL, &block->list);
    } else if (has_attributes && at(parser, TOKEN_SEMICOLON)) {
        append_stmt(&block->list, parse_attribute_statement(parser, &attributes));
    } else {
        block->has_statement = true;
        if (block->wants_result && at_expression(parser))
            parse_possible_result(parser, block);
        else
            append_stmt(&block->list, parse_statement(parser));
    }
}

// { local labels, block items }
static Stmt *parse_braces(Parser *parser, Block *block) {
    BlockStart start = start_block(parser);
    expect(parser, TOKEN_LEFT_BRACE);
    if (parser->is_unwinding)
        return finish_block(parser, &start, &block->list);
    while (at(parser, KEYWORD_LABEL))
        parse_local_labels(parser);
    while (!at(parser, TOKEN_RIGHT_BRACE) && !at(parser, TOKEN_END)) {
        parse_block_item(parser, block);
        if (UNLIKELY(parser->is_unwinding)) {
            parser->function->has_skipped_code = true;
            recover(parser);
        }
    }
    expect(parser, TOKEN_RIGHT_BRACE);
    return finish_block(parser, &start, &block->list);
}

static Stmt *parse_scoped_braces(Parser *parser, Block *block) {
    enter_scope(parser);
    Stmt *stmt = parse_braces(parser, block);
    leave_scope_of(parser, stmt);
    return stmt;
}

Stmt *parse_function_body(Parser *parser, StmtList list) {
    return parse_braces(parser, &(Block){.list = list});
}

Expr *parse_statement_expression(Parser *parser, Location location) {
    FunctionState *function = parser->function;
    if (!function) {
        report(parser, location, "a statement expression is allowed only inside a function");
        unwind(parser);
        return new_error(parser, location);
    }
    note_extension(parser, location, "a statement expression");
    BlockStart start = start_block(parser);
    bool was_constant = parser->in_static_initializer;
    uint32_t prototype_depth = parser->prototype_depth;
    parser->in_static_initializer = false;
    parser->prototype_depth = 0;
    add_jump_barrier(parser, NULL, location);
    Block block = {.wants_result = true};
    Stmt *body = parse_scoped_braces(parser, &block);
    parser->in_static_initializer = was_constant;
    parser->prototype_depth = prototype_depth;
    function->barriers = start.barriers;
    function->entry_count = start.entry_count;
    if (block.result && is_void(block.result->type)) {
        append_stmt(&block.list, new_expression_stmt(parser, block.result));
        body->body = block.list.first;
        block.result = NULL;
    }
    Type *type = block.result ? block.result->type->unqualified : basic_type(parser, TYPE_VOID);
    Expr *expr = new_expr(parser, EXPR_STATEMENT, type, location);
    expr->flags = body->body || (block.result && has_effects(block.result)) ? EXPR_HAS_EFFECTS : 0;
    expr->statement = body;
    expr->result = block.result;
    return expr;
}

// A statement that is part of another. Its labels make it a block.
static Stmt *parse_substatement(Parser *parser) {
    if (LIKELY(!at_label(parser)))
        return parse_statement(parser);
    BlockStart start = start_block(parser);
    StmtList list = {0};
    while (at_label(parser))
        append_stmt(&list, parse_label(parser, NULL));
    append_stmt(&list, parse_statement(parser));
    return finish_block(parser, &start, &list);
}

// ---- Selection ----

static Expr *parse_condition(Parser *parser) {
    expect(parser, TOKEN_LEFT_PAREN);
    Expr *condition = build_condition(parser, parse_expression(parser));
    expect(parser, TOKEN_RIGHT_PAREN);
    return condition;
}

// The body of an `if` or an `else`.
static Stmt *parse_branch(Parser *parser, bool is_dead, const char *keyword) {
    if (parser->warns_of_style && at(parser, TOKEN_SEMICOLON) && peek(parser)->kind != KEYWORD_ELSE)
        warn(parser, WARNING_EMPTY_BODY, parser->token.location, "the body of this '%s' is empty", keyword);
    parser->unreachable += is_dead;
    Stmt *stmt = parse_substatement(parser);
    parser->unreachable -= is_dead;
    return stmt;
}

static bool is_constant_truth(const Expr *condition, bool truth) {
    return condition->kind == EXPR_INTEGER && wide_is_zero(condition->bits) != truth;
}

// if (condition) statement
static Stmt *parse_if_head(Parser *parser) {
    Stmt *stmt = new_stmt(parser, STMT_IF, parser->token.location);
    advance(parser);
    stmt->expr = parse_condition(parser);
    uint32_t entry_count = parser->function->entry_count;
    bool nests_if = at(parser, KEYWORD_IF);
    stmt->body = parse_branch(parser, is_constant_truth(stmt->expr, false), "if");
    stmt->has_label = parser->function->entry_count != entry_count;
    if (nests_if && stmt->body->otherwise && !at(parser, KEYWORD_ELSE))
        warn(parser, WARNING_DANGLING_ELSE, stmt->location, "add braces to show which 'if' the 'else' belongs to");
    return stmt;
}

// A chain of `else if` is read in a loop, so that it does not count as nesting.
static Stmt *parse_if(Parser *parser) {
    uint32_t base = parser->stack.count;
    uint32_t outer_chain = begin_chain(parser);
    Stmt *tail = NULL;
    bool is_settled = false;
    for (;;) {
        Stmt *stmt = parse_if_head(parser);
        push_item(parser, stmt);
        if (!is_settled && is_constant_truth(stmt->expr, true)) {
            is_settled = true;
            parser->unreachable++;
        }
        if (!accept(parser, KEYWORD_ELSE))
            break;
        if (!at(parser, KEYWORD_IF)) {
            tail = parse_branch(parser, false, "else");
            break;
        }
    }
    parser->unreachable -= is_settled;
    while (parser->stack.count > base) {
        Stmt *stmt = VEC_POP(parser->stack);
        stmt->otherwise = tail;
        stmt->has_label |= tail && tail->has_label;
        tail = stmt;
        lengthen_chain(parser, 1);
    }
    end_chain(parser, outer_chain);
    return tail;
}

static Stmt *parse_switch(Parser *parser) {
    FunctionState *function = parser->function;
    Stmt *stmt = new_stmt(parser, STMT_SWITCH, parser->token.location);
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    Expr *value = value_of(parser, parse_expression(parser));
    expect(parser, TOKEN_RIGHT_PAREN);
    if (!is_integer(value->type) && !is_error(value)) {
        underline(parser, value);
        report(parser, value->location, "a switch needs an integer, not %s", quoted(parser, value->type));
        value = new_error(parser, value->location);
    }
    stmt->expr = promote(parser, value);
    SwitchState state = {
        .outer = function->current_switch, .value = value, .type = stmt->expr->type, .barriers = function->barriers};
    function->current_switch = &state;
    stmt->body = parse_substatement(parser);
    function->current_switch = state.outer;
    function->entry_count -= state.label_count;
    stmt->table = finish_switch(parser, &state, stmt->location);
    return stmt;
}

// ---- Loops ----

static Stmt *parse_loop_body(Parser *parser) {
    parser->function->loop_depth++;
    Stmt *body = parse_substatement(parser);
    parser->function->loop_depth--;
    return body;
}

static Stmt *parse_while(Parser *parser) {
    Stmt *stmt = new_stmt(parser, STMT_WHILE, parser->token.location);
    advance(parser);
    stmt->expr = parse_condition(parser);
    stmt->body = parse_loop_body(parser);
    return stmt;
}

static Stmt *parse_do(Parser *parser) {
    Stmt *stmt = new_stmt(parser, STMT_DO, parser->token.location);
    advance(parser);
    stmt->body = parse_loop_body(parser);
    if (!accept(parser, KEYWORD_WHILE))
        syntax_error(parser, "'while'");
    stmt->expr = parse_condition(parser);
    expect(parser, TOKEN_SEMICOLON);
    return stmt;
}

// Null if the clause is empty.
static Expr *parse_dropped_clause(Parser *parser, TokenKind end) {
    Expr *expr = at(parser, end) ? NULL : discard(parser, parse_expression(parser));
    expect(parser, end);
    return expr;
}

// for (declaration or expression; condition; step) statement
static Stmt *parse_for(Parser *parser) {
    BlockStart start = start_block(parser);
    Stmt *stmt = new_stmt(parser, STMT_WHILE, start.location);
    StmtList list = {0};
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    if (at_declaration(parser) || at_standard_attributes(parser)) {
        note_feature(parser, STD_C99, parser->token.location, "a declaration in 'for'");
        parse_declaration(parser, NULL, &list);
    } else {
        append_stmt(&list, new_expression_stmt(parser, parse_dropped_clause(parser, TOKEN_SEMICOLON)));
    }
    parser->unread_semicolons += parser->is_unwinding;
    if (!at(parser, TOKEN_SEMICOLON))
        stmt->expr = build_condition(parser, parse_expression(parser));
    expect(parser, TOKEN_SEMICOLON);
    parser->unread_semicolons += parser->is_unwinding;
    stmt->step = parse_dropped_clause(parser, TOKEN_RIGHT_PAREN);
    stmt->body = parse_loop_body(parser);
    if (!list.first)
        return stmt;
    stmt->has_label = parser->function->entry_count != start.entry_count;
    append_stmt(&list, stmt);
    return finish_block(parser, &start, &list);
}

// ---- Jumps ----

static Stmt *parse_goto(Parser *parser) {
    Stmt *stmt = new_stmt(parser, STMT_GOTO, parser->token.location);
    advance(parser);
    if (accept(parser, TOKEN_STAR)) {
        note_extension(parser, stmt->location, "a computed goto");
        Expr *target = value_of(parser, parse_expression(parser));
        stmt->kind = STMT_COMPUTED_GOTO;
        stmt->expr =
            is_pointer(target->type) ? target : convert_for(parser, FOR_ASSIGNMENT, target, parser->types.void_pointer);
    } else {
        stmt->label = parse_label_use(parser, true);
    }
    expect(parser, TOKEN_SEMICOLON);
    return stmt;
}

static Stmt *parse_break_or_continue(Parser *parser) {
    bool is_break = at(parser, KEYWORD_BREAK);
    Stmt *stmt = new_stmt(parser, is_break ? STMT_BREAK : STMT_CONTINUE, parser->token.location);
    if (!parser->function->loop_depth && !(is_break && parser->function->current_switch))
        report(parser, stmt->location, "%s",
               is_break ? "'break' is outside a loop or switch" : "'continue' is outside a loop");
    advance(parser);
    expect(parser, TOKEN_SEMICOLON);
    return stmt;
}

// Since C99 it is on unless turned off by name.
static Warning return_mismatch_warning(Parser *parser, Location location) {
    bool is_by_default =
        parser->options->standard >= STD_C99 && !warning_options(parser->context)->enabled[WARNING_RETURN_TYPE];
    return is_by_default && !warning_enabled(parser->context, WARNING_RETURN_TYPE, location) ? WARNING_CONSTRAINT
                                                                                             : WARNING_RETURN_TYPE;
}

static Expr *convert_result(Parser *parser, Expr *value, Location location) {
    const Function *function = current_function(parser);
    Type *type = function->type->base;
    const char *name = function->decl->name->text;
    if (!value) {
        if (!is_void(type) && !is_error_type(type))
            warn(parser, return_mismatch_warning(parser, location), location,
                 "the non-void function '%s' should return a value", name);
        return NULL;
    }
    if (!is_void(type)) {
        value = convert_for(parser, FOR_RETURN, value, type);
        if (is_pointer(type))
            inspect_returned_pointer(parser, value);
        return value;
    }
    value = value_of(parser, value);
    if (is_void(value->type))
        note_extension(parser, location, "returning a void expression");
    else if (!is_error(value))
        warn(parser, return_mismatch_warning(parser, location), location,
             "the void function '%s' should not return a value", name);
    return convert(parser, value, type);
}

static Stmt *parse_return(Parser *parser) {
    Stmt *stmt = new_stmt(parser, STMT_RETURN, parser->token.location);
    if (has_attribute(current_function(parser)->decl->attributes, ATTRIBUTE_NORETURN))
        warn(parser, WARNING_OTHER, stmt->location, "a function declared 'noreturn' has a 'return' statement");
    advance(parser);
    stmt->expr = convert_result(parser, at(parser, TOKEN_SEMICOLON) ? NULL : parse_expression(parser), stmt->location);
    expect(parser, TOKEN_SEMICOLON);
    return stmt;
}

// ---- Any statement ----

// Selections and loops are scopes of their own (C17 6.8.4), though not in C89.
static Stmt *parse_in_scope(Parser *parser, Stmt *(*parse)(Parser *)) {
    uint32_t entry_count = parser->function->entry_count;
    bool is_scope = parser->options->standard >= STD_C99 || parse == parse_for;
    if (is_scope)
        enter_scope(parser);
    Stmt *stmt = parse(parser);
    if (is_scope)
        leave_scope_of(parser, stmt);
    stmt->has_label = parser->function->entry_count != entry_count;
    return stmt;
}

static Stmt *parse_attributed_statement(Parser *parser) {
    AttributeList attributes = empty_attributes();
    parse_attributes(parser, &attributes);
    return at(parser, TOKEN_SEMICOLON) ? parse_attribute_statement(parser, &attributes) : parse_substatement(parser);
}

static Stmt *parse_statement_by_kind(Parser *parser) {
    switch (parser->token.kind) {
    case TOKEN_LEFT_BRACE:
        return parse_scoped_braces(parser, &(Block){0});
    case KEYWORD_IF:
        return parse_in_scope(parser, parse_if);
    case KEYWORD_SWITCH:
        return parse_in_scope(parser, parse_switch);
    case KEYWORD_WHILE:
        return parse_in_scope(parser, parse_while);
    case KEYWORD_DO:
        return parse_in_scope(parser, parse_do);
    case KEYWORD_FOR:
        return parse_in_scope(parser, parse_for);
    case KEYWORD_GOTO:
        return parse_goto(parser);
    case KEYWORD_BREAK:
    case KEYWORD_CONTINUE:
        return parse_break_or_continue(parser);
    case KEYWORD_RETURN:
        return parse_return(parser);
    case KEYWORD_ASM:
        return parse_asm_statement(parser);
    case KEYWORD_ELSE:
        report(parser, parser->token.location, "'else' has no 'if' before it");
        unwind(parser);
        return NULL;
    default:
        if (at_attributes(parser))
            return parse_attributed_statement(parser);
        return new_expression_stmt(parser, parse_dropped_clause(parser, TOKEN_SEMICOLON));
    }
}

static Stmt *parse_statement(Parser *parser) {
    enter_nesting(parser);
    Stmt *stmt = parse_statement_by_kind(parser);
    leave_nesting(parser);
    return stmt;
}
