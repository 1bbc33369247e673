/* Calls variadic functions that take integers, doubles, pointers and structures, or hand their list on. */
#include <stdarg.h>

#include "driver.h"

typedef struct {
    long count;
    double weight;
} Entry;

__attribute__((noipa)) static long sum(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    long total = 0;
    while (count--)
        total += va_arg(arguments, int);
    va_end(arguments);
    return total;
}

__attribute__((noipa)) static double interpret_list(const char *format, va_list arguments) {
    double total = 0;
    for (; *format; format++)
        if (*format == 'd')
            total += va_arg(arguments, double);
        else if (*format == 's')
            total += *va_arg(arguments, const char *);
        else if (*format == 'e')
            total += va_arg(arguments, Entry).weight;
        else
            total += va_arg(arguments, long);
    return total;
}

__attribute__((noipa)) static double interpret(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    double total = interpret_list(format, arguments);
    va_end(arguments);
    return total;
}

int main(void) {
    for (int i = 0; i < 15000000; i++) {
        mix(sum(2, i, 1) + sum(8, i, 2, 3, 4, 5, 6, 7, i));
        mix((uint32_t)(interpret("ls", (long)i, "x") + interpret("dleds", 0.5, 3L, (Entry){i, 2}, i * 0.25, "y")));
    }
    return report();
}
