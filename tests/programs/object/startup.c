// Constructors run by rising priority, and destructors by falling; those that state none come last and first.
#include <stdio.h>

__attribute__((constructor)) static void plain(void) {
    puts("plain constructor");
}

__attribute__((constructor(1000))) static void later(void) {
    puts("constructor 1000");
}

__attribute__((constructor(200))) static void sooner(void) {
    puts("constructor 200");
}

__attribute__((destructor(200))) static void last(void) {
    puts("destructor 200");
}

__attribute__((destructor)) static void first(void) {
    puts("plain destructor");
}

static void listed(void) {
    puts("listed by hand");
}

__attribute__((section(".init_array.00300"), used)) static void (*entry)(void) = listed;

int main(void) {
    puts("main");
}
