// The frame of the encoders' tests: writes the same functions as an object and as text, and checks that `as` makes the
// same of the text.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "codegen/emit.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"
#include "support/sources.h"
#include "target/target.h"

typedef struct {
    Context context;
    IrModule *module;
    ObjectWriter *writer;
    IrSymbol *external, *thread_local, *latest;
    MirFunction function;
    uint64_t seed;
} Test;

static uint64_t random_word(Test *test) {
    test->seed ^= test->seed << 13;
    test->seed ^= test->seed >> 7;
    test->seed ^= test->seed << 17;
    return test->seed;
}

static unsigned below(Test *test, unsigned limit) {
    return (unsigned)(random_word(test) % limit);
}

static MirAddress at_symbol(const IrSymbol *symbol, unsigned modifier, int32_t offset) {
    return (MirAddress){offset, symbol->index, MIR_AT_SYMBOL, modifier};
}

static void begin_function(Test *test, uint32_t block_count) {
    Arena *arena = &test->context.arena;
    test->latest = ir_unique_symbol(test->module, "function", IR_FUNCTION, IR_INTERNAL);
    test->latest->alignment = 16;
    test->function = (MirFunction){.context = &test->context, .arena = arena};
    test->function.ir = ir_function_new(test->module, test->latest, 0);
    for (Block block = NO_BLOCK; block <= block_count; block++)
        VEC_PUSH(arena, test->function.blocks, (MirBlock){0});
    for (Block block = ENTRY_BLOCK; block <= block_count; block++)
        VEC_PUSH(arena, test->function.order, block);
}

typedef void WriteFunctions(Test *test);
typedef void SetOptions(Options *options);

static void print_message(void *client, OutputKind kind, const char *text, size_t size) {
    (void)kind;
    fwrite(text, 1, size, client);
}

static void write_file(const char *path, bool as_text, const ObjectFormat *format, SetOptions *set_options,
                       WriteFunctions *write_functions) {
    static Test test;
    Options options = default_options();
    options.input_name = "encoding.c";
    if (set_options)
        set_options(&options);
    context_init(&test.context, &options, print_message, stderr);
    if (setjmp(test.context.bail_out))
        exit(1);
    test.seed = 1;
    test.context.target = find_target(NULL);
    names_init(&test.context);
    sources_init(&test.context);
    diagnostics_init(&test.context);
    test.module = ir_module_new(&test.context, test.context.target->layout.pointer_size);
    test.external = ir_symbol(test.module, intern_string(&test.context, "external"), IR_FUNCTION);
    test.thread_local = ir_symbol(test.module, intern_string(&test.context, "per_thread"), IR_OBJECT);
    test.thread_local->tls_model = IR_GLOBAL_DYNAMIC;

    Buffer out = {.heap = &test.context.heap};
    test.writer = object_writer_new(test.module, format, as_text, &out);
    write_functions(&test);
    object_writer_finish(test.writer);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(out.bytes, 1, out.size, file) != out.size || fclose(file))
        exit(1);
    context_free(&test.context);
}

// Returns the exit status. `triple` names the binutils; `set_options` may be null.
static int compare_with_assembler(const char *triple, const ObjectFormat *format, SetOptions *set_options,
                                  WriteFunctions *write_functions) {
    write_file("direct.o", false, format, set_options, write_functions);
    write_file("text.s", true, format, set_options, write_functions);
    setenv("TRIPLE", triple, true);
    return 0 !=
           system("set -e; $TRIPLE-as --fatal-warnings text.s -o assembled.o\n"
                  "for name in assembled direct; do\n"
                  "    cp $name.o object; $TRIPLE-objdump -drw object >$name; readelf -x .eh_frame object >>$name\n"
                  "done\n"
                  "cmp -s assembled direct || { diff assembled direct | head -n 20; exit 1; }");
}
