// What the back end knows of a target: its registers, and a hook for each step that depends on the instruction set.
#pragma once

#include "codegen/mir.h"

struct ObjectWriter;

// The registers that can hold a kind of value. Classes that have a register in common form a bank.
typedef struct {
    RegSet members;
    uint8_t size; // The bytes that a copy or a spill keeps; a power of two.
} RegisterClass;

typedef struct {
    uint8_t latency; // The cycles until its results can be used.
    bool reads_flags, writes_flags;
    bool loads, stores;
    bool is_barrier; // Nothing moves across it. A terminator is one.
    bool is_fused;   // The processor runs it as one with the instruction before it, which gives its source.
    bool is_choosy;  // Not every register of a bank will do for it.
} MirTraits;

typedef struct MachineTarget {
    const RegisterClass *classes;
    const char *const *register_names;
    const uint8_t *allocation_order; // Every register of any class, the cheapest to take and to encode first.
    uint8_t class_count;
    RegSet callee_saved;
    RegSet half_saved;       // Those of them of which a callee keeps only the low eight bytes.
    uint8_t stack_alignment; // At calls; 0 for STACK_ALIGNMENT.
    bool has_inline_tables;  // A jump table follows its jump, so a copy of the jump would copy the table.
    uint8_t loop_alignment_log2;
    uint8_t issue_width;         // The instructions that start in a cycle.
    uint8_t scheduling_level;    // From which scheduling pays for its time.
    bool runs_in_order;          // A stall holds up all that follows. Few instructions change the flags.
    bool has_private_convention; // It is quicker than the usual one: see private_calls.h.
    bool shares_pages;           // A symbol's address is made from its page's, which its neighbours can use too.

    // The variant of this description that suits the function's `tuning`. Null if there are none.
    const struct MachineTarget *(*tuned)(const CodeOptions *options);
    // Emits and closes each block of `order`, adds the phis, and fills in its part of `frame`.
    void (*select)(MirFunction *function);
    // The registers of its class that an operand cannot take, among the first 32; none for those of the address and for
    // a tied use. Null if there are never any. Not asked of an instruction with a list.
    RegSet (*barred_registers)(const MirInstr *instr, unsigned operand);
    // Makes the instruction use `size` bytes of memory in place of a register operand, or says that it cannot and
    // leaves it as it is. For a tied definition, the use that follows is replaced too. The remaining operands may
    // change places but not roles. Never asked of a shared operation, or of an instruction that has an address.
    bool (*fold_memory)(MirInstr *instr, unsigned operand, MirAddress address, unsigned size);
    // Follows allocation at once, to turn registers that the hardware lacks into what it has. May be null.
    void (*rename_registers)(MirFunction *function);
    // Tells what an allocated instruction does beside reading and writing its registers.
    MirTraits (*describe)(const MirInstr *instr);
    // Follows allocation and layout. Adds prologue and epilogues, turns slots into offsets from a register and the
    // shared operations into the target's, leaves out jumps to the next block, and applies peepholes. May add blocks.
    void (*finish)(MirFunction *function);
    // Encodes or prints the finished function, with its tables.
    void (*write_function)(struct ObjectWriter *writer, const MirFunction *function);
    // Whether `write_function` can encode this asm template without the system's assembler.
    bool (*can_assemble)(const char *text);
    const struct ObjectFormat *object_format;
    // The name of one of the target's operations, for dumps.
    const char *(*op_name)(unsigned op);
} MachineTarget;
