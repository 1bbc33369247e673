// Chooses the sizes of Thumb's branches, loads of literals and jump tables, and writes out the tables of both sets.
//
// Everything starts long. Each pass shortens what reaches, which can only bring other things closer.
//
// A table follows its jump. In Thumb it holds a byte or a halfword for each case, the distance forward to its block;
// a block that lies behind, or may be too far, is reached through a branch right after the table. In the Arm set, and
// for very many cases, the jump goes into a row of branches.
#include "codegen/finish.h"
#include "support/diagnostics.h"
#include "target/arm/machine.h"

// Later passes find next to nothing.
enum { PASSES = 3 };
enum { CONDITIONAL_REACH = (1 << 20) - 4, BRANCH_REACH = (1 << 24) - 4, HALFWORD_TABLE_REACH = 2 * UINT16_MAX };
// The size of a conditional jump that takes an `it`, and of a comparison that `cbz` has made needless.
enum { FAR_JUMP = 6, GONE = 0 };

typedef struct {
    MirFunction *function;
    int64_t *offsets; // By label.
    int64_t size;
    bool is_far;  // Some block may lie beyond the reach of a table.
    Block *stubs; // By block, the branch to it behind the table in hand.
} Relaxer;

static const MirTable *table_of(const MirFunction *function, const MirInstr *jump) {
    return &function->tables[jump->address.anchor];
}

static bool is_row_of_branches(const MirFunction *function, const MirInstr *jump) {
    return !uses_thumb(function) || table_of(function, jump)->count > ARM_LONGEST_DISTANCE_TABLE;
}

// A table jump's `size` is that of an entry; until that is known, 4. Its immediate counts the branches behind it.
static uint32_t current_size(const MirFunction *function, const MirInstr *instr) {
    if (instr->op >= MIR_FIRST_TARGET_OP)
        return instr->op == ARM_CMP && instr->size == GONE ? 0 : arm_instruction_size(instr, uses_thumb(function));
    if (instr->op == MIR_ASM)
        return arm_longest_asm(function, instr);
    if (instr->op != MIR_TABLE_JUMP)
        return 0;
    uint32_t count = table_of(function, instr)->count;
    if (is_row_of_branches(function, instr))
        return 8 + 4 * count;
    return 4 + (instr->size == 4
                    ? 6 * count
                    : (uint32_t)(align_up((uint64_t)count * instr->size, 2) + 4 * (uint64_t)instr->immediate));
}

uint32_t arm_longest_size(const MirFunction *function, const MirInstr *instr) {
    return instr->op == ARM_B && instr->condition && uses_thumb(function) ? FAR_JUMP : current_size(function, instr);
}

static void measure(Relaxer *relaxer) {
    MirFunction *function = relaxer->function;
    relaxer->size = 0;
    VEC_EACH (Block, number, function->order) {
        relaxer->offsets[*number] = relaxer->size;
        MIR_EACH_INSTR (instr, mir_block(function, *number)) {
            if (instr->op == ARM_LABEL)
                relaxer->offsets[instr->address.anchor] = relaxer->size;
            relaxer->size += current_size(function, instr);
        }
    }
}

// `cbz` cannot jump to the very next instruction, and an `asm` statement may be empty.
static bool starts_with_instruction(const MirBlock *block) {
    MIR_EACH_INSTR (instr, block)
        if (instr->op >= MIR_FIRST_TARGET_OP && instr->op < ARM_LABEL && instr->op != ARM_CMP)
            return true;
    return false;
}

static void shorten_jump(MirInstr *jump, const MirBlock *block, const MirBlock *next, int64_t distance) {
    bool tests_zero = jump->immediate && (jump->condition | 1) == ARM_NE && jump > block->instrs &&
                      arm_compares_with_zero(jump - 1) && arm_is_low(jump[-1].operands[1].reg);
    if (tests_zero && distance >= 0 && distance <= 126 + (jump->size - 2) && next &&
        (jump < mir_terminator(block) ? jump[1].op == ARM_B
                                      : starts_with_instruction(next) && distance + 4 > jump->size)) {
        jump->op = jump->condition == ARM_EQ ? ARM_CBZ : ARM_CBNZ;
        jump->operands[0] = jump[-1].operands[1];
        jump->condition = ARM_ALWAYS;
        jump->size = 2;
        jump[-1].size = GONE;
    } else if (fits_signed(distance, jump->condition ? 9 : 12)) {
        jump->size = 2;
    } else if (distance > -CONDITIONAL_REACH && distance < CONDITIONAL_REACH) {
        jump->size = 4;
    }
}

static bool needs_stub(const Relaxer *relaxer, Block target, int64_t offset) {
    return relaxer->is_far || relaxer->offsets[target] <= offset;
}

static void shorten_table(const Relaxer *relaxer, MirInstr *jump, int64_t offset) {
    const MirTable *table = table_of(relaxer->function, jump);
    int64_t end = offset + current_size(relaxer->function, jump);
    int64_t farthest = end;
    jump->immediate = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        Block target = table->targets[i];
        if (!needs_stub(relaxer, target, offset))
            farthest = MAX(farthest, relaxer->offsets[target]);
        else if (!relaxer->stubs[target]++)
            jump->immediate++;
    }
    for (uint32_t i = 0; i < table->count; i++)
        relaxer->stubs[table->targets[i]] = 0;
    if (jump->size == 1)
        return;
    jump->size = 1;
    jump->size += current_size(relaxer->function, jump) - 4 + (farthest - end) > 2 * UINT8_MAX;
}

