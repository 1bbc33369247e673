// Target options that only permit are accepted; those that would change a call are not.
typedef float Wide __attribute__((vector_size(64)));

__attribute__((target("bmi2,sse4.2", "tune=generic"))) int permitted(void);
__attribute__((target_clones("avx2", "default"))) int cloned(void);
__attribute__((target("+crypto"))) int foreign(void);    // error: the target option '+crypto' is not supported
__attribute__((target("fpmath=387"))) int slower(void);  // error: 'fpmath=387' is not supported
__attribute__((indirect_branch("keep"))) int kept(void);
__attribute__((indirect_branch("thunk"))) int thunked(void); // error: not supported

Wide elsewhere(Wide);

#pragma GCC push_options
#pragma GCC target("avx512f")
static Wide private(Wide value) {
    return value + value;
}

Wide public(Wide value) {             // error: passed in a register that hone does not have
    return elsewhere(private(value)); // error: passed in a register that hone does not have
}
#pragma GCC pop_options

Wide baseline(Wide value) {
    return elsewhere(value);
}

#if __has_attribute(target_clones) || __has_attribute(noplt)
#error These attributes do not have the effect that a program would count on.
#endif
