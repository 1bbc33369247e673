// flags: -Wformat -Werror=format-security
#include <libintl.h>
#include <stdarg.h>
#include <stdio.h>

void print(const char *text, int choice, va_list list) {
    const char local[] = "local";
    const char *const fixed = "fixed";
    printf(local);
    printf(fixed);
    printf(gettext("translated"));
    printf(choice ? "one" : "other");
    printf(text, 1);
    vprintf(text, list);
    printf(text); // error: format not a string literal and no format arguments
    fprintf(stderr, gettext(text)); // error: format not a string literal
    printf(choice ? "one" : text); // error: format not a string literal
}
