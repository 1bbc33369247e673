// Writes a module as an ELF object or as assembly text from which `as` makes the same object.
//
// What goes where is decided once, in terms of the few operations below; a back end (object/backend.h) turns those
// into bytes or directives. Only instructions are written twice, by the target: into `code` or as text.
#pragma once

#include "ir/module.h"
#include "object/code.h"
#include "object/format.h"
#include "object/function_debug.h"
#include "object/sections.h"

// What the writer has learnt of a symbol.
typedef struct {
    uint64_t offset, size;
    Section *section;    // Null until it is placed.
    uint32_t elf_number; // Its place in the symbol table.
    bool is_referenced;
    bool is_thumb;
} Placement;

typedef struct ObjectWriter {
    Context *context;
    IrModule *module;
    const ObjectFormat *format;
    const struct ObjectBackend *backend;
    bool as_text;
    Buffer *out;

    Sections sections;
    Section *section;          // The one being written.
    VEC(Placement) placements; // By symbol index.

    // The function that was begun last. Its labels can be referred to until the next one begins.
    IrSymbol *function;
    IrSymbol *cleanups; // Its table of calls and their handlers, if it has one.
    uint32_t label_count;
    Code code;

    IrSymbol *personality;      // Holds the address of the routine that reads such tables.
    struct Binary *binary;      // Null for text.
    struct DebugInfo *debug;    // Null without -g.
    bool is_between_statements; // In text: what the latest row of the line table said.
} ObjectWriter;

// The result is appended to `out`.
ObjectWriter *object_writer_new(IrModule *module, const ObjectFormat *format, bool as_text, Buffer *out);
// Writes all but the functions: the objects that are live or referred to, aliases, constructors, tables.
void object_writer_finish(ObjectWriter *writer);

// Gives small objects their `page_leader`. To be called before any function is written.
void object_group_by_page(ObjectWriter *writer);

// Labels below `label_count` are the caller's to place, but for the function's start and end.
void object_begin_function(ObjectWriter *writer, IrSymbol *function, uint32_t label_count, bool has_cleanups);
// `description` is null if the function has no debug information.
void object_end_function(ObjectWriter *writer, const FunctionDebug *description);

// A call that has a handler.
typedef struct {
    Label start, end, handler;
} CallSite;

// These two follow object_end_function. A jump table has a 32-bit offset from the table for each target.
void object_write_jump_table(ObjectWriter *writer, IrSymbol *table, const Label *targets, uint32_t count);
void object_write_cleanups(ObjectWriter *writer, const CallSite *sites, uint32_t count);

Label object_new_label(ObjectWriter *writer);
void object_place_label(ObjectWriter *writer, Label label);
// Places a symbol of kind IR_LABEL.
void object_place_code_symbol(ObjectWriter *writer, IrSymbol *symbol);
// Pads with nops, unless it takes more than `max_padding` bytes.
void object_align_code(ObjectWriter *writer, unsigned alignment_log2, unsigned max_padding);
void object_add_frame_rule(ObjectWriter *writer, FrameRule rule);
// For a function with debug information: where the instructions that follow come from.
void object_add_source_row(ObjectWriter *writer, SourceRow row);
// Whether debug information may name the symbol's address: that must not add to what the linker has to find.
bool object_defines_or_shares(ObjectWriter *writer, const IrSymbol *symbol);

void object_grow_placements(ObjectWriter *writer);

// Symbols are made until the very end, so the pointer is good only until the next call.
static inline Placement *object_placement(ObjectWriter *writer, const IrSymbol *symbol) {
    if (UNLIKELY(symbol->index >= writer->placements.count))
        object_grow_placements(writer);
    return &writer->placements.items[symbol->index];
}

// For those who print instructions; all append to the writer's `out`.
void object_print_symbol(ObjectWriter *writer, const IrSymbol *symbol);
void object_print_label(ObjectWriter *writer, Label label);
void object_print_number(ObjectWriter *writer, int64_t number);
// With its sign, and nothing for zero.
void object_print_addend(ObjectWriter *writer, int64_t addend);
