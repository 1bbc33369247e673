// ARM's build attributes, and its unwind tables (Exception Handling ABI for the Arm Architecture).
//
// .ARM.exidx has two words for each function: its address, and a program of up to three bytes that undoes its
// prologue. A longer program, or one with a table of cleanups, is in .ARM.extab. The bytes are those that `as` makes.
#include "object/arm.h"

#include "object/binary.h"
#include "object/dwarf.h"
#include "support/names.h"

enum { TAG_FILE = 1, TAG_CPU_NAME = 5, FIRST_TAG_OF_THE_ABI = 18, FIRST_TAG_OF_EXTENSIONS = 36 };

// `as` finds out for itself what instructions are in use.
void object_write_arm_attributes(ObjectWriter *writer, const char *processor, const ArmAttribute *attributes,
                                 size_t count) {
    static const char vendor[] = "aeabi";
    size_t size = 1 + 4 + 1 + strlen(processor) + 1;
    for (const ArmAttribute *attribute = attributes; attribute < attributes + count; attribute++) {
        size += attribute->value ? 2 : 0;
        if (writer->as_text && attribute->value && attribute->tag >= FIRST_TAG_OF_THE_ABI &&
            attribute->tag < FIRST_TAG_OF_EXTENSIONS)
            buffer_format(writer->out, "\t.eabi_attribute\tTag_%s, %d\n", attribute->name, attribute->value);
    }
    if (writer->as_text)
        return;
    const ObjectBackend *backend = writer->backend;
    enter_standard_section(writer, SECTION_ARM_ATTRIBUTES);
    backend->add_integer(writer, 'A', 1);
    backend->add_integer(writer, 4 + sizeof vendor + size, 4);
    add_string(writer, vendor);
    backend->add_integer(writer, TAG_FILE, 1);
    backend->add_integer(writer, size, 4);
    backend->add_integer(writer, TAG_CPU_NAME, 1);
    add_string(writer, processor);
    for (const ArmAttribute *attribute = attributes; attribute < attributes + count; attribute++)
        if (attribute->value)
            backend->add_integer(writer, (unsigned)(attribute->value << 8 | attribute->tag), 2);
}

enum {
    SHRINK = 0x00,
    GROW = 0x40,
    POP_MASK = 0x80,
    FROM_REGISTER = 0x90,
    POP_RUN_AND_LINK = 0xa8,
    FINISH = 0xb0,
    SHRINK_FAR = 0xb2,
    POP_FLOATS = 0xc9,
    COMPACT_MODEL = 0x80,
    LINK_BIT = 1 << 14,
};

// The first bytes are kept for the header of its first word.
typedef struct {
    uint8_t bytes[32];
    unsigned size;
} Program;

static void add(Program *program, unsigned byte) {
    program->bytes[program->size++] = (uint8_t)byte;
}

static void shrink_stack(Program *program, uint32_t bytes) {
    if (bytes > 0x200) {
        add(program, SHRINK_FAR);
        program->size += (unsigned)encode_uleb128(program->bytes + program->size, (bytes - 0x204) / 4);
    } else if (bytes > 0x100) {
        add(program, SHRINK | (bytes - 0x104) / 4);
        add(program, SHRINK | 0x3f);
    } else if (bytes) {
        add(program, SHRINK | (bytes - 4) / 4);
    }
}

static void undo_frame(Program *program, const ArmFrame *frame) {
    if (frame->pointer)
        add(program, FROM_REGISTER | frame->pointer);
    if (frame->pointer_offset)
        add(program, GROW | (frame->pointer_offset - 4) / 4);
    shrink_stack(program, frame->pointer ? 0 : frame->local_bytes);
    if (frame->floats) {
        add(program, POP_FLOATS);
        add(program, (unsigned)(__builtin_ctz(frame->floats) << 4 | (__builtin_popcount(frame->floats) - 1)));
    }
    unsigned run = (frame->generals & ~(unsigned)LINK_BIT) >> 4;
    if (run && is_power_of_two(run + 1)) {
        add(program, POP_RUN_AND_LINK | floor_log2(run));
    } else if (frame->generals) {
        add(program, POP_MASK | frame->generals >> 12);
        add(program, frame->generals >> 4 & 0xff);
    }
    shrink_stack(program, frame->parameter_bytes);
}

static void print_list(Buffer *out, const char *directive, char letter, unsigned registers) {
    for (unsigned rest = registers; rest; rest &= rest - 1)
        buffer_format(out, "%s%c%d%s", rest == registers ? directive : ", ", letter, __builtin_ctz(rest),
                      rest & (rest - 1) ? "" : "}\n");
}

