// Selection of loads and stores, short copies and fills, atomic operations, and the moving of the stack pointer.
//
// Words and halfwords may lie anywhere, but `vldr` and `ldrd` fault on an address that is no multiple of four. So a
// float whose address is in doubt goes through general registers.
#include "target/arm/select.h"

ArmOpcode arm_access_of(IrType type, bool stores) {
    static const uint16_t opcodes[2][4] = {{ARM_LDRB, ARM_LDRH, ARM_LDR, ARM_VLDR},
                                           {ARM_STRB, ARM_STRH, ARM_STR, ARM_VSTR}};
    return opcodes[stores][ir_is_word(type) ? floor_log2(ir_type_size(type)) : 3];
}

static bool is_aligned_object(const Selector *selector, Value pointer, int64_t offset) {
    const IrInstr *instr = instr_of(selector, pointer);
    if (instr->op == IR_PARAM)
        return is_passed_by_memory(selector, instr) && offset % 4 == 0;
    if (instr->op != IR_SLOT && instr->op != IR_GLOBAL)
        return false;
    uint32_t alignment = instr->op == IR_SLOT ? selector->function->slots.items[instr->address.base].alignment
                                              : ir_symbol_of(selector->function, instr)->alignment;
    return alignment >= 4 && (instr->address.offset + offset) % 4 == 0;
}

// A pointer to a packed member gives a tag that promises too much. That does no harm where the object is in sight.
bool arm_is_aligned(const Selector *selector, const IrInstr *access) {
    IrOp base = op_of(selector, access->arg[0]);
    bool is_promised = alias_tag_implies_alignment(access->aux) && access->offset % 4 == 0;
    return (is_promised && base != IR_SLOT && base != IR_GLOBAL) ||
           is_aligned_object(selector, access->arg[0], access->offset);
}

static void emit_barrier_if(Selector *selector, const IrInstr *instr, IrOrdering half) {
    IrOrdering ordering = instr->flags & IR_ORDERING_MASK;
    if (ordering == half || ordering >= IR_ACQ_REL)
        emit(selector, make(ARM_DMB_ISH, 4));
}

static void emit_barrier_before(Selector *selector, const IrInstr *instr) {
    emit_barrier_if(selector, instr, IR_RELEASE);
}

static void emit_barrier_after(Selector *selector, const IrInstr *instr) {
    emit_barrier_if(selector, instr, IR_ACQUIRE);
}

// Moves the part of the instruction's value that lies `offset` bytes into it.
static void emit_part(Selector *selector, const IrInstr *instr, IrType type, MirOperand data, int32_t offset) {
    MirInstr access = make(arm_access_of(type, instr->op == IR_STORE), ir_type_size(type));
    access.flags = (instr->flags ? ARM_EXACT : 0) | (arm_is_aligned(selector, instr) ? ARM_ALIGNED : 0);
    access.operands[0] = data;
    arm_set_address(selector, &access, instr->arg[0], instr->offset + offset);
    arm_emit_access(selector, access);
}

static void select_load(Selector *selector, const IrInstr *instr) {
    Reg result = reg_of(selector, selector->root);
    if (ir_is_word(instr->type) || arm_is_aligned(selector, instr)) {
        emit_part(selector, instr, instr->type, mir_def(result), 0);
    } else {
        Reg words[2];
        for (unsigned i = 0; i < ir_type_size(instr->type) / 4; i++) {
            words[i] = new_word(selector);
            emit_part(selector, instr, IR_I32, mir_def(words[i]), 4 * (int32_t)i);
        }
        arm_join_float(selector, result, words, ir_type_size(instr->type));
    }
    emit_barrier_after(selector, instr);
}

static void select_store(Selector *selector, const IrInstr *instr) {
    Value value = stored_bits(selector, instr->arg[1]);
    IrType type = type_of(selector, value);
    if (!instr->flags && op_of(selector, value) == IR_UNDEF)
        return;
    emit_barrier_before(selector, instr);
    bool is_in_words = op_of(selector, value) == IR_JOIN || (op_of(selector, value) == IR_CONST && type == IR_F32) ||
                       is_positive_zero(selector, value);
    if (ir_is_word(type) || (!is_in_words && arm_is_aligned(selector, instr))) {
        emit_part(selector, instr, type, use_of(selector, value), 0);
    } else {
        Reg words[2];
        arm_split_float(selector, value, words);
        for (unsigned i = 0; i < ir_type_size(type) / 4; i++)
            emit_part(selector, instr, IR_I32, mir_use(words[i]), 4 * (int32_t)i);
    }
    if ((instr->flags & IR_ORDERING_MASK) >= IR_SEQ_CST)
        emit_barrier_after(selector, instr);
}

