// Link-time optimization keeps each file's own names, and inlines across files.
// options: -O2 -g -flto
// options: -O2 -gdwarf-4 -flto -flto-partition=max

struct state {
    int in_main;
};

static volatile struct state state = {1};
int scale(int value, int factor);
int other_state(void);

int main(int count, char **words) {
    state.in_main += count;         // @main
    int scaled = scale(count + 4, 3); // @calls
    state.in_main = scaled;
    return scaled + other_state() + !words == 0;
}

// gdb: break scale
// gdb: break @main
// gdb: continue
// gdb: print state
// shows: = \{in_main = 1\}
// gdb: continue
// gdb: backtrace
// shows: ^#0  scale \(value=5, factor=3\) at .*whole_program-other.c:\d+$
// shows: ^#1  main \(.*\) at .*whole_program.c:@calls$
// gdb: break other_state
// gdb: continue
// gdb: print state
// shows: = \{in_other = 5\}
