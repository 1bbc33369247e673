#include "driver/explain.h"

#include "driver/build.h"
#include "driver/cleanup.h"
#include "driver/compile.h"
#include "driver/files.h"
#include "driver/measure.h"
#include "driver/paths.h"
#include "driver/process.h"
#include "explain/recorder.h"
#include "support/diagnostics.h"

typedef struct {
    const Toolchain *toolchain;
    const char *program;
    StringVec words;
    InputVec inputs;
    Explanation explanation;
    unsigned level;     // The one in hand,
    Recorder *recorder; // and what watches its latest compilation.
} Explainer;

StringVec take_timed_arguments(StringVec *words) {
    uint32_t count = words->count;
    for (words->count = 0; words->count < count; words->count++)
        if (strcmp(words->items[words->count], "--") == 0)
            return (StringVec){words->items + words->count + 1, count - words->count - 1, 0};
    return (StringVec){0};
}

static void choose_levels(Explainer *explainer) {
    static const char *const usual[] = {"-O0", "-O1", "-O2", "-O3"};
    Explanation *explanation = &explainer->explanation;
    const char *asked = explainer->toolchain->command->level_option;
    const CodeOptions *code = &explainer->toolchain->command->options.code;
    memcpy(explanation->level_names, usual, sizeof usual);
    explanation->level_count = COUNT_OF(usual);
    explanation->chosen_level = asked ? code->level : 2;
    if (asked && (code->goal != GOAL_SPEED || strcmp(asked, "fast") == 0)) {
        explanation->chosen_level = explanation->level_count++;
        explanation->level_names[explanation->chosen_level] = arena_format(&explanation->context->arena, "-O%s", asked);
    }
}

// The user's command at the level in hand, silent and with no files of its own to write.
static Toolchain toolchain_at_level(const Explainer *explainer) {
    Context *context = explainer->explanation.context;
    StringVec words = {0};
    VEC_EACH (const char *const, word, explainer->words)
        VEC_PUSH(&context->arena, words, *word);
    VEC_PUSH(&context->arena, words, explainer->explanation.level_names[explainer->level]);
    Command *command = NEW(&context->arena, Command);
    parse_command(command, context, explainer->program, words);
    command->options.color = context->options.color;
    command->options.no_warnings = true;
    command->stage = STAGE_LINK;
    command->output = NULL;
    command->inputs = explainer->inputs;
    command->dependencies = (DependencySettings){0};
    command->save_temporaries = command->dry_run = false;
    return find_toolchain(command);
}

static void watch(void *client, Context *context) {
    Explainer *explainer = client;
    context->options.remarks = UINT8_MAX;
    explainer->recorder = start_recording(&explainer->explanation, explainer->level, context);
}

// Appends the input's object. The page shows assembly text, which takes a compilation of its own.
static bool record_unit(Explainer *explainer, Input input, InputVec *objects) {
    const Explanation *explanation = &explainer->explanation;
    Toolchain toolchain = toolchain_at_level(explainer);
    Command *command = toolchain.command;
    command->inputs = (InputVec){&input, 1, 1};
    command->options.debug_level = 2;
    command->options.fat_lto_objects = command->options.verbose_asm = false;
    command->options.no_warnings =
        explainer->level != explanation->chosen_level || explanation->context->options.no_warnings;
    command->watch = watch;
    command->watcher = explainer;
    explainer->recorder = NULL;
    if (explanation->is_for_page && input.language < LANGUAGE_ASSEMBLY) {
        command->stage = STAGE_COMPILE;
        if (!build_in_memory(&toolchain, objects))
            return false;
        command->stage = STAGE_LINK;
        command->watch = NULL;
        command->options.no_warnings = true;
    }
    uint32_t first = objects->count;
    if (!build_in_memory(&toolchain, objects))
        return false;
    if (explainer->recorder && objects->count > first)
        record_sizes(explainer->recorder, VEC_LAST(*objects).bytes, VEC_LAST(*objects).size);
    return true;
}

