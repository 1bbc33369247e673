// Before selection, rewrites the IR that the optimizer leaves in a form for which a target with bit-field
// instructions and whole-register comparisons has no pattern.
#include "codegen/fields.h"
#include "ir/edit.h"

// p + (x >> 6 & 0x3fc) becomes p + ((x >> 8 & 0xff) << 2): a bit-field, and a shift that the sum takes in.
static void expose_field_index(IrFunction *function, Value sum) {
    Value index = ir_instr(function, sum)->arg[1];
    IrInstr widen = *ir_instr(function, index);
    bool is_widened = widen.op == IR_ZEXT || widen.op == IR_SEXT;
    IrInstr masked = is_widened ? *ir_instr(function, widen.arg[0]) : widen;
    int64_t mask, count;
    if (masked.op != IR_AND || !ir_get_int(function, masked.arg[1], &mask) || mask <= 0 || mask & 1)
        return;
    IrInstr shifted = *ir_instr(function, masked.arg[0]);
    unsigned scale = (unsigned)__builtin_ctzll((uint64_t)mask);
    if (shifted.op != IR_LSHR || !ir_get_int(function, shifted.arg[1], &count) || count < 0 ||
        count + scale >= ir_type_bits(shifted.type) || !is_power_of_two((uint64_t)(mask >> scale) + 1))
        return;
    Block block = widen.block;
    IrLocation location = function->locations[index];
    shifted.flags = 0;
    shifted.arg[1] = ir_int(function, IR_I32, count + scale);
    masked.arg[0] = ir_insert(function, &shifted, block, index, location);
    masked.arg[1] = ir_int(function, masked.type, mask >> scale);
    Value field = ir_insert(function, &masked, block, index, location);
    widen.arg[0] = field;
    if (is_widened)
        field = ir_insert(function, &widen, block, index, location);
    ir_rewrite(function, index, (IrInstr){IR_SHL, widen.type, .arg = {field, ir_int(function, IR_I32, scale)}});
}

typedef struct {
    MirFunction *mir;
    Map extensions; // By value and operation.
} Widener;

static bool is_outside_loop(const MirFunction *mir, Value value, Block user) {
    Block home = ir_instr(mir->ir, value)->block;
    return home && 2 * mir_block(mir, home)->frequency < mir_block(mir, user)->frequency;
}

// Parameters, phis and results must stay together.
static Value place_after(const IrFunction *function, Value value) {
    do
        value = ir_instr(function, value)->next;
    while (ir_op(function, value) >= IR_PARAM && ir_op(function, value) <= IR_RESULT);
    return value;
}

static Value extension_of(Widener *widener, Value value, IrOp op, Value user) {
    IrFunction *function = widener->mir->ir;
    IrInstr extension = {op, IR_I32, .arg = {value}};
    Block block = ir_instr(function, user)->block;
    if (!is_outside_loop(widener->mir, value, block))
        return ir_insert(function, &extension, block, user, function->locations[user]);
    MapValue *known = map_slot(widener->mir->arena, &widener->extensions, (uint64_t)value << 8 | op);
    if (!known->number)
        known->number = ir_insert(function, &extension, ir_instr(function, value)->block, place_after(function, value),
                                  function->locations[value]);
    return (Value)known->number;
}

// Comparisons take at least 32 bits. A narrower operand that a loop does not change is extended once, outside it.
static void widen_comparison(Widener *widener, Value comparison) {
    IrFunction *function = widener->mir->ir;
    IrInstr instr = *ir_instr(function, comparison);
    if (ir_type_size(ir_type_of(function, instr.arg[0])) >= 4 || !ir_instr(function, instr.arg[0])->block ||
        !ir_instr(function, instr.arg[1])->block ||
        (!is_outside_loop(widener->mir, instr.arg[0], instr.block) &&
         !is_outside_loop(widener->mir, instr.arg[1], instr.block)))
        return;
    bool is_signed = compares_signed(instr.aux);
    for (unsigned i = 0; i < 2; i++) {
        Value extended = extension_of(widener, instr.arg[i], is_signed ? IR_SEXT : IR_ZEXT, comparison);
        ir_instr(function, comparison)->arg[i] = extended;
    }
}

void expose_patterns(MirFunction *mir) {
    IrFunction *function = mir->ir;
    Widener widener = {.mir = mir};
    for (Value value = 1, end = function->instr_count; value < end; value++) {
        if (ir_op(function, value) == IR_PTRADD)
            expose_field_index(function, value);
        else if (ir_op(function, value) == IR_CMP)
            widen_comparison(&widener, value);
    }
}
