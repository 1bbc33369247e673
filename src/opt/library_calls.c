// Calls of the C library whose arguments are partly known: strlen("abc") is 3, printf("hi\n") is puts("hi"), and a
// checked copy that is sure to fit is a plain one.
#include "opt/library_calls.h"

#include "ir/evaluate.h"
#include "opt/constant_data.h"
#include "support/elementary.h"
#include "support/names.h"

// Comparisons of longer constants are left to the library.
enum { LONGEST_COMPARED = 256 };

typedef struct LibraryFunction LibraryFunction;

typedef struct {
    Optimizer *optimizer;
    IrBuilder *builder;
    IrFunction *function;
    const LibraryFunction *row;
    Value value;
    IrType type;
    const Value *arguments;
    uint32_t count;
} Call;

// What a rule returns when it has replaced a call whose result is unused.
#define NO_RESULT UINT32_MAX

struct LibraryFunction {
    const char *name;
    const char *shape; // The result, then the fixed parameters: `p` a pointer, `z` a size, `i` an int.
    Value (*simplify)(const Call *call);
    const char *plain; // What a checked function does when its check is sure to pass.
    uint8_t index;     // Of the argument that the rule turns on.
};

static const char *string_argument(const Call *call, uint32_t index) {
    return read_constant_string(call->function, call->arguments[index]);
}

static bool size_argument(const Call *call, uint32_t index, uint64_t *size) {
    int64_t number = 0;
    bool is_constant = ir_get_int(call->function, call->arguments[index], &number);
    *size = (uint64_t)number & low_mask(ir_type_bits(call->function->module->size_type));
    return is_constant;
}

static Value size_value(const Call *call, uint64_t size) {
    return ir_int(call->function, call->function->module->size_type, (int64_t)size);
}

// Not if the unit gives the name a meaning of its own, or is the library itself.
static bool may_call(const Call *call, const char *name) {
    const IrSymbol *symbol = intern_string(call->optimizer->context, name)->symbol;
    return !strings_contain(&call->optimizer->context->options.disabled_builtins, name) &&
           (!symbol || (symbol->kind == IR_FUNCTION && (!symbol->is_defined || symbol->linkage == IR_INLINE_ONLY)));
}

// The new call must not be taken for one of a header's inline wrapper of that name, which may have made this one.
static Value call_library(const Call *call, const char *name, IrType type, const Value *arguments, uint32_t count) {
    Value result = ir_call_runtime(call->builder, name, type, arguments, count);
    ir_instr(call->function, result)->flags |= IR_STANDARD | IR_NO_INLINE;
    return result;
}

static Value simplify_strlen(const Call *call) {
    const char *text = string_argument(call, 0);
    return text ? size_value(call, strlen(text)) : NO_VALUE;
}

static Value sign_of(const Call *call, int difference) {
    return ir_int(call->function, call->type, (difference > 0) - (difference < 0));
}

static Value first_byte_difference(const Call *call) {
    Value bytes[2];
    for (unsigned i = 0; i < 2; i++)
        bytes[i] =
            ir_resize(call->builder, call->type, ir_load(call->builder, IR_I8, call->arguments[i], 0, 0, 0), false);
    return ir_binary(call->builder, IR_SUB, bytes[0], bytes[1]);
}

// strcmp and strncmp.
static Value simplify_string_comparison(const Call *call) {
    uint64_t limit = UINT64_MAX;
    if (call->count > 2 && !size_argument(call, 2, &limit))
        return NO_VALUE;
    const char *left = string_argument(call, 0);
    const char *right = string_argument(call, 1);
    if (limit == 0 || call->arguments[0] == call->arguments[1])
        return sign_of(call, 0);
    if (left && right)
        return sign_of(call, limit > strlen(left) ? strcmp(left, right) : strncmp(left, right, limit));
    return limit == 1 || (left && !*left) || (right && !*right) ? first_byte_difference(call) : NO_VALUE;
}

// The first `size` bytes as a little-endian integer, from as few loads as touch no others.
static Value load_bytes(IrBuilder *builder, IrType type, Value address, unsigned size) {
    Value word = ir_int(builder->function, type, 0);
    for (unsigned done = 0, piece; done < size; done += piece) {
        piece = 1u << floor_log2(size - done);
        Value loaded = ir_resize(builder, type, ir_load(builder, ir_integer_type(piece), address, done, 0, 0), false);
        word = ir_binary(builder, IR_OR, word, ir_binary_int(builder, IR_SHL, loaded, 8 * (int64_t)done));
    }
    return word;
}

