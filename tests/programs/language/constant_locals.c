// A const local is a constant if it is computed from others that are.
#include <assert.h>

int main(int count, char **arguments) {
    (void)arguments;
    const int width = 4, area = width * width + 1;
    const double half = area / 2.0;
    static double table[] = {area, half};
    assert(table[0] == 17 && table[1] == 8.5);
    switch (count + 16) {
    case area:
        return 0;
    }
    return 1;
}
