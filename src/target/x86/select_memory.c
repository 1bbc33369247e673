// Selection of loads and stores, short copies and fills, atomic operations, and the moving of the stack pointer.
//
// x86 keeps loads and stores in order but for a load that follows a store, so only a sequentially consistent store or
// fence needs more than a plain instruction.
#include "target/x86/select.h"

// Where glibc and musl keep the stack protector's guard in the thread's control block.
enum { GUARD_OFFSET = 0x28, I386_GUARD_OFFSET = 0x14 };

MirInstr x86_load_of(IrType type) {
    unsigned size = ir_type_size(type);
    if (!ir_is_word(type))
        return make(x86_sse_move(size), size);
    return make(size == 1 ? X86_MOVZB : size == 2 ? X86_MOVZW : X86_MOV, MAX(size, 4));
}

static void select_load(Selector *selector, const IrInstr *instr) {
    unsigned size = ir_type_size(instr->type);
    bool is_narrow_sse = !ir_is_word(instr->type) && size < 4;
    MirInstr load =
        instr->type == IR_F80 ? make(X86_FLDT, 0) : x86_load_of(is_narrow_sse ? ir_integer_type(size) : instr->type);
    x86_set_address(selector, &load, instr->arg[0], instr->offset);
    if (instr->type == IR_F80) {
        emit(selector, load);
        x86_x87_pop(selector, selector->root);
        return;
    }
    Reg result = reg_of(selector, selector->root);
    load.operands[0] = mir_def(is_narrow_sse ? new_reg(selector, CLASS_INT32) : result);
    emit(selector, load);
    if (is_narrow_sse)
        emit(selector, make_unary(X86_MOVD, 4, result, load.operands[0].reg));
}

// Clearing a register takes fewer bytes than an immediate zero, and may serve several stores.
static bool is_stored_as_immediate(const Selector *selector, const IrInstr *instr) {
    unsigned size = ir_type_size(instr->type);
    if (instr->op != IR_CONST || size > word_size(selector) || !fits_signed(sign_extend(instr->bits.low, 8 * size), 32))
        return false;
    return !(selector->wants_small && size >= 4 && ir_is_word(instr->type) && instr->bits.low == 0);
}

void x86_emit_store(Selector *selector, MirInstr place, Value value) {
    const IrInstr *instr = instr_of(selector, stored_bits(selector, value));
    unsigned size = ir_type_size(instr->type);
    place.op = X86_MOV;
    place.size = (uint8_t)size;
    if (instr->type == IR_F80) {
        x86_x87_push(selector, value);
        place.op = X86_FSTPT;
    } else if (is_stored_as_immediate(selector, instr)) {
        place.immediate = sign_extend(instr->bits.low, 8 * size);
    } else {
        Reg reg = reg_of(selector, stored_bits(selector, value));
        if (!ir_is_word(instr->type) && size >= 4) {
            place.op = x86_sse_move(size);
        } else if (!ir_is_word(instr->type)) {
            Reg bits = new_reg(selector, CLASS_INT32);
            emit(selector, make_unary(X86_MOVD, 4, bits, reg));
            reg = bits;
        }
        place.operands[1] = mir_use(reg);
    }
    emit(selector, place);
}

// At -O0 each mention of a pointer variable loads it anew, so two loads of one place count as the same pointer.
static bool is_same_pointer(const Selector *selector, Value a, Value b) {
    const IrInstr *first = instr_of(selector, a);
    const IrInstr *second = instr_of(selector, b);
    return a == b || (first->op == IR_LOAD && second->op == IR_LOAD && !first->flags && !second->flags &&
                      first->arg[0] == second->arg[0] && first->offset == second->offset &&
                      selector->values[a].epoch == selector->values[b].epoch);
}

// Whether the value has the low bits of what the store's place holds, and is not needed otherwise.
static bool is_old_contents(const Selector *selector, Value value, const IrInstr *store) {
    if (covers(selector, value, IR_ZEXT) || covers(selector, value, IR_SEXT))
        value = instr_of(selector, value)->arg[0];
    const IrInstr *load = instr_of(selector, value);
    return covers_load(selector, value) && load->type == type_of(selector, store->arg[1]) &&
           load->offset == store->offset && is_same_pointer(selector, load->arg[0], store->arg[0]);
}

