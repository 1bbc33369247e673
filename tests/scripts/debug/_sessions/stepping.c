// Stepping follows the source.
// options: -O0 -g
// options: -Og -g

__attribute__((noinline)) int twice(int value) {
    int result = value * 2; // @twice
    return result;          // @twice_returns
}

static inline __attribute__((always_inline)) int plus(int left, int right) {
    int sum = left + right; // @plus
    return sum;
}

int main(void) {
    int total = 0;                // @first
    for (int i = 0; i < 9; i++) { // @loop
        if (i == 0)               // @test_zero
            continue;             // @continue
        if (i == 2)               // @test_two
            break;                // @break
        total += twice(i);        // @call
    }
    switch (total) { // @switch
    case 2:
        total = 7; // @case
        break;     // @leave
    default:
        total = 0;
    }
    goto end; // @goto
    total++;
end:
    return plus(total, -7); // @return
}

// gdb: break main
// gdb: continue
// shows: ^@first\s
// gdb: next
// shows: ^@loop\s
// gdb: next
// shows: ^@test_zero\s
// gdb: next
// shows: ^@continue\s
// gdb: next
// shows: ^@loop\s
// gdb: next
// shows: ^@test_zero\s
// gdb: next
// shows: ^@test_two\s
// gdb: next
// shows: ^@call\s
// gdb: step
// shows: twice \(value=1\)
// shows: ^@twice\s
// gdb: next
// shows: ^@twice_returns\s
// gdb: finish
// shows: Value returned is \$1 = 2$
// gdb: next
// shows: ^@loop\s
// gdb: next
// shows: ^@test_zero\s
// gdb: next
// shows: ^@test_two\s
// gdb: next
// shows: ^@break\s
// gdb: print i
// shows: = 2$
// gdb: next
// shows: ^@switch\s
// gdb: next
// shows: ^@case\s
// gdb: next
// shows: ^@leave\s
// gdb: next
// shows: ^@goto\s
// gdb: next
// shows: ^@return\s
// gdb: step
// shows: plus \(left=7, right=-7\)
// shows: ^@plus\s
