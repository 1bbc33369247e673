// Strength reduction: leaves in the loop only so much of an address as an addressing mode does for nothing.
//
//     a[i * n + j], over j    =>    row = a + i * n before the loop, and row[j] in it
//     a[i * n + j], over i    =>    p = a + j before the loop, and *p with p += n in it
//
// Addresses that move alike share a counter, and those that differ by a constant share all the rest.
#include "opt/loop_linear.h"
#include "opt/passes.h"
#include "target/target.h"

// A new counter costs an addition in every iteration, and a register.
#define LEAST_USES_PER_ITERATION 0.45f
// The step is free only in the iterations that make the access.
#define LEAST_USES_FOR_OWN_POINTER 0.9f
enum { MOST_NEW_COUNTERS = 6, MOST_ADDRESSES = 64 };

typedef struct {
    Value value;
    Linear linear;
    // What it has become: pointer + offset + its constant. Either the pointer is a counter, or the offset moves.
    Value pointer, offset;
} Address;

typedef struct {
    const Loop *loop;
    IrFunction *function;
    const float *frequencies;
    VEC(Address) addresses;
    Block *needed_in; // By value: the header of the last loop in which more than a linear address uses it.
    uint32_t known_values, new_counters;
} Reducer;

static bool is_linear_address(Reducer *reducer, Value value, Linear *linear) {
    return ir_op(reducer->function, value) == IR_PTRADD && find_linear_address(reducer->loop, value, linear) &&
           linear->base;
}

// Goes backward, so that the inner sums of a linear address are left alone unless something else needs them.
static void find_addresses(Reducer *reducer, Block block) {
    const IrFunction *function = reducer->function;
    for (Value value = ir_block(function, block)->last; value; value = ir_instr(function, value)->previous) {
        if (value >= reducer->known_values)
            continue;
        Address address = {.value = value};
        if (ir_op(function, value) == IR_PTRADD && reducer->needed_in[value] != reducer->loop->header)
            continue;
        if (reducer->addresses.count < MOST_ADDRESSES && is_linear_address(reducer, value, &address.linear)) {
            VEC_PUSH(reducer->loop->optimizer->scratch, reducer->addresses, address);
            continue;
        }
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            if (*operand < reducer->known_values)
                reducer->needed_in[*operand] = reducer->loop->header;
    }
}

static bool fits_addressing_mode(const Reducer *reducer, const Linear *linear) {
    return !linear->moving.factor.value && is_power_of_two(linear->moving.scale) &&
           linear->moving.scale <= reducer->loop->optimizer->context->target->costs.largest_index_scale;
}

// An earlier address that has been rebuilt and moves alike; one with the same anchor if there is such.
static const Address *find_model(const Reducer *reducer, const Address *address) {
    const Address *model = NULL;
    for (const Address *other = reducer->addresses.items; other < address; other++) {
        if (!other->pointer || !move_alike(&other->linear, &address->linear))
            continue;
        if (have_same_anchor(&other->linear, &address->linear))
            return other;
        model = other;
    }
    return model;
}

static bool is_frequent(const Reducer *reducer, float uses) {
    return uses >= LEAST_USES_PER_ITERATION * reducer->frequencies[reducer->loop->header];
}

static Value new_counter(Reducer *reducer, const Linear *linear, Value start) {
    IrBuilder builder = preheader_builder(reducer->loop);
    reducer->new_counters++;
    return add_counter_to_loop(reducer->loop, start, build_linear_step(&builder, linear), 0, linear->counter.next).phi;
}

// Gives the first of the addresses that move alike its counter: a pointer if they have one anchor, else an offset.
static bool start_group(Reducer *reducer, Address *first) {
    const Loop *loop = reducer->loop;
    float uses = 0;
    bool has_one_anchor = true;
    VEC_EACH (const Address, other, reducer->addresses) {
        if (other >= first && move_alike(&other->linear, &first->linear)) {
            uses += reducer->frequencies[ir_instr(reducer->function, other->value)->block];
            has_one_anchor &= have_same_anchor(&other->linear, &first->linear);
        }
    }
    if (!is_frequent(reducer, uses) || reducer->new_counters == MOST_NEW_COUNTERS)
        return false;
    IrBuilder builder = preheader_builder(loop);
    Value start = build_first_offset(&builder, &first->linear);
    if (has_one_anchor) {
        start = ir_binary(&builder, IR_PTRADD, build_anchor(&builder, &first->linear), start);
        first->pointer = new_counter(reducer, &first->linear, start);
    } else {
        first->offset = new_counter(reducer, &first->linear, start);
    }
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, first->value, "the index is stepped instead of multiplied");
    return true;
}

