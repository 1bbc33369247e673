// Reads one iteration of a loop into a lane graph. Every block is computed for all lanes, and where paths join, blends
// pick each lane's value by the branches that it would have taken.
#include "opt/vectorize/narrow.h"
#include "opt/vectorize/plan.h"

// What a branch inside the loop costs the scalar code, with its share of wrong predictions; and counting the loop.
#define COST_OF_BRANCH 2.0f
#define COST_OF_LOOPING 0.5f

typedef struct {
    Plan *plan;
    const Loop *loop;
    IrFunction *function;
    Graph *graph;
    Map nodes;                     // From a value of the loop.
    Map needed;                    // The values of the loop that do more than address memory and end it.
    Map always_compared;           // The nodes that every iteration has already tested for NaN.
    Node *conditions[MOST_BLOCKS]; // Of a branch, its mask; of a switch, its value.
    Node **contents[MOST_BLOCKS];  // By block and cell: what the cell holds at the block's end.
} Reader;

// What each edge into a block brings.
typedef struct {
    const Reader *reader;
    Block block;
    Node *const *incoming; // By predecessor.
    Node *otherwise;       // For paths that miss the block; null if they do not matter.
    Node *from[MOST_BLOCKS];
    uint32_t known;
} Join;

static Node *join_from(Join *join, Block block);

static Node *join_along(Join *join, IrEdge edge) {
    const Loop *loop = join->reader->loop;
    if (edge.block == join->block)
        return join->incoming[edge.index];
    bool may_lead_there =
        edge.block != loop->header &&
        (join->block == loop->header || block_index(loop, edge.block) < block_index(loop, join->block));
    return may_lead_there ? join_from(join, edge.block) : join->otherwise;
}

static Node *either(const Join *join, Node *mask, Node *if_set, Node *if_clear) {
    return if_set && if_clear ? node_blend(join->reader->graph, mask, if_set, if_clear) : if_set ? if_set : if_clear;
}

static Node *lanes_of_case(Graph *graph, Node *value, const IrCase *range) {
    if (range->low == range->high)
        return node_mask(graph, IR_EQ, value, node_int(graph, value->type, range->low));
    Node *span = node_int(graph, value->type, (int64_t)((uint64_t)range->high - (uint64_t)range->low));
    return node_mask(graph, IR_ULE, node_binary_int(graph, IR_SUB, value, range->low), span);
}

// Cases in a row that bring the same share a blend.
static Node *join_cases(Join *join, Block block, Node *value) {
    const IrFunction *function = join->reader->function;
    Graph *graph = join->reader->graph;
    const IrEdge *edges = ir_block(function, block)->successors.items;
    const IrCaseVec *cases = &function->switches.items[ir_terminator(function, block)->aux];
    Node *result = join_along(join, edges[0]);
    Node *mask = NULL;
    for (uint32_t i = 0; i < cases->count; i++) {
        Node *brought = join_along(join, edges[cases->items[i].successor]);
        Node *own = lanes_of_case(graph, value, &cases->items[i]);
        mask = mask ? node_binary(graph, IR_OR, mask, own) : own;
        if (i + 1 == cases->count || join_along(join, edges[cases->items[i + 1].successor]) != brought) {
            result = either(join, mask, brought, result);
            mask = NULL;
        }
    }
    return result;
}

// No vector iteration leaves the loop, so the exit's branch counts as a jump.
static Node *join_from(Join *join, Block block) {
    const Reader *reader = join->reader;
    uint32_t index = block_index(reader->loop, block);
    if (join->known >> index & 1)
        return join->from[index];
    const IrEdge *edges = ir_block(reader->function, block)->successors.items;
    Node *condition = reader->conditions[index];
    Node *result;
    if (!condition) {
        result = join_along(join, edges[block == reader->plan->exit.block && !reader->plan->exit.leaving]);
    } else if (ir_terminator(reader->function, block)->op == IR_SWITCH) {
        result = join_cases(join, block, condition);
    } else {
        result = join_along(join, edges[0]);
        result = either(join, condition, result, join_along(join, edges[1]));
    }
    join->known |= 1u << index;
    return join->from[index] = result;
}

