// target: x86_64
__attribute__((always_inline, target("bmi2"))) static inline int richer(int a) {
    return a << a;
}

int caller(int a) {
    return richer(a); // error: it may use an instruction set that the caller may not
}
