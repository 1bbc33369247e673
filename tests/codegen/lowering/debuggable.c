// flags: -O0

// A variable is read once within a statement, and again in the next, where a debugger may have changed it.
// function: square_then_return
// check: movl -4\(%rbp\), %e
// check: imull %e.., %e
// check: movl -4\(%rbp\), %eax
int square_then_return(int value, int *square) {
    *square = value * value;
    return value;
}
