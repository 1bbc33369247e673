// Binds names, and merges the declarations of one function or object (C17 6.2.2, 6.2.7 and 6.7.4).
#include "front/builtin.h"
#include "front/syntax.h"

const char *assembler_name(const Decl *decl) {
    return decl->attributes->rare->asm_name ? decl->attributes->rare->asm_name : decl->name->text;
}

static void note_previous(Parser *parser, const Decl *previous) {
    const char *what = previous->is_implicit  ? "implicit declaration"
                       : previous->is_defined ? "definition"
                                              : "declaration";
    if (previous->kind == DECL_ENUMERATOR || !parser->last_message_shown)
        add_note(parser, previous->location, "previous declaration is here");
    else
        add_note(parser, previous->location, "previous %s is here, with type %s", what, quoted(parser, previous->type));
}

static void report_conflict(Parser *parser, Location location, const char *problem, const Decl *previous) {
    report(parser, location, "%s '%s'", problem, previous->name->text);
    note_previous(parser, previous);
}

static void check_rebinding(Parser *parser, const Decl *decl, const Decl *previous) {
    if (previous->is_implicit)
        return;
    if (decl->kind != DECL_TYPEDEF || previous->kind != DECL_TYPEDEF)
        report_conflict(parser, decl->location, "redefinition of", previous);
    else if (!types_compatible(decl->type, previous->type) || decl->type->is_variably_modified)
        report_conflict(parser, decl->location, "conflicting types for", previous);
    else
        note_feature(parser, STD_C11, decl->location, "the redefinition of a typedef");
}

void bind_unlinked(Parser *parser, Decl *decl) {
    const Binding *binding = decl->name->binding;
    if (binding && binding->depth == parser->depth)
        check_rebinding(parser, decl, binding->decl);
    else if (binding && parser->warns_of_style && !parser->prototype_depth)
        inspect_shadowing(parser, decl);
    bind(parser, decl->name, decl);
}

// ---- Types ----

// An old-style definition may follow a prototype whose parameters are its own before promotion.
static bool is_covered_by_prototype(const Type *prototype, const Declarator *declarator) {
    const ParameterList *list = declarator->parameters;
    const Signature *wanted = &prototype->signature, *given = &declarator->type->signature;
    if (!given->is_old_style_definition || !wanted->has_prototype || wanted->parameter_count != list->count)
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (!unqualified_types_compatible(wanted->parameters[i], list->decls[i]->type) &&
            !unqualified_types_compatible(wanted->parameters[i], given->parameters[i]))
            return false;
    return unqualified_types_compatible(prototype->base, declarator->type->base);
}

// Gives `decl` the composite type. False after an error.
static bool merge_types(Parser *parser, Decl *decl, const Declarator *declarator) {
    Type *type = declarator->type;
    if (decl->is_implicit && decl->builtin) {
        decl->type = type;
    } else if (LIKELY(types_compatible(decl->type, type))) {
        decl->type = composite_type(&parser->types, decl->type, type);
    } else if (decl->is_implicit && is_void(type->base)) {
        warn(parser, WARNING_OTHER, declarator->location, "conflicting types for '%s'", decl->name->text);
        note_previous(parser, decl);
        decl->type = type;
    } else if (!is_function(type) || !is_covered_by_prototype(decl->type, declarator)) {
        report(parser, declarator->location, "conflicting types for '%s': here it is %s", decl->name->text,
               quoted(parser, type));
        note_previous(parser, decl);
        return false;
    }
    return true;
}

// ---- Inline functions ----

static bool has_gnu_inline_rules(const Parser *parser, const Decl *decl) {
    return parser->options->gnu89_inline || has_attribute(decl->attributes, ATTRIBUTE_GNU_INLINE);
}

// GNU's `extern inline` definition stands in until a real one comes.
static bool is_replaceable(const Parser *parser, const Decl *decl) {
    return decl->is_inline_only && has_gnu_inline_rules(parser, decl);
}

static void drop_inline_definition(Parser *parser, Decl *decl) {
    Attributes *attributes = copy_attributes(parser, decl->attributes, NULL);
    attributes->flags &= ~(1ull << ATTRIBUTE_ALWAYS_INLINE | 1ull << ATTRIBUTE_GNU_INLINE);
    decl->attributes = attributes;
    decl->body = NULL;
    decl->is_defined = decl->is_inline = decl->is_inline_only = false;
}

