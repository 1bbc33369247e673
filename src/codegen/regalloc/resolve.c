// Turns the assignment into code: finds the moves that connect the pieces of each split bundle and those that phis
// need, and rewrites the instructions.
//
// A bundle that leaves its register need not be stored then, if its slot is already up to date. Where to store is again
// a minimum cut: between the writes, which make a register dirty, and the places where the bundle is in memory.
#include "codegen/debug/trace.h"
#include "codegen/regalloc/allocator.h"
#include "codegen/regalloc/min_cut.h"
#include "codegen/regalloc/moves.h"
#include "support/context.h"
#include "support/sort.h"

// Placing stores may take this many steps for each passage.
enum { STORE_STEPS_PER_PASSAGE = 100 };

typedef struct {
    Move move;
    uint32_t next;
} ListedMove;

// A way for a bundle to get from one place to another. A null stay is memory.
typedef struct {
    const Stay *from, *to;
    uint32_t *list; // The head of that for its moves.
    float weight;
    bool is_write; // Rather than a way: `to` gets a new value, which may be stored straight away.
} Passage;

typedef struct {
    Allocator *allocator;
    MoveWriter writer;
    VEC(ListedMove) moves;  // Index 0 is unused.
    uint32_t *moves_before; // By instruction number.
    uint32_t *first_edges;  // By rank: where its incoming edges start in `moves_on_edge`.
    uint32_t *moves_on_edge;
    VEC(Passage) passages; // Of the current bundle.
} Resolver;

static void list_move(Resolver *resolver, uint32_t *list, Move move) {
    VEC_PUSH(resolver->allocator->arena, resolver->moves, (ListedMove){move, *list});
    *list = resolver->moves.count - 1;
}

static Move move_within(const Bundle *bundle, Place to, Place from) {
    return (Move){to, from, 0, bundle->size, bundle->size, bundle->members};
}

static uint32_t *edge_list(const Resolver *resolver, uint32_t rank, uint32_t predecessor) {
    return &resolver->moves_on_edge[resolver->first_edges[rank] + predecessor];
}

static void add_stays(Allocator *allocator, Bundle *bundle, const Range *piece, Stay *stays) {
    for (const Segment *segment = piece->segments; segment < piece->segments + piece->segment_count; segment++) {
        Position from = segment->from;
        for (uint32_t rank = rank_at(allocator, from); from < segment->to; rank++) {
            Position to = MIN(segment->to, allocator->block_starts[rank + 1]);
            if (stays)
                stays[bundle->stay_count] = (Stay){from, to, .reg = piece->reg};
            bundle->stay_count++;
            from = to;
        }
    }
}

// With no array, only counts.
static void gather_stays(Allocator *allocator, Bundle *bundle, Stay *stays) {
    bundle->stay_count = 0;
    for (const Range *piece = bundle->pieces ? bundle->pieces : &bundle->whole; piece; piece = piece->next_piece)
        if (piece->has_register)
            add_stays(allocator, bundle, piece, stays);
}

static void find_stays(Allocator *allocator, Bundle *bundle) {
    gather_stays(allocator, bundle, NULL);
    bundle->stays = NEW_UNSET_ARRAY(allocator->arena, Stay, bundle->stay_count);
    gather_stays(allocator, bundle, bundle->stays);
    if (!bundle->pieces || !bundle->pieces->next_piece)
        return;
    ArenaMark mark = arena_mark(allocator->arena);
    const Stay *unsorted = arena_copy(allocator->arena, bundle->stays, bundle->stay_count * sizeof(Stay));
    uint64_t *keys = NEW_UNSET_ARRAY(allocator->arena, uint64_t, bundle->stay_count);
    for (uint32_t i = 0; i < bundle->stay_count; i++)
        keys[i] = pair_key(unsorted[i].from, i);
    sort_keys(keys, bundle->stay_count, allocator->arena);
    for (uint32_t i = 0; i < bundle->stay_count; i++)
        bundle->stays[i] = unsorted[(uint32_t)keys[i]];
    arena_release(allocator->arena, mark);
}

