// Sums are taken apart modulo the size of the address space, which is always right. Under an extension, each
// operation must also be known not to wrap in its own narrower type.
#include "opt/loop_linear.h"

// The instructions that are looked at for one address.
enum { MOST_VISITS = 24 };

typedef struct {
    const Loop *loop;
    const IrFunction *function;
    Linear *linear;
    unsigned visits;
    IndexVec *assumed; // Null if nothing may be.
    bool is_assuming;  // That what is being read does not wrap.
} Reader;

static bool read_term(Reader *reader, Term term);

static bool add_invariant_term(Linear *linear, Term term) {
    for (uint32_t i = 0; i < linear->term_count; i++) {
        if (terms_are_alike(&linear->terms[i], &term)) {
            linear->terms[i].scale += term.scale;
            return true;
        }
    }
    if (linear->term_count == MOST_TERMS)
        return false;
    linear->terms[linear->term_count++] = term;
    return true;
}

static bool add_constant(Linear *linear, Term term, uint64_t number) {
    if (term.factor.value)
        return add_invariant_term(linear, (Term){term.factor, .scale = term.scale * number});
    linear->constant += term.scale * number;
    return true;
}

static bool add_counter(Reader *reader, Term term) {
    Linear *linear = reader->linear;
    if (linear->moving.leaf.value) {
        linear->moving.scale += term.scale;
        return terms_are_alike(&linear->moving, &term);
    }
    linear->moving = term;
    return find_counter(reader->loop, term.leaf.value, &linear->counter) &&
           (!term.leaf.extension || reader->is_assuming ||
            counter_exactness(reader->loop, &linear->counter, term.leaf.extension));
}

static bool read_part(Reader *reader, Term whole, Value part, uint64_t scale) {
    whole.leaf.value = part;
    whole.scale *= scale;
    return read_term(reader, whole);
}

// Where wrapping is checked for, adding 0xffffffff is best taken as subtracting 1.
static bool get_leaf_constant(const Reader *reader, Leaf leaf, uint64_t *number) {
    const IrFunction *function = reader->function;
    int64_t value;
    if (!ir_get_int(function, leaf.value, &value))
        return false;
    *number = (uint64_t)value & low_mask(leaf.extension == IR_ZEXT && !reader->is_assuming
                                             ? ir_type_bits(ir_type_of(function, leaf.value))
                                             : 64);
    return true;
}

static bool read_product(Reader *reader, Term term, Value a, Value b) {
    uint64_t number;
    if (get_leaf_constant(reader, (Leaf){b, term.leaf.extension}, &number))
        return read_part(reader, term, a, number);
    if (!is_invariant(reader->loop, b))
        SWAP(Value, a, b);
    if (term.factor.value || !is_invariant(reader->loop, b))
        return false;
    term.factor = (Leaf){b, term.leaf.extension};
    return read_part(reader, term, a, 1);
}

// An increment with no flag may still be kept from wrapping by the loop's test.
static bool read_unflagged_increment(Reader *reader, Term term, Value phi) {
    Counter counter;
    return find_counter(reader->loop, phi, &counter) && counter.next == term.leaf.value &&
           counter_exactness(reader->loop, &counter, term.leaf.extension) == NEXT_IS_EXACT &&
           read_part(reader, term, phi, 1) && add_constant(reader->linear, term, (uint64_t)counter.stride);
}

static bool read_operation(Reader *reader, Term term, const IrInstr *instr) {
    Value a = ir_resolve(reader->function, instr->arg[0]);
    Value b = ir_resolve(reader->function, instr->arg[1]);
    unsigned needed = term.leaf.extension == IR_SEXT ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    if (term.leaf.extension && !(instr->flags & needed) && !reader->is_assuming)
        return instr->op == IR_ADD && read_unflagged_increment(reader, term, a);
    int64_t count;
    switch (instr->op) {
    case IR_SUB:
        return read_part(reader, term, a, 1) && read_part(reader, term, b, UINT64_MAX);
    case IR_NEG:
        return read_part(reader, term, a, UINT64_MAX);
    case IR_MUL:
        return read_product(reader, term, a, b);
    case IR_SHL:
        return ir_get_int(reader->function, b, &count) && (uint64_t)count < ir_type_bits(instr->type) &&
               read_part(reader, term, a, (uint64_t)1 << count);
    default:
        return read_part(reader, term, a, 1) && read_part(reader, term, b, 1);
    }
}

