#include "driver/build.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/cleanup.h"
#include "driver/compile.h"
#include "driver/files.h"
#include "driver/make_rule.h"
#include "driver/paths.h"
#include "driver/queries.h"
#include "driver/reports.h"
#include "driver/tools.h"
#include "support/diagnostics.h"

// The last second of the year 9999, beyond which __DATE__ has no form.
#define LATEST_EPOCH 253402300799LL

typedef struct {
    const Toolchain *toolchain;
    Command *command;
    Arena *arena;
    StringVec linker_inputs;
    InputVec *objects; // Takes their place if objects stay in memory.
} Build;

// One source file on its way.
typedef struct {
    Build *build;
    Language language;
    Source source;
    const char *output; // Of its last stage; null if that writes nothing.
} Job;

static bool is_source(const Input *input) {
    return input->language < LANGUAGE_LINKER_FILE;
}

// A name that the assembler cannot take for an option or a response file.
static const char *as_operand(Build *build, const char *path) {
    return path[0] == '-' || path[0] == '@' ? path_join(build->arena, ".", path) : path;
}

// What -o names, unless that is a stream or a device, after which no other file can be named; else null.
static const char *named_output(const Command *command) {
    const char *path = command->output;
    if (!path || is_standard_stream(path))
        return NULL;
    bool is_device = strncmp(path, "/dev/fd/", 8) == 0 || (strncmp(path, "/dev/", 5) == 0 && !strchr(path + 5, '/'));
    return is_device ? NULL : path;
}

// The name of a by-product, as gcc forms it: x.s for `-c a.c -o x.o`, and x-a.s for `a.c -o x`. A build in memory
// has no program to name it after.
static const char *kept_file(const Job *job, const char *suffix) {
    const Command *command = job->build->command;
    Arena *arena = job->build->arena;
    const char *output = named_output(command);
    const char *own = path_with_suffix(arena, path_base(job->source.path), "");
    if (command->stage != STAGE_LINK || job->build->objects)
        return output ? path_with_suffix(arena, output, suffix) : arena_format(arena, "%s%s", own, suffix);
    const char *program = output ? output : "a";
    if (strcmp(path_base(program), own) == 0)
        return arena_format(arena, "%s%s", program, suffix);
    return arena_format(arena, "%s-%s%s", program, own, suffix);
}

static const char *intermediate_file(const Job *job, const char *suffix) {
    Command *command = job->build->command;
    const char *kept = command->save_temporaries ? kept_file(job, suffix) : NULL;
    if (kept && !is_same_file(kept, job->source.path))
        return as_operand(job->build, kept);
    return make_temporary_file(command->context, suffix);
}

static const char *choose_output(const Job *job) {
    const Command *command = job->build->command;
    if (command->stage == STAGE_CHECK || job->build->objects)
        return NULL;
    if (command->stage == STAGE_PREPROCESS)
        return command->output ? command->output : "-";
    if (job->language == LANGUAGE_HEADER && !command->output)
        return arena_format(job->build->arena, "%s.gch", job->source.path);
    if (command->stage == STAGE_LINK && job->language != LANGUAGE_HEADER)
        return intermediate_file(job, ".o");
    if (command->output)
        return command->output;
    if (command->stage == STAGE_ASSEMBLE)
        return as_operand(job->build, kept_file(job, ".o"));
    return command->options.has_pass_list || is_standard_stream(job->source.path) ? "-" : kept_file(job, ".s");
}

static bool write_dependencies(const Job *job, const Dependency *dependencies, uint32_t count) {
    Arena *arena = job->build->arena;
    const Command *command = job->build->command;
    const DependencySettings *settings = &command->dependencies;
    const char *base = path_base(job->source.path);
    const char *path = settings->file;
    if (!path && settings->instead_of_output)
        path = job->output;
    else if (!path)
        path = named_output(command) ? path_with_suffix(arena, command->output, ".d") : kept_file(job, ".d");
    bool output_is_target = command->output && command->stage != STAGE_PREPROCESS;
    const char *target = output_is_target ? command->output : path_with_suffix(arena, base, ".o");

    Buffer rule = {.heap = &command->context->heap};
    write_make_rule(&rule, arena, settings, target, dependencies, count);
    bool written = write_whole_file(command->context, path, &rule);
    buffer_free(&rule);
    return written;
}

