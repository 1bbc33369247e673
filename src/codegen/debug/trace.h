// Follows a function's variables through the back end, under -g. docs/internals/debug.md has the whole picture.
//
// Until the blocks are in their final order, the steps of the back end leave notes on instructions and blocks: which
// value each writes, and where. Then the instructions are recorded as *steps*, the target finishes the function, and an
// analysis of the steps finds which register or slot holds each value at each of them.
//
// All functions here take a MirFunction that has a `trace`.
#pragma once

#include "codegen/mir.h"
#include "object/writer.h"

// Gives the function a trace if it has debug information.
void trace_begin(MirFunction *function);
void trace_end(MirFunction *function);

// ---- Notes ----

// A place is a physical register, or FIRST_VIRTUAL plus the index of a slot.

// The phi's value is in this place when the block starts.
void trace_phi(MirFunction *function, Block block, Reg phi, uint32_t place);
// A copy from a physical register is left out of the block that is being emitted, as its result got the same one.
void trace_idle_copy(MirFunction *function, Block block, const MirInstr *copy, Reg reg);
// `kept` is to do the work of `other` too, for those who came that way.
void trace_merge(MirFunction *function, MirInstr *kept, const MirInstr *other);
// The block now ends in a copy of `tail`, rather than in a jump to it.
void trace_appended_tail(MirFunction *function, MirBlock *block, const MirBlock *tail);
// The instruction has changed places with a store, so that memory is not what its source line expects.
void trace_displaced(MirFunction *function, MirInstr *instr);

// ---- Steps ----

// Just before the target's `finish`.
void trace_record_steps(MirFunction *function);
// These two may be called without a trace.
// For peepholes that reach over other instructions: `kept`, which stays in its place, takes on the work of `absorbed`.
void trace_join(const MirFunction *function, const MirInstr *kept, const MirInstr *absorbed);
// Control now passes the instruction even where its block would have been skipped.
void trace_make_conditional(const MirFunction *function, const MirInstr *instr);

// ---- Results ----

// For a finished function. It takes labels from `*label_count` on.
const FunctionDebug *trace_describe(const MirFunction *function, ObjectWriter *writer, const uint16_t *dwarf_numbers,
                                    uint32_t *label_count);
// As the function is written, these place those labels and add the rows of the line table.
void trace_enter_block(const MirFunction *function, Block block);
void trace_before_instruction(const MirFunction *function, const MirInstr *instr);
void trace_after_instruction(const MirFunction *function);
