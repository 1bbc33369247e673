// Readies the phis of long doubles for x86's selector, which keeps such values on the x87's stack or in memory.
#include "codegen/legalize.h"

#include "ir/edit.h"

// Where each value of the x87 has a home in memory, phis become copies.
static void demote_x87_phi(IrFunction *function, Block block, Value phi) {
    Value home = ir_slot_address(function, ir_add_slot(function, (IrSlot){.size = 16, .alignment = 16}), 0);
    for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
        IrEdge edge = ir_block(function, block)->predecessors.items[i];
        if (ir_block(function, edge.block)->successors.count > 1)
            edge.block = ir_split_edge(function, edge.block, edge.index);
        IrBuilder builder = ir_builder_before(function, ir_block(function, edge.block)->last);
        ir_store(&builder, home, 0, ir_resolve(function, ir_instr(function, phi)->list[i]), 0, 0);
    }
    IrBuilder builder = ir_builder_before(function, ir_first_after_phis(function, block));
    ir_replace(function, phi, ir_load(&builder, IR_F80, home, 0, 0, 0));
}

// Constants and parameters of the x87 have no register until an instruction has loaded them.
static void load_x87_phi_operands(IrFunction *function, Block block, Value phi) {
    for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
        IrInstr load = {IR_FCONVERT, IR_F80, .arg = {ir_instr(function, phi)->list[i]}};
        Block from = ir_predecessor(function, block, i);
        Value end = ir_block(function, from)->last;
        if (ir_op(function, load.arg[0]) <= IR_PARAM) {
            Value loaded = ir_insert(function, &load, from, end, function->locations[end]);
            ir_instr(function, phi)->list[i] = loaded;
        }
    }
}

void legalize_x87_phis(IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        IR_EACH_PHI (phi, function, block)
            if (ir_type_of(function, phi) == IR_F80)
                (allocates_x87_registers(function) ? load_x87_phi_operands : demote_x87_phi)(function, block, phi);
    ir_apply_forwards(function);
}
