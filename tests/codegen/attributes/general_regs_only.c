// flags: -O2
struct block {
    long words[4];
};

// function: copy
// check-not: xmm
__attribute__((target("general-regs-only"))) void copy(struct block *to, const struct block *from) {
    *to = *from;
}

// function: copy_freely
// check: xmm
void copy_freely(struct block *to, const struct block *from) {
    *to = *from;
}
