// Checks calls of builtins against their rows, and turns them into constants, ordinary calls or EXPR_BUILTIN nodes.
#include "front/builtin_table.h"

#include "ir/ops.h"
#include "support/names.h"
#include "support/sources.h"
#include "target/target.h"

typedef struct {
    Parser *parser;
    Expr *call;
    const Decl *decl;
    const BuiltinRow *row;
    Type *family_type; // T
    Expr *destination; // Where the result is to be stored, if it is not returned.
} Check;

static Expr *reject(const Check *check, const Expr *argument, const char *requirement) {
    underline(check->parser, argument);
    report(check->parser, argument->location, "this argument of '%s' must be %s", check->decl->name->text, requirement);
    return new_error(check->parser, argument->location);
}

static Expr *require(const Check *check, Expr *argument, bool is_met, const char *requirement) {
    return is_met || is_error(argument) ? argument : reject(check, argument, requirement);
}

// ---- Generic functions ----

static bool points_to_object(const Type *type) {
    return is_pointer(type) && type->base->is_complete && !is_function(type->base) && !is_void(type->base) &&
           type->base->size;
}

// The first argument of an atomic function, which sets T.
static Expr *check_atomic_object(Check *check, char letter, Expr *pointer) {
    Parser *parser = check->parser;
    if (letter == 'B')
        check->family_type = basic_type(parser, TYPE_UNSIGNED_CHAR);
    if (check->family_type && is_pointer(pointer->type))
        return convert(parser, pointer, pointer_to(&parser->types, check->family_type));
    if (!points_to_object(pointer->type))
        return require(check, pointer, false, "a pointer to a complete object");
    Type *type = check->family_type = pointer->type->base->plain;
    if (letter == 'O')
        return pointer;
    bool computes = check->row->op == BUILTIN_ATOMIC_UPDATE_FETCH ||
                    (check->row->op == BUILTIN_ATOMIC_FETCH_UPDATE && check->row->detail != IR_UPDATE_EXCHANGE);
    bool is_fit = is_pointer(type) || (is_integer(type) && !(computes && is_boolean(type)));
    return require(check, pointer, is_fit, "a pointer to an integer or to a pointer");
}

// A pointer to a buffer for an atomic function; gives the buffer.
static Expr *check_atomic_buffer(const Check *check, Expr *pointer) {
    Parser *parser = check->parser;
    Type *type = check->family_type;
    bool is_fit =
        is_pointer(pointer->type) && (is_void(pointer->type->base) || pointer->type->base->size == type->size);
    if (!is_fit)
        return require(check, pointer, false, "a pointer to an object of the same size as the atomic one");
    return build_dereference(parser, convert(parser, pointer, pointer_to(&parser->types, type)), pointer->location);
}

Expr *va_list_address(Parser *parser, Expr *list, const char *user) {
    Type *type = parser->types.va_list;
    Expr *address = is_array(type) ? value_of(parser, list) : build_address(parser, list, list->location);
    if (is_error(address) || (is_pointer(address->type) &&
                              unqualified_types_compatible(address->type->base, is_array(type) ? type->base : type)))
        return address;
    underline(parser, list);
    report(parser, list->location, "this argument of '%s' must be a 'va_list'", user);
    return new_error(parser, list->location);
}

static Expr *check_constant(const Check *check, Expr *argument) {
    Wide value;
    if (!is_integer(argument->type) || !evaluate_integer(check->parser->context, argument, &value))
        return require(check, argument, false, "an integer constant");
    return new_integer(check->parser, basic_type(check->parser, TYPE_LONG_LONG), value, argument->location);
}

static bool can_take_result(const Type *type) {
    return is_integer(type) && type->kind != TYPE_BOOL && type->kind != TYPE_ENUM &&
           !(type->qualifiers & QUALIFIER_CONST);
}

