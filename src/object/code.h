// One function's machine code while it is being encoded.
//
// The sizes of jumps and of padding are not known yet, so these are left out of `bytes` and noted as gaps. When the
// function is complete, code_lay_out sizes the gaps, and code_copy writes the code with them filled.
#pragma once

#include "ir/module.h"
#include "object/format.h"
#include "support/buffer.h"

// A place in a function's code.
typedef uint32_t Label;
enum { LABEL_START, LABEL_END, FIRST_FREE_LABEL };

typedef struct {
    uint32_t offset; // In `bytes`.
    uint32_t gaps;   // How many come before it.
} CodePosition;

typedef struct {
    uint32_t offset; // In `bytes`.
    int32_t shift;   // The sizes of the gaps before it, added up.
    uint32_t size;
    uint32_t region; // How many paddings come before it.
    union {
        Label target;
        uint32_t max_padding;
    };
    uint32_t jump_kind;
    uint8_t alignment_log2; // 0 for a jump.
    uint8_t long_size;
} CodeGap;

typedef enum {
    REFER_ABSOLUTE,
    REFER_FROM_GOT,  // As the first, but always by the symbol if its section is mergeable.
    REFER_RELATIVE,  // To a local symbol in the same section, it needs no relocation.
    REFER_BY_JUMP,   // Nor, in a jump, to any other symbol there that is sure to be the one in use.
    REFER_BY_SYMBOL, // The linker must be told the symbol itself, not only its address.
} ReferenceKind;

// Four bytes of an instruction that depend on the address of a symbol or, if that is null, of a label.
typedef struct {
    CodePosition position;
    const IrSymbol *symbol;
    Label label;
    Label origin; // If not LABEL_START, a relative reference is measured from there and not from its own place.
    int32_t addend;
    uint16_t type; // The ELF relocation.
    uint8_t kind;  // ReferenceKind
} CodeReference;

// How to find the caller's registers from here on. The frame's address is the stack pointer before the call.
typedef enum {
    FRAME_IS_AT,           // The frame's address is the register plus the offset.
    FRAME_CHANGE_REGISTER, // The same, with only that part changed.
    FRAME_CHANGE_OFFSET,
    FRAME_SAVED, // The register is kept at the frame's address plus the offset.
    FRAME_RESTORED,
    FRAME_SIGNING_CHANGES, // The return address is now signed if it was not, or the reverse.
    FRAME_REMEMBER,
    FRAME_RECALL,
} FrameRuleKind;

typedef struct {
    uint8_t kind; // FrameRuleKind
    uint16_t reg; // DWARF's number.
    int64_t offset;
} FrameRule;

typedef struct {
    CodePosition position;
    FrameRule rule;
} CodeFrameRule;

typedef struct {
    uint32_t file, line, column;
    bool is_statement, ends_prologue;
} LineRow;

typedef struct {
    CodePosition position;
    LineRow row;
} CodeLine;

typedef struct {
    CodePosition position;
    IrSymbol *symbol;
} CodeSymbol;

// Says what follows, where a section mixes data with code or one instruction set with another.
typedef struct {
    CodePosition position;
    const char *name;
} CodeMark;

enum { REMEMBERED_PASSES = 64 };

// How much shorter than now the functions in a section were after each pass. From `count` on, they were no shorter.
typedef struct {
    int32_t shortfall[REMEMBERED_PASSES];
    uint32_t count;
} CodeHistory;

// The arrays are used again for each function.
typedef struct {
    Arena *arena;
    Buffer bytes;
    VEC(CodeGap) gaps;
    VEC(CodePosition) labels;
    VEC(CodeReference) references;
    VEC(CodeFrameRule) frame_rules;
    VEC(CodeLine) lines;
    VEC(CodeSymbol) symbols;
    VEC(CodeMark) marks;
} Code;

static inline CodePosition code_position(const Code *code) {
    return (CodePosition){(uint32_t)code->bytes.size, code->gaps.count};
}

// The names differ in their second character.
static inline void code_mark(Code *code, const char *name) {
    if (!code->marks.count || VEC_LAST(code->marks).name[1] != name[1])
        VEC_PUSH(code->arena, code->marks, (CodeMark){code_position(code), name});
}

// `kind` is for the format's write_jump.
static inline void code_add_jump(Code *code, Label target, uint32_t kind, unsigned long_size) {
    VEC_RESERVE(code->arena, code->gaps, code->gaps.count + 1);
    code->gaps.items[code->gaps.count++] = (CodeGap){
        .offset = (uint32_t)code->bytes.size, .target = target, .jump_kind = kind, .long_size = (uint8_t)long_size};
}

void code_clear(Code *code);
// For a function that is to follow `section_size` bytes, at that alignment. Returns its size.
uint32_t code_lay_out(Code *code, const ObjectFormat *format, CodeHistory *history, uint64_t section_size,
                      uint32_t alignment);
void code_copy(const Code *code, const ObjectFormat *format, uint8_t *out);

// From the function's start, once it is laid out.
static inline uint32_t code_offset(const Code *code, CodePosition position) {
    return position.offset + (uint32_t)code->gaps.items[position.gaps].shift;
}

static inline uint32_t code_label_offset(const Code *code, Label label) {
    return code_offset(code, code->labels.items[label]);
}
