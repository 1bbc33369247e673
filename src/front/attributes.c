// Attributes, in GNU's syntax and C23's. Each is a row of one table: a flag to set, a function that takes its
// arguments, or neither for a hint that hone has no use for.
#include "front/syntax.h"

#include "target/target.h"

// More than any object format can be trusted to honour.
enum { LARGEST_ALIGNMENT = 1 << 28 };

typedef struct {
    Parser *parser;
    AttributeList *list;
    const char *name;
    Location location;
    Name *word; // The first argument, if it is a bare identifier.
    Expr **arguments;
    uint32_t count;
} AttributeUse;

// ---- Arguments ----

static RareAttributes *rare_part(const AttributeUse *use) {
    return change_rare_attributes(use->parser, &use->list->values);
}

static void reject_arguments(const AttributeUse *use, const char *wanted) {
    report(use->parser, use->location, "attribute '%s' needs %s", use->name, wanted);
}

static const char *string_argument(const AttributeUse *use, uint32_t index) {
    const Expr *argument = index < use->count ? use->arguments[index] : NULL;
    if (argument && argument->kind == EXPR_STRING && argument->string->element_size == 1)
        return argument->string->bytes;
    reject_arguments(use, "a string");
    return "";
}

// Zero after an error.
static uint32_t number_argument(const AttributeUse *use, uint32_t index, uint32_t limit) {
    Wide value = {0};
    if (index >= use->count)
        reject_arguments(use, "more arguments");
    else if (!require_integer_constant(use->parser, use->arguments[index], "the attribute's argument", &value))
        return 0;
    if (!value.high && value.low <= limit)
        return (uint32_t)value.low;
    report(use->parser, use->location, "an argument of attribute '%s' is out of range", use->name);
    return 0;
}

// `__name__` means the same as `name`.
static bool is_spelled(const Name *name, const char *word) {
    size_t length = name->length;
    bool is_wrapped = length > 4 && !memcmp(name->text, "__", 2) && !memcmp(name->text + length - 2, "__", 2);
    const char *text = name->text + (is_wrapped ? 2 : 0);
    length -= is_wrapped ? 4 : 0;
    return *text == *word && !strncmp(text, word, length) && !word[length];
}

static int find_word(const char *const *words, unsigned count, const char *word) {
    for (unsigned i = 0; i < count; i++)
        if (!strcmp(words[i], word))
            return (int)i;
    return -1;
}

uint32_t check_alignment(Parser *parser, Expr *value) {
    if (!value->bits.high && value->bits.low <= LARGEST_ALIGNMENT && !(value->bits.low & (value->bits.low - 1)))
        return (uint32_t)value->bits.low;
    report(parser, value->location, "an alignment must be a power of two, at most %d", LARGEST_ALIGNMENT);
    return 0;
}

// ---- The attributes that have arguments ----

static void take_aligned(const AttributeUse *use) {
    uint32_t align = use->parser->context->target->layout.biggest_alignment;
    if (use->count) {
        Expr *value = fold_integer_constant(use->parser, use->arguments[0], "the alignment");
        align = value ? check_alignment(use->parser, value) : 0;
    }
    use->list->values.align = MAX(use->list->values.align, align);
}

static void take_nonnull(const AttributeUse *use) {
    if (!use->count)
        use->list->values.nonnull = UINT32_MAX;
    for (uint32_t i = 0; i < use->count; i++) {
        uint32_t index = number_argument(use, i, UINT32_MAX) - 1;
        if (index < 32)
            use->list->values.nonnull |= 1u << index;
    }
}

int find_visibility(const char *name) {
    static const char *const names[] = {"default", "internal", "hidden", "protected"};
    return find_word(names, COUNT_OF(names), name);
}

static void take_visibility(const AttributeUse *use) {
    int visibility = find_visibility(string_argument(use, 0));
    if (visibility < 0)
        reject_arguments(use, "\"default\", \"hidden\", \"protected\" or \"internal\"");
    use->list->values.visibility = (uint8_t)MAX(visibility, 0);
}

