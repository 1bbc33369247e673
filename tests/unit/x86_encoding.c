// Checks every row of the x86 instruction table against `as`, in both modes, with every kind of operand, and
// branch relaxation on random jumps and padding.
#include "_encoding.h"
#include "target/x86/write.h"

enum { ROUNDS = 40, JUMPING_FUNCTIONS = 300, MAX_BLOCKS = 60 };

// The operands that each form takes, as in the table's header: r, x, m; i is an immediate, b one of a byte, c the
// register cl, t a target to jump to, s a thread-local symbol, and f the number of an x87 register.
static const char *const shapes[][6] = {
    [X86_FORM_FIXED] = {""},
    [X86_FORM_MOV] = {"rr", "rm", "mr", "ri", "mi", "ra"},
    [X86_FORM_LEA] = {"rm"},
    [X86_FORM_EXTEND] = {"rr", "rm"},
    [X86_FORM_ALU] = {"rr", "rm", "mr", "ri", "mi"},
    [X86_FORM_TEST] = {"rr", "rm", "mr", "ri", "mi"},
    [X86_FORM_SELF] = {"r"},
    [X86_FORM_UNARY] = {"r", "m"},
    [X86_FORM_REG_RM] = {"rr", "rm"},
    [X86_FORM_RM_REG] = {"rr", "rm", "mr"},
    [X86_FORM_IMUL] = {"rri", "rmi"},
    [X86_FORM_SHIFT] = {"rb", "mb", "rc", "mc"},
    [X86_FORM_SHIFT_PAIR] = {"rrb", "mrb", "rr", "mr"},
    [X86_FORM_BIT] = {"rr", "rb", "mb"},
    [X86_FORM_SET] = {"r", "m"},
    [X86_FORM_IN_OPCODE] = {"r"},
    [X86_FORM_PUSH] = {"r", "m", "i"},
    [X86_FORM_POP] = {"r", "m"},
    [X86_FORM_JUMP] = {"t", "r", "m"},
    [X86_FORM_RETURN] = {"b"},
    [X86_FORM_TLS] = {"s"},
    [X86_FORM_GOT] = {"rb"},
    [X86_FORM_MMX] = {"xf"},
    [X86_FORM_MEMORY] = {"m"},
    [X86_FORM_X87_STACK] = {"f"},
    [X86_FORM_SSE] = {"xx", "xm"},
    [X86_FORM_SSE_IMMEDIATE] = {"xxb", "xmb"},
    [X86_FORM_SSE_MOVE] = {"xx", "xm", "mx"},
    [X86_FORM_SSE_TRANSFER] = {"xr", "xm", "rx", "mx"},
    [X86_FORM_SSE_SHIFT] = {"xb"},
    [X86_FORM_SSE_FROM_INT] = {"xr", "xm"},
    [X86_FORM_SSE_TO_INT] = {"rx", "rm"},
    [X86_FORM_SSE_INSERT] = {"xrb", "xmb"},
    [X86_FORM_SSE_EXTRACT] = {"rxb"},
    [X86_FORM_SSE_SELF] = {"x"},
    [X86_FORM_SSE_LANE] = {"rxb", "mxb"},
    [X86_FORM_SSE_PART] = {"xxb", "mxb"},
    [X86_FORM_SSE_STORE] = {"mx"},
    [X86_FORM_VEX_STORE] = {"mxx"},
    [X86_FORM_VEX_BLEND] = {"xxxx", "xxxm"},
    [X86_FORM_VEX_FUSED] = {"xxx", "xxm"},
    [X86_FORM_VEX_GATHER] = {"xxm"},
    [X86_FORM_CRC] = {"rr", "rm"},
    [X86_FORM_BMI] = {"rr", "rm"},
    [X86_FORM_BMI_COUNTED] = {"rr", "rm"},
    [X86_FORM_BMI_UNARY] = {"rr", "rm"},
    [X86_FORM_BMI_ROTATE] = {"rrb", "rmb"},
};

static unsigned word_size(const Test *test) {
    return test->writer->format->pointer_size;
}

