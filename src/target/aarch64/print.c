// Prints AArch64 instructions, under the aliases by which people know them.
//
// An instruction's text is a mnemonic and a string with a letter for each operand:
//
//     d n m a    those registers          N M    n and m of 32 bits       s    the source, as a64_source finds it
//     e          m, shifted or extended   r      n of `scale` bytes       D    d of 32 bits
//     i          the immediate            k      `scale`                  x    the immediate as a mask
//     1 2        the text's own numbers   c C    the condition, and its opposite
//     [          the memory operand       @      the symbol or label      h    the immediate and its shift
//     f          the float constant       z      0.0
#include "target/aarch64/write.h"

typedef struct {
    const char *mnemonic;
    const char *operands;
    int64_t numbers[2];
    unsigned size; // Of the registers, if that is not the instruction's.
} Text;

void a64_print_register(Emitter *emitter, MirOperand operand, unsigned size) {
    static const char vector_letters[][2] = {"b", "h", "s", "d", "q"};
    if (!operand.role)
        print_text(emitter, size == 8 ? "xzr" : "wzr");
    else if (operand.reg == A64_SP)
        print_text(emitter, size == 8 ? "sp" : "wsp");
    else if (a64_is_vector(operand.reg))
        print_number(emitter, vector_letters[floor_log2(size)], operand.reg - A64_V0);
    else
        print_number(emitter, size == 8 ? "x" : "w", operand.reg);
}

static void print_anchor(Emitter *emitter, const MirInstr *instr) {
    static const char *const prefixes[A64_MODIFIER_COUNT] = {
        [A64_PLAIN] = "",
        [A64_LO12] = ":lo12:",
        [A64_GOT] = ":got:",
        [A64_GOT_LO12] = ":got_lo12:",
        [A64_GOTTPREL] = ":gottprel:",
        [A64_GOTTPREL_LO12] = ":gottprel_lo12:",
        [A64_TPREL_HI12] = ":tprel_hi12:",
        [A64_TPREL_LO12] = ":tprel_lo12_nc:",
        [A64_TLSDESC] = ":tlsdesc:",
        [A64_TLSDESC_LO12] = ":tlsdesc_lo12:",
    };
    if (!instr->address.kind) {
        print_text(emitter, ".");
        object_print_addend(emitter->writer, instr->immediate);
        return;
    }
    print_text(emitter, prefixes[instr->address.modifier]);
    emitter_print_anchor(emitter, instr->address);
    object_print_addend(emitter->writer, instr->address.offset);
    if (instr->address.modifier == A64_TPREL_HI12)
        print_text(emitter, ", lsl 12");
}

static void print_shifted(Emitter *emitter, const MirInstr *instr, MirOperand operand, unsigned size) {
    static const char *const names[A64_SHIFT_COUNT] = {", lsl",  ", lsr",  ", asr",  ", ror",  ", uxtb", ", uxth",
                                                       ", uxtw", ", uxtx", ", sxtb", ", sxth", ", sxtw", ", sxtx"};
    A64Shift shift = instr->condition;
    bool is_narrow = shift >= A64_UXTB && shift != A64_UXTX && shift != A64_SXTX;
    a64_print_register(emitter, operand, is_narrow ? 4 : size);
    if (shift != A64_LSL || instr->scale)
        print_text(emitter, names[shift]);
    if (instr->scale || (shift != A64_LSL && shift < A64_UXTB))
        print_number(emitter, " ", instr->scale);
}

void a64_print_address(Emitter *emitter, const MirInstr *instr) {
    MirAddress address = instr->address;
    print_text(emitter, "[");
    a64_print_register(emitter, instr->operands[MIR_BASE], 8);
    if (instr->operands[MIR_INDEX].role) {
        print_text(emitter, ", ");
        print_shifted(emitter, instr, instr->operands[MIR_INDEX], 8);
    } else if (address.modifier >= A64_LO12) {
        print_text(emitter, ", ");
        print_anchor(emitter, instr);
    } else if (address.modifier == A64_POST_INDEX) {
        print_number(emitter, "], ", address.offset);
        return;
    } else if (address.offset || address.modifier == A64_PRE_INDEX) {
        print_number(emitter, ", ", address.offset);
    }
    print_text(emitter, address.modifier == A64_PRE_INDEX ? "]!" : "]");
}

