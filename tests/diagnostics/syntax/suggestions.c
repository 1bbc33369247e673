typedef unsigned long Length;
struct Box {
    int width;
    union {
        int height;
    };
};
int compute(int);

int f(struct Box *box, struct Box whole, int counter) {
    Lenght n = 0;     // error: unknown type name 'Lenght'; did you mean 'Length'?
    n += countr;      // error: did you mean 'counter'?
    n += box->heigth; // error: no member named 'heigth' in 'struct Box'; did you mean 'height'?
    n += box.width;   // error: did you mean to use '->'?
    n += whole->width; // error: did you mean to use '.'?
    goto finsh;       // error: did you mean 'finish'?
finish:
    return compte(1); // warning: implicit declaration of function 'compte'; did you mean 'compute'?
}
