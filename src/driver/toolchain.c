#include "driver/toolchain.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/paths.h"
#include "driver/words.h"
#include "support/diagnostics.h"

// Each target as Debian has it.
typedef struct {
    const char *triple;
    const char *architecture;
    const char *binutils;
    const char *linker_option;
} DebianPort;

static const DebianPort DEBIAN_PORTS[] = {
    {"x86_64-linux-gnu", "amd64", "binutils-x86-64-linux-gnu", NULL},
    {"i686-linux-gnu", "i386", "binutils-i686-linux-gnu", NULL},
    {"aarch64-linux-gnu", "arm64", "binutils-aarch64-linux-gnu", "--fix-cortex-a53-843419"},
    {"arm-linux-gnueabihf", "armhf", "binutils-arm-linux-gnueabihf", "-X"},
    {"arm-linux-gnueabi", "armel", "binutils-arm-linux-gnueabi", "-X"},
    {"arm-none-eabi", NULL, "binutils-arm-none-eabi", NULL},
};

Toolchain find_toolchain(Command *command) {
    return (Toolchain){command, command->target, command->target != find_target(NULL)};
}

static Arena *arena_of(const Toolchain *toolchain) {
    return &toolchain->command->context->arena;
}

// Beside the executable in a build folder; in PREFIX/lib/hone once installed in PREFIX/bin.
const char *own_header_folder(const Toolchain *toolchain) {
    Arena *arena = arena_of(toolchain);
    char executable[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", executable, sizeof executable - 1);
    if (length < 0)
        fatal_error(toolchain->command->context, NO_LOCATION, "cannot find hone's own headers: /proc/self/exe: %s",
                    strerror(errno));
    executable[length] = '\0';
    *strrchr(executable, '/') = '\0';
    const char *beside = path_join(arena, executable, "include");
    char *slash = strrchr(executable, '/');
    if (!slash || file_exists(path_join(arena, beside, "stdarg.h")))
        return beside;
    *slash = '\0';
    return path_join(arena, executable, "lib/hone/include");
}

const char *own_file(const Toolchain *toolchain, const char *name) {
    const char *headers = own_header_folder(toolchain);
    return arena_format(arena_of(toolchain), "%.*s%s", (int)(path_base(headers) - headers), headers, name);
}

// A list of folders that takes each once, under whatever name, and none that is missing.
typedef struct {
    const Toolchain *toolchain;
    StringVec paths;
    VEC(struct stat) seen;
} FolderList;

// A leading = stands for the sysroot.
static void add_folder(FolderList *list, const char *path) {
    Arena *arena = arena_of(list->toolchain);
    if (path[0] == '=')
        path = arena_format(arena, "%s%s", list->toolchain->command->sysroot, path + 1);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    VEC_EACH (struct stat, seen, list->seen)
        if (seen->st_ino == status.st_ino && seen->st_dev == status.st_dev)
            return;
    VEC_PUSH(arena, list->seen, status);
    VEC_PUSH(arena, list->paths, path);
}

static void add_folders(FolderList *list, const StringVec *paths) {
    VEC_EACH (const char *, path, *paths)
        add_folder(list, *path);
}

static void add_folders_of_variable(FolderList *list, const char *name) {
    const char *value = getenv(name);
    if (!value || !value[0])
        return;
    StringVec paths = split_text(arena_of(list->toolchain), value, ':');
    VEC_EACH (const char *, path, paths)
        add_folder(list, **path ? *path : ".");
}

static void add_target_folder(FolderList *list, const char *parent) {
    add_folder(list, path_join(arena_of(list->toolchain), parent, list->toolchain->target->triple));
}

static const char *variant_folder(const Toolchain *toolchain, const char *folder) {
    Arena *arena = arena_of(toolchain);
    const TargetTools *tools = &toolchain->target->tools;
    return tools->library_variant
               ? path_join(arena, folder, tools->library_variant(&toolchain->command->options, arena))
               : folder;
}

// Where Debian's cross packages put the target's C library: /usr/TRIPLE, or /usr/lib/TRIPLE for bare metal.
static void add_cross_folder(FolderList *list, const char *name) {
    const Toolchain *toolchain = list->toolchain;
    const char *folder = arena_format(arena_of(toolchain), "=/usr/%s%s/%s", toolchain->target->is_bare ? "lib/" : "",
                                      toolchain->target->triple, name);
    if (toolchain->is_cross)
        add_folder(list, strcmp(name, "lib") == 0 ? variant_folder(toolchain, folder) : folder);
}

// Whether folders that name no target, such as /usr/lib, hold the target's files.
static bool root_is_for_target(const Toolchain *toolchain) {
    return !toolchain->is_cross || toolchain->command->sysroot[0];
}

bool has_libc_headers(const Toolchain *toolchain) {
    const char *triple = toolchain->target->triple;
    Arena *arena = arena_of(toolchain);
    return root_is_for_target(toolchain) || file_exists(arena_format(arena, "/usr/%s/include/stdio.h", triple)) ||
           file_exists(arena_format(arena, "/usr/include/%s/bits", triple));
}

static StringVec take_paths(FolderList *list) {
    StringVec paths = list->paths;
    list->paths = (StringVec){0};
    return paths;
}

// The system's folders go first into the list, so that naming one with -I does not move it forward.
void set_include_paths(const Toolchain *toolchain) {
    Command *command = toolchain->command;
    PreprocessOptions *options = &command->options.preprocess;
    FolderList list = {.toolchain = toolchain};
    add_folders(&list, &command->includes.system);
    add_folders_of_variable(&list, "C_INCLUDE_PATH");
    if (!command->includes.no_standard) {
        if (options->built_in_headers)
            VEC_PUSH(arena_of(toolchain), list.paths, BUILT_IN_FOLDER);
        else
            add_folder(&list, own_header_folder(toolchain));
        add_cross_folder(&list, "include");
        if (root_is_for_target(toolchain))
            add_folder(&list, "=/usr/local/include");
        add_target_folder(&list, "=/usr/include");
        if (has_libc_headers(toolchain))
            add_folder(&list, "=/usr/include");
    }
    add_folders(&list, &command->includes.after);
    options->system_paths = take_paths(&list);

    uint32_t system_count = list.seen.count;
    add_folders(&list, &command->includes.user);
    add_folders_of_variable(&list, "CPATH");
    options->paths = take_paths(&list);

    list.seen.count = system_count;
    add_folders(&list, &command->includes.quote);
    options->quote_paths = take_paths(&list);
}

// Of the folders of the files that match, the one whose name is the highest version; or null.
static const char *find_newest_folder(Arena *arena, const char *pattern) {
    char *newest = arena_zeroed(arena, PATH_MAX); // Beforehand, as running out of memory would skip globfree.
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        return NULL;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *folder = found.gl_pathv[i];
        *strrchr(folder, '/') = '\0';
        if (!newest[0] || strverscmp(path_base(folder), path_base(newest)) > 0)
            strncpy(newest, folder, PATH_MAX - 1);
    }
    globfree(&found);
    return newest;
}

