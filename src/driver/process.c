#include "driver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/cleanup.h"

static char **environment_with(Arena *arena, const char *name, int number) {
    const char *setting = arena_format(arena, "%s=%d", name, number);
    StringVec variables = {0};
    VEC_PUSH(arena, variables, setting);
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, setting, strlen(name) + 1) != 0)
            VEC_PUSH(arena, variables, *variable);
    VEC_PUSH(arena, variables, NULL);
    return (char **)variables.items;
}

// posix_spawn holds signals back until it has stored the id, so a handler knows of every tool.
int start_process(Context *context, const Launch *launch) {
    volatile pid_t *tools = context->cleanup->tools;
    pid_t *process = (pid_t *)&tools[tools[0] != 0];
    char **environment = launch->channel_variable
                             ? environment_with(&context->arena, launch->channel_variable, launch->channel)
                             : environ;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (launch->input && !error)
        error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, launch->input, O_RDONLY, 0);
    if (launch->output && !error)
        error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, launch->output, O_WRONLY | O_TRUNC, 0);
    if (launch->errors_go_to_output && !error)
        error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (launch->channel_variable && !error)
        error = posix_spawn_file_actions_adddup2(&actions, launch->channel, launch->channel);
    if (!error)
        error = posix_spawnp(process, launch->words[0], &actions, NULL, (char *const *)launch->words, environment);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        *process = 0;
    return error;
}

int wait_for_process(Context *context, int *status) {
    volatile pid_t *tools = context->cleanup->tools;
    volatile pid_t *process = &tools[tools[1] != 0];
    int error = TEMP_FAILURE_RETRY(waitpid(*process, status, 0)) < 0 ? errno : 0;
    *process = 0;
    return error;
}

int run_process(Context *context, const Launch *launch, int *status) {
    int error = start_process(context, launch);
    return error ? error : wait_for_process(context, status);
}
