// Two floats travel in one register when a structure or a complex number is passed. Promoted as they are, they would
// stay packed in an integer, and be shifted out for each use. So each access to both becomes an access to each.
//
//     store f64 $0, x    =>    store f32 $0, x[0];  store f32 $0+4, x[1]
#include "ir/vector.h"
#include "opt/slot_uses.h"

enum { HALF = 4, PAIR = 2 * HALF };

static void split_access(IrFunction *function, Value value) {
    IrInstr access = *ir_instr(function, value);
    IrBuilder builder = ir_builder_before(function, value);
    if (access.op == IR_LOAD) {
        Value low = ir_load(&builder, IR_F32, access.arg[0], access.offset, 0, 0);
        Value pair = ir_concat(&builder, low, ir_load(&builder, IR_F32, access.arg[0], access.offset + HALF, 0, 0));
        ir_replace(function, value, ir_convert(&builder, IR_BITCAST, access.type, pair));
        return;
    }
    Value pair = ir_convert(&builder, IR_BITCAST, ir_vector_type(IR_F32, 2), ir_resolve(function, access.arg[1]));
    for (unsigned lane = 0; lane < 2; lane++)
        ir_store(&builder, access.arg[0], access.offset + (int64_t)lane * HALF, ir_extract(&builder, pair, lane, 1), 0,
                 0);
    ir_remove(function, value);
}

bool split_float_pairs(Optimizer *optimizer, const SlotUses *slots) {
    IrFunction *function = optimizer->function;
    if (!(function->types_seen & 1u << IR_F32))
        return false;
    Map pairs = {0}; // By slot and eight bytes: some float lies there.
    const SlotUse *end = slots->uses + slots->count;
    for (const SlotUse *use = slots->uses; use < end; use++)
        if (ir_accessed_type(function, ir_instr(function, use->instr)) == IR_F32 && use->offset % HALF == 0)
            map_slot(optimizer->scratch, &pairs, pair_key(use->slot, (uint32_t)(use->offset / PAIR)))->number = true;
    bool changed = false;
    for (const SlotUse *use = slots->uses; use < end; use++) {
        IrType type = ir_accessed_type(function, ir_instr(function, use->instr));
        if ((type == IR_F64 || type == IR_I64) && use->offset % PAIR == 0 &&
            map_get(&pairs, pair_key(use->slot, (uint32_t)(use->offset / PAIR))).number) {
            split_access(function, use->instr);
            changed = true;
        }
    }
    ir_apply_forwards(function);
    return changed;
}
