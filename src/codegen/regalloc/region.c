// Finds where a range should be in a register that it cannot have throughout.
//
// The range is drawn as a graph of points: its uses, and the starts and ends of the blocks that it crosses. A point is
// inside the region or outside. A use outside costs a reload or a store; so does each step from one side to the other;
// and where the register is taken, the range must be outside. A minimum cut gives the cheapest region, so moves end up
// on cold edges, around calls and before loops without any rule that says so.
#include "codegen/regalloc/allocator.h"
#include "codegen/regalloc/min_cut.h"
#include "support/context.h"

// For how many registers the cut is solved. The rest are judged by how often they are taken.
enum { MOST_CANDIDATES = 3 };
// Nor is it solved for one that looks this many times worse than the first.
static const float WITHIN_REACH = 1.5F;
// Or, after the first, this many times worse than memory.
static const float HOPELESS = 2.0F;
// A region that leaves no more than this share of the cost is not worth trying to beat.
static const float GOOD_ENOUGH = 0.05F;

// Of a copy between registers, beside a load or a store.
static const float COPY_COST = 0.4F;
// A region must cost no more than this share of the best alternative.
static const float WORTHWHILE = 0.95F;

typedef struct {
    Segment span;
    RegSet taken;        // Within the span.
    RegSet taken_before; // Between the previous point and this one.
    const Use *use;      // Or null.
    float weight;
    bool follows; // The range is live all the way from the previous point, in the same block.
} Point;

typedef struct {
    uint32_t from, to;
    float weight;
} Link;

typedef struct {
    Allocator *allocator;
    Arena *arena;
    const Range *range;
    VEC(Point) points;
    VEC(Link) links;  // Along edges between blocks.
    IndexVec entries; // The points at the starts of blocks.
    float writes;     // Their summed weight, which is all that keeping the slot up to date can cost.
} Chart;

static inline void add_point(Chart *chart, Segment span, const Use *use, bool follows) {
    const Allocator *allocator = chart->allocator;
    Point point = {span, occupancy_within(&allocator->busy, span.from, span.to), 0, use, 0, follows};
    point.weight = allocator->block_weights[rank_at(allocator, span.from)];
    if (follows && VEC_LAST(chart->points).span.to < span.from)
        point.taken_before = occupancy_within(&allocator->busy, VEC_LAST(chart->points).span.to, span.from);
    VEC_PUSH(chart->arena, chart->points, point);
}

// Adds the points of a part of the range that lies in one block. Returns the first use after it.
static const Use *add_part(Chart *chart, Segment part, uint32_t rank, const Use *use) {
    Allocator *allocator = chart->allocator;
    const Use *end = chart->range->uses + chart->range->use_count;
    uint32_t first = chart->points.count;
    bool is_entry = part.from == allocator->block_starts[rank];
    bool is_exit = part.to == allocator->block_starts[rank + 1];
    if (is_entry)
        VEC_PUSH(chart->arena, chart->entries, first);
    // With one way in, a move on that edge is at the block's start, so a block that the range only crosses is one
    // point.
    if (is_entry && is_exit && (use == end || use->at >= part.to) &&
        block_of_rank(allocator, rank)->predecessors.count == 1 &&
        (block_of_rank(allocator, rank)->successors.count == 1 ||
         allocator->calls_before[part.from / 2] == allocator->calls_before[part.to / 2])) {
        add_point(chart, part, NULL, false);
        allocator->by_rank[rank] = chart->points.count;
        return use;
    }
    if (is_entry && (use == end || use->at != part.from))
        add_point(chart, (Segment){part.from, MIN(part.from + 2, part.to)}, NULL, false);
    for (; use < end && use->at < part.to; use++) {
        Segment span = {MAX(use->at, part.from), MIN(use->at + 2, part.to)};
        add_point(chart, span, use, chart->points.count > first);
        chart->writes += use->flags & USE_WRITES ? use->cost : 0;
    }
    if (is_exit && (chart->points.count == first || VEC_LAST(chart->points).span.to < part.to))
        add_point(chart, (Segment){MAX(part.to - 2, part.from), part.to}, NULL, chart->points.count > first);
    if (is_exit)
        allocator->by_rank[rank] = chart->points.count;
    return use;
}

