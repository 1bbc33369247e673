// flags: -O2 -fstack-protector-strong -fstack-clash-protection -fcf-protection
void use(void *);

// function: buffer
// check: endbr64
// check: %fs:40
// check: call use
// check: %fs:40
// check: call __stack_chk_fail
void buffer(void) {
    char text[16];
    use(text);
}

// function: no_buffer
// check-not: %fs
void no_buffer(void *p) {
    use(p);
}

// function: large
// check: subq \$4096, %rsp
// check: orq \$0, \(%rsp\)
// check: cmpq %r11, %rsp
void large(void) {
    char pages[1 << 20];
    use(pages);
}

// function: variable
// check: subq \$4096, %rsp
// check: orq \$0, \(%rsp\)
void variable(unsigned long size) {
    use(__builtin_alloca(size));
}
