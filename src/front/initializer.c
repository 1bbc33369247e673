// Initializers (C17 6.7.9) and compound literals.
//
// A stack of levels leads from the whole object to the subobject that is next to be initialized. An opening brace, a
// designator and the elision of braces each push levels; the values go to an Image.
#include "front/image.h"
#include "front/nesting.h"
#include "front/syntax.h"

typedef struct {
    Type *type; // An array, vector, structure or union, or what a wrong designator has led to.
    uint64_t offset;
    uint64_t index;                     // Of its current element or member.
    uint64_t repetitions;               // How many more elements a range designator covers.
    uint32_t first_piece, first_choice; // With repetitions: where what is to be repeated starts.
} Level;

// That a member of a union is being initialized.
typedef struct {
    uint64_t offset, size;
    uint32_t depth, member;
} UnionChoice;

typedef struct {
    Type *type;
    uint64_t offset;
    const Member *bit_field; // Then `offset` is that of its record.
} Subobject;

typedef struct {
    Parser *parser;
    const Decl *object;
    Image image;
    VEC(Level) levels;
    VEC(UnionChoice) choices;
    Map union_members;    // A union, by offset and depth -> one more than the index of the member last initialized.
    uint64_t open_length; // Of the array of unknown length: the whole object, or its flexible member.
    const Type *flexible_element; // Of the flexible member that is being initialized, if any.
    uint64_t flexible_offset;     // Its elements add to this size.
    uint64_t nonzero_count;       // Of the expressions so far. `{0}` suits any type, and draws no warning.
    bool has_designator, lacks_braces;
} Cursor;

static void parse_braces(Cursor *cursor, Subobject object);

// ---- Moving among subobjects ----

static bool has_elements(const Type *type) {
    return is_array(type) || is_vector(type);
}

static bool has_parts(const Type *type) {
    return is_aggregate(type) || is_vector(type);
}

static uint64_t part_count(const Type *type) {
    if (has_elements(type))
        return type->is_complete ? type->length : UINT64_MAX;
    return is_record(type) ? type->record->member_count : 1;
}

static bool is_exhausted(const Level *level) {
    return level->index >= part_count(level->type);
}

static void skip_unnamed_bit_fields(Level *level) {
    if (!is_record(level->type))
        return;
    const Member *members = level->type->record->members;
    while (!is_exhausted(level) && members[level->index].is_bit_field && !members[level->index].name)
        level->index++;
}

static Level *top(Cursor *cursor) {
    return &VEC_LAST(cursor->levels);
}

static void enter(Cursor *cursor, Subobject object) {
    VEC_PUSH(&cursor->parser->context->scratch, cursor->levels, (Level){.type = object.type, .offset = object.offset});
    skip_unnamed_bit_fields(top(cursor));
}

static void step(Level *level) {
    level->index = level->type->kind == TYPE_UNION ? part_count(level->type) : level->index + 1;
    skip_unnamed_bit_fields(level);
}

// To initialize another member of a union discards what the earlier one had.
static void choose_union_member(Cursor *cursor, UnionChoice choice) {
    Arena *scratch = &cursor->parser->context->scratch;
    MapValue *chosen = map_slot(scratch, &cursor->union_members, choice.offset << 16 ^ choice.depth);
    if (chosen->number && chosen->number != choice.member + 1)
        image_clear(&cursor->image, choice.offset, choice.size);
    chosen->number = choice.member + 1;
    VEC_PUSH(scratch, cursor->choices, choice);
    cursor->image.has_gaps = true;
}

