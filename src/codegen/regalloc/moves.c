// Puts parallel moves in sequence. A move is ready once nothing still reads its target; what is never ready lies on a
// cycle, which is opened by setting one value aside.
#include "codegen/regalloc/moves.h"

#include "ir/vector.h"
#include "target/vector_costs.h"

// The widest value that the register can hold.
static unsigned full_size(const MirFunction *function, Reg reg) {
    const MachineTarget *target = function->target;
    unsigned widest = MAX(ir_vector_register_size(function->ir), sizeof(Wide));
    unsigned size = 0;
    for (const RegisterClass *class = target->classes; class < target->classes + target->class_count; class ++)
        if (class->members & reg_bit(reg) && class->size <= widest)
            size = MAX(size, class->size);
    return size;
}

static Place temporary_slot(MirFunction *function, Place *slot, unsigned size) {
    if (!*slot || function->slots.items[*slot - FIRST_SLOT_PLACE].size < size)
        *slot = new_spill_slot(function, size);
    return *slot;
}

static void claim_constant(MoveWriter *writer, Move move) {
    if (writer->makes_claims)
        *mir_emit(writer->function) = claim_instr(MIR_CLAIM_DEF, move.constant, move.to);
}

void emit_simple_move(MoveWriter *writer, Move move) {
    MirFunction *function = writer->function;
    if (is_register(move.to))
        function->frame.written |= reg_bit(move.to);
    if (move.constant) {
        *mir_emit(function) = constant_instr(function, move.to, move.constant);
        claim_constant(writer, move);
    } else {
        *mir_emit(function) = move_instr(move.to, move.from, is_register(move.to) ? move.from_size : move.to_size);
    }
}

static bool store_constant_directly(MoveWriter *writer, Move move) {
    MirInstr instr = constant_instr(writer->function, first_reg(move.bank), move.constant);
    if (instr.op < MIR_FIRST_TARGET_OP || instr.address.kind ||
        !writer->function->target->fold_memory(&instr, 0, slot_address(move.to), move.to_size))
        return false;
    *mir_emit(writer->function) = instr;
    claim_constant(writer, move);
    return true;
}

static void emit_move(MoveWriter *writer, Move move, RegSet spare) {
    if (writer->function->virtuals.items[move.constant].is_undefined) {
        claim_constant(writer, move);
        return;
    }
    if (is_register(move.to) || (!move.constant && is_register(move.from))) {
        emit_simple_move(writer, move);
        return;
    }
    if (move.constant && store_constant_directly(writer, move))
        return;
    MirFunction *function = writer->function;
    bool borrows = !(spare & move.bank);
    Reg carrier = first_reg(borrows ? move.bank : spare & move.bank);
    unsigned size = borrows ? full_size(function, carrier) : 0;
    if (borrows)
        *mir_emit(function) = move_instr(temporary_slot(function, &writer->rescue_slot, size), carrier, size);
    Move load = move;
    load.to = carrier;
    emit_simple_move(writer, load);
    *mir_emit(function) = move_instr(move.to, carrier, move.to_size);
    if (borrows)
        *mir_emit(function) = move_instr(carrier, writer->rescue_slot, size);
}

static void count_readers(MoveWriter *writer) {
    MirFunction *function = writer->function;
    uint32_t known = writer->places.count;
    uint32_t needed = FIRST_SLOT_PLACE + function->slots.count;
    VEC_RESERVE(function->arena, writer->places, needed);
    memset(writer->places.items + known, 0, (needed - known) * sizeof(PlaceState));
    writer->places.count = needed;
    for (uint32_t i = 0; i < writer->moves.count; i++) {
        const Move *move = &writer->moves.items[i];
        writer->places.items[move->to].writer = i + 1;
        if (!move->constant)
            writer->places.items[move->from].readers++;
    }
}

// Emits the move, then the one that was waiting for its source to be read, and so on.
static void emit_chain(MoveWriter *writer, const Move *move, RegSet spare, const Move *opened) {
    PlaceState *places = writer->places.items;
    for (;;) {
        emit_move(writer, *move, spare);
        places[move->to].writer = 0;
        if (move->constant || move == opened)
            return;
        PlaceState *source = &places[move->from];
        if (--source->readers || !source->writer)
            return;
        move = &writer->moves.items[source->writer - 1];
    }
}

static void emit_cycle(MoveWriter *writer, Move *move, RegSet spare) {
    Move aside = *move;
    aside.to_size = move->from_size;
    aside.to = spare & move->bank ? first_reg(spare & move->bank)
                                  : temporary_slot(writer->function, &writer->cycle_slot, move->from_size);
    if (is_register(aside.to))
        spare &= ~reg_bit(aside.to);
    emit_move(writer, aside, spare);
    PlaceState *source = &writer->places.items[move->from];
    source->readers = 0;
    move->from = aside.to;
    emit_chain(writer, &writer->moves.items[source->writer - 1], spare, move);
}

void emit_parallel_moves(MoveWriter *writer, RegSet spare) {
    if (writer->moves.count == 1) {
        emit_move(writer, VEC_POP(writer->moves), spare);
        return;
    }
    count_readers(writer);
    VEC_EACH (Move, move, writer->moves) {
        const PlaceState *target = &writer->places.items[move->to];
        if (target->writer && !target->readers)
            emit_chain(writer, move, spare, NULL);
    }
    VEC_EACH (Move, move, writer->moves)
        if (writer->places.items[move->to].writer)
            emit_cycle(writer, move, spare);
    writer->moves.count = 0;
}
