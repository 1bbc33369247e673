// What the hosts of these tests share.
#pragma once

#include <dirent.h>
#include <hone.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 \
                 : (printf("%s:%d: %s\n%s", __FILE__, __LINE__, #condition, messages), fflush(stdout), abort()))

typedef int Function(int);

static _Thread_local char messages[4096];

static void keep(void *client, const char *message) {
    strncat(client, message, sizeof messages - 1 - strlen(client));
}

static inline Hone *begin(const char *options) {
    messages[0] = '\0';
    Hone *hone = hone_new(keep, messages);
    hone_set_options(hone, options);
    return hone;
}

static inline Hone *compiled(const char *options, const char *source) {
    Hone *hone = begin(options);
    hone_add_source(hone, "unit.c", source);
    hone_compile(hone);
    return hone;
}

static inline int call(Hone *hone, const char *name, int argument) {
    Function *function = (Function *)hone_lookup(hone, name);
    CHECK(function);
    return function(argument);
}

static inline int count_entries(const char *path) {
    int count = 0;
    DIR *folder = opendir(path);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
