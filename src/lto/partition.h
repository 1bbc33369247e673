// Divides an optimized module among several objects, so that their code can be generated at the same time. The division
// depends on the module alone, never on the number of jobs.
#pragma once

#include "ir/module.h"

typedef struct {
    uint32_t count;
    uint32_t *owners; // By symbol: one more than the number of the part that defines it, or 0.
    // By symbol: the hidden global symbol by which other parts reach it, or null.
    IrSymbol **exports;
} Partition;

// A part has about `part_size` instructions, but there are no more than `most_parts`.
Partition partition_module(IrModule *module, uint32_t part_size, uint32_t most_parts);
// Leaves the module with the definitions of one part, and references in place of the others.
void keep_part(IrModule *module, const Partition *partition, uint32_t part);
