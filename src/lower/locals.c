// Local variables and temporaries: where they live, and how they get their first values.
//
// A variable gets a stack slot when it is first needed. When optimizing, a scalar that never changes needs none: its
// name stands for its initializer's value.
#include "lower/lowering.h"

enum {
    LARGEST_TABLE = 1 << 16,   // A larger local array may be mostly zeros, which would then fill the file.
    PATTERN_BYTE = 0xfe,       // For -ftrivial-auto-var-init=pattern.
    PROTECTED_BUFFER_SIZE = 8, // Plain -fstack-protector ignores smaller arrays.
};

static void note_arrays(IrSlot *slot, const Type *type) {
    if (is_array(type)) {
        slot->has_array = true;
        slot->has_char_array |= is_character(type->base) && type->size >= PROTECTED_BUFFER_SIZE;
        note_arrays(slot, type->base);
    } else if (is_record(type)) {
        for (uint32_t i = 0; i < type->record->member_count && !slot->has_char_array; i++)
            note_arrays(slot, type->record->members[i].type);
    }
}

static Value add_slot(Lowering *lowering, IrSlot slot, const Type *type) {
    slot.size = MAX(type->size, 1);
    if (is_aggregate(type) && lowering->builder.function->options.stack_protector != PROTECT_NONE)
        note_arrays(&slot, type);
    return ir_slot_address(lowering->builder.function, ir_add_slot(lowering->builder.function, slot), 0);
}

Place new_temporary_place(Lowering *lowering, Type *type) {
    IrSlot slot = {.alignment = type->align, .location = lowering->builder.location};
    return place_at(add_slot(lowering, slot, type), 0, type->unqualified);
}

Value spill(Lowering *lowering, Operand operand) {
    if (lives_in_memory(operand.type))
        return operand.value;
    Place copy = new_temporary_place(lowering, operand.type);
    ir_store(&lowering->builder, copy.address, 0, operand.value, 0, 0);
    return copy.address;
}

