#include "driver/tools.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/link_time.h"
#include "driver/process.h"
#include "driver/words.h"
#include "lto/protocol.h"
#include "support/diagnostics.h"

// A longer command goes through a response file. Linux allows at least this much.
enum { LONGEST_COMMAND = 120 * 1024 };

typedef struct {
    const Toolchain *toolchain;
    const Command *command;
    Arena *arena;
    StringVec words;
    StringVec library_folders;
    bool has_plugin;
} Invocation;

static void add(Invocation *invocation, const char *word) {
    VEC_PUSH(invocation->arena, invocation->words, word);
}

static void add_pair(Invocation *invocation, const char *option, const char *value) {
    add(invocation, option);
    add(invocation, value);
}

static void add_all(Invocation *invocation, const char *prefix, const StringVec *words) {
    VEC_EACH (const char *, word, *words)
        add(invocation, arena_format(invocation->arena, "%s%s", prefix, *word));
}

static Invocation begin_invocation(const Toolchain *toolchain, const char *program) {
    Invocation invocation = {toolchain, toolchain->command, .arena = &toolchain->command->context->arena};
    add(&invocation, program);
    return invocation;
}

static void pass_on_log(Context *context, const char *log) {
    Buffer text = {.heap = &context->heap};
    if (read_whole_file(log, &text) && text.size)
        context_write(context, OUTPUT_MESSAGES, text.bytes, text.size);
    buffer_free(&text);
}

