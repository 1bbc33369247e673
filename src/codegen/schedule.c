// List scheduling. Cycle by cycle, of the instructions whose inputs are ready, the one with the longest chain of
// latencies still behind it goes next.
//
// The registers are already chosen, so no order can cause a spill. Where most instructions change the flags, those
// across which the flags are live move as one unit, and the others may destroy them in any order. For a processor that
// runs in order, the flags are one more register, so that a comparison can fill a stall.
#include "codegen/schedule.h"

#include "codegen/debug/trace.h"
#include "codegen/machine.h"

// The units that are scheduled together: one bit each in a word.
enum { WINDOW = 64 };

typedef struct {
    const MirInstr *instrs;
    uint32_t count;
    RegSet reads, writes;
    MirTraits traits;
    uint64_t earlier;   // The units that must precede it,
    uint64_t producers; // and those among them whose results it waits for.
    uint32_t height;    // The cycles from its start to the end of the last that depends on it.
    uint32_t ready;     // The cycle at which its inputs are there.
} Unit;

typedef struct {
    MirFunction *function;
    bool keeps_load_order;
    Unit units[WINDOW];
    uint32_t count;
} Scheduler;

// Machine IR does not tell which loads are volatile or atomic, nor where a fence stood that takes no instruction.
static bool has_ordered_loads(const IrFunction *ir) {
    if (ir_may_contain(ir, IR_FENCE) || ir_may_contain(ir, IR_PAIR_LOAD))
        return true;
    IR_EACH_BLOCK (block, ir)
        IR_EACH_INSTR (value, ir, block)
            if ((ir_op(ir, value) == IR_LOAD || ir_op(ir, value) == IR_COPY) && ir_instr(ir, value)->flags)
                return true;
    return false;
}

static void add_to_unit(const Scheduler *scheduler, Unit *unit, const MirInstr *instr) {
    const MirFunction *function = scheduler->function;
    MirTraits traits = function->target->describe(instr);
    MirEffects effects = function->effects.items[instr->effects];
    MIR_EACH_OPERAND (operand, function, instr)
        if (operand->role)
            *(mir_is_def(*operand) ? &effects.writes : &effects.reads) |= reg_bit(operand->reg);
    unit->count++;
    unit->reads |= effects.reads & ~unit->writes;
    unit->writes |= effects.writes;
    unit->traits.latency = (uint8_t)MIN(unit->traits.latency + traits.latency, UINT8_MAX);
    unit->traits.reads_flags |= traits.reads_flags && function->target->runs_in_order;
    unit->traits.writes_flags |= traits.writes_flags && function->target->runs_in_order;
    unit->traits.loads |= traits.loads;
    unit->traits.stores |= traits.stores || (traits.loads && scheduler->keeps_load_order);
    unit->traits.is_barrier |= traits.is_barrier;
}

static bool conflict_in_memory(MirTraits a, MirTraits b) {
    return (a.stores && (b.loads || b.stores)) || (a.loads && b.stores);
}

static bool conflict_in_flags(MirTraits a, MirTraits b) {
    return (a.writes_flags && (b.reads_flags || b.writes_flags)) || (a.reads_flags && b.writes_flags);
}

static void find_dependences(Scheduler *scheduler) {
    Unit *units = scheduler->units;
    for (uint32_t i = 0; i < scheduler->count; i++) {
        Unit *unit = &units[i];
        RegSet awaited = unit->reads;
        for (uint32_t j = i; j-- > 0;) {
            if (awaited & units[j].writes || (unit->traits.reads_flags && units[j].traits.writes_flags))
                unit->producers |= (uint64_t)1 << j;
            if (unit->reads & units[j].writes || unit->writes & (units[j].reads | units[j].writes) ||
                conflict_in_memory(unit->traits, units[j].traits) || conflict_in_flags(unit->traits, units[j].traits))
                unit->earlier |= (uint64_t)1 << j;
            awaited &= ~units[j].writes;
        }
        unit->height = unit->traits.latency;
    }
    for (uint32_t i = scheduler->count; i-- > 0;)
        for (uint32_t j = 0; j < i; j++)
            if (units[i].earlier >> j & 1)
                units[j].height =
                    MAX(units[j].height, units[i].height + (units[i].producers >> j & 1) * units[j].traits.latency);
}