static Options options_for(const Job *job) {
    Options options = job->build->command->options;
    options.input_name = source_name(job->source.path);
    options.preprocess.preprocessed |= job->language == LANGUAGE_PREPROCESSED;
    options.preprocess.assembly = job->language == LANGUAGE_ASSEMBLY_WITH_CPP;
    return options;
}

static void keep_object(const Job *job, const Buffer *object) {
    Build *build = job->build;
    const char *bytes = arena_copy(build->arena, object->bytes, object->size);
    VEC_PUSH(build->arena, *build->objects, (Input){job->source.path, LANGUAGE_LINKER_FILE, bytes, object->size});
}

// Makes the job's object from a file of assembly. The assembler can write nothing but a file.
static bool assemble(const Job *job, const char *path, bool is_handwritten) {
    Build *build = job->build;
    if (!build->objects && !is_standard_stream(job->output))
        return run_assembler(build->toolchain, path, job->output, is_handwritten);
    const char *output = intermediate_file(job, ".o");
    if (!run_assembler(build->toolchain, path, output, is_handwritten))
        return false;
    Buffer object = read_needed_file(build->command->context, output);
    if (build->objects)
        keep_object(job, &object);
    bool succeeded = build->objects || write_whole_file(build->command->context, job->output, &object);
    buffer_free(&object);
    return succeeded;
}

static void refuse_output(const Command *command, const char *input) {
    fatal_error(command->context, NO_LOCATION, "input file '%s' is the same as the output file", input);
}

