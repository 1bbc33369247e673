// Relocation, in two walks. The first finds the slots and stubs that are needed, and how near the image must be to
// what it addresses directly; the second, once addresses are known, writes. Both follow the processor's table.
//
// A call that leaves the image goes through a stub, which jumps through a slot. The stub of an indirect function also
// serves as its address.
#include <sys/auxv.h>

#include "loader/internal.h"

// The low addresses that code which is not position-independent can name.
#define LOW_ADDRESS_LIMIT ((uint64_t)1 << 31)

typedef struct {
    const InputSection *section;
    const RelocationRule *rule;
    LinkSymbol *symbol;
    uint64_t offset;
    int64_t addend;
} Reference;

static Reference read_reference(Loader *loader, const InputSection *section, uint32_t index) {
    const Processor *processor = loader->processor;
    const InputObject *object = section->object;
    const Elf64_Rela *relocation = &section->relocations[index];
    uint32_t type = (uint32_t)ELF64_R_TYPE(relocation->r_info);
    uint64_t number = ELF64_R_SYM(relocation->r_info);
    if (type >= processor->rule_count || processor->rules[type].target == TO_UNKNOWN)
        fatal_error(loader->context, NO_LOCATION, "%s: relocations of type %u cannot be loaded", object->name, type);
    const RelocationRule *rule = &processor->rules[type];
    uint64_t size = section->bytes ? section->header->sh_size : 0;
    if (number >= object->symbol_count || relocation->r_offset > size || rule->size > size - relocation->r_offset)
        refuse_damaged(loader, object->name);
    LinkSymbol *symbol = rule->target == TO_BLOCK_SLOT ? &loader->own_block : object->symbols[number];
    return (Reference){section, rule, symbol, relocation->r_offset, relocation->r_addend};
}

// Once for each symbol.
static void refuse_reference(Loader *loader, const Reference *reference, const char *before, const char *after) {
    LinkSymbol *symbol = reference->symbol;
    if (!symbol->is_reported)
        error_at(loader->context, NO_LOCATION, "%s: %s'%s'%s", reference->section->object->name, before, symbol->name,
                 after);
    symbol->is_reported = true;
}

// ---- Slots and stubs

static Slot *slot_for(Loader *loader, LinkSymbol *symbol, RelocationTarget kind, int64_t addend) {
    for (Slot *slot = symbol->slots; slot; slot = slot->next)
        if (slot->kind == kind && slot->addend == addend)
            return slot;
    Slot *slot = NEW(loader->arena, Slot);
    *slot = (Slot){symbol->slots, symbol, addend, loader->slot_words, (uint8_t)kind};
    loader->slot_words += slot_size(slot);
    VEC_PUSH(loader->arena, loader->slots, slot);
    return symbol->slots = slot;
}

static Slot *slot_of_reference(Loader *loader, const Reference *reference) {
    int64_t addend = loader->processor->slots_hold_addends ? reference->addend : 0;
    return slot_for(loader, reference->symbol, reference->rule->target, addend);
}

static Slot *block_offset_slot(Loader *loader) {
    return slot_for(loader, &loader->own_block, TO_THREAD_OFFSET_SLOT, 0);
}

static void need_stub(Loader *loader, LinkSymbol *symbol) {
    if (symbol->stub)
        return;
    VEC_PUSH(loader->arena, loader->stubs, slot_for(loader, symbol, TO_CALLEE, 0));
    symbol->stub = loader->stubs.count;
}

void fill_slots_and_stubs(Loader *loader) {
    VEC_EACH (Slot *, slot, loader->slots)
        if (!is_thread_slot(*slot))
            *slot_words(loader, *slot) = public_address(loader, (*slot)->symbol) + (uint64_t)(*slot)->addend;
    VEC_EACH (Slot *, slot, loader->stubs)
        loader->processor->write_stub((uint8_t *)(uintptr_t)stub_address(loader, (*slot)->symbol),
                                      slot_words(loader, *slot));
}

