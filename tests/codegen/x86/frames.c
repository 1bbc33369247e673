// flags: -O2
int callee(int);

// function: tail
// check: jmp callee@PLT
// check-not: call |rsp
int tail(int x) {
    return callee(x + 1);
}

// function: red_zone
// check: -[0-9]+\(%rsp
// check-not: sub|push
int red_zone(int i) {
    volatile int local[4] = {1, 2, 3, 4};
    return local[i];
}

// function: saves
// check: pushq %rbx
// check: .cfi_def_cfa_offset 16
// check: .cfi_offset 3, -16
// check: popq %rbx
// check: .cfi_def_cfa_offset 8
int saves(int x) {
    return callee(x) + x;
}
