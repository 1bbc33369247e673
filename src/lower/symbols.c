// Symbols and static data.
//
// A declaration gets its symbol when it is first needed. Later declarations may still add attributes, so linkage and
// the like are settled at the end of the unit. Through `asm` names, several declarations may share one symbol.
#include "lower/lowering.h"

IrTraits traits_of_attributes(const Attributes *attributes) {
    static const struct {
        uint8_t flag;
        IrTraits traits;
    } meanings[] = {
        {ATTRIBUTE_NORETURN, IR_NO_RETURN},
        {ATTRIBUTE_RETURNS_TWICE, IR_RETURNS_TWICE},
        {ATTRIBUTE_CONST, IR_NO_READS | IR_NO_WRITES},
        {ATTRIBUTE_PURE, IR_NO_WRITES},
        {ATTRIBUTE_MALLOC, IR_RETURNS_FRESH},
        {ATTRIBUTE_COLD, IR_COLD},
        {ATTRIBUTE_HOT, IR_HOT},
        {ATTRIBUTE_NO_INLINE, IR_NO_INLINE},
        {ATTRIBUTE_NO_IPA, IR_NO_INLINE},
        {ATTRIBUTE_ALWAYS_INLINE, IR_ALWAYS_INLINE},
    };
    IrTraits traits = 0;
    for (size_t i = 0; attributes->flags && i < COUNT_OF(meanings); i++)
        if (has_attribute(attributes, meanings[i].flag))
            traits |= meanings[i].traits;
    if (traits & (IR_NO_RETURN | IR_RETURNS_TWICE))
        traits &= ~(IR_NO_READS | IR_NO_WRITES);
    return traits & IR_NO_INLINE ? traits & ~IR_ALWAYS_INLINE : traits;
}

static bool is_weak_reference(const Decl *decl) {
    return has_attribute(decl->attributes, ATTRIBUTE_WEAKREF) && decl->attributes->rare->alias;
}

// Whether this declaration is the one that gives its symbol a definition in the output.
static bool defines_symbol(const Decl *decl) {
    return decl->is_defined ? !decl->is_inline_only : decl->attributes->rare->alias && !is_weak_reference(decl);
}

static bool is_common(const Lowering *lowering, const Decl *decl) {
    const Attributes *attributes = decl->attributes;
    if (!decl->is_tentative || decl->is_thread_local || attributes->rare->section)
        return false;
    return has_attribute(attributes, ATTRIBUTE_COMMON) ||
           (lowering->context->options.common && !has_attribute(attributes, ATTRIBUTE_NO_COMMON));
}

static IrLinkage linkage_of(const Lowering *lowering, const Decl *decl, const IrSymbol *symbol) {
    if (decl->linkage == DECL_NO_LINKAGE || is_weak_reference(decl))
        return symbol->linkage;
    if (!defines_symbol(decl))
        return symbol->is_defined ? symbol->linkage : is_weak(decl) ? IR_WEAK : IR_EXTERNAL;
    if (decl->linkage == DECL_INTERNAL)
        return IR_INTERNAL;
    return is_weak(decl) ? IR_WEAK : is_common(lowering, decl) ? IR_COMMON : IR_EXTERNAL;
}

uint32_t variable_alignment(const Lowering *lowering, const Decl *variable) {
    const Target *target = lowering->context->target;
    const Type *type = variable->type;
    if (variable->attributes->align || variable->attributes->rare->section)
        return decl_align(variable);
    // The x86-64 ABI promises this of arrays, and it does no harm elsewhere.
    if (is_array(type) && type->size >= target->layout.biggest_alignment)
        return MAX(type->align, target->layout.biggest_alignment);
    // As gcc does. Programs lean on it when they point into packed structures.
    if (target->layout.needs_aligned_floats && is_aggregate(type) && type->size >= 4)
        return MAX(type->align, 4);
    return decl_align(variable);
}

