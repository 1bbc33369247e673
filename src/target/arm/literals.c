// Places literals. A load reaches only 1 or 4 KB from pc, so they are gathered into pools within the code: behind a
// jump if one comes soon enough, and else with a jump around them. Every size is taken at its greatest here, so all
// still reaches when relax.c has shortened what it can.
//
// The same walk gives Thumb's conditional instructions their `it`, after which nothing may come between them.
#include "codegen/finish.h"
#include "target/arm/machine.h"

enum { SHORT_REACH = 1020, LONG_REACH = 4092 };
// A jump around a pool, and its alignment.
enum { POOL_OVERHEAD = 6 };
// How many of the latest literals a new one is compared with.
enum { SHARING_WINDOW = 32 };
enum { LONGEST_IT_BLOCK = 4 };

typedef struct {
    MirInstr word; // Its size is the literal's.
    Block label;
} Literal;

typedef struct {
    MirFunction *function;
    VEC(Literal) pending;
    uint32_t pool_size;
    uint64_t position;
    uint64_t deadline;      // The pool must start by here,
    uint64_t best_deadline; // and by here for all of its loads to be short.
} Placer;

bool arm_leaves(const MirInstr *instr) {
    if (instr->condition || instr->op == MIR_ASM)
        return false;
    return instr->op == ARM_B || instr->op == ARM_BX || instr->op == ARM_UDF || instr->op == MIR_TABLE_JUMP ||
           (instr->op == ARM_POP && instr->immediate & reg_bit(ARM_PC)) ||
           (mir_is_def(instr->operands[0]) && instr->operands[0].reg == ARM_PC);
}

static bool ends_in_jump(const MirBlock *block) {
    for (uint32_t i = block->count; i-- > 0;)
        if (!mir_is_frame_rule(&block->instrs[i]))
            return arm_leaves(&block->instrs[i]);
    return false;
}

static void put(Placer *placer, MirInstr instr) {
    *mir_emit(placer->function) = instr;
    placer->position += arm_longest_size(placer->function, &instr);
}

static void put_label(Placer *placer, Block label) {
    put(placer, (MirInstr){ARM_LABEL, .address = block_address(label)});
}

static void put_pool(Placer *placer) {
    put(placer, (MirInstr){.op = ARM_ALIGN});
    VEC_EACH (Literal, literal, placer->pending) {
        MirInstr word = literal->word;
        put_label(placer, literal->label);
        word.size = 4;
        put(placer, word);
        word.immediate >>= 32;
        if (literal->word.size == 8)
            put(placer, word);
    }
    placer->pending.count = 0;
    placer->pool_size = 0;
    placer->deadline = placer->best_deadline = UINT64_MAX;
}

static void put_pool_in_line(Placer *placer) {
    Block behind = arm_new_label(placer->function);
    put(placer, (MirInstr){ARM_B, .size = 4, .address = block_address(behind)});
    put_pool(placer);
    put_label(placer, behind);
}

// An earlier load of the same kind has set the deadlines for a literal that is shared.
static Block label_for(Placer *placer, const MirInstr *load) {
    MirInstr word = {ARM_WORD, .size = load->size, .scale = load->op == ARM_VLDR, .address = load->address,
                     .immediate = load->immediate};
    for (uint32_t i = placer->pending.count; i > 0 && i + SHARING_WINDOW > placer->pending.count; i--) {
        const MirInstr *other = &placer->pending.items[i - 1].word;
        if (other->immediate == word.immediate && other->size == word.size && other->scale == word.scale &&
            memcmp(&other->address, &word.address, sizeof word.address) == 0)
            return placer->pending.items[i - 1].label;
    }
    uint64_t start = placer->position - placer->pool_size;
    bool may_be_short = load->op == ARM_VLDR || uses_thumb(placer->function);
    placer->deadline = MIN(placer->deadline, start + (load->op == ARM_VLDR ? SHORT_REACH : LONG_REACH));
    placer->best_deadline = MIN(placer->best_deadline, start + (may_be_short ? SHORT_REACH : LONG_REACH));
    placer->pool_size += word.size;
    VEC_PUSH(placer->function->arena, placer->pending, (Literal){word, arm_new_label(placer->function)});
    return VEC_LAST(placer->pending).label;
}

