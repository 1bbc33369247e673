// -Wformat and -Wformat-security: finds the calls that take a format, and the strings that it may be.
#include "front/format.h"

#include "front/builtin.h"

typedef struct {
    const char *name;
    uint8_t kind;         // FormatKind. FORMAT_NONE for a function that returns a translation of its format.
    uint8_t index, first; // As in the attribute.
} FormatSpec;

// The C library's headers count on the compiler to know these. The table of builtins has printf, scanf and their kin.
static const FormatSpec library_functions[] = {
    {"strftime", FORMAT_STRFTIME, 3, 0},
    {"gettext", FORMAT_NONE, 1, 0},
    {"dgettext", FORMAT_NONE, 2, 0},
    {"dcgettext", FORMAT_NONE, 2, 0},
};

static FormatSpec spec_from_attributes(const Attributes *attributes) {
    const RareAttributes *rare = (attributes ? attributes : &no_attributes)->rare;
    if (rare->format_kind != FORMAT_NONE)
        return (FormatSpec){NULL, rare->format_kind, rare->format_index, rare->format_first};
    return (FormatSpec){NULL, FORMAT_NONE, rare->format_arg, 0};
}

static FormatSpec library_spec(const Parser *parser, const Decl *callee) {
    const char *name = callee->name->text;
    if (callee->linkage != DECL_EXTERNAL || !parser->options->builtins)
        return (FormatSpec){0};
    for (const FormatSpec *spec = library_functions; spec < library_functions + COUNT_OF(library_functions); spec++)
        if (name[0] == spec->name[0] && strcmp(name, spec->name) == 0)
            return *spec;
    return (FormatSpec){0};
}

// The index is zero if the call has no format.
static FormatSpec find_spec(const Parser *parser, const Expr *call) {
    const Decl *callee = called_function(call);
    const Type *type = call->callee->type->base;
    FormatSpec spec = spec_from_attributes(callee ? callee->attributes : NULL);
    if (!spec.index)
        spec = spec_from_attributes(type->attributes);
    if (!spec.index && callee && callee->kind == DECL_FUNCTION)
        spec = library_spec(parser, callee);
    bool fits = spec.index && spec.index <= call->argument_count && spec.first <= call->argument_count + 1 &&
                is_pointer(call->arguments[spec.index - 1]->type);
    return fits ? spec : (FormatSpec){0};
}

// What has been learnt of all the strings that a format may be.
typedef struct {
    FormatUse use;
    bool has_unknown; // One of them is not a constant.
    bool has_unread;  // One of them is constant, but has not been read.
    uint32_t most_used;
} FormatSearch;

static const char *constant_text(Context *context, const Expr *pointer) {
    Constant value;
    if (!evaluate_constant(context, pointer, &value) || value.kind != CONSTANT_ADDRESS)
        return NULL;
    const Address *address = &value.address;
    const char *bytes = NULL;
    uint64_t size = 0;
    if (address->base == BASE_STRING && address->string->element_size == 1) {
        bytes = address->string->bytes;
        size = address->string->size;
    } else if (address->base == BASE_DECL && address->decl->kind == DECL_STATIC &&
               (address->decl->type->qualifiers & QUALIFIER_CONST)) {
        const Initializer *initializer = address->decl->initializer;
        if (initializer && initializer->count == 1 && initializer->items->kind == INIT_BYTES &&
            initializer->items->offset == 0) {
            bytes = initializer->items->bytes;
            size = initializer->items->size;
        }
    }
    uint64_t offset = (uint64_t)address->offset;
    return offset < size && memchr(bytes + offset, 0, size - offset) ? bytes + offset : NULL;
}

// A null pointer, or a const variable that this unit initializes.
static bool is_fixed(const Expr *pointer) {
    const Expr *object = pointer->kind == EXPR_ADDRESS ? pointer->left : pointer;
    if (object->kind == EXPR_INDEX && pointer->kind == EXPR_ADDRESS && !is_pointer(object->left->type))
        object = object->left;
    if (object->kind == EXPR_INTEGER || object->kind == EXPR_STRING)
        return true;
    if (object->kind != EXPR_VARIABLE || object->decl->is_parameter)
        return false;
    const Type *type = is_array(object->type) ? object->type->base : object->type;
    return (type->qualifiers & QUALIFIER_CONST) && (object->decl->kind == DECL_LOCAL || object->decl->is_defined);
}

static void search_format(Parser *parser, FormatSearch *search, const Expr *format) {
    while ((format->kind == EXPR_CONVERT && is_pointer(format->left->type)) || format->kind == EXPR_COMMA)
        format = format->kind == EXPR_COMMA ? format->right : format->left;
    FormatSpec translator = format->kind == EXPR_CALL ? find_spec(parser, format) : (FormatSpec){0};
    bool truth;
    if (translator.index && translator.kind == FORMAT_NONE) {
        search_format(parser, search, format->arguments[translator.index - 1]);
        search->has_unread = true; // ngettext has a second format, which may use more arguments.
    } else if (format->kind == EXPR_CONDITIONAL && format->left) {
        bool is_decided = evaluate_truth(parser->context, format->condition, &truth);
        if (!is_decided || truth)
            search_format(parser, search, format->left);
        if (!is_decided || !truth)
            search_format(parser, search, format->right);
    } else if ((search->use.text = constant_text(parser->context, format))) {
        search->use.format = format;
        uint32_t used = inspect_format_string(parser, &search->use);
        search->most_used = MAX(search->most_used, used);
    } else if (is_fixed(format)) {
        search->has_unread = true;
    } else {
        search->has_unknown = true;
    }
}

static void report_unknown_format(Parser *parser, const Expr *call, const Expr *format, uint32_t argument_count) {
    underline(parser, format);
    if (argument_count) {
        warn(parser, WARNING_FORMAT_NONLITERAL, call->location,
             "format not a string literal, argument types not checked");
        return;
    }
    bool is_security = warning_enabled(parser->context, WARNING_FORMAT_SECURITY, format->first);
    warn(parser, is_security ? WARNING_FORMAT_SECURITY : WARNING_FORMAT_NONLITERAL, format->first,
         "format not a string literal and no format arguments");
}

void inspect_format(Parser *parser, const Expr *call) {
    Context *context = parser->context;
    if (!warning_may_be_enabled(context, WARNING_FORMAT) && !warning_may_be_enabled(context, WARNING_FORMAT_SECURITY))
        return;
    FormatSpec spec = find_spec(parser, call);
    if (spec.kind == FORMAT_NONE || spec.kind == FORMAT_OTHER)
        return;
    FormatSearch search = {.use = {.kind = spec.kind, .first_number = spec.first}};
    if (spec.first && !forwards_variadics(call)) {
        search.use.arguments = call->arguments + spec.first - 1;
        search.use.argument_count = call->argument_count - (spec.first - 1u);
    }
    const Expr *format = call->arguments[spec.index - 1];
    search_format(parser, &search, format);
    if (search.has_unknown && search.use.arguments) {
        report_unknown_format(parser, call, format, search.use.argument_count);
    } else if (!search.has_unread && search.most_used < search.use.argument_count) {
        underline(parser, search.use.arguments[search.most_used]);
        warn(parser, WARNING_FORMAT_EXTRA_ARGS, format->first, "too many arguments for format");
    }
}