// Of each kind.
static unsigned register_count(const Test *test) {
    return 2 * word_size(test);
}

static int64_t random_number(Test *test, unsigned bits) {
    static const int64_t edges[] = {0, 1, -1, 127, 128, -128, -129, 255, INT32_MAX, INT32_MIN, UINT32_MAX};
    uint64_t number = below(test, 2) ? (uint64_t)edges[below(test, COUNT_OF(edges))] : random_word(test);
    return sign_extend(number, bits);
}

static bool takes_modifier(const MirInstr *instr, X86Modifier modifier) {
    if (modifier == X86_GOT_TPOFF)
        return instr->op == X86_MOV || instr->op == X86_ADD;
    if (modifier == X86_TPOFF || modifier == X86_DTPOFF)
        return instr->op != X86_LEA || instr->size == 8;
    if (modifier == X86_FS || modifier == X86_FS_TPOFF)
        return instr->op != X86_LEA && instr->op != X86_JMP_NOTRACK;
    return modifier != X86_PLT && modifier != X86_IMMEDIATE;
}

static void set_address(Test *test, MirInstr *instr) {
    X86Modifier modifier = below(test, 3) ? X86_PLAIN : below(test, X86_MODIFIER_COUNT);
    if (!takes_modifier(instr, modifier) || (modifier == X86_GOT_OFFSET && word_size(test) == 8))
        modifier = X86_PLAIN;
    if (modifier == X86_GOT || modifier == X86_GOT_TPOFF) {
        instr->address = at_symbol(modifier == X86_GOT ? test->external : test->thread_local, modifier, 0);
        if (word_size(test) == 4 && (modifier == X86_GOT || below(test, 2)))
            instr->operands[MIR_BASE] = mir_use(below(test, 4));
        return;
    }
    if (modifier == X86_GOT_OFFSET)
        instr->address = at_symbol(test->latest, modifier, (int32_t)below(test, 9));
    else if (modifier != X86_PLAIN && modifier != X86_FS)
        instr->address = at_symbol(test->thread_local, modifier, (int32_t)below(test, 9));
    else if (modifier == X86_PLAIN && below(test, 4) == 0)
        instr->address = at_symbol(test->external, modifier, (int32_t)below(test, 9) - 4);
    else
        instr->address = (MirAddress){(int32_t)random_number(test, 32), 0, MIR_AT_REGISTERS, modifier};
    if (below(test, 4))
        instr->operands[MIR_BASE] = mir_use(below(test, register_count(test)));
    Reg index = below(test, 2 * register_count(test));
    if (index < register_count(test) && index != X86_RSP)
        instr->operands[MIR_INDEX] = mir_use(index);
    instr->scale = (uint8_t)(1 << below(test, 4));
}

static unsigned smallest_size(const X86InstructionInfo *info) {
    switch (info->form) {
    case X86_FORM_EXTEND:
        return 2u * info->memory_size;
    case X86_FORM_LEA:
    case X86_FORM_REG_RM:
    case X86_FORM_IMUL:
    case X86_FORM_SHIFT_PAIR:
    case X86_FORM_BIT:
        return 2;
    case X86_FORM_CRC:
        return 1;
    default:
        return info->form > X86_FORM_SET ? 4 : 1;
    }
}

static bool is_allowed(X86Opcode opcode, const char *shape) {
    const X86InstructionInfo *info = &x86_instructions[opcode];
    const char *memory = strchr(shape, 'm');
    if (!memory)
        return !(info->properties & X86_NEEDS_MEMORY) && (opcode != X86_JCC || *shape == 't') &&
               (opcode != X86_JMP_NOTRACK || *shape != 't');
    if (info->form == X86_FORM_LEA || info->form == X86_FORM_TEST || info->form == X86_FORM_RM_REG ||
        info->form == X86_FORM_BIT || (info->form >= X86_FORM_VEX_STORE && info->form <= X86_FORM_VEX_GATHER))
        return true;
    if (info->properties & X86_LOCKED)
        return memory == shape;
    return x86_accepts_memory(opcode, (unsigned)(memory - shape));
}

