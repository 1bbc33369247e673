// Fails each allocation of a whole use of the library in turn, the C library's own too: once alone, and once with all
// that follow it. Nothing may be left behind. Then many rounds must leave memory flat.
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "_host.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), __libc_free(void *);

static atomic_long allocations, first_failure, last_failure, live_blocks;

static bool must_fail(void) {
    long number = ++allocations;
    bool fails = number >= first_failure && number <= last_failure;
    if (fails)
        errno = ENOMEM;
    return fails;
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

void *malloc(size_t size) {
    return must_fail() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return must_fail() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    return !block ? malloc(size) : must_fail() ? NULL : __libc_realloc(block, size);
}

void free(void *block) {
    live_blocks -= block != NULL;
    __libc_free(block);
}

// In pages: the address space, or the resident memory.
static long process_size(bool is_resident) {
    char text[100] = {0};
    long sizes[2];
    int file = open("/proc/self/statm", O_RDONLY);
    CHECK(read(file, text, sizeof text - 1) > 0 && sscanf(text, "%ld %ld", &sizes[0], &sizes[1]) == 2);
    close(file);
    return sizes[is_resident];
}

static int count_mappings(void) {
    int count = 0;
    FILE *file = fopen("/proc/self/maps", "r");
    for (int byte; (byte = getc(file)) != EOF;)
        count += byte == '\n';
    fclose(file);
    return count;
}

static int twice(int x) {
    return 2 * x;
}

static bool use_much(void) {
    Hone *hone = begin("-g -Wall -lm -fopt-info=remarks.txt");
    hone_add_source(hone, "unit.c",
                    "#include <stddef.h>\n#include \"answer.h\"\n"
                    "int twice(int); double cbrt(double); _Thread_local int n;\n"
                    "__attribute__((destructor)) static void last(void) { twice(0); }\n"
                    "int f(int x) { int unused; for (size_t i = 0; i < 4; i++) x += twice(answer());"
                    "               return x + cbrt(x) + __builtin_popcount(x); }\n"
                    "int g(void) { return n; }");
    hone_add_file(hone, "answer.c");
    hone_add_symbol(hone, "twice", (void *)twice);
    hone_compile(hone);
    Function *function = (Function *)hone_lookup(hone, "f");
    CHECK(!function || function(8) == 344 + 7 + 4);
    hone_free(hone);
    return function;
}

static bool use_assembler(void) {
    Hone *hone = compiled("", "__asm__(\".globl number; number: .long 3\");");
    bool succeeded = hone_write_object(hone, "number.o");
    hone_free(hone);
    return succeeded;
}

static void fail_each_allocation(bool (*use)(void)) {
    CHECK(use() && use()); // The C library keeps some memory from a first use.
    int descriptors = count_entries("/proc/self/fd");
    int mappings = count_mappings();
    long blocks = live_blocks;
    allocations = 0;
    CHECK(use());
    for (long count = allocations, i = 2; i <= 2 * count + 1; i++) {
        allocations = 0;
        first_failure = i / 2;
        last_failure = i % 2 ? first_failure : 100 * count;
        bool succeeded = use();
        last_failure = 0;
        CHECK(succeeded || strstr(messages, "error: "));
        CHECK(live_blocks <= blocks);
        CHECK(count_entries("/proc/self/fd") == descriptors && count_entries("temporary") == 2);
    }
    CHECK(count_mappings() <= mappings);
}

static void repeat(long rounds) {
    for (long i = 0; i < rounds; i++) {
        Hone *hone = compiled("", i % 10 ? "int f(int x) { return x + 1; }" : "int f(int x) { return y; }");
        CHECK(i % 10 == 0 || call(hone, "f", 1) == 2);
        hone_free(hone);
    }
}

int main(int argc, char **argv) {
    enum { SLACK = 64 }; // Pages by which malloc's heap may come and go.
    fail_each_allocation(use_much);
    fail_each_allocation(use_assembler);
    repeat(20);
    long blocks = live_blocks, size = process_size(false), resident = process_size(true);
    repeat(argc > 1 ? atol(argv[1]) : 1000);
    CHECK(live_blocks == blocks && process_size(false) <= size + SLACK && process_size(true) <= resident + SLACK);
}
