// flags: -Wreturn-type
#include <assert.h>
#include <stdlib.h>

int both_arms(int x) { if (x) return 1; else return 2; }
int endless(int x) { for (;;) if (x) return 1; }
int constant_loop(int x) { do { if (x) return 1; } while (1 || x); }
int exits(int x) { if (x) return 1; exit(1); }
int asserts(int x) { if (x) return 1; assert(!"reached"); }
int unreachable(int x) { switch (x) { case 0: return 1; default: __builtin_unreachable(); } }
int jumps(int x) { again: if (x) return 1; goto again; }
int computed(int x) { void *to = &&out; if (x) { out: return 1; } goto *to; }
int main(void) {}

int one_arm(int x) { if (x) return 1; } // warning: control reaches end of non-void function
int breaks(int x) { for (;;) if (x) break; } // warning: control reaches end
int no_default(int x) { switch (x) { case 0: return 1; } } // warning: control reaches end
_Noreturn void stops(int x) { if (x) abort(); } // warning: 'noreturn' function does return
