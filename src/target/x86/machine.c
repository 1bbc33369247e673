// x86-64 and i386 as the register allocator sees it.
#include "target/x86/machine.h"

#include "codegen/machine.h"
#include "target/x86/target.h"
#include "target/x86/write.h"

#define ALLOCATABLE (X86_GENERAL_REGISTERS & ~(RegSet)(1 << X86_RSP))

static const RegisterClass classes[CLASS_COUNT] = {
    [CLASS_INT32] = {ALLOCATABLE, 4},           [CLASS_INT64] = {ALLOCATABLE, 8},
    [CLASS_FLOAT32] = {X86_SSE_REGISTERS, 4},   [CLASS_FLOAT64] = {X86_SSE_REGISTERS, 8},
    [CLASS_FLOAT128] = {X86_SSE_REGISTERS, 16}, [CLASS_FLOAT256] = {X86_SSE_REGISTERS, 32},
    [CLASS_FLOAT80] = {X87_REGISTERS, 16},
};

#define I386_ALLOCATABLE (ALLOCATABLE & I386_GENERAL_REGISTERS)

static const RegisterClass i386_classes[CLASS_COUNT] = {
    [CLASS_INT32] = {I386_ALLOCATABLE, 4},       [CLASS_FLOAT32] = {I386_SSE_REGISTERS, 4},
    [CLASS_FLOAT64] = {I386_SSE_REGISTERS, 8},   [CLASS_FLOAT128] = {I386_SSE_REGISTERS, 16},
    [CLASS_FLOAT256] = {I386_SSE_REGISTERS, 32}, [CLASS_FLOAT80] = {X87_REGISTERS, 16},
};

// clang-format off
static const char *const register_names[] = {
    "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
    "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
    [X86_ST0] = "x0", "x1", "x2", "x3", "x4",
};

static const char *const i386_register_names[] = {
    "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi",
    [X86_XMM0] = "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
    [X86_ST0] = "x0", "x1", "x2", "x3", "x4",
};

// As the base of an address, rbp and r13 take a byte more if there is no offset, and r12 always.
static const uint8_t allocation_order[] = {
    X86_RAX, X86_RDX, X86_RCX, X86_RSI, X86_RDI, X86_R8, X86_R9, X86_R10, X86_R11,
    X86_RBX, X86_RBP, X86_R14, X86_R15, X86_R13, X86_R12,
    X86_XMM0, X86_XMM0 + 1, X86_XMM0 + 2, X86_XMM0 + 3, X86_XMM0 + 4, X86_XMM0 + 5, X86_XMM0 + 6, X86_XMM0 + 7,
    X86_XMM0 + 8, X86_XMM0 + 9, X86_XMM0 + 10, X86_XMM0 + 11, X86_XMM0 + 12, X86_XMM0 + 13, X86_XMM0 + 14, X86_XMM0 + 15,
    X86_ST0, X86_ST0 + 1, X86_ST0 + 2, X86_ST0 + 3, X86_ST0 + 4,
};

// Only ebx, of those that calls preserve, can be a byte or serve the PLT, so it is handed out last.
static const uint8_t i386_allocation_order[] = {
    X86_RAX, X86_RDX, X86_RCX, X86_RSI, X86_RDI, X86_RBX, X86_RBP,
    X86_XMM0, X86_XMM0 + 1, X86_XMM0 + 2, X86_XMM0 + 3, X86_XMM0 + 4, X86_XMM0 + 5, X86_XMM0 + 6, X86_XMM0 + 7,
    X86_ST0, X86_ST0 + 1, X86_ST0 + 2, X86_ST0 + 3, X86_ST0 + 4,
};
// clang-format on

static bool is_byte_operand(const MirInstr *instr, unsigned operand) {
    const X86InstructionInfo *info = &x86_instructions[instr->op];
    bool is_source = operand == x86_source_index(instr);
    if (info->form == X86_FORM_EXTEND)
        return is_source && info->memory_size == 1;
    if (info->form == X86_FORM_SET)
        return operand == 0;
    if (info->form == X86_FORM_CRC)
        return is_source && instr->size == 1;
    return info->form < X86_FORM_SET && instr->size == 1 && (operand == 0 || is_source);
}

// The PLT finds the GOT in ebx.
static RegSet i386_barred_registers(const MirInstr *instr, unsigned operand) {
    if (instr->op < MIR_FIRST_TARGET_OP)
        return 0;
    if (instr->flags & MIR_CALLS)
        return operand == 1 ? I386_GENERAL_REGISTERS & ~reg_bit(X86_RBX) : 0;
    return is_byte_operand(instr, operand) ? I386_GENERAL_REGISTERS & ~I386_BYTE_REGISTERS : 0;
}

