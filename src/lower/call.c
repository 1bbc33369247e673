// Both sides of a call: arguments and results, parameters and returns.
#include "lower/convention.h"

// Whether the value crosses the call as it is.
static bool is_passed_whole(const Lowering *lowering, const AbiPassing *passing, const Type *type) {
    return !lives_in_memory(type) && passing->kind == ABI_IN_PIECES && passing->piece_count == 1 &&
           passing->pieces[0].param.type == value_type(lowering, type);
}

// Stores the pieces of a value in `pieces`.
static void take_apart(Lowering *lowering, const AbiPassing *passing, Operand operand, Value *pieces) {
    if (is_passed_whole(lowering, passing, operand.type)) {
        pieces[0] = operand.value;
    } else if (passing->kind == ABI_IN_MEMORY) {
        pieces[0] = spill(lowering, operand);
    } else if (passing->kind == ABI_BY_REFERENCE) {
        Place copy = new_temporary_place(lowering, operand.type->plain);
        write_place(lowering, copy, operand.value);
        pieces[0] = copy.address;
    } else if (passing->piece_count) {
        Value address = spill(lowering, operand);
        for (uint32_t i = 0; i < passing->piece_count; i++) {
            const AbiPiece *piece = &passing->pieces[i];
            pieces[i] = load_bytes(lowering, piece->param.type, address, piece->offset, piece->size);
        }
    }
}

static void put_together(Lowering *lowering, const AbiPassing *passing, const Value *pieces, Place place) {
    for (uint32_t i = 0; i < passing->piece_count; i++)
        store_bytes(lowering, place.address, place.offset + passing->pieces[i].offset, passing->pieces[i].size,
                    pieces[i]);
}

// ---- The caller's side ----

typedef struct {
    CallShape shape;
    Value callee;
    IrTraits traits; // For the instruction.
    bool may_throw;
} Call;

static Value emit_call(Lowering *lowering, const Call *call, const Place *destination) {
    const Convention *convention = find_convention(lowering, &call->shape);
    const AbiPassing *passing = &convention->result;
    Type *type = call->shape.result;
    bool needs_memory = !is_void(type) && !is_passed_whole(lowering, passing, type);
    Place result = {0};
    if (needs_memory)
        result = destination ? *destination : new_temporary_place(lowering, type->plain);

    Value *pieces = NEW_UNSET_ARRAY(&lowering->arena, Value, convention->piece_count);
    Value *next = pieces;
    if (passing->kind != ABI_IN_PIECES)
        *next++ = address_of(lowering, result);
    for (uint32_t i = 0; i < call->shape.count; i++) {
        take_apart(lowering, &convention->arguments[i], call->shape.arguments[i], next);
        next += convention->arguments[i].piece_count;
    }
    bool is_caught = call->may_throw && lowering->body.cleanups && catches_exceptions(lowering);
    Value results[IR_MAX_RESULTS] = {NO_VALUE};
    ir_call(&lowering->builder, convention->signature, call->traits | (is_caught ? IR_CAUGHT : 0), call->callee, pieces,
            results);
    // To carry a value past a call, the local allocator would store it a second time.
    lowering->body.stretch += !lowering->optimizes || call->traits & IR_RETURNS_TWICE;
    if (is_caught)
        catch_exception(lowering);
    if (call->traits & IR_NO_RETURN)
        end_in_unreachable(lowering);
    if (!needs_memory)
        return normalize(lowering, results[0], type);
    if (passing->kind == ABI_IN_PIECES)
        put_together(lowering, passing, results, result);
    return read_place(lowering, result);
}

Value call_library(Lowering *lowering, const char *name, IrTraits traits, Type *result, const Operand *arguments,
                   uint32_t count) {
    Value callee = ir_global(lowering->builder.function, ir_runtime_function(lowering->module, name), 0);
    Call call = {{result, arguments, count, count, false, 0, lowering->options->features}, callee, traits, false};
    return emit_call(lowering, &call, NULL);
}

static void describe_named_call(Lowering *lowering, Call *call, const Decl *callee) {
    const Attributes *attributes = callee->attributes;
    call->traits |= traits_of_attributes(attributes) & (IR_NO_RETURN | IR_RETURNS_TWICE);
    call->may_throw = !has_attribute(attributes, ATTRIBUTE_NOTHROW);
    // The C library's inline wrappers reach the real function through a second declaration of its symbol.
    if (attributes->rare->asm_name && !callee->is_defined && !callee->is_inline)
        call->traits |= IR_NO_INLINE;
    else if (has_attribute(lowering->body.tree->decl->attributes, ATTRIBUTE_FLATTEN))
        call->traits |= IR_INLINE_HINT;
    if (attributes->rare->call_message)
        call->traits |= IR_COLD;
}