static void link_blocks(Chart *chart) {
    Allocator *allocator = chart->allocator;
    VEC_EACH (uint32_t, entry, chart->entries) {
        const MirBlock *block = block_of_rank(allocator, rank_at(allocator, chart->points.items[*entry].span.from));
        VEC_EACH (IrEdge, edge, block->predecessors) {
            uint32_t exit = allocator->by_rank[rank_of(allocator, edge->block)];
            if (exit)
                VEC_PUSH(chart->arena, chart->links, (Link){exit - 1, *entry, edge_weight(allocator, block, *edge)});
        }
    }
    VEC_EACH (Point, point, chart->points)
        allocator->by_rank[rank_at(allocator, point->span.from)] = 0;
}

static void draw_range(Chart *chart) {
    const Allocator *allocator = chart->allocator;
    const Range *range = chart->range;
    const Use *use = range->uses;
    VEC_RESERVE(chart->arena, chart->points, range->use_count + 2 * range->segment_count + range->length / 8);
    for (const Segment *segment = range->segments; segment < range->segments + range->segment_count; segment++) {
        Position from = segment->from;
        for (uint32_t rank = rank_at(allocator, from); from < segment->to; rank++) {
            Position to = MIN(segment->to, allocator->block_starts[rank + 1]);
            use = add_part(chart, (Segment){from, to}, rank, use);
            from = to;
        }
    }
    link_blocks(chart);
    // The writes of other pieces count too.
    if (range != &range->bundle->whole && !range->bundle->constant)
        chart->writes = MAX(chart->writes, 1);
}

// Leaving the register needs a store only if none since the last write has brought the slot up to date.
static CutCost store_cost(const Chart *chart, float weight) {
    return cut_cost(MIN(weight, chart->writes) / 2);
}

// A step from one point to the next, either of which may be unable to be inside.
static inline void add_step(const Chart *chart, CutGraph *graph, Link step, bool is_blocked, Reg reg) {
    bool may_leave = !(chart->points.items[step.from].taken & reg_bit(reg));
    bool may_enter = !(chart->points.items[step.to].taken & reg_bit(reg));
    if (may_leave && may_enter && !is_blocked) {
        cut_connect(graph, step.from, step.to, store_cost(chart, step.weight), cut_cost(step.weight));
        return;
    }
    if (may_leave)
        cut_charge_inside(graph, step.from, store_cost(chart, step.weight));
    if (may_enter)
        cut_charge_inside(graph, step.to, cut_cost(step.weight));
}

static void add_use(CutGraph *graph, uint32_t node, const Point *point, Reg reg) {
    RegSet partner = physical_partner(point->use);
    if (point->taken & reg_bit(reg)) {
        // If it is this very copy that takes the register, the value is most likely still there.
        graph->cost += cut_cost(partner == reg_bit(reg) ? COPY_COST * point->use->cost : point->use->cost);
        return;
    }
    cut_charge_outside(graph, node, cut_cost(point->use->cost));
    if (partner & ~reg_bit(reg))
        cut_charge_inside(graph, node, cut_cost(COPY_COST * point->use->cost));
}

static CutGraph make_graph(const Chart *chart, Reg reg) {
    CutGraph graph = cut_graph(chart->arena, chart->points.count, chart->points.count + chart->links.count);
    for (uint32_t i = 0; i < chart->points.count; i++) {
        const Point *point = &chart->points.items[i];
        if (point->use)
            add_use(&graph, i, point, reg);
        if (point->follows)
            add_step(chart, &graph, (Link){i - 1, i, point->weight}, point->taken_before & reg_bit(reg), reg);
    }
    VEC_EACH (Link, link, chart->links)
        add_step(chart, &graph, *link, false, reg);
    return graph;
}