static void take_tls_model(const AttributeUse *use) {
    static const char *const names[] = {"global-dynamic", "local-dynamic", "initial-exec", "local-exec"};
    int model = find_word(names, COUNT_OF(names), string_argument(use, 0));
    if (model < 0)
        reject_arguments(use, "\"global-dynamic\", \"local-dynamic\", \"initial-exec\" or \"local-exec\"");
    use->list->values.tls_model = (uint8_t)MAX(model, 0);
}

static void take_section(const AttributeUse *use) {
    rare_part(use)->section = string_argument(use, 0);
}

static void take_own_section(const AttributeUse *use) {
    rare_part(use)->section = arena_format(&use->parser->context->arena, ".%s", use->name);
}

static void take_alias(const AttributeUse *use) {
    rare_part(use)->alias = string_argument(use, 0);
}

static void take_weakref(const AttributeUse *use) {
    if (use->count)
        take_alias(use);
}

static void take_symver(const AttributeUse *use) {
    const char *text = string_argument(use, 0);
    add_symbol_version(&use->parser->context->arena, rare_part(use), text);
}

static void take_deprecation(const AttributeUse *use) {
    if (use->count)
        rare_part(use)->deprecation_message = string_argument(use, 0);
}

static void take_call_message(const AttributeUse *use) {
    rare_part(use)->call_message = string_argument(use, 0);
}

static void take_cleanup(const AttributeUse *use) {
    Decl *function = use->word ? lookup(use->word) : NULL;
    if (!function || function->kind != DECL_FUNCTION) {
        reject_arguments(use, "the name of a function");
        return;
    }
    function->is_used = true;
    rare_part(use)->cleanup = function;
}

static uint16_t priority_argument(const AttributeUse *use) {
    return use->count ? number_argument(use, 0, UINT16_MAX) : DEFAULT_INIT_PRIORITY;
}

static void take_constructor(const AttributeUse *use) {
    rare_part(use)->constructor_priority = priority_argument(use);
}

static void take_destructor(const AttributeUse *use) {
    rare_part(use)->destructor_priority = priority_argument(use);
}

static void take_alloc_size(const AttributeUse *use) {
    RareAttributes *rare = rare_part(use);
    rare->alloc_size[0] = number_argument(use, 0, UINT8_MAX);
    rare->alloc_size[1] = use->count > 1 ? number_argument(use, 1, UINT8_MAX) : 0;
}

static void take_format(const AttributeUse *use) {
    static const char *const kinds[] = {"printf", "scanf", "strftime", "gnu_printf", "gnu_scanf", "gnu_strftime"};
    RareAttributes *rare = rare_part(use);
    rare->format_kind = FORMAT_OTHER;
    for (unsigned i = 0; use->word && i < COUNT_OF(kinds); i++)
        if (is_spelled(use->word, kinds[i]))
            rare->format_kind = FORMAT_PRINTF + i % (COUNT_OF(kinds) / 2);
    rare->format_index = number_argument(use, 0, UINT8_MAX);
    rare->format_first = number_argument(use, 1, UINT8_MAX);
}

static void take_format_arg(const AttributeUse *use) {
    rare_part(use)->format_arg = number_argument(use, 0, UINT8_MAX);
}

static void take_sentinel(const AttributeUse *use) {
    if (use->count)
        rare_part(use)->sentinel_position = number_argument(use, 0, UINT8_MAX);
}

// With a deallocator as its argument, the attribute says nothing about aliasing.
static void take_malloc(const AttributeUse *use) {
    if (!use->count)
        set_attribute(&use->list->values, ATTRIBUTE_MALLOC);
}

// As with gcc, only x86-64 has this convention.
static void take_ms_abi(const AttributeUse *use) {
    if (use->parser->context->target->layout.va_list == VA_LIST_X86_64)
        use->list->convention |= CONVENTION_MICROSOFT;
}

