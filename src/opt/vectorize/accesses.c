// Sorts a loop's loads and stores into streams and cells.
//
// A vector touches memory for all of its lanes, unless the target can mask them. So each cell must be touched by every
// iteration, and one that is written must be written by every iteration. Writing back an old value would be seen by
// another thread, and would fault in a page that is only readable.
#include "opt/vectorize/plan.h"

// Each cell is compared with every other.
enum { MOST_CELLS = 48 };
// Larger strides and offsets are refused, so that the multiples of them in offsets and checks cannot overflow.
enum { STRIDE_BITS = 16, OFFSET_BITS = 28 };

bool always_reaches(const Loop *loop, uint32_t blocks) {
    uint32_t reached_without = 1 & ~blocks;
    LOOP_EACH_BLOCK(block, loop) {
        if (!(reached_without >> block_index(loop, block) & 1))
            continue;
        VEC_EACH (const IrEdge, edge, ir_block(loop->function, block)->successors) {
            if (edge->block == loop->header)
                return false;
            if (loop_contains(loop, edge->block))
                reached_without |= 1u << block_index(loop, edge->block) & ~blocks;
        }
    }
    return true;
}

Value build_stream_start(IrBuilder *builder, Stream *stream) {
    if (!stream->first)
        stream->first = stream->stride ? build_first_address(builder, &stream->linear) : stream->linear.base;
    return stream->first;
}

static uint32_t find_stream(Plan *plan, const Linear *linear) {
    VEC_EACH (const Stream, stream, plan->streams)
        if (have_same_anchor(&stream->linear, linear) && move_alike(&stream->linear, linear))
            return (uint32_t)(stream - plan->streams.items);
    VEC_PUSH(plan->arena, plan->streams, (Stream){*linear, linear_stride(linear), NO_VALUE});
    VEC_LAST(plan->streams).linear.constant = 0;
    return plan->streams.count - 1;
}

static Cell *find_cell(Plan *plan, Cell wanted) {
    VEC_EACH (Cell, cell, plan->cells) {
        if (cell->stream == wanted.stream && cell->offset == wanted.offset && cell->type == wanted.type) {
            cell->tag = cell->tag == wanted.tag ? cell->tag : 0;
            return cell;
        }
    }
    VEC_PUSH(plan->arena, plan->cells, wanted);
    return &VEC_LAST(plan->cells);
}

static bool decline_access(const Plan *plan, Value access, const char *reason) {
    Optimizer *optimizer = plan->loop->optimizer;
    if (!opt_wants_remarks(optimizer, REMARK_NOT_VECTORIZED))
        return false;
    const IrInstr *instr = ir_instr(plan->function, access);
    Place place = place_of(loop_oracle(plan->memory), instr);
    return decline(plan, "the %s at line %u %s", describe_access(plan->memory, instr, &place),
                   opt_line_of(optimizer, access), reason);
}

static bool add_access(Plan *plan, Value access, uint32_t position) {
    const IrInstr *instr = ir_instr(plan->function, access);
    bool is_store = instr->op == IR_STORE;
    IrType type = lane_type(ir_accessed_type(plan->function, instr));
    Linear linear = {.base = ir_arg(plan->function, access, 0)};
    if (!type)
        return decline_access(plan, access, "is of a type that vectors do not hold");
    if (!is_invariant(plan->loop, linear.base) &&
        (!assume_linear_address(plan->loop, linear.base, &linear, &plan->assumed_exact) || !linear_stride(&linear) ||
         !fits_signed(linear_stride(&linear), STRIDE_BITS)))
        return decline_access(plan, access, "does not move by a constant step");
    int64_t offset =
        sign_extend(linear.constant + (uint64_t)instr->offset, ir_type_bits(plan->function->module->size_type));
    if (plan->cells.count == MOST_CELLS || !fits_signed(offset, OFFSET_BITS))
        return decline(plan, "it touches too many places");
    Cell *cell = find_cell(plan, (Cell){find_stream(plan, &linear), offset, type, instr->aux, .access = access});
    uint32_t block = 1u << block_index(plan->loop, instr->block);
    if (is_store) {
        cell->access = cell->stored_in ? cell->access : access;
        cell->stored_in |= block;
        cell->first_store = cell->first_store ? cell->first_store : position;
    } else {
        cell->loaded_in |= block;
        cell->last_load = position;
    }
    map_slot(plan->arena, &plan->cell_of, access)->number = (uint64_t)(cell - plan->cells.items);
    return true;
}

// A masked load is made by one block, and before the cell is written.
static bool find_masks(const Plan *plan, Cell *cell) {
    cell->has_masked_store = cell->stored_in && !always_reaches(plan->loop, cell->stored_in);
    cell->has_masked_load = cell->loaded_in && !always_reaches(plan->loop, cell->stored_in | cell->loaded_in);
    if (!cell->has_masked_store && !cell->has_masked_load)
        return true;
    bool may_mask = is_contiguous(plan, cell) && (!cell->stored_in || cell->last_load < cell->first_store) &&
                    (!cell->has_masked_load || is_power_of_two(cell->loaded_in)) &&
                    masked_access(plan, cell, plan->graph.register_size / ir_type_size(cell->type), cell->stored_in);
    return may_mask || decline_access(plan, cell->access, "is made in only some iterations");
}

bool find_cells(Plan *plan) {
    const Loop *loop = plan->loop;
    uint32_t position = 0;
    LOOP_EACH_BLOCK(block, loop)
    IR_EACH_INSTR (value, plan->function, block) {
        IrOp op = ir_op(plan->function, value);
        if ((op == IR_LOAD || op == IR_STORE) && !add_access(plan, value, ++position))
            return false;
    }
    int direction = 0;
    VEC_EACH (Cell, cell, plan->cells) {
        if (!find_masks(plan, cell))
            return false;
        direction += (stream_of(plan, cell)->stride > 0) - (stream_of(plan, cell)->stride < 0);
    }
    plan->is_backward = direction < 0;
    return true;
}
