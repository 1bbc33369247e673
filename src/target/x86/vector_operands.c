// Lays out the operands of the forms from X86_FORM_SSE on.
#include "target/x86/vector_operands.h"

#include "target/x86/registers.h"

static const char size_suffixes[][2] = {"b", "w", "l", "q"};

static void add(X86VectorOperands *operands, X86Field field, MirOperand operand, unsigned size) {
    operands->items[operands->count++] = (X86FieldOperand){operand, (uint8_t)size, field};
}

// The register that an instruction without VEX would update.
static void add_first_source(X86VectorOperands *operands, const MirInstr *instr, unsigned size) {
    if (instr->flags & X86_VEX && x86_updates(instr->op))
        add(operands, X86_IN_VEX, instr->operands[1], size);
}

static void add_usual(X86VectorOperands *operands, const MirInstr *instr, unsigned result_size, unsigned source_size) {
    add(operands, X86_IN_REG, instr->operands[0], result_size);
    add_first_source(operands, instr, result_size);
    add(operands, X86_IN_RM, x86_source(instr), source_size);
}

static void add_stored(X86VectorOperands *operands, const MirInstr *instr, unsigned result_size, unsigned source_size) {
    add(operands, X86_IN_RM, instr->operands[0], result_size);
    add_first_source(operands, instr, result_size);
    add(operands, X86_IN_REG, x86_source(instr), source_size);
}

// The short VEX prefix can name a high register in only one of the ModRM fields, so a move may be turned round.
static void add_move(X86VectorOperands *operands, const MirInstr *instr, const X86InstructionInfo *info) {
    MirOperand source = x86_source(instr);
    bool is_shorter = instr->flags & X86_VEX && source.role && source.reg & 8 && !(instr->operands[0].reg & 8);
    bool stores = !instr->operands[0].role || is_shorter;
    operands->opcode = stores ? info->extra : info->opcode;
    (stores ? add_stored : add_usual)(operands, instr, instr->size, instr->size);
}

static void add_transfer(X86VectorOperands *operands, const MirInstr *instr, const X86InstructionInfo *info) {
    unsigned size = instr->size == 8 ? 8 : 4;
    operands->suffix = size == 8 ? "q" : "d";
    if (size == 8 && instr->address.kind) {
        add_move(operands, instr, &x86_instructions[X86_MOVQ]);
        return;
    }
    bool stores = !instr->operands[0].role || !x86_is_sse(instr->operands[0].reg);
    operands->size = size;
    operands->opcode = stores ? info->extra : info->opcode;
    (stores ? add_stored : add_usual)(operands, instr, size, size);
}

static void add_self(X86VectorOperands *operands, const MirInstr *instr) {
    add(operands, X86_IN_REG, instr->operands[0], instr->size);
    if (instr->flags & X86_VEX)
        add(operands, X86_IN_VEX, instr->operands[0], instr->size);
    add(operands, X86_IN_RM, instr->operands[0], instr->size);
}

static void add_shifted(X86VectorOperands *operands, const MirInstr *instr) {
    bool has_vex = instr->flags & X86_VEX;
    if (has_vex)
        add(operands, X86_IN_VEX, instr->operands[0], instr->size);
    add(operands, X86_IN_RM, instr->operands[has_vex], instr->size);
}

// The forms with three sources.
static void add_long_form(X86VectorOperands *operands, const MirInstr *instr, X86Form form, unsigned size) {
    const MirOperand *given = instr->operands;
    MirOperand last = instr->address.kind ? (MirOperand){0} : given[3];
    if (form == X86_FORM_VEX_STORE) {
        add(operands, X86_IN_RM, last, size);
        add(operands, X86_IN_VEX, given[1], size);
        add(operands, X86_IN_REG, given[2], size);
        return;
    }
    add(operands, X86_IN_REG, given[0], size);
    if (form != X86_FORM_VEX_GATHER)
        add(operands, X86_IN_VEX, given[form == X86_FORM_VEX_BLEND ? 1 : 2], size);
    add(operands, X86_IN_RM, last, size);
    if (form != X86_FORM_VEX_FUSED)
        add(operands, form == X86_FORM_VEX_BLEND ? X86_IN_IMMEDIATE : X86_IN_VEX, given[2], size);
}

// The forms on general registers alone.
static void add_general(X86VectorOperands *operands, const MirInstr *instr, X86Form form) {
    unsigned size = instr->size;
    operands->size = size == 1 ? 4 : size;
    operands->suffix = size_suffixes[floor_log2(size)];
    if (form == X86_FORM_BMI_COUNTED || form == X86_FORM_BMI_UNARY) {
        add(operands, form == X86_FORM_BMI_UNARY ? X86_IN_VEX : X86_IN_REG, instr->operands[0], size);
        add(operands, X86_IN_RM, x86_source(instr), size);
        add_first_source(operands, instr, size);
        return;
    }
    operands->opcode += form == X86_FORM_CRC && size > 1;
    add_usual(operands, instr, MAX(size, 4), size);
}

// The forms that have a general register or an integer in memory on one side.
static void add_mixed(X86VectorOperands *operands, const MirInstr *instr, const X86InstructionInfo *info) {
    bool converts = info->form == X86_FORM_SSE_FROM_INT || (info->form == X86_FORM_SSE_TO_INT && info->memory_size);
    if (converts && instr->size == 8)
        operands->size = 8;
    if (info->form == X86_FORM_SSE_FROM_INT)
        operands->suffix = size_suffixes[floor_log2(operands->size)];
    unsigned source_size = instr->size == 32 ? 32 : operands->size;
    (info->form == X86_FORM_SSE_LANE ? add_stored : add_usual)(operands, instr, operands->size, source_size);
}

bool x86_form_has_immediate(X86Form form) {
    return form == X86_FORM_SSE_IMMEDIATE || form == X86_FORM_SSE_SHIFT || form == X86_FORM_BMI_ROTATE ||
           (form >= X86_FORM_SSE_INSERT && form <= X86_FORM_SSE_PART);
}

X86VectorOperands x86_vector_operands(const MirInstr *instr) {
    const X86InstructionInfo *info = &x86_instructions[instr->op];
    X86VectorOperands operands = {.opcode = info->opcode,
                                  .size = info->properties & X86_WIDE ? 8 : 4,
                                  .has_immediate = x86_form_has_immediate(info->form),
                                  .suffix = ""};
    bool narrows = info->properties & X86_NARROW_RESULT;
    unsigned result_size = narrows ? 16 : instr->size;
    switch (info->form) {
    case X86_FORM_SSE:
    case X86_FORM_SSE_IMMEDIATE:
    case X86_FORM_SSE_MOVE:
        if (narrows && instr->flags & X86_VEX)
            operands.suffix = instr->size == 32 ? "y" : "x";
        if (info->extra)
            add_move(&operands, instr, info);
        else
            add_usual(&operands, instr, result_size, x86_memory_size(instr));
        break;
    case X86_FORM_SSE_TRANSFER:
        add_transfer(&operands, instr, info);
        break;
    case X86_FORM_SSE_SELF:
        add_self(&operands, instr);
        break;
    case X86_FORM_SSE_SHIFT:
        add_shifted(&operands, instr);
        break;
    case X86_FORM_SSE_PART:
    case X86_FORM_SSE_STORE:
        add_stored(&operands, instr, 16, instr->size);
        break;
    default:
        if (info->form >= X86_FORM_CRC)
            add_general(&operands, instr, info->form);
        else if (info->form >= X86_FORM_VEX_STORE)
            add_long_form(&operands, instr, info->form, result_size);
        else
            add_mixed(&operands, instr, info);
    }
    return operands;
}
