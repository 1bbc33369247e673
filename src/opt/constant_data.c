#include "opt/constant_data.h"

// The constant that holds `size` bytes at the address plus `*offset`, which becomes their offset in it.
static const IrSymbol *constant_at(const IrFunction *function, Value address, uint64_t *offset, uint64_t size) {
    const IrInstr *global = ir_instr(function, ir_resolve(function, address));
    if (global->op != IR_GLOBAL)
        return NULL;
    const IrSymbol *symbol = ir_symbol_of(function, global);
    *offset += (uint64_t)global->address.offset;
    bool is_inside = *offset <= symbol->size && size <= symbol->size - *offset;
    return symbol->is_constant && is_inside && ir_definition_is_final(function->module, symbol) ? symbol : NULL;
}

// The first item that ends after `offset`, in a vector of chunks or relocations.
#define FIND_FIRST_AFTER(index, vec, position) \
    for (uint32_t end_ = (vec).count; (index) < end_;) { \
        uint32_t middle_ = (index) + (end_ - (index)) / 2; \
        if ((vec).items[middle_].offset + (vec).items[middle_].size <= (position)) \
            (index) = middle_ + 1; \
        else \
            end_ = middle_; \
    }

const IrRelocation *relocation_in(const IrData *data, uint64_t offset, uint64_t size) {
    uint32_t index = 0;
    FIND_FIRST_AFTER(index, data->relocations, offset)
    bool overlaps = index < data->relocations.count && data->relocations.items[index].offset < offset + size;
    return overlaps ? &data->relocations.items[index] : NULL;
}

static uint32_t first_chunk_after(const IrData *data, uint64_t offset) {
    uint32_t index = 0;
    FIND_FIRST_AFTER(index, data->chunks, offset)
    return index;
}

static void copy_bytes(const IrData *data, uint64_t offset, uint64_t size, uint8_t *bytes) {
    memset(bytes, 0, size);
    for (uint32_t i = first_chunk_after(data, offset); i < data->chunks.count; i++) {
        const IrChunk *chunk = &data->chunks.items[i];
        if (chunk->offset >= offset + size)
            break;
        uint64_t start = MAX(offset, chunk->offset);
        uint64_t end = MIN(offset + size, chunk->offset + chunk->size);
        memcpy(bytes + (start - offset), chunk->bytes + (start - chunk->offset), end - start);
    }
}

bool are_zero_bytes(const IrData *data, uint64_t offset, uint64_t size) {
    Wide bits = {0, 0};
    copy_bytes(data, offset, size, (uint8_t *)&bits);
    return !bits.low && !bits.high;
}

Value read_constant(IrFunction *function, Value address, int64_t offset, IrType type) {
    uint64_t size = ir_type_size(type);
    uint64_t position = (uint64_t)offset;
    const IrSymbol *symbol = constant_at(function, address, &position, size);
    if (!symbol || size > sizeof(Wide))
        return NO_VALUE;
    const IrRelocation *relocation = relocation_in(&symbol->data, position, size);
    if (relocation) {
        bool is_whole = relocation->offset == position && relocation->size == size && !relocation->minus;
        return is_whole && ir_is_pointer(type) ? ir_global(function, relocation->symbol, relocation->addend) : NO_VALUE;
    }
    uint8_t bytes[sizeof(Wide)];
    Wide bits = {0, 0};
    copy_bytes(&symbol->data, position, size, bytes);
    for (uint64_t i = size; i-- > 0;)
        bits = wide_or(wide_shift_left(bits, 8), wide_from_unsigned(bytes[i]));
    return ir_const(function, type, bits);
}

bool read_constant_bytes(const IrFunction *function, Value address, uint64_t size, uint8_t *bytes) {
    uint64_t offset = 0;
    const IrSymbol *symbol = constant_at(function, address, &offset, size);
    if (!symbol || relocation_in(&symbol->data, offset, size))
        return false;
    copy_bytes(&symbol->data, offset, size, bytes);
    return true;
}

const char *read_constant_string(const IrFunction *function, Value address) {
    uint64_t offset = 0;
    const IrSymbol *symbol = constant_at(function, address, &offset, 1);
    if (!symbol || symbol->data.relocations.count)
        return NULL;
    uint32_t index = first_chunk_after(&symbol->data, offset);
    if (index == symbol->data.chunks.count || symbol->data.chunks.items[index].offset > offset)
        return "";
    const IrChunk *chunk = &symbol->data.chunks.items[index];
    const char *text = (const char *)chunk->bytes + (offset - chunk->offset);
    return memchr(text, 0, chunk->offset + chunk->size - offset) ? text : NULL;
}
