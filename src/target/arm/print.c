// Prints ARM instructions in the unified syntax, which serves both sets. The table has a letter for each operand:
//
//     d n m a    those registers             D N M A    the same, as floats      R    m, as a float of `scale` bytes
//     o          m shifted, or the number    Z          M, or zero               f    the float constant
//     i          the immediate               k          `scale`                  h    the immediate, or half a symbol
//     [          the memory operand          @          the symbol or label      {    the list of registers
//     c          the condition in `scale`    t          a table's entry          w -  a literal, a distance
//     p s        the operands of the moves from the thread pointer and from the float flags
#include "target/arm/write.h"
#include "target/vfp_immediate.h"

static const char *const shift_names[] = {"lsl", "lsr", "asr", "ror"};

void arm_print_register(Buffer *out, Reg reg, unsigned size) {
    static const char *const names[] = {"r0", "r1", "r2",  "r3",  "r4", "r5", "r6", "r7",
                                        "r8", "r9", "r10", "r11", "ip", "sp", "lr", "pc"};
    if (arm_is_float(reg))
        buffer_format(out, "%c%u", size == 8 ? 'd' : 's', arm_float_number(reg, size));
    else
        buffer_add_string(out, names[reg]);
}

static void print_register(Emitter *emitter, const char *before, Reg reg, unsigned size) {
    print_text(emitter, before);
    arm_print_register(emitter->writer->out, reg, size);
}

static void print_shift(Emitter *emitter, unsigned shift) {
    if (!shift)
        return;
    print_text(emitter, ", ");
    print_text(emitter, shift_names[shift >> 5]);
    print_number(emitter, " #", shift & ARM_SHIFT_COUNT_MASK);
}

static void print_anchor(Emitter *emitter, MirAddress address) {
    emitter_print_anchor(emitter, address);
    object_print_addend(emitter->writer, address.offset);
}

static void print_address(Emitter *emitter, const MirInstr *instr) {
    MirAddress address = instr->address;
    if (address.kind == MIR_AT_BLOCK) {
        print_anchor(emitter, address);
        return;
    }
    print_register(emitter, "[", instr->operands[MIR_BASE].reg, 4);
    if (instr->operands[MIR_INDEX].role) {
        print_register(emitter, address.modifier == ARM_MINUS_INDEX ? ", -" : ", ", instr->operands[MIR_INDEX].reg, 4);
        print_shift(emitter, instr->scale);
    } else if (address.offset || arm_writes_back(instr)) {
        print_number(emitter, address.modifier == ARM_POST_INDEX ? "], #" : ", #", address.offset);
    }
    print_text(emitter, address.modifier == ARM_PRE_INDEX ? "]!" : address.modifier == ARM_POST_INDEX ? "" : "]");
}

static void print_list(Emitter *emitter, RegSet registers) {
    REG_EACH (reg, registers)
        print_register(emitter, reg == first_reg(registers) ? "{" : ", ", (Reg)reg, 8);
    print_text(emitter, "}");
}

static void print_halfword(Emitter *emitter, const MirInstr *instr) {
    if (!instr->address.kind) {
        print_number(emitter, "#", instr->immediate);
        return;
    }
    print_text(emitter, instr->op == ARM_MOVW ? "#:lower16:" : "#:upper16:");
    print_anchor(emitter, instr->address);
}

// A modifier makes the relocation relative to the word's own place.
static void print_word(Emitter *emitter, const MirInstr *instr) {
    static const char *const suffixes[ARM_MODIFIER_COUNT] = {[ARM_PLAIN] = "",
                                                             [ARM_GOT] = "(GOT_PREL)",
                                                             [ARM_TLS_PAIR] = "(tlsgd)",
                                                             [ARM_TLS_ENTRY] = "(gottpoff)",
                                                             [ARM_TLS_OFFSET] = "(tpoff)"};
    if (!instr->address.kind) {
        print_number(emitter, "", (int32_t)instr->immediate);
        return;
    }
    print_anchor(emitter, instr->address);
    print_text(emitter, suffixes[instr->address.modifier]);
    if (!instr->immediate)
        return;
    print_text(emitter, instr->address.modifier ? "+(.-(" : "-(");
    object_print_label(emitter->writer, block_label((Block)instr->immediate));
    print_number(emitter, "+", arm_pc_bias(emits_thumb(emitter)));
    print_text(emitter, instr->address.modifier ? "))" : ")");
}

static void print_distance(Emitter *emitter, const MirInstr *instr) {
    print_text(emitter, "(");
    print_anchor(emitter, instr->address);
    print_text(emitter, "-");
    object_print_label(emitter->writer, block_label((Block)instr->immediate));
    print_text(emitter, ")/2");
}

static void print_second_operand(Emitter *emitter, const MirInstr *instr) {
    if (!instr->operands[2].role) {
        print_number(emitter, "#", (int32_t)instr->immediate);
        return;
    }
    print_register(emitter, "", instr->operands[2].reg, instr->size);
    if (instr->op != ARM_MOV)
        print_shift(emitter, instr->scale);
    else if (instr->scale)
        print_number(emitter, ", #", instr->scale & ARM_SHIFT_COUNT_MASK);
}

