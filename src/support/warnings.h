// The warnings that hone gives, under gcc's names, and which of them are on.
#pragma once

#include "support/base.h"

// What turns a warning on when no option names it.
typedef enum {
    ON_REQUEST = 0,
    ON_DEFAULT = 1 << 0,
    ON_ALL = 1 << 1,
    ON_EXTRA = 1 << 2,
    ON_PEDANTIC = 1 << 3,
    ON_UNUSED = 1 << 4,
    ON_FORMAT = 1 << 5,
    ON_FORMAT_2 = 1 << 6,
    ON_IMPLICIT = 1 << 7,
    ON_EXTRA_UNUSED = 1 << 8, // -Wextra together with -Wunused.
    // Not a group: the standard requires this diagnostic, so -pedantic-errors makes it an error.
    REQUIRED = 1 << 9,
    // Not a group: compilers differ on where it applies, so a plain -Werror leaves it a warning.
    HEURISTIC = 1 << 10,
    // Not a group: in C89 it counts as ON_PEDANTIC and REQUIRED.
    NOT_IN_C89 = 1 << 11,
} WarningGroups;

// clang-format off
#define WARNING_TABLE(X) \
    X(OTHER, "", ON_DEFAULT) \
    X(CONSTRAINT, "", ON_DEFAULT | REQUIRED) \
    X(ADDRESS, "address", ON_ALL) \
    X(ARRAY_BOUNDS, "array-bounds", ON_ALL) \
    X(ATTRIBUTES, "attributes", ON_DEFAULT) \
    X(ATTRIBUTE_WARNING, "attribute-warning", ON_DEFAULT) \
    X(BUILTIN_DECLARATION_MISMATCH, "builtin-declaration-mismatch", ON_DEFAULT) \
    X(BUILTIN_MACRO_REDEFINED, "builtin-macro-redefined", ON_DEFAULT) \
    X(CAST_QUAL, "cast-qual", ON_REQUEST) \
    X(CHAR_SUBSCRIPTS, "char-subscripts", ON_ALL) \
    X(COMMENT, "comment", ON_ALL) \
    X(CPP, "cpp", ON_DEFAULT) \
    X(DANGLING_ELSE, "dangling-else", ON_ALL) \
    X(DATE_TIME, "date-time", ON_REQUEST) \
    X(DECLARATION_AFTER_STATEMENT, "declaration-after-statement", ON_REQUEST | NOT_IN_C89) \
    X(DEPRECATED_DECLARATIONS, "deprecated-declarations", ON_DEFAULT) \
    X(DISCARDED_ARRAY_QUALIFIERS, "discarded-array-qualifiers", ON_DEFAULT) \
    X(DISCARDED_QUALIFIERS, "discarded-qualifiers", ON_DEFAULT | REQUIRED) \
    X(DIV_BY_ZERO, "div-by-zero", ON_DEFAULT) \
    X(EMPTY_BODY, "empty-body", ON_EXTRA) \
    X(ENDIF_LABELS, "endif-labels", ON_DEFAULT | REQUIRED) \
    X(ENUM_COMPARE, "enum-compare", ON_ALL) \
    X(FORMAT, "format", ON_FORMAT) \
    X(FORMAT_EXTRA_ARGS, "format-extra-args", ON_FORMAT) \
    X(FORMAT_NONLITERAL, "format-nonliteral", ON_FORMAT_2) \
    X(FORMAT_SECURITY, "format-security", ON_FORMAT_2) \
    X(FORMAT_ZERO_LENGTH, "format-zero-length", ON_FORMAT) \
    X(IGNORED_QUALIFIERS, "ignored-qualifiers", ON_EXTRA) \
    X(IMPLICIT_FALLTHROUGH, "implicit-fallthrough", ON_EXTRA) \
    X(IMPLICIT_FUNCTION_DECLARATION, "implicit-function-declaration", ON_DEFAULT | ON_IMPLICIT | REQUIRED) \
    X(IMPLICIT_INT, "implicit-int", ON_DEFAULT | ON_IMPLICIT | REQUIRED) \
    X(INCOMPATIBLE_POINTER_TYPES, "incompatible-pointer-types", ON_DEFAULT | REQUIRED) \
    X(INT_CONVERSION, "int-conversion", ON_DEFAULT | REQUIRED) \
    X(INT_TO_POINTER_CAST, "int-to-pointer-cast", ON_DEFAULT) \
    X(INVALID_NORETURN, "invalid-noreturn", ON_DEFAULT) \
    X(LOGICAL_NOT_PARENTHESES, "logical-not-parentheses", ON_ALL) \
    X(LONG_LONG, "long-long", ON_REQUEST | NOT_IN_C89) \
    X(MAIN, "main", ON_ALL | ON_PEDANTIC) \
    X(MAYBE_UNINITIALIZED, "maybe-uninitialized", ON_ALL | ON_EXTRA | HEURISTIC) \
    X(MISSING_BRACES, "missing-braces", ON_ALL) \
    X(MISSING_DECLARATIONS, "missing-declarations", ON_REQUEST) \
    X(MISSING_FIELD_INITIALIZERS, "missing-field-initializers", ON_EXTRA) \
    X(MISSING_PROTOTYPES, "missing-prototypes", ON_REQUEST) \
    X(MULTICHAR, "multichar", ON_DEFAULT) \
    X(NESTED_EXTERNS, "nested-externs", ON_REQUEST) \
    X(NONNULL, "nonnull", ON_FORMAT) \
    X(OLD_STYLE_DEFINITION, "old-style-definition", ON_REQUEST) \
    X(OVERFLOW, "overflow", ON_DEFAULT) \
    X(PARENTHESES, "parentheses", ON_ALL) \
    X(PEDANTIC, "pedantic", ON_PEDANTIC | REQUIRED) \
    X(POINTER_ARITH, "pointer-arith", ON_PEDANTIC | REQUIRED) \
    X(POINTER_SIGN, "pointer-sign", ON_ALL | ON_PEDANTIC | REQUIRED) \
    X(POINTER_TO_INT_CAST, "pointer-to-int-cast", ON_DEFAULT) \
    X(PRAGMAS, "pragmas", ON_DEFAULT) \
    X(RETURN_LOCAL_ADDR, "return-local-addr", ON_DEFAULT) \
    X(RETURN_TYPE, "return-type", ON_ALL) \
    X(SHADOW, "shadow", ON_REQUEST) \
    X(SHIFT_COUNT_NEGATIVE, "shift-count-negative", ON_DEFAULT) \
    X(SHIFT_COUNT_OVERFLOW, "shift-count-overflow", ON_DEFAULT) \
    X(SIGN_COMPARE, "sign-compare", ON_EXTRA) \
    X(SIZEOF_ARRAY_ARGUMENT, "sizeof-array-argument", ON_DEFAULT) \
    X(STRICT_PROTOTYPES, "strict-prototypes", ON_REQUEST) \
    X(SWITCH, "switch", ON_ALL) \
    X(SWITCH_DEFAULT, "switch-default", ON_REQUEST) \
    X(SWITCH_ENUM, "switch-enum", ON_REQUEST) \
    X(TYPE_LIMITS, "type-limits", ON_EXTRA) \
    X(UNDEF, "undef", ON_REQUEST) \
    X(UNINITIALIZED, "uninitialized", ON_ALL | ON_EXTRA) \
    X(UNKNOWN_PRAGMAS, "unknown-pragmas", ON_ALL) \
    X(UNUSED_BUT_SET_PARAMETER, "unused-but-set-parameter", ON_EXTRA_UNUSED) \
    X(UNUSED_BUT_SET_VARIABLE, "unused-but-set-variable", ON_UNUSED) \
    X(UNUSED_CONST_VARIABLE, "unused-const-variable", ON_UNUSED) \
    X(UNUSED_FUNCTION, "unused-function", ON_UNUSED) \
    X(UNUSED_LABEL, "unused-label", ON_UNUSED) \
    X(UNUSED_LOCAL_TYPEDEFS, "unused-local-typedefs", ON_UNUSED) \
    X(UNUSED_PARAMETER, "unused-parameter", ON_EXTRA_UNUSED) \
    X(UNUSED_RESULT, "unused-result", ON_DEFAULT) \
    X(UNUSED_VALUE, "unused-value", ON_UNUSED) \
    X(UNUSED_VARIABLE, "unused-variable", ON_UNUSED) \
    X(VARIADIC_MACROS, "variadic-macros", ON_PEDANTIC | REQUIRED) \
    X(VLA, "vla", ON_REQUEST | NOT_IN_C89) \
    X(WRITE_STRINGS, "write-strings", ON_REQUEST)
