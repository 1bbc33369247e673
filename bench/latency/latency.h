// Times the compiling and looking up of one small function. Each of the files beside this one does it with a library.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#define SOURCE \
    "int score(const int *values, int count) {\n" \
    "    int total = 0;\n" \
    "    for (int i = 0; i < count; i++) {\n" \
    "        if (values[i] & 1)\n" \
    "            total += values[i] * 3;\n" \
    "        else\n" \
    "            total -= values[i] >> 1;\n" \
    "    }\n" \
    "    return total;\n" \
    "}\n"

// From nothing to a function, which goes to `check`, and back to nothing.
static void one_round(void);

static void check(void *function) {
    static const int values[] = {1, 2, 3, 4, 5};
    if (!function || ((int (*)(const int *, int))function)(values, 5) != 24)
        exit(EXIT_FAILURE);
}

// CPU seconds, with those of child processes: libgccjit runs the assembler and the linker.
static double now(void) {
    struct timespec time;
    struct rusage children;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    getrusage(RUSAGE_CHILDREN, &children);
    return (double)(time.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) + (double)time.tv_nsec / 1e9 +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6;
}

// Prints the seconds of each round, of as many as the argument says.
int main(int argc, char **argv) {
    for (long rounds = argc > 1 ? atol(argv[1]) : 1; rounds > 0; rounds--) {
        double start = now();
        one_round();
        printf("%.9f\n", now() - start);
    }
}
