#include "ir/module.h"

#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

IrModule *ir_module_new(Context *context, unsigned pointer_size) {
    IrModule *module = NEW(&context->arena, IrModule);
    module->context = context;
    module->arena = &context->arena;
    module->pointer_type = pointer_size == 8 ? IR_P64 : IR_P32;
    module->size_type = ir_integer_type(pointer_size);
    return module;
}

IrSymbol *ir_symbol(IrModule *module, Name *name, IrSymbolKind kind) {
    if (name->symbol)
        return name->symbol;
    IrSymbol *symbol = NEW(module->arena, IrSymbol);
    symbol->name = name;
    symbol->index = module->symbols.count;
    symbol->kind = kind;
    VEC_PUSH(module->arena, module->symbols, symbol);
    name->symbol = symbol;
    return symbol;
}

const char *const ir_block_functions[] = {"memcpy", "memmove", "memset"};

IrSymbol *ir_runtime_function(IrModule *module, const char *name) {
    IrSymbol *symbol = ir_symbol(module, intern_string(module->context, name), IR_FUNCTION);
    if (!symbol->is_defined)
        symbol->is_live = true;
    return symbol;
}

IrSymbol *ir_unique_symbol(IrModule *module, const char *stem, IrSymbolKind kind, IrLinkage linkage) {
    Context *context = module->context;
    ArenaMark mark = arena_mark(&context->scratch);
    const char *prefix = linkage == IR_PRIVATE ? ".L" : "";
    Name *name;
    do {
        const char *text = arena_format(&context->scratch, "%s%s.%u", prefix, stem, module->private_count++);
        name = intern_string(context, text);
    } while (name->symbol);
    arena_release(&context->scratch, mark);
    IrSymbol *symbol = ir_symbol(module, name, kind);
    symbol->linkage = linkage;
    return symbol;
}

static bool literal_equals(const IrSymbol *literal, const void *bytes, uint64_t size, uint32_t alignment) {
    return literal->size == size && literal->alignment == alignment &&
           (size == 0 || memcmp(literal->data.chunks.items[0].bytes, bytes, size) == 0);
}

IrSymbol *ir_literal(IrModule *module, const void *bytes, uint64_t size, uint32_t alignment) {
    uint64_t hash = hash_bytes(hash_mix(size, alignment), bytes, size);
    MapValue *known = map_slot(module->arena, &module->literal_by_hash, hash);
    if (known->pointer && literal_equals(known->pointer, bytes, size, alignment))
        return known->pointer;
    IrSymbol *literal = ir_unique_symbol(module, "literal", IR_OBJECT, IR_PRIVATE);
    literal->is_constant = true;
    literal->is_mergeable = true;
    literal->size = size;
    literal->alignment = alignment;
    if (size)
        VEC_PUSH(module->arena, literal->data.chunks, (IrChunk){0, size, arena_copy(module->arena, bytes, size)});
    ir_define(module, literal);
    known->pointer = literal;
    return literal;
}

void ir_define(IrModule *module, IrSymbol *symbol) {
    if (!symbol->is_defined && symbol->kind != IR_LABEL)
        VEC_PUSH(module->arena, module->definitions, symbol);
    symbol->is_defined = true;
}

static bool builds_shared_code(const IrModule *module) {
    const Options *options = &module->context->options;
    return options->pic_level && !options->pie;
}

bool ir_binds_locally(const IrModule *module, const IrSymbol *symbol) {
    if (symbol->is_ifunc)
        return false;
    if (symbol->linkage == IR_INTERNAL || symbol->linkage == IR_PRIVATE)
        return true;
    bool is_defined = symbol->is_defined && symbol->linkage != IR_INLINE_ONLY;
    if (symbol->linkage == IR_WEAK && !is_defined)
        return false;
    return symbol->visibility != IR_VISIBLE || (is_defined && !builds_shared_code(module));
}

bool ir_definition_is_final(const IrModule *module, const IrSymbol *symbol) {
    if (!symbol->is_defined || symbol->alias || symbol->linkage == IR_WEAK || symbol->linkage == IR_COMMON)
        return false;
    if (symbol->linkage != IR_EXTERNAL || ir_binds_locally(module, symbol))
        return true;
    // As gcc has it, whoever replaces a constant or a function declared inline must keep its meaning.
    return !module->context->options.semantic_interposition || symbol->is_constant ||
           (symbol->traits & (IR_INLINE_HINT | IR_ALWAYS_INLINE));
}

static uint64_t param_key(IrParam param) {
    return param.size << 24 ^ (uint64_t)param.alignment_log2 << 16 ^ (uint64_t)param.flags << 8 ^ param.type;
}

static uint64_t hash_signature(const IrSignature *signature) {
    uint64_t hash = hash_mix(signature->fixed_count,
                             signature->result_count << 9 | signature->convention << 1 | signature->is_variadic);
    for (uint32_t i = 0; i < signature->param_count; i++)
        hash = hash_mix(hash, param_key(signature->params[i]));
    for (uint32_t i = 0; i < signature->result_count; i++)
        hash = hash_mix(hash, param_key(signature->results[i]));
    return hash;
}

static bool params_equal(const IrParam *a, const IrParam *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (param_key(a[i]) != param_key(b[i]) || a[i].size != b[i].size)
            return false;
    return true;
}

static bool signatures_equal(const IrSignature *a, const IrSignature *b) {
    return a->param_count == b->param_count && a->fixed_count == b->fixed_count && a->result_count == b->result_count &&
           a->is_variadic == b->is_variadic && a->convention == b->convention &&
           params_equal(a->params, b->params, a->param_count) && params_equal(a->results, b->results, a->result_count);
}

uint32_t ir_intern_signature(IrModule *module, const IrSignature *signature) {
    // The map holds one more than the index. On a collision, the next key is tried.
    for (uint64_t key = hash_signature(signature);; key++) {
        MapValue *known = map_slot(module->arena, &module->signature_by_hash, key);
        if (!known->number) {
            IrSignature *copy = arena_copy(module->arena, signature, sizeof *signature);
            copy->params = arena_copy(module->arena, signature->params, signature->param_count * sizeof(IrParam));
            VEC_PUSH(module->arena, module->signatures, copy);
            known->number = module->signatures.count;
        }
        if (signatures_equal(module->signatures.items[known->number - 1], signature))
            return (uint32_t)known->number - 1;
    }
}

IrLocation ir_add_location(IrModule *module, IrInlinedLocation entry) {
    VEC_PUSH(module->arena, module->inlined_locations, entry);
    return (module->inlined_locations.count - 1) | IR_INLINED_LOCATION;
}
