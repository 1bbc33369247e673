// Prints machine IR in a form that is the same for every target: definitions, operation and size, then the rest.
//
//     v70 = add.4 v68(tied), [v65 + v66*4 + 8]
#include "codegen/dump.h"

#include <inttypes.h>

#include "codegen/machine.h"
#include "support/names.h"

static const char *const shared_op_names[MIR_FIRST_TARGET_OP] = {
    [MIR_COPY] = "copy",
    [MIR_SPILL] = "spill",
    [MIR_RELOAD] = "reload",
    [MIR_JUMP] = "jump",
    [MIR_BRANCH] = "branch",
    [MIR_TABLE_JUMP] = "table_jump",
    [MIR_INDIRECT_JUMP] = "indirect_jump",
    [MIR_RETURN] = "return",
    [MIR_TAIL_CALL] = "tail_call",
    [MIR_UNREACHABLE] = "unreachable",
    [MIR_CLAIM_USE] = "claim_use",
    [MIR_CLAIM_DEF] = "claim_def",
    [MIR_ASM] = "asm",
    [MIR_CFI_DEF_CFA] = "cfi_def_cfa",
    [MIR_CFI_OFFSET] = "cfi_offset",
    [MIR_CFI_RESTORE] = "cfi_restore",
    [MIR_CFI_NEGATE_RA] = "cfi_negate_ra",
    [MIR_CFI_REMEMBER] = "cfi_remember",
    [MIR_CFI_RECALL] = "cfi_recall",
};

typedef struct {
    Buffer *out;
    const MirFunction *function;
    const char *separator; // What goes before the next item of a list.
} Printer;

static void separate(Printer *printer, const char *next) {
    buffer_add_string(printer->out, printer->separator);
    printer->separator = next;
}

static void print_register(const Printer *printer, Reg reg) {
    if (reg < FIRST_VIRTUAL)
        buffer_add_string(printer->out, printer->function->target->register_names[reg]);
    else
        buffer_format(printer->out, "v%u", reg);
}

static void print_anchor(const Printer *printer, MirAddress address) {
    static const char *const prefixes[] = {[MIR_AT_SLOT] = "slot", [MIR_AT_TABLE] = "table", [MIR_AT_BLOCK] = "b"};
    if (address.kind == MIR_AT_SYMBOL)
        buffer_format(printer->out, "@%s", printer->function->ir->module->symbols.items[address.anchor]->name->text);
    else if (address.kind == MIR_AT_INCOMING)
        buffer_add_string(printer->out, "incoming");
    else
        buffer_format(printer->out, "%s%u", prefixes[address.kind], (unsigned)address.anchor);
}

static void print_address(Printer printer, const MirInstr *instr) {
    printer.separator = "";
    buffer_add_byte(printer.out, '[');
    if (instr->address.kind != MIR_AT_REGISTERS) {
        separate(&printer, " + ");
        print_anchor(&printer, instr->address);
    }
    for (unsigned i = MIR_BASE; i <= MIR_INDEX; i++) {
        if (!instr->operands[i].role)
            continue;
        separate(&printer, " + ");
        print_register(&printer, instr->operands[i].reg);
        if (i == MIR_INDEX)
            buffer_format(printer.out, "*%u", instr->scale);
    }
    if (instr->address.offset || !*printer.separator)
        buffer_format(printer.out, "%s%" PRId32, printer.separator, instr->address.offset);
    buffer_add_byte(printer.out, ']');
}

static void print_register_set(const Printer *printer, const char *title, RegSet set) {
    // A call changes too many to be worth reading.
    enum { LONGEST_SET = 8 };
    if (!set)
        return;
    buffer_format(printer->out, "  %s", title);
    if (__builtin_popcountll(set) > LONGEST_SET) {
        buffer_format(printer->out, " %d registers", __builtin_popcountll(set));
        return;
    }
    REG_EACH (reg, set)
        buffer_format(printer->out, " %s", printer->function->target->register_names[reg]);
}

static void print_instruction(Printer *printer, const MirInstr *instr) {
    const MirFunction *function = printer->function;
    const MirOperand *operands = mir_operands(function, instr);
    uint32_t count = instr->flags & MIR_HAS_LIST || !instr->address.kind ? mir_operand_count(instr) : MIR_BASE;
    buffer_add_string(printer->out, "    ");
    printer->separator = "";
    for (uint32_t i = 0; i < count; i++) {
        if (!mir_is_def(operands[i]))
            continue;
        separate(printer, ", ");
        print_register(printer, operands[i].reg);
        buffer_add_string(printer->out, operands[i].role == MIR_EARLY_DEF ? "(early)" : "");
    }
    buffer_format(printer->out, "%s%s", *printer->separator ? " = " : "",
                  instr->op < MIR_FIRST_TARGET_OP ? shared_op_names[instr->op] : function->target->op_name(instr->op));
    if (instr->size)
        buffer_format(printer->out, ".%u", instr->size);
    if (instr->condition)
        buffer_format(printer->out, " ?%u", instr->condition);
    printer->separator = " ";
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i].role != MIR_USE)
            continue;
        separate(printer, ", ");
        print_register(printer, operands[i].reg);
        buffer_add_string(printer->out, i > 0 && operands[i - 1].role == MIR_TIED_DEF ? "(tied)" : "");
    }
    if (instr->address.kind && !(instr->flags & MIR_HAS_LIST)) {
        separate(printer, ", ");
        print_address(*printer, instr);
    }

    if (instr->immediate && instr->op != MIR_ASM)
        buffer_format(printer->out, "%s%" PRId64, printer->separator, instr->immediate);
    print_register_set(printer, "reads", function->effects.items[instr->effects].reads);
    print_register_set(printer, "writes", function->effects.items[instr->effects].writes);
    buffer_add_byte(printer->out, '\n');
}

static void print_block(Printer *printer, Block index) {
    const MirBlock *block = mir_block(printer->function, index);
    buffer_format(printer->out, "b%u:  ; runs %.3g times\n", index, block->frequency);
    for (uint32_t i = 0; i < block->phi_count; i++) {
        buffer_format(printer->out, "    v%u = phi", block->phis[i].result);
        for (uint32_t j = 0; j < block->predecessors.count; j++)
            buffer_format(printer->out, "%s b%u: v%u", j ? "," : "", block->predecessors.items[j].block,
                          block->phis[i].arguments[j]);
        buffer_add_byte(printer->out, '\n');
    }
    MIR_EACH_INSTR (instr, block)
        print_instruction(printer, instr);
    for (uint32_t i = 0; i < block->successors.count; i++)
        buffer_format(printer->out, "%s b%u", i ? "," : "    ->", mir_successor(block, i));
    buffer_add_string(printer->out, block->successors.count ? "\n" : "");
}

void mir_print_function(Buffer *out, const MirFunction *function) {
    Printer printer = {out, function, ""};
    buffer_format(out, "function %s\n", function->ir->symbol->name->text);
    if (function->constants.count)
        buffer_add_string(out, "constants:\n");
    VEC_EACH (MirInstr, constant, function->constants)
        print_instruction(&printer, constant);
    VEC_EACH (uint32_t, block, function->order)
        print_block(&printer, *block);
    buffer_add_byte(out, '\n');
}
