#include "driver/option_actions.h"

#include <stdlib.h>

#include "codegen/codegen.h"
#include "driver/make_rule.h"
#include "driver/words.h"
#include "opt/pipeline.h"
#include "support/diagnostics.h"
#include "target/target.h"

static void *field_of(Command *command, const Option *option) {
    return (char *)command + option->row->field;
}

static Arena *arena_of(Command *command) {
    return &command->context->arena;
}

static void report_bad_value(Command *command, const Option *option, const char *expected) {
    error_at(command->context, NO_LOCATION, "unrecognized value '%s' in option '%s'; expected %s", option->value,
             option->word, expected);
}

// The index of the value among the row's choices; after an error, zero.
static uint8_t chosen_index(Command *command, const Option *option) {
    const char *list = option->row->choices;
    StringVec choices = split_text(arena_of(command), list, '|');
    for (uint32_t i = 0; i < choices.count; i++)
        if (strcmp(choices.items[i], option->value) == 0)
            return (uint8_t)i;
    report_bad_value(command, option, list + (list[0] == '|'));
    return 0;
}

static bool is_number(const char *text) {
    return text[0] && !text[strspn(text, "0123456789")];
}

// Actions on a field.

void set_constant(Command *command, const Option *option) {
    *(uint8_t *)field_of(command, option) = option->negated ? 0 : option->row->constant;
}

void clear_flag(Command *command, const Option *option) {
    *(bool *)field_of(command, option) = option->negated;
}

void raise_to_constant(Command *command, const Option *option) {
    uint8_t *field = field_of(command, option);
    if (!option->negated)
        *field = MAX(*field, option->row->constant);
}

void set_choice(Command *command, const Option *option) {
    *(uint8_t *)field_of(command, option) = chosen_index(command, option);
}

void set_number(Command *command, const Option *option) {
    unsigned long long number = strtoull(option->value, NULL, 10);
    if (!is_number(option->value))
        report_bad_value(command, option, "a number");
    *(uint32_t *)field_of(command, option) = (uint32_t)MIN(number, UINT32_MAX);
}

void set_string(Command *command, const Option *option) {
    *(const char **)field_of(command, option) = option->value;
}

void append_string(Command *command, const Option *option) {
    StringVec *list = field_of(command, option);
    VEC_PUSH(arena_of(command), *list, option->value);
}

void append_comma_list(Command *command, const Option *option) {
    StringVec *list = field_of(command, option);
    StringVec parts = split_text(arena_of(command), option->value, ',');
    VEC_EACH (const char *, part, parts)
        VEC_PUSH(arena_of(command), *list, *part);
}

void ignore_option(Command *command, const Option *option) {
    (void)command;
    (void)option;
}

void check_choice(Command *command, const Option *option) {
    chosen_index(command, option);
}

void refuse_option(Command *command, const Option *option) {
    if (!option->negated)
        error_at(command->context, NO_LOCATION, "command-line option '%s' is not supported", option->word);
}

void warn_of_foreign_option(Command *command, const Option *option) {
    warning_at(command->context, WARNING_OTHER, NO_LOCATION, "command-line option '%s' is valid for C++ but not for C",
               option->word);
}

// Optimization.

static void relax_algebra(CodeOptions *code, bool relaxed) {
    code->associative_math = relaxed;
    code->reciprocal_math = relaxed;
    code->signed_zeros = !relaxed;
    code->trapping_math = !relaxed;
}

static void relax_floating_point(CodeOptions *code, bool relaxed) {
    relax_algebra(code, relaxed);
    code->finite_math = relaxed;
    code->limited_complex_range = relaxed;
    code->math_errno = !relaxed;
}

void set_fast_math(Command *command, const Option *option) {
    relax_floating_point(&command->options.code, !option->negated);
}

void set_unsafe_math(Command *command, const Option *option) {
    relax_algebra(&command->options.code, !option->negated);
}