// The stay that meets the instruction at this even position, or null.
static Stay *stay_at(const Bundle *bundle, Position at) {
    uint32_t low = 0;
    uint32_t high = bundle->stay_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (bundle->stays[middle].to <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low < bundle->stay_count && bundle->stays[low].from < at + 2 ? &bundle->stays[low] : NULL;
}

static inline Place place_at(Allocator *allocator, Bundle *bundle, Position at) {
    if (!bundle->is_split)
        return bundle->whole.reg;
    const Stay *stay = stay_at(bundle, at);
    return stay ? stay->reg : slot_of(allocator, bundle);
}

static void add_passage(Resolver *resolver, Passage passage) {
    VEC_PUSH(resolver->allocator->arena, resolver->passages, passage);
}

static void find_writes(Resolver *resolver, Bundle *bundle) {
    Allocator *allocator = resolver->allocator;
    const Range *whole = &bundle->whole;
    for (const Use *use = whole->uses + whole->use_count; use-- > whole->uses;) {
        uint32_t rank = rank_at(allocator, use->at);
        Stay *stay = use->flags & USE_WRITES ? stay_at(bundle, use->at) : NULL;
        if (!stay || stay->is_written || use->at == allocator->block_starts[rank])
            continue;
        stay->is_written = true;
        add_passage(resolver, (Passage){NULL, stay, &resolver->moves_before[use->at / 2 + 1],
                                        allocator->block_weights[rank], true});
    }
}

static void find_passages_within_blocks(Resolver *resolver, const Bundle *bundle) {
    const Allocator *allocator = resolver->allocator;
    const Segment *segment = bundle->whole.segments;
    const Stay *end = bundle->stays + bundle->stay_count;
    for (const Stay *stay = bundle->stays; stay < end; stay++) {
        while (segment->to <= stay->from)
            segment++;
        uint32_t rank = rank_at(allocator, stay->from);
        float weight = allocator->block_weights[rank];
        const Stay *previous = stay > bundle->stays && stay[-1].to == stay->from ? stay - 1 : NULL;
        if (stay->from != allocator->block_starts[rank] && (segment->from < stay->from || bundle->constant))
            add_passage(resolver, (Passage){previous, stay, &resolver->moves_before[stay->from / 2], weight, false});
        bool is_followed = stay + 1 < end && stay[1].from == stay->to;
        if (stay->to != allocator->block_starts[rank + 1] && stay->to < segment->to && !is_followed)
            add_passage(resolver, (Passage){stay, NULL, &resolver->moves_before[stay->to / 2], weight, false});
    }
}

// `phi` is the one that writes the bundle at the block's start, if any does.
static void find_passages_into(Resolver *resolver, const Bundle *bundle, uint32_t rank, const MirPhi *phi) {
    const Allocator *allocator = resolver->allocator;
    const MirBlock *block = block_of_rank(allocator, rank);
    const Stay *to = stay_at(bundle, allocator->block_starts[rank]);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        IrEdge edge = block->predecessors.items[i];
        bool is_write = phi && allocator->virtuals[phi->arguments[i]].bundle != bundle;
        uint32_t last_stay = allocator->by_rank[rank_of(allocator, edge.block)];
        const Stay *from =
            last_stay && !is_write && !is_entered_sideways(allocator, block) ? &bundle->stays[last_stay - 1] : NULL;
        if (is_write ? to && !to->is_written : from || to)
            add_passage(resolver, (Passage){from, to, edge_list(resolver, rank, i), edge_weight(allocator, block, edge),
                                            is_write});
    }
}

static void mark_last_stays(const Allocator *allocator, const Bundle *bundle, bool is_set) {
    for (uint32_t i = 0; i < bundle->stay_count; i++) {
        uint32_t rank = rank_at(allocator, bundle->stays[i].from);
        if (bundle->stays[i].to == allocator->block_starts[rank + 1])
            allocator->by_rank[rank] = is_set ? i + 1 : 0;
    }
}