static uint32_t features_of(Lowering *lowering, const Decl *function) {
    if (LIKELY(!has_attribute(function->attributes, ATTRIBUTE_TARGET)))
        return lowering->context->options.code.features;
    CodeOptions options = lowering->context->options.code;
    apply_target_attributes(lowering->context, function->attributes, &options);
    return options.features;
}

// A function of another unit may have been compiled with any options, so it is taken to have the caller's.
static uint32_t shared_features(Lowering *lowering, const Decl *callee) {
    bool is_known = callee && (callee->is_defined || callee->linkage == DECL_INTERNAL);
    return lowering->options->features & (is_known ? features_of(lowering, callee) : UINT32_MAX);
}

// All but the callee's value and the arguments.
static Call describe_call(Lowering *lowering, const Expr *expr) {
    const Type *function = expr->callee->type->base;
    const Signature *signature = &function->signature;
    Call call = {.shape = {expr->type, NULL, expr->argument_count, 0, signature->is_variadic, signature->convention,
                           shared_features(lowering, called_function(expr))},
                 .may_throw = true};
    if (forwards_variadics(expr)) {
        call.shape.count--;
        call.traits |= IR_FORWARDS_VARIADICS;
    }
    call.shape.fixed_count = signature->is_variadic ? signature->parameter_count : call.shape.count;
    const Decl *callee = called_function(expr);
    // With no prototype the callee may be variadic, unless its definition has been seen.
    if (!signature->has_prototype && !(callee && callee->is_defined))
        call.shape.is_variadic = !lowering->context->target->abi->takes_unprototyped_as_fixed;
    if (function->attributes)
        call.traits |= traits_of_attributes(function->attributes) & (IR_NO_RETURN | IR_NO_READS | IR_NO_WRITES);
    if (callee)
        describe_named_call(lowering, &call, callee);
    return call;
}

Value call_with_arguments(Lowering *lowering, const Expr *expr, const Operand *arguments) {
    Call call = describe_call(lowering, expr);
    call.shape.arguments = arguments;
    call.callee = lower_value(lowering, expr->callee);
    return emit_call(lowering, &call, NULL);
}

// As with gcc on x86, arguments are evaluated from right to left.
Value lower_call(Lowering *lowering, const Expr *expr, const Place *destination) {
    Call call = describe_call(lowering, expr);
    Operand *arguments = NEW_UNSET_ARRAY(&lowering->arena, Operand, call.shape.count);
    call.shape.arguments = arguments;
    call.callee = lower_value(lowering, expr->callee);
    // Those that no other can change wait until the others are done, so that their values outlive no call.
    for (uint32_t i = call.shape.count; i-- > 0;)
        if (!is_private_variable(expr->arguments[i]))
            arguments[i] = lower_operand(lowering, expr->arguments[i]);
    for (uint32_t i = 0; i < call.shape.count; i++)
        if (is_private_variable(expr->arguments[i]))
            arguments[i] = lower_operand(lowering, expr->arguments[i]);
    lowering->builder.location = expr->location;
    return emit_call(lowering, &call, destination);
}

Value lower_va_arg(Lowering *lowering, const Expr *expr) {
    Value list = lower_value(lowering, expr->left);
    AbiType type = describe_for_abi(lowering, expr->type);
    // The target may add blocks, which the dead block cannot lead to.
    if (!is_reachable(lowering))
        return ir_undef(lowering->builder.function, value_type(lowering, expr->type));
    Value address = lowering->context->target->abi->build_va_arg(&lowering->builder, list, &type);
    return read_place(lowering, place_at(address, 0, expr->type->plain));
}

// ---- The callee's side ----

static Type *passed_type(const Function *tree, uint32_t index) {
    Type *type = tree->type->signature.parameters[index];
    return type->kind == TYPE_UNION && type->record->is_transparent ? type->record->members[0].type : type;
}

