// Rebuilds a function with its blocks and instructions in order. Passes then walk memory from front to back, and
// their side arrays shrink.
#include "ir/debug_copy.h"
#include "ir/dominators.h"
#include "ir/edit.h"
#include "support/context.h"

#define COPY_VEC(arena, vec) \
    ((vec).items = arena_copy(arena, (vec).items, (vec).count * sizeof(*(vec).items)), (vec).capacity = (vec).count)

// Room for the instructions that the next passes make.
enum { SPARE_INSTRS = 16, SPARE_FRACTION = 4 };

typedef struct {
    const IrFunction *old;
    IrFunction *new;
    IrOrder order;
    Value *renamed; // By old value.
} Compaction;

static void copy_edges(Compaction *compaction, IrEdgeVec *edges) {
    COPY_VEC(&compaction->new->arena, *edges);
    VEC_EACH (IrEdge, edge, *edges)
        edge->block = ENTRY_BLOCK + compaction->order.position[edge->block];
}

static void copy_block(Compaction *compaction, Block old_block) {
    const IrFunction *old = compaction->old;
    IrFunction *new = compaction->new;
    Block block = new->blocks.count++;
    IrBlock *copy = ir_block(new, block);
    *copy = *ir_block(old, old_block);
    copy->first = copy->last = NO_VALUE;
    copy_edges(compaction, &copy->predecessors);
    copy_edges(compaction, &copy->successors);
    IR_EACH_INSTR (value, old, old_block)
        compaction->renamed[value] = ir_insert(new, ir_instr(old, value), block, NO_VALUE, old->locations[value]);
}

static void rename_operands(Compaction *compaction, Value value) {
    IrFunction *new = compaction->new;
    IrInstr *instr = ir_instr(new, value);
    ir_unshare_list(new, instr);
    if (instr->op == IR_PHI)
        instr->aux = 0;
    IR_EACH_OPERAND (operand, instr) {
        Value old = ir_resolve(compaction->old, *operand);
        if (!compaction->renamed[old])
            compaction->renamed[old] = ir_floating(new, ir_instr(compaction->old, old));
        *operand = compaction->renamed[old];
    }
}

// The instruction array is large enough never to move while it is filled.
static void start_empty(IrFunction *function, uint32_t block_count) {
    Heap *heap = function->arena.heap;
    uint32_t most = function->instr_count - function->deleted_count;
    function->arena = (Arena){.heap = heap};
    function->instr_capacity = most + most / SPARE_FRACTION + SPARE_INSTRS;
    function->instrs = heap_resize(heap, NULL, function->instr_capacity * sizeof(IrInstr));
    function->locations = heap_resize(heap, NULL, function->instr_capacity * sizeof(IrLocation));
    function->instrs[NO_VALUE] = (IrInstr){.op = IR_NOP};
    function->locations[NO_VALUE] = NO_LOCATION;
    function->instr_count = 1;
    function->deleted_count = 0;
    function->blocks.capacity = ENTRY_BLOCK + block_count;
    function->blocks.items = NEW_UNSET_ARRAY(&function->arena, IrBlock, function->blocks.capacity);
    function->blocks.items[NO_BLOCK] = (IrBlock){0};
    function->blocks.count = ENTRY_BLOCK;
    memset(&function->floating, 0, sizeof function->floating);
    memset(function->ops_seen, 0, sizeof function->ops_seen);
    function->types_seen = 0;
    function->has_forwards = false;
    function->graph_version++;
}

// `function` is a shallow copy of `old` at first, and shares nothing with it afterwards. Returns the new name of each
// value, in the context's scratch memory.
static Value *rebuild(IrFunction *function, const IrFunction *old, IrOrder order) {
    Compaction compaction = {old, function, order, NEW_ARRAY(&old->module->context->scratch, Value, old->instr_count)};
    start_empty(function, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        copy_block(&compaction, order.blocks[i]);
    for (Value value = 1, end = function->instr_count; value < end; value++)
        rename_operands(&compaction, value);
    COPY_VEC(&function->arena, function->slots);
    COPY_VEC(&function->arena, function->asms);
    COPY_VEC(&function->arena, function->labels);
    COPY_VEC(&function->arena, function->switches);
    VEC_EACH (IrCaseVec, cases, function->switches)
        COPY_VEC(&function->arena, *cases);
    return compaction.renamed;
}

void ir_compact(IrFunction *function) {
    Arena *scratch = &function->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrOrder order = ir_order(function, scratch);
    ir_remove_blocks_outside(function, &order);
    IrFunction old = *function;
    const Value *renamed = rebuild(function, &old, order);
    if (function->debug)
        debug_note_renaming(function, renamed);
    old.debug = NULL;
    ir_function_free(&old);
    arena_release(scratch, mark);
}

static void clone_debug_information(IrFunction *clone, const IrFunction *original, const Value *renamed) {
    Arena *scratch = &clone->module->context->scratch;
    DebugCopy *copy = debug_begin_cloning(clone, original, scratch);
    Value *params = NEW_ARRAY(scratch, Value, ir_signature(clone, clone->signature)->param_count);
    uint32_t *slots = NEW_UNSET_ARRAY(scratch, uint32_t, clone->slots.count);
    for (uint32_t i = 0; i < clone->slots.count; i++)
        slots[i] = i + 1;
    for (Value value = 1; value < clone->instr_count; value++) {
        IrLocation location = clone->locations[value];
        if (location)
            clone->locations[value] = debug_location_at(clone->module, location, debug_copy_point(copy, location));
        if (ir_op(clone, value) == IR_PARAM)
            params[ir_instr(clone, value)->aux] = value;
    }
    debug_finish_copy(copy, (DebugCounterparts){renamed, slots, params});
}

IrFunction *ir_clone(const IrFunction *original, IrSymbol *symbol) {
    IrModule *module = original->module;
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrFunction *clone = symbol->function = arena_copy(module->arena, original, sizeof *original);
    clone->symbol = symbol;
    clone->debug = NULL;
    ir_define(module, symbol);
    const Value *renamed = rebuild(clone, original, ir_order(original, scratch));
    if (original->debug)
        clone_debug_information(clone, original, renamed);
    arena_release(scratch, mark);
    return clone;
}