// Does what a link with -flto would, in a context of its own. The result is a copy.
static bool link_stored_units(Explainer *explainer, const InputVec *objects, Product product, bool is_watched,
                              Compiled *result) {
    Toolchain toolchain = toolchain_at_level(explainer);
    Context *outer = toolchain.command->context;
    Context *context = begin_compilation(outer, toolchain.target, &toolchain.command->options, NULL);
    context->options.input_name = "<link>";
    if (is_watched)
        watch(explainer, context);
    Source *sources = NEW_ARRAY(&outer->arena, Source, objects->count);
    for (uint32_t i = 0; i < objects->count; i++)
        sources[i] = (Source){objects->items[i].text, objects->items[i].bytes, objects->items[i].size, false};
    bool succeeded = compile_stored_units(context, sources, objects->count, product, result);
    result->bytes.bytes = arena_copy(&outer->arena, result->bytes.bytes, result->bytes.size);
    end_compilation(outer->cleanup);
    return succeeded;
}

static bool record_link(Explainer *explainer, const InputVec *units) {
    Context *context = explainer->explanation.context;
    bool is_for_page = explainer->explanation.is_for_page;
    Compiled linked;
    if ((is_for_page && !link_stored_units(explainer, units, PRODUCT_ASSEMBLY, true, &linked)) ||
        !link_stored_units(explainer, units, PRODUCT_OBJECT, !is_for_page, &linked))
        return false;
    Input object = {.bytes = linked.bytes.bytes, .size = linked.bytes.size};
    if (linked.product == PRODUCT_ASSEMBLY) {
        Toolchain toolchain = toolchain_at_level(explainer);
        Input text = {write_temporary_file(context, ".s", object.bytes, object.size), .language = LANGUAGE_ASSEMBLY};
        InputVec assembled = {0};
        toolchain.command->inputs = (InputVec){&text, 1, 1};
        toolchain.command->options.debug_level = 0;
        if (!build_in_memory(&toolchain, &assembled))
            return false;
        object = assembled.items[0];
    }
    record_sizes(explainer->recorder, object.bytes, object.size);
    return true;
}

static void add_compiled_object(Context *context, const Input *input, InputVec *objects) {
    Buffer bytes = read_needed_file(context, input->text);
    VEC_PUSH(&context->arena, *objects, (Input){input->text, input->language, bytes.bytes, bytes.size});
}

static bool record_level(Explainer *explainer) {
    bool links = explainer->toolchain->command->options.lto;
    InputVec objects = {0};
    VEC_EACH (const Input, input, explainer->inputs) {
        if (links && input->language == LANGUAGE_LINKER_FILE)
            add_compiled_object(explainer->explanation.context, input, &objects);
        if (input->language < LANGUAGE_LINKER_FILE && !record_unit(explainer, *input, &objects))
            return false;
    }
    return !links || record_link(explainer, &objects);
}

// Every level needs the text, and a pipe gives it only once.
static void load_streams(Explainer *explainer) {
    Context *context = explainer->explanation.context;
    VEC_EACH (Input, input, explainer->inputs) {
        if (!is_standard_stream(input->text) && (input->language >= LANGUAGE_ASSEMBLY || is_regular_file(input->text)))
            continue;
        Buffer text = read_needed_file(context, input->text);
        input->bytes = text.bytes;
        input->size = text.size;
    }
}

// A file that cannot be read, as one that #line has made up, is shown without its text.
static void load_sources(Explainer *explainer) {
    Explanation *explanation = &explainer->explanation;
    VEC_EACH (ExplainedFunction *, function, explanation->functions) {
        ExplainedFile *file = &explanation->files.items[(*function)->file];
        Buffer text = {.heap = &explanation->context->heap};
        VEC_EACH (const Input, input, explainer->inputs)
            if (input->bytes && !file->lines.count && strcmp(file->path, source_name(input->text)) == 0)
                set_file_text(explanation, file, input->bytes, input->size);
        if (!file->lines.count && is_regular_file(file->path) && read_whole_file(file->path, &text))
            set_file_text(explanation, file, buffer_string(&text), text.size);
        buffer_free(&text);
    }
}

