// Parsing takes two steps. Each word is matched with a row of the option table; then the rows' actions run, first
// those that set defaults (-O, -std=), so that `-fno-strict-aliasing -O2` means what `-O2 -fno-strict-aliasing` does.
#include "driver/command.h"

#include "driver/option_actions.h"
#include "driver/paths.h"
#include "driver/words.h"
#include "support/diagnostics.h"
#include "support/suggestion.h"
#include "target/target.h"

typedef VEC(Option) OptionVec;

// The row with the longest name that fits the word, or null.
static const OptionRow *find_row(const Command *command, const char *word, const char **rest) {
    const OptionRow *best = NULL;
    size_t best_length = 0;
    for (const OptionRow *row = OPTION_TABLE; row->name; row++) {
        if (!row->name[0] || row->name[1] != word[1] || !row_applies(command, row))
            continue;
        size_t length = strcspn(row->name, " ");
        bool may_go_on = row->form == FORM_JOINED || row->form == FORM_ARGUMENT;
        if (length > best_length && strncmp(row->name, word, length) == 0 && (may_go_on || !word[length])) {
            best = row;
            best_length = length;
        }
    }
    *rest = word + best_length;
    return best;
}

static bool is_catch_all(const OptionRow *row) {
    return row->form != FORM_FLAG && strcspn(row->name, " ") == 2;
}

// Also tries -fno-x as the negative of -fx, and --x as -x.
static Option match_option(const Command *command, const char *word) {
    Arena *arena = &command->context->arena;
    Option option = {.word = word};
    option.row = find_row(command, word, &option.value);
    if (option.row && !is_catch_all(option.row))
        return option;
    if (strncmp(word, "-fno-", 5) == 0 || strncmp(word, "-mno-", 5) == 0) {
        const OptionRow *row = find_row(command, arena_format(arena, "-%c%s", word[1], word + 5), &option.value);
        option.negated = true;
        option.row =
            row && (row->form == FORM_FLAG || row->apply == refuse_option || row->apply == switch_instruction_set)
                ? row
                : NULL;
    } else if (word[1] == '-') {
        const OptionRow *row = find_row(command, word + 1, &option.value);
        option.row = row && !is_catch_all(row) ? row : NULL;
    }
    bool may_be_hint = word[1] == 'g' || word[1] == 'm';
    if (may_be_hint && is_tuning_hint(word))
        option.row = NULL;
    return option;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

static bool lacks_value(const Option *option) {
    return option->row && option->row->form >= FORM_ARGUMENT && !option->value[0];
}

bool takes_next_word(Context *context, const char *word) {
    Command command = {.context = context, .target = find_target(NULL)};
    Option option = is_option(word) ? match_option(&command, word) : (Option){0};
    return lacks_value(&option);
}

static OptionVec match_options(const Command *command, StringVec words) {
    Context *context = command->context;
    OptionVec options = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        Option option = is_option(word) ? match_option(command, word) : (Option){.word = word};
        bool takes_next = lacks_value(&option);
        if (takes_next && i + 1 == words.count) {
            error_at(context, NO_LOCATION, "missing argument to '%s'", word);
            break;
        }
        if (takes_next)
            option.value = words.items[++i];
        VEC_PUSH(&context->arena, options, option);
    }
    return options;
}

// The preprocessor is no program apart, so its options are hone's own; but there -MD and -MMD take the file's name.
static StringVec unwrap_preprocessor_options(Arena *arena, StringVec words) {
    StringVec result = {0};
    VEC_EACH (const char *, word, words) {
        if (strncmp(*word, "-Wp,", 4) == 0) {
            StringVec parts = split_text(arena, *word + 4, ',');
            for (uint32_t i = 0; i < parts.count; i++) {
                VEC_PUSH(arena, result, parts.items[i]);
                if (i + 1 < parts.count && (strcmp(parts.items[i], "-MD") == 0 || strcmp(parts.items[i], "-MMD") == 0))
                    VEC_PUSH(arena, result, "-MF");
            }
        } else if (strcmp(*word, "-Xpreprocessor") != 0) {
            VEC_PUSH(arena, result, *word);
        }
    }
    return result;
}

static Language language_by_suffix(Command *command, const char *path) {
    static const struct {
        const char *suffix;
        Language language;
    } SUFFIXES[] = {
        {".c", LANGUAGE_C},
        {".h", LANGUAGE_HEADER},
        {".i", LANGUAGE_PREPROCESSED},
        {".s", LANGUAGE_ASSEMBLY},
        {".S", LANGUAGE_ASSEMBLY_WITH_CPP},
        {".sx", LANGUAGE_ASSEMBLY_WITH_CPP},
        {".ir", LANGUAGE_IR},
    };
    static const char *const FOREIGN[] = {".cc", ".cp",  ".cpp", ".cxx", ".c++", ".C",
                                          ".ii", ".hpp", ".m",   ".mm",  ".f90"};
    const char *suffix = path_suffix(path);
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (strcmp(suffix, SUFFIXES[i].suffix) == 0)
            return SUFFIXES[i].language;
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (strcmp(suffix, FOREIGN[i]) == 0)
            error_at(command->context, NO_LOCATION, "'%s' is not C, and hone compiles nothing else", path);
    return is_standard_stream(path) ? LANGUAGE_BY_SUFFIX : LANGUAGE_LINKER_FILE;
}