// Of two words in memory order, the one with the greater first differing byte is greater once its bytes are swapped.
static Value compare_words(const Call *call, unsigned size) {
    IrBuilder *builder = call->builder;
    IrType type = ir_integer_type(2u << floor_log2(size - 1));
    Value words[2];
    for (unsigned i = 0; i < 2; i++)
        words[i] = ir_unary(builder, IR_BSWAP, load_bytes(builder, type, call->arguments[i], size));
    Value is_greater = ir_compare(builder, IR_UGT, words[0], words[1]);
    return ir_binary(builder, IR_SUB, is_greater, ir_compare(builder, IR_ULT, words[0], words[1]));
}

static Value simplify_memcmp(const Call *call) {
    uint8_t left[LONGEST_COMPARED];
    uint8_t right[LONGEST_COMPARED];
    uint64_t size;
    if (!size_argument(call, 2, &size) || size > LONGEST_COMPARED)
        return NO_VALUE;
    if (size == 0 || (read_constant_bytes(call->function, call->arguments[0], size, left) &&
                      read_constant_bytes(call->function, call->arguments[1], size, right)))
        return sign_of(call, size ? memcmp(left, right, size) : 0);
    if (size > ir_type_size(call->function->module->size_type) ||
        (opt_for_size(call->optimizer) && !is_power_of_two(size)))
        return NO_VALUE;
    return size == 1 ? first_byte_difference(call) : compare_words(call, (unsigned)size);
}

// strchr and strrchr.
static Value simplify_search(const Call *call) {
    const char *text = string_argument(call, 0);
    int64_t wanted;
    if (!text || !ir_get_int(call->function, call->arguments[1], &wanted))
        return NO_VALUE;
    const char *found = call->row->index ? strrchr(text, (char)wanted) : strchr(text, (char)wanted);
    return found ? ir_binary_int(call->builder, IR_PTRADD, call->arguments[0], found - text)
                 : ir_int(call->function, call->type, 0);
}

static Value simplify_memcpy(const Call *call) {
    ir_copy(call->builder, call->arguments[0], call->arguments[1], call->arguments[2], 0);
    return call->arguments[0];
}

static Value simplify_memset(const Call *call) {
    Value byte = ir_convert(call->builder, IR_TRUNC, IR_I8, call->arguments[1]);
    ir_fill(call->builder, call->arguments[0], byte, call->arguments[2], 0);
    return call->arguments[0];
}

// A word is read before it is written, so it may overlap itself.
static Value simplify_memmove(const Call *call) {
    uint64_t size;
    if (!size_argument(call, 2, &size) || (size & (size - 1)) || size > ir_type_size(call->function->module->size_type))
        return NO_VALUE;
    if (size) {
        Value word = ir_load(call->builder, ir_integer_type(size), call->arguments[1], 0, 0, 0);
        ir_store(call->builder, call->arguments[0], 0, word, 0, 0);
    }
    return call->arguments[0];
}

// strcpy and stpcpy.
static Value simplify_string_copy(const Call *call) {
    const char *text = string_argument(call, 1);
    if (!text)
        return NO_VALUE;
    ir_copy(call->builder, call->arguments[0], call->arguments[1], size_value(call, strlen(text) + 1), 0);
    return ir_binary_int(call->builder, IR_PTRADD, call->arguments[0], call->row->index ? (int64_t)strlen(text) : 0);
}

// The last argument is the room at the destination. `index` names the size written, or is 0 if a string is copied.
static Value simplify_checked(const Call *call) {
    const char *text = call->row->index || call->count != 3 ? NULL : string_argument(call, 1);
    uint64_t room;
    uint64_t needed = text && strstr(call->row->plain, "cpy") ? strlen(text) + 1 : UINT64_MAX;
    if (call->row->index && !size_argument(call, call->row->index, &needed))
        needed = UINT64_MAX;
    bool is_unlimited = ir_is_int(call->function, call->arguments[call->count - 1], -1);
    if (!is_unlimited && (!size_argument(call, call->count - 1, &room) || needed > room))
        return NO_VALUE;
    if (strcmp(call->row->plain, "memcpy") == 0)
        return simplify_memcpy(call);
    if (strcmp(call->row->plain, "memset") == 0)
        return simplify_memset(call);
    if (!may_call(call, call->row->plain))
        return NO_VALUE;
    return call_library(call, call->row->plain, call->type, call->arguments, call->count - 1);
}

