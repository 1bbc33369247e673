static void nowhere(void) __attribute__((weakref)); // warning: used but never defined
int early(void), other(void);                       // error: 'early' is renamed after its first use to 'other'
int use(void) { nowhere(); return early() + other(); }
int early(void) __asm__("other");
