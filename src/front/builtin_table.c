// The table of builtins, and the names, types and attributes that follow from it.
#include "front/builtin_table.h"

#include "ir/ops.h"
#include "support/elementary.h"
#include "support/names.h"
#include "target/target.h"

enum {
    QUERY = ROW_GENERIC | ROW_CONST,
    BITS = ROW_INTEGERS | ROW_CONST,
    MATH = ROW_C89 | ROW_FLOATS | ROW_SETS_ERRNO,
    MATH99 = ROW_C99 | ROW_FLOATS | ROW_SETS_ERRNO,
    MATH_GNU = ROW_GNU | ROW_FLOATS | ROW_SETS_ERRNO,
    EXACT = ROW_C89 | ROW_ALL_FLOATS | ROW_CONST,
    EXACT99 = ROW_C99 | ROW_ALL_FLOATS | ROW_CONST,
    COMPLEX = ROW_LIBRARY | ROW_FLOATS,
    ATOMIC = ROW_VERBATIM | ROW_GENERIC,
    SIZED = ATOMIC | ROW_SIZES,
    SETJMP = ROW_VERBATIM | ROW_RETURNS_TWICE,

    FINITE = 1 << FLOAT_ZERO | 1 << FLOAT_SUBNORMAL | 1 << FLOAT_NORMAL,
};

// clang-format off
#define CALL(name, signature, flags) {name, signature, flags, BUILTIN_CALL, 0}
#define OVERFLOW_ROWS(name, kind) \
    {name "_overflow",       "bnnN",  ROW_GENERIC,  BUILTIN_OVERFLOW,   kind}, \
    {name "_overflow_p",     "bnnn",  QUERY,        BUILTIN_OVERFLOW_P, kind}, \
    {"s" name "%_overflow",  "bTT*T", ROW_INTEGERS, BUILTIN_OVERFLOW,   kind}, \
    {"u" name "%_overflow",  "bUU*U", ROW_INTEGERS, BUILTIN_OVERFLOW,   kind}
#define UPDATE_ROWS(name, update) \
    {"__atomic_fetch_" name "%",    "TITi",  SIZED,  BUILTIN_ATOMIC_FETCH_UPDATE, update}, \
    {"__atomic_" name "_fetch%",    "TITi",  SIZED,  BUILTIN_ATOMIC_UPDATE_FETCH, update}, \
    {"__sync_fetch_and_" name "%",  "TIT6.", SIZED,  BUILTIN_ATOMIC_FETCH_UPDATE, update}, \
    {"__sync_" name "_and_fetch%",  "TIT6.", SIZED,  BUILTIN_ATOMIC_UPDATE_FETCH, update}