static void print_value(Emitter *emitter, const MirInstr *instr, const Text *text, char letter) {
    switch (letter) {
    case 'x':
        buffer_format(emitter->writer->out, "%#llx",
                      (unsigned long long)((uint64_t)instr->immediate & low_mask(8u * instr->size)));
        break;
    case 'h':
        print_number(emitter, "", instr->immediate);
        if (instr->scale)
            print_number(emitter, ", lsl ", instr->scale);
        break;
    case 'c':
    case 'C':
        print_text(emitter, a64_condition_names[instr->condition ^ (letter == 'C')]);
        break;
    case 'f':
        print_vfp_immediate(emitter->writer->out, (uint64_t)instr->immediate, instr->size);
        break;
    case 'z':
        print_text(emitter, "#0.0");
        break;
    case 'i':
    case 'k':
        print_number(emitter, "", letter == 'i' ? instr->immediate : instr->scale);
        break;
    default:
        print_number(emitter, "", text->numbers[letter - '1']);
    }
}

static void print_operand(Emitter *emitter, const MirInstr *instr, const Text *text, char letter) {
    static const char registers[] = "dnmaDNM";
    unsigned size = text->size ? text->size : instr->size;
    const char *found = strchr(registers, letter);
    if (found)
        a64_print_register(emitter, instr->operands[(found - registers) % 4], found - registers < 4 ? size : 4);
    else if (letter == 's')
        a64_print_register(emitter, a64_source(instr), size);
    else if (letter == 'r')
        a64_print_register(emitter, instr->operands[1], instr->scale);
    else if (letter == 'e')
        print_shifted(emitter, instr, instr->operands[2], size);
    else if (letter == '[')
        a64_print_address(emitter, instr);
    else if (letter == '@')
        print_anchor(emitter, instr);
    else
        print_value(emitter, instr, text, letter);
}

static Text spelled(const char *mnemonic, const char *operands) {
    return (Text){.mnemonic = mnemonic, .operands = operands};
}

static Text computation(const MirInstr *instr, const A64InstructionInfo *info) {
    const char *operands = info->form == A64_FORM_LOGIC ? "dnx" : instr->address.kind ? "dn@" : "dni";
    if (instr->operands[2].role)
        operands = "dne";
    if (!instr->operands[0].role && (instr->op == A64_SUBS || instr->op == A64_ADDS || instr->op == A64_ANDS))
        return spelled(instr->op == A64_SUBS ? "cmp" : instr->op == A64_ADDS ? "cmn" : "tst", operands + 1);
    if (!instr->operands[1].role && (instr->op == A64_SUB || instr->op == A64_SUBS || instr->op == A64_ORN))
        return spelled(instr->op == A64_SUB ? "neg" : instr->op == A64_SUBS ? "negs" : "mvn", "de");
    return spelled(info->mnemonic, operands);
}

// It is `mov` where the assembler would choose this very instruction for the number.
static Text wide_move(const MirInstr *instr, const char *mnemonic) {
    bool is_inverted = instr->op == A64_MOVN;
    if (instr->op == A64_MOVK || (instr->immediate == 0 && instr->scale) ||
        (is_inverted && instr->immediate == UINT16_MAX))
        return spelled(mnemonic, "dh");
    uint64_t value = (uint64_t)instr->immediate << instr->scale;
    return (Text){"mov", "d1", .numbers = {sign_extend(is_inverted ? ~value : value, 8u * instr->size)}};
}