static Node *join_paths(const Reader *reader, Block block, Node *const *incoming, Node *otherwise) {
    return join_from(&(Join){reader, block, incoming, .otherwise = otherwise}, reader->loop->header);
}

static Node **new_incoming(const Reader *reader, Block block) {
    return NEW_ARRAY(reader->plan->arena, Node *, ir_block(reader->function, block)->predecessors.count);
}

static Node *node_of(const Reader *reader, Value value) {
    value = ir_resolve(reader->function, value);
    return is_invariant(reader->loop, value) ? node_of_scalar(reader->graph, value)
                                             : map_get(&reader->nodes, value).pointer;
}

// For a phi of the header, what the iteration leaves for the next.
static Node *join_operands(const Reader *reader, Value phi) {
    Block block = ir_instr(reader->function, phi)->block;
    Node **incoming = new_incoming(reader, block);
    for (uint32_t i = 0; i < ir_instr(reader->function, phi)->count; i++)
        if (loop_contains(reader->loop, ir_predecessor(reader->function, block, i)))
            incoming[i] = node_of(reader, ir_instr(reader->function, phi)->list[i]);
    return join_paths(reader, block, incoming, NULL);
}

// What a masked store leaves alone does not matter.
static Node *first_contents(const Cell *cell) {
    return cell->has_masked_store ? NULL : cell->loaded;
}

static Node *join_contents(const Reader *reader, Block block, uint32_t cell) {
    if (!reader->plan->cells.items[cell].stored_in)
        return first_contents(&reader->plan->cells.items[cell]);
    Node **incoming = new_incoming(reader, block);
    for (uint32_t i = 0; i < ir_block(reader->function, block)->predecessors.count; i++) {
        Block from = ir_predecessor(reader->function, block, i);
        if (loop_contains(reader->loop, from))
            incoming[i] = reader->contents[block_index(reader->loop, from)][cell];
    }
    return join_paths(reader, block, incoming, NULL);
}

// The mask of the lanes that run the block, in lanes as wide as the type.
static Node *lanes_reaching(const Reader *reader, Block block, IrType type) {
    Node **incoming = new_incoming(reader, block);
    for (uint32_t i = 0; i < ir_block(reader->function, block)->predecessors.count; i++)
        incoming[i] = node_int(reader->graph, ir_mask_type(type), -1);
    return join_paths(reader, block, incoming, node_int(reader->graph, ir_mask_type(type), 0));
}

static bool is_finite_constant(const IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, ir_resolve(function, value));
    uint64_t exponent = instr->type == IR_F32 ? (uint64_t)0xff << 23 : (uint64_t)0x7ff << 52;
    return instr->op == IR_CONST && (instr->bits.low & exponent) != exponent;
}

// Lanes that would not have run a floating-point instruction give it operands that raise no exception: 0, or a divisor
// of 1. With those, a finite constant is harmless too.
static void make_harmless(Reader *reader, const IrInstr *instr, Node **operands) {
    Graph *graph = reader->graph;
    for (unsigned i = 0; i < ir_operand_count(instr); i++) {
        IrType type = operands[i]->type;
        bool is_divisor = instr->op == IR_FDIV && i == 1;
        const IrInstr *scalar = ir_instr(reader->function, ir_resolve(reader->function, instr->operands[i]));
        bool is_zero = !(scalar->bits.low & low_mask(ir_type_bits(type) - 1));
        if ((is_finite_constant(reader->function, instr->operands[i]) && !(is_divisor && is_zero) &&
             ir_operand_count(instr) == 2 && !is_finite_constant(reader->function, instr->operands[!i])) ||
            (instr->op == IR_FCMP && map_get(&reader->always_compared, operands[i]->id).number))
            continue;
        Node *harmless = identity_node(graph, is_divisor ? IR_FMUL : IR_OR, type);
        operands[i] = node_blend(graph, lanes_reaching(reader, instr->block, type), operands[i], harmless);
    }
}

