// Copies a callee into its caller through the builder. Constant arguments thus fold on the way, and blocks that they
// make unreachable are never copied: specializing a large template costs only what remains of it.
#include "opt/inline_body.h"

#include "ir/debug_copy.h"
#include "ir/fold.h"

// In a chain of functions that each inline the next, each would record all the others. So a body with this many levels
// of inlined calls in it keeps no locations or variables of its own, and counts as its call.
enum { DEEPEST_RECORDED_INLINING = 100 };

typedef struct {
    Block start;      // Its copy, made when the first edge reaches it.
    IndexVec entries; // For each predecessor of the copy, the original's predecessor that it stands for.
} BlockCopy;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const IrFunction *callee;
    IrBuilder builder;
    IrInstr call;
    IrLocation call_location;
    Value *values;      // By the callee's value.
    BlockCopy *blocks;  // By the callee's block.
    uint32_t *slots;    // By the callee's slot: one more than its copy.
    bool *has_lifetime; // Likewise: it has an IR_SLOT_BEGIN.
    IndexVec open_phis; // The callee's, whose copies still lack operands.
    IndexVec returned;  // The results of each return in turn.
    Block continuation;
    Block handler; // Where a caught call's exception goes; it opens with a phi for it.
    Map locations;
    bool is_recorded;
    DebugCopy *debug;
    IndexVec *calls;
} Inlining;

static IrLocation copy_location(Inlining *inlining, IrLocation location) {
    IrModule *module = inlining->function->module;
    if (!location)
        return location;
    IrLocation known = (IrLocation)map_get(&inlining->locations, location).number;
    if (known)
        return known;
    IrInlinedLocation copy = {location, inlining->call_location, inlining->callee->symbol, NULL, {0}};
    if (location & IR_INLINED_LOCATION) {
        copy = module->inlined_locations.items[location & ~IR_INLINED_LOCATION];
        copy.call = copy.call ? copy_location(inlining, copy.call) : inlining->call_location;
        copy.function = copy.function ? copy.function : inlining->callee->symbol;
    }
    copy.point = debug_copy_point(inlining->debug, location);
    known = ir_add_location(module, copy);
    map_slot(inlining->optimizer->scratch, &inlining->locations, location)->number = known;
    return known;
}

static Value copy_operand(Inlining *inlining, Value value) {
    if (inlining->values[value])
        return inlining->values[value];
    IrInstr instr = *ir_instr(inlining->callee, value);
    if (!ir_op_is(instr.op, OP_FLOATS))
        return ir_undef(inlining->function, instr.type);
    if (instr.op == IR_SLOT) {
        uint32_t *slot = &inlining->slots[instr.address.base];
        if (!*slot)
            *slot = ir_add_slot(inlining->function, inlining->callee->slots.items[instr.address.base]) + 1;
        instr.address.base = *slot - 1;
    }
    return inlining->values[value] = ir_floating(inlining->function, &instr);
}

static void mark_lifetime(IrBuilder *builder, IrOp op, uint32_t slot) {
    if (builder->function->options.level > 0)
        ir_build(builder, (IrInstr){.op = op, .arg = {ir_slot_address(builder->function, slot, 0)}});
}

static Value copy_param(Inlining *inlining, uint32_t index) {
    IrFunction *function = inlining->function;
    IrParam param = ir_signature(function, inlining->callee->signature)->params[index];
    Value argument = ir_resolve(function, inlining->call.list[index + 1]);
    if (!(param.flags & IR_BY_MEMORY))
        return argument;
    uint32_t slot = ir_add_slot(function, (IrSlot){.size = param.size, .alignment = 1u << param.alignment_log2});
    IrBuilder after = ir_builder_before(function, ir_first_after_phis(function, inlining->continuation));
    mark_lifetime(&after, IR_SLOT_END, slot);
    mark_lifetime(&inlining->builder, IR_SLOT_BEGIN, slot);
    Value address = ir_slot_address(function, slot, 0);
    ir_copy(&inlining->builder, address, argument, ir_int(function, function->module->size_type, (int64_t)param.size),
            0);
    return address;
}