static Part read_inside(const Chart *chart, const CutGraph *graph, Reg reg) {
    Arena *arena = chart->allocator->arena;
    Part part = {0};
    for (uint32_t i = 0; i < chart->points.count; i++) {
        const Point *point = &chart->points.items[i];
        if (!graph->nodes[i].is_inside)
            continue;
        bool continues = point->follows && graph->nodes[i - 1].is_inside && !(point->taken_before & reg_bit(reg));
        if (continues || (part.segments.count && VEC_LAST(part.segments).to == point->span.from))
            VEC_LAST(part.segments).to = point->span.to;
        else
            VEC_PUSH(arena, part.segments, point->span);
        if (point->use)
            VEC_PUSH(arena, part.uses, *point->use);
    }
    return part;
}

static void add_obstacle(float *obstacles, RegSet regs, float weight) {
    REG_EACH (reg, regs)
        obstacles[reg] += weight;
}

// For each register, about the cost of a simple plan: to be in it wherever it is free.
static void weigh_obstacles(const Chart *chart, RegSet choices, float *obstacles) {
    const Allocator *allocator = chart->allocator;
    const Point *points = chart->points.items;
    REG_EACH (reg, choices)
        obstacles[reg] = allocator->unsaved & reg_bit((Reg)reg) ? allocator->save_cost : 0;
    VEC_EACH (const Point, point, chart->points) {
        if (point->follows)
            add_obstacle(obstacles, (point[-1].taken | point->taken_before) & ~point->taken & choices, point->weight);
        if (!point->use)
            continue;
        RegSet partner = physical_partner(point->use);
        add_obstacle(obstacles, point->taken & ~partner & choices, point->use->cost);
        if (partner)
            add_obstacle(obstacles, ~point->taken & ~partner & choices, COPY_COST * point->use->cost);
    }
    VEC_EACH (Link, link, chart->links)
        add_obstacle(obstacles, points[link->from].taken & ~points[link->to].taken & choices, link->weight);
}

// Takes the most promising register out of `choices`, and with it those that look no different.
static Reg next_candidate(const Chart *chart, RegSet *choices, const float *obstacles) {
    RegSet least = 0;
    REG_EACH (reg, *choices) {
        if (least && obstacles[reg] < obstacles[first_reg(least)])
            least = 0;
        if (!least || obstacles[reg] == obstacles[first_reg(least)])
            least |= reg_bit((Reg)reg);
    }
    *choices &= ~least;
    return best_register(chart->allocator, chart->range, least);
}

Region find_best_region(Allocator *allocator, const Range *range) {
    Arena *scratch = &allocator->function->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Chart chart = {.allocator = allocator, .arena = scratch, .range = range};
    draw_range(&chart);
    RegSet choices = range->members;
    float obstacles[FIRST_VIRTUAL];
    weigh_obstacles(&chart, choices, obstacles);

    unsigned most_candidates = allocator->function->ir->options.level >= 2 ? MOST_CANDIDATES : 1;
    Region best = {.cost = range->cost};
    CutGraph best_graph = {0};
    float fewest_obstacles = 0;
    for (unsigned tried = 0; choices && tried < most_candidates && best.cost > GOOD_ENOUGH * range->cost; tried++) {
        Reg reg = next_candidate(&chart, &choices, obstacles);
        if (tried == 0)
            fewest_obstacles = obstacles[reg];
        if (obstacles[reg] > WITHIN_REACH * fewest_obstacles || (tried > 0 && obstacles[reg] > HOPELESS * range->cost))
            break;
        float price = allocator->unsaved & reg_bit(reg) ? allocator->save_cost : 0;
        if (price >= best.cost)
            continue;
        CutGraph graph = make_graph(&chart, reg);
        if (cut_solve(&graph, cut_cost(WORTHWHILE * (best.cost - price)), &allocator->budget)) {
            best.cost = (float)graph.cost / (float)cut_cost(1) + price;
            best.reg = reg;
            best_graph = graph;
        }
    }
    if (best_graph.nodes)
        best.part = read_inside(&chart, &best_graph, best.reg);
    arena_release(scratch, mark);
    return best;
}