static bool is_one_of(X86Opcode opcode, const X86Opcode *list) {
    while (*list && *list != opcode)
        list++;
    return *list;
}

static bool takes_whole_registers(X86Opcode opcode) {
    static const X86Opcode halves_only[] = {
        X86_MOVQ,   X86_MOVLPS,          X86_MOVHPS,    X86_MOVHPS_STORE, X86_DPPD,      X86_PHMINPOSUW,
        X86_AESIMC, X86_AESKEYGENASSIST, X86_PCMPESTRM, X86_PCMPESTRI,    X86_PCMPISTRM, X86_PCMPISTRI,
        0};
    const X86InstructionInfo *info = &x86_instructions[opcode];
    const char *end = strchr(info->mnemonic, 0);
    bool is_scalar = (end[-2] == 's' && (end[-1] == 's' || end[-1] == 'd') && *info->mnemonic != 'p') ||
                     (info->form >= X86_FORM_SSE_INSERT && info->form <= X86_FORM_SSE_LANE);
    if (info->form == X86_FORM_SSE_TO_INT)
        return !info->memory_size;
    if (info->form == X86_FORM_SSE_SHIFT || info->form == X86_FORM_SSE_SELF || opcode == X86_VBROADCASTSS)
        return true;
    return x86_has_vex_form(opcode) && info->memory_size && !is_scalar && !is_one_of(opcode, halves_only);
}

// A gather's three vector registers must differ.
static void set_gather_registers(Test *test, MirInstr *instr) {
    unsigned first = below(test, register_count(test));
    instr->operands[0] = instr->operands[1] = mir_use(X86_XMM0 + first);
    instr->operands[2] = mir_use(X86_XMM0 + (first + 1 + below(test, 3)) % register_count(test));
    instr->operands[MIR_INDEX] = mir_use(X86_XMM0 + (first + 4 + below(test, 4)) % register_count(test));
    instr->address = (MirAddress){.offset = instr->address.offset, .kind = MIR_AT_REGISTERS};
}

static void use_vex(Test *test, MirInstr *instr) {
    static const X86Opcode whole_only[] = {X86_VBROADCASTSD,
                                           X86_VBROADCASTF128,
                                           X86_VINSERTF128,
                                           X86_VINSERTI128,
                                           X86_VEXTRACTF128,
                                           X86_VEXTRACTI128,
                                           X86_VPERM2F128,
                                           X86_VPERM2I128,
                                           X86_VPERMQ,
                                           X86_VPERMPD,
                                           X86_VPERMD,
                                           X86_VPERMPS,
                                           0};
    X86Form form = x86_instructions[instr->op].form;
    instr->flags |= X86_VEX;
    if (is_one_of(instr->op, whole_only) || (takes_whole_registers(instr->op) && below(test, 2)))
        instr->size = 32;
    if (form == X86_FORM_VEX_GATHER) {
        set_gather_registers(test, instr);
    } else if (x86_updates(instr->op)) {
        if (form == X86_FORM_VEX_FUSED && !instr->address.kind)
            instr->operands[3] = instr->operands[2];
        instr->operands[2] = instr->operands[1];
        instr->operands[1] = mir_use((instr->operands[0].reg & X86_XMM0) + below(test, register_count(test)));
    }
}

// Whether i386 has the instruction with these sizes and registers.
static bool fits_i386(const MirInstr *instr) {
    const X86InstructionInfo *info = &x86_instructions[instr->op];
    bool takes_bytes =
        instr->size == 1 || info->form == X86_FORM_SET || (info->form == X86_FORM_EXTEND && info->memory_size == 1);
    return !(takes_bytes && (instr->operands[0].reg | instr->operands[1].reg) & ~3u);
}

