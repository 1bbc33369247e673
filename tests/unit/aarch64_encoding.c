// Checks every row of the AArch64 instruction table against `as`, with random operands of every kind.
#include <ctype.h>

#include "_encoding.h"
#include "target/aarch64/neon.h"
#include "target/aarch64/write.h"

enum { ROUNDS = 300, BLOCKS = 3 };

// The registers of each form: g is a general one, z that or the zero register, v a vector register, and
// - none.
static const char *const registers[A64_FORM_COUNT] = {
    [A64_FORM_ARITHMETIC] = "ggg",    [A64_FORM_LOGIC] = "gzg",        [A64_FORM_MOVE] = "gz",
    [A64_FORM_WIDE_MOVE] = "g",       [A64_FORM_BIT_FIELD] = "gg",     [A64_FORM_EXTRACT] = "ggg",
    [A64_FORM_UNARY] = "gg",          [A64_FORM_BINARY] = "gzz",       [A64_FORM_MULTIPLY] = "gggz",
    [A64_FORM_SELECT] = "gzz",        [A64_FORM_COMPARE_IF] = "-gz",   [A64_FORM_ACCESS] = "z",
    [A64_FORM_PAIR] = "zg",           [A64_FORM_PAGE] = "g",           [A64_FORM_ORDERED] = "z",
    [A64_FORM_EXCLUSIVE] = "gz",      [A64_FORM_SWAP_IF] = "gz",       [A64_FORM_UPDATE] = "zz",
    [A64_FORM_BRANCH_ZERO] = "g",     [A64_FORM_BRANCH_BIT] = "g",     [A64_FORM_INDIRECT] = "g",
    [A64_FORM_THREAD] = "g",          [A64_FORM_UNARY_FLOAT] = "vv",   [A64_FORM_BINARY_FLOAT] = "vvv",
    [A64_FORM_FUSED] = "vvvv",        [A64_FORM_MOVE_FLOAT] = "vv",    [A64_FORM_FLOAT_CONSTANT] = "v",
    [A64_FORM_COMPARE_FLOAT] = "-vv", [A64_FORM_SELECT_FLOAT] = "vvv", [A64_FORM_RESIZE_FLOAT] = "vv",
    [A64_FORM_TO_FLOAT] = "vz",       [A64_FORM_TO_INTEGER] = "gv",    [A64_FORM_CHECKSUM] = "gzz",
};

static const MirOperand zero_register;

// The operands differ, since some instructions are unpredictable otherwise.
static MirOperand random_register(Test *test, char kind, unsigned position) {
    if (kind == '-' || (kind == 'z' && below(test, 3) == 0))
        return zero_register;
    Reg number = 5 * below(test, 6) + position;
    return mir_use(kind == 'v' ? A64_V0 + number : number);
}

// Made as the architecture describes masks, which checks that each one is recognized.
static int64_t random_mask(Test *test, unsigned size) {
    unsigned width = 2u << below(test, size == 8 ? 6 : 5);
    uint64_t run = low_mask(1 + below(test, width - 1));
    unsigned rotation = below(test, width);
    uint64_t mask = rotation ? (run >> rotation | run << (width - rotation)) & low_mask(width) : run;
    for (; width < 8 * size; width *= 2)
        mask |= mask << width;
    return sign_extend(mask, 8 * size);
}

static void set_arithmetic(Test *test, MirInstr *instr) {
    static const uint8_t parts[] = {A64_LO12, A64_TPREL_HI12, A64_TPREL_LO12, A64_TLSDESC_LO12};
    bool sets_flags = instr->op == A64_ADDS || instr->op == A64_SUBS;
    unsigned kind = below(test, 5);
    if (kind && below(test, 4) == 0)
        instr->operands[!sets_flags && below(test, 2) ? 0 : 1] = mir_use(A64_SP);
    if (sets_flags && below(test, 2))
        instr->operands[0] = zero_register;
    instr->condition = kind == 0   ? (uint8_t)below(test, A64_ROR)
                       : kind == 1 ? (uint8_t)(A64_UXTB + below(test, 8))
                                   : A64_LSL;
    instr->scale = (uint8_t)below(test, kind == 0 ? 8u * instr->size : 5);
    if (kind == 0 && below(test, 4) == 0)
        instr->operands[1] = zero_register;
    if (kind >= 3)
        instr->operands[2] = zero_register;
    if (kind == 4 && instr->op == A64_ADD && instr->size == 8) {
        unsigned part = parts[below(test, COUNT_OF(parts))];
        instr->address = at_symbol(part == A64_LO12 ? test->external : test->thread_local, part, 0);
    } else if (kind >= 3) {
        instr->immediate = below(test, 4096) << 12 * below(test, 2);
    }
}