// A result must fill its slot: a 32-bit operation clears the upper half of a register, but not of memory.
static bool fold_destination(MirInstr *instr, unsigned size) {
    bool is_tied = instr->operands[0].role == MIR_TIED_DEF;
    if (instr->op == X86_MOV && !instr->operands[1].role && instr->immediate >= 0)
        instr->size = (uint8_t)MAX(instr->size, size); // The same instruction, if it is not folded after all.
    if (instr->size != size || !fits_signed(instr->immediate, 32) ||
        !(instr->op == X86_MOV || (is_tied && x86_accepts_memory(instr->op, 0))))
        return false;
    instr->operands[1] = x86_source(instr);
    instr->operands[0] = instr->operands[2] = (MirOperand){0};
    return true;
}

// Only the last of three sources can be memory, but a fused multiplication has an order of operands for each choice.
static bool fold_third_source(MirInstr *instr, unsigned operand) {
    if (operand < 2)
        return false;
    if (operand == 2) {
        instr->op = x86_exchange_fused_sources(instr->op);
        instr->operands[2] = instr->operands[3];
    }
    instr->operands[3] = (MirOperand){0};
    return true;
}

static bool fold_source(MirInstr *instr, unsigned operand, unsigned size) {
    X86Form form = x86_instructions[instr->op].form;
    if (x86_memory_size(instr) > size || instr->op == X86_MOVD || form == X86_FORM_SSE_LANE)
        return false;
    if (form == X86_FORM_VEX_FUSED)
        return fold_third_source(instr, operand);
    if (form == X86_FORM_VEX_BLEND)
        return operand == 3 && fold_third_source(instr, operand);
    bool is_first_of_two = operand == 1 && x86_source_index(instr) == 2;
    bool swaps = is_first_of_two || (operand == 1 && instr->op == X86_TEST);
    if (is_first_of_two && !(instr->flags & MIR_COMMUTES))
        return false;
    if (instr->op != X86_TEST && !x86_accepts_memory(instr->op, operand != 0))
        return false;
    if (swaps) {
        unsigned other = is_first_of_two ? 2 : 0;
        instr->operands[operand] = instr->operands[other];
        operand = other;
    }
    instr->operands[operand] = (MirOperand){0};
    return true;
}

static bool fold_x87_move(MirInstr *instr, unsigned operand) {
    if (instr->op != X86_FLD_ST && instr->op != X86_FSTP_ST)
        return false;
    instr->op = instr->op == X86_FLD_ST ? X86_FLDT : X86_FSTPT;
    instr->operands[operand] = (MirOperand){0};
    return true;
}

static bool fold_memory(MirInstr *instr, unsigned operand, MirAddress address, unsigned size) {
    bool is_destination = mir_is_def(instr->operands[operand]);
    if (x86_instructions[instr->op].form == X86_FORM_X87_STACK
            ? !fold_x87_move(instr, operand)
            : !(is_destination ? fold_destination(instr, size) : fold_source(instr, operand, size)))
        return false;
    instr->flags &= ~MIR_COMMUTES;
    instr->address = address;
    return true;
}

static const char *op_name(unsigned op) {
    return x86_instructions[op].mnemonic;
}

const MachineTarget x86_64_machine = {
    .classes = classes,
    .register_names = register_names,
    .allocation_order = allocation_order,
    .class_count = COUNT_OF(classes),
    .callee_saved = X86_CALLEE_SAVED,
    .loop_alignment_log2 = 4,
    .issue_width = 4,
    .scheduling_level = 3,
    .select = x86_select,
    .fold_memory = fold_memory,
    .rename_registers = x86_name_x87_registers,
    .describe = x86_describe,
    .finish = x86_finish,
    .write_function = x86_write_function,
    .can_assemble = x86_can_assemble,
    .object_format = &x86_64_object_format,
    .op_name = op_name,
};

const MachineTarget i386_machine = {
    .classes = i386_classes,
    .register_names = i386_register_names,
    .allocation_order = i386_allocation_order,
    .class_count = COUNT_OF(i386_classes),
    .callee_saved = I386_CALLEE_SAVED,
    .loop_alignment_log2 = 4,
    .issue_width = 4,
    .scheduling_level = 3,
    .has_private_convention = true,
    .select = x86_select,
    .barred_registers = i386_barred_registers,
    .fold_memory = fold_memory,
    .rename_registers = x86_name_x87_registers,
    .describe = x86_describe,
    .finish = x86_finish,
    .write_function = x86_write_function,
    .can_assemble = i386_can_assemble,
    .object_format = &i386_object_format,
    .op_name = op_name,
};