// The functions that stand in for printf return other values.
static bool result_is_unused(const Call *call) {
    return ir_instr(call->function, call->value)->flags & IR_RESULT_UNUSED;
}

// Calls `to_stdout` with the argument or, for a function that takes a stream, `to_stream` with both.
static Value print_with(const Call *call, const char *to_stdout, const char *to_stream, Value argument) {
    bool has_stream = call->row->plain != NULL;
    const char *name = has_stream ? to_stream : to_stdout;
    if (!name || !may_call(call, name))
        return NO_VALUE;
    call_library(call, name, IR_I32, (Value[]){argument, call->arguments[0]}, 1 + has_stream);
    return NO_RESULT;
}

static Value print_text(const Call *call, const char *text, Value address) {
    size_t length = strlen(text);
    if (length <= 1)
        return length ? print_with(call, "putchar", "fputc", ir_int(call->function, IR_I32, (unsigned char)*text))
                      : NO_RESULT;
    if (call->row->plain || text[length - 1] != '\n')
        return print_with(call, NULL, "fputs", address);
    const char *line = arena_string(call->optimizer->scratch, text, length - 1);
    return print_with(call, "puts", NULL,
                      ir_global(call->function, ir_literal(call->function->module, line, length, 1), 0));
}

// The format is argument `index`. A function that takes a stream first has a `plain` name.
static Value simplify_vprintf(const Call *call) {
    const char *format = string_argument(call, call->row->index);
    if (!format || strchr(format, '%') || !result_is_unused(call))
        return NO_VALUE;
    return print_text(call, format, call->arguments[call->row->index]);
}

static Value simplify_printf(const Call *call) {
    const char *format = string_argument(call, call->row->index);
    if (!format || call->count != call->row->index + 2u || !result_is_unused(call))
        return simplify_vprintf(call);
    Value last = call->arguments[call->count - 1];
    IrType type = ir_type_of(call->function, last);
    if (strcmp(format, "%s\n") == 0 && ir_is_pointer(type))
        return print_with(call, "puts", NULL, last);
    if (strcmp(format, "%c") == 0 && type == IR_I32)
        return print_with(call, "putchar", "fputc", last);
    if (strcmp(format, "%s") != 0 || !ir_is_pointer(type))
        return NO_VALUE;
    const char *text = string_argument(call, call->count - 1);
    return text ? print_text(call, text, last) : print_with(call, NULL, "fputs", last);
}

// Whether `name` is `stem` with the suffix that the library has for the type.
static bool is_named_for(const char *name, const char *stem, IrType type) {
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && strcmp(name + length, type == IR_F64   ? ""
                                                                     : type == IR_F32 ? "f"
                                                                                      : "l") == 0;
}

static Value evaluate_math(const Call *call, const char *name) {
    if (!ir_is_float(call->type) || call->count < 1 || call->count > 2 || call->function->options.rounding_math)
        return NO_VALUE;
    const IrInstr *a = ir_instr(call->function, ir_resolve(call->function, call->arguments[0]));
    const IrInstr *b = ir_instr(call->function, ir_resolve(call->function, call->arguments[call->count - 1]));
    if (a->op != IR_CONST || b->op != IR_CONST || a->type != call->type || b->type != call->type)
        return NO_VALUE;
    Wide result;
    for (Elementary each = 0; each < ELEMENTARY_COUNT; each++)
        if (is_named_for(name, elementary_names[each], call->type) &&
            (each >= ELEMENTARY_ATAN2) == (call->count == 2) &&
            evaluate_elementary(each, ir_float_format(call->type), a->bits, b->bits, &result))
            return ir_const(call->function, call->type, result);
    return NO_VALUE;
}

