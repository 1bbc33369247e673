// The x86 encoder. An instruction is
//
//     prefixes, REX, opcode, ModRM, SIB, displacement, immediate
//
// where ModRM names a register (or holds a digit that extends the opcode) and a register or memory operand.
// i386 has no REX, and no address relative to the instruction.
// A VEX prefix stands for the mandatory prefix, REX and the opcode's escape bytes, and names one more register.
// Where several encodings would do, this takes the one that GNU as takes.
#include <elf.h>

#include "target/x86/vector_operands.h"
#include "target/x86/write.h"

// An operand is a register's number or MEMORY. The byte registers spl to dil exist only under a REX prefix, so they
// carry its constant bits.
enum { REX = 0x40, REX_W = REX | 8, MEMORY = 0x80, ACCUMULATOR = 0 };

// In ModRM and SIB, the numbers of rsp and rbp have other meanings.
enum { HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
enum { NO_DISPLACEMENT = 0x00, DISPLACEMENT_8 = 0x40, DISPLACEMENT_32 = 0x80, DIRECT = 0xc0 };
enum { OPERAND_SIZE_PREFIX = 0x66, LOCK_PREFIX = 0xf0, NOTRACK_PREFIX = 0x3e, ESCAPE = 0x0f };
enum { FS_PREFIX = 0x64, GS_PREFIX = 0x65 };

// The longest sequence, and the eight bytes that add_integer may touch behind it.
enum { MAX_CODE_SIZE = 24 };
// The kind of a jump is its condition, or this.
enum { ALWAYS = X86_CONDITION_COUNT };

typedef struct {
    Emitter *emitter;
    const MirInstr *instr;
    const X86InstructionInfo *info;
    uint8_t *next;
} Encoder;

// What a form decides. `size` is the integer operand size, which may call for a prefix; any other instruction has 4.
typedef struct {
    uint32_t opcode;
    unsigned size;
    unsigned reg, rm;
    unsigned immediate_size;
} Encoding;

static inline bool is_32_bit(const Encoder *encoder) {
    return x86_address_size(encoder->emitter) == 4;
}

static inline void add_byte(Encoder *encoder, unsigned byte) {
    *encoder->next++ = (uint8_t)byte;
}

static inline void add_integer(Encoder *encoder, int64_t value, unsigned size) {
    memcpy(encoder->next, &value, sizeof value);
    encoder->next += size;
}

static inline void add_opcode(Encoder *encoder, uint32_t opcode) {
    for (unsigned shift = floor_log2(opcode | 1) & ~7u; shift; shift -= 8)
        add_byte(encoder, opcode >> shift);
    add_byte(encoder, opcode);
}

// Leaves four bytes for the linker, or for the layout of the function, to fill in.
static void add_reference(Encoder *encoder, const IrSymbol *symbol, int32_t addend, unsigned type) {
    Code *code = &encoder->emitter->writer->code;
    CodeReference reference = {
        .position = {(uint32_t)(encoder->next - (uint8_t *)code->bytes.bytes), code->gaps.count},
        .symbol = symbol,
        .label = block_label(encoder->instr->address.anchor),
        .addend = addend,
        .type = (uint16_t)type,
        .kind = REFER_BY_SYMBOL,
    };
    const ObjectFormat *format = encoder->emitter->writer->format;
    if (type == format->relative32 || type == format->call)
        reference.kind = x86_jumps_to_symbol(encoder->instr) ? REFER_BY_JUMP : REFER_RELATIVE;
    else if (type == format->absolute32 || (type == R_X86_64_32S && !is_32_bit(encoder)))
        reference.kind = REFER_ABSOLUTE;
    else if (type == R_386_GOTOFF && is_32_bit(encoder))
        reference.kind = REFER_FROM_GOT;
    VEC_PUSH(code->arena, code->references, reference);
    add_integer(encoder, 0, 4);
}

static void add_anchor(Encoder *encoder, int32_t adjustment, unsigned type) {
    MirAddress address = encoder->instr->address;
    add_reference(encoder, emitter_symbol(encoder->emitter, address), address.offset + adjustment, type);
}

// The linker can rewrite some instructions so that they need no entry in the GOT.
static unsigned got_relocation(const Encoder *encoder, Encoding encoding) {
    X86Form form = encoder->info->form;
    bool is_load = (form == X86_FORM_MOV || form == X86_FORM_ALU) && encoder->instr->operands[0].role;
    bool is_test = form == X86_FORM_TEST && !encoding.immediate_size;
    bool may_relax = encoding.size >= 4 && (is_load || is_test || form == X86_FORM_JUMP);
    if (is_32_bit(encoder))
        return may_relax ? R_386_GOT32X : R_386_GOT32;
    if (!may_relax)
        return R_X86_64_GOTPCREL;
    return encoding.size == 8 || encoding.reg & 8 ? R_X86_64_REX_GOTPCRELX : R_X86_64_GOTPCRELX;
}

static unsigned i386_relocation(const Encoder *encoder, Encoding encoding) {
    switch (encoder->instr->address.modifier) {
    case X86_GOT:
        return got_relocation(encoder, encoding);
    case X86_GOT_OFFSET:
        return R_386_GOTOFF;
    case X86_GOT_TPOFF:
        return encoder->instr->operands[MIR_BASE].role ? R_386_TLS_GOTIE : R_386_TLS_IE;
    case X86_TPOFF:
    case X86_FS_TPOFF:
        return R_386_TLS_LE;
    case X86_DTPOFF:
        return R_386_TLS_LDO_32;
    default:
        return R_386_32;
    }
}

static void add_symbolic_displacement(Encoder *encoder, Encoding encoding) {
    if (is_32_bit(encoder)) {
        add_anchor(encoder, 0, i386_relocation(encoder, encoding));
        return;
    }
    // rip is the address of the next instruction.
    int32_t to_end = -4 - (int32_t)encoding.immediate_size;
    bool is_truncated = encoder->instr->op == X86_LEA && encoding.size < 8;
    switch (encoder->instr->address.modifier) {
    case X86_GOT:
        add_anchor(encoder, to_end, got_relocation(encoder, encoding));
        break;
    case X86_GOT_TPOFF:
        add_anchor(encoder, to_end, R_X86_64_GOTTPOFF);
        break;
    case X86_TPOFF:
    case X86_FS_TPOFF:
        add_anchor(encoder, 0, R_X86_64_TPOFF32);
        break;
    case X86_DTPOFF:
        add_anchor(encoder, 0, R_X86_64_DTPOFF32);
        break;
    default:
        if (x86_is_rip_relative(encoder->emitter, encoder->instr))
            add_anchor(encoder, to_end, R_X86_64_PC32);
        else
            add_anchor(encoder, 0, is_truncated ? R_X86_64_32 : R_X86_64_32S);
    }
}

static inline void add_memory_operand(Encoder *encoder, Encoding encoding) {
    const MirInstr *instr = encoder->instr;
    MirOperand base = instr->operands[MIR_BASE];
    MirOperand index = instr->operands[MIR_INDEX];
    int32_t offset = instr->address.offset;
    bool is_symbolic = instr->address.kind != MIR_AT_REGISTERS;
    unsigned base_bits = base.role ? base.reg & 7 : NO_BASE;
    unsigned mode = DISPLACEMENT_32;
    if (!base.role || (!is_symbolic && offset == 0 && base_bits != NO_BASE))
        mode = NO_DISPLACEMENT;
    else if (!is_symbolic && offset == (int8_t)offset)
        mode = DISPLACEMENT_8;

    // What means an absolute address on i386 is relative to rip on x86-64, which has a longer way to say the former.
    bool has_sib = index.role || (base.role ? base_bits == HAS_SIB
                                            : !is_32_bit(encoder) && !x86_is_rip_relative(encoder->emitter, instr));
    add_byte(encoder, mode | (encoding.reg & 7) << 3 | (has_sib ? HAS_SIB : base_bits));
    if (index.role)
        add_byte(encoder, floor_log2(instr->scale | 1u) << 6 | (index.reg & 7u) << 3 | base_bits);
    else if (has_sib)
        add_byte(encoder, NO_INDEX << 3 | base_bits);

    if (is_symbolic)
        add_symbolic_displacement(encoder, encoding);
    else
        add_integer(encoder, offset, mode == DISPLACEMENT_32 || !base.role ? 4 : mode == DISPLACEMENT_8);
}

static inline unsigned rex_bit(MirOperand operand, unsigned bit) {
    return operand.role && operand.reg & 8 ? bit : 0;
}

static inline void add_segment(Encoder *encoder) {
    if (UNLIKELY(x86_uses_fs(encoder->instr->address)))
        add_byte(encoder, is_32_bit(encoder) ? GS_PREFIX : FS_PREFIX);
}

// All that comes before the opcode, and that.
static inline void add_head(Encoder *encoder, Encoding encoding) {
    const MirInstr *instr = encoder->instr;
    unsigned rex = (encoding.size == 8 ? REX_W : 0) | (encoding.reg & 8) >> 1 | (encoding.rm & 8) >> 3 |
                   ((encoding.reg | encoding.rm) & REX);
    if (encoding.rm == MEMORY) {
        rex |= rex_bit(instr->operands[MIR_BASE], 1) | rex_bit(instr->operands[MIR_INDEX], 2);
        add_segment(encoder);
    }
    if (UNLIKELY(encoding.size == 2))
        add_byte(encoder, OPERAND_SIZE_PREFIX);
    if (UNLIKELY(encoder->info->properties & (X86_LOCKED | X86_NOTRACK)))
        add_byte(encoder, encoder->info->properties & X86_LOCKED ? LOCK_PREFIX : NOTRACK_PREFIX);
    uint32_t opcode = encoding.opcode;
    if (opcode > UINT16_MAX && opcode >> 16 != ESCAPE) {
        unsigned shift = floor_log2(opcode) & ~7u;
        add_byte(encoder, opcode >> shift);
        opcode &= (1u << shift) - 1;
    }
    if (rex)
        add_byte(encoder, REX | rex);
    add_opcode(encoder, opcode);
}

// For an encoding that has no ModRM byte; `rm` is added to the opcode.
static void add_short_form(Encoder *encoder, Encoding encoding) {
    encoding.opcode += encoding.rm & 7;
    add_head(encoder, encoding);
    add_integer(encoder, encoder->instr->immediate, encoding.immediate_size);
}

static inline void add_modrm(Encoder *encoder, Encoding encoding) {
    if (encoding.rm == MEMORY)
        add_memory_operand(encoder, encoding);
    else
        add_byte(encoder, DIRECT | (encoding.reg & 7) << 3 | (encoding.rm & 7));
}

static inline void add_modrm_form(Encoder *encoder, Encoding encoding) {
    add_head(encoder, encoding);
    add_modrm(encoder, encoding);
    add_integer(encoder, encoder->instr->immediate, encoding.immediate_size);
}

// The bits that extend register numbers are stored inverted, as is the extra register.
static void add_vex_head(Encoder *encoder, Encoding encoding, unsigned extra, bool is_long) {
    const MirInstr *instr = encoder->instr;
    unsigned escape = encoding.opcode >> 8 & 0xff;
    unsigned map = escape == ESCAPE ? 1 : escape == 0x38 ? 2 : 3;
    unsigned prefix = encoding.opcode >> (map == 1 ? 16 : 24);
    unsigned rex = (encoding.reg & 8) >> 1 | (encoding.rm & 8) >> 3;
    if (encoding.rm == MEMORY) {
        rex |= rex_bit(instr->operands[MIR_BASE], 1) | rex_bit(instr->operands[MIR_INDEX], 2);
        add_segment(encoder);
    }
    unsigned last = (~extra & 15) << 3 | is_long << 2 | (!prefix ? 0 : prefix == 0x66 ? 1 : prefix == 0xf3 ? 2 : 3);
    if (map == 1 && !(rex & 3) && encoding.size != 8) {
        add_byte(encoder, 0xc5);
        add_byte(encoder, (~rex & 4) << 5 | last);
    } else {
        add_byte(encoder, 0xc4);
        add_byte(encoder, (~rex & 7) << 5 | map);
        add_byte(encoder, (encoding.size == 8) << 7 | last);
    }
    add_byte(encoder, encoding.opcode);
}

static inline unsigned operand_bits(MirOperand operand, unsigned size) {
    if (!operand.role)
        return MEMORY;
    return size == 1 && operand.reg >= 4 ? operand.reg | REX : operand.reg;
}

static inline unsigned destination(const MirInstr *instr, unsigned size) {
    return operand_bits(instr->operands[0], size);
}

static inline unsigned source(const MirInstr *instr, unsigned size) {
    return operand_bits(x86_source(instr), size);
}

// Most opcodes for bytes are followed by the one for all larger sizes.
static inline uint32_t sized(uint32_t opcode, unsigned size) {
    return opcode + (size > 1);
}

// `opcode` updates the register or memory operand, and `opcode + direction` the register.
static inline Encoding two_way(const MirInstr *instr, uint32_t opcode, unsigned direction) {
    unsigned size = instr->size;
    if (x86_source(instr).role)
        return (Encoding){sized(opcode, size), size, source(instr, size), destination(instr, size), 0};
    return (Encoding){sized(opcode + direction, size), size, destination(instr, size), MEMORY, 0};
}

static inline bool has_byte_immediate(const MirInstr *instr) {
    return fits_signed(x86_immediate(instr), 8);
}

static void move_constant(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    unsigned size = x86_move_size(instr);
    unsigned target = destination(instr, size);
    if (instr->address.modifier == X86_IMMEDIATE) {
        add_short_form(encoder, (Encoding){0xb8, 4, 0, target, 0});
        add_anchor(encoder, 0, encoder->emitter->writer->format->absolute32);
    } else if (target == MEMORY || (size == 8 && fits_signed(instr->immediate, 32))) {
        add_modrm_form(encoder, (Encoding){sized(0xc6, size), size, 0, target, MIN(size, 4)});
    } else {
        add_short_form(encoder, (Encoding){size == 1 ? 0xb0 : 0xb8, size, 0, target, size});
    }
}

static void compute_with_immediate(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    const X86InstructionInfo *info = encoder->info;
    bool is_test = info->form == X86_FORM_TEST;
    unsigned size = instr->size;
    Encoding encoding = {sized(is_test ? 0xf6 : 0x80, size), size, info->extra, destination(instr, size), MIN(size, 4)};
    if (!is_test && size > 1 && has_byte_immediate(instr)) {
        encoding.opcode = 0x83;
        encoding.immediate_size = 1;
    } else if (encoding.rm == ACCUMULATOR) {
        encoding.opcode = sized(is_test ? 0xa8 : info->opcode + 4, size);
        add_short_form(encoder, encoding);
        return;
    }
    add_modrm_form(encoder, encoding);
}

static Encoding shift(const MirInstr *instr, const X86InstructionInfo *info) {
    bool is_counted = !x86_source(instr).role && instr->immediate != 1;
    uint32_t opcode = is_counted ? info->opcode : x86_source(instr).role ? 0xd2 : 0xd0;
    return (Encoding){sized(opcode, instr->size), instr->size, info->extra, destination(instr, instr->size),
                      is_counted};
}

static void encode_vector(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    X86VectorOperands operands = x86_vector_operands(instr);
    unsigned fields[X86_FIELD_COUNT] = {[X86_IN_REG] = encoder->info->extra};
    for (const X86FieldOperand *item = operands.items; item < operands.items + operands.count; item++)
        fields[item->field] = operand_bits(item->operand, item->size);
    bool has_mask = encoder->info->form == X86_FORM_VEX_BLEND;
    Encoding encoding = {operands.opcode, operands.size, fields[X86_IN_REG], fields[X86_IN_RM],
                         operands.has_immediate || has_mask};
    if (instr->flags & X86_VEX)
        add_vex_head(encoder, encoding, fields[X86_IN_VEX], instr->size == 32);
    else
        add_head(encoder, encoding);
    add_modrm(encoder, encoding);
    add_integer(encoder, has_mask ? fields[X86_IN_IMMEDIATE] << 4 : instr->immediate, encoding.immediate_size);
}

// The forms that always have a ModRM byte.
static inline Encoding choose_encoding(const MirInstr *instr, const X86InstructionInfo *info) {
    unsigned size = x86_operand_size(instr);
    uint32_t opcode = info->opcode + (info->properties & X86_HAS_CONDITION ? instr->condition : 0);
    unsigned first = destination(instr, size);
    unsigned second = source(instr, size);
    switch (info->form) {
    case X86_FORM_EXTEND:
        return (Encoding){opcode, size, first, source(instr, info->memory_size), 0};
    case X86_FORM_SELF:
        return (Encoding){opcode, size, first, first, 0};
    case X86_FORM_UNARY:
        return (Encoding){sized(opcode, size), size, info->extra, first, 0};
    case X86_FORM_RM_REG:
        return two_way(instr, opcode, 0);
    case X86_FORM_IMUL:
        return has_byte_immediate(instr) ? (Encoding){opcode + 2, size, first, second, 1}
                                         : (Encoding){opcode, size, first, second, MIN(size, 4)};
    case X86_FORM_SHIFT:
        return shift(instr, info);
    case X86_FORM_SHIFT_PAIR:
        return (Encoding){opcode + !instr->immediate, size, second, first, instr->immediate != 0};
    case X86_FORM_BIT:
        return second == MEMORY ? (Encoding){0x0fba, size, info->extra, first, 1}
                                : (Encoding){opcode, size, second, first, 0};
    case X86_FORM_SET:
    case X86_FORM_MEMORY:
        return (Encoding){opcode, size, info->extra, destination(instr, 1), 0};
    default:
        return (Encoding){opcode, size, first, second, 0};
    }
}

static void push_or_pop(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    const X86InstructionInfo *info = encoder->info;
    if (instr->operands[0].role)
        add_short_form(encoder, (Encoding){info->opcode, 4, 0, destination(instr, 8), 0});
    else if (instr->address.kind)
        add_modrm_form(encoder, (Encoding){info->form == X86_FORM_PUSH ? 0xff : 0x8f, 4, info->extra, MEMORY, 0});
    else if (fits_signed(instr->immediate, 8))
        add_short_form(encoder, (Encoding){0x6a, 4, 0, 0, 1});
    else
        add_short_form(encoder, (Encoding){0x68, 4, 0, 0, 4});
}

static void jump(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    const X86InstructionInfo *info = encoder->info;
    bool has_condition = info->properties & X86_HAS_CONDITION;
    if (instr->address.kind == MIR_AT_BLOCK) {
        code_add_jump(&encoder->emitter->writer->code, block_label(instr->address.anchor),
                      has_condition ? instr->condition : ALWAYS, has_condition ? 6 : 5);
    } else if (instr->address.modifier == X86_PLT) {
        add_opcode(encoder, info->opcode + (has_condition ? instr->condition : 0));
        bool is_plain = is_32_bit(encoder) ? !instr->operands[1].role : instr->address.offset;
        const ObjectFormat *format = encoder->emitter->writer->format;
        add_anchor(encoder, -4, is_plain ? format->relative32 : format->call);
    } else {
        add_modrm_form(encoder, (Encoding){0xff, 4, info->extra, destination(instr, 8), 0});
    }
}

// The general sequence is padded with prefixes, to leave the linker room for what it may put there instead.
static void call_for_thread_local(Encoder *encoder) {
    bool is_general = encoder->instr->op == X86_TLS_GLOBAL;
    add_opcode(encoder, encoder->info->opcode);
    if (is_32_bit(encoder))
        add_anchor(encoder, 0, encoder->instr->op == X86_TLS_GLOBAL_32 ? R_386_TLS_GD : R_386_TLS_LDM);
    else
        add_anchor(encoder, -4, is_general ? R_X86_64_TLSGD : R_X86_64_TLSLD);
    add_opcode(encoder, is_general ? 0x666648e8 : 0xe8);
    add_reference(encoder, x86_thread_local_helper(encoder->emitter), -4, encoder->emitter->writer->format->call);
}

// The linker counts from the relocated bytes.
static void add_table_distance(Encoder *encoder) {
    const uint8_t *start = encoder->next;
    unsigned reg = destination(encoder->instr, 4);
    if (reg == ACCUMULATOR)
        add_short_form(encoder, (Encoding){0x05, 4, 0, 0, 0});
    else
        add_modrm_form(encoder, (Encoding){encoder->info->opcode, 4, 0, reg, 0});
    const IrSymbol *table = ir_runtime_function(encoder->emitter->writer->module, "_GLOBAL_OFFSET_TABLE_");
    add_reference(encoder, table, (int32_t)(encoder->instr->immediate + (encoder->next - start)), R_386_GOTPC);
}

static void move_with_mmx(Encoder *encoder) {
    unsigned sse = destination(encoder->instr, 8) & 15;
    unsigned mmx = (unsigned)encoder->instr->immediate;
    bool takes = encoder->instr->op == X86_FROM_MMX;
    add_modrm_form(encoder, (Encoding){encoder->info->opcode, 4, takes ? sse : mmx, takes ? mmx : sse, 0});
}

// i386 has shorter encodings for stepping a register, and for moving the accumulator to or from an absolute address.
static bool encode_briefly_for_i386(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    if ((instr->op == X86_INC || instr->op == X86_DEC) && instr->operands[0].role && instr->size > 1) {
        add_short_form(encoder,
                       (Encoding){instr->op == X86_INC ? 0x40 : 0x48, instr->size, 0, destination(instr, 4), 0});
        return true;
    }
    bool stores = !instr->operands[0].role;
    if (instr->op != X86_MOV || !instr->address.kind || instr->operands[MIR_BASE].role ||
        instr->operands[MIR_INDEX].role || x86_has_immediate_source(instr) ||
        instr->operands[stores].reg != ACCUMULATOR)
        return false;
    Encoding encoding = {sized(stores ? 0xa2 : 0xa0, instr->size), instr->size, 0, MEMORY, 0};
    add_head(encoder, encoding);
    if (instr->address.kind == MIR_AT_REGISTERS)
        add_integer(encoder, instr->address.offset, 4);
    else
        add_symbolic_displacement(encoder, encoding);
    return true;
}

// An exchange with the accumulator has an encoding of one byte.
static bool exchange_briefly(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    unsigned first = destination(instr, 4);
    unsigned second = source(instr, 4);
    if (instr->address.kind || instr->size == 1 || (first == ACCUMULATOR) == (second == ACCUMULATOR))
        return false;
    add_short_form(encoder, (Encoding){0x90, instr->size, 0, first | second, 0});
    return true;
}

static inline void encode(Encoder *encoder) {
    const MirInstr *instr = encoder->instr;
    const X86InstructionInfo *info = encoder->info;
    switch (info->form) {
    case X86_FORM_MOV:
    case X86_FORM_ALU:
    case X86_FORM_TEST:
        if (!x86_has_immediate_source(instr))
            add_modrm_form(encoder, two_way(instr, info->opcode, info->form == X86_FORM_TEST ? 0 : 2));
        else if (info->form == X86_FORM_MOV)
            move_constant(encoder);
        else
            compute_with_immediate(encoder);
        break;
    case X86_FORM_JUMP:
        jump(encoder);
        break;
    case X86_FORM_PUSH:
    case X86_FORM_POP:
        push_or_pop(encoder);
        break;
    case X86_FORM_FIXED:
        add_opcode(encoder, info->opcode);
        add_integer(encoder, 0, instr->op == X86_CALL_NEXT ? 4 : 0);
        break;
    case X86_FORM_GOT:
        add_table_distance(encoder);
        break;
    case X86_FORM_MMX:
        move_with_mmx(encoder);
        break;
    case X86_FORM_X87_STACK:
        add_opcode(encoder, info->opcode + (uint32_t)instr->immediate);
        break;
    case X86_FORM_RETURN:
        add_short_form(encoder, (Encoding){info->opcode, 4, 0, 0, 2});
        break;
    case X86_FORM_IN_OPCODE:
        add_short_form(encoder, (Encoding){info->opcode, instr->size, 0, destination(instr, 4), 0});
        break;
    case X86_FORM_TLS:
        call_for_thread_local(encoder);
        break;
    default:
        if (info->form >= X86_FORM_SSE)
            encode_vector(encoder);
        else if (instr->op != X86_XCHG || !exchange_briefly(encoder))
            add_modrm_form(encoder, choose_encoding(instr, info));
    }
}

void x86_encode(Emitter *emitter, const MirInstr *instr) {
    if (UNLIKELY(instr->op == MIR_ASM)) {
        x86_assemble(emitter, instr);
        return;
    }
    Buffer *bytes = &emitter->writer->code.bytes;
    Encoder encoder = {emitter, instr, &x86_instructions[instr->op], (uint8_t *)buffer_reserve(bytes, MAX_CODE_SIZE)};
    if (!is_32_bit(&encoder) || !encode_briefly_for_i386(&encoder))
        encode(&encoder);
    bytes->size = (size_t)(encoder.next - (uint8_t *)bytes->bytes);
}

void x86_write_jump(uint8_t *code, uint32_t kind, unsigned size, int64_t distance) {
    if (size == 2) {
        code[0] = (uint8_t)(kind == ALWAYS ? 0xeb : 0x70 + kind);
        code[1] = (uint8_t)distance;
        return;
    }
    if (kind != ALWAYS)
        *code++ = ESCAPE;
    *code++ = (uint8_t)(kind == ALWAYS ? 0xe9 : 0x80 + kind);
    memcpy(code, &distance, 4);
}

enum { LONGEST_NOP = 11 };

// `nops` has one of each size up to `longest`. More than `most` of the longest are jumped over.
static void write_nops(uint8_t *code, size_t size, const uint8_t (*nops)[LONGEST_NOP], size_t longest, size_t most) {
    if (size / longest > most) {
        unsigned jump_size = size - 2 <= INT8_MAX ? 2 : 5;
        size -= jump_size;
        x86_write_jump(code, ALWAYS, jump_size, (int64_t)size);
        code += jump_size;
    }
    while (size) {
        size_t length = MIN(size, longest);
        memcpy(code, nops[length - 1], length);
        code += length;
        size -= length;
    }
}

void x86_write_nops(uint8_t *code, size_t size) {
    static const uint8_t nops[][LONGEST_NOP] = {
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f, 0x00},
        {0x0f, 0x1f, 0x40},
        {0x0f, 0x1f, 0x44},
        {0x66, 0x0f, 0x1f, 0x44},
        {0x0f, 0x1f, 0x80},
        {0x0f, 0x1f, 0x84},
        {0x66, 0x0f, 0x1f, 0x84},
        {0x66, 0x2e, 0x0f, 0x1f, 0x84},
        {0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84},
    };
    write_nops(code, size, nops, COUNT_OF(nops), 7);
}

// The longer ones are `lea 0(%esi), %esi`.
void i386_write_nops(uint8_t *code, size_t size) {
    static const uint8_t nops[][LONGEST_NOP] = {
        {0x90},       {0x66, 0x90},       {0x8d, 0x76}, {0x8d, 0x74, 0x26}, {0x8d, 0x74, 0x26, 0x00, 0x90},
        {0x8d, 0xb6}, {0x8d, 0xb4, 0x26},
    };
    write_nops(code, size, nops, COUNT_OF(nops), 2);
}
