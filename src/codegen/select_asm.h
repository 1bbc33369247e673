// What the targets share of inline `asm`: reading constraints, placing operands, and filling in the template.
#pragma once

#include "codegen/emit.h"
#include "codegen/select.h"

typedef struct {
    RegSet registers;    // Any of these will do.
    int tied_output;     // The output whose register an input shares, or -1.
    int stack_depth;     // In a stack of registers, from its top; or -1.
    int flag;            // The condition of a flag output, or -1.
    int64_t least, most; // The integers that it allows; none if least > most.
    unsigned tests;      // The target's, for more integers that it allows.
    bool allows_symbol, allows_memory;
    bool is_address; // Wants a pointer that the template uses as a memory operand.
    bool is_early;   // An output that is written before all inputs are read.
    bool is_known;
} Constraint;

enum { LETTER_SYMBOL = 1, LETTER_MEMORY = 2, LETTER_ADDRESS = 4 };
#define NO_NUMBER 1, 0
#define ANY_NUMBER INT64_MIN, INT64_MAX

typedef struct {
    char letter;
    uint8_t allows;
    RegSet registers;
    int64_t least, most;
} ConstraintLetter;

typedef struct {
    const ConstraintLetter *letters; // Beside those for memory and for any constant, which all targets have.
    size_t letter_count;
    const char *tested_letters;              // Each sets its bit of a constraint's `tests`.
    int (*find_condition)(const char *name); // Or -1.
    // Reads an item that the letters cannot describe and returns the text behind it; else null.
    const char *(*parse_special)(Constraint *constraint, const char *text);
} ConstraintSyntax;

// What any of the alternatives allows.
Constraint parse_constraint(const ConstraintSyntax *syntax, const char *text);
// The same as ASM_ALLOWS bits.
unsigned constraint_allowances(const ConstraintSyntax *syntax, const char *text);

typedef struct {
    const ConstraintSyntax *syntax;
    RegSet general, vectors; // The allocator's two kinds.
    uint16_t move_across;    // The instruction that copies from one kind to the other.
    RegSet without_bytes;    // The general registers that cannot hold an operand of one byte.
    bool addresses_slots;    // The target's `finish` can resolve an operand's `slot`.
    // For an integer that takes two registers: that of the high half, or FIRST_VIRTUAL if no pair starts at `low`.
    Reg (*high_register)(Reg low); // FIRST_VIRTUAL if no pair starts there.
    bool (*find_register)(const char *name, Reg *reg);
    // Whether a memory operand can name the symbol, with no register. Null if it never can.
    bool (*is_addressable)(const Selector *selector, const IrSymbol *symbol);
    bool (*passes_test)(unsigned tests, int64_t number);
    void (*take_flag)(Selector *selector, unsigned condition, Value result);
} AsmRules;

typedef struct {
    Constraint constraint;
    Value value;    // The input, the address or the result.
    int tied_input; // Of an output; or -1.
    bool is_chosen; // Is in the physical register `fixed`.
    Reg reg;        // The virtual register that holds the value, or will.
    Value high;     // The other half of an integer that takes two registers, which are always chosen; or NO_VALUE.
} Operand;

typedef struct {
    const AsmRules *rules;
    Selector *selector;
    const IrAsm *statement;
    Operand *operands;
    AsmOperand *placed;
    VEC(MirOperand) registers;
    RegSet clobbered, inputs, outputs, early_outputs; // The physical registers.
} Assembly;

// The three steps of selecting a statement. After the first, the target may place ASM_STACKED operands itself.
Assembly read_asm(Selector *selector, const IrInstr *instr, const AsmRules *rules);
void place_asm_operands(Assembly *assembly);
void emit_asm(Assembly *assembly);
_Noreturn void reject_asm_operand(const Assembly *assembly, const char *problem, uint32_t operand);

typedef struct Template Template;

typedef struct {
    bool has_dialects; // Of {first|second} the first is taken.
    const char *jump;  // The mnemonic.
    void (*print_operand)(const Template *template, const AsmOperand *operand, char modifier); // Never of a flag.
    // Prints the instruction that sets a register to a small number.
    void (*print_move)(Buffer *out, Reg reg, unsigned number);
} TemplateSyntax;

struct Template {
    const TemplateSyntax *syntax;
    Emitter *emitter;
    Buffer *out;
    const MirInstr *instr;
    const SelectedAsm *record;
    size_t unique; // No other copy of any statement has it: it is where this one starts in the text.
};

// Appends the template of a MIR_ASM, with its operands filled in, to the writer's `out`.
void print_template(Emitter *emitter, const MirInstr *instr, const TemplateSyntax *syntax);
void report_bad_template(const Template *template, const char *problem);
void report_bad_modifier(const Template *template);
// The register of an operand, or of its address.
Reg operand_register(const Template *template, const AsmOperand *operand);
