#include "lto/merge.h"

#include "lto/records.h"
#include "lto/settings.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

// What holds of a function if any unit says so. The rest is taken from its definition, or stays with the calls.
enum { SHARED_TRAITS = IR_COLD | IR_RETURNS_TWICE };

// All that the units say of one name.
typedef struct {
    const IrSymbol *winner; // The declaration whose definition is used, if that is in a unit.
    const IrSymbol *strong; // The first definition that is neither weak nor common.
    Resolution resolution;
    uint64_t common_size;
    uint32_t common_alignment;
} Global;

typedef struct {
    IrModule *module;
    const Link *link;
    Arena *arena;
    VEC(Global) globals; // By symbol.
    IrSymbol nowhere;    // The home of what is only declared: it is not live, so nothing can define it.
} Merger;

// The compiler may yet make calls of these, long after the linker has looked for references.
static const char *const runtime_functions[] = {"memcpy", "memmove", "memset",  "mempcpy", "memcmp",  "strlen",
                                                "strcpy", "stpcpy",  "strncpy", "stpncpy", "strcat",  "strncat",
                                                "puts",   "putchar", "fputs",   "fputc",   "fprintf", "fwrite"};

// Those of libgcc, and the like, begin with two underscores.
static bool is_runtime_name(const Name *name) {
    for (size_t i = 0; i < COUNT_OF(runtime_functions); i++)
        if (name->text[0] == runtime_functions[i][0] && strcmp(name->text, runtime_functions[i]) == 0)
            return true;
    return name->text[0] == '_' && name->text[1] == '_';
}

void expose_name(Context *context, Link *link, const char *name) {
    map_slot(&context->arena, &link->exposed, pointer_key(intern_string(context, name)))->number = true;
}

static IrVisibility narrower_visibility(IrVisibility a, IrVisibility b) {
    return a == IR_VISIBLE || b == IR_VISIBLE ? MAX(a, b) : MIN(a, b);
}

// Until a definition turns up, the symbol has what all references agree on.
static void add_reference(Merger *merger, const StoredUnit *unit, IrSymbol *symbol, const IrSymbol *declaration) {
    symbol->is_kept |= declaration->is_kept;
    // A word from assembly says no more than that.
    if (declaration->is_kept && !declaration->is_defined && !declaration->location)
        return;
    bool is_first = !symbol->is_live;
    if (!is_first && !symbol->tls_model != !declaration->tls_model)
        fatal_error(merger->module->context, declaration->location,
                    "'%s' is thread-local in only some of the files that use it; this is '%s'", symbol->name->text,
                    unit->stream.file);
    bool is_weak = declaration->linkage == IR_WEAK && !declaration->is_defined;
    symbol->is_live = true;
    symbol->linkage = is_weak && (is_first || symbol->linkage == IR_WEAK) ? IR_WEAK : IR_EXTERNAL;
    symbol->is_constant = declaration->is_constant && (is_first || symbol->is_constant);
    symbol->alignment = is_first ? declaration->alignment : MIN(symbol->alignment, declaration->alignment);
    symbol->location = symbol->location ? symbol->location : declaration->location;
    symbol->visibility = narrower_visibility(symbol->visibility, declaration->visibility);
    symbol->tls_model = MAX(symbol->tls_model, declaration->tls_model);
    symbol->traits |= declaration->traits & SHARED_TRAITS;
    symbol->kind = is_first ? declaration->kind : symbol->kind;
}

// mold looks for these only in machine code.
static void check_for_duplicate(const Merger *merger, Global *global, const IrSymbol *definition) {
    Context *context = merger->module->context;
    if (definition->linkage != IR_EXTERNAL || merger->link->allows_duplicates)
        return;
    if (global->strong) {
        error_at(context, definition->location, "multiple definition of '%s'", definition->name->text);
        note_at(context, global->strong->location, "first defined here");
    } else {
        global->strong = definition;
    }
}

// A common symbol that has lost to machine code is given to the linker again, which may need its size.
static void add_definition(const Merger *merger, Global *global, const IrSymbol *declaration, Resolution resolution) {
    check_for_duplicate(merger, global, declaration);
    bool is_common = declaration->linkage == IR_COMMON;
    if (is_common) {
        global->common_size = MAX(global->common_size, declaration->size);
        global->common_alignment = MAX(global->common_alignment, declaration->alignment);
    }
    if (global->resolution == RESOLVED_ELSEWHERE && (resolution != RESOLVED_ELSEWHERE || is_common)) {
        global->winner = declaration;
        global->resolution = resolution;
    }
}

// --wrap redirects the references of the files that do not define the name. The linker cannot tell those apart once
// the files are one.
static Name *linked_name(const Merger *merger, const IrSymbol *declaration) {
    if (declaration->is_defined || !strings_contain(&merger->link->wrapped, declaration->name->text))
        return declaration->name;
    return intern_string(merger->module->context, arena_format(merger->arena, "__wrap_%s", declaration->name->text));
}

