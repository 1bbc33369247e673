// The rows of the table of builtins, for the files that check and fold calls.
#pragma once

#include "front/builtin.h"
#include "front/semantics.h"

enum {
    // The function is the C library's, and its plain name is known too: in all modes, from C99, or in GNU modes.
    ROW_C89 = 1 << 0,
    ROW_C99 = 1 << 1,
    ROW_GNU = 1 << 2,
    ROW_LIBRARY = 1 << 3,  // It is a library's, but known only behind `__builtin_`.
    ROW_VERBATIM = 1 << 4, // The name takes no prefix, and no option turns it off.
    ROW_GENERIC = 1 << 5,  // No prototype can describe it.

    // A family: `%` in the name stands for each suffix in turn, and T in the signature for the suffix's type.
    // `#` is the same, with `_n` in place of the empty suffix.
    ROW_INTEGERS = 1 << 6,
    ROW_FLOATS = 1 << 7,
    ROW_ALL_FLOATS = 1 << 8,
    ROW_SIZES = 1 << 9,

    ROW_CONST = 1 << 10,
    ROW_PURE = 1 << 11,
    ROW_SETS_ERRNO = 1 << 12, // Const but for that, and for the rounding mode.
    ROW_NORETURN = 1 << 13,
    ROW_MALLOC = 1 << 14,
    ROW_RETURNS_TWICE = 1 << 15,

    ROW_IS_CALLABLE = ROW_C89 | ROW_C99 | ROW_GNU | ROW_LIBRARY,
};

// The functions that look for a place in a string. The spans give its offset, and the others its address.
typedef enum {
    SEARCH_BYTE,
    SEARCH_FIRST,
    SEARCH_LAST,
    SEARCH_STRING,
    SEARCH_ANY_OF,
    SEARCH_SPAN,
    SEARCH_SPAN_UNTIL,
} Search;

// A signature has a letter for the result, then one for each parameter. `*` makes a pointer to the next type, `[`
// stands before parameters that may be left out, and `.` allows more.
//
//     v void      b _Bool     i int      u unsigned     l long      q long long     j intmax_t    z size_t
//     h uint16_t  W uint64_t  H unsigned __int128       F float     d double        e long double
//     p void *    P const void *         w const volatile void *    s char *        S const char *
//     a va_list   f printf's format      g scanf's format           Q unsigned long long
//     T the family's type     U the same, unsigned      C the same, complex
//
// Generic functions have these too:
//
//     x any value      r any floating type       y any real type           n any integer type
//     k an integer constant                      N a pointer to an integer that can take a result
//     A a va_list, whose address is taken        X any vector
//     O a pointer to any object, I to an integer or a pointer, B to a byte: T is then the type pointed at
//     R a pointer to a T       V the same, whose object is the argument    D the same, which takes the result
//     0 and 1 supply that T; a higher digit supplies that memory order
typedef struct {
    const char *name;
    const char *signature;
    uint16_t flags;
    uint8_t op; // BuiltinOp
    uint8_t detail;
} BuiltinRow;

const BuiltinRow *builtin_row(const Decl *decl);
// The T of a member of a family, or null.
Type *builtin_family_type(Parser *parser, const Decl *decl);
// Reads one of the letters that name a type, with its `*`.
Type *read_builtin_type(Parser *parser, const char **signature, Type *family_type);
// Gives the declaration the attributes that the row has and it lacks.
void add_builtin_attributes(Parser *parser, Decl *decl);
// Evaluates an EXPR_BUILTIN if its value is certain already.
bool evaluate_builtin(Context *context, const Expr *call, Constant *result);
// Evaluates a BUILTIN_SEARCH in a constant string. The offset is negative if there is no such place.
bool evaluate_search(Context *context, const Expr *call, int64_t *offset);