// C99 emits an inline function if any declaration at file scope says `extern` or lacks `inline`. GNU C emits it unless
// the definition, and every declaration that says `inline`, says `extern inline`.
static void merge_inline(Parser *parser, Decl *decl, const Specifiers *specifiers, bool is_definition) {
    bool is_extern = specifiers->storage == KEYWORD_EXTERN, is_inline = specifiers->is_inline;
    if (parser->depth)
        return;
    decl->is_inline |= is_inline;
    decl->forces_external_definition |= !is_inline || is_extern;
    decl->forces_gnu_definition |= is_inline ? !is_extern : is_definition;
    bool is_forced =
        has_gnu_inline_rules(parser, decl) ? decl->forces_gnu_definition : decl->forces_external_definition;
    decl->is_inline_only = (decl->is_defined || is_definition) && decl->linkage == DECL_EXTERNAL && !is_forced;
}

// ---- Declarations with linkage ----

static bool merge_linkage(Parser *parser, Decl *decl, const Specifiers *specifiers, Location location) {
    if (specifiers->storage == KEYWORD_STATIC && decl->linkage == DECL_EXTERNAL) {
        if (!is_replaceable(parser, decl)) {
            report_conflict(parser, location, "a static declaration follows the non-static declaration of", decl);
            return false;
        }
        decl->linkage = DECL_INTERNAL;
    } else if (!specifiers->storage && decl->kind == DECL_STATIC && decl->linkage == DECL_INTERNAL) {
        report_conflict(parser, location, "a non-static declaration follows the static declaration of", decl);
        return false;
    }
    if (specifiers->is_thread_local != decl->is_thread_local) {
        report_conflict(parser, location, "declarations disagree about the thread storage of", decl);
        return false;
    }
    return true;
}

// False after an error, or if the declaration makes something new.
static bool redeclare(Parser *parser, Decl *decl, const Specifiers *specifiers, const Declarator *declarator,
                      bool is_definition) {
    Location location = declarator->location;
    if ((decl->kind == DECL_FUNCTION) != is_function(declarator->type)) {
        if (!decl->builtin || !decl->is_implicit)
            report_conflict(parser, location, "redeclaration as a different kind of symbol of", decl);
        return false;
    }
    if (decl->is_implicit && decl->builtin && specifiers->storage == KEYWORD_STATIC)
        return false;
    if (!merge_linkage(parser, decl, specifiers, location) || !merge_types(parser, decl, declarator))
        return false;
    if (is_definition && decl->is_defined && !decl->is_tentative) {
        if (!is_replaceable(parser, decl) || (specifiers->is_inline && specifiers->storage == KEYWORD_EXTERN)) {
            report_conflict(parser, location, "redefinition of", decl);
            return false;
        }
        drop_inline_definition(parser, decl);
    }
    if (is_definition || decl->is_implicit)
        decl->location = location;
    decl->is_implicit = false;
    return true;
}

static bool are_passed_alike(const Type *a, const Type *b) {
    return is_error_type(a) || a->kind == TYPE_UNION ||
           (a->size == b->size && is_void(a) == is_void(b) && is_floating(a) == is_floating(b));
}

// The first declaration of a function that the C library has.
static void inspect_library_declaration(Parser *parser, const Decl *decl) {
    if (!warning_enabled(parser->context, WARNING_BUILTIN_DECLARATION_MISMATCH, decl->location) ||
        !is_standard_function(decl))
        return;
    Decl library = *decl;
    describe_builtin(parser, &library);
    const Signature *given = &decl->type->signature, *wanted = &library.type->signature;
    bool matches = are_passed_alike(decl->type->base, library.type->base) &&
                   (!given->has_prototype || given->parameter_count == wanted->parameter_count);
    for (uint32_t i = 0; matches && given->has_prototype && i < given->parameter_count; i++)
        matches = are_passed_alike(given->parameters[i], wanted->parameters[i]);
    if (!matches)
        warn(parser, WARNING_BUILTIN_DECLARATION_MISMATCH, decl->location,
             "conflicting types for the library function '%s', which is %s", decl->name->text,
             quoted(parser, library.type));
}

