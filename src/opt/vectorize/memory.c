// A vector loop's loads and stores.
//
//     a[i], a[n - i]              One access for each register, and a shuffle if it runs against the lanes.
//     a[3 * i], a[3 * i + 1], ... If the loop touches all three, as many accesses, with shuffles to sort the lanes.
//     a[3 * i] alone              An access for each lane, as nothing between them may be touched.
//     if (c) a[i]                 An access with a mask.
#include "opt/vectorize/plan.h"
#include "target/intrinsics.h"

enum { COST_OF_MASKED_LOAD = 2, COST_OF_MASKED_STORE = 5, COST_OF_THE_IMPOSSIBLE = 10000 };

static bool runs_against_lanes(const Plan *plan, const Cell *cell) {
    return (stream_of(plan, cell)->stride < 0) != plan->is_backward;
}

bool is_contiguous(const Plan *plan, const Cell *cell) {
    return stride_size(stream_of(plan, cell)) == ir_type_size(cell->type);
}

static const Cell *find_neighbour(const Plan *plan, const Cell *cell, int64_t steps, bool is_written) {
    VEC_EACH (const Cell, other, plan->cells)
        if (other->stream == cell->stream && other->type == cell->type && (other->stored_in || !is_written) &&
            other->offset == cell->offset + steps * ir_type_size(cell->type))
            return other;
    return NULL;
}

// Neighbouring cells are cut into records from the lowest on, so that they agree on them.
bool find_record(const Plan *plan, const Cell *cell, bool is_written, Record *record) {
    uint64_t stride = stride_size(stream_of(plan, cell));
    unsigned size = ir_type_size(cell->type);
    if (stride % size || stride / size > MOST_FIELDS)
        return false;
    *record = (Record){.count = (unsigned)(stride / size), .tag = cell->tag};
    int64_t below = 0;
    while (record->count > 1 && find_neighbour(plan, cell, -below - 1, is_written))
        below++;
    for (unsigned i = 0; i < record->count; i++) {
        record->cells[i] = find_neighbour(plan, cell, i - below % record->count, is_written);
        if (!record->cells[i])
            return false;
        record->tag = record->cells[i]->tag == record->tag ? record->tag : 0;
    }
    return true;
}

Value stream_address(Stage *stage, const Cell *cell) {
    if (stage->emitter.is_trial)
        return NO_VALUE;
    Stream *stream = stream_of(stage->plan, cell);
    IrBuilder *builder = &stage->emitter.site->builder;
    if (!stream->stride)
        return stream->first;
    Value *address = &stage->addresses[cell->stream];
    if (!*address)
        *address =
            ir_binary(builder, IR_PTRADD, stream->first, ir_binary_int(builder, IR_MUL, stage->index, stream->stride));
    return *address;
}

// The lowest of these lanes' addresses, from the stream's address in the first of the iterations.
static int64_t lanes_offset(const Stage *stage, const Cell *cell, unsigned first, unsigned count) {
    int64_t stride = stream_of(stage->plan, cell)->stride;
    unsigned earliest = stage->plan->is_backward ? stage->emitter.lanes - first - count : first;
    return cell->offset + stride * (stride < 0 ? earliest + count - 1 : earliest);
}

