// Inline `asm` for AArch64: gcc's constraints, register names and operand modifiers.
#include <stdlib.h>

#include "codegen/select_asm.h"
#include "target/aarch64/select.h"
#include "target/aarch64/write.h"

// The letters for the immediates of `add`, `sub`, 32-bit and 64-bit logic, and 32-bit and 64-bit moves.
static const char tested_letters[] = "IJKLMN";

// clang-format off
static const ConstraintLetter letters[] = {
    {'r', 0,                             A64_GENERAL_REGISTERS,    NO_NUMBER},
    {'k', 0,                             0,                        NO_NUMBER},
    {'w', 0,                             A64_VECTOR_REGISTERS,     NO_NUMBER},
    {'x', 0,                             (RegSet)0xffff << A64_V0, NO_NUMBER},
    {'y', 0,                             (RegSet)0xff << A64_V0,   NO_NUMBER},
    {'p', LETTER_ADDRESS,                A64_GENERAL_REGISTERS,    NO_NUMBER},
    {'Q', LETTER_MEMORY,                 0,                        NO_NUMBER},
    {'S', LETTER_SYMBOL,                 0,                        NO_NUMBER},
    {'Z', 0,                             0,                        0, 0},
    {'g', LETTER_MEMORY,                 A64_GENERAL_REGISTERS,    ANY_NUMBER},
    {'X', LETTER_SYMBOL | LETTER_MEMORY, A64_GENERAL_REGISTERS | A64_VECTOR_REGISTERS, ANY_NUMBER},
};
// clang-format on

static bool passes_test(unsigned tests, int64_t number) {
    uint64_t bits = (uint64_t)number;
    const bool passes[] = {
        a64_is_arithmetic_immediate(bits), a64_is_arithmetic_immediate(-bits), a64_is_logical_immediate(bits, 4),
        a64_is_logical_immediate(bits, 8), a64_constant_cost(bits, 4) == 1,    a64_constant_cost(bits, 8) == 1,
    };
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (tests >> i & 1 && passes[i])
            return true;
    return false;
}

static const char *parse_special(Constraint *constraint, const char *text) {
    if (strncmp(text, "Ump", 3) == 0) {
        constraint->allows_memory = true;
        return text + 3;
    }
    return NULL;
}

static int find_condition(const char *name) {
    for (int condition = 0; condition < A64_CONDITION_COUNT; condition++)
        if (strcmp(name, a64_condition_names[condition]) == 0)
            return condition;
    if (strcmp(name, "cs") == 0 || strcmp(name, "hs") == 0)
        return A64_HS;
    return strcmp(name, "cc") == 0 || strcmp(name, "lo") == 0 ? A64_LO : -1;
}

static const ConstraintSyntax constraints = {letters, COUNT_OF(letters), tested_letters, find_condition, parse_special};

unsigned a64_asm_constraint(const char *text) {
    return constraint_allowances(&constraints, text);
}

static bool find_register(const char *name, Reg *reg) {
    static const char *const last_names[] = {"fp", "lr", "sp"};
    for (*reg = A64_FP; *reg <= A64_SP; ++*reg)
        if (strcmp(name, last_names[*reg - A64_FP]) == 0)
            return true;
    if (!*name || name[1] < '0' || name[1] > '9')
        return false;
    char *end = NULL;
    unsigned long number = strtoul(name + 1, &end, 10);
    bool is_general = strchr("xwr", *name);
    *reg = (Reg)number + (is_general ? A64_X0 : A64_V0);
    return !*end && (is_general ? number <= A64_LR : number < 32 && strchr("vqdshb", *name));
}

bool a64_is_register_name(const char *name) {
    Reg reg;
    return find_register(name, &reg);
}

// `casp` wants an even register and the next.
static Reg high_register(Reg low) {
    return low % 2 == 0 && low < A64_LR ? low + 1 : FIRST_VIRTUAL;
}

static void take_flag(Selector *selector, unsigned condition, Value result) {
    emit_set(selector, reg_of(selector, result), condition);
}

void a64_select_asm(Selector *selector, const IrInstr *instr) {
    static const AsmRules rules = {
        .syntax = &constraints,
        .general = A64_GENERAL_REGISTERS,
        .vectors = A64_VECTOR_REGISTERS,
        .move_across = A64_FMOV,
        .find_register = find_register,
        .passes_test = passes_test,
        .high_register = high_register,
        .take_flag = take_flag,
    };
    Assembly assembly = read_asm(selector, instr, &rules);
    place_asm_operands(&assembly);
    emit_asm(&assembly);
}

static void print_register(const Template *template, Reg reg, char modifier) {
    bool is_vector = a64_is_vector(reg);
    if (modifier && !strchr(is_vector ? "bhsdq" : "wxaH", modifier))
        report_bad_modifier(template);
    else if (is_vector)
        buffer_format(template->out, "%c%u", modifier ? modifier : 'v', reg - A64_V0);
    else if (modifier == 'a')
        buffer_format(template->out, "[x%u]", reg);
    else
        a64_print_register(template->emitter, mir_use(reg + (modifier == 'H')), modifier == 'w' ? 4 : 8);
}

static void print_constant(const Template *template, const AsmOperand *operand, char modifier) {
    ObjectWriter *writer = template->emitter->writer;
    if (modifier && !strchr("wxcnaAL", modifier)) {
        report_bad_modifier(template);
    } else if (operand->symbol) {
        buffer_add_string(template->out, modifier == 'L' ? ":lo12:" : "");
        object_print_symbol(writer, operand->symbol);
        object_print_addend(writer, operand->number);
    } else if (operand->number == 0 && (modifier == 'w' || modifier == 'x')) {
        buffer_format(template->out, "%czr", modifier);
    } else {
        object_print_number(writer, modifier == 'n' ? (int64_t)(0 - (uint64_t)operand->number) : operand->number);
    }
}

static void print_operand(const Template *template, const AsmOperand *operand, char modifier) {
    if (operand->kind == ASM_CONSTANT)
        print_constant(template, operand, modifier);
    else
        print_register(template, operand_register(template, operand), operand->kind == ASM_IN_MEMORY ? 'a' : modifier);
}

static void print_move(Buffer *out, Reg reg, unsigned number) {
    buffer_format(out, "\n\tmov\tw%u, %u", reg, number);
}

void a64_print_asm(Emitter *emitter, const MirInstr *instr) {
    static const TemplateSyntax syntax = {false, "b", print_operand, print_move};
    print_template(emitter, instr, &syntax);
}
