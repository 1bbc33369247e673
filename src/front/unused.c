// Warnings about declarations: those that nothing uses, and those that hide others.
#include "front/syntax.h"

#include "support/sources.h"

static bool is_excused(const Decl *decl) {
    const Type *type = decl->type;
    const uint64_t excuses = 1ull << ATTRIBUTE_UNUSED | 1ull << ATTRIBUTE_USED | 1ull << ATTRIBUTE_CONSTRUCTOR |
                             1ull << ATTRIBUTE_DESTRUCTOR | 1ull << ATTRIBUTE_WEAKREF;
    while (is_array(type))
        type = type->base;
    if ((is_record(type) || type->kind == TYPE_ENUM) && has_attribute(type->record->attributes, ATTRIBUTE_UNUSED))
        return true;
    return (decl->attributes->flags & excuses) || is_error_type(type) || type->may_be_unused || !decl->name;
}

void inspect_finished_local(Parser *parser, const Decl *decl) {
    if ((decl->is_used && (decl->read_count || decl->kind == DECL_TYPEDEF)) || !decl->is_block_scope ||
        parser->function->has_skipped_code || is_excused(decl))
        return;
    const char *name = decl->name->text, *kind = decl->is_parameter ? "parameter" : "variable";
    if (decl->kind == DECL_TYPEDEF)
        warn(parser, WARNING_UNUSED_LOCAL_TYPEDEFS, decl->location, "unused typedef '%s'", name);
    else if (!decl->is_used)
        warn(parser, decl->is_parameter ? WARNING_UNUSED_PARAMETER : WARNING_UNUSED_VARIABLE, decl->location,
             "unused %s '%s'", kind, name);
    else
        warn(parser, decl->is_parameter ? WARNING_UNUSED_BUT_SET_PARAMETER : WARNING_UNUSED_BUT_SET_VARIABLE,
             decl->location, "%s '%s' is set but not used", kind, name);
}

static bool is_function_or_pointer_to_one(const Type *type) {
    return is_function(is_pointer(type) ? type->base : type);
}

void inspect_shadowing(Parser *parser, const Decl *decl) {
    const Binding *hidden = decl->name->binding;
    const Decl *other = hidden->decl;
    if (other->is_implicit || !warning_enabled(parser->context, WARNING_SHADOW, decl->location) ||
        (other->kind == DECL_FUNCTION && !is_function_or_pointer_to_one(decl->type)) ||
        location_is_system(parser->context, other->location))
        return;
    const char *what = other->is_parameter ? "a parameter" : hidden->depth ? "a local" : "a declaration at file scope";
    warn(parser, WARNING_SHADOW, decl->location, "the declaration of '%s' shadows %s", decl->name->text, what);
    add_note(parser, other->location, "the shadowed declaration is here");
}

static void inspect_static_function(Parser *parser, const Decl *function) {
    const char *name = function->name->text;
    bool is_provided =
        function->is_defined || function->attributes->rare->alias || function->attributes->rare->asm_name;
    if (function->is_evaluated && !is_provided)
        warn(parser, WARNING_CONSTRAINT, function->location, "the static function '%s' is used but never defined",
             name);
    else if (!function->is_used && !function->is_inline && !is_excused(function))
        warn(parser, WARNING_UNUSED_FUNCTION, function->location,
             is_provided ? "unused function '%s'" : "'%s' is declared static but never defined", name);
}

static void inspect_static_object(Parser *parser, const Decl *object) {
    unsigned qualifiers = object->type->qualifiers;
    if (object->is_used || is_excused(object) || (qualifiers & QUALIFIER_VOLATILE))
        return;
    if (!(qualifiers & QUALIFIER_CONST))
        warn(parser, WARNING_UNUSED_VARIABLE, object->location, "unused variable '%s'", object->name->text);
    else if (location_is_in_main_file(parser->context, object->location))
        warn(parser, WARNING_UNUSED_CONST_VARIABLE, object->location, "unused variable '%s'", object->name->text);
}

void inspect_unused_statics(Parser *parser) {
    if (parser->has_recovered)
        return;
    VEC_EACH (Decl *, function, parser->functions)
        if ((*function)->linkage == DECL_INTERNAL)
            inspect_static_function(parser, *function);
    VEC_EACH (Decl *, object, parser->objects)
        if ((*object)->linkage == DECL_INTERNAL)
            inspect_static_object(parser, *object);
}
