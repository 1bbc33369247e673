// Connects lowering to the parser.
#include "lower/describe.h"
#include "support/timing.h"
#include "target/target.h"

static void on_function(void *data, Function *function) {
    Lowering *lowering = data;
    const char *outer_phase = phase_enter(lowering->context, "lower");
    const char *outer_name = lowering->context->function_name;
    lowering->context->function_name = function->decl->name->text;
    VEC_EACH (Decl *, object, function->statics)
        define_object(lowering, *object);
    lower_function(lowering, function);
    arena_release_all(&lowering->arena);
    lowering->context->function_name = outer_name;
    phase_enter(lowering->context, outer_phase);
}

static void on_object(void *data, Decl *object) {
    define_object(data, object);
}

static void on_alias(void *data, Decl *alias) {
    define_alias(data, alias);
}

static void on_assembly(void *data, const char *text) {
    Lowering *lowering = data;
    VEC_PUSH(lowering->module->arena, lowering->module->assembly,
             arena_string(lowering->module->arena, text, strlen(text)));
}

static void on_type(void *data, Type *type) {
    describe_mentioned_type(data, type);
}

IrModule *lower_unit(Context *context, Preprocessor *preprocessor) {
    Lowering *lowering = NEW(&context->arena, Lowering);
    lowering->arena = (Arena){.heap = &context->heap};
    lowering->context = context;
    lowering->module = ir_module_new(context, context->target->layout.pointer_size);
    lowering->pointer_type = lowering->module->pointer_type;
    lowering->size_type = lowering->module->size_type;
    lowering->client = (ParserClient){lowering, on_function, on_object, on_alias, on_assembly, on_type};
    lowering->parser = parser_new(context, preprocessor, &lowering->client);
    lowering->types = parser_types(lowering->parser);
    if (context->options.debug_level)
        describe_unit_start(lowering);
    parse_unit(lowering->parser);
    if (error_count(context) == 0)
        finish_symbols(lowering);
    if (lowering->describer && error_count(context) == 0)
        describe_unit_end(lowering, preprocessor);
    arena_free(&lowering->arena);
    return lowering->module;
}