// Reads one parameter from the signature, and returns the argument as that asks.
static Expr *check_argument(Check *check, const char **signature, Expr *written) {
    Parser *parser = check->parser;
    char letter = *(*signature)++;
    if (letter == 'A')
        return va_list_address(parser, written, check->decl->name->text);
    Expr *value = value_of(parser, written);
    const Type *type = value->type;
    switch (letter) {
    case 'x':
        return value;
    case 'r':
        return require(check, value, is_floating(type), "a floating-point number");
    case 'y':
        return require(check, value, is_real(type), "a real number");
    case 'n':
        return require(check, value, is_integer(type), "an integer");
    case 'k':
        return check_constant(check, value);
    case 'N':
        return require(check, value, is_pointer(type) && can_take_result(type->base),
                       "a pointer to a modifiable integer");
    case 'X':
        return require(check, value, is_vector(type), "a vector");
    case 'O':
    case 'I':
    case 'B':
        return check_atomic_object(check, letter, value);
    case 'R':
        value = check_atomic_buffer(check, value);
        return is_error(value) ? value : build_address(parser, value, value->location);
    case 'V':
        return check_atomic_buffer(check, value);
    case 'D':
        return check->destination = check_atomic_buffer(check, value);
    case 'T':
        // An atomic pointer is moved by a count of bytes, and gcc lets the two kinds mix elsewhere too.
        if ((is_integer(type) && is_pointer(check->family_type)) ||
            (is_pointer(type) && is_integer(check->family_type)))
            return convert(parser, value, check->family_type);
        return convert_for(parser, FOR_ARGUMENT, value, check->family_type);
    default:
        --*signature;
        return convert_for(parser, FOR_ARGUMENT, value, read_builtin_type(parser, signature, NULL));
    }
}

static Expr *supplied_argument(const Check *check, char digit) {
    Expr *number = new_int(check->parser, digit - '0', check->call->location);
    return digit <= '1' ? convert(check->parser, number, check->family_type) : number;
}

static bool report_count(const Check *check, const char *problem) {
    report(check->parser, check->call->location, "%s arguments to function '%s'", problem, check->decl->name->text);
    return false;
}

static bool check_generic_arguments(Check *check) {
    Expr *call = check->call;
    const char *signature = check->row->signature + 1;
    Expr **written = call->arguments;
    Expr **end = written + call->argument_count;
    call->arguments = NEW_UNSET_ARRAY(check->parser->tree, Expr *, call->argument_count + strlen(signature));
    call->argument_count = 0;
    while (*signature && *signature != '.' && (*signature != '[' || written < end)) {
        // Once one may be left out, so may the rest.
        bool is_optional = memchr(check->row->signature, '[', (size_t)(signature - check->row->signature));
        signature += *signature == '[';
        bool is_supplied = *signature >= '0' && *signature <= '9';
        if (!is_supplied && written == end)
            return is_optional || report_count(check, "too few");
        Expr *argument =
            is_supplied ? supplied_argument(check, *signature++) : check_argument(check, &signature, *written++);
        if (is_error(argument))
            return false;
        if (argument != check->destination)
            call->arguments[call->argument_count++] = argument;
    }
    for (; *signature == '.' && written < end; written++) {
        // The indices of a shuffle count. What else may follow is only named, never evaluated.
        Expr *value = value_of(check->parser, *written);
        if (check->row->op != BUILTIN_SHUFFLE_VECTOR)
            continue;
        if (is_error(value = check_constant(check, value)))
            return false;
        call->arguments[call->argument_count++] = value;
    }
    return written == end || report_count(check, "too many");
}

// ---- Functions that have a prototype ----

// Whether a value of one type can stand for the other with no change of representation.
static bool are_alike(const Type *a, const Type *b) {
    if (is_integer(a) && is_integer(b))
        return a->size == b->size;
    return a->plain == b->plain || (is_pointer(a) && is_pointer(b)) ||
           (is_floating(a) && is_floating(b) && a->format == b->format);
}

// The program may have declared the name in any way. Says whether this call is one of the builtin.
static bool matches_row(const Check *check) {
    const Expr *call = check->call;
    const char *signature = check->row->signature;
    if (!are_alike(call->type, read_builtin_type(check->parser, &signature, check->family_type)))
        return false;
    const Signature *declared = &check->decl->type->signature;
    uint32_t count = 0;
    for (; *signature && *signature != '.'; count++) {
        Type *wanted = read_builtin_type(check->parser, &signature, check->family_type);
        if (count >= call->argument_count || (declared->has_prototype && count >= declared->parameter_count))
            return false;
        const Type *given = declared->has_prototype ? declared->parameters[count] : call->arguments[count]->type;
        bool decays = is_array(given) && is_pointer(wanted);
        if (!are_alike(given, wanted) && !decays && !(is_integer(given) && is_integer(wanted)))
            return false;
    }
    return *signature == '.' || count == call->argument_count;
}

