// What the back end must know of an instruction to move it. The latencies are those of the desktop cores of the 2020s.
#include "target/x86/machine.h"

enum { LOAD_LATENCY = 4 };

// Of the operations that take more than a cycle.
// clang-format off
static const uint8_t latencies[X86_OPCODE_COUNT] = {
    [X86_IMUL] = 3, [X86_IMUL_IMMEDIATE] = 3, [X86_MUL_WIDE] = 4, [X86_IMUL_WIDE] = 4, [X86_DIV] = 16, [X86_IDIV] = 16,
    [X86_SHLD] = 3, [X86_SHRD] = 3, [X86_BSF] = 3, [X86_BSR] = 3, [X86_TZCNT] = 3, [X86_LZCNT] = 3, [X86_POPCNT] = 3,
    [X86_MOVD] = 3, [X86_UCOMISS] = 3, [X86_UCOMISD] = 3, [X86_COMISS] = 3, [X86_COMISD] = 3,
    [X86_ADDSS] = 3, [X86_ADDSD] = 3, [X86_ADDPS] = 3, [X86_ADDPD] = 3,
    [X86_SUBSS] = 3, [X86_SUBSD] = 3, [X86_SUBPS] = 3, [X86_SUBPD] = 3,
    [X86_MULSS] = 4, [X86_MULSD] = 4, [X86_MULPS] = 4, [X86_MULPD] = 4, [X86_PMULLW] = 4, [X86_PMULUDQ] = 4,
    [X86_DIVSS] = 11, [X86_DIVSD] = 14, [X86_DIVPS] = 11, [X86_DIVPD] = 14,
    [X86_SQRTSS] = 13, [X86_SQRTSD] = 19, [X86_SQRTPS] = 13, [X86_SQRTPD] = 19,
    [X86_CVTSI2SS] = 5, [X86_CVTSI2SD] = 5, [X86_CVTTSS2SI] = 6, [X86_CVTTSD2SI] = 6, [X86_CVTSS2SD] = 4, [X86_CVTSD2SS] = 4,
    [X86_PMULDQ] = 4, [X86_PMULLD] = 7, [X86_PMULHW] = 4, [X86_PMULHUW] = 4, [X86_PMULHRSW] = 4, [X86_PMADDWD] = 4,
    [X86_PMADDUBSW] = 4, [X86_PSADBW] = 3, [X86_PMOVMSKB] = 3, [X86_PCLMULQDQ] = 5, [X86_MULX] = 4, [X86_CRC32] = 3,
    [X86_AESENC] = 4, [X86_AESENCLAST] = 4, [X86_AESDEC] = 4, [X86_AESDECLAST] = 4, [X86_PDEP] = 3, [X86_PEXT] = 3,
    [X86_CVTDQ2PS] = 4, [X86_CVTPS2DQ] = 4, [X86_CVTTPS2DQ] = 4, [X86_CVTPS2PD] = 4, [X86_CVTPD2PS] = 4,
    [X86_ROUNDSS] = 5, [X86_ROUNDSD] = 5, [X86_ROUNDPS] = 5, [X86_ROUNDPD] = 5,
    [X86_VPERMQ] = 4, [X86_VPERMPD] = 4, [X86_VPERMD] = 4, [X86_VPERMPS] = 4, [X86_VPERM2F128] = 3,
    [X86_VPERM2I128] = 3, [X86_VEXTRACTF128] = 3, [X86_VEXTRACTI128] = 3,
};
// clang-format on

static unsigned latency_of(X86Opcode op) {
    return x86_instructions[op].form == X86_FORM_VEX_FUSED ? latencies[X86_MULSS] : MAX(latencies[op], 1);
}

MirTraits x86_describe(const MirInstr *instr) {
    if (instr->op == MIR_COPY)
        return (MirTraits){0};
    if (instr->op == MIR_SPILL)
        return (MirTraits){.latency = 1, .stores = true};
    if (instr->op == MIR_RELOAD)
        return (MirTraits){.latency = LOAD_LATENCY, .loads = true};
    if (instr->op < MIR_FIRST_TARGET_OP)
        return (MirTraits){
            .reads_flags = instr->op == MIR_BRANCH, .writes_flags = instr->op == MIR_ASM, .is_barrier = true};

    unsigned properties = x86_instructions[instr->op].properties;
    bool has_memory = instr->address.kind && instr->op != X86_LEA && instr->address.modifier != X86_IMMEDIATE;
    bool is_destination = has_memory && !instr->operands[0].role;
    MirTraits traits = {
        .reads_flags = properties & X86_READS_FLAGS,
        .writes_flags = properties & X86_WRITES_FLAGS,
        // A division may trap, and so stays among the stores as a load does.
        .loads = (has_memory && (!is_destination || properties & X86_READS)) || instr->op == X86_DIV ||
                 instr->op == X86_IDIV,
        .stores = is_destination && properties & X86_SETS,
        .is_barrier = properties & X86_EFFECT || instr->flags & MIR_NEEDS_FRAME,
    };
    // Memory below the stack pointer is not safe to use.
    traits.is_barrier |= instr->operands[0].role && instr->operands[0].reg == X86_RSP;
    bool only_moves = instr->op == X86_MOV || x86_instructions[instr->op].form == X86_FORM_EXTEND;
    traits.latency = (uint8_t)(has_memory && traits.loads ? LOAD_LATENCY - only_moves : 0) + latency_of(instr->op);
    return traits;
}
