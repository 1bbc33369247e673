// The words of the IR's text form, for its printer and its parser.
#pragma once

#include "ir/function.h"

// The word stands for the bits under `mask` being `value`. A table ends in a row with no word.
typedef struct {
    const char *word;
    uint32_t mask, value;
} IrWord;

extern const char *const ir_type_names[IR_SCALAR_TYPE_COUNT];
extern const IrWord ir_trait_words[], ir_param_words[], ir_symbol_words[], ir_slot_words[], ir_asm_words[];

const IrWord *ir_flag_words(IrOp op);
// Null if the operation's `aux` is written as a number.
const IrWord *ir_aux_words(IrOp op);

// The fields that the last three tables name, as bits and back.
uint32_t ir_symbol_bits(const IrSymbol *symbol);
void ir_set_symbol_bits(IrSymbol *symbol, uint32_t bits);
enum { SLOT_WORD_PINNED = 1, SLOT_WORD_ARRAY = 2, SLOT_WORD_CHAR_ARRAY = 4 };
enum { ASM_WORD_BASIC = 1, ASM_WORD_VOLATILE = 2, ASM_WORD_MEMORY = 4 };