static void print_special_operand(Emitter *emitter, const MirInstr *instr, char letter) {
    switch (letter) {
    case 'f':
        print_text(emitter, "#");
        print_vfp_immediate(emitter->writer->out, (uint64_t)instr->immediate, instr->size);
        break;
    case 'c':
        print_text(emitter, arm_condition_names[instr->scale]);
        break;
    case 't':
        print_register(emitter, "[pc, ", instr->operands[2].reg, 4);
        print_text(emitter, instr->op == ARM_TBH ? ", lsl #1]" : "]");
        break;
    case 'p':
        print_register(emitter, "p15, 0, ", instr->operands[0].reg, 4);
        print_text(emitter, ", c13, c0, 3");
        break;
    case 's':
        print_text(emitter, "APSR_nzcv, FPSCR");
        break;
    case 'w':
        print_word(emitter, instr);
        break;
    default:
        print_distance(emitter, instr);
    }
}

static void print_operand(Emitter *emitter, const MirInstr *instr, char letter) {
    static const char registers[] = "dnmaDNMA";
    const char *found = strchr(registers, letter);
    if (found)
        print_register(emitter, "", instr->operands[(found - registers) % 4].reg, instr->size);
    else if (letter == 'R')
        print_register(emitter, "", instr->operands[2].reg, instr->scale);
    else if (letter == 'o' || letter == 'Z')
        print_second_operand(emitter, instr);
    else if (letter == 'i' || letter == 'k')
        print_number(emitter, "#", letter == 'i' ? instr->immediate : instr->scale);
    else if (letter == 'h')
        print_halfword(emitter, instr);
    else if (letter == '[')
        print_address(emitter, instr);
    else if (letter == '@')
        print_anchor(emitter, instr->address);
    else if (letter == '{')
        print_list(emitter, (RegSet)instr->immediate);
    else
        print_special_operand(emitter, instr, letter);
}

// The mask has a bit for each later instruction, which is the lowest of its condition, and then a one.
static void print_then_and_else(Emitter *emitter, const MirInstr *instr) {
    for (unsigned mask = (unsigned)instr->immediate; mask & 7; mask = mask << 1 & 15)
        print_text(emitter, mask >> 3 == (instr->scale & 1u) ? "t" : "e");
}

// Where the size depends on a distance, it is stated, since the assembler might find another.
static const char *suffix_of(const MirInstr *instr, ArmForm form, bool is_thumb) {
    if (form == ARM_FORM_FLOAT || form == ARM_FORM_ACCUMULATE || form == ARM_FORM_FLOAT_CONSTANT)
        return instr->size == 8 ? ".f64" : ".f32";
    if (form == ARM_FORM_DISTANCE)
        return instr->size == 1 ? ".byte" : ".short";
    bool has_two_sizes = is_thumb && (instr->op == ARM_B || instr->op == ARM_LDR_LITERAL);
    return has_two_sizes && instr->size == 4 ? ".w" : has_two_sizes ? ".n" : "";
}

static const char *mnemonic_of(const MirInstr *instr, bool is_thumb) {
    if (instr->op == ARM_MOV && instr->scale)
        return shift_names[instr->scale >> 5];
    if ((instr->op == ARM_ADD || instr->op == ARM_SUB) && !arm_is_immediate((uint32_t)instr->immediate, is_thumb))
        return instr->op == ARM_ADD ? "addw" : "subw";
    return arm_instructions[instr->op].mnemonic;
}

static void print_instruction(Emitter *emitter, const MirInstr *instr) {
    const ArmInstructionInfo *info = &arm_instructions[instr->op];
    const char *mnemonic = mnemonic_of(instr, emits_thumb(emitter));
    const char *operands = instr->op == ARM_ADD && instr->operands[2].reg == ARM_PC ? "dm" : info->operands;
    size_t stem = strcspn(mnemonic, ".");
    buffer_add(emitter->writer->out, mnemonic, stem);
    if (instr->op == ARM_IT)
        print_then_and_else(emitter, instr);
    if (info->form <= ARM_FORM_MULTIPLY && instr->flags & ARM_SETS_FLAGS)
        print_text(emitter, "s");
    print_text(emitter, arm_condition_names[instr->condition]);
    print_text(emitter, mnemonic + stem);
    print_text(emitter, suffix_of(instr, info->form, emits_thumb(emitter)));
    for (const char *letter = operands; *letter; letter++) {
        print_text(emitter, letter == operands ? "\t" : ", ");
        print_operand(emitter, instr, *letter);
    }
    emitter_print_variable_name(emitter, instr->address);
}

void arm_print(Emitter *emitter, const MirInstr *instr) {
    if (instr->op == ARM_LABEL) {
        object_place_label(emitter->writer, block_label(instr->address.anchor));
    } else if (instr->op == ARM_ALIGN) {
        object_align_code(emitter->writer, 2, 3);
    } else {
        print_text(emitter, "\t");
        if (instr->op == MIR_ASM)
            arm_print_asm(emitter, instr);
        else
            print_instruction(emitter, instr);
        print_text(emitter, "\n");
    }
}
