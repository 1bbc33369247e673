// Builds the tokens of one expansion from a macro's body and arguments (C17 6.10.3.1 to 6.10.3.3).
//
// Each operand of the body is appended in turn. If `##` preceded it, its first token is then pasted onto the token
// before. An empty operand of `##` is a placemarker meanwhile, and those that remain are removed at the end.
#include "preprocess/internal.h"

typedef struct {
    const Token *tokens;
    uint32_t count;
} TokenRun;

static TokenRun run_of(const TokenList *list, TokenSpan span) {
    return (TokenRun){span.count ? list->items + span.start : NULL, span.count};
}

// The stack of arguments may move whenever a macro is expanded.
static Argument *argument_at(Preprocessor *pp, const Invocation *invocation, uint32_t index) {
    return &pp->arguments.items[invocation->first_argument + index];
}

static TokenRun raw_argument(Preprocessor *pp, const Invocation *invocation, uint32_t index) {
    return run_of(invocation->raw, argument_at(pp, invocation, index)->raw);
}

static TokenRun expanded_argument(Preprocessor *pp, const Invocation *invocation, uint32_t index) {
    Argument *argument = argument_at(pp, invocation, index);
    TokenRun raw = run_of(invocation->raw, argument->raw);
    if (!argument->has_macros)
        return raw;
    if (!argument->is_expanded) {
        uint32_t start = invocation->expanded->count;
        // The space before an argument is no part of it, but one that follows an empty macro at its start is.
        Token *first = &invocation->raw->items[argument->raw.start];
        uint8_t first_flags = first->flags;
        first->flags &= ~TOKEN_AFTER_SPACE;
        uint8_t last_space = expand_tokens(pp, raw.tokens, raw.count, invocation->expanded);
        first->flags = first_flags;
        argument = argument_at(pp, invocation, index);
        argument->expanded = (TokenSpan){start, invocation->expanded->count - start};
        argument->is_expanded = true;
        argument->last_space = last_space;
    }
    return run_of(invocation->expanded, argument->expanded);
}

static void append_run(Preprocessor *pp, TokenList *output, TokenRun run) {
    charge_expansion(pp, run.count);
    Token *copy = reserve_tokens(pp, output, run.count);
    for (uint32_t i = 0; i < run.count; i++)
        copy[i] = run.tokens[i];
    output->count += run.count;
}

static void add_escaped(Buffer *text, const Token *token) {
    Spelling spelling = token_spelling(token);
    bool is_literal = token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER;
    for (uint32_t i = 0; i < spelling.length; i++) {
        if (spelling.text[i] == '"' || (is_literal && spelling.text[i] == '\\'))
            buffer_add_byte(text, '\\');
        buffer_add_byte(text, spelling.text[i]);
    }
}

// Replaces the tokens from `start` on by a string of their spellings.
static void stringize(Preprocessor *pp, TokenList *output, uint32_t start, Location location) {
    Buffer *text = &pp->spelling;
    text->size = 0;
    buffer_add_byte(text, '"');
    for (const Token *token = output->items + start; token < output->items + output->count; token++) {
        if (text->size > 1 && (token->flags & TOKEN_AFTER_SPACE) && token->kind != TOKEN_PLACEMARKER)
            buffer_add_byte(text, ' ');
        add_escaped(text, token);
    }
    size_t backslashes = 0;
    while (text->bytes[text->size - 1 - backslashes] == '\\')
        backslashes++;
    if (backslashes % 2) {
        warning_at(pp->context, WARNING_OTHER, location, "invalid string literal; ignoring its final '\\'");
        text->size--;
    }
    buffer_add_byte(text, '"');
    charge_expansion(pp, (uint32_t)MIN(text->size / 4, MAX_EXPANSION_TOKENS));
    output->count = start;
    append_token(pp, output, literal_token(pp, TOKEN_STRING, text->bytes, text->size, location));
}

// Makes `left` the token that the two spell together, if there is one.
static bool paste(Preprocessor *pp, Token *left, const Token *right, Location location) {
    if (right->kind == TOKEN_PLACEMARKER)
        return true;
    Token result = {.location = location};
    if (left->kind == TOKEN_PLACEMARKER) {
        result = *right;
    } else {
        Buffer *text = &pp->pasted;
        text->size = 0;
        add_spelling(text, left);
        add_spelling(text, right);
        size_t length = text->size;
        charge_expansion(pp, (uint32_t)MIN(length / 4, MAX_EXPANSION_TOKENS));
        buffer_add_repeated(text, '\n', SOURCE_PADDING);
        if (scan_token(pp, text->bytes, &result) != text->bytes + length) {
            if (!pp->options->assembly)
                error_at(pp->context, location, "pasting '%.*s' and '%.*s' does not give a valid token", SPELLED(left),
                         SPELLED(right));
            return false;
        }
        keep_token_text(pp, &result);
    }
    result.flags = (result.flags & ~TOKEN_AFTER_SPACE) | (left->flags & TOKEN_AFTER_SPACE);
    *left = result;
    return true;
}

