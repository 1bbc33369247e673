// Each function of hone.h, used rightly and wrongly.
#include <limits.h>
#include <unistd.h>

#include "_host.h"

static int total;

static int add(int amount) {
    return total += amount;
}

static void fails_with(Hone *hone, const char *text) {
    CHECK(!hone_lookup(hone, "f") && strstr(messages, text));
    CHECK(!hone_add_symbol(hone, "add", (void *)add));
    hone_free(hone);
}

static void test_symbols(void) {
    Hone *hone = begin("-DAMOUNT='(1 + 2)'");
    CHECK(hone_add_source(hone, "a.c",
                          "#include <stdio.h>\n#include <stdlib.h>\n"
                          "extern int total; int add(int), other(int), variable = 5;\n"
                          "static void last(void) { add(1000); }\n"
                          "__attribute__((constructor)) static void first(void) { add(10); atexit(last); }\n"
                          "__attribute__((destructor)) static void after(void) { total *= 2; }\n"
                          "int f(int x) { add(AMOUNT); return total + other(x) + fileno(stderr); }"));
    CHECK(hone_add_source(hone, "b.c", "int other(int x) { return __builtin_popcount(x) + ((__int128)7 << 70) / x % 1; }"));
    CHECK(hone_add_symbol(hone, "total", &total) && hone_compile(hone) && hone_add_symbol(hone, "add", (void *)add));
    CHECK(total == 0 && call(hone, "f", 7) == 18 && *(int *)hone_lookup(hone, "variable") == 5);
    CHECK(!hone_lookup(hone, "first") && !hone_lookup(hone, "add") && !hone_lookup(hone, "missing"));
    CHECK(hone_lookup(hone, "other") && !messages[0]);
    hone_free(hone);
    CHECK(total == 2026);
}

static void test_messages(void) {
    Hone *hone = compiled("-Wall -fopt-info=stdout", "static int g(int x) { return x; } int f(int x) { int y; return g(x); }");
    CHECK(call(hone, "f", 1) == 1 && strstr(messages, "unit.c:1:54: warning: ") && strstr(messages, "optimized: "));
    hone_free(hone);
    fails_with(compiled("", "int f(int x) { return y; }"), "unit.c:1:23: error: ");
    fails_with(compiled("", "#include <missing.h>"), "fatal error: missing.h");
    fails_with(compiled("", "int g(int); int f(int x) { return g(x); }"), "undefined reference to 'g'");
    fails_with(compiled("-nostdlib", "int rand(void); int f(int x) { return rand(); }"), "undefined reference to 'rand'");
    fails_with(compiled("", "int f(int x) { __asm__(\"no_such_instruction\"); return x; }"), "no_such_instruction");
    fails_with(compiled("-lmissing", ""), "cannot find -lmissing");
    fails_with(compiled("--target=i686-linux-gnu", ""), "cannot run in this process");
    fails_with(begin("-fno-such-thing"), "unrecognized command-line option");
    fails_with(begin("--help"), "no meaning in libhone");
    fails_with(begin("-xc -"), "standard input");
    fails_with(begin(NULL), "hone_set_options was given a null pointer");
    fails_with(begin(""), "hone_lookup needs hone_compile first");
    hone = compiled("", "");
    CHECK(!hone_add_source(hone, "late.c", ""));
    fails_with(hone, "hone_add_source cannot follow hone_compile");
    hone = begin("");
    CHECK(hone_add_file(hone, "-") && !hone_compile(hone));
    fails_with(hone, "No such file");
    CHECK(!hone_compile(NULL) && !hone_lookup(NULL, "f"));
    hone_free(NULL);
}

// The script links the objects.
static void test_files(void) {
    Hone *hone = begin("");
    CHECK(hone_add_file(hone, "answer.c") && hone_compile(hone) && hone_write_object(hone, "one.o"));
    CHECK(call(hone, "answer", 0) == 42);
    hone_free(hone);
    hone = begin("main.c answer.c");
    CHECK(hone_compile(hone) && hone_write_object(hone, "two.o") && !hone_write_object(hone, "missing/two.o"));
    fails_with(hone, "missing/two.o");
    hone = compiled("one.o -lm", "#include <math.h>\nint answer(void); int f(int x) { return answer() + cbrt(x); }");
    CHECK(call(hone, "f", 9) == 44);
    hone_free(hone);
}

static void *count_twice(void *hone) {
    CHECK(call(hone, "f", 1) == 8 && call(hone, "f", 1) == 9);
    return NULL;
}

static void test_thread_locals(void) {
    const char *source = "_Thread_local int n = 7; static _Thread_local char large[1 << 20];"
                         "int f(int x) { return (n += x) + large[x << 19]++ * 0; }";
    Hone *contexts[] = {compiled("", source), compiled("-O0", source)};
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        count_twice(contexts[i]);
        pthread_create(&thread, NULL, count_twice, contexts[i]);
        pthread_join(thread, NULL);
    }
    hone_free(contexts[0]);
    hone_free(contexts[1]);
}

static void *compile_deep_nesting(void *unused) {
    enum { DEPTH = 5000 };
    char *source = calloc(2 * DEPTH + 100, 1);
    char *end = source + sprintf(source, "int f(int x) { return __builtin_popcount(");
    memset(end, '(', DEPTH);
    end[DEPTH] = 'x';
    memset(end + DEPTH + 1, ')', DEPTH);
    strcat(source, "); }");
    Hone *hone = compiled("-lm", source);
    CHECK(call(hone, "f", 7) == 3);
    hone_free(hone);
    free(source);
    return unused;
}

static void test_small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN > 32768 ? PTHREAD_STACK_MIN : 32768);
    CHECK(pthread_create(&thread, &attributes, compile_deep_nesting, NULL) == 0);
    pthread_join(thread, NULL);
}

int main(void) {
    int descriptors = count_entries("/proc/self/fd");
    test_symbols();
    test_messages();
    test_files();
    test_thread_locals();
    test_small_stack();
    CHECK(count_entries("/proc/self/fd") == descriptors && count_entries("temporary") == 2);
}