bool x86_select_update(Selector *selector, const IrInstr *store) {
    Value value = store->arg[1];
    unsigned size = size_of(selector, value);
    bool is_truncated = covers(selector, value, IR_TRUNC);
    if (is_truncated)
        value = instr_of(selector, value)->arg[0];
    const IrInstr *instr = instr_of(selector, value);
    X86Opcode op = x86_update_opcode(instr->op);
    if (!op || !ir_is_word(instr->type) || !covers(selector, value, instr->op))
        return false;
    bool is_unary = op == X86_NEG || op == X86_NOT;
    bool swaps =
        (ir_op_is(instr->op, OP_COMMUTES) || instr->op == IR_PTRADD) && is_old_contents(selector, instr->arg[1], store);
    if (!swaps && !is_old_contents(selector, instr->arg[0], store))
        return false;
    Value operand = instr->arg[!swaps];
    if (x86_instructions[op].form == X86_FORM_SHIFT && (is_truncated || op_of(selector, operand) != IR_CONST))
        return false;
    MirInstr update = make(op, size);
    x86_set_address(selector, &update, store->arg[0], store->offset);
    if (!is_unary)
        x86_set_source(selector, &update, 1, operand, ALLOW_IMMEDIATE);
    if (x86_instructions[op].form == X86_FORM_SHIFT)
        update.immediate &= size == 8 ? 63 : 31;
    update.immediate = sign_extend((uint64_t)update.immediate, 8 * size);
    emit(selector, update);
    return true;
}

// Any locked instruction is a full barrier, and a quicker one than `mfence`.
void x86_emit_barrier(Selector *selector) {
    mir_set_base(emit(selector, make(X86_LOCK_OR, word_size(selector))), X86_RSP, 0);
}

// result = *place; *place = value, or its sum with it.
static void emit_exchange(Selector *selector, X86Opcode op, const IrInstr *instr, Reg result, Reg value) {
    MirInstr exchange = make_tied(op, size_of(selector, instr->arg[1]), result, value);
    x86_set_address(selector, &exchange, instr->arg[0], instr->op == IR_STORE ? instr->offset : 0);
    emit(selector, exchange);
}

static void select_store(Selector *selector, const IrInstr *instr) {
    IrType type = type_of(selector, instr->arg[1]);
    bool is_ordered = (instr->flags & IR_ORDERING_MASK) == IR_SEQ_CST;
    if (is_ordered && ir_is_word(type)) {
        Reg old = new_reg(selector, class_of(type));
        emit_exchange(selector, X86_XCHG, instr, old, reg_of(selector, instr->arg[1]));
        return;
    }
    if (!instr->flags && (op_of(selector, instr->arg[1]) == IR_UNDEF || x86_select_update(selector, instr)))
        return;
    MirInstr place = {0};
    x86_set_address(selector, &place, instr->arg[0], instr->offset);
    x86_emit_store(selector, place, instr->arg[1]);
    if (is_ordered)
        x86_emit_barrier(selector);
}

static MirInstr at_piece(MirInstr place, MirInstr operation, Piece piece) {
    place.op = operation.op;
    place.size = operation.size;
    place.address.offset += (int32_t)piece.offset;
    return place;
}

static MirInstr store_of(const Selector *selector, Piece piece) {
    return make(piece.size > word_size(selector) ? x86_sse_move(piece.size) : X86_MOV, piece.size);
}

static void emit_string_copy(Selector *selector, MirInstr place, Value from, uint64_t size) {
    RegSet registers = reg_bit(X86_RDI) | reg_bit(X86_RSI) | reg_bit(X86_RCX);
    Reg to = new_word(selector);
    emit(selector, at_piece(place, make(X86_LEA, word_size(selector)), (Piece){0, 0}))->operands[0] = mir_def(to);
    emit_copy(selector, X86_RSI, reg_of(selector, from));
    emit_copy(selector, X86_RDI, to);
    emit_copy(selector, X86_RCX, x86_integer_constant(selector, (int64_t)size, word_size(selector)));
    uint16_t effects = mir_effects(selector->mir, registers, registers);
    emit(selector, make(X86_REP_MOVSB, 0))->effects = effects;
}

