// A module's symbols, data and tables. Functions are in function_records.c.
#include "lto/records.h"

#include "support/context.h"
#include "target/target.h"

enum { LARGEST_ALIGNMENT_LOG2 = 28 };

void transfer_type(Stream *stream, IrType *type) {
    TRANSFER(stream, *type, UINT8_MAX);
    check_stream(stream, ir_is_valid_type(*type) && (!ir_is_pointer(*type) || *type == stream->module->pointer_type),
                 "a type is unknown");
}

void transfer_alignment(Stream *stream, uint32_t *alignment) {
    TRANSFER(stream, *alignment, 1u << LARGEST_ALIGNMENT_LOG2);
    check_stream(stream, !*alignment || is_power_of_two(*alignment), "an alignment is no power of two");
}

uint64_t transfer_size(Stream *stream, uint64_t size) {
    return transfer_number(stream, size, low_mask(8 * stream->context->target->layout.pointer_size - 1));
}

// Offsets are written as the gap since the item before, so the items are in order and inside their object.
static uint64_t transfer_offset(Stream *stream, uint64_t offset, uint64_t previous_end, uint64_t object_size) {
    return previous_end + transfer_number(stream, offset - previous_end, object_size - previous_end);
}

static void transfer_chunks(Stream *stream, IrSymbol *object) {
    uint64_t end = 0;
    TRANSFER_EACH (stream, &stream->context->arena, IrChunk, chunk, object->data.chunks) {
        chunk->offset = transfer_offset(stream, chunk->offset, end, object->size);
        TRANSFER(stream, chunk->size, object->size - chunk->offset);
        chunk->bytes = (uint8_t *)transfer_bytes(stream, chunk->bytes, chunk->size);
        end = chunk->offset + chunk->size;
    }
}

static void transfer_relocations(Stream *stream, IrSymbol *object) {
    uint64_t end = 0;
    TRANSFER_EACH (stream, &stream->context->arena, IrRelocation, relocation, object->data.relocations) {
        relocation->offset = transfer_offset(stream, relocation->offset, end, object->size);
        TRANSFER(stream, relocation->size, MIN(object->size - relocation->offset, sizeof(uint64_t)));
        check_stream(stream, is_power_of_two(relocation->size), "an address has an odd size");
        transfer_symbol(stream, &relocation->symbol);
        transfer_optional_symbol(stream, &relocation->minus);
        TRANSFER_SIGNED(stream, relocation->addend);
        end = relocation->offset + relocation->size;
    }
}

void transfer_declaration(Stream *stream, IrSymbol *symbol) {
    transfer_name(stream, &symbol->name);
    check_stream(stream, symbol->name, "a symbol has no name");
    TRANSFER(stream, symbol->kind, IR_LABEL);
    TRANSFER(stream, symbol->linkage, IR_COMMON);
    TRANSFER_FLAG(stream, symbol->is_live);
    if (!symbol->is_live)
        return;
    transfer_location(stream, &symbol->location);
    TRANSFER(stream, symbol->visibility, IR_PROTECTED);
    TRANSFER(stream, symbol->tls_model, IR_LOCAL_EXEC);
    TRANSFER(stream, symbol->traits, (IrTraits)-1);
    TRANSFER_FLAG(stream, symbol->is_defined);
    TRANSFER_FLAG(stream, symbol->is_constant);
    TRANSFER_FLAG(stream, symbol->is_mergeable);
    TRANSFER_FLAG(stream, symbol->is_kept);
    TRANSFER_FLAG(stream, symbol->is_ifunc);
    TRANSFER_FLAG(stream, symbol->is_never_cloned);
    TRANSFER_FLAG(stream, symbol->is_never_folded);
    transfer_alignment(stream, &symbol->alignment);
    symbol->size = transfer_size(stream, symbol->size);
    transfer_optional_string(stream, &symbol->section);
    transfer_chunks(stream, symbol);
}

static void transfer_param(Stream *stream, IrParam *param) {
    transfer_type(stream, &param->type);
    check_stream(stream, param->type != IR_VOID && param->type != IR_TUPLE, "a parameter has no type");
    TRANSFER(stream, param->flags, UINT8_MAX);
    TRANSFER(stream, param->alignment_log2, LARGEST_ALIGNMENT_LOG2);
    param->size = transfer_size(stream, param->size);
}

