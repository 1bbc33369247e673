// The operations in which the two forms of output differ. Private to src/object/.
#pragma once

#include <elf.h>

#include "object/writer.h"
#include "support/context.h"

#define PRODUCER "hone " HONE_VERSION

// The address of the symbol, or else of the section's start, or else of a label of the latest function.
typedef struct {
    const IrSymbol *symbol;
    Section *section;
    Label label;
} Place;

// Data goes to the end of the writer's `section`.
typedef struct ObjectBackend {
    void (*begin)(ObjectWriter *writer);
    void (*finish)(ObjectWriter *writer);
    void (*identify)(ObjectWriter *writer, const char *producer);
    void (*switch_section)(ObjectWriter *writer);
    void (*align)(ObjectWriter *writer, uint32_t alignment);

    void (*define)(ObjectWriter *writer, const IrSymbol *symbol, uint64_t size);
    void (*define_common)(ObjectWriter *writer, const IrSymbol *symbol);
    void (*define_alias)(ObjectWriter *writer, const IrSymbol *symbol);

    void (*add_bytes)(ObjectWriter *writer, const void *bytes, size_t size);
    void (*add_zeros)(ObjectWriter *writer, uint64_t size);
    void (*add_integer)(ObjectWriter *writer, uint64_t value, unsigned size);
    void (*add_address)(ObjectWriter *writer, Place place, int64_t addend, unsigned size);
    void (*add_difference)(ObjectWriter *writer, Place place, Place minus, int64_t addend, unsigned size);

    void (*begin_function)(ObjectWriter *writer, unsigned alignment_log2);
    void (*end_function)(ObjectWriter *writer);
    void (*place_label)(ObjectWriter *writer, Label label);
    void (*place_code_symbol)(ObjectWriter *writer, IrSymbol *symbol);
    void (*align_code)(ObjectWriter *writer, unsigned alignment_log2, unsigned max_padding);
    void (*add_frame_rule)(ObjectWriter *writer, FrameRule rule);
    // Files are numbered in the order in which they are added. File 0, of version 5 only, has the working directory.
    void (*add_file)(ObjectWriter *writer, uint32_t file, const char *directory, const char *path);
    void (*add_line)(ObjectWriter *writer, LineRow row);
    // Four bytes: where the symbol lies in the thread-local block of the executable or library.
    void (*add_thread_offset)(ObjectWriter *writer, const IrSymbol *symbol);
} ObjectBackend;

// Each back end names its functions as the members are named.
#define BACKEND_OF_THIS_FILE \
    { \
        begin, finish, identify, switch_section, align, define, define_common, define_alias, add_bytes, add_zeros, \
            add_integer, add_address, add_difference, begin_function, end_function, place_label, place_code_symbol, \
            align_code, add_frame_rule, add_file, add_line, add_thread_offset \
    }

extern const ObjectBackend text_backend, binary_backend;

static inline Place at_symbol(const IrSymbol *symbol) {
    return (Place){.symbol = symbol};
}

static inline Place at_section(Section *section) {
    return (Place){.section = section};
}

static inline Place at_label(Label label) {
    return (Place){.label = label};
}

void enter_section(ObjectWriter *writer, Section *section);
// Returns the section.
Section *enter_standard_section(ObjectWriter *writer, SectionKind kind);
// With its zero byte.
void add_string(ObjectWriter *writer, const char *text);
// The table of calls and their handlers that libgcc's personality routine for C reads.
void add_call_sites(ObjectWriter *writer, const CallSite *sites, uint32_t count);

// Whether the symbol is invisible to other units.
static inline bool symbol_is_local(const IrSymbol *symbol) {
    return symbol->linkage == IR_INTERNAL || symbol->linkage == IR_PRIVATE;
}

static inline bool is_for_arm(const ObjectWriter *writer) {
    return writer->format->elf_machine == EM_ARM;
}

static inline bool unwinds(const ObjectWriter *writer) {
    return writer->context->options.unwind_tables || writer->context->options.exceptions;
}

static inline bool wants_arm_unwinding(const ObjectWriter *writer) {
    return unwinds(writer) && is_for_arm(writer);
}

// Whether call-frame information goes to .eh_frame, where the running program finds it.
static inline bool wants_unwind_tables(const ObjectWriter *writer) {
    return unwinds(writer) && !is_for_arm(writer);
}

// If not, it goes to .debug_frame or nowhere.
static inline bool wants_frame_rules(const ObjectWriter *writer) {
    return wants_unwind_tables(writer) || writer->debug;
}

// The module's objects, aliases and constructors.
void write_data(ObjectWriter *writer);