void x86_emit_copy(Selector *selector, MirInstr place, Value from, uint64_t size) {
    bool may_need_source_register = selector->rules->locals_pointer == X86_RSI && selector->frame->moves_stack_pointer;
    if (size > X86_LONGEST_INLINE_COPY && !may_need_source_register) {
        emit_string_copy(selector, place, from, size);
        return;
    }
    MirInstr source = {0};
    x86_set_address(selector, &source, from, 0);
    for (Piece piece = first_piece(selector, size); piece.size; piece = next_piece(selector, piece, size)) {
        IrType type = piece.size == 16                   ? IR_F128
                      : piece.size > word_size(selector) ? IR_F64
                                                         : ir_integer_type(piece.size);
        Reg data = new_reg(selector, class_of(type));
        emit(selector, at_piece(source, x86_load_of(type), piece))->operands[0] = mir_def(data);
        emit(selector, at_piece(place, store_of(selector, piece), piece))->operands[1] = mir_use(data);
    }
}

// A general or an SSE register with the byte in each of its own.
static Reg repeated_byte(Selector *selector, Value byte, bool is_sse) {
    const uint64_t ones = 0x0101010101010101;
    unsigned size = word_size(selector);
    int64_t number;
    if (ir_get_int(selector->function, byte, &number)) {
        uint64_t word = (uint8_t)number * ones;
        return is_sse ? x86_sse_constant(selector, (Wide){word, word}, 16)
                      : x86_integer_constant(selector, (int64_t)word, size);
    }
    if (!is_sse) {
        Reg factor = x86_integer_constant(selector, ones, size);
        Reg extended = extended_reg(selector, byte, false, size);
        return emit_with_register(selector, X86_IMUL, size, new_word(selector), extended, factor);
    }
    Reg low = new_reg(selector, CLASS_FLOAT128);
    Reg whole = new_reg(selector, CLASS_FLOAT128);
    emit(selector, make_unary(X86_MOVD, 4, low, repeated_byte(selector, byte, false)));
    emit(selector, make_unary(X86_PSHUFD, 16, whole, low));
    return whole;
}

static void emit_fill(Selector *selector, MirInstr place, Value byte, uint64_t size) {
    Reg patterns[2] = {0, 0}; // In a general and in an SSE register.
    int64_t number;
    bool is_constant = ir_get_int(selector->function, byte, &number);
    selector->values[byte].uses = 2; // It may be read twice, so a load of it is not taken in.
    for (Piece piece = first_piece(selector, size); piece.size; piece = next_piece(selector, piece, size)) {
        MirInstr store = at_piece(place, store_of(selector, piece), piece);
        bool is_sse = piece.size > word_size(selector);
        if (is_constant && !is_sse && (piece.size <= 4 || number == 0 || number == -1)) {
            store.immediate = sign_extend((uint8_t)number * 0x01010101u, 8 * MIN(piece.size, 4));
        } else {
            if (!patterns[is_sse])
                patterns[is_sse] = repeated_byte(selector, byte, is_sse);
            store.operands[1] = mir_use(patterns[is_sse]);
        }
        emit(selector, store);
    }
}

static void select_atomic_update(Selector *selector, const IrInstr *instr) {
    static const uint16_t locked[] = {[IR_UPDATE_ADD] = X86_LOCK_ADD,
                                      [IR_UPDATE_SUB] = X86_LOCK_SUB,
                                      [IR_UPDATE_AND] = X86_LOCK_AND,
                                      [IR_UPDATE_OR] = X86_LOCK_OR,
                                      [IR_UPDATE_XOR] = X86_LOCK_XOR};
    if (instr->aux != IR_UPDATE_EXCHANGE && !selector->values[selector->root].reg) {
        MirInstr update = make(locked[instr->aux], ir_type_size(instr->type));
        x86_set_address(selector, &update, instr->arg[0], 0);
        x86_set_source(selector, &update, 1, instr->arg[1], ALLOW_IMMEDIATE);
        emit(selector, update);
        return;
    }
    Reg operand = reg_of(selector, instr->arg[1]);
    if (instr->aux == IR_UPDATE_SUB) {
        Reg negated = new_reg(selector, class_of(instr->type));
        emit(selector, make_tied(X86_NEG, register_size(instr->type), negated, operand));
        operand = negated;
    }
    X86Opcode op = instr->aux == IR_UPDATE_EXCHANGE ? X86_XCHG : X86_LOCK_XADD;
    emit_exchange(selector, op, instr, reg_of(selector, selector->root), operand);
}

