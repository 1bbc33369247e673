#include "driver/compile.h"

#include "codegen/codegen.h"
#include "front/parser.h"
#include "ir/text.h"
#include "lower/lower.h"
#include "lto/container.h"
#include "lto/merge.h"
#include "lto/object.h"
#include "opt/pipeline.h"
#include "support/diagnostics.h"
#include "support/sources.h"
#include "support/timing.h"
#include "target/target.h"

static void compile_module(IrModule *module, Compiled *result) {
    Context *context = module->context;
    if (error_count(context) || result->product < PRODUCT_IR)
        return;
    phase_enter(context, "optimize");
    bool is_slim =
        context->options.lto && !module->is_linked && result->product != PRODUCT_IR && embed_stored_unit(module);
    if (!is_slim)
        optimize_module(module);
    if (error_count(context))
        return;
    phase_enter(context, "generate code");
    if (result->product == PRODUCT_IR) {
        ir_print_module(&result->bytes, module);
        return;
    }
    if (module_needs_assembler(module))
        result->product = PRODUCT_ASSEMBLY;
    generate_module(module, result->product == PRODUCT_ASSEMBLY, &result->bytes);
}

static void skip_tokens(Preprocessor *preprocessor) {
    Token token;
    do
        preprocessor_next(preprocessor, &token);
    while (token.kind != TOKEN_END);
}

static void compile_c(Context *context, const Source *source, Compiled *result) {
    phase_enter(context, result->product <= PRODUCT_PREPROCESSED ? "preprocess" : "preprocess and parse");
    PreprocessorInput input = {source->path, source->text, source->size, {has_builtin_query, has_attribute_query}};
    Preprocessor *preprocessor = result->preprocessor = preprocessor_new(context, &input);
    if (result->product == PRODUCT_DEPENDENCIES) {
        skip_tokens(preprocessor);
    } else if (result->product == PRODUCT_PREPROCESSED) {
        preprocessor_write_text(preprocessor, &result->bytes);
    } else if (result->product == PRODUCT_DIAGNOSTICS) {
        parse_unit(parser_new(context, preprocessor, NULL));
    } else {
        compile_module(lower_unit(context, preprocessor), result);
    }
}

void start_compilation(Context *context) {
    diagnostics_init(context);
    names_init(context);
    sources_init(context);
    if (context->options.time_report)
        timing_start(context);
}

static void compile_ir(Context *context, const Source *source, Compiled *result) {
    IrModule *module = ir_module_new(context, context->target->layout.pointer_size);
    ir_parse_module(module, source->path, source->text);
    compile_module(module, result);
}

bool compile_unit(Context *context, const Source *source, Product product, Compiled *result) {
    *result = (Compiled){.product = product, .bytes = {.heap = &context->heap}};
    if (setjmp(context->bail_out))
        return false;
    start_compilation(context);
    if (source->is_ir)
        compile_ir(context, source, result);
    else
        compile_c(context, source, result);
    if (context->options.time_report)
        timing_report(context);
    return error_count(context) == 0;
}

static void compile_together(Context *context, const Source *objects, uint32_t count, Compiled *result) {
    IrModule *module = ir_module_new(context, context->target->layout.pointer_size);
    Link link = {.output = MAKES_PIE};
    for (const Source *object = objects; object < objects + count; object++) {
        Container container = open_container(object->text, object->size);
        const char *fault =
            container.has_unit ? find_unit_fault(context, container.unit.bytes, container.unit.size) : NULL;
        if (fault && !container.is_fat)
            fatal_error(context, NO_LOCATION, "'%s' %s; recompile it", object->path, fault);
        if (container.has_unit && !fault)
            VEC_PUSH(&context->arena, link.units,
                     open_unit(module, object->path, container.unit.bytes, container.unit.size));
    }
    resolve_without_linker(module, &link.units);
    merge_units(module, &link);
    compile_module(module, result);
}

bool compile_stored_units(Context *context, const Source *objects, uint32_t count, Product product, Compiled *result) {
    *result = (Compiled){.product = product, .bytes = {.heap = &context->heap}};
    if (setjmp(context->bail_out))
        return false;
    start_compilation(context);
    compile_together(context, objects, count, result);
    return error_count(context) == 0;
}
