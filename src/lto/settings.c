#include "lto/settings.h"

#include "support/context.h"
#include "support/diagnostics.h"
#include "target/target.h"

typedef enum {
    TAKE_LEAST,
    TAKE_GREATEST,
    TAKE_COMMON_BITS,
    TAKE_FIRST,
    TAKE_IF_ANY, // The link's own command line counts too.
} MergeRule;

typedef struct {
    uint16_t offset; // Of a byte in Options.
    uint8_t greatest;
    uint8_t rule; // MergeRule
} Setting;

#define SETTING(field, greatest, rule) \
    { offsetof(Options, field), greatest, rule }

static const Setting settings[] = {
    SETTING(code.level, 3, TAKE_GREATEST),
    SETTING(code.cf_protection, CF_PROTECT_FULL, TAKE_COMMON_BITS),
    // What ARM's build attributes say of a unit.
    SETTING(code.features, UINT8_MAX, TAKE_FIRST),
    {offsetof(Options, code.features) + 1, UINT8_MAX, TAKE_FIRST},
    SETTING(short_enums, true, TAKE_FIRST),
    SETTING(short_wchar, true, TAKE_FIRST),
    SETTING(short_enums, true, TAKE_LEAST),
    SETTING(short_wchar, true, TAKE_LEAST),
    SETTING(builtins, true, TAKE_LEAST),
    SETTING(pic_level, 2, TAKE_LEAST),
    SETTING(pie, true, TAKE_GREATEST),
    SETTING(semantic_interposition, true, TAKE_GREATEST),
    SETTING(plt, true, TAKE_LEAST),
    SETTING(function_sections, true, TAKE_IF_ANY),
    SETTING(data_sections, true, TAKE_IF_ANY),
    SETTING(zero_initialized_in_bss, true, TAKE_LEAST),
    SETTING(exceptions, true, TAKE_GREATEST),
    SETTING(unwind_tables, true, TAKE_GREATEST),
    SETTING(ident, true, TAKE_GREATEST),
    SETTING(dwarf_version, 5, TAKE_LEAST),
};

static void transfer_strings(Stream *stream, StringVec *strings) {
    TRANSFER_EACH (stream, &stream->context->arena, const char *, text, *strings)
        transfer_string(stream, text);
}

// The strings that name the processor to the assembler.
static const uint16_t processor_names[] = {offsetof(Options, architecture), offsetof(Options, cpu),
                                           offsetof(Options, float_unit), offsetof(Options, architecture_extensions)};

static const char **string_in(const Options *options, uint16_t offset) {
    return (const char **)((char *)options + offset);
}

void transfer_settings(Stream *stream, Options *options) {
    for (const Setting *setting = settings; setting < settings + COUNT_OF(settings); setting++)
        TRANSFER(stream, ((uint8_t *)options)[setting->offset], setting->greatest);
    TRANSFER(stream, options->code.features, UINT32_MAX);
    for (size_t i = 0; i < COUNT_OF(processor_names); i++)
        transfer_optional_string(stream, string_in(options, processor_names[i]));
    transfer_strings(stream, &options->disabled_builtins);
    transfer_strings(stream, &options->disabled_passes);
}

static uint8_t merged_value(MergeRule rule, uint8_t known, uint8_t added) {
    if (rule == TAKE_FIRST)
        return known;
    return rule == TAKE_LEAST ? MIN(known, added) : rule == TAKE_COMMON_BITS ? known & added : MAX(known, added);
}

static void merge_strings(Arena *arena, StringVec *known, const StringVec *added) {
    VEC_EACH (const char *const, text, *added)
        if (!strings_contain(known, *text))
            VEC_PUSH(arena, *known, *text);
}

// Each function has its own instruction sets, but the object as a whole is for the processor that has the most.
static void merge_processor(Context *context, const Options *unit, const char *file, bool is_first) {
    Options *options = &context->options;
    if (!is_first && ((options->code.features ^ unit->code.features) & context->target->abi_features))
        fatal_error(context, NO_LOCATION, "'%s' is compiled for another ABI than the files before it", file);
    if (!is_first && __builtin_popcount(unit->code.features) <= __builtin_popcount(options->code.features))
        return;
    options->code.features = unit->code.features;
    for (size_t i = 0; i < COUNT_OF(processor_names); i++)
        *string_in(options, processor_names[i]) = *string_in(unit, processor_names[i]);
}

void merge_settings(Context *context, const Options *unit, const char *file, bool is_first) {
    Options *options = &context->options;
    merge_processor(context, unit, file, is_first);
    for (const Setting *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
        uint8_t *known = (uint8_t *)options + setting->offset;
        uint8_t added = ((const uint8_t *)unit)[setting->offset];
        *known = is_first && setting->rule != TAKE_IF_ANY ? added : merged_value(setting->rule, *known, added);
    }
    merge_strings(&context->arena, &options->disabled_builtins, &unit->disabled_builtins);
    merge_strings(&context->arena, &options->disabled_passes, &unit->disabled_passes);
}
