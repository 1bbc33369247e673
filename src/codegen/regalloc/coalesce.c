// Coalescing: joins the two ends of each phi and tied operand, the most frequent first, unless they are live together.
// It is as bold as it can be, since splitting can take a bundle apart again at better places than where the copies
// were.
#include "codegen/regalloc/allocator.h"
#include "support/sort.h"

// Joining costs time in proportion to the segments that it looks at and moves. Past this many for each position,
// only bundles with few segments are joined.
enum { JOINING_STEPS_PER_POSITION = 60, FEW_SEGMENTS = 64 };

// Computing a constant again is cheaper than a reload, which has also needed a store.
static const float CONSTANT_COST = 0.6F;

static Reg leader_of(Virtual *virtuals, Reg reg) {
    Reg root = reg;
    while (virtuals[root].leader)
        root = virtuals[root].leader;
    while (reg != root) {
        Reg next = virtuals[reg].leader;
        virtuals[reg].leader = root;
        reg = next;
    }
    return root;
}

// The index of the first segment that ends after the position.
static uint32_t first_ending_after(const Segment *segments, uint32_t low, uint32_t high, Position position) {
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (segments[middle].to <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool overlap(SegmentVec many, SegmentVec few) {
    uint32_t index = 0;
    VEC_EACH (Segment, segment, few) {
        index = first_ending_after(many.items, index, many.count, segment->from);
        if (index < many.count && many.items[index].from < segment->to)
            return true;
    }
    return false;
}

// Merges from the back, so that what comes before `few` stays where it is. Returns how many segments it moved.
static uint32_t add_segments(Arena *arena, SegmentVec *many, SegmentVec few) {
    if (many->count == 1 && few.count == 1 &&
        (many->items->to == few.items->from || few.items->to == many->items->from)) {
        *many->items = (Segment){MIN(many->items->from, few.items->from), MAX(many->items->to, few.items->to)};
        return 1;
    }
    VEC_RESERVE(arena, *many, many->count + few.count);
    uint32_t left = many->count;
    uint32_t out = many->count += few.count;
    while (few.count) {
        bool takes_own = left && many->items[left - 1].from > VEC_LAST(few).from;
        many->items[--out] = takes_own ? many->items[--left] : VEC_POP(few);
    }
    return many->count - out;
}

static void join_affinities(Allocator *allocator) {
    const MirFunction *function = allocator->function;
    uint32_t count = allocator->affinities.count;
    uint64_t *keys = NEW_UNSET_ARRAY(allocator->arena, uint64_t, count);
    // Among equals the later go first, so that a chain of operations follows the phi that its result goes to.
    for (uint32_t i = 0; i < count; i++)
        keys[i] = heaviest_first_key(allocator->affinities.items[count - 1 - i].weight, i);
    sort_keys(keys, count, allocator->arena);

    int64_t budget = (int64_t)JOINING_STEPS_PER_POSITION * allocator->fixed.size;
    for (uint32_t i = 0; i < count; i++) {
        Affinity affinity = allocator->affinities.items[count - 1 - (uint32_t)keys[i]];
        Reg larger = leader_of(allocator->virtuals, affinity.first);
        Reg smaller = leader_of(allocator->virtuals, affinity.second);
        if (allocator->virtuals[larger].segments.count < allocator->virtuals[smaller].segments.count)
            SWAP(Reg, larger, smaller);
        Virtual *kept = &allocator->virtuals[larger];
        Virtual *joined = &allocator->virtuals[smaller];
        if (kept == joined || class_of(function, larger)->members != class_of(function, smaller)->members ||
            (budget < 0 && kept->segments.count > FEW_SEGMENTS))
            continue;
        budget -= joined->segments.count;
        if (overlap(kept->segments, joined->segments))
            continue;
        budget -= add_segments(allocator->arena, &kept->segments, joined->segments);
        kept->mentions += joined->mentions;
        joined->leader = larger;
    }
}

static uint32_t fuse_touching(SegmentVec segments) {
    Segment *last = segments.items;
    for (uint32_t i = 1; i < segments.count; i++) {
        if (segments.items[i].from == last->to)
            last->to = segments.items[i].to;
        else
            *++last = segments.items[i];
    }
    return (uint32_t)(last - segments.items) + 1;
}

static void make_bundles(Allocator *allocator) {
    const MirFunction *function = allocator->function;
    Virtual *virtuals = allocator->virtuals;
    uint32_t count = 0;
    for (Reg reg = FIRST_VIRTUAL; reg < function->virtuals.count; reg++)
        count += virtuals[reg].mentions && !virtuals[reg].leader;
    allocator->bundles = NEW_ARRAY(allocator->arena, Bundle, count);
    for (Reg reg = FIRST_VIRTUAL; reg < function->virtuals.count; reg++) {
        if (!virtuals[reg].mentions)
            continue;
        Virtual *leader = &virtuals[leader_of(virtuals, reg)];
        if (!leader->bundle) {
            Bundle *bundle = leader->bundle = &allocator->bundles[allocator->bundle_count++];
            bundle->whole.bundle = bundle;
            bundle->whole.segments = leader->segments.items;
            bundle->whole.segment_count = fuse_touching(leader->segments);
            bundle->whole.uses = NEW_UNSET_ARRAY(allocator->arena, Use, leader->mentions);
            bundle->members = class_of(function, reg)->members & ~function->frame.reserved;
            bundle->constant = is_constant(function, reg) ? reg : 0;
            bundle->is_cheap_constant = bundle->constant && !function->virtuals.items[reg].is_dear;
        }
        virtuals[reg].bundle = leader->bundle;
        leader->bundle->members &= class_of(function, reg)->members;
        leader->bundle->size = MAX(leader->bundle->size, class_of(function, reg)->size);
    }
}

static inline void add_use(Bundle *bundle, Use use) {
    Range *range = &bundle->whole;
    if (bundle->is_cheap_constant)
        use.cost *= CONSTANT_COST;
    Use *last = range->use_count ? &range->uses[range->use_count - 1] : NULL;
    if (!last || last->at != use.at) {
        range->uses[range->use_count++] = use;
        return;
    }
    // Two reads share one reload.
    last->cost = (last->flags ^ use.flags) & USE_WRITES ? last->cost + use.cost : MAX(last->cost, use.cost);
    if (use.flags & USE_HAS_PARTNER && !(last->flags & USE_HAS_PARTNER))
        last->partner = use.partner;
    if (use.flags & USE_BARS_REGISTERS)
        last->barred |= use.barred;
    last->flags |= use.flags;
}

static void set_partner(const Allocator *allocator, Use *use, const Bundle *own, Reg partner) {
    const Bundle *other = allocator->virtuals[partner].bundle;
    if (partner < FIRST_VIRTUAL || (other && other != own)) {
        use->partner = partner;
        use->flags |= USE_HAS_PARTNER;
    }
}

static void list_instruction_uses(Allocator *allocator, MirInstr *instr, Position at, float weight) {
    const Virtual *virtuals = allocator->virtuals;
    MirOperand *operands = mir_operands(allocator->function, instr);
    bool commutes = !(instr->flags & MIR_HAS_LIST) && can_commute(instr);
    if (commutes && virtuals[operands[0].reg].bundle == virtuals[operands[2].reg].bundle)
        SWAP(MirOperand, operands[1], operands[2]);
    MIR_EACH_OPERAND (operand, allocator->function, instr) {
        Bundle *bundle = virtuals[operand->reg].bundle;
        if (!bundle)
            continue;
        Use use = {at, weight, .flags = mir_is_def(*operand) ? USE_WRITES | USE_NEEDS_REGISTER : USE_NEEDS_REGISTER};
        use.barred = (uint32_t)barred_registers(allocator->function, instr, (unsigned)(operand - operands));
        use.flags |= use.barred ? USE_BARS_REGISTERS : 0;
        if (instr->op == MIR_COPY) {
            MirOperand other = operands[operand == operands];
            if (operand != operands || !mir_is_virtual(other))
                use.flags &= ~USE_NEEDS_REGISTER;
            set_partner(allocator, &use, bundle, other.reg);
        } else if (operand->role == MIR_TIED_DEF) {
            set_partner(allocator, &use, bundle, operand[1].reg);
        } else if (operand > operands && operand[-1].role == MIR_TIED_DEF) {
            if (!commutes)
                use.flags &= ~USE_NEEDS_REGISTER;
            set_partner(allocator, &use, bundle, operand[-1].reg);
        }
        add_use(bundle, use);
    }
}

// A phi writes its bundle only along the edges that bring an argument from another.
static void list_phi_results(Allocator *allocator, const MirBlock *block, Position at) {
    for (uint32_t i = 0; i < block->phi_count; i++) {
        const MirPhi *phi = &block->phis[i];
        Bundle *bundle = allocator->virtuals[phi->result].bundle;
        Use use = {at, 0, .flags = USE_WRITES, .phi = i};
        float heaviest = 0;
        bool is_written = false;
        for (uint32_t j = 0; j < block->predecessors.count; j++) {
            if (allocator->virtuals[phi->arguments[j]].bundle == bundle)
                continue;
            float weight = edge_weight(allocator, block, block->predecessors.items[j]);
            is_written = true;
            use.cost += allocator->function->virtuals.items[phi->arguments[j]].is_undefined ? 0 : weight;
            if (weight > heaviest && allocator->virtuals[phi->arguments[j]].bundle) {
                heaviest = weight;
                set_partner(allocator, &use, bundle, phi->arguments[j]);
            }
        }
        if (is_written)
            add_use(bundle, use);
    }
}

static void list_phi_arguments(Allocator *allocator, const MirBlock *block, Position at) {
    VEC_EACH (IrEdge, edge, block->successors) {
        const MirBlock *target = mir_block(allocator->function, edge->block);
        for (uint32_t i = 0; i < target->phi_count; i++) {
            const MirPhi *phi = &target->phis[i];
            Bundle *bundle = allocator->virtuals[phi->arguments[edge->index]].bundle;
            if (!bundle || bundle == allocator->virtuals[phi->result].bundle)
                continue;
            float weight = edge_weight(allocator, target, target->predecessors.items[edge->index]);
            add_use(bundle, (Use){at, weight, phi->result, .flags = USE_HAS_PARTNER});
        }
    }
}

void coalesce(Allocator *allocator) {
    // After a second return from setjmp, a value that seems dead on this path must still be in its slot.
    if (!allocator->function->ir->calls_returns_twice)
        join_affinities(allocator);
    make_bundles(allocator);
    for (uint32_t rank = 0; rank < allocator->function->order.count; rank++) {
        const MirBlock *block = block_of_rank(allocator, rank);
        Position at = allocator->block_starts[rank];
        list_phi_results(allocator, block, at);
        MIR_EACH_INSTR (instr, block)
            list_instruction_uses(allocator, instr, at += 2, allocator->block_weights[rank]);
        list_phi_arguments(allocator, block, at);
    }
}
