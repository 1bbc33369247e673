// Frame layout. Slots whose lifetimes do not meet form a group, which takes the room of its largest member. Groups are
// then placed by uses for each byte, so that the busiest have short offsets. With the stack protector, arrays go above
// everything but the guard, so that an overrun reaches the guard before it reaches a scalar.
#include "codegen/frame.h"

#include "support/context.h"
#include "support/diagnostics.h"
#include "support/sort.h"

// Leaves room, within a 32-bit offset, for arguments and saved registers.
#define LARGEST_FRAME ((uint64_t)INT32_MAX - (1 << 20))

// How many groups a slot considers joining. More would find a better fit, in quadratic time.
enum { GROUPS_SEARCHED = 48 };

// From the top of the frame down.
typedef enum { ZONE_GUARD, ZONE_CHAR_ARRAYS, ZONE_ARRAYS, ZONE_OTHERS } Zone;

typedef struct {
    uint64_t size;
    uint32_t alignment;
    uint32_t offset;
    uint32_t live_to;
    float uses;
    Zone zone;
    bool is_spill;
} Group;

typedef VEC(Group) GroupVec;

// A lifetime is kept as the span of instruction numbers that holds all points between a begin and an end.
typedef struct {
    MirFunction *function;
    uint32_t *number;  // By value, from 1.
    uint32_t *visitor; // By block: 1 + the last slot that was found live at its start.
    IndexVec work;
    uint64_t budget;
} LifetimeSearch;

static bool is_marker(const IrFunction *ir, Value value, IrOp op, uint32_t *slot) {
    if (ir_op(ir, value) != op || ir_op(ir, ir_instr(ir, value)->arg[0]) != IR_SLOT)
        return false;
    *slot = ir_instr(ir, ir_instr(ir, value)->arg[0])->address.base;
    return true;
}

static void trace_lifetime(LifetimeSearch *search, uint32_t index, Value begin) {
    const IrFunction *ir = search->function->ir;
    MirSlot *slot = &search->function->slots.items[index];
    if (!slot->live_to)
        slot->live_from = UINT32_MAX;
    VEC_PUSH(search->function->arena, search->work, begin);
    while (search->work.count && search->budget) {
        Value value = VEC_POP(search->work);
        slot->live_from = MIN(slot->live_from, search->number[value]);
        uint32_t ended = UINT32_MAX;
        while (ir_instr(ir, value)->next && !(is_marker(ir, value, IR_SLOT_END, &ended) && ended == index)) {
            value = ir_instr(ir, value)->next;
            search->budget -= search->budget > 0;
        }
        slot->live_to = MAX(slot->live_to, search->number[value]);
        if (ir_instr(ir, value)->next)
            continue;
        VEC_EACH (IrEdge, edge, ir_block(ir, ir_instr(ir, value)->block)->successors) {
            search->budget -= search->budget > 0;
            if (search->visitor[edge->block] != index + 1)
                VEC_PUSH(search->function->arena, search->work, ir_block(ir, edge->block)->first);
            search->visitor[edge->block] = index + 1;
        }
    }
    if (!search->budget) {
        slot->live_from = slot->live_to = 0;
        search->work.count = 0;
    }
}

void find_slot_lifetimes(MirFunction *function) {
    // The work grows with the depth to which scopes nest. Past this much for each instruction, slots do not share.
    enum { STEPS_PER_INSTRUCTION = 32 };
    const IrFunction *ir = function->ir;
    if (!ir_may_contain(ir, IR_SLOT_BEGIN) || ir->calls_returns_twice)
        return;
    LifetimeSearch search = {
        function,
        NEW_UNSET_ARRAY(function->arena, uint32_t, ir->instr_count),
        NEW_ARRAY(function->arena, uint32_t, ir->blocks.count),
        .budget = (uint64_t)ir->instr_count * STEPS_PER_INSTRUCTION,
    };
    IndexVec begins = {0};
    uint32_t count = 0;
    VEC_EACH (uint32_t, block, function->order) {
        IR_EACH_INSTR (value, ir, *block) {
            search.number[value] = ++count;
            if (ir_op(ir, value) == IR_SLOT_BEGIN)
                VEC_PUSH(function->arena, begins, value);
        }
    }
    VEC_EACH (Value, begin, begins) {
        uint32_t slot;
        if (is_marker(ir, *begin, IR_SLOT_BEGIN, &slot) && !ir->slots.items[slot].is_pinned)
            trace_lifetime(&search, slot, *begin);
    }
}

static Zone zone_of(const MirFunction *function, uint32_t slot) {
    if (!function->frame.guard_slot)
        return ZONE_OTHERS;
    if (slot + 1 == function->frame.guard_slot)
        return ZONE_GUARD;
    if (slot >= function->ir->slots.count)
        return ZONE_OTHERS;
    const IrSlot *original = &function->ir->slots.items[slot];
    return original->has_char_array ? ZONE_CHAR_ARRAYS : original->has_array ? ZONE_ARRAYS : ZONE_OTHERS;
}

// Locals are placed from the top down. Until the frame's size is known, an offset is a depth below the top.
static uint32_t push_down(MirFunction *function, uint64_t size, uint32_t alignment) {
    MirFrame *frame = &function->frame;
    uint64_t depth = align_up(frame->locals_size + MIN(MAX(size, 1), LARGEST_FRAME), alignment);
    if (depth >= LARGEST_FRAME)
        fatal_error(function->context, function->ir->symbol->location, "the local variables take more than 2 GB");
    frame->locals_alignment = MAX(frame->locals_alignment, alignment);
    frame->locals_size = (uint32_t)depth;
    return frame->locals_size;
}

