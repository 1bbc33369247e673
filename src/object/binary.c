// The back end that fills sections with bytes and relocations, as `as` would from the text back end's output.
#include "object/binary.h"

#include "support/diagnostics.h"
#include "support/names.h"

static void begin(ObjectWriter *writer) {
    writer->binary = NEW(&writer->context->arena, Binary);
    if (writer->format->describe_unit)
        writer->format->describe_unit(writer);
}

static void identify(ObjectWriter *writer, const char *producer) {
    enter_standard_section(writer, SECTION_COMMENT);
    add_string(writer, producer);
}

// The bytes are kept by section, so there is nothing to switch.
static void switch_section(ObjectWriter *writer) {
    (void)writer;
}

static void add_bytes(ObjectWriter *writer, const void *bytes, size_t size) {
    buffer_add(&writer->section->bytes, bytes, size);
}

static void add_zeros(ObjectWriter *writer, uint64_t size) {
    if (writer->section->type == SHT_NOBITS)
        writer->section->zero_size += size;
    else
        buffer_add_repeated(&writer->section->bytes, 0, size);
}

static void add_integer(ObjectWriter *writer, uint64_t value, unsigned size) {
    Buffer *bytes = &writer->section->bytes;
    store_integer(buffer_reserve(bytes, sizeof value), value, sizeof value);
    bytes->size += size;
}

static void align(ObjectWriter *writer, uint32_t alignment) {
    Section *section = writer->section;
    uint64_t padding = align_up(section_size(section), alignment) - section_size(section);
    section->alignment = MAX(section->alignment, alignment);
    if (padding == 0)
        return;
    add_zeros(writer, padding);
    if (section->flags & SHF_EXECINSTR && section->type != SHT_NOBITS)
        writer->format->write_nops((uint8_t *)section->bytes.bytes + section->bytes.size - padding, padding);
}

static void place_symbol(ObjectWriter *writer, const IrSymbol *symbol, uint64_t offset, uint64_t size) {
    Placement *placement = object_placement(writer, symbol);
    placement->section = writer->section;
    placement->offset = offset;
    placement->size = size;
}

static void define(ObjectWriter *writer, const IrSymbol *symbol, uint64_t size) {
    place_symbol(writer, symbol, section_size(writer->section), size);
}

// ELF keeps a common symbol's alignment in place of its offset.
static void define_common(ObjectWriter *writer, const IrSymbol *symbol) {
    *object_placement(writer, symbol) =
        (Placement){.offset = symbol->alignment, .size = symbol->size, .is_referenced = true};
}

static void define_alias(ObjectWriter *writer, const IrSymbol *symbol) {
    const IrSymbol *target = symbol->alias;
    for (uint32_t steps = 0; target->alias && steps < writer->module->symbols.count; steps++)
        target = target->alias;
    Placement placement = *object_placement(writer, target);
    if (!placement.section)
        error_at(writer->context, symbol->location, "'%s' is an alias of '%s', which this unit does not define",
                 symbol->name->text, target->name->text);
    // `as` takes a function that names data for code of the current set.
    placement.is_thumb |= symbol->kind == IR_FUNCTION && target->kind != IR_FUNCTION && writer->format->is_thumb;
    *object_placement(writer, symbol) = placement;
}

static Address address_of(const ObjectWriter *writer, Place place, int64_t addend) {
    if (place.symbol || place.section)
        return (Address){place.symbol, place.section, addend};
    Address address = writer->binary->function_start;
    address.offset += code_label_offset(&writer->code, place.label) + addend;
    return address;
}

void relocate(ObjectWriter *writer, Section *section, uint64_t offset, Address address, unsigned type,
              ReferenceKind kind) {
    if (address.symbol)
        object_placement(writer, address.symbol)->is_referenced = true;
    VEC_PUSH(&writer->context->arena, section->relocations,
             (Relocation){offset, address.offset, address.symbol, address.section, (uint16_t)type, (uint8_t)kind});
}

void add_absolute_address(ObjectWriter *writer, Address address, unsigned size) {
    unsigned type = size == 8 ? writer->format->absolute64 : writer->format->absolute32;
    relocate(writer, writer->section, writer->section->bytes.size, address, type, REFER_ABSOLUTE);
    add_integer(writer, 0, size);
}

void add_relative_address(ObjectWriter *writer, Address address) {
    relocate(writer, writer->section, writer->section->bytes.size, address, writer->format->relative32, REFER_RELATIVE);
    add_integer(writer, 0, 4);
}

