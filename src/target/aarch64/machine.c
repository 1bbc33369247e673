// AArch64 as the register allocator and the scheduler see it.
#include "target/aarch64/machine.h"

#include "target/aarch64/neon.h"
#include "target/aarch64/target.h"
#include "target/aarch64/write.h"

static const RegisterClass classes[] = {
    [CLASS_INT32] = {A64_GENERAL_REGISTERS, 4},    [CLASS_INT64] = {A64_GENERAL_REGISTERS, 8},
    [CLASS_FLOAT32] = {A64_VECTOR_REGISTERS, 4},   [CLASS_FLOAT64] = {A64_VECTOR_REGISTERS, 8},
    [CLASS_FLOAT128] = {A64_VECTOR_REGISTERS, 16}, [A64_CLASS_LOW_VECTOR] = {(RegSet)0xffff << A64_V0, 16},
};

// clang-format off
static const char *const register_names[A64_REGISTER_COUNT] = {
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
    "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
    "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15",
    "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31",
};

static const uint8_t allocation_order[] = {
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18,
    19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
    32, 33, 34, 35, 36, 37, 38, 39, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63,
    40, 41, 42, 43, 44, 45, 46, 47,
};

// Of the operations that take more than a cycle, on in-order cores such as the Cortex-A55.
static const uint8_t latencies[A64_OPERATION_COUNT] = {
    [A64_LDR] = 3, [A64_LDRS32] = 3, [A64_LDRS64] = 3, [A64_LDP] = 4, [A64_ADDRESS] = 2,
    [A64_MADD] = 3, [A64_MSUB] = 3, [A64_SMADDL] = 3, [A64_SMSUBL] = 3, [A64_UMADDL] = 3, [A64_UMSUBL] = 3,
    [A64_SMULH] = 6, [A64_UMULH] = 6, [A64_SDIV] = 10, [A64_UDIV] = 10,
    [A64_FADD] = 4, [A64_FSUB] = 4, [A64_FMUL] = 4, [A64_FNMUL] = 4, [A64_FDIV] = 18, [A64_FSQRT] = 18,
    [A64_FMADD] = 4, [A64_FMSUB] = 4, [A64_FNMADD] = 4, [A64_FNMSUB] = 4, [A64_FNEG] = 2, [A64_FABS] = 2,
    [A64_FMOV] = 3, [A64_FCMP] = 2, [A64_FCMPE] = 2, [A64_FCSEL] = 2, [A64_FCVT] = 4, [A64_SCVTF] = 5, [A64_UCVTF] = 5,
    [A64_FCVTZS] = 4, [A64_FCVTZU] = 4, [A64_FCVTMS] = 4, [A64_FRINTM] = 4, [A64_FRINTP] = 4, [A64_FRINTA] = 4,
};

enum { READS_FLAGS = 1, WRITES_FLAGS = 2, LOADS = 4, STORES = 8, BARRIER = 16, CALLS = BARRIER | WRITES_FLAGS };


static const uint8_t properties[A64_OPERATION_COUNT] = {
    [MIR_SPILL] = STORES, [MIR_RELOAD] = LOADS, [MIR_ASM] = WRITES_FLAGS,
    [A64_ADDS] = WRITES_FLAGS, [A64_SUBS] = WRITES_FLAGS, [A64_ANDS] = WRITES_FLAGS, [A64_BICS] = WRITES_FLAGS,
    [A64_FCMP] = WRITES_FLAGS, [A64_FCMPE] = WRITES_FLAGS,
    [A64_CCMP] = READS_FLAGS | WRITES_FLAGS, [A64_CCMN] = READS_FLAGS | WRITES_FLAGS,
    [A64_ADC] = READS_FLAGS, [A64_SBC] = READS_FLAGS, [A64_FCSEL] = READS_FLAGS,
    [A64_CSEL] = READS_FLAGS, [A64_CSINC] = READS_FLAGS, [A64_CSINV] = READS_FLAGS, [A64_CSNEG] = READS_FLAGS,
    [A64_LDR] = LOADS, [A64_LDRS32] = LOADS, [A64_LDRS64] = LOADS, [A64_LDP] = LOADS,
    [A64_STR] = STORES, [A64_STP] = STORES,
    [A64_LDAR] = BARRIER, [A64_STLR] = BARRIER, [A64_CAS] = BARRIER, [A64_SWP] = BARRIER, [A64_LDADD] = BARRIER,
    [A64_LDCLR] = BARRIER, [A64_LDEOR] = BARRIER, [A64_LDSET] = BARRIER, [A64_DMB_ISH] = BARRIER,
    [A64_DMB_ISHLD] = BARRIER, [A64_UPDATE_LOOP] = BARRIER, [A64_SWAP_LOOP] = BARRIER | WRITES_FLAGS,
    [A64_BL] = CALLS, [A64_BLR] = CALLS, [A64_TLS_OFFSET] = CALLS, [A64_BRK] = BARRIER,
    [A64_LDXR] = BARRIER, [A64_LDAXR] = BARRIER, [A64_STXR] = BARRIER, [A64_STLXR] = BARRIER,
    [A64_TLSDESC_CALL] = CALLS,
    [A64_B] = BARRIER, [A64_BCOND] = BARRIER, [A64_CBZ] = BARRIER, [A64_CBNZ] = BARRIER, [A64_TBZ] = BARRIER,
    [A64_TBNZ] = BARRIER, [A64_BR] = BARRIER, [A64_RET] = BARRIER,
};
// clang-format on