static bool is_never_written(const Type *type) {
    while (is_array(type))
        type = type->base;
    bool has_volatile_member = is_record(type) && (!type->is_complete || type->record->has_volatile_member);
    return (type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST && !has_volatile_member;
}

static void describe_object(Lowering *lowering, const Decl *decl, IrSymbol *symbol) {
    const Attributes *attributes = decl->attributes;
    if (decl->is_thread_local) {
        bool is_stated = has_attribute(attributes, ATTRIBUTE_TLS_MODEL);
        symbol->tls_model =
            IR_GLOBAL_DYNAMIC + (is_stated ? attributes->tls_model : lowering->context->options.tls_model);
    }
    if (symbol->is_defined && !defines_symbol(decl))
        return;
    symbol->alignment = decl->is_defined ? variable_alignment(lowering, decl) : decl_align(decl);
    symbol->is_constant = is_never_written(decl->type);
    if (decl->is_defined && decl->initializer)
        symbol->size = decl->initializer->size;
    else if (defines_symbol(decl))
        symbol->size = decl->type->size;
}

static void describe_function(Lowering *lowering, const Decl *decl, IrSymbol *symbol) {
    symbol->traits |= traits_of_attributes(decl->attributes);
    if (decl->type->attributes)
        symbol->traits |= traits_of_attributes(decl->type->attributes);
    if (decl->is_inline)
        symbol->traits |= IR_INLINE_HINT;
    symbol->alignment = MAX(symbol->alignment, decl->attributes->align);
    if (decl->builtin && is_standard_function(decl))
        symbol->traits |= IR_STANDARD;
    if (!defines_symbol(decl))
        return;
    symbol->is_never_cloned |= has_attribute(decl->attributes, ATTRIBUTE_NO_CLONE);
    symbol->is_never_folded |= has_attribute(decl->attributes, ATTRIBUTE_NO_FOLDING);
    // What `noipa` forbids is just what a caller that cannot be seen rules out.
    symbol->is_kept |=
        lowering->context->options.keep_unused_functions || has_attribute(decl->attributes, ATTRIBUTE_NO_IPA);
}

static void describe_symbol(Lowering *lowering, const Decl *decl, IrSymbol *symbol) {
    const Attributes *attributes = decl->attributes;
    symbol->linkage = linkage_of(lowering, decl, symbol);
    if (decl->linkage == DECL_EXTERNAL && has_attribute(attributes, ATTRIBUTE_VISIBILITY))
        symbol->visibility = attributes->visibility;
    else if (decl->linkage == DECL_EXTERNAL && defines_symbol(decl))
        symbol->visibility = lowering->context->options.visibility;
    if (defines_symbol(decl)) {
        symbol->section = attributes->rare->section;
        symbol->is_kept |= has_attribute(attributes, ATTRIBUTE_USED) || has_attribute(attributes, ATTRIBUTE_RETAIN);
        symbol->is_kept |= decl->linkage == DECL_EXTERNAL && has_attribute(attributes, ATTRIBUTE_EXTERNALLY_VISIBLE);
    }
    if (decl->kind == DECL_FUNCTION)
        describe_function(lowering, decl, symbol);
    else
        describe_object(lowering, decl, symbol);
}

static IrSymbol *find_symbol(Lowering *lowering, const Decl *decl) {
    IrModule *module = lowering->module;
    IrSymbolKind kind = decl->kind == DECL_FUNCTION ? IR_FUNCTION : IR_OBJECT;
    const RareAttributes *rare = decl->attributes->rare;
    if (is_weak_reference(decl)) {
        uint32_t old_count = module->symbols.count;
        IrSymbol *target = ir_symbol(module, intern_string(lowering->context, rare->alias), kind);
        if (target->index >= old_count)
            target->linkage = IR_WEAK;
        return target;
    }
    if (decl->linkage == DECL_NO_LINKAGE && !rare->asm_name)
        return ir_unique_symbol(module, decl->name ? decl->name->text : "literal", kind, IR_INTERNAL);
    const char *text = assembler_name(decl);
    IrSymbol *symbol =
        ir_symbol(module, text == decl->name->text ? decl->name : intern_string(lowering->context, text), kind);
    if (decl->linkage == DECL_NO_LINKAGE)
        symbol->linkage = IR_INTERNAL;
    return symbol;
}

IrSymbol *create_symbol(Lowering *lowering, Decl *decl) {
    IrSymbol *symbol = find_symbol(lowering, decl);
    decl->index = symbol->index + 1;
    if (!symbol->location)
        symbol->location = decl->location;
    describe_symbol(lowering, decl, symbol);
    VEC_PUSH(&lowering->context->arena, lowering->named, decl);
    bool may_inline =
        lowering->context->options.code.level > 0 || has_attribute(decl->attributes, ATTRIBUTE_ALWAYS_INLINE);
    if (decl->kind == DECL_FUNCTION && (may_inline || !decl->is_inline_only))
        require_definition(lowering->parser, decl);
    return symbol;
}

IrSymbol *symbol_for_string(Lowering *lowering, StringLiteral *string) {
    if (!string->index)
        string->index = ir_literal(lowering->module, string->bytes, string->size, string->element_size)->index + 1;
    return lowering->module->symbols.items[string->index - 1];
}

IrSymbol *symbol_for_label(Lowering *lowering, const Label *label) {
    MapValue *entry = map_slot(&lowering->context->arena, &lowering->label_symbols, pointer_key(label));
    if (!entry->pointer)
        entry->pointer = ir_unique_symbol(lowering->module, "label", IR_LABEL, IR_PRIVATE);
    return entry->pointer;
}

bool claim_symbol(Lowering *lowering, const Decl *decl, IrSymbol *symbol) {
    if (symbol->is_defined && decl->is_inline_only)
        return false;
    if (symbol->is_defined && symbol->linkage != IR_INLINE_ONLY) {
        error_at(lowering->context, decl->location, "symbol '%s' is already defined", symbol->name->text);
        note_at(lowering->context, symbol->location, "previous definition here");
        return false;
    }
    if (symbol->function)
        ir_function_free(symbol->function);
    symbol->kind = decl->kind == DECL_FUNCTION ? IR_FUNCTION : IR_OBJECT;
    symbol->location = decl->location;
    describe_symbol(lowering, decl, symbol);
    if (decl->is_inline_only)
        symbol->linkage = IR_INLINE_ONLY;
    ir_define(lowering->module, symbol);
    return true;
}

static IrRelocation relocation_for(Lowering *lowering, const InitItem *item) {
    const Address *address = item->address;
    IrRelocation relocation = {.offset = item->offset, .addend = address->offset, .size = (uint8_t)item->size};
    if (address->base == BASE_DECL)
        relocation.symbol = symbol_for(lowering, address->decl);
    else if (address->base == BASE_STRING)
        relocation.symbol = symbol_for_string(lowering, address->string);
    else
        relocation.symbol = symbol_for_label(lowering, address->label);
    if (address->minus_label)
        relocation.minus = symbol_for_label(lowering, address->minus_label);
    return relocation;
}

void define_object(Lowering *lowering, Decl *object) {
    IrSymbol *symbol = symbol_for(lowering, object);
    if (!claim_symbol(lowering, object, symbol) || !object->initializer)
        return;
    const Initializer *initializer = object->initializer;
    for (const InitItem *item = initializer->items; item < initializer->items + initializer->count; item++) {
        if (item->kind == INIT_ADDRESS)
            VEC_PUSH(lowering->module->arena, symbol->data.relocations, relocation_for(lowering, item));
        else
            VEC_PUSH(lowering->module->arena, symbol->data.chunks,
                     (IrChunk){item->offset, item->size, (uint8_t *)item->bytes});
    }
}

void define_alias(Lowering *lowering, Decl *alias) {
    IrSymbol *symbol = symbol_for(lowering, alias);
    if (!claim_symbol(lowering, alias, symbol))
        return;
    symbol->alias =
        ir_symbol(lowering->module, intern_string(lowering->context, alias->attributes->rare->alias), symbol->kind);
    symbol->alias->is_aliased = true;
    symbol->is_ifunc = has_attribute(alias->attributes, ATTRIBUTE_IFUNC);
}

static void check_alias(Lowering *lowering, const IrSymbol *symbol) {
    const IrSymbol *target = symbol->alias;
    for (uint32_t steps = 0; target->alias && steps < lowering->module->definitions.count; steps++)
        target = target->alias;
    if (target->alias)
        error_at(lowering->context, symbol->location, "'%s' is part of a cycle of aliases", symbol->name->text);
    else if (!target->is_defined || target->linkage == IR_INLINE_ONLY)
        error_at(lowering->context, symbol->location, "'%s' is an alias of '%s', which this file does not define",
                 symbol->name->text, target->name->text);
}

static void add_startup(Lowering *lowering, Decl *function, uint32_t priority, bool is_destructor) {
    IrStartup startup = {symbol_for(lowering, function), priority, is_destructor};
    if (priority == DEFAULT_INIT_PRIORITY)
        startup.priority = IR_DEFAULT_PRIORITY;
    VEC_PUSH(lowering->module->arena, lowering->module->startups, startup);
}

static void define_version(Lowering *lowering, const Decl *decl, IrSymbol *symbol, const char *version) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.@$";
    const char *name = symbol->name->text;
    if (version[strspn(version, allowed)] || name[strspn(name, allowed)] || !strchr(version, '@')) {
        error_at(lowering->context, decl->location, "the argument of 'symver' must have the form \"name@version\"");
        return;
    }
    symbol->is_kept = true;
    VEC_PUSH(lowering->module->arena, lowering->module->assembly,
             arena_format(lowering->module->arena, ".symver %s, %s", name, version));
}

