// Macro expansion. An expansion pushes a frame of tokens, which are then read (rescanned) before any others. The macro
// stays disabled until its frame is popped, and its name, if met meanwhile, is marked never to be expanded.
#include "preprocess/lexer.h"

enum { SPACING = TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE };

// ---- Frames

static Frame *push_frame(Preprocessor *pp, const Token *tokens, uint32_t count) {
    Frame *frame = pp->free_frames;
    if (LIKELY(frame))
        pp->free_frames = frame->outer;
    else
        frame = NEW(&pp->arena, Frame);
    *frame = (Frame){.next = tokens, .end = tokens + count, .outer = pp->frame};
    return pp->frame = frame;
}

Frame *push_list(Preprocessor *pp, TokenList *list) {
    reserve_tokens(pp, list, 0);
    Frame *frame = push_frame(pp, list->items, list->count);
    frame->list = list;
    return frame;
}

void pop_frame(Preprocessor *pp) {
    Frame *frame = pp->frame;
    if (frame->macro)
        frame->macro->is_expanding = false;
    if (frame->list)
        release_list(pp, frame->list);
    pp->frame = frame->outer;
    frame->outer = pp->free_frames;
    pp->free_frames = frame;
    if (UNLIKELY(frame->kind == FRAME_EMBED))
        continue_embedding(pp);
}

void push_barrier(Preprocessor *pp, const Token *tokens, uint32_t count) {
    push_frame(pp, tokens, count)->kind = FRAME_BARRIER;
}

// ---- Reading

static inline void take_from_frame(Frame *frame, Token *token) {
    *token = *frame->next++;
    token->location += frame->shift;
}

// The lexer gave `#` or TOKEN_END. Returns whether that has been dealt with, so that another token must be read.
static bool handle_boundary(Preprocessor *pp, const Token *token) {
    if (token->kind == TOKEN_HASH)
        return (token->flags & TOKEN_STARTS_LINE) && run_directive(pp, token);
    return !pp->lexer.in_directive && !pp->stops_at_file_end && leave_file(pp);
}

static inline bool is_boundary(const Token *token) {
    return token->kind == TOKEN_END || token->kind == TOKEN_HASH;
}

void read_token(Preprocessor *pp, Token *token) {
    unsigned space = 0;
    for (;;) {
        Frame *frame = pp->frame;
        if (!frame) {
            lex(pp, token);
            if (LIKELY(!is_boundary(token)) || !handle_boundary(pp, token))
                break;
        } else if (frame->next < frame->end) {
            take_from_frame(frame, token);
            break;
        } else if (frame->kind == FRAME_BARRIER) {
            *token = (Token){.kind = TOKEN_END, .location = pp->root};
            break;
        } else {
            space |= frame->last_space;
            pop_frame(pp);
        }
    }
    if (UNLIKELY(space))
        token->flags |= space;
}

// Looks at characters rather than tokens, so that nothing has to be put back and no directive runs early.
static bool left_paren_follows(Preprocessor *pp) {
    while (pp->frame) {
        if (pp->frame->next < pp->frame->end)
            return pp->frame->next->kind == TOKEN_LEFT_PAREN;
        if (pp->frame->kind == FRAME_BARRIER)
            return false;
        pop_frame(pp);
    }
    const Lexer *lexer = &pp->lexer;
    return *lexer->cursor == '(' || *skip_blanks(pp, lexer->cursor, !lexer->in_directive) == '(';
}

// ---- Arguments

void charge_expansion(Preprocessor *pp, uint32_t tokens) {
    pp->expansion_cost += tokens;
    if (UNLIKELY(pp->expansion_cost > MAX_EXPANSION_TOKENS))
        fatal_error(pp->context, pp->root, "macro expansion exceeds the limit of %d tokens", MAX_EXPANSION_TOKENS);
}

