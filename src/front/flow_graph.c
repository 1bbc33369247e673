#include "front/flow_graph.h"

#include "front/builtin.h"

typedef struct {
    Context *context;
    Arena *arena;
    FlowGraph graph;
    uint32_t block; // The current one.
    uint32_t first_label_block, dispatch_block;
    uint32_t break_block, continue_block;
    VariableSet *variables; // By the index of the local.
    VariableSet next_variable;
    uint32_t conditional_depth;
    uint32_t switch_depth, switch_exit; // `conditional_depth` and `break_block` in the innermost switch itself.
    FlowUse use;                        // The innermost.
    bool *needed_locals;                // By index: whether its value leaves the function or steers it.
    const bool *is_needed;              // The same, of the value being walked.
    uint32_t ignoring_reads;
    uint32_t taking_address;
    uint64_t unknown_parameters; // By index: those that come from other units, and no condition has tested yet.
    bool may_be_dead;            // An optimizer might find that the current place is never reached...
    bool may_have_left;          // ...or any place after it, as there is a jump at such a place.
    Location last_action;        // The latest statement since a label that does something.
    bool may_fall_through;       // The attribute has been met since the last label.
} FlowBuilder;

static const bool always = true, never = false;

static uint32_t new_blocks(FlowBuilder *builder, uint32_t count) {
    uint32_t first = builder->graph.blocks.count;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(builder->arena, builder->graph.blocks, (FlowBlock){0});
    return first;
}

static FlowBlock *current(FlowBuilder *builder) {
    return &builder->graph.blocks.items[builder->block];
}

static void add_edge(FlowBuilder *builder, uint32_t to) {
    VEC_PUSH(builder->arena, builder->graph.edges, (FlowEdge){.from = builder->block, .to = to});
    current(builder)->successor_count++;
}

static void fall_into(FlowBuilder *builder, uint32_t block) {
    add_edge(builder, block);
    builder->block = block;
}

// What follows is reached only through a label.
static void stop(FlowBuilder *builder) {
    builder->may_have_left |= builder->may_be_dead;
    builder->block = new_blocks(builder, 1);
}

static void jump(FlowBuilder *builder, uint32_t to) {
    add_edge(builder, to);
    stop(builder);
}

static uint32_t label_block(const FlowBuilder *builder, const Label *label) {
    return builder->first_label_block + label->index;
}

// ---- Expressions

static void walk_operand(FlowBuilder *builder, const Expr *expr);
static void walk_statement(FlowBuilder *builder, const Stmt *statement);

// Begins a new tree of operators.
static void walk_for(FlowBuilder *builder, const Expr *expr, const bool *is_needed) {
    FlowUse outer = builder->use;
    builder->use.whole = expr;
    SWAP(const bool *, builder->is_needed, is_needed);
    walk_operand(builder, expr);
    builder->is_needed = is_needed;
    builder->use = outer;
}

static void walk_value(FlowBuilder *builder, const Expr *expr) {
    walk_for(builder, expr, builder->is_needed);
}

// Whether what is stored in the variable is needed. The variable is null for any other place.
static const bool *need_of(const FlowBuilder *builder, const Decl *variable) {
    bool is_private = variable && variable->kind == DECL_LOCAL && !variable->is_address_taken;
    return is_private ? &builder->needed_locals[variable->index] : &always;
}

// Programs use a last member as a flexible one if it has one element or none, or is reached through a pointer.
static bool has_firm_length(const Expr *array) {
    const Type *type = array->type;
    if (!is_array(type) || !type->is_complete || type->has_variable_size || !type->length)
        return false;
    if (array->kind != EXPR_MEMBER)
        return array->kind == EXPR_STRING || enclosing_variable(array);
    const Type *holder = array->left->type;
    const Member *last = &holder->record->members[holder->record->member_count - 1];
    return (holder->kind == TYPE_STRUCT && array->member != last) || (type->length > 1 && enclosing_variable(array));
}

static void note_overrun(FlowBuilder *builder, const Expr *element) {
    const Expr *index = element->right;
    if (index->kind != EXPR_INTEGER || (!index->bits.high && index->bits.low < element->left->type->length) ||
        builder->may_be_dead || builder->may_have_left || builder->ignoring_reads || builder->taking_address)
        return;
    if (has_firm_length(element->left))
        VEC_PUSH(builder->arena, builder->graph.overruns,
                 (FlowOverrun){builder->block, element, builder->use, builder->is_needed});
}