static void add_globals(Merger *merger, StoredUnit *unit) {
    Stream *stream = &unit->stream;
    stream->symbol_count = unit->declarations.count;
    stream->symbols = NEW_ARRAY(merger->arena, IrSymbol *, stream->symbol_count);
    stream->homes = NEW_ARRAY(merger->arena, IrSymbol *, stream->symbol_count);
    for (uint32_t i = 0; i < stream->symbol_count; i++) {
        const IrSymbol *declaration = &unit->declarations.items[i];
        if (!is_linker_symbol(declaration))
            continue;
        check_stream(stream, declaration->kind != IR_LABEL && !declaration->is_mergeable, "a literal is global");
        IrSymbol *symbol = ir_symbol(merger->module, linked_name(merger, declaration), declaration->kind);
        while (merger->globals.count <= symbol->index)
            VEC_PUSH(merger->arena, merger->globals, (Global){0});
        add_reference(merger, unit, symbol, declaration);
        if (declaration->is_defined)
            add_definition(merger, &merger->globals.items[symbol->index], declaration, unit->resolutions[i]);
        stream->symbols[i] = symbol;
    }
}

// It counts as defined only when its contents have been read.
static void take_declaration(IrSymbol *symbol, const IrSymbol *declaration) {
    IrSymbol merged = *symbol;
    *symbol = *declaration;
    symbol->name = merged.name;
    symbol->index = merged.index;
    symbol->is_defined = false;
    symbol->traits = (declaration->traits & ~IR_STANDARD) | merged.traits;
    symbol->visibility = merged.visibility;
    symbol->tls_model = MAX(merged.tls_model, declaration->tls_model);
    symbol->is_kept |= merged.is_kept;
}

// What lies in a section of its own may be found by walking that section.
static bool may_become_internal(const Merger *merger, const IrSymbol *symbol) {
    return merger->link->output != MAKES_RELOCATABLE && !symbol->is_kept && !symbol->section &&
           !map_get(&merger->link->exposed, pointer_key(symbol->name)).number && !is_runtime_name(symbol->name) &&
           !strings_contain(&merger->link->wrapped, symbol->name->text);
}

static void settle_global(const Merger *merger, IrSymbol *symbol, const Global *global) {
    symbol->is_live = true;
    if (!global->winner)
        return;
    take_declaration(symbol, global->winner);
    symbol->alignment = MAX(symbol->alignment, global->common_alignment);
    if (symbol->linkage == IR_COMMON)
        symbol->size = global->common_size;
    // Start-up code may not be ready for what main does on entry, such as saving floating-point registers.
    if (strcmp(symbol->name->text, "main") == 0)
        symbol->traits |= IR_NO_INLINE;
    LinkOutput output = merger->link->output;
    bool is_last_word = output != MAKES_RELOCATABLE && (output != MAKES_SHARED || symbol->visibility != IR_VISIBLE);
    if (strings_contain(&merger->link->assigned, symbol->name->text)) {
        // The linker calls this definition the winner, and then replaces it.
        symbol->linkage = symbol->linkage == IR_EXTERNAL ? IR_WEAK : symbol->linkage;
    } else if (global->resolution == RESOLVED_INTERNAL && may_become_internal(merger, symbol)) {
        symbol->linkage = IR_INTERNAL;
        symbol->visibility = IR_VISIBLE;
    } else if (symbol->linkage == IR_WEAK && is_last_word) {
        symbol->linkage = IR_EXTERNAL;
    }
}

// A literal that is all one run of bytes, which units can share.
static bool is_plain_literal(const IrSymbol *declaration) {
    const IrChunk *chunk = declaration->data.chunks.items;
    return declaration->is_mergeable && declaration->kind == IR_OBJECT && declaration->data.chunks.count == 1 &&
           chunk->size == declaration->size;
}

// A `static` keeps its name if that is free. The compiler's own names are `.Lstem.7`, and get new numbers.
static IrSymbol *new_local(Merger *merger, const IrSymbol *declaration) {
    IrModule *module = merger->module;
    Name *name = declaration->name;
    if (is_plain_literal(declaration))
        return ir_literal(module, declaration->data.chunks.items->bytes, declaration->size, declaration->alignment);
    IrSymbol *symbol;
    if (declaration->linkage == IR_PRIVATE)
        symbol = ir_unique_symbol(module, declaration->kind == IR_LABEL ? "label" : "object", IR_OBJECT, IR_PRIVATE);
    else if (name->symbol || is_runtime_name(name))
        symbol = ir_unique_symbol(module, name->text, IR_OBJECT, IR_INTERNAL);
    else
        symbol = ir_symbol(module, name, IR_OBJECT);
    take_declaration(symbol, declaration);
    symbol->linkage = declaration->linkage == IR_PRIVATE ? IR_PRIVATE : IR_INTERNAL;
    symbol->is_mergeable = false;
    return symbol;
}

