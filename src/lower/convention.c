// Describes C types to the target's ABI, and remembers its answers: most calls have one of a few shapes.
#include "lower/convention.h"

typedef struct {
    VEC(AbiLeaf) found;
    VEC(AbiRecord) records;
    Map unions; // By offset and record: those already described, which other unions may hold any number of times.
    bool has_empty_array, has_one_lane_float, has_misaligned_field;
    bool is_in_later_element;
} Leaves;

static void add_leaves(Lowering *lowering, Leaves *leaves, const Type *type, uint64_t offset);

static void check_alignment(Leaves *leaves, uint64_t offset, uint64_t size) {
    leaves->has_misaligned_field |= offset % size && !leaves->is_in_later_element;
}

// gcc takes a bit-field for the smallest integer that holds it in a union, and in a structure if it is laid out just as
// that integer would be. Returns that integer's size, or else 1.
static unsigned size_as_integer(const Member *field, bool is_in_union) {
    unsigned size = 1;
    while (8 * size < field->bit_width)
        size *= 2;
    bool is_whole = field->bit_width == 8 * size && !field->bit_offset && field->offset % size == 0;
    return is_in_union || (is_whole && !field->is_packed) ? size : 1;
}

static void add_member_leaves(Lowering *lowering, Leaves *leaves, const Member *member, uint64_t offset,
                              bool is_in_union) {
    if (!member->is_bit_field) {
        add_leaves(lowering, leaves, member->type, offset);
        return;
    }
    check_alignment(leaves, offset, size_as_integer(member, is_in_union));
    // gcc ignores a bit-field of no width in a structure, but not in a union.
    unsigned end = member->bit_width ? member->bit_offset + member->bit_width : is_in_union;
    for (unsigned bit = 0; bit < end; bit += 8)
        VEC_PUSH(&lowering->arena, leaves->found, (AbiLeaf){(uint32_t)offset + bit / 8, IR_I8});
}

static bool meets_union_again(Lowering *lowering, Leaves *leaves, const Type *type, uint64_t offset) {
    uint64_t place = offset << 1 | leaves->is_in_later_element;
    return map_slot(&lowering->arena, &leaves->unions, place << 32 | type->record->number)->number++;
}

static void add_leaves(Lowering *lowering, Leaves *leaves, const Type *type, uint64_t offset) {
    leaves->has_empty_array |= is_array(type) && type->size == 0 && type->base->size != 0;
    leaves->has_one_lane_float |= is_vector(type) && type->length == 1 && is_floating(type->base);
    if (type->size == 0 || (type->kind == TYPE_UNION && meets_union_again(lowering, leaves, type, offset)))
        return;
    if (is_record(type)) {
        uint32_t index = leaves->records.count;
        VEC_PUSH(&lowering->arena, leaves->records, (AbiRecord){.first = leaves->found.count});
        EACH_MEMBER (member, type->record)
            add_member_leaves(lowering, leaves, member, offset + member->offset, type->kind == TYPE_UNION);
        leaves->records.items[index].end = leaves->found.count;
    } else if (is_array(type) || is_complex(type)) {
        bool was_in_later_element = leaves->is_in_later_element;
        for (uint64_t done = 0; done < type->size; done += type->base->size) {
            add_leaves(lowering, leaves, type->base, offset + done);
            leaves->is_in_later_element = true;
        }
        leaves->is_in_later_element = was_in_later_element;
    } else {
        check_alignment(leaves, offset, type->size);
        VEC_PUSH(
            &lowering->arena, leaves->found,
            (AbiLeaf){(uint32_t)offset, is_vector(type) ? vector_type(lowering, type) : value_type(lowering, type)});
    }
}

static uint32_t natural_alignment(const Type *type) {
    if (!is_record(type))
        return type->plain->align;
    uint32_t alignment = 1;
    EACH_MEMBER (member, type->record)
        alignment = MAX(alignment, MAX(member->align, member->is_bit_field ? member->type->align : 1));
    return alignment;
}

// As gcc has no machine mode for two floats on i386, a structure of that vector is one like any other.
static bool is_one_float(const Type *type, bool is_member) {
    if (is_array(type))
        return type->length == 1 && is_one_float(type->base, true);
    if (is_member && is_vector(type) && type->size == 8 && is_floating(type->base))
        return false;
    if (type->kind != TYPE_STRUCT)
        return is_floating(type) || is_complex(type) || is_vector(type);
    EACH_MEMBER (member, type->record)
        if (!member->is_bit_field && member->type->size == type->size && type->size)
            return is_one_float(member->type, true);
    return false;
}

static bool has_aligned_scalar(const Type *type) {
    if (type->align < 16 || (is_floating(type) && type->format == FLOAT_X87))
        return false;
    if (!is_record(type))
        return !is_array(type) || has_aligned_scalar(type->base);
    EACH_MEMBER (member, type->record)
        if (has_aligned_scalar(member->type))
            return true;
    return false;
}

static bool is_padding(const Type *type) {
    if (type->size == 0)
        return true;
    if (!is_record(type))
        return is_array(type) && is_padding(type->base);
    EACH_MEMBER (member, type->record)
        if (member->is_bit_field ? member->name != NULL : !is_padding(member->type))
            return false;
    return true;
}

