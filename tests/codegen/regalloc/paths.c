// Cold paths pay for what they need, and hot ones do not.
// flags: -O2
void report(void);
int slow(int *, int);

// function: quick_return
// check-not: mov\w %[re][ds]i, %[re][dc]x
// check: \sret
// check: push|%rsp
// check: call slow
int quick_return(int *p, int n) {
    if (__builtin_expect(*p != 0, 1))
        return *p;
    return slow(p, n) + n + *p;
}

// function: cold_call_last
// check: dec.*\s+jne
// check: \sret
// check: call report
long cold_call_last(const long *p, long n) {
    long sum = 0;
    do {
        if (__builtin_expect(*p < 0, 0))
            report();
        sum += *p++;
    } while (--n);
    return sum;
}

// function: pointer_in_one_register
// check-not: movq %r\w+, %r\w+
void pointer_in_one_register(char *to, const char *from) {
    while ((*to++ = *from++))
        continue;
}

// function: threaded
// check: jmp \*
// check: jmp \*
// check: jmp \*
int threaded(const unsigned char *code, int value) {
    static const void *const handlers[] = {&&add, &&twice, &&done};
    goto *handlers[*code++];
add:
    value += 3;
    goto *handlers[*code++];
twice:
    value *= 2;
    goto *handlers[*code++];
done:
    return value;
}

void fill(char *);
void refill(char *);

// function: scopes_share_a_slot
// check: subq \$10\d\d, %rsp
void scopes_share_a_slot(void) {
    {
        char first[1000];
        fill(first);
    }
    {
        char second[1000];
        refill(second);
    }
}
