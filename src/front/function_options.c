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
        TargetOptionEffect effect = parser->context->target->option_effect(option);
        if (effect == TARGET_OPTION_REFUSED)
            report(parser, location, "the target option '%s' is not supported", option);
        else if (effect != TARGET_OPTION_HINT)
            set_attribute(attributes,
                          effect == TARGET_OPTION_GENERAL_REGS ? ATTRIBUTE_GENERAL_REGS_ONLY : ATTRIBUTE_WIDE_VECTORS);
        options += strlen(option);
    }
}

void check_wide_vectors(Parser *parser, const Type *function, Location location) {
    const Signature *signature = &function->signature;
    for (uint32_t i = 0; i <= signature->parameter_count; i++) {
        const Type *type = i ? signature->parameters[i - 1] : function->base;
        if (is_vector(type) && type->size > parser->context->target->layout.biggest_alignment) {
            report(parser, location, "with these target options %s is passed in a register that hone does not have",
                   quoted(parser, type));
            return;
        }
    }
}