// A symbol that is not live is there only for the tables that mention it, and takes up no name.
static IrSymbol *new_placeholder(Merger *merger, const IrSymbol *declaration) {
    IrSymbol *symbol = NEW(merger->module->arena, IrSymbol);
    symbol->name = declaration->name;
    symbol->kind = declaration->kind;
    symbol->linkage = IR_INTERNAL;
    symbol->index = merger->module->symbols.count;
    VEC_PUSH(merger->module->arena, merger->module->symbols, symbol);
    return symbol;
}

static void add_locals(Merger *merger, StoredUnit *unit) {
    Stream *stream = &unit->stream;
    for (uint32_t i = 0; i < stream->symbol_count; i++) {
        const IrSymbol *declaration = &unit->declarations.items[i];
        IrSymbol *global = stream->symbols[i];
        if (!declaration->is_live) {
            stream->symbols[i] = stream->homes[i] = new_placeholder(merger, declaration);
        } else if (!global) {
            stream->symbols[i] = stream->homes[i] = new_local(merger, declaration);
            stream->homes[i]->is_live = true;
        } else if (declaration->is_defined && merger->globals.items[global->index].winner != declaration) {
            stream->homes[i] = new_local(merger, declaration);
            stream->homes[i]->is_kept = false;
        } else {
            stream->homes[i] = declaration->is_defined ? global : &merger->nowhere;
        }
    }
}

static bool leads_to_definition(const IrSymbol *symbol, uint32_t most_steps) {
    for (uint32_t steps = 0; symbol->alias && steps < most_steps; steps++)
        symbol = symbol->alias;
    return symbol->is_defined && !symbol->alias;
}

static void read_contents(StoredUnit *unit) {
    Stream *stream = &unit->stream;
    transfer_contents(stream);
    check_stream(stream, stream->next == stream->end, "it goes on after its end");
    for (uint32_t i = 0; i < stream->symbol_count; i++) {
        const IrSymbol *declaration = &unit->declarations.items[i];
        bool needs_definition = declaration->is_defined || (declaration->is_live && declaration->linkage == IR_PRIVATE);
        check_stream(stream, !needs_definition || leads_to_definition(stream->homes[i], stream->symbol_count),
                     "a definition is missing");
    }
}

// Code that was compiled for a library need not be so general in an executable, and the other way round.
static void fit_settings_to_output(Options *options, LinkOutput output) {
    if (output == MAKES_SHARED || output == MAKES_PIE)
        options->pic_level = 2;
    if (output != MAKES_RELOCATABLE)
        options->pie = output != MAKES_SHARED;
    options->pie &= options->pic_level > 0;
    options->keep_unused_functions = false;
    options->tls_model = TLS_GLOBAL_DYNAMIC;
}

// Globals take their names first, so that no `static` stands in their way.
void merge_units(IrModule *module, const Link *link) {
    Context *context = module->context;
    Arena arena = {.heap = &context->heap};
    Merger merger = {module, link, .arena = &arena};
    module->is_linked = true;
    VEC_EACH (StoredUnit *const, unit, link->units) {
        merge_settings(context, &(*unit)->settings, (*unit)->stream.file, unit == link->units.items);
        add_globals(&merger, *unit);
    }
    fit_settings_to_output(&context->options, link->output);
    for (uint32_t i = 0; i < merger.globals.count; i++)
        settle_global(&merger, module->symbols.items[i], &merger.globals.items[i]);
    VEC_EACH (StoredUnit *const, unit, link->units) {
        add_locals(&merger, *unit);
        read_contents(*unit);
    }
    arena_free(&arena);
}

static unsigned strength(const IrSymbol *definition) {
    return definition->linkage == IR_WEAK ? 1 : definition->linkage == IR_COMMON ? 2 : 3;
}

void resolve_without_linker(IrModule *module, const StoredUnitVec *units) {
    Context *context = module->context;
    Map winners = {0};
    VEC_EACH (StoredUnit *const, unit, *units) {
        VEC_EACH (IrSymbol, symbol, (*unit)->declarations) {
            if (!is_linker_symbol(symbol) || !symbol->is_defined)
                continue;
            MapValue *known = map_slot(module->arena, &winners, pointer_key(symbol->name));
            const IrSymbol *rival = known->pointer;
            if (!rival || strength(symbol) > strength(rival))
                known->pointer = symbol;
        }
    }
    const IrSymbol *entry = map_get(&winners, pointer_key(intern_string(context, "main"))).pointer;
    VEC_EACH (StoredUnit *const, unit, *units)
        VEC_EACH (const IrSymbol, symbol, (*unit)->declarations)
            if (map_get(&winners, pointer_key(symbol->name)).pointer == symbol)
                (*unit)->resolutions[symbol - (*unit)->declarations.items] =
                    !entry || symbol == entry ? RESOLVED_EXPOSED : RESOLVED_INTERNAL;
}
