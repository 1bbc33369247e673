// A type-generic builtin that is declared with another shape is an ordinary function. One that is declared with its own
// stays the builtin.
// flags: -w
#include <assert.h>

char __atomic_load_8() __asm__("probed");
char __sync_fetch_and_add_4(void) __asm__("probed");
int __atomic_store_2(int value) __asm__("doubled");
void __sync_synchronize(void);
unsigned __atomic_load_4(const volatile void *object, int order);

char probed(void) {
    return 7;
}

int doubled(int value) {
    return 2 * value;
}

int main(void) {
    assert(__atomic_load_8() == 7 && __sync_fetch_and_add_4() == 7 && __atomic_store_2(4) == 8);
    unsigned word = 5;
    __sync_synchronize();
    assert(__atomic_load_4(&word, __ATOMIC_SEQ_CST) == 5);
}
