// A command line, parsed: what to do, to which files, with which settings.
#pragma once

#include "support/context.h"

// How far the inputs are taken. The earliest stage that an option asks for counts.
typedef enum { STAGE_LINK, STAGE_ASSEMBLE, STAGE_COMPILE, STAGE_CHECK, STAGE_PREPROCESS } Stage;

typedef enum {
    LANGUAGE_BY_SUFFIX,
    LANGUAGE_C,
    LANGUAGE_HEADER,
    LANGUAGE_PREPROCESSED,
    LANGUAGE_ASSEMBLY,
    LANGUAGE_ASSEMBLY_WITH_CPP,
    LANGUAGE_IR,
    LANGUAGE_LINKER_FILE,
    LANGUAGE_LINKER_OPTION, // -l and -Wl, keep their place among the files.
} Language;

typedef struct {
    const char *text;
    Language language;
    const char *bytes; // If not null, the contents, with a zero byte behind a source's; `text` then only names them.
    size_t size;
} Input;
typedef VEC(Input) InputVec;

typedef enum { LINK_PIE, LINK_FIXED_ADDRESS, LINK_SHARED } LinkKind;

// How the code of a link with -flto is divided among objects, in the order of the option's values.
typedef enum { PARTITION_BALANCED, PARTITION_BY_FILE, PARTITION_ONE, PARTITION_NONE, PARTITION_MAX } Partitioning;

typedef struct {
    uint8_t kind; // LinkKind
    bool is_static;
    bool is_static_pie;
    bool relocatable;
    bool no_start_files;
    bool no_default_libraries;
    bool no_libc;
    bool static_libgcc;
    bool export_dynamic;
    bool strip;
    uint8_t linker; // An index into LINKER_NAMES; 0 for plain ld.
    StringVec folders;
    bool no_plugin;
    bool prefers_machine_code; // -fno-lto: to the IR of a fat object.
    uint8_t partitioning;      // Partitioning
    uint32_t jobs;             // 0: one for each core.
} LinkSettings;

#define LINKER_NAMES "|bfd|gold|lld|mold"
enum { LINKER_LLD = 3 };

typedef struct {
    bool wanted;
    bool instead_of_output; // -M and -MM, rather than -MD and -MMD.
    bool skip_system_headers;
    bool phony_targets;
    const char *file;
    StringVec targets; // Ready to be written into a makefile.
} DependencySettings;

// The folders as the options name them; the toolchain makes the search lists from these.
typedef struct {
    StringVec quote, user, system, after;
    bool no_standard;
} IncludeSettings;

// A question that is answered in place of a build.
typedef enum {
    QUERY_NONE,
    QUERY_HELP,
    QUERY_OPTIMIZERS,
    QUERY_WARNINGS,
    QUERY_VERSION,
    QUERY_COMPLETIONS,
    QUERY_GCC_MAJOR_VERSION,
    QUERY_GCC_FULL_VERSION,
    QUERY_MACHINE,
    QUERY_TARGETS,
    QUERY_SEARCH_FOLDERS,
    QUERY_FILE,
    QUERY_PROGRAM,
    QUERY_LIBGCC,
    QUERY_SYSROOT,
    QUERY_MULTILIB,
    QUERY_MULTILIB_FOLDER,
    QUERY_MULTILIB_OS_FOLDER,
} Query;

typedef struct {
    bool wanted;
    bool times;
    const char *page;
    StringVec functions;
} ExplainSettings;

typedef enum { COLOR_AUTO, COLOR_NEVER, COLOR_ALWAYS } ColorChoice;

typedef struct Command {
    Context *context; // Holds the command's memory and reports its mistakes.
    Options options;
    uint8_t stage;    // Stage
    uint8_t language; // Language: the -x in force.
    InputVec inputs;
    const char *output;

    IncludeSettings includes;
    DependencySettings dependencies;
    StringVec assembler_options;
    LinkSettings link;

    const struct Target *target;
    const char *sysroot;
    StringVec prefixes; // -B

    uint8_t query; // Query
    const char *query_subject;
    ExplainSettings explain;
    const char *level_option;                    // What follows the last -O, or null.
    void (*watch)(void *watcher, Context *unit); // If set, is shown each compilation before it starts.
    void *watcher;
    bool runs;        // --run
    bool is_embedded; // The process is that of a user of libhone, and so are its standard streams.
    bool verbose;
    bool dry_run;
    bool has_reported; // On some unit, whose text the next must not overwrite.
    bool save_temporaries;
    uint8_t color;                               // ColorChoice
    const char *report_files[OUTPUT_KIND_COUNT]; // Null where the default place serves.
} Command;

// `program` is the name by which hone was called, which may start with a triple. `words` are the arguments, with no
// response files left. Mistakes are the context's errors.
void parse_command(Command *command, Context *context, const char *program, StringVec words);

// By its suffix, or the -x in force.
void add_input(Command *command, const char *path);
// Whether the word is an option whose value is the next word.
bool takes_next_word(Context *context, const char *word);
// Whether no option names an output, or asks for text or an earlier stage in place of code.
bool asks_only_for_code(const Command *command);

// Code that is made to be run at once is optimized unless an option says otherwise.
#define DEFAULT_LEVEL_IN_MEMORY "-O2"
