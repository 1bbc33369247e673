// A slim object's symbol table is real, so that `ar`, `ranlib` and `nm` need no plugin: each global symbol is an alias
// of the start of an empty section of the right kind. A linker without hone's plugin would happily link those, so the
// object also has a constructor that nobody defines. It is hidden, which makes that an error even in a shared library,
// and no linker collects constructors as garbage.
#include "lto/object.h"

#include "ir/function.h"
#include "lto/assembly.h"
#include "lto/container.h"
#include "lto/unit.h"
#include "opt/pipeline.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

static IrSymbol *add_object(IrModule *module, const char *section) {
    IrSymbol *object = ir_unique_symbol(module, "lto", IR_OBJECT, IR_PRIVATE);
    object->section = section;
    object->is_live = object->is_kept = true;
    object->alignment = 1;
    ir_define(module, object);
    return object;
}

typedef enum { ANCHOR_TEXT, ANCHOR_THREAD, ANCHOR_CONSTANT, ANCHOR_DATA, ANCHOR_BLANK, ANCHOR_COUNT } Anchor;

static Anchor anchor_kind(const IrSymbol *symbol) {
    const IrData *data = &symbol->data;
    if (symbol->kind == IR_FUNCTION)
        return ANCHOR_TEXT;
    if (symbol->tls_model || symbol->is_constant)
        return symbol->tls_model ? ANCHOR_THREAD : ANCHOR_CONSTANT;
    return data->chunks.count || data->relocations.count ? ANCHOR_DATA : ANCHOR_BLANK;
}

static void make_stand_in(IrModule *module, IrSymbol *symbol, IrSymbol **anchors) {
    static const char *const sections[ANCHOR_COUNT] = {".text", ".tbss", ".rodata", ".data", ".bss"};
    Anchor kind = anchor_kind(symbol);
    if (!anchors[kind]) {
        anchors[kind] = add_object(module, sections[kind]);
        anchors[kind]->is_constant = true;
    }
    symbol->alias = anchors[kind];
    symbol->section = NULL;
    symbol->function = NULL;
    symbol->data = (IrData){0};
}

// A symbol table lists an undefined symbol only if something refers to it.
static void refer_to(IrModule *module, IrSymbol *table, IrSymbol *symbol) {
    IrRelocation address = {table->size, symbol, .size = (uint8_t)ir_type_size(module->pointer_type)};
    VEC_PUSH(module->arena, table->data.relocations, address);
    table->size += address.size;
}

// Nothing is left that knows a symbol by its index.
static void add_marker(IrModule *module) {
    IrSymbol *marker = ir_symbol(module, intern_string(module->context, MARKER_SYMBOL), IR_OBJECT);
    marker->linkage = IR_COMMON;
    marker->size = marker->alignment = 1;
    marker->is_live = true;
    ir_define(module, marker);
    IrSymbol *first = module->symbols.items[0];
    SWAP(uint32_t, marker->index, first->index);
    module->symbols.items[marker->index] = marker;
    module->symbols.items[first->index] = first;
    SWAP(IrSymbol *, module->definitions.items[0], VEC_LAST(module->definitions));
}

// `symbol_count` leaves out the words that were found in assembly.
static void keep_only_stand_ins(IrModule *module, uint32_t symbol_count) {
    IrSymbol *anchors[ANCHOR_COUNT] = {0};
    module->definitions.count = module->startups.count = 0;
    IrSymbol *references = add_object(module, ".data.references");
    for (uint32_t i = 0; i < symbol_count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (!is_linker_symbol(symbol))
            continue;
        if (!symbol->is_defined) {
            refer_to(module, references, symbol);
            continue;
        }
        if (symbol->linkage != IR_COMMON)
            make_stand_in(module, symbol, anchors);
        VEC_PUSH(module->arena, module->definitions, symbol);
    }
    add_marker(module);
    IrSymbol *missing = ir_runtime_function(module, MISSING_CONSTRUCTOR);
    missing->visibility = IR_HIDDEN;
    VEC_PUSH(module->arena, module->startups, (IrStartup){missing, IR_DEFAULT_PRIORITY, false});
    module->debug_entries.count = 0;
}

// The link has neither this command's options nor the source's pragmas.
static void settle_what_depends_on_options(IrModule *module) {
    Context *context = module->context;
    const Options *options = &context->options;
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        IrSymbol *symbol = *each;
        symbol->is_kept |= symbol->is_live && symbol->linkage == IR_INTERNAL && options->code.level == 0 &&
                           !(symbol->traits & IR_ALWAYS_INLINE);
        if (symbol->function && symbol->function->options.contraction == CONTRACT_AS_DIALECT)
            symbol->function->options.contraction = options->gnu ? CONTRACT_FAST : CONTRACT_OFF;
    }
    uint32_t kept = 0;
    VEC_EACH (const IrForbidden, each, module->forbidden)
        if (each->is_error || warning_may_be_enabled(context, WARNING_ATTRIBUTE_WARNING))
            module->forbidden.items[kept++] = *each;
    module->forbidden.count = kept;
}

static void report_obstacle(Context *context, const char *obstacle) {
    if (!(context->options.remarks & REMARK_MISSED))
        return;
    const char *text = arena_format(&context->arena, "%s: missed: the file is not left for the link to optimize: %s\n",
                                    context->options.input_name, obstacle);
    context_write(context, OUTPUT_REMARKS, text, strlen(text));
}

bool embed_stored_unit(IrModule *module) {
    Context *context = module->context;
    optimize_for_storing(module);
    const char *obstacle = find_assembly_obstacle(module);
    if (obstacle) {
        report_obstacle(context, obstacle);
        return false;
    }
    uint32_t symbol_count = module->symbols.count;
    keep_symbols_named_in_assembly(module);
    settle_what_depends_on_options(module);
    Buffer bytes = {.heap = &context->heap};
    store_unit(module, &bytes);

    bool is_slim = !context->options.fat_lto_objects;
    if (is_slim)
        keep_only_stand_ins(module, symbol_count);
    IrSymbol *holder = add_object(module, is_slim ? SLIM_SECTION : FAT_SECTION);
    holder->size = bytes.size;
    VEC_PUSH(module->arena, holder->data.chunks, (IrChunk){0, bytes.size, (uint8_t *)bytes.bytes});
    return is_slim;
}