// Whether the value evidently comes from outside the unit, so that no optimizer knows it.
static bool is_unknowable(FlowBuilder *builder, const Expr *expr) {
    while (expr->kind == EXPR_CONVERT || expr->kind == EXPR_NOT || expr->kind == EXPR_MEMBER ||
           expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_INDEX || is_comparison(expr->kind))
        expr = expr->left;
    const Decl *decl = expr->kind == EXPR_CALL       ? called_function(expr)
                       : expr->kind == EXPR_VARIABLE ? expr->decl
                                                     : NULL;
    if (!decl || !decl->is_parameter)
        return decl && decl->linkage == DECL_EXTERNAL && !decl->is_defined;
    uint64_t bit = decl->index < 64 ? builder->unknown_parameters & (uint64_t)1 << decl->index : 0;
    builder->unknown_parameters &= ~bit;
    return bit && !decl->is_assigned;
}

// Begins the code that `condition`, which may be null, guards. Returns what `may_be_dead` is to be after that code.
static bool enter_guarded(FlowBuilder *builder, const Expr *condition) {
    bool was_dead = builder->may_be_dead;
    builder->may_be_dead |= condition && condition->kind != EXPR_INTEGER && !is_unknowable(builder, condition);
    return was_dead;
}

// Evaluates what an lvalue needs, and returns the variable that it is or is a part of, if any.
static const Expr *walk_place(FlowBuilder *builder, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE)
        return expr;
    if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_REAL || expr->kind == EXPR_IMAGINARY)
        return walk_place(builder, expr->left);
    if (expr->kind == EXPR_INDEX && !is_pointer(expr->left->type)) {
        note_overrun(builder, expr);
        walk_value(builder, expr->right);
        return walk_place(builder, expr->left);
    }
    walk_value(builder, expr);
    return NULL;
}

static VariableSet variable_of(const FlowBuilder *builder, const Expr *name) {
    return name && name->decl->kind == DECL_LOCAL ? builder->variables[name->decl->index] : 0;
}

static void note_read(FlowBuilder *builder, const Expr *name) {
    VariableSet variable = variable_of(builder, name) & ~current(builder)->assigns;
    if (variable && !builder->ignoring_reads)
        VEC_PUSH(builder->arena, builder->graph.reads,
                 (FlowRead){builder->block, variable, name, builder->use, builder->conditional_depth > 0});
}

static void walk_read(FlowBuilder *builder, const Expr *place) {
    builder->use.operand = place;
    const Expr *name = walk_place(builder, place);
    if (name && name->decl->kind == DECL_LOCAL && builder->is_needed == &always)
        builder->needed_locals[name->decl->index] = true;
    note_read(builder, is_scalar(place->type) ? name : NULL);
}

// An update such as `sum += x` is only a read: it cannot make an uninitialized variable initialized.
static void walk_assigned(FlowBuilder *builder, const Expr *place, bool is_read_first) {
    const bool *outer = builder->is_needed;
    builder->is_needed = need_of(builder, enclosing_variable(place));
    builder->use.operand = NULL;
    const Expr *name = walk_place(builder, place);
    builder->is_needed = outer;
    builder->use.operand = place;
    if (is_read_first)
        note_read(builder, name);
    else
        current(builder)->assigns |= variable_of(builder, name);
}

// What is assigned to a local may be overwritten before it is needed.
static void walk_assignment(FlowBuilder *builder, const Expr *expr) {
    FlowUse outer_use = builder->use;
    const bool *outer_need = builder->is_needed;
    builder->use.whole = expr;
    builder->is_needed = need_of(builder, enclosing_variable(expr->left)) == &always ? &always : &never;
    walk_operand(builder, expr->right);
    walk_assigned(builder, expr->left, expr->kind != EXPR_ASSIGN);
    builder->is_needed = outer_need;
    builder->use = outer_use;
}

static void walk_initializer(FlowBuilder *builder, const Decl *object, const Initializer *initializer) {
    for (uint32_t i = 0; initializer && i < initializer->count; i++)
        if (initializer->items[i].kind == INIT_VALUE)
            walk_for(builder, initializer->items[i].value, object->is_assigned ? &never : need_of(builder, object));
}

