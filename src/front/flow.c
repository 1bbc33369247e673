// Warnings about the paths through a function: an end that is reached with no value, a case that falls into the next,
// a variable that is read before it is set, an index outside its array. Each errs on the side of silence.
#include <strings.h>

#include "front/flow_graph.h"
#include "front/semantics.h"
#include "front/trial.h"
#include "support/sources.h"

// Loops take a few sweeps over the edges. A tangle of gotos that needs more than this goes unexamined.
enum { MOST_SWEEPS = 32 };

// What holds on entry to a block.
typedef struct {
    bool is_reachable;
    VariableSet assigned; // On some path.
    VariableSet exposed;  // Assigned on no path to some branch, which leads straight here.
} FlowFacts;

typedef FlowFacts FlowTransfer(const FlowBlock *block, const FlowEdge *edge, FlowFacts facts);

static FlowFacts pass_assignments(const FlowBlock *block, const FlowEdge *edge, FlowFacts facts) {
    (void)edge;
    return (FlowFacts){true, facts.assigned | block->assigns, 0};
}

// Another branch on the way may test the condition that decided about the assignment, so exposure ends there.
static FlowFacts pass_exposure(const FlowBlock *block, const FlowEdge *edge, FlowFacts facts) {
    VariableSet exposed = ~facts.assigned | (block->successor_count == 1 ? facts.exposed : 0);
    return (FlowFacts){true, 0, edge->is_doubtful || block->may_not_return ? 0 : exposed & ~block->assigns};
}

// Returns whether the facts have settled.
static bool propagate(const FlowGraph *graph, FlowFacts *facts, FlowTransfer *transfer) {
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool changed = false;
        VEC_EACH (FlowEdge, edge, graph->edges) {
            if (!facts[edge->from].is_reachable)
                continue;
            FlowFacts passed = transfer(&graph->blocks.items[edge->from], edge, facts[edge->from]);
            FlowFacts *known = &facts[edge->to];
            changed |=
                !known->is_reachable || (passed.assigned & ~known->assigned) || (passed.exposed & ~known->exposed);
            *known = (FlowFacts){true, known->assigned | passed.assigned, known->exposed | passed.exposed};
        }
        if (!changed)
            return true;
    }
    return false;
}

static void inspect_reads(Parser *parser, const FlowGraph *graph, FlowFacts *facts) {
    propagate(graph, facts, pass_exposure);
    VariableSet reported = 0;
    VEC_EACH (FlowRead, read, graph->reads) {
        FlowFacts known = facts[read->block];
        bool is_never_set = !(known.assigned & read->variable);
        if (!known.is_reachable || (reported & read->variable) || !(is_never_set || (known.exposed & read->variable)))
            continue;
        reported |= read->variable;
        if (!depends_on(read->use.whole, read->use.operand))
            continue;
        bool is_certain = is_never_set && !read->is_conditional;
        const Decl *decl = read->name->decl;
        warn(parser, is_certain ? WARNING_UNINITIALIZED : WARNING_MAYBE_UNINITIALIZED, read->name->location,
             "'%s' %s used uninitialized", decl->name->text, is_certain ? "is" : "may be");
        add_note(parser, decl->location, "'%s' is declared here", decl->name->text);
    }
}

// "fall through", "FALLTHRU", "falls-through" and the like; or at level 1, any comment.
static bool is_fallthrough_remark(const char *text, unsigned level) {
    if (level == 1)
        return text[0] == '/' && (text[1] == '*' || text[1] == '/');
    return strncasecmp(text, "fall", 4) == 0 && strncasecmp(text + 4 + strspn(text + 4, "sS \t-"), "thr", 3) == 0;
}

// Both places are in files.
static bool has_remark_between(Context *context, Location first, Location last, unsigned level) {
    first = MIN(MAX(first, source_region(context, last)->start), last);
    const char *end = source_spelling(context, last);
    for (const char *text = end - (last - first); text < end; text++)
        if (is_fallthrough_remark(text, level))
            return true;
    return false;
}

// If the label comes from macros, the comment may be in the definition of any of them.
static bool has_fallthrough_comment(Context *context, const FlowFall *fall) {
    enum { ATTRIBUTE_ONLY_LEVEL = 5 };
    unsigned level = warning_options(context)->fallthrough_level;
    if (level == ATTRIBUTE_ONLY_LEVEL)
        return false;
    Location label = fall->label;
    for (; location_is_from_macro(label); label = source_expansion(context, label)->use)
        if (has_remark_between(context, source_expansion(context, label)->definition, location_spelling(context, label),
                               level))
            return true;
    return has_remark_between(context, location_in_file(context, fall->statement), label, level);
}