void set_level(Command *command, const Option *option) {
    CodeOptions *code = &command->options.code;
    const char *value = option->value;
    bool fast = strcmp(value, "fast") == 0;
    command->level_option = value;
    code->goal = GOAL_SPEED;
    if (!value[0]) {
        code->level = 1;
    } else if (is_number(value)) {
        unsigned long number = strtoul(value, NULL, 10);
        code->level = (uint8_t)MIN(number, 3);
    } else if (strcmp(value, "s") == 0 || strcmp(value, "z") == 0) {
        code->level = 2;
        code->goal = GOAL_SIZE;
    } else if (strcmp(value, "g") == 0) {
        code->level = 1;
        code->goal = GOAL_DEBUGGING;
    } else if (fast) {
        code->level = 3;
    } else {
        report_bad_value(command, option, "a number, s, z, g or fast");
    }
    code->omit_frame_pointer = code->level >= 1 && code->goal != GOAL_DEBUGGING && !command->target->has_frame_records;
    code->strict_aliasing = code->level >= 2;
    code->vectorize_loops = code->vectorize_straight = code->level >= 2;
    code->sibling_calls = code->level >= 2;
    command->options.semantic_interposition = !fast;
    relax_floating_point(code, fast);
}

void set_strict_overflow(Command *command, const Option *option) {
    command->options.code.wrapv = option->negated;
    command->options.code.wrapv_pointer = option->negated;
}

static bool is_pass(const char *name) {
    for (unsigned i = 0; pass_name(i); i++)
        if (strcmp(pass_name(i), name) == 0)
            return true;
    return false;
}

bool apply_pass_switch(Command *command, const char *word) {
    bool off = strncmp(word, "-fno-", 5) == 0;
    const char *name = word + (off ? 5 : 2);
    if (word[1] != 'f' || !is_pass(name))
        return false;
    StringVec *disabled = &command->options.disabled_passes;
    for (uint32_t i = disabled->count; i-- > 0;)
        if (strcmp(disabled->items[i], name) == 0)
            disabled->items[i] = VEC_POP(*disabled);
    if (off)
        VEC_PUSH(arena_of(command), *disabled, name);
    return true;
}

static void add_passes(Command *command, const Option *option, StringVec *list, bool (*is_allowed)(const char *)) {
    StringVec names = split_text(arena_of(command), option->value, ',');
    VEC_EACH (const char *, name, names) {
        if (is_allowed(*name))
            VEC_PUSH(arena_of(command), *list, *name);
        else if (**name)
            error_at(command->context, NO_LOCATION, "there is no pass '%s'; --help=optimizers lists them", *name);
    }
}

void set_pass_list(Command *command, const Option *option) {
    command->options.has_pass_list = true;
    add_passes(command, option, &command->options.passes, is_pass);
}

static bool is_dump_point(const char *name) {
    return is_pass(name) || is_codegen_step(name) || strcmp(name, "all") == 0;
}

void add_dump_points(Command *command, const Option *option) {
    add_passes(command, option, &command->options.dump_ir_after, is_dump_point);
}

// Takes the =FILE that may end the value, and returns the words with hyphens before it.
static StringVec take_report_file(Command *command, const Option *option, OutputKind kind) {
    size_t length = strcspn(option->value, "=");
    if (option->value[length])
        command->report_files[kind] = option->value + length + 1;
    return split_text(arena_of(command), arena_string(arena_of(command), option->value, length), '-');
}

void request_remarks(Command *command, const Option *option) {
    static const struct {
        const char *name;
        uint8_t kinds;
    } QUALIFIERS[] = {
        {"optimized", REMARK_OPTIMIZED},
        {"missed", REMARK_MISSED},
        {"note", REMARK_NOTE},
        {"all", REMARK_OPTIMIZED | REMARK_MISSED | REMARK_NOTE},
        // gcc's groups of passes, of which only the last narrows hone's report.
        {"", 0},
        {"inline", 0},
        {"ipa", 0},
        {"loop", 0},
        {"optall", 0},
        {"vec", 0},
    };
    StringVec words = take_report_file(command, option, OUTPUT_REMARKS);
    uint8_t kinds = 0;
    VEC_EACH (const char *, word, words) {
        size_t i = 0;
        while (i < COUNT_OF(QUALIFIERS) && strcmp(QUALIFIERS[i].name, *word) != 0)
            i++;
        if (i < COUNT_OF(QUALIFIERS))
            kinds |= QUALIFIERS[i].kinds;
        else
            report_bad_value(command, option, "-optimized, -missed, -note or -all");
    }
    kinds = kinds ? kinds : REMARK_OPTIMIZED;
    bool is_only_vectors = strings_contain(&words, "vec") && !strings_contain(&words, "inline") &&
                           !strings_contain(&words, "ipa") && !strings_contain(&words, "loop") &&
                           !strings_contain(&words, "optall");
    command->options.remarks |= (uint8_t)(kinds << REMARK_VECTOR_SHIFT | (is_only_vectors ? 0 : kinds));
}