static void check_flexible_member(Cursor *cursor, const Member *member) {
    Parser *parser = cursor->parser;
    bool is_in_array = false;
    VEC_EACH (Level, level, cursor->levels)
        is_in_array |= is_array(level->type);
    cursor->flexible_element = member->type->base;
    cursor->flexible_offset =
        top(cursor)->offset + (cursor->levels.count > 1 ? member->offset : top(cursor)->type->size);
    if (!cursor->image.is_static)
        report(parser, parser->token.location, "only a static object may initialize a flexible array member");
    else if (is_in_array)
        report(parser, parser->token.location, "a flexible array member within an array cannot be initialized");
    else
        note_extension(parser, parser->token.location, "initializing a flexible array member");
}

// The subobject that the top level is at, which is about to be initialized.
static Subobject current(Cursor *cursor) {
    const Level *level = top(cursor);
    Type *type = level->type;
    if (has_elements(type)) {
        if (!type->is_complete)
            cursor->open_length = MAX(cursor->open_length, level->index + level->repetitions + 1);
        return (Subobject){type->base, level->offset + level->index * type->base->size, NULL};
    }
    if (!is_record(type))
        return (Subobject){.type = basic_type(cursor->parser, TYPE_ERROR)};
    const Member *member = &type->record->members[level->index];
    if (type->kind == TYPE_UNION)
        choose_union_member(cursor,
                            (UnionChoice){level->offset, type->size, cursor->levels.count, (uint32_t)level->index});
    if (!member->type->is_complete &&
        !(at(cursor->parser, TOKEN_LEFT_BRACE) && peek(cursor->parser)->kind == TOKEN_RIGHT_BRACE))
        check_flexible_member(cursor, member);
    if (member->is_bit_field)
        return (Subobject){member->type, level->offset, member};
    return (Subobject){member->type, level->offset + member->offset, NULL};
}

// Leaves the levels above `base` that have no part left. False if that one has none either.
static bool find_next_subobject(Cursor *cursor, uint32_t base) {
    while (is_exhausted(top(cursor))) {
        if (cursor->levels.count == base + 1)
            return false;
        cursor->levels.count--;
        step(top(cursor));
    }
    return true;
}

// ---- Designators ----

// False after an error.
static bool designate_member(Cursor *cursor, Name *name, Location location) {
    for (;;) {
        Level *level = top(cursor);
        const Member *member = name ? require_member(cursor->parser, level->type, name, location) : NULL;
        if (!member)
            return false;
        level->index = (uint64_t)(member - level->type->record->members);
        if (member->name == name)
            return true;
        enter(cursor, current(cursor));
    }
}

static bool parse_element_index(Cursor *cursor, uint64_t *index) {
    Parser *parser = cursor->parser;
    const Type *type = top(cursor)->type;
    Expr *value = parse_integer_constant(parser, "the index in a designator");
    if (!value || is_error_type(type))
        return false;
    *index = value->bits.low;
    if (!has_elements(type))
        report(parser, value->location, "an index designates a part of %s, which is not an array",
               quoted(parser, type));
    else if (value->bits.high ||
             *index >= MIN(part_count(type), largest_object_size(parser) / MAX(type->base->size, 1)))
        report(parser, value->location, "the index in a designator is outside the array");
    else
        return true;
    return false;
}

// [index] or [first ... last]. The opening bracket has been read.
static bool parse_element_designator(Cursor *cursor) {
    Parser *parser = cursor->parser;
    uint64_t first = 0;
    bool is_valid = parse_element_index(cursor, &first);
    uint64_t last = first;
    if (accept(parser, TOKEN_ELLIPSIS)) {
        note_extension(parser, parser->previous, "a range in a designator");
        is_valid &= parse_element_index(cursor, &last);
        if (is_valid && last < first) {
            report(parser, parser->previous, "the range in a designator is empty");
            is_valid = false;
        }
    }
    expect(parser, TOKEN_RIGHT_BRACKET);
    Level *level = top(cursor);
    level->index = is_valid ? first : 0;
    level->repetitions = is_valid ? last - first : 0;
    if (level->repetitions) {
        level->first_piece = cursor->image.sealed = cursor->image.pieces.count;
        level->first_choice = cursor->choices.count;
    }
    return is_valid;
}

