// Checks every row of the ARM instruction table against `as`, in both instruction sets, with random operands.
#include "_encoding.h"
#include "target/arm/write.h"

enum { ROUNDS = 300, BLOCKS = 30 };

typedef struct {
    Test *test;
    bool is_thumb;
} Maker;

static unsigned pick(Maker maker, unsigned limit) {
    return below(maker.test, limit);
}

// Low registers and repeated ones are frequent, since Thumb's short encodings need them.
static Reg general_register(Maker maker) {
    Reg reg = pick(maker, 3) ? 5 * pick(maker, 2) + pick(maker, 2) : pick(maker, 14);
    return reg == ARM_SP ? ARM_LR : reg;
}

static void set_registers(Maker maker, MirInstr *instr, const char *letters) {
    for (; *letters; letters++) {
        const char *known = "dnmapntaDNMADNRADNZA";
        const char *found = strchr(known, *letters);
        Reg reg = *letters >= 'a' ? general_register(maker) : ARM_D0 + pick(maker, 16);
        if (found)
            instr->operands[(found - known) % 4] = mir_use(reg);
    }
}

// Some instructions are unpredictable unless their registers differ.
static void set_distinct_registers(Maker maker, MirInstr *instr) {
    Reg first = 2 * pick(maker, 4);
    bool has_status = arm_form(instr) == ARM_FORM_STORE_EXCLUSIVE;
    for (unsigned i = 0; i < 3; i++)
        instr->operands[i] = mir_use(has_status ? first + (i + 2) % 3 : first + i);
    instr->operands[MIR_BASE] = mir_use(first + 3 + pick(maker, 3));
    instr->address.kind = arm_form(instr) == ARM_FORM_LONG ? MIR_NO_ADDRESS : MIR_AT_REGISTERS;
}

static uint32_t random_immediate(Maker maker) {
    static const uint32_t repeats[] = {0x00010001, 0x01000100, 0x01010101};
    uint32_t byte = pick(maker, 256);
    unsigned kind = pick(maker, 5);
    if (kind < 3)
        return byte >> 4 * kind;
    return kind == 3 && maker.is_thumb ? byte * repeats[pick(maker, 3)]
                                       : byte << (maker.is_thumb ? pick(maker, 25) : 2 * pick(maker, 13));
}

static void set_data(Maker maker, MirInstr *instr) {
    bool adds = instr->op == ARM_ADD || instr->op == ARM_SUB;
    instr->flags = instr->op < ARM_CMP && pick(maker, 2) ? ARM_SETS_FLAGS : 0;
    if (pick(maker, 2)) {
        instr->operands[2] = mir_use(general_register(maker));
        instr->scale = (uint8_t)(pick(maker, 3) ? 0 : 32 * pick(maker, 4) + 1 + pick(maker, 31));
        return;
    }
    instr->immediate = random_immediate(maker);
    if (adds && maker.is_thumb && !instr->flags && pick(maker, 3) == 0)
        instr->immediate = pick(maker, 4096);
    if (adds && !instr->flags && pick(maker, 4) == 0) {
        instr->operands[1] = mir_use(ARM_SP);
        instr->operands[0] = pick(maker, 2) ? mir_use(ARM_SP) : instr->operands[0];
        instr->immediate = 4 * (int64_t)pick(maker, 256);
    }
}

static void set_access(Maker maker, MirInstr *instr, ArmForm form) {
    static const uint8_t sizes[ARM_OPCODE_COUNT] = {
        [ARM_LDRB] = 1, [ARM_LDRSB] = 1, [ARM_STRB] = 1, [ARM_LDRH] = 2, [ARM_LDRSH] = 2, [ARM_STRH] = 2};
    bool is_single = form == ARM_FORM_ACCESS || form == ARM_FORM_SHORT_ACCESS;
    bool is_long = maker.is_thumb ? is_single : form == ARM_FORM_ACCESS;
    int32_t unit = form == ARM_FORM_FLOAT_ACCESS || (form == ARM_FORM_PAIR && maker.is_thumb) ? 4 : 1;
    unsigned kind = instr->op == ARM_PLD ? 0 : pick(maker, form == ARM_FORM_FLOAT_ACCESS ? 2 : 3 + is_single);
    if (is_single)
        instr->size = sizes[instr->op] ? sizes[instr->op] : 4;
    if (form == ARM_FORM_PAIR || kind == 2)
        set_distinct_registers(maker, instr);
    else
        mir_set_base(instr, pick(maker, 4) ? general_register(maker) : ARM_SP, 0);
    if (kind == 0) {
        instr->address.offset = unit * (int32_t)(is_long ? pick(maker, 4096) >> pick(maker, 9) : pick(maker, 256));
    } else if (kind < 3) {
        instr->address.offset = unit * ((int32_t)pick(maker, 511) - 255);
        instr->address.modifier = kind == 1 ? ARM_PLAIN : ARM_PRE_INDEX + pick(maker, 2);
    } else {
        instr->operands[MIR_INDEX] = mir_use(general_register(maker));
        instr->scale = (uint8_t)(is_long ? pick(maker, 2) * pick(maker, maker.is_thumb ? 4 : 32) : 0);
        instr->address.modifier = !maker.is_thumb && pick(maker, 2) ? ARM_MINUS_INDEX : ARM_PLAIN;
    }
}