static void convert_to_row(const Check *check) {
    const char *signature = check->row->signature;
    read_builtin_type(check->parser, &signature, check->family_type);
    for (Expr **argument = check->call->arguments; *signature && *signature != '.'; argument++) {
        Type *wanted = read_builtin_type(check->parser, &signature, check->family_type);
        if (!is_pointer(wanted))
            *argument = convert(check->parser, *argument, wanted);
    }
}

// ---- What single builtins need ----

static Expr *integer_result(const Check *check, int64_t value) {
    return new_integer(check->parser, check->call->type, wide_from_signed(value), check->call->location);
}

static Expr *string_result(const Check *check, const char *text) {
    Expr *string = value_of(check->parser, new_string(check->parser, text, check->call->location));
    return convert(check->parser, string, check->call->type);
}

// Reports a constant argument, if there is one, that lies outside the range.
static bool is_in_range(const Check *check, uint32_t index, int64_t least, int64_t greatest) {
    if (index >= check->call->argument_count)
        return true;
    const Expr *argument = check->call->arguments[index];
    if ((int64_t)argument->bits.low >= least && (int64_t)argument->bits.low <= greatest)
        return true;
    reject(check, argument,
           arena_format(check->parser->tree, "from %lld to %lld", (long long)least, (long long)greatest));
    return false;
}

static Expr *unless_failed(const Check *check, bool is_sound, Expr *node) {
    return is_sound ? node : new_error(check->parser, node->location);
}

static Expr *check_constant_p(const Check *check, Expr *node) {
    const Parser *parser = check->parser;
    const Expr *argument = node->arguments[0];
    bool may_become_constant = parser->options->code.level > 0 && parser->function && !parser->in_static_initializer &&
                               is_real(argument->type) && !has_effects(argument);
    return may_become_constant ? node : integer_result(check, 0);
}

static Expr *check_object_size(const Check *check, Expr *node) {
    enum { GREATEST_KIND = 3, AT_LEAST = 2 };
    if (!is_in_range(check, 1, 0, GREATEST_KIND))
        return new_error(check->parser, node->location);
    // The pointer must not be evaluated.
    if (has_effects(node) || !check->parser->function || check->parser->in_static_initializer)
        return integer_result(check, node->arguments[1]->bits.low & AT_LEAST ? 0 : -1);
    return node;
}

static Expr *check_alloca(const Check *check, Expr *node) {
    if (node->argument_count < 2)
        return node;
    uint64_t bits = node->arguments[1]->bits.low;
    bool is_sound = is_power_of_two(bits) && bits >= 8 && bits <= INT32_MAX;
    return is_sound ? node : reject(check, node->arguments[1], "a power of two, and at least 8");
}

static Expr *check_clear_padding(const Check *check, Expr *node) {
    const Type *pointer = node->arguments[0]->type;
    if (!is_pointer(pointer) || !pointer->base->is_complete ||
        pointer->base->qualifiers & (QUALIFIER_CONST | QUALIFIER_ATOMIC))
        return reject(check, node->arguments[0], "a pointer to a complete object that is neither const nor atomic");
    bool is_flexible = is_record(pointer->base) && pointer->base->record->has_flexible_array;
    return is_flexible ? reject(check, node->arguments[0], "a pointer to an object with no flexible array member")
                       : node;
}

static Expr *check_variadic_context(const Check *check, Expr *node) {
    const Function *function = current_function(check->parser);
    bool is_variadic = function && function->type->signature.is_variadic;
    if (is_variadic && function->type->signature.convention != CONVENTION_MICROSOFT)
        return node;
    report(check->parser, node->location, "'%s' is used in a function with %s", check->decl->name->text,
           is_variadic ? "another calling convention" : "no '...'");
    return new_error(check->parser, node->location);
}

static Expr *check_shuffle(const Check *check, Expr *node) {
    const Type *type = node->type = node->arguments[0]->type->unqualified;
    const Expr *indices = node->arguments[node->argument_count - 1];
    if (node->argument_count == 3 && !unqualified_types_compatible(type, node->arguments[1]->type))
        return reject(check, node->arguments[1], "of the same type as the first");
    bool is_fit =
        is_integer(indices->type->base) && indices->type->length == type->length && indices->type->size == type->size;
    return is_fit ? node : reject(check, indices, "a vector of integers with the shape of the first");
}