static bool at_designator(Parser *parser) {
    return at(parser, TOKEN_DOT) || at(parser, TOKEN_LEFT_BRACKET) ||
           (at(parser, TOKEN_IDENTIFIER) && peek(parser)->kind == TOKEN_COLON);
}

// Moves the cursor as the designators say. GNU C's old forms are `name:` and `[index]` with no `=`.
static bool parse_designation(Cursor *cursor) {
    Parser *parser = cursor->parser;
    note_feature(parser, STD_C99, parser->token.location, "a designated initializer");
    cursor->image.has_gaps = cursor->has_designator = true;
    for (;;) {
        bool is_valid, is_old_form = at(parser, TOKEN_IDENTIFIER);
        if (accept(parser, TOKEN_LEFT_BRACKET)) {
            is_valid = parse_element_designator(cursor);
        } else {
            accept(parser, TOKEN_DOT);
            Location location = parser->token.location;
            is_valid = designate_member(cursor, expect_identifier(parser), location);
        }
        if (is_old_form || !(at(parser, TOKEN_DOT) || at(parser, TOKEN_LEFT_BRACKET))) {
            if (!accept(parser, is_old_form ? TOKEN_COLON : TOKEN_ASSIGN) || is_old_form)
                note_extension(parser, parser->previous, "a designator with no '='");
            return is_valid;
        }
        enter(cursor, is_valid ? current(cursor) : (Subobject){.type = basic_type(parser, TYPE_ERROR)});
    }
}

static void repeat_element(Cursor *cursor, const Level *level, uint64_t stride) {
    uint32_t piece_end = cursor->image.pieces.count, choice_end = cursor->choices.count;
    image_check_repetitions(&cursor->image, MIN(level->repetitions, UINT32_MAX) * (choice_end - level->first_choice));
    for (uint32_t i = level->first_choice; i < choice_end; i++) {
        UnionChoice choice = cursor->choices.items[i];
        for (uint64_t copy = 0; copy < level->repetitions; copy++) {
            choice.offset += stride;
            choose_union_member(cursor, choice);
        }
    }
    image_repeat(&cursor->image, level->first_piece, piece_end, level->repetitions, stride);
}

// Fills each range among the levels from `base` up with what its first element has been given, and moves to its end.
static void repeat_ranges(Cursor *cursor, uint32_t base) {
    for (uint32_t i = cursor->levels.count; i-- > base;) {
        Level *level = &cursor->levels.items[i];
        if (!level->repetitions)
            continue;
        uint64_t stride = level->type->base->size;
        repeat_element(cursor, level, stride);
        for (Level *inner = level + 1; inner <= top(cursor); inner++)
            inner->offset += level->repetitions * stride;
        level->index += level->repetitions;
        level->repetitions = 0;
    }
}

// ---- Values ----

static bool is_string_for(const Expr *expr, const Type *type) {
    return expr->kind == EXPR_STRING && is_array(type) && is_integer(type->base);
}

static void add_string(Cursor *cursor, Subobject array, const Expr *expr) {
    Parser *parser = cursor->parser;
    const Type *element = array.type->base, *given = expr->type->base;
    uint64_t length = expr->type->length, room = array.type->is_complete ? array.type->length : length;
    if (given->size == 1 ? !is_character(element) : !unqualified_types_compatible(element, given)) {
        report(parser, expr->location, "cannot initialize %s from a string literal of type %s",
               quoted(parser, array.type), quoted(parser, expr->type));
        room = 0;
    } else if (length - 1 > room) {
        warn(parser, WARNING_CONSTRAINT, expr->location, "the string is too long for %s", quoted(parser, array.type));
    }
    if (!array.type->is_complete)
        cursor->open_length = length;
    cursor->image.has_gaps |= length < room;
    if (length < room)
        image_clear(&cursor->image, array.offset, array.type->size);
    image_add_bytes(&cursor->image, array.offset, expr->string->bytes, MIN(length, room) * element->size);
}

