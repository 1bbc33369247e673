// Prints the operands of an inline `asm` statement, with gcc's modifiers. Of {AT&T|Intel} the first is taken.
#include "codegen/select_asm.h"
#include "target/x86/machine.h"
#include "target/x86/write.h"

static unsigned size_for(char modifier, unsigned size) {
    const char *const modifiers = "bwkq";
    return modifier && strchr(modifiers, modifier) ? 1u << (strchr(modifiers, modifier) - modifiers) : size;
}

static void print_register(const Template *template, Reg reg, unsigned size, char modifier) {
    unsigned word = x86_address_size(template->emitter);
    size = size_for(modifier, modifier == 'a' || modifier == 'A' ? word : size);
    const char *name = x86_register_name(reg, x86_is_sse(reg) ? size : MIN(size, word));
    if (modifier == 'h' && reg > X86_RBX)
        report_bad_template(template, "the register has no high byte");
    else if (size == 1 && word == 4 && reg > X86_RBX && !x86_is_sse(reg))
        report_bad_template(template, "the register has no low byte");
    else if (modifier == 'h')
        buffer_format(template->out, "%%%ch", *x86_register_name(reg, 1));
    else if (x86_is_sse(reg) && (modifier == 'x' || modifier == 't' || modifier == 'g'))
        buffer_format(template->out, "%%%c%s", modifier == 'x' ? 'x' : modifier == 't' ? 'y' : 'z', name + 1);
    else
        buffer_format(template->out, modifier == 'a' ? "(%%%s)" : modifier == 'V' ? "%s" : "%%%s", name);
}

static void print_constant(const Template *template, const AsmOperand *operand, char modifier) {
    ObjectWriter *writer = template->emitter->writer;
    if (!modifier || !strchr("cnaPpl", modifier))
        buffer_add_byte(template->out, '$');
    if (!operand->symbol) {
        object_print_number(writer, modifier == 'n' ? (int64_t)(0 - (uint64_t)operand->number) : operand->number);
        return;
    }
    object_print_symbol(writer, operand->symbol);
    object_print_addend(writer, operand->number);
    if (modifier == 'a' && x86_address_size(template->emitter) == 8)
        buffer_add_string(template->out, "(%rip)");
}

static void print_memory(const Template *template, const AsmOperand *operand, char modifier) {
    int32_t offset = (int32_t)operand->number + (modifier == 'H' ? 8 : 0);
    MirInstr access = {0};
    if (operand->symbol && modifier == 'P') {
        print_constant(template, operand, modifier);
        return;
    }
    if (operand->symbol)
        access.address = (MirAddress){.offset = offset, .anchor = operand->symbol->index, .kind = MIR_AT_SYMBOL};
    else
        mir_set_base(&access, operand_register(template, operand), offset);
    x86_print_address(template->emitter, &access);
}

static void print_operand(const Template *template, const AsmOperand *operand, char modifier) {
    if (modifier == 'A')
        buffer_add_byte(template->out, '*');
    if (modifier == 'z' && is_power_of_two(operand->size) && operand->size <= 8)
        buffer_add_byte(template->out, "bwlq"[floor_log2(operand->size)]);
    else if (modifier && !strchr("bwkqhxtgVaAcnPplHy", modifier))
        report_bad_modifier(template);
    else if (operand->kind == ASM_CONSTANT)
        print_constant(template, operand, modifier);
    else if (operand->kind == ASM_IN_MEMORY)
        print_memory(template, operand, modifier);
    else if (operand->kind == ASM_STACKED)
        buffer_format(template->out, operand->fixed || modifier == 'y' ? "%%st(%u)" : "%%st", operand->fixed);
    else
        print_register(template, operand_register(template, operand), operand->size, modifier);
}

static void print_move(Buffer *out, Reg reg, unsigned number) {
    buffer_format(out, "\n\tmovl\t$%u, %%%s", number, x86_register_name(reg, 4));
}

void x86_print_asm(Emitter *emitter, const MirInstr *instr) {
    static const TemplateSyntax syntax = {true, "jmp", print_operand, print_move};
    print_template(emitter, instr, &syntax);
}
