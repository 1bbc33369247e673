// flags: -O0 -Wall -Werror
// gcc checks indices only from -O2 on.
int cells[4];

int past_the_end(void) {
    return cells[4];
}