static Value put_in_order(Stage *stage, const Cell *cell, Value vector) {
    unsigned count = ir_lane_count(emitted_type(&stage->emitter, vector));
    uint8_t indices[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        indices[i] = (uint8_t)(count - 1 - i);
    return runs_against_lanes(stage->plan, cell) ? emit_shuffle(&stage->emitter, vector, vector, indices) : vector;
}

// Lane i of the result is lane `picks[i]` of all the sources in a row. It takes them in one at a time.
static Value pick_lanes(Emitter *emitter, const Value *sources, unsigned source_count, const unsigned *picks) {
    unsigned count = ir_lane_count(emitted_type(emitter, sources[0]));
    Value result = NO_VALUE;
    uint8_t indices[IR_MOST_LANES] = {0};
    for (unsigned source = 0; source < source_count; source++) {
        bool is_used = false;
        for (unsigned i = 0; i < count; i++) {
            if (picks[i] / count == source)
                indices[i] = (uint8_t)(picks[i] % count + (result ? count : 0));
            is_used |= picks[i] / count == source;
        }
        if (!is_used || !result) {
            result = is_used ? sources[source] : result;
            continue;
        }
        result = emit_shuffle(emitter, result, sources[source], indices);
        for (unsigned i = 0; i < count; i++)
            indices[i] = (uint8_t)i;
    }
    return result;
}

// Between `count` vectors of records and a vector for each field. A power of two of fields is dealt like cards, as
// every target can merge two vectors or split them into even and odd lanes.
static void transpose(Emitter *emitter, Value *vectors, unsigned count, bool to_fields) {
    unsigned lanes = ir_lane_count(emitted_type(emitter, vectors[0]));
    unsigned ways = is_power_of_two(count) ? 2 : count;
    for (unsigned done = 1; done < count; done *= ways) {
        Value sources[MOST_FIELDS];
        memcpy(sources, vectors, count * sizeof *vectors);
        for (unsigned vector = 0; vector < count; vector++) {
            unsigned picks[IR_MOST_LANES];
            unsigned run = count * lanes / ways;
            for (unsigned i = 0, lane = vector * lanes; i < lanes; i++, lane++)
                picks[i] = to_fields ? lane % run * ways + lane / run : lane % ways * run + lane / ways;
            vectors[vector] = pick_lanes(emitter, sources, count, picks);
        }
    }
}

static Value load_lanes_singly(Stage *stage, const Cell *cell, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    Value address = stream_address(stage, cell);
    Value lanes[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = emit_load(emitter, cell->type, address, lanes_offset(stage, cell, first + i, 1), cell->tag);
    return count == 1 ? lanes[0] : emit_vector_of(emitter, ir_vector_type(cell->type, count), lanes);
}

uint32_t masked_access(const Plan *plan, const Cell *cell, unsigned count, bool is_store) {
    const TargetCosts *costs = &plan->function->module->context->target->costs;
    return costs->masked_access
               ? costs->masked_access(&plan->function->options, ir_vector_type(cell->type, count), is_store)
               : 0;
}

static Value access_with_mask(Stage *stage, const Cell *cell, unsigned first, unsigned count, bool is_store) {
    Emitter *emitter = &stage->emitter;
    Value operands[3] = {stream_address(stage, cell)};
    operands[1] = put_in_order(stage, cell, emit_part(emitter, is_store ? cell->store_mask : cell->load_mask, first));
    operands[2] = is_store ? put_in_order(stage, cell, emit_part(emitter, cell->stored, first)) : NO_VALUE;
    IntrinsicStep step = {masked_access(stage->plan, cell, count, is_store),
                          is_store ? IR_VOID : ir_vector_type(cell->type, count), !is_store, operands, 2 + is_store};
    Value result = step.type;
    emitter->site->cost += !step.operation ? COST_OF_THE_IMPOSSIBLE
                           : is_store      ? COST_OF_MASKED_STORE
                                           : COST_OF_MASKED_LOAD;
    if (!emitter->is_trial) {
        operands[0] =
            ir_binary_int(&emitter->site->builder, IR_PTRADD, operands[0], lanes_offset(stage, cell, first, count));
        build_machine_effect(&emitter->site->builder, &step, &result);
    }
    return result;
}

Value emit_cell_load(Stage *stage, Node *load, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    const Cell *cell = &stage->plan->cells.items[load->aux];
    Record record;
    if (cell->load_mask)
        return put_in_order(stage, cell, access_with_mask(stage, cell, first, count, false));
    if (load->is_uniform || !find_record(stage->plan, cell, false, &record))
        return load_lanes_singly(stage, cell, first, count);
    IrType type = ir_vector_type(cell->type, count);
    Value address = stream_address(stage, cell);
    int64_t offset = lanes_offset(stage, record.cells[0], first, count);
    Value vectors[MOST_FIELDS];
    for (unsigned i = 0; i < record.count; i++)
        vectors[i] = emit_load(emitter, type, address, offset + i * ir_type_size(type), record.tag);
    transpose(emitter, vectors, record.count, true);
    Value result = NO_VALUE;
    for (unsigned i = 0; i < record.count; i++) {
        vectors[i] = put_in_order(stage, cell, vectors[i]);
        if (record.cells[i] == cell)
            result = vectors[i];
        else
            set_part(emitter, record.cells[i]->loaded, first, vectors[i]);
    }
    return result;
}

static void store_lanes_singly(Stage *stage, const Cell *cell, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    Value address = stream_address(stage, cell);
    Value vector = emit_part(emitter, cell->stored, first);
    for (unsigned i = 0; i < count; i++)
        emit_store(emitter, address, lanes_offset(stage, cell, first + i, 1), emit_extract(emitter, vector, i, 1),
                   cell->tag);
}

static void store_record(Stage *stage, const Record *record, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    const Cell *lowest = record->cells[0];
    Value vectors[MOST_FIELDS];
    for (unsigned i = 0; i < record->count; i++)
        vectors[i] = put_in_order(stage, lowest, emit_part(emitter, record->cells[i]->stored, first));
    transpose(emitter, vectors, record->count, false);
    Value address = stream_address(stage, lowest);
    int64_t offset = lanes_offset(stage, lowest, first, count);
    for (unsigned i = 0; i < record->count; i++)
        emit_store(emitter, address, offset + i * count * ir_type_size(lowest->type), vectors[i], record->tag);
}

static void compute_stored_part(Emitter *emitter, const Cell *cell, unsigned first) {
    emit_part(emitter, cell->stored, first);
    if (cell->store_mask)
        emit_part(emitter, cell->store_mask, first);
}

// All that is stored is computed first, and with it all loads are made.
void emit_cell_stores(Stage *stage) {
    Emitter *emitter = &stage->emitter;
    for (unsigned first = 0; first < emitter->lanes; first++)
        VEC_EACH (const Cell, cell, stage->plan->cells)
            if (cell->stored && first % lanes_in_part(emitter, cell->type) == 0)
                compute_stored_part(emitter, cell, first);
    VEC_EACH (const Cell, cell, stage->plan->cells) {
        unsigned count = lanes_in_part(emitter, cell->type);
        Record record;
        bool is_in_record = cell->stored && find_record(stage->plan, cell, true, &record);
        for (unsigned first = 0; cell->stored && first < emitter->lanes; first += count) {
            if (cell->store_mask)
                access_with_mask(stage, cell, first, count, true);
            else if (!is_in_record)
                store_lanes_singly(stage, cell, first, count);
            else if (record.cells[0] == cell)
                store_record(stage, &record, first, count);
        }
    }
}