// A value that is dropped is not read: `(void)x` is how programs say that they do not need x.
static void walk_discarded(FlowBuilder *builder, const Expr *expr) {
    if (expr && has_effects(expr))
        walk_for(builder, expr, &never);
}

// Ends the current block. A null condition is true.
static void walk_condition(FlowBuilder *builder, const Expr *expr, uint32_t if_true, uint32_t if_false) {
    bool truth = true;
    if (expr && expr->kind == EXPR_NOT) {
        walk_condition(builder, expr->left, if_false, if_true);
    } else if (expr && (expr->kind == EXPR_LOGICAL_AND || expr->kind == EXPR_LOGICAL_OR)) {
        uint32_t second = new_blocks(builder, 1);
        bool is_and = expr->kind == EXPR_LOGICAL_AND;
        walk_condition(builder, expr->left, is_and ? second : if_true, is_and ? if_false : second);
        builder->block = second;
        builder->conditional_depth++;
        bool was_dead = enter_guarded(builder, expr->left);
        walk_condition(builder, expr->right, if_true, if_false);
        builder->may_be_dead = was_dead;
        builder->conditional_depth--;
    } else if (expr && expr->kind == EXPR_COMMA) {
        walk_discarded(builder, expr->left);
        walk_condition(builder, expr->right, if_true, if_false);
    } else if (!expr || evaluate_truth(builder->context, expr, &truth)) {
        add_edge(builder, truth ? if_true : if_false);
    } else {
        walk_operand(builder, expr);
        add_edge(builder, if_true);
        add_edge(builder, if_false);
    }
}

// The condition of a statement, which alone leads to the two blocks.
static void walk_test(FlowBuilder *builder, const Expr *condition, uint32_t if_true, uint32_t if_false) {
    FlowBlock *blocks = builder->graph.blocks.items;
    blocks[if_true].guard = blocks[if_false].guard = builder->use.whole = condition;
    blocks[if_true].guard_truth = true;
    walk_condition(builder, condition, if_true, if_false);
}

static void walk_conditional_value(FlowBuilder *builder, const Expr *condition, const Expr *left, const Expr *right) {
    uint32_t arms = new_blocks(builder, 3);
    walk_condition(builder, condition, arms, arms + 1);
    bool was_dead = enter_guarded(builder, condition);
    builder->conditional_depth++;
    for (uint32_t i = 0; i < 2; i++) {
        builder->block = arms + i;
        walk_operand(builder, i == 0 ? left : right);
        fall_into(builder, arms + 2);
    }
    builder->may_be_dead = was_dead;
    builder->conditional_depth--;
}

static bool never_returns(const Expr *call) {
    if (call->kind == EXPR_BUILTIN)
        return call->builtin == BUILTIN_UNREACHABLE || call->builtin == BUILTIN_TRAP ||
               call->builtin == BUILTIN_LONGJMP;
    const Decl *callee = called_function(call);
    const Attributes *of_type = call->callee->type->base->attributes;
    const Expr *pointer = call->callee->kind == EXPR_ADDRESS && call->callee->left->kind == EXPR_DEREFERENCE
                              ? call->callee->left->left
                              : call->callee;
    const Attributes *of_name = callee                           ? callee->attributes
                                : pointer->kind == EXPR_VARIABLE ? pointer->decl->attributes
                                : pointer->kind == EXPR_MEMBER   ? pointer->member->attributes
                                                                 : &no_attributes;
    return has_attribute(of_name, ATTRIBUTE_NORETURN) || (of_type && has_attribute(of_type, ATTRIBUTE_NORETURN));
}

// A builtin may not evaluate its arguments, so what they read is not counted.
static void walk_call(FlowBuilder *builder, const Expr *call) {
    bool is_opaque = call->kind == EXPR_BUILTIN && call->builtin != BUILTIN_EXPECT;
    const Decl *callee = call->kind == EXPR_CALL ? called_function(call) : NULL;
    bool may_be_inlined = callee && (callee->is_defined || callee->linkage == DECL_INTERNAL);
    if (call->kind == EXPR_CALL)
        walk_for(builder, call->callee, &always);
    current(builder)->may_not_return |= may_be_inlined;
    builder->ignoring_reads += is_opaque;
    for (uint32_t i = 0; i < call->argument_count; i++)
        walk_for(builder, call->arguments[i],
                 may_be_inlined      ? &never
                 : has_effects(call) ? &always
                                     : builder->is_needed);
    builder->ignoring_reads -= is_opaque;
    if (never_returns(call))
        stop(builder);
}