static Text bit_field(const MirInstr *instr) {
    int64_t width = 8 * (int64_t)instr->size;
    int64_t rotation = instr->scale;
    int64_t top = instr->immediate;
    bool is_signed = instr->op == A64_SBFM;
    if (instr->op == A64_BFM)
        return top < rotation ? (Text){"bfi", "ds12", .numbers = {width - rotation, top + 1}}
                              : (Text){"bfxil", "ds12", .numbers = {rotation, top - rotation + 1}};
    if (top == width - 1)
        return spelled(is_signed ? "asr" : "lsr", "dsk");
    if (!is_signed && top + 1 == rotation)
        return (Text){"lsl", "ds1", .numbers = {width - rotation}};
    if (top < rotation)
        return (Text){is_signed ? "sbfiz" : "ubfiz", "ds12", .numbers = {width - rotation, top + 1}};
    if (rotation == 0 && is_signed && (top == 7 || top == 15 || top == 31))
        return spelled(top == 7 ? "sxtb" : top == 15 ? "sxth" : "sxtw", "dN");
    if (rotation == 0 && width == 32 && (top == 7 || top == 15))
        return spelled(top == 7 ? "uxtb" : "uxth", "dN");
    return (Text){is_signed ? "sbfx" : "ubfx", "ds12", .numbers = {rotation, top - rotation + 1}};
}

static Text product(const MirInstr *instr, const char *mnemonic) {
    static const char *const without_addend[] = {"mul", "mneg", "smull", "smnegl", "umull", "umnegl"};
    bool is_widening = instr->op >= A64_SMADDL;
    Text text = instr->operands[3].role ? spelled(mnemonic, is_widening ? "dNMa" : "dnma")
                                        : spelled(without_addend[instr->op - A64_MADD], is_widening ? "dNM" : "dnm");
    text.size = is_widening ? 8 : 0;
    return text;
}

static bool has_equal_sources(const MirInstr *instr) {
    MirOperand n = instr->operands[1];
    MirOperand m = instr->operands[2];
    return n.role ? m.role && n.reg == m.reg : !m.role;
}

static Text selection(const MirInstr *instr, const char *mnemonic) {
    if (instr->op == A64_CSEL || !has_equal_sources(instr))
        return spelled(mnemonic, "dnmc");
    if (!instr->operands[1].role && instr->op != A64_CSNEG)
        return spelled(instr->op == A64_CSINC ? "cset" : "csetm", "dC");
    return spelled(instr->op == A64_CSINC ? "cinc" : instr->op == A64_CSINV ? "cinv" : "cneg", "dnC");
}

static const char *usual_operands(const MirInstr *instr, A64Form form) {
    static const char *const by_form[A64_FORM_COUNT] = {
        [A64_FORM_FIXED] = "",
        [A64_FORM_EXTRACT] = "dnmi",
        [A64_FORM_BINARY] = "dnm",
        [A64_FORM_CHECKSUM] = "DNm",
        [A64_FORM_ACCESS] = "d[",
        [A64_FORM_PAIR] = "dn[",
        [A64_FORM_PREFETCH] = "i[",
        [A64_FORM_PAGE] = "d@",
        [A64_FORM_ORDERED] = "d[",
        [A64_FORM_EXCLUSIVE] = "Ds[",
        [A64_FORM_SWAP_IF] = "ds[",
        [A64_FORM_UPDATE] = "sd[",
        [A64_FORM_JUMP] = "@",
        [A64_FORM_BRANCH_IF] = "@",
        [A64_FORM_BRANCH_ZERO] = "d@",
        [A64_FORM_BRANCH_BIT] = "dk@",
        [A64_FORM_INDIRECT] = "d",
        [A64_FORM_THREAD] = "d",
        [A64_FORM_TRAP] = "i",
        [A64_FORM_BINARY_FLOAT] = "dnm",
        [A64_FORM_FUSED] = "dnma",
        [A64_FORM_FLOAT_CONSTANT] = "df",
        [A64_FORM_SELECT_FLOAT] = "dnmc",
        [A64_FORM_RESIZE_FLOAT] = "dr",
        [A64_FORM_TO_FLOAT] = "dr",
        [A64_FORM_TO_INTEGER] = "dr",
    };
    if (form == A64_FORM_COMPARE_IF)
        return instr->operands[2].role ? "nmkc" : "nikc";
    if (form == A64_FORM_COMPARE_FLOAT)
        return instr->operands[2].role ? "nm" : "nz";
    return by_form[form] ? by_form[form] : "dn";
}

