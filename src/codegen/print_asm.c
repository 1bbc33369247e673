// Fills in the template of an inline `asm` statement. The target prints the operands.
#include <stdlib.h>

#include "codegen/select_asm.h"

void report_bad_template(const Template *template, const char *problem) {
    const ObjectWriter *writer = template->emitter->writer;
    error_at(writer->context, ir_source_location(writer->module, template->instr->location), "invalid 'asm': %s",
             problem);
}

void report_bad_modifier(const Template *template) {
    report_bad_template(template, "the operand does not take this modifier");
}

static Reg register_at(const Template *template, int position) {
    return mir_operands(template->emitter->function, template->instr)[position].reg;
}

Reg operand_register(const Template *template, const AsmOperand *operand) {
    return operand->position < 0 ? operand->fixed : register_at(template, operand->position);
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
        report_bad_template(template, "'%' is followed by no operand's number");
        return "";
    }
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    if (number - statement->first_label < statement->label_count)
        print_label(template, (uint32_t)(number - statement->first_label) + 1);
    else if (number >= statement->operand_count)
        report_bad_template(template, "there is no operand of this number");
    else if (template->record->operands[number].kind == ASM_FLAG)
        report_bad_template(template, "the template names a flag output");
    else
        template->syntax->print_operand(template, &template->record->operands[number], modifier);
    return end;
}

// Each label notes its number, and all come together again at label 0.
static void print_label_reports(const Template *template) {
    Reg reg = register_at(template, template->record->label_position);
    for (uint32_t number = 0; number <= template->record->statement->label_count; number++) {
        if (number)
            buffer_format(template->out, "\n\t%s\t.Lgoto.%zu.0\n.Lgoto.%zu.%u:", template->syntax->jump,
                          template->unique, template->unique, number);
        template->syntax->print_move(template->out, reg, number);
    }
    buffer_format(template->out, "\n.Lgoto.%zu.0:", template->unique);
}

void print_template(Emitter *emitter, const MirInstr *instr, const TemplateSyntax *syntax) {
    const FrameNeeds *needs = emitter->function->needs;
    Buffer *out = emitter->writer->out;
    Template template = {syntax, emitter, out, instr, &needs->asms.items[instr->immediate], out->size};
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
        else if ((character == '{' && syntax->has_dialects) || (character == '}' && in_dialects))
            in_dialects = character == '{';
        else if (character == '|' && in_dialects)
            text += strcspn(text, "}");
        else
            buffer_add_byte(out, character);
    }
    if (statement->reports_label)
        print_label_reports(&template);
}
