// What the object writer knows of a target.
#pragma once

#include "support/base.h"

typedef struct ObjectFormat {
    uint16_t elf_machine;
    uint8_t pointer_size;
    // ELF relocation types.
    uint16_t absolute32, absolute64, relative32;
    const char *comment; // Starts a comment in assembly text.

    // Call-frame information. Registers have their DWARF numbers.
    uint8_t stack_pointer, return_address;
    uint8_t entry_frame_offset; // The frame's address less the stack pointer on entry: what the call pushed.

    // A jump to a label has a short form, with one signed byte of distance from its end, and a long one.
    uint8_t short_jump_size;
    void (*write_jump)(uint8_t *code, unsigned kind, unsigned size, int64_t distance);
    void (*write_nops)(uint8_t *code, size_t size);

    uint32_t protection_property; // The GNU property whose bits are a ControlFlowProtection.
} ObjectFormat;
