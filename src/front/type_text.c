// Writes types as C declares them: the innermost type, what stands left of the name, the name, and what stands right.
#include <inttypes.h>

#include "front/type.h"
#include "support/context.h"
#include "support/names.h"

typedef struct {
    Buffer *out;
    bool expands_typedefs;
} TypePrinter;

static const char *const basic_names[TYPE_FUNCTION] = {
    [TYPE_ERROR] = "<error>",
    [TYPE_VOID] = "void",
    [TYPE_BOOL] = "_Bool",
    [TYPE_CHAR] = "char",
    [TYPE_SIGNED_CHAR] = "signed char",
    [TYPE_UNSIGNED_CHAR] = "unsigned char",
    [TYPE_SHORT] = "short",
    [TYPE_UNSIGNED_SHORT] = "unsigned short",
    [TYPE_INT] = "int",
    [TYPE_UNSIGNED] = "unsigned int",
    [TYPE_LONG] = "long",
    [TYPE_UNSIGNED_LONG] = "unsigned long",
    [TYPE_LONG_LONG] = "long long",
    [TYPE_UNSIGNED_LONG_LONG] = "unsigned long long",
    [TYPE_INT128] = "__int128",
    [TYPE_UNSIGNED_INT128] = "unsigned __int128",
    [TYPE_ENUM] = "enum",
    [TYPE_FLOAT16] = "_Float16",
    [TYPE_FLOAT] = "float",
    [TYPE_FLOAT32] = "_Float32",
    [TYPE_FLOAT32X] = "_Float32x",
    [TYPE_DOUBLE] = "double",
    [TYPE_FLOAT64] = "_Float64",
    [TYPE_FLOAT64X] = "_Float64x",
    [TYPE_LONG_DOUBLE] = "long double",
    [TYPE_FLOAT128] = "_Float128",
    [TYPE_NULLPTR] = "nullptr_t",
    [TYPE_STRUCT] = "struct",
    [TYPE_UNION] = "union",
};

static void print_declaration(const TypePrinter *printer, const Type *type, const char *name);

static bool is_tagged(const Type *type) {
    return is_record(type) || type->kind == TYPE_ENUM;
}

// A structure with no tag is best known by its typedef name.
static bool shows_typedef(const TypePrinter *printer, const Type *type) {
    return type->typedef_name && (!printer->expands_typedefs || (is_tagged(type) && !type->record->tag));
}

static bool is_derived(const TypePrinter *printer, const Type *type) {
    return (is_pointer(type) || is_array(type) || is_function(type)) && !shows_typedef(printer, type);
}

static bool needs_parentheses(const TypePrinter *printer, const Type *type) {
    return is_pointer(type) && !is_pointer(type->base) && is_derived(printer, type->base);
}

static void separate(Buffer *out) {
    if (out->size && !strchr("*(' ", out->bytes[out->size - 1]))
        buffer_add_byte(out, ' ');
}

static void print_word(Buffer *out, const char *word) {
    separate(out);
    buffer_add_string(out, word);
}

static void print_qualifiers(Buffer *out, unsigned qualifiers) {
    static const char *const names[] = {"const", "volatile", "restrict", "_Atomic"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (qualifiers >> i & 1)
            print_word(out, names[i]);
}

static void print_specifiers(const TypePrinter *printer, const Type *type) {
    Buffer *out = printer->out;
    print_qualifiers(out, type->qualifiers);
    separate(out);
    if (shows_typedef(printer, type)) {
        buffer_add_string(out, type->typedef_name->text);
    } else if (is_tagged(type)) {
        buffer_format(out, "%s %s", basic_names[type->kind], type->record->tag ? type->record->tag->text : "<unnamed>");
    } else if (type->kind == TYPE_BIT_INT) {
        buffer_format(out, type->is_bit_field_type ? "%slong:%u" : "%s_BitInt(%u)",
                      type->is_unsigned ? "unsigned " : "", type->bits);
    } else if (is_complex(type)) {
        buffer_format(out, "_Complex %s", basic_names[type->base->kind]);
    } else if (is_vector(type)) {
        print_specifiers(printer, type->base);
        buffer_format(out, " __attribute__((vector_size(%" PRIu64 ")))", type->size);
    } else {
        buffer_add_string(out, basic_names[type->kind]);
    }
}

static void print_left(const TypePrinter *printer, const Type *type) {
    if (!is_derived(printer, type)) {
        print_specifiers(printer, type);
        return;
    }
    print_left(printer, type->base);
    if (is_pointer(type)) {
        print_word(printer->out, needs_parentheses(printer, type) ? "(*" : "*");
        print_qualifiers(printer->out, type->qualifiers);
    }
}

static void print_parameters(const TypePrinter *printer, const Signature *signature) {
    Buffer *out = printer->out;
    buffer_add_byte(out, '(');
    for (uint32_t i = 0; signature->has_prototype && i < signature->parameter_count; i++) {
        buffer_add_string(out, i ? ", " : "");
        print_declaration(printer, signature->parameters[i], "");
    }
    if (signature->is_variadic)
        buffer_add_string(out, signature->parameter_count ? ", ..." : "...");
    else if (signature->has_prototype && !signature->parameter_count)
        buffer_add_string(out, "void");
    buffer_add_byte(out, ')');
}

static void print_right(const TypePrinter *printer, const Type *type) {
    for (; is_derived(printer, type); type = type->base) {
        if (needs_parentheses(printer, type))
            buffer_add_byte(printer->out, ')');
        else if (is_function(type))
            print_parameters(printer, &type->signature);
        else if (is_array(type) && type->is_complete && (type->length || !type->has_variable_size))
            buffer_format(printer->out, "[%" PRIu64 "]", type->length);
        else if (is_array(type))
            buffer_add_string(printer->out, type->is_complete ? "[*]" : "[]");
    }
}

static void print_declaration(const TypePrinter *printer, const Type *type, const char *name) {
    print_left(printer, type);
    if (*name || (is_function(type) && is_derived(printer, type)))
        print_word(printer->out, name);
    print_right(printer, type);
}

void print_type(Buffer *out, const Type *type, const char *name) {
    print_declaration(&(TypePrinter){.out = out}, type, name);
}

const char *quote_type(Context *context, const Type *type) {
    Buffer written = {.heap = &context->heap}, expanded = {.heap = &context->heap};
    print_type(&written, type, "");
    print_declaration(&(TypePrinter){&expanded, true}, type, "");
    const char *text = strcmp(buffer_string(&written), buffer_string(&expanded))
                           ? arena_format(&context->arena, "'%s' (aka '%s')", written.bytes, expanded.bytes)
                           : arena_format(&context->arena, "'%s'", written.bytes);
    buffer_free(&written);
    buffer_free(&expanded);
    return text;
}