void set_vectorizing(Command *command, const Option *option) {
    command->options.code.vectorize_loops = command->options.code.vectorize_straight = !option->negated;
}

// gcc's qualifiers, such as -blocks and -details, add nothing to hone's dumps.
void request_dump(Command *command, const Option *option) {
    if (take_report_file(command, option, option->row->constant).items[0][0])
        report_bad_value(command, option, "=FILE");
    *(bool *)field_of(command, option) = true;
}

// Language.

static const struct {
    const char *name;
    Standard standard;
} STANDARD_NAMES[] = {
    {"89", STD_C89},   {"90", STD_C89},   {"1990", STD_C89}, {"199409", STD_C94}, {"99", STD_C99},   {"9x", STD_C99},
    {"1999", STD_C99}, {"11", STD_C11},   {"1x", STD_C11},   {"2011", STD_C11},   {"17", STD_C17},   {"18", STD_C17},
    {"2017", STD_C17}, {"2018", STD_C17}, {"23", STD_C23},   {"2x", STD_C23},     {"2024", STD_C23},
};

// What follows "c", "gnu" or "iso9899:", or null.
static const char *standard_year(const char *name) {
    if (strncmp(name, "iso9899:", 8) == 0)
        return strlen(name + 8) > 2 ? name + 8 : NULL;
    const char *year = name[0] == 'c' ? name + 1 : strncmp(name, "gnu", 3) == 0 ? name + 3 : "";
    return strlen(year) == 2 ? year : NULL;
}

void set_standard(Command *command, const Option *option) {
    const char *name = option->row->form == FORM_FLAG ? "c89" : option->value;
    const char *year = standard_year(name);
    Options *options = &command->options;
    for (size_t i = 0; year && i < COUNT_OF(STANDARD_NAMES); i++) {
        if (strcmp(STANDARD_NAMES[i].name, year) != 0)
            continue;
        options->standard = STANDARD_NAMES[i].standard;
        options->gnu = name[0] == 'g';
        options->asm_keywords = options->gnu;
        options->gnu89_inline = options->standard < STD_C99;
        options->preprocess.trigraphs = !options->gnu && options->standard < STD_C23;
        return;
    }
    report_bad_value(command, option, "c89, c99, c11, c17, c23, or gnu89 to gnu23");
}

void set_hosted(Command *command, const Option *option) {
    command->options.hosted = option->row->constant != option->negated;
    command->options.builtins = command->options.hosted;
}

void set_char_signedness(Command *command, const Option *option) {
    command->options.char_signedness = option->row->constant != option->negated ? CHAR_SIGNED : CHAR_UNSIGNED;
}

void set_pack_struct(Command *command, const Option *option) {
    command->options.pack_struct = (uint8_t)(1 << chosen_index(command, option));
}

void add_warning(Command *command, const Option *option) {
    const char *name = option->value[0] ? option->value : "extra";
    if (strncmp(name, "no-", 3) == 0 || warning_option_is_known(name) || is_gcc_warning(name))
        VEC_PUSH(arena_of(command), command->options.warning_options, name);
    else
        error_at(command->context, NO_LOCATION, "unrecognized command-line option '%s'", option->word);
}

void add_pedantic(Command *command, const Option *option) {
    VEC_PUSH(arena_of(command), command->options.warning_options, "pedantic");
    command->options.pedantic_errors |= option->row->constant;
}

void stop_at_first_error(Command *command, const Option *option) {
    (void)option;
    command->options.max_errors = 1;
}

// Preprocessor.

void add_macro(Command *command, const Option *option) {
    VEC_PUSH(arena_of(command), command->options.preprocess.macros,
             (MacroOption){option->value, option->row->constant});
}

void add_prefix_map(Command *command, const Option *option) {
    const char *equals = strrchr(option->value, '=');
    if (!equals) {
        report_bad_value(command, option, "OLD=NEW");
        return;
    }
    PrefixMap map = {arena_string(arena_of(command), option->value, (size_t)(equals - option->value)), equals + 1};
    if (option->row->constant & MAP_MACROS)
        VEC_PUSH(arena_of(command), command->options.preprocess.macro_prefix_maps, map);
    if (option->row->constant & MAP_DEBUG)
        VEC_PUSH(arena_of(command), command->options.debug_prefix_maps, map);
}

void request_dependencies(Command *command, const Option *option) {
    command->dependencies.wanted = true;
    command->dependencies.skip_system_headers = option->row->constant & DEPENDENCIES_OF_USER;
    if (option->row->constant & DEPENDENCIES_ONLY) {
        command->dependencies.instead_of_output = true;
        command->stage = STAGE_PREPROCESS;
        command->options.no_warnings = true;
    }
}

