// What the passes that work across functions ask about a callee's body.
#pragma once

#include "opt/optimizer.h"

// Compacts a function whose body is ready to be copied, and records in its SymbolFacts what inlining it would cost.
void summarize_for_inlining(Optimizer *optimizer, IrFunction *function);
// Whether the call passes what the function takes, and expects what it gives.
bool call_fits_callee(const IrFunction *function, const IrInstr *call, const IrFunction *callee);
// The bit of the parameter that decides the instruction, a branch or a division say, if one does.
uint64_t deciding_params(const IrFunction *function, const IrInstr *instr);
// The bytes of all the slots that are in use.
uint64_t size_of_slots(const IrFunction *function);
