// What the selectors of load-store machines share: those that reach memory by a base and a short offset, and leave a
// call's return address in a register. Each part is driven by rules that the target's SelectionRules point to.
#pragma once

#include "codegen/select.h"

typedef struct AddressRules {
    uint16_t address;      // The operation that puts an address in a register.
    int32_t largest_reach; // Of an offset from a symbol or a slot, either way.
    // Whether the symbol's address is made in place, and not loaded from the GOT.
    bool (*is_direct)(const Selector *selector, const IrSymbol *symbol);
    // A constant, shared by all who ask. The offset is zero unless the symbol is direct.
    Reg (*symbol_register)(Selector *selector, const IrSymbol *symbol, int32_t offset);
    Reg (*offset_register)(Selector *selector, Reg base, int64_t offset);
    // Whether the access, whose operation and size are set, can hold the offset.
    bool (*is_near_offset)(const Selector *selector, const MirInstr *access, int64_t offset);
} AddressRules;

typedef struct CallRules {
    uint16_t direct, indirect; // The opcodes.
    uint8_t callee_operand;    // Of the indirect one, and of a MIR_TAIL_CALL.
    Reg tail_callee;           // Holds no argument, and survives the epilogue.
    // These two put values in place, and return the registers that hold them. They set those last.
    RegSet (*pass_arguments)(Selector *selector, const IrInstr *call, const ArgumentLayout *layout);
    RegSet (*pass_results)(Selector *selector, const IrInstr *exit);
    // All those that a signature's results come back in.
    RegSet (*result_registers)(Selector *selector, const IrSignature *signature);
    void (*take_results)(Selector *selector, const IrSignature *signature); // Those of the root.
} CallRules;

// The two that emit return the target's condition that then holds if the value is true. `condition ^ 1` is its
// opposite.
typedef struct ConditionRules {
    // Whether the value joins comparisons that one chain of instructions can make.
    bool (*is_chain)(const Selector *selector, Value value);
    unsigned (*emit_test)(Selector *selector, Value value);    // Computes a predicate or a chain,
    unsigned (*emit_nonzero)(Selector *selector, Value value); // or tests a truth value in its register.
} ConditionRules;

static inline bool is_within_reach(const Selector *selector, int64_t offset) {
    int32_t reach = selector->rules->addresses->largest_reach;
    return offset >= -reach && offset <= reach;
}

// Whether the symbol is at a fixed distance from the code. A missing weak one is not, being at address zero.
bool is_at_fixed_distance(const Selector *selector, const IrSymbol *symbol);
// For SelectionRules' `address_constant`.
Reg anchored_constant(Selector *selector, Value value);
// Gives the access a base and an offset, to which more may be added. That may be more than it can hold.
void set_block_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset);
// Whether the pointer is a sum of two registers that an access should make itself.
bool is_worth_indexing(const Selector *selector, Value pointer);

// Emits the load or the store, as `data` is defined or used, of one piece of the block at the address of `place`.
typedef void PieceMover(Selector *selector, MirInstr place, Piece piece, MirOperand data);
void copy_block(Selector *selector, MirInstr to, MirInstr from, uint64_t size, PieceMover *move);

Pattern select_linked_call, select_linked_return;

// Sets the flags, and returns the condition that then holds if the value is true.
unsigned emit_condition(Selector *selector, Value condition);
// Whether the value is a truth value that emit_condition computes, and that nothing else needs.
bool covers_condition(const Selector *selector, Value value);
// Whether emit_condition computes it, and needs it in no register.
bool is_tested_here(const Selector *selector, Value condition);
