// The pragmas that concern the parser. They take effect as they are read, wherever they stand.
#include "front/syntax.h"
#include "preprocess/number.h"

typedef struct {
    Name *label; // May be null.
    uint32_t pack;
} SavedPack;

// What `weak` and `redefine_extname` say about a name.
typedef struct {
    Name *name;
    Location location;
    const Attributes *attributes;
} SymbolPragma;

typedef struct Pragmas {
    uint32_t pack;
    VEC(SavedPack) saved_packs;
    VEC(uint8_t) visibilities;
    Attributes options; // For the functions that follow.
    VEC(Attributes) saved_options;
    VEC(SymbolPragma) symbols;
    Map symbol_attributes; // Name -> Attributes
} Pragmas;

void pragmas_init(Parser *parser) {
    parser->pragmas = NEW(&parser->context->arena, Pragmas);
    parser->pragmas->pack = parser->options->pack_struct;
    parser->pragmas->options = no_attributes;
}

uint32_t current_pack(const Parser *parser) {
    return parser->pragmas->pack;
}

// Each of the following functions returns false if its pragma is malformed.

static bool pop_pack(Pragmas *pragmas, const Name *label) {
    uint32_t count = pragmas->saved_packs.count;
    while (label && count && pragmas->saved_packs.items[count - 1].label != label)
        count--;
    if (!count)
        return false;
    pragmas->pack = pragmas->saved_packs.items[count - 1].pack;
    pragmas->saved_packs.count = count - 1;
    return true;
}

// pack([n]), pack(push [, label] [, n]), pack(pop [, label])
static bool take_pack(Parser *parser, const Token *token) {
    enum { LARGEST_PACK = 16 };
    Pragmas *pragmas = parser->pragmas;
    if (token++->kind != TOKEN_LEFT_PAREN)
        return false;
    bool pushes = spells(token, "push"), pops = spells(token, "pop");
    SavedPack saved = {.pack = pragmas->pack};
    uint64_t pack = pushes ? pragmas->pack : parser->options->pack_struct;
    for (token += pushes || pops; token->kind != TOKEN_RIGHT_PAREN; token++) {
        if (token->kind == TOKEN_NUMBER && scan_integer(token).form == NUMBER_INTEGER)
            pack = scan_integer(token).value.low;
        else if (token->kind == TOKEN_IDENTIFIER && (pushes || pops))
            saved.label = token->name;
        else if (token->kind != TOKEN_COMMA)
            return false;
    }
    if (pops)
        return pop_pack(pragmas, saved.label);
    if (pack > LARGEST_PACK || (pack & (pack - 1)))
        return false;
    if (pushes)
        VEC_PUSH(&parser->context->arena, pragmas->saved_packs, saved);
    pragmas->pack = (uint32_t)pack;
    return true;
}

// GCC visibility push(kind), GCC visibility pop
static bool take_visibility(Parser *parser, const Token *token) {
    Pragmas *pragmas = parser->pragmas;
    if (spells(token, "pop") && pragmas->visibilities.count) {
        pragmas->visibilities.count--;
        return true;
    }
    if (!spells(token, "push") || token[1].kind != TOKEN_LEFT_PAREN || token[2].kind != TOKEN_IDENTIFIER)
        return false;
    int visibility = find_visibility(token[2].name->text);
    if (visibility >= 0)
        VEC_PUSH(&parser->context->arena, pragmas->visibilities, (uint8_t)visibility);
    return visibility >= 0;
}

static void give_attributes(Parser *parser, Decl *decl, const Attributes *attributes) {
    if (attributes->rare->alias && !decl->attributes->rare->alias)
        VEC_PUSH(&parser->context->arena, parser->aliases, decl);
    decl->attributes = merge_attributes(parser, attributes, decl->attributes);
}

// weak name [= target], redefine_extname name new_name
static bool take_symbol_pragma(Parser *parser, const Token *token, bool makes_weak) {
    Pragmas *pragmas = parser->pragmas;
    if (token->kind != TOKEN_IDENTIFIER)
        return false;
    const Token *other = token + 1 + (makes_weak && token[1].kind == TOKEN_ASSIGN);
    const char *other_name = other->kind == TOKEN_IDENTIFIER ? other->name->text : NULL;
    MapValue *slot = map_slot(&parser->context->arena, &pragmas->symbol_attributes, pointer_key(token->name));
    RareAttributes *rare;
    Attributes *attributes = copy_attributes(parser, slot->pointer ? slot->pointer : &no_attributes, &rare);
    slot->pointer = attributes;
    if (makes_weak)
        set_attribute(attributes, ATTRIBUTE_WEAK);
    *(makes_weak ? &rare->alias : &rare->asm_name) = other_name;
    VEC_PUSH(&parser->context->arena, pragmas->symbols, (SymbolPragma){token->name, token->location, attributes});
    Decl *decl = lookup_linked(parser, token->name);
    if (decl && decl->linkage == DECL_EXTERNAL)
        give_attributes(parser, decl, attributes);
    return makes_weak || other_name;
}