static void shorten_block(const Relaxer *relaxer, uint32_t place) {
    const MirFunction *function = relaxer->function;
    const MirBlock *block = mir_block(function, function->order.items[place]);
    const MirBlock *next =
        place + 1 < function->order.count ? mir_block(function, function->order.items[place + 1]) : NULL;
    int64_t offset = relaxer->offsets[function->order.items[place]];
    MIR_EACH_INSTR (instr, block) {
        uint32_t size = current_size(function, instr);
        int64_t distance =
            instr->address.kind == MIR_AT_BLOCK ? relaxer->offsets[instr->address.anchor] - (offset + 4) : 0;
        if (instr->op == ARM_B && instr->address.kind == MIR_AT_BLOCK)
            shorten_jump(instr, block, next, distance);
        else if (instr->op == ARM_LDR_LITERAL && arm_is_low(instr->operands[0].reg) && distance <= 1018)
            instr->size = 2;
        else if (instr->op == MIR_TABLE_JUMP && !is_row_of_branches(function, instr))
            shorten_table(relaxer, instr, offset);
        offset += size;
    }
}

// pc reads two instructions ahead, so a `nop` comes first.
static void put_row_of_branches(MirFunction *function, const MirInstr *jump) {
    const MirTable *table = table_of(function, jump);
    MirInstr *add = mir_emit_op(function, ARM_ADD, 4, jump->location);
    add->operands[0] = mir_def(ARM_PC);
    add->operands[1] = mir_use(ARM_PC);
    add->operands[2] = jump->operands[2];
    add->scale = uses_thumb(function) ? 0 : ARM_BY_LSL + 2;
    mir_emit_op(function, ARM_NOP, 4, jump->location);
    for (uint32_t i = 0; i < table->count; i++)
        mir_emit_op(function, ARM_B, 4, jump->location)->address = block_address(table->targets[i]);
}

static void put_distances(const Relaxer *relaxer, const MirInstr *jump, int64_t offset) {
    MirFunction *function = relaxer->function;
    const MirTable *table = table_of(function, jump);
    Block start = arm_new_label(function);
    mir_emit_op(function, jump->size == 1 ? ARM_TBB : ARM_TBH, 4, jump->location)->operands[2] = jump->operands[2];
    mir_emit_op(function, ARM_LABEL, 0, jump->location)->address = block_address(start);
    for (uint32_t i = 0; i < align_up((uint64_t)table->count * jump->size, 2) / jump->size; i++) {
        Block target = table->targets[MIN(i, table->count - 1)];
        if (needs_stub(relaxer, target, offset) && !relaxer->stubs[target])
            relaxer->stubs[target] = arm_new_label(function);
        MirInstr *entry = mir_emit_op(function, ARM_DISTANCE, jump->size, jump->location);
        entry->address = block_address(relaxer->stubs[target] ? relaxer->stubs[target] : target);
        entry->immediate = start;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        Block target = table->targets[i];
        if (!relaxer->stubs[target])
            continue;
        mir_emit_op(function, ARM_LABEL, 0, jump->location)->address = block_address(relaxer->stubs[target]);
        mir_emit_op(function, ARM_B, 4, jump->location)->address = block_address(target);
        relaxer->stubs[target] = 0;
    }
}

static bool is_unfinished(const MirInstr *instr) {
    return instr->op == MIR_TABLE_JUMP || (instr->op == ARM_B && instr->size == FAR_JUMP) ||
           (instr->op == ARM_CMP && instr->size == GONE);
}

static void put_final_form(const Relaxer *relaxer, MirInstr instr, Block block) {
    MirFunction *function = relaxer->function;
    if (instr.op == ARM_B) {
        MirInstr *if_then = mir_emit_op(function, ARM_IT, 2, instr.location);
        if_then->scale = instr.condition;
        if_then->immediate = 8;
        instr.size = 4;
        instr.scale = true;
        *mir_emit(function) = instr;
    } else if (instr.op == MIR_TABLE_JUMP && is_row_of_branches(function, &instr)) {
        put_row_of_branches(function, &instr);
    } else if (instr.op == MIR_TABLE_JUMP) {
        put_distances(relaxer, &instr, relaxer->offsets[block]);
    }
}

static void finish_block(const Relaxer *relaxer, Block number) {
    MirFunction *function = relaxer->function;
    const MirBlock block = *mir_block(function, number);
    const MirInstr *copied = block.instrs;
    MIR_EACH_INSTR (instr, &block) {
        if (!is_unfinished(instr))
            continue;
        mir_emit_all(function, copied, (uint32_t)(instr - copied));
        put_final_form(relaxer, *instr, number);
        copied = instr + 1;
    }
    if (copied == block.instrs)
        return;
    mir_emit_all(function, copied, (uint32_t)(block.instrs + block.count - copied));
    mir_close_block(function, mir_block(function, number));
}

void arm_relax(MirFunction *function) {
    Relaxer relaxer = {function, NEW_ARRAY(function->arena, int64_t, mir_label_count(function)),
                       .stubs = NEW_ARRAY(function->arena, Block, function->blocks.count)};
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            if (instr->op == ARM_B)
                instr->size = (uint8_t)arm_longest_size(function, instr);
    measure(&relaxer);
    if (relaxer.size > BRANCH_REACH)
        fatal_error(function->context, function->ir->symbol->location, "the function's code takes more than 16 MB");
    relaxer.is_far = relaxer.size > HALFWORD_TABLE_REACH;
    unsigned passes = !uses_thumb(function) ? 0 : function->ir->options.level ? PASSES : 1;
    for (unsigned pass = 0; pass < passes; pass++) {
        if (pass)
            measure(&relaxer);
        for (uint32_t i = 0; i < function->order.count; i++)
            shorten_block(&relaxer, i);
    }
    VEC_EACH (Block, number, function->order)
        finish_block(&relaxer, *number);
    for (uint32_t i = 0; i < function->ir->switches.count; i++)
        function->tables[i].count = 0;
}
