// Draws the Mandelbrot set. Add -fopt-info to see the helpers inlined and the loops optimized.
#include <stdio.h>

enum { COLUMNS = 78, ROWS = 25, MOST_STEPS = 1000 };

typedef struct {
    double re, im;
} Point;

static Point step(Point z, Point c) {
    return (Point){z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im};
}

static int steps_to_escape(Point c) {
    Point z = {0, 0};
    int steps = 0;
    for (; steps < MOST_STEPS && z.re * z.re + z.im * z.im <= 4; steps++)
        z = step(z, c);
    return steps;
}

static char shade(int steps) {
    static const char shades[] = "   ..,,::--==++**";
    if (steps == MOST_STEPS)
        return '@';
    return steps < (int)sizeof shades - 1 ? shades[steps] : '#';
}

int main(void) {
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++)
            putchar(shade(steps_to_escape((Point){-2.2 + 3.0 * column / COLUMNS, -1.2 + 2.4 * row / (ROWS - 1)})));
        putchar('\n');
    }
    return 0;
}
