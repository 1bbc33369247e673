// Checks function calls.
#include "front/builtin.h"
#include "front/intrinsic.h"
#include "front/syntax.h"

static bool suits_union_member(const Expr *value, const Type *member) {
    const Type *type = value->type;
    if (unqualified_types_compatible(member, type))
        return true;
    return is_pointer(member) &&
           (is_null_pointer_constant(value) || (is_pointer(type) && (is_void(member->base) || is_void(type->base) ||
                                                                     pointees_agree(member->base, type->base))));
}

// The argument travels as the union's first member does.
static Expr *pass_transparently(Parser *parser, Expr *argument, Type *type) {
    const Record *record = type->record;
    const Member *first = &record->members[0];
    Expr *value = value_of(parser, argument);
    for (const Member *member = first; member != first + record->member_count; member++) {
        if (!suits_union_member(value, member->type))
            continue;
        if (member == first || (is_scalar(first->type) && !is_floating(first->type) && !is_floating(member->type) &&
                                is_scalar(member->type)))
            return convert(parser, value, first->type);
        value = build_union_cast(parser, type, member, convert(parser, value, member->type), value->location);
        break;
    }
    value = convert_for(parser, FOR_ARGUMENT, value, type);
    if (is_error(value))
        return value;
    Expr *result = new_unary(parser, EXPR_MEMBER, first->type, value, value->location);
    result->member = first;
    return result;
}

static Expr *convert_argument(Parser *parser, Expr *argument, Type *type) {
    if (UNLIKELY(!type->is_complete)) {
        underline(parser, argument);
        report(parser, argument->location, "the parameter has the incomplete type %s", quoted(parser, type));
        return new_error(parser, argument->location);
    }
    if (UNLIKELY(type->kind == TYPE_UNION && type->record->is_transparent))
        return pass_transparently(parser, argument, type);
    return convert_for(parser, FOR_ARGUMENT, argument, type);
}

static void note_callee(Parser *parser, const Expr *call) {
    const Decl *function = called_function(call);
    if (!function || !parser->last_message_shown)
        return;
    Buffer text = {.heap = &parser->context->heap};
    print_type(&text, function->type, function->name->text);
    add_note(parser, function->location, "'%s' is declared here", buffer_string(&text));
    buffer_free(&text);
}

static bool check_argument_count(Parser *parser, const Expr *call, const Signature *signature) {
    uint32_t given = call->argument_count, wanted = signature->parameter_count;
    if (LIKELY(given == wanted) || !signature->has_prototype || (given > wanted && signature->is_variadic))
        return true;
    underline(parser, call->callee);
    report(parser, given < wanted ? call->last : call->arguments[wanted]->first,
           "too %s arguments in the call: expected %s%u, have %u", given < wanted ? "few" : "many",
           signature->is_variadic ? "at least " : "", wanted, given);
    note_callee(parser, call);
    return false;
}

bool convert_arguments(Parser *parser, Expr *call) {
    const Signature *signature = &call->callee->type->base->signature;
    if (!check_argument_count(parser, call, signature))
        return false;
    uint32_t typed = signature->has_prototype ? signature->parameter_count : 0;
    bool succeeded = true;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Expr **argument = &call->arguments[i];
        parser->last_message_shown = false;
        *argument = i < typed ? convert_argument(parser, *argument, signature->parameters[i])
                              : promote_argument(parser, *argument);
        if (UNLIKELY(parser->last_message_shown))
            note_callee(parser, call);
        succeeded &= !is_error(*argument);
    }
    if (succeeded && parser->warns_of_style) {
        inspect_call(parser, call);
        inspect_format(parser, call);
    }
    return succeeded;
}

Expr *build_call(Parser *parser, Expr *callee, Expr **arguments, uint32_t count, Location last) {
    callee = value_of(parser, callee);
    Location location = callee->location;
    if (!is_pointer(callee->type) || !is_function(callee->type->base)) {
        if (!is_error(callee)) {
            underline(parser, callee);
            report(parser, location, "the called object has type %s, which is not a function or a pointer to one",
                   quoted(parser, callee->type));
        }
        return new_error(parser, location);
    }
    Type *result = callee->type->base->base;
    if (!result->is_complete && !is_void(result)) {
        report(parser, location, "the called function returns the incomplete type %s", quoted(parser, result));
        return new_error(parser, location);
    }
    Expr *call = new_expr(parser, EXPR_CALL, result->unqualified, location);
    call->flags = EXPR_HAS_EFFECTS;
    call->first = callee->first;
    call->last = last;
    call->callee = callee;
    call->arguments = arguments;
    call->argument_count = count;
    const Decl *function = called_function(call);
    if (function && function->builtin)
        return check_builtin_call(parser, call);
    if (function && !function->is_defined && function->linkage == DECL_EXTERNAL && parser->function &&
        has_attribute(current_function(parser)->decl->attributes, ATTRIBUTE_WIDE_VECTORS))
        check_wide_vectors(parser, function->type, location);
    if (!convert_arguments(parser, call))
        return new_error(parser, location);
    return function && function->attributes->rare->intrinsic ? check_intrinsic_call(parser, call) : call;
}
