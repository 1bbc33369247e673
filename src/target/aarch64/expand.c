// After allocation: turns the shared operations and the pseudo-operations into instructions, and brings offsets within
// reach. A scratch register is free for that, and x16 and x17 inside an atomic loop.
#include "target/aarch64/machine.h"
#include "target/aarch64/neon.h"

enum { INSTRUCTION = 4 };

typedef struct {
    MirFunction *function;
    IrLocation location;
    Reg scratch;
} Expansion;

static MirInstr *emit(Expansion expansion, unsigned op, unsigned size, Reg d) {
    MirInstr *instr = mir_emit_op(expansion.function, op, size, expansion.location);
    instr->operands[0] = mir_def(d);
    return instr;
}

static MirInstr *emit_unary(Expansion expansion, unsigned op, unsigned size, Reg d, Reg n) {
    MirInstr *instr = emit(expansion, op, size, d);
    instr->operands[1] = mir_use(n);
    return instr;
}

static MirInstr *emit_load(Expansion expansion, unsigned op, unsigned size, Reg d, Reg base) {
    MirInstr *instr = emit(expansion, op, size, d);
    mir_set_base(instr, base, 0);
    return instr;
}

static unsigned count_halfwords_unlike(uint64_t bits, unsigned size, uint16_t filler) {
    unsigned count = 0;
    for (unsigned shift = 0; shift < 8 * size; shift += 16)
        count += (uint16_t)(bits >> shift) != filler;
    return count;
}

// A mask that differs from the number only in the halfword at `*shift`; or 0.
static uint64_t find_near_mask(uint64_t bits, unsigned *shift) {
    for (*shift = 0; *shift < 64; *shift += 16) {
        uint64_t place = (uint64_t)UINT16_MAX << *shift;
        uint64_t mask = (bits & ~place) | ((bits << 32 | bits >> 32) & place);
        if (a64_is_logical_immediate(mask, 8))
            return mask;
    }
    return 0;
}

static void emit_halfword(Expansion expansion, unsigned op, unsigned size, Reg d, uint64_t bits, unsigned shift) {
    MirInstr *move = emit(expansion, op, size, d);
    move->immediate = (uint16_t)(bits >> shift);
    move->scale = (uint8_t)shift;
}

unsigned a64_constant_cost(uint64_t bits, unsigned size) {
    unsigned moves = MIN(count_halfwords_unlike(bits, size, 0), count_halfwords_unlike(bits, size, UINT16_MAX));
    unsigned shift;
    if (moves <= 1 || a64_is_logical_immediate(bits, size))
        return 1;
    return moves > 2 && find_near_mask(bits, &shift) ? 2 : moves;
}

// The first move fills the register with zeros or with ones, and each of the others replaces 16 bits.
static void emit_integer(Expansion expansion, Reg d, uint64_t bits, unsigned size) {
    if (bits <= UINT32_MAX && !a64_is_logical_immediate(bits, size))
        size = 4;
    unsigned from_zeros = count_halfwords_unlike(bits, size, 0);
    unsigned from_ones = count_halfwords_unlike(bits, size, UINT16_MAX);
    if (MIN(from_zeros, from_ones) > 1 && a64_is_logical_immediate(bits, size)) {
        emit(expansion, A64_ORR, size, d)->immediate = (int64_t)bits;
        return;
    }
    unsigned odd_place;
    uint64_t mask = MIN(from_zeros, from_ones) > 2 ? find_near_mask(bits, &odd_place) : 0;
    if (mask) {
        emit(expansion, A64_ORR, size, d)->immediate = (int64_t)mask;
        emit_halfword(expansion, A64_MOVK, size, d, bits, odd_place);
        return;
    }
    uint16_t filler = from_ones < from_zeros ? UINT16_MAX : 0;
    A64Opcode op = filler ? A64_MOVN : A64_MOVZ;
    for (unsigned shift = 0; shift < 8 * size; shift += 16) {
        uint16_t part = (uint16_t)(bits >> shift);
        if (part == filler && (shift || MIN(from_zeros, from_ones)))
            continue;
        emit_halfword(expansion, op, size, d, op == A64_MOVN ? ~bits : bits, shift);
        op = A64_MOVK;
    }
}