static Expr *check_shuffle_vector(const Check *check, Expr *node) {
    const Type *first = node->arguments[0]->type;
    const Type *second = node->arguments[1]->type;
    if (first->base->plain != second->base->plain)
        return reject(check, node->arguments[1], "a vector with the same elements as the first");
    if (!is_power_of_two(node->argument_count - 2))
        return reject(check, node->arguments[2], "the first of a number of indices that is a power of two");
    node->type = vector_of(&check->parser->types, first->base, node->argument_count - 2);
    bool is_sound = true;
    for (uint32_t i = 2; is_sound && i < node->argument_count; i++)
        is_sound = is_in_range(check, i, -1, (int64_t)(first->length + second->length) - 1);
    return unless_failed(check, is_sound, node);
}

static Expr *check_lock_free(const Check *check, Expr *node) {
    Context *context = check->parser->context;
    const Expr *pointer = node->arguments[1];
    Wide size, address;
    bool is_free = evaluate_integer(context, node->arguments[0], &size) && is_power_of_two(size.low) &&
                   size.low <= context->target->layout.largest_atomic;
    while (pointer->kind == EXPR_CONVERT && is_pointer(pointer->left->type))
        pointer = pointer->left;
    if (is_free && pointer->kind == EXPR_INTEGER && evaluate_integer(context, pointer, &address))
        is_free = address.low % size.low == 0;
    else if (is_free)
        is_free = is_pointer(pointer->type) && pointer->type->base->align >= size.low;
    return is_free || check->row->detail ? integer_result(check, is_free) : check->call;
}

const char *literal_text(const Expr *argument) {
    while (argument->kind == EXPR_CONVERT || argument->kind == EXPR_ADDRESS)
        argument = argument->left;
    return argument->kind == EXPR_STRING && argument->string->element_size == 1 ? argument->string->bytes : NULL;
}

static Expr *check_cpu_test(const Check *check, Expr *node) {
    const char *name = literal_text(node->arguments[0]);
    CpuTest test;
    const Target *target = check->parser->context->target;
    if (name && target->find_cpu_test && target->find_cpu_test(name, node->operation, &test))
        return node;
    return reject(check, node->arguments[0],
                  node->operation ? "a string literal that names a known feature"
                                  : "a string literal that names a known processor");
}

static Expr *finish_search(const Check *check, const Expr *node) {
    Parser *parser = check->parser;
    int64_t offset;
    if (!evaluate_search(parser->context, node, &offset))
        return check->call;
    if (offset < 0 || node->operation >= SEARCH_SPAN)
        return integer_result(check, MAX(offset, 0));
    Expr *text = convert(parser, node->arguments[0], pointer_to(&parser->types, basic_type(parser, TYPE_CHAR)));
    Expr *count = new_integer(parser, parser->types.size, wide_from_signed(offset), node->location);
    return convert(parser, build_binary(parser, EXPR_ADD, text, count, node->location), node->type);
}

// An atomic function that fetches gives a T, which may have to be stored or converted.
static Expr *finish_fetch(const Check *check, Expr *node) {
    Type *result = node->type;
    node->type = check->family_type;
    Expr *value = check->destination ? build_assignment(check->parser, check->destination, node, node->location) : node;
    return is_error(value) ? value : convert(check->parser, value, result);
}

static Expr *finish_node(const Check *check, Expr *node) {
    Parser *parser = check->parser;
    switch (node->builtin) {
    case BUILTIN_CONSTANT_P:
        return check_constant_p(check, node);
    case BUILTIN_OBJECT_SIZE:
        return check_object_size(check, node);
    case BUILTIN_PREFETCH:
        return unless_failed(check, is_in_range(check, 1, 0, 1) && is_in_range(check, 2, 0, 3), node);
    case BUILTIN_CLEAR_PADDING:
        return check_clear_padding(check, node);
    case BUILTIN_ALLOCA:
        return check_alloca(check, node);
    case BUILTIN_FRAME_ADDRESS:
    case BUILTIN_RETURN_ADDRESS:
        return unless_failed(check, is_in_range(check, 0, 0, UINT16_MAX), node);
    case BUILTIN_VA_START:
    case BUILTIN_VA_ARG_PACK:
    case BUILTIN_VA_ARG_PACK_LENGTH:
        return check_variadic_context(check, node);
    case BUILTIN_SHUFFLE:
        return check_shuffle(check, node);
    case BUILTIN_SHUFFLE_VECTOR:
        return check_shuffle_vector(check, node);
    case BUILTIN_CPU_TEST:
        return check_cpu_test(check, node);
    case BUILTIN_LINE:
        return integer_result(check, source_position(parser->context, node->location).line);
    case BUILTIN_FILE: {
        const char *path = source_position(parser->context, node->location).path;
        return string_result(check,
                             map_path_prefix(parser->tree, &parser->options->preprocess.macro_prefix_maps, path));
    }
    case BUILTIN_FUNCTION:
        return string_result(check, current_function(parser) ? current_function(parser)->decl->name->text : "");
    case BUILTIN_COMPLEX_PART:
        return new_unary(parser, node->operation, node->type, node->arguments[0], node->location);
    case BUILTIN_ATOMIC_LOAD:
    case BUILTIN_ATOMIC_FETCH_UPDATE:
        return finish_fetch(check, node);
    case BUILTIN_ATOMIC_IS_LOCK_FREE:
        return check_lock_free(check, node);
    case BUILTIN_SEARCH:
        return finish_search(check, node);
    case BUILTIN_STRLEN:
    case BUILTIN_COMPARE_BYTES:
    case BUILTIN_NAN:
    case BUILTIN_LDEXP:
        return check->call;
    default:
        return node;
    }
}