static void find_passages_between_blocks(Resolver *resolver, const Bundle *bundle) {
    const Allocator *allocator = resolver->allocator;
    const Range *whole = &bundle->whole;
    const Use *use = whole->uses;
    const Use *end = use + whole->use_count;
    for (const Segment *segment = whole->segments; segment < whole->segments + whole->segment_count; segment++) {
        uint32_t rank = rank_at(allocator, segment->from);
        rank += allocator->block_starts[rank] < segment->from;
        for (Position start; (start = allocator->block_starts[rank]) < segment->to; rank++) {
            while (use < end && use->at < start)
                use++;
            bool has_phi = use < end && use->at == start;
            find_passages_into(resolver, bundle, rank,
                               has_phi ? &block_of_rank(allocator, rank)->phis[use->phi] : NULL);
        }
    }
}

// A constant is never stored, so the blocks where it is in no register, however many, need nothing.
static void find_passages_into_stays(Resolver *resolver, const Bundle *bundle) {
    const Allocator *allocator = resolver->allocator;
    for (const Stay *stay = bundle->stays; stay < bundle->stays + bundle->stay_count; stay++) {
        uint32_t rank = rank_at(allocator, stay->from);
        if (stay->from == allocator->block_starts[rank])
            find_passages_into(resolver, bundle, rank, NULL);
    }
}

static bool is_in_memory_somewhere(const Resolver *resolver) {
    VEC_EACH (Passage, passage, resolver->passages)
        if (!passage->to)
            return true;
    return false;
}

// Leaves all stays clean if it cannot do better, which means a store after each write.
static void find_dirty_stays(Resolver *resolver, Bundle *bundle) {
    Allocator *allocator = resolver->allocator;
    if (!is_in_memory_somewhere(resolver)) {
        for (uint32_t i = 0; i < bundle->stay_count; i++)
            bundle->stays[i].is_dirty = true;
        return;
    }
    ArenaMark mark = arena_mark(allocator->arena);
    CutGraph graph = cut_graph(allocator->arena, bundle->stay_count, resolver->passages.count);
    VEC_EACH (Passage, passage, resolver->passages) {
        uint32_t from = passage->from ? (uint32_t)(passage->from - bundle->stays) : 0;
        uint32_t to = passage->to ? (uint32_t)(passage->to - bundle->stays) : 0;
        if (passage->is_write)
            cut_charge_outside(&graph, to, cut_cost(passage->weight));
        else if (!passage->to)
            cut_charge_inside(&graph, from, cut_cost(passage->weight));
        else if (passage->from && !passage->to->is_written)
            cut_connect(&graph, from, to, cut_cost(passage->weight), 0);
    }
    int64_t budget = (int64_t)STORE_STEPS_PER_PASSAGE * resolver->passages.count;
    if (cut_solve(&graph, CUT_NO_LIMIT, &budget))
        for (uint32_t i = 0; i < bundle->stay_count; i++)
            bundle->stays[i].is_dirty = graph.nodes[i].is_inside;
    arena_release(allocator->arena, mark);
}

static void list_passage_moves(Resolver *resolver, Bundle *bundle, const Passage *passage) {
    Allocator *allocator = resolver->allocator;
    const Stay *from = passage->from;
    const Stay *to = passage->to;
    if (passage->is_write) {
        // A phi's value is stored along with its own move.
        if (!to->is_dirty && to->is_written)
            list_move(resolver, passage->list, move_within(bundle, slot_of(allocator, bundle), to->reg));
        return;
    }
    if (from && from->is_dirty && !(to && (to->is_dirty || to->is_written)))
        list_move(resolver, passage->list, move_within(bundle, slot_of(allocator, bundle), from->reg));
    if (!to || (from && from->reg == to->reg))
        return;
    Move move = move_within(bundle, to->reg, from ? from->reg : 0);
    if (!from && bundle->constant)
        move.constant = bundle->constant;
    else if (!from)
        move.from = slot_of(allocator, bundle);
    list_move(resolver, passage->list, move);
}

