// ARM as the register allocator and the scheduler see it.
#include "target/arm/machine.h"

#include "target/arm/write.h"

static const RegisterClass classes[CLASS_COUNT] = {
    [CLASS_INT32] = {ARM_GENERAL_REGISTERS, 4},
    [CLASS_FLOAT32] = {ARM_FLOAT_REGISTERS, 4},
    [CLASS_FLOAT64] = {ARM_FLOAT_REGISTERS, 8},
};

// clang-format off
static const char *const register_names[ARM_REGISTER_COUNT] = {
    "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "ip", "sp", "lr", "pc",
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15",
    "s1", "s3", "s5", "s7", "s9", "s11", "s13", "s15", "s17", "s19", "s21", "s23", "s25", "s27", "s29", "s31",
};

static const uint8_t allocation_order[] = {
    3, 2, 1, 0, 4, 5, 6, 7, 12, 14, 8, 9, 10, 11,
    23, 22, 21, 20, 19, 18, 17, 16, 24, 25, 26, 27, 28, 29, 30, 31,
};

// Of the operations that take more than a cycle, on in-order cores such as the Cortex-A7.
static const uint8_t latencies[ARM_OPERATION_COUNT] = {
    [MIR_RELOAD] = 3, [ARM_LDR] = 3, [ARM_LDRB] = 3, [ARM_LDRH] = 3, [ARM_LDRSB] = 3, [ARM_LDRSH] = 3, [ARM_VLDR] = 4,
    [ARM_ADDRESS] = 2, [ARM_MUL] = 3, [ARM_MLA] = 3, [ARM_MLS] = 3, [ARM_SDIV] = 10, [ARM_UDIV] = 10,
    [ARM_SMULL] = 4, [ARM_UMULL] = 4, [ARM_SMLAL] = 4, [ARM_UMLAL] = 4,
    [ARM_VADD] = 4, [ARM_VSUB] = 4, [ARM_VMUL] = 5, [ARM_VNMUL] = 5, [ARM_VDIV] = 20, [ARM_VSQRT] = 20,
    [ARM_VMLA] = 8, [ARM_VMLS] = 8, [ARM_VNMLS] = 8, [ARM_VFMA] = 8, [ARM_VFMS] = 8, [ARM_VFNMS] = 8,
    [ARM_VMOV_IN] = 3, [ARM_VMOV_OUT] = 3, [ARM_VMOV_PAIR_IN] = 3, [ARM_VMOV_PAIR_OUT] = 3,
};

enum { READS_FLAGS = 1, WRITES_FLAGS = 2, BARRIER = 4, CALLS = BARRIER | WRITES_FLAGS };

// A float comparison has flags of its own, which `vmrs` copies.
static const uint8_t properties[ARM_OPERATION_COUNT] = {
    [MIR_ASM] = WRITES_FLAGS, [ARM_CMP] = WRITES_FLAGS, [ARM_CMN] = WRITES_FLAGS, [ARM_TST] = WRITES_FLAGS,
    [ARM_VCMP] = WRITES_FLAGS, [ARM_VCMPE] = WRITES_FLAGS, [ARM_VMRS] = READS_FLAGS | WRITES_FLAGS,
    [ARM_ADC] = READS_FLAGS, [ARM_SBC] = READS_FLAGS,
    [ARM_UPDATE_LOOP] = CALLS, [ARM_SWAP_LOOP] = CALLS, [ARM_PAIR_SWAP_LOOP] = CALLS, [ARM_BL] = CALLS, [ARM_BLX] = CALLS,
};
// clang-format on

bool arm_writes_flags(const MirInstr *instr) {
    return properties[instr->op] & WRITES_FLAGS || (instr->op <= ARM_MUL && instr->flags & ARM_SETS_FLAGS);
}

MirTraits arm_describe(const MirInstr *instr) {
    unsigned op = instr->op;
    bool is_shared = op > MIR_RELOAD && op < MIR_FIRST_TARGET_OP;
    bool controls = (op >= ARM_LDR_LITERAL + 1 && op < ARM_VADD && op != ARM_MRC_THREAD) || op == ARM_LABEL;
    // Memory below the stack pointer is not safe to use.
    bool moves_stack = !(instr->flags & MIR_HAS_LIST) && instr->operands[0].role && instr->operands[0].reg == ARM_SP;
    return (MirTraits){
        .latency = MAX(latencies[op], 1),
        .reads_flags = properties[op] & READS_FLAGS || instr->condition,
        .writes_flags = arm_writes_flags(instr),
        .loads = op == MIR_RELOAD || (op >= ARM_LDR && op <= ARM_VLDR),
        .stores = op == MIR_SPILL || (op >= ARM_STR && op <= ARM_VSTR),
        .is_barrier = is_shared || controls || properties[op] & BARRIER || moves_stack ||
                      instr->flags & (ARM_EXACT | MIR_NEEDS_FRAME),
    };
}

static const char *op_name(unsigned op) {
    static const char *const pseudo[ARM_OPERATION_COUNT - ARM_OPCODE_COUNT] = {
        "constant", "address", "select", "move", "get_high", "set_high", "update_loop", "swap_loop", "pair_swap_loop"};
    return op < ARM_OPCODE_COUNT ? arm_instructions[op].mnemonic : pseudo[op - ARM_OPCODE_COUNT];
}

// Only loads and stores touch memory, but one can stand for a move between the two kinds of register.
static bool fold_memory(MirInstr *instr, unsigned operand, MirAddress address, unsigned size) {
    if ((instr->op != ARM_VMOV_IN && instr->op != ARM_VMOV_OUT) || operand != 2 || size != 4)
        return false;
    instr->op = instr->op == ARM_VMOV_IN ? ARM_VLDR : ARM_LDR;
    instr->operands[2] = (MirOperand){0};
    instr->address = address;
    return true;
}

// lr counts as callee-saved, since a frame must keep it; calls destroy it all the same.
const MachineTarget arm_machine = {
    .classes = classes,
    .register_names = register_names,
    .allocation_order = allocation_order,
    .class_count = COUNT_OF(classes),
    .callee_saved = ARM_CALLEE_SAVED | (RegSet)1 << ARM_LR,
    .stack_alignment = ARM_STACK_ALIGNMENT,
    .has_inline_tables = true,
    .issue_width = 2,
    .scheduling_level = 2,
    .select = arm_select,
    .fold_memory = fold_memory,
    .describe = arm_describe,
    .finish = arm_finish,
    .write_function = arm_write_function,
    .can_assemble = arm_can_assemble,
    .object_format = &thumb_object_format,
    .op_name = op_name,
};
