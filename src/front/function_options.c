// The options that `optimize` and `target`, as attributes or pragmas, give to single functions.
#include "front/syntax.h"

#include "target/target.h"

void apply_optimize_option(Attributes *attributes, const char *option) {
    if (strstr(option, "no-strict-aliasing"))
        set_attribute(attributes, ATTRIBUTE_NO_STRICT_ALIASING);
    if ((strstr(option, "wrapv") && !strstr(option, "no-wrapv")) || strstr(option, "no-strict-overflow"))
        set_attribute(attributes, ATTRIBUTE_WRAPV);
    if (strstr(option, "no-stack-protector"))
        set_attribute(attributes, ATTRIBUTE_NO_STACK_PROTECTOR);
    if (strstr(option, "O0") || !strcmp(option, "0"))
        set_attribute(attributes, ATTRIBUTE_NO_OPTIMIZE);
}

void apply_target_options(Parser *parser, Attributes *attributes, const char *options, Location location) {
    while (*(options += strspn(options, "\","))) {
        const char *option = arena_string(&parser->passing, options, strcspn(options, "\","));
        CodeOptions trial = parser->options->code;
        if (!parser->context->target->apply_option(&trial, option))
            report(parser, location, "the target option '%s' is not supported", option);
        if (strncmp(option, "avx512", 6) == 0)
            set_attribute(attributes, ATTRIBUTE_WIDE_VECTORS);
        set_attribute(attributes, ATTRIBUTE_TARGET);
        RareAttributes *rare = change_rare_attributes(parser, attributes);
        rare->target_options =
            arena_format(&parser->context->arena, "%s%s,", rare->target_options ? rare->target_options : "", option);
        options += strlen(option);
    }
}

void apply_target_attributes(Context *context, const Attributes *attributes, CodeOptions *options) {
    ArenaMark mark = arena_mark(&context->scratch);
    for (const char *rest = attributes->rare->target_options; rest && *rest; rest = strchr(rest, ',') + 1)
        context->target->apply_option(options, arena_string(&context->scratch, rest, strcspn(rest, ",")));
    arena_release(&context->scratch, mark);
}

void check_wide_vectors(Parser *parser, const Type *function, Location location) {
    enum { WIDEST_VECTOR_REGISTER = 32 };
    const Signature *signature = &function->signature;
    for (uint32_t i = 0; i <= signature->parameter_count; i++) {
        const Type *type = i ? signature->parameters[i - 1] : function->base;
        if (is_vector(type) && type->size > WIDEST_VECTOR_REGISTER) {
            report(parser, location, "with these target options %s is passed in a register that hone does not have",
                   quoted(parser, type));
            return;
        }
    }
}
