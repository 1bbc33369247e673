// Selection of the operations that only move lanes: building vectors, taking them apart, and shuffles.
#include "target/aarch64/select_neon.h"

// The accesses to single lanes take a base register alone.
static bool covers_plain_load(const Selector *selector, Value value) {
    return covers_load(selector, value) && instr_of(selector, value)->offset == 0 &&
           op_of(selector, instr_of(selector, value)->arg[0]) != IR_GLOBAL;
}

static Reg emit_lane_load(Selector *selector, A64Opcode op, Lanes lanes, Reg old, Value load, unsigned index) {
    Reg base = reg_of(selector, instr_of(selector, load)->arg[0]);
    Reg result = emit_neon_immediate(selector, op, lanes, old, 0, index);
    mir_set_base(&VEC_LAST(selector->pending), base, 0);
    return result;
}

// The vector register in which the value lies, and which piece of its own size it is there; or 0.
static Reg find_in_vector(Selector *selector, Value value, unsigned *index) {
    const IrInstr *instr = instr_of(selector, value);
    *index = 0;
    if (instr->op == IR_EXTRACT && can_take_in(selector, value)) {
        *index = extracted_offset(instr) / ir_type_size(instr->type);
        return reg_of(selector, instr->arg[0]);
    }
    return ir_is_word(instr->type) ? 0 : reg_of(selector, value);
}

static Reg select_splat(Selector *selector, Lanes lanes, Value scalar) {
    unsigned index;
    if (covers_plain_load(selector, scalar))
        return emit_lane_load(selector, NEON_LD1R, lanes, 0, scalar, 0);
    Reg vector = find_in_vector(selector, scalar, &index);
    if (vector)
        return emit_neon_immediate(selector, NEON_DUP, lanes, vector, 0, index);
    return emit_neon(selector, NEON_DUP_GENERAL, lanes, reg_of(selector, scalar), 0, 0);
}

static Reg emit_lane_copy(Selector *selector, Lanes lanes, Reg old, unsigned to, Reg source, unsigned from) {
    Reg result = emit_neon_immediate(selector, NEON_INS, lanes, old, source, to);
    VEC_LAST(selector->pending).condition = (uint8_t)from;
    return result;
}

// Puts the part at an offset that is a multiple of its size, in a vector of `size` bytes.
static Reg emit_insertion(Selector *selector, unsigned size, Reg old, Value part, unsigned offset) {
    const IrInstr *instr = instr_of(selector, part);
    Lanes lanes = {(uint8_t)MAX(size, 8), (uint8_t)ir_type_size(instr->type)};
    unsigned index;
    if (covers(selector, part, IR_CONCAT)) {
        old = emit_insertion(selector, size, old, instr->arg[0], offset);
        return emit_insertion(selector, size, old, instr->arg[1], offset + lanes.lane / 2);
    }
    if (instr->op == IR_UNDEF)
        return old;
    if (covers_plain_load(selector, part))
        return emit_lane_load(selector, NEON_LD1, lanes, old, part, offset / lanes.lane);
    Reg vector = is_positive_zero(selector, part) ? 0 : find_in_vector(selector, part, &index);
    if (vector)
        return emit_lane_copy(selector, lanes, old, offset / lanes.lane, vector, index);
    Reg general = is_positive_zero(selector, part) ? 0 : reg_of(selector, part);
    return emit_neon_immediate(selector, NEON_INS_GENERAL, lanes, old, general, offset / lanes.lane);
}

static Reg select_concatenation(Selector *selector, const IrInstr *instr) {
    Value low = instr->arg[0];
    Value high = instr->arg[1];
    unsigned size = ir_type_size(instr->type);
    NeonOperation first, second;
    if (size == 16 && is_positive_zero(selector, high)) { // Writing a double clears the rest.
        Reg result = new_reg(selector, CLASS_FLOAT128);
        emit(selector, make_unary(A64_FMOV, 8, result, reg_of(selector, low)));
        return result;
    }
    if (size < 16 || !can_take_in(selector, high) || !match_narrowing(selector, high, &second))
        return emit_insertion(selector, size, vector_reg(selector, low), high, size / 2);
    if (second.op == NEON_XTN && match_narrowing(selector, low, &first) && first.op == NEON_XTN &&
        first.lanes.lane == second.lanes.lane) {
        Lanes lanes = {16, first.lanes.lane};
        return emit_operation(selector, (NeonOperation){NEON_UZP1, lanes, .sources = {*first.sources, *second.sources}},
                              0);
    }
    return emit_operation(selector, second, vector_reg(selector, low));
}

