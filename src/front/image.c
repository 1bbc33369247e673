// Pieces usually come in order of address, and are then the result as they are. Where designators go back, the pieces
// of a static object are painted over each other at the end.
#include "front/image.h"

#include <stdlib.h>

enum {
    // Zeros between two runs are stored if they take less room than another piece would.
    LONGEST_STORED_GAP = 64,
    // A local's first constants stay values, which the optimizer sees through; the rest are packed, to be copied.
    UNPACKED_LOCAL_VALUES = 16,
    LARGEST_SCALAR = 32,
    MOST_REPEATED_PIECES = 1 << 22,
};

static Arena *scratch(const Image *image) {
    return &image->parser->context->scratch;
}

static uint64_t start_of(const InitItem *item) {
    return item->offset + (item->bit_field ? item->bit_field->offset : 0);
}

static uint64_t end_of(const InitItem *item) {
    return item->offset + (item->bit_field ? bit_field_end(item->bit_field) : item->size);
}

static void add_piece(Image *image, InitItem item) {
    image->is_disordered |= start_of(&item) < image->end;
    image->end = MAX(image->end, end_of(&item));
    VEC_PUSH(scratch(image), image->pieces, (Piece){item, image->pool.count});
}

// ---- Bytes ----

static void require_room(const Image *image, uint64_t size) {
    if (size >= INT32_MAX - image->pool.count)
        fatal_error(image->parser->context, image->parser->previous,
                    "an initializer holds more than the limit of 2 GB");
}

static void grow_pool(Image *image, uint64_t size) {
    require_room(image, size);
    VEC_RESERVE(scratch(image), image->pool, image->pool.count + size);
    memset(image->pool.items + image->pool.count, 0, size);
    image->pool.count += (uint32_t)size;
}

// The last piece, if it is a run that reaches furthest and may take in `offset`.
static Piece *open_run(Image *image, uint64_t offset) {
    if (image->pieces.count == image->sealed)
        return NULL;
    Piece *last = &VEC_LAST(image->pieces);
    bool is_open = last->item.kind == INIT_BYTES && !last->item.bit_field && end_of(&last->item) == image->end;
    return is_open && offset >= last->item.offset && offset <= image->end + LONGEST_STORED_GAP ? last : NULL;
}

// Where the bytes of a range are to be written. Those that no run had before are zero.
static char *reserve_bytes(Image *image, uint64_t offset, uint64_t size) {
    Piece *run = open_run(image, offset);
    if (!run) {
        add_piece(image, (InitItem){.kind = INIT_BYTES, .offset = offset, .size = size});
        grow_pool(image, size);
        run = &VEC_LAST(image->pieces);
    } else if (offset + size > image->end) {
        grow_pool(image, offset + size - image->end);
        image->end = offset + size;
        run->item.size = image->end - run->item.offset;
    }
    return image->pool.items + run->start + (offset - run->item.offset);
}