static void set_logic(Test *test, MirInstr *instr) {
    instr->condition = (uint8_t)below(test, A64_UXTB);
    instr->scale = (uint8_t)(below(test, 2) * below(test, 8u * instr->size));
    if (instr->op == A64_ANDS && below(test, 2))
        instr->operands[0] = zero_register;
    if (instr->op <= A64_EOR && below(test, 2)) {
        instr->operands[2] = zero_register;
        instr->immediate = random_mask(test, instr->size);
    }
}

static void set_base(Test *test, MirInstr *instr) {
    instr->operands[MIR_BASE] = below(test, 4) ? random_register(test, 'g', MIR_BASE) : mir_use(A64_SP);
    instr->address.kind = MIR_AT_REGISTERS;
}

static void set_access(Test *test, MirInstr *instr) {
    static const uint8_t extensions[] = {A64_LSL, A64_UXTW, A64_SXTW};
    static const uint8_t parts[] = {A64_GOT_LO12, A64_GOTTPREL_LO12, A64_TLSDESC_LO12};
    bool is_vector = instr->op <= A64_STR && below(test, 2);
    instr->size = (uint8_t)(1 << below(test, is_vector                 ? 5
                                             : instr->op == A64_LDRS32 ? 2
                                             : instr->op == A64_LDRS64 ? 3
                                                                       : 4));
    if (is_vector)
        instr->operands[0] = random_register(test, 'v', 0);
    set_base(test, instr);
    unsigned kind = below(test, 4);
    if (kind == 0) {
        instr->address.offset = (int32_t)below(test, 4096) * instr->size;
    } else if (kind == 1) {
        instr->address.modifier = below(test, A64_LO12);
        instr->address.offset = (int32_t)below(test, 512) - 256;
    } else if (kind == 2) {
        instr->operands[MIR_INDEX] = random_register(test, 'g', MIR_INDEX);
        instr->condition = extensions[below(test, COUNT_OF(extensions))];
        instr->scale = (uint8_t)(below(test, 2) * floor_log2(instr->size));
    } else if (instr->op == A64_LDR && instr->size == 8 && !is_vector) {
        unsigned part = parts[below(test, COUNT_OF(parts))];
        instr->address = at_symbol(part == A64_GOT_LO12 ? test->external : test->thread_local, part, 0);
    } else {
        instr->address = at_symbol(test->external, A64_LO12, 16);
    }
}

static void set_pair(Test *test, MirInstr *instr) {
    if (below(test, 2)) {
        instr->size = (uint8_t)(4 << below(test, 3));
        instr->operands[0] = random_register(test, 'v', 0);
        instr->operands[1] = random_register(test, 'v', 1);
    }
    set_base(test, instr);
    instr->address.modifier = below(test, A64_LO12);
    instr->address.offset = ((int32_t)below(test, 128) - 64) * instr->size;
}

static void set_target(Test *test, MirInstr *instr, A64Form form) {
    unsigned kind = below(test, form == A64_FORM_JUMP ? 4 : 2);
    instr->scale = (uint8_t)below(test, 64);
    if (kind == 0)
        instr->immediate = 4 * ((int64_t)below(test, 20) - 10);
    else if (kind == 1)
        instr->address = (MirAddress){.anchor = ENTRY_BLOCK + below(test, BLOCKS), .kind = MIR_AT_BLOCK};
    else
        instr->address = at_symbol(kind == 2 ? test->external : test->latest, A64_PLAIN, 0);
}

