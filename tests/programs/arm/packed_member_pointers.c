// target: arm
// C does not allow these pointers, but they work with gcc: it gives a packed variable a word's alignment.
struct __attribute__((packed)) Packed {
    long long wide;
    char odd;
};

struct Packed first = {1, 1}, second = {2, 2};

__attribute__((noipa)) static void increase(long long *place) {
    ++*place;
}

int main(void) {
    struct Packed third = {3, 3}, fourth = {4, 4};
    void *places[] = {&first, &second, &third, &fourth};
    for (int i = 0; i < 4; i++)
        increase(places[i]);
    return first.wide + second.wide + third.wide + fourth.wide != 14;
}