static void forbid_calls(Lowering *lowering, const Decl *decl, IrSymbol *symbol) {
    const RareAttributes *rare = decl->attributes->rare;
    IrForbidden forbidden = {symbol, decl->name->text, rare->call_message,
                             has_attribute(decl->attributes, ATTRIBUTE_ERROR), rare->asm_name != NULL};
    VEC_PUSH(lowering->module->arena, lowering->module->forbidden, forbidden);
}

// A declaration that follows the first use may have given it another name.
static void follow_renaming(Lowering *lowering, const Decl *decl, IrSymbol *symbol) {
    const RareAttributes *rare = decl->attributes->rare;
    const char *text = is_weak_reference(decl) ? rare->alias : rare->asm_name;
    Name *name = text ? intern_string(lowering->context, text) : symbol->name;
    if (name == symbol->name)
        return;
    if (name->symbol) {
        error_at(lowering->context, decl->location, "'%s' is renamed after its first use to '%s', which is in use too",
                 decl->name->text, text);
        return;
    }
    symbol->name->symbol = NULL;
    symbol->name = name;
    name->symbol = symbol;
    if (is_weak_reference(decl))
        symbol->linkage = IR_WEAK;
}

void finish_symbols(Lowering *lowering) {
    VEC_EACH (Decl *, named, lowering->named) {
        IrSymbol *symbol = symbol_for(lowering, *named);
        follow_renaming(lowering, *named, symbol);
        describe_symbol(lowering, *named, symbol);
        if ((*named)->attributes->rare->call_message)
            forbid_calls(lowering, *named, symbol);
        if (!defines_symbol(*named))
            continue;
        const SymbolVersion *version = (*named)->attributes->rare->symbol_versions;
        for (; version; version = version->next)
            define_version(lowering, *named, symbol, version->text);
        if (symbol->alias)
            check_alias(lowering, symbol);
    }
    VEC_EACH (Decl *, function, lowering->functions) {
        const Attributes *attributes = (*function)->attributes;
        if (has_attribute(attributes, ATTRIBUTE_CONSTRUCTOR))
            add_startup(lowering, *function, attributes->rare->constructor_priority, false);
        if (has_attribute(attributes, ATTRIBUTE_DESTRUCTOR))
            add_startup(lowering, *function, attributes->rare->destructor_priority, true);
    }
}
