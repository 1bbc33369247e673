// Guarding the stack. For the stack protector, a guard word lies between the function's arrays and its return address,
// and each return first checks that it is unchanged. Against stack clashes, the stack grows a page at a time.
#include "codegen/legalize.h"
#include "ir/edit.h"

// What PROTECT_ARRAYS takes for a buffer: gcc's ssp-buffer-size.
enum { SMALLEST_PROTECTED_BUFFER = 8 };

// Whether the address of a slot is used for anything but accessing the slot in place.
static bool exposes_slot(const IrFunction *function, const IrInstr *instr) {
    if (instr->op == IR_LOAD || instr->op == IR_SLOT_BEGIN || instr->op == IR_SLOT_END)
        return false;
    if (instr->op == IR_STORE)
        return ir_op(function, instr->arg[1]) == IR_SLOT;
    if ((instr->op == IR_COPY || instr->op == IR_FILL) && ir_op(function, instr->third) == IR_CONST)
        return false;
    IR_EACH_OPERAND (operand, instr)
        if (ir_op(function, *operand) == IR_SLOT)
            return true;
    return false;
}

static bool needs_guard(const IrFunction *function) {
    StackProtector level = function->options.stack_protector;
    if (level == PROTECT_ALL || level == PROTECT_EXPLICIT)
        return level == PROTECT_ALL;
    VEC_EACH (IrSlot, slot, function->slots) {
        bool is_buffer = slot->has_char_array && slot->size >= SMALLEST_PROTECTED_BUFFER;
        if (!slot->is_unused && (level == PROTECT_STRONG ? slot->has_array : is_buffer))
            return true;
    }
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_ALLOCA || (level == PROTECT_STRONG && exposes_slot(function, instr)))
            return true;
    }
    return false;
}

static Value read_guard(IrBuilder *builder) {
    return ir_build(builder, (IrInstr){.op = IR_STACK_GUARD, .type = builder->function->module->size_type});
}

static Block add_failure_block(IrFunction *function) {
    Block block = ir_add_block(function);
    IrBuilder builder = ir_builder_at_end(function, block, function->end_location);
    ir_runtime_function(function->module, "__stack_chk_fail")->traits |= IR_NO_RETURN | IR_COLD;
    ir_call_runtime(&builder, "__stack_chk_fail", IR_VOID, NULL, 0);
    ir_terminate(&builder, IR_UNREACHABLE, NO_VALUE, NULL, 0);
    return block;
}

// A tail call leaves the frame as a return does, so the check comes before it.
static Value exit_of(const IrFunction *function, Block block) {
    Value last = ir_block(function, block)->last;
    Value call = ir_instr(function, last)->previous;
    while (ir_op(function, call) == IR_RESULT)
        call = ir_instr(function, call)->previous;
    return ir_op(function, call) == IR_CALL && ir_instr(function, call)->flags & IR_TAIL ? call : last;
}

static void check_before(IrFunction *function, Value exit, Value copy, Block failure) {
    IrBuilder builder = ir_builder_at_end(function, ir_instr(function, exit)->block, function->locations[exit]);
    Block intact = ir_split_block(function, exit);
    Value kept = ir_load(&builder, function->module->size_type, copy, 0, 0, IR_VOLATILE);
    ir_branch(&builder, ir_compare(&builder, IR_NE, kept, read_guard(&builder)), failure, intact, 0);
}

void protect_stack(IrFunction *function) {
    if (!needs_guard(function))
        return;
    unsigned size = ir_type_size(function->module->size_type);
    uint32_t slot =
        ir_add_slot(function, (IrSlot){.size = size, .alignment = size, .is_pinned = true, .is_guard = true});
    Value copy = ir_slot_address(function, slot, 0);
    Value first = ir_block(function, ENTRY_BLOCK)->first;
    while (ir_op(function, first) == IR_PARAM)
        first = ir_instr(function, first)->next;
    IrBuilder entry = ir_builder_before(function, first);
    ir_store(&entry, copy, 0, read_guard(&entry), 0, IR_VOLATILE);

    Block failure = NO_BLOCK;
    for (Block block = ENTRY_BLOCK, end = function->blocks.count; block < end; block++) {
        if (!ir_block(function, block)->first || ir_terminator(function, block)->op != IR_RETURN)
            continue;
        if (!failure)
            failure = add_failure_block(function);
        check_before(function, exit_of(function, block), copy, failure);
    }
}

// What successive allocas give is contiguous, and the target touches each. So whole pages are taken in a loop, and the
// program gets the address of the rest.
static void take_pages_first(IrFunction *function, Value alloca) {
    Value size = ir_instr(function, alloca)->arg[0];
    IrType type = ir_type_of(function, size);
    IrBuilder builder = ir_builder_at_end(function, ir_instr(function, alloca)->block, function->locations[alloca]);
    Block done = ir_split_block(function, alloca);
    Block test = ir_add_block(function);
    Block step = ir_add_block(function);
    ir_jump(&builder, test);
    builder.block = test;
    function->is_growing = true;
    Value rest = ir_add_phi(function, test, type);
    ir_instr(function, rest)->list[0] = size;
    ir_branch(&builder, ir_compare_int(&builder, IR_UGT, rest, PROBE_INTERVAL), step, done, IR_UNKNOWN_PROBABILITY);
    builder.block = step;
    Value page = ir_int(function, type, PROBE_INTERVAL);
    ir_build(&builder, (IrInstr){.op = IR_ALLOCA, .type = function->module->pointer_type, .arg = {page}, .aux = 1});
    Value smaller = ir_binary(&builder, IR_SUB, rest, page);
    ir_jump(&builder, test);
    ir_instr(function, rest)->list[1] = smaller;
    function->is_growing = false;
    ir_instr(function, alloca)->arg[0] = rest;
}

void probe_allocas(IrFunction *function) {
    for (Value value = 1, end = function->instr_count; value < end; value++) {
        int64_t size;
        if (ir_op(function, value) == IR_ALLOCA &&
            !(ir_get_int(function, ir_arg(function, value, 0), &size) && (uint64_t)size <= PROBE_INTERVAL))
            take_pages_first(function, value);
    }
}
