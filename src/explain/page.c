// An explanation as one web page: the files of page/, and the data as JSON. Each function's data is an element of its
// own, which the script parses only when that function is shown.
#include <inttypes.h>

#include "explain/explanation.h"

// No `<` is left, so no text can end its element or open a comment.
static void write_string(Buffer *out, const char *text) {
    buffer_add_byte(out, '"');
    for (; *text; text++) {
        if (*text == '\t' || *text == '\n')
            buffer_add_string(out, *text == '\t' ? "\\t" : "\\n");
        else if ((uint8_t)*text < ' ' || *text == '<' || *text == '"' || *text == '\\')
            buffer_format(out, "\\u%04x", *text);
        else
            buffer_add_byte(out, *text);
    }
    buffer_add_byte(out, '"');
}

// Items are written each with a comma behind it, of which this takes the last back.
static void close_list(Buffer *out, const char *closing) {
    out->size -= out->bytes[out->size - 1] == ',';
    buffer_add_string(out, closing);
}

static void write_item(Buffer *out, const char *text) {
    write_string(out, text);
    buffer_add_byte(out, ',');
}

// The levels have much in common, so a function's larger pieces are written once each, and referred to by number.
typedef struct {
    Arena *arena;
    Buffer pieces;
    size_t start; // Of the piece that is being written.
    Map numbers;  // By a piece's hash: one more than its number.
    uint32_t count;
} Pool;

// Ends a piece, and writes its number.
static void refer_to_piece(Buffer *out, Pool *pool) {
    MapValue *known = map_slot(pool->arena, &pool->numbers, text_key(buffer_string(&pool->pieces) + pool->start, 0));
    if (known->number)
        pool->pieces.size = pool->start;
    else
        known->number = ++pool->count;
    pool->start = pool->pieces.size;
    buffer_format(out, "%" PRIu64 ",", known->number - 1);
}

// The number of a line in the function's own text, or 0.
static uint32_t own_line(const ExplainedFunction *function, LineKey key) {
    bool is_own =
        key >= pair_key(function->file, function->first_line) && key <= pair_key(function->file, function->last_line);
    return is_own ? (uint32_t)key : 0;
}

static void write_step(Buffer *out, const Step *step) {
    buffer_add_byte(out, '[');
    write_item(out, step->pass ? step->pass : "");
    VEC_EACH (const Edit, edit, step->edits) {
        if (edit->text)
            write_item(out, edit->text);
        else
            buffer_format(out, "%" PRId32 ",", edit->count);
    }
    close_list(out, "],");
}

static void write_graph(Buffer *out, const ExplainedFunction *function, const Graph *graph) {
    buffer_add_string(out, "{\"nodes\":[");
    VEC_EACH (const GraphNode, node, graph->nodes)
        buffer_format(out, "[%u,%u,%u,%.3g],", node->block, node->loop, own_line(function, node->line),
                      (double)node->frequency);
    close_list(out, "],\"edges\":[");
    VEC_EACH (const GraphEdge, edge, graph->edges)
        buffer_format(out, "[%u,%u,%.3g],", edge->block, edge->successor, (double)edge->frequency);
    close_list(out, "],\"loops\":[");
    VEC_EACH (const uint32_t, parent, graph->loop_parents)
        buffer_format(out, "%u,", *parent);
    close_list(out, "],\"layout\":");
    write_string(out, graph->layout ? graph->layout : "");
    buffer_add_string(out, "},");
}

static void write_assembly(Buffer *out, const ExplainedFunction *function, const Body *body) {
    buffer_add_byte(out, '[');
    VEC_EACH (const AssemblyLine, line, body->assembly) {
        uint32_t own = own_line(function, line->line);
        buffer_add_byte(out, '[');
        write_item(out, line->text);
        buffer_format(out, !own && line->call ? "%u,1]," : "%u],", own ? own : own_line(function, line->call));
    }
    close_list(out, "],");
}

// The symbol, then the numbers of the assembly, the graph and each step.
static void write_body(Buffer *out, Pool *pool, const ExplainedFunction *function, const Body *body) {
    buffer_add_byte(out, '[');
    write_item(out, body->symbol);
    write_assembly(&pool->pieces, function, body);
    refer_to_piece(out, pool);
    write_graph(&pool->pieces, function, &body->graph);
    refer_to_piece(out, pool);
    VEC_EACH (const Step, step, body->steps) {
        write_step(&pool->pieces, step);
        refer_to_piece(out, pool);
    }
    close_list(out, "],");
}

