// What can still be seen of variables that the optimizer has folded, split or dropped.
// options: -O2 -g
// options: -Os -gdwarf-4

volatile int sink;
static int only_written = 1;

__attribute__((noipa)) int stop(int value) {
    return sink = value;
}

struct range {
    int low, high;
    double scale;
};

__attribute__((noipa)) int look(int n, long long wide) {
    static const short unread[3] = {1, 2, 3};
    const char *word = "constant";
    double ratio = 0.25;
    int derived = n * 3 + 1;
    unsigned char narrow = (unsigned char)(n + 250);
    struct range range = {n, n + 10, 1.5};
    int escapes = 1;
    sink = (int)(__INTPTR_TYPE__)&escapes;
    only_written = n;
    stop(range.high);
    range.low = stop(50);
    escapes = 2; // Nothing reads this, so that what is in memory is out of date.
    stop(*word);
    return stop(range.low + n) + (int)(wide >> 32) + (int)wide;
}

__attribute__((noipa)) int passes_on(int value) {
    return stop(value + 1);
}

int main(void) {
    int seen = look(10, 0x500000006);
    return passes_on(3) + seen == 0;
}

// gdb: break stop
// gdb: continue
// gdb: up
// shows: look \(n=10, wide=21474836486\)
// gdb: info locals
// shows: ^ratio = 0.25$
// shows: ^derived = 31$
// shows: ^narrow = 4 
// shows: ^range = \{low = 10, high = 20, scale = 1.5\}$
// shows: ^escapes = 1$
// gdb: print only_written
// shows: = (10|<optimized out>)$
// gdb: print unread
// shows: = \{1, 2, 3\}$
// gdb: continue 2
// gdb: up
// gdb: info locals
// shows: ^range = \{low = 50, high = 20, scale = 1.5\}$
// shows: ^escapes = (2|<optimized out>)$
// host only
// gdb: continue 2
// gdb: backtrace
// shows: ^#1 .* passes_on \(value=3\)
