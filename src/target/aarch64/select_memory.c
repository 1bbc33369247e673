// Selection of loads and stores, short copies and fills, atomic operations, and the moving of the stack pointer.
//
// `ldar` and `stlr` are sequentially consistent with each other, so no ordering needs a barrier beside an access.
#include "target/aarch64/select_neon.h"

static unsigned ordering_bits(const IrInstr *instr) {
    IrOrdering ordering = instr->flags & IR_ORDERING_MASK;
    bool is_both = ordering >= IR_ACQ_REL;
    return (is_both || ordering == IR_ACQUIRE ? A64_ACQUIRE : 0) |
           (is_both || ordering == IR_RELEASE ? A64_RELEASE : 0);
}

// Ordered accesses take no offset.
static void set_plain_base(Selector *selector, MirInstr *access, Value pointer, int32_t offset) {
    mir_set_base(access, a64_offset_register(selector, reg_of(selector, pointer), offset), 0);
}

static void emit_access(Selector *selector, MirInstr access, const IrInstr *instr, A64Opcode ordered) {
    access.flags = instr->flags ? A64_EXACT : 0;
    if (ordering_bits(instr)) {
        access.op = ordered;
        set_plain_base(selector, &access, instr->arg[0], instr->offset);
    } else {
        a64_set_address(selector, &access, instr->arg[0], instr->offset);
    }
    emit(selector, access);
}

static void select_load(Selector *selector, const IrInstr *instr) {
    MirInstr load = make_def(A64_LDR, ir_type_size(instr->type), reg_of(selector, selector->root));
    if (!ordering_bits(instr) || ir_is_word(instr->type)) {
        emit_access(selector, load, instr, A64_LDAR);
        return;
    }
    Reg bits = new_integer(selector, load.size);
    emit_access(selector, make_def(A64_LDR, load.size, bits), instr, A64_LDAR);
    emit(selector, make_unary(A64_FMOV, MAX(load.size, 4), load.operands[0].reg, bits));
}

MirInstr a64_store_of(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    MirInstr store = make(A64_STR, ir_type_size(instr->type));
    if (instr->op != IR_CONST || store.size > 8 || (ir_is_word(instr->type) && instr->bits.low))
        store.operands[0] = use_of(selector, stored_bits(selector, value));
    else if (instr->bits.low)
        store.operands[0] = mir_use(a64_integer_constant(selector, (int64_t)instr->bits.low, store.size));
    return store;
}

static void select_store(Selector *selector, const IrInstr *instr) {
    Value value = instr->arg[1];
    if ((!instr->flags && op_of(selector, value) == IR_UNDEF) || a64_select_lane_store(selector, instr))
        return;
    MirInstr store = a64_store_of(selector, value);
    Reg data = store.operands[0].reg;
    if (ordering_bits(instr) && data && selector->mir->virtuals.items[data].class >= CLASS_FLOAT32) {
        store.operands[0].reg = new_integer(selector, store.size);
        emit(selector, make_unary(A64_FMOV, MAX(store.size, 4), store.operands[0].reg, data));
    }
    emit_access(selector, store, instr, A64_STLR);
}

static void emit_piece(Selector *selector, MirInstr place, Piece piece, MirOperand data) {
    place.op = mir_is_def(data) ? A64_LDR : A64_STR;
    place.size = (uint8_t)piece.size;
    place.address.offset += (int32_t)piece.offset;
    place.operands[0] = data;
    emit(selector, place);
}

// A register with the byte in each of its `size` bytes, 8 or 16.
static MirOperand repeated_byte(Selector *selector, Value byte, unsigned size) {
    const uint64_t ones = 0x0101010101010101;
    int64_t number;
    bool is_constant = ir_get_int(selector->function, byte, &number);
    if (is_constant && size == 8)
        return number ? mir_use(a64_integer_constant(selector, (int64_t)((uint8_t)number * ones), 8)) : ZERO_REGISTER;
    if (is_constant && number == 0)
        return mir_use(a64_float_constant(selector, (Wide){0, 0}, 16));
    if (size == 16)
        return mir_use(emit_neon(selector, NEON_DUP_GENERAL, (Lanes){16, 1}, reg_of(selector, byte), 0, 0));
    Reg result = new_integer(selector, 8);
    MirOperand extended = mir_use(extended_reg(selector, byte, false, 8));
    emit_binary(selector, A64_MADD, 8, mir_def(result), extended, mir_use(a64_integer_constant(selector, ones, 8)));
    return mir_use(result);
}

static void emit_fill(Selector *selector, MirInstr to, Value byte, uint64_t size) {
    // Up to this size, pairs of the zero register are no more instructions than a vector would take.
    enum { LONGEST_ZERO_PAIRS = 32 };
    bool uses_vector = size >= 16 && !selector->function->options.general_regs_only &&
                       !(is_int(selector, byte, 0) && size <= LONGEST_ZERO_PAIRS);
    MirOperand data = repeated_byte(selector, byte, uses_vector ? 16 : 8);
    for (Piece piece = first_piece(selector, size); piece.size; piece = next_piece(selector, piece, size)) {
        unsigned part = uses_vector ? piece.size : MIN(piece.size, 8);
        for (unsigned done = 0; done < piece.size; done += part)
            emit_piece(selector, to, (Piece){piece.offset + done, part}, data);
    }
}

static void select_block_operation(Selector *selector, const IrInstr *instr) {
    MirInstr to = {.flags = instr->flags ? A64_EXACT : 0};
    uint64_t size = instr_of(selector, instr->third)->bits.low;
    set_block_address(selector, &to, instr->arg[0], 0);
    if (instr->op == IR_FILL) {
        emit_fill(selector, to, instr->arg[1], size);
        return;
    }
    MirInstr from = {.flags = to.flags};
    set_block_address(selector, &from, instr->arg[1], 0);
    copy_block(selector, to, from, size, emit_piece);
}