static bool unify_floats(const Check *check) {
    Expr **arguments = check->call->arguments;
    Type *type = common_arithmetic_type(&check->parser->types, arguments[0]->type, arguments[1]->type);
    if (!is_floating(type)) {
        reject(check, arguments[0], "a floating-point number, if the other is not");
        return false;
    }
    arguments[0] = convert(check->parser, arguments[0], type);
    arguments[1] = convert(check->parser, arguments[1], type);
    return true;
}

static Expr *build_node(const Check *check) {
    Expr *node = new_expr(check->parser, EXPR_BUILTIN, check->call->type, check->call->location);
    *node = *check->call;
    node->kind = EXPR_BUILTIN;
    node->builtin = check->row->op;
    node->operation = check->row->detail;
    bool changes_something = !(check->row->flags & (ROW_CONST | ROW_PURE));
    for (uint32_t i = 0; i < node->argument_count; i++)
        changes_something |= has_effects(node->arguments[i]);
    node->flags = changes_something ? EXPR_HAS_EFFECTS : 0;
    Constant value;
    if (!evaluate_builtin(check->parser->context, node, &value))
        return finish_node(check, node);
    Expr *constant = new_constant(check->parser, node->type, &value, node->location);
    constant->flags |= EXPR_IS_FOLDED;
    constant->first = node->first;
    constant->last = node->last;
    return constant;
}

// Whether the program has made the name that of an ordinary function, as does a probe for what a library defines:
//
//     char __atomic_load_8();  int main(void) { return __atomic_load_8(); }
static bool is_declared_otherwise(const Check *check) {
    const Decl *decl = check->decl;
    if (decl->is_implicit)
        return false;
    const char *letters = check->row->signature;
    uint32_t declared_count = decl->type->signature.parameter_count;
    if (!declared_count)
        return read_builtin_type(check->parser, &letters, check->family_type) != decl->type->base->plain;
    return decl->is_defined || (!strpbrk(letters, ".[01") && declared_count != strlen(letters) - 1);
}

Expr *check_builtin_call(Parser *parser, Expr *call) {
    Decl *decl = called_function(call);
    Check check = {parser, call, decl, builtin_row(decl), builtin_family_type(parser, decl), NULL};
    if (check.row->flags & ROW_GENERIC) {
        if (is_declared_otherwise(&check))
            return convert_arguments(parser, call) ? call : new_error(parser, call->location);
        if (!check_generic_arguments(&check) || (check.row->op == BUILTIN_COMPARE_FLOATS && !unify_floats(&check)))
            return new_error(parser, call->location);
        const char *signature = check.row->signature;
        call->type = read_builtin_type(parser, &signature, check.family_type);
        return build_node(&check);
    }
    bool is_builtin = matches_row(&check);
    bool is_own = decl->is_defined && !decl->is_inline;
    if ((is_builtin && !is_own) || check.row->flags & ROW_RETURNS_TWICE)
        add_builtin_attributes(parser, decl);
    if (!convert_arguments(parser, call))
        return new_error(parser, call->location);
    // An inline definition, such as a fortified wrapper, has to run.
    if (!is_builtin || check.row->op == BUILTIN_CALL || decl->is_defined)
        return call;
    convert_to_row(&check);
    return build_node(&check);
}
