#include "driver/measure.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/process.h"
#include "support/diagnostics.h"

// Under an emulator, two runs tell whether the output is steady.
enum { TIMED_RUNS = 5, EMULATED_RUNS = 2 };

typedef struct {
    double seconds, cycles;
    int status;
    uint64_t output; // A hash of it and of the status.
} Run;

// Counts the cycles of the programs that this thread starts from now on, outside the kernel. Negative if it may not.
static int open_cycle_counter(void) {
    struct perf_event_attr request = {
        .type = PERF_TYPE_HARDWARE, .size = sizeof request, .config = PERF_COUNT_HW_CPU_CYCLES};
    request.disabled = request.inherit = request.enable_on_exec = request.exclude_kernel = request.exclude_hv = true;
    return (int)syscall(SYS_perf_event_open, &request, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

// Zero on a processor that shows none to programs.
static uint64_t read_time_stamp(void) {
    uint64_t stamp = 0;
#if defined __x86_64__ || defined __i386__
    stamp = __builtin_ia32_rdtsc();
#elif defined __aarch64__
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(stamp));
#endif
    return stamp;
}

static double read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static Run run_once(Explanation *explanation, const Launch *launch) {
    Context *context = explanation->context;
    int counter = open_cycle_counter();
    Run run = {.seconds = -read_clock()};
    uint64_t start = read_time_stamp();
    int error = run_process(context, launch, &run.status);
    uint64_t cycles = read_time_stamp() - start;
    run.seconds += read_clock();
    bool is_counted = counter >= 0 && read(counter, &cycles, sizeof cycles) == sizeof cycles;
    if (counter >= 0)
        close(counter);
    run.cycles = (double)cycles;
    if (!explanation->emulator && cycles)
        explanation->cycle_source =
            is_counted ? "the processor's own counter" : "the time-stamp counter, as the kernel offers no other";
    Buffer printed = {.heap = &context->heap};
    if (error || !read_whole_file(launch->output, &printed))
        fatal_error(context, NO_LOCATION, "cannot run '%s': %s%s", launch->words[0], strerror(error ? error : errno),
                    explanation->emulator ? "; on Debian it is in the package qemu-user" : "");
    run.output =
        hash_bytes((uint64_t)run.status + printed.size, (const uint8_t *)buffer_string(&printed), printed.size);
    buffer_free(&printed);
    return run;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static Spread spread_of(double *numbers, unsigned count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return (Spread){numbers[count / 2], numbers[0], numbers[count - 1]};
}

static void summarize(Explanation *explanation, Run (*runs)[TIMED_RUNS]) {
    for (unsigned level = 0; level < explanation->level_count; level++) {
        Timing *timing = &explanation->timings[level];
        double seconds[TIMED_RUNS];
        double cycles[TIMED_RUNS];
        for (unsigned i = 0; i < explanation->runs; i++) {
            seconds[i] = runs[level][i].seconds;
            cycles[i] = runs[level][i].cycles;
            timing->is_unsteady |= runs[level][i].output != runs[level][0].output;
        }
        timing->seconds = spread_of(seconds, explanation->runs);
        timing->cycles = spread_of(cycles, explanation->runs);
        timing->status = runs[level][0].status;
        while (runs[timing->output][0].output != runs[level][0].output)
            timing->output++;
    }
}

// The words that come before a program of the target. Debian keeps a cross C library under /usr/TRIPLE.
static StringVec emulator_words(const Toolchain *toolchain) {
    Arena *arena = &toolchain->command->context->arena;
    const char *triple = toolchain->target->triple;
    const char *root =
        *toolchain->command->sysroot ? toolchain->command->sysroot : arena_format(arena, "/usr/%s", triple);
    const char *processor = strncmp(triple, "i686", strlen("i686")) == 0 ? "i386" : triple;
    const char *words[] = {arena_format(arena, "qemu-%.*s", (int)strcspn(processor, "-"), processor), "-L", root, "-E",
                           NULL};
    words[COUNT_OF(words) - 1] = arena_format(arena, "LD_LIBRARY_PATH=%s/lib", root);
    return (StringVec){arena_copy(arena, words, sizeof words), COUNT_OF(words), COUNT_OF(words)};
}

// Every run reads the same: what hone's standard input holds if that is a file, and else nothing.
void measure_programs(const Toolchain *toolchain, const char *const *programs, StringVec arguments,
                      Explanation *explanation) {
    Context *context = explanation->context;
    const char *input = is_regular_file("/proc/self/fd/0") ? "/proc/self/fd/0" : "/dev/null";
    const char *output = make_temporary_file(context, ".out");
    // Each takes its turn under one name, so that a program which prints its name prints the same.
    const char *name = make_temporary_file(context, "");
    StringVec words = toolchain->is_cross ? emulator_words(toolchain) : (StringVec){0};
    explanation->emulator = toolchain->is_cross ? words.items[0] : NULL;
    explanation->runs = toolchain->is_cross ? EMULATED_RUNS : TIMED_RUNS;
    VEC_PUSH(&context->arena, words, name);
    VEC_EACH (const char *, argument, arguments)
        VEC_PUSH(&context->arena, words, *argument);
    VEC_PUSH(&context->arena, words, NULL);
    Run runs[MOST_LEVELS][TIMED_RUNS];
    for (unsigned i = 0; i < explanation->runs; i++) {
        for (unsigned level = 0; level < explanation->level_count; level++) {
            if (unlink(name) != 0 || link(programs[level], name) != 0)
                fatal_error(context, NO_LOCATION, "%s: %s", name, strerror(errno));
            runs[level][i] = run_once(explanation, &(Launch){words.items, input, .output = output});
        }
    }
    summarize(explanation, runs);
}