// C23 6.7.1: the conversion may not change the value, and a pointer must be null.
static bool is_exact_constant(Context *context, const Expr *value, const Type *type) {
    Constant original;
    if (!evaluate_constant(context, value, &original) || original.kind == CONSTANT_ADDRESS)
        return false;
    Constant converted = original;
    if (!is_arithmetic(type))
        return wide_is_zero(original.bits);
    if ((is_integer(type) && !is_integer(value->type)) || !convert_constant(&converted, value->type, type))
        return false;
    if (is_integer(type))
        return wide_equal(converted.bits, original.bits);
    convert_constant(&converted, type, value->type);
    return wide_equal(converted.bits, original.bits) && wide_equal(converted.imaginary, original.imaginary);
}

static Expr *convert_initializer(Parser *parser, const Decl *object, Expr *expr, Type *type) {
    expr = value_of(parser, expr);
    if (UNLIKELY(object->is_constexpr) && is_scalar(type) && is_scalar(expr->type) &&
        !is_exact_constant(parser->context, expr, type)) {
        underline(parser, expr);
        report(parser, expr->first, "a 'constexpr' object needs a constant that %s holds exactly",
               quoted(parser, type->unqualified));
        return new_error(parser, expr->location);
    }
    return convert_for(parser, FOR_INITIALIZATION, expr, type);
}

// Whether the expression initializes the whole of an object of this type, and not just its first scalar.
static bool initializes_whole(const Expr *expr, const Type *type) {
    if (!has_parts(type) || is_string_for(expr, type))
        return true;
    if (is_vector(type))
        return is_vector(expr->type);
    return is_record(type) && unqualified_types_compatible(expr->type, type);
}

static void add_whole(Cursor *cursor, Subobject object, Expr *expr) {
    Parser *parser = cursor->parser;
    if (is_string_for(expr, object.type)) {
        add_string(cursor, object, expr);
    } else if (!is_array(object.type)) {
        Expr *value = convert_initializer(parser, cursor->object, expr, object.type);
        if (object.bit_field)
            check_constant_fits(parser, value, object.type, object.bit_field->bit_width);
        image_add_value(&cursor->image, object.offset, object.bit_field, value);
    } else if (expr->kind == EXPR_COMPOUND_LITERAL && cursor->image.is_static &&
               unqualified_types_compatible(expr->type, object.type)) {
        cursor->open_length = expr->type->length;
        image_add_value(&cursor->image, object.offset, NULL, expr);
    } else if (!is_error(expr)) {
        report(parser, expr->first, "an array must be initialized by a list in braces or a string literal");
    }
}

static void warn_of_excess(Cursor *cursor, Location location) {
    const Type *type = top(cursor)->type;
    if (!is_error_type(type))
        warn(cursor->parser, WARNING_CONSTRAINT, location, "excess elements in the initializer of %s",
             quoted(cursor->parser, type));
}

static void warn_of_missing_braces(Cursor *cursor, const Type *type, const Expr *expr) {
    if (cursor->lacks_braces || is_zero_constant(expr) || is_error(expr) || is_vector(type))
        return;
    cursor->lacks_braces = true;
    warn(cursor->parser, WARNING_MISSING_BRACES, expr->first, "missing braces around the initializer of %s",
         quoted(cursor->parser, type));
}

// At the closing brace of the top level.
static void warn_of_missing_member(Cursor *cursor) {
    Parser *parser = cursor->parser;
    const Level *level = top(cursor);
    if (level->type->kind != TYPE_STRUCT || is_exhausted(level) || cursor->has_designator)
        return;
    const Member *member = &level->type->record->members[level->index];
    if (!member->name || !member->type->size)
        return;
    warn(parser, WARNING_MISSING_FIELD_INITIALIZERS, parser->token.location, "missing initializer for the member '%s'",
         member->name->text);
    add_note(parser, member->location, "'%s' is declared here", member->name->text);
}

