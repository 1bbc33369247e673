// Branch relaxation: every jump starts short, and passes over the gaps lengthen those that do not reach, until nothing
// changes. Padding makes the result depend on the order of the decisions, so they are taken in the order of GNU as.
#include "object/code.h"

// Real code settles in a few passes, but a chain of jumps that each push the next out of reach takes one for each.
// After this many, all jumps are made long: a few bytes for linear time.
enum { MAX_RELAXATION_PASSES = 40 };

void code_clear(Code *code) {
    code->bytes.size = 0;
    code->gaps.count = 0;
    code->labels.count = 0;
    code->references.count = 0;
    code->frame_rules.count = 0;
    code->lines.count = 0;
    code->symbols.count = 0;
}

static uint32_t padding_size(const CodeGap *gap, uint64_t start) {
    uint64_t address = start + gap->offset + gap->shift;
    uint64_t size = align_up(address, (uint64_t)1 << gap->alignment_log2) - address;
    return size <= gap->max_padding ? (uint32_t)size : 0;
}

static int64_t jump_distance(const Code *code, const CodeGap *gap) {
    return (int64_t)code_label_offset(code, gap->target) - (gap->offset + gap->shift + gap->size);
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

// Returns whether any size changed.
static bool relax(Code *code, uint64_t start, bool gives_up) {
    bool changed = false;
    uint32_t shift = 0;
    CodeGap *end = &VEC_LAST(code->gaps);
    for (CodeGap *gap = code->gaps.items; gap < end; gap++) {
        int64_t growth = (int64_t)shift - gap->shift;
        uint32_t size = gap->size;
        gap->shift = shift;
        if (gap->alignment_log2)
            size = padding_size(gap, start);
        else if (size != gap->long_size && (gives_up || !short_jump_reaches(code, gap, growth)))
            size = gap->long_size;
        changed |= size != gap->size;
        gap->size = size;
        shift += size;
    }
    end->shift = shift;
    return changed;
}

uint32_t code_lay_out(Code *code, const ObjectFormat *format, uint64_t start) {
    uint32_t shift = 0;
    uint32_t region = 0;
    VEC_EACH (CodeGap, gap, code->gaps) {
        gap->shift = shift;
        gap->region = region;
        gap->size = gap->alignment_log2 ? padding_size(gap, start) : format->short_jump_size;
        shift += gap->size;
        region += gap->alignment_log2 != 0;
    }
    // An empty gap at the end holds the shift of what follows the last real one.
    VEC_PUSH(code->arena, code->gaps,
             (CodeGap){.offset = (uint32_t)code->bytes.size, .shift = shift, .region = region});
    unsigned passes = 0;
    while (relax(code, start, passes >= MAX_RELAXATION_PASSES))
        passes++;
    return (uint32_t)code->bytes.size + VEC_LAST(code->gaps).shift;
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
