#include <ctype.h>
#include <inttypes.h>

#include "ir/text.h"
#include "ir/words.h"
#include "support/names.h"

static void print_type(Buffer *out, IrType type) {
    buffer_add_string(out, ir_type_names[ir_element_type(type)]);
    if (ir_is_vector(type))
        buffer_format(out, "x%u", ir_lane_count(type));
}

static void print_words(Buffer *out, const IrWord *words, uint32_t bits) {
    for (; words->word; words++)
        if ((bits & words->mask) == words->value)
            buffer_format(out, " %s", words->word);
}

static void print_quoted(Buffer *out, const void *bytes, size_t size) {
    buffer_add_byte(out, '"');
    for (const uint8_t *byte = bytes; size--; byte++)
        buffer_format(out, *byte >= ' ' && *byte <= '~' && *byte != '"' && *byte != '\\' ? "%c" : "\\%02x", *byte);
    buffer_add_byte(out, '"');
}

static void print_string(Buffer *out, const char *text) {
    buffer_add_byte(out, ' ');
    print_quoted(out, text, strlen(text));
}

static void print_name(Buffer *out, const IrSymbol *symbol) {
    const char *end = symbol->name->text;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.')
        end++;
    buffer_add_byte(out, '@');
    if (*end)
        print_quoted(out, symbol->name->text, symbol->name->length);
    else
        buffer_add_string(out, symbol->name->text);
}

static void print_offset(Buffer *out, int64_t offset) {
    if (offset)
        buffer_format(out, "%+" PRId64, offset);
}

static void print_value(Buffer *out, const IrFunction *function, Value value) {
    value = ir_resolve(function, value);
    const IrInstr *instr = ir_instr(function, value);
    if (ir_is_address(instr->op)) {
        if (instr->op == IR_GLOBAL)
            print_name(out, ir_symbol_of(function, instr));
        else
            buffer_format(out, "$%u", instr->address.base);
        print_offset(out, instr->address.offset);
    } else if (ir_op_is(instr->op, OP_FLOATS)) {
        print_type(out, instr->type);
        if (instr->op == IR_UNDEF)
            buffer_add_string(out, ":undef");
        else if (ir_is_word(instr->type))
            buffer_format(out, ":%" PRId64, (int64_t)instr->bits.low);
        else if (instr->bits.high)
            buffer_format(out, ":0x%" PRIx64 "%016" PRIx64, instr->bits.high, instr->bits.low);
        else
            buffer_format(out, ":0x%" PRIx64, instr->bits.low);
    } else {
        buffer_format(out, "%%%u", value);
    }
}

static void print_params(Buffer *out, const IrParam *params, uint32_t count, uint32_t dots_before) {
    buffer_add_byte(out, '(');
    for (uint32_t i = 0; i <= count; i++) {
        if (i == dots_before)
            buffer_add_string(out, i ? ", ..." : "...");
        if (i == count)
            break;
        buffer_add_string(out, i || i == dots_before ? ", " : "");
        print_type(out, params[i].type);
        print_words(out, ir_param_words, params[i].flags);
        if (params[i].size || params[i].alignment_log2)
            buffer_format(out, " size %" PRIu64 " align %u", params[i].size, 1u << params[i].alignment_log2);
    }
    buffer_add_byte(out, ')');
}

static void print_signature(Buffer *out, const IrSignature *signature) {
    print_params(out, signature->params, signature->param_count,
                 signature->is_variadic ? signature->fixed_count : UINT32_MAX);
    print_params(out, signature->results, signature->result_count, UINT32_MAX);
    if (signature->convention)
        buffer_format(out, " convention %u", signature->convention);
}

static void print_asm(Buffer *out, const IrAsm *statement) {
    print_string(out, statement->text);
    print_words(out, ir_asm_words,
                statement->is_basic * ASM_WORD_BASIC | statement->is_volatile * ASM_WORD_VOLATILE |
                    statement->clobbers_memory * ASM_WORD_MEMORY);
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const IrAsmOperand *operand = &statement->operands[i];
        buffer_format(out, " %s%s ", operand->is_output ? "output" : "input", operand->is_address ? " address" : "");
        print_type(out, operand->type);
        print_string(out, operand->constraint);
        if (operand->register_name)
            print_string(out, operand->register_name);
    }
    VEC_EACH (const char *const, clobber, statement->clobbers) {
        buffer_add_string(out, " clobber");
        print_string(out, *clobber);
    }
    if (statement->label_count)
        buffer_format(out, " labels %u %u", statement->first_label, statement->label_count);
}

static void print_aux(Buffer *out, const IrFunction *function, const IrInstr *instr) {
    if (instr->op == IR_CALL) {
        buffer_add_string(out, " as ");
        print_signature(out, ir_signature(function, instr->aux));
    } else if (instr->op == IR_ASM) {
        buffer_add_string(out, " as");
        print_asm(out, function->asms.items[instr->aux]);
    } else if (ir_op_is(instr->op, OP_ENDS_BLOCK)) {
        VEC_EACH (const IrCase, each, function->switches.items[instr->aux])
            buffer_format(out, " case %" PRId64 " %" PRId64 " %u", each->low, each->high, each->successor);
    } else if (instr->aux || instr->op == IR_PARAM || instr->op == IR_RESULT) {
        buffer_format(out, " #%u", instr->aux);
    }
}

