// What loops do to memory: the instructions that touch it, and those that are sure to run.
#pragma once

#include "ir/alias.h"
#include "opt/loop_form.h"

// The instructions of one kind in all loops, in the nest's order, so that each loop's are a slice.
typedef struct {
    IndexVec values;
    uint32_t *start; // By a block's position, with one more at the end.
} AccessList;

typedef struct {
    Optimizer *optimizer;
    AliasOracle oracle; // Made when it is first asked for.
    AccessList loads;   // Those that are not atomic.
    AccessList writers; // All else that touches memory.
    Block *certain_in;  // By value: see is_certain.
    int64_t questions_left;
} LoopMemory;

LoopMemory loop_memory(Optimizer *optimizer);
const AliasOracle *loop_oracle(LoopMemory *memory);
IndexVec loop_accesses(const Loop *loop, const AccessList *list);

// Comparing each access with each is quadratic, so a function has a budget. Says whether it covers `count` more.
static inline bool spend_questions(LoopMemory *memory, uint32_t count) {
    return (memory->questions_left -= count) >= 0;
}

void mark_certain(LoopMemory *memory, const Loop *loop);

// After mark_certain: whether entering the loop is sure to run the instruction, with nothing visible done before.
static inline bool is_certain(const LoopMemory *memory, const Loop *loop, Value value) {
    return memory->certain_in[value] == loop->header;
}

// For remarks: `count`, `*p`, or "memory".
const char *describe_place(LoopMemory *memory, const Place *place);
// For remarks: "load of *p", or "store to count".
const char *describe_access(LoopMemory *memory, const IrInstr *instr, const Place *place);
// For remarks: says that an access stays in its loop because of another instruction, and what would help.
void remark_on_conflict(LoopMemory *memory, Value access, Value other);