AbiType describe_for_abi(Lowering *lowering, const Type *type) {
    if (is_void(type))
        return (AbiType){.alignment = 1};
    Leaves leaves = {0};
    if (type->size <= ABI_LARGEST_DESCRIBED)
        add_leaves(lowering, &leaves, type, 0);
    return (AbiType){
        .size = type->size,
        .alignment = type->plain->align,
        .natural_alignment = natural_alignment(type),
        .leaves = leaves.found.items,
        .records = leaves.records.items,
        .leaf_count = leaves.found.count,
        .record_count = leaves.records.count,
        .is_aggregate = is_aggregate(type) || is_complex(type) || type->size > ABI_LARGEST_DESCRIBED,
        .is_complex = is_complex(type),
        .is_signed = is_integer(type) && !type->is_unsigned,
        .is_one_float = is_one_float(type, false),
        .has_aligned_scalar = has_aligned_scalar(type->plain),
        .has_empty_array = leaves.has_empty_array,
        .has_one_lane_float = leaves.has_one_lane_float,
        .has_misaligned_field = leaves.has_misaligned_field,
        .is_padding = type->size && type->size <= ABI_LARGEST_DESCRIBED && is_padding(type),
    };
}

// A type that is passed as this one is, and that stands for all such pointers.
static const Type *shape_of(const Lowering *lowering, const Type *type) {
    return is_pointer(type) ? lowering->types->void_pointer : type->plain;
}

static bool convention_fits(const Lowering *lowering, const Convention *convention, const CallShape *shape) {
    if (convention->kind != shape->kind || convention->features != shape->features ||
        convention->count != shape->count || convention->fixed_count != shape->fixed_count ||
        convention->is_variadic != shape->is_variadic || convention->result_shape != shape_of(lowering, shape->result))
        return false;
    for (uint32_t i = 0; i < shape->count; i++)
        if (convention->shapes[i] != shape_of(lowering, shape->arguments[i].type))
            return false;
    return true;
}

static void add_pieces(IrSignature *signature, IrParam *params, const AbiPassing *passing) {
    for (uint32_t i = 0; i < passing->piece_count; i++)
        params[signature->param_count++] = passing->pieces[i].param;
}

static void build_signature(Lowering *lowering, Convention *convention) {
    IrParam *params = NEW_ARRAY(&lowering->arena, IrParam, ABI_MAX_PIECES * (convention->count + 1));
    IrSignature signature = {.params = params, .is_variadic = convention->is_variadic, .convention = convention->kind};
    if (convention->result.kind == ABI_IN_PIECES) {
        for (uint32_t i = 0; i < convention->result.piece_count; i++)
            signature.results[signature.result_count++] = convention->result.pieces[i].param;
    } else {
        add_pieces(&signature, params, &convention->result);
    }
    signature.fixed_count = signature.param_count;
    for (uint32_t i = 0; i < convention->count; i++) {
        add_pieces(&signature, params, &convention->arguments[i]);
        if (i < convention->fixed_count)
            signature.fixed_count = signature.param_count;
    }
    convention->signature = ir_intern_signature(lowering->module, &signature);
    convention->piece_count = signature.param_count;
}

static Convention *new_convention(Lowering *lowering, const CallShape *shape) {
    Arena *arena = &lowering->context->arena;
    Convention *convention = NEW(arena, Convention);
    convention->kind = shape->kind;
    convention->features = shape->features;
    convention->count = shape->count;
    convention->fixed_count = shape->fixed_count;
    convention->is_variadic = shape->is_variadic;
    convention->result_shape = shape_of(lowering, shape->result);
    convention->shapes = NEW_UNSET_ARRAY(arena, const Type *, shape->count);
    convention->arguments = NEW_ARRAY(arena, AbiPassing, shape->count);
    AbiType *params = NEW_UNSET_ARRAY(&lowering->arena, AbiType, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        convention->shapes[i] = shape_of(lowering, shape->arguments[i].type);
        params[i] = describe_for_abi(lowering, convention->shapes[i]);
    }
    AbiSignature signature = {describe_for_abi(lowering, shape->result),
                              params,
                              shape->count,
                              shape->fixed_count,
                              shape->is_variadic,
                              shape->kind,
                              &lowering->context->options.code,
                              shape->features};
    lowering->context->target->abi->classify(&signature, &convention->result, convention->arguments);
    build_signature(lowering, convention);
    return convention;
}

const Convention *find_convention(Lowering *lowering, const CallShape *shape) {
    uint64_t hash = hash_mix(shape->fixed_count, pointer_key(shape_of(lowering, shape->result)));
    for (uint32_t i = 0; i < shape->count; i++)
        hash = hash_mix(hash, pointer_key(shape_of(lowering, shape->arguments[i].type)));
    Convention *first = map_get(&lowering->conventions, hash).pointer;
    for (const Convention *convention = first; convention; convention = convention->next)
        if (convention_fits(lowering, convention, shape))
            return convention;
    Convention *convention = new_convention(lowering, shape);
    convention->next = first;
    map_slot(&lowering->context->arena, &lowering->conventions, hash)->pointer = convention;
    return convention;
}
