// Something for `hone --explain` to talk about.
#include <stdio.h>

static int clamp(int value, int limit) {
    return value > limit ? limit : value;
}

void brighten(unsigned char *pixels, int count, int percent) {
    int area = count * percent;
    for (int i = 0; i < count; i++) {
        int raised = pixels[i] + percent * 255 / 100;
        pixels[i] = clamp(raised, 255);
    }
    (void)area;
}

int count_digits(unsigned number) {
    int digits = 1;
    while (number >= 10) {
        number /= 10;
        digits++;
    }
    return digits;
}

int main(void) {
    static unsigned char pixels[1 << 16];
    for (int round = 0; round < 2000; round++)
        brighten(pixels, sizeof pixels, round % 2);
    printf("%d has %d digits\n", pixels[0], count_digits(pixels[0]));
}
