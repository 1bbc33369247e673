// Eight threads compile, load, fail and free at once.
#include "_host.h"

enum { THREADS = 8, ROUNDS = 6 };

static void *work(void *data) {
    static const char *const options[] = {"", "-O0 -g", "-O3 -Wall -lm"};
    for (int round = 0; round < ROUNDS; round++) {
        char source[300];
        int number = *(int *)data * 100 + round;
        snprintf(source, sizeof source,
                 "#include <stdlib.h>\n%s int n = %d; static void last(void) {}\n"
                 "int f(int x) { atexit(last); for (int i = 0; i < x; i++) n += __builtin_popcount(i); return n; }",
                 round == 1 ? "_Thread_local" : "", number);
        Hone *hone = compiled(options[round % 3], source);
        CHECK(call(hone, "f", 4) == number + 4);
        hone_free(hone);
        hone = compiled("", "int f(int x) { return y; }");
        CHECK(!hone_lookup(hone, "f") && strstr(messages, "error"));
        hone_free(hone);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        CHECK(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
