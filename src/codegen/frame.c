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
