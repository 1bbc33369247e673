// A pragma turns a warning on although no option names any.
int quiet(int i, unsigned u) {
    int idle;
    return i < u;
}

#pragma GCC diagnostic warning "-Wsign-compare"
#pragma GCC diagnostic error "-Wunused-variable"
#pragma GCC diagnostic warning "-Wpedantic"
int loud(int i, unsigned u) {
    int idle;              // error: unused variable 'idle'
    return i < u ?: 2;     // warning: different signedness
    // warning@-1: omitting the middle operand
}
