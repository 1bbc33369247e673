// flags: -Os
void first(void);
void second(void);
void finish(int, int, int);

// function: alike
// check: call finish
// check-not: call finish[\s\S]*call finish
int alike(int which) {
    if (which) {
        first();
        finish(1, 2, 3);
    } else {
        second();
        finish(1, 2, 3);
    }
    return 0;
}