static void print_unwinding(ObjectWriter *writer, const ArmFrame *frame, const CallSite *sites, uint32_t count) {
    Buffer *out = writer->out;
    if (frame->parameter_bytes)
        buffer_format(out, "\t.pad\t#%u\n", frame->parameter_bytes);
    print_list(out, "\t.save\t{", 'r', frame->generals);
    print_list(out, "\t.vsave\t{", 'd', frame->floats);
    if (frame->pointer)
        buffer_format(out, "\t.setfp\tr%d, sp, #%u\n", frame->pointer, frame->pointer_offset);
    else if (frame->local_bytes)
        buffer_format(out, "\t.pad\t#%u\n", frame->local_bytes);
    if (count) {
        buffer_add_string(out, "\t.personality\t__gcc_personality_v0\n\t.handlerdata\n");
        add_call_sites(writer, sites, count);
    }
    buffer_add_string(out, "\t.fnend\n");
}

// Each word holds its first byte at the top.
static void add_program(ObjectWriter *writer, const Program *program) {
    for (unsigned start = 0; start < program->size; start += 4) {
        uint32_t word = 0;
        for (unsigned i = start; i < start + 4; i++)
            word = word << 8 | (i < program->size ? program->bytes[i] : FINISH);
        writer->backend->add_integer(writer, word, 4);
    }
}

static void add_distance(ObjectWriter *writer, Address address) {
    relocate(writer, writer->section, writer->section->bytes.size, address, R_ARM_PREL31, REFER_ABSOLUTE);
    writer->backend->add_integer(writer, 0, 4);
}

// The tables of `.text.x` are `.ARM.exidx.text.x` and `.ARM.extab.text.x`.
static Section *enter_table(ObjectWriter *writer, SectionKind kind, const Section *code) {
    Sections *sections = &writer->sections;
    enter_section(writer, code == sections->standard[SECTION_TEXT]
                              ? standard_section(sections, kind)
                              : extended_section(sections, kind, code->name->text));
    writer->backend->align(writer, 4);
    return writer->section;
}

// Nothing calls the routine that runs a compact program by its name, so a relocation that does nothing brings it in.
static void require_routine(ObjectWriter *writer, Section *index, unsigned number) {
    static const char *const names[] = {"__aeabi_unwind_cpp_pr0", "__aeabi_unwind_cpp_pr1"};
    if (!(index->required_routines >> number & 1))
        relocate(writer, index, index->bytes.size,
                 (Address){.symbol = ir_runtime_function(writer->module, names[number])}, R_ARM_NONE, REFER_BY_SYMBOL);
    index->required_routines |= 1u << number;
}

static void encode_unwinding(ObjectWriter *writer, const ArmFrame *frame, const CallSite *sites, uint32_t count) {
    Section *code = writer->section;
    Program program = {{COMPACT_MODEL}, 1};
    undo_frame(&program, frame);
    Address entry = {0};
    if (count || program.size > 4) {
        entry.section = enter_table(writer, SECTION_ARM_UNWIND_PROGRAMS, code);
        entry.offset = (int64_t)entry.section->bytes.size;
    }
    if (count) {
        program.bytes[0] = (uint8_t)((program.size - 1) / 4);
        add_distance(writer, (Address){.symbol = ir_runtime_function(writer->module, "__gcc_personality_v0")});
        add_program(writer, &program);
        add_call_sites(writer, sites, count);
    } else if (entry.section) {
        program = (Program){{COMPACT_MODEL | 1}, 2};
        undo_frame(&program, frame);
        program.bytes[1] = (uint8_t)((program.size - 1) / 4);
        add_program(writer, &program);
        writer->backend->add_integer(writer, 0, 4);
    }
    Section *index = enter_table(writer, SECTION_ARM_UNWIND_INDEX, code);
    index->linked = code;
    if (!count)
        require_routine(writer, index, entry.section != NULL);
    add_distance(writer, writer->binary->function_start);
    if (entry.section)
        add_distance(writer, entry);
    else
        add_program(writer, &program);
}

void object_write_arm_unwinding(ObjectWriter *writer, const ArmFrame *frame, const CallSite *sites, uint32_t count) {
    if (!wants_arm_unwinding(writer))
        return;
    enter_section(writer, function_section(&writer->sections, writer->function));
    if (writer->as_text)
        print_unwinding(writer, frame, sites, count);
    else
        encode_unwinding(writer, frame, sites, count);
}
