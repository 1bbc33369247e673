// Statements. One that control cannot reach is skipped.
#include "lower/describe.h"
#include "support/observer.h"
#include "support/sources.h"

static void lower_statement_to(Lowering *lowering, const Stmt *statement, Block *next);

// At -O0 a debugger may stop at any statement and change a variable, so that none's contents are carried there. The
// statements of one macro expansion are one step to it.
static void begin_statement(Lowering *lowering, Location location) {
    lowering->builder.location = location;
    if (lowering->optimizes)
        return;
    Location step = location_is_from_macro(location) ? location_in_file(lowering->context, location) : location;
    lowering->body.stretch += step != lowering->body.step;
    lowering->body.step = step;
}

// Tells the observer, if there is one, of a statement that is left out and of those inside it.
static void skip_statement(Lowering *lowering, const Stmt *statement) {
    Observer *observer = lowering->context->observer;
    if (!observer || !statement)
        return;
    StmtKind kind = statement->kind;
    if (kind == STMT_BLOCK) {
        for (const Stmt *inner = statement->body; inner; inner = inner->next)
            skip_statement(lowering, inner);
        return;
    }
    observer->skipped(observer, statement->location);
    if (kind == STMT_IF || kind == STMT_WHILE || kind == STMT_DO || kind == STMT_SWITCH)
        skip_statement(lowering, statement->body);
    if (kind == STMT_IF)
        skip_statement(lowering, statement->otherwise);
}

// Where a break, continue or goto leads, and the scope there.
static Block *jump_target(Lowering *lowering, const Stmt *jump, Scope *scope) {
    if (jump->kind == STMT_GOTO) {
        // Slots that it leaves are not ended: they only seem to live longer.
        *scope = (Scope){jump->label->cleanups, lowering->body.live_slots.count};
        return label_block(lowering, jump->label);
    }
    Exit *exit = jump->kind == STMT_BREAK ? lowering->body.break_exit : lowering->body.continue_exit;
    *scope = exit->scope;
    return &exit->block;
}

static void lower_jump(Lowering *lowering, const Stmt *jump) {
    Scope scope;
    Block *target = jump_target(lowering, jump, &scope);
    if (follows_source(lowering->options)) // The jump itself may come to nothing.
        ir_build(&lowering->builder, (IrInstr){.op = IR_STOP_HERE});
    undo_scopes(lowering, scope);
    jump_to(lowering, target);
}

// If an arm of an `if` does nothing but go somewhere, the condition can branch there itself.
static Block *shortcut(Lowering *lowering, const Stmt *arm, Block *next) {
    while (arm && arm->kind == STMT_BLOCK && (!arm->body || !arm->body->next))
        arm = arm->body;
    if (!arm)
        return next;
    if (follows_source(lowering->options) ||
        (arm->kind != STMT_GOTO && arm->kind != STMT_BREAK && arm->kind != STMT_CONTINUE))
        return NULL;
    Scope scope;
    Block *target = jump_target(lowering, arm, &scope);
    return is_in_scope(lowering, scope) ? target : NULL;
}

static void lower_if(Lowering *lowering, const Stmt *statement, Block *next) {
    Block then = NO_BLOCK;
    Block otherwise = NO_BLOCK;
    Block *if_true = shortcut(lowering, statement->body, next);
    Block *if_false = shortcut(lowering, statement->otherwise, next);
    lower_condition(lowering, statement->expr, if_true ? if_true : &then, if_false ? if_false : &otherwise,
                    IR_UNKNOWN_PROBABILITY);
    enter_block(lowering, then);
    lower_statement_to(lowering, statement->body, next);
    enter_block(lowering, otherwise);
    lower_statement_to(lowering, statement->otherwise, next);
}

static void lower_free_standing_if(Lowering *lowering, const Stmt *statement) {
    if (statement->expr->kind == EXPR_INTEGER && !statement->has_label) {
        bool is_false = wide_is_zero(statement->expr->bits);
        lower_statement(lowering, is_false ? statement->otherwise : statement->body);
        skip_statement(lowering, is_false ? statement->body : statement->otherwise);
        return;
    }
    Block done = NO_BLOCK;
    lower_if(lowering, statement, &done);
    enter_block(lowering, done);
}

static bool ends_in_if(const Stmt *statement) {
    while (statement && (statement->next || statement->kind == STMT_BLOCK))
        statement = statement->next ? statement->next : statement->body;
    return statement && statement->kind == STMT_IF;
}