static void select_compare_and_swap(Selector *selector, const IrInstr *instr) {
    MirInstr swap = make(X86_LOCK_CMPXCHG, ir_type_size(instr->type));
    x86_set_address(selector, &swap, instr->arg[0], 0);
    swap.operands[1] = use_of(selector, instr->third);
    swap.effects = mir_effects(selector->mir, reg_bit(X86_RAX), reg_bit(X86_RAX));
    emit_copy(selector, X86_RAX, reg_of(selector, instr->arg[1]));
    emit(selector, swap);
    emit_copy(selector, reg_of(selector, selector->root), X86_RAX);
}

// result = (base + offset) rounded up to the alignment
static Reg emit_aligned(Selector *selector, Reg result, Reg base, int64_t offset, int64_t alignment) {
    Reg padded = new_word(selector);
    mir_set_base(emit(selector, make_def(X86_LEA, word_size(selector), padded)), base,
                 (int32_t)(offset + alignment - 1));
    return emit_with_immediate(selector, X86_AND, word_size(selector), result, padded, -alignment);
}

static void select_alloca(Selector *selector, const IrInstr *instr) {
    StackGrowth growth = plan_growth(selector, instr);
    MirInstr grow = make_tied(X86_SUB, word_size(selector), X86_RSP, X86_RSP);
    int64_t size;
    if (get_immediate(selector, instr->arg[0], &size) && size >= 0 && size < INT32_MAX - growth.padding - growth.unit) {
        grow.immediate = (int64_t)align_up((uint64_t)(size + growth.padding), (uint64_t)growth.unit);
    } else {
        Reg bytes = extended_reg(selector, instr->arg[0], false, word_size(selector));
        grow.operands[2] = mir_use(emit_aligned(selector, new_word(selector), bytes, growth.padding, growth.unit));
    }
    emit(selector, grow);
    if (selector->function->options.stack_clash_protection)
        mir_set_base(emit(selector, make(X86_OR, word_size(selector))), X86_RSP, 0);
    Reg result = reg_of(selector, selector->root);
    if (growth.padding)
        emit_aligned(selector, result, X86_RSP, growth.arguments, instr->aux);
    else
        mir_set_base(emit(selector, make_def(X86_LEA, word_size(selector), result)), X86_RSP, growth.arguments);
}

static void select_block_operation(Selector *selector, const IrInstr *instr) {
    MirInstr place = {0};
    x86_set_address(selector, &place, instr->arg[0], 0);
    uint64_t size = instr_of(selector, instr->third)->bits.low;
    (instr->op == IR_COPY ? x86_emit_copy : emit_fill)(selector, place, instr->arg[1], size);
}

static void select_fence(Selector *selector, const IrInstr *instr) {
    if ((instr->flags & IR_ORDERING_MASK) == IR_SEQ_CST)
        x86_emit_barrier(selector);
}

static void select_prefetch(Selector *selector, const IrInstr *instr) {
    static const uint16_t prefetches[] = {X86_PREFETCHNTA, X86_PREFETCHT2, X86_PREFETCHT1, X86_PREFETCHT0};
    MirInstr prefetch = make(prefetches[instr->aux % COUNT_OF(prefetches)], 0);
    x86_set_address(selector, &prefetch, instr->arg[0], 0);
    emit(selector, prefetch);
}

static void select_stack_guard(Selector *selector, Reg result) {
    emit(selector, make_def(X86_MOV, word_size(selector), result))->address = (MirAddress){
        .offset = is_i386(selector) ? I386_GUARD_OFFSET : GUARD_OFFSET, .kind = MIR_AT_REGISTERS, .modifier = X86_FS};
}

const MemoryPatterns x86_memory_patterns = {
    .load = select_load,
    .store = select_store,
    .block = select_block_operation,
    .atomic_update = select_atomic_update,
    .compare_and_swap = select_compare_and_swap,
    .fence = select_fence,
    .prefetch = select_prefetch,
    .allocate = select_alloca,
    .atomic_pair = x86_select_atomic_pair,
    .stack_guard = select_stack_guard,
};