static bool read_operation(Reader *reader, Value value, bool is_conditional, Node **node) {
    IrInstr instr = *ir_instr(reader->function, value);
    if (!has_lanewise_form(reader->function, &instr))
        return decline(reader->plan, "vectors cannot do the %s at line %u",
                       ir_is_division(instr.op) ? "division" : "operation",
                       opt_line_of(reader->loop->optimizer, value));
    Node *operands[3] = {NULL};
    for (unsigned i = 0; i < ir_operand_count(&instr); i++) {
        operands[i] = node_of(reader, instr.operands[i]);
        if (instr.op == IR_FCMP && (instr.flags & IR_SIGNALS) && !is_conditional)
            map_slot(reader->plan->arena, &reader->always_compared, operands[i]->id)->number = true;
    }
    if (is_conditional && reader->function->options.trapping_math && ir_may_raise(instr.op))
        make_harmless(reader, &instr, operands);
    *node = node_of_instr(reader->graph, &instr, operands);
    return true;
}

static bool is_inner_branch(const Reader *reader, const IrInstr *instr) {
    return (instr->op == IR_BRANCH || instr->op == IR_SWITCH) && instr->block != reader->plan->exit.block;
}

static bool read_instr(Reader *reader, Value value, bool is_conditional) {
    Plan *plan = reader->plan;
    IrInstr instr = *ir_instr(reader->function, value);
    uint32_t index = block_index(reader->loop, instr.block);
    uint64_t cell = map_get(&plan->cell_of, value).number;
    Node **content = &reader->contents[index][cell];
    Node *node = NULL;
    float cost = ir_op_is(instr.op, OP_ENDS_BLOCK) ? COST_OF_BRANCH * (instr.op == IR_SWITCH ? 2 : 1)
                                                   : (float)scalar_cost(reader->function, &instr);
    plan->scalar_cost += is_conditional ? cost / 2 : cost;
    if (instr.op == IR_STORE)
        *content = node_of(reader, instr.arg[1]);
    else if (instr.op == IR_BRANCH)
        reader->conditions[index] = node_test(reader->graph, node_of(reader, instr.arg[0]));
    else if (instr.op == IR_SWITCH)
        reader->conditions[index] = node_of(reader, instr.arg[0]);
    else if (instr.op == IR_LOAD)
        node = *content ? *content : plan->cells.items[cell].loaded;
    else if (instr.op == IR_PHI && !lane_type(instr.type))
        return decline(plan, "it computes in a type that vectors do not hold");
    else if (instr.op == IR_PHI)
        node = join_operands(reader, value);
    else if (!read_operation(reader, value, is_conditional, &node))
        return false;
    map_slot(plan->arena, &reader->nodes, value)->pointer = node;
    return true;
}

static bool read_block(Reader *reader, Block block) {
    Plan *plan = reader->plan;
    uint32_t index = block_index(reader->loop, block);
    bool is_conditional = !always_reaches(reader->loop, 1u << index);
    Node **contents = reader->contents[index] = NEW_ARRAY(plan->arena, Node *, plan->cells.count + 1);
    for (uint32_t i = 0; i < plan->cells.count; i++)
        contents[i] = index ? join_contents(reader, block, i) : first_contents(&plan->cells.items[i]);
    IR_EACH_INSTR (value, reader->function, block)
        if (map_get(&reader->needed, value).number && (index || ir_op(reader->function, value) != IR_PHI) &&
            !read_instr(reader, value, is_conditional))
            return false;
    return true;
}

static void mark_needed(Reader *reader, Value value) {
    value = ir_resolve(reader->function, value);
    if (is_invariant(reader->loop, value) || map_get(&reader->needed, value).number)
        return;
    map_slot(reader->plan->arena, &reader->needed, value)->number = true;
    const IrInstr *instr = ir_instr(reader->function, value);
    for (uint32_t i = instr->op == IR_LOAD || instr->op == IR_STORE; i < ir_operand_count(instr); i++)
        mark_needed(reader, ir_operands(instr)[i]);
}