static const LibraryFunction library[] = {
    {"strlen", "zp", simplify_strlen, NULL, 0},
    {"strcmp", "ipp", simplify_string_comparison, NULL, 0},
    {"strncmp", "ippz", simplify_string_comparison, NULL, 0},
    {"memcmp", "ippz", simplify_memcmp, NULL, 0},
    {"strchr", "ppi", simplify_search, NULL, 0},
    {"strrchr", "ppi", simplify_search, NULL, 1},
    {"memcpy", "pppz", simplify_memcpy, NULL, 0},
    {"memset", "ppiz", simplify_memset, NULL, 0},
    {"memmove", "pppz", simplify_memmove, NULL, 0},
    {"strcpy", "ppp", simplify_string_copy, NULL, 0},
    {"stpcpy", "ppp", simplify_string_copy, NULL, 1},
    {"printf", "ip", simplify_printf, NULL, 0},
    {"__printf_chk", "iip", simplify_printf, NULL, 1},
    {"fprintf", "ipp", simplify_printf, "fputs", 1},
    {"__fprintf_chk", "ipip", simplify_printf, "fputs", 2},
    {"vprintf", "ipp", simplify_vprintf, NULL, 0},
    {"__vprintf_chk", "iipp", simplify_vprintf, NULL, 1},
    {"vfprintf", "ippp", simplify_vprintf, "fputs", 1},
    {"__vfprintf_chk", "ipipp", simplify_vprintf, "fputs", 2},
    {"__memcpy_chk", "pppzz", simplify_checked, "memcpy", 2},
    {"__memmove_chk", "pppzz", simplify_checked, "memmove", 2},
    {"__mempcpy_chk", "pppzz", simplify_checked, "mempcpy", 2},
    {"__memset_chk", "ppizz", simplify_checked, "memset", 2},
    {"__strncpy_chk", "pppzz", simplify_checked, "strncpy", 2},
    {"__stpncpy_chk", "pppzz", simplify_checked, "stpncpy", 2},
    {"__strcpy_chk", "pppz", simplify_checked, "strcpy", 0},
    {"__stpcpy_chk", "pppz", simplify_checked, "stpcpy", 0},
    {"__strcat_chk", "pppz", simplify_checked, "strcat", 0},
    {"__strncat_chk", "pppzz", simplify_checked, "strncat", 0},
};

static const LibraryFunction *find_row(Optimizer *optimizer, const IrSymbol *callee) {
    uint8_t *known = &opt_facts(optimizer, callee)->library_function;
    while (!*known || (*known <= COUNT_OF(library) && strcmp(library[*known - 1].name, callee->name->text) != 0))
        (*known)++;
    return *known <= COUNT_OF(library) ? &library[*known - 1] : NULL;
}

static bool has_shape(const Call *call) {
    const IrModule *module = call->function->module;
    const char *shape = call->row->shape;
    size_t fixed = strlen(shape) - 1;
    if (call->count < fixed || (call->count > fixed && call->row->simplify != simplify_printf))
        return false;
    for (size_t i = 0; i <= fixed; i++) {
        IrType wanted = shape[i] == 'p' ? module->pointer_type : shape[i] == 'z' ? module->size_type : IR_I32;
        if (wanted != (i ? ir_type_of(call->function, call->arguments[i - 1]) : call->type))
            return false;
    }
    return true;
}

bool simplify_library_call(Optimizer *optimizer, IrBuilder *builder, Value value) {
    IrFunction *function = optimizer->function;
    const IrInstr *instr = ir_instr(function, value);
    const IrSymbol *callee = ir_callee(function, instr);
    if (!callee || (instr->flags & IR_FORWARDS_VARIADICS) ||
        (callee == function->symbol && callee->linkage != IR_INLINE_ONLY))
        return false;
    // A header's checking wrapper has to be inlined, not skipped.
    if ((callee->traits & IR_ALWAYS_INLINE) && !(instr->flags & IR_NO_INLINE))
        return false;
    Call call = {optimizer, builder,     function,        find_row(optimizer, callee),
                 value,     instr->type, instr->list + 1, instr->count - 1};
    Value result = call.row && has_shape(&call) ? call.row->simplify(&call) : evaluate_math(&call, callee->name->text);
    if (!result)
        return false;
    opt_remark(optimizer, REMARK_OPTIMIZED, value, "replaced the call of %s by cheaper code", callee->name->text);
    ir_replace(function, value, result == NO_RESULT ? ir_undef(function, call.type) : result);
    return true;
}
