// Scopes. A name points straight at its innermost binding, and each binding remembers the one that it hides, so a
// look-up is one load and leaving a scope undoes just that scope's bindings.
#include "front/syntax.h"
#include "support/suggestion.h"

static Binding *new_binding(Parser *parser, Name *name, Binding **slot) {
    Binding *binding = parser->free_bindings;
    if (binding)
        parser->free_bindings = binding->previous;
    else
        binding = arena_allocate(&parser->context->arena, sizeof *binding);
    *binding = (Binding){.name = name, .shadowed = *slot, .previous = parser->bindings, .depth = parser->depth};
    if (parser->depth)
        parser->bindings = binding;
    return *slot = binding;
}

void bind(Parser *parser, Name *name, Decl *decl) {
    new_binding(parser, name, &name->binding)->decl = decl;
}

void bind_at_file_scope(Parser *parser, Decl *decl) {
    uint32_t depth = parser->depth;
    parser->depth = 0;
    bind(parser, decl->name, decl);
    parser->depth = depth;
}

void bind_tag(Parser *parser, Name *name, Type *type) {
    new_binding(parser, name, &name->tag)->type = type;
}

void leave_scope(Parser *parser) {
    Binding *newest = parser->bindings, *reversed = NULL;
    while (newest && newest->depth == parser->depth) {
        Binding *binding = newest;
        *(binding->decl ? &binding->name->binding : &binding->name->tag) = binding->shadowed;
        newest = binding->previous;
        binding->previous = reversed;
        reversed = binding;
    }
    parser->bindings = newest;
    parser->depth--;
    bool inspects = parser->warns_of_style && parser->function && !parser->prototype_depth;
    while (reversed) {
        Binding *binding = reversed;
        if (inspects && binding->decl)
            inspect_finished_local(parser, binding->decl);
        reversed = binding->previous;
        binding->previous = parser->free_bindings;
        parser->free_bindings = binding;
    }
}

static void list_declarations(Parser *parser, Stmt *block) {
    Function *function = parser->function->tree;
    uint32_t first = function->declarations.count;
    for (const Binding *binding = parser->bindings; binding && binding->depth == parser->depth;
         binding = binding->previous)
        VEC_PUSH(parser->tree, function->declarations, (Declared){binding->decl, binding->type});
    if (function->declarations.count == first)
        return;
    for (uint32_t low = first, high = function->declarations.count - 1; low < high; low++, high--)
        SWAP(Declared, function->declarations.items[low], function->declarations.items[high]);
    VEC_PUSH(parser->tree, function->declarations, (Declared){0});
    block->declarations = first + 1;
}

void leave_scope_of(Parser *parser, Stmt *stmt) {
    if (UNLIKELY(parser->options->debug_level > 1) && stmt->kind == STMT_BLOCK && !stmt->declarations)
        list_declarations(parser, stmt);
    leave_scope(parser);
}

void mention_type(Parser *parser, Type *type) {
    if (parser->options->debug_level > 1 && parser->client && !error_count(parser->context))
        parser->client->mention_type(parser->client->data, type);
}

Decl *lookup_in_scope(const Parser *parser, const Name *name) {
    return name->binding && name->binding->depth == parser->depth ? name->binding->decl : NULL;
}

Decl *lookup_linked(const Parser *parser, const Name *name) {
    for (const Binding *binding = name->binding; binding; binding = binding->shadowed)
        if (binding->decl->linkage != DECL_NO_LINKAGE)
            return binding->decl;
    return parser->hidden_externals.count ? map_get(&parser->hidden_externals, pointer_key(name)).pointer : NULL;
}

void remember_linked(Parser *parser, Decl *decl) {
    map_slot(&parser->context->arena, &parser->hidden_externals, pointer_key(decl->name))->pointer = decl;
}

Decl *new_decl(Parser *parser, DeclKind kind, Name *name, Type *type, Location location) {
    Decl *decl = arena_allocate(kind == DECL_LOCAL ? parser->tree : &parser->context->arena, sizeof *decl);
    *decl = (Decl){.kind = kind, .location = location, .name = name, .type = type, .attributes = &no_attributes};
    return decl;
}

void add_local(Parser *parser, Decl *decl) {
    Function *function = current_function(parser);
    decl->is_block_scope = true;
    if (!function) {
        VEC_PUSH(&parser->context->arena, parser->early_locals, decl);
        return;
    }
    decl->index = function->locals.count;
    VEC_PUSH(parser->tree, function->locals, decl);
}

void add_static_object(Parser *parser, Decl *decl) {
    if (parser->function)
        VEC_PUSH(parser->tree, parser->function->tree->statics, decl);
    else
        VEC_PUSH(&parser->context->arena, parser->objects, decl);
}

const char *suggest_name(Parser *parser, const Name *name, bool wants_type) {
    // Each search reads every name, so a flood of messages goes without.
    enum { MOST_SEARCHES = 50 };
    if (++parser->name_searches > MOST_SEARCHES)
        return NULL;
    const Names *names = parser->context->names;
    Suggestion suggestion = {.misspelled = name->text};
    for (uint32_t i = 0; i < names->count; i++) {
        const Name *candidate = names->all[i];
        const Decl *decl = lookup(candidate);
        bool is_type_keyword = candidate->keyword >= KEYWORD_VOID && candidate->keyword <= KEYWORD_STATIC_ASSERT;
        bool fits = decl ? (decl->kind == DECL_TYPEDEF) == wants_type && !decl->is_implicit
                         : candidate->macro || (wants_type && is_type_keyword);
        if (fits && candidate != name && (candidate->text[0] != '_' || name->text[0] == '_'))
            suggestion_consider(&suggestion, candidate->text);
    }
    return suggestion.best;
}