static bool are_zero(const char *bytes, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

void image_add_bytes(Image *image, uint64_t offset, const char *bytes, uint64_t size) {
    if (!size)
        return;
    if (image->is_static && offset >= image->end && are_zero(bytes, size))
        return;
    memcpy(reserve_bytes(image, offset, size), bytes, size);
}

static void store_bit_field(char *bytes, const Member *field, Wide value) {
    for (unsigned i = 0; i < field->bit_width; i++) {
        unsigned position = field->bit_offset + i, mask = 1u << position % 8;
        char *byte = &bytes[position / 8];
        *byte = (char)(wide_bit(value, i) ? *byte | mask : *byte & ~mask);
    }
}

// Out of order, a bit-field is a piece of its own, with its value in the pool.
static void add_static_bit_field(Image *image, uint64_t offset, const Member *field, Wide value) {
    InitItem item = {.kind = INIT_BYTES, .offset = offset, .bit_field = field};
    uint64_t start = start_of(&item);
    if (start >= image->end && wide_is_zero(value))
        return;
    if (start >= image->end || open_run(image, start)) {
        store_bit_field(reserve_bytes(image, start, end_of(&item) - start), field, value);
        return;
    }
    add_piece(image, item);
    grow_pool(image, sizeof value);
    memcpy(image->pool.items + VEC_LAST(image->pieces).start, &value, sizeof value);
}

void image_clear(Image *image, uint64_t offset, uint64_t size) {
    if (offset < image->end && size)
        add_piece(image, (InitItem){.kind = INIT_ZERO, .offset = offset, .size = size});
}

// ---- Values ----

static void add_number(Image *image, uint64_t offset, const Constant *value, const Type *type) {
    char bytes[LARGEST_SCALAR];
    encode_constant(value, type, bytes);
    image_add_bytes(image, offset, bytes, type->size);
}

static bool add_static_scalar(Image *image, uint64_t offset, const Member *bit_field, const Expr *value) {
    Context *context = image->parser->context;
    Constant constant;
    if (!evaluate_constant(context, value, &constant) || (bit_field && constant.kind != CONSTANT_INTEGER))
        return false;
    if (bit_field) {
        add_static_bit_field(image, offset, bit_field, constant.bits);
    } else if (constant.kind == CONSTANT_ADDRESS) {
        const Address *address = arena_copy(&context->arena, &constant.address, sizeof *address);
        add_piece(image,
                  (InitItem){.kind = INIT_ADDRESS, .offset = offset, .size = value->type->size, .address = address});
    } else {
        add_number(image, offset, &constant, value->type);
    }
    return true;
}

// A structure, union or vector that is read from a compound literal or from a const object.
static bool add_static_copy(Image *image, uint64_t offset, const Expr *value) {
    ConstantObject source;
    if (!find_constant_object(image->parser->context, value, &source))
        return false;
    uint64_t end = source.offset + value->type->size;
    image_clear(image, offset, value->type->size);
    for (uint32_t i = 0; i < source.count && source.items[i].offset < end; i++) {
        InitItem item = source.items[i];
        uint64_t from = MAX(item.offset, source.offset), to = MIN(item.offset + item.size, end);
        if (item.kind == INIT_BYTES) {
            image_add_bytes(image, offset + from - source.offset, item.bytes + (from - item.offset), to - from);
        } else {
            item.offset += offset - source.offset;
            add_piece(image, item);
        }
    }
    return true;
}

// The element of a vector expression, as an expression on scalars; null if it is not simply that.
static Expr *element_of(Parser *parser, Expr *vector, uint64_t index) {
    Type *type = vector->type->base;
    Location location = vector->location;
    if (vector->kind == EXPR_SPLAT)
        return vector->left;
    if (is_lvalue(vector))
        return new_binary(parser, EXPR_INDEX, type, vector, new_size(parser, index, location), location);
    if (vector->kind != EXPR_CONVERT && (vector->kind < EXPR_NEGATE || vector->kind > EXPR_GREATER_EQUAL))
        return NULL;
    Expr *left = element_of(parser, vector->left, index);
    if (vector->kind < EXPR_ADD)
        return left ? new_unary(parser, vector->kind, type, left, location) : NULL;
    Expr *right = is_vector(vector->right->type) ? element_of(parser, vector->right, index) : vector->right;
    if (!left || !right)
        return NULL;
    Expr *result = new_binary(parser, vector->kind, type, left, right, location);
    return is_comparison(vector->kind) ? new_unary(parser, EXPR_NEGATE, type, result, location) : result;
}

static bool add_static_value(Image *image, uint64_t offset, const Member *bit_field, Expr *value) {
    bool truth;
    if (value->kind == EXPR_BIT_CAST || (value->kind == EXPR_CONVERT && is_record(value->type)))
        return add_static_value(image, offset, bit_field, value->left);
    if (is_scalar(value->type))
        return add_static_scalar(image, offset, bit_field, value);
    if (value->kind == EXPR_CONDITIONAL && evaluate_truth(image->parser->context, value->condition, &truth))
        return add_static_value(image, offset, NULL, truth ? value->left : value->right);
    if (!is_vector(value->type))
        return add_static_copy(image, offset, value);
    for (uint64_t i = 0; i < value->type->length; i++) {
        Expr *element = element_of(image->parser, value, i);
        if (!element || !add_static_scalar(image, offset + i * element->type->size, NULL, element))
            return false;
    }
    return true;
}

void image_add_value(Image *image, uint64_t offset, const Member *bit_field, Expr *value) {
    if (is_error(value))
        return;
    bool is_number = (value->kind == EXPR_INTEGER || value->kind == EXPR_FLOAT) && !bit_field;
    if (is_number && (image->is_static || image->pieces.count >= UNPACKED_LOCAL_VALUES)) {
        add_number(image, offset, &(Constant){.bits = value->bits}, value->type);
    } else if (!image->is_static) {
        image->has_gaps |= bit_field != NULL;
        add_piece(image, (InitItem){INIT_VALUE, offset, value->type->size, {.value = value}, bit_field});
    } else if (!add_static_value(image, offset, bit_field, value)) {
        underline(image->parser, value);
        report(image->parser, value->first, "the initializer of a static object is not a constant");
    }
}

// ---- Ranges ----

// Makes the piece store its value in a temporary, and returns that.
static Expr *save_value(Parser *parser, InitItem *item) {
    Location location = item->value->location;
    Expr *saved = new_variable(parser, new_temporary(parser, item->value->type->unqualified, location), location);
    item->value = new_store(parser, saved, item->value, location);
    return saved;
}

static void add_copy(Image *image, const Piece *piece, uint64_t shift) {
    InitItem item = piece->item;
    item.offset += shift;
    if (item.kind == INIT_ZERO) {
        image_clear(image, item.offset, item.size);
    } else if (item.kind == INIT_VALUE) {
        image_add_value(image, item.offset, item.bit_field, item.value);
    } else if (item.kind == INIT_ADDRESS) {
        add_piece(image, item);
    } else if (item.bit_field) {
        Wide value;
        memcpy(&value, item.bytes, sizeof value);
        add_static_bit_field(image, item.offset, item.bit_field, value);
    } else {
        image_add_bytes(image, item.offset, item.bytes, item.size);
    }
}

void image_check_repetitions(const Image *image, uint64_t pieces) {
    if (pieces > MOST_REPEATED_PIECES)
        fatal_error(image->parser->context, image->parser->previous,
                    "a range in an initializer makes more than the limit of %d separate values", MOST_REPEATED_PIECES);
}

void image_repeat(Image *image, uint32_t first, uint32_t end, uint64_t count, uint64_t stride) {
    uint32_t length = end - first;
    if (!length)
        return;
    bool is_one_run = length == 1 && image->pieces.items[first].item.kind == INIT_BYTES &&
                      stride - image->pieces.items[first].item.size <= LONGEST_STORED_GAP;
    if (is_one_run)
        require_room(image, count * stride);
    else
        image_check_repetitions(image, MIN(count, UINT32_MAX) * length);
    Piece *originals = arena_copy(scratch(image), image->pieces.items + first, length * sizeof(Piece));
    for (uint32_t i = 0; i < length; i++) {
        InitItem *item = &originals[i].item;
        if (item->kind == INIT_VALUE && has_effects(item->value))
            item->value = save_value(image->parser, &image->pieces.items[first + i].item);
        if (item->kind == INIT_BYTES)
            item->bytes = arena_copy(scratch(image), image->pool.items + originals[i].start,
                                     item->bit_field ? sizeof(Wide) : item->size);
    }
    for (uint64_t copy = 1; copy <= count; copy++)
        for (uint32_t i = 0; i < length; i++)
            add_copy(image, &originals[i], copy * stride);
}

// ---- Painting ----

// A stretch that pieces cover without a break.
typedef struct {
    uint64_t start, end;
    char *bytes;
    uint32_t *addresses; // For each byte: one more than the index of the INIT_ADDRESS that it last came from, or 0.
} Canvas;

typedef VEC(Canvas) Canvases;

static int order_canvases(const void *a, const void *b) {
    uint64_t first = ((const Canvas *)a)->start, second = ((const Canvas *)b)->start;
    return (first > second) - (first < second);
}

static Canvases stretch_canvases(const Image *image) {
    Canvases all = {0}, merged = {0};
    VEC_EACH (Piece, piece, image->pieces)
        if (piece->item.kind != INIT_ZERO)
            VEC_PUSH(scratch(image), all, (Canvas){.start = start_of(&piece->item), .end = end_of(&piece->item)});
    if (all.count)
        qsort(all.items, all.count, sizeof(Canvas), order_canvases);
    VEC_EACH (Canvas, canvas, all) {
        if (merged.count && canvas->start <= VEC_LAST(merged).end)
            VEC_LAST(merged).end = MAX(VEC_LAST(merged).end, canvas->end);
        else
            VEC_PUSH(scratch(image), merged, *canvas);
    }
    VEC_EACH (Canvas, canvas, merged) {
        canvas->bytes = NEW_ARRAY(scratch(image), char, canvas->end - canvas->start);
        canvas->addresses = NEW_ARRAY(scratch(image), uint32_t, canvas->end - canvas->start);
    }
    return merged;
}

static void paint_piece(const Image *image, uint32_t index, const Canvas *canvas) {
    const Piece *piece = &image->pieces.items[index];
    uint64_t from = MAX(start_of(&piece->item), canvas->start) - canvas->start;
    uint64_t to = MIN(end_of(&piece->item), canvas->end) - canvas->start;
    for (uint64_t i = from; i < to; i++)
        canvas->addresses[i] = piece->item.kind == INIT_ADDRESS ? index + 1 : 0;
    if (piece->item.kind != INIT_BYTES) {
        memset(canvas->bytes + from, 0, to - from);
    } else if (piece->item.bit_field) {
        Wide value;
        memcpy(&value, image->pool.items + piece->start, sizeof value);
        store_bit_field(canvas->bytes + from, piece->item.bit_field, value);
    } else {
        memcpy(canvas->bytes + from, image->pool.items + piece->start, to - from);
    }
}

static uint32_t first_canvas_after(const Canvases *canvases, uint64_t offset) {
    uint32_t low = 0;
    for (uint32_t count = canvases->count; count;) {
        uint32_t half = count / 2;
        bool is_before = canvases->items[low + half].end <= offset;
        low += is_before ? half + 1 : 0;
        count = is_before ? count - half - 1 : half;
    }
    return low;
}

// An address that has been partly painted over is lost.
static void read_canvas(const Image *image, const Canvas *canvas, Image *result) {
    for (uint64_t i = 0; i < canvas->end - canvas->start; i++) {
        uint32_t owner = canvas->addresses[i];
        const InitItem *item = owner ? &image->pieces.items[owner - 1].item : NULL;
        if (item && item->offset == canvas->start + i && canvas->addresses[i + item->size - 1] == owner) {
            add_piece(result, *item);
            i += item->size - 1;
        } else {
            image_add_bytes(result, canvas->start + i, canvas->bytes + i, 1);
        }
    }
}

static void put_in_order(Image *image) {
    Canvases canvases = stretch_canvases(image);
    for (uint32_t i = 0; i < image->pieces.count; i++) {
        const InitItem *item = &image->pieces.items[i].item;
        for (uint32_t k = first_canvas_after(&canvases, start_of(item));
             k < canvases.count && canvases.items[k].start < end_of(item); k++)
            paint_piece(image, i, &canvases.items[k]);
    }
    Image result = {.parser = image->parser, .is_static = true};
    VEC_EACH (Canvas, canvas, canvases)
        read_canvas(image, canvas, &result);
    *image = result;
}

Initializer *image_finish(Image *image, uint64_t size) {
    if (image->is_static && image->is_disordered)
        put_in_order(image);
    if (image->is_static && !image->pieces.count && !image->extends_type)
        return NULL;
    Arena *lasting = &image->parser->context->arena, *arena = image->is_static ? lasting : image->parser->tree;
    const char *bytes = image->pool.count ? arena_copy(lasting, image->pool.items, image->pool.count) : NULL;
    Initializer *initializer = NEW(arena, Initializer);
    *initializer = (Initializer){NEW_UNSET_ARRAY(arena, InitItem, image->pieces.count), image->pieces.count,
                                 !image->has_gaps, size};
    for (uint32_t i = 0; i < image->pieces.count; i++) {
        initializer->items[i] = image->pieces.items[i].item;
        if (initializer->items[i].kind == INIT_BYTES)
            initializer->items[i].bytes = bytes + image->pieces.items[i].start;
    }
    return initializer;
}