static void walk_statement_expression(FlowBuilder *builder, const Expr *expr) {
    FlowUse outer_use = builder->use;
    const bool *outer_need = builder->is_needed;
    builder->is_needed = &always;
    walk_statement(builder, expr->statement);
    builder->is_needed = outer_need;
    builder->use = outer_use;
    walk_value(builder, expr->result);
}

static void walk_operand(FlowBuilder *builder, const Expr *expr) {
    if (!expr)
        return;
    switch ((ExprKind)expr->kind) {
    case EXPR_ERROR:
    case EXPR_INTEGER:
    case EXPR_FLOAT:
    case EXPR_STRING:
    case EXPR_LABEL_ADDRESS:
        break;
    case EXPR_INDEX:
        if (is_pointer(expr->left->type)) {
            walk_value(builder, expr->left);
            walk_value(builder, expr->right);
            break;
        }
        __attribute__((fallthrough));
    case EXPR_VARIABLE:
    case EXPR_MEMBER:
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        walk_read(builder, expr);
        break;
    case EXPR_ADDRESS:
        builder->taking_address++;
        walk_assigned(builder, expr->left, false);
        builder->taking_address--;
        break;
    case EXPR_COMPOUND_LITERAL:
        walk_initializer(builder, expr->decl, expr->decl->kind == DECL_LOCAL ? expr->initializer : NULL);
        break;
    case EXPR_CONVERT:
        (is_void(expr->type) ? walk_discarded : walk_operand)(builder, expr->left);
        break;
    case EXPR_DEREFERENCE:
    case EXPR_VA_ARG:
        walk_value(builder, expr->left);
        break;
    case EXPR_BIT_CAST:
    case EXPR_SPLAT:
    case EXPR_NEGATE:
    case EXPR_COMPLEMENT:
    case EXPR_NOT:
        walk_operand(builder, expr->left);
        break;
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
        walk_conditional_value(builder, expr, NULL, NULL);
        break;
    case EXPR_CONDITIONAL:
        walk_conditional_value(builder, expr->condition, expr->left, expr->right);
        break;
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN:
    case EXPR_POSTFIX:
        walk_assignment(builder, expr);
        break;
    case EXPR_CALL:
    case EXPR_BUILTIN:
        walk_call(builder, expr);
        break;
    case EXPR_STATEMENT:
        walk_statement_expression(builder, expr);
        break;
    default:
        (expr->kind == EXPR_COMMA ? walk_discarded : walk_operand)(builder, expr->left);
        walk_operand(builder, expr->right);
    }
}

// ---- Statements

static void walk_declaration(FlowBuilder *builder, const Stmt *statement) {
    const Decl *decl = statement->decl;
    walk_initializer(builder, decl, statement->initializer);
    if (statement->initializer) {
        builder->last_action = statement->location;
    } else if (decl->name && !decl->is_address_taken && !decl->attributes->rare->asm_name && decl->type->size &&
               !(decl->type->qualifiers & QUALIFIER_VOLATILE)) {
        builder->variables[decl->index] = builder->next_variable;
        builder->next_variable <<= 1;
    }
}

static bool is_empty(const Stmt *statement) {
    return !statement || (statement->kind == STMT_BLOCK && !statement->body);
}

static void walk_if(FlowBuilder *builder, const Stmt *statement, bool follows_else) {
    if (!follows_else && is_empty(statement->body) && is_empty(statement->otherwise)) {
        walk_discarded(builder, statement->expr);
        return;
    }
    uint32_t arms = new_blocks(builder, 3);
    walk_test(builder, statement->expr, arms, arms + 1);
    bool was_dead = enter_guarded(builder, statement->expr);
    builder->conditional_depth++;
    builder->block = arms;
    walk_statement(builder, statement->body);
    add_edge(builder, arms + 2);
    builder->block = arms + 1;
    if (statement->otherwise && statement->otherwise->kind == STMT_IF)
        walk_if(builder, statement->otherwise, true);
    else
        walk_statement(builder, statement->otherwise);
    fall_into(builder, arms + 2);
    VEC_LAST(builder->graph.edges).is_doubtful = follows_else && !statement->otherwise;
    builder->may_be_dead = was_dead;
    builder->conditional_depth--;
}

