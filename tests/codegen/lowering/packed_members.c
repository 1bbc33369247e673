// flags: -O2

typedef struct {
    float x, y;
} Point;

// Floats that arrive in one register are not carried round the loop in an integer.
// function: drift
// check: addss|addps
// check-not: shrq
Point drift(Point at, const Point *steps, int count) {
    while (count--) {
        at.x += steps[count].y;
        at.y *= at.x;
    }
    return at;
}

struct Flags {
    unsigned urgent : 1, final : 1, offset : 14, rest : 16;
};

// Fields that share bytes are written through one unit, so the stores merge.
// function: set
// check: movw
// check-not: movb
void set(struct Flags *flags, unsigned offset) {
    flags->urgent = 1;
    flags->final = 0;
    flags->offset = offset;
}

// function: poll
// check: (movl|testl).*\(%rdi\)
// check-not: (movzb|movzw|testb).*\(%rdi\)
int poll(volatile struct Flags *flags) {
    return flags->final;
}