static void set_float(Test *test, MirInstr *instr, A64Form form) {
    uint64_t sign = below(test, 2);
    uint64_t top = below(test, 8 * 16); // Of the exponent from -3 on, and of the fraction.
    if (form == A64_FORM_FLOAT_CONSTANT)
        instr->immediate =
            (int64_t)(instr->size == 8 ? sign << 63 | (1020 * 16 + top) << 48 : sign << 31 | (124 * 16 + top) << 19);
    if (form == A64_FORM_COMPARE_FLOAT && sign)
        instr->operands[2] = zero_register;
    if (form == A64_FORM_MOVE_FLOAT && top % 4 < 2)
        instr->operands[top % 4] = random_register(test, top % 4 ? 'z' : 'g', 0);
    instr->scale = sign ? 4 : 8;
    if (form == A64_FORM_RESIZE_FLOAT) {
        instr->size = (uint8_t)(2 << top % 3);
        instr->scale = (uint8_t)(2 << (top + 1 + sign) % 3);
    }
}

static void set_numbers(Test *test, MirInstr *instr, A64Form form) {
    static const uint16_t halves[] = {0, 1, 0x1234, 0x8000, 0xffff};
    static const uint8_t pages[] = {A64_PLAIN, A64_GOT, A64_GOTTPREL, A64_TLSDESC};
    unsigned width = 8u * instr->size;
    unsigned page = below(test, COUNT_OF(pages));
    instr->immediate = below(test, 2) ? below(test, 32) : 8 * below(test, width / 8) + 7;
    instr->scale = (uint8_t)(below(test, 2) * below(test, form == A64_FORM_COMPARE_IF ? 16 : width));
    if (form == A64_FORM_WIDE_MOVE) {
        instr->immediate = halves[below(test, COUNT_OF(halves))];
        instr->scale &= 48;
    }
    if (form == A64_FORM_COMPARE_IF)
        instr->immediate &= 31;
    if ((form == A64_FORM_SELECT || form == A64_FORM_EXTRACT) && below(test, 2))
        instr->operands[2] = instr->operands[1];
    if (form == A64_FORM_MOVE && instr->operands[1].role && below(test, 2))
        instr->operands[below(test, 2)] = mir_use(A64_SP);
    if (form == A64_FORM_PAGE)
        instr->address = at_symbol(page < 2 ? test->external : test->thread_local, pages[page], page ? 0 : 24);
    if (instr->op == A64_TLSDESC_CALL)
        instr->address = at_symbol(test->thread_local, A64_PLAIN, 0);
}

static void set_neon_constant(Test *test, MirInstr *instr) {
    uint64_t bits = 0;
    if (instr->op == NEON_FMOV) {
        MirInstr scalar = {.size = instr->scale};
        set_float(test, &scalar, A64_FORM_FLOAT_CONSTANT);
        bits = (uint64_t)scalar.immediate;
    } else if (instr->scale == 8) {
        bits = (random_word(test) & UINT64_MAX / UINT8_MAX) * UINT8_MAX;
    } else {
        bits = below(test, 256);
        bits <<= 8 * below(test, instr->scale);
    }
    instr->immediate = (int64_t)bits;
}

static void set_neon_numbers(Test *test, MirInstr *instr) {
    const NeonInfo *info = neon_info(instr->op);
    NeonField field = neon_shape(instr->op)->field;
    unsigned lanes = 16 / instr->scale;
    if (field == NEON_LEFT_FIELD || field == NEON_RIGHT_FIELD || field == NEON_ROTATION_FIELD)
        instr->immediate = below(test, 8u * instr->scale) + (field == NEON_RIGHT_FIELD);
    else if (field == NEON_BYTES_FIELD)
        instr->immediate = below(test, instr->size);
    else if (field == NEON_CONSTANT_FIELD)
        set_neon_constant(test, instr);
    else if (info->shape != NEON_SHAPE_DUP_GENERAL)
        instr->immediate = below(test, lanes);
    if (info->shape == NEON_SHAPE_INS_LANE)
        instr->condition = (uint8_t)below(test, lanes);
    else if (info->element_bits && instr->scale >= 2 && !neon_is_scalar(instr))
        instr->condition = (uint8_t)below(test, 2);
    if (instr->scale == 2 && neon_is_by_element(instr))
        instr->operands[2 + info->is_tied].reg &= ~16u;
}