void add_input(Command *command, const char *path) {
    Language language = command->language != LANGUAGE_BY_SUFFIX ? command->language : language_by_suffix(command, path);
    VEC_PUSH(&command->context->arena, command->inputs, (Input){.text = path, .language = language});
}

static void report_unknown_option(Command *command, const char *word) {
    Suggestion suggestion = {.misspelled = word};
    for (const OptionRow *row = OPTION_TABLE; row->name; row++)
        if (row_applies(command, row) && row->apply != refuse_option)
            suggestion_consider(&suggestion,
                                arena_string(&command->context->arena, row->name, strcspn(row->name, " ")));
    if (suggestion.best)
        error_at(command->context, NO_LOCATION, "unrecognized command-line option '%s'; did you mean '%s'?", word,
                 suggestion.best);
    else
        error_at(command->context, NO_LOCATION, "unrecognized command-line option '%s'", word);
}

static void apply_option(Command *command, const Option *option) {
    if (option->row)
        option->row->apply(command, option);
    else if (!is_option(option->word))
        add_input(command, option->word);
    else if (!apply_pass_switch(command, option->word) && !is_tuning_hint(option->word))
        report_unknown_option(command, option->word);
}

static void settle_standard_input(Command *command) {
    VEC_EACH (Input, input, command->inputs) {
        if (input->language != LANGUAGE_BY_SUFFIX)
            continue;
        input->language = LANGUAGE_C;
        if (command->stage != STAGE_PREPROCESS)
            error_at(command->context, NO_LOCATION, "-E or -x is required when the input is standard input");
    }
}

// What follows from several options together.
static void settle(Command *command) {
    Options *options = &command->options;
    const CodeOptions *code = &options->code;
    options->fast_math = code->finite_math && code->associative_math && code->reciprocal_math && !code->signed_zeros &&
                         !code->trapping_math && !code->math_errno;
    options->unwind_tables |= options->exceptions;
    const char *mistake =
        command->target->settle_options ? command->target->settle_options(options, &command->context->arena) : NULL;
    if (mistake)
        error_at(command->context, NO_LOCATION, "%s", mistake);
    options->has_assembler_options = command->assembler_options.count;
    command->verbose |= command->dry_run;
    settle_standard_input(command);

    ExplainSettings *explain = &command->explain;
    explain->wanted |= explain->page != NULL;
    if (!explain->wanted && (explain->times || explain->functions.count))
        error_at(command->context, NO_LOCATION, "--time and --function need --explain");
    if (explain->wanted && command->runs)
        error_at(command->context, NO_LOCATION, "--explain and --run exclude each other; try --explain --time");

    const DependencySettings *dependencies = &command->dependencies;
    if (options->preprocess.missing_headers_are_generated && !dependencies->instead_of_output)
        error_at(command->context, NO_LOCATION, "-MG needs -M or -MM");
    if (!dependencies->wanted && (dependencies->file || dependencies->targets.count || dependencies->phony_targets))
        error_at(command->context, NO_LOCATION, "-MF, -MT, -MQ and -MP need -M, -MM, -MD or -MMD");
}

bool asks_only_for_code(const Command *command) {
    return command->stage == STAGE_LINK && !command->output && command->query == QUERY_NONE && !command->dry_run &&
           !command->explain.wanted;
}

// The TRIPLE of a program named TRIPLE-hone, or null.
static const char *triple_in_name(Arena *arena, const char *program) {
    const char *name = path_base(program);
    const char *first = strchr(name, '-');
    const char *last = strrchr(name, '-');
    bool has_triple = first != last && strcmp(last, "-hone") == 0;
    return has_triple ? arena_string(arena, name, (size_t)(last - name)) : NULL;
}

// The target comes first, because it decides which other options there are.
static const Target *choose_target(Context *context, const char *program, StringVec words) {
    const char *triple = triple_in_name(&context->arena, program);
    VEC_EACH (const char *, word, words)
        if (strncmp(*word, "--target=", 9) == 0)
            triple = *word + 9;
    const Target *target = find_target(triple);
    VEC_EACH (const char *, word, words)
        if (target && (strcmp(*word, "-m32") == 0 || strcmp(*word, "-m64") == 0))
            target = target_of_width(target, (*word)[2] == '3' ? 4 : 8);
    if (target)
        return target;
    const char *supported = target_at(0)->triple;
    for (unsigned i = 1; target_at(i); i++)
        supported = arena_format(&context->arena, "%s, %s", supported, target_at(i)->triple);
    fatal_error(context, NO_LOCATION, "target '%s' is not supported; hone has %s", triple ? triple : "of this machine",
                supported);
}

void parse_command(Command *command, Context *context, const char *program, StringVec words) {
    *command = (Command){.context = context, .options = default_options(), .sysroot = ""};
    command->target = choose_target(context, program, words);
    command->options.code.features = command->target->default_features;
    if (command->target->set_defaults)
        command->target->set_defaults(&command->options);
    OptionVec options = match_options(command, unwrap_preprocessor_options(&context->arena, words));
    VEC_EACH (Option, option, options)
        if (strcmp(option->word, "--run") == 0) {
            Option level = match_option(command, DEFAULT_LEVEL_IN_MEMORY);
            apply_option(command, &level);
        }
    VEC_EACH (Option, option, options)
        if (option->row && option->row->sets_defaults)
            apply_option(command, option);
    VEC_EACH (Option, option, options)
        if (!option->row || !option->row->sets_defaults)
            apply_option(command, option);
    settle(command);
}
