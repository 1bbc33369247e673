#include "lto/unit.h"

#include <stdio.h>

#include "lto/records.h"
#include "lto/settings.h"
#include "support/context.h"
#include "target/target.h"

#define MAGIC "hone IR\n"

// Every version has this header, so that each can say which one wrote a unit. The strings are filled up with zeros.
typedef struct {
    char magic[8];
    char version[40];
    char target[32];
    uint64_t size;     // With the header.
    uint64_t checksum; // Of all that follows it.
} Header;

// The table of operations and the sizes of the structures change with nearly every change of the IR, so two builds
// that disagree about it refuse each other's objects even if FORMAT_VERSION was forgotten.
static uint32_t layout_hash(void) {
    static const uint16_t sizes[] = {sizeof(IrInstr), sizeof(IrParam),     sizeof(IrCase),
                                     sizeof(IrEdge),  sizeof(CodeOptions), IR_SCALAR_TYPE_COUNT};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        hash = hash_mix(hash, sizes[i]);
    for (const IrOpInfo *op = ir_ops; op < ir_ops + IR_OP_COUNT; op++) {
        hash = hash_mix(hash, (uint64_t)op->properties << 8 | op->operand_count);
        for (const char *letter = op->name; *letter; letter++)
            hash = hash_mix(hash, (uint8_t)*letter);
    }
    return (uint32_t)(hash >> 32);
}

static Header own_header(const Context *context) {
    Header header = {.magic = {0}};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    snprintf(header.version, sizeof header.version, "%s, IR %d-%08x", HONE_VERSION, FORMAT_VERSION, layout_hash());
    snprintf(header.target, sizeof header.target, "%s", context->target->triple);
    return header;
}

// Each step is a bijection of the hash, so no change of a single word goes unnoticed.
static uint64_t checksum(const uint8_t *unit, size_t size) {
    return hash_bytes(size, unit + sizeof(Header), size - sizeof(Header));
}

void seal_unit(void *bytes, size_t size) {
    Header header;
    memcpy(&header, bytes, sizeof header);
    header.size = size;
    header.checksum = checksum(bytes, size);
    memcpy(bytes, &header, sizeof header);
}

// A label is defined even if nothing refers to it.
static void drop_dead_definitions(IrModule *module) {
    uint32_t kept = 0;
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        IrSymbol *symbol = *each;
        if (!symbol->is_live)
            continue;
        module->definitions.items[kept++] = symbol;
        if (symbol->function)
            VEC_EACH (IrSymbol *const, label, symbol->function->labels)
                (*label)->is_live = true;
    }
    module->definitions.count = kept;
}

void store_unit(IrModule *module, Buffer *out) {
    Context *context = module->context;
    size_t start = out->size;
    Header header = own_header(context);
    buffer_add(out, &header, sizeof header);
    drop_dead_definitions(module);

    Stream stream = {context, module, out, .symbol_count = module->symbols.count};
    stream.symbols = stream.homes = module->symbols.items;
    transfer_settings(&stream, &context->options);
    transfer_count(&stream, stream.symbol_count);
    VEC_EACH (IrSymbol *const, each, module->symbols)
        transfer_declaration(&stream, *each);
    transfer_contents(&stream);
    seal_unit(out->bytes + start, out->size - start);
}

static bool is_text(const char *field, size_t size) {
    size_t length = 0;
    while (length < size && field[length] >= ' ' && field[length] <= '~')
        length++;
    return length < size && !field[length];
}

const char *find_unit_fault(Context *context, const void *bytes, size_t size) {
    Header own = own_header(context);
    Header header = {.magic = {0}};
    memcpy(&header, bytes, MIN(size, sizeof header));
    if (size < sizeof header || memcmp(header.magic, own.magic, sizeof own.magic) != 0 ||
        !is_text(header.version, sizeof header.version) || !is_text(header.target, sizeof header.target))
        return "is damaged: its IR has no header";
    if (memcmp(header.version, own.version, sizeof own.version) != 0)
        return arena_format(&context->arena, "holds IR of another version of hone (%s; this is %s)", header.version,
                            own.version);
    if (memcmp(header.target, own.target, sizeof own.target) != 0)
        return arena_format(&context->arena, "holds IR for %s, not %s", header.target, own.target);
    if (header.size != size || header.checksum != checksum(bytes, size))
        return "is damaged: its IR does not match its checksum";
    return NULL;
}

StoredUnit *open_unit(IrModule *module, const char *file, const void *bytes, size_t size) {
    StoredUnit *unit = NEW(module->arena, StoredUnit);
    Stream *stream = &unit->stream;
    *stream = (Stream){module->context, module, .file = file};
    stream->next = (const uint8_t *)bytes + sizeof(Header);
    stream->end = (const uint8_t *)bytes + size;
    transfer_settings(stream, &unit->settings);
    TRANSFER_EACH (stream, module->arena, IrSymbol, symbol, unit->declarations)
        transfer_declaration(stream, symbol);
    unit->resolutions = NEW_ARRAY(module->arena, uint8_t, unit->declarations.count);
    return unit;
}