// Of a loop or a switch.
static void walk_body(FlowBuilder *builder, const Stmt *statement, uint32_t break_block, uint32_t continue_block) {
    bool was_dead = enter_guarded(builder, statement->kind == STMT_DO ? NULL : statement->expr);
    SWAP(uint32_t, builder->break_block, break_block);
    SWAP(uint32_t, builder->continue_block, continue_block);
    walk_statement(builder, statement->body);
    builder->may_be_dead = was_dead;
    builder->break_block = break_block;
    builder->continue_block = continue_block;
}

static void walk_loop(FlowBuilder *builder, const Stmt *loop) {
    uint32_t head = new_blocks(builder, 5);
    uint32_t body = head + 1;
    uint32_t next = head + 2;
    uint32_t ends = head + 3;
    uint32_t exit = head + 4;
    bool tests_first = loop->kind == STMT_WHILE;
    fall_into(builder, head);
    walk_test(builder, tests_first ? loop->expr : NULL, body, ends);
    builder->block = body;
    builder->conditional_depth += tests_first;
    walk_body(builder, loop, exit, next);
    fall_into(builder, next);
    walk_discarded(builder, tests_first ? loop->step : NULL);
    builder->conditional_depth -= tests_first;
    builder->use.whole = loop->expr;
    walk_condition(builder, tests_first ? NULL : loop->expr, head, ends);
    builder->block = ends;
    current(builder)->guard = loop->expr;
    fall_into(builder, exit);
}

// Whether the cases take every value of a narrow type, such as _Bool.
static bool covers_type(const SwitchTable *table, const Expr *promoted) {
    if (promoted->kind != EXPR_CONVERT || !is_integer(promoted->left->type) || promoted->left->type->bits > 16)
        return false;
    uint64_t covered = 0;
    for (const SwitchCase *row = table->cases; row < table->cases + table->count; row++)
        covered += row->high.low - row->low.low + 1;
    return covered >> promoted->left->type->bits;
}

static void add_switch_edges(FlowBuilder *builder, const Stmt *statement, uint32_t exit) {
    const SwitchTable *table = statement->table;
    Wide value;
    bool is_constant = evaluate_integer(builder->context, statement->expr, &value);
    for (const SwitchCase *row = table->cases; row < table->cases + table->count; row++) {
        if (is_constant && wide_less(wide_subtract(row->high, row->low), wide_subtract(value, row->low), false))
            continue;
        add_edge(builder, label_block(builder, row->label));
        if (is_constant)
            return;
    }
    if (!table->default_label && covers_type(table, statement->expr))
        return;
    add_edge(builder, table->default_label ? label_block(builder, table->default_label) : exit);
    VEC_LAST(builder->graph.edges).is_doubtful = !table->default_label;
}

static void walk_switch(FlowBuilder *builder, const Stmt *statement) {
    uint32_t exit = new_blocks(builder, 1);
    walk_value(builder, statement->expr);
    add_switch_edges(builder, statement, exit);
    stop(builder);
    builder->conditional_depth++;
    uint32_t outer_depth = builder->switch_depth;
    uint32_t outer_exit = builder->switch_exit;
    builder->switch_depth = builder->conditional_depth;
    builder->switch_exit = exit;
    walk_body(builder, statement, exit, builder->continue_block);
    builder->switch_depth = outer_depth;
    builder->switch_exit = outer_exit;
    builder->conditional_depth--;
    fall_into(builder, exit);
    builder->last_action = statement->location;
}

// Falling into a label does no harm if all that follows it is a jump, or the end of its block.
static bool does_something(const Stmt *statement) {
    for (; statement; statement = statement->next) {
        if (statement->kind == STMT_BLOCK && statement->body)
            return does_something(statement->body);
        if (statement->kind == STMT_EXPRESSION ? has_effects(statement->expr)
                                               : statement->kind != STMT_LABEL && statement->kind != STMT_BLOCK)
            break;
    }
    return statement && statement->kind != STMT_BREAK && statement->kind != STMT_CONTINUE &&
           statement->kind != STMT_GOTO && !(statement->kind == STMT_RETURN && !statement->expr);
}

