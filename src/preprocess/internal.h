// The preprocessor's state, and what its files offer each other.
//
// Tokens come from a stack of frames (macro expansions) and, when that is empty, from the lexer. `read_token` gives
// them as they are and runs directives on the way; `read_expanded` expands macros as well.
#pragma once

#include <sys/types.h>

#include "preprocess/preprocessor.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/map.h"
#include "support/sources.h"

#define NEVER_INLINE __attribute__((noinline))

// Each is far above real code, and stops a runaway input within seconds.
enum {
    MAX_INCLUDE_DEPTH = 200,
    MAX_INCLUSIONS = 1 << 20,
    MAX_ARGUMENT_NESTING = 2000,
    MAX_EXPRESSION_NESTING = 5000,
    MAX_MACRO_PARAMETERS = 32767,
    MAX_EXPANSION_TOKENS = 1 << 25, // Handled for one use of a macro in the source.
};

// ---- The lexer (lexer.c)

typedef struct {
    const char *cursor;
    const char *end;
    Location bias;     // The location of a byte is its address plus this, modulo 2^32.
    uint8_t flags;     // For the next token.
    bool in_directive; // The end of the line gives TOKEN_END, and is not passed.
} Lexer;

static inline Location lexer_location(const Lexer *lexer, const char *at) {
    return (Location)(uintptr_t)at + lexer->bias;
}

// `end` is followed by SOURCE_PADDING zero bytes.
static inline Lexer lexer_at(const char *text, const char *end, Location location) {
    return (Lexer){.cursor = text, .end = end, .bias = location - (Location)(uintptr_t)text};
}

void lex(Preprocessor *pp, Token *token);
// Sets the token's kind and value from the text, and returns its end. It may stop short at a line splice.
const char *scan_token(Preprocessor *pp, const char *text, Token *token);
// A number, character or string, with a copy of the text.
Token literal_token(Preprocessor *pp, TokenKind kind, const char *text, size_t length, Location location);
// Copies the text of a token that was scanned from memory which does not last.
void keep_token_text(Preprocessor *pp, Token *token);
void report_stray_token(Preprocessor *pp, const Token *token);

// ---- Passing over text without making tokens (skip.c). All stop at the zero byte that ends the file.

// The length of the backslash and newline at `p`, or zero.
size_t splice_length(const char *p);
const char *skip_splices(const char *p);
// `p` is at a slash. Returns the end of the comment that starts there, or `p`.
const char *skip_comment(Preprocessor *pp, const char *p, bool diagnose);
// Passes white space and comments.
const char *skip_blanks(Preprocessor *pp, const char *p, bool across_lines);
// Returns the newline that ends the logical line.
const char *skip_line(Preprocessor *pp, const char *p);

// ---- Macros (macros.c, expand.c, substitute.c, dynamic_macros.c)

typedef struct Macro {
    Name *name;
    const char *source; // In the definition, just behind the name.
    const Token *body;  // Null until the definition has been read: those of system headers are read on first use.
    Name **parameters;
    Location location; // Of the name in the definition.
    uint32_t extent;   // The bytes from there to the end of the line.
    uint32_t body_count;
    uint16_t parameter_count;
    uint8_t dynamic; // Its row in the table of dynamic macros, or zero.
    bool is_function : 1;
    bool is_variadic : 1;
    bool has_paste : 1;
    bool is_expanding : 1;
} Macro;

// Lists are reused, so that expansion allocates nothing once it is warm.
typedef struct TokenList {
    Token *items;
    uint32_t count, capacity;
    struct TokenList *next_free;
} TokenList;

typedef enum {
    FRAME_TOKENS,
    FRAME_BARRIER, // Gives TOKEN_END when it is used up, instead of being popped.
    FRAME_EMBED,   // Is followed by more of the embedded file.
} FrameKind;

typedef struct Frame {
    const Token *next, *end;
    Location shift;     // Added to the location of each token.
    uint8_t kind;       // FrameKind
    uint8_t last_space; // TOKEN_AFTER_SPACE, if that preceded an empty argument at the end.
    Macro *macro;       // Cannot be expanded until this frame is popped. May be null.
    TokenList *list;    // Released with the frame. May be null.
    struct Frame *outer;
} Frame;

typedef struct {
    uint32_t start, count;
} TokenSpan;

typedef struct {
    TokenSpan raw;      // In the invocation's `raw`.
    TokenSpan expanded; // In its `expanded`, once `is_expanded`.
    bool has_macros;
    bool is_expanded;
    uint8_t last_space; // As in a frame.
} Argument;

typedef struct {
    Macro *macro;
    Location shift;          // From the body's locations to those of this expansion.
    uint32_t first_argument; // In the preprocessor's `arguments`.
    TokenList *raw, *expanded;
    bool omits_variable_arguments;
    bool has_placemarkers;
} Invocation;

