// The few inline asm statements that need no assembler: comments, alignment, and instructions that have no operands.
// Barriers and hints of that kind are most of the asm in portable programs, and running `as` would cost more than all
// the rest of their compilation.
#include <stdlib.h>

#include "target/x86/write.h"

enum { MAX_ALIGNMENT_LOG2 = 12 };

// An empty statement has neither.
typedef struct {
    X86Opcode opcode;
    unsigned alignment_log2;
} Statement;

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

// Returns the text behind the word, or null if it does not start with that.
static const char *after_word(const char *text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || !strchr(" \t\n;#", text[length]))
        return NULL;
    return skip_blanks(text + length);
}

static const char *read_alignment(const char *text, bool is_log2, Statement *statement) {
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 0);
    if (*text < '0' || *text > '9' || (!is_log2 && !is_power_of_two(number)))
        return NULL;
    if (!is_log2)
        number = floor_log2(number);
    statement->alignment_log2 = (unsigned)number;
    return number <= MAX_ALIGNMENT_LOG2 ? skip_blanks(end) : NULL;
}

static const char *read_operation(const char *text, Statement *statement) {
    static const char *const directives[] = {".p2align", ".balign", ".align"};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const char *rest = after_word(text, directives[i]);
        if (rest)
            return read_alignment(rest, i == 0, statement);
    }
    for (X86Opcode opcode = X86_BEFORE_FIRST + 1; opcode < X86_OPCODE_COUNT; opcode++) {
        const X86InstructionInfo *info = &x86_instructions[opcode];
        const char *rest = info->form == X86_FORM_FIXED ? after_word(text, info->mnemonic) : NULL;
        if (rest) {
            statement->opcode = opcode;
            return rest;
        }
    }
    return NULL;
}

// Returns the text behind the statement, or null if it is not one of ours.
static const char *read_statement(const char *text, Statement *statement) {
    *statement = (Statement){0};
    text = skip_blanks(text);
    if (!strchr("\n;#", *text))
        text = read_operation(text, statement);
    if (!text)
        return NULL;
    if (*text == '#')
        text += strcspn(text, "\n");
    if (*text == '\n' || *text == ';')
        return text + 1;
    return *text ? NULL : text;
}

bool x86_can_assemble(const char *text) {
    Statement statement;
    while (text && *text)
        text = read_statement(text, &statement);
    return text != NULL;
}

// The template is printed behind the output, and taken away again.
void x86_assemble(Emitter *emitter, const MirInstr *instr) {
    Buffer *out = emitter->writer->out;
    size_t start = out->size;
    x86_print_asm(emitter, instr);
    for (const char *text = buffer_string(out) + start; text && *text;) {
        Statement statement;
        text = read_statement(text, &statement);
        if (statement.opcode)
            x86_encode(emitter, &(MirInstr){.op = statement.opcode});
        object_align_code(emitter->writer, statement.alignment_log2, UINT32_MAX);
    }
    out->size = start;
}
