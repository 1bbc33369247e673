// Joins stores to neighbouring bytes:
//
//     s->a = 1; s->b = 2;               =>    one store of a wider constant
//     p[0] = x >> 8; p[1] = x;          =>    a byte swap and one store
//     s->p = 0; s->q = 0; s->n = 0;     =>    a fill, which takes vector stores
//
// The joined store takes the place of the last of its parts, so a group ends at whatever might see the others late.
#include "ir/alias.h"
#include "opt/byte_sources.h"
#include "opt/passes.h"

enum {
    LARGEST_GROUP = 32, // Each store is compared with all others in its group.
    SMALLEST_FILL = 16, // The width of a vector store,
    LARGEST_FILL = 128, // and a size that no target turns into a call.
};

typedef struct {
    Value store, data;
    int64_t offset;
    unsigned size;
    unsigned turn; // Its place in the group's order of execution.
} Part;

// Stores to one base that do not overlap, sorted by offset.
typedef struct {
    ByteTracer tracer;
    IrFunction *function;
    Value base;
    Part parts[LARGEST_GROUP];
    unsigned count;
    bool changed;
} Group;

static bool get_constant(const IrFunction *function, const Part *part, uint64_t *bits) {
    const IrInstr *data = ir_instr(function, part->data);
    *bits = data->bits.low & low_mask(8 * part->size);
    return data->op == IR_CONST;
}

static IrBuilder builder_at_last(IrFunction *function, const Part *parts, unsigned count) {
    const Part *last = parts;
    for (const Part *part = parts; part < parts + count; part++)
        if (part->turn > last->turn)
            last = part;
    return ir_builder_before(function, last->store);
}

static unsigned remove_parts(Group *group, const Part *parts, unsigned count) {
    opt_remark(group->tracer.optimizer, REMARK_OPTIMIZED, parts[0].store, "%u neighbouring stores are merged", count);
    for (unsigned i = 0; i < count; i++)
        ir_remove(group->function, parts[i].store);
    group->changed = true;
    return count;
}

// These take the group's parts from `parts` on, and return how many they have merged.
static unsigned merge_zeros(Group *group, const Part *parts) {
    IrFunction *function = group->function;
    unsigned size = 0;
    unsigned count = 0;
    uint64_t bits;
    for (const Part *part = parts; part < group->parts + group->count && size < LARGEST_FILL; part++) {
        if (part->offset != parts->offset + size || !get_constant(function, part, &bits) || bits)
            break;
        size += part->size;
        if (size % SMALLEST_FILL == 0)
            count = (unsigned)(part - parts) + 1;
    }
    if (!count || function->options.general_regs_only || !opt_may_transform(group->tracer.optimizer))
        return 0;
    IrBuilder builder = builder_at_last(function, parts, count);
    int64_t length = parts[count - 1].offset + parts[count - 1].size - parts->offset;
    ir_fill(&builder, ir_binary_int(&builder, IR_PTRADD, group->base, parts->offset), ir_int(function, IR_I8, 0),
            ir_int(function, function->module->size_type, length), 0);
    return remove_parts(group, parts, count);
}

static Value join_constants(Group *group, const Part *parts, unsigned count, unsigned size) {
    uint64_t whole = 0;
    for (const Part *part = parts; part < parts + count; part++) {
        uint64_t bits;
        if (!get_constant(group->function, part, &bits))
            return NO_VALUE;
        whole |= bits << 8 * (part->offset - parts->offset);
    }
    return ir_int(group->function, ir_integer_type(size), (int64_t)whole);
}

static Value join_slices(Group *group, IrBuilder *builder, const Part *parts, unsigned count, unsigned size) {
    Value source = trace_bytes(&group->tracer, parts->data)->source[0];
    int64_t positions[MAX_TRACED_BYTES] = {0};
    if (!source || !ir_is_integer(ir_type_of(group->function, source)))
        return NO_VALUE;
    for (const Part *part = parts; part < parts + count; part++) {
        const ByteSources *bytes = trace_bytes(&group->tracer, part->data);
        for (unsigned i = 0; i < part->size; i++) {
            if (bytes->source[i] != source)
                return NO_VALUE;
            positions[part->offset - parts->offset + i] = bytes->index[i];
        }
    }
    ByteOrder order = order_of_bytes(positions, size);
    if (order == BYTES_SHUFFLED)
        return NO_VALUE;
    Value slice = slice_bytes(builder, source, (unsigned)MIN(positions[0], positions[size - 1]), size);
    return order == BYTES_DESCENDING ? ir_unary(builder, IR_BSWAP, slice) : slice;
}

static unsigned merge_word(Group *group, const Part *parts, unsigned size) {
    unsigned count = 0;
    unsigned covered = 0;
    while (parts + count < group->parts + group->count && covered < size &&
           parts[count].offset == parts->offset + covered)
        covered += parts[count++].size;
    if (covered != size || count < 2)
        return 0;
    IrBuilder builder = builder_at_last(group->function, parts, count);
    Value whole = join_constants(group, parts, count, size);
    if (!whole)
        whole = join_slices(group, &builder, parts, count, size);
    if (!whole || !opt_may_transform(group->tracer.optimizer))
        return 0;
    ir_store(&builder, group->base, parts->offset, whole, 0, 0);
    return remove_parts(group, parts, count);
}

static void close_group(Group *group) {
    for (unsigned done = 0; done + 1 < group->count;) {
        unsigned merged = merge_zeros(group, &group->parts[done]);
        for (unsigned size = ir_type_size(group->function->module->size_type); size > 1 && !merged; size /= 2)
            merged = merge_word(group, &group->parts[done], size);
        done += MAX(merged, 1);
    }
    group->count = 0;
}

static bool may_touch_group(const Group *group, const IrInstr *access, unsigned size) {
    const IrFunction *function = group->function;
    IrOp base = ir_op(function, access->arg[0]);
    if (!is_plain_access(access))
        return true;
    for (const Part *part = group->parts; part < group->parts + group->count; part++) {
        if (access->arg[0] == group->base) {
            if (access->offset < part->offset + part->size && part->offset < (int64_t)access->offset + size)
                return true;
        } else if (base != IR_GLOBAL || ir_op(function, group->base) != IR_SLOT) {
            if (alias_tags_overlap(access->aux, ir_instr(function, part->store)->aux))
                return true;
        }
    }
    return false;
}

static void add_store(Group *group, Value store) {
    IrInstr instr = *ir_instr(group->function, store);
    unsigned size = ir_type_size(ir_type_of(group->function, instr.arg[1]));
    if (instr.arg[0] != group->base || group->count == LARGEST_GROUP || may_touch_group(group, &instr, size))
        close_group(group);
    if (!is_plain_access(&instr) || size > MAX_TRACED_BYTES)
        return;
    unsigned place = group->count;
    for (; place > 0 && group->parts[place - 1].offset > instr.offset; place--)
        group->parts[place] = group->parts[place - 1];
    group->parts[place] = (Part){store, instr.arg[1], instr.offset, size, group->count};
    group->base = instr.arg[0];
    group->count++;
}

bool merge_stores(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    Group group = {.tracer = {.optimizer = optimizer}, .function = function};
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTR (value, function, block) {
            const IrInstr *instr = ir_instr(function, value);
            if (instr->op == IR_STORE)
                add_store(&group, value);
            else if (instr->op == IR_LOAD ? may_touch_group(&group, instr, ir_type_size(instr->type))
                                          : ir_op_is(instr->op, OP_UPDATES | OP_ENDS_BLOCK))
                close_group(&group);
        }
    }
    return group.changed;
}