static MirInstr random_neon_instruction(Test *test, A64Opcode opcode) {
    const NeonInfo *info = neon_info(opcode);
    const char *letters = neon_shape(opcode)->operands;
    MirInstr instr = {.op = opcode};
    bool is_scalar;
    do {
        instr.scale = (uint8_t)(1 << below(test, 4));
        is_scalar = below(test, 2);
    } while (!((is_scalar ? info->scalar : info->vector) & instr.scale));
    bool is_whole =
        opcode >= NEON_AESE || (instr.scale == 8 && *letters != 'w') || (instr.scale == 4 && toupper(*letters) == 'S');
    instr.size = is_scalar ? instr.scale : is_whole || below(test, 2) ? 16 : 8;
    if (*letters == 'g')
        instr.size = (instr.scale == 8 || (opcode == NEON_SMOV && (instr.scale == 4 || below(test, 2)))) ? 8 : 4;
    for (unsigned i = 0; letters[i] && i + info->is_tied < 4; i++)
        instr.operands[i + (i && info->is_tied)] = random_register(test, letters[i] == 'g' ? 'g' : 'v', i % 2);
    instr.operands[0].role = info->is_tied ? MIR_TIED_DEF : MIR_DEF;
    if (neon_loads(opcode) || neon_stores(opcode)) {
        set_base(test, &instr);
        instr.address.modifier = below(test, 2) ? A64_POST_INDEX : A64_PLAIN;
        instr.address.offset = instr.address.modifier ? neon_moved_bytes(&instr) : 0;
    }
    set_neon_numbers(test, &instr);
    return instr;
}

static MirInstr random_instruction(Test *test, A64Opcode opcode) {
    A64Form form = a64_instructions[opcode].form;
    if (form == A64_FORM_NEON)
        return random_neon_instruction(test, opcode);
    MirInstr instr = {.op = opcode, .size = below(test, 2) ? 4 : 8};
    instr.condition = (uint8_t)below(test, A64_CONDITION_COUNT);
    for (unsigned i = 0; registers[form] && registers[form][i]; i++)
        instr.operands[i] = random_register(test, registers[form][i], i);
    if (form == A64_FORM_ARITHMETIC) {
        set_arithmetic(test, &instr);
    } else if (form == A64_FORM_LOGIC) {
        set_logic(test, &instr);
    } else if (form == A64_FORM_ACCESS) {
        set_access(test, &instr);
    } else if (form == A64_FORM_PAIR) {
        set_pair(test, &instr);
    } else if (form == A64_FORM_CHECKSUM) {
        instr.size = (uint8_t)(1 << below(test, 4));
    } else if (form == A64_FORM_PREFETCH) {
        set_base(test, &instr);
        instr.immediate = below(test, 6);
        instr.address.offset = (int32_t)below(test, 64) - 32;
    } else if (form >= A64_FORM_ORDERED && form <= A64_FORM_UPDATE) {
        set_base(test, &instr);
        instr.size = (uint8_t)(1 << below(test, 4));
        instr.scale = (uint8_t)below(test, 4);
    } else if (form >= A64_FORM_JUMP && form <= A64_FORM_BRANCH_BIT) {
        set_target(test, &instr, form);
    } else if (form >= A64_FORM_UNARY_FLOAT) {
        set_float(test, &instr, form);
    } else {
        set_numbers(test, &instr, form);
    }
    return instr;
}

static void write_functions(Test *test) {
    MirFunction *function = &test->function;
    for (A64Opcode opcode = A64_BEFORE_FIRST + 1; opcode < A64_OPCODE_COUNT; opcode++) {
        begin_function(test, BLOCKS);
        function->ir->options.features = UINT32_MAX;
        for (Block block = ENTRY_BLOCK; block <= BLOCKS; block++) {
            for (unsigned round = 0; round < ROUNDS / BLOCKS; round++) {
                MirInstr instr = random_instruction(test, opcode);
                *mir_emit(function) = instr;
            }
            Reg saved = below(test, A64_REGISTER_COUNT);
            uint16_t rule = (uint16_t)(MIR_CFI_OFFSET + below(test, MIR_CFI_REMEMBER - MIR_CFI_OFFSET));
            *mir_emit(function) =
                (MirInstr){.op = rule, .operands = {mir_use(saved)}, .immediate = -8 * (int64_t)block};
            mir_close_block(function, mir_block(function, block));
            mir_block(function, block)->alignment_log2 = (uint8_t)(4 * below(test, 2));
        }
        a64_write_function(test->writer, function);
    }
}

int main(void) {
    return compare_with_assembler("aarch64-linux-gnu", &aarch64_object_format, NULL, write_functions);
}
