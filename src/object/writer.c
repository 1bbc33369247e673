// The part of writing an object that is the same for bytes and for text: functions, their tables, and the notes.
#include <elf.h>

#include "ir/function.h"
#include "object/backend.h"
#include "object/debug.h"
#include "object/dwarf.h"
#include "target/target.h"

ObjectWriter *object_writer_new(IrModule *module, const ObjectFormat *format, bool as_text, Buffer *out) {
    Context *context = module->context;
    ObjectWriter *writer = NEW(&context->arena, ObjectWriter);
    writer->context = context;
    writer->module = module;
    writer->format = format;
    writer->backend = as_text ? &text_backend : &binary_backend;
    writer->as_text = as_text;
    writer->out = out;
    writer->code.arena = &context->arena;
    writer->code.bytes.heap = &context->heap;
    sections_init(&writer->sections, module);
    writer->debug = debug_info_new(writer);
    writer->backend->begin(writer);
    return writer;
}

void object_grow_placements(ObjectWriter *writer) {
    uint32_t known = writer->placements.count;
    uint32_t count = writer->module->symbols.count;
    VEC_RESERVE(&writer->context->arena, writer->placements, count);
    memset(writer->placements.items + known, 0, (count - known) * sizeof(Placement));
    writer->placements.count = count;
}

void enter_section(ObjectWriter *writer, Section *section) {
    if (section == writer->section)
        return;
    if (!section->is_used)
        VEC_PUSH(&writer->context->arena, writer->sections.used, section);
    section->is_used = true;
    writer->section = section;
    writer->backend->switch_section(writer);
}

Section *enter_standard_section(ObjectWriter *writer, SectionKind kind) {
    enter_section(writer, standard_section(&writer->sections, kind));
    return writer->section;
}

void add_string(ObjectWriter *writer, const char *text) {
    writer->backend->add_bytes(writer, text, strlen(text) + 1);
}

static void add_uleb128(ObjectWriter *writer, uint64_t value) {
    uint8_t bytes[LEB128_MAX_SIZE];
    writer->backend->add_bytes(writer, bytes, encode_uleb128(bytes, value));
}

// A private symbol for a place in a table.
static IrSymbol *new_marker(ObjectWriter *writer, const char *stem) {
    return ir_unique_symbol(writer->module, stem, IR_OBJECT, IR_PRIVATE);
}

// Unwind tables are read-only, so they name libgcc's routine through a pointer that the loader can set.
static IrSymbol *define_personality(ObjectWriter *writer) {
    IrSymbol *pointer = new_marker(writer, "personality");
    IrRelocation address = {.symbol = ir_runtime_function(writer->module, "__gcc_personality_v0"),
                            .size = writer->format->pointer_size};
    VEC_PUSH(writer->module->arena, pointer->data.relocations, address);
    pointer->size = address.size;
    pointer->alignment = address.size;
    pointer->is_constant = true;
    pointer->is_live = true;
    pointer->is_defined = true;
    return pointer;
}

static unsigned function_alignment_log2(const ObjectWriter *writer, const IrSymbol *symbol) {
    const CodeOptions *options = &symbol->function->options;
    bool wants_speed = options->goal != GOAL_SIZE && !(symbol->traits & IR_COLD);
    if (symbol->alignment)
        return floor_log2(symbol->alignment);
    return wants_speed ? writer->format->function_alignment_log2 : 0;
}

void object_begin_function(ObjectWriter *writer, IrSymbol *function, uint32_t label_count, bool has_cleanups) {
    writer->function = function;
    writer->label_count = label_count;
    writer->cleanups = has_cleanups ? new_marker(writer, "cleanups") : NULL;
    if (has_cleanups && !writer->personality)
        writer->personality = define_personality(writer);
    enter_section(writer, function_section(&writer->sections, function));
    object_placement(writer, function)->is_thumb = writer->format->is_thumb;
    unsigned least = floor_log2(writer->format->instruction_alignment);
    writer->backend->begin_function(writer, MAX(function_alignment_log2(writer, function), least));
    if (writer->debug)
        debug_begin_function(writer);
}