// Appends the variadic arguments of the inlined call to a call that forwards them.
static void forward_variadics(Inlining *inlining, IrInstr *call) {
    IrFunction *function = inlining->function;
    const IrSignature *outer = ir_signature(function, inlining->call.aux);
    IrSignature joined = *ir_signature(function, call->aux);
    uint32_t first = ir_signature(function, inlining->callee->signature)->param_count;
    uint32_t added = outer->param_count - first;
    IrParam *params = NEW_UNSET_ARRAY(inlining->optimizer->scratch, IrParam, joined.param_count + added);
    Value *list = ir_new_list(function, call->count + added);
    memcpy(params, joined.params, joined.param_count * sizeof *params);
    memcpy(params + joined.param_count, outer->params + first, added * sizeof *params);
    memcpy(list, call->list, call->count * sizeof *list);
    memcpy(list + call->count, inlining->call.list + 1 + first, added * sizeof *list);
    joined.params = params;
    joined.param_count += added;
    call->aux = ir_intern_signature(function->module, &joined);
    call->list = list;
    call->count += added;
    call->flags &= ~IR_FORWARDS_VARIADICS | inlining->call.flags;
}

// Ends the block after a call, so that an exception from it reaches the inlined call's handler.
static void catch_exceptions(Inlining *inlining) {
    IrFunction *function = inlining->function;
    IrBuilder *builder = &inlining->builder;
    Block next = ir_add_block(function);
    Block pad = ir_add_block(function);
    ir_block(function, pad)->is_pinned = true;
    ir_terminate(builder, IR_CATCH, NO_VALUE, (Block[]){next, pad}, 2);
    builder->block = pad;
    Value exception = ir_build(builder, (IrInstr){.op = IR_LANDING, .type = function->module->pointer_type});
    ir_jump(builder, inlining->handler);
    IrInstr *phi = ir_instr(function, ir_block(function, inlining->handler)->first);
    phi->list[phi->count - 1] = exception;
    builder->block = next;
}

static Value count_variadics(Inlining *inlining, IrType type) {
    IrFunction *function = inlining->function;
    uint32_t named = ir_signature(function, inlining->callee->signature)->param_count;
    Value count = ir_int(function, type, inlining->call.count - 1 - named);
    if (!(inlining->call.flags & IR_FORWARDS_VARIADICS))
        return count;
    return ir_binary(&inlining->builder, IR_ADD, count,
                     ir_build(&inlining->builder, (IrInstr){.op = IR_VARIADIC_COUNT, .type = type}));
}

static IrInstr with_copied_operands(Inlining *inlining, const IrInstr *original) {
    IrInstr instr = *original;
    ir_unshare_list(inlining->function, &instr);
    IR_EACH_OPERAND (operand, &instr) {
        *operand = copy_operand(inlining, *operand);
        const IrInstr *copy = ir_instr(inlining->function, *operand);
        if (copy->op == IR_GLOBAL)
            opt_facts(inlining->optimizer, ir_symbol_of(inlining->function, copy))->references++;
    }
    return instr;
}

static Value copy_instr(Inlining *inlining, const IrInstr *original) {
    IrFunction *function = inlining->function;
    if (original->op == IR_PARAM)
        return copy_param(inlining, original->aux);
    if (original->op == IR_VARIADIC_COUNT)
        return count_variadics(inlining, original->type);
    IrInstr instr = with_copied_operands(inlining, original);
    if (instr.op == IR_IS_CONSTANT && ir_op(function, instr.arg[0]) == IR_CONST)
        return ir_int(function, instr.type, 1);
    if (instr.op == IR_SLOT_BEGIN)
        inlining->has_lifetime[ir_instr(inlining->callee, original->arg[0])->address.base] = true;
    if (instr.op == IR_ASM) {
        VEC_PUSH(&function->arena, function->asms, inlining->callee->asms.items[instr.aux]);
        instr.aux = function->asms.count - 1;
    }
    if (instr.op != IR_CALL)
        return ir_build(&inlining->builder, instr);
    if (instr.flags & IR_FORWARDS_VARIADICS)
        forward_variadics(inlining, &instr);
    instr.flags = (instr.flags & ~IR_TAIL) | (inlining->call.flags & IR_CAUGHT);
    Value call = ir_build(&inlining->builder, instr);
    VEC_PUSH(inlining->optimizer->scratch, *inlining->calls, call);
    return call;
}

static BlockCopy *reach_block(Inlining *inlining, Block block) {
    BlockCopy *copy = &inlining->blocks[block];
    if (!copy->start) {
        copy->start = ir_add_block(inlining->function);
        ir_block(inlining->function, copy->start)->is_pinned = ir_block(inlining->callee, block)->is_pinned;
    }
    return copy;
}

static void copy_edge(Inlining *inlining, IrEdge edge) {
    BlockCopy *target = reach_block(inlining, edge.block);
    VEC_PUSH(inlining->optimizer->scratch, target->entries, edge.index);
    ir_add_edge(inlining->function, inlining->builder.block, target->start);
    VEC_LAST(ir_block(inlining->function, inlining->builder.block)->successors).probability = edge.probability;
}

