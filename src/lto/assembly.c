#include "lto/assembly.h"

#include <ctype.h>

#include "codegen/codegen.h"
#include "ir/function.h"
#include "support/context.h"
#include "support/names.h"
#include "target/target.h"

typedef struct {
    const IrModule *module;
    IrModule *changed; // Null if the text is only looked at.
    const char *obstacle;
} Scan;

// These define no symbol and no macro. A `*` stands for any ending.
static const char *const harmless_directives[] = {
    ".2byte",  ".4byte", ".8byte", ".align", ".arch*", ".arm",          ".ascii",   ".asciz",       ".att_syntax",
    ".balign", ".byte",  ".cfi_*", ".else",  ".endif", ".endr",         ".fill",    ".fpu",         ".hword",
    ".if",     ".inst*", ".int",   ".long",  ".ltorg", ".nops",         ".p2align", ".popsection",  ".previous",
    ".quad",   ".rept",  ".short", ".skip",  ".space", ".string",       ".syntax",  ".pushsection", ".section",
    ".text",   ".thumb", ".word",  ".xword", ".zero",  ".intel_syntax",
};

static bool is_harmless_directive(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT_OF(harmless_directives); i++) {
        const char *known = harmless_directives[i];
        size_t stem = strcspn(known, "*");
        if ((length == stem || (length > stem && known[stem])) && memcmp(word, known, stem) == 0)
            return true;
    }
    return false;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] & 0x80) ||
           (text[length] && strchr(length ? "_.$" : "_.", text[length])))
        length++;
    return length;
}

static void scan_operand_word(Scan *scan, const char *word, size_t length) {
    Context *context = scan->module->context;
    Name *name = intern(context, word, length);
    if (word[0] == '.' || (!name->symbol && context->target->is_register_name(name->text)))
        return;
    if (name->symbol && name->symbol->linkage == IR_INTERNAL)
        scan->obstacle = "its assembly names a `static` symbol";
    if (scan->changed) {
        IrSymbol *symbol = ir_symbol(scan->changed, name, IR_OBJECT);
        symbol->is_kept = symbol->is_live = true;
    }
}

// Returns what follows the word. Labels that are numbers, or that hold %=, are made afresh for each copy of the text.
static const char *scan_word(Scan *scan, const char *word, bool *is_at_start) {
    size_t length = word_length(word);
    const char *after = word + length;
    bool is_unique = isdigit((unsigned char)word[0]);
    for (; after[0] == '%' && after[1] == '='; after += 2 + word_length(after + 2))
        is_unique = true;
    const char *next = after + strspn(after, " \t");
    bool is_definition = *is_at_start && (*next == ':' || *next == '=');
    if (is_definition && !is_unique)
        scan->obstacle = "its assembly defines a symbol";
    else if (*is_at_start && !is_unique && word[0] == '.' && !is_harmless_directive(word, length))
        scan->obstacle = "its assembly may define a symbol or a macro";
    else if (!*is_at_start && !is_unique)
        scan_operand_word(scan, word, length);
    *is_at_start &= is_definition;
    return after;
}

static void scan_text(Scan *scan, const char *text) {
    bool is_at_start = true;
    while (*text) {
        if (word_length(text)) {
            text = scan_word(scan, text, &is_at_start);
        } else if (*text == '%' || *text == '@') {
            // An operand, a register or a kind of relocation.
            text += 1 + word_length(text + 1);
        } else {
            is_at_start |= *text == '\n' || *text == ';';
            text++;
        }
    }
}

static void scan_module(Scan *scan) {
    VEC_EACH (IrSymbol *const, each, scan->module->definitions)
        if ((*each)->is_live && (*each)->function)
            VEC_EACH (const IrAsm *const, statement, (*each)->function->asms)
                scan_text(scan, (*statement)->text);
}

const char *find_assembly_obstacle(const IrModule *module) {
    if (module->assembly.count)
        return "it has assembly outside functions";
    const Options *options = &module->context->options;
    if (options->has_assembler_options && module_needs_assembler(module))
        return "its assembly needs this command's options for the assembler";
    Scan scan = {module, NULL, NULL};
    scan_module(&scan);
    return scan.obstacle;
}

void keep_symbols_named_in_assembly(IrModule *module) {
    scan_module(&(Scan){module, module, NULL});
}