static bool loads_literal(const MirInstr *instr) {
    return instr->op == ARM_LDR_LITERAL || (instr->op == ARM_VLDR && !instr->address.kind);
}

static bool needs_if_then(const MirInstr *instr) {
    return instr->condition && instr->op != ARM_B;
}

// Makes the `it` for as many instructions as one can cover, and returns their end. A jump is the last.
static const MirInstr *cover_with_if_then(const MirInstr *first, const MirInstr *end, MirInstr *if_then) {
    *if_then = (MirInstr){ARM_IT, .scale = first->condition, .location = first->location};
    const MirInstr *covered = first;
    unsigned count = 0;
    for (const MirInstr *instr = first; instr < end && count < LONGEST_IT_BLOCK; instr++) {
        if (mir_is_frame_rule(instr))
            continue;
        if (!needs_if_then(instr) || (instr->condition ^ first->condition) > 1)
            break;
        if (count++)
            if_then->immediate |= (instr->condition & 1) << (LONGEST_IT_BLOCK + 1 - count);
        covered = instr + 1;
        if (instr->op == ARM_BX || instr->op == ARM_POP)
            break;
    }
    if_then->immediate |= 1 << (LONGEST_IT_BLOCK - count);
    return covered;
}

// Puts instructions that stay together. Their own literals must be in reach too, behind those that are there.
static void put_group(Placer *placer, const MirInstr *if_then, const MirInstr *first, const MirInstr *end) {
    uint64_t size = POOL_OVERHEAD + 2;
    bool has_short_load = false;
    for (const MirInstr *instr = first; instr < end && placer->pending.count; instr++) {
        size += arm_longest_size(placer->function, instr) + (loads_literal(instr) ? 8 : 0);
        has_short_load |= instr->op == ARM_VLDR;
    }
    if (placer->position + size > placer->deadline ||
        placer->pool_size + size > (has_short_load ? SHORT_REACH : LONG_REACH) * 1u) {
        if (placer->pending.count)
            put_pool_in_line(placer);
    }
    if (if_then->op)
        put(placer, *if_then);
    for (const MirInstr *instr = first; instr < end; instr++) {
        MirInstr copy = *instr;
        if (loads_literal(instr))
            copy.address = block_address(label_for(placer, instr));
        put(placer, copy);
    }
}

static void place_in_block(Placer *placer, MirBlock block) {
    const MirInstr *end = block.instrs + block.count;
    for (const MirInstr *instr = block.instrs, *next; instr != end; instr = next) {
        MirInstr if_then = {0};
        next =
            needs_if_then(instr) && uses_thumb(placer->function) ? cover_with_if_then(instr, end, &if_then) : instr + 1;
        next += instr->op == ARM_LABEL && next != end && next->op == ARM_ADD; // The label stands for its pc.
        put_group(placer, &if_then, instr, next);
    }
}

// By place in the order, how far it is from a block's start to the next jump that a pool could follow.
static uint64_t *measure_stretches(MirFunction *function) {
    uint64_t *stretches = NEW_ARRAY(function->arena, uint64_t, function->order.count + 1);
    for (uint32_t i = function->order.count; i-- > 0;) {
        const MirBlock *block = mir_block(function, function->order.items[i]);
        stretches[i] = ends_in_jump(block) ? 0 : stretches[i + 1];
        MIR_EACH_INSTR (instr, block)
            stretches[i] += arm_longest_size(function, instr);
    }
    return stretches;
}

void arm_place_literals(MirFunction *function) {
    Placer placer = {function, .position = LONG_REACH, .deadline = UINT64_MAX, .best_deadline = UINT64_MAX};
    const uint64_t *stretches = NULL;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const MirBlock block = *mir_block(function, function->order.items[i]);
        bool is_last = i + 1 == function->order.count;
        place_in_block(&placer, block);
        if (placer.pending.count && !is_last && ends_in_jump(&block) && !stretches)
            stretches = measure_stretches(function);
        if (placer.pending.count &&
            (is_last ||
             (ends_in_jump(&block) && placer.position + stretches[i + 1] + POOL_OVERHEAD > placer.best_deadline)))
            put_pool(&placer);
        mir_close_block(function, mir_block(function, function->order.items[i]));
    }
}
