// flags: -O2
void refused(void) __attribute__((error("use another")));
void discouraged(void) __attribute__((warning("think again")));

static inline void check_size(int size) {
    if (size > 8)
        refused();
}

void removed(void) {
    check_size(4);
}

void remaining(void) {
    check_size(9); // error: call to 'refused' declared with attribute error: use another
    discouraged(); // warning: declared with attribute warning: think again
}
