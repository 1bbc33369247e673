// An explanation as plain text: for each function a table across the levels, and its source with notes.
#include <inttypes.h>
#include <sys/wait.h>

#include "explain/explanation.h"

enum { LABEL_WIDTH = 14, COLUMN_WIDTH = 8 };

// A terminal would obey a control character.
static void add_visibly(Buffer *out, const char *text) {
    for (; *text; text++)
        buffer_add_byte(out, ((uint8_t)*text < ' ' && *text != '\t') || *text == '\x7f' ? '?' : *text);
}

static void write_table(const Explanation *explanation, const ExplainedFunction *function, Buffer *out) {
    buffer_format(out, "%*s", LABEL_WIDTH, "");
    for (unsigned level = 0; level < explanation->level_count; level++)
        buffer_format(out, "%*s", COLUMN_WIDTH, explanation->level_names[level]);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        buffer_format(out, "\n  %-*s", LABEL_WIDTH - 2, figure_names[figure]);
        for (unsigned level = 0; level < explanation->level_count; level++) {
            uint64_t figures[FIGURE_COUNT];
            if (sum_figures(function, level, figures))
                buffer_format(out, "%*" PRIu64, COLUMN_WIDTH, figures[figure]);
            else
                buffer_format(out, "%*s", COLUMN_WIDTH, "-");
        }
    }
    buffer_add_string(out, "\n\n");
}

static void write_line(const Explanation *explanation, const ExplainedFunction *function, uint32_t number,
                       Buffer *out) {
    static const char marks[] = {
        [NOTE_DONE] = '+', [NOTE_MISSED] = '-', [NOTE_VARIABLE] = '=', [NOTE_INLINED_VARIABLE] = '='};
    static const Line plain = {0};
    unsigned level = explanation->chosen_level;
    const StringVec *source = &explanation->files.items[function->file].lines;
    const char *text = number - 1 < source->count ? source->items[number - 1] : "";
    const Line *line = map_get(&explanation->lines[level], pair_key(function->file, number)).pointer;
    line = line ? line : &plain;
    buffer_format(out, "%6u %5.0u |%s", number, line->instructions, *text ? " " : "");
    add_visibly(out, text);
    buffer_add_byte(out, '\n');
    VEC_EACH (const Note, note, line->notes) {
        if (!is_note_shown(function, level, note))
            continue;
        buffer_format(out, "%12s | %.*s  %c ", "", (int)strspn(text, " \t"), text, marks[note->kind]);
        add_visibly(out, note->text);
        buffer_add_byte(out, '\n');
    }
}

static void write_function(const Explanation *explanation, const ExplainedFunction *function, Buffer *out) {
    add_visibly(out, function->name);
    buffer_add_string(out, " (");
    add_visibly(out, explanation->files.items[function->file].path);
    buffer_format(out, ":%u)\n", function->first_line);
    write_table(explanation, function, out);
    uint64_t figures[FIGURE_COUNT];
    bool has_code = sum_figures(function, explanation->chosen_level, figures);
    buffer_format(out, "  line  code | at %s%s\n", explanation->level_names[explanation->chosen_level],
                  has_code ? "" : ", where it has no body of its own");
    for (uint32_t number = function->first_line; number <= function->last_line; number++)
        write_line(explanation, function, number, out);
    buffer_add_byte(out, '\n');
}

static void write_spread(Buffer *out, Spread spread, double unit) {
    double range = spread.median > 0 ? (spread.greatest - spread.least) / spread.median : 0;
    buffer_format(out, " %12.2f %6.1f%%", spread.median / unit, 100 * range);
}

void write_timings(const Explanation *explanation, Buffer *out) {
    if (explanation->emulator)
        buffer_format(out, "Run under %s, whose times would mean nothing.\n%8s", explanation->emulator, "");
    else
        buffer_format(out, "Medians of %u runs; the spread is from the least to the greatest.\n%8s %12s %7s",
                      explanation->runs, "", "ms", "spread");
    if (explanation->cycle_source)
        buffer_format(out, " %12s %7s", "M cycles", "spread");
    buffer_add_string(out, "  output\n");
    for (unsigned level = 0; level < explanation->level_count; level++) {
        const Timing *timing = &explanation->timings[level];
        buffer_format(out, "  %-6s", explanation->level_names[level]);
        if (!explanation->emulator)
            write_spread(out, timing->seconds, 1e-3);
        if (explanation->cycle_source)
            write_spread(out, timing->cycles, 1e6);
        buffer_format(out, "  %c", 'A' + timing->output);
        if (WIFSIGNALED(timing->status))
            buffer_format(out, ", killed by signal %d", WTERMSIG(timing->status));
        else if (timing->status)
            buffer_format(out, ", exit status %d", WEXITSTATUS(timing->status));
        buffer_add_byte(out, '\n');
    }
    if (explanation->cycle_source)
        buffer_format(out, "Cycles are from %s.\n", explanation->cycle_source);
    buffer_format(out, "%s\n", describe_outputs(explanation));
}

void write_explanation(Explanation *explanation, Buffer *out) {
    VEC_EACH (ExplainedFunction *, function, explanation->functions)
        write_function(explanation, *function, out);
    if (explanation->runs)
        write_timings(explanation, out);
}
