// Labels and the cases of switches, and the rules about where a jump may go.
#include "front/syntax.h"

#include <stdlib.h>

#include "support/suggestion.h"

// ---- Barriers ----

void add_jump_barrier(Parser *parser, const Decl *decl, Location location) {
    JumpBarrier *barrier = NEW(parser->tree, JumpBarrier), *outer = parser->function->barriers;
    *barrier = (JumpBarrier){outer, outer ? outer->depth + 1 : 1, decl, location};
    parser->function->barriers = barrier;
}

// Reports a jump whose target is behind a barrier that its source is not.
static void check_barriers(Parser *parser, const JumpBarrier *source, const JumpBarrier *target, Location location) {
    while (source && target && source->depth > target->depth)
        source = source->outer;
    if (!target || source == target)
        return;
    if (target->decl) {
        report(parser, location, "jump into the scope of '%s', which has a variably modified type",
               target->decl->name->text);
        add_note(parser, target->location, "'%s' is declared here", target->decl->name->text);
    } else {
        report(parser, location, "jump into a statement expression");
    }
}

// ---- Named labels ----

static Label *new_label(Parser *parser, Name *name, Location location) {
    FunctionState *function = parser->function;
    Label *label = NEW(name ? &parser->context->arena : parser->tree, Label);
    *label = (Label){
        .name = name, .location = location, .index = function->tree->label_count++, .attributes = &no_attributes};
    if (name)
        VEC_PUSH(&parser->passing, function->named_labels, label);
    return label;
}

static MapValue *label_slot(Parser *parser, const Name *name) {
    return map_slot(&parser->passing, &parser->function->labels, pointer_key(name));
}

static Label *find_label(Parser *parser, Name *name, Location location) {
    MapValue *slot = label_slot(parser, name);
    if (!slot->pointer)
        slot->pointer = new_label(parser, name, location);
    return slot->pointer;
}

Label *parse_label_use(Parser *parser, bool is_jump) {
    FunctionState *function = parser->function;
    Location location = parser->token.location;
    Name *name = expect_identifier(parser);
    if (!name)
        return NULL;
    Label *label = find_label(parser, name, location);
    label->is_used = true;
    if (is_jump) {
        VEC_PUSH(&parser->passing, function->jumps, (Jump){label, function->barriers, location});
    } else if (!label->is_address_taken) {
        label->is_address_taken = true;
        VEC_PUSH(parser->tree, function->tree->addressed_labels, label);
    }
    return label;
}

// __label__ name, ...;
void parse_local_labels(Parser *parser) {
    note_extension(parser, parser->token.location, "a local label");
    advance(parser);
    do {
        Location location = parser->token.location;
        Name *name = expect_identifier(parser);
        if (!name)
            return;
        MapValue *slot = label_slot(parser, name);
        VEC_PUSH(&parser->passing, parser->function->hidden_labels, (HiddenLabel){name, slot->pointer});
        slot->pointer = new_label(parser, name, location);
    } while (accept(parser, TOKEN_COMMA));
    expect(parser, TOKEN_SEMICOLON);
}

void restore_hidden_labels(Parser *parser, uint32_t count) {
    while (parser->function->hidden_labels.count > count) {
        HiddenLabel hidden = VEC_POP(parser->function->hidden_labels);
        label_slot(parser, hidden.name)->pointer = hidden.label;
    }
}

static Label *parse_named_label(Parser *parser, const AttributeList *leading) {
    Location location = parser->token.location;
    Label *label = find_label(parser, parser->token.name, location);
    if (label->is_defined) {
        report(parser, location, "redefinition of the label '%s'", label->name->text);
        add_note(parser, label->location, "previous definition is here");
    }
    label->location = location;
    advance(parser);
    advance(parser);
    AttributeList attributes = leading ? *leading : empty_attributes();
    while (at(parser, KEYWORD_ATTRIBUTE))
        parse_attribute_specifier(parser, &attributes);
    label->attributes = keep_attributes(parser, &attributes);
    return label;
}

static void report_undefined_label(Parser *parser, const Label *label) {
    Suggestion suggestion = {.misspelled = label->name->text};
    VEC_EACH (Label *, other, parser->function->named_labels)
        if ((*other)->is_defined)
            suggestion_consider(&suggestion, (*other)->name->text);
    report(parser, label->location, "use of the undefined label '%s'%s", label->name->text,
           did_you_mean(parser, suggestion.best));
}