// Reads one argument, and returns the kind of the token that ends it.
static TokenKind collect_argument(Preprocessor *pp, TokenList *raw, bool takes_commas) {
    Argument argument = {.raw.start = raw->count};
    Token *token;
    for (int depth = 0;; raw->count++) {
        token = reserve_tokens(pp, raw, 1);
        read_token(pp, token);
        TokenKind kind = token->kind;
        depth += (kind == TOKEN_LEFT_PAREN) - (kind == TOKEN_RIGHT_PAREN);
        if (depth < 0 || kind == TOKEN_END || (kind == TOKEN_COMMA && depth == 0 && !takes_commas))
            break;
        if (token->flags & TOKEN_STARTS_LINE)
            token->flags = (token->flags & ~TOKEN_STARTS_LINE) | TOKEN_AFTER_SPACE;
        if (kind == TOKEN_IDENTIFIER && token->name->macro) {
            argument.has_macros = true;
            if (token->name->macro->is_expanding)
                token->flags |= TOKEN_NEVER_EXPAND;
        }
    }
    argument.raw.count = raw->count - argument.raw.start;
    VEC_PUSH(&pp->arena, pp->arguments, argument);
    return token->kind;
}

static bool check_argument_count(Preprocessor *pp, Invocation *invocation, Location location) {
    const Macro *macro = invocation->macro;
    uint32_t count = pp->arguments.count - invocation->first_argument;
    bool is_empty = count == 1 && invocation->raw->count == 0;
    if (count == macro->parameter_count || (is_empty && macro->parameter_count == 0)) {
        invocation->omits_variable_arguments = is_empty && pp->context->options.gnu;
        return true;
    }
    if (macro->is_variadic && count + 1 == macro->parameter_count) {
        if (!pp->is_c23 && !location_is_system(pp->context, macro->location))
            warning_at(pp->context, WARNING_PEDANTIC, location, "ISO C requires an argument for the '...' of a macro");
        VEC_PUSH(&pp->arena, pp->arguments, (Argument){0});
        invocation->omits_variable_arguments = true;
        return true;
    }
    error_at(pp->context, location, "macro '%s' takes %s%d argument%s, but %u %s given", macro->name->text,
             macro->is_variadic ? "at least " : "", macro->parameter_count - macro->is_variadic,
             macro->parameter_count - macro->is_variadic == 1 ? "" : "s", count, count == 1 ? "was" : "were");
    note_at(pp->context, macro->location, "macro '%s' is defined here", macro->name->text);
    return false;
}

// The next token is the `(`.
static bool collect_arguments(Preprocessor *pp, Invocation *invocation, Location location) {
    const Macro *macro = invocation->macro;
    bool stopped_at_file_end = pp->stops_at_file_end;
    pp->stops_at_file_end = true;
    Token paren;
    read_token(pp, &paren);
    TokenKind ending = TOKEN_COMMA;
    for (uint32_t count = 1; ending == TOKEN_COMMA; count++)
        ending = collect_argument(pp, invocation->raw, macro->is_variadic && count == macro->parameter_count);
    pp->stops_at_file_end = stopped_at_file_end;
    charge_expansion(pp, invocation->raw->count);
    if (ending == TOKEN_RIGHT_PAREN)
        return check_argument_count(pp, invocation, location);
    error_at(pp->context, location, "unterminated argument list of macro '%s'", macro->name->text);
    return false;
}

void enter_argument(Preprocessor *pp) {
    if (++pp->argument_nesting > MAX_ARGUMENT_NESTING)
        fatal_error(pp->context, pp->root, "macro arguments are nested more than %d deep", MAX_ARGUMENT_NESTING);
}

uint8_t expand_tokens(Preprocessor *pp, const Token *tokens, uint32_t count, TokenList *output) {
    enter_argument(pp);
    push_barrier(pp, tokens, count);
    for (;; output->count++) {
        Token *token = reserve_tokens(pp, output, 1);
        read_expanded(pp, token);
        if (token->kind == TOKEN_END)
            break;
    }
    pop_frame(pp);
    pp->argument_nesting--;
    return output->items[output->count].flags & TOKEN_AFTER_SPACE;
}

// ---- Expanding

// What to add to the locations of the body to get those of a new expansion.
static Location new_shift(Preprocessor *pp, const Macro *macro, Location use) {
    Location start = sources_add_expansion(pp->context, macro->location, macro->extent, use);
    return start ? start - macro->location : 0;
}