static Range range_of_counter(const Plan *plan, const Counter *counter, unsigned bits) {
    int64_t start;
    int64_t travel;
    int64_t last;
    if (ir_get_int(plan->function, counter->start, &start) && counter->stride &&
        !__builtin_mul_overflow(plan->most_trips - 1, counter->stride, &travel) &&
        !__builtin_add_overflow(start, travel, &last) && fits_signed(last, bits))
        return range_signed(MIN(start, last), MAX(start, last), bits);
    return stays_nonnegative(plan->function, counter) ? range_unsigned(0, low_mask(bits - 1), bits)
                                                      : range_of_type(bits);
}

static Node *add_variable(Plan *plan, Variable variable) {
    unsigned op = variable.kind == VARIABLE_COUNTER ? NODE_COUNTER : NODE_CARRIED;
    VEC_PUSH(plan->arena, plan->variables, variable);
    return node_leaf(&plan->graph, op, lane_type(variable.type), (plan->variables.count - 1) % MOST_VARIABLES);
}

static bool read_phi(Reader *reader, Value phi) {
    Plan *plan = reader->plan;
    IrEdge entry = ir_block(reader->function, reader->loop->preheader)->successors.items[0];
    Variable variable = {phi, ir_value_on_edge(reader->function, phi, entry),
                         .type = ir_type_of(reader->function, phi)};
    if (!lane_type(variable.type))
        return decline(plan, "it computes in a type that vectors do not hold");
    bool counts = find_counter(reader->loop, phi, &variable.counter);
    variable.kind = counts ? VARIABLE_COUNTER : VARIABLE_REDUCTION;
    Node *node = add_variable(plan, variable);
    if (counts) {
        node->range = range_of_counter(plan, &variable.counter, ir_type_bits(variable.type));
        map_slot(plan->arena, &reader->needed, phi)->number = true;
    }
    map_slot(plan->arena, &reader->nodes, phi)->pointer = node;
    return true;
}

static Node *read_cell(Plan *plan, const Cell *cell) {
    bool stays = !stream_of(plan, cell)->stride;
    if (stays && cell->stored_in && cell->last_load)
        return add_variable(plan, (Variable){.cell = cell, .type = cell->type, .kind = VARIABLE_REDUCTION});
    uint16_t flags = is_contiguous(plan, cell) && !cell->has_masked_load ? NODE_PLAIN_LOAD : 0;
    return make_node(&plan->graph, (Node){IR_LOAD, cell->type, stays, flags, .aux = cell - plan->cells.items});
}

static void mark_roots(Reader *reader) {
    VEC_EACH (const Variable, variable, reader->plan->variables)
        mark_needed(reader, variable->phi);
    LOOP_EACH_BLOCK(block, reader->loop)
    IR_EACH_INSTR (value, reader->function, block)
        if (ir_op(reader->function, value) == IR_STORE || is_inner_branch(reader, ir_instr(reader->function, value)))
            mark_needed(reader, value);
}

// Returns their set. One may hold what another held an iteration before.
static uint32_t find_recurrences(Plan *plan) {
    uint32_t found = 0;
    for (uint32_t before = UINT32_MAX; before != found;) {
        before = found;
        VEC_EACH (Variable, variable, plan->variables) {
            if (variable->kind == VARIABLE_REDUCTION && !(variable->next->carried & ~found)) {
                variable->kind = VARIABLE_RECURRENCE;
                found |= 1u << (variable - plan->variables.items);
            }
        }
    }
    return found;
}

static bool decline_carried(const Plan *plan) {
    return decline(plan, "each iteration needs a value that the one before computes");
}