static void add_address(ObjectWriter *writer, Place place, int64_t addend, unsigned size) {
    add_absolute_address(writer, address_of(writer, place, addend), size);
}

// The section is null if the symbol has no place yet.
static Address relative_to_section(ObjectWriter *writer, Address address) {
    if (!address.symbol)
        return address;
    const Placement *placement = object_placement(writer, address.symbol);
    return (Address){NULL, placement->section, address.offset + (int64_t)placement->offset};
}

static bool resolve_difference(ObjectWriter *writer, const Difference *difference) {
    Address address = relative_to_section(writer, difference->address);
    Address minus = relative_to_section(writer, difference->minus);
    Section *section = difference->section;
    if (!address.section || !minus.section)
        return false;
    if (address.section == minus.section) {
        store_integer(section->bytes.bytes + difference->offset, (uint64_t)(address.offset - minus.offset),
                      difference->size);
        return true;
    }
    if (minus.section != section || difference->size != 4)
        return false;
    address.offset += (int64_t)difference->offset - minus.offset;
    relocate(writer, section, difference->offset, address, writer->format->relative32, REFER_RELATIVE);
    return true;
}

static void add_difference(ObjectWriter *writer, Place place, Place minus, int64_t addend, unsigned size) {
    Difference difference = {writer->section, writer->section->bytes.size, address_of(writer, place, addend),
                             address_of(writer, minus, 0), size};
    add_integer(writer, 0, size);
    if (!resolve_difference(writer, &difference))
        VEC_PUSH(&writer->context->arena, writer->binary->differences, difference);
}

static void place_label(ObjectWriter *writer, Label label) {
    Code *code = &writer->code;
    VEC_RESERVE(code->arena, code->labels, writer->label_count);
    code->labels.count = writer->label_count;
    code->labels.items[label] = code_position(code);
}

static void place_code_symbol(ObjectWriter *writer, IrSymbol *symbol) {
    Code *code = &writer->code;
    VEC_PUSH(code->arena, code->symbols, (CodeSymbol){code_position(code), symbol});
}

static void align_code(ObjectWriter *writer, unsigned alignment_log2, unsigned max_padding) {
    Code *code = &writer->code;
    writer->section->alignment = MAX(writer->section->alignment, 1u << alignment_log2);
    VEC_PUSH(code->arena, code->gaps,
             (CodeGap){.offset = (uint32_t)code->bytes.size,
                       .max_padding = max_padding,
                       .alignment_log2 = (uint8_t)alignment_log2});
}

static void add_frame_rule(ObjectWriter *writer, FrameRule rule) {
    Code *code = &writer->code;
    VEC_PUSH(code->arena, code->frame_rules, (CodeFrameRule){code_position(code), rule});
}

// The line table takes the files from the debug information's list at the end.
static void add_file(ObjectWriter *writer, uint32_t file, const char *directory, const char *path) {
    (void)writer;
    (void)file;
    (void)directory;
    (void)path;
}

static void add_line(ObjectWriter *writer, LineRow row) {
    Code *code = &writer->code;
    VEC_PUSH(code->arena, code->lines, (CodeLine){code_position(code), row});
}

static void add_thread_offset(ObjectWriter *writer, const IrSymbol *symbol) {
    relocate(writer, writer->section, writer->section->bytes.size, (Address){.symbol = symbol},
             writer->format->thread_offset, REFER_BY_SYMBOL);
    add_integer(writer, 0, 4);
}

static void begin_function(ObjectWriter *writer, unsigned alignment_log2) {
    writer->binary->function_alignment = 1u << alignment_log2;
    code_clear(&writer->code);
    place_label(writer, LABEL_START);
}

