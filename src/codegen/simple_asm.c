#include "codegen/simple_asm.h"

#include <stdlib.h>

#include "codegen/frame_needs.h"

enum { MAX_ALIGNMENT_LOG2 = 12 };

// An empty statement has neither.
typedef struct {
    unsigned op;
    unsigned alignment_log2;
} Statement;

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

// Returns the text behind the word, or null if it does not start with that.
static const char *after_word(const char *text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || !strchr(" \t\n;", text[length]))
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

static const char *read_operation(const AsmSyntax *syntax, const char *text, Statement *statement) {
    const struct {
        const char *name;
        bool is_log2;
    } directives[] = {{".p2align", true}, {".balign", false}, {".align", syntax->aligns_by_log2}};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const char *rest = after_word(text, directives[i].name);
        if (rest)
            return read_alignment(rest, directives[i].is_log2, statement);
    }
    for (unsigned op = MIR_FIRST_TARGET_OP; op < syntax->op_count; op++) {
        const char *rest = syntax->fixed_text(op) ? after_word(text, syntax->fixed_text(op)) : NULL;
        if (rest) {
            statement->op = op;
            return rest;
        }
    }
    return NULL;
}

static bool starts_comment(const AsmSyntax *syntax, const char *text) {
    return strncmp(text, syntax->format->comment, strlen(syntax->format->comment)) == 0;
}

// Returns the text behind the statement, or null if it is not a simple one. On every target, `#` may start a line's
// comment.
static const char *read_statement(const AsmSyntax *syntax, const char *text, Statement *statement) {
    *statement = (Statement){0};
    text = skip_blanks(text);
    bool is_comment = *text == '#' || starts_comment(syntax, text);
    if (!is_comment && !strchr("\n;", *text))
        text = read_operation(syntax, text, statement);
    if (!text)
        return NULL;
    if (is_comment || starts_comment(syntax, text))
        text += strcspn(text, "\n");
    if (*text == '\n' || *text == ';')
        return text + 1;
    return *text ? NULL : text;
}

bool is_simple_asm(const AsmSyntax *syntax, const char *text) {
    Statement statement;
    while (text && *text)
        text = read_statement(syntax, text, &statement);
    return text != NULL;
}

// The template is printed behind the output, and taken away again.
void encode_simple_asm(const AsmSyntax *syntax, Emitter *emitter, const MirInstr *instr) {
    Buffer *out = emitter->writer->out;
    size_t start = out->size;
    syntax->print_asm(emitter, instr);
    for (const char *text = buffer_string(out) + start; text && *text;) {
        Statement statement;
        text = read_statement(syntax, text, &statement);
        if (statement.op)
            syntax->encode(emitter, &(MirInstr){.op = (uint16_t)statement.op});
        object_align_code(emitter->writer, statement.alignment_log2, UINT32_MAX);
    }
    out->size = start;
}

uint32_t longest_asm_size(const AsmSyntax *syntax, const MirFunction *function, const MirInstr *instr,
                          unsigned instruction_size) {
    const FrameNeeds *needs = function->needs;
    const IrAsm *original = needs->asms.items[instr->immediate].statement;
    uint32_t size = original->reports_label ? 2 * (original->label_count + 1) * instruction_size : 0;
    for (const char *text = original->text; *text;) {
        Statement statement;
        const char *rest = read_statement(syntax, text, &statement);
        size += rest && !statement.op ? (uint32_t)low_mask(statement.alignment_log2) : instruction_size;
        text = rest ? rest : text + MAX(strcspn(text, "\n;"), 1);
    }
    return (uint32_t)align_up(size, 2);
}