// As with gcc, other targets ignore i386's conventions.
static void add_convention(const AttributeUse *use, unsigned parts, unsigned registers) {
    CallingConvention old = use->list->convention;
    CallingConvention added = (CallingConvention)(parts | registers << CONVENTION_REGISTERS_SHIFT);
    if (!use->parser->context->target->has_stack_conventions)
        return;
    if (old && old != added && ((old | added) & CONVENTION_FAST || (registers && convention_registers(old))))
        report(use->parser, use->location, "attribute '%s' conflicts with another calling convention", use->name);
    else
        use->list->convention |= added;
}

static void take_stdcall(const AttributeUse *use) {
    add_convention(use, CONVENTION_POPS, 0);
}

static void take_fastcall(const AttributeUse *use) {
    add_convention(use, CONVENTION_POPS | CONVENTION_FAST, 2);
}

static void take_thiscall(const AttributeUse *use) {
    add_convention(use, CONVENTION_POPS | CONVENTION_FAST, 1);
}

static void take_regparm(const AttributeUse *use) {
    if (use->parser->context->target->has_stack_conventions)
        add_convention(use, 0, number_argument(use, 0, 3));
}

// Which standard a function follows on ARM. One that is not the unit's must be the base standard.
static void take_pcs(const AttributeUse *use) {
    const Context *context = use->parser->context;
    const char *name = string_argument(use, 0);
    if (context->target->layout.va_list != VA_LIST_ARM)
        return;
    if (strcmp(name, "aapcs") == 0)
        use->list->convention |= context->options.float_abi == FLOAT_ABI_HARD ? CONVENTION_GENERAL_REGISTERS : 0;
    else if (strcmp(name, "aapcs-vfp") != 0 || context->options.float_abi != FLOAT_ABI_HARD)
        report(use->parser, use->location,
               "attribute 'pcs' takes \"aapcs\", or \"aapcs-vfp\" under '-mfloat-abi=hard'");
}

static void take_vector_size(const AttributeUse *use) {
    enum { LARGEST_VECTOR = 1 << 20 };
    uint32_t errors_before = error_count(use->parser->context);
    use->list->vector_size = number_argument(use, 0, LARGEST_VECTOR);
    if (!use->list->vector_size && error_count(use->parser->context) == errors_before)
        reject_arguments(use, "a size that is not zero");
}

static void take_mode(const AttributeUse *use) {
    for (unsigned i = 0; use->word && i < machine_mode_count; i++)
        if (is_spelled(use->word, machine_modes[i].name))
            use->list->mode = &machine_modes[i];
    if (!use->list->mode)
        reject_arguments(use, "a machine mode that hone supports");
}

static void take_target(const AttributeUse *use) {
    for (uint32_t i = 0; i < MAX(use->count, 1); i++)
        apply_target_options(use->parser, &use->list->values, string_argument(use, i), use->location);
}

static void take_optimize(const AttributeUse *use) {
    for (uint32_t i = 0; i < use->count; i++) {
        if (use->arguments[i]->kind == EXPR_STRING)
            apply_optimize_option(&use->list->values, string_argument(use, i));
        else if (number_argument(use, i, UINT8_MAX) == 0)
            set_attribute(&use->list->values, ATTRIBUTE_NO_OPTIMIZE);
    }
}

// copy(name) takes over all but the attributes that concern the symbol itself.
static void take_copy(const AttributeUse *use) {
    const uint64_t copied = 1ull << ATTRIBUTE_COLD | 1ull << ATTRIBUTE_CONST | 1ull << ATTRIBUTE_HOT |
                            1ull << ATTRIBUTE_MALLOC | 1ull << ATTRIBUTE_NORETURN | 1ull << ATTRIBUTE_NOTHROW |
                            1ull << ATTRIBUTE_PURE | 1ull << ATTRIBUTE_RETURNS_TWICE;
    if (!use->count || use->arguments[0]->kind != EXPR_VARIABLE)
        return;
    const Attributes *source = use->arguments[0]->decl->attributes;
    use->list->values.flags |= source->flags & copied;
    use->list->values.align = MAX(use->list->values.align, source->align);
    if (source->rare->section)
        rare_part(use)->section = source->rare->section;
}

