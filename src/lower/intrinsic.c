// Calls of the target's intrinsics: C's values go to a recipe as whole vectors and scalars, and come back as such.
#include "front/intrinsic.h"

#include "lower/lowering.h"
#include "lower/recipe.h"

// A structure holds an array of vectors.
static const Type *part_of(const Type *type) {
    return is_record(type) ? type->record->members[0].type->base : type;
}

static IrType part_type(const Lowering *lowering, const Type *type) {
    const Type *part = part_of(type);
    return is_void(part) ? IR_VOID : is_vector(part) ? whole_vector_type(lowering, part) : value_type(lowering, part);
}

static uint32_t part_count(const Type *type) {
    return is_void(type) ? 0 : (uint32_t)(type->size / part_of(type)->size);
}

static void compute(Lowering *lowering, const Expr *call, Value *results);

// The result of another intrinsic need not pass through memory.
static void add_argument(Lowering *lowering, const Expr *argument, RecipeInputs *inputs) {
    Value *values = inputs->values + inputs->count;
    const Type *type = argument->type;
    inputs->count += part_count(type);
    if (argument->kind == EXPR_BUILTIN && argument->builtin == BUILTIN_INTRINSIC) {
        compute(lowering, argument, values);
        return;
    }
    Value value = lower_value(lowering, argument);
    for (uint32_t i = 0; i < part_count(type); i++)
        values[i] = lives_in_memory(type) ? ir_load(&lowering->builder, part_type(lowering, type), value,
                                                    (int64_t)(i * part_of(type)->size), 0, 0)
                                          : value;
}

static bool has_features(Lowering *lowering, const Expr *call, uint32_t features) {
    uint32_t missing = features & ~lowering->options->features;
    if (missing)
        error_at(
            lowering->context, call->location,
            "'%s' needs the instruction set '%s', which neither an option nor attribute 'target' gives this function",
            called_function(call)->name->text, feature_name(lowering->context->target->features, missing));
    return !missing;
}

static void compute(Lowering *lowering, const Expr *call, Value *results) {
    Intrinsic *intrinsic = called_function(call)->attributes->rare->intrinsic;
    RecipeInputs inputs = {.result_type = part_type(lowering, call->type), .result_count = part_count(call->type)};
    for (uint32_t i = 0; i < call->argument_count; i++) {
        inputs.starts[i] = (uint8_t)inputs.count;
        add_argument(lowering, call->arguments[i], &inputs);
    }
    IrBuilder *builder = &lowering->builder;
    builder->location = call->location;
    if (!has_features(lowering, call, intrinsic->text.features)) {
        for (uint32_t i = 0; i < inputs.result_count; i++)
            results[i] = ir_undef(builder->function, inputs.result_type);
    } else if (!intrinsic->text.recipe) {
        IntrinsicStep step = {intrinsic->text.operation, inputs.result_type, inputs.result_count, inputs.values,
                              inputs.count};
        lowering->context->target->intrinsics->build(builder, &step, results);
    } else {
        if (!intrinsic->recipe)
            intrinsic->recipe = parse_recipe(lowering->context, intrinsic->text.recipe);
        follow_recipe(builder, intrinsic->recipe, &inputs, results);
    }
}

Value lower_intrinsic(Lowering *lowering, const Expr *call) {
    Value results[IR_MAX_RESULTS] = {NO_VALUE};
    compute(lowering, call, results);
    if (!lives_in_memory(call->type))
        return results[0];
    Value address = new_temporary_place(lowering, call->type).address;
    for (uint32_t i = 0; i < part_count(call->type); i++)
        ir_store(&lowering->builder, address, (int64_t)(i * part_of(call->type)->size), results[i], 0, 0);
    return address;
}
