// The attributes of a declaration or a type, as values: shared, so copied before any change.
#include "front/syntax.h"

static const RareAttributes no_rare_attributes;
const Attributes no_attributes = {.rare = &no_rare_attributes};

RareAttributes *change_rare_attributes(Parser *parser, Attributes *attributes) {
    RareAttributes *rare = arena_copy(&parser->context->arena, attributes->rare, sizeof *rare);
    attributes->rare = rare;
    return rare;
}

static bool are_empty(const Attributes *attributes) {
    return !attributes->flags && !attributes->nonnull && !attributes->align && attributes->rare == &no_rare_attributes;
}

Attributes *copy_attributes(Parser *parser, const Attributes *attributes, RareAttributes **rare) {
    Attributes *copy = arena_copy(&parser->context->arena, attributes, sizeof *attributes);
    if (rare)
        *rare = change_rare_attributes(parser, copy);
    return copy;
}

const Attributes *keep_attributes(Parser *parser, const AttributeList *list) {
    return are_empty(&list->values) ? &no_attributes : copy_attributes(parser, &list->values, NULL);
}

void add_symbol_version(Arena *arena, RareAttributes *rare, const char *text) {
    for (const SymbolVersion *version = rare->symbol_versions; version; version = version->next)
        if (strcmp(version->text, text) == 0)
            return;
    rare->symbol_versions = arena_copy(arena, &(SymbolVersion){text, rare->symbol_versions}, sizeof(SymbolVersion));
}

static void merge_rare_attributes(Arena *arena, RareAttributes *merged, const RareAttributes *newer) {
    if (!merged->target_options)
        merged->target_options = newer->target_options;
    else if (newer->target_options && strcmp(merged->target_options, newer->target_options) != 0)
        merged->target_options = arena_format(arena, "%s%s", merged->target_options, newer->target_options);
    for (const SymbolVersion *version = newer->symbol_versions; version; version = version->next)
        add_symbol_version(arena, merged, version->text);
#define TAKE_IF_STATED(field) (merged->field = newer->field ? newer->field : merged->field)
    TAKE_IF_STATED(asm_name);
    TAKE_IF_STATED(section);
    TAKE_IF_STATED(alias);
    TAKE_IF_STATED(deprecation_message);
    TAKE_IF_STATED(call_message);
    TAKE_IF_STATED(cleanup);
    TAKE_IF_STATED(constructor_priority);
    TAKE_IF_STATED(destructor_priority);
    TAKE_IF_STATED(alloc_size[0]);
    TAKE_IF_STATED(alloc_size[1]);
    TAKE_IF_STATED(format_kind);
    TAKE_IF_STATED(format_index);
    TAKE_IF_STATED(format_first);
    TAKE_IF_STATED(format_arg);
    TAKE_IF_STATED(sentinel_position);
#undef TAKE_IF_STATED
}

const Attributes *merge_attributes(Parser *parser, const Attributes *older, const Attributes *newer) {
    if (are_empty(older) || are_empty(newer))
        return are_empty(older) ? newer : older;
    Attributes *merged = copy_attributes(parser, older, NULL);
    merged->flags |= newer->flags;
    merged->nonnull |= newer->nonnull;
    merged->align = MAX(older->align, newer->align);
    if (has_attribute(newer, ATTRIBUTE_VISIBILITY))
        merged->visibility = newer->visibility;
    if (has_attribute(newer, ATTRIBUTE_TLS_MODEL))
        merged->tls_model = newer->tls_model;
    if (newer->rare != &no_rare_attributes)
        merge_rare_attributes(&parser->context->arena, change_rare_attributes(parser, merged), newer->rare);
    return merged;
}
