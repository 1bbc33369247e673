// Each part is written by a forked copy of hone. The copy sees the optimized module without its being stored again,
// shares no memory that it changes, and starts from the same state whenever it runs.
#include "driver/parts.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codegen/codegen.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/tools.h"
#include "lto/partition.h"
#include "support/diagnostics.h"
#include "support/timing.h"

// A part costs a process, and calls between parts cannot rely on the registers that the callee spares.
enum { PART_SIZE = 40000, MOST_PARTS = 64, MOST_TINY_PARTS = 512 };

typedef struct {
    const char *object;
    const char *assembly; // Null if no part needs the assembler.
    pid_t process;
} Part;

typedef struct {
    const Toolchain *toolchain;
    IrModule *module;
    Partition partition;
    Part *parts;
} Work;

// The assembler is told of the processor that the units were compiled for.
static bool assemble_part(const Work *work, const Part *part) {
    Toolchain toolchain = *work->toolchain;
    Command command = *toolchain.command;
    command.options = work->module->context->options;
    toolchain.command = &command;
    return run_assembler(&toolchain, part->assembly, part->object, false);
}

static bool write_part(const Work *work, uint32_t number) {
    IrModule *module = work->module;
    const Command *command = work->toolchain->command;
    const Part *part = &work->parts[number];
    keep_part(module, &work->partition, number);
    bool as_text = command->save_temporaries || module_needs_assembler(module);
    Buffer bytes = {.heap = &module->context->heap};
    generate_module(module, as_text, &bytes);
    if (error_count(module->context) ||
        !write_whole_file(command->context, as_text ? part->assembly : part->object, &bytes))
        return false;
    return !as_text || assemble_part(work, part);
}

// The files are the parent's to remove.
_Noreturn static void run_worker(const Work *work, uint32_t number) {
    Context *context = work->toolchain->command->context;
    *context->cleanup = (Cleanup){.compilation = work->module->context};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (setjmp(context->bail_out))
        _exit(EXIT_FAILURE);
    if (setjmp(work->module->context->bail_out))
        _exit(EXIT_FAILURE);
    _exit(write_part(work, number) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool start_worker(const Work *work, uint32_t number) {
    pid_t process = work->parts[number].process = fork();
    if (process == 0)
        run_worker(work, number);
    if (process < 0)
        error_at(work->module->context, NO_LOCATION, "cannot start a process to generate code: %s", strerror(errno));
    return process > 0;
}

static bool wait_for_worker(const Work *work, uint32_t number) {
    int status;
    if (waitpid(work->parts[number].process, &status, 0) < 0) {
        error_at(work->module->context, NO_LOCATION, "cannot wait for code to be generated: %s", strerror(errno));
        return false;
    }
    if (WIFSIGNALED(status))
        error_at(work->module->context, NO_LOCATION, "code generation was ended by a signal: %s",
                 strsignal(WTERMSIG(status)));
    return status == 0;
}

// Dumps come in order only from one process at a time.
static uint32_t count_jobs(const Command *command) {
    cpu_set_t cores;
    if (command->options.dump_ir_after.count || command->options.dump_machine_ir)
        return 1;
    if (command->link.jobs)
        return command->link.jobs;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

// The parts are of one size, so the oldest worker is the one to wait for.
static bool run_workers(const Work *work) {
    uint32_t jobs = count_jobs(work->toolchain->command);
    uint32_t started = 0, ended = 0;
    bool succeeded = true;
    while (ended < started || (succeeded && started < work->partition.count)) {
        if (succeeded && started < work->partition.count && started - ended < jobs)
            started += succeeded = start_worker(work, started);
        else
            succeeded &= wait_for_worker(work, ended++);
    }
    return succeeded;
}

// A program that embeds hone may have threads, and should not be forked.
static Partition divide(const Command *command, IrModule *module, bool must_stay_whole) {
    Partitioning wanted = command->link.partitioning;
    if (must_stay_whole || command->is_embedded || wanted == PARTITION_ONE || wanted == PARTITION_NONE)
        return partition_module(module, PART_SIZE, 1);
    if (wanted == PARTITION_MAX)
        return partition_module(module, 1, MOST_TINY_PARTS);
    return partition_module(module, PART_SIZE, MOST_PARTS);
}

static const char *part_file(const Command *command, uint32_t number, const char *suffix) {
    if (!command->save_temporaries)
        return make_temporary_file(command->context, suffix);
    const char *output = command->output ? command->output : "a.out";
    return arena_format(&command->context->arena, "%s%s.lto%u%s", output[0] == '/' ? "" : "./", output, number, suffix);
}

bool generate_parts(const Toolchain *toolchain, IrModule *module, bool must_stay_whole, Buffer *paths) {
    const Command *command = toolchain->command;
    phase_enter(module->context, "generate code");
    bool has_assembly = command->save_temporaries || module_needs_assembler(module);
    Work work = {toolchain, module, divide(command, module, must_stay_whole), NULL};
    work.parts = NEW_ARRAY(module->arena, Part, work.partition.count);
    for (uint32_t i = 0; i < work.partition.count; i++) {
        work.parts[i].object = part_file(command, i, ".o");
        work.parts[i].assembly = has_assembly ? part_file(command, i, ".s") : NULL;
        buffer_add(paths, work.parts[i].object, strlen(work.parts[i].object) + 1);
    }
    return work.partition.count == 1 ? write_part(&work, 0) : run_workers(&work);
}