bool a64_writes_flags(const MirInstr *instr) {
    return properties[instr->op] & WRITES_FLAGS;
}

MirTraits a64_describe(const MirInstr *instr) {
    if (is_neon(instr->op))
        return (MirTraits){
            .latency = neon_info(instr->op)->latency,
            .loads = neon_loads(instr->op),
            .stores = neon_stores(instr->op),
            .is_fused = instr->op == NEON_AESMC || instr->op == NEON_AESIMC,
            .is_choosy = instr->scale == 2 && neon_is_by_element(instr),
        };
    unsigned bits = properties[instr->op];
    bool is_shared = instr->op > MIR_RELOAD && instr->op < MIR_FIRST_TARGET_OP;
    // Memory below the stack pointer is not safe to use.
    bool moves_stack = instr->operands[0].role && instr->operands[0].reg == A64_SP;
    return (MirTraits){
        .latency = instr->op == MIR_RELOAD ? latencies[A64_LDR] : MAX(latencies[instr->op], 1),
        .reads_flags = bits & READS_FLAGS || (instr->op == MIR_BRANCH && instr->condition < A64_CONDITION_COUNT),
        .writes_flags = bits & WRITES_FLAGS,
        .loads = bits & LOADS,
        .stores = bits & STORES,
        .is_barrier = is_shared || bits & BARRIER || moves_stack || instr->flags & (A64_EXACT | MIR_NEEDS_FRAME),
    };
}

// Only loads and stores touch memory, but zero is stored without a register of its own.
static bool fold_memory(MirInstr *instr, unsigned operand, MirAddress address, unsigned size) {
    if (instr->op != A64_CONSTANT || operand != 0 || instr->immediate != 0 || size > 8)
        return false;
    *instr = (MirInstr){A64_STR, .size = (uint8_t)size, .address = address, .location = instr->location};
    return true;
}

static const char *op_name(unsigned op) {
    static const char *const pseudo[A64_OPERATION_COUNT - A64_OPCODE_COUNT] = {
        "constant", "address", "add_constant", "tls_offset", "return_address", "update_loop", "swap_loop"};
    return op < A64_OPCODE_COUNT ? a64_instructions[op].mnemonic : pseudo[op - A64_OPCODE_COUNT];
}

static const MachineTarget *tuned(const CodeOptions *options);

#define FOR_EVERY_CORE \
    .classes = classes, .register_names = register_names, .allocation_order = allocation_order, \
    .class_count = COUNT_OF(classes), .callee_saved = A64_CALLEE_SAVED, .shares_pages = true, .select = a64_select, \
    .fold_memory = fold_memory, .describe = a64_describe, .finish = a64_finish, .write_function = a64_write_function, \
    .can_assemble = a64_can_assemble, .object_format = &aarch64_object_format, .op_name = op_name, \
    .half_saved = A64_CALLEE_SAVED & A64_VECTOR_REGISTERS, .tuned = tuned

const MachineTarget aarch64_machine = {
    FOR_EVERY_CORE, .loop_alignment_log2 = 3, .issue_width = 2, .scheduling_level = 2, .runs_in_order = true,
};

// These cores reorder instructions themselves, fuse a comparison with the branch behind it, and fetch more at once.
static const MachineTarget out_of_order_machine = {
    FOR_EVERY_CORE,
    .loop_alignment_log2 = 5,
    .issue_width = 4,
    .scheduling_level = 3,
};

static const MachineTarget *tuned(const CodeOptions *options) {
    return options->tuning == A64_OUT_OF_ORDER ? &out_of_order_machine : &aarch64_machine;
}
