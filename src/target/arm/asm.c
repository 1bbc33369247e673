// Inline `asm` for ARM: gcc's constraints, register names and operand modifiers.
#include <stdlib.h>

#include "codegen/select_asm.h"
#include "target/arm/select.h"
#include "target/arm/write.h"

// The letters for a data instruction's immediate, for its complement and its opposite, and for a shift or a single bit.
static const char tested_letters[] = "IKLM";

// clang-format off
static const ConstraintLetter letters[] = {
    {'r', 0,                             ARM_GENERAL_REGISTERS,            NO_NUMBER},
    {'l', 0,                             0xff,                             NO_NUMBER},
    {'h', 0,                             ARM_GENERAL_REGISTERS & ~0xffull, NO_NUMBER},
    {'k', 0,                             0,                                NO_NUMBER},
    {'w', 0,                             ARM_FLOAT_REGISTERS,              NO_NUMBER},
    {'t', 0,                             ARM_FLOAT_REGISTERS,              NO_NUMBER},
    {'x', 0,                             (RegSet)0xff << ARM_D0,           NO_NUMBER},
    {'p', LETTER_ADDRESS,                ARM_GENERAL_REGISTERS,            NO_NUMBER},
    {'Q', LETTER_MEMORY,                 0,                                NO_NUMBER},
    {'j', 0,                             0,                                0, UINT16_MAX},
    {'J', 0,                             0,                                -4095, 4095},
    {'g', LETTER_MEMORY,                 ARM_GENERAL_REGISTERS,            ANY_NUMBER},
    {'X', LETTER_SYMBOL | LETTER_MEMORY, ARM_GENERAL_REGISTERS | ARM_FLOAT_REGISTERS, ANY_NUMBER},
};
// clang-format on

static bool passes_in_set(unsigned tests, int64_t number, bool is_thumb) {
    uint32_t bits = (uint32_t)number;
    unsigned passed = arm_is_immediate(bits, is_thumb) | arm_is_immediate(~bits, is_thumb) << 1 |
                      arm_is_immediate(-bits, is_thumb) << 2 | (bits <= 32 || is_power_of_two(bits)) << 3;
    return tests & passed;
}

static bool passes_in_arm(unsigned tests, int64_t number) {
    return passes_in_set(tests, number, false);
}

static bool passes_in_thumb(unsigned tests, int64_t number) {
    return passes_in_set(tests, number, true);
}

// Every kind of memory that starts with U takes a base register alone.
static const char *parse_special(Constraint *constraint, const char *text) {
    if (*text == 'U' && text[1] && strchr("amnqstvy", text[1])) {
        constraint->allows_memory = true;
        return text + 2;
    }
    return NULL;
}

static int find_condition(const char *name) {
    for (int condition = ARM_EQ; condition < ARM_CONDITION_COUNT; condition++)
        if (strcmp(name, arm_condition_names[condition]) == 0)
            return condition;
    return strcmp(name, "hs") == 0 ? ARM_HS : strcmp(name, "lo") == 0 ? ARM_LO : -1;
}

static const ConstraintSyntax constraints = {letters, COUNT_OF(letters), tested_letters, find_condition, parse_special};

unsigned arm_asm_constraint(const char *text) {
    return constraint_allowances(&constraints, text);
}

// The d registers that a name covers are in `floats`. `reg` is pc for one that hone cannot put an operand in.
static bool read_register(const char *name, Reg *reg, RegSet *floats) {
    static const char *const last_names[] = {"sb", "sl", "fp", "ip", "sp", "lr", "pc"};
    *floats = 0;
    for (*reg = 9; *reg <= ARM_PC; ++*reg)
        if (strcmp(name, last_names[*reg - 9]) == 0)
            return true;
    *reg = ARM_PC;
    if (!*name || name[1] < '0' || name[1] > '9')
        return strcmp(name, "vfpcc") == 0;
    char *end = NULL;
    unsigned long number = strtoul(name + 1, &end, 10);
    if (*end || number >= (strchr("sd", *name) ? 32 : 16))
        return false;
    if (strchr("sdq", *name)) {
        *floats = (*name == 'q' ? (RegSet)3 << 2 * number : reg_bit(*name == 's' ? number / 2 : number)) << ARM_D0 &
                  ARM_FLOAT_REGISTERS;
        if (is_power_of_two(*floats) && (*name == 'd' || number % 2 == 0))
            *reg = first_reg(*floats);
        return true;
    }
    *reg = (Reg)(*name == 'a' ? number - 1 : *name == 'v' ? number + 3 : number);
    return *name == 'r' || (number >= 1 && ((*name == 'a' && number <= 4) || (*name == 'v' && number <= 8)));
}

static bool find_register(const char *name, Reg *reg) {
    RegSet floats;
    return read_register(name, reg, &floats);
}

bool arm_is_register_name(const char *name) {
    Reg reg;
    return find_register(name, &reg);
}

