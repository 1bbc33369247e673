// Bit-fields. An access never leaves the field's memory location (C17 3.14): another thread may own the member next to
// it. Fields that share bytes go through one unit, the smallest that holds them all: their accesses then merge, and no
// load has to wait for a narrower store. A field that no unit holds takes several.
#include "lower/lowering.h"

// `width` of a field's bits, which lie `shift` bits up in the integer at `offset` of the record.
typedef struct {
    int64_t offset;
    IrType type;
    unsigned shift, width;
} Unit;

// The unit for as many as possible of the bits that are left after `done`.
static Unit next_unit(const Lowering *lowering, Place place, unsigned done) {
    const Member *field = place.bit_field;
    uint64_t own = field->offset + (field->bit_offset + done) / 8;
    uint64_t first = own;
    uint64_t end = bit_field_end(field);
    uint64_t span_end = field->span_offset + field->span_size;
    uint64_t largest = (uint64_t)1 << floor_log2(MIN(field->span_size, ir_type_size(lowering->size_type)));
    if (field->cluster_size && field->cluster_size <= largest) {
        first = field->offset - field->cluster_lead;
        end = first + field->cluster_size;
    }
    // A device's register is accessed in the width that it was declared with (AAPCS 8.1.8.5).
    uint64_t size = access_flags(place.type) ? MIN(field->type->size, largest) : 1;
    while (size < largest && first + size < end)
        size *= 2;
    uint64_t start = MIN(first, span_end - size);
    // An aligned unit is better, even if larger: a field next to this one will choose it too.
    for (uint64_t wider = size; wider <= largest; wider *= 2) {
        uint64_t aligned = first & ~(wider - 1);
        if (aligned >= field->span_offset && aligned + wider >= end && aligned + wider <= span_end) {
            start = aligned;
            size = wider;
            break;
        }
    }
    unsigned shift = 8 * (unsigned)(own - start) + (field->bit_offset + done) % 8;
    return (Unit){(int64_t)start, ir_integer_type(size), shift,
                  MIN(field->bit_width - done, 8 * (unsigned)size - shift)};
}

static Value load_unit(Lowering *lowering, Place place, Unit unit) {
    return ir_load(&lowering->builder, unit.type, place.address, place.offset + unit.offset, place.tag,
                   access_flags(place.type));
}

Value read_bit_field(Lowering *lowering, Place place) {
    IrBuilder *builder = &lowering->builder;
    const Member *field = place.bit_field;
    IrType type = value_type(lowering, place.type);
    Value value = NO_VALUE;
    for (unsigned done = 0; done < field->bit_width;) {
        Unit unit = next_unit(lowering, place, done);
        Value bits = ir_resize(builder, MAX(unit.type, IR_I32), load_unit(lowering, place, unit), false);
        Value part = ir_resize(builder, type, ir_binary_int(builder, IR_LSHR, bits, unit.shift), false);
        value = done ? ir_binary(builder, IR_OR, value, ir_binary_int(builder, IR_SHL, part, done)) : part;
        done += unit.width;
    }
    return wrap_to_bits(lowering, value, field->bit_width, !place.type->is_unsigned);
}

void write_bit_field(Lowering *lowering, Place place, Value value) {
    IrBuilder *builder = &lowering->builder;
    for (unsigned done = 0; done < place.bit_field->bit_width;) {
        Unit unit = next_unit(lowering, place, done);
        Value bits = ir_resize(builder, unit.type, ir_binary_int(builder, IR_LSHR, value, done), false);
        if (unit.width < ir_type_bits(unit.type)) {
            uint64_t mask = low_mask(unit.width) << unit.shift;
            bits = ir_binary_int(builder, IR_AND, ir_binary_int(builder, IR_SHL, bits, unit.shift), (int64_t)mask);
            bits = ir_binary(builder, IR_OR,
                             ir_binary_int(builder, IR_AND, load_unit(lowering, place, unit), (int64_t)~mask), bits);
        }
        ir_store(builder, place.address, place.offset + unit.offset, bits, place.tag, access_flags(place.type));
        done += unit.width;
    }
}
