// A function is inlined only where all of its instruction sets may be used.
// target: x86_64
// flags: -O2
static int plain(unsigned bits) {
    return __builtin_popcount(bits);
}

__attribute__((target("popcnt"))) static int richer(unsigned bits) {
    return __builtin_popcount(bits);
}

// function: rich_caller
// check: popcntl
// check-not: plain
__attribute__((target("sse4.2"))) int rich_caller(unsigned bits) {
    return plain(bits) + 1;
}

// function: plain_caller
// check: call\s+richer
// check-not: popcnt
int plain_caller(unsigned bits) {
    return richer(bits) + 1;
}
