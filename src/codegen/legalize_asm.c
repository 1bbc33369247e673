// An `asm goto` that jumps skips whatever follows it in its block, and so would skip the code that puts its outputs
// where they belong. One that has outputs is therefore made to fall through always, with the number of the label as one
// more result, and ordinary branches follow.
#include "codegen/legalize.h"
#include "codegen/machine.h"
#include "ir/edit.h"
#include "support/context.h"
#include "target/target.h"

static Value add_label_result(IrFunction *function, Value old) {
    IrInstr instr = *ir_instr(function, old);
    IrAsm *statement = arena_copy(&function->arena, function->asms.items[instr.aux], sizeof(IrAsm));
    statement->reports_label = true;
    function->asms.items[instr.aux] = statement;
    IrInstr result = {.op = IR_RESULT, .type = instr.type, .arg = {old}};
    IrLocation location = function->locations[old];
    if (instr.type != IR_TUPLE) {
        instr.type = IR_TUPLE;
        result.arg[0] = ir_insert(function, &instr, instr.block, old, location);
        ir_replace(function, old, ir_insert(function, &result, instr.block, old, location));
    }
    result.type = IR_I32;
    result.aux = ir_asm_result_count(statement, function->module->size_type);
    return ir_insert(function, &result, instr.block, ir_instr(function, result.arg[0])->next, location);
}

static void branch_on_label(IrFunction *function, Block block, Value number) {
    uint32_t count = ir_block(function, block)->successors.count;
    Block *targets = NEW_UNSET_ARRAY(&function->module->context->scratch, Block, count);
    targets[0] = ir_split_edge(function, block, 0); // The others have no phis.
    for (uint32_t i = 1; i < count; i++)
        targets[i] = ir_successor(function, block, i);
    ir_remove_terminator(function, block);
    IrBuilder builder = ir_builder_at_end(function, block, function->locations[number]);
    for (uint32_t i = 1; i < count; i++) {
        Block rest = i + 1 < count ? ir_add_block(function) : targets[0];
        ir_block(function, targets[i])->is_pinned = false;
        ir_branch(&builder, ir_compare_int(&builder, IR_EQ, number, i), targets[i], rest, IR_UNKNOWN_PROBABILITY);
        builder.block = rest;
    }
}

void expand_asm_goto_outputs(IrFunction *function) {
    const MachineTarget *target = function->module->context->target->machine;
    IR_EACH_BLOCK (block, function) {
        if (ir_terminator(function, block)->op != IR_ASM_GOTO)
            continue;
        Value value = ir_block(function, block)->last;
        while (ir_op(function, value) != IR_ASM)
            value = ir_instr(function, value)->previous;
        const IrAsm *statement = function->asms.items[ir_instr(function, value)->aux];
        bool may_jump = !target->can_assemble(statement->text);
        if (may_jump && ir_type_of(function, value) != IR_VOID)
            branch_on_label(function, block, add_label_result(function, value));
    }
    ir_apply_forwards(function);
}