static uint32_t transfer_signature(Stream *stream, IrSignature signature) {
    Arena *scratch = &stream->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    VEC(IrParam) params = {(IrParam *)signature.params, signature.param_count, 0};
    TRANSFER_EACH (stream, scratch, IrParam, param, params)
        transfer_param(stream, param);
    signature.params = params.items;
    signature.param_count = params.count;
    TRANSFER(stream, signature.fixed_count, signature.param_count);
    TRANSFER(stream, signature.result_count, IR_MAX_RESULTS);
    for (uint32_t i = 0; i < signature.result_count; i++)
        transfer_param(stream, &signature.results[i]);
    TRANSFER_FLAG(stream, signature.is_variadic);
    TRANSFER(stream, signature.convention, UINT8_MAX);
    uint32_t number = ir_intern_signature(stream->module, &signature);
    arena_release(scratch, mark);
    return number;
}

static void transfer_signatures(Stream *stream) {
    const IrModule *module = stream->module;
    uint32_t count = transfer_count(stream, module->signatures.count);
    for (uint32_t i = 0; i < count; i++) {
        IrSignature signature = is_reading(stream) ? (IrSignature){0} : *module->signatures.items[i];
        VEC_PUSH(module->arena, stream->signatures, transfer_signature(stream, signature));
    }
}

// A row's `call` is an earlier row, so every chain ends.
static void transfer_inlined_locations(Stream *stream) {
    IrModule *module = stream->module;
    stream->inlined_locations = (TableSpan){is_reading(stream) ? module->inlined_locations.count : 0, 0};
    TRANSFER_ROWS (stream, IrInlinedLocation, row, module->inlined_locations) {
        transfer_location(stream, &row->location);
        transfer_ir_location(stream, &row->call);
        transfer_optional_symbol(stream, &row->function);
        transfer_name(stream, &row->variable);
        transfer_debug_point(stream, &row->point);
        stream->inlined_locations.count++;
    }
}

static void transfer_startup(Stream *stream, IrStartup *startup) {
    transfer_symbol(stream, &startup->function);
    TRANSFER(stream, startup->priority, IR_DEFAULT_PRIORITY);
    TRANSFER_FLAG(stream, startup->is_destructor);
}

static void transfer_forbidden(Stream *stream, IrForbidden *forbidden) {
    transfer_optional_symbol(stream, &forbidden->symbol);
    check_stream(stream, forbidden->symbol, "a symbol is missing");
    transfer_string(stream, &forbidden->name);
    transfer_string(stream, &forbidden->message);
    TRANSFER_FLAG(stream, forbidden->is_error);
    // Other units may declare it without the attribute.
    forbidden->has_other_names |= is_reading(stream);
}

// An alias means the definition beside it, even if the linker has chosen another for that name.
static void transfer_definition(Stream *stream, uint32_t number) {
    IrSymbol *symbol = stream->homes[transfer_index(stream, number, stream->symbol_count)];
    bool is_shared_literal = symbol->is_mergeable && symbol->is_defined;
    check_stream(stream, symbol->is_live && symbol->kind != IR_LABEL && (is_shared_literal || !symbol->is_defined),
                 "a symbol is defined twice");
    uint64_t alias = transfer_number(stream, symbol->alias ? symbol->alias->index + 1 : 0, stream->symbol_count);
    if (alias) {
        symbol->alias = stream->homes[alias - 1];
        check_stream(stream, symbol->alias->is_live, "a symbol is missing");
        symbol->alias->is_aliased = true;
    } else if (symbol->kind == IR_FUNCTION) {
        transfer_function(stream, symbol);
    } else {
        transfer_relocations(stream, symbol);
    }
    ir_define(stream->module, symbol);
}

static void transfer_definitions(Stream *stream) {
    const IrSymbolVec *definitions = &stream->module->definitions;
    uint32_t count = transfer_count(stream, definitions->count);
    for (uint32_t i = 0; i < count; i++)
        transfer_definition(stream, is_reading(stream) ? 0 : definitions->items[i]->index);
}

void transfer_contents(Stream *stream) {
    IrModule *module = stream->module;
    transfer_signatures(stream);
    transfer_debug_entries(stream);
    transfer_inlined_locations(stream);
    TRANSFER_ROWS (stream, IrStartup, startup, module->startups)
        transfer_startup(stream, startup);
    TRANSFER_ROWS (stream, IrForbidden, forbidden, module->forbidden)
        transfer_forbidden(stream, forbidden);
    transfer_definitions(stream);
}