static void expand_constant(Expansion expansion, Reg d, uint64_t bits, unsigned size) {
    MirInstr repeated = {.operands = {mir_def(d)}, .location = expansion.location};
    if (!a64_is_vector(d)) {
        emit_integer(expansion, d, bits, size);
    } else if (a64_is_float_immediate(bits, size)) {
        emit(expansion, A64_FMOV_IMMEDIATE, size, d)->immediate = (int64_t)bits;
    } else if (neon_find_constant(size == 4 ? bits << 32 | bits : bits, &repeated)) {
        *mir_emit(expansion.function) = repeated;
    } else {
        emit_integer(expansion, expansion.scratch, bits, size);
        emit_unary(expansion, A64_FMOV, size, d, expansion.scratch);
    }
}

// Processors copy a whole vector register soonest.
static void expand_copy(Expansion expansion, Reg d, Reg n, unsigned size) {
    if (d != n && a64_is_vector(d))
        emit_unary(expansion, NEON_MOV, 16, d, n)->scale = 1;
    else if (d != n)
        emit_unary(expansion, A64_MOV, size, d, n);
}

static void emit_addition(Expansion expansion, Reg d, Reg n, int64_t number) {
    A64Opcode op = number < 0 ? A64_SUB : A64_ADD;
    uint64_t amount = number < 0 ? -(uint64_t)number : (uint64_t)number;
    if (amount >> 24) {
        emit_integer(expansion, expansion.scratch, amount, 8);
        emit_unary(expansion, op, 8, d, n)->operands[2] = mir_use(expansion.scratch);
        return;
    }
    if (amount >> 12) {
        emit_unary(expansion, op, 8, d, n)->immediate = (int64_t)(amount & 0xfff000);
        n = d;
    }
    if (amount & 0xfff)
        emit_unary(expansion, op, 8, d, n)->immediate = (int64_t)(amount & 0xfff);
    else if (n != d)
        emit_unary(expansion, A64_MOV, 8, d, n);
}

static MirAddress with_modifier(MirAddress address, A64Modifier modifier) {
    address.modifier = modifier;
    return address;
}

static void expand_address(Expansion expansion, const MirInstr *instr) {
    Reg d = instr->operands[0].reg;
    MirAddress address = instr->address;
    if (address.kind == MIR_AT_REGISTERS) {
        emit_addition(expansion, d, instr->operands[MIR_BASE].reg, address.offset);
        return;
    }
    emit(expansion, A64_ADRP, 8, d)->address = address;
    if (address.modifier == A64_PLAIN)
        emit_unary(expansion, A64_ADD, 8, d, d)->address = with_modifier(address, A64_LO12);
    else
        emit_load(expansion, A64_LDR, 8, d, d)->address =
            with_modifier(address, address.modifier == A64_GOT ? A64_GOT_LO12 : A64_GOTTPREL_LO12);
}

static bool is_in_reach(int32_t offset, unsigned size) {
    return fits_signed(offset, 9) || (offset > 0 && offset % size == 0 && offset / size <= 0xfff);
}

static void expand_access(Expansion expansion, MirInstr access) {
    int32_t offset = access.address.offset;
    if (access.address.kind == MIR_AT_SYMBOL && !access.operands[MIR_BASE].role) {
        emit(expansion, A64_ADRP, 8, expansion.scratch)->address = access.address;
        access.operands[MIR_BASE] = mir_use(expansion.scratch);
        access.address.modifier = A64_LO12;
    } else if (access.address.kind == MIR_AT_REGISTERS && !is_in_reach(offset, access.size)) {
        int32_t low = offset & 0xfff;
        if (!is_in_reach(low, access.size) || (offset < 0 && offset > -0xfff))
            low = 0;
        emit_addition(expansion, expansion.scratch, access.operands[MIR_BASE].reg, (int64_t)offset - low);
        mir_set_base(&access, expansion.scratch, low);
    }
    *mir_emit(expansion.function) = access;
}

// The linker knows this very sequence, and shortens it in an executable.
static void expand_tls_offset(Expansion expansion, MirAddress symbol) {
    Reg function = A64_X0 + 1;
    emit(expansion, A64_ADRP, 8, A64_X0)->address = with_modifier(symbol, A64_TLSDESC);
    emit_load(expansion, A64_LDR, 8, function, A64_X0)->address = with_modifier(symbol, A64_TLSDESC_LO12);
    emit_unary(expansion, A64_ADD, 8, A64_X0, A64_X0)->address = with_modifier(symbol, A64_TLSDESC_LO12);
    emit(expansion, A64_TLSDESC_CALL, 8, function)->address = symbol;
}

