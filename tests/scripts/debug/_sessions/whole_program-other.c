struct state {
    long in_other;
};

static volatile struct state state = {2};

int scale(int value, int factor) {
    state.in_other = value;
    return value * factor;
}

__attribute__((noinline)) int other_state(void) {
    return (int)state.in_other;
}