// To ignore it would change what the program means, or weaken it.
static void refuse(const AttributeUse *use) {
    report(use->parser, use->location, "attribute '%s' is not supported", use->name);
}

// Such a function keeps more registers than others do, so it can be called as any other, but not defined.
static void take_vector_pcs(const AttributeUse *use) {
    if (use->parser->context->target->layout.names_arm_vectors)
        set_attribute(&use->list->values, ATTRIBUTE_VECTOR_PCS);
}

// The argument may only ask for what hone does anyway.
static void take_default_choice(const AttributeUse *use) {
    static const char *const defaults[] = {"little-endian", "keep", "skip"};
    if (find_word(defaults, COUNT_OF(defaults), string_argument(use, 0)) < 0)
        refuse(use);
}

// ---- The table ----

// A program that asks whether hone has an attribute counts on its effect. So it is told no for those that are
// UNADVERTISED, although they are accepted, as a program that does not ask stays correct.
enum { NO_FLAG = UINT8_MAX, UNADVERTISED = NO_FLAG - 1 };

typedef struct {
    const char *name;
    uint8_t flag; // AttributeFlag, NO_FLAG or UNADVERTISED.
    void (*take)(const AttributeUse *use);
} AttributeRow;

static const AttributeRow attribute_rows[] = {
    {"aarch64_vector_pcs", UNADVERTISED, take_vector_pcs},
    {"access", NO_FLAG, NULL},
    {"alias", NO_FLAG, take_alias},
    {"aligned", NO_FLAG, take_aligned},
    {"alloc_align", NO_FLAG, NULL},
    {"alloc_size", NO_FLAG, take_alloc_size},
    {"always_inline", ATTRIBUTE_ALWAYS_INLINE, NULL},
    {"artificial", NO_FLAG, NULL},
    {"assume_aligned", NO_FLAG, NULL},
    {"callee_pop_aggregate_return", NO_FLAG, refuse},
    {"cdecl", NO_FLAG, NULL},
    {"cf_check", NO_FLAG, NULL},
    {"cleanup", NO_FLAG, take_cleanup},
    {"cold", ATTRIBUTE_COLD, NULL},
    {"common", ATTRIBUTE_COMMON, NULL},
    {"const", ATTRIBUTE_CONST, NULL},
    {"constructor", ATTRIBUTE_CONSTRUCTOR, take_constructor},
    {"copy", NO_FLAG, take_copy},
    {"deprecated", ATTRIBUTE_DEPRECATED, take_deprecation},
    {"designated_init", NO_FLAG, NULL},
    {"destructor", ATTRIBUTE_DESTRUCTOR, take_destructor},
    {"error", ATTRIBUTE_ERROR, take_call_message},
    {"externally_visible", ATTRIBUTE_EXTERNALLY_VISIBLE, NULL},
    {"fallthrough", ATTRIBUTE_FALLTHROUGH, NULL},
    {"fastcall", NO_FLAG, take_fastcall},
    {"flatten", ATTRIBUTE_FLATTEN, NULL},
    {"force_align_arg_pointer", ATTRIBUTE_REALIGNS_STACK, NULL},
    {"format", NO_FLAG, take_format},
    {"format_arg", NO_FLAG, take_format_arg},
    {"function_return", NO_FLAG, take_default_choice},
    {"gcc_struct", NO_FLAG, NULL},
    {"gnu_inline", ATTRIBUTE_GNU_INLINE, NULL},
    {"hot", ATTRIBUTE_HOT, NULL},
    {"ifunc", ATTRIBUTE_IFUNC, take_alias},
    {"indirect_branch", NO_FLAG, take_default_choice},
    {"indirect_return", NO_FLAG, NULL},
    {"interrupt", NO_FLAG, refuse},
    {"isr", NO_FLAG, refuse},
    {"leaf", NO_FLAG, NULL},
    {"malloc", NO_FLAG, take_malloc},
    {"may_alias", ATTRIBUTE_MAY_ALIAS, NULL},
    {"mode", NO_FLAG, take_mode},
    {"ms_abi", NO_FLAG, take_ms_abi},
    {"ms_struct", NO_FLAG, refuse},
    {"naked", NO_FLAG, refuse},
    {"no_address_safety_analysis", NO_FLAG, NULL},
    {"no_caller_saved_registers", NO_FLAG, refuse},
    {"no_icf", ATTRIBUTE_NO_FOLDING, NULL},
    {"no_instrument_function", NO_FLAG, NULL},
    {"no_profile_instrument_function", NO_FLAG, NULL},
    {"no_reorder", NO_FLAG, NULL},
    {"no_sanitize", NO_FLAG, NULL},
    {"no_sanitize_address", NO_FLAG, NULL},
    {"no_sanitize_coverage", NO_FLAG, NULL},
    {"no_sanitize_thread", NO_FLAG, NULL},
    {"no_sanitize_undefined", NO_FLAG, NULL},
    {"no_split_stack", NO_FLAG, NULL},
    {"no_stack_limit", NO_FLAG, NULL},
    {"no_stack_protector", ATTRIBUTE_NO_STACK_PROTECTOR, NULL},
    {"nocf_check", ATTRIBUTE_NO_CF_CHECK, NULL},
    {"noclone", ATTRIBUTE_NO_CLONE, NULL},
    {"nocommon", ATTRIBUTE_NO_COMMON, NULL},
    {"nodirect_extern_access", NO_FLAG, refuse},
    {"noinit", NO_FLAG, take_own_section},
    {"noinline", ATTRIBUTE_NO_INLINE, NULL},
    {"noipa", ATTRIBUTE_NO_IPA, NULL},
    {"nonnull", NO_FLAG, take_nonnull},
    {"nonstring", NO_FLAG, NULL},
    {"noplt", UNADVERTISED, NULL},
    {"noreturn", ATTRIBUTE_NORETURN, NULL},
    {"nothrow", ATTRIBUTE_NOTHROW, NULL},
    {"optimize", NO_FLAG, take_optimize},
    {"packed", ATTRIBUTE_PACKED, NULL},
    {"patchable_function_entry", NO_FLAG, refuse},
    {"persistent", NO_FLAG, take_own_section},
    {"pcs", NO_FLAG, take_pcs},
    {"pure", ATTRIBUTE_PURE, NULL},
    {"regparm", NO_FLAG, take_regparm},
    {"retain", ATTRIBUTE_RETAIN, NULL},
    {"returns_nonnull", NO_FLAG, NULL},
    {"returns_twice", ATTRIBUTE_RETURNS_TWICE, NULL},
    {"scalar_storage_order", NO_FLAG, take_default_choice},
    {"section", NO_FLAG, take_section},
    {"sentinel", ATTRIBUTE_SENTINEL, take_sentinel},
    {"simd", UNADVERTISED, NULL},
    {"sseregparm", NO_FLAG, refuse},
    {"stack_protect", ATTRIBUTE_STACK_PROTECT, NULL},
    {"stdcall", NO_FLAG, take_stdcall},
    {"symver", NO_FLAG, take_symver},
    {"sysv_abi", NO_FLAG, NULL},
    {"tainted_args", NO_FLAG, NULL},
    {"target", NO_FLAG, take_target},
    {"target_clones", UNADVERTISED, NULL},
    {"thiscall", NO_FLAG, take_thiscall},
    {"tls_model", ATTRIBUTE_TLS_MODEL, take_tls_model},
    {"transparent_union", ATTRIBUTE_TRANSPARENT_UNION, NULL},
    {"unavailable", ATTRIBUTE_UNAVAILABLE, take_deprecation},
    {"uninitialized", ATTRIBUTE_UNINITIALIZED, NULL},
    {"unused", ATTRIBUTE_UNUSED, NULL},
    {"used", ATTRIBUTE_USED, NULL},
    {"vector_size", NO_FLAG, take_vector_size},
    {"visibility", ATTRIBUTE_VISIBILITY, take_visibility},
    {"warn_if_not_aligned", NO_FLAG, NULL},
    {"warn_unused", NO_FLAG, NULL},
    {"warn_unused_result", ATTRIBUTE_WARN_UNUSED_RESULT, NULL},
    {"warning", ATTRIBUTE_WARNING, take_call_message},
    {"weak", ATTRIBUTE_WEAK, NULL},
    {"weakref", ATTRIBUTE_WEAKREF, take_weakref},
    {"zero_call_used_regs", NO_FLAG, take_default_choice},
};

