// Fills in the template of an inline `asm` statement, with gcc's modifiers. Of {AT&T|Intel} the first is taken.
#include <stdlib.h>

#include "support/context.h"
#include "support/diagnostics.h"
#include "target/x86/machine.h"
#include "target/x86/write.h"

typedef struct {
    Emitter *emitter;
    Buffer *out;
    const MirInstr *instr;
    const X86Asm *record;
    size_t unique; // No other copy of any statement has it: it is where this one starts in the text.
} Template;

static void complain(const Template *template, const char *problem) {
    const ObjectWriter *writer = template->emitter->writer;
    error_at(writer->context, ir_source_location(writer->module, template->instr->location), "invalid 'asm': %s",
             problem);
}

static Reg register_at(const Template *template, int position) {
    return mir_operands(template->emitter->function, template->instr)[position].reg;
}

static unsigned size_for(char modifier, unsigned size) {
    const char *const modifiers = "bwkq";
    return modifier && strchr(modifiers, modifier) ? 1u << (strchr(modifiers, modifier) - modifiers) : size;
}

static void print_register(const Template *template, Reg reg, unsigned size, char modifier) {
    const char *name = x86_register_name(reg, size_for(modifier, modifier == 'a' || modifier == 'A' ? 8 : size));
    if (modifier == 'h' && reg > X86_RBX)
        complain(template, "the register has no high byte");
    else if (modifier == 'h')
        buffer_format(template->out, "%%%ch", *x86_register_name(reg, 1));
    else if (x86_is_sse(reg) && (modifier == 't' || modifier == 'g'))
        buffer_format(template->out, "%%%c%s", modifier == 't' ? 'y' : 'z', name + 1);
    else
        buffer_format(template->out, modifier == 'a' ? "(%%%s)" : modifier == 'V' ? "%s" : "%%%s", name);
}

static void print_constant(const Template *template, const X86AsmOperand *operand, char modifier) {
    ObjectWriter *writer = template->emitter->writer;
    if (!modifier || !strchr("cnaPpl", modifier))
        buffer_add_byte(template->out, '$');
    if (!operand->symbol) {
        object_print_number(writer, modifier == 'n' ? (int64_t)(0 - (uint64_t)operand->number) : operand->number);
        return;
    }
    object_print_symbol(writer, operand->symbol);
    object_print_addend(writer, operand->number);
    if (modifier == 'a')
        buffer_add_string(template->out, "(%rip)");
}

static void print_memory(const Template *template, const X86AsmOperand *operand, char modifier) {
    int32_t offset = (int32_t)operand->number + (modifier == 'H' ? 8 : 0);
    MirInstr access = {0};
    if (operand->symbol && modifier == 'P') {
        print_constant(template, operand, modifier);
        return;
    }
    if (operand->symbol)
        access.address = (MirAddress){.offset = offset, .anchor = operand->symbol->index, .kind = MIR_AT_SYMBOL};
    else
        x86_set_base(&access, register_at(template, operand->position), offset);
    x86_print_address(template->emitter, &access);
}

static void print_operand(const Template *template, const X86AsmOperand *operand, char modifier) {
    if (modifier == 'A')
        buffer_add_byte(template->out, '*');
    if (modifier == 'z' && is_power_of_two(operand->size) && operand->size <= 8)
        buffer_add_byte(template->out, "bwlq"[floor_log2(operand->size)]);
    else if (modifier && !strchr("bwkqhxtgVaAcnPplHy", modifier))
        complain(template, "the operand does not take this modifier");
    else if (operand->kind == X86_ASM_CONSTANT)
        print_constant(template, operand, modifier);
    else if (operand->kind == X86_ASM_MEMORY)
        print_memory(template, operand, modifier);
    else if (operand->kind == X86_ASM_X87)
        buffer_format(template->out, operand->fixed || modifier == 'y' ? "%%st(%u)" : "%%st", operand->fixed);
    else if (operand->kind == X86_ASM_FLAG)
        complain(template, "the template names a flag output");
    else
        print_register(template, operand->position < 0 ? operand->fixed : register_at(template, operand->position),
                       operand->size, modifier);
}

// The first label is number 1.
static void print_label(const Template *template, uint32_t number) {
    const MirBlock *block = mir_block(template->emitter->function, template->record->block);
    if (template->record->statement->reports_label)
        buffer_format(template->out, ".Lgoto.%zu.%u", template->unique, number);
    else
        object_print_label(template->emitter->writer, block_label(mir_successor(block, number)));
}

// `text` follows a percent sign. Returns what follows the sequence.
static const char *print_sequence(const Template *template, const char *text) {
    const IrAsm *statement = template->record->statement;
    if (*text && strchr("%{|}=", *text)) {
        if (*text == '=')
            buffer_format(template->out, "%zu", template->unique);
        else
            buffer_add_byte(template->out, *text);
        return text + 1;
    }
    char modifier = (*text | 0x20) >= 'a' && (*text | 0x20) <= 'z' ? *text++ : '\0';
    if (*text < '0' || *text > '9') {
        complain(template, "'%' is followed by no operand's number");
        return "";
    }
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    if (number - statement->first_label < statement->label_count)
        print_label(template, (uint32_t)(number - statement->first_label) + 1);
    else if (number < statement->operand_count)
        print_operand(template, &template->record->operands[number], modifier);
    else
        complain(template, "there is no operand of this number");
    return end;
}

// Each label notes its number, and all come together again at label 0.
static void print_label_reports(const Template *template) {
    const char *name = x86_register_name(register_at(template, template->record->label_position), 4);
    for (uint32_t number = 0; number <= template->record->statement->label_count; number++) {
        if (number)
            buffer_format(template->out, "\n\tjmp\t.Lgoto.%zu.0\n.Lgoto.%zu.%u:", template->unique, template->unique,
                          number);
        buffer_format(template->out, "\n\tmovl\t$%u, %%%s", number, name);
    }
    buffer_format(template->out, "\n.Lgoto.%zu.0:", template->unique);
}

void x86_print_asm(Emitter *emitter, const MirInstr *instr) {
    const X86Function *info = emitter->function->target_data;
    Buffer *out = emitter->writer->out;
    Template template = {emitter, out, instr, &info->asms.items[instr->immediate], out->size};
    const IrAsm *statement = template.record->statement;
    if (statement->is_basic) {
        buffer_add_string(out, statement->text);
        return;
    }
    bool in_dialects = false;
    for (const char *text = statement->text; *text;) {
        char character = *text++;
        if (character == '%')
            text = print_sequence(&template, text);
        else if (character == '{' || (character == '}' && in_dialects))
            in_dialects = character == '{';
        else if (character == '|' && in_dialects)
            text += strcspn(text, "}");
        else
            buffer_add_byte(out, character);
    }
    if (statement->reports_label)
        print_label_reports(&template);
}
