// Finds integers that are put together byte by byte, as portable code reads files and packets:
//
//     p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24                 =>    one load
//     p[0] << 8 | p[1]                                           =>    a load and a byte swap
//     x >> 24 | (x >> 8 & 0xff00) | (x & 0xff00) << 8 | x << 24  =>    a byte swap
#include "ir/alias.h"
#include "opt/byte_sources.h"
#include "opt/passes.h"
#include "target/target.h"

// How many instructions may lie between the loads that become one.
enum { LOAD_DISTANCE = 64 };

// The value is these bytes, shifted up by `lowest` bytes.
typedef struct {
    const Value *sources;
    const uint8_t *indices;
    unsigned lowest, count;
} ByteRun;

static bool is_union(IrOp op) {
    return op == IR_OR || op == IR_XOR || op == IR_ADD;
}

static bool may_hold_a_part(IrOp op) {
    return is_union(op) || op == IR_SHL || op == IR_LSHR || op == IR_AND || op == IR_ZEXT;
}

// The last step of such an expression joins two parts, or cuts away what spilled over.
static bool may_finish_a_value(const IrFunction *function, const IrInstr *instr) {
    if (instr->op == IR_TRUNC || instr->op == IR_AND)
        return ir_op(function, instr->arg[0]) == IR_OR && ir_is_word(instr->type);
    return is_union(instr->op) && ir_is_word(instr->type) && may_hold_a_part(ir_op(function, instr->arg[0])) &&
           may_hold_a_part(ir_op(function, instr->arg[1]));
}

static bool find_run(const ByteSources *bytes, ByteRun *run) {
    unsigned present = 0;
    for (unsigned i = 0; i < MAX_TRACED_BYTES; i++)
        present |= (bytes->source[i] != NO_VALUE) << i;
    if (!present)
        return false;
    unsigned lowest = (unsigned)__builtin_ctz(present);
    unsigned count = floor_log2(present) + 1 - lowest;
    *run = (ByteRun){bytes->source + lowest, bytes->index + lowest, lowest, count};
    return count > 1 && is_power_of_two(count) && present >> lowest == low_mask(count);
}

// The bytes of the run that the load supplies, as bits.
static unsigned supplied_by(const ByteRun *run, Value load) {
    unsigned bytes = 0;
    for (unsigned i = 0; i < run->count; i++)
        bytes |= (unsigned)(run->sources[i] == load) << i;
    return bytes;
}

// Whether all the loads are in one stretch of a block in which nothing is written.
static bool see_same_memory(const IrFunction *function, const ByteRun *run) {
    unsigned found = supplied_by(run, run->sources[0]);
    for (unsigned forward = 0; forward < 2; forward++) {
        Value at = run->sources[0];
        for (unsigned steps = 0; steps < LOAD_DISTANCE && found != low_mask(run->count); steps++) {
            at = forward ? ir_instr(function, at)->next : ir_instr(function, at)->previous;
            const IrInstr *instr = ir_instr(function, at);
            if (!at || ir_op_is(instr->op, OP_WRITES) || (instr->op == IR_LOAD && !is_plain_access(instr)))
                break;
            found |= supplied_by(run, at);
        }
    }
    return found == low_mask(run->count);
}

// The tag of narrow loads would promise too much of a wide one: see alias_tag_implies_alignment. `lowest` is the byte
// of the run at which that begins.
static bool may_keep_tag(const Optimizer *optimizer, const ByteRun *run, unsigned lowest) {
    bool begins_at_word = ir_type_of(optimizer->function, run->sources[lowest]) >= IR_I32 && !run->indices[lowest];
    return !optimizer->context->target->layout.needs_aligned_floats || run->count < 4 || begins_at_word;
}

static Value load_whole(Optimizer *optimizer, const ByteRun *run, ByteOrder *order) {
    IrFunction *function = optimizer->function;
    IrInstr first = *ir_instr(function, run->sources[0]);
    int64_t offsets[MAX_TRACED_BYTES] = {0};
    for (unsigned i = 0; i < run->count; i++) {
        const IrInstr *load = ir_instr(function, run->sources[i]);
        if (load->op != IR_LOAD || !is_plain_access(load) || load->arg[0] != first.arg[0])
            return NO_VALUE;
        offsets[i] = load->offset + run->indices[i];
        first.aux = load->aux == first.aux ? first.aux : 0;
    }
    *order = order_of_bytes(offsets, run->count);
    if (*order == BYTES_SHUFFLED || !see_same_memory(function, run) || !opt_may_transform(optimizer))
        return NO_VALUE;
    IrBuilder builder = ir_builder_before(function, run->sources[0]);
    unsigned lowest = *order == BYTES_ASCENDING ? 0 : run->count - 1;
    AliasTag tag = may_keep_tag(optimizer, run, lowest) ? first.aux : 0;
    return ir_load(&builder, ir_integer_type(run->count), ir_resolve(function, first.arg[0]), offsets[lowest], tag, 0);
}

static Value slice_whole(Optimizer *optimizer, IrBuilder *builder, const ByteRun *run, ByteOrder *order) {
    int64_t positions[MAX_TRACED_BYTES] = {0};
    for (unsigned i = 0; i < run->count; i++)
        positions[i] = run->indices[i];
    *order = order_of_bytes(positions, run->count);
    // Bytes in their order are only a mask and a shift, which the fold rules know.
    if (*order != BYTES_DESCENDING || !opt_may_transform(optimizer))
        return NO_VALUE;
    return slice_bytes(builder, run->sources[0], run->indices[run->count - 1], run->count);
}

static bool merge_value(ByteTracer *tracer, Value value) {
    Optimizer *optimizer = tracer->optimizer;
    IrFunction *function = optimizer->function;
    ByteRun run;
    if (!find_run(trace_bytes(tracer, value), &run))
        return false;
    IrBuilder builder = ir_builder_before(function, value);
    ByteOrder order = BYTES_SHUFFLED;
    bool has_one_source = supplied_by(&run, run.sources[0]) == low_mask(run.count);
    Value whole = has_one_source ? slice_whole(optimizer, &builder, &run, &order) : load_whole(optimizer, &run, &order);
    if (!whole)
        return false;
    const char *how = has_one_source ? "a byte swap" : order == BYTES_DESCENDING ? "one load and a swap" : "one load";
    opt_remark(optimizer, REMARK_OPTIMIZED, value, "%u bytes are put together by %s", run.count, how);
    if (order == BYTES_DESCENDING)
        whole = ir_unary(&builder, IR_BSWAP, whole);
    whole = ir_resize(&builder, ir_type_of(function, value), whole, false);
    ir_replace(function, value, ir_binary_int(&builder, IR_SHL, whole, 8 * (int64_t)run.lowest));
    return true;
}

bool merge_bytes(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_SHL))
        return false;
    IndexVec candidates = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTR (value, function, block)
            if (may_finish_a_value(function, ir_instr(function, value)))
                VEC_PUSH(optimizer->scratch, candidates, value);

    // A whole comes after its parts, which need no merging of their own once it is merged.
    ByteTracer tracer = {.optimizer = optimizer};
    Map is_part = {0};
    bool changed = false;
    while (candidates.count) {
        Value value = VEC_POP(candidates);
        IrInstr instr = *ir_instr(function, value);
        if (!map_get(&is_part, value).number && !merge_value(&tracer, value))
            continue;
        changed = true;
        IR_EACH_OPERAND (operand, &instr)
            map_slot(optimizer->scratch, &is_part, *operand)->number = true;
    }
    return changed;
}