static void resolve_bundle(Resolver *resolver, Bundle *bundle) {
    find_stays(resolver->allocator, bundle);
    resolver->passages.count = 0;
    find_writes(resolver, bundle);
    find_passages_within_blocks(resolver, bundle);
    mark_last_stays(resolver->allocator, bundle, true);
    if (bundle->constant)
        find_passages_into_stays(resolver, bundle);
    else
        find_passages_between_blocks(resolver, bundle);
    mark_last_stays(resolver->allocator, bundle, false);
    if (!bundle->constant && !bundle->is_always_stored)
        find_dirty_stays(resolver, bundle);
    VEC_EACH (Passage, passage, resolver->passages)
        list_passage_moves(resolver, bundle, passage);
}

static void resolve_phi(Resolver *resolver, uint32_t rank, const MirPhi *phi) {
    Allocator *allocator = resolver->allocator;
    const MirBlock *block = block_of_rank(allocator, rank);
    Bundle *bundle = allocator->virtuals[phi->result].bundle;
    Place to = place_at(allocator, bundle, allocator->block_starts[rank]);
    const Stay *stay = bundle->is_split ? stay_at(bundle, allocator->block_starts[rank]) : NULL;
    bool is_stored_too = stay && !stay->is_dirty && !stay->is_written;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        Bundle *source = allocator->virtuals[phi->arguments[i]].bundle;
        if (source == bundle)
            continue;
        Move move = move_within(bundle, to, 0);
        if (source) {
            Position end = allocator->block_starts[rank_of(allocator, block->predecessors.items[i].block) + 1];
            move.from = place_at(allocator, source, end - 2);
            move.from_size = source->size;
        } else {
            move.constant = phi->arguments[i];
        }
        if (move.constant || move.from != to)
            list_move(resolver, edge_list(resolver, rank, i), move);
        if (is_stored_too) {
            move.to = slot_of(allocator, bundle);
            list_move(resolver, edge_list(resolver, rank, i), move);
        }
    }
    if (allocator->function->trace) {
        trace_phi(allocator->function, allocator->loops->order.blocks[rank], phi->result, to);
        if (is_stored_too && bundle->slot)
            trace_phi(allocator->function, allocator->loops->order.blocks[rank], phi->result, bundle->slot);
    }
}

// What is live where a block is entered sideways comes from memory.
static void find_always_stored(Allocator *allocator) {
    uint32_t block_count = allocator->function->order.count;
    uint32_t *entered_before = NULL;
    for (uint32_t rank = 0; rank < block_count; rank++) {
        bool is_sideways = is_entered_sideways(allocator, block_of_rank(allocator, rank));
        if (is_sideways && !entered_before)
            entered_before = NEW_ARRAY(allocator->arena, uint32_t, block_count + 1);
        if (entered_before)
            entered_before[rank + 1] = entered_before[rank] + is_sideways;
    }
    for (uint32_t i = 0; entered_before && i < allocator->bundle_count; i++) {
        Bundle *bundle = &allocator->bundles[i];
        for (uint32_t j = 0; j < bundle->whole.segment_count; j++) {
            Segment segment = bundle->whole.segments[j];
            uint32_t first = rank_at(allocator, segment.from);
            first += allocator->block_starts[first] < segment.from;
            if (entered_before[rank_at(allocator, segment.to - 1) + 1] > entered_before[first])
                bundle->is_always_stored = bundle->is_split = true;
        }
    }
}

// `before` and `after` are the positions on the two sides of the moves.
static inline void emit_listed_moves(Resolver *resolver, uint32_t list, Position before, Position after) {
    if (!list)
        return;
    const Allocator *allocator = resolver->allocator;
    for (; list; list = resolver->moves.items[list].next)
        VEC_PUSH(allocator->arena, resolver->writer.moves, resolver->moves.items[list].move);
    const RegSet *busy = allocator->busy.levels[0];
    emit_parallel_moves(&resolver->writer, ~(busy[before] | busy[after] | allocator->unsaved));
}