static void add_instruction(Test *test, X86Opcode opcode, const char *shape) {
    const X86InstructionInfo *info = &x86_instructions[opcode];
    MirInstr instr = {.op = opcode, .condition = (uint8_t)below(test, X86_CONDITION_COUNT)};
    unsigned size = 1u << below(test, floor_log2(word_size(test)) + 1);
    instr.size = (uint8_t)MAX(size, smallest_size(info));
    for (unsigned i = 0; shape[i]; i++) {
        if (shape[i] == 'r' || shape[i] == 'x')
            instr.operands[i] = mir_use(below(test, register_count(test)) + (shape[i] == 'x' ? X86_XMM0 : 0));
        else if (shape[i] == 'c')
            instr.operands[i] = mir_use(1);
        else if (shape[i] == 'm')
            set_address(test, &instr);
        else if (shape[i] == 'i')
            instr.immediate = random_number(test, opcode == X86_MOV && *shape == 'r' ? 8 * word_size(test) : 32);
        else if (shape[i] == 'b' || shape[i] == 'f')
            instr.immediate = 1 + below(test, 7);
        else if (shape[i] == 't')
            instr.address = at_symbol(below(test, 2) ? test->external : test->latest, X86_PLT, 0);
        else if (shape[i] == 's')
            instr.address = at_symbol(test->thread_local, X86_PLAIN, 0);
        else
            instr.address = at_symbol(test->external, X86_IMMEDIATE, 8);
    }
    if (info->properties & X86_VEX_ONLY || (x86_has_vex_form(opcode) && below(test, 2)))
        use_vex(test, &instr);
    if (instr.address.modifier == X86_IMMEDIATE)
        instr.size = (uint8_t)word_size(test);
    if (word_size(test) == 4 && !fits_i386(&instr))
        return;
    if (opcode != X86_XCHG || instr.operands[0].reg != instr.operands[1].reg)
        *mir_emit(&test->function) = instr;
}

static void write_row(Test *test, X86Opcode opcode) {
    const char *const *list = shapes[x86_instructions[opcode].form];
    begin_function(test, 1);
    for (unsigned i = 0; i < COUNT_OF(shapes[0]) && list[i]; i++)
        for (unsigned round = 0; round < (*list[i] ? ROUNDS : 1) && is_allowed(opcode, list[i]); round++)
            add_instruction(test, opcode, list[i]);
    mir_close_block(&test->function, mir_block(&test->function, ENTRY_BLOCK));
    if (mir_block(&test->function, ENTRY_BLOCK)->count == 0)
        internal_error(&test->context, "no operands suit %s", x86_instructions[opcode].mnemonic);
    x86_write_function(test->writer, &test->function);
}

static void write_jumps(Test *test) {
    MirFunction *function = &test->function;
    uint32_t count = 1 + below(test, MAX_BLOCKS);
    begin_function(test, count);
    for (Block block = ENTRY_BLOCK; block <= count; block++) {
        for (unsigned filling = below(test, 8); filling > 0; filling--)
            *mir_emit(function) = (MirInstr){.op = below(test, 2) ? X86_MFENCE : X86_NOP};
        Block target = block + below(test, 32);
        target = target <= 16 ? ENTRY_BLOCK : MIN(target - 16, count);
        *mir_emit(function) =
            (MirInstr){.op = below(test, 4) ? X86_JCC : X86_JMP, .address = {.anchor = target, .kind = MIR_AT_BLOCK}};
        if (below(test, 8) == 0)
            *mir_emit(function) =
                (MirInstr){.op = MIR_CFI_DEF_CFA, .operands = {mir_use(X86_RSP)}, .immediate = 8 * block};
        mir_close_block(function, mir_block(function, block));
        mir_block(function, block)->alignment_log2 = below(test, 8) ? 0 : 4;
    }
    x86_write_function(test->writer, function);
}

static void write_functions(Test *test) {
    for (X86Opcode opcode = X86_BEFORE_FIRST + 1; opcode < X86_OPCODE_COUNT; opcode++)
        if (!(x86_instructions[opcode].properties & (word_size(test) == 8 ? X86_ONLY_32 : X86_ONLY_64)))
            write_row(test, opcode);
    for (unsigned i = 0; i < JUMPING_FUNCTIONS; i++)
        write_jumps(test);
}

int main(void) {
    return compare_with_assembler("x86_64-linux-gnu", &x86_64_object_format, NULL, write_functions) |
           compare_with_assembler("i686-linux-gnu", &i386_object_format, NULL, write_functions);
}
