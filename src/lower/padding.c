// __builtin_clear_padding: zeroes the bits of an object that hold no part of its value.
//
// A mask of the bits that do is worked out from the type, and its gaps become stores. A large array takes a loop.
#include "lower/lowering.h"

// In bytes. Larger arrays are not cleared element by element in straight code.
enum { LARGEST_UNROLLED = 256 };

// The value bits of the bytes from `start` to `end` of an object.
typedef struct {
    uint8_t *bits;
    uint64_t start, end;
} Mask;

static void mark_bit_field(const Mask *mask, const Member *field, uint64_t offset) {
    // One that has no name is padding.
    for (unsigned bit = field->bit_offset; field->name && bit < field->bit_offset + field->bit_width; bit++)
        if (offset + bit / 8 >= mask->start && offset + bit / 8 < mask->end)
            mask->bits[offset + bit / 8 - mask->start] |= (uint8_t)(1 << bit % 8);
}

// Apart from the whole object, a part lies either inside the mask or outside it.
static void mark(const Mask *mask, const Type *type, uint64_t offset) {
    if (!type->size || offset >= mask->end || offset + type->size <= mask->start)
        return;
    if (is_record(type)) {
        EACH_MEMBER (member, type->record) {
            if (member->is_bit_field)
                mark_bit_field(mask, member, offset + member->offset);
            else
                mark(mask, member->type, offset + member->offset);
        }
    } else if (lives_in_memory(type)) {
        for (uint64_t done = 0; done < type->size; done += type->base->size)
            mark(mask, type->base, offset + done);
    } else {
        memset(mask->bits + (offset - mask->start), UINT8_MAX,
               is_floating(type) ? float_bits(type->format) / 8 : type->size);
    }
}

static void clear_range(Lowering *lowering, Value object, const Type *type, uint64_t start, uint64_t end) {
    IrBuilder *builder = &lowering->builder;
    Mask mask = {NEW_ARRAY(&lowering->arena, uint8_t, end - start), start, end};
    mark(&mask, type, 0);
    for (uint64_t at = start, next; at < end; at = next) {
        uint8_t kept = mask.bits[at - start];
        for (next = at + 1; !kept && next < end && !mask.bits[next - start];)
            next++;
        if (!kept) {
            Value address = offset_address(lowering, object, (int64_t)at);
            Value size = size_constant(lowering, next - at);
            ir_fill(builder, address, ir_int(builder->function, IR_I8, 0), size, 0);
        } else if (kept != UINT8_MAX) {
            Value byte = ir_load(builder, IR_I8, object, (int64_t)at, 0, 0);
            ir_store(builder, object, (int64_t)at, ir_binary_int(builder, IR_AND, byte, (int8_t)kept), 0, 0);
        }
    }
}

static void clear_elements(Lowering *lowering, Value array, const Type *type) {
    IrBuilder *builder = &lowering->builder;
    Value end = ir_binary(builder, IR_PTRADD, array, size_of(lowering, type));
    while (is_array(type))
        type = type->base;
    if (is_integer(type) || is_pointer(type) || !type->size)
        return;
    Place cursor = new_temporary_place(lowering, lowering->types->void_pointer);
    Block test = NO_BLOCK;
    Block body = NO_BLOCK;
    Block done = NO_BLOCK;
    write_place(lowering, cursor, array);
    enter_block(lowering, block_for(lowering, &test));
    Value element = read_place(lowering, cursor);
    branch(lowering, ir_compare(builder, IR_NE, element, end), &body, &done, IR_UNKNOWN_PROBABILITY);
    enter_block(lowering, body);
    clear_padding(lowering, element, type);
    write_place(lowering, cursor, offset_address(lowering, element, (int64_t)type->size));
    jump_to(lowering, &test);
    enter_block(lowering, done);
}

void clear_padding(Lowering *lowering, Value object, const Type *type) {
    if (is_array(type) && (type->has_variable_size || type->size > LARGEST_UNROLLED)) {
        clear_elements(lowering, object, type);
        return;
    }
    uint64_t done = 0;
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->member_count; i++) {
        const Member *member = &type->record->members[i];
        if (member->type->size <= LARGEST_UNROLLED)
            continue;
        clear_range(lowering, object, type, done, member->offset);
        clear_padding(lowering, offset_address(lowering, object, (int64_t)member->offset), member->type);
        done = member->offset + member->type->size;
    }
    clear_range(lowering, object, type, done, type->size);
}
