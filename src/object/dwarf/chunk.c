// Bytes of a debug section that wait to be written, with the addresses that belong in them.
#include "object/dwarf/state.h"

Chunk new_chunk(const DebugInfo *debug) {
    return (Chunk){.bytes.heap = &debug->writer->context->heap};
}

// Hosts are little-endian, like the targets.
void put_integer(Chunk *chunk, uint64_t value, unsigned size) {
    memcpy(buffer_reserve(&chunk->bytes, sizeof value), &value, sizeof value);
    chunk->bytes.size += size;
}

void put_string(Chunk *chunk, const char *text) {
    buffer_add(&chunk->bytes, text, strlen(text) + 1);
}

void put_chunk(DebugInfo *debug, Chunk *chunk, const Chunk *other) {
    VEC_EACH (const Fix, fix, other->fixes) {
        VEC_PUSH(debug->arena, chunk->fixes, *fix);
        VEC_LAST(chunk->fixes).offset += (uint32_t)chunk->bytes.size;
    }
    buffer_add(&chunk->bytes, other->bytes.bytes, other->bytes.size);
}

static void put_fix(DebugInfo *debug, Chunk *chunk, Fix fix, unsigned size) {
    fix.offset = (uint32_t)chunk->bytes.size;
    fix.size = (uint8_t)size;
    VEC_PUSH(debug->arena, chunk->fixes, fix);
    put_integer(chunk, 0, size);
}

void put_symbol(DebugInfo *debug, Chunk *chunk, FixKind kind, const IrSymbol *symbol, int64_t addend) {
    put_fix(debug, chunk, (Fix){.kind = kind, .symbol = symbol, .addend = addend},
            kind == FIX_THREAD_OFFSET ? 4 : debug->pointer_size);
}

uint32_t put_section_offset(DebugInfo *debug, Chunk *chunk, SectionKind section, uint64_t offset) {
    Fix fix = {.kind = FIX_ADDRESS, .is_in_section = true, .addend = (int64_t)offset};
    fix.section = standard_section(&debug->writer->sections, section);
    put_fix(debug, chunk, fix, 4);
    return chunk->fixes.count - 1;
}

uint32_t code_point_offset(const DebugInfo *debug, CodePoint point) {
    return code_label_offset(&debug->writer->code, point.label) - point.less;
}

void put_code_address(DebugInfo *debug, Chunk *chunk, CodePoint point) {
    ObjectWriter *writer = debug->writer;
    Fix fix = {.kind = FIX_LABEL, .label = point.label, .symbol = writer->function, .addend = -(int64_t)point.less};
    if (!writer->as_text) {
        const Placement *function = object_placement(writer, writer->function);
        fix = (Fix){.kind = FIX_ADDRESS, .section = function->section, .is_in_section = true};
        fix.addend = (int64_t)(function->offset + code_point_offset(debug, point));
    }
    put_fix(debug, chunk, fix, debug->pointer_size);
}

void put_code_length(DebugInfo *debug, Chunk *chunk, CodeRange range, unsigned size) {
    if (!debug->writer->as_text) {
        put_integer(chunk, code_point_offset(debug, range.to) - code_point_offset(debug, range.from), size);
        return;
    }
    Fix fix = {.kind = FIX_LENGTH, .label = range.to.label, .start = range.from.label};
    fix.symbol = debug->writer->function;
    fix.addend = (int64_t)range.from.less - range.to.less;
    put_fix(debug, chunk, fix, size);
}

void begin_table(Chunk *chunk, unsigned version) {
    put_integer(chunk, 0, 4);
    put_integer(chunk, version, 2);
}

void end_table(Chunk *chunk) {
    uint32_t length = (uint32_t)chunk->bytes.size - 4;
    memcpy(chunk->bytes.bytes, &length, 4);
}

static void write_fix(ObjectWriter *writer, const Fix *fix) {
    const ObjectBackend *backend = writer->backend;
    // A label's name comes from the writer's function.
    if (fix->kind == FIX_LABEL || fix->kind == FIX_LENGTH)
        writer->function = (IrSymbol *)fix->symbol;
    switch ((FixKind)fix->kind) {
    case FIX_ADDRESS:
        backend->add_address(writer, fix->is_in_section ? at_section(fix->section) : at_symbol(fix->symbol),
                             fix->addend, fix->size);
        break;
    case FIX_LABEL:
        backend->add_address(writer, at_label(fix->label), fix->addend, fix->size);
        break;
    case FIX_LENGTH:
        backend->add_difference(writer, at_label(fix->label), at_label(fix->start), fix->addend, fix->size);
        break;
    case FIX_THREAD_OFFSET:
        backend->add_thread_offset(writer, fix->symbol);
        break;
    }
}

void write_chunk(DebugInfo *debug, Chunk *chunk, SectionKind section) {
    ObjectWriter *writer = debug->writer;
    size_t done = 0;
    enter_standard_section(writer, section);
    VEC_EACH (const Fix, fix, chunk->fixes) {
        writer->backend->add_bytes(writer, chunk->bytes.bytes + done, fix->offset - done);
        write_fix(writer, fix);
        done = fix->offset + fix->size;
    }
    writer->backend->add_bytes(writer, chunk->bytes.bytes + done, chunk->bytes.size - done);
    buffer_free(&chunk->bytes);
}
