#include "driver/compile.h"

#include "codegen/codegen.h"
#include "front/parser.h"
#include "ir/text.h"
#include "lower/lower.h"
#include "opt/pipeline.h"
#include "support/diagnostics.h"
#include "support/sources.h"
#include "support/timing.h"

// Returns the unit's IR if the product needs it.
static IrModule *read_c(Context *context, const Source *source, Compiled *result) {
    phase_enter(context, "preprocess");
    PreprocessorInput input = {source->path, source->text, source->size, {has_builtin_query, has_attribute_query}};
    Preprocessor *preprocessor = preprocessor_new(context, &input);
    IrModule *module = NULL;
    if (result->product == PRODUCT_DEPENDENCIES) {
        Token token;
        do
            preprocessor_next(preprocessor, &token);
        while (token.kind != TOKEN_END);
    } else if (result->product == PRODUCT_PREPROCESSED) {
        preprocessor_write_text(preprocessor, &result->bytes);
    } else if (result->product == PRODUCT_DIAGNOSTICS) {
        phase_enter(context, "preprocess and parse");
        parse_unit(parser_new(context, preprocessor, NULL));
    } else {
        phase_enter(context, "preprocess and parse");
        module = lower_unit(context, preprocessor);
    }
    result->dependencies = preprocessor_dependencies(preprocessor, &result->dependency_count);
    return module;
}

static void run_phases(Context *context, const Source *source, Compiled *result) {
    IrModule *module =
        source->is_ir ? ir_parse_module(context, source->path, source->text) : read_c(context, source, result);
    if (error_count(context) || result->product < PRODUCT_IR)
        return;
    phase_enter(context, "optimize");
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

bool compile_unit(Context *context, const Source *source, Product product, Compiled *result) {
    *result = (Compiled){.product = product, .bytes = {.heap = &context->heap}};
    if (setjmp(context->bail_out))
        return false;
    diagnostics_init(context);
    names_init(context);
    sources_init(context);
    if (context->options.time_report)
        timing_start(context);
    run_phases(context, source, result);
    if (context->options.time_report)
        timing_report(context);
    return error_count(context) == 0;
}
