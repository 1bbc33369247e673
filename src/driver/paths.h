// The parts of a path, by its text alone.
#pragma once

#include "support/arena.h"

// "-" names standard input or output.
static inline bool is_standard_stream(const char *path) {
    return path[0] == '-' && !path[1];
}

// An input's name in messages.
static inline const char *source_name(const char *path) {
    return is_standard_stream(path) ? "<stdin>" : path;
}

static inline const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// From the last dot of the base name; empty if there is none.
static inline const char *path_suffix(const char *path) {
    const char *dot = strrchr(path_base(path), '.');
    return dot ? dot : path + strlen(path);
}

static inline const char *path_with_suffix(Arena *arena, const char *path, const char *suffix) {
    return arena_format(arena, "%.*s%s", (int)(path_suffix(path) - path), path, suffix);
}

static inline const char *path_join(Arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    return arena_format(arena, "%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/", name);
}