static unsigned register_size(const MirInstr *instr, A64Form form) {
    if (instr->op == A64_LDRS64 || instr->op == A64_SMULH || instr->op == A64_UMULH || form == A64_FORM_PAGE ||
        form == A64_FORM_INDIRECT || form == A64_FORM_THREAD)
        return 8;
    return form == A64_FORM_BRANCH_BIT ? (instr->scale < 32 ? 4 : 8) : instr->size;
}

static Text text_of(const MirInstr *instr, const A64InstructionInfo *info) {
    switch (info->form) {
    case A64_FORM_ARITHMETIC:
    case A64_FORM_LOGIC:
        return computation(instr, info);
    case A64_FORM_WIDE_MOVE:
        return wide_move(instr, info->mnemonic);
    case A64_FORM_BIT_FIELD:
        return bit_field(instr);
    case A64_FORM_MULTIPLY:
        return product(instr, info->mnemonic);
    case A64_FORM_SELECT:
        return selection(instr, info->mnemonic);
    default:
        if (info->form == A64_FORM_EXTRACT && has_equal_sources(instr))
            return spelled("ror", "dni");
        return (Text){info->mnemonic, usual_operands(instr, info->form), .size = register_size(instr, info->form)};
    }
}

static void print_suffixes(Emitter *emitter, const MirInstr *instr, A64Form form) {
    static const char *const orderings[] = {"", "a", "l", "al"};
    bool is_atomic = form >= A64_FORM_ORDERED && form <= A64_FORM_UPDATE;
    if (form == A64_FORM_BRANCH_IF)
        print_text(emitter, a64_condition_names[instr->condition]);
    if (form == A64_FORM_CHECKSUM)
        buffer_add_byte(emitter->writer->out, "bhwx"[floor_log2(instr->size)]);
    if (form == A64_FORM_SWAP_IF || form == A64_FORM_UPDATE)
        print_text(emitter, orderings[instr->scale]);
    if ((is_atomic || (form == A64_FORM_ACCESS && !a64_holds_vector(instr->operands[0]))) && instr->size < 4)
        print_text(emitter, instr->size == 1 ? "b" : "h");
    else if (instr->op == A64_LDRS64)
        print_text(emitter, "w");
}

static void print_instruction(Emitter *emitter, const MirInstr *instr, const A64InstructionInfo *info) {
    Text text = text_of(instr, info);
    if (instr->op == A64_TLSDESC_CALL) {
        print_text(emitter, ".tlsdesccall\t");
        emitter_print_anchor(emitter, instr->address);
        print_text(emitter, "\n\t");
    }
    print_text(emitter, text.mnemonic);
    print_suffixes(emitter, instr, info->form);
    for (const char *letter = text.operands; *letter; letter++) {
        print_text(emitter, letter == text.operands ? "\t" : ", ");
        print_operand(emitter, instr, &text, *letter);
    }
    if (info->form == A64_FORM_THREAD)
        print_text(emitter, ", tpidr_el0");
    emitter_print_variable_name(emitter, instr->address);
}

void a64_print(Emitter *emitter, const MirInstr *instr) {
    print_text(emitter, "\t");
    if (instr->op == MIR_ASM)
        a64_print_asm(emitter, instr);
    else if (a64_instructions[instr->op].form == A64_FORM_NEON)
        a64_print_neon(emitter, instr);
    else
        print_instruction(emitter, instr, &a64_instructions[instr->op]);
    print_text(emitter, "\n");
}