// C23's own, which have no prefix.
static const AttributeRow standard_rows[] = {
    {"deprecated", ATTRIBUTE_DEPRECATED, take_deprecation},
    {"fallthrough", ATTRIBUTE_FALLTHROUGH, NULL},
    {"maybe_unused", ATTRIBUTE_UNUSED, NULL},
    {"nodiscard", ATTRIBUTE_NODISCARD, NULL},
    {"noreturn", ATTRIBUTE_NORETURN, NULL},
    {"_Noreturn", ATTRIBUTE_NORETURN, NULL},
    {"reproducible", NO_FLAG, NULL},
    {"unsequenced", NO_FLAG, NULL},
};

static const AttributeRow *find_row(const AttributeRow *rows, size_t count, const Name *name) {
    for (size_t i = 0; i < count; i++)
        if (is_spelled(name, rows[i].name))
            return &rows[i];
    return NULL;
}

static const AttributeRow *find_gnu_row(const Name *name) {
    return find_row(attribute_rows, COUNT_OF(attribute_rows), name);
}

static const AttributeRow *find_scoped_row(const Name *scope, const Name *name) {
    if (!scope)
        return find_row(standard_rows, COUNT_OF(standard_rows), name);
    return is_spelled(scope, "gnu") ? find_gnu_row(name) : NULL;
}