void object_end_function(ObjectWriter *writer, const FunctionDebug *description) {
    writer->backend->end_function(writer);
    if (writer->debug)
        debug_end_function(writer, description);
}

void object_write_jump_table(ObjectWriter *writer, IrSymbol *table, const Label *targets, uint32_t count) {
    enter_section(writer, companion_section(&writer->sections, SECTION_RODATA, writer->function));
    writer->backend->align(writer, 4);
    writer->backend->define(writer, table, 0);
    for (uint32_t i = 0; i < count; i++)
        writer->backend->add_difference(writer, at_label(targets[i]), at_symbol(table), 0, 4);
}

// The routine unwinds through a call that is not listed.
void add_call_sites(ObjectWriter *writer, const CallSite *sites, uint32_t count) {
    // Handlers are relative to the function, and there is no table of types.
    static const uint8_t header[] = {DW_EH_PE_omit, DW_EH_PE_omit, DW_EH_PE_udata4};
    enum { SITE_SIZE = 3 * 4 + 1, NO_ACTION = 0 };
    const ObjectBackend *backend = writer->backend;
    backend->add_bytes(writer, header, sizeof header);
    add_uleb128(writer, (uint64_t)count * SITE_SIZE);
    for (const CallSite *site = sites; site < sites + count; site++) {
        backend->add_difference(writer, at_label(site->start), at_label(LABEL_START), 0, 4);
        backend->add_difference(writer, at_label(site->end), at_label(site->start), 0, 4);
        backend->add_difference(writer, at_label(site->handler), at_label(LABEL_START), 0, 4);
        backend->add_integer(writer, NO_ACTION, 1);
    }
}

void object_write_cleanups(ObjectWriter *writer, const CallSite *sites, uint32_t count) {
    enter_section(writer, companion_section(&writer->sections, SECTION_CLEANUPS, writer->function));
    writer->backend->define(writer, writer->cleanups, 0);
    add_call_sites(writer, sites, count);
}

Label object_new_label(ObjectWriter *writer) {
    return writer->label_count++;
}

void object_place_label(ObjectWriter *writer, Label label) {
    writer->backend->place_label(writer, label);
}

void object_place_code_symbol(ObjectWriter *writer, IrSymbol *symbol) {
    object_placement(writer, symbol)->section = writer->section;
    writer->backend->place_code_symbol(writer, symbol);
}

void object_align_code(ObjectWriter *writer, unsigned alignment_log2, unsigned max_padding) {
    if (alignment_log2)
        writer->backend->align_code(writer, alignment_log2, max_padding);
}

void object_add_frame_rule(ObjectWriter *writer, FrameRule rule) {
    if (wants_frame_rules(writer))
        writer->backend->add_frame_rule(writer, rule);
}

// The linker marks a program as protected only if every one of its objects says that it is.
static void write_protection_note(ObjectWriter *writer, ControlFlowProtection protection) {
    const ObjectBackend *backend = writer->backend;
    unsigned alignment = writer->format->pointer_size;
    enter_standard_section(writer, SECTION_PROPERTY_NOTE);
    backend->align(writer, alignment);
    backend->add_integer(writer, sizeof ELF_NOTE_GNU, 4);
    backend->add_integer(writer, align_up(3 * sizeof(uint32_t), alignment), 4);
    backend->add_integer(writer, NT_GNU_PROPERTY_TYPE_0, 4);
    add_string(writer, ELF_NOTE_GNU);
    backend->add_integer(writer, writer->format->protection_property, 4);
    backend->add_integer(writer, sizeof(uint32_t), 4);
    backend->add_integer(writer, protection, 4);
    backend->align(writer, alignment);
}

void object_writer_finish(ObjectWriter *writer) {
    const Options *options = &writer->context->options;
    write_data(writer);
    if (writer->debug)
        debug_finish(writer);
    if (options->ident)
        writer->backend->identify(writer, PRODUCER);
    if (options->code.cf_protection)
        write_protection_note(writer, options->code.cf_protection);
    // Without this empty section, the linker would make the stack executable.
    if (!writer->context->target->is_bare)
        enter_standard_section(writer, SECTION_STACK_NOTE);
    writer->backend->finish(writer);
}
