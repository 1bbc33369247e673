/* libhone: compiles C to optimized machine code inside the running process.
 *
 *     Hone *hone = hone_new(print_message, NULL);
 *     hone_add_source(hone, "square.c", "int square(int x) { return x * x; }");
 *     if (hone_compile(hone)) {
 *         int (*square)(int) = (int (*)(int))hone_lookup(hone, "square");
 *         ...
 *     }
 *     hone_free(hone);
 *
 * Compiled code runs with all the rights of the host: this is no sandbox.
 *
 * A function that fails says why through the callback and returns false or null. The context is then spent: all later
 * calls but hone_free fail too, so it is enough to check the last one. A null context counts as a spent one.
 * Strings are copied. One thread at a time may use a context; different contexts share nothing.
 */
#ifndef HONE_H
#define HONE_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct Hone Hone;

/* Takes one error, warning, note or report, as the hone command would print it: whole lines, good until the callback
 * returns. It is called on the caller's thread, just before the function that caused it returns. */
typedef void HoneCallback(void *client, const char *message);

/* `callback` may be null. The result is null only if memory has run out. */
Hone *hone_new(HoneCallback *callback, void *client);

/* Adds to the options, as on the command line: "-O3 -Wall -DNAME='\"two words\"' -lz". -O2 is the default. */
bool hone_set_options(Hone *hone, const char *options);

/* Adds a unit of C. `name` is for messages, __FILE__ and debug information. */
bool hone_add_source(Hone *hone, const char *name, const char *text);

/* Adds any file that the command takes: .c, .i, .s, .S, .o, .a or .so. It is not read yet. */
bool hone_add_file(Hone *hone, const char *path);

/* Offers a function or variable of the host to the compiled code, which has to declare it. Allowed until the first
 * hone_lookup. */
bool hone_add_symbol(Hone *hone, const char *name, const void *address);

/* Compiles what was added, once. No options, sources or files may follow. */
bool hone_compile(Hone *hone);

/* The address of a function or variable that the code defines and that is neither static nor thread-local; good until
 * hone_free. The first call links the code into the process and runs its constructors. If there is merely no such name,
 * the result is null, there is no message, and the context stays usable. */
void *hone_lookup(Hone *hone, const char *name);

/* Writes the compiled sources as one ELF object file. */
bool hone_write_object(Hone *hone, const char *path);

/* Runs the code's destructors and the functions that it gave to atexit, and frees everything. No thread may still be
 * in the code. */
void hone_free(Hone *hone);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