int has_attribute_query(Context *context, Name *scope, Name *name, bool standard_syntax) {
    enum { C23_DATE = 202311 };
    (void)context;
    const AttributeRow *row = find_scoped_row(scope, name);
    if (row && !scope)
        return C23_DATE;
    if (!scope && !standard_syntax)
        row = find_gnu_row(name);
    return row && row->flag != UNADVERTISED && row->take != refuse && row->take != take_default_choice;
}

// ---- Syntax ----

static void skip_arguments(Parser *parser) {
    for (uint32_t depth = 0; !at(parser, TOKEN_END) && (depth || !at(parser, TOKEN_RIGHT_PAREN)); advance(parser))
        depth += at(parser, TOKEN_LEFT_PAREN) - at(parser, TOKEN_RIGHT_PAREN);
}

static void parse_attribute_arguments(AttributeUse *use, const AttributeRow *row) {
    Parser *parser = use->parser;
    if (!row || !row->take || row->take == refuse) {
        skip_arguments(parser);
        return;
    }
    if (is_word(&parser->token) && (row->take == take_format || row->take == take_mode || row->take == take_cleanup)) {
        use->word = parser->token.name;
        advance(parser);
        if (!accept(parser, TOKEN_COMMA))
            return;
    }
    use->arguments = parse_arguments(parser, &use->count);
}

