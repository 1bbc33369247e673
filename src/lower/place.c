// Lvalues: finding their places, reading them and writing them.
#include "lower/lowering.h"

Value offset_address(Lowering *lowering, Value address, int64_t offset) {
    return offset ? ir_binary_int(&lowering->builder, IR_PTRADD, address, offset) : address;
}

Value address_of(Lowering *lowering, Place place) {
    return offset_address(lowering, place.address, place.offset);
}

static Value variable_address(Lowering *lowering, Decl *decl) {
    if (decl->kind == DECL_LOCAL)
        return local_place(lowering, decl).address;
    Value address = ir_global(lowering->builder.function, symbol_for(lowering, decl), 0);
    return decl->is_thread_local ? ir_unary(&lowering->builder, IR_THREAD_ADDRESS, address) : address;
}

static void advance(Place *place, uint64_t bytes) {
    place->offset = (int64_t)((uint64_t)place->offset + bytes);
}

// Finds the address alone. Constant offsets gather in `offset`, even across a variable index.
static Place locate(Lowering *lowering, const Expr *expr);

static Place locate_element(Lowering *lowering, const Expr *expr) {
    Place place = is_pointer(expr->left->type) ? place_at(lower_value(lowering, expr->left), 0, NULL)
                                               : locate(lowering, expr->left);
    if (expr->right->kind == EXPR_INTEGER && !expr->type->has_variable_size)
        advance(&place, expr->right->bits.low * expr->type->size);
    else
        place.address = ir_binary(&lowering->builder, IR_PTRADD, place.address,
                                  scale_index(lowering, lower_value(lowering, expr->right), expr->type));
    return place;
}

static Place locate(Lowering *lowering, const Expr *expr) {
    Place place = {0};
    switch (expr->kind) {
    case EXPR_COMPOUND_LITERAL:
        if (expr->decl->kind == DECL_LOCAL)
            apply_initializer(lowering, local_place(lowering, expr->decl), expr->initializer);
        place.address = variable_address(lowering, expr->decl);
        break;
    case EXPR_VARIABLE:
        place.address = variable_address(lowering, expr->decl);
        break;
    case EXPR_STRING:
        place.address = ir_global(lowering->builder.function, symbol_for_string(lowering, expr->string), 0);
        break;
    case EXPR_DEREFERENCE:
        place.address = lower_value(lowering, expr->left);
        break;
    case EXPR_MEMBER:
        place = locate(lowering, expr->left);
        if (!expr->member->is_bit_field)
            advance(&place, expr->member->offset);
        break;
    case EXPR_INDEX:
        return locate_element(lowering, expr);
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        place = locate(lowering, expr->left);
        advance(&place, expr->kind == EXPR_IMAGINARY ? expr->type->size : 0);
        break;
    default:
        place.address = spill(lowering, lower_operand(lowering, expr));
    }
    return place;
}

Place lower_place(Lowering *lowering, const Expr *expr) {
    Place place = locate(lowering, expr);
    place.type = expr->type;
    if (is_bit_field(expr))
        place.bit_field = expr->member;
    if (lowering->uses_alias_tags && !lives_in_memory(expr->type))
        place.tag = alias_tag_for(lowering, expr);
    if (UNLIKELY(lowering->context->target->layout.needs_aligned_floats) && !lives_in_memory(expr->type))
        place.tag = alias_tag_with_alignment(expr, place.tag);
    return place;
}

Value lower_address(Lowering *lowering, const Expr *lvalue) {
    return address_of(lowering, locate(lowering, lvalue));
}

static void copy_object(Lowering *lowering, Value to, Value from, const Type *type) {
    // Moved whole, a vector can come to stay in a register.
    if (is_vector(type) && whole_vector_type(lowering, type)) {
        Value whole = ir_load(&lowering->builder, whole_vector_type(lowering, type), from, 0, 0, access_flags(type));
        ir_store(&lowering->builder, to, 0, whole, 0, access_flags(type));
        return;
    }
    bool has_volatile_member = is_record(type) && type->record->has_volatile_member;
    if (type->size)
        ir_copy(&lowering->builder, to, from, size_constant(lowering, type->size),
                has_volatile_member ? IR_VOLATILE : access_flags(type));
}

static Value read_object(Lowering *lowering, Place place) {
    Value address = address_of(lowering, place);
    if (!access_flags(place.type) || is_array(place.type) || is_function(place.type))
        return address;
    Value copy = new_temporary_place(lowering, place.type).address;
    copy_object(lowering, copy, address, place.type);
    return copy;
}

Value read_place(Lowering *lowering, Place place) {
    const Type *type = place.type;
    if (UNLIKELY(place.bit_field))
        return read_bit_field(lowering, place);
    if (UNLIKELY(is_void(type)))
        return NO_VALUE;
    if (UNLIKELY(type->qualifiers & QUALIFIER_ATOMIC) && !is_array(type))
        return atomic_read(lowering, place, IR_SEQ_CST);
    if (lives_in_memory(type))
        return read_object(lowering, place);
    return normalize(lowering,
                     ir_load(&lowering->builder, value_type(lowering, type), place.address, place.offset, place.tag,
                             access_flags(type)),
                     type);
}

void write_place(Lowering *lowering, Place place, Value value) {
    if (UNLIKELY(place.bit_field))
        write_bit_field(lowering, place, value);
    else if (UNLIKELY(place.type->qualifiers & QUALIFIER_ATOMIC))
        atomic_write(lowering, place, value, IR_SEQ_CST);
    else if (lives_in_memory(place.type))
        copy_object(lowering, address_of(lowering, place), value, place.type);
    else
        ir_store(&lowering->builder, place.address, place.offset, value, place.tag, access_flags(place.type));
}

Value load_bytes(Lowering *lowering, IrType type, Value address, int64_t offset, unsigned size) {
    IrBuilder *builder = &lowering->builder;
    if (size >= ir_type_size(type))
        return ir_load(builder, type, address, offset, 0, 0);
    IrType integer = ir_integer_type(ir_type_size(type));
    Value whole = ir_int(lowering->builder.function, integer, 0);
    for (unsigned done = 0, part; done < size; done += part) {
        part = 1u << floor_log2(size - done);
        Value bits =
            ir_resize(builder, integer, ir_load(builder, ir_integer_type(part), address, offset + done, 0, 0), false);
        whole = ir_binary(builder, IR_OR, whole, ir_binary_int(builder, IR_SHL, bits, 8 * done));
    }
    return ir_convert(builder, IR_BITCAST, type, whole);
}

void store_bytes(Lowering *lowering, Value address, int64_t offset, unsigned size, Value value) {
    IrBuilder *builder = &lowering->builder;
    unsigned full_size = ir_type_size(type_of_value(lowering, value));
    if (size >= full_size) {
        ir_store(builder, address, offset, value, 0, 0);
        return;
    }
    Value whole = ir_convert(builder, IR_BITCAST, ir_integer_type(full_size), value);
    for (unsigned done = 0, part; done < size; done += part) {
        part = 1u << floor_log2(size - done);
        Value bits = ir_resize(builder, ir_integer_type(part), ir_binary_int(builder, IR_LSHR, whole, 8 * done), false);
        ir_store(builder, address, offset + done, bits, 0, 0);
    }
}
