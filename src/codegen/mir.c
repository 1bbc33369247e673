// Making and editing machine IR.
#include "codegen/mir.h"

#include "codegen/machine.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "target/target.h"

// Instructions are allocated at least this many at a time.
enum { SHORTEST_RUN = 64, LONGEST_FIRST_RUN = 1024 };

void mir_function_init(MirFunction *function, IrFunction *ir, Arena *arena) {
    Context *context = ir->module->context;
    *function = (MirFunction){.context = context, .target = context->target->machine, .ir = ir, .arena = arena};
    if (function->target->tuned)
        function->target = function->target->tuned(&ir->options);

    VEC_RESERVE(arena, function->blocks, ir->blocks.count + ir->blocks.count / 4);
    function->blocks.count = ir->blocks.count;
    for (Block block = NO_BLOCK; block < ir->blocks.count; block++) {
        const IrBlock *original = ir_block(ir, block);
        *mir_block(function, block) = (MirBlock){
            .predecessors = original->predecessors,
            .successors = original->successors,
            .label = original->label,
            .frequency = 1,
            .table = ir->switches.count && original->last ? ir_instr(ir, original->last)->aux : 0,
            .is_pinned = original->is_pinned,
            .opens_frame = block == ENTRY_BLOCK,
            .has_frame = true,
        };
    }

    VEC_RESERVE(arena, function->slots, ir->slots.count);
    VEC_EACH (IrSlot, slot, ir->slots)
        mir_add_slot(function, slot->size, slot->alignment);

    VEC_RESERVE(arena, function->virtuals, FIRST_VIRTUAL + ir->instr_count / 2);
    memset(function->virtuals.items, 0, FIRST_VIRTUAL * sizeof(MirVirtual));
    function->virtuals.count = FIRST_VIRTUAL;
    VEC_PUSH(arena, function->effects, (MirEffects){0});
    function->tables = NEW_ARRAY(arena, MirTable, ir->switches.count);
}

void mir_grow_run(MirFunction *function) {
    size_t count = function->run ? (size_t)(function->next - function->run) : 0;
    size_t capacity = 2 * count + MIN(SHORTEST_RUN + function->ir->instr_count / 2, LONGEST_FIRST_RUN);
    MirInstr *run = arena_grow(function->arena, function->run, count * sizeof *run, capacity * sizeof *run);
    function->run = run;
    function->next = run + count;
    function->limit = run + capacity;
}

void mir_emit_all(MirFunction *function, const MirInstr *instrs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        *mir_emit(function) = instrs[i];
}

Reg mir_new_constant(MirFunction *function, unsigned class, MirInstr definition) {
    Reg reg = mir_new_reg(function, class);
    definition.operands[0] = mir_def(reg);
    definition.location = NO_LOCATION;
    VEC_PUSH(function->arena, function->constants, definition);
    function->virtuals.items[reg].constant = function->constants.count;
    return reg;
}

uint16_t mir_effects(MirFunction *function, RegSet reads, RegSet writes) {
    // A function seldom has more than a handful, and the map is for those that do.
    enum { SEARCHED_DIRECTLY = 8 };
    const MirEffects *known = function->effects.items;
    uint32_t count = function->effects.count;
    for (uint32_t i = 0; i < MIN(count, SEARCHED_DIRECTLY); i++)
        if (known[i].reads == reads && known[i].writes == writes)
            return (uint16_t)i;
    if (count >= SEARCHED_DIRECTLY) {
        MapValue *entry = map_slot(function->arena, &function->effects_by_hash, hash_mix(hash_mix(0, reads), writes));
        if (known[entry->number].reads == reads && known[entry->number].writes == writes)
            return (uint16_t)entry->number;
        entry->number = count;
    }
    if (count > UINT16_MAX)
        fatal_error(function->context, function->ir->symbol->location, "too many kinds of 'asm' in one function");
    VEC_PUSH(function->arena, function->effects, (MirEffects){reads, writes});
    return (uint16_t)count;
}

void mir_set_operand_list(MirFunction *function, MirInstr *instr, const MirOperand *operands, uint32_t count) {
    uint32_t first = function->operand_lists.count;
    VEC_RESERVE(function->arena, function->operand_lists, first + count + 1);
    for (uint32_t i = 0; i < count; i++)
        function->operand_lists.items[first + i] = operands[i];
    function->operand_lists.count += count;
    instr->flags |= MIR_HAS_LIST;
    instr->list.first = first;
    instr->list.count = count;
}

Reg *mir_add_phi(MirFunction *function, Block block, Reg result) {
    MirBlock *owner = mir_block(function, block);
    if (!owner->phis) {
        uint32_t count = 0;
        IR_EACH_PHI (phi, function->ir, block)
            count++;
        owner->phis = NEW_UNSET_ARRAY(function->arena, MirPhi, count);
    }
    Reg *arguments = NEW_UNSET_ARRAY(function->arena, Reg, owner->predecessors.count);
    owner->phis[owner->phi_count++] = (MirPhi){result, arguments};
    return arguments;
}

uint32_t mir_add_slot(MirFunction *function, uint64_t size, uint32_t alignment) {
    VEC_PUSH(function->arena, function->slots, (MirSlot){.size = size, .alignment = MAX(alignment, 1)});
    return function->slots.count - 1;
}

Block mir_add_block(MirFunction *function) {
    VEC_PUSH(function->arena, function->blocks, (MirBlock){.has_frame = true});
    return function->blocks.count - 1;
}

IrEdgeVec mir_single_edge(MirFunction *function, IrEdge edge) {
    return (IrEdgeVec){arena_copy(function->arena, &edge, sizeof edge), 1, 1};
}

Block mir_split_edge(MirFunction *function, Block from, uint32_t successor) {
    Block middle = mir_add_block(function);
    MirBlock *block = mir_block(function, middle);
    IrEdge *edge = &mir_block(function, from)->successors.items[successor];
    block->frequency = mir_block(function, from)->frequency * edge->probability;
    block->has_frame = mir_block(function, from)->has_frame || mir_block(function, edge->block)->has_frame;
    block->predecessors = mir_single_edge(function, (IrEdge){from, successor, 0});
    block->successors = mir_single_edge(function, (IrEdge){edge->block, edge->index, 1});
    mir_block(function, edge->block)->predecessors.items[edge->index] = (IrEdge){middle, 0, 0};
    edge->block = middle;
    edge->index = 0;
    block->instrs = NEW(function->arena, MirInstr);
    block->instrs->op = MIR_JUMP;
    block->count = 1;
    return middle;
}