static void disable_until_popped(Frame *frame, Macro *macro) {
    frame->macro = macro;
    macro->is_expanding = true;
}

// Returns false if the arguments are wrong.
static bool invoke(Preprocessor *pp, Macro *macro, Location use) {
    Invocation invocation = {.macro = macro, .first_argument = pp->arguments.count};
    invocation.raw = acquire_list(pp);
    invocation.expanded = acquire_list(pp);
    bool is_valid = !macro->is_function || collect_arguments(pp, &invocation, use);
    if (is_valid && macro->body_count) {
        TokenList *result = acquire_list(pp);
        invocation.shift = new_shift(pp, macro, use);
        uint8_t last_space = substitute(pp, &invocation, result);
        disable_until_popped(push_list(pp, result), macro);
        pp->frame->last_space = last_space;
    }
    release_list(pp, invocation.expanded);
    release_list(pp, invocation.raw);
    pp->arguments.count = invocation.first_argument;
    return is_valid;
}

// The token names a macro. Returns true if it is gone, and false if it (or what it has become) is the next token.
static bool expand_macro(Preprocessor *pp, Token *token) {
    Macro *macro = token->name->macro;
    if (macro->is_expanding)
        token->flags |= TOKEN_NEVER_EXPAND;
    if (token->flags & TOKEN_NEVER_EXPAND)
        return false;
    if (!pp->frame) {
        pp->root = token->location;
        pp->expansion_cost = 0;
    }
    if (UNLIKELY(macro->dynamic))
        return !expand_dynamic_macro(pp, token);
    if (macro->is_function && !left_paren_follows(pp))
        return false;
    if (UNLIKELY(!macro->body))
        read_definition(pp, macro);
    charge_expansion(pp, macro->body_count + 1);
    if (macro->is_function || macro->has_paste)
        return invoke(pp, macro, token->location);
    if (macro->body_count == 0)
        return true;

    Location shift = new_shift(pp, macro, token->location);
    if (macro->body_count == 1 && !names_macro(macro->body)) {
        unsigned spacing = token->flags & SPACING;
        *token = *macro->body;
        token->flags |= spacing;
        token->location += shift;
        return false;
    }
    Frame *frame = push_frame(pp, macro->body, macro->body_count);
    frame->shift = shift;
    disable_until_popped(frame, macro);
    return true;
}

// The spacing before a macro's name passes to the next token that comes out.
static void expand_from(Preprocessor *pp, Token *token) {
    while (names_macro(token) && expand_macro(pp, token)) {
        unsigned spacing = token->flags & SPACING;
        read_token(pp, token);
        token->flags |= spacing;
    }
}

void read_expanded(Preprocessor *pp, Token *token) {
    read_token(pp, token);
    expand_from(pp, token);
}

// ---- The parser's entry

// The token may be a macro, a directive, the end of a file, or something that the parser must not see.
static NEVER_INLINE void finish_unusual(Preprocessor *pp, Token *token, bool from_lexer) {
    if (from_lexer && is_boundary(token) && handle_boundary(pp, token))
        read_token(pp, token);
    expand_from(pp, token);
    while (UNLIKELY(token->kind >= TOKEN_HASH)) {
        report_stray_token(pp, token);
        read_expanded(pp, token);
    }
}

static inline bool is_unusual(const Token *token) {
    return token->kind == TOKEN_IDENTIFIER ? token->name->macro != NULL
                                           : token->kind == TOKEN_END || token->kind >= TOKEN_HASH;
}

static NEVER_INLINE void next_from_frames(Preprocessor *pp, Token *token) {
    if (pp->frame->next < pp->frame->end)
        take_from_frame(pp->frame, token);
    else
        read_token(pp, token);
    if (is_unusual(token))
        finish_unusual(pp, token, false);
}

void preprocessor_next(Preprocessor *pp, Token *token) {
    if (pp->frame) {
        next_from_frames(pp, token);
        return;
    }
    lex_inline(pp, token);
    if (is_unusual(token))
        finish_unusual(pp, token, true);
}