static uint32_t choose_unit(const Scheduler *scheduler, uint64_t pending, uint32_t cycle) {
    const Unit *best = NULL;
    for (uint32_t i = 0; i < scheduler->count; i++) {
        const Unit *unit = &scheduler->units[i];
        if (!(pending >> i & 1) || unit->earlier & pending)
            continue;
        uint32_t start = MAX(unit->ready, cycle);
        if (!best || start < MAX(best->ready, cycle) ||
            (start == MAX(best->ready, cycle) && unit->height > best->height))
            best = unit;
    }
    return (uint32_t)(best - scheduler->units);
}

// Whether the unit, which comes next, has changed places with one that stores.
static bool passes_store(const Scheduler *scheduler, uint32_t index, uint64_t pending) {
    for (uint32_t other = 0; other < scheduler->count; other++)
        if (scheduler->units[other].traits.stores && other != index && (other < index) == (pending >> other & 1))
            return true;
    return false;
}

static void emit_unit(Scheduler *scheduler, uint32_t index, uint64_t pending) {
    MirFunction *function = scheduler->function;
    const Unit *unit = &scheduler->units[index];
    mir_emit_all(function, unit->instrs, unit->count);
    if (function->trace && passes_store(scheduler, index, pending))
        for (uint32_t i = 1; i <= unit->count; i++)
            trace_displaced(function, function->next - i);
}

static void emit_window(Scheduler *scheduler) {
    uint32_t width = scheduler->function->target->issue_width;
    find_dependences(scheduler);
    uint32_t issued = 0; // Counting the places that stalls leave empty.
    for (uint64_t pending = low_mask(scheduler->count); pending;) {
        uint32_t index = choose_unit(scheduler, pending, issued / width);
        const Unit *unit = &scheduler->units[index];
        issued = MAX(issued, unit->ready * width);
        for (Unit *later = scheduler->units + index; later < scheduler->units + scheduler->count; later++)
            if (later->producers >> index & 1)
                later->ready = MAX(later->ready, issued / width + unit->traits.latency);
        issued += unit->count;
        pending &= ~((uint64_t)1 << index);
        emit_unit(scheduler, index, pending);
    }
    scheduler->count = 0;
}

// By instruction, whether it belongs with the one before. A tied operand's copy stays by its instruction, for
// peepholes.
static bool *find_joints(MirFunction *function, const MirBlock *block) {
    bool *is_joined = NEW_UNSET_ARRAY(function->arena, bool, block->count);
    bool needs_flags = false;
    for (uint32_t i = block->count; i-- > 0;) {
        const MirInstr *instr = &block->instrs[i];
        MirTraits traits = function->target->describe(instr);
        needs_flags = !function->target->runs_in_order && (traits.reads_flags || (needs_flags && !traits.writes_flags));
        is_joined[i] = needs_flags || (i > 0 && traits.is_fused && !function->target->describe(instr - 1).is_barrier) ||
                       (i > 0 && instr[-1].op == MIR_COPY && instr->operands[0].role == MIR_TIED_DEF &&
                        instr[-1].operands[0].reg == instr->operands[0].reg);
    }
    return is_joined;
}

static void schedule_block(Scheduler *scheduler, MirBlock *block) {
    const bool *is_joined = find_joints(scheduler->function, block);
    for (uint32_t i = 0; i < block->count;) {
        Unit unit = {.instrs = &block->instrs[i]};
        do
            add_to_unit(scheduler, &unit, &block->instrs[i++]);
        while (i < block->count && is_joined[i]);
        if (unit.traits.is_barrier || scheduler->count == WINDOW)
            emit_window(scheduler);
        if (unit.traits.is_barrier)
            mir_emit_all(scheduler->function, unit.instrs, unit.count);
        else
            scheduler->units[scheduler->count++] = unit;
    }
    mir_close_block(scheduler->function, block);
}

void schedule_blocks(MirFunction *function) {
    enum { SHORTEST_BLOCK = 4 };
    if (function->target->runs_in_order)
        spread_over_idle_registers(function);
    Scheduler *scheduler = NEW_UNSET_ARRAY(function->arena, Scheduler, 1);
    scheduler->function = function;
    scheduler->keeps_load_order = has_ordered_loads(function->ir);
    scheduler->count = 0;
    MIR_EACH_BLOCK (block, function)
        if (!block->is_cold && block->count >= SHORTEST_BLOCK)
            schedule_block(scheduler, block);
}