// GCC optimize("option", ...), GCC target("option", ...)
static bool take_options(Parser *parser, const Token *token, bool is_for_target) {
    for (; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_STRING && token->kind != TOKEN_NUMBER)
            continue;
        const char *option = arena_string(&parser->passing, token->text, token_length(token));
        if (is_for_target)
            apply_target_options(parser, &parser->pragmas->options, option, token->location);
        else
            apply_optimize_option(&parser->pragmas->options, option);
    }
    return true;
}

static bool take_pragma(Parser *parser, const Pragma *pragma, Location location) {
    Pragmas *pragmas = parser->pragmas;
    switch (pragma->kind) {
    case PRAGMA_PACK:
        return take_pack(parser, pragma->arguments);
    case PRAGMA_WEAK:
    case PRAGMA_REDEFINE_EXTNAME:
        return take_symbol_pragma(parser, pragma->arguments, pragma->kind == PRAGMA_WEAK);
    case PRAGMA_GCC_DIAGNOSTIC:
        parser->warns_of_style |= spells(pragma->arguments, "warning") || spells(pragma->arguments, "error");
        parser->is_pedantic |= warning_may_be_enabled(parser->context, WARNING_PEDANTIC);
        return true;
    case PRAGMA_GCC_VISIBILITY:
        return take_visibility(parser, pragma->arguments);
    case PRAGMA_GCC_OPTIMIZE:
    case PRAGMA_GCC_TARGET:
        return take_options(parser, pragma->arguments, pragma->kind == PRAGMA_GCC_TARGET);
    case PRAGMA_GCC_PUSH_OPTIONS:
        VEC_PUSH(&parser->context->arena, pragmas->saved_options, pragmas->options);
        return true;
    case PRAGMA_GCC_POP_OPTIONS:
        if (!pragmas->saved_options.count)
            return false;
        pragmas->options = VEC_POP(pragmas->saved_options);
        return true;
    case PRAGMA_GCC_RESET_OPTIONS:
        pragmas->options = no_attributes;
        return true;
    case PRAGMA_HONE_INTRINSICS:
        parser->has_intrinsics = true;
        return true;
    case PRAGMA_SCALAR_STORAGE_ORDER:
        if (spells(pragma->arguments, "big"))
            report(parser, location, "big-endian storage order is not supported");
        return true;
    default: // A hint.
        return true;
    }
}

void handle_pragma(Parser *parser, const Token *token) {
    if (!take_pragma(parser, token->pragma, token->location))
        warn(parser, WARNING_PRAGMAS, token->location, "malformed or unmatched '#pragma' is ignored");
}

void apply_pragmas(Parser *parser, Decl *decl) {
    const Pragmas *pragmas = parser->pragmas;
    if (pragmas->options.flags && decl->kind == DECL_FUNCTION)
        give_attributes(parser, decl, copy_attributes(parser, &pragmas->options, NULL));
    if (decl->linkage != DECL_EXTERNAL)
        return;
    if (pragmas->visibilities.count && !has_attribute(decl->attributes, ATTRIBUTE_VISIBILITY)) {
        Attributes *attributes = copy_attributes(parser, decl->attributes, NULL);
        set_attribute(attributes, ATTRIBUTE_VISIBILITY);
        attributes->visibility = VEC_LAST(pragmas->visibilities);
        decl->attributes = attributes;
    }
    const Attributes *stated =
        pragmas->symbols.count ? map_get(&pragmas->symbol_attributes, pointer_key(decl->name)).pointer : NULL;
    if (stated)
        give_attributes(parser, decl, stated);
}

void finish_pragmas(Parser *parser) {
    VEC_EACH (SymbolPragma, pragma, parser->pragmas->symbols) {
        const char *alias = pragma->attributes->rare->alias;
        const Decl *target = alias ? lookup_linked(parser, intern_string(parser->context, alias)) : NULL;
        if (!target || lookup_linked(parser, pragma->name))
            continue;
        Decl *decl = new_decl(parser, target->kind, pragma->name, target->type, pragma->location);
        decl->linkage = DECL_EXTERNAL;
        remember_linked(parser, decl);
        give_attributes(parser, decl, pragma->attributes);
    }
}
