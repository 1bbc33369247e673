// Hands a finished function to the object writer.
#pragma once

#include "codegen/mir.h"
#include "object/writer.h"

typedef struct {
    ObjectWriter *writer;
    const MirFunction *function;
    IrSymbol **tables;           // The symbol of each of the function's jump tables.
    const struct Name *variable; // For -fverbose-asm: the one that the instruction in hand computes, or null.
} Emitter;

typedef struct {
    // Takes any operation that `finish` leaves, but call-frame information.
    void (*write_instruction)(Emitter *emitter, const MirInstr *instr);
    const uint16_t *dwarf_numbers; // By register.
} InstructionWriter;

void emit_function(ObjectWriter *writer, const MirFunction *function, const InstructionWriter *instructions);

static inline Label block_label(Block block) {
    return block - ENTRY_BLOCK + FIRST_FREE_LABEL;
}

// The symbol that the address is relative to; null if it is a block or nothing.
static inline const IrSymbol *emitter_symbol(const Emitter *emitter, MirAddress address) {
    if (address.kind == MIR_AT_SYMBOL)
        return emitter->writer->module->symbols.items[address.anchor];
    return address.kind == MIR_AT_TABLE ? emitter->tables[address.anchor] : NULL;
}

// For printers.

static inline void print_text(Emitter *emitter, const char *text) {
    buffer_add_string(emitter->writer->out, text);
}

static inline void print_number(Emitter *emitter, const char *before, int64_t number) {
    print_text(emitter, before);
    object_print_number(emitter->writer, number);
}

// The symbol or label that the address is relative to, and, under -fverbose-asm, a comment that names
// the variable there.
void emitter_print_anchor(Emitter *emitter, MirAddress address);
void emitter_print_variable_name(Emitter *emitter, MirAddress address);
