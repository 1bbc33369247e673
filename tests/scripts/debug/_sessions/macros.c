// options: -O0 -g3 -DFROM_OPTION=5
// options: -O2 -g3 -gdwarf-4 -DFROM_OPTION=5
#include <limits.h>

#define SQUARE(x) ((x) * (x))
#define CHANGES 1

volatile int sink;

int main(void) {
    sink = SQUARE(3); // @before
#undef CHANGES
#define CHANGES 2
    sink = CHANGES; // @after
    return 0;
}

// gdb: break @before
// gdb: break @after
// gdb: continue
// gdb: print SQUARE(4) + FROM_OPTION + CHANGES + CHAR_BIT
// shows: = 30$
// gdb: info macro SQUARE
// shows: Defined at .*macros.c:5$
// gdb: info macro SHRT_MAX
// shows: included at .*macros.c:3$
// gdb: continue
// gdb: print CHANGES
// shows: = 2$
