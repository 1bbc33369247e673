// flags: -O2

__attribute__((noinline)) static int twice(int x) {
    return 2 * x;
}

// The callee changes one register, and needs no aligned stack.
// function: keeps_value_in_place
// check: call twice
// check-not: push|rsp
int keeps_value_in_place(int x, int y) {
    return twice(x) + y;
}

__attribute__((weak)) int replaceable(int x) {
    return 2 * x;
}

// function: trusts_only_the_abi
// check: pushq %rbx
int trusts_only_the_abi(int x, int y) {
    return replaceable(x) + y;
}