void arm_move_piece(Selector *selector, MirInstr place, Piece piece, MirOperand data) {
    place.op = arm_access_of(ir_integer_type(piece.size), !mir_is_def(data));
    place.size = (uint8_t)piece.size;
    place.flags &= piece.offset % 4 ? ~ARM_ALIGNED : ~0;
    place.address.offset += (int32_t)piece.offset;
    place.operands[0] = data;
    arm_emit_access(selector, place);
}

static Reg repeated_byte(Selector *selector, Value byte) {
    const uint32_t ones = 0x01010101;
    int64_t number;
    if (ir_get_int(selector->function, byte, &number))
        return arm_integer_constant(selector, (uint8_t)number * ones, 4);
    Reg word = new_word(selector);
    Reg factor = arm_integer_constant(selector, ones, 4);
    emit_binary(selector, ARM_MUL, 4, word, extended_reg(selector, byte, false, 4), factor);
    return word;
}

static MirInstr block_place(Selector *selector, const IrInstr *instr, Value pointer) {
    MirInstr place = make(ARM_LDR, 4);
    place.flags = (instr->flags ? ARM_EXACT : 0) | (is_aligned_object(selector, pointer, 0) ? ARM_ALIGNED : 0);
    set_block_address(selector, &place, pointer, 0);
    return place;
}

static void select_block_operation(Selector *selector, const IrInstr *instr) {
    uint64_t size = instr_of(selector, instr->third)->bits.low;
    MirInstr to = block_place(selector, instr, instr->arg[0]);
    if (instr->op == IR_COPY) {
        copy_block(selector, to, block_place(selector, instr, instr->arg[1]), size, arm_move_piece);
        return;
    }
    MirOperand data = mir_use(repeated_byte(selector, instr->arg[1]));
    for (Piece piece = first_piece(selector, size); piece.size; piece = next_piece(selector, piece, size))
        arm_move_piece(selector, to, piece, data);
}

static void emit_atomic(Selector *selector, MirInstr atomic, const IrInstr *instr) {
    emit_barrier_before(selector, instr);
    emit(selector, atomic);
    emit_barrier_after(selector, instr);
}

static MirInstr atomic_loop(Selector *selector, unsigned op, const IrInstr *instr, Value operand) {
    MirInstr loop = make(op, ir_type_size(instr->type));
    loop.operands[0] = mir_early_def(reg_of(selector, selector->root));
    loop.operands[1] = mir_early_def(new_word(selector));
    mir_set_base(&loop, reg_of(selector, instr->arg[0]), 0);
    loop.operands[MIR_INDEX] = use_of(selector, operand);
    return loop;
}

static void select_atomic_update(Selector *selector, const IrInstr *instr) {
    MirInstr loop = atomic_loop(selector, ARM_UPDATE_LOOP, instr, instr->arg[1]);
    loop.operands[2] = mir_early_def(new_word(selector));
    loop.immediate = instr->aux;
    emit_atomic(selector, loop, instr);
}

static void select_compare_and_swap(Selector *selector, const IrInstr *instr) {
    MirInstr loop = atomic_loop(selector, ARM_SWAP_LOOP, instr, instr->third);
    loop.operands[2] = mir_use(extended_reg(selector, instr->arg[1], false, 4));
    emit_atomic(selector, loop, instr);
}