static Decl *new_linked(Parser *parser, const Specifiers *specifiers, const Declarator *declarator) {
    DeclKind kind = is_function(declarator->type) ? DECL_FUNCTION : DECL_STATIC;
    Decl *decl = new_decl(parser, kind, declarator->name, declarator->type, declarator->location);
    bool is_internal = specifiers->storage == KEYWORD_STATIC || specifiers->is_constexpr;
    decl->linkage = is_internal ? DECL_INTERNAL : DECL_EXTERNAL;
    decl->is_thread_local = specifiers->is_thread_local;
    if (kind == DECL_FUNCTION && !is_internal)
        decl->builtin = decl->name->builtin;
    if (decl->builtin)
        inspect_library_declaration(parser, decl);
    if (parser->depth)
        remember_linked(parser, decl);
    return decl;
}

static bool differ(const char *first, const char *second) {
    return first && second && strcmp(first, second) != 0;
}

// As in gcc, the first assembler name, section and visibility stay.
static const Attributes *drop_conflicts(Parser *parser, const Decl *decl, const Attributes *stated, Location location) {
    const Attributes *known = decl->attributes;
    bool is_renamed = differ(known->rare->asm_name, stated->rare->asm_name);
    bool is_moved = differ(known->rare->section, stated->rare->section);
    bool changes_visibility = has_attribute(known, ATTRIBUTE_VISIBILITY) &&
                              has_attribute(stated, ATTRIBUTE_VISIBILITY) && known->visibility != stated->visibility;
    if (LIKELY(!is_renamed && !is_moved && !changes_visibility))
        return stated;
    warn(parser,
         is_renamed ? WARNING_PRAGMAS
         : is_moved ? WARNING_ATTRIBUTES
                    : WARNING_OTHER,
         location, "'%s' keeps the %s of its earlier declaration", decl->name->text,
         is_renamed ? "assembler name"
         : is_moved ? "section"
                    : "visibility");
    RareAttributes *rare;
    Attributes *kept = copy_attributes(parser, stated, &rare);
    rare->asm_name = is_renamed ? NULL : rare->asm_name;
    rare->section = is_moved ? NULL : rare->section;
    kept->visibility = changes_visibility ? known->visibility : kept->visibility;
    return kept;
}

static void add_attributes(Parser *parser, Decl *decl, const Declarator *declarator) {
    const Attributes *stated =
        drop_conflicts(parser, decl, keep_attributes(parser, &declarator->attributes), declarator->location);
    const Attributes *of_type = declarator->type->attributes;
    if (stated->rare->alias && !decl->attributes->rare->alias)
        VEC_PUSH(&parser->context->arena, parser->aliases, decl);
    if (has_attribute(stated, ATTRIBUTE_WEAK) && decl->linkage == DECL_INTERNAL &&
        !has_attribute(stated, ATTRIBUTE_WEAKREF))
        report(parser, declarator->location, "the weak symbol '%s' cannot be static", decl->name->text);
    decl->attributes =
        merge_attributes(parser, decl->attributes, of_type ? merge_attributes(parser, of_type, stated) : stated);
    apply_pragmas(parser, decl);
}

Decl *declare_linked(Parser *parser, const Specifiers *specifiers, const Declarator *declarator, bool is_definition) {
    Name *name = declarator->name;
    Decl *decl = lookup_linked(parser, name), *in_scope = lookup_in_scope(parser, name);
    if (in_scope && in_scope != decl && !in_scope->is_implicit)
        report_conflict(parser, declarator->location, "redeclaration as a different kind of symbol of", in_scope);
    if (!decl || !redeclare(parser, decl, specifiers, declarator, is_definition))
        decl = new_linked(parser, specifiers, declarator);
    if (decl != in_scope)
        bind(parser, name, decl);
    add_attributes(parser, decl, declarator);
    if (decl->kind != DECL_FUNCTION)
        return decl;
    merge_inline(parser, decl, specifiers, is_definition);
    if ((decl->is_inline || decl->linkage == DECL_INTERNAL) && !decl->is_listed) {
        decl->is_listed = true;
        VEC_PUSH(&parser->context->arena, parser->functions, decl);
    }
    return decl;
}
