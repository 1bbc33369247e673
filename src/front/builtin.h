// Functions that the compiler knows: gcc's builtins, and those of the C library that it can reason about.
//
// Each is a row in builtin_table.c. A call becomes a constant, an ordinary call, or an EXPR_BUILTIN whose `builtin` is
// a BuiltinOp and whose `operation` is the row's detail. If the function is the library's, `callee` is still there.
#pragma once

#include "front/constant.h"
#include "front/parser.h"

typedef enum {
    BUILTIN_CALL, // Stays a call.

    BUILTIN_FIRST_ARGUMENT,
    BUILTIN_EXPECT,
    BUILTIN_CONSTANT_P,
    BUILTIN_OBJECT_SIZE, // The detail is 1 if the size need not be constant.
    BUILTIN_UNREACHABLE,
    BUILTIN_TRAP,
    BUILTIN_PREFETCH,
    BUILTIN_CLEAR_PADDING,
    BUILTIN_ALLOCA,
    BUILTIN_FRAME_ADDRESS,
    BUILTIN_RETURN_ADDRESS,
    BUILTIN_SETJMP,
    BUILTIN_LONGJMP,
    BUILTIN_VA_START, // These three take the addresses of their lists.
    BUILTIN_VA_COPY,
    BUILTIN_VA_END,
    BUILTIN_VA_ARG_PACK,
    BUILTIN_VA_ARG_PACK_LENGTH,
    BUILTIN_SHUFFLE,        // One or two vectors, then a vector of indices.
    BUILTIN_SHUFFLE_VECTOR, // Two vectors, then constant indices.
    BUILTIN_ASSEMBLY,       // The target's, if it has any by this name.
    BUILTIN_INTRINSIC,      // Has no row: see front/intrinsic.h.
    BUILTIN_CPU_INIT,
    BUILTIN_CPU_TEST, // The detail is 1 if it asks about a feature.
    BUILTIN_LINE,
    BUILTIN_FILE,
    BUILTIN_FUNCTION,

    BUILTIN_MEMCPY, // The detail is 1 if it returns the end of the copy.
    BUILTIN_MEMSET,
    BUILTIN_SEARCH, // The detail is a Search.
    BUILTIN_STRLEN,
    BUILTIN_COMPARE_BYTES, // The detail is 1 if it stops at a zero.

    BUILTIN_ABS,
    BUILTIN_CLZ,
    BUILTIN_CTZ,
    BUILTIN_CLRSB,
    BUILTIN_FFS,
    BUILTIN_POPCOUNT,
    BUILTIN_PARITY,
    BUILTIN_BSWAP,
    BUILTIN_OVERFLOW, // The detail of these two is EXPR_ADD, EXPR_SUBTRACT or EXPR_MULTIPLY.
    BUILTIN_OVERFLOW_P,

    BUILTIN_INFINITY,
    BUILTIN_NAN, // The detail is 1 if it is signaling.
    BUILTIN_FABS,
    BUILTIN_COPYSIGN,
    BUILTIN_SQRT,
    BUILTIN_ROUND,   // The detail is a FloatRounding.
    BUILTIN_EXTREME, // The detail is FLOAT_LESS for the minimum, FLOAT_GREATER for the maximum.
    BUILTIN_LDEXP,
    BUILTIN_ELEMENTARY, // The detail is an Elementary.
    BUILTIN_POW,
    BUILTIN_POWI,
    BUILTIN_FMA,
    BUILTIN_COMPLEX_PART, // The detail is EXPR_REAL, EXPR_IMAGINARY or EXPR_COMPLEMENT.
    BUILTIN_IS_CLASS,     // The detail is a set of 1 << FloatClass.
    BUILTIN_INFINITY_SIGN,
    BUILTIN_SIGNBIT,
    BUILTIN_FPCLASSIFY,
    BUILTIN_COMPARE_FLOATS, // The detail is an IrCondition.

    // The __sync functions and the generic __atomic ones are rewritten to these. The object may be of any type.
    BUILTIN_ATOMIC_LOAD,             // (object, order)
    BUILTIN_ATOMIC_STORE,            // (object, value, order)
    BUILTIN_ATOMIC_FETCH_UPDATE,     // (object, value, order) gives the old value. The detail is an IrUpdate.
    BUILTIN_ATOMIC_UPDATE_FETCH,     // The same, but gives the new value.
    BUILTIN_ATOMIC_COMPARE_EXCHANGE, // (object, &expected, desired, is_weak, order, order on failure)
    BUILTIN_ATOMIC_COMPARE_SWAP,     // (object, expected, desired). The detail is 1 if it gives the old value.
    BUILTIN_ATOMIC_FENCE,            // (order). The detail is 1 if it holds back the compiler alone.
    BUILTIN_ATOMIC_IS_LOCK_FREE,     // The detail is 1 if the library is not to be asked.
} BuiltinOp;

// The values of __ATOMIC_RELAXED and its kin.
enum { ORDER_RELAXED, ORDER_CONSUME, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST };
enum { ORDER_SYNC = ORDER_SEQ_CST + 1 }; // What the table supplies to a __sync update.

// Sets `builtin` in the names of all that the options leave known.
void define_builtins(Context *context);
// Gives a type and attributes to a builtin that the program uses without declaring it.
void describe_builtin(Parser *parser, Decl *decl);
// Checks a call whose arguments are as the parser found them, and returns what stands for it.
Expr *check_builtin_call(Parser *parser, Expr *call);
// Checks an argument of `user` that must be a va_list, and gives its address.
Expr *va_list_address(Parser *parser, Expr *list, const char *user);
// Evaluates an EXPR_BUILTIN where a constant is demanded.
bool fold_builtin(Context *context, const Expr *expr, Constant *result);
// Whether the declaration is of the C library's function, under its own name.
bool is_standard_function(const Decl *decl);
// The name of the function that an EXPR_BUILTIN calls, less `__builtin_`.
const char *plain_builtin_name(const Expr *call);
// The text of the string literal that an argument is, or null.
const char *literal_text(const Expr *argument);

// Whether the call's last argument is __builtin_va_arg_pack().
static inline bool forwards_variadics(const Expr *call) {
    const Expr *last = call->argument_count ? call->arguments[call->argument_count - 1] : NULL;
    return last && last->kind == EXPR_BUILTIN && last->builtin == BUILTIN_VA_ARG_PACK;
}