static bool is_name_of(const char *name, Reg reg) {
    Reg found;
    return name && find_register(name, &found) && found == reg;
}

bool arm_asm_names(const IrFunction *function, Reg reg) {
    VEC_EACH (const IrAsm *, statement, function->asms) {
        VEC_EACH (const char *, name, (*statement)->clobbers)
            if (is_name_of(*name, reg))
                return true;
        for (uint32_t i = 0; i < (*statement)->operand_count; i++)
            if (is_name_of((*statement)->operands[i].register_name, reg))
                return true;
    }
    return false;
}

// `ldrd` and its kin want an even register and the next.
static Reg high_register(Reg low) {
    return low % 2 == 0 && low < ARM_IP ? low + 1 : FIRST_VIRTUAL;
}

static void take_flag(Selector *selector, unsigned condition, Value result) {
    emit_set(selector, reg_of(selector, result), condition, 1);
}

static void check_operands(const Assembly *assembly) {
    for (uint32_t i = 0; i < assembly->statement->operand_count; i++) {
        const IrAsmOperand *source = &assembly->statement->operands[i];
        const AsmOperand *placed = &assembly->placed[i];
        RegSet allowed = assembly->operands[i].constraint.registers;
        if (placed->kind != ASM_IN_REGISTER || !allowed)
            continue;
        bool takes_float = !(allowed & ARM_GENERAL_REGISTERS);
        if (placed->fixed == ARM_PC || ir_is_vector(source->type) ||
            (source->type == IR_F64 && !(allowed & ARM_FLOAT_REGISTERS)) ||
            (takes_float && !has_feature(assembly->selector, ARM_HAS_SINGLE)))
            reject_asm_operand(assembly, "cannot meet its constraint", i);
    }
}

void arm_select_asm(Selector *selector, const IrInstr *instr) {
    const AsmRules rules = {
        .syntax = &constraints,
        .general = ARM_GENERAL_REGISTERS,
        .vectors = ARM_FLOAT_REGISTERS,
        .move_across = ARM_MOVE,
        .find_register = find_register,
        .passes_test = selects_thumb(selector) ? passes_in_thumb : passes_in_arm,
        .high_register = high_register,
        .take_flag = take_flag,
    };
    Assembly assembly = read_asm(selector, instr, &rules);
    VEC_EACH (const char *, name, assembly.statement->clobbers) {
        Reg reg;
        RegSet floats;
        read_register(*name, &reg, &floats);
        assembly.clobbered |= floats;
    }
    assembly.clobbered &= ARM_GENERAL_REGISTERS | (has_feature(selector, ARM_HAS_SINGLE) ? ARM_FLOAT_REGISTERS : 0);
    place_asm_operands(&assembly);
    check_operands(&assembly);
    emit_asm(&assembly);
}

// As in gcc, a double with no modifier is named by its first s register.
static void print_register(const Template *template, const AsmOperand *operand, char modifier) {
    Reg reg = operand_register(template, operand);
    bool is_memory = operand->kind == ASM_IN_MEMORY;
    bool is_high = modifier == 'R' || modifier == 'H' || modifier == 'p';
    if (modifier && !strchr(is_memory ? "aACEm" : arm_is_float(reg) ? "Pp" : "aQRH", modifier)) {
        report_bad_modifier(template);
        return;
    }
    bool has_brackets = is_memory ? modifier != 'm' : modifier == 'a';
    buffer_add_string(template->out, has_brackets ? "[" : "");
    arm_print_register(template->out,
                       !is_high            ? reg
                       : arm_is_float(reg) ? arm_high_half(reg)
                                           : reg + 1,
                       modifier == 'P' ? 8 : 4);
    buffer_add_string(template->out, has_brackets ? "]" : "");
}

static void print_constant(const Template *template, const AsmOperand *operand, char modifier) {
    ObjectWriter *writer = template->emitter->writer;
    int64_t number = operand->number;
    if (modifier && !strchr("cnaBL", modifier)) {
        report_bad_modifier(template);
        return;
    }
    buffer_add_string(template->out, modifier ? "" : "#");
    if (operand->symbol) {
        object_print_symbol(writer, operand->symbol);
        object_print_addend(writer, number);
        return;
    }
    if (modifier == 'n' || modifier == 'B')
        number = (int64_t) ~(uint64_t)number + (modifier == 'n');
    object_print_number(writer, modifier == 'L' ? number & UINT16_MAX : number);
}

static void print_operand(const Template *template, const AsmOperand *operand, char modifier) {
    if (operand->kind == ASM_CONSTANT)
        print_constant(template, operand, modifier);
    else
        print_register(template, operand, modifier);
}

static void print_move(Buffer *out, Reg reg, unsigned number) {
    buffer_format(out, "\n\tmovw\tr%u, #%u", reg, number);
}

void arm_print_asm(Emitter *emitter, const MirInstr *instr) {
    static const TemplateSyntax syntax = {false, "b", print_operand, print_move};
    print_template(emitter, instr, &syntax);
}