// Gives the expression to the current subobject or, eliding braces, to the first one within it that it suits.
static void add_expression(Cursor *cursor, Expr *expr) {
    Subobject object = current(cursor);
    cursor->nonzero_count += !is_zero_constant(expr);
    while (!initializes_whole(expr, object.type)) {
        warn_of_missing_braces(cursor, object.type, expr);
        enter(cursor, object);
        if (is_exhausted(top(cursor))) {
            warn_of_excess(cursor, expr->first);
            cursor->levels.count--;
            return;
        }
        object = current(cursor);
    }
    add_whole(cursor, object, expr);
}

// The tree of a static object's element is garbage once it is evaluated. Inside a function, where an expression may
// declare things, only that of a lone literal is sure to be.
static void parse_element_expression(Cursor *cursor, uint32_t base, bool is_designated) {
    Parser *parser = cursor->parser;
    ArenaMark mark = arena_mark(&parser->passing);
    bool starts_with_literal = at(parser, TOKEN_NUMBER) || at(parser, TOKEN_CHARACTER);
    Expr *expr = parse_assignment(parser);
    Level *level = top(cursor);
    if (cursor->levels.count == base + 1 && level->index == 0 && !is_designated && is_string_for(expr, level->type)) {
        add_string(cursor, (Subobject){level->type, level->offset, NULL}, expr);
        level->index = UINT64_MAX;
    } else {
        add_expression(cursor, expr);
    }
    if (cursor->image.is_static && (!parser->function || (starts_with_literal && expr->first == expr->last)))
        arena_release(&parser->passing, mark);
}

// Reads an element that has no place in the object.
static void skip_element(Cursor *cursor) {
    if (at(cursor->parser, TOKEN_LEFT_BRACE))
        parse_braces(cursor, (Subobject){.type = basic_type(cursor->parser, TYPE_ERROR)});
    else
        parse_assignment(cursor->parser);
}

// [designation] initializer
static void parse_element(Cursor *cursor, uint32_t base) {
    Parser *parser = cursor->parser;
    bool is_designated = at_designator(parser), has_place;
    if (is_designated) {
        cursor->levels.count = base + 1;
        has_place = parse_designation(cursor);
    } else if (!(has_place = find_next_subobject(cursor, base))) {
        warn_of_excess(cursor, parser->token.location);
    }
    if (!has_place)
        skip_element(cursor);
    else if (at(parser, TOKEN_LEFT_BRACE))
        parse_braces(cursor, current(cursor));
    else
        parse_element_expression(cursor, base, is_designated);
    if (is_designated)
        repeat_ranges(cursor, base);
    if (!is_exhausted(top(cursor)))
        step(top(cursor));
}

// What stands between braces around a scalar. An erroneous object takes anything.
static void parse_braced_scalar(Cursor *cursor, Subobject object) {
    Parser *parser = cursor->parser;
    uint32_t base = cursor->levels.count;
    enter(cursor, object);
    if (at(parser, TOKEN_RIGHT_BRACE))
        add_whole(cursor, object, new_int(parser, 0, parser->previous));
    for (bool is_first = true; (is_first || accept(parser, TOKEN_COMMA)) && !at(parser, TOKEN_RIGHT_BRACE);
         is_first = false) {
        bool is_designated = at_designator(parser);
        if (is_designated)
            parse_designation(cursor);
        cursor->levels.count = base + 1;
        if (!is_first)
            warn_of_excess(cursor, parser->token.location);
        if (!is_first || is_designated)
            skip_element(cursor);
        else if (at(parser, TOKEN_LEFT_BRACE))
            parse_braces(cursor, object);
        else
            add_whole(cursor, object, parse_assignment(parser));
    }
    cursor->levels.count = base;
}