static bool read_extension(Reader *reader, Term term, const IrInstr *instr) {
    Value operand = ir_resolve(reader->function, instr->arg[0]);
    if (reader->is_assuming || (term.leaf.extension == IR_ZEXT && instr->op == IR_SEXT))
        return false;
    bool may_assume = reader->assumed && !term.leaf.extension;
    term.leaf.extension = extension_of(instr);
    if (!may_assume)
        return read_part(reader, term, operand, 1);
    Linear before = *reader->linear;
    if (read_part(reader, term, operand, 1))
        return true;
    *reader->linear = before;
    reader->is_assuming = true;
    bool is_linear = read_part(reader, term, operand, 1) && reader->linear->moving.scale != before.moving.scale;
    reader->is_assuming = false;
    VEC_EACH (const Value, known, *reader->assumed)
        if (*known == term.leaf.value)
            return is_linear;
    VEC_PUSH(reader->loop->optimizer->scratch, *reader->assumed, term.leaf.value);
    return is_linear;
}

static bool read_term(Reader *reader, Term term) {
    const IrInstr *instr = ir_instr(reader->function, term.leaf.value);
    uint64_t number;
    if (++reader->visits > MOST_VISITS)
        return false;
    if (is_invariant(reader->loop, term.leaf.value)) {
        if (ir_is_pointer(instr->type)) {
            reader->linear->base = term.leaf.value;
            return true;
        }
        return get_leaf_constant(reader, term.leaf, &number) ? add_constant(reader->linear, term, number)
                                                             : add_invariant_term(reader->linear, term);
    }
    switch (instr->op) {
    case IR_PHI:
        return add_counter(reader, term);
    case IR_SEXT:
    case IR_ZEXT:
        return read_extension(reader, term, instr);
    case IR_PTRADD:
    case IR_ADD:
    case IR_SUB:
    case IR_NEG:
    case IR_MUL:
    case IR_SHL:
        return read_operation(reader, term, instr);
    default:
        return false;
    }
}

bool find_linear_address(const Loop *loop, Value address, Linear *linear) {
    return assume_linear_address(loop, address, linear, NULL);
}

bool assume_linear_address(const Loop *loop, Value address, Linear *linear, IndexVec *assumed) {
    *linear = (Linear){0};
    Reader reader = {loop, loop->function, linear, .assumed = assumed};
    return read_term(&reader, (Term){{ir_resolve(loop->function, address), IR_NOP}, .scale = 1}) &&
           linear->moving.scale;
}

bool have_same_anchor(const Linear *a, const Linear *b) {
    if (a->base != b->base || a->term_count != b->term_count)
        return false;
    for (uint32_t i = 0; i < a->term_count; i++)
        if (!terms_are_alike(&a->terms[i], &b->terms[i]) || a->terms[i].scale != b->terms[i].scale)
            return false;
    return true;
}

static Value build_leaf(IrBuilder *builder, Leaf leaf) {
    return ir_convert(builder, leaf.extension, builder->function->module->size_type, leaf.value);
}

Value build_term(IrBuilder *builder, Term term) {
    Value product = build_leaf(builder, term.leaf);
    if (term.factor.value)
        product = ir_binary(builder, IR_MUL, product, build_leaf(builder, term.factor));
    return ir_binary_int(builder, IR_MUL, product, (int64_t)term.scale);
}

static Value add_terms(IrBuilder *builder, Value pointer, const Linear *linear) {
    for (uint32_t i = 0; i < linear->term_count; i++)
        pointer = ir_binary(builder, IR_PTRADD, pointer, build_term(builder, linear->terms[i]));
    return pointer;
}

Value build_anchor(IrBuilder *builder, const Linear *linear) {
    return add_terms(builder, linear->base, linear);
}

Value build_first_offset(IrBuilder *builder, const Linear *linear) {
    Term first = linear->moving;
    first.leaf.value = linear->counter.start;
    return build_term(builder, first);
}

// A step is a signed number, however the counter is extended.
Value build_linear_step(IrBuilder *builder, const Linear *linear) {
    Term step = linear->moving;
    step.leaf = (Leaf){linear->counter.step, IR_SEXT};
    return build_term(builder, step);
}

Value build_first_address(IrBuilder *builder, const Linear *linear) {
    Value first = add_terms(builder, linear->base ? linear->base : linear->counter.start, linear);
    if (linear->base)
        first = ir_binary(builder, IR_PTRADD, first, build_first_offset(builder, linear));
    return ir_binary_int(builder, IR_PTRADD, first, (int64_t)linear->constant);
}

Value build_first_index(IrBuilder *builder, const Linear *linear) {
    Value first = build_first_offset(builder, linear);
    for (uint32_t i = 0; i < linear->term_count; i++)
        first = ir_binary(builder, IR_ADD, first, build_term(builder, linear->terms[i]));
    return ir_binary_int(builder, IR_ADD, first, (int64_t)linear->constant);
}
