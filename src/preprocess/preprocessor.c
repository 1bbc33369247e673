#include "preprocess/internal.h"

Preprocessor *preprocessor_new(Context *context, const PreprocessorInput *input) {
    const Options *options = &context->options;
    Preprocessor *pp = NEW(&context->arena, Preprocessor);
    pp->context = context;
    pp->names = context->names;
    pp->options = &options->preprocess;
    pp->input = *input;
    pp->arena.heap = pp->spelling.heap = pp->pasted.heap = &context->heap;

    bool is_assembly = options->preprocess.assembly;
    pp->has_digraphs = options->gnu || options->standard >= STD_C94;
    pp->has_line_comments = options->gnu || options->standard >= STD_C99 || is_assembly;
    pp->has_unicode_literals = options->standard >= (options->gnu ? STD_C99 : STD_C11) && !is_assembly;
    pp->has_dollars = options->dollars_in_identifiers && !is_assembly;
    pp->is_c23 = options->standard >= STD_C23 && !is_assembly;

    pp->defined = intern_string(context, "defined");
    pp->va_args = intern_string(context, "__VA_ARGS__");
    pp->va_opt = intern_string(context, "__VA_OPT__");
    register_directives(pp);

    // The first read finds this text at its end, and so enters the main file.
    static const char nothing[SOURCE_PADDING] = {0};
    pp->lexer = lexer_at(nothing, nothing, NO_LOCATION);
    return pp;
}

const Dependency *preprocessor_dependencies(Preprocessor *pp, uint32_t *count) {
    *count = pp->dependencies.count;
    return pp->dependencies.items;
}
