// The limits on a tree's depth, which keep the parser and every walk of the tree within the stack.
// With all of them reached at once, it is about 450 MB deep.
#pragma once

#include "front/internal.h"

enum {
    MAX_NESTING = 20000, // Of statements, declarators and initializers.
    MAX_OPERAND_NESTING = 200000,
    MAX_CHAIN_LENGTH = 1000000,
    LINKS_PER_POSTFIX = 2, // A member or a call takes twice the stack of a sum.
};

static inline void check_nesting(Parser *parser, uint32_t nesting, int limit) {
    if (UNLIKELY(nesting > (uint32_t)limit))
        fatal_error(parser->context, parser->token.location, "nesting is deeper than the limit of %d levels", limit);
}

static inline void enter_nesting(Parser *parser) {
    check_nesting(parser, ++parser->nesting, MAX_NESTING);
}

static inline void leave_nesting(Parser *parser) {
    parser->nesting--;
}

static inline void enter_operand(Parser *parser) {
    check_nesting(parser, ++parser->operand_nesting, MAX_OPERAND_NESTING);
}

static inline void leave_operand(Parser *parser) {
    parser->operand_nesting--;
}

// A chain such as `a + b + c`, `p->q->r` or `else if` is read in a loop, but makes a tree as deep as it is long. Each
// link counts on top of the longest chain in the parts read so far. The result is for end_chain.
static inline uint32_t begin_chain(Parser *parser) {
    uint32_t outer = parser->chain_length;
    parser->chain_length = 0;
    return outer;
}

static inline void lengthen_chain(Parser *parser, uint32_t links) {
    parser->chain_length += links;
    if (UNLIKELY(parser->chain_length > MAX_CHAIN_LENGTH))
        fatal_error(parser->context, parser->previous,
                    "a chain of operators or of 'else if' is longer than the limit of %d links", MAX_CHAIN_LENGTH);
}

static inline void end_chain(Parser *parser, uint32_t outer) {
    parser->chain_length = MAX(parser->chain_length, outer);
}