static const BuiltinRow rows[] = {
    {"expect",                  "lll",     ROW_CONST,                  BUILTIN_EXPECT, 0},
    {"expect_with_probability", "llld",    ROW_CONST,                  BUILTIN_EXPECT, 0},
    {"assume_aligned",          "pPz.",    ROW_CONST,                  BUILTIN_FIRST_ARGUMENT, 0},
    {"extract_return_addr",     "pp",      ROW_CONST,                  BUILTIN_FIRST_ARGUMENT, 0},
    {"frob_return_addr",        "pp",      ROW_CONST,                  BUILTIN_FIRST_ARGUMENT, 0},
    {"constant_p",              "ix",      QUERY,                      BUILTIN_CONSTANT_P, 0},
    {"object_size",             "zwk",     QUERY,                      BUILTIN_OBJECT_SIZE, 0},
    {"dynamic_object_size",     "zwk",     QUERY,                      BUILTIN_OBJECT_SIZE, 1},
    {"unreachable",             "v",       ROW_NORETURN,               BUILTIN_UNREACHABLE, 0},
    {"trap",                    "v",       ROW_NORETURN,               BUILTIN_TRAP, 0},
    {"prefetch",                "vw[kk",   ROW_GENERIC,                BUILTIN_PREFETCH, 0},
    {"clear_padding",           "vx",      ROW_GENERIC,                BUILTIN_CLEAR_PADDING, 0},
    {"alloca",                  "pz",      ROW_GNU,                    BUILTIN_ALLOCA, 0},
    {"alloca_with_align",       "pzk",     ROW_GENERIC,                BUILTIN_ALLOCA, 0},
    {"frame_address",           "pk",      QUERY,                      BUILTIN_FRAME_ADDRESS, 0},
    {"return_address",          "pk",      QUERY,                      BUILTIN_RETURN_ADDRESS, 0},
    {"setjmp",                  "ip",      ROW_RETURNS_TWICE,          BUILTIN_SETJMP, 0},
    {"longjmp",                 "vpi",     ROW_NORETURN,               BUILTIN_LONGJMP, 0},
    {"va_start",                "vA.",     ROW_GENERIC,                BUILTIN_VA_START, 0},
    {"va_copy",                 "vAA",     ROW_GENERIC,                BUILTIN_VA_COPY, 0},
    {"va_end",                  "vA",      QUERY,                      BUILTIN_VA_END, 0},
    {"va_arg_pack",             "i",       ROW_CONST,                  BUILTIN_VA_ARG_PACK, 0},
    {"va_arg_pack_len",         "i",       ROW_CONST,                  BUILTIN_VA_ARG_PACK_LENGTH, 0},
    {"shuffle",                 "vXX[X",   QUERY,                      BUILTIN_SHUFFLE, 0},
    {"shufflevector",           "vXXk.",   QUERY,                      BUILTIN_SHUFFLE_VECTOR, 0},
    {"ia32_pause",              "v",       0,                          BUILTIN_ASSEMBLY, 0},
    {"ia32_lfence",             "v",       0,                          BUILTIN_ASSEMBLY, 0},
    {"ia32_sfence",             "v",       0,                          BUILTIN_ASSEMBLY, 0},
    {"ia32_mfence",             "v",       0,                          BUILTIN_ASSEMBLY, 0},
    {"ia32_rdtsc",              "Q",       0,                          BUILTIN_ASSEMBLY, 0},
    {"ia32_stmxcsr",            "u",       0,                          BUILTIN_ASSEMBLY, 0},
    {"ia32_ldmxcsr",            "vu",      0,                          BUILTIN_ASSEMBLY, 0},
    {"aarch64_get_fpcr",        "u",       0,                          BUILTIN_ASSEMBLY, 0},
    {"aarch64_set_fpcr",        "vu",      0,                          BUILTIN_ASSEMBLY, 0},
    {"aarch64_get_fpsr",        "u",       0,                          BUILTIN_ASSEMBLY, 0},
    {"aarch64_set_fpsr",        "vu",      0,                          BUILTIN_ASSEMBLY, 0},
    {"thread_pointer",          "p",       ROW_CONST,                  BUILTIN_ASSEMBLY, 0},
    {"unwind_init",             "v",       0,                          BUILTIN_ASSEMBLY, 0},
    {"cpu_init",                "v",       0,                          BUILTIN_CPU_INIT, 0},
    {"cpu_is",                  "iS",      ROW_PURE,                   BUILTIN_CPU_TEST, 0},
    {"cpu_supports",            "iS",      ROW_PURE,                   BUILTIN_CPU_TEST, 1},
    {"LINE",                    "i",       ROW_CONST,                  BUILTIN_LINE, 0},
    {"FILE",                    "S",       ROW_CONST,                  BUILTIN_FILE, 0},
    {"FUNCTION",                "S",       ROW_CONST,                  BUILTIN_FUNCTION, 0},

    {"%abs",                    "TT",      BITS | ROW_C89,             BUILTIN_ABS, 0},
    {"imaxabs",                 "jj",      ROW_CONST | ROW_C99,        BUILTIN_ABS, 0},
    {"clz%",                    "iU",      BITS,                       BUILTIN_CLZ, 0},
    {"ctz%",                    "iU",      BITS,                       BUILTIN_CTZ, 0},
    {"clrsb%",                  "iT",      BITS,                       BUILTIN_CLRSB, 0},
    {"ffs%",                    "iT",      BITS | ROW_GNU,             BUILTIN_FFS, 0},
    {"popcount%",               "iU",      BITS,                       BUILTIN_POPCOUNT, 0},
    {"parity%",                 "iU",      BITS,                       BUILTIN_PARITY, 0},
    {"bswap16",                 "hh",      ROW_CONST,                  BUILTIN_BSWAP, 0},
    {"bswap32",                 "uu",      ROW_CONST,                  BUILTIN_BSWAP, 0},
    {"bswap64",                 "WW",      ROW_CONST,                  BUILTIN_BSWAP, 0},
    {"bswap128",                "HH",      ROW_CONST,                  BUILTIN_BSWAP, 0},
    OVERFLOW_ROWS("add", EXPR_ADD),
    OVERFLOW_ROWS("sub", EXPR_SUBTRACT),
    OVERFLOW_ROWS("mul", EXPR_MULTIPLY),

    {"inf%",                    "T",       ROW_ALL_FLOATS | ROW_CONST, BUILTIN_INFINITY, 0},
    {"huge_val%",               "T",       ROW_ALL_FLOATS | ROW_CONST, BUILTIN_INFINITY, 0},
    {"nan%",                    "TS",      ROW_ALL_FLOATS | ROW_PURE | ROW_C99,     BUILTIN_NAN, 0},
    {"nans%",                   "TS",      ROW_ALL_FLOATS | ROW_PURE | ROW_LIBRARY, BUILTIN_NAN, 1},
    {"fabs%",                   "TT",      EXACT,                      BUILTIN_FABS, 0},
    {"copysign%",               "TTT",     EXACT99,                    BUILTIN_COPYSIGN, 0},
    {"sqrt%",                   "TT",      MATH | ROW_ALL_FLOATS,      BUILTIN_SQRT, 0},
    {"floor%",                  "TT",      EXACT,                      BUILTIN_ROUND, ROUND_DOWN},
    {"ceil%",                   "TT",      EXACT,                      BUILTIN_ROUND, ROUND_UP},
    {"trunc%",                  "TT",      EXACT99,                    BUILTIN_ROUND, ROUND_TOWARD_ZERO},
    {"round%",                  "TT",      EXACT99,                    BUILTIN_ROUND, ROUND_NEAREST_AWAY},
    {"roundeven%",              "TT",      ROW_GNU | ROW_ALL_FLOATS | ROW_CONST, BUILTIN_ROUND, ROUND_NEAREST_EVEN},
    {"fmin%",                   "TTT",     EXACT99,                    BUILTIN_EXTREME, FLOAT_LESS},
    {"fmax%",                   "TTT",     EXACT99,                    BUILTIN_EXTREME, FLOAT_GREATER},
    {"ldexp%",                  "TTi",     MATH,                       BUILTIN_LDEXP, 0},
    {"scalbn%",                 "TTi",     MATH99,                     BUILTIN_LDEXP, 0},
    {"exp%",                    "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_EXP},
    {"exp2%",                   "TT",      MATH99,                     BUILTIN_ELEMENTARY, ELEMENTARY_EXP2},
    {"log%",                    "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_LOG},
    {"log2%",                   "TT",      MATH99,                     BUILTIN_ELEMENTARY, ELEMENTARY_LOG2},
    {"log10%",                  "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_LOG10},
    {"sin%",                    "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_SIN},
    {"cos%",                    "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_COS},
    {"tan%",                    "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_TAN},
    {"asin%",                   "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_ASIN},
    {"acos%",                   "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_ACOS},
    {"atan%",                   "TT",      MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_ATAN},
    {"cbrt%",                   "TT",      MATH99,                     BUILTIN_ELEMENTARY, ELEMENTARY_CBRT},
    {"atan2%",                  "TTT",     MATH,                       BUILTIN_ELEMENTARY, ELEMENTARY_ATAN2},
    {"hypot%",                  "TTT",     MATH99,                     BUILTIN_ELEMENTARY, ELEMENTARY_HYPOT},
    {"pow%",                    "TTT",     MATH,                       BUILTIN_POW, 0},
    {"powi%",                   "TTi",     ROW_FLOATS | ROW_CONST,     BUILTIN_POWI, 0},
    {"fma%",                    "TTTT",    MATH99,                     BUILTIN_FMA, 0},
    {"creal%",                  "TC",      ROW_C99 | ROW_FLOATS | ROW_CONST, BUILTIN_COMPLEX_PART, EXPR_REAL},
    {"cimag%",                  "TC",      ROW_C99 | ROW_FLOATS | ROW_CONST, BUILTIN_COMPLEX_PART, EXPR_IMAGINARY},
    {"conj%",                   "CC",      ROW_C99 | ROW_FLOATS | ROW_CONST, BUILTIN_COMPLEX_PART, EXPR_COMPLEMENT},
    {"isnan%",                  "ir",      QUERY | ROW_FLOATS,         BUILTIN_IS_CLASS, 1 << FLOAT_NAN},
    {"isinf%",                  "ir",      QUERY | ROW_FLOATS,         BUILTIN_IS_CLASS, 1 << FLOAT_INFINITE},
    {"finite%",                 "iT",      ROW_CONST | ROW_FLOATS,     BUILTIN_IS_CLASS, FINITE},
    {"isfinite",                "ir",      QUERY,                      BUILTIN_IS_CLASS, FINITE},
    {"isnormal",                "ir",      QUERY,                      BUILTIN_IS_CLASS, 1 << FLOAT_NORMAL},
    {"isinf_sign",              "ir",      QUERY,                      BUILTIN_INFINITY_SIGN, 0},
    {"signbit%",                "ir",      QUERY | ROW_FLOATS,         BUILTIN_SIGNBIT, 0},
    {"fpclassify",              "iiiiiir", QUERY,                      BUILTIN_FPCLASSIFY, 0},
    {"isless",                  "iyy",     QUERY,                      BUILTIN_COMPARE_FLOATS, IR_LT},
    {"islessequal",             "iyy",     QUERY,                      BUILTIN_COMPARE_FLOATS, IR_LE},
    {"isgreater",               "iyy",     QUERY,                      BUILTIN_COMPARE_FLOATS, IR_GT},
    {"isgreaterequal",          "iyy",     QUERY,                      BUILTIN_COMPARE_FLOATS, IR_GE},
    {"islessgreater",           "iyy",     QUERY,                      BUILTIN_COMPARE_FLOATS, IR_NE},
    {"isunordered",             "iyy",     QUERY,                      BUILTIN_COMPARE_FLOATS, IR_UNORDERED},

    {"__atomic_load#",                "TIi",     SIZED,  BUILTIN_ATOMIC_LOAD, 0},
    {"__atomic_load",                 "vODi",    ATOMIC, BUILTIN_ATOMIC_LOAD, 0},
    {"__atomic_store#",               "vITi",    SIZED,  BUILTIN_ATOMIC_STORE, 0},
    {"__atomic_store",                "vOVi",    ATOMIC, BUILTIN_ATOMIC_STORE, 0},
    {"__atomic_clear",                "vB0i",    ATOMIC, BUILTIN_ATOMIC_STORE, 0},
    {"__sync_lock_release%",          "vI03.",   SIZED,  BUILTIN_ATOMIC_STORE, 0},
    {"__atomic_exchange#",            "TITi",    SIZED,  BUILTIN_ATOMIC_FETCH_UPDATE, IR_UPDATE_EXCHANGE},
    {"__atomic_exchange",             "vOVDi",   ATOMIC, BUILTIN_ATOMIC_FETCH_UPDATE, IR_UPDATE_EXCHANGE},
    {"__atomic_test_and_set",         "bB1i",    ATOMIC, BUILTIN_ATOMIC_FETCH_UPDATE, IR_UPDATE_EXCHANGE},
    {"__sync_lock_test_and_set%",     "TIT2.",   SIZED,  BUILTIN_ATOMIC_FETCH_UPDATE, IR_UPDATE_EXCHANGE},
    {"__atomic_compare_exchange#",    "bIRTbii", SIZED,  BUILTIN_ATOMIC_COMPARE_EXCHANGE, 0},
    {"__atomic_compare_exchange",     "bORVbii", ATOMIC, BUILTIN_ATOMIC_COMPARE_EXCHANGE, 0},
    {"__sync_bool_compare_and_swap%", "bITT.",   SIZED,  BUILTIN_ATOMIC_COMPARE_SWAP, 0},
    {"__sync_val_compare_and_swap%",  "TITT.",   SIZED,  BUILTIN_ATOMIC_COMPARE_SWAP, 1},
    {"__atomic_thread_fence",         "vi",      ATOMIC, BUILTIN_ATOMIC_FENCE, 0},
    {"__atomic_signal_fence",         "vi",      ATOMIC, BUILTIN_ATOMIC_FENCE, 1},
    {"__sync_synchronize",            "v5.",     ATOMIC, BUILTIN_ATOMIC_FENCE, 0},
    {"__atomic_is_lock_free",         "bzw",     ROW_VERBATIM | ROW_CONST, BUILTIN_ATOMIC_IS_LOCK_FREE, 0},
    {"__atomic_always_lock_free",     "bzw",     ROW_VERBATIM | ROW_CONST, BUILTIN_ATOMIC_IS_LOCK_FREE, 1},
    UPDATE_ROWS("add", IR_UPDATE_ADD),
    UPDATE_ROWS("sub", IR_UPDATE_SUB),
    UPDATE_ROWS("and", IR_UPDATE_AND),
    UPDATE_ROWS("or", IR_UPDATE_OR),
    UPDATE_ROWS("xor", IR_UPDATE_XOR),
    UPDATE_ROWS("nand", IR_UPDATE_NAND),

    {"memcpy",  "ppPz", ROW_C89,            BUILTIN_MEMCPY, 0},
    {"mempcpy", "ppPz", ROW_GNU,            BUILTIN_MEMCPY, 1},
    {"memset",  "ppiz", ROW_C89,            BUILTIN_MEMSET, 0},
    {"strlen",  "zS",   ROW_C89 | ROW_PURE, BUILTIN_STRLEN, 0},
    {"memcmp",  "iPPz", ROW_C89 | ROW_PURE, BUILTIN_COMPARE_BYTES, 0},
    {"strcmp",  "iSS",  ROW_C89 | ROW_PURE, BUILTIN_COMPARE_BYTES, 1},
    {"strncmp", "iSSz", ROW_C89 | ROW_PURE, BUILTIN_COMPARE_BYTES, 1},
    {"memchr",  "pPiz", ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_BYTE},
    {"strchr",  "sSi",  ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_FIRST},
    {"index",   "sSi",  ROW_GNU | ROW_PURE, BUILTIN_SEARCH, SEARCH_FIRST},
    {"strrchr", "sSi",  ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_LAST},
    {"rindex",  "sSi",  ROW_GNU | ROW_PURE, BUILTIN_SEARCH, SEARCH_LAST},
    {"strstr",  "sSS",  ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_STRING},
    {"strpbrk", "sSS",  ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_ANY_OF},
    {"strspn",  "zSS",  ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_SPAN},
    {"strcspn", "zSS",  ROW_C89 | ROW_PURE, BUILTIN_SEARCH, SEARCH_SPAN_UNTIL},

    CALL("memmove", "ppPz", ROW_C89),             CALL("strftime", "zszSP", ROW_LIBRARY),
    CALL("bcmp", "iPPz", ROW_GNU | ROW_PURE),     CALL("bcopy", "vPpz", ROW_GNU),
    CALL("bzero", "vpz", ROW_GNU),                CALL("strnlen", "zSz", ROW_GNU | ROW_PURE),
    CALL("strcpy", "ssS", ROW_C89),               CALL("strncpy", "ssSz", ROW_C89),
    CALL("stpcpy", "ssS", ROW_GNU),               CALL("stpncpy", "ssSz", ROW_GNU),
    CALL("strcat", "ssS", ROW_C89),               CALL("strncat", "ssSz", ROW_C89),
    CALL("strcasecmp", "iSS", ROW_GNU | ROW_PURE), CALL("strncasecmp", "iSSz", ROW_GNU | ROW_PURE),
    CALL("strdup", "sS", ROW_GNU | ROW_MALLOC),   CALL("strndup", "sSz", ROW_GNU | ROW_MALLOC),
    CALL("malloc", "pz", ROW_C89 | ROW_MALLOC),   CALL("calloc", "pzz", ROW_C89 | ROW_MALLOC),
    CALL("realloc", "ppz", ROW_C89),              CALL("aligned_alloc", "pzz", ROW_GNU | ROW_MALLOC),
    CALL("free", "vp", ROW_C89),                  CALL("posix_memalign", "i*pzz", ROW_LIBRARY),
    CALL("abort", "v", ROW_C89 | ROW_NORETURN),   CALL("exit", "vi", ROW_C89 | ROW_NORETURN),
    CALL("_exit", "vi", ROW_GNU | ROW_NORETURN),  CALL("_Exit", "vi", ROW_C99 | ROW_NORETURN),
    CALL("__clear_cache", "vpp", ROW_LIBRARY),    CALL("isdigit", "ii", ROW_LIBRARY | ROW_CONST),
    CALL("isalpha", "ii", ROW_LIBRARY | ROW_PURE), CALL("isspace", "ii", ROW_LIBRARY | ROW_PURE),
    CALL("isalnum", "ii", ROW_LIBRARY | ROW_PURE), CALL("isblank", "ii", ROW_LIBRARY | ROW_PURE),
    CALL("iscntrl", "ii", ROW_LIBRARY | ROW_PURE), CALL("isgraph", "ii", ROW_LIBRARY | ROW_PURE),
    CALL("islower", "ii", ROW_LIBRARY | ROW_PURE), CALL("isupper", "ii", ROW_LIBRARY | ROW_PURE),
    CALL("isprint", "ii", ROW_LIBRARY | ROW_PURE), CALL("ispunct", "ii", ROW_LIBRARY | ROW_PURE),
    CALL("isxdigit", "ii", ROW_LIBRARY | ROW_PURE), CALL("isascii", "ii", ROW_LIBRARY | ROW_CONST),
    CALL("tolower", "ii", ROW_LIBRARY | ROW_PURE), CALL("toupper", "ii", ROW_LIBRARY | ROW_PURE),

    CALL("printf", "if.", ROW_C89),               CALL("vprintf", "ifa", ROW_C89),
    CALL("fprintf", "ipf.", ROW_C89),             CALL("vfprintf", "ipfa", ROW_C89),
    CALL("sprintf", "isf.", ROW_C89),             CALL("vsprintf", "isfa", ROW_C89),
    CALL("snprintf", "iszf.", ROW_C99),           CALL("vsnprintf", "iszfa", ROW_C99),
    CALL("scanf", "ig.", ROW_C89),                CALL("vscanf", "iga", ROW_C99),
    CALL("fscanf", "ipg.", ROW_C89),              CALL("vfscanf", "ipga", ROW_C99),
    CALL("sscanf", "iSg.", ROW_C89),              CALL("vsscanf", "iSga", ROW_C99),
    CALL("puts", "iS", ROW_C89),                  CALL("putchar", "ii", ROW_C89),
    CALL("fputs", "iSp", ROW_C89),                CALL("fputc", "iip", ROW_C89),
    CALL("putc", "iip", ROW_C89),                 CALL("fwrite", "zPzzp", ROW_C89),

    CALL("__memcpy_chk", "ppPzz", ROW_GNU),       CALL("__memmove_chk", "ppPzz", ROW_GNU),
    CALL("__mempcpy_chk", "ppPzz", ROW_GNU),      CALL("__memset_chk", "ppizz", ROW_GNU),
    CALL("__strcpy_chk", "ssSz", ROW_GNU),        CALL("__strncpy_chk", "ssSzz", ROW_GNU),
    CALL("__stpcpy_chk", "ssSz", ROW_GNU),        CALL("__stpncpy_chk", "ssSzz", ROW_GNU),
    CALL("__strcat_chk", "ssSz", ROW_GNU),        CALL("__strncat_chk", "ssSzz", ROW_GNU),
    CALL("__printf_chk", "iif.", ROW_GNU),        CALL("__vprintf_chk", "iifa", ROW_GNU),
    CALL("__fprintf_chk", "ipif.", ROW_GNU),      CALL("__vfprintf_chk", "ipifa", ROW_GNU),
    CALL("__sprintf_chk", "isizf.", ROW_GNU),     CALL("__vsprintf_chk", "isizfa", ROW_GNU),
    CALL("__snprintf_chk", "iszizf.", ROW_GNU),   CALL("__vsnprintf_chk", "iszizfa", ROW_GNU),

    CALL("setjmp", "ip", SETJMP),                 CALL("_setjmp", "ip", SETJMP),
    CALL("sigsetjmp", "ipi", SETJMP),             CALL("__sigsetjmp", "ipi", SETJMP),
    CALL("getcontext", "ip", SETJMP),             CALL("vfork", "i", SETJMP),

    CALL("sinh%", "TT", MATH),          CALL("cosh%", "TT", MATH),           CALL("tanh%", "TT", MATH),
    CALL("asinh%", "TT", MATH99),       CALL("acosh%", "TT", MATH99),        CALL("atanh%", "TT", MATH99),
    CALL("expm1%", "TT", MATH99),       CALL("log1p%", "TT", MATH99),        CALL("exp10%", "TT", MATH_GNU),
    CALL("erf%", "TT", MATH99),         CALL("erfc%", "TT", MATH99),         CALL("tgamma%", "TT", MATH99),
    CALL("fmod%", "TTT", MATH),         CALL("remainder%", "TTT", MATH99),   CALL("fdim%", "TTT", MATH99),
    CALL("rint%", "TT", MATH99),        CALL("lrint%", "lT", MATH99),        CALL("llrint%", "qT", MATH99),
    CALL("nearbyint%", "TT", MATH99),   CALL("lround%", "lT", MATH99),       CALL("llround%", "qT", MATH99),
    CALL("logb%", "TT", MATH99),        CALL("ilogb%", "iT", MATH99),        CALL("scalbln%", "TTl", MATH99),
    CALL("nextafter%", "TTT", MATH99),  CALL("nexttoward%", "TTe", MATH99),
    CALL("frexp%", "TT*i", ROW_C89 | ROW_FLOATS),     CALL("modf%", "TT*T", ROW_C89 | ROW_FLOATS),
    CALL("remquo%", "TTT*i", ROW_C99 | ROW_FLOATS),   CALL("lgamma%", "TT", ROW_C99 | ROW_FLOATS),
    CALL("sincos%", "vT*T*T", ROW_LIBRARY | ROW_FLOATS),

    CALL("cabs%", "TC", COMPLEX),       CALL("carg%", "TC", COMPLEX),        CALL("cproj%", "CC", COMPLEX),
    CALL("csqrt%", "CC", COMPLEX),      CALL("cexp%", "CC", COMPLEX),        CALL("clog%", "CC", COMPLEX),
    CALL("cpow%", "CCC", COMPLEX),      CALL("csin%", "CC", COMPLEX),        CALL("ccos%", "CC", COMPLEX),
};
// clang-format on

typedef struct {
    const char *suffix;
    uint8_t type; // TypeKind; TYPE_ERROR if the arguments tell it.
} Variant;

typedef struct {
    const Variant *variants;
    unsigned count;
} Family;

enum {
    STANDARD_FLOAT_COUNT = 3,
    VARIANT_BITS = 4, // A name's code is one more than its row's index, then its variant's index.
    LONGEST_NAME = 48,
};

static const char prefix[] = "__builtin_";
enum { PREFIX_LENGTH = sizeof(prefix) - 1 };

static Family family_of(const BuiltinRow *row) {
    static const Variant alone[] = {{"", TYPE_ERROR}};
    static const Variant integers[] = {{"", TYPE_INT}, {"l", TYPE_LONG}, {"ll", TYPE_LONG_LONG}};
    static const Variant floats[] = {
        {"", TYPE_DOUBLE},       {"f", TYPE_FLOAT},     {"l", TYPE_LONG_DOUBLE}, {"f16", TYPE_FLOAT16},
        {"f32", TYPE_FLOAT32},   {"f64", TYPE_FLOAT64}, {"f128", TYPE_FLOAT128}, {"f32x", TYPE_FLOAT32X},
        {"f64x", TYPE_FLOAT64X}, {"q", TYPE_FLOAT128},
    };
    static const Variant sizes[] = {
        {"", TYPE_ERROR},      {"_1", TYPE_UNSIGNED_CHAR},      {"_2", TYPE_UNSIGNED_SHORT},
        {"_4", TYPE_UNSIGNED}, {"_8", TYPE_UNSIGNED_LONG_LONG}, {"_16", TYPE_UNSIGNED_INT128},
    };
    if (row->flags & ROW_INTEGERS)
        return (Family){integers, COUNT_OF(integers)};
    if (row->flags & (ROW_FLOATS | ROW_ALL_FLOATS))
        return (Family){floats, row->flags & ROW_ALL_FLOATS ? COUNT_OF(floats) : STANDARD_FLOAT_COUNT};
    return row->flags & ROW_SIZES ? (Family){sizes, COUNT_OF(sizes)} : (Family){alone, 1};
}

static bool plain_name_is_known(const Options *options, const BuiltinRow *row, unsigned variant, const char *name) {
    // C89 has the functions for double, int and long; C99 adds float, long double and long long.
    bool is_in_c89 = row->flags & ROW_C89 && (variant == 0 || (variant == 1 && row->flags & ROW_INTEGERS));
    bool is_in_c99 = row->flags & (ROW_C89 | ROW_C99);
    bool is_known = options->gnu                   ? is_in_c99 || row->flags & ROW_GNU
                    : options->standard >= STD_C99 ? is_in_c99
                                                   : is_in_c89;
    return is_known && variant < STANDARD_FLOAT_COUNT && options->builtins &&
           !strings_contain(&options->disabled_builtins, name);
}

// Returns the length.
static size_t spell(char *name, const BuiltinRow *row, const Variant *variant) {
    char *end = name;
    for (const char *letter = row->name; *letter; letter++) {
        if (*letter == '%' || *letter == '#')
            end = stpcpy(end, *letter == '#' && !*variant->suffix ? "_n" : variant->suffix);
        else
            *end++ = *letter;
    }
    *end = '\0';
    return (size_t)(end - name);
}

static bool target_has_builtin(const Context *context, const BuiltinRow *row) {
    if (row->op == BUILTIN_ASSEMBLY)
        return context->target->builtin_asm(row->name);
    return !strchr(row->signature, 'H') || target_has_type(context, TYPE_UNSIGNED_INT128);
}

void define_builtins(Context *context) {
    char prefixed[PREFIX_LENGTH + LONGEST_NAME];
    char *plain = prefixed + PREFIX_LENGTH;
    memcpy(prefixed, prefix, PREFIX_LENGTH);
    for (const BuiltinRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!target_has_builtin(context, row))
            continue;
        Family family = family_of(row);
        for (unsigned variant = 0; variant < family.count; variant++) {
            if (!target_has_type(context, family.variants[variant].type))
                continue;
            uint16_t code = (uint16_t)((row - rows + 1) << VARIANT_BITS | variant);
            size_t length = spell(plain, row, &family.variants[variant]);
            if (!(row->flags & ROW_VERBATIM))
                intern(context, prefixed, PREFIX_LENGTH + length)->builtin = code;
            if (row->flags & ROW_VERBATIM || plain_name_is_known(&context->options, row, variant, plain))
                intern(context, plain, length)->builtin = code;
        }
    }
}

const BuiltinRow *builtin_row(const Decl *decl) {
    return &rows[(decl->builtin >> VARIANT_BITS) - 1];
}

Type *builtin_family_type(Parser *parser, const Decl *decl) {
    TypeKind kind = family_of(builtin_row(decl)).variants[decl->builtin & low_mask(VARIANT_BITS)].type;
    return kind == TYPE_ERROR ? NULL : basic_type(parser, kind);
}

Type *read_builtin_type(Parser *parser, const char **signature, Type *family_type) {
    static const struct {
        uint8_t kind, qualifiers;
        bool is_pointer;
    } letters[] = {
        ['v'] = {TYPE_VOID, 0, false},
        ['b'] = {TYPE_BOOL, 0, false},
        ['i'] = {TYPE_INT, 0, false},
        ['u'] = {TYPE_UNSIGNED, 0, false},
        ['l'] = {TYPE_LONG, 0, false},
        ['q'] = {TYPE_LONG_LONG, 0, false},
        ['Q'] = {TYPE_UNSIGNED_LONG_LONG, 0, false},
        ['h'] = {TYPE_UNSIGNED_SHORT, 0, false},
        ['H'] = {TYPE_UNSIGNED_INT128, 0, false},
        ['F'] = {TYPE_FLOAT, 0, false},
        ['d'] = {TYPE_DOUBLE, 0, false},
        ['e'] = {TYPE_LONG_DOUBLE, 0, false},
        ['p'] = {TYPE_VOID, 0, true},
        ['P'] = {TYPE_VOID, QUALIFIER_CONST, true},
        ['w'] = {TYPE_VOID, QUALIFIER_CONST | QUALIFIER_VOLATILE, true},
        ['s'] = {TYPE_CHAR, 0, true},
        ['S'] = {TYPE_CHAR, QUALIFIER_CONST, true},
        ['f'] = {TYPE_CHAR, QUALIFIER_CONST, true},
        ['g'] = {TYPE_CHAR, QUALIFIER_CONST, true},
    };
    Types *types = &parser->types;
    unsigned char letter = (unsigned char)*(*signature)++;
    switch (letter) {
    case '*':
        return pointer_to(types, read_builtin_type(parser, signature, family_type));
    case 'T':
        return family_type;
    case 'U':
        return basic_type(parser, family_type->kind + 1);
    case 'C':
        return complex_of(types, family_type);
    case 'z':
        return types->size;
    case 'j':
    case 'W':
        return integer_of_size(types, sizeof(int64_t), letter == 'W');
    case 'a':
        return is_array(types->va_list) ? pointer_to(types, types->va_list->base) : types->va_list;
    default: {
        Type *type = qualified_type(types, basic_type(parser, letters[letter].kind), letters[letter].qualifiers);
        return letters[letter].is_pointer ? pointer_to(types, type) : type;
    }
    }
}

static uint64_t attribute_flags(const Options *options, const BuiltinRow *row) {
    bool is_const = row->flags & ROW_CONST ||
                    (row->flags & ROW_SETS_ERRNO && !options->code.math_errno && !options->code.rounding_math);
    return (uint64_t)is_const << ATTRIBUTE_CONST | (uint64_t) !!(row->flags & ROW_PURE) << ATTRIBUTE_PURE |
           (uint64_t) !!(row->flags & ROW_NORETURN) << ATTRIBUTE_NORETURN |
           (uint64_t) !!(row->flags & ROW_MALLOC) << ATTRIBUTE_MALLOC |
           (uint64_t) !!(row->flags & ROW_RETURNS_TWICE) << ATTRIBUTE_RETURNS_TWICE;
}

void add_builtin_attributes(Parser *parser, Decl *decl) {
    const BuiltinRow *row = builtin_row(decl);
    uint64_t flags = attribute_flags(parser->options, row);
    const char *format = decl->attributes->rare->format_kind ? NULL : strpbrk(row->signature, "fg");
    if (!(flags & ~decl->attributes->flags) && !format)
        return;
    RareAttributes *rare;
    Attributes *attributes = copy_attributes(parser, decl->attributes, &rare);
    attributes->flags |= flags;
    decl->attributes = attributes;
    if (format) {
        rare->format_kind = *format == 'f' ? FORMAT_PRINTF : FORMAT_SCANF;
        rare->format_index = (uint8_t)(format - row->signature);
        rare->format_first = format[1] == '.' ? rare->format_index + 1 : 0;
    }
}

static Type *prototype_of(Parser *parser, const Decl *decl) {
    const char *letters = builtin_row(decl)->signature;
    Type *family_type = builtin_family_type(parser, decl);
    Signature signature = {NEW_ARRAY(&parser->context->arena, Type *, strlen(letters)), .has_prototype = true};
    Type *result = read_builtin_type(parser, &letters, family_type);
    while (*letters && *letters != '.')
        signature.parameters[signature.parameter_count++] = read_builtin_type(parser, &letters, family_type);
    signature.is_variadic = *letters == '.';
    return function_returning(&parser->types, result, signature);
}

static bool has_prefix(const Name *name) {
    return strncmp(name->text, prefix, PREFIX_LENGTH) == 0;
}

void describe_builtin(Parser *parser, Decl *decl) {
    const BuiltinRow *row = builtin_row(decl);
    if (!(row->flags & ROW_GENERIC))
        decl->type = prototype_of(parser, decl);
    add_builtin_attributes(parser, decl);
    if (row->flags & ROW_IS_CALLABLE && has_prefix(decl->name)) {
        RareAttributes *rare;
        decl->attributes = copy_attributes(parser, decl->attributes, &rare);
        rare->asm_name = decl->name->text + PREFIX_LENGTH;
    }
}

const char *plain_builtin_name(const Expr *call) {
    return called_function(call)->name->text + PREFIX_LENGTH;
}

bool is_standard_function(const Decl *decl) {
    const char *asm_name = decl->attributes->rare->asm_name;
    return builtin_row(decl)->flags & ROW_IS_CALLABLE &&
           (!asm_name || has_prefix(decl->name) || strcmp(asm_name, decl->name->text) == 0);
}