// Where an access can step its own pointer, that costs nothing, and may leave the index with no use.
static bool give_own_pointer(Reducer *reducer, Address *address, const Address *model) {
    const Loop *loop = reducer->loop;
    const Linear *linear = &address->linear;
    int64_t largest = loop->optimizer->context->target->costs.largest_free_step;
    int64_t stride = linear_stride(linear);
    if (!stride || stride > largest || stride < -largest || !loop->shape->is_innermost || loop_has_calls(loop))
        return false;
    if (model && !model->offset && have_same_anchor(&model->linear, linear)) {
        address->pointer = model->pointer;
        return true;
    }
    if (reducer->new_counters == MOST_NEW_COUNTERS ||
        reducer->frequencies[ir_instr(reducer->function, address->value)->block] <
            reducer->frequencies[loop->header] * LEAST_USES_FOR_OWN_POINTER)
        return false;
    IrBuilder builder = preheader_builder(loop);
    Value offset = build_first_offset(&builder, linear);
    address->pointer =
        new_counter(reducer, linear, ir_binary(&builder, IR_PTRADD, build_anchor(&builder, linear), offset));
    return true;
}

static bool choose_offset(Reducer *reducer, Address *address, const Address *model, IrBuilder *builder) {
    const Linear *linear = &address->linear;
    if (fits_addressing_mode(reducer, linear)) {
        if (!linear->term_count || !is_frequent(reducer, reducer->frequencies[builder->block]))
            return false;
        address->offset = build_term(builder, linear->moving);
    } else if (model && (model->offset || have_same_anchor(&model->linear, linear))) {
        address->offset = model->offset;
    } else {
        return start_group(reducer, address);
    }
    return true;
}

static bool rebuild(Reducer *reducer, Address *address) {
    const Linear *linear = &address->linear;
    IrBuilder builder = ir_builder_before(reducer->function, address->value);
    const Address *model = find_model(reducer, address);
    if (!give_own_pointer(reducer, address, model) && !choose_offset(reducer, address, model, &builder))
        return false;
    IrBuilder outside = preheader_builder(reducer->loop);
    if (!address->pointer)
        address->pointer =
            model && have_same_anchor(&model->linear, linear) ? model->pointer : build_anchor(&outside, linear);
    Value sum = address->offset ? ir_binary(&builder, IR_PTRADD, address->pointer, address->offset) : address->pointer;
    ir_replace(reducer->function, address->value, ir_binary_int(&builder, IR_PTRADD, sum, (int64_t)linear->constant));
    return true;
}

static bool reduce_loop(Reducer *reducer) {
    const Loop *loop = reducer->loop;
    reducer->addresses.count = reducer->new_counters = 0;
    for (uint32_t i = loop->shape->block_count; i-- > 0;)
        find_addresses(reducer, loop->shape->blocks[i]);
    bool changed = false;
    VEC_EACH (Address, address, reducer->addresses)
        changed |= opt_may_transform(loop->optimizer) && rebuild(reducer, address);
    return changed;
}

// In an outer loop the saving is slight, and the register is better left to the inner one.
bool reduce_addresses(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    if (!loops.count || opt_for_size(optimizer))
        return false;
    Reducer reducer = {.function = optimizer->function, .frequencies = opt_frequencies(optimizer)};
    reducer.known_values = optimizer->function->instr_count;
    reducer.needed_in = NEW_ARRAY(optimizer->scratch, Block, reducer.known_values);
    bool changed = false;
    VEC_EACH (const Loop, loop, loops) {
        reducer.loop = loop;
        changed |= loop->preheader && loop->shape->is_innermost && reduce_loop(&reducer);
    }
    return sweep_if_changed(optimizer, changed);
}
