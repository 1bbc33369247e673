// An inlined function is a frame like any other.
// options: -O2 -g
// options: -O1 -gdwarf-4

volatile int sink;

__attribute__((noipa)) int report(int value) {
    return sink = value; // @report
}

static inline int inner(int left, int right) {
    static int calls = 40;
    sink = left;                        // @inner
    int product = report(left * right); // @inner_calls
    sink = calls++;
    return product + right;
}

static inline int middle(int count) {
    sink = count;                 // @middle
    int result = inner(count, 7); // @middle_calls
    sink = result;                // @middle_resumes
    return result + count;
}

__attribute__((noipa)) int outer(int seed, int forgotten) {
    sink = forgotten;              // @outer
    int answer = middle(seed + 1); // @outer_calls
    sink = answer;                 // @outer_resumes
    return answer + seed;
}

int main(void) {
    int first = outer(2, 99);
    return outer(4, 98) + first == 0; // @again
}

// gdb: break inner
// gdb: continue
// shows: inner \(left=3, right=7\) at .*inlining.c:@inner$
// gdb: backtrace
// shows: ^#0  inner \(left=3, right=7\)
// shows: ^#1  middle \(count=3\) at .*:@middle_calls$
// shows: ^#2  outer \(seed=2, forgotten=99\) at .*:@outer_calls$
// shows: ^#3  0x\w+ in main \(\)
// gdb: print calls
// shows: = 40$
// gdb: tbreak report
// gdb: continue
// gdb: backtrace
// shows: ^#1  0x\w+ in inner \(left=3, right=7\) at .*:@inner_calls$
// shows: ^#2  middle \(count=3\)
// gdb: finish
// shows: inner \(
// gdb: finish
// shows: middle \(count=3\)
// gdb: delete
// gdb: break @outer
// gdb: continue
// shows: outer \(seed=4, forgotten=98\)
// gdb: step
// shows: ^@outer_calls\s
// gdb: step
// shows: middle \(count=5\)
// gdb: next
// shows: ^@middle_calls\s
// gdb: next
// shows: ^@middle_resumes\s
// gdb: print result
// shows: = 42$