// Included files are inputs too, but are known only once the source has been read.
static void refuse_to_overwrite_included(const Job *job, const Dependency *dependencies, uint32_t count) {
    const Command *command = job->build->command;
    const char *outputs[] = {command->output ? command->output : job->output, command->dependencies.file};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        struct stat status;
        if (!outputs[i] || stat(outputs[i], &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        for (uint32_t j = 0; j < count; j++)
            if (dependencies[j].device == status.st_dev && dependencies[j].inode == status.st_ino)
                refuse_output(command, dependencies[j].path);
    }
}

// Writes the product to `path`, if that is not null. An object that needs the assembler gets there through it.
static bool compile_to_file(const Job *job, const Options *options, Product product, const char *path) {
    Build *build = job->build;
    Command *command = build->command;
    if (command->dry_run)
        return true;
    Reports *reports = open_reports(command, kept_file(job, path_suffix(job->source.path)));
    Context *context = begin_compilation(command->context, build->toolchain->target, options, reports);
    if (command->watch)
        command->watch(command->watcher, context);
    Source source = job->source;
    source.path = options->input_name;

    Compiled compiled;
    bool succeeded = compile_unit(context, &source, product, &compiled);
    if (!succeeded && options->hosted && !has_libc_headers(build->toolchain))
        note_at(command->context, NO_LOCATION,
                "the target's C library is not installed; on Debian it is the package %s",
                debian_package(build->toolchain, PART_LIBC));
    succeeded &= check_reports(reports);
    uint32_t count = 0;
    const Dependency *included =
        compiled.preprocessor ? preprocessor_dependencies(compiled.preprocessor, &count) : NULL;
    refuse_to_overwrite_included(job, included, count);

    const char *written = succeeded && compiled.product != product ? intermediate_file(job, ".s") : path;
    if (succeeded && command->dependencies.wanted && count && !options->preprocess.preprocessed)
        succeeded = write_dependencies(job, included, count);
    // Text on standard output cannot be mistaken for a finished file, and scripts read it even after an error.
    if (written && (succeeded || (product == PRODUCT_PREPROCESSED && is_standard_stream(written))))
        succeeded &= write_whole_file(command->context, written, &compiled.bytes);
    if (succeeded && build->objects && compiled.product == PRODUCT_OBJECT)
        keep_object(job, &compiled.bytes);
    end_compilation(command->context->cleanup);
    return succeeded && (written == path || assemble(job, written, false));
}

static bool compile(const Job *job, Product product, const char *path) {
    Options options = options_for(job);
    return compile_to_file(job, &options, product, path);
}

// The .i file of -save-temps. Warnings are left to the compilation proper.
static bool save_preprocessed(const Job *job) {
    if (!job->build->command->save_temporaries || job->language != LANGUAGE_C)
        return true;
    Options options = options_for(job);
    options.no_warnings = true;
    return compile_to_file(job, &options, PRODUCT_PREPROCESSED, intermediate_file(job, ".i"));
}

static bool preprocess(const Job *job) {
    if (job->build->command->dependencies.instead_of_output)
        return compile(job, PRODUCT_DEPENDENCIES, NULL);
    return compile(job, PRODUCT_PREPROCESSED, job->output);
}

static bool build_assembly(const Job *job) {
    Build *build = job->build;
    Stage stage = build->command->stage;
    bool needs_cpp = job->language == LANGUAGE_ASSEMBLY_WITH_CPP;
    if (stage >= STAGE_COMPILE)
        return !needs_cpp || compile(job, PRODUCT_PREPROCESSED, build->command->output ? job->output : "-");
    if (!needs_cpp) {
        const char *path = job->source.path;
        return assemble(job, is_standard_stream(path) ? "--" : as_operand(build, path), true);
    }
    const char *text = intermediate_file(job, ".s");
    return compile(job, PRODUCT_PREPROCESSED, text) && assemble(job, text, true);
}

static bool build_source(const Job *job) {
    const Command *command = job->build->command;
    if (command->stage == STAGE_PREPROCESS)
        return job->language == LANGUAGE_ASSEMBLY || job->language == LANGUAGE_IR || preprocess(job);
    if (job->language == LANGUAGE_ASSEMBLY || job->language == LANGUAGE_ASSEMBLY_WITH_CPP)
        return command->stage == STAGE_CHECK || build_assembly(job);
    // hone reads a header faster than it could load a precompiled one, so it checks it and leaves an empty file.
    if (command->stage == STAGE_CHECK || job->language == LANGUAGE_HEADER)
        return compile(job, PRODUCT_DIAGNOSTICS, job->output);
    if (!save_preprocessed(job))
        return false;
    if (command->stage == STAGE_COMPILE)
        return compile(job, command->options.has_pass_list ? PRODUCT_IR : PRODUCT_ASSEMBLY, job->output);
    if (!command->save_temporaries)
        return compile(job, PRODUCT_OBJECT, job->output);
    const char *text = intermediate_file(job, ".s");
    return compile(job, PRODUCT_ASSEMBLY, text) && assemble(job, text, false);
}

// The preprocessor opens a file of C itself. Other sources, and standard input, are read here.
static bool load_source(Job *job) {
    Context *context = job->build->command->context;
    Source *source = &job->source;
    bool is_needed = source->is_ir || (is_standard_stream(source->path) && job->language != LANGUAGE_ASSEMBLY);
    if (!is_needed || source->text || job->build->command->dry_run)
        return true;
    Buffer text = {.heap = &context->heap};
    if (!read_whole_file(source->path, &text)) {
        error_at(context, NO_LOCATION, "%s: %s", source->path, strerror(errno));
        return false;
    }
    source->text = buffer_string(&text);
    source->size = text.size;
    return true;
}

void refuse_to_overwrite_input(Command *command, const char *output) {
    if (!output || !file_exists(output))
        return;
    VEC_EACH (Input, input, command->inputs)
        if (input->language != LANGUAGE_LINKER_OPTION && is_same_file(input->text, output))
            refuse_output(command, input->text);
}

static bool process_source(Build *build, const Input *input) {
    Job job = {build, input->language, {input->text, input->bytes, input->size, input->language == LANGUAGE_IR}, NULL};
    job.output = choose_output(&job);
    if (job.output != build->command->output && build->command->stage != STAGE_LINK)
        refuse_to_overwrite_input(build->command, job.output);
    if (input->language != LANGUAGE_HEADER)
        VEC_PUSH(build->arena, build->linker_inputs, job.output);
    bool succeeded = load_source(&job) && build_source(&job);
    if (!succeeded && job.output && !is_standard_stream(job.output))
        remove_if_regular(job.output);
    return succeeded;
}

static bool process_input(Build *build, const Input *input) {
    Context *context = build->command->context;
    if (is_source(input))
        return process_source(build, input);
    if (input->language == LANGUAGE_LINKER_FILE && !build->command->dry_run && !is_other_than_folder(input->text)) {
        error_at(context, NO_LOCATION, "%s: %s", input->text, strerror(errno));
        return false;
    }
    if (input->language == LANGUAGE_LINKER_FILE && build->command->stage != STAGE_LINK)
        warning_at(context, WARNING_OTHER, NO_LOCATION, "%s: linker input file unused because linking not done",
                   input->text);
    VEC_PUSH(build->arena, build->linker_inputs, input->text);
    if (build->objects)
        VEC_PUSH(build->arena, *build->objects, *input);
    return true;
}

static void check_inputs(Command *command) {
    uint32_t sources = 0;
    VEC_EACH (Input, input, command->inputs)
        sources += is_source(input);
    if (!command->inputs.count)
        fatal_error(command->context, NO_LOCATION, "no input files");
    if (sources > 1 && command->output && command->stage != STAGE_LINK && command->stage != STAGE_CHECK)
        fatal_error(command->context, NO_LOCATION, "cannot specify '-o' with '-c', '-S' or '-E' with multiple files");
    refuse_to_overwrite_input(command, command->output);
    refuse_to_overwrite_input(command, command->dependencies.file);
    for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        refuse_to_overwrite_input(command, command->report_files[kind]);
}

static void read_source_date(Command *command) {
    const char *text = getenv("SOURCE_DATE_EPOCH");
    if (!text)
        return;
    char *end;
    long long seconds = strtoll(text, &end, 10);
    if (end == text || *end || seconds < 0 || seconds > LATEST_EPOCH)
        fatal_error(command->context, NO_LOCATION, "SOURCE_DATE_EPOCH must be a whole number from 0 to %lld",
                    LATEST_EPOCH);
    command->options.preprocess.source_date_epoch = seconds;
}

// As $PWD spells it, if that is true.
static const char *working_directory(Arena *arena) {
    char *copy = arena_zeroed(arena, PATH_MAX); // Beforehand, as running out of memory would skip `free`.
    char *folder = get_current_dir_name();
    strncpy(copy, folder ? folder : ".", PATH_MAX - 1);
    free(folder);
    return copy;
}

// What compiling needs from the environment. A command that only links is spared it.
static void prepare_to_compile(Build *build) {
    Command *command = build->command;
    set_include_paths(build->toolchain);
    read_source_date(command);
    if (command->options.debug_level)
        command->options.working_directory = working_directory(build->arena);
    if (command->verbose) {
        Buffer text = {.heap = &command->context->heap};
        describe_include_paths(build->toolchain, &text);
        context_write(command->context, OUTPUT_MESSAGES, text.bytes, text.size);
    }
}

static bool process_inputs(Build *build) {
    check_inputs(build->command);
    bool succeeded = true;
    bool is_prepared = false;
    VEC_EACH (Input, input, build->command->inputs) {
        if (is_source(input) && !is_prepared)
            prepare_to_compile(build);
        is_prepared |= is_source(input);
        succeeded &= process_input(build, input);
    }
    return succeeded;
}

static Build begin_build(const Toolchain *toolchain, InputVec *objects) {
    Command *command = toolchain->command;
    return (Build){.toolchain = toolchain, .command = command, .arena = &command->context->arena, .objects = objects};
}

bool run_build(const Toolchain *toolchain) {
    const Command *command = toolchain->command;
    const char *program = command->output ? command->output : "a.out";
    if (command->stage == STAGE_LINK)
        refuse_to_overwrite_input(toolchain->command, program);
    Build build = begin_build(toolchain, NULL);
    bool succeeded = process_inputs(&build);
    if (command->stage != STAGE_LINK || !build.linker_inputs.count || !succeeded)
        return succeeded;
    return run_linker(toolchain, &build.linker_inputs, program);
}

bool build_in_memory(const Toolchain *toolchain, InputVec *objects) {
    Build build = begin_build(toolchain, objects);
    toolchain->command->options.lto &= toolchain->command->explain.wanted; // Only that links in memory.
    return process_inputs(&build);
}