static void inspect_falls(Parser *parser, const FlowGraph *graph, const FlowFacts *facts) {
    VEC_EACH (FlowFall, fall, graph->falls)
        if (facts[fall->block].is_reachable && !has_fallthrough_comment(parser->context, fall)) {
            warn(parser, WARNING_IMPLICIT_FALLTHROUGH, fall->statement, "this statement may fall through");
            add_note(parser, fall->label,
                     "into this label; write 'break;' or '__attribute__((fallthrough));' before it");
        }
}

static void inspect_overruns(Parser *parser, const FlowGraph *graph, const FlowFacts *facts) {
    VEC_EACH (FlowOverrun, overrun, graph->overruns) {
        const Expr *element = overrun->element;
        char text[WIDE_TEXT_SIZE];
        if (!facts[overrun->block].is_reachable || !*overrun->is_needed ||
            (overrun->use.operand && !depends_on(overrun->use.whole, overrun->use.operand)))
            continue;
        underline(parser, element);
        warn(parser, WARNING_ARRAY_BOUNDS, element->location, "index %s is outside the bounds of %s",
             wide_to_text(element->right->bits, true, text), quoted(parser, element->left->type));
    }
}

// Follows only the edges that trials show to be taken.
static bool is_end_in_reach(Context *context, const FlowGraph *graph) {
    FlowGraph taken = *graph;
    taken.edges.count = 0;
    taken.edges.items = NEW_UNSET_ARRAY(&context->scratch, FlowEdge, graph->edges.count);
    VEC_EACH (FlowEdge, edge, graph->edges) {
        const FlowBlock *target = &graph->blocks.items[edge->to];
        if (!target->guard || can_have_truth(target->guard, target->guard_truth))
            taken.edges.items[taken.edges.count++] = *edge;
    }
    FlowFacts *facts = NEW_ARRAY(&context->scratch, FlowFacts, graph->blocks.count);
    facts[0].is_reachable = true;
    propagate(&taken, facts, pass_assignments);
    return facts[graph->end].is_reachable;
}

static void inspect_end(Parser *parser, const Function *function, const FlowGraph *graph, const FlowFacts *facts) {
    const Decl *decl = function->decl;
    bool is_noreturn = has_attribute(decl->attributes, ATTRIBUTE_NORETURN);
    if (!facts[graph->end].is_reachable || (is_void(function->type->base) && !is_noreturn) ||
        !is_end_in_reach(parser->context, graph))
        return;
    if (is_noreturn)
        warn(parser, WARNING_INVALID_NORETURN, function->body->end, "'noreturn' function does return");
    else
        warn(parser, WARNING_RETURN_TYPE, function->body->end, "control reaches end of non-void function");
}

static bool is_worth_a_graph(Context *context, const Function *function) {
    static const Warning warnings[] = {WARNING_RETURN_TYPE, WARNING_UNINITIALIZED, WARNING_MAYBE_UNINITIALIZED,
                                       WARNING_IMPLICIT_FALLTHROUGH, WARNING_ARRAY_BOUNDS};
    const Decl *decl = function->decl;
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        if (warning_enabled(context, warnings[i], decl->location))
            return true;
    return has_attribute(decl->attributes, ATTRIBUTE_NORETURN) &&
           warning_enabled(context, WARNING_INVALID_NORETURN, decl->location);
}

void inspect_flow(Parser *parser, const Function *function) {
    Context *context = parser->context;
    if (!is_worth_a_graph(context, function))
        return;
    ArenaMark mark = arena_mark(&context->scratch);
    FlowGraph graph = build_flow_graph(context, &context->scratch, function);
    FlowFacts *facts = NEW_ARRAY(&context->scratch, FlowFacts, graph.blocks.count);
    facts[0].is_reachable = true;
    if (propagate(&graph, facts, pass_assignments) && graph.reads.count)
        inspect_reads(parser, &graph, facts);
    inspect_falls(parser, &graph, facts);
    if (parser->options->code.level >= 2) // Below that level gcc is silent.
        inspect_overruns(parser, &graph, facts);
    inspect_end(parser, function, &graph, facts);
    arena_release(&context->scratch, mark);
}
