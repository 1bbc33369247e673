// Writes what a module defines beside its functions: objects, aliases, and the lists of constructors and destructors.
#include <elf.h>

#include "object/backend.h"
#include "support/diagnostics.h"
#include "support/names.h"

// Writes the stretch from `start` to `end`, which holds no address. Returns the first chunk that may reach beyond it.
static uint32_t write_plain_bytes(ObjectWriter *writer, const IrData *data, uint32_t next, uint64_t start,
                                  uint64_t end) {
    for (; next < data->chunks.count && start < end; next++) {
        const IrChunk *chunk = &data->chunks.items[next];
        uint64_t from = MAX(start, chunk->offset);
        uint64_t to = MIN(end, chunk->offset + chunk->size);
        if (from < to) {
            if (start < from)
                writer->backend->add_zeros(writer, from - start);
            writer->backend->add_bytes(writer, chunk->bytes + (from - chunk->offset), to - from);
            start = to;
        }
        if (chunk->offset + chunk->size > end)
            break;
    }
    if (start < end)
        writer->backend->add_zeros(writer, end - start);
    return next;
}

static void write_contents(ObjectWriter *writer, const IrSymbol *object) {
    if (object->size > INT32_MAX)
        fatal_error(writer->context, object->location, "the initialized object '%s' exceeds the limit of 2 GB",
                    object->name->text);
    uint64_t offset = 0;
    uint32_t chunk = 0;
    VEC_EACH (IrRelocation, relocation, object->data.relocations) {
        chunk = write_plain_bytes(writer, &object->data, chunk, offset, relocation->offset);
        Place place = at_symbol(relocation->symbol);
        if (relocation->minus)
            writer->backend->add_difference(writer, place, at_symbol(relocation->minus), relocation->addend,
                                            relocation->size);
        else
            writer->backend->add_address(writer, place, relocation->addend, relocation->size);
        offset = relocation->offset + relocation->size;
    }
    write_plain_bytes(writer, &object->data, chunk, offset, object->size);
}

static void write_object(ObjectWriter *writer, const IrSymbol *object) {
    if (object->linkage == IR_COMMON) {
        writer->backend->define_common(writer, object);
        return;
    }
    enter_section(writer, object_section(&writer->sections, object));
    if (object->alignment > 1)
        writer->backend->align(writer, object->alignment);
    writer->backend->define(writer, object, object->size);
    if (writer->section->type != SHT_NOBITS)
        write_contents(writer, object);
    else if (object->size)
        writer->backend->add_zeros(writer, object->size);
}

// The linker sorts the sections that have a priority by their names.
static void write_startup(ObjectWriter *writer, const IrStartup *startup) {
    SectionKind kind = startup->is_destructor ? SECTION_FINI_ARRAY : SECTION_INIT_ARRAY;
    if (startup->priority == IR_DEFAULT_PRIORITY) {
        enter_standard_section(writer, kind);
    } else {
        const char *suffix = arena_format(&writer->context->arena, "%05u", startup->priority);
        enter_section(writer, suffixed_section(&writer->sections, kind, suffix));
    }
    writer->backend->align(writer, writer->format->pointer_size);
    writer->backend->add_address(writer, at_symbol(startup->function), 0, writer->format->pointer_size);
}

// Selection makes literals after the optimizer has decided what is live.
static bool is_wanted(ObjectWriter *writer, const IrSymbol *symbol) {
    return symbol->linkage != IR_INLINE_ONLY && (symbol->is_live || object_placement(writer, symbol)->is_referenced);
}

void write_data(ObjectWriter *writer) {
    IrModule *module = writer->module;
    VEC_EACH (IrSymbol *, symbol, module->definitions)
        if ((*symbol)->page_leader) // First, so that nothing comes between them.
            write_object(writer, *symbol);
    VEC_EACH (IrSymbol *, symbol, module->definitions)
        if ((*symbol)->kind == IR_OBJECT && !(*symbol)->alias && !(*symbol)->page_leader && is_wanted(writer, *symbol))
            write_object(writer, *symbol);
    if (writer->personality)
        write_object(writer, writer->personality);
    VEC_EACH (IrStartup, startup, module->startups)
        write_startup(writer, startup);
    VEC_EACH (IrSymbol *, symbol, module->definitions)
        if ((*symbol)->alias && is_wanted(writer, *symbol))
            writer->backend->define_alias(writer, *symbol);
}
