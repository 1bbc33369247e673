// What the optimizer does: its remarks, how lines lose their code, the IR after each pass, and the graph that is left.
#include <inttypes.h>

#include "explain/recorder.h"
#include "ir/text.h"
#include "opt/optimizer.h"
#include "support/names.h"

// A line with this many notes gets none on its inlined copies.
enum { MOST_NOTES_FOR_COPIES = 4 };

void record_remark(Observer *observer, const IrFunction *function, RemarkKind kind, SourcePosition position,
                   const char *text) {
    Recorder *recorder = (Recorder *)observer;
    LineKey key = line_key(recorder->explanation, position);
    Line *line = line_at(recorder->explanation, recorder->level, key);
    if (function &&
        (key < key_of(recorder, function->symbol->location) || key > key_of(recorder, function->end_location))) {
        if (line->notes.count >= MOST_NOTES_FOR_COPIES || has_line_note(line, text))
            return;
        text = arena_format(&recorder->context->arena, "in %s: %s", function->symbol->name->text, text);
    }
    add_line_note(recorder->explanation, line, kind == REMARK_MISSED ? NOTE_MISSED : NOTE_DONE, text);
}

void record_skipped(Observer *observer, Location location) {
    line_of((Recorder *)observer, location)->is_skipped = true;
}

static Line *line_of_value(Recorder *recorder, const IrFunction *function, Value value) {
    return line_of(recorder, ir_source_location(function->module, function->locations[value]));
}

static bool does_work(IrOp op) {
    return op > IR_RESULT && op != IR_SLOT_BEGIN && op != IR_SLOT_END && op != IR_JUMP && op != IR_UNREACHABLE;
}

// What became of the last instruction of a line, which was a `former` until the pass deleted or replaced it.
static const char *describe_loss(Recorder *recorder, const IrFunction *function, Value value, IrOp former,
                                 const char *pass) {
    Value replacement = ir_resolve(function, value);
    IrOp op = ir_op(function, replacement);
    int64_t number;
    if (strcmp(pass, "promote") == 0)
        return "needs no code: it only gives a value a name";
    if (former == IR_BRANCH || former == IR_SWITCH)
        return "folded: the test's outcome is known, or makes no difference";
    if (op == IR_UNDEF || !ir_block(function, ir_instr(function, value)->block)->first)
        return "removed as dead: it can never run";
    if (op == IR_NOP && strncmp(pass, "dead", strlen("dead")) == 0)
        return "removed as dead: nothing uses its result";
    if (op == IR_NOP)
        return arena_format(lasting_arena(recorder), "folded into other code, by the pass %s", pass);
    if (ir_get_int(function, replacement, &number))
        return arena_format(lasting_arena(recorder), "folded to the constant %" PRId64, number);
    return op == IR_CONST ? "folded to a constant" : "folded: its value is at hand already";
}

// Deleted instructions keep their locations until the function is compacted.
static void follow_lines(Recorder *recorder, const Subject *subject, const IrFunction *function, const char *pass) {
    uint32_t scan = ++recorder->explanation->serial;
    for (Value value = 1; value < function->instr_count; value++) {
        if (does_work(ir_op(function, value))) {
            Line *line = line_of_value(recorder, function, value);
            line->live_at = scan;
            line->had_code = true;
        }
    }
    for (Value value = pass ? subject->ops.count : 0; value-- > 1;) {
        IrOp former = subject->ops.items[value];
        if (value >= function->instr_count || !does_work(former) || does_work(ir_op(function, value)))
            continue;
        Line *line = line_of_value(recorder, function, value);
        if (line->live_at != scan)
            line->fate = describe_loss(recorder, function, value, former, pass);
        line->live_at = scan;
    }
}

