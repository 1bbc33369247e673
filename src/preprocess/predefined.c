// The predefined macros, as the text of a header. They are those of gcc 12, less the types that hone lacks.
// Most of the text is put together when hone is built, and the definitions are read only if they are used.
#include "preprocess/internal.h"
#include "target/target.h"

// clang-format off
#define DEFINE(name, body) "#define " name " " body "\n"
#define PROPERTY(prefix, property, body) DEFINE("__" prefix "_" property "__", body)

// Integer types: the name, the greatest value, the width, and the body of the macro that writes a constant `c`.
#define CHAR_TYPE   "signed char",            "0x7f",                  "8",  "c"
#define UCHAR_TYPE  "unsigned char",          "0xff",                  "8",  "c"
#define SHORT_TYPE  "short int",              "0x7fff",                "16", "c"
#define USHORT_TYPE "short unsigned int",     "0xffff",                "16", "c"
#define INT_TYPE    "int",                    "0x7fffffff",            "32", "c"
#define UINT_TYPE   "unsigned int",           "0xffffffffU",           "32", "c ## U"
#define LONG_TYPE   "long int",               "0x7fffffffffffffffL",   "64", "c ## L"
#define ULONG_TYPE  "long unsigned int",      "0xffffffffffffffffUL",  "64", "c ## UL"
#define LONG32_TYPE "long int",               "0x7fffffffL",           "32", "c ## L"
#define ULONG32_TYPE "long unsigned int",     "0xffffffffUL",          "32", "c ## UL"
#define LLONG_TYPE  "long long int",          "0x7fffffffffffffffLL",  "64", "c ## LL"
#define ULLONG_TYPE "long long unsigned int", "0xffffffffffffffffULL", "64", "c ## ULL"

#define APPLY(macro, ...) macro(__VA_ARGS__)
#define TYPE_AND_MAX(prefix, type, max, width, constant) PROPERTY(prefix, "TYPE", type) PROPERTY(prefix, "MAX", max)
#define WIDTH(prefix, type, max, width, constant) PROPERTY(prefix, "WIDTH", width)
#define CONSTANT(prefix, type, max, width, constant) DEFINE("__" prefix "_C(c)", constant)

