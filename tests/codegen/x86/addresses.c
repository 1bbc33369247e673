// flags: -O2

// function: element
// check: movl 12\(%rdi,%rsi,4\), %eax
// check-not: lea|add|shl
int element(int *a, long i) {
    return a[i + 3];
}

// function: sum_of_three
// check: leal 7\(%r.i,%r.i,8\), %eax
// check-not: add|shl
int sum_of_three(int a, int b) {
    return a + b * 8 + 7;
}

// function: operand_lives_on
// check: leaq 5\(%r..\)
// check-not: add
long operand_lives_on(long a) {
    return (a + 5) ^ a;
}

extern int counter;
extern void other(void);

// function: global
// check: movl counter\(%rip\), %eax
int global(void) {
    return counter;
}

// function: function_address
// check: other@GOTPCREL\(%rip\)
void (*function_address(void))(void) {
    return other;
}

static __thread int mine;

// function: thread_local
// check: incl %fs:mine@tpoff
void thread_local(void) {
    mine++;
}
