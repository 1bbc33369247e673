// Prints x86 instructions in AT&T syntax: sources first, and the operand size as a suffix of the mnemonic.
#include "target/x86/write.h"

#include "target/x86/vector_operands.h"

const char *x86_register_name(Reg reg, unsigned size) {
    static const char general[4][16][5] = {
        {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b",
         "r15b"},
        {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
        {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d",
         "r15d"},
        {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"},
    };
    static const char sse[2][16][6] = {
        {"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
         "xmm13", "xmm14", "xmm15"},
        {"ymm0", "ymm1", "ymm2", "ymm3", "ymm4", "ymm5", "ymm6", "ymm7", "ymm8", "ymm9", "ymm10", "ymm11", "ymm12",
         "ymm13", "ymm14", "ymm15"},
    };
    return x86_is_sse(reg) ? sse[size == 32][reg & 15] : general[floor_log2(MIN(size, 8) | 1)][reg];
}

static void print_register(Emitter *emitter, Reg reg, unsigned size) {
    print_text(emitter, "%");
    print_text(emitter, x86_register_name(reg, size));
}

static void print_anchor(Emitter *emitter, MirAddress address, const char *suffix) {
    emitter_print_anchor(emitter, address);
    print_text(emitter, suffix);
    object_print_addend(emitter->writer, address.offset);
}

static const char *modifier_suffix(const Emitter *emitter, const MirInstr *instr) {
    static const struct {
        char for_64[sizeof "@GOTPCREL"], for_32[sizeof "@gotntpoff"];
    } suffixes[X86_MODIFIER_COUNT] = {
        [X86_GOT] = {"@GOTPCREL", "@GOT"},
        [X86_GOT_OFFSET] = {"", "@GOTOFF"},
        [X86_GOT_TPOFF] = {"@gottpoff", "@gotntpoff"},
        [X86_TPOFF] = {"@tpoff", "@ntpoff"},
        [X86_DTPOFF] = {"@dtpoff", "@dtpoff"},
        [X86_FS_TPOFF] = {"@tpoff", "@ntpoff"},
    };
    unsigned modifier = instr->address.modifier;
    if (x86_address_size(emitter) == 8)
        return suffixes[modifier].for_64;
    return modifier == X86_GOT_TPOFF && !instr->operands[MIR_BASE].role ? "@indntpoff" : suffixes[modifier].for_32;
}

void x86_print_address(Emitter *emitter, const MirInstr *instr) {
    unsigned size = x86_address_size(emitter);
    MirAddress address = instr->address;
    MirOperand base = instr->operands[MIR_BASE];
    MirOperand index = instr->operands[MIR_INDEX];
    if (x86_uses_fs(address))
        print_text(emitter, size == 8 ? "%fs:" : "%gs:");
    if (address.kind != MIR_AT_REGISTERS)
        print_anchor(emitter, address, modifier_suffix(emitter, instr));
    else if (address.offset || !base.role)
        object_print_number(emitter->writer, address.offset);
    if (x86_is_rip_relative(emitter, instr))
        print_text(emitter, "(%rip)");
    if (!base.role && !index.role)
        return;
    print_text(emitter, "(");
    if (base.role)
        print_register(emitter, base.reg, size);
    if (index.role) {
        print_text(emitter, ",");
        print_register(emitter, index.reg, x86_is_sse(index.reg) ? x86_memory_size(instr) : size);
    }
    if (index.role && instr->scale > 1)
        print_number(emitter, ",", instr->scale);
    print_text(emitter, ")");
}

static void print_operand(Emitter *emitter, const MirInstr *instr, MirOperand operand, unsigned size) {
    if (operand.role)
        print_register(emitter, operand.reg, size);
    else
        x86_print_address(emitter, instr);
}

static void print_immediate(Emitter *emitter, int64_t number) {
    print_number(emitter, "$", number);
}

// Each of these four is followed by the destination.
static void print_source(Emitter *emitter, const MirInstr *instr, unsigned size) {
    print_operand(emitter, instr, x86_source(instr), size);
    print_text(emitter, ", ");
}

static void print_byte_immediate(Emitter *emitter, const MirInstr *instr) {
    print_immediate(emitter, (uint8_t)instr->immediate);
    print_text(emitter, ", ");
}

static void print_count(Emitter *emitter, const MirInstr *instr, bool is_in_cl) {
    if (is_in_cl)
        print_text(emitter, "%cl, ");
    else
        print_byte_immediate(emitter, instr);
}

static void print_any_source(Emitter *emitter, const MirInstr *instr, unsigned size) {
    if (!x86_has_immediate_source(instr)) {
        print_source(emitter, instr, size);
        return;
    }
    if (instr->address.modifier == X86_IMMEDIATE) {
        print_text(emitter, "$");
        print_anchor(emitter, instr->address, "");
    } else {
        print_immediate(emitter, x86_immediate(instr));
    }
    print_text(emitter, ", ");
}

// Prints all operands but the destination.
static void print_sources(Emitter *emitter, const MirInstr *instr, const X86InstructionInfo *info, unsigned size) {
    switch (info->form) {
    case X86_FORM_MOV:
    case X86_FORM_ALU:
    case X86_FORM_TEST:
        print_any_source(emitter, instr, size);
        break;
    case X86_FORM_EXTEND:
        print_source(emitter, instr, info->memory_size);
        break;
    case X86_FORM_SELF:
        print_register(emitter, instr->operands[0].reg, size);
        print_text(emitter, ", ");
        break;
    case X86_FORM_IMUL:
        print_immediate(emitter, x86_immediate(instr));
        print_text(emitter, ", ");
        print_source(emitter, instr, size);
        break;
    case X86_FORM_SHIFT:
        print_count(emitter, instr, x86_source(instr).role);
        break;
    case X86_FORM_BIT:
        if (x86_source(instr).role)
            print_source(emitter, instr, size);
        else
            print_byte_immediate(emitter, instr);
        break;
    case X86_FORM_SHIFT_PAIR:
        print_count(emitter, instr, !instr->immediate);
        print_source(emitter, instr, size);
        break;
    case X86_FORM_UNARY:
    case X86_FORM_SET:
    case X86_FORM_IN_OPCODE:
    case X86_FORM_PUSH:
    case X86_FORM_POP:
    case X86_FORM_MEMORY:
        break;
    default:
        print_source(emitter, instr, size);
    }
}

static const char *size_suffix(const MirInstr *instr, const X86InstructionInfo *info, unsigned size) {
    static const char suffixes[][2] = {"b", "w", "l", "q"};
    if (info->form == X86_FORM_MOV && size == 8 && x86_has_immediate_source(instr) &&
        !fits_signed(instr->immediate, 32))
        return "absq";
    if (info->form < X86_FORM_JUMP && !(info->properties & X86_HAS_CONDITION))
        return suffixes[floor_log2(size)];
    return "";
}

static void print_jump_target(Emitter *emitter, const MirInstr *instr) {
    const IrSymbol *symbol = emitter_symbol(emitter, instr->address);
    if (instr->address.kind == MIR_AT_BLOCK) {
        print_anchor(emitter, instr->address, "");
    } else if (instr->address.modifier == X86_PLT) {
        bool is_near = instr->address.offset || ir_binds_locally(emitter->writer->module, symbol);
        if (x86_address_size(emitter) == 4)
            is_near = !instr->operands[1].role;
        print_anchor(emitter, instr->address, is_near ? "" : "@PLT");
    } else {
        print_text(emitter, "*");
        print_operand(emitter, instr, instr->operands[0], x86_address_size(emitter));
    }
}

static void print_call_for_thread_local(Emitter *emitter, const MirInstr *instr) {
    static const char *const sequences[][2] = {
        {"@tlsgd", "(%rip), %rdi\n\t.short\t0x6666\n\trex64 call\t"},
        {"@tlsld", "(%rip), %rdi\n\tcall\t"},
        {"@tlsgd", "(,%ebx,1), %eax\n\tcall\t"},
        {"@tlsldm", "(%ebx), %eax\n\tcall\t"},
    };
    print_anchor(emitter, instr->address, sequences[instr->op - X86_TLS_GLOBAL][0]);
    print_text(emitter, sequences[instr->op - X86_TLS_GLOBAL][1]);
    object_print_symbol(emitter->writer, x86_thread_local_helper(emitter));
    print_text(emitter, "@PLT");
}

static void print_mmx_move(Emitter *emitter, const MirInstr *instr) {
    const char *sse = x86_register_name(instr->operands[0].reg, 8);
    if (instr->op == X86_FROM_MMX)
        buffer_format(emitter->writer->out, "%%mm%d, %%%s", (int)instr->immediate, sse);
    else
        buffer_format(emitter->writer->out, "%%%s, %%mm%d", sse, (int)instr->immediate);
}

static void print_operands(Emitter *emitter, const MirInstr *instr, const X86InstructionInfo *info, unsigned size) {
    bool has_no_operand = !instr->operands[0].role && !instr->address.kind;
    if (info->form == X86_FORM_JUMP) {
        print_jump_target(emitter, instr);
    } else if (info->form == X86_FORM_TLS) {
        print_call_for_thread_local(emitter, instr);
    } else if (info->form == X86_FORM_GOT) {
        print_text(emitter, "$_GLOBAL_OFFSET_TABLE_");
        object_print_addend(emitter->writer, instr->immediate);
        print_text(emitter, ", ");
        print_register(emitter, instr->operands[0].reg, 4);
    } else if (info->form == X86_FORM_MMX) {
        print_mmx_move(emitter, instr);
    } else if (info->form == X86_FORM_X87_STACK) {
        print_number(emitter, "%st(", instr->immediate);
        print_text(emitter, ")");
    } else if (info->form == X86_FORM_RETURN || (info->form == X86_FORM_PUSH && has_no_operand)) {
        print_immediate(emitter, instr->immediate);
    } else if (info->form == X86_FORM_RM_REG && !x86_source(instr).role) {
        print_register(emitter, instr->operands[0].reg, size);
        print_text(emitter, ", ");
        x86_print_address(emitter, instr);
    } else {
        print_sources(emitter, instr, info, size);
        print_operand(emitter, instr, instr->operands[0], size);
    }
}

// The encoder lays out one function at a time, so it shortens no jump to another. Nor must the assembler.
static bool is_jump_to_definition(const Emitter *emitter, const MirInstr *instr) {
    return x86_jumps_to_symbol(instr) && emitter_symbol(emitter, instr->address)->is_defined;
}

// The size under which the registers are named.
static unsigned printed_size(const Emitter *emitter, const MirInstr *instr, const X86InstructionInfo *info) {
    switch (info->form) {
    case X86_FORM_MOV:
        return x86_move_size(instr);
    case X86_FORM_SET:
        return 1;
    case X86_FORM_PUSH:
    case X86_FORM_POP:
        return x86_address_size(emitter);
    default:
        return x86_operand_size(instr);
    }
}

static void print_vector_instruction(Emitter *emitter, const MirInstr *instr) {
    X86VectorOperands operands = x86_vector_operands(instr);
    if (instr->flags & X86_VEX && x86_has_vex_form(instr->op))
        print_text(emitter, "v");
    print_text(emitter, x86_instructions[instr->op].mnemonic);
    print_text(emitter, operands.suffix);
    print_text(emitter, "\t");
    if (operands.has_immediate)
        print_byte_immediate(emitter, instr);
    for (unsigned i = operands.count; i-- > 0;) {
        print_operand(emitter, instr, operands.items[i].operand, operands.items[i].size);
        print_text(emitter, i ? ", " : "");
    }
}

static void print_general_instruction(Emitter *emitter, const MirInstr *instr) {
    const X86InstructionInfo *info = &x86_instructions[instr->op];
    if (info->properties & (X86_LOCKED | X86_NOTRACK))
        print_text(emitter, info->properties & X86_LOCKED ? "lock " : "notrack ");
    if (is_jump_to_definition(emitter, instr))
        print_text(emitter, "{disp32} ");
    print_text(emitter, info->mnemonic);
    if (info->properties & X86_HAS_CONDITION)
        print_text(emitter, x86_condition_names[instr->condition]);
    if (info->form != X86_FORM_FIXED) {
        unsigned size = printed_size(emitter, instr, info);
        print_text(emitter, size_suffix(instr, info, size));
        print_text(emitter, "\t");
        print_operands(emitter, instr, info, size);
    }
}

void x86_print(Emitter *emitter, const MirInstr *instr) {
    print_text(emitter, "\t");
    if (instr->op == MIR_ASM) {
        x86_print_asm(emitter, instr);
        print_text(emitter, "\n");
        return;
    }
    if (x86_instructions[instr->op].form >= X86_FORM_SSE)
        print_vector_instruction(emitter, instr);
    else
        print_general_instruction(emitter, instr);
    emitter_print_variable_name(emitter, instr->address);
    print_text(emitter, "\n");
}