// An AArch64 resolver is told what the processor has; an x86-64 one takes no arguments.
void resolve_indirect_functions(Loader *loader) {
    VEC_EACH (Slot *, slot, loader->stubs) {
        if ((*slot)->symbol->type != STT_GNU_IFUNC)
            continue;
        const uint64_t has_second_argument = (uint64_t)1 << 62;
        const uint64_t features[] = {3 * sizeof(uint64_t), getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
        uint64_t (*resolver)(uint64_t, const uint64_t *) =
            (uint64_t(*)(uint64_t, const uint64_t *))(uintptr_t)symbol_address(loader, (*slot)->symbol);
        *slot_words(loader, *slot) = resolver(features[1] | has_second_argument, features);
    }
}

// ---- The first walk

static bool is_in_image(const LinkSymbol *symbol) {
    return symbol->section || symbol->is_of_layout;
}

static void keep_within_reach(Loader *loader, const Reference *reference) {
    const RelocationRule *rule = reference->rule;
    const LinkSymbol *symbol = reference->symbol;
    if (rule->base == FROM_ZERO && is_in_image(symbol)) {
        loader->highest = MIN(loader->highest, LOW_ADDRESS_LIMIT);
        loader->needs_low_addresses = true;
    } else if (rule->base != FROM_ZERO && !is_in_image(symbol)) {
        uint64_t reach = (uint64_t)1 << (rule->high - 1);
        uint64_t target = symbol->value + (uint64_t)reference->addend;
        loader->lowest = MAX(loader->lowest, target > reach ? target - reach : 0);
        loader->highest = MIN(loader->highest, target + reach);
    }
}

static bool is_for_thread_variable(RelocationTarget target) {
    return target == TO_BLOCK_OFFSET || target == TO_THREAD_OFFSET || target >= TO_THREAD_OFFSET_SLOT;
}

static void check_symbol(Loader *loader, const Reference *reference) {
    const LinkSymbol *symbol = reference->symbol;
    RelocationTarget target = reference->rule->target;
    if (symbol->state == LINK_UNDEFINED && symbol->is_needed)
        refuse_reference(loader, reference, "undefined reference to ", "");
    else if (target != TO_SIZE && is_for_thread_variable(target) != (symbol->type == STT_TLS))
        refuse_reference(loader, reference, "", " is thread-local in one place and not in another");
    else if ((target == TO_BLOCK_OFFSET || target == TO_THREAD_OFFSET) && !symbol->section)
        refuse_reference(loader, reference, "the TLS model does not allow ", " to be defined elsewhere");
    else if (symbol->section && !symbol->section->output)
        refuse_reference(loader, reference, "", " is in a section that is not loaded");
}

static void survey_reference(Loader *loader, const Reference *reference) {
    const RelocationRule *rule = reference->rule;
    LinkSymbol *symbol = reference->symbol;
    if (rule->target == TO_NOTHING)
        return;
    check_symbol(loader, reference);
    if (symbol->type == STT_GNU_IFUNC || (rule->target == TO_CALLEE && !is_in_image(symbol)))
        need_stub(loader, symbol);
    if (rule->target >= TO_ADDRESS_SLOT)
        slot_of_reference(loader, reference);
    else if (rule->target == TO_THREAD_OFFSET)
        block_offset_slot(loader);
    else if (rule->target == TO_SYMBOL && rule->check != CHECK_NOTHING)
        keep_within_reach(loader, reference);
}

void survey_relocations(Loader *loader) {
    VEC_EACH (OutputSection *, output, loader->outputs)
        VEC_EACH (InputSection *, section, (*output)->inputs)
            for (uint32_t i = 0; i < (*section)->relocation_count; i++) {
                Reference reference = read_reference(loader, *section, i);
                survey_reference(loader, &reference);
            }
    VEC_EACH (LinkSymbol *, symbol, loader->globals) {
        if ((*symbol)->type == STT_GNU_IFUNC)
            need_stub(loader, *symbol);
        if ((*symbol)->is_required && (*symbol)->state == LINK_UNDEFINED && !(*symbol)->is_reported)
            error_at(loader->context, NO_LOCATION, "undefined reference to '%s'", (*symbol)->name);
    }
}

// ---- The second walk

static uint64_t target_of(Loader *loader, const Reference *reference) {
    const LinkSymbol *symbol = reference->symbol;
    uint64_t addend = (uint64_t)reference->addend;
    switch (reference->rule->target) {
    case TO_SYMBOL:
        return public_address(loader, symbol) + addend;
    case TO_CALLEE:
        return (symbol->stub ? stub_address(loader, symbol) : symbol_address(loader, symbol)) + addend;
    case TO_SIZE:
        return symbol->size + addend;
    case TO_TABLE:
        return (uintptr_t)output_memory(loader, OUT_TABLE) + addend;
    case TO_BLOCK_OFFSET:
        return offset_in_block(symbol) + addend;
    case TO_THREAD_OFFSET:
        return *slot_words(loader, block_offset_slot(loader)) + offset_in_block(symbol) + addend;
    default: {
        const Slot *slot = slot_of_reference(loader, reference);
        return (uintptr_t)slot_words(loader, slot) + addend - (uint64_t)slot->addend;
    }
    }
}

static uint64_t from_base(const Loader *loader, RelocationBase base, uint64_t target, uint64_t place) {
    uint64_t table = (uintptr_t)output_memory(loader, OUT_TABLE);
    switch (base) {
    case FROM_PLACE:
        return target - place;
    case FROM_PAGE:
        return page_of(target) - page_of(place);
    case FROM_TABLE:
        return target - table;
    case FROM_TABLE_PAGE:
        return target - page_of(table);
    default:
        return target;
    }
}

void relocate_output(Loader *loader, const OutputSection *output) {
    VEC_EACH (InputSection *, section, output->inputs)
        for (uint32_t i = 0; i < (*section)->relocation_count; i++) {
            Reference reference = read_reference(loader, *section, i);
            if (reference.rule->target == TO_NOTHING)
                continue;
            uint8_t *place = (uint8_t *)section_memory(loader, *section) + reference.offset;
            uint64_t value = from_base(loader, reference.rule->base, target_of(loader, &reference), (uintptr_t)place);
            if (!write_field(reference.rule, place, value))
                refuse_reference(loader, &reference, "", " is out of the code's reach; recompile it with -fPIC");
        }
}
