// flags: -O2 -fPIC
int exported(void) { return 1; }
__attribute__((weak)) int weak(void) { return 2; }
__attribute__((visibility("hidden"))) int hidden(void) { return 3; }
const int constant = 40;

// function: replaceable
// check: call exported@PLT
// check: call weak@PLT
int replaceable(void) { return exported() + weak() + 1; }

// function: final
// check: \$43,
int final(void) { return hidden() + constant; }