#define INTEGER(prefix, type) APPLY(TYPE_AND_MAX, prefix, type##_TYPE) APPLY(WIDTH, prefix, type##_TYPE)
#define INTEGER_PAIR(prefix, type) INTEGER(prefix, type) APPLY(TYPE_AND_MAX, "U" prefix, U##type##_TYPE)
#define CONSTANT_PAIR(prefix, type) APPLY(CONSTANT, prefix, type##_TYPE) APPLY(CONSTANT, "U" prefix, U##type##_TYPE)
#define INTEGERS_OF_WIDTH(bits, exact, fast) \
    APPLY(TYPE_AND_MAX, "INT" bits, exact##_TYPE) APPLY(TYPE_AND_MAX, "UINT" bits, U##exact##_TYPE) \
    CONSTANT_PAIR("INT" bits, exact) INTEGER_PAIR("INT_LEAST" bits, exact) INTEGER_PAIR("INT_FAST" bits, fast)

// `word` is the type as wide as a pointer, and `widest` the 64-bit one.
#define DATA_MODEL(int32, word, widest, pointer_size, long_max, long_width) \
    INTEGERS_OF_WIDTH("8", CHAR, CHAR) INTEGERS_OF_WIDTH("16", SHORT, word) INTEGERS_OF_WIDTH("32", int32, word) \
    INTEGERS_OF_WIDTH("64", widest, widest) INTEGER_PAIR("INTMAX", widest) CONSTANT_PAIR("INTMAX", widest) \
    INTEGER_PAIR("INTPTR", word) INTEGER("PTRDIFF", word) INTEGER("SIZE", U##word) \
    PROPERTY("LONG", "MAX", long_max) PROPERTY("LONG", "WIDTH", long_width) \
    PROPERTY("SIZEOF", "LONG", pointer_size) PROPERTY("SIZEOF", "POINTER", pointer_size) \
    PROPERTY("SIZEOF", "SIZE_T", pointer_size) PROPERTY("SIZEOF", "PTRDIFF_T", pointer_size)

static const char model_64[] = DATA_MODEL(INT, LONG, LONG, "8", "0x7fffffffffffffffL", "64")
    DEFINE("__LP64__", "1") DEFINE("_LP64", "1");
static const char model_32[] = DATA_MODEL(INT, INT, LLONG, "4", "0x7fffffffL", "32");
static const char model_32_long[] = DATA_MODEL(LONG32, INT, LLONG, "4", "0x7fffffffL", "32");

#define WCHAR(type, min, size) INTEGER("WCHAR", type) PROPERTY("WCHAR", "MIN", min) PROPERTY("SIZEOF", "WCHAR_T", size)
static const char signed_wchar[] = WCHAR(INT, "(-__WCHAR_MAX__ - 1)", "4");
static const char long_wchar[] = WCHAR(LONG32, "(-__WCHAR_MAX__ - 1)", "4");
static const char unsigned_wchar[] = WCHAR(UINT, "0U", "4");
static const char short_wchar[] = WCHAR(USHORT, "0", "2");

// Floating formats: MANT_DIG, DIG, DECIMAL_DIG, MIN_EXP, MAX_EXP, MIN_10_EXP, MAX_10_EXP, MAX, MIN, EPSILON, DENORM_MIN.
#define BINARY16 "11", "3", "5", "(-13)", "16", "(-4)", "4", \
    "6.55040000000000000000000000000000000e+4", "6.10351562500000000000000000000000000e-5", \
    "9.76562500000000000000000000000000000e-4", "5.96046447753906250000000000000000000e-8"
#define BINARY32 "24", "6", "9", "(-125)", "128", "(-37)", "38", \
    "3.40282346638528859811704183484516925e+38", "1.17549435082228750796873653722224568e-38", \
    "1.19209289550781250000000000000000000e-7", "1.40129846432481707092372958328991613e-45"
#define BINARY64 "53", "15", "17", "(-1021)", "1024", "(-307)", "308", \
    "1.79769313486231570814527423731704357e+308", "2.22507385850720138309023271733240406e-308", \
    "2.22044604925031308084726333618164062e-16", "4.94065645841246544176568792868221372e-324"
#define EXTENDED80 "64", "18", "21", "(-16381)", "16384", "(-4931)", "4932", \
    "1.18973149535723176502126385303097021e+4932", "3.36210314311209350626267781732175260e-4932", \
    "1.08420217248550443400745280086994171e-19", "3.64519953188247460252840593361941982e-4951"
#define BINARY128 "113", "33", "36", "(-16381)", "16384", "(-4931)", "4932", \
    "1.18973149535723176508575932662800702e+4932", "3.36210314311209350626267781732175260e-4932", \
    "1.92592994438723585305597794258492732e-34", "6.47517511943802511092443895822764655e-4966"

// `before` and `after` surround the digits of a constant of the type.
#define FLOATING(...) FLOATING_(__VA_ARGS__)
#define FLOATING_(prefix, before, after, mant_dig, dig, decimal_dig, min_exp, max_exp, min_10_exp, max_10_exp, max, \
                  min, epsilon, denorm_min) \
    PROPERTY(prefix, "MANT_DIG", mant_dig) PROPERTY(prefix, "DIG", dig) PROPERTY(prefix, "DECIMAL_DIG", decimal_dig) \
    PROPERTY(prefix, "MIN_EXP", min_exp) PROPERTY(prefix, "MAX_EXP", max_exp) \
    PROPERTY(prefix, "MIN_10_EXP", min_10_exp) PROPERTY(prefix, "MAX_10_EXP", max_10_exp) \
    PROPERTY(prefix, "MAX", before max after) PROPERTY(prefix, "NORM_MAX", before max after) \
    PROPERTY(prefix, "MIN", before min after) PROPERTY(prefix, "EPSILON", before epsilon after) \
    PROPERTY(prefix, "DENORM_MIN", before denorm_min after) PROPERTY(prefix, "HAS_DENORM", "1") \
    PROPERTY(prefix, "HAS_INFINITY", "1") PROPERTY(prefix, "HAS_QUIET_NAN", "1") PROPERTY(prefix, "IS_IEC_60559", "2")
#define WIDE_FLOATING(format) \
    FLOATING("LDBL", "", "L", format) FLOATING("FLT64X", "", "F64x", format) \
    FLOATING("FLT128", "", "F128", BINARY128) FLOATING("FLT16", "", "F16", BINARY16)

static const char long_double_80[] = WIDE_FLOATING(EXTENDED80) DEFINE("__DECIMAL_DIG__", "21")
    PROPERTY("SIZEOF", "FLOAT80", "__SIZEOF_LONG_DOUBLE__") PROPERTY("SIZEOF", "FLOAT128", "16");
static const char long_double_128[] = WIDE_FLOATING(BINARY128) DEFINE("__DECIMAL_DIG__", "36");
static const char long_double_64[] = FLOATING("LDBL", "", "L", BINARY64) DEFINE("__DECIMAL_DIG__", "17");

#define LOCK_FREE(type) DEFINE("__GCC_ATOMIC_" type "_LOCK_FREE", "2")

static const char linux_system[] = DEFINE("__linux__", "1") DEFINE("__linux", "1") DEFINE("__gnu_linux__", "1")
    DEFINE("__unix__", "1") DEFINE("__unix", "1");

static const char common[] =
    DEFINE("__hone__", "1") DEFINE("__hone_version__", "\"" HONE_VERSION "\"")
    DEFINE("__GNUC__", "12") DEFINE("__GNUC_MINOR__", "2") DEFINE("__GNUC_PATCHLEVEL__", "0")
    DEFINE("__VERSION__", "\"12.2.0 (hone " HONE_VERSION ")\"")
    DEFINE("__GNUC_EXECUTION_CHARSET_NAME", "\"UTF-8\"") DEFINE("__GNUC_WIDE_EXECUTION_CHARSET_NAME", "\"UTF-32LE\"")
    DEFINE("__ELF__", "1")
    DEFINE("__USER_LABEL_PREFIX__", "") DEFINE("__REGISTER_PREFIX__", "") DEFINE("__PRAGMA_REDEFINE_EXTNAME", "1")
    DEFINE("__ORDER_LITTLE_ENDIAN__", "1234") DEFINE("__ORDER_BIG_ENDIAN__", "4321")
    DEFINE("__ORDER_PDP_ENDIAN__", "3412") DEFINE("__BYTE_ORDER__", "__ORDER_LITTLE_ENDIAN__")
    DEFINE("__FLOAT_WORD_ORDER__", "__ORDER_LITTLE_ENDIAN__")
    DEFINE("__ATOMIC_RELAXED", "0") DEFINE("__ATOMIC_CONSUME", "1") DEFINE("__ATOMIC_ACQUIRE", "2")
    DEFINE("__ATOMIC_RELEASE", "3") DEFINE("__ATOMIC_ACQ_REL", "4") DEFINE("__ATOMIC_SEQ_CST", "5")
    DEFINE("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1", "1") DEFINE("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2", "1")
    DEFINE("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4", "1") DEFINE("__GCC_ASM_FLAG_OUTPUTS__", "1")
    LOCK_FREE("BOOL") LOCK_FREE("CHAR") LOCK_FREE("CHAR16_T") LOCK_FREE("CHAR32_T") LOCK_FREE("WCHAR_T")
    LOCK_FREE("SHORT") LOCK_FREE("INT") LOCK_FREE("LONG") LOCK_FREE("POINTER")
    DEFINE("__GCC_ATOMIC_TEST_AND_SET_TRUEVAL", "1")
    DEFINE("__CHAR_BIT__", "8") PROPERTY("SCHAR", "MAX", "0x7f") PROPERTY("SCHAR", "WIDTH", "8")
    PROPERTY("SHRT", "MAX", "0x7fff") PROPERTY("SHRT", "WIDTH", "16")
    PROPERTY("INT", "MAX", "0x7fffffff") PROPERTY("INT", "WIDTH", "32")
    PROPERTY("LONG_LONG", "MAX", "0x7fffffffffffffffLL") PROPERTY("LONG_LONG", "WIDTH", "64")
    PROPERTY("SIZEOF", "SHORT", "2") PROPERTY("SIZEOF", "INT", "4") PROPERTY("SIZEOF", "LONG_LONG", "8")
    PROPERTY("SIZEOF", "FLOAT", "4") PROPERTY("SIZEOF", "DOUBLE", "8") PROPERTY("SIZEOF", "WINT_T", "4")
    INTEGER("WINT", UINT) PROPERTY("WINT", "MIN", "0U")
    INTEGER("SIG_ATOMIC", INT) PROPERTY("SIG_ATOMIC", "MIN", "(-__SIG_ATOMIC_MAX__ - 1)")
    PROPERTY("CHAR16", "TYPE", "short unsigned int") PROPERTY("CHAR32", "TYPE", "unsigned int")
    PROPERTY("FLT", "RADIX", "2") PROPERTY("FLT", "EVAL_METHOD", "0") PROPERTY("FLT", "EVAL_METHOD_TS_18661_3", "0")
    FLOATING("FLT", "", "F", BINARY32) FLOATING("DBL", "((double)", "L)", BINARY64)
    FLOATING("FLT32", "", "F32", BINARY32) FLOATING("FLT64", "", "F64", BINARY64)
    FLOATING("FLT32X", "", "F32x", BINARY64);
// clang-format on

static void define_if(Buffer *output, bool condition, const char *name) {
    if (!condition)
        return;
    buffer_add_string(output, "#define ");
    buffer_add_string(output, name);
    buffer_add_string(output, " 1\n");
}

static void define_number(Buffer *output, const char *name, unsigned value) {
    buffer_format(output, "#define %s %u\n", name, value);
}

static void define_standard(const Options *options, Buffer *output) {
    static const char *const versions[] = {
        [STD_C94] = "199409L", [STD_C99] = "199901L", [STD_C11] = "201112L",
        [STD_C17] = "201710L", [STD_C23] = "202311L",
    };
    define_if(output, true, "__STDC__");
    define_number(output, "__STDC_HOSTED__", options->hosted);
    define_if(output, options->preprocess.assembly, "__ASSEMBLER__");
    if (options->preprocess.assembly)
        return;
    if (versions[options->standard])
        buffer_format(output, DEFINE("__STDC_VERSION__", "%s"), versions[options->standard]);
    if (options->standard >= (options->gnu ? STD_C99 : STD_C11))
        buffer_add_string(output, DEFINE("__STDC_UTF_16__", "1") DEFINE("__STDC_UTF_32__", "1"));
    buffer_add_string(output, DEFINE("__STDC_EMBED_NOT_FOUND__", "0") DEFINE("__STDC_EMBED_FOUND__", "1")
                                  DEFINE("__STDC_EMBED_EMPTY__", "2"));
}

static void define_layout(const Context *context, Buffer *output) {
    const DataLayout *layout = &context->target->layout;
    buffer_add_string(output, layout->pointer_size == 8 ? model_64 : layout->int32_is_long ? model_32_long : model_32);
    define_number(output, "__GCC_ATOMIC_LLONG_LOCK_FREE", layout->largest_atomic >= 8 ? 2 : 1);
    buffer_add_string(output, context->options.short_wchar ? short_wchar
                              : layout->wchar_is_long      ? long_wchar
                              : layout->wchar_is_signed    ? signed_wchar
                                                           : unsigned_wchar);
    buffer_add_string(output, layout->long_double == IR_F80    ? long_double_80
                              : layout->long_double == IR_F128 ? long_double_128
                                                               : long_double_64);
    define_number(output, "__SIZEOF_LONG_DOUBLE__", layout->long_double_size);
    define_number(output, "__BIGGEST_ALIGNMENT__", layout->biggest_alignment);
    buffer_add_string(output, layout->has_int128 ? DEFINE("__SIZEOF_INT128__", "16")
                                                       DEFINE("__BITINT_MAXWIDTH__", "128")
                                                 : DEFINE("__BITINT_MAXWIDTH__", "64"));
    define_if(output, char_is_unsigned(layout, &context->options), "__CHAR_UNSIGNED__");
}

static void define_floating_options(const Options *options, Buffer *output) {
    const CodeOptions *code = &options->code;
    bool is_ieee = !code->finite_math && code->signed_zeros && !code->associative_math && !code->reciprocal_math;
    define_number(output, "__GCC_IEC_559", is_ieee ? 2 : 0);
    define_number(output, "__GCC_IEC_559_COMPLEX", is_ieee && !code->limited_complex_range ? 2 : 0);
    define_number(output, "__FINITE_MATH_ONLY__", code->finite_math);
    define_if(output, options->fast_math, "__FAST_MATH__");
    define_if(output, !code->math_errno, "__NO_MATH_ERRNO__");
    define_if(output, !code->signed_zeros, "__NO_SIGNED_ZEROS__");
    define_if(output, !code->trapping_math, "__NO_TRAPPING_MATH__");
    define_if(output, code->associative_math, "__ASSOCIATIVE_MATH__");
    define_if(output, code->reciprocal_math, "__RECIPROCAL_MATH__");
    define_if(output, code->rounding_math, "__ROUNDING_MATH__");
    define_if(output, code->signaling_nans, "__SUPPORT_SNAN__");
}

static void define_options(const Options *options, Buffer *output) {
    static const char *const protectors[] = {
        [PROTECT_NONE] = "",
        [PROTECT_ARRAYS] = DEFINE("__SSP__", "1"),
        [PROTECT_ALL] = DEFINE("__SSP_ALL__", "2"),
        [PROTECT_STRONG] = DEFINE("__SSP_STRONG__", "3"),
        [PROTECT_EXPLICIT] = DEFINE("__SSP_EXPLICIT__", "4"),
    };
    const CodeOptions *code = &options->code;
    define_if(output, !options->gnu, "__STRICT_ANSI__");
    bool gnu_inline = options->gnu89_inline || options->standard < STD_C99;
    define_if(output, true, gnu_inline ? "__GNUC_GNU_INLINE__" : "__GNUC_STDC_INLINE__");
    define_if(output, code->level > 0, "__OPTIMIZE__");
    define_if(output, code->goal == GOAL_SIZE, "__OPTIMIZE_SIZE__");
    define_if(output, code->level == 0 || !code->inline_functions, "__NO_INLINE__");
    define_if(output, options->exceptions, "__EXCEPTIONS");
    define_if(output, options->pthread, "_REENTRANT");
    define_if(output, options->unwind_tables, "__GCC_HAVE_DWARF2_CFI_ASM");
    buffer_add_string(output, protectors[code->stack_protector]);
    if (options->pic_level) {
        define_number(output, "__PIC__", options->pic_level);
        define_number(output, "__pic__", options->pic_level);
    }
    if (options->pic_level && options->pie) {
        define_number(output, "__PIE__", options->pic_level);
        define_number(output, "__pie__", options->pic_level);
    }
}

void write_predefined_macros(Context *context, Buffer *output) {
    define_standard(&context->options, output);
    if (!context->options.preprocess.predefined_macros)
        return;
    buffer_add_string(output, common);
    if (!context->target->is_bare) {
        buffer_add_string(output, linux_system);
        buffer_add_string(output, context->options.gnu ? DEFINE("linux", "1") DEFINE("unix", "1") : "");
    }
    define_layout(context, output);
    define_floating_options(&context->options, output);
    define_options(&context->options, output);
    context->target->define_macros(&context->options, output);
}
