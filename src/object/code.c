// Branch relaxation: every jump starts short, and passes over the gaps lengthen those that do not reach, until nothing
// changes.
//
// Padding makes the result depend on the order of the decisions, so they are taken as GNU as takes them. It sweeps a
// whole section in each pass, but all that a function feels of those before it is where they ended in that pass. So
// with a record of that, functions can be finished one at a time.
#include "object/code.h"

// Real code settles in a few passes, but a chain of jumps that each push the next out of reach takes one for each.
// After this many of a function's own, all its jumps are made long: a few bytes for linear time.
enum { MAX_RELAXATION_PASSES = 32 };

void code_clear(Code *code) {
    code->bytes.size = 0;
    code->gaps.count = 0;
    code->labels.count = 0;
    code->references.count = 0;
    code->frame_rules.count = 0;
    code->lines.count = 0;
    code->symbols.count = 0;
    code->marks.count = 0;
}

static uint32_t padding_size(const CodeGap *gap, uint64_t start) {
    uint64_t address = start + gap->offset + (uint64_t)gap->shift;
    uint64_t size = align_up(address, (uint64_t)1 << gap->alignment_log2) - address;
    return size <= gap->max_padding ? (uint32_t)size : 0;
}

static int64_t jump_distance(const Code *code, const CodeGap *gap) {
    return (int32_t)(code_label_offset(code, gap->target) - (gap->offset + (uint32_t)gap->shift + gap->size));
}

// In the middle of a pass that has so far moved the code by `growth`, which the gaps ahead do not yet know.
static bool short_jump_reaches(const Code *code, const CodeGap *gap, int64_t growth) {
    int64_t distance = jump_distance(code, gap);
    const CodeGap *behind_target = &code->gaps.items[code->labels.items[gap->target].gaps];
    if (behind_target <= gap)
        return distance >= INT8_MIN;
    // Padding on the way may absorb the growth.
    if (growth < 0 || behind_target->region == gap->region)
        distance += growth;
    return distance <= INT8_MAX;
}

// In this pass the function starts `shift` bytes from `start`. Returns whether anything moved.
static bool relax(Code *code, uint64_t start, int32_t shift, bool gives_up) {
    bool changed = shift != code->gaps.items[0].shift;
    CodeGap *end = &VEC_LAST(code->gaps);
    for (CodeGap *gap = code->gaps.items; gap < end; gap++) {
        int32_t growth = shift - gap->shift;
        uint32_t size = gap->size;
        gap->shift = shift;
        if (gap->alignment_log2)
            size = padding_size(gap, start);
        else if (size != gap->long_size && (gives_up || !short_jump_reaches(code, gap, growth)))
            size = gap->long_size;
        changed |= size != gap->size;
        gap->size = size;
        shift += (int32_t)size;
    }
    end->shift = shift;
    return changed;
}

static void start_short(Code *code, const ObjectFormat *format, uint64_t start, int32_t shift) {
    uint32_t region = 0;
    VEC_EACH (CodeGap, gap, code->gaps) {
        gap->shift = shift;
        gap->region = region;
        gap->size = gap->alignment_log2 ? padding_size(gap, start) : format->short_jump_size;
        shift += (int32_t)gap->size;
        region += gap->alignment_log2 != 0;
    }
    // An empty gap at the end holds the shift of what follows the last real one.
    VEC_PUSH(code->arena, code->gaps,
             (CodeGap){.offset = (uint32_t)code->bytes.size, .shift = shift, .region = region});
}

uint32_t code_lay_out(Code *code, const ObjectFormat *format, CodeHistory *history, uint64_t section_size,
                      uint32_t alignment) {
    uint64_t start = align_up(section_size, alignment);
    int32_t end_shifts[REMEMBERED_PASSES];
    uint32_t pass = 0;
    for (bool changed = true; changed || pass <= history->count; pass++) {
        int32_t shortfall = pass < history->count ? history->shortfall[pass] : 0;
        int32_t shift = (int32_t)(align_up(section_size - (uint64_t)shortfall, alignment) - start);
        if (pass == 0)
            start_short(code, format, start, shift);
        else if (changed || shift != code->gaps.items[0].shift)
            changed = relax(code, start, shift, pass >= history->count + MAX_RELAXATION_PASSES);
        if (pass < REMEMBERED_PASSES)
            end_shifts[pass] = VEC_LAST(code->gaps).shift;
    }
    int32_t final_shift = VEC_LAST(code->gaps).shift;
    history->count = 0;
    for (uint32_t i = 0; i < MIN(pass, REMEMBERED_PASSES); i++) {
        history->shortfall[i] = final_shift - end_shifts[i];
        if (history->shortfall[i])
            history->count = i + 1;
    }
    return (uint32_t)code->bytes.size + (uint32_t)final_shift;
}

void code_copy(const Code *code, const ObjectFormat *format, uint8_t *out) {
    uint32_t copied = 0;
    VEC_EACH (CodeGap, gap, code->gaps) {
        if (gap->offset > copied)
            memcpy(out + copied + gap->shift, code->bytes.bytes + copied, gap->offset - copied);
        copied = gap->offset;
        if (gap->alignment_log2)
            format->write_nops(out + copied + gap->shift, gap->size);
        else if (gap->size)
            format->write_jump(out + copied + gap->shift, gap->jump_kind, gap->size, jump_distance(code, gap));
    }
}