static void allocate_local(Lowering *lowering, const Decl *decl) {
    bool is_indirect = decl->type->has_variable_size;
    Type *type = is_indirect ? lowering->types->void_pointer : decl->type;
    IrSlot slot = {.alignment = is_indirect ? type->align : variable_alignment(lowering, decl),
                   .location = decl->location,
                   .name = decl->name};
    slot.is_watched = lowering->options->goal == GOAL_DEBUGGING;
    slot.is_pinned = decl->attributes->rare->cleanup && lowering->context->options.exceptions;
    bool is_private = !lives_in_memory(type) && !decl->is_address_taken && type->kind != TYPE_BIT_INT &&
                      !(type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
    LocalKind kind = is_indirect ? LOCAL_INDIRECT : is_private ? LOCAL_PRIVATE : LOCAL_IN_MEMORY;
    lowering->body.locals[decl->index] = (Local){add_slot(lowering, slot, type), .kind = kind};
}

// Where a debugger must always find it, an address that came in a register is kept in the frame.
void place_local(Lowering *lowering, const Decl *decl, Value address, bool is_on_stack) {
    Local *local = &lowering->body.locals[decl->index];
    *local = (Local){address, .kind = LOCAL_IN_MEMORY};
    if (is_on_stack || !follows_source(lowering->options))
        return;
    Type *pointer = lowering->types->void_pointer;
    IrSlot slot = {.alignment = pointer->align, .location = decl->location, .is_watched = true};
    *local = (Local){add_slot(lowering, slot, pointer), .kind = LOCAL_INDIRECT};
    ir_store(&lowering->builder, local->value, 0, address, 0, 0);
}

static Value note_contents(Lowering *lowering, Local *local, Value value) {
    local->block = lowering->builder.block;
    local->stretch = lowering->body.stretch;
    return local->contents = value;
}

Value read_private_local(Lowering *lowering, Local *local, const Type *type) {
    if (local->block == lowering->builder.block && local->stretch == lowering->body.stretch)
        return local->contents;
    return note_contents(lowering, local,
                         ir_load(&lowering->builder, value_type(lowering, type), local->value, 0, 0, 0));
}

void write_private_local(Lowering *lowering, Local *local, Value value) {
    ir_store(&lowering->builder, local->value, 0, note_contents(lowering, local, value), 0, 0);
}

Place local_place(Lowering *lowering, const Decl *decl) {
    Local *local = &lowering->body.locals[decl->index];
    if (local->kind == LOCAL_UNSEEN)
        allocate_local(lowering, decl);
    local->block = NO_BLOCK;
    Place place = place_at(local->value, 0, decl->type);
    if (local->kind == LOCAL_INDIRECT)
        place.address = ir_load(&lowering->builder, lowering->pointer_type, local->value, 0, 0, 0);
    else if (local->kind == LOCAL_BOUND)
        place.address = spill(lowering, (Operand){local->value, decl->type});
    else if (lowering->uses_alias_tags)
        place.tag = alias_tag_for_variable(decl->type);
    return place;
}

// Whether all that happens to the variable after its initialization is that it is read.
static bool is_only_read(const Lowering *lowering, const Decl *decl) {
    return !decl->is_assigned && !decl->is_address_taken && !(decl->type->qualifiers & QUALIFIER_VOLATILE) &&
           lowering->options->goal != GOAL_DEBUGGING;
}

// The same place, for an initialization, which need not be atomic.
static Place fresh_place(Place place) {
    if (place.type->qualifiers & QUALIFIER_ATOMIC)
        place.type = place.type->plain;
    return place;
}

void initialize_local(Lowering *lowering, const Decl *decl, Value value) {
    bool can_bind = decl->is_parameter ? lowering->optimizes : lowering->body.allows_binding;
    Local *local = &lowering->body.locals[decl->index];
    if (can_bind && is_only_read(lowering, decl) && !lives_in_memory(decl->type)) {
        *local = (Local){value, .kind = LOCAL_BOUND};
        ir_name_value(lowering->builder.function, value, decl->name);
        return;
    }
    if (local->kind == LOCAL_UNSEEN)
        allocate_local(lowering, decl);
    if (local->kind == LOCAL_PRIVATE)
        write_private_local(lowering, local, value);
    else
        write_place(lowering, fresh_place(local_place(lowering, decl)), value);
}

static void fill_place(Lowering *lowering, Place place, int byte, Value size) {
    ir_fill(&lowering->builder, address_of(lowering, place), ir_int(lowering->builder.function, IR_I8, byte), size,
            access_flags(place.type));
}

static Value literal_for(Lowering *lowering, const char *bytes, uint64_t size, uint32_t alignment) {
    return ir_global(lowering->builder.function, ir_literal(lowering->module, bytes, size, alignment), 0);
}

static void write_bytes(Lowering *lowering, Place place, const InitItem *item) {
    if (item->size > ir_type_size(lowering->size_type) || !is_power_of_two(item->size)) {
        Value source = literal_for(lowering, item->bytes, item->size, 1);
        ir_copy(&lowering->builder, address_of(lowering, place), source, size_constant(lowering, item->size),
                access_flags(place.type));
        return;
    }
    uint64_t word = 0;
    for (uint64_t i = item->size; i-- > 0;)
        word = word << 8 | (uint8_t)item->bytes[i];
    Value value = ir_int(lowering->builder.function, ir_integer_type(item->size), (int64_t)word);
    ir_store(&lowering->builder, place.address, place.offset, value, 0, access_flags(place.type));
}

void apply_initializer(Lowering *lowering, Place object, const Initializer *initializer) {
    bool clears_padding = lowering->options->auto_init != AUTO_INIT_NONE && is_aggregate(object.type);
    if (!initializer->covers_object || clears_padding)
        fill_place(lowering, object, 0, size_of(lowering, object.type));
    for (const InitItem *item = initializer->items; item < initializer->items + initializer->count; item++) {
        Place part = place_at(object.address, object.offset + (int64_t)item->offset, object.type);
        if (item->kind == INIT_BYTES) {
            write_bytes(lowering, part, item);
        } else if (item->kind == INIT_ZERO) {
            fill_place(lowering, part, 0, size_constant(lowering, item->size));
        } else {
            part.type =
                qualified_type(lowering->types, item->value->type->plain, object.type->qualifiers & QUALIFIER_VOLATILE);
            part.bit_field = item->bit_field;
            lower_into(lowering, item->value, part);
        }
    }
}

Value size_of(Lowering *lowering, const Type *type) {
    if (type->has_variable_size)
        return read_place(lowering, local_place(lowering, type->size_variable));
    return size_constant(lowering, type->size);
}

static void allocate_array(Lowering *lowering, const Decl *decl, CleanupState *state) {
    if (lowering->body.locals[decl->index].kind == LOCAL_UNSEEN)
        allocate_local(lowering, decl);
    Value stack = ir_build(&lowering->builder, (IrInstr){.op = IR_STACK_SAVE, .type = lowering->pointer_type});
    state->saved_stack = spill(lowering, (Operand){stack, lowering->types->void_pointer});
    state->alloca_count = lowering->body.alloca_count;
    IrInstr allocation = {.op = IR_ALLOCA,
                          .type = lowering->pointer_type,
                          .arg = {size_of(lowering, decl->type)},
                          .aux = decl_align(decl)};
    ir_store(&lowering->builder, lowering->body.locals[decl->index].value, 0, ir_build(&lowering->builder, allocation),
             0, 0);
}

// Variables of inner blocks that will stay in memory may share their space. Markers need a block with one entry.
static void begin_lifetime(Lowering *lowering, const Decl *decl) {
    bool stays_in_memory = is_aggregate(decl->type) || decl->is_address_taken;
    if (!stays_in_memory || !lowering->body.allows_binding || lowering->body.block_depth == 1 ||
        decl->attributes->rare->cleanup)
        return;
    Value slot = local_place(lowering, decl).address;
    ir_build(&lowering->builder, (IrInstr){.op = IR_SLOT_BEGIN, .arg = {slot}});
    VEC_PUSH(&lowering->arena, lowering->body.live_slots, slot);
}

// The initializer's one item, if that is for the whole variable.
static const InitItem *sole_item(const Decl *decl, const Initializer *initializer) {
    bool is_sole = initializer && initializer->count == 1 && initializer->items->size == decl->type->size;
    return is_sole ? initializer->items : NULL;
}

// The cleanup that frees a declaration's array: its own or, if it has the attribute too, the one outside that.
static const Cleanup *array_cleanup(const Stmt *declaration) {
    return declaration->cleanup->call ? declaration->cleanup->outer : declaration->cleanup;
}

// An array of constants that is only indexed need not be built anew each time.
static bool is_table(const Lowering *lowering, const Decl *decl, const Initializer *initializer) {
    if (!is_array(decl->type) || !initializer || !initializer->count || decl->type->size > LARGEST_TABLE ||
        !lowering->body.allows_binding || !is_only_read(lowering, decl))
        return false;
    for (const InitItem *item = initializer->items; item < initializer->items + initializer->count; item++) {
        bool is_number =
            item->kind == INIT_VALUE && (item->value->kind == EXPR_INTEGER || item->value->kind == EXPR_FLOAT);
        if (item->bit_field || (!is_number && item->kind != INIT_BYTES))
            return false;
    }
    return true;
}

static Value table_address(Lowering *lowering, const Decl *decl, const Initializer *initializer) {
    char *image = NEW_ARRAY(&lowering->arena, char, decl->type->size);
    for (const InitItem *item = initializer->items; item < initializer->items + initializer->count; item++) {
        if (item->kind == INIT_BYTES)
            memcpy(image + item->offset, item->bytes, item->size);
        else
            encode_constant(&(Constant){.bits = item->value->bits}, item->value->type, image + item->offset);
    }
    return literal_for(lowering, image, decl->type->size, decl_align(decl));
}

// As with gcc, a register variable that is never given a value shows what its register holds.
static bool is_view_of_register(const Lowering *lowering, const Decl *decl) {
    return decl->is_register && decl->attributes->rare->asm_name && !decl->is_assigned &&
           !lives_in_memory(decl->type) && ir_is_word(value_type(lowering, decl->type));
}

static void leave_uninitialized(Lowering *lowering, const Decl *decl) {
    Local *local = &lowering->body.locals[decl->index];
    if (local->kind == LOCAL_UNSEEN)
        allocate_local(lowering, decl);
    // Otherwise its last value would seem to be wanted in the next round of any loop outside.
    if (local->kind == LOCAL_PRIVATE && !follows_source(lowering->options) && lowering->body.block_depth > 1)
        write_private_local(lowering, local, ir_undef(lowering->builder.function, value_type(lowering, decl->type)));
}

static void create_variable(Lowering *lowering, const Stmt *declaration) {
    const Decl *decl = declaration->decl;
    const InitItem *item = sole_item(decl, declaration->initializer);
    if (is_table(lowering, decl, declaration->initializer)) {
        lowering->body.locals[decl->index] =
            (Local){table_address(lowering, decl, declaration->initializer), .kind = LOCAL_IN_MEMORY};
        return;
    }
    if (decl->type->has_variable_size)
        allocate_array(lowering, decl, &lowering->body.cleanup_states[array_cleanup(declaration)->index]);
    else
        begin_lifetime(lowering, decl);

    if (item && item->kind == INIT_VALUE && !lives_in_memory(decl->type)) {
        initialize_local(lowering, decl, lower_value(lowering, item->value));
    } else if (declaration->initializer) {
        apply_initializer(lowering, local_place(lowering, decl), declaration->initializer);
    } else if (is_view_of_register(lowering, decl)) {
        initialize_local(lowering, decl,
                         read_register(lowering, decl->attributes->rare->asm_name, value_type(lowering, decl->type)));
    } else if (lowering->options->auto_init != AUTO_INIT_NONE &&
               !has_attribute(decl->attributes, ATTRIBUTE_UNINITIALIZED)) {
        bool wants_pattern = lowering->options->auto_init == AUTO_INIT_PATTERN && !is_boolean(decl->type);
        Place place = local_place(lowering, decl);
        fill_place(lowering, place, wants_pattern ? PATTERN_BYTE : 0, size_of(lowering, decl->type));
    } else {
        leave_uninitialized(lowering, decl);
    }
}

void lower_declaration(Lowering *lowering, const Stmt *declaration) {
    if (is_reachable(lowering))
        create_variable(lowering, declaration);
    if (declaration->cleanup)
        lowering->body.cleanups = declaration->cleanup;
}