static void turn_depths_into_offsets(MirFunction *function) {
    MirFrame *frame = &function->frame;
    frame->locals_alignment = MAX(frame->locals_alignment, 1);
    frame->locals_size = (uint32_t)align_up(frame->locals_size, frame->locals_alignment);
    VEC_EACH (MirSlot, slot, function->slots)
        slot->offset = frame->locals_size - slot->offset;
}

void lay_out_frame_plainly(MirFunction *function) {
    // Larger slots go last, so that they do not push the small ones out of reach of a short offset.
    enum { SMALL_SLOT = 16, LARGE_OTHERS = ZONE_OTHERS + 1 };
    const IrFunction *ir = function->ir;
    for (unsigned zone = function->frame.guard_slot ? ZONE_GUARD : ZONE_OTHERS; zone <= LARGE_OTHERS; zone++) {
        for (uint32_t i = 0; i < function->slots.count; i++) {
            MirSlot *slot = &function->slots.items[i];
            unsigned own = zone_of(function, i);
            if (own == ZONE_OTHERS && slot->size > SMALL_SLOT)
                own = LARGE_OTHERS;
            if (own == zone && !(i < ir->slots.count && ir->slots.items[i].is_unused)) {
                slot->offset = push_down(function, slot->size, slot->alignment);
                slot->is_placed = true;
            }
        }
    }
    turn_depths_into_offsets(function);
}

// A short offset saves bytes wherever it is, so every mention counts for something.
static float *count_slot_uses(const MirFunction *function) {
    float *uses = NEW_ARRAY(function->arena, float, function->slots.count);
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            if (instr->address.kind == MIR_AT_SLOT)
                uses[instr->address.anchor] += 1 + MIN(block->frequency, 1);
    // The operands of an asm and the prologue's own slots are not in sight, nor is a debugger.
    bool has_asm = ir_may_contain(function->ir, IR_ASM);
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const IrSlot *original = i < function->ir->slots.count ? &function->ir->slots.items[i] : NULL;
        if (original ? original->is_watched || (has_asm && !original->is_unused) : !function->slots.items[i].is_spill)
            uses[i] += 1;
    }
    return uses;
}

// The free group that the slot would change least, or a new one.
static Group *find_group(MirFunction *function, GroupVec *groups, const MirSlot *slot, Zone zone) {
    Group *best = NULL;
    uint64_t least_waste = UINT64_MAX;
    // The oldest groups are the likeliest to be free in a long function, the newest among many live values.
    for (uint32_t i = 0; slot->live_to && i < groups->count && least_waste; i++) {
        if (i == GROUPS_SEARCHED && groups->count > 2 * GROUPS_SEARCHED)
            i = groups->count - GROUPS_SEARCHED;
        Group *group = &groups->items[i];
        uint64_t waste = MAX(group->size, slot->size) - MIN(group->size, slot->size);
        if (group->live_to < slot->live_from && group->zone == zone && group->is_spill == slot->is_spill &&
            waste < least_waste) {
            best = group;
            least_waste = waste;
        }
    }
    if (best)
        return best;
    VEC_PUSH(function->arena, *groups, (Group){.zone = zone, .is_spill = slot->is_spill});
    return &VEC_LAST(*groups);
}

static void place_groups(MirFunction *function, GroupVec groups) {
    uint64_t *keys = NEW_UNSET_ARRAY(function->arena, uint64_t, groups.count);
    for (uint32_t i = 0; i < groups.count; i++)
        keys[i] = heaviest_first_key(groups.items[i].uses / (float)MAX(groups.items[i].size, 8), i);
    sort_keys(keys, groups.count, function->arena);
    for (Zone zone = function->frame.guard_slot ? ZONE_GUARD : ZONE_OTHERS; zone <= ZONE_OTHERS; zone++) {
        for (uint32_t i = 0; i < groups.count; i++) {
            Group *group = &groups.items[(uint32_t)keys[function->frame.uses_frame_pointer ? i : groups.count - 1 - i]];
            if (group->zone == zone)
                group->offset = push_down(function, group->size, group->alignment);
        }
    }
}

void lay_out_frame(MirFunction *function) {
    if (!function->slots.count) {
        turn_depths_into_offsets(function);
        return;
    }
    const float *uses = count_slot_uses(function);
    uint64_t *by_start = NEW_UNSET_ARRAY(function->arena, uint64_t, function->slots.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const MirSlot *slot = &function->slots.items[i];
        if (uses[i] > 0)
            by_start[count++] = pair_key(slot->live_to ? slot->live_from : UINT32_MAX, i);
    }
    sort_keys(by_start, count, function->arena);

    GroupVec groups = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)by_start[i];
        MirSlot *slot = &function->slots.items[index];
        Group *group = find_group(function, &groups, slot, zone_of(function, index));
        group->size = MAX(group->size, slot->size);
        group->alignment = MAX(group->alignment, slot->alignment);
        group->live_to = slot->live_to;
        group->uses += uses[index];
        slot->offset = (uint32_t)(group - groups.items);
    }
    place_groups(function, groups);
    for (uint32_t i = 0; i < count; i++) {
        MirSlot *slot = &function->slots.items[(uint32_t)by_start[i]];
        slot->offset = groups.items[slot->offset].offset;
        slot->is_placed = true;
    }
    turn_depths_into_offsets(function);
}