// The frame has a record, so x30 is free. It is the one register from which any processor strips a signature.
static void expand_return_address(Expansion expansion, Reg d) {
    emit_load(expansion, A64_LDR, 8, A64_LR, A64_FP)->address.offset = 8;
    emit(expansion, A64_XPACLRI, 8, A64_LR);
    emit_unary(expansion, A64_MOV, 8, d, A64_LR);
}

// Returns the value that an update stores.
static Reg emit_update(Expansion expansion, const MirInstr *instr, unsigned size) {
    static const uint16_t opcodes[] = {
        [IR_UPDATE_ADD] = A64_ADD, [IR_UPDATE_SUB] = A64_SUB, [IR_UPDATE_AND] = A64_AND,
        [IR_UPDATE_OR] = A64_ORR,  [IR_UPDATE_XOR] = A64_EOR, [IR_UPDATE_NAND] = A64_AND};
    if (instr->condition == IR_UPDATE_EXCHANGE)
        return instr->operands[1].reg;
    emit_unary(expansion, opcodes[instr->condition], size, A64_X16, instr->operands[0].reg)->operands[2] =
        instr->operands[1];
    if (instr->condition == IR_UPDATE_NAND)
        emit(expansion, A64_ORN, size, A64_X16)->operands[2] = mir_use(A64_X16);
    return A64_X16;
}

static Reg emit_expectation(Expansion expansion, const MirInstr *instr, unsigned size) {
    MirInstr *compare = emit_unary(expansion, A64_SUBS, size, 0, instr->operands[0].reg);
    compare->operands[0] = (MirOperand){0};
    compare->operands[2] = instr->operands[1];
    compare->condition = instr->size < 4 ? A64_UXTB + floor_log2(instr->size) : A64_LSL;
    MirInstr *leave = emit(expansion, A64_BCOND, 8, 0);
    leave->condition = A64_NE;
    leave->immediate = 3 * INSTRUCTION;
    return instr->operands[2].reg;
}

// Made only now, because a spill between the two exclusive accesses could make the second fail for ever.
static void expand_atomic_loop(Expansion expansion, const MirInstr *instr) {
    const MirFunction *function = expansion.function;
    ptrdiff_t start = function->next - function->run;
    Reg base = instr->operands[MIR_BASE].reg;
    unsigned size = MAX(instr->size, 4);
    emit_load(expansion, instr->scale & A64_ACQUIRE ? A64_LDAXR : A64_LDXR, instr->size, instr->operands[0].reg, base);
    Reg stored =
        instr->op == A64_UPDATE_LOOP ? emit_update(expansion, instr, size) : emit_expectation(expansion, instr, size);
    emit_load(expansion, instr->scale & A64_RELEASE ? A64_STLXR : A64_STXR, instr->size, A64_X17, base)->operands[1] =
        mir_use(stored);
    ptrdiff_t length = function->next - function->run - start;
    emit(expansion, A64_CBNZ, 4, A64_X17)->immediate = -length * INSTRUCTION;
}

void a64_expand(MirFunction *function, const MirInstr *instr, Reg scratch) {
    Expansion expansion = {function, instr->location, scratch};
    Reg d = instr->operands[0].reg;
    MirInstr access = *instr;
    switch (instr->op) {
    case MIR_COPY:
        expand_copy(expansion, d, instr->operands[1].reg, instr->size);
        break;
    case MIR_SPILL:
    case MIR_RELOAD:
        access.op = instr->op == MIR_SPILL ? A64_STR : A64_LDR;
        expand_access(expansion, access);
        break;
    case A64_CONSTANT:
        expand_constant(expansion, d, (uint64_t)instr->immediate, instr->size);
        break;
    case A64_ADDRESS:
        expand_address(expansion, instr);
        break;
    case A64_ADD_CONSTANT:
        emit_addition(expansion, d, instr->operands[1].reg, instr->immediate);
        break;
    case A64_TLS_OFFSET:
        expand_tls_offset(expansion, instr->address);
        break;
    case A64_RETURN_ADDRESS:
        expand_return_address(expansion, d);
        break;
    case A64_UPDATE_LOOP:
    case A64_SWAP_LOOP:
        expand_atomic_loop(expansion, instr);
        break;
    default:
        if (a64_is_access(instr->op))
            expand_access(expansion, access);
        else
            *mir_emit(function) = *instr;
    }
}
