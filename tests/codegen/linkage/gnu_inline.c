// GNU C89 has it the other way round, and lets a real definition replace an `extern inline` one.
// flags: -O0 -fgnu89-inline
// check: ^replaced:
// check: \$44
// check: ^emitted:
// check-not: ^not_emitted:
// check-not: \$33
int not_emitted(void);
extern inline int not_emitted(void) {
    return 2;
}
extern inline int replaced(void) {
    return 33;
}
int replaced(void) {
    return not_emitted() + 44;
}
inline int emitted(void) {
    return 1;
}