static void emit_edge_moves(Resolver *resolver, uint32_t from_rank, IrEdge edge) {
    const Allocator *allocator = resolver->allocator;
    uint32_t rank = rank_of(allocator, edge.block);
    uint32_t *list = edge_list(resolver, rank, edge.index);
    emit_listed_moves(resolver, *list, allocator->block_starts[from_rank + 1] - 1, allocator->block_starts[rank]);
    *list = 0;
}

static void emit_claims(Resolver *resolver, MirOp op, const MirOperand *operands, const Place *places, uint32_t count,
                        Position at) {
    MirFunction *function = resolver->allocator->function;
    for (uint32_t i = 0; i < count; i++)
        if (mir_is_virtual(operands[i]) && mir_is_def(operands[i]) == (op == MIR_CLAIM_DEF))
            *mir_emit(function) = claim_instr(op, operands[i].reg, places[i]);
    Folded folded = resolver->allocator->folded[at / 2];
    Reg value = op == MIR_CLAIM_DEF ? folded.written : folded.read;
    if (value)
        *mir_emit(function) = claim_instr(op, value, resolver->allocator->virtuals[value].bundle->slot);
}

// An instruction with a list may have several ties, whose copies are then made in parallel.
static void copy_tied_operand(Resolver *resolver, const MirInstr *instr, Place to, Reg value, Place from) {
    const Bundle *bundle = resolver->allocator->virtuals[value].bundle;
    if (bundle && to == from)
        return;
    Move move = bundle ? move_within(bundle, to, from) : (Move){.to = to, .constant = value};
    if (instr->flags & MIR_HAS_LIST)
        VEC_PUSH(resolver->allocator->arena, resolver->writer.moves, move);
    else
        emit_simple_move(&resolver->writer, move);
}

// `places` has room for the operands.
static void rewrite_instruction(Resolver *resolver, MirInstr *instr, Position at, Place *places) {
    Allocator *allocator = resolver->allocator;
    MirFunction *function = allocator->function;
    MirOperand *operands = mir_operands(function, instr);
    uint32_t count = mir_operand_count(instr);
    for (uint32_t i = 0; i < count; i++) {
        Bundle *bundle = allocator->virtuals[operands[i].reg].bundle;
        places[i] = bundle ? place_at(allocator, bundle, at) : operands[i].reg;
    }
    if (instr->flags & MIR_COMMUTES && places[0] == places[2] && can_commute(instr)) {
        SWAP(MirOperand, operands[1], operands[2]);
        SWAP(Place, places[1], places[2]);
    }
    for (uint32_t i = 0; i < count && (mir_is_def(operands[i]) || instr->flags & MIR_HAS_LIST); i++) {
        if (mir_is_def(operands[i]) && is_register(places[i]))
            function->frame.written |= reg_bit(places[i]);
        if (operands[i].role == MIR_TIED_DEF && mir_is_virtual(operands[i])) {
            copy_tied_operand(resolver, instr, places[i], operands[i + 1].reg, places[i + 1]);
            places[i + 1] = places[i];
        }
    }
    if (UNLIKELY(resolver->writer.moves.count))
        emit_parallel_moves(&resolver->writer, 0);
    if (UNLIKELY(function->trace) && instr->op == MIR_COPY && places[0] == places[1])
        trace_idle_copy(function, allocator->loops->order.blocks[rank_at(allocator, at)], instr, places[0]);
    if (UNLIKELY(allocator->makes_claims))
        emit_claims(resolver, MIR_CLAIM_USE, operands, places, count, at);
    else if (instr->op == MIR_COPY && places[0] == places[1])
        return;

    MirInstr *out = mir_emit(function);
    if (instr->op == MIR_COPY && !(is_register(places[0]) && is_register(places[1]))) {
        *out = move_instr(places[0], places[1], allocator->virtuals[operands[is_register(places[0])].reg].bundle->size);
        out->location = instr->location;
    } else {
        *out = *instr;
        if (instr->flags & MIR_HAS_LIST)
            operands = arena_copy(allocator->arena, operands, count * sizeof *operands);
        MirOperand *rewritten = mir_operands(function, out);
        for (uint32_t i = 0; i < count; i++)
            rewritten[i].reg = places[i];
    }
    if (UNLIKELY(allocator->makes_claims))
        emit_claims(resolver, MIR_CLAIM_DEF, operands, places, count, at);
}

