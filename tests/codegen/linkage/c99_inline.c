// An inline function is emitted only if some declaration lacks `inline` or says `extern`.
// flags: -O0
// check: ^emitted:
// check-not: ^not_emitted:
// check-not: ^unreferenced:
inline int emitted(void) {
    return 1;
}
inline int not_emitted(void) {
    return 2;
}
static inline int unreferenced(void) {
    return 3;
}
int user(void) {
    return not_emitted();
}
extern int emitted(void);
