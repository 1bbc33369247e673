// Reads the constraints and register names of inline `asm`.
#include "target/x86/constraints.h"

#include "target/x86/target.h"
#include "target/x86/write.h"

#define ANY_GENERAL (X86_GENERAL_REGISTERS & ~(1u << X86_RSP))

// clang-format off
static const ConstraintLetter letters[] = {
    {'r', 0,                             ANY_GENERAL,                     NO_NUMBER},
    {'q', 0,                             ANY_GENERAL,                     NO_NUMBER},
    {'l', 0,                             ANY_GENERAL,                     NO_NUMBER},
    {'R', 0,                             ANY_GENERAL & 0xff,              NO_NUMBER},
    {'Q', 0,                             0xf,                             NO_NUMBER},
    {'U', 0,                             ANY_GENERAL & X86_CALLER_SAVED,  NO_NUMBER},
    {'A', 0,                             1 << X86_RAX | 1 << X86_RDX,     NO_NUMBER},
    {'a', 0,                             1 << X86_RAX,                    NO_NUMBER},
    {'b', 0,                             1 << X86_RBX,                    NO_NUMBER},
    {'c', 0,                             1 << X86_RCX,                    NO_NUMBER},
    {'d', 0,                             1 << X86_RDX,                    NO_NUMBER},
    {'S', 0,                             1 << X86_RSI,                    NO_NUMBER},
    {'D', 0,                             1 << X86_RDI,                    NO_NUMBER},
    {'x', 0,                             X86_SSE_REGISTERS,               NO_NUMBER},
    {'v', 0,                             X86_SSE_REGISTERS,               NO_NUMBER},
    {'p', LETTER_ADDRESS,                ANY_GENERAL,                     NO_NUMBER},
    {'e', 0,                             0,                               INT32_MIN, INT32_MAX},
    {'Z', 0,                             0,                               0, UINT32_MAX},
    {'I', 0,                             0,                               0, 31},
    {'J', 0,                             0,                               0, 63},
    {'K', 0,                             0,                               INT8_MIN, INT8_MAX},
    {'L', 0,                             0,                               UINT8_MAX, UINT32_MAX},
    {'M', 0,                             0,                               0, 3},
    {'N', 0,                             0,                               0, UINT8_MAX},
    {'O', 0,                             0,                               0, INT8_MAX},
    {'g', LETTER_MEMORY,                 ANY_GENERAL,                     INT32_MIN, INT32_MAX},
    {'X', LETTER_SYMBOL | LETTER_MEMORY, ANY_GENERAL | X86_SSE_REGISTERS, ANY_NUMBER},
};
// clang-format on

static int find_condition(const char *name) {
    for (int condition = 0; condition < X86_CONDITION_COUNT; condition++)
        if (strcmp(name, x86_condition_names[condition]) == 0)
            return condition;
    if (strcmp(name, "c") == 0 || strcmp(name, "z") == 0)
        return *name == 'c' ? X86_B : X86_E;
    int opposite = *name == 'n' ? find_condition(name + 1) : -1;
    return opposite < 0 ? -1 : opposite ^ 1;
}

static const char *parse_special(Constraint *constraint, const char *text) {
    if (strncmp(text, "Yz", 2) == 0) {
        constraint->registers |= reg_bit(X86_XMM0);
        return text + 2;
    }
    if (!strchr("tuf", *text))
        return NULL;
    constraint->stack_depth = *text == 'f' ? X87_ANY_DEPTH : *text == 'u';
    return text + 1;
}

static const char *i386_parse_special(Constraint *constraint, const char *text) {
    if (*text != 'q')
        return parse_special(constraint, text);
    constraint->registers |= I386_BYTE_REGISTERS;
    return text + 1;
}

const ConstraintSyntax x86_constraints = {letters, COUNT_OF(letters), "", find_condition, parse_special};
const ConstraintSyntax i386_constraints = {letters, COUNT_OF(letters), "", find_condition, i386_parse_special};

unsigned x86_asm_constraint(const char *text) {
    return constraint_allowances(&x86_constraints, text);
}

static const char *without_prefix(const char *name) {
    return name + (*name == '%' || *name == '#');
}

bool x86_find_register(const char *name, Reg *reg) {
    name = without_prefix(name);
    for (*reg = 0; *reg < X86_REGISTER_COUNT; ++*reg) {
        for (unsigned size = 1; size <= 8; size *= 2)
            if (strcmp(name, x86_register_name(*reg, size)) == 0)
                return true;
        bool is_high_byte = *reg <= X86_RBX && *name == *x86_register_name(*reg, 1) && strcmp(name + 1, "h") == 0;
        bool is_wider = x86_is_sse(*reg) && (*name == 'y' || *name == 'z') &&
                        strcmp(name + 1, x86_register_name(*reg, 16) + 1) == 0;
        if (is_high_byte || is_wider)
            return true;
    }
    return false;
}

static bool is_stack_digit(char character) {
    return character >= '0' && character <= '7';
}

int x86_find_x87_register(const char *name) {
    name = without_prefix(name);
    if (strcmp(name, "st") == 0)
        return 0;
    return strncmp(name, "st(", 3) == 0 && is_stack_digit(name[3]) && strcmp(name + 4, ")") == 0 ? name[3] - '0' : -1;
}

bool x86_is_register_name(const char *name) {
    static const char *const unallocated[] = {"flags", "fpsr", "fpcr", "dirflag"};
    const char *bare = without_prefix(name);
    for (size_t i = 0; i < COUNT_OF(unallocated); i++)
        if (strcmp(bare, unallocated[i]) == 0)
            return true;
    Reg reg;
    bool is_mmx = strncmp(bare, "mm", 2) == 0 && is_stack_digit(bare[2]) && !bare[3];
    return is_mmx || x86_find_register(name, &reg) || x86_find_x87_register(name) >= 0;
}

bool i386_is_register_name(const char *name) {
    Reg reg;
    return x86_find_register(name, &reg) ? reg_bit(reg) & (I386_GENERAL_REGISTERS | I386_SSE_REGISTERS)
                                         : x86_is_register_name(name);
}
