// Stores two units and merges them with no linker; then does so again with bytes changed and the checksum made to fit.
// A damaged unit must be refused as such, or be sound enough to print.
#include <stdio.h>
#include <stdlib.h>

#include "driver/compile.h"
#include "ir/text.h"
#include "lto/container.h"
#include "lto/merge.h"
#include "opt/pipeline.h"
#include "target/target.h"

enum { UNIT_COUNT = 2, MUTANTS = 4000, HEADER_SIZE = 96 };

static const char *const sources[UNIT_COUNT] = {
    "unsigned quot(unsigned, unsigned); int main(void) { return quot(5, 3); }",
    "unsigned quot(unsigned a, unsigned b) { return a / b; }\n"
    "struct pair { long a; double b; } pairs[2] = {{1, 2.5}}, *last = &pairs[1];\n"
    "int other(int) __attribute__((weak, alias(\"walk\"))), print(const char *, ...), shared __attribute__((common));\n"
    "__attribute__((constructor)) static void start(void) { __asm__ volatile(\"\" : \"+r\"(shared)); }\n"
    "struct pair swap(struct pair p) { char text[9] = \"text\"; print(text, p); return (struct pair){p.b, p.a}; }\n"
    "int walk(int n) {\n"
    "    static void *places[] = {&&again, &&done};\n"
    "again:\n"
    "    switch (n--) { case 1 ... 3: n *= 2; break; case 9: goto *places[n & 1]; default: print(\"%d\", n); }\n"
    "    for (int i = 0; i < n; i++) __atomic_fetch_add(&shared, i, __ATOMIC_RELAXED);\n"
    "done:\n"
    "    return n;\n"
    "}\n",
};

static void check_message(void *client, OutputKind kind, const char *text, size_t size) {
    (void)client;
    if (kind == OUTPUT_MESSAGES && memmem(text, size, "internal", strlen("internal"))) {
        fwrite(text, 1, size, stderr);
        exit(1);
    }
}

static void begin(Context *context) {
    Options options = default_options();
    options.code.level = 2;
    options.lto = true;
    options.debug_level = 2;
    options.input_name = "unit.c";
    options.working_directory = "/";
    options.code.features = find_target(NULL)->default_features;
    context_init(context, &options, check_message, NULL);
    context->target = find_target(NULL);
}

static Extent store(const char *source) {
    Context context;
    Compiled object;
    begin(&context);
    if (!compile_unit(&context, &(Source){"unit.c", source, strlen(source), false}, PRODUCT_OBJECT, &object))
        exit(1);
    Extent unit = open_container(object.bytes.bytes, object.bytes.size).unit;
    unit.bytes = memcpy(malloc(unit.size), unit.bytes, unit.size);
    context_free(&context);
    return unit;
}

static bool prints(Context *context, const Extent *units, const char *optimized_text) {
    if (setjmp(context->bail_out))
        return false;
    start_compilation(context);
    IrModule *module = ir_module_new(context, context->target->layout.pointer_size);
    Link link = {.output = MAKES_PIE};
    for (const Extent *unit = units; unit < units + UNIT_COUNT; unit++)
        VEC_PUSH(&context->arena, link.units, open_unit(module, "unit.o", unit->bytes, unit->size));
    resolve_without_linker(module, &link.units);
    merge_units(module, &link);
    if (optimized_text)
        optimize_module(module);
    Buffer text = {.heap = &context->heap};
    ir_print_module(&text, module);
    return !optimized_text || strstr(buffer_string(&text), optimized_text);
}

static bool merges(const Extent *units, const char *optimized_text) {
    Context context;
    begin(&context);
    bool succeeded = prints(&context, units, optimized_text);
    context_free(&context);
    return succeeded;
}

static uint32_t next_random(uint64_t *state) {
    *state = hash_mix(*state, 1);
    return (uint32_t)(*state >> 32);
}

int main(void) {
    Extent units[UNIT_COUNT] = {store(sources[0]), store(sources[1])};
    if (!merges(units, "return i32:1"))
        return 1;
    Extent original = units[1];
    uint8_t *mutant = malloc(original.size);
    uint64_t state = 0;
    unsigned refused = 0;
    for (unsigned i = 0; i < MUTANTS; i++) {
        memcpy(mutant, original.bytes, original.size);
        for (unsigned changes = 1 + i % 3; changes > 0; changes--) {
            uint8_t *byte = &mutant[HEADER_SIZE + next_random(&state) % (original.size - HEADER_SIZE)];
            *byte = (uint8_t)(i % 2 ? next_random(&state) : *byte + next_random(&state) % 5 - 2);
        }
        seal_unit(mutant, original.size);
        units[1].bytes = mutant;
        refused += !merges(units, NULL);
    }
    free(mutant);
    free((void *)original.bytes);
    free((void *)units[0].bytes);
    printf("%u of %u refused\n", refused, MUTANTS);
    return refused < MUTANTS / 4;
}
