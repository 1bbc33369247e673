// Finds intrinsics in their table. That is one string, with a line for each row, so that it needs no relocations and
// none of its pages is read by a program without intrinsics.
#include "target/x86/intrinsics.h"

#include "support/context.h"
#include "target/x86/target.h"
#include "target/x86/vector_operands.h"

static const char rows[] =
#define I(name, signature, narrow, wide, ...) "\n" #name " " #signature " " #narrow " " #wide " " #__VA_ARGS__
#include "target/x86/intrinsics.def"
#undef I
    "\n";

static const char opcode_names[] =
#define X(name, mnemonic, form, opcode, extra, memory_size, properties) " " #name
#include "target/x86/instructions.def"
#undef X
    " ";

typedef struct {
    char letter;
    uint8_t size;
    char spelling[sizeof "unsigned long long"];
} TypeLetter;

// In a spelling, `%d` stands for the width.
// clang-format off
static const TypeLetter type_letters[] = {
    {'I', 0, "__m%di"}, {'F', 0, "__m%d"}, {'D', 0, "__m%dd"}, {'J', 0, "__m%di_u"},
    {'i', 16, "__m128i"}, {'f', 16, "__m128"}, {'d', 16, "__m128d"}, {'j', 16, "__m128i_u"}, {'m', 8, "__m64"},
    {'c', 1, "char"}, {'s', 2, "short"}, {'n', 4, "int"}, {'l', 8, "long long"}, {'x', 4, "float"}, {'y', 8, "double"},
    {'b', 1, "unsigned char"}, {'h', 2, "unsigned short"}, {'u', 4, "unsigned"}, {'U', 8, "unsigned long long"},
    {'k', 4, "int -128..255"}, {'1', 4, "int 0..1"}, {'2', 4, "int 0..3"}, {'3', 4, "int 0..7"}, {'4', 4, "int 0..15"},
    {'5', 4, "int 0..31"}, {'z', 4, "int 1..8"}, {'v', 0, "void"},
};
// clang-format on

static const TypeLetter *find_letter(char letter) {
    const TypeLetter *found = type_letters;
    while (found->letter != letter)
        found++;
    return found;
}

static const char *spell_signature(Arena *arena, const char *letters, int width) {
    Buffer text = {.heap = arena->heap};
    unsigned result_size = find_letter(*letters)->size ? find_letter(*letters)->size : (unsigned)width / 8;
    for (const char *next = letters; *next != ' '; next++) {
        char pointer = *next == '*' || *next == '&' ? *next++ : 0;
        const TypeLetter *type = find_letter(*next);
        for (unsigned count = next[1] == '+' ? result_size / type->size : 1; count > 0; count--) {
            buffer_add_string(&text, pointer == '&' ? "const " : "");
            buffer_format(&text, type->spelling, width);
            buffer_add_string(&text, next == letters ? "(" : pointer ? " *," : ",");
        }
        next += next[1] == '+';
    }
    buffer_add_byte(&text, ')');
    const char *signature = arena_string(arena, text.bytes, text.size);
    buffer_free(&text);
    return signature;
}

static const char *next_column(const char *column) {
    return strchr(column, ' ') + 1;
}

static bool find(const Context *context, Arena *arena, const char *name, IntrinsicText *text) {
    bool is_wide = strncmp(name, "_mm256_", strlen("_mm256_")) == 0;
    bool is_narrow = strncmp(name, "_mm_", strlen("_mm_")) == 0;
    const char *stem = name + (is_wide ? strlen("_mm256_") : is_narrow ? strlen("_mm_") : 0);
    if ((*stem == '_') != (stem == name))
        return false;
    const char *key = arena_format(arena, "\n%s ", stem);
    for (const char *row = rows; (row = strstr(row, key)); row++) {
        const char *signature = next_column(row);
        const char *narrow = next_column(signature);
        const char *wide = next_column(narrow);
        const char *feature = is_wide ? wide : narrow;
        size_t length = strcspn(feature, "! ");
        if (*feature == '-' || (feature[length] == '!' && context->target->layout.pointer_size < 8))
            continue;
        switch_feature(x86_features, &text->features, arena_string(arena, feature, length));
        text->signature = spell_signature(arena, signature, is_wide ? 256 : 128);
        text->recipe = arena_string(arena, next_column(wide), strcspn(next_column(wide), "\n"));
        return true;
    }
    return false;
}

static uint32_t find_operation(const char *name) {
    size_t length = strcspn(name, "/");
    uint32_t operation = X86_BEFORE_FIRST + 1;
    for (const char *next = opcode_names + 1; strncmp(next, name, length) != 0 || next[length] != ' ';
         next = next_column(next))
        if (++operation == X86_OPCODE_COUNT)
            return 0;
    for (uint32_t condition = 0; name[length] && condition < X86_CONDITION_COUNT; condition++)
        if (strcmp(x86_condition_names[condition], name + length + 1) == 0)
            operation |= (condition + 1) << X86_TESTED_CONDITION_SHIFT;
    return operation;
}

static bool has_explicit_lengths(X86Opcode opcode) {
    return opcode == X86_PCMPESTRI || opcode == X86_PCMPESTRM;
}

// It touches memory or the processor's state, or has too many operands.
static bool is_machine_effect(X86Opcode opcode) {
    return x86_instructions[opcode].properties & (X86_EFFECT | X86_NEEDS_MEMORY) || has_explicit_lengths(opcode);
}

// The control register moves only to and from memory.
static void move_control_register(IrBuilder *builder, const IntrinsicStep *step, Value *results) {
    Value slot =
        ir_slot_address(builder->function, ir_add_slot(builder->function, (IrSlot){.size = 4, .alignment = 4}), 0);
    if (step->count)
        ir_store(builder, slot, 0, step->operands[0], 0, 0);
    build_machine_effect(builder, &(IntrinsicStep){step->operation, IR_VOID, 0, &slot, 1}, results);
    if (!step->count)
        *results = ir_load(builder, IR_I32, slot, 0, 0, 0);
}

static void build(IrBuilder *builder, const IntrinsicStep *step, Value *results) {
    X86Opcode opcode = x86_opcode_of(step->operation);
    if (opcode == X86_LDMXCSR || opcode == X86_STMXCSR)
        move_control_register(builder, step, results);
    else if (is_machine_effect(opcode))
        build_machine_effect(builder, step, results);
    else
        *results = build_machine_operation(builder, step);
}

static int immediate_operand(uint32_t operation) {
    X86Opcode opcode = x86_opcode_of(operation);
    const X86InstructionInfo *info = &x86_instructions[opcode];
    if (info->form == X86_FORM_VEX_GATHER || has_explicit_lengths(opcode))
        return 4;
    if (info->form == X86_FORM_SSE_SHIFT) // A shift of lanes can also take its count from a register.
        return opcode == X86_PSRLDQ || opcode == X86_PSLLDQ ? 1 : -1;
    return !x86_form_has_immediate(info->form) ? -1 : info->properties & X86_READS ? 2 : 1;
}

const TargetIntrinsics x86_intrinsics = {find, find_operation, build, immediate_operand};
