// The table of command-line options. It drives parsing, --help and completion; adding an option is adding a row.
#pragma once

#include "driver/command.h"

typedef enum {
    FORM_FLAG,     // -c. One that starts with -f or -m also has a negative: -fno-x, -mno-x.
    FORM_JOINED,   // -std=c11, -O2: the rest of the word, which may be empty, is the value.
    FORM_ARGUMENT, // -Ifolder or -I folder.
    FORM_SEPARATE, // -Xlinker option.
} OptionForm;

typedef struct OptionRow OptionRow;

// One option as it was given.
typedef struct {
    const OptionRow *row;
    const char *word;
    const char *value;
    bool negated;
} Option;

typedef void OptionAction(Command *command, const Option *option);

struct OptionRow {
    const char *name; // A space may follow, and then a word that stands for the value in --help.
    uint8_t form;     // OptionForm
    OptionAction *apply;
    uint16_t field;        // The offset in Command of what the action sets.
    uint8_t constant;      // What it is set to, or what else the action needs to know.
    const char *choices;   // The values allowed, with | between them. The field gets the index.
    const char *help;      // Null for a row that --help leaves out.
    const char *processor; // The row is only for the targets whose triples start with one of these words. Null for all.
    bool sets_defaults;    // Applied before all other options, which override it wherever they stand.
};

// Ends with a row that has no name.
extern const OptionRow OPTION_TABLE[];

// Whether the row is an option, rather than a heading, and one that the command's target has.
bool row_applies(const Command *command, const OptionRow *row);

// Whether an option that has no row is one of gcc's that change no program's meaning, and that hone may pass over.
bool is_tuning_hint(const char *word);
// Whether gcc knows the option, given without its -W.
bool is_gcc_warning(const char *option);