static void paste_at(Preprocessor *pp, TokenList *output, uint32_t index, Location location) {
    Token *right = &output->items[index];
    if (paste(pp, right - 1, right, location))
        memmove(right, right + 1, (--output->count - index) * sizeof(Token));
}

static uint8_t substitute_run(Preprocessor *pp, Invocation *invocation, TokenRun body, TokenList *output);

// Appends what a token of the body stands for.
static void append_operand(Preprocessor *pp, Invocation *invocation, const Token *operand, bool follows_paste,
                           TokenList *output) {
    uint32_t start = output->count;
    if (operand->kind == TOKEN_PARAMETER) {
        bool is_raw = follows_paste || (operand->flags & (TOKEN_PASTE_NEXT | TOKEN_STRINGIZE));
        append_run(pp, output, (is_raw ? raw_argument : expanded_argument)(pp, invocation, operand->index));
    } else if (operand->kind == TOKEN_VA_OPT) {
        reserve_tokens(pp, output, 0);
        if (expanded_argument(pp, invocation, invocation->macro->parameter_count - 1u).count)
            substitute_run(pp, invocation, (TokenRun){operand + 1, operand->index}, output);
    } else {
        Token token = *operand;
        token.flags &= ~TOKEN_PASTE_NEXT;
        token.location += invocation->shift;
        append_token(pp, output, token);
    }
    if (operand->flags & TOKEN_STRINGIZE)
        stringize(pp, output, start, operand->location + invocation->shift);
}

static bool is_expanded_argument(Preprocessor *pp, const Invocation *invocation, const Token *operand) {
    return operand->kind == TOKEN_PARAMETER && !(operand->flags & (TOKEN_PASTE_NEXT | TOKEN_STRINGIZE)) &&
           argument_at(pp, invocation, operand->index)->has_macros;
}

// GNU C's `, ## __VA_ARGS__` pastes nothing, but drops the comma if there are no variable arguments.
static bool is_comma_paste(const Macro *macro, const Token *operand, const Token *before) {
    return macro->is_variadic && before->kind == TOKEN_COMMA && operand->kind == TOKEN_PARAMETER &&
           operand->index + 1 == macro->parameter_count && !(operand->flags & TOKEN_STRINGIZE);
}

static uint8_t substitute_run(Preprocessor *pp, Invocation *invocation, TokenRun body, TokenList *output) {
    bool follows_paste = false;
    unsigned space = 0; // That before an empty operand passes to the next token.
    for (const Token *operand = body.tokens; operand < body.tokens + body.count; operand++) {
        if (LIKELY(operand->kind < TOKEN_PARAMETER && !(operand->flags & TOKEN_PASTE_NEXT) && !follows_paste)) {
            Token token = *operand;
            token.flags |= space;
            token.location += invocation->shift;
            append_token(pp, output, token);
            space = 0;
            continue;
        }
        bool joins_comma = follows_paste && is_comma_paste(invocation->macro, operand, &VEC_LAST(*output));
        if (joins_comma && invocation->omits_variable_arguments)
            output->count--;
        uint32_t start = output->count;
        append_operand(pp, invocation, operand, follows_paste, output);
        if (output->count == start && (follows_paste || (operand->flags & TOKEN_PASTE_NEXT))) {
            append_token(pp, output, (Token){.kind = TOKEN_PLACEMARKER});
            invocation->has_placemarkers = true;
        }
        if (!follows_paste) {
            space |= operand->flags & TOKEN_AFTER_SPACE;
            if (output->count > start) {
                if (is_expanded_argument(pp, invocation, operand))
                    space |= output->items[start].flags & TOKEN_AFTER_SPACE;
                output->items[start].flags = (output->items[start].flags & ~TOKEN_AFTER_SPACE) | space;
                space = 0;
            }
        } else if (!joins_comma) {
            paste_at(pp, output, start, operand->location + invocation->shift);
        }
        if (operand->kind == TOKEN_PARAMETER && !follows_paste && !(operand->flags & TOKEN_STRINGIZE))
            space |= argument_at(pp, invocation, operand->index)->last_space;
        follows_paste = operand->flags & TOKEN_PASTE_NEXT;
        if (operand->kind == TOKEN_VA_OPT)
            operand += operand->index;
    }
    return (uint8_t)space;
}

static uint8_t remove_placemarkers(TokenList *list) {
    uint32_t kept = 0;
    unsigned space = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        Token token = list->items[i];
        token.flags |= space;
        space = token.kind == TOKEN_PLACEMARKER ? token.flags & TOKEN_AFTER_SPACE : 0;
        if (token.kind != TOKEN_PLACEMARKER)
            list->items[kept++] = token;
    }
    list->count = kept;
    return (uint8_t)space;
}

uint8_t substitute(Preprocessor *pp, Invocation *invocation, TokenList *output) {
    TokenRun body = {invocation->macro->body, invocation->macro->body_count};
    uint8_t last_space = substitute_run(pp, invocation, body, output);
    return invocation->has_placemarkers ? last_space | remove_placemarkers(output) : last_space;
}
