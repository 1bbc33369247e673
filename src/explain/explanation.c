#include "explain/explanation.h"

#include <stdlib.h>

// A line that is inlined all over gets a note from each place.
enum { MOST_NOTES = 12 };

const char *const figure_names[] = {"instructions", "bytes", "stack frame", "spills", "reloads", "calls"};

static Arena *arena_of(const Explanation *explanation) {
    return &explanation->context->arena;
}

LineKey line_key(Explanation *explanation, SourcePosition position) {
    if (!position.path)
        return 0;
    Arena *arena = arena_of(explanation);
    MapValue *known = map_slot(arena, &explanation->files_by_path, text_key(position.path, 0));
    if (!known->number) {
        VEC_PUSH(arena, explanation->files, (ExplainedFile){.path = arena_format(arena, "%s", position.path)});
        known->number = explanation->files.count;
    }
    return pair_key((uint32_t)known->number - 1, position.line);
}

Line *line_at(Explanation *explanation, unsigned level, LineKey key) {
    MapValue *known = map_slot(arena_of(explanation), &explanation->lines[level], key);
    if (!known->pointer)
        known->pointer = NEW(arena_of(explanation), Line);
    return known->pointer;
}

bool has_line_note(const Line *line, const char *text) {
    VEC_EACH (const Note, note, line->notes)
        if (strcmp(note->text, text) == 0)
            return true;
    return false;
}

static unsigned count_notes(const Line *line, NoteKind kind) {
    unsigned count = 0;
    VEC_EACH (const Note, note, line->notes)
        count += note->kind == kind;
    return count;
}

// Notes on variables stay behind the others.
void add_line_note(Explanation *explanation, Line *line, NoteKind kind, const char *text) {
    if (has_line_note(line, text) ||
        count_notes(line, kind) >= (kind == NOTE_INLINED_VARIABLE ? MOST_NOTES / 4 : MOST_NOTES))
        return;
    VEC_PUSH(arena_of(explanation), line->notes, (Note){kind, arena_format(arena_of(explanation), "%s", text)});
    Note *notes = line->notes.items;
    for (uint32_t i = line->notes.count - 1; i > 0 && kind < NOTE_VARIABLE && notes[i - 1].kind >= NOTE_VARIABLE; i--)
        SWAP(Note, notes[i], notes[i - 1]);
}

StringVec split_lines(Arena *arena, const char *text, size_t size) {
    StringVec lines = {0};
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        VEC_PUSH(arena, lines, arena_string(arena, text + start, end - start));
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    }
    return lines;
}

void set_file_text(Explanation *explanation, ExplainedFile *file, const char *text, size_t size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    file->lines = split_lines(arena_of(explanation), text + skipped, size - skipped);
}

static int compare_functions(const void *left, const void *right) {
    const ExplainedFunction *a = *(ExplainedFunction *const *)left;
    const ExplainedFunction *b = *(ExplainedFunction *const *)right;
    uint64_t first = pair_key(a->file, a->first_line);
    uint64_t second = pair_key(b->file, b->first_line);
    return first != second ? (first > second) - (first < second) : strcmp(a->name, b->name);
}

static void note_fates(Explanation *explanation, const ExplainedFunction *function, unsigned level) {
    uint64_t figures[FIGURE_COUNT];
    bool has_code = sum_figures(function, level, figures);
    // The first and last lines hold the code that enters and leaves, whose loss is no news.
    for (uint32_t number = function->first_line + 1; number < function->last_line; number++) {
        Line *line = line_at(explanation, level, pair_key(function->file, number));
        const char *fate = line->fate;
        if (!fate && has_code && line->had_code)
            fate = "done by another line's instructions";
        else if (!line->had_code && line_at(explanation, 0, pair_key(function->file, number))->had_code)
            fate = "folded or never run, as the values set just before it show";
        else if (!line->had_code && line->is_skipped)
            fate = "removed as dead: it can never run";
        if (fate && !line->instructions && !count_notes(line, NOTE_DONE))
            add_line_note(explanation, line, NOTE_DONE, fate);
    }
}

void finish_explanation(Explanation *explanation) {
    if (explanation->functions.count)
        qsort(explanation->functions.items, explanation->functions.count, sizeof(ExplainedFunction *),
              compare_functions);
    VEC_EACH (ExplainedFunction *, function, explanation->functions)
        for (unsigned level = 0; level < explanation->level_count; level++)
            note_fates(explanation, *function, level);
}

bool sum_figures(const ExplainedFunction *function, unsigned level, uint64_t *figures) {
    bool has_code = false;
    memset(figures, 0, FIGURE_COUNT * sizeof *figures);
    VEC_EACH (Body *const, body, function->bodies[level]) {
        has_code |= (*body)->is_written;
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
            uint64_t own = (*body)->figures[figure];
            figures[figure] = figure == FRAME_BYTES ? MAX(figures[figure], own) : figures[figure] + own;
        }
    }
    return has_code;
}

// Where a variable is in its function's inlined copies matters only if those are all that is left.
bool is_note_shown(const ExplainedFunction *function, unsigned level, const Note *note) {
    uint64_t figures[FIGURE_COUNT];
    return note->kind != NOTE_INLINED_VARIABLE || !sum_figures(function, level, figures);
}

const char *describe_outputs(const Explanation *explanation) {
    bool differ = false;
    for (unsigned level = 0; level < explanation->level_count; level++) {
        if (explanation->timings[level].is_unsteady)
            return "The output differs from run to run, so the levels cannot be compared by it.";
        differ |= explanation->timings[level].output != 0;
    }
    return differ ? "The levels' outputs differ. That points to undefined behaviour in the program."
                  : "All levels print the same and end alike.";
}
