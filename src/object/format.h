// What the object writer knows of a target.
#pragma once

#include "support/base.h"

struct ObjectWriter;

typedef struct ObjectFormat {
    uint16_t elf_machine;
    uint32_t elf_flags;
    uint8_t pointer_size; // Also decides between 32-bit and 64-bit ELF.
    // ELF relocation types.
    uint16_t absolute32, absolute64, relative32;
    uint16_t thread_offset;           // For debug information; 0 if there is none.
    const char *thread_offset_suffix; // What asks the assembler for that.
    uint16_t call, local_call; // The first becomes the second if its target is local; 0 if calls need no such change.
    // If set, relocations have no field for an addend, and this adds it to the bytes that they complete.
    void (*write_addend)(uint8_t *place, unsigned type, int64_t addend);
    const char *comment;     // Starts a comment in assembly text.
    const char *code_marker; // The name of a symbol that tells tools where instructions start, if they need one.
    bool is_thumb;           // A function's address has its lowest bit set.
    // Writes what an object must say of itself, before all else. May be null.
    void (*describe_unit)(struct ObjectWriter *writer);
    uint8_t instruction_alignment;
    uint8_t function_alignment_log2; // Where speed matters.

    // Call-frame information. Registers have their DWARF numbers.
    uint8_t stack_pointer, return_address;
    uint8_t entry_frame_offset; // The frame's address less the stack pointer on entry: what the call pushed.

    // A jump to a label has a short form, with one signed byte of distance from its end, and a long one. Where all
    // jumps have one size, the target sees to it that they reach.
    uint8_t short_jump_size;
    void (*write_jump)(uint8_t *code, uint32_t kind, unsigned size, int64_t distance);
    // Completes a reference of kind REFER_RELATIVE, whose target is that far from `code`. If null, write_addend does.
    void (*write_distance)(uint8_t *code, int64_t distance);
    void (*write_nops)(uint8_t *code, size_t size);

    uint32_t protection_property; // The GNU property whose bits are a ControlFlowProtection.
} ObjectFormat;
