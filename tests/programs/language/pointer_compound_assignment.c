// flags: -Wno-int-conversion
// A compound assignment whose right operand is a pointer means what its spelled-out form does.
int main(void) {
    int cells[4];
    long offsets[2] = {3, 2}, *next = offsets;
    offsets[1] += cells;
    *next++ += cells;
    int *distance = cells + 3;
    distance -= cells;
    return !(offsets[0] == (long)&cells[3] && offsets[1] == (long)&cells[2] && next == offsets + 1 &&
             (long)distance == 3);
}