static void write_notes(Buffer *out, const Explanation *explanation, const ExplainedFunction *function,
                        unsigned level) {
    static const char *const kinds[] = {"done", "missed", "variable", "variable"};
    buffer_add_string(out, "\"notes\":[");
    for (uint32_t number = function->first_line; number <= function->last_line; number++) {
        const Line *line = map_get(&explanation->lines[level], pair_key(function->file, number)).pointer;
        for (uint32_t i = 0; line && i < line->notes.count; i++) {
            if (!is_note_shown(function, level, &line->notes.items[i]))
                continue;
            buffer_format(out, "[%u,\"%s\",", number, kinds[line->notes.items[i].kind]);
            write_string(out, line->notes.items[i].text);
            buffer_add_string(out, "],");
        }
    }
    close_list(out, "],");
}

static void write_function(Buffer *out, const Explanation *explanation, const ExplainedFunction *function) {
    const StringVec *source = &explanation->files.items[function->file].lines;
    buffer_add_string(out, "<script type=\"application/json\" class=\"function\">{\"source\":[");
    for (uint32_t number = function->first_line; number <= function->last_line; number++)
        write_item(out, number - 1 < source->count ? source->items[number - 1] : "");
    close_list(out, "],\"levels\":[");
    Pool pool = {&explanation->context->arena, .pieces = {.heap = out->heap}};
    for (unsigned level = 0; level < explanation->level_count; level++) {
        uint64_t figures[FIGURE_COUNT];
        bool has_code = sum_figures(function, level, figures);
        buffer_add_string(out, "{\"figures\":[");
        for (Figure figure = 0; has_code && figure < FIGURE_COUNT; figure++)
            buffer_format(out, "%" PRIu64 ",", figures[figure]);
        close_list(out, "],");
        write_notes(out, explanation, function, level);
        buffer_add_string(out, "\"bodies\":[");
        VEC_EACH (Body *const, body, function->bodies[level])
            write_body(out, &pool, function, *body);
        close_list(out, "]},");
    }
    close_list(out, "],\"pieces\":[");
    buffer_add_string(out, buffer_string(&pool.pieces));
    close_list(out, "]}</script>\n");
    buffer_free(&pool.pieces);
}

static void write_index(Buffer *out, const Explanation *explanation) {
    buffer_format(out, "<script type=\"application/json\" id=\"index\">{\"chosen\":%u,\"hasGraphviz\":%d,\"levels\":[",
                  explanation->chosen_level, explanation->has_graphviz);
    for (unsigned level = 0; level < explanation->level_count; level++)
        write_item(out, explanation->level_names[level]);
    close_list(out, "],\"figures\":[");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        write_item(out, figure_names[figure]);
    close_list(out, "],\"files\":[");
    VEC_EACH (const ExplainedFile, file, explanation->files)
        write_item(out, file->path);
    close_list(out, "],\"functions\":[");
    VEC_EACH (ExplainedFunction *const, function, explanation->functions) {
        buffer_add_byte(out, '[');
        write_item(out, (*function)->name);
        buffer_format(out, "%u,%u],", (*function)->file, (*function)->first_line);
    }
    close_list(out, "],\"timings\":");
    Buffer timings = {.heap = out->heap};
    if (explanation->runs)
        write_timings(explanation, &timings);
    write_string(out, buffer_string(&timings));
    buffer_add_string(out, "}</script>\n");
    buffer_free(&timings);
}

// Copies the page's frame up to the marker, and returns what follows that.
static const char *copy_until(Buffer *out, const char *html, const char *marker) {
    const char *place = strstr(html, marker);
    buffer_add(out, html, place ? (size_t)(place - html) : 0);
    return place ? place + strlen(marker) : html;
}

void write_page(Explanation *explanation, const PageParts *parts, Buffer *out) {
    const char *html = copy_until(out, parts->html, "<link rel=\"stylesheet\" href=\"page.css\">");
    buffer_format(out, "<style>\n%s</style>", parts->style);
    html = copy_until(out, html, "<script src=\"page.js\"></script>");
    write_index(out, explanation);
    VEC_EACH (ExplainedFunction *, function, explanation->functions)
        write_function(out, explanation, *function);
    buffer_format(out, "<script>\n%s</script>%s", parts->script, html);
}