void define_directive(Preprocessor *pp, const Token *directive);
void undef_directive(Preprocessor *pp, const Token *directive);
// Reports an error and gives null if the next token cannot name a macro.
Name *read_macro_name(Preprocessor *pp, const Token *directive, Token *token);
void read_definition(Preprocessor *pp, Macro *macro);
// `#define NAME(A,B) BODY`, with no newline.
void write_definition(Preprocessor *pp, Macro *macro, Buffer *output);
// For -g3 (macro_events.c). The first follows any change to what the name means.
void note_macro_change(Preprocessor *pp, Name *name, Location location);
void note_file_change(Preprocessor *pp, const SourceRegion *region, bool is_entered);

void read_token(Preprocessor *pp, Token *token);
void read_expanded(Preprocessor *pp, Token *token);
// Returns the `last_space` of the output, as does `substitute`.
uint8_t expand_tokens(Preprocessor *pp, const Token *tokens, uint32_t count, TokenList *output);
// The list's tokens are read next; it is then released.
Frame *push_list(Preprocessor *pp, TokenList *list);
// The tokens are read next, and then TOKEN_END until the frame is popped.
void push_barrier(Preprocessor *pp, const Token *tokens, uint32_t count);
void pop_frame(Preprocessor *pp);
// Counts a level against MAX_ARGUMENT_NESTING.
void enter_argument(Preprocessor *pp);
// Counts tokens against MAX_EXPANSION_TOKENS.
void charge_expansion(Preprocessor *pp, uint32_t tokens);
// Appends the macro's body, with its arguments put in and `#` and `##` applied.
uint8_t substitute(Preprocessor *pp, Invocation *invocation, TokenList *output);

void define_dynamic_macros(Preprocessor *pp);
// Replaces the macro's name by its value. Returns false if it leaves no token.
bool expand_dynamic_macro(Preprocessor *pp, Token *token);
void poison_name(Preprocessor *pp, Name *name);
// Reports the use, if so.
bool is_poisoned(Preprocessor *pp, const Token *token);

void write_predefined_macros(Context *context, Buffer *output);

// ---- Files (files.c, includes.c)

typedef struct InputFile {
    SourceFile source;
    Name *guard; // The file is empty as long as this macro is defined.
    dev_t device;
    ino_t inode;
    time_t modified;
    bool is_normalized; // Made fit for the lexer.
    bool is_listed;     // As a dependency.
} InputFile;

typedef struct {
    InputFile *file;
    Lexer lexer;                // Saved while a file that this one includes is read.
    SourceRegion region;        // The latest.
    uint32_t next_folder;       // Where #include_next goes on searching.
    uint32_t conditional_depth; // On entry.
    uint32_t directive_count;
} Inclusion;

typedef struct {
    const char *path;
    bool is_system;
} Folder;

typedef struct {
    const char *text;
    bool is_angled;
    Location location;
    size_t byte_limit; // For #embed, which wants the bytes as they are, and no more than these. Zero for source.
} HeaderName;

typedef struct {
    InputFile *file; // Null if there is none.
    uint32_t next_folder;
    bool is_system;
} FoundFile;

// How a region begins. The values are the flags of a line marker.
typedef enum { FILE_RENAMED, FILE_ENTERED, FILE_RESUMED } FileChange;

// Gives null, with errno set, if there is no such file or it is a folder. A limit of zero is none.
InputFile *read_file(Preprocessor *pp, const char *path, size_t byte_limit, Location location);
InputFile *file_from_text(Preprocessor *pp, const char *path, const char *text, size_t size);
void normalize_file(Preprocessor *pp, InputFile *file, Location location);

// At the end of a file. Returns false if nothing follows.
bool leave_file(Preprocessor *pp);
// Starts the region at the lexer's cursor.
void begin_region(Preprocessor *pp, SourceRegion region, FileChange change);
void include_directive(Preprocessor *pp, const Token *directive);
// Reports an error and returns false if no header name follows.
bool read_header_name(Preprocessor *pp, HeaderName *header);
FoundFile find_header(Preprocessor *pp, const HeaderName *header, bool is_next);
void report_missing_header(Preprocessor *pp, const HeaderName *header);
void list_dependency(Preprocessor *pp, InputFile *file, bool is_system);

// ---- Directives (directives.c, conditionals.c, expression.c, pragmas.c, embed.c)

// Stored in `Name.special`.
typedef enum {
    DIRECTIVE_NONE,
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELIF,
    DIRECTIVE_ELIFDEF,
    DIRECTIVE_ELIFNDEF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_INCLUDE_NEXT,
    DIRECTIVE_IMPORT,
    DIRECTIVE_EMBED,
    DIRECTIVE_LINE,
    DIRECTIVE_ERROR,
    DIRECTIVE_WARNING,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_IDENT,
    DIRECTIVE_SCCS,
    DIRECTIVE_COUNT
} Directive;

typedef struct {
    Location location;
    Name *guard; // If it may turn out to be the file's include guard.
    bool was_taken;
    bool has_else;
} Conditional;

// What is left of an #embed.
typedef struct {
    const unsigned char *next, *end;
    Location location;
    const Token *byte_tokens; // The numbers 0 to 255.
} Embedding;