// { [element, ...] [,] }
static void parse_braces(Cursor *cursor, Subobject object) {
    Parser *parser = cursor->parser;
    uint32_t base = cursor->levels.count;
    enter_nesting(parser);
    expect(parser, TOKEN_LEFT_BRACE);
    if (at(parser, TOKEN_RIGHT_BRACE))
        note_feature(parser, STD_C23, parser->previous, "an empty initializer");
    if (!has_parts(object.type)) {
        parse_braced_scalar(cursor, object);
    } else {
        image_clear(&cursor->image, object.offset, object.type->size);
        enter(cursor, object);
        uint64_t nonzero_before = cursor->nonzero_count;
        for (bool more = !at(parser, TOKEN_RIGHT_BRACE); more;
             more = accept(parser, TOKEN_COMMA) && !at(parser, TOKEN_RIGHT_BRACE))
            parse_element(cursor, base);
        cursor->image.has_gaps |=
            find_next_subobject(cursor, base) && (object.type->is_complete || cursor->levels.count > base + 1);
        if (parser->warns_of_style && cursor->nonzero_count != nonzero_before && cursor->levels.count == base + 1)
            warn_of_missing_member(cursor);
        cursor->levels.count = base;
    }
    expect(parser, TOKEN_RIGHT_BRACE);
    leave_nesting(parser);
}

// ---- Whole initializers ----

// The size of the object, whose type is completed if it is an array of unknown length.
static uint64_t settle_size(Cursor *cursor, Decl *object) {
    Type *type = object->type;
    if (is_array(type) && !type->is_complete)
        object->type = array_of(&cursor->parser->types, type->base, cursor->open_length);
    if (!cursor->flexible_element)
        return object->type->size;
    cursor->image.extends_type = true;
    return MAX(type->size, cursor->flexible_offset + cursor->open_length * cursor->flexible_element->size);
}

static Initializer *single_value(Parser *parser, const Member *bit_field, Expr *value, const Type *type) {
    Initializer *initializer = NEW(parser->tree, Initializer);
    *initializer =
        (Initializer){NEW(parser->tree, InitItem), 1, value->type->size == type->size && !bit_field, type->size};
    *initializer->items = (InitItem){INIT_VALUE, 0, value->type->size, {.value = value}, bit_field};
    return initializer;
}

// So that a const local may stand in a constant expression, as gcc allows when it optimizes.
static void remember_constant_value(Parser *parser, Decl *object, const Initializer *initializer) {
    Expr *value = initializer->count == 1 && initializer->items->kind == INIT_VALUE ? initializer->items->value : NULL;
    if (!is_scalar(object->type) || object->type->qualifiers != QUALIFIER_CONST || !value)
        return;
    Constant constant;
    if (value->kind == EXPR_INTEGER || value->kind == EXPR_FLOAT)
        object->value = value;
    else if (evaluate_constant(parser->context, value, &constant) && constant.kind != CONSTANT_ADDRESS)
        object->value = new_constant(parser, value->type, &constant, value->location);
}

static Initializer *parse_general_initializer(Parser *parser, Decl *object, Expr *first) {
    ArenaMark mark = arena_mark(&parser->context->scratch);
    Cursor cursor = {
        .parser = parser, .object = object, .image = {.parser = parser, .is_static = object->kind == DECL_STATIC}};
    Subobject whole = {.type = object->type};
    if (object->type->has_variable_size) {
        if (first || !at(parser, TOKEN_LEFT_BRACE) || peek(parser)->kind != TOKEN_RIGHT_BRACE) {
            report(parser, parser->token.location, "a variable-length array can be initialized only by '{}'");
            whole.type = basic_type(parser, TYPE_ERROR);
        }
        cursor.image.has_gaps = true;
    }
    if (!first && at(parser, TOKEN_LEFT_BRACE))
        parse_braces(&cursor, whole);
    else
        add_whole(&cursor, whole, first ? first : parse_assignment(parser));
    uint64_t size = settle_size(&cursor, object);
    Initializer *initializer = image_finish(&cursor.image, size);
    arena_release(&parser->context->scratch, mark);
    return initializer;
}