static Reg select_extraction(Selector *selector, const IrInstr *instr) {
    Reg vector = reg_of(selector, instr->arg[0]);
    uint8_t size = (uint8_t)ir_type_size(instr->type);
    if (ir_is_word(instr->type))
        return emit_lane_to_general(selector, NEON_UMOV, register_size(instr->type), vector, size, instr->aux);
    if (instr->aux == 0)
        return vector;
    return emit_neon_immediate(selector, NEON_DUP, (Lanes){size, size}, vector, 0, extracted_offset(instr) / size);
}

// A shuffle of bytes. Those of the second source are numbered from SECOND, whatever the size.
enum { SECOND = 16 };

typedef struct {
    uint8_t bytes[16];
    unsigned count; // The rest do not matter.
} ByteShuffle;

// One instruction that shuffles. Each of `sources` says which of the two it reads there.
typedef struct {
    A64Opcode op;
    Lanes lanes;
    uint8_t sources[2];
    uint8_t to, from; // Lanes; `from` is also the immediate of NEON_DUP and NEON_EXT.
} Permutation;

static ByteShuffle shuffled_bytes(IrType type, const uint8_t *indices) {
    ByteShuffle shuffle = {.count = ir_type_size(type)};
    unsigned lane = lanes_of(type).lane;
    for (unsigned i = 0; i < shuffle.count; i++) {
        unsigned byte = indices[i / lane] * lane + i % lane;
        shuffle.bytes[i] = (uint8_t)(byte / shuffle.count * SECOND + byte % shuffle.count);
    }
    return shuffle;
}

// Which lane of its two sources, one after the other, the instruction puts in lane i.
static unsigned source_lane(const Permutation *permutation, unsigned i) {
    unsigned count = permutation->lanes.size / permutation->lanes.lane;
    switch (permutation->op) {
    case NEON_EXT:
        return i + permutation->from;
    case NEON_DUP:
        return permutation->from;
    case NEON_INS:
        return i == permutation->to ? count + permutation->from : i;
    default:
        return neon_permuted_lane(permutation->op, permutation->lanes.lane, count, i);
    }
}

// Also settles which source is which.
static bool performs(Permutation *permutation, const ByteShuffle *shuffle) {
    Lanes lanes = permutation->lanes;
    bool is_settled[2] = {false, false};
    for (unsigned i = 0; i < shuffle->count; i++) {
        unsigned byte = source_lane(permutation, i / lanes.lane) * lanes.lane + i % lanes.lane;
        unsigned side = byte / lanes.size;
        if (shuffle->bytes[i] % SECOND != byte % lanes.size ||
            (is_settled[side] && permutation->sources[side] != shuffle->bytes[i] / SECOND))
            return false;
        permutation->sources[side] = shuffle->bytes[i] / SECOND;
        is_settled[side] = true;
    }
    return true;
}

static bool find_insertion(Permutation *permutation, const ByteShuffle *shuffle) {
    unsigned lane = permutation->lanes.lane;
    permutation->op = NEON_INS;
    for (unsigned offset = 0; offset < shuffle->count; offset += lane) {
        permutation->to = (uint8_t)(offset / lane);
        permutation->from = (uint8_t)(shuffle->bytes[offset] % SECOND / lane);
        if (performs(permutation, shuffle))
            return true;
    }
    return false;
}

static bool find_permutation(const ByteShuffle *shuffle, Permutation *permutation) {
    static const uint16_t candidates[] = {NEON_DUP,  NEON_ZIP1,  NEON_ZIP2,  NEON_UZP1,  NEON_UZP2, NEON_TRN1,
                                          NEON_TRN2, NEON_REV16, NEON_REV32, NEON_REV64, NEON_EXT};
    uint8_t size = (uint8_t)MAX(shuffle->count, 8);
    for (uint8_t lane = size / 2; lane; lane /= 2) {
        *permutation = (Permutation){.lanes = {size, lane}, .from = shuffle->bytes[0] % SECOND / lane};
        for (size_t i = 0; i < COUNT_OF(candidates); i++) {
            permutation->op = candidates[i];
            if (neon_info(candidates[i])->vector & lane && performs(permutation, shuffle))
                return true;
        }
        if (find_insertion(permutation, shuffle))
            return true;
    }
    return false;
}