void check_jumps(Parser *parser) {
    const FunctionState *function = parser->function;
    if (function->has_skipped_code)
        return;
    VEC_EACH (Label *, item, function->named_labels) {
        const Label *label = *item;
        if (label->is_used && !label->is_defined)
            report_undefined_label(parser, label);
        else if (!label->is_used && !has_attribute(label->attributes, ATTRIBUTE_UNUSED))
            warn(parser, WARNING_UNUSED_LABEL, label->location, "unused label '%s'", label->name->text);
    }
    VEC_EACH (Jump, jump, function->jumps)
        check_barriers(parser, jump->barriers, jump->label->barriers, jump->location);
}

// ---- Cases ----

// False after an error.
static bool parse_case_value(Parser *parser, const SwitchState *state, Wide *value) {
    Expr *expr = parse_integer_constant(parser, "the value of a case");
    if (!expr || !state || is_error_type(state->type))
        return false;
    *value = convert_for(parser, FOR_INITIALIZATION, expr, state->type)->bits;
    return true;
}

// case constant [... constant]
static void parse_case(Parser *parser, SwitchState *state, Label *label) {
    SwitchCase entry = {.label = label};
    bool is_valid = parse_case_value(parser, state, &entry.low);
    entry.high = entry.low;
    if (accept(parser, TOKEN_ELLIPSIS)) {
        note_extension(parser, parser->previous, "a case range");
        is_valid &= parse_case_value(parser, state, &entry.high);
    }
    if (is_valid && wide_less(entry.high, entry.low, !state->type->is_unsigned))
        warn(parser, WARNING_OTHER, label->location, "the case range is empty");
    else if (is_valid)
        VEC_PUSH(parser->tree, state->cases, entry);
}

static Label *parse_switch_label(Parser *parser) {
    SwitchState *state = parser->function->current_switch;
    Token keyword = parser->token;
    Label *label = new_label(parser, NULL, keyword.location);
    label->is_used = true;
    if (state) {
        check_barriers(parser, state->barriers, parser->function->barriers, keyword.location);
        state->label_count++;
    } else {
        report(parser, keyword.location, "'%s' is outside a switch statement", keyword.name->text);
    }
    advance(parser);
    if (keyword.kind == KEYWORD_CASE) {
        parse_case(parser, state, label);
    } else if (state && state->default_label) {
        report(parser, keyword.location, "a switch has two 'default' labels");
        add_note(parser, state->default_label->location, "the first is here");
    } else if (state) {
        state->default_label = label;
    }
    expect(parser, TOKEN_COLON);
    return label;
}

Stmt *parse_label(Parser *parser, const AttributeList *leading) {
    FunctionState *function = parser->function;
    Stmt *stmt = new_stmt(parser, STMT_LABEL, parser->token.location);
    Label *label = at(parser, TOKEN_IDENTIFIER) ? parse_named_label(parser, leading) : parse_switch_label(parser);
    label->is_defined = true;
    label->cleanups = function->cleanups;
    label->barriers = function->barriers;
    function->entry_count++;
    if (at(parser, TOKEN_RIGHT_BRACE))
        note_feature(parser, STD_C23, stmt->location, "a label at the end of a block");
    stmt->label = label;
    stmt->has_label = true;
    return stmt;
}

// Equal values keep their order in the source.
static int order_cases(const SwitchCase *a, const SwitchCase *b, bool is_signed) {
    int order = wide_compare(a->low, b->low, is_signed);
    return order ? order : a->label->index < b->label->index ? -1 : 1;
}

static int order_signed_cases(const void *a, const void *b) {
    return order_cases(a, b, true);
}

static int order_unsigned_cases(const void *a, const void *b) {
    return order_cases(a, b, false);
}

SwitchTable *finish_switch(Parser *parser, SwitchState *state, Location location) {
    SwitchTable *table = NEW(parser->tree, SwitchTable);
    *table = (SwitchTable){state->cases.items, state->cases.count, state->default_label};
    bool is_signed = !state->type->is_unsigned;
    if (table->count > 1)
        qsort(table->cases, table->count, sizeof(SwitchCase), is_signed ? order_signed_cases : order_unsigned_cases);
    for (uint32_t i = 1; i < table->count; i++) {
        const SwitchCase *first = &table->cases[i - 1], *second = &table->cases[i];
        char text[WIDE_TEXT_SIZE];
        if (wide_less(first->high, second->low, is_signed))
            continue;
        report(parser, second->label->location, "duplicate case value %s", wide_to_text(second->low, is_signed, text));
        add_note(parser, first->label->location, "the other case is here");
    }
    if (parser->warns_of_style && !parser->function->has_skipped_code)
        inspect_switch(parser, state->value, table, location);
    return table;
}
