// Collects the values that an initializer gives to the parts of an object, in any order, and makes an Initializer of
// them. Constants are packed into runs of bytes as they come, and zeros take no room, so a huge or sparse array costs
// no more than its data.
#pragma once

#include "front/semantics.h"

typedef struct {
    InitItem item;
    uint64_t start; // Of an INIT_BYTES: where in the pool its bytes are.
} Piece;

// Lives in the context's scratch arena.
typedef struct {
    Parser *parser;
    bool is_static;
    bool extends_type;  // A flexible array member has elements.
    bool has_gaps;      // Some part may have no piece.
    bool is_disordered; // Some piece starts before the end of an earlier one.
    uint64_t end;       // Of the piece that reaches furthest.
    uint32_t sealed;    // The pieces before this one are not to grow.
    VEC(Piece) pieces;
    VEC(char) pool;
} Image;

void image_add_bytes(Image *image, uint64_t offset, const char *bytes, uint64_t size);
// `value` is converted. `bit_field` and `offset` are as in InitItem. Reports what a static object cannot hold.
void image_add_value(Image *image, uint64_t offset, const Member *bit_field, Expr *value);
// Takes back what a range has been given.
void image_clear(Image *image, uint64_t offset, uint64_t size);
// Adds `count` copies of the pieces from `first` up to `end`, each `stride` bytes further. A value is evaluated only
// once.
void image_repeat(Image *image, uint32_t first, uint32_t end, uint64_t count, uint64_t stride);
// For a static object the result is in the context's arena, and null if all is zero.
Initializer *image_finish(Image *image, uint64_t size);
// Refuses a range that would make too many pieces.
void image_check_repetitions(const Image *image, uint64_t pieces);