uint32_t signature_of_definition(Lowering *lowering, const Function *tree) {
    const Signature *signature = &tree->type->signature;
    uint32_t count = signature->parameter_count;
    Operand *parameters = NEW_UNSET_ARRAY(&lowering->arena, Operand, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i].type = passed_type(tree, i);
    lowering->body.convention =
        find_convention(lowering, &(CallShape){tree->type->base, parameters, count, count, signature->is_variadic,
                                               signature->convention, features_of(lowering, tree->decl)});
    return lowering->body.convention->signature;
}

// A copy on the stack may be less aligned than its type.
static uint32_t passed_alignment(const AbiPassing *passing, const Type *type) {
    return passing->kind == ABI_IN_MEMORY ? 1u << passing->pieces[0].param.alignment_log2 : type->plain->align;
}

static void receive_parameter(Lowering *lowering, const Decl *local, Type *type, const AbiPassing *passing,
                              const Value *pieces) {
    // An old-style parameter may be narrower than what is passed for it.
    bool is_converted = is_scalar(type) && is_scalar(local->type) && type->plain != local->type->plain;
    if (is_passed_whole(lowering, passing, type) && !lives_in_memory(local->type)) {
        initialize_local(lowering, local,
                         convert_value(lowering, (Operand){normalize(lowering, pieces[0], type), type}, local->type));
    } else if (passing->kind == ABI_IN_PIECES) {
        Place place = is_converted ? new_temporary_place(lowering, type->plain) : local_place(lowering, local);
        put_together(lowering, passing, pieces, place);
        if (is_converted)
            initialize_local(lowering, local,
                             convert_value(lowering, (Operand){read_place(lowering, place), type}, local->type));
    } else if (is_converted || decl_align(local) > passed_alignment(passing, type) || !lives_in_memory(type)) {
        Value value = read_place(lowering, place_at(pieces[0], 0, type->plain));
        initialize_local(lowering, local, convert_value(lowering, (Operand){value, type}, local->type));
    } else {
        place_local(lowering, local, pieces[0], passing->kind == ABI_IN_MEMORY);
    }
}

void receive_parameters(Lowering *lowering) {
    const Convention *convention = lowering->body.convention;
    Decl **locals = lowering->body.tree->locals.items;
    Value *pieces = NEW_UNSET_ARRAY(&lowering->arena, Value, convention->piece_count);
    uint32_t count = 0;
    if (convention->result.kind != ABI_IN_PIECES)
        lowering->body.result_address = ir_param(&lowering->builder, count++, 0);
    Value *next = pieces + count;
    Name **names =
        lowering->context->options.remarks ? NEW_ARRAY(lowering->module->arena, Name *, convention->piece_count) : NULL;
    lowering->builder.function->param_names = names;
    for (uint32_t i = 0; i < convention->count; i++) {
        const Type *type = locals[i]->type;
        unsigned flags = is_pointer(type) && type->qualifiers & QUALIFIER_RESTRICT ? IR_RESTRICT : 0;
        for (uint32_t piece = 0; piece < convention->arguments[i].piece_count; piece++, count++) {
            pieces[count] = ir_param(&lowering->builder, count, flags);
            if (names)
                names[count] = locals[i]->name;
        }
    }
    for (uint32_t i = 0; i < convention->count; i++) {
        receive_parameter(lowering, locals[i], passed_type(lowering->body.tree, i), &convention->arguments[i], next);
        next += convention->arguments[i].piece_count;
    }
}

void lower_return(Lowering *lowering, const Expr *expr) {
    if (!is_reachable(lowering))
        return;
    const AbiPassing *passing = &lowering->body.convention->result;
    Type *type = lowering->body.tree->type->base;
    IrLocation location = lowering->builder.location;
    uint32_t count = lowering->body.result_address ? 0 : passing->piece_count;
    Value pieces[ABI_MAX_PIECES];
    if (!expr || is_void(expr->type) || is_void(type)) {
        if (expr)
            lower_effects(lowering, expr);
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = ir_undef(lowering->builder.function, passing->pieces[i].param.type);
    } else if (lowering->body.result_address) {
        lower_into(lowering, expr, place_at(lowering->body.result_address, 0, type->plain));
    } else {
        take_apart(lowering, passing, lower_operand(lowering, expr), pieces);
    }
    run_cleanups_for_return(lowering);
    lowering->builder.location = location;
    if (is_reachable(lowering))
        ir_return(&lowering->builder, pieces, count);
    become_unreachable(lowering);
}