static void set_float(Maker maker, MirInstr *instr, ArmForm form) {
    const char *mnemonic = arm_instructions[instr->op].mnemonic;
    uint64_t sign = pick(maker, 2);
    uint64_t top = pick(maker, 8 * 16); // Of the exponent from -3 on, and of the fraction.
    instr->size = pick(maker, 2) ? 4 : 8;
    if (form == ARM_FORM_CONVERT) {
        instr->size = mnemonic[6] == '6' ? 8 : 4;
        instr->scale = mnemonic[10] == '6' ? 8 : 4;
    } else if (form == ARM_FORM_TRANSFER) {
        instr->size = instr->op >= ARM_VMOV_PAIR_IN ? 8 : 4;
        instr->operands[1].reg =
            instr->op == ARM_VMOV_PAIR_OUT ? (instr->operands[0].reg + 1) % 13 : instr->operands[1].reg;
    } else if (form == ARM_FORM_FLOAT_CONSTANT) {
        instr->immediate =
            (int64_t)(instr->size == 8 ? sign << 63 | (1020 * 16 + top) << 48 : sign << 31 | (124 * 16 + top) << 19);
    } else if (form == ARM_FORM_FLOAT_LIST) {
        instr->immediate = (int64_t)(low_mask(1 + top % 8) << (ARM_D0 + top / 16));
    } else if ((instr->op == ARM_VCMP || instr->op == ARM_VCMPE) && sign) {
        instr->operands[2] = (MirOperand){0};
    } else if (instr->op == ARM_VMOV && instr->size == 4) {
        instr->operands[2 * sign].reg = arm_high_half(instr->operands[2 * sign].reg);
    }
}

static MirAddress at_block(Block block) {
    return (MirAddress){.anchor = block, .kind = MIR_AT_BLOCK};
}

// Each block starts at a multiple of four, and so can stand for a literal.
static void set_target(Maker maker, MirInstr *instr, Block block) {
    bool is_short =
        maker.is_thumb && instr->op != ARM_BL && (arm_form(instr) == ARM_FORM_BRANCH_ZERO || pick(maker, 2));
    instr->size = is_short ? 2 : 4;
    instr->operands[0].reg &= is_short ? 7 : 15;
    instr->address = at_block(is_short && instr->op != ARM_B ? block + 2
                              : is_short                     ? block
                                                             : ENTRY_BLOCK + pick(maker, BLOCKS));
    if (arm_form(instr) == ARM_FORM_JUMP && !is_short && pick(maker, 2))
        instr->address = at_symbol(pick(maker, 2) ? maker.test->external : maker.test->latest, ARM_PLAIN, 0);
}

static void set_word(Maker maker, MirInstr *instr, Block block) {
    static const uint8_t modifiers[] = {ARM_PLAIN, ARM_GOT, ARM_TLS_PAIR, ARM_TLS_ENTRY, ARM_TLS_OFFSET};
    unsigned modifier = modifiers[pick(maker, COUNT_OF(modifiers))];
    const IrSymbol *symbol = modifier > ARM_GOT ? maker.test->thread_local
                             : pick(maker, 2)   ? maker.test->external
                                                : maker.test->latest;
    instr->address = at_symbol(symbol, modifier, modifier ? 0 : 4 * (int32_t)pick(maker, 3));
    instr->immediate = modifier == ARM_TLS_OFFSET || (modifier == ARM_PLAIN && pick(maker, 2)) ? NO_BLOCK : block;
}

