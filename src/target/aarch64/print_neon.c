// Prints NEON instructions, by the letters of their shapes.
#include "target/aarch64/neon.h"
#include "target/aarch64/write.h"

static char lane_letter(unsigned lane) {
    return "bhsdq"[floor_log2(lane)];
}

static void print_vector(Buffer *out, Reg reg, unsigned size, unsigned lane) {
    buffer_format(out, "v%u.%u%c", reg - A64_V0, size / lane, lane_letter(lane));
}

static void print_lane(Buffer *out, Reg reg, unsigned lane, int64_t index) {
    buffer_format(out, "v%u.%c[%d]", reg - A64_V0, lane_letter(lane), (int)index);
}

static void print_list(Buffer *out, Reg first, unsigned count, unsigned size, unsigned lane) {
    for (unsigned i = 0; i < count; i++) {
        buffer_add_string(out, i ? ", " : "{");
        print_vector(out, first + i, size, lane);
    }
    buffer_add_byte(out, '}');
}

static void print_constant(Emitter *emitter, const MirInstr *instr) {
    Buffer *out = emitter->writer->out;
    unsigned shift = instr->scale == 8 ? 0 : neon_constant_shift(instr);
    if (instr->op == NEON_FMOV) {
        print_vfp_immediate(emitter->writer->out, (uint64_t)instr->immediate, instr->scale);
        return;
    }
    buffer_format(out, "%#llx", (unsigned long long)instr->immediate >> shift);
    if (shift)
        buffer_format(out, ", lsl %u", shift);
}

static void print_access(Emitter *emitter, const MirInstr *instr, bool is_of_lane) {
    Buffer *out = emitter->writer->out;
    Reg first = instr->operands[0].reg;
    if (is_of_lane)
        buffer_format(out, "{v%u.%c}[%d]", first - A64_V0, lane_letter(instr->scale), (int)instr->immediate);
    else
        print_list(out, first, neon_shape(instr->op)->list, instr->size, instr->scale);
    buffer_add_string(out, ", ");
    a64_print_address(emitter, instr);
}

static void print_register(Emitter *emitter, const MirInstr *instr, MirOperand operand, char letter) {
    unsigned lane = letter == 'b' ? 1 : strchr("wlS", letter) ? 2u * instr->scale : instr->scale;
    if (letter == 'g')
        a64_print_register(emitter, operand, neon_info(instr->op)->shape == NEON_SHAPE_TO_GENERAL ? instr->size : lane);
    else if (strchr("sSq", letter) || neon_is_scalar(instr))
        a64_print_register(emitter, operand, letter == 'q' ? 16 : lane);
    else
        print_vector(emitter->writer->out, operand.reg, letter == 'w' ? 16 : instr->size, lane);
}

static void print_operand(Emitter *emitter, const MirInstr *instr, unsigned place, char letter) {
    Buffer *out = emitter->writer->out;
    MirOperand operand = neon_operand(instr, place);
    switch (letter) {
    case 'e':
    case 'E':
        print_lane(out, operand.reg, instr->scale, letter == 'e' ? instr->immediate : instr->condition);
        break;
    case 't':
        print_list(out, operand.reg, neon_shape(instr->op)->list, 16, 1);
        break;
    case 'm':
    case 'M':
        print_access(emitter, instr, letter == 'M');
        break;
    case 'k':
        print_constant(emitter, instr);
        break;
    case 'i':
    case '0':
        buffer_format(out, "%d", letter == 'i' ? (int)instr->immediate : 0);
        break;
    default:
        print_register(emitter, instr, operand, letter);
    }
}

void a64_print_neon(Emitter *emitter, const MirInstr *instr) {
    Buffer *out = emitter->writer->out;
    const char *letters = neon_shape(instr->op)->operands;
    for (const char *name = a64_instructions[instr->op].mnemonic; *name && *name != '_'; name++)
        buffer_add_byte(out, *name >= 'A' ? *name - 'A' + 'a' : *name);
    if (strchr(letters, 'w') && instr->size == 16)
        buffer_add_byte(out, '2');
    for (unsigned i = 0; letters[i] && letters[i] != '='; i++) {
        buffer_add_string(out, i ? ", " : "\t");
        print_operand(emitter, instr, i, i == 2 && neon_is_by_element(instr) ? 'e' : letters[i]);
    }
    emitter_print_variable_name(emitter, instr->address);
}