// Only the exclusive accesses move two words at once, so even a store is a loop.
static void select_atomic_pair(Selector *selector, const IrInstr *instr) {
    if (has_feature(selector, ARM_PROFILE_M))
        error_at(selector->mir->context, source_location(selector), "this processor has no atomic access to 8 bytes");
    Reg sources[ARM_PAIR_BASE + 1] = {0};
    for (uint32_t i = 1; i < instr->count; i++) // The new halves come last.
        sources[(i + 2 < instr->count ? ARM_PAIR_EXPECTED : ARM_PAIR_NEW) + (i - 1) % 2] =
            reg_of(selector, instr->list[i]);
    Reg base = reg_of(selector, instr->list[0]);
    RegSet reads = 0;
    RegSet writes = reg_bit(ARM_PAIR_OLD) | reg_bit(ARM_PAIR_OLD + 1);
    MirInstr atomic = {ARM_LDREXD, .size = 8, .operands = {mir_def(ARM_PAIR_OLD), mir_def(ARM_PAIR_OLD + 1)}};
    if (instr->op == IR_PAIR_LOAD) {
        mir_set_base(&atomic, base, 0);
    } else {
        atomic = (MirInstr){ARM_PAIR_SWAP_LOOP, .size = 8, .immediate = instr->op == IR_PAIR_CAS};
        sources[ARM_PAIR_BASE] = base;
        writes |= reg_bit(ARM_PAIR_STATUS);
    }
    for (Reg reg = 0; reg < COUNT_OF(sources); reg++) {
        if (sources[reg])
            emit_copy(selector, reg, sources[reg]);
        reads |= sources[reg] ? reg_bit(reg) : 0;
    }
    atomic.effects = mir_effects(selector->mir, reads, writes);
    emit_atomic(selector, atomic, instr);
    for (uint32_t i = 0; i < 2 && instr->op != IR_PAIR_STORE; i++)
        if (result_of_root(selector, i))
            emit_copy(selector, reg_of(selector, result_of_root(selector, i)), ARM_PAIR_OLD + i);
}

static void select_fence(Selector *selector, const IrInstr *instr) {
    if ((instr->flags & IR_ORDERING_MASK) > IR_RELAXED)
        emit(selector, make(ARM_DMB_ISH, 4));
}

static void select_prefetch(Selector *selector, const IrInstr *instr) {
    MirInstr prefetch = make(ARM_PLD, 1);
    mir_set_base(&prefetch, reg_of(selector, instr->arg[0]), 0);
    emit(selector, prefetch);
}

// (base + offset) rounded up to the alignment
static Reg emit_aligned(Selector *selector, Reg base, int32_t offset, int32_t alignment) {
    MirInstr mask =
        make_unary(ARM_AND, 4, new_word(selector), arm_offset_register(selector, base, offset + alignment - 1));
    if (!arm_set_immediate(selector, &mask, (uint32_t)-alignment))
        mask.operands[2] = mir_use(arm_integer_constant(selector, -alignment, 4));
    return emit(selector, mask)->operands[0].reg;
}

static void select_alloca(Selector *selector, const IrInstr *instr) {
    StackGrowth growth = plan_growth(selector, instr);
    Reg bytes = emit_aligned(selector, extended_reg(selector, instr->arg[0], false, 4), growth.padding, growth.unit);
    emit_binary(selector, ARM_SUB, 4, ARM_SP, ARM_SP, bytes);
    if (selector->function->options.stack_clash_protection) { // A load, as nothing may have been taken.
        MirInstr probe = make_def(ARM_LDR, 4, new_word(selector));
        probe.flags = ARM_EXACT;
        mir_set_base(emit(selector, probe), ARM_SP, 0);
    }
    Reg result = reg_of(selector, selector->root);
    if (growth.padding)
        emit_copy(selector, result, emit_aligned(selector, ARM_SP, growth.arguments, (int32_t)instr->aux));
    else
        mir_set_base(emit(selector, make_def(ARM_ADDRESS, 4, result)), ARM_SP, growth.arguments);
}

static void select_stack_guard(Selector *selector, Reg result) {
    MirInstr load = make_def(ARM_LDR, 4, result);
    mir_set_base(&load, arm_symbol_register(selector, stack_guard_symbol(selector), 0), 0);
    emit(selector, load);
}

const MemoryPatterns arm_memory_patterns = {
    .load = select_load,
    .store = select_store,
    .block = select_block_operation,
    .atomic_update = select_atomic_update,
    .compare_and_swap = select_compare_and_swap,
    .atomic_pair = select_atomic_pair,
    .fence = select_fence,
    .prefetch = select_prefetch,
    .allocate = select_alloca,
    .stack_guard = select_stack_guard,
};