// An index of 16 or more reads nothing.
static Reg index_table(Selector *selector, const ByteShuffle *shuffle, unsigned source) {
    Wide bits = {0, 0};
    for (unsigned i = 0; i < shuffle->count; i++)
        *(i < 8 ? &bits.low : &bits.high) |= (uint64_t)(shuffle->bytes[i] ^ source * SECOND) << i % 8 * 8;
    return a64_float_constant(selector, bits, MAX(shuffle->count, 8));
}

// Two look-ups in one register each need no consecutive registers, as one in two would.
static Reg emit_look_ups(Selector *selector, const IrInstr *instr, const ByteShuffle *shuffle) {
    Lanes bytes = bytes_of(lanes_of(instr->type));
    Reg result = 0;
    for (unsigned source = 0; source < 2; source++) {
        bool is_read = false;
        for (unsigned i = 0; i < shuffle->count; i++)
            is_read |= shuffle->bytes[i] / SECOND == source;
        if (!is_read)
            continue;
        Reg table = reg_of(selector, instr->arg[source]);
        Reg indices = index_table(selector, shuffle, source);
        result = result ? emit_neon(selector, NEON_TBX, bytes, result, table, indices)
                        : emit_neon(selector, NEON_TBL, bytes, table, indices, 0);
    }
    return result;
}

static Reg select_shuffle(Selector *selector, const IrInstr *instr) {
    uint8_t indices[IR_MOST_LANES];
    ir_get_indices(selector->function, instr, indices);
    ByteShuffle shuffle = shuffled_bytes(instr->type, indices);
    Permutation found;
    if (!find_permutation(&shuffle, &found))
        return emit_look_ups(selector, instr, &shuffle);
    Reg first = reg_of(selector, instr->arg[found.sources[0]]);
    if (strlen(neon_shape(found.op)->operands) == 2 && found.op != NEON_INS)
        return emit_neon_immediate(selector, found.op, found.lanes, first, 0, found.from);
    Reg second = reg_of(selector, instr->arg[found.sources[1]]);
    if (found.op == NEON_INS)
        return emit_lane_copy(selector, found.lanes, first, found.to, second, found.from);
    return emit_neon_immediate(selector, found.op, found.lanes, first, second, found.from);
}

unsigned shuffle_cost(const VectorOperation *shuffle) {
    enum { LOOK_UP_COST = 3 };
    if (!shuffle->indices)
        return 0;
    ByteShuffle bytes = shuffled_bytes(shuffle->type, shuffle->indices);
    Permutation found;
    return find_permutation(&bytes, &found) ? 1 : LOOK_UP_COST;
}

Reg select_lane_move(Selector *selector, const IrInstr *instr) {
    switch (instr->op) {
    case IR_SPLAT:
        return select_splat(selector, lanes_of(instr->type), instr->arg[0]);
    case IR_EXTRACT:
        return select_extraction(selector, instr);
    case IR_INSERT:
        return emit_insertion(selector, ir_type_size(instr->type), reg_of(selector, instr->arg[0]), instr->arg[1],
                              instr->aux * lanes_of(instr->type).lane);
    case IR_CONCAT:
        return select_concatenation(selector, instr);
    default:
        return select_shuffle(selector, instr);
    }
}

bool a64_select_lane_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size) {
    const IrInstr *instr = instr_of(selector, value);
    if (!covers(selector, value, IR_EXTRACT))
        return false;
    Reg lane = emit_lane_to_general(selector, is_signed ? NEON_SMOV : NEON_UMOV, is_signed ? size : 4,
                                    reg_of(selector, instr->arg[0]), ir_type_size(instr->type), instr->aux);
    deliver(selector, result, lane, instr->type);
    return true;
}

bool a64_select_lane_store(Selector *selector, const IrInstr *store) {
    Value value = stored_bits(selector, store->arg[1]);
    const IrInstr *extract = instr_of(selector, value);
    if (store->flags || !covers(selector, value, IR_EXTRACT) ||
        (extract->aux && (store->offset || op_of(selector, store->arg[0]) == IR_GLOBAL)))
        return false;
    MirInstr access = make(A64_STR, ir_type_size(extract->type));
    access.operands[0] = use_of(selector, extract->arg[0]);
    if (extract->aux == 0) {
        a64_set_address(selector, &access, store->arg[0], store->offset);
    } else {
        access.op = NEON_ST1;
        access.scale = access.size;
        access.immediate = extracted_offset(extract) / access.size;
        mir_set_base(&access, reg_of(selector, store->arg[0]), 0);
    }
    emit(selector, access);
    return true;
}