// clang-format on

// WARNING_OTHER and WARNING_CONSTRAINT are for warnings that have no option; the second for breaches of the standard.
// WARNING_WRITE_STRINGS is never given: its option makes string literals const.
typedef enum {
#define X(id, name, groups) WARNING_##id,
    WARNING_TABLE(X)
#undef X
        WARNING_COUNT
} Warning;

typedef enum { SEVERITY_IGNORED, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum { CHOICE_NONE, CHOICE_ON, CHOICE_OFF } WarningChoice;

// A zeroed value is the default.
typedef struct WarningOptions {
    uint8_t enabled[WARNING_COUNT];  // WarningChoice: -Wx and -Wno-x.
    uint8_t is_error[WARNING_COUNT]; // WarningChoice: -Werror=x and -Wno-error=x.
    uint16_t groups_on, groups_off;
    uint8_t fallthrough_level; // -Wimplicit-fallthrough=N, or zero.
    bool is_c89;
    bool all_errors;        // -Werror
    bool pedantic_errors;   // -pedantic-errors
    bool silent;            // -w
    bool in_system_headers; // -Wsystem-headers
} WarningOptions;

// Applies an option without its "-W": "all", "pedantic", "no-shadow", "error", "error=format", "format=2".
// Returns false, and changes nothing, if it names no warning that hone gives.
bool warning_option_apply(WarningOptions *options, const char *option);
bool warning_option_is_known(const char *option);
Severity warning_severity(const WarningOptions *options, Warning warning);
const char *warning_name(Warning warning);
// Says of each warning whether an option such as "unused" or "shadow" covers it.
void find_named_warnings(const char *option, bool named[WARNING_COUNT]);