// The name has been read. `row` is null if it is unknown.
static void parse_attribute(Parser *parser, AttributeList *list, const AttributeRow *row, const Token *name) {
    AttributeUse use = {.parser = parser, .list = list, .location = name->location};
    if (accept(parser, TOKEN_LEFT_PAREN)) {
        parse_attribute_arguments(&use, row);
        expect(parser, TOKEN_RIGHT_PAREN);
    }
    if (!row) {
        warn(parser, WARNING_ATTRIBUTES, name->location, "unknown attribute '%s' is ignored", name->name->text);
        return;
    }
    list->location = name->location;
    use.name = row->name;
    if (row->flag < UNADVERTISED)
        set_attribute(&list->values, row->flag);
    if (row->take)
        row->take(&use);
}

// name [(arguments)], or nothing.
static void parse_gnu_attribute(Parser *parser, AttributeList *list) {
    Token name = parser->token;
    if (!is_word(&name))
        return;
    MapValue *known = map_slot(&parser->context->arena, &parser->attribute_rows, pointer_key(name.name));
    if (!known->pointer)
        known->pointer = (void *)find_gnu_row(name.name);
    const AttributeRow *row = known->pointer;
    advance(parser);
    parse_attribute(parser, list, row, &name);
}

// [scope::] name [(arguments)], or nothing.
static void parse_standard_attribute(Parser *parser, AttributeList *list) {
    Token name = parser->token;
    if (!is_word(&name))
        return;
    const Name *scope = NULL;
    advance(parser);
    if (accept(parser, TOKEN_COLON_COLON)) {
        if (!is_word(&parser->token)) {
            syntax_error(parser, "the name of an attribute");
            return;
        }
        scope = name.name;
        name = parser->token;
        advance(parser);
    }
    parse_attribute(parser, list, find_scoped_row(scope, name.name), &name);
}

void parse_attribute_specifier(Parser *parser, AttributeList *list) {
    bool is_gnu = accept(parser, KEYWORD_ATTRIBUTE);
    if (!is_gnu)
        note_feature(parser, STD_C23, parser->token.location, "'[[]]'");
    TokenKind open = is_gnu ? TOKEN_LEFT_PAREN : TOKEN_LEFT_BRACKET;
    TokenKind close = is_gnu ? TOKEN_RIGHT_PAREN : TOKEN_RIGHT_BRACKET;
    expect(parser, open);
    expect(parser, open);
    do
        (is_gnu ? parse_gnu_attribute : parse_standard_attribute)(parser, list);
    while (accept(parser, TOKEN_COMMA));
    expect(parser, close);
    expect(parser, close);
}

static bool has_in_any_form(const Attributes *attributes, const AttributeRow *row) {
    if (row->flag < UNADVERTISED)
        return has_attribute(attributes, row->flag);
    const RareAttributes *rare = attributes->rare;
    return (row->take == take_aligned && attributes->align) || (row->take == take_nonnull && attributes->nonnull) ||
           (row->take == take_malloc && has_attribute(attributes, ATTRIBUTE_MALLOC)) ||
           (row->take == take_section && rare->section) || (row->take == take_alias && rare->alias) ||
           (row->take == take_format && rare->format_kind) || (row->take == take_alloc_size && rare->alloc_size[0]) ||
           (row->take == take_cleanup && rare->cleanup);
}

bool parse_attribute_test(Parser *parser, const Attributes *attributes) {
    const AttributeRow *row = is_word(&parser->token) ? find_gnu_row(parser->token.name) : NULL;
    if (row && peek(parser)->kind != TOKEN_LEFT_PAREN) {
        advance(parser);
        return has_in_any_form(attributes, row);
    }
    AttributeList list = empty_attributes();
    parse_gnu_attribute(parser, &list);
    const Attributes *asked = &list.values;
    if (asked->nonnull)
        return attributes->nonnull & asked->nonnull;
    if (asked->align)
        return attributes->align;
    if (asked->rare->section)
        return attributes->rare->section && !strcmp(attributes->rare->section, asked->rare->section);
    return attributes->flags & asked->flags;
}