static void copy_terminator(Inlining *inlining, Block block) {
    IrFunction *function = inlining->function;
    IrBuilder *builder = &inlining->builder;
    const IrEdgeVec *edges = &ir_block(inlining->callee, block)->successors;
    IrInstr instr = with_copied_operands(inlining, ir_terminator(inlining->callee, block));
    if (instr.op == IR_RETURN) {
        IR_EACH_OPERAND (operand, &instr)
            VEC_PUSH(inlining->optimizer->scratch, inlining->returned, *operand);
        ir_jump(builder, inlining->continuation);
        return;
    }
    uint32_t taken;
    if (ir_constant_successor(function, &instr, inlining->callee->switches.items, &taken)) {
        ir_insert(function, &(IrInstr){.op = IR_JUMP}, builder->block, NO_VALUE, builder->location);
        copy_edge(inlining, edges->items[taken]);
        return;
    }
    if (instr.op == IR_SWITCH || instr.op == IR_TABLE_JUMP)
        instr.aux = ir_copy_cases(function, &inlining->callee->switches.items[instr.aux]);
    ir_insert(function, &instr, builder->block, NO_VALUE, builder->location);
    VEC_EACH (const IrEdge, edge, *edges)
        copy_edge(inlining, *edge);
}

// The callee is compact, so an edge leads backward if its source's number is not less than its target's.
static bool has_back_edge(const IrFunction *callee, Block block) {
    VEC_EACH (const IrEdge, edge, ir_block(callee, block)->predecessors)
        if (edge->block >= block)
            return true;
    return false;
}

static Value copy_phi(Inlining *inlining, Value value, bool is_complete) {
    const IrInstr *phi = ir_instr(inlining->callee, value);
    const BlockCopy *copy = &inlining->blocks[phi->block];
    Value only =
        is_complete && copy->entries.count ? copy_operand(inlining, phi->list[copy->entries.items[0]]) : NO_VALUE;
    for (uint32_t i = 1; i < copy->entries.count && only; i++)
        if (copy_operand(inlining, phi->list[copy->entries.items[i]]) != only)
            only = NO_VALUE;
    if (only)
        return only;
    VEC_PUSH(inlining->optimizer->scratch, inlining->open_phis, value);
    return ir_add_phi(inlining->function, copy->start, phi->type);
}

static IrLocation location_of_copy(Inlining *inlining, Value value) {
    const IrFunction *callee = inlining->callee;
    const IrInstr *instr = ir_instr(callee, value);
    IrLocation location = callee->locations[value];
    if (!inlining->is_recorded)
        return inlining->call_location;
    // A cold call may be one that the program forbids, and the error must then name the caller's line.
    if (instr->op == IR_CALL && (instr->flags & IR_COLD))
        return copy_location(inlining, location);
    if (!inlining->debug)
        return callee->debug ? copy_location(inlining, location) : location;
    // To a debugger, the call begins once the parameters are in their places, if it begins at all.
    bool is_heading = ir_source_location(callee->module, location) == callee->symbol->location;
    if (!callee->debug || (is_heading && follows_source(&inlining->function->options)))
        return inlining->call_location;
    return copy_location(inlining, location);
}

static void copy_block(Inlining *inlining, Block block) {
    const IrFunction *callee = inlining->callee;
    bool is_complete = !has_back_edge(callee, block);
    bool must_catch = false;
    inlining->builder.block = reach_block(inlining, block)->start;
    IR_EACH_INSTR (value, callee, block) {
        const IrInstr *instr = ir_instr(callee, value);
        inlining->builder.location = location_of_copy(inlining, value);
        if (must_catch && instr->op != IR_RESULT) {
            catch_exceptions(inlining);
            must_catch = false;
        }
        must_catch |= inlining->handler && instr->op == IR_CALL && !(instr->flags & IR_CAUGHT);
        if (instr->op == IR_PHI)
            inlining->values[value] = copy_phi(inlining, value, is_complete);
        else if (ir_op_is(instr->op, OP_ENDS_BLOCK))
            copy_terminator(inlining, block);
        else
            inlining->values[value] = copy_instr(inlining, instr);
    }
}

static void fill_phis(Inlining *inlining) {
    VEC_EACH (const Value, value, inlining->open_phis) {
        const IrInstr *phi = ir_instr(inlining->callee, *value);
        const IndexVec *entries = &inlining->blocks[phi->block].entries;
        Value *list = ir_instr(inlining->function, inlining->values[*value])->list;
        for (uint32_t i = 0; i < entries->count; i++)
            list[i] = copy_operand(inlining, phi->list[entries->items[i]]);
    }
}

