// What the rows of the option table do.
#pragma once

#include "driver/option_table.h"

// These work on the row's field.
OptionAction set_constant; // To the row's constant; to zero if negated.
OptionAction clear_flag;
OptionAction raise_to_constant;
OptionAction set_choice;
OptionAction set_number;
OptionAction set_string;
OptionAction append_string;
OptionAction append_comma_list;

OptionAction ignore_option;
OptionAction check_choice;  // Accepts those values that describe what hone does anyway.
OptionAction refuse_option; // Accepts the negative alone.
OptionAction warn_of_foreign_option;

OptionAction set_level;
OptionAction set_standard;
OptionAction set_query;
OptionAction set_debug_level;
OptionAction set_dwarf_version;
OptionAction set_processor;
OptionAction switch_instruction_set;
OptionAction set_arm_variant;
OptionAction set_branch_protection;
OptionAction set_lto;
OptionAction set_pic;
OptionAction set_pie;
OptionAction set_fast_math;
OptionAction set_vectorizing;
OptionAction set_unsafe_math;
OptionAction set_strict_overflow;
OptionAction set_char_signedness;
OptionAction set_hosted;
OptionAction set_pack_struct;
OptionAction set_no_standard_libraries;
OptionAction set_pass_list;
OptionAction add_macro;
OptionAction add_prefix_map;
OptionAction add_warning;
OptionAction add_pedantic;
OptionAction stop_at_first_error;
OptionAction add_library;
OptionAction add_linker_words;
OptionAction add_linker_word;
OptionAction add_linker_pair;
OptionAction add_dump_points;
OptionAction add_quoted_target;
OptionAction request_dependencies;
OptionAction request_remarks;
OptionAction request_dump;

// Bits of the constants of some rows.
enum { MAP_MACROS = 1, MAP_DEBUG = 2 };
enum { DEPENDENCIES_ONLY = 1, DEPENDENCIES_OF_USER = 2 };

// Handles -fPASS and -fno-PASS. False if the word names no pass.
bool apply_pass_switch(Command *command, const char *word);