// Lowers a body in which `break` leads to `done`, up to where `continue` leads.
static void lower_loop_body(Lowering *lowering, const Stmt *body, Exit *done) {
    Exit *outer_break = lowering->body.break_exit;
    Exit *outer_continue = lowering->body.continue_exit;
    Exit next = {NO_BLOCK, done->scope};
    lowering->body.break_exit = done;
    lowering->body.continue_exit = &next;
    if (ends_in_if(body))
        lower_statement_to(lowering, body, &next.block);
    else
        lower_statement(lowering, body);
    lowering->body.break_exit = outer_break;
    lowering->body.continue_exit = outer_continue;
    enter_block(lowering, next.block);
}

static void lower_while(Lowering *lowering, const Stmt *loop) {
    Exit done = {NO_BLOCK, current_scope(lowering)};
    Block header = ir_add_block(lowering->builder.function);
    enter_block(lowering, header);
    if (loop->expr && (loop->expr->kind != EXPR_INTEGER || wide_is_zero(loop->expr->bits))) {
        Block body = NO_BLOCK;
        lower_condition(lowering, loop->expr, &body, &done.block, IR_UNKNOWN_PROBABILITY);
        enter_block(lowering, body);
    }
    lower_loop_body(lowering, loop->body, &done);
    begin_statement(lowering, loop->location);
    if (loop->step && is_reachable(lowering))
        lower_effects(lowering, loop->step);
    jump_to(lowering, &header);
    enter_block(lowering, done.block);
}

static void lower_do(Lowering *lowering, const Stmt *loop) {
    Exit done = {NO_BLOCK, current_scope(lowering)};
    bool repeats = !is_zero_constant(loop->expr);
    Block header = repeats ? ir_add_block(lowering->builder.function) : NO_BLOCK;
    enter_block(lowering, header);
    lower_loop_body(lowering, loop->body, &done);
    if (repeats) {
        begin_statement(lowering, loop->expr->location);
        lower_condition(lowering, loop->expr, &header, &done.block, IR_UNKNOWN_PROBABILITY);
    }
    enter_block(lowering, done.block);
}

// For a value too wide for IR_SWITCH.
static void test_cases_in_turn(Lowering *lowering, Operand value, const SwitchTable *table, Block *otherwise) {
    for (const SwitchCase *entry = table->cases; entry < table->cases + table->count; entry++) {
        Value distance =
            ir_binary(&lowering->builder, IR_SUB, value.value, constant_of_type(lowering, value.type, entry->low));
        Value span = constant_of_type(lowering, value.type, wide_subtract(entry->high, entry->low));
        Block next = NO_BLOCK;
        branch(lowering, ir_compare(&lowering->builder, IR_ULE, distance, span), label_block(lowering, entry->label),
               &next, IR_UNKNOWN_PROBABILITY);
        enter_block(lowering, next);
    }
    jump_to(lowering, otherwise);
}

static void dispatch_cases(Lowering *lowering, Value value, const SwitchTable *table, Block otherwise) {
    unsigned bits = ir_type_bits(type_of_value(lowering, value));
    IrCase *cases = NEW_UNSET_ARRAY(&lowering->arena, IrCase, table->count + 1);
    uint32_t count = 0;
    for (const SwitchCase *entry = table->cases; entry < table->cases + table->count; entry++) {
        IrCase range = {sign_extend(entry->low.low, bits), sign_extend(entry->high.low, bits),
                        *label_block(lowering, entry->label)};
        if (range.low > range.high) {
            // An unsigned range that wraps when it is read as signed. At most one can.
            int64_t greatest = (int64_t)low_mask(bits - 1);
            cases[count++] = (IrCase){range.low, greatest, range.successor};
            range.low = -greatest - 1;
        }
        cases[count++] = range;
    }
    ir_switch(&lowering->builder, value, otherwise, cases, count);
    become_unreachable(lowering);
}

// The body comes first, so that adjacent cases can share a block.
static void lower_switch(Lowering *lowering, const Stmt *statement) {
    Operand value = lower_operand(lowering, statement->expr);
    Block head = lowering->builder.block;
    Exit done = {NO_BLOCK, current_scope(lowering)};
    Exit *outer_break = lowering->body.break_exit;
    lowering->body.break_exit = &done;
    become_unreachable(lowering);
    lower_statement_to(lowering, statement->body, &done.block);
    lowering->body.break_exit = outer_break;

    lowering->builder.block = head;
    lowering->builder.location = statement->location;
    const SwitchTable *table = statement->table;
    Block *otherwise = table->default_label ? label_block(lowering, table->default_label) : &done.block;
    if (!is_reachable(lowering) || !table->count || !ir_is_word(type_of_value(lowering, value.value)))
        test_cases_in_turn(lowering, value, table, otherwise);
    else
        dispatch_cases(lowering, value.value, table, block_for(lowering, otherwise));
    enter_block(lowering, done.block);
}