static void rewrite_block(Resolver *resolver, uint32_t rank, Place *places) {
    Allocator *allocator = resolver->allocator;
    MirBlock *block = block_of_rank(allocator, rank);
    if (block->predecessors.count == 1) {
        IrEdge edge = {allocator->loops->order.blocks[rank], 0, 0};
        emit_edge_moves(resolver, rank_of(allocator, block->predecessors.items[0].block), edge);
    }
    Position at = allocator->block_starts[rank];
    MIR_EACH_INSTR (instr, block) {
        at += 2;
        emit_listed_moves(resolver, resolver->moves_before[at / 2], at - 1, at);
        if (instr->op == MIR_JUMP && block->successors.count == 1)
            emit_edge_moves(resolver, rank, block->successors.items[0]);
        rewrite_instruction(resolver, instr, at, places);
    }
    mir_close_block(allocator->function, block);
}

// The moves that are left are on critical edges. Each new block goes in the order just after its predecessor.
static void split_critical_edges(Resolver *resolver) {
    const Allocator *allocator = resolver->allocator;
    MirFunction *function = allocator->function;
    IndexVec order = {0};
    VEC_RESERVE(allocator->arena, order, function->order.count);
    for (uint32_t rank = 0; rank < function->order.count; rank++) {
        Block source = function->order.items[rank];
        VEC_PUSH(allocator->arena, order, source);
        for (uint32_t i = 0; i < mir_block(function, source)->successors.count; i++) {
            IrEdge edge = mir_block(function, source)->successors.items[i];
            if (!*edge_list(resolver, rank_of(allocator, edge.block), edge.index))
                continue;
            Block middle = mir_split_edge(function, source, i);
            emit_edge_moves(resolver, rank, edge);
            *mir_emit(function) = (MirInstr){.op = MIR_JUMP};
            mir_close_block(function, mir_block(function, middle));
            VEC_PUSH(allocator->arena, order, middle);
        }
    }
    function->order = order;
}

void rewrite_function(Allocator *allocator) {
    MirFunction *function = allocator->function;
    uint32_t block_count = function->order.count;
    Resolver resolver = {allocator, .writer = {function, .makes_claims = allocator->makes_claims}};
    VEC_PUSH(allocator->arena, resolver.moves, (ListedMove){0});
    resolver.moves_before = NEW_ARRAY(allocator->arena, uint32_t, allocator->busy.size / 2);
    resolver.first_edges = NEW_UNSET_ARRAY(allocator->arena, uint32_t, block_count);
    uint32_t edge_count = 0;
    for (uint32_t rank = 0; rank < block_count; rank++) {
        resolver.first_edges[rank] = edge_count;
        edge_count += block_of_rank(allocator, rank)->predecessors.count;
    }
    resolver.moves_on_edge = NEW_ARRAY(allocator->arena, uint32_t, edge_count);

    find_always_stored(allocator);
    for (Bundle *bundle = allocator->bundles; bundle < allocator->bundles + allocator->bundle_count; bundle++)
        if (bundle->is_split || bundle->constant)
            resolve_bundle(&resolver, bundle);
    for (uint32_t rank = 0; rank < block_count; rank++)
        for (uint32_t i = 0; i < block_of_rank(allocator, rank)->phi_count; i++)
            resolve_phi(&resolver, rank, &block_of_rank(allocator, rank)->phis[i]);

    Place *places = NEW_UNSET_ARRAY(allocator->arena, Place, MIR_OPERAND_COUNT + function->operand_lists.count);
    for (uint32_t rank = 0; rank < block_count; rank++)
        rewrite_block(&resolver, rank, places);
    split_critical_edges(&resolver);
}