static void walk_label(FlowBuilder *builder, const Stmt *statement) {
    // A case label inside a loop or an `if` is meant to be run into, as in Duff's device.
    bool is_nested =
        builder->conditional_depth != builder->switch_depth || builder->break_block != builder->switch_exit;
    if (!statement->label->name && !is_nested && builder->last_action && !builder->may_fall_through &&
        does_something(statement))
        VEC_PUSH(builder->arena, builder->graph.falls,
                 (FlowFall){builder->block, builder->last_action, statement->location});
    builder->last_action = NO_LOCATION;
    builder->may_fall_through = false;
    fall_into(builder, label_block(builder, statement->label));
}

static void walk_asm(FlowBuilder *builder, const AsmStatement *assembly) {
    builder->ignoring_reads++;
    for (uint32_t i = 0; i < assembly->output_count + assembly->input_count; i++)
        if (i < assembly->output_count)
            walk_assigned(builder, assembly->operands[i].expr, false);
        else
            walk_value(builder, assembly->operands[i].expr);
    builder->ignoring_reads--;
    for (uint32_t i = 0; i < assembly->label_count; i++)
        add_edge(builder, label_block(builder, assembly->labels[i]));
    fall_into(builder, new_blocks(builder, 1));
}

static void walk_jump(FlowBuilder *builder, const Stmt *statement) {
    StmtKind kind = statement->kind;
    if (kind == STMT_RETURN || kind == STMT_COMPUTED_GOTO)
        walk_value(builder, statement->expr);
    builder->last_action = statement->location;
    jump(builder, kind == STMT_GOTO       ? label_block(builder, statement->label)
                  : kind == STMT_BREAK    ? builder->break_block
                  : kind == STMT_CONTINUE ? builder->continue_block
                  : kind == STMT_RETURN   ? builder->graph.returns
                                          : builder->dispatch_block);
}

static void walk_statement(FlowBuilder *builder, const Stmt *statement) {
    if (!statement)
        return;
    switch ((StmtKind)statement->kind) {
    case STMT_EXPRESSION:
        if (has_effects(statement->expr))
            builder->last_action = statement->location;
        walk_discarded(builder, statement->expr);
        break;
    case STMT_DECLARATION:
        walk_declaration(builder, statement);
        break;
    case STMT_BLOCK:
        for (const Stmt *inner = statement->body; inner; inner = inner->next)
            walk_statement(builder, inner);
        break;
    case STMT_IF:
        walk_if(builder, statement, false);
        break;
    case STMT_WHILE:
    case STMT_DO:
        walk_loop(builder, statement);
        break;
    case STMT_SWITCH:
        walk_switch(builder, statement);
        break;
    case STMT_LABEL:
        walk_label(builder, statement);
        break;
    case STMT_ASM:
        walk_asm(builder, statement->assembly);
        break;
    case STMT_FALLTHROUGH:
        builder->may_fall_through = true;
        break;
    default:
        walk_jump(builder, statement);
    }
}

FlowGraph build_flow_graph(Context *context, Arena *arena, const Function *function) {
    FlowBuilder builder = {.context = context, .arena = arena, .next_variable = 1, .is_needed = &always};
    builder.needed_locals = NEW_ARRAY(arena, bool, function->locals.count);
    builder.unknown_parameters = function->decl->linkage == DECL_EXTERNAL ? UINT64_MAX : 0;
    builder.variables = NEW_ARRAY(arena, VariableSet, function->locals.count);
    builder.block = new_blocks(&builder, 1);
    builder.graph.returns = new_blocks(&builder, 1);
    builder.dispatch_block = new_blocks(&builder, 1);
    builder.first_label_block = new_blocks(&builder, function->label_count);
    walk_statement(&builder, function->body);
    builder.graph.end = builder.block;
    builder.block = builder.dispatch_block;
    VEC_EACH (Label *, label, function->addressed_labels)
        add_edge(&builder, label_block(&builder, *label));
    return builder.graph;
}