static void record_text(Recorder *recorder, Body *body, const IrFunction *function, const char *pass) {
    Arena *scratch = &recorder->context->scratch;
    Arena *arena = lasting_arena(recorder);
    ArenaMark mark = arena_mark(scratch);
    Buffer printed = {.heap = &recorder->context->heap};
    ir_print_function(&printed, function);
    StringVec lines = split_lines(scratch, printed.bytes, printed.size);
    EditVec edits = find_edits(arena, scratch, &body->text, &lines);
    if (edits.count > 1 || edits.items[0].text)
        VEC_PUSH(arena, body->steps, (Step){pass, edits});
    // The lines in hand are scratch, so the lasting ones are found by the edits.
    uint32_t old = 0;
    uint32_t count = 0;
    VEC_EACH (const Edit, edit, edits) {
        for (int32_t i = 0; i < edit->count; i++)
            lines.items[count++] = body->text.items[old++];
        old += (uint32_t)MAX(-edit->count, 0);
        if (edit->text)
            lines.items[count++] = edit->text;
    }
    body->text.count = 0;
    VEC_EACH (const char *, line, lines)
        VEC_PUSH(arena, body->text, *line);
    buffer_free(&printed);
    arena_release(scratch, mark);
}

static void note_ops(Recorder *recorder, Subject *subject, const IrFunction *function) {
    subject->ops.count = 0;
    for (Value value = 0; value < function->instr_count; value++)
        VEC_PUSH(&recorder->context->arena, subject->ops, (uint8_t)ir_op(function, value));
    subject->deleted_count = function->deleted_count;
}

void record_pass(Observer *observer, Optimizer *optimizer, const char *pass) {
    Recorder *recorder = (Recorder *)observer;
    const IrFunction *function = optimizer->function;
    Subject *subject = subject_of(recorder, function);
    if (!pass && subject->ops.count == function->instr_count && subject->deleted_count == function->deleted_count)
        return;
    follow_lines(recorder, subject, function, pass);
    note_ops(recorder, subject, function);
    if (subject->body && recorder->explanation->is_for_page)
        record_text(recorder, subject->body, function, pass);
}

static void add_node(Recorder *recorder, Graph *graph, const IrFunction *function, GraphNode node) {
    Arena *arena = lasting_arena(recorder);
    IR_EACH_INSTR (value, function, node.block)
        if (!node.line && (does_work(ir_op(function, value)) || value == ir_block(function, node.block)->last))
            node.line = key_of(recorder, ir_source_location(function->module, function->locations[value]));
    VEC_PUSH(arena, graph->nodes, node);
    VEC_EACH (const IrEdge, edge, ir_block(function, node.block)->successors)
        VEC_PUSH(arena, graph->edges, (GraphEdge){node.block, edge->block, node.frequency * edge->probability});
}

// The estimate is the one that the back end is about to make, so making it here changes no code.
void record_graph(Observer *observer, IrFunction *function) {
    Recorder *recorder = (Recorder *)observer;
    Body *body = subject_of(recorder, function)->body;
    follow_lines(recorder, subject_of(recorder, function), function, NULL);
    if (!body || !recorder->explanation->is_for_page)
        return;
    record_text(recorder, body, function, NULL);
    Arena *scratch = &recorder->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrDominators tree = ir_dominators(function, scratch);
    IrLoops nest = ir_loops(function, &tree, scratch);
    const float *frequencies = ir_estimate_frequencies(function, &nest, scratch);
    for (uint32_t i = 0; i < nest.count; i++) {
        const IrLoop *parent = nest.loops[i].parent;
        VEC_PUSH(lasting_arena(recorder), body->graph.loop_parents, parent ? (uint32_t)(parent - nest.loops) + 1 : 0);
    }
    for (uint32_t i = 0; i < nest.order.count; i++) {
        Block block = nest.order.blocks[i];
        uint32_t loop = nest.innermost[block] ? (uint32_t)(nest.innermost[block] - nest.loops) + 1 : 0;
        add_node(recorder, &body->graph, function, (GraphNode){block, loop, .frequency = frequencies[block]});
    }
    arena_release(scratch, mark);
}