static void print_instr(Buffer *out, const IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    buffer_format(out, instr->type == IR_VOID ? "    " : "    %%%u = ", value);
    buffer_add_string(out, ir_ops[instr->op].name);
    if (instr->type != IR_VOID) {
        buffer_add_byte(out, ' ');
        print_type(out, instr->type);
    }
    print_words(out, ir_flag_words(instr->op), instr->flags);
    if (ir_aux_words(instr->op))
        print_words(out, ir_aux_words(instr->op), instr->aux);
    for (uint32_t i = 0; i < ir_operand_count(instr); i++) {
        buffer_add_string(out, i ? ", " : " ");
        if (instr->op == IR_PHI)
            buffer_format(out, "b%u ", ir_predecessor(function, instr->block, i));
        print_value(out, function, ir_operands(instr)[i]);
    }
    if (ir_op_is(instr->op, OP_HAS_OFFSET) && instr->offset)
        buffer_format(out, " offset %d", instr->offset);
    if (ir_op_is(instr->op, OP_HAS_AUX) && !ir_aux_words(instr->op))
        print_aux(out, function, instr);
}

static void print_block(Buffer *out, const IrFunction *function, Block block) {
    const IrBlock *holder = ir_block(function, block);
    buffer_format(out, "b%u:%s", block, holder->is_pinned ? " pinned" : "");
    if (holder->label) {
        buffer_add_string(out, " label ");
        print_name(out, holder->label);
    }
    IR_EACH_INSTR (value, function, block) {
        buffer_add_byte(out, '\n');
        print_instr(out, function, value);
    }
    VEC_EACH (const IrEdge, edge, holder->successors) {
        buffer_format(out, edge == holder->successors.items ? " to b%u" : ", b%u", edge->block);
        if (ir_terminator(function, block)->flags & IR_HINTED)
            buffer_format(out, " %d%%", (int)(edge->probability * 100 + 0.5f));
    }
    buffer_add_byte(out, '\n');
}

static void print_symbol(Buffer *out, const IrSymbol *symbol) {
    buffer_add_string(out, symbol->kind == IR_FUNCTION ? "function " : "object ");
    print_name(out, symbol);
    print_words(out, ir_symbol_words, ir_symbol_bits(symbol));
    print_words(out, ir_trait_words, symbol->traits);
    if (symbol->size || symbol->alignment)
        buffer_format(out, " size %" PRIu64 " align %u", symbol->size, symbol->alignment);
    if (symbol->section) {
        buffer_add_string(out, " section");
        print_string(out, symbol->section);
    }
    if (symbol->alias) {
        buffer_add_string(out, " alias ");
        print_name(out, symbol->alias);
    }
}

void ir_print_function(Buffer *out, const IrFunction *function) {
    print_symbol(out, function->symbol);
    buffer_add_byte(out, ' ');
    print_signature(out, ir_signature(function, function->signature));
    buffer_add_string(out, " {\n");
    VEC_EACH (const IrSlot, slot, function->slots) {
        if (slot->is_unused)
            continue;
        buffer_format(out, "    $%td size %" PRIu64 " align %u", slot - function->slots.items, slot->size,
                      slot->alignment);
        print_words(out, ir_slot_words,
                    slot->is_pinned * SLOT_WORD_PINNED | slot->has_array * SLOT_WORD_ARRAY |
                        slot->has_char_array * SLOT_WORD_CHAR_ARRAY);
        buffer_format(out, "%s%s\n", slot->name ? " ; " : "", slot->name ? slot->name->text : "");
    }
    IR_EACH_BLOCK (block, function)
        print_block(out, function, block);
    buffer_add_string(out, "}\n");
}

static void print_data(Buffer *out, const IrData *data) {
    buffer_add_string(out, " {\n");
    VEC_EACH (const IrChunk, chunk, data->chunks) {
        buffer_format(out, "    %" PRIu64 ": ", chunk->offset);
        print_quoted(out, chunk->bytes, chunk->size);
        buffer_add_byte(out, '\n');
    }
    VEC_EACH (const IrRelocation, relocation, data->relocations) {
        buffer_format(out, "    %" PRIu64 ": size %u ", relocation->offset, relocation->size);
        print_name(out, relocation->symbol);
        print_offset(out, relocation->addend);
        if (relocation->minus) {
            buffer_add_string(out, " minus ");
            print_name(out, relocation->minus);
        }
        buffer_add_byte(out, '\n');
    }
    buffer_add_byte(out, '}');
}

void ir_print_module(Buffer *out, const IrModule *module) {
    VEC_EACH (const char *const, text, module->assembly) {
        buffer_add_string(out, "asm");
        print_string(out, *text);
        buffer_add_byte(out, '\n');
    }
    VEC_EACH (const IrStartup, startup, module->startups) {
        buffer_format(out, "%s %u ", startup->is_destructor ? "destructor" : "constructor", startup->priority);
        print_name(out, startup->function);
        buffer_add_byte(out, '\n');
    }
    VEC_EACH (IrSymbol *const, each, module->symbols) {
        const IrSymbol *symbol = *each;
        if (symbol->function && symbol->kind == IR_FUNCTION) {
            ir_print_function(out, symbol->function);
        } else if (symbol->kind != IR_LABEL && (symbol->kind == IR_OBJECT || !symbol->is_defined || symbol->alias)) {
            print_symbol(out, symbol);
            if (symbol->is_defined && !symbol->alias)
                print_data(out, &symbol->data);
            buffer_add_byte(out, '\n');
        }
    }
}