// The newest gcc/TRIPLE/N or gcc-cross/TRIPLE/N under the root that has libgcc, or null. The triple's vendor and
// system vary between distributions, so only its architecture and "linux" are matched, after the exact name. The ARM
// triples differ in nothing else, and must be exact.
static const char *find_libgcc_folder(const Toolchain *toolchain, const char *root) {
    Arena *arena = arena_of(toolchain);
    const char *triple = toolchain->target->triple;
    const char *spellings[] = {triple, arena_format(arena, "%.*s-*linux*", (int)strcspn(triple, "-"), triple)};
    const char *newest = NULL;
    for (size_t i = 0; i < (strstr(triple, "eabi") ? 1 : COUNT_OF(spellings)) && !newest; i++) {
        const char *pattern = arena_format(arena, "%s/usr/lib/{gcc,gcc-cross}/%s/*/libgcc.a", root, spellings[i]);
        newest = find_newest_folder(arena, pattern);
    }
    return newest;
}

StringVec library_folders(const Toolchain *toolchain) {
    const Command *command = toolchain->command;
    FolderList list = {.toolchain = toolchain};
    add_folders(&list, &command->prefixes);
    const char *libgcc = command->sysroot[0] ? find_libgcc_folder(toolchain, command->sysroot) : NULL;
    if (libgcc || (libgcc = find_libgcc_folder(toolchain, "")))
        add_folder(&list, variant_folder(toolchain, libgcc));
    add_cross_folder(&list, "lib");
    add_target_folder(&list, "=/usr/lib");
    add_target_folder(&list, "=/lib");
    if (root_is_for_target(toolchain)) {
        add_folder(&list, "=/usr/lib64");
        add_folder(&list, "=/usr/lib");
        add_folder(&list, "=/lib");
    }
    if (!toolchain->is_cross)
        add_folders_of_variable(&list, "LIBRARY_PATH");
    return list.paths;
}

const char *find_in_folders(Arena *arena, const StringVec *folders, const char *name) {
    VEC_EACH (const char *, folder, *folders) {
        const char *path = path_join(arena, *folder, name);
        if (file_exists(path))
            return path;
    }
    return NULL;
}

// A prefix is a folder, or the start of a name: -B/opt/bin/x86_64-linux-gnu-.
const char *find_program(const Toolchain *toolchain, const char *name) {
    Arena *arena = arena_of(toolchain);
    VEC_EACH (const char *, prefix, toolchain->command->prefixes) {
        const char *paths[] = {path_join(arena, *prefix, name), arena_format(arena, "%s%s", *prefix, name)};
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            if (access(paths[i], X_OK) == 0)
                return paths[i];
    }
    bool serves_all_targets = strcmp(name, "ld.lld") == 0 || strcmp(name, "ld.mold") == 0;
    return toolchain->is_cross && !serves_all_targets ? arena_format(arena, "%s-%s", toolchain->target->triple, name)
                                                      : name;
}

const char *find_linker(const Toolchain *toolchain) {
    Arena *arena = arena_of(toolchain);
    uint8_t linker = toolchain->command->link.linker;
    const char *kind = split_text(arena, LINKER_NAMES, '|').items[linker];
    return find_program(toolchain, arena_format(arena, "ld%s%s", linker ? "." : "", kind));
}

static const DebianPort *debian_port(const Toolchain *toolchain) {
    for (size_t i = 0; i < COUNT_OF(DEBIAN_PORTS); i++)
        if (strcmp(DEBIAN_PORTS[i].triple, toolchain->target->triple) == 0)
            return &DEBIAN_PORTS[i];
    internal_error(toolchain->command->context, "%s has no row in DEBIAN_PORTS", toolchain->target->triple);
}

const char *customary_linker_option(const Toolchain *toolchain) {
    return debian_port(toolchain)->linker_option;
}

const char *debian_package(const Toolchain *toolchain, ToolchainPart part) {
    const DebianPort *port = debian_port(toolchain);
    if (part == PART_BINUTILS)
        return toolchain->is_cross ? port->binutils : "binutils";
    if (toolchain->target->is_bare)
        return part == PART_LIBC ? "libnewlib-arm-none-eabi" : "gcc-arm-none-eabi";
    const char *name = part == PART_LIBC ? "libc6-dev" : "libgcc-12-dev";
    return toolchain->is_cross ? arena_format(arena_of(toolchain), "%s-%s-cross", name, port->architecture) : name;
}
