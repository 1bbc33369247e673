// An input may be tied to an output that no register can hold.

typedef struct {
    long words[8];
} Large;

typedef struct {
    char bytes[3];
} Odd;

#define KEEP(value) __asm__ volatile("" : "=g"(value) : "0"(value))

static Large make(long last) {
    return (Large){.words[7] = last};
}

int main(void) {
    Large large = make(7), copy = make(0);
    Odd odd = {{1, 2, 3}}, other = {{0}};
    long double wide = 2.5;
    _Complex double pair = 4;
    KEEP(large);
    KEEP(odd);
    KEEP(wide);
    KEEP(pair);
    if (large.words[7] != 7 || odd.bytes[2] != 3 || wide != 2.5 || pair != 4)
        return 1;
    long last;
    __asm__("" : "=g"(large), "=g"(copy), "=r"(last) : "0"(copy), "1"(large), "2"(large.words[7]));
    if (large.words[7] != 0 || copy.words[7] != 7 || last != 7)
        return 2;
    int number;
    __asm__("" : "=r"(number), "=g"(other), [to] "=rm"(copy) : "[to]"(make(9)), "1"(odd), "0"(5));
    return number != 5 || other.bytes[1] != 2 || copy.words[7] != 9;
}