static void end_function(ObjectWriter *writer) {
    Code *code = &writer->code;
    Section *section = writer->section;
    uint32_t alignment = writer->binary->function_alignment;
    place_label(writer, LABEL_END);
    uint32_t size = code_lay_out(code, writer->format, &section->history, section->bytes.size, alignment);
    align(writer, alignment);
    uint64_t start = section->bytes.size;
    code_copy(code, writer->format, (uint8_t *)buffer_reserve(&section->bytes, size));
    section->bytes.size += size;
    writer->binary->function_start = (Address){NULL, section, (int64_t)start};
    writer->binary->function_size = size;

    place_symbol(writer, writer->function, start, size);
    VEC_EACH (CodeSymbol, placed, code->symbols)
        place_symbol(writer, placed->symbol, start + code_offset(code, placed->position), 0);
    VEC_EACH (CodeReference, reference, code->references) {
        Place place = {.symbol = reference->symbol, .label = reference->label};
        int64_t offset = code_offset(code, reference->position);
        int64_t addend =
            reference->addend + (reference->origin ? offset - code_label_offset(code, reference->origin) : 0);
        relocate(writer, section, start + (uint64_t)offset, address_of(writer, place, addend), reference->type,
                 reference->kind);
    }
    VEC_EACH (CodeMark, mark, code->marks)
        if (!section->marks.count || strcmp(VEC_LAST(section->marks).name, mark->name) != 0)
            VEC_PUSH(code->arena, section->marks, (SectionMark){start + code_offset(code, mark->position), mark->name});
    if (wants_frame_rules(writer))
        write_frame_entry(writer);
}

// Only its symbol tells the linker which instruction set an ARM function is in. Within a section, a call to the other
// set becomes one that changes it.
static bool needs_function_symbol(const Section *section, Relocation *relocation, const Placement *placement) {
    if (placement->section == section && relocation->type == (placement->is_thumb ? R_ARM_CALL : R_ARM_THM_PC22)) {
        relocation->type = placement->is_thumb ? R_ARM_XPC25 : R_ARM_THM_XPC22;
        return false;
    }
    bool is_from_thumb = relocation->type == R_ARM_THM_PC22 || relocation->type == R_ARM_THM_JUMP24;
    bool is_from_arm =
        relocation->type == R_ARM_CALL || relocation->type == R_ARM_JUMP24 || relocation->type == R_ARM_REL32;
    return placement->section != section || !(placement->is_thumb ? is_from_thumb : is_from_arm);
}

// A reference to a local symbol becomes one to its section, which keeps the symbol table small. The linker moves the
// entries of a mergeable section, so there it must know which one is meant unless the address alone tells.
static void simplify_relocation(ObjectWriter *writer, const Section *section, Relocation *relocation) {
    const IrSymbol *symbol = relocation->symbol;
    bool is_near_jump = false;
    if (relocation->kind == REFER_BY_JUMP) {
        relocation->kind = REFER_RELATIVE;
        is_near_jump = object_placement(writer, symbol)->section == section && symbol->linkage != IR_WEAK &&
                       ir_binds_locally(writer->module, symbol);
    }
    if (!symbol || !(symbol_is_local(symbol) || is_near_jump) || symbol->is_ifunc ||
        relocation->kind == REFER_BY_SYMBOL)
        return;
    const Placement *placement = object_placement(writer, symbol);
    if (!placement->section ||
        (is_for_arm(writer) && symbol->kind == IR_FUNCTION && needs_function_symbol(section, relocation, placement)))
        return;
    if (placement->section->flags & SHF_MERGE && (relocation->addend || relocation->kind != REFER_ABSOLUTE))
        return;
    relocation->symbol = NULL;
    relocation->target = placement->section;
    relocation->addend += (int64_t)placement->offset;
    if (relocation->type == writer->format->call)
        relocation->type = writer->format->local_call;
}

static void resolve_relocations(ObjectWriter *writer, Section *section) {
    uint32_t kept = 0;
    VEC_EACH (Relocation, relocation, section->relocations) {
        simplify_relocation(writer, section, relocation);
        uint8_t *place = (uint8_t *)section->bytes.bytes + relocation->offset;
        int64_t distance = relocation->addend - (int64_t)relocation->offset;
        if (relocation->target != section || relocation->kind != REFER_RELATIVE)
            section->relocations.items[kept++] = *relocation;
        else if (writer->format->write_distance)
            writer->format->write_distance(place, distance);
        else
            writer->format->write_addend(place, relocation->type, distance);
    }
    section->relocations.count = kept;
}

static void finish(ObjectWriter *writer) {
    finish_frames(writer);
    VEC_EACH (Difference, difference, writer->binary->differences)
        if (!resolve_difference(writer, difference))
            error_at(writer->context, difference->address.symbol->location,
                     "cannot subtract the addresses of labels in different sections");
    VEC_EACH (Section *, section, writer->sections.used) {
        writer->section = *section;
        if (is_for_arm(writer) && (*section)->flags & SHF_EXECINSTR) // As its `as` does.
            align(writer, MIN((*section)->alignment, 4));
        resolve_relocations(writer, *section);
    }
    write_elf_file(writer);
}

const ObjectBackend binary_backend = BACKEND_OF_THIS_FILE;