static bool plan_reduction(Reader *reader, Variable *variable, uint32_t recurrences) {
    Plan *plan = reader->plan;
    variable->reduction = NEW(plan->arena, Reduction);
    Node *before = variable->cell ? variable->cell->loaded : node_of(reader, variable->phi);
    Node *term = find_reduction(reader->graph, before, variable->next, variable->reduction);
    if (!term && variable->reduction->op)
        return decline(plan, "floating-point operations would be reordered; -ffast-math would allow it");
    if (!term || (term->carried & ~recurrences))
        return decline_carried(plan);
    plan_tallies(reader->graph, variable->reduction, term);
    return true;
}

// A cell that does not move is written once, after the vector loops.
static bool find_written_variable(Plan *plan, Cell *cell) {
    for (cell->variable = 0; cell->variable < plan->variables.count; cell->variable++)
        if (plan->variables.items[cell->variable].next == cell->computed)
            return true;
    return decline(plan, "the store at line %u is to the same place in each iteration",
                   opt_line_of(plan->loop->optimizer, cell->access));
}

static bool find_next_values(Reader *reader) {
    Plan *plan = reader->plan;
    for (uint32_t i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i].stored_in)
            plan->cells.items[i].computed = join_contents(reader, reader->loop->header, i);
    VEC_EACH (Variable, variable, plan->variables)
        if (variable->kind != VARIABLE_COUNTER)
            variable->next = variable->cell ? variable->cell->computed : join_operands(reader, variable->phi);
    VEC_EACH (Cell, cell, plan->cells)
        if (cell->computed && !stream_of(plan, cell)->stride && !find_written_variable(plan, cell))
            return false;
    return true;
}

// A mask must be known before any reduction is.
static bool find_mask(Reader *reader, const Cell *cell, uint32_t blocks, Node **mask) {
    IrType type = ir_mask_type(cell->type);
    Node *lanes = node_int(reader->graph, type, 0);
    LOOP_EACH_BLOCK(block, reader->loop)
    if (blocks >> block_index(reader->loop, block) & 1)
        lanes = node_binary(reader->graph, IR_OR, lanes, lanes_reaching(reader, block, type));
    *mask = narrowed(reader->graph, lanes);
    return !lanes->carried || decline_carried(reader->plan);
}

static bool plan_results(Reader *reader) {
    Plan *plan = reader->plan;
    uint32_t recurrences = find_recurrences(plan);
    plan->is_backward &= !recurrences;
    VEC_EACH (Variable, variable, plan->variables) {
        if (variable->kind == VARIABLE_RECURRENCE)
            variable->next = narrowed(reader->graph, variable->next);
        else if (variable->kind == VARIABLE_REDUCTION && !plan_reduction(reader, variable, recurrences))
            return false;
    }
    VEC_EACH (Cell, cell, plan->cells) {
        if ((cell->has_masked_load && !find_mask(reader, cell, cell->loaded_in, &cell->load_mask)) ||
            (cell->has_masked_store && !find_mask(reader, cell, cell->stored_in, &cell->store_mask)))
            return false;
        if (!cell->computed || !stream_of(plan, cell)->stride)
            continue;
        if (cell->computed->carried & ~recurrences)
            return decline_carried(plan);
        cell->stored = narrowed(reader->graph, cell->computed);
    }
    return true;
}

bool read_body(Plan *plan) {
    Reader reader = {plan, plan->loop, plan->function, .graph = &plan->graph};
    plan->scalar_cost = COST_OF_LOOPING;
    IR_EACH_PHI (phi, plan->function, plan->loop->header)
        if (!read_phi(&reader, phi))
            return false;
    VEC_EACH (Cell, cell, plan->cells)
        cell->loaded = read_cell(plan, cell);
    if (plan->variables.count > MOST_VARIABLES)
        return decline(plan, "it has too many variables");
    mark_roots(&reader);
    LOOP_EACH_BLOCK(block, plan->loop)
    if (!read_block(&reader, block))
        return false;
    return find_next_values(&reader) && plan_results(&reader);
}