static void require_wanted_functions(const Explanation *explanation) {
    VEC_EACH (const char *const, name, explanation->wanted) {
        bool is_found = false;
        VEC_EACH (ExplainedFunction *const, function, explanation->functions)
            is_found |= strcmp((*function)->name, *name) == 0;
        if (!is_found)
            fatal_error(explanation->context, NO_LOCATION, "no function named '%s' is defined and used", *name);
    }
}

static bool time_levels(Explainer *explainer, StringVec arguments) {
    const char *programs[MOST_LEVELS];
    for (explainer->level = 0; explainer->level < explainer->explanation.level_count; explainer->level++) {
        Toolchain toolchain = toolchain_at_level(explainer);
        toolchain.command->output = programs[explainer->level] =
            make_temporary_file(explainer->explanation.context, "");
        if (!run_build(&toolchain))
            return false;
    }
    measure_programs(explainer->toolchain, programs, arguments, &explainer->explanation);
    return true;
}

static void lay_out_graphs(Explanation *explanation) {
    Context *context = explanation->context;
    Buffer graphs = {.heap = &context->heap};
    write_graphs(explanation, &graphs);
    Launch dot = {.words = (const char *[]){"dot", "-q", "-Tplain", NULL}};
    dot.input = write_temporary_file(context, ".dot", graphs.bytes, graphs.size);
    dot.output = make_temporary_file(context, ".plain");
    int status;
    explanation->has_graphviz = run_process(context, &dot, &status) == 0;
    if (explanation->has_graphviz)
        take_layouts(explanation, read_needed_file(context, dot.output).bytes);
}

static void make_page(Explainer *explainer, Buffer *out) {
    Context *context = explainer->explanation.context;
    PageParts parts;
    parts.html = read_needed_file(context, own_file(explainer->toolchain, "page.html")).bytes;
    parts.style = read_needed_file(context, own_file(explainer->toolchain, "page.css")).bytes;
    parts.script = read_needed_file(context, own_file(explainer->toolchain, "page.js")).bytes;
    lay_out_graphs(&explainer->explanation);
    write_page(&explainer->explanation, &parts, out);
}

bool explain(const Toolchain *toolchain, const char *program, StringVec words, StringVec arguments) {
    Command *command = toolchain->command;
    const ExplainSettings *settings = &command->explain;
    Explainer explainer = {toolchain, program, words, command->inputs,
                           .explanation = {command->context, settings->page != NULL, .wanted = settings->functions}};
    Explanation *explanation = &explainer.explanation;
    if (!command->inputs.count)
        fatal_error(command->context, NO_LOCATION, "no input files");
    refuse_to_overwrite_input(command, settings->page);
    load_streams(&explainer);
    choose_levels(&explainer);
    // The chosen level comes first, as it alone gives warnings.
    for (unsigned i = 0; i < explanation->level_count; i++) {
        explainer.level = (explanation->chosen_level + i) % explanation->level_count;
        if (!record_level(&explainer))
            return false;
    }
    require_wanted_functions(explanation);
    if (!explanation->functions.count && !settings->times)
        warning_at(command->context, WARNING_OTHER, NO_LOCATION,
                   "no C source among the inputs has a function to explain");
    load_sources(&explainer);
    finish_explanation(explanation);
    if (settings->times && !time_levels(&explainer, arguments))
        return false;
    Buffer text = {.heap = &command->context->heap};
    if (settings->page)
        make_page(&explainer, &text);
    else
        write_explanation(explanation, &text);
    return write_whole_file(command->context, settings->page ? settings->page : "-", &text);
}
