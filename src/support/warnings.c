// An option that names a warning always beats one that names its group, whatever their order.
#include "support/warnings.h"

#include <stdlib.h>

static const struct {
    const char *name;
    uint16_t groups;
} warnings[] = {
#define X(id, name, groups) {name, groups},
    WARNING_TABLE(X)
#undef X
};

static const struct {
    const char *name;
    uint16_t groups;
} groups[] = {
    {"all", ON_ALL},       {"extra", ON_EXTRA},       {"", ON_EXTRA}, {"pedantic", ON_PEDANTIC}, {"unused", ON_UNUSED},
    {"format", ON_FORMAT}, {"implicit", ON_IMPLICIT},
};

// Warnings that follow another's option unless they have their own.
static const struct {
    Warning child, parent;
} families[] = {
    {WARNING_MAYBE_UNINITIALIZED, WARNING_UNINITIALIZED},
    {WARNING_DANGLING_ELSE, WARNING_PARENTHESES},
    {WARNING_UNUSED_CONST_VARIABLE, WARNING_UNUSED_VARIABLE},
};

const char *warning_name(Warning warning) {
    return warnings[warning].name;
}

static bool skip_prefix(const char **text, const char *prefix) {
    size_t length = strlen(prefix);
    bool found = strncmp(*text, prefix, length) == 0;
    *text += found ? length : 0;
    return found;
}

// The option may go on with "=LEVEL".
static bool option_names(const char *option, const char *name) {
    return skip_prefix(&option, name) && (*option == '\0' || *option == '=');
}

static Warning find_warning(const char *option) {
    if (strcmp(option, "comments") == 0)
        return WARNING_COMMENT;
    Warning warning = 0;
    while (warning < WARNING_COUNT && !(*warnings[warning].name && option_names(option, warnings[warning].name)))
        warning++;
    return warning;
}

static unsigned find_groups(const char *option) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (option_names(option, groups[i].name))
            return groups[i].groups;
    return 0;
}

static unsigned with_implied_groups(unsigned on, unsigned off) {
    if (on & ON_ALL)
        on |= ON_UNUSED | ON_FORMAT | ON_IMPLICIT;
    on &= ~off;
    return (on & ON_EXTRA) && (on & ON_UNUSED) ? on | ON_EXTRA_UNUSED : on;
}

static Warning parent_of(Warning warning) {
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i].child == warning)
            return families[i].parent;
    return warning;
}

void find_named_warnings(const char *option, bool named[WARNING_COUNT]) {
    Warning single = find_warning(option);
    unsigned named_groups = with_implied_groups(find_groups(option), 0);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        named[warning] = single == warning || single == parent_of(warning) || (warnings[warning].groups & named_groups);
}

static bool switch_warning(WarningOptions *options, const char *option, bool on) {
    const char *equals = strchr(option, '=');
    long level = equals && equals[1] >= '0' && equals[1] <= '9' ? strtol(equals + 1, NULL, 10) : -1;
    on = on && level != 0;
    Warning warning = find_warning(option);
    unsigned named_groups = find_groups(option);
    if (warning == WARNING_FORMAT && (!on || level >= 2))
        named_groups |= ON_FORMAT_2;
    if (warning == WARNING_IMPLICIT_FALLTHROUGH && level > 0)
        options->fallthrough_level = (uint8_t)MIN(level, 5);
    if (warning != WARNING_COUNT)
        options->enabled[warning] = on ? CHOICE_ON : CHOICE_OFF;
    options->groups_on = (uint16_t)(on ? options->groups_on | named_groups : options->groups_on & ~named_groups);
    options->groups_off = (uint16_t)(on ? options->groups_off & ~named_groups : options->groups_off | named_groups);
    return warning != WARNING_COUNT || named_groups;
}

static bool switch_error(WarningOptions *options, const char *option, bool on) {
    if (!*option || (find_warning(option) == WARNING_COUNT && !find_groups(option)))
        return false;
    Warning single = find_warning(option);
    bool named[WARNING_COUNT];
    find_named_warnings(option, named);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (warning == single || (named[warning] && !options->is_error[warning]))
            options->is_error[warning] = on ? CHOICE_ON : CHOICE_OFF;
    return !on || switch_warning(options, option, true);
}

bool warning_option_apply(WarningOptions *options, const char *option) {
    bool on = !skip_prefix(&option, "no-");
    if (skip_prefix(&option, "error=") || skip_prefix(&option, "error-"))
        return switch_error(options, option, on);
    if (strcmp(option, "error") == 0)
        options->all_errors = on;
    else if (strcmp(option, "system-headers") == 0)
        options->in_system_headers = on;
    else
        return switch_warning(options, option, on);
    return true;
}

bool warning_option_is_known(const char *option) {
    WarningOptions unused = {0};
    return warning_option_apply(&unused, option);
}

static unsigned groups_of(const WarningOptions *options, Warning warning) {
    unsigned member_of = warnings[warning].groups;
    if (!options->is_c89)
        return member_of;
    if (member_of & ON_IMPLICIT) // C89 allows implicit declarations.
        return ON_IMPLICIT;
    return member_of & NOT_IN_C89 ? member_of | ON_PEDANTIC | REQUIRED : member_of;
}

static bool is_enabled(const WarningOptions *options, Warning warning) {
    WarningChoice choice = options->enabled[warning] ? options->enabled[warning] : options->enabled[parent_of(warning)];
    if (choice != CHOICE_NONE)
        return choice == CHOICE_ON;
    unsigned member_of = groups_of(options, warning);
    if (member_of & options->groups_off & ON_IMPLICIT)
        return false;
    unsigned on = options->groups_on | ON_DEFAULT | (options->pedantic_errors ? ON_PEDANTIC : 0);
    return member_of & with_implied_groups(on, options->groups_off);
}

Severity warning_severity(const WarningOptions *options, Warning warning) {
    if (options->silent || !is_enabled(options, warning))
        return SEVERITY_IGNORED;
    if (options->is_error[warning] != CHOICE_NONE)
        return options->is_error[warning] == CHOICE_ON ? SEVERITY_ERROR : SEVERITY_WARNING;
    if (warnings[warning].groups & HEURISTIC)
        return SEVERITY_WARNING;
    bool is_required = groups_of(options, warning) & REQUIRED;
    return options->all_errors || (options->pedantic_errors && is_required) ? SEVERITY_ERROR : SEVERITY_WARNING;
}
