// What compiling the same sources at several levels has shown. The recorder fills it in; the report and the page tell
// it.
#pragma once

#include "support/buffer.h"
#include "support/context.h"
#include "support/map.h"
#include "support/sources.h"

// -O0 to -O3, and the command's own level if it is another.
enum { MOST_LEVELS = 5 };

// A file's index and a line's number, by pair_key; or 0 for nowhere.
typedef uint64_t LineKey;

typedef enum { NOTE_DONE, NOTE_MISSED, NOTE_VARIABLE, NOTE_INLINED_VARIABLE } NoteKind;

typedef struct {
    NoteKind kind;
    const char *text;
} Note;

// One line of source at one level.
typedef struct {
    VEC(Note) notes;
    uint32_t instructions; // In all copies of it.
    bool had_code;         // As it was lowered.
    bool is_skipped;       // A statement on it was out of reach, and so was not lowered.
    const char *fate;      // How its code went, in the last function to lose it; null if none has.

    uint32_t live_at; // The latest of the recorder's scans that has dealt with it.
} Line;

typedef struct {
    const char *text;
    LineKey line, call; // `call` is that of the function's own line from which it was inlined, if it was.
} AssemblyLine;

// Keeps `count` lines of the text before, drops minus that many, or adds `text`.
typedef struct {
    int32_t count;
    const char *text;
} Edit;

typedef VEC(Edit) EditVec;

typedef struct {
    const char *pass; // Null for what happened between passes, which is mostly renumbering.
    EditVec edits;
} Step;

typedef struct {
    uint32_t block, successor;
    float frequency;
} GraphEdge;

typedef struct {
    uint32_t block;
    uint32_t loop; // One more than the index of the innermost, or 0.
    LineKey line;
    float frequency;
} GraphNode;

typedef struct {
    VEC(GraphNode) nodes;
    VEC(GraphEdge) edges;
    IndexVec loop_parents; // Numbered as in a node.
    const char *layout;    // In Graphviz's plain format; null if it is not drawn.
} Graph;

typedef enum { INSTRUCTIONS, BYTES, FRAME_BYTES, SPILLS, RELOADS, CALLS, FIGURE_COUNT } Figure;

extern const char *const figure_names[FIGURE_COUNT];

// A function's code at one level. It has several if the optimizer has made specialized copies.
typedef struct {
    const char *symbol;
    bool is_written;
    uint64_t figures[FIGURE_COUNT];
    // For the page only.
    VEC(AssemblyLine) assembly;
    VEC(Step) steps;
    StringVec text; // Of the IR, after those steps.
    Graph graph;
} Body;

typedef struct {
    const char *name;
    uint32_t file, first_line, last_line;
    VEC(Body *) bodies[MOST_LEVELS];
} ExplainedFunction;

typedef struct {
    const char *path;
    StringVec lines; // Empty if it cannot be read.
} ExplainedFile;

// Of a whole program at one level.
typedef struct {
    double median, least, greatest;
} Spread;

typedef struct {
    Spread seconds, cycles;
    int status;       // As from `wait`.
    unsigned output;  // The first level that printed the same and ended alike.
    bool is_unsteady; // Its own runs differ.
} Timing;

typedef struct {
    Context *context; // The command's, which holds all of this.
    bool is_for_page, has_graphviz;
    StringVec wanted; // The names of --function; empty for all.
    const char *level_names[MOST_LEVELS];
    unsigned level_count, chosen_level;

    VEC(ExplainedFile) files;
    VEC(ExplainedFunction *) functions;
    Map files_by_path, functions_by_place;
    Map lines[MOST_LEVELS];
    uint32_t serial; // Numbers those scans.

    unsigned runs;            // Of each level; 0 without --time.
    const char *emulator;     // If there is one, there are no times.
    const char *cycle_source; // Null if cycles were not counted.
    Timing timings[MOST_LEVELS];
} Explanation;

static inline uint64_t text_key(const char *text, uint64_t seed) {
    return hash_bytes(seed, (const uint8_t *)text, strlen(text));
}

LineKey line_key(Explanation *explanation, SourcePosition position);
// Made if it is new.
Line *line_at(Explanation *explanation, unsigned level, LineKey key);
bool has_line_note(const Line *line, const char *text);
// Does nothing if the line has the note already.
void add_line_note(Explanation *explanation, Line *line, NoteKind kind, const char *text);
// Takes a file's contents, as people save them.
void set_file_text(Explanation *explanation, ExplainedFile *file, const char *text, size_t size);
// Splits at line ends of any kind. The lines are copies.
StringVec split_lines(Arena *arena, const char *text, size_t size);
// Puts the functions in the order of the source, and adds the notes on lines that are left without code.
void finish_explanation(Explanation *explanation);

// Whether the function has code of its own at the level; if so, adds up that of its bodies.
bool sum_figures(const ExplainedFunction *function, unsigned level, uint64_t *figures);
// Whether a note on one of the function's lines is worth showing.
bool is_note_shown(const ExplainedFunction *function, unsigned level, const Note *note);
// What the levels' outputs say about the program, in a sentence.
const char *describe_outputs(const Explanation *explanation);

// The shortest edits that it can find in n log n time.
EditVec find_edits(Arena *arena, Arena *scratch, const StringVec *before, const StringVec *after);

void write_explanation(Explanation *explanation, Buffer *out);
// The table of --time, which ends the report.
void write_timings(const Explanation *explanation, Buffer *out);

typedef struct {
    const char *html, *style, *script;
} PageParts;

void write_page(Explanation *explanation, const PageParts *parts, Buffer *out);
// Appends the graphs that are small enough to draw, in Graphviz's language.
void write_graphs(const Explanation *explanation, Buffer *out);
// Takes what `dot -Tplain` has made of those.
void take_layouts(Explanation *explanation, const char *layouts);