static void lower_label(Lowering *lowering, const Label *label) {
    Block *block = label_block(lowering, label);
    Block current = lowering->builder.block;
    if (!label->name && is_reachable(lowering) && !ir_block(lowering->builder.function, current)->first)
        *block = current;
    else
        enter_block(lowering, block_for(lowering, block));
}

// What a block changes, and puts back at its end.
typedef struct {
    Scope scope;
    bool allows_binding;
} OuterBlock;

static OuterBlock begin_block(Lowering *lowering, const Stmt *block) {
    OuterBlock outer = {current_scope(lowering), lowering->body.allows_binding};
    // The dispatch block of computed gotos seems to lead from any of them to any label.
    lowering->body.allows_binding =
        lowering->optimizes && !block->has_label && !lowering->body.tree->addressed_labels.count;
    lowering->body.block_depth++;
    if (UNLIKELY(block->declarations))
        describe_block_start(lowering, block);
    return outer;
}

static void end_block(Lowering *lowering, const Stmt *block, OuterBlock outer) {
    if (!is_in_scope(lowering, outer.scope)) {
        lowering->builder.location = block->end;
        close_scopes(lowering, outer.scope);
    }
    lowering->body.allows_binding = outer.allows_binding;
    lowering->body.block_depth--;
    if (UNLIKELY(block->declarations))
        describe_block_end(lowering, block);
}

// If `next` is given, control goes there afterwards, and the last statement may do so itself.
static void lower_block(Lowering *lowering, const Stmt *block, Block *next) {
    OuterBlock outer = begin_block(lowering, block);
    for (const Stmt *statement = block->body; statement; statement = statement->next) {
        if (next && !statement->next && statement->kind != STMT_DECLARATION && is_in_scope(lowering, outer.scope))
            lower_statement_to(lowering, statement, next);
        else
            lower_statement(lowering, statement);
    }
    end_block(lowering, block, outer);
}

Value lower_statement_expression(Lowering *lowering, const Expr *expr, const Place *destination) {
    OuterBlock outer = begin_block(lowering, expr->statement);
    for (const Stmt *statement = expr->statement->body; statement; statement = statement->next)
        lower_statement(lowering, statement);
    Value value = NO_VALUE;
    if (destination)
        lower_into(lowering, expr->result, *destination);
    else if (expr->result)
        value = lower_value(lowering, expr->result);
    end_block(lowering, expr->statement, outer);
    return value;
}

static void lower_statement_to(Lowering *lowering, const Stmt *statement, Block *next) {
    if (statement && (is_reachable(lowering) || statement->has_label)) {
        begin_statement(lowering, statement->location);
        if (statement->kind == STMT_IF)
            lower_if(lowering, statement, next);
        else if (statement->kind == STMT_BLOCK)
            lower_block(lowering, statement, next);
        else
            lower_statement(lowering, statement);
    } else {
        skip_statement(lowering, statement);
    }
    jump_to(lowering, next);
}

void lower_statement(Lowering *lowering, const Stmt *statement) {
    // Even out of reach, a declaration counts for the labels after it.
    if (!statement || (!is_reachable(lowering) && !statement->has_label && statement->kind != STMT_DECLARATION)) {
        skip_statement(lowering, statement);
        return;
    }
    begin_statement(lowering, statement->location);
    switch ((StmtKind)statement->kind) {
    case STMT_EXPRESSION:
        lower_effects(lowering, statement->expr);
        break;
    case STMT_DECLARATION:
        lower_declaration(lowering, statement);
        break;
    case STMT_BLOCK:
        lower_block(lowering, statement, NULL);
        break;
    case STMT_IF:
        lower_free_standing_if(lowering, statement);
        break;
    case STMT_WHILE:
        lower_while(lowering, statement);
        break;
    case STMT_DO:
        lower_do(lowering, statement);
        break;
    case STMT_SWITCH:
        lower_switch(lowering, statement);
        break;
    case STMT_LABEL:
        lower_label(lowering, statement->label);
        break;
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
        lower_jump(lowering, statement);
        break;
    case STMT_COMPUTED_GOTO:
        jump_to_join(lowering, &lowering->body.dispatch, lower_value(lowering, statement->expr));
        break;
    case STMT_RETURN:
        lower_return(lowering, statement->expr);
        break;
    case STMT_ASM:
        lower_asm(lowering, statement->assembly);
        break;
    case STMT_FALLTHROUGH:
        break;
    }
}