static Value join_result(Inlining *inlining, uint32_t index, IrType type) {
    IrFunction *function = inlining->function;
    uint32_t return_count = ir_block(function, inlining->continuation)->predecessors.count;
    uint32_t result_count = ir_signature(function, inlining->callee->signature)->result_count;
    if (return_count <= 1)
        return return_count ? inlining->returned.items[index] : ir_undef(function, type);
    Value phi = ir_add_phi(function, inlining->continuation, type);
    for (uint32_t i = 0; i < return_count; i++)
        ir_instr(function, phi)->list[i] = inlining->returned.items[i * result_count + index];
    return phi;
}

static void replace_call(Inlining *inlining, Value call) {
    IrFunction *function = inlining->function;
    IrType type = inlining->call.type;
    for (Value result = inlining->call.next; type == IR_TUPLE && ir_op(function, result) == IR_RESULT;) {
        IrInstr instr = *ir_instr(function, result);
        ir_replace(function, result, join_result(inlining, instr.aux, instr.type));
        result = instr.next;
    }
    if (type == IR_VOID || type == IR_TUPLE)
        ir_remove(function, call);
    else
        ir_replace(function, call, join_result(inlining, 0, type));
}

// The callee's slots live only during the call, so those of different calls can share memory.
static void bound_lifetimes(Inlining *inlining, Block head) {
    IrFunction *function = inlining->function;
    IrBuilder before = ir_builder_before(function, ir_block(function, head)->last);
    IrBuilder after = ir_builder_before(function, ir_first_after_phis(function, inlining->continuation));
    for (uint32_t i = 0; i < inlining->callee->slots.count; i++) {
        if (inlining->slots[i] && !inlining->has_lifetime[i]) {
            mark_lifetime(&before, IR_SLOT_BEGIN, inlining->slots[i] - 1);
            mark_lifetime(&after, IR_SLOT_END, inlining->slots[i] - 1);
        }
    }
}

// Turns the landing pad of a caught call into an ordinary block, which the pads of the copy's calls will jump to.
static Block detach_handler(IrFunction *function, Block catching) {
    Block pad = ir_successor(function, catching, 1);
    ir_keep_only_successor(function, catching, 0);
    ir_block(function, pad)->is_pinned = false;
    IrInstr phi = {.op = IR_PHI, .type = function->module->pointer_type};
    phi.list = ir_new_list(function, 0);
    ir_rewrite(function, ir_block(function, pad)->first, phi);
    return pad;
}

void inline_body(Optimizer *optimizer, Value call, const IrFunction *callee, IndexVec *calls) {
    IrFunction *function = optimizer->function;
    Arena *scratch = optimizer->scratch;
    Inlining inlining = {optimizer, function, callee, .call = *ir_instr(function, call), .calls = calls};
    inlining.call_location = function->locations[call];
    inlining.values = NEW_ARRAY(scratch, Value, callee->instr_count);
    inlining.blocks = NEW_ARRAY(scratch, BlockCopy, callee->blocks.count);
    inlining.slots = NEW_ARRAY(scratch, uint32_t, callee->slots.count);
    inlining.has_lifetime = NEW_ARRAY(scratch, bool, callee->slots.count);

    inlining.is_recorded = callee->inlining_depth < DEEPEST_RECORDED_INLINING;
    if (inlining.is_recorded) {
        function->inlining_depth = MAX(function->inlining_depth, callee->inlining_depth + 1);
        inlining.debug = debug_begin_inlining(function, callee, inlining.call_location, scratch);
    }

    Block head = inlining.call.block;
    if (inlining.call.flags & IR_CAUGHT)
        inlining.handler = detach_handler(function, head);
    inlining.continuation = ir_split_block(function, call);
    inlining.builder = ir_builder_at_end(function, head, inlining.call_location);
    ir_jump(&inlining.builder, reach_block(&inlining, ENTRY_BLOCK)->start);

    // In a cycle with several entries, a block may first be reached from one that comes after it.
    bool copies_all = !opt_facts(optimizer, callee->symbol)->is_reducible;
    function->is_growing = true;
    for (Block block = ENTRY_BLOCK; block < callee->blocks.count; block++)
        if (copies_all || inlining.blocks[block].start)
            copy_block(&inlining, block);
    fill_phis(&inlining);
    function->is_growing = false;
    debug_finish_copy(inlining.debug, (DebugCounterparts){inlining.values, inlining.slots, inlining.call.list + 1});
    replace_call(&inlining, call);
    bound_lifetimes(&inlining, head);
}