void add_quoted_target(Command *command, const Option *option) {
    VEC_PUSH(arena_of(command), command->dependencies.targets, quote_for_make(arena_of(command), option->value));
}

// Code generation.

void set_debug_level(Command *command, const Option *option) {
    const char *value = option->value;
    if (!value[0])
        command->options.debug_level = MAX(command->options.debug_level, 2);
    else if (value[0] >= '0' && value[0] <= '3' && !value[1])
        command->options.debug_level = (uint8_t)(value[0] - '0');
    else
        report_bad_value(command, option, "a level from 0 to 3");
}

void set_dwarf_version(Command *command, const Option *option) {
    command->options.dwarf_version = 2 + chosen_index(command, option);
    command->options.debug_level = MAX(command->options.debug_level, 2);
}

void set_lto(Command *command, const Option *option) {
    command->options.lto = !option->negated;
    command->link.prefers_machine_code = option->negated;
    if (option->row->form == FORM_FLAG)
        return;
    unsigned long long jobs = is_number(option->value) ? strtoull(option->value, NULL, 10) : 0;
    if (!jobs && strcmp(option->value, "auto") != 0 && strcmp(option->value, "jobserver") != 0)
        report_bad_value(command, option, "a number above zero, or auto");
    command->link.jobs = (uint32_t)MIN(jobs, UINT32_MAX);
}

void set_pic(Command *command, const Option *option) {
    command->options.pic_level = option->negated ? 0 : option->row->constant;
    command->options.pie = false;
}

void set_pie(Command *command, const Option *option) {
    set_pic(command, option);
    command->options.pie = !option->negated;
}

void set_processor(Command *command, const Option *option) {
    if (!command->target->apply_option(&command->options.code, option->word + 2))
        report_bad_value(command, option, "native, or the name of a processor");
}

// Attribute `target` takes more, but here an instruction set that hone lacks would mislead a configure script.
void switch_instruction_set(Command *command, const Option *option) {
    const char *name = option->word + 2;
    uint32_t unused = 0;
    bool is_known = switch_feature(command->target->features, &unused, name) || strcmp(name, "sse4") == 0;
    if (!(is_known || option->negated) || !command->target->apply_option(&command->options.code, name))
        refuse_option(command, option);
}

// The assembler is told too, so that inline assembly may use the extensions that hone does not.
void set_arm_variant(Command *command, const Option *option) {
    const char *setting = option->word + 2;
    if (!command->target->apply_option(&command->options.code, setting))
        report_bad_value(command, option, *setting == 'a' ? "an architecture, with any extensions" : "a processor");
    bool is_default = strncmp(option->value, "native", 6) == 0 || strncmp(option->value, "generic", 7) == 0;
    if (*setting != 't')
        *(*setting == 'a' ? &command->options.architecture : &command->options.cpu) = is_default ? NULL : option->value;
}

// The first four choices are in the order of ControlFlowProtection, and the rest spell the fourth out.
void set_branch_protection(Command *command, const Option *option) {
    uint8_t index = chosen_index(command, option);
    command->options.code.cf_protection = MIN(index, CF_PROTECT_FULL);
}

// Linking.

static void pass_to_linker(Command *command, const char *word) {
    VEC_PUSH(arena_of(command), command->inputs, (Input){.text = word, .language = LANGUAGE_LINKER_OPTION});
}

void add_library(Command *command, const Option *option) {
    pass_to_linker(command, arena_format(arena_of(command), "-l%s", option->value));
}

void add_linker_word(Command *command, const Option *option) {
    pass_to_linker(command, option->value);
}

void add_linker_words(Command *command, const Option *option) {
    StringVec words = split_text(arena_of(command), option->value, ',');
    VEC_EACH (const char *, word, words)
        if (**word)
            pass_to_linker(command, *word);
}

// -Ttext=ADDRESS and its kin must stay one word, so the option is passed on as it was written.
void add_linker_pair(Command *command, const Option *option) {
    pass_to_linker(command, option->word);
    if (!option->word[2])
        pass_to_linker(command, option->value);
}

void set_no_standard_libraries(Command *command, const Option *option) {
    (void)option;
    command->link.no_start_files = true;
    command->link.no_default_libraries = true;
}

void set_query(Command *command, const Option *option) {
    command->query = option->row->constant;
    command->query_subject = option->value;
}
