// Declares an intrinsic when the program first calls it, and checks its calls.
#include "front/intrinsic.h"

#include <stdlib.h>

#include "front/builtin.h"
#include "front/semantics.h"
#include "target/target.h"

static bool skip(const char **text, const char *word) {
    *text += strspn(*text, " ");
    size_t length = strlen(word);
    bool is_there = strncmp(*text, word, length) == 0;
    *text += is_there ? length : 0;
    return is_there;
}

// Null unless a header has declared it.
static Type *find_typedef(Parser *parser, const char *text, size_t length) {
    const Binding *binding = intern(parser->context, text, length)->binding;
    while (binding && binding->shadowed)
        binding = binding->shadowed;
    return binding && binding->decl->kind == DECL_TYPEDEF ? binding->decl->type : NULL;
}

static Type *read_type_name(Parser *parser, const char **text) {
    // clang-format off
    static const struct {
        char spelling[sizeof "unsigned long long"];
        uint8_t kind;
    } basics[] = {
        {"unsigned long long", TYPE_UNSIGNED_LONG_LONG}, {"unsigned long", TYPE_UNSIGNED_LONG},
        {"unsigned short", TYPE_UNSIGNED_SHORT}, {"unsigned char", TYPE_UNSIGNED_CHAR}, {"unsigned", TYPE_UNSIGNED},
        {"long long", TYPE_LONG_LONG}, {"long", TYPE_LONG}, {"int", TYPE_INT}, {"short", TYPE_SHORT},
        {"char", TYPE_CHAR}, {"float", TYPE_FLOAT}, {"double", TYPE_DOUBLE}, {"void", TYPE_VOID},
    };
    // clang-format on
    static const char delimiters[] = " *,()";
    for (size_t i = 0; i < COUNT_OF(basics); i++) {
        const char *rest = *text;
        if (skip(&rest, basics[i].spelling) && strchr(delimiters, *rest)) {
            *text = rest;
            return basic_type(parser, basics[i].kind);
        }
    }
    const char *name = *text + strspn(*text, " ");
    *text = name + strcspn(name, delimiters);
    return find_typedef(parser, name, (size_t)(*text - name));
}

// [const] name [*]
static Type *read_type(Parser *parser, const char **text) {
    bool is_const = skip(text, "const ");
    Type *type = read_type_name(parser, text);
    if (!type || !skip(text, "*"))
        return type;
    return pointer_to(&parser->types, qualified_type(&parser->types, type, is_const ? QUALIFIER_CONST : 0));
}

// [least..greatest]
static IntrinsicRange read_range(const char **text) {
    char *end;
    IntrinsicRange range = {.least = (int32_t)strtol(*text, &end, 10)};
    if (end == *text)
        return range;
    range.is_immediate = true;
    range.greatest = (int32_t)strtol(end + strlen(".."), &end, 10);
    *text = end;
    return range;
}

static Type *read_signature(Parser *parser, Intrinsic *intrinsic) {
    const char *text = intrinsic->text.signature;
    uint32_t room = 1;
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        room++;
    Signature signature = {NEW_ARRAY(&parser->context->arena, Type *, room), .has_prototype = true};
    intrinsic->ranges = NEW_ARRAY(&parser->context->arena, IntrinsicRange, room);
    Type *result = read_type(parser, &text);
    skip(&text, "(");
    while (result && !skip(&text, ")") && !skip(&text, "void)")) {
        Type *parameter = read_type(parser, &text);
        if (!parameter)
            return NULL;
        intrinsic->ranges[signature.parameter_count] = read_range(&text);
        signature.parameters[signature.parameter_count++] = parameter;
        skip(&text, ",");
    }
    return result ? function_returning(&parser->types, result, signature) : NULL;
}

Decl *declare_intrinsic(Parser *parser, Name *name) {
    Context *context = parser->context;
    const TargetIntrinsics *intrinsics = context->target->intrinsics;
    Intrinsic found = {0};
    bool is_visible =
        parser->has_intrinsics || (!name->builtin && strncmp(name->text, "__builtin_", strlen("__builtin_")) == 0);
    if (!is_visible || !intrinsics || !intrinsics->find(context, &context->arena, name->text, &found.text))
        return NULL;
    Type *type = read_signature(parser, &found);
    if (!type)
        return NULL;
    Decl *decl = new_decl(parser, DECL_FUNCTION, name, type, NO_LOCATION);
    RareAttributes *rare;
    decl->attributes = copy_attributes(parser, decl->attributes, &rare);
    rare->intrinsic = arena_copy(&context->arena, &found, sizeof found);
    decl->linkage = DECL_EXTERNAL;
    bind_at_file_scope(parser, decl);
    return decl;
}

Expr *check_intrinsic_call(Parser *parser, Expr *call) {
    const Decl *decl = called_function(call);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        IntrinsicRange range = decl->attributes->rare->intrinsic->ranges[i];
        const Expr *argument = call->arguments[i];
        if (!range.is_immediate || argument->kind != EXPR_INTEGER || parser->unreachable || parser->unevaluated)
            continue;
        int64_t number = (int64_t)argument->bits.low;
        if (number >= range.least && number <= range.greatest)
            continue;
        underline(parser, argument);
        report(parser, argument->location, "this argument of '%s' must be from %d to %d", decl->name->text, range.least,
               range.greatest);
        return new_error(parser, call->location);
    }
    call->kind = EXPR_BUILTIN;
    call->builtin = BUILTIN_INTRINSIC;
    return call;
}