void register_directives(Preprocessor *pp);
// The lexer has just given a `#` at the start of a line. Returns false if that is ordinary text, as in assembly.
bool run_directive(Preprocessor *pp, const Token *hash);
// Warns if more tokens follow, and moves to the next line.
void end_directive(Preprocessor *pp, const Token *directive);
// Moves to the next line, whatever is left of this one.
void abandon_directive(Preprocessor *pp);
// What a plain string literal means, with a zero byte behind it.
const char *string_value(Preprocessor *pp, const Token *string);

void open_conditional(Preprocessor *pp, const Token *directive);
void continue_conditional(Preprocessor *pp, const Token *directive);
void close_conditionals_of_file(Preprocessor *pp);
// Evaluates the tokens up to the next TOKEN_END. After an error the value is zero.
int64_t evaluate_condition(Preprocessor *pp);
int64_t evaluate_tokens(Preprocessor *pp, const TokenList *tokens);

void pragma_directive(Preprocessor *pp, const Token *directive);
// Runs `_Pragma(string)`.
void run_pragma_operator(Preprocessor *pp, const Token *string, Location location);

void embed_directive(Preprocessor *pp, const Token *directive);
void continue_embedding(Preprocessor *pp);
// The value of __has_embed, whose `(` has been read. Reads the `)`.
int has_embed(Preprocessor *pp);

// ---- -E (text_output.c)

typedef struct Printer Printer;

void print_file_change(Preprocessor *pp, FileChange change);
// Starts a line of its own for a directive that is kept in the output, and returns the buffer to write it to.
Buffer *print_directive(Preprocessor *pp, Location location);

// ---- The whole state

typedef struct {
    Name *name;
    Macro *macro;
} PushedMacro;

struct Preprocessor {
    Lexer lexer;
    Frame *frame;
    Names *names;
    Context *context;
    const PreprocessOptions *options;
    PreprocessorInput input;
    Arena arena;
    Buffer spelling; // Scratch space for the text of one token.
    Buffer pasted;   // Likewise, for text that is yet to be scanned.

    // What the language standard allows.
    bool has_digraphs, has_line_comments, has_unicode_literals, has_dollars, is_c23;
    bool keep_comments;

    Frame *free_frames;
    TokenList *free_lists;
    VEC(Argument) arguments; // Of the invocations under way, as a stack.
    uint32_t argument_nesting;
    Location root;           // The macro name in the source that began the current expansion.
    uint32_t expansion_cost; // Since then.
    bool stops_at_file_end;  // As when arguments are collected.
    Name *defined, *va_args, *va_opt;
    uint32_t counter;
    time_t now; // For __DATE__ and __TIME__; zero until asked for.
    VEC(PushedMacro) pushed_macros;
    MacroEventVec macro_events;
    VEC(CodeOptions) target_options; // What `#pragma GCC target` has made of them last, and what has been pushed.

    VEC(Inclusion) inclusions;
    uint32_t files_entered;
    VEC(Folder) folders;
    Map files;              // By interned path.
    InputFile missing_file; // Stands in `files` for each path that leads nowhere.
    VEC(InputFile *) once_files;
    VEC(Dependency) dependencies;
    uint32_t option_files_entered; // Of -include.
    uint32_t discarded_depth;      // Of the file that is being read for its macros alone, or zero.

    Location directive_start; // The `#` of the latest.
    VEC(Conditional) conditionals;
    Embedding embedding;
    Printer *printer; // Null unless text is being written.
};

static inline Inclusion *current_inclusion(Preprocessor *pp) {
    return &VEC_LAST(pp->inclusions);
}

static inline bool names_macro(const Token *token) {
    return token->kind == TOKEN_IDENTIFIER && token->name->macro;
}

static inline bool is_plain_string(const Token *token) {
    return token->kind == TOKEN_STRING && token->text[0] == '"';
}

static inline void add_spelling(Buffer *buffer, const Token *token) {
    Spelling spelling = token_spelling(token);
    buffer_add(buffer, spelling.text, spelling.length);
}

// For a format's "%.*s".
#define SPELLED(token) (int)token_spelling(token).length, token_spelling(token).text

// Appends the text as a string literal.
void add_quoted(Buffer *buffer, const char *text);

// ---- Token lists

void grow_list(Preprocessor *pp, TokenList *list, uint32_t more);

static inline TokenList *acquire_list(Preprocessor *pp) {
    TokenList *list = pp->free_lists;
    if (UNLIKELY(!list))
        return NEW(&pp->arena, TokenList);
    pp->free_lists = list->next_free;
    list->count = 0;
    return list;
}

static inline void release_list(Preprocessor *pp, TokenList *list) {
    list->next_free = pp->free_lists;
    pp->free_lists = list;
}

// Makes room for `more` tokens and returns where they start, leaving the count as it is.
static inline Token *reserve_tokens(Preprocessor *pp, TokenList *list, uint32_t more) {
    if (UNLIKELY(more >= list->capacity - list->count))
        grow_list(pp, list, more);
    return list->items + list->count;
}

static inline void append_token(Preprocessor *pp, TokenList *list, Token token) {
    *reserve_tokens(pp, list, 1) = token;
    list->count++;
}