static MirInstr random_instruction(Maker maker, ArmOpcode opcode, Block block) {
    ArmForm form = arm_instructions[opcode].form;
    MirInstr instr = {.op = opcode, .size = 4};
    set_registers(maker, &instr, arm_instructions[opcode].operands);
    if (form >= ARM_FORM_FLOAT && form <= ARM_FORM_FLOAT_LIST)
        set_float(maker, &instr, form);
    if (form == ARM_FORM_DATA) {
        set_data(maker, &instr);
    } else if (form == ARM_FORM_SHIFT) {
        instr.flags = pick(maker, 2) ? ARM_SETS_FLAGS : 0;
    } else if (form == ARM_FORM_HALFWORD) {
        instr.address = pick(maker, 2) ? at_symbol(maker.test->external, ARM_PLAIN, (int32_t)pick(maker, 65535) - 32767)
                                       : instr.address;
        instr.immediate = instr.address.kind ? 0 : pick(maker, 65536);
    } else if (form == ARM_FORM_EXTRACT || form == ARM_FORM_INSERT) {
        instr.scale = (uint8_t)pick(maker, 32);
        instr.immediate = 1 + pick(maker, 32u - instr.scale);
    } else if (opcode >= ARM_LDR && opcode <= ARM_PLD) {
        set_access(maker, &instr, form);
    } else if (form == ARM_FORM_LONG || form == ARM_FORM_LOAD_EXCLUSIVE || form == ARM_FORM_STORE_EXCLUSIVE) {
        set_distinct_registers(maker, &instr);
    } else if (form == ARM_FORM_LIST) {
        instr.immediate =
            0x11 | pick(maker, pick(maker, 2) ? 256 : 8192) | pick(maker, 2) << (ARM_LR + (opcode == ARM_POP));
    } else if (form >= ARM_FORM_LITERAL && form <= ARM_FORM_BRANCH_ZERO) {
        set_target(maker, &instr, block);
    } else if (form == ARM_FORM_WORD) {
        set_word(maker, &instr, block);
    }
    return instr;
}

static void emit_under_condition(Maker maker, MirInstr instr) {
    ArmForm form = arm_form(&instr);
    bool may_have_condition = form != ARM_FORM_FIXED && form != ARM_FORM_BRANCH_ZERO && form != ARM_FORM_WORD &&
                              instr.op != ARM_PLD && !(form == ARM_FORM_JUMP && instr.address.kind == MIR_AT_SYMBOL) &&
                              instr.op != ARM_BL;
    if (may_have_condition && pick(maker, 2))
        instr.condition = (uint8_t)(ARM_EQ + pick(maker, ARM_CONDITION_COUNT - ARM_EQ));
    if (instr.op == ARM_B)
        instr.scale = instr.condition && instr.size == 4 && pick(maker, 2);
    if (maker.is_thumb && instr.condition && (instr.op != ARM_B || instr.scale))
        *mir_emit(&maker.test->function) = (MirInstr){ARM_IT, .scale = instr.condition, .immediate = 8};
    *mir_emit(&maker.test->function) = instr;
}

static void write_row(Maker maker, ArmOpcode opcode) {
    MirFunction *function = &maker.test->function;
    begin_function(maker.test, BLOCKS + 2);
    function->ir->options.features = maker.test->context.options.code.features | (maker.is_thumb ? ARM_THUMB : 0);
    for (Block block = ENTRY_BLOCK; block <= BLOCKS + 2; block++) {
        for (unsigned round = 0; round < ROUNDS / BLOCKS; round++)
            emit_under_condition(maker, random_instruction(maker, block <= BLOCKS ? opcode : ARM_NOP, block));
        mir_close_block(function, mir_block(function, block));
        mir_block(function, block)->alignment_log2 = 2;
        mir_block(function, block)->is_pinned = true; // So that the text has its label.
    }
    arm_write_function(maker.test->writer, function);
}

static void write_functions(Test *test) {
    for (unsigned is_thumb = 0; is_thumb < 2; is_thumb++) {
        for (ArmOpcode opcode = ARM_BEFORE_FIRST + 1; opcode <= ARM_WORD; opcode++) {
            const ArmInstructionInfo *info = &arm_instructions[opcode];
            bool exists = info->arm || (is_thumb && (info->thumb || info->narrow));
            if (opcode == ARM_WORD || (exists && opcode != ARM_IT))
                write_row((Maker){test, is_thumb}, opcode);
        }
    }
}

static void choose_variant(Options *options) {
    options->cpu = "cortex-a15";
    options->float_abi = FLOAT_ABI_HARD;
    options->avoids_thumb = true;
    options->unwind_tables = false;
    arm_settle_options(options, NULL);
}

int main(void) {
    return compare_with_assembler("arm-linux-gnueabihf", &thumb_object_format, choose_variant, write_functions);
}