Initializer *parse_initializer(Parser *parser, Decl *object, Expr *first) {
    bool is_static = object->kind == DECL_STATIC, was_static = parser->in_static_initializer;
    parser->in_static_initializer = is_static;
    Initializer *initializer;
    if (!is_static && !is_array(object->type) && (first || !at(parser, TOKEN_LEFT_BRACE))) {
        Expr *value = convert_initializer(parser, object, first ? first : parse_assignment(parser), object->type);
        initializer = single_value(parser, NULL, value, object->type);
    } else {
        initializer = parse_general_initializer(parser, object, first);
    }
    parser->in_static_initializer = was_static;
    if (is_static) {
        object->initializer = initializer;
        return NULL;
    }
    if (object->type->qualifiers && object->name)
        remember_constant_value(parser, object, initializer);
    return initializer;
}

// ---- Compound literals ----

static Decl *new_unnamed_object(Parser *parser, Type *type, bool is_static, Location location) {
    if (!is_static)
        return new_temporary(parser, type, location);
    Decl *decl = new_decl(parser, DECL_STATIC, NULL, type, location);
    decl->is_defined = true;
    return decl;
}

static bool makes_static_literals(const Parser *parser) {
    return parser->function ? parser->in_static_initializer && !parser->unevaluated : !parser->prototype_depth;
}

static Expr *new_literal(Parser *parser, Decl *object, Initializer *initializer, Location location) {
    Expr *expr = new_expr(parser, EXPR_COMPOUND_LITERAL, object->type, location);
    expr->flags = EXPR_IS_LVALUE | (object->kind == DECL_LOCAL ? EXPR_HAS_EFFECTS : 0);
    expr->decl = object;
    expr->initializer = initializer;
    expr->last = parser->previous;
    if (object->kind == DECL_STATIC && !parser->unevaluated)
        add_static_object(parser, object);
    return expr;
}

Expr *build_union_cast(Parser *parser, Type *type, const Member *member, Expr *value, Location location) {
    Decl *object = new_unnamed_object(parser, type, makes_static_literals(parser), location);
    const Member *bit_field = member->is_bit_field ? member : NULL;
    Initializer *initializer = NULL;
    if (object->kind == DECL_STATIC) {
        ArenaMark mark = arena_mark(&parser->context->scratch);
        Image image = {.parser = parser, .is_static = true};
        image_add_value(&image, 0, bit_field, value);
        object->initializer = image_finish(&image, type->size);
        arena_release(&parser->context->scratch, mark);
    } else {
        initializer = single_value(parser, bit_field, value, type);
    }
    return new_literal(parser, object, initializer, location);
}

Expr *parse_compound_literal(Parser *parser, Type *type, unsigned storage, Location location) {
    note_feature(parser, storage ? STD_C23 : STD_C99, location,
                 storage ? "a storage class in a compound literal" : "a compound literal");
    if ((!type->is_complete && !is_array(type)) || type->has_variable_size) {
        report(parser, location, "a compound literal cannot have the type %s", quoted(parser, type));
        type = basic_type(parser, TYPE_ERROR);
    }
    if (storage == KEYWORD_CONSTEXPR)
        type = qualified_type(&parser->types, type, QUALIFIER_CONST);
    bool is_static = storage == KEYWORD_STATIC || storage == KEYWORD_CONSTEXPR || makes_static_literals(parser);
    Decl *object = new_unnamed_object(parser, type, is_static, location);
    if (!at(parser, TOKEN_LEFT_BRACE))
        syntax_error(parser, "'{'");
    return new_literal(parser, object, parse_initializer(parser, object, NULL), location);
}
