// Compiles a user's expression in x with libhone, and tabulates it.
//
//     $ build/expression 'sin(x) * gain' 0 1.5 3
//
// The expression is C, and runs with all of this program's rights. It sees <math.h>, and two things of the host's:
// the variable `gain` and the function `clamp`.
#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

#define SOURCE \
    "#include <math.h>\n" \
    "extern double gain;\n" \
    "double clamp(double value, double low, double high);\n" \
    "double evaluate(double x) { return (\n" \
    "#line 1 \"expression\"\n" \
    "%s\n" \
    "); }\n"

static double gain = 10;

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static void print_message(void *stream, const char *message) {
    fputs(message, stream);
}

// Null if the expression is wrong; the callback has then said why.
static void *compile_expression(Hone *hone, const char *expression) {
    size_t size = (size_t)snprintf(NULL, 0, SOURCE, expression) + 1;
    char *source = malloc(size);
    if (source)
        snprintf(source, size, SOURCE, expression);
    hone_set_options(hone, "-Werror=implicit-function-declaration -lm");
    hone_add_source(hone, "expression.c", source);
    hone_add_symbol(hone, "gain", &gain);
    hone_add_symbol(hone, "clamp", (void *)clamp);
    hone_compile(hone);
    free(source);
    return hone_lookup(hone, "evaluate");
}

static bool tabulate(double (*evaluate)(double), char **numbers) {
    for (; *numbers; numbers++) {
        char *end;
        double x = strtod(*numbers, &end);
        if (end == *numbers || *end) {
            fprintf(stderr, "expression: '%s' is not a number\n", *numbers);
            return false;
        }
        printf("%g\t%g\n", x, evaluate(x));
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: expression EXPRESSION X...\n", stderr);
        return EXIT_FAILURE;
    }
    Hone *hone = hone_new(print_message, stderr);
    double (*evaluate)(double) = (double (*)(double))compile_expression(hone, argv[1]);
    bool succeeded = evaluate && tabulate(evaluate, argv + 2);
    hone_free(hone);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