static bool has_lse(const Selector *selector) {
    return selector->function->options.features & A64_HAS_LSE;
}

static MirInstr atomic_of(Selector *selector, unsigned op, const IrInstr *instr) {
    MirInstr atomic = make(op, ir_type_size(instr->type));
    atomic.operands[0] = mir_early_def(reg_of(selector, selector->root));
    atomic.scale = (uint8_t)ordering_bits(instr);
    set_plain_base(selector, &atomic, instr->arg[0], 0);
    return atomic;
}

// A later plain load could pass the store of a loop, but not the single instruction.
static void emit_atomic(Selector *selector, MirInstr atomic, const IrInstr *instr) {
    emit(selector, atomic);
    if (atomic.op >= A64_OPCODE_COUNT && (instr->flags & IR_ORDERING_MASK) == IR_FULL_BARRIER)
        emit(selector, make(A64_DMB_ISH, 0));
}

static void select_atomic_update(Selector *selector, const IrInstr *instr) {
    static const uint16_t single[] = {
        [IR_UPDATE_EXCHANGE] = A64_SWP, [IR_UPDATE_ADD] = A64_LDADD, [IR_UPDATE_SUB] = A64_LDADD,
        [IR_UPDATE_AND] = A64_LDCLR,    [IR_UPDATE_OR] = A64_LDSET,  [IR_UPDATE_XOR] = A64_LDEOR};
    bool is_single = instr->aux != IR_UPDATE_NAND && has_lse(selector);
    MirInstr update = atomic_of(selector, is_single ? single[instr->aux] : A64_UPDATE_LOOP, instr);
    update.operands[1] = use_of(selector, instr->arg[1]);
    update.condition = (uint8_t)instr->aux;
    if (is_single && (instr->aux == IR_UPDATE_SUB || instr->aux == IR_UPDATE_AND)) {
        unsigned size = register_size(instr->type);
        Reg opposite = new_integer(selector, size);
        emit_binary(selector, instr->aux == IR_UPDATE_SUB ? A64_SUB : A64_ORN, size, mir_def(opposite), ZERO_REGISTER,
                    update.operands[1]);
        update.operands[1] = mir_use(opposite);
    }
    emit_atomic(selector, update, instr);
}

static void select_compare_and_swap(Selector *selector, const IrInstr *instr) {
    MirInstr swap = atomic_of(selector, has_lse(selector) ? A64_CAS : A64_SWAP_LOOP, instr);
    if (swap.op == A64_CAS)
        swap.operands[0].role = MIR_TIED_DEF;
    swap.operands[1] = use_of(selector, instr->arg[1]);
    swap.operands[2] = use_of(selector, instr->third);
    emit_atomic(selector, swap, instr);
}

// result = (base + offset) rounded up to the alignment
static Reg emit_aligned(Selector *selector, Reg result, Reg base, int64_t offset, int64_t alignment) {
    Reg padded = emit_immediate(selector, A64_ADD_CONSTANT, 8, new_integer(selector, 8), base, offset + alignment - 1);
    return emit_immediate(selector, A64_AND, 8, result, padded, -alignment);
}

static void select_alloca(Selector *selector, const IrInstr *instr) {
    StackGrowth growth = plan_growth(selector, instr);
    Reg wanted = extended_reg(selector, instr->arg[0], false, 8);
    Reg bytes = emit_aligned(selector, new_integer(selector, 8), wanted, growth.padding, growth.unit);
    emit_binary(selector, A64_SUB, 8, mir_def(A64_SP), mir_use(A64_SP), mir_use(bytes));
    if (selector->function->options.stack_clash_protection) { // A load, as nothing may have been taken.
        MirInstr probe = {A64_LDR, .size = 8, .flags = A64_EXACT};
        mir_set_base(emit(selector, probe), A64_SP, 0);
    }
    Reg result = reg_of(selector, selector->root);
    if (growth.padding)
        emit_aligned(selector, result, A64_SP, growth.arguments, instr->aux);
    else
        emit_immediate(selector, A64_ADD_CONSTANT, 8, result, A64_SP, growth.arguments);
}

static void select_prefetch(Selector *selector, const IrInstr *instr) {
    enum { FOR_WRITING = 4, STORE_OPERATION = 16 };
    static const uint8_t by_locality[] = {1, 4, 2, 0}; // Streaming, then kept in the third to the first cache.
    MirInstr prefetch = make(A64_PRFM, 8);
    prefetch.immediate = by_locality[instr->aux % FOR_WRITING] | (instr->aux & FOR_WRITING ? STORE_OPERATION : 0);
    set_plain_base(selector, &prefetch, instr->arg[0], 0);
    emit(selector, prefetch);
}

static void select_stack_guard(Selector *selector, Reg result) {
    MirInstr load = make_def(A64_LDR, 8, result);
    mir_set_base(&load, a64_symbol_register(selector, stack_guard_symbol(selector), 0), 0);
    emit(selector, load);
}

static void select_fence(Selector *selector, const IrInstr *instr) {
    if (ordering_bits(instr))
        emit(selector, make(ordering_bits(instr) == A64_ACQUIRE ? A64_DMB_ISHLD : A64_DMB_ISH, 0));
}

const MemoryPatterns a64_memory_patterns = {
    .load = select_load,
    .store = select_store,
    .block = select_block_operation,
    .atomic_update = select_atomic_update,
    .compare_and_swap = select_compare_and_swap,
    .fence = select_fence,
    .prefetch = select_prefetch,
    .allocate = select_alloca,
    .stack_guard = select_stack_guard,
};
