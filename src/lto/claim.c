#include "lto/claim.h"

#include <elf.h>

#include "lto/object.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

// The linker calls an archive's member by the archive's name, so the source's is added.
static const char *describe_object(Context *context, const char *path, const Container *container) {
    ContainerSymbols table = container_symbols(container);
    size_t length = strlen(path);
    bool is_archive = length > 2 && strcmp(path + length - 2, ".a") == 0;
    for (ContainerSymbol symbol; is_archive && next_container_symbol(&table, &symbol);)
        if (symbol.type == STT_FILE)
            return arena_format(&context->arena, "%s(%s)", path, symbol.name);
    return path;
}

static bool agrees_with(const ContainerSymbol *symbol, const IrSymbol *declaration) {
    return declaration && declaration->is_defined == symbol->is_defined &&
           (declaration->linkage == IR_WEAK) == (symbol->binding == STB_WEAK) &&
           declaration->visibility == symbol->visibility;
}

// `ld -r` and objcopy change an object's symbols and code, and leave the IR as it was.
static bool matches_symbol_table(Context *context, const StoredUnit *unit, const Container *container) {
    ArenaMark mark = arena_mark(&context->scratch);
    Map declarations = {0};
    uint32_t missing = 0, sources = 0;
    VEC_EACH (IrSymbol, declaration, unit->declarations) {
        if (is_linker_symbol(declaration))
            map_slot(&context->scratch, &declarations, pointer_key(declaration->name))->pointer = declaration;
        missing += is_linker_symbol(declaration) && declaration->is_defined;
    }
    bool matches = true;
    ContainerSymbols table = container_symbols(container);
    for (ContainerSymbol symbol; matches && next_container_symbol(&table, &symbol);) {
        sources += symbol.type == STT_FILE;
        // Machine code refers to the run-time library too.
        bool is_extra = container->is_fat || strcmp(symbol.name, MISSING_CONSTRUCTOR) == 0;
        if (symbol.binding == STB_LOCAL || strcmp(symbol.name, MARKER_SYMBOL) == 0 || (!symbol.is_defined && is_extra))
            continue;
        matches =
            agrees_with(&symbol, map_get(&declarations, pointer_key(intern_string(context, symbol.name))).pointer);
        missing -= symbol.is_defined;
    }
    arena_release(&context->scratch, mark);
    return matches && missing == 0 && sources <= 1;
}

static bool is_gcc_fat_object(const Container *container) {
    ContainerSymbols table = container_symbols(container);
    for (ContainerSymbol symbol; next_container_symbol(&table, &symbol);)
        if (strcmp(symbol.name, "__gnu_lto_slim") == 0)
            return false;
    return container->has_gcc_ir;
}

bool claim_object(IrModule *module, const char *path, Extent bytes, bool prefers_machine_code, Claim *claim) {
    Context *context = module->context;
    *claim = (Claim){.container = open_container(bytes.bytes, bytes.size)};
    const Container *container = &claim->container;
    if (!container->has_unit)
        return is_gcc_fat_object(container);
    if (container->is_fat && prefers_machine_code)
        return false;
    const char *file = describe_object(context, path, container);
    const char *fault = find_unit_fault(context, container->unit.bytes, container->unit.size);
    claim->unit = fault ? NULL : open_unit(module, file, container->unit.bytes, container->unit.size);
    if (claim->unit && matches_symbol_table(context, claim->unit, container))
        return true;
    if (!container->is_fat)
        fatal_error(context, NO_LOCATION, "'%s' %s; recompile it", file,
                    fault ? fault : "is damaged, or a tool has changed its symbols and not its IR");
    return false;
}

static void add_offer(Offers *offers, Context *context, ContainerSymbol symbol) {
    static const uint8_t visibilities[] = {[STV_DEFAULT] = OFFER_VISIBLE,
                                           [STV_INTERNAL] = OFFER_INTERNAL,
                                           [STV_HIDDEN] = OFFER_HIDDEN,
                                           [STV_PROTECTED] = OFFER_PROTECTED};
    Offer offer = !symbol.is_defined ? OFFER_REFERENCE : symbol.is_common ? OFFER_COMMON : OFFER_DEFINITION;
    if (symbol.binding == STB_WEAK)
        offer = symbol.is_defined ? OFFER_WEAK_DEFINITION : OFFER_WEAK_REFERENCE;
    VEC_PUSH(&context->arena, offers->symbols,
             (OfferedSymbol){symbol.size, offer, visibilities[symbol.visibility], symbol.type == STT_FUNC});
    buffer_add(&offers->names, symbol.name, strlen(symbol.name) + 1);
}

static ContainerSymbol as_in_elf(const IrSymbol *symbol) {
    return (ContainerSymbol){.name = symbol->name->text,
                             .binding = symbol->linkage == IR_WEAK ? STB_WEAK : STB_GLOBAL,
                             .type = symbol->kind == IR_FUNCTION ? STT_FUNC : STT_OBJECT,
                             .visibility = symbol->visibility,
                             .is_defined = symbol->is_defined,
                             .is_common = symbol->linkage == IR_COMMON,
                             .size = symbol->size};
}

static bool declares(const StoredUnit *unit, const char *name) {
    const Name *interned = intern_string(unit->stream.context, name);
    VEC_EACH (const IrSymbol, symbol, unit->declarations)
        if (symbol->name == interned && is_linker_symbol(symbol))
            return true;
    return false;
}

// When the calls of block functions are made, it is too late to take IR from an archive.
static void offer_declarations(Offers *offers, Context *context, const StoredUnit *unit) {
    VEC_EACH (const IrSymbol, symbol, unit->declarations)
        if (is_linker_symbol(symbol))
            add_offer(offers, context, as_in_elf(symbol));
    for (size_t i = 0; i < COUNT_OF(ir_block_functions); i++)
        if (!declares(unit, ir_block_functions[i]))
            add_offer(offers, context, (ContainerSymbol){ir_block_functions[i], STB_GLOBAL, .type = STT_FUNC});
}

Offers offer_symbols(Context *context, const Claim *claim) {
    Offers offers = {.names.heap = &context->heap};
    ContainerSymbols table = container_symbols(&claim->container);
    if (claim->unit)
        offer_declarations(&offers, context, claim->unit);
    for (ContainerSymbol symbol; !claim->unit && next_container_symbol(&table, &symbol);)
        if (symbol.binding != STB_LOCAL)
            add_offer(&offers, context, symbol);
    return offers;
}

// The linker takes the references of a claimed object for those of IR.
static void expose_references(Context *context, const Container *container, Link *link) {
    ContainerSymbols table = container_symbols(container);
    for (ContainerSymbol symbol; next_container_symbol(&table, &symbol);)
        if (symbol.binding != STB_LOCAL)
            expose_name(context, link, symbol.name);
}

void accept_claim(Context *context, const Claim *claim, const uint8_t *answers, size_t count, Link *link) {
    StoredUnit *unit = claim->unit;
    if (!unit) {
        expose_references(context, &claim->container, link);
        return;
    }
    size_t taken = 0;
    for (uint32_t i = 0; i < unit->declarations.count && taken < count; i++)
        if (is_linker_symbol(&unit->declarations.items[i]))
            unit->resolutions[i] = answers[taken++];
    VEC_PUSH(&context->arena, link->units, unit);
}