// Returns an errno. A linker that has the plugin is answered until it has no more to ask.
static int start_and_serve(const Invocation *invocation, Launch launch, const char *output) {
    Context *context = invocation->command->context;
    if (!invocation->has_plugin)
        return start_process(context, &launch);
    int channel[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return errno;
    launch.channel_variable = CHANNEL_VARIABLE;
    launch.channel = channel[1];
    int error = start_process(context, &launch);
    close(channel[1]);
    StringVec arguments = {invocation->words.items + 1, invocation->words.count - 2, 0};
    if (!error)
        serve_plugin(invocation->toolchain, channel[0], &arguments, output);
    close(channel[0]);
    return error;
}

static bool start_and_wait(const Invocation *invocation, const char *output) {
    const Command *command = invocation->command;
    Context *context = command->context;
    const char *program = invocation->words.items[0];
    const char *log = command->is_embedded ? make_temporary_file(context, ".log") : NULL;
    Launch launch = {invocation->words.items, .output = log, .errors_go_to_output = log != NULL};
    int status = 0;
    int error = start_and_serve(invocation, launch, output);
    if (!error)
        error = wait_for_process(context, &status);
    if (log)
        pass_on_log(context, log);
    if (error)
        error_at(context, NO_LOCATION, "cannot run '%s': %s", program, strerror(error));
    else if (WIFSIGNALED(status))
        error_at(context, NO_LOCATION, "%s was ended by a signal: %s", program, strsignal(WTERMSIG(status)));
    else if (status)
        error_at(context, NO_LOCATION, "%s returned %d exit status", program, WEXITSTATUS(status));
    if (error == ENOENT && !command->link.linker)
        note_at(context, NO_LOCATION, "on Debian it is in the package %s",
                debian_package(invocation->toolchain, PART_BINUTILS));
    return !error && !status;
}

static bool run(Invocation *invocation, const char *output) {
    Context *context = invocation->command->context;
    Buffer program = {.heap = &context->heap};
    Buffer arguments = {.heap = &context->heap};
    write_word(&program, invocation->words.items[0]);
    for (uint32_t i = 1; i < invocation->words.count; i++)
        write_word(&arguments, invocation->words.items[i]);
    buffer_add_byte(&arguments, '\n');
    if (invocation->command->verbose) {
        context_write(context, OUTPUT_MESSAGES, program.bytes, program.size);
        context_write(context, OUTPUT_MESSAGES, arguments.bytes, arguments.size);
    }
    if (invocation->command->dry_run)
        return true;
    if (arguments.size > LONGEST_COMMAND) {
        const char *file = write_temporary_file(context, ".arguments", arguments.bytes, arguments.size);
        invocation->words.count = 1;
        add(invocation, arena_format(invocation->arena, "@%s", file));
    }
    add(invocation, NULL);

    Leftover *incomplete = remove_at_end(context, output);
    bool succeeded = start_and_wait(invocation, output);
    end_output(incomplete, succeeded);
    return succeeded;
}

static void add_debug_options(Invocation *as) {
    const Options *options = &as->command->options;
    add(as, arena_format(as->arena, "--gdwarf-%d", options->dwarf_version));
    VEC_EACH (const PrefixMap, map, options->debug_prefix_maps)
        add_pair(as, "--debug-prefix-map", arena_format(as->arena, "%s=%s", map->from, map->to));
}

bool run_assembler(const Toolchain *toolchain, const char *source, const char *object, bool is_handwritten) {
    const Command *command = toolchain->command;
    Invocation as = begin_invocation(toolchain, find_program(toolchain, "as"));
    add(&as, toolchain->target->tools.assembler_option);
    if (!toolchain->target->is_bare)
        add(&as, "--noexecstack");
    if (command->options.cpu)
        add(&as, arena_format(as.arena, "-mcpu=%s", command->options.cpu));
    if (command->options.architecture)
        add(&as, arena_format(as.arena, "-march=%s", command->options.architecture));
    if (command->options.float_unit)
        add(&as, arena_format(as.arena, "-mfpu=%s", command->options.float_unit));
    if (command->options.no_warnings)
        add(&as, "-W");
    if (is_handwritten && command->options.debug_level)
        add_debug_options(&as);
    add_all(&as, "-I", &command->includes.user);
    add_all(&as, "", &command->assembler_options);
    add_pair(&as, "-o", object);
    add(&as, source);
    return run(&as, object);
}

// The linker's input is: start files, the user's files, libgcc and libc, end files. These vary with the output.
typedef struct {
    const char *options[6];
    const char *entry_file, *begin_file, *end_file;
    bool needs_dynamic_linker;
} LinkRecipe;

static const LinkRecipe *choose_recipe(const Command *command) {
    const LinkSettings *link = &command->link;
    static const LinkRecipe BARE = {{"-X"}, "crt0.o", "crtbegin.o", "crtend.o", false};
    static const LinkRecipe PIE = {{"-pie"}, "Scrt1.o", "crtbeginS.o", "crtendS.o", true};
    static const LinkRecipe FIXED_ADDRESS = {{NULL}, "crt1.o", "crtbegin.o", "crtend.o", true};
    static const LinkRecipe SHARED = {{"-shared"}, NULL, "crtbeginS.o", "crtendS.o", false};
    static const LinkRecipe SHARED_FROM_ARCHIVES = {{"-shared", "-Bstatic"}, NULL, "crtbeginS.o", "crtendS.o", false};
    static const LinkRecipe STATIC = {{"-static"}, "crt1.o", "crtbeginT.o", "crtend.o", false};
    static const LinkRecipe STATIC_PIE = {
        {"-static", "-pie", "--no-dynamic-linker", "-z", "text"}, "rcrt1.o", "crtbeginS.o", "crtendS.o", false};
    static const LinkRecipe RELOCATABLE = {{"-r"}, NULL, NULL, NULL, false};
    if (link->relocatable)
        return &RELOCATABLE;
    if (command->target->is_bare && link->kind != LINK_SHARED)
        return &BARE;
    if (link->kind == LINK_SHARED)
        return link->is_static ? &SHARED_FROM_ARCHIVES : &SHARED;
    if (link->is_static_pie)
        return &STATIC_PIE;
    if (link->is_static)
        return &STATIC;
    return link->kind == LINK_PIE ? &PIE : &FIXED_ADDRESS;
}

static void add_start_file(Invocation *ld, const char *name, ToolchainPart part) {
    const char *path = find_in_folders(ld->arena, &ld->library_folders, name);
    if (!path)
        fatal_error(ld->command->context, NO_LOCATION, "cannot find '%s'; on Debian it is in the package %s", name,
                    debian_package(ld->toolchain, part));
    add(ld, path);
}

static void add_default_libraries(Invocation *ld) {
    const LinkSettings *link = &ld->command->link;
    bool is_bare = ld->command->target->is_bare;
    bool is_static = link->is_static || link->is_static_pie || is_bare;
    if (is_static)
        add(ld, "--start-group");
    add(ld, "-lgcc");
    if ((is_static || link->static_libgcc) && !is_bare) {
        add(ld, "-lgcc_eh");
    } else if (!is_static) {
        add_pair(ld, "--push-state", "--as-needed");
        add_pair(ld, "-lgcc_s", "--pop-state");
    }
    if (ld->command->options.pthread)
        add(ld, "-lpthread");
    if (!link->no_libc)
        add(ld, "-lc");
    add(ld, is_static ? "--end-group" : "-lgcc");
}

// Any object may hold IR, whatever the link's own options are.
static void add_plugin(Invocation *ld) {
    const Command *command = ld->command;
    bool is_lld = command->link.linker == LINKER_LLD;
    if (is_lld && command->options.lto)
        fatal_error(command->context, NO_LOCATION,
                    "-flto needs a linker plugin, which lld cannot load; use -fuse-ld=bfd, gold or mold");
    if (is_lld || command->link.no_plugin)
        return;
    const char *plugin = own_file(ld->toolchain, PLUGIN_FILE);
    ld->has_plugin = command->options.lto || file_exists(plugin);
    if (ld->has_plugin)
        add_pair(ld, "-plugin", plugin);
}

static void add_linker_options(Invocation *ld, const LinkRecipe *recipe) {
    const Command *command = ld->command;
    if (command->sysroot[0])
        add(ld, arena_format(ld->arena, "--sysroot=%s", command->sysroot));
    add_pair(ld, "-m", ld->toolchain->target->tools.emulation);
    if (!command->link.relocatable && !command->target->is_bare) {
        add_pair(ld, "--build-id", "--eh-frame-hdr");
        add_pair(ld, "--hash-style=gnu", "--as-needed");
        if (customary_linker_option(ld->toolchain))
            add(ld, customary_linker_option(ld->toolchain));
    }
    for (const char *const *option = recipe->options; *option; option++)
        add(ld, *option);
    if (recipe->needs_dynamic_linker)
        add_pair(ld, "-dynamic-linker", ld->toolchain->target->tools.dynamic_loader);
    if (command->link.export_dynamic && !command->link.is_static)
        add(ld, "--export-dynamic");
    if (command->link.strip)
        add(ld, "-s");
    add_all(ld, "-L", &command->link.folders);
    add_all(ld, "-L", &ld->library_folders);
}

bool run_linker(const Toolchain *toolchain, const StringVec *inputs, const char *output) {
    const Command *command = toolchain->command;
    const LinkRecipe *recipe = choose_recipe(command);
    bool has_start_files = recipe->begin_file && !command->link.no_start_files;
    Invocation ld = begin_invocation(toolchain, find_linker(toolchain));
    ld.library_folders = library_folders(toolchain);
    add_plugin(&ld);
    add_linker_options(&ld, recipe);
    add_pair(&ld, "-o", output);
    if (has_start_files) {
        if (recipe->entry_file)
            add_start_file(&ld, recipe->entry_file, PART_LIBC);
        add_start_file(&ld, "crti.o", PART_LIBC);
        add_start_file(&ld, recipe->begin_file, PART_LIBGCC);
    }
    add_all(&ld, "", inputs);
    if (!command->link.relocatable && !command->link.no_default_libraries)
        add_default_libraries(&ld);
    if (has_start_files) {
        // It turns on flush-to-zero for the whole process, which is not a library's to decide.
        if (command->options.fast_math && recipe->entry_file)
            add_start_file(&ld, "crtfastmath.o", PART_LIBGCC);
        add_start_file(&ld, recipe->end_file, PART_LIBGCC);
        add_start_file(&ld, "crtn.o", PART_LIBC);
    }
    return run(&ld, output);
}
