// The sections that only 32-bit ARM has: build attributes, and its compact unwind tables.
#pragma once

#include "object/writer.h"

typedef struct {
    const char *name; // Without its "Tag_".
    uint8_t tag, value;
} ArmAttribute;

// A frame as it is between prologue and epilogue, from the top down.
typedef struct ArmFrame {
    uint32_t parameter_bytes;
    uint16_t generals, floats; // A bit for each register that is saved. The floats have no gap.
    uint32_t local_bytes;
    // If `pointer` is not 0, the stack pointer is unknown, and that register is this far above the saved ones' end.
    uint8_t pointer;
    uint32_t pointer_offset;
} ArmFrame;

// The attributes are in the order of their tags. One that is zero says nothing.
void object_write_arm_attributes(ObjectWriter *writer, const char *processor, const ArmAttribute *attributes,
                                 size_t count);
// Follows object_end_function, in place of object_write_cleanups.
void object_write_arm_unwinding(ObjectWriter *writer, const ArmFrame *frame, const CallSite *sites, uint32_t count);
