// An internal error ends the compilation with a message that names the pass and the function, and asks for a report.
// An observer of the passes stands in for a fault.
#include <stdio.h>

#include "driver/compile.h"
#include "support/diagnostics.h"
#include "support/observer.h"
#include "target/target.h"

static Context context;
static char said[1000];

static void keep_message(void *client, OutputKind kind, const char *text, size_t size) {
    (void)client;
    if (kind == OUTPUT_MESSAGES)
        strncat(said, text, MIN(size, sizeof said - strlen(said) - 1));
}

static void fail_in_pass(Observer *observer, struct Optimizer *optimizer, const char *pass) {
    (void)observer;
    (void)optimizer;
    if (pass && strcmp(pass, "promote") == 0)
        internal_error(&context, "a fault");
}

int main(void) {
    static const char text[] = "int twice(int n) { int sum = n; sum += n; return sum; }";
    Options options = default_options();
    options.code.level = 2;
    options.input_name = "unit.c";
    context_init(&context, &options, keep_message, NULL);
    context.target = find_target(NULL);
    context.observer = &(Observer){.pass = fail_in_pass};
    Compiled compiled;
    bool succeeded = compile_unit(&context, &(Source){"unit.c", text, strlen(text), false}, PRODUCT_IR, &compiled);
    context_free(&context);
    fputs(said, stderr);
    return succeeded || !strstr(said, "internal compiler error: a fault") || !strstr(said, "'twice'") ||
           !strstr(said, "'promote'") || !strstr(said, "please report");
}
