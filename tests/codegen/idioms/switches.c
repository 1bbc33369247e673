// Switches that need no jump, and comparisons that are better as a switch.
// flags: -O2
void act(int);

// function: days
// check: movzbl
// check-not: jmp \*
int days(int month) {
    switch (month) {
    case 2:
        return 28;
    case 4:
    case 6:
    case 9:
    case 11:
        return 30;
    default:
        return 31;
    }
}

// function: linear
// check-not: jmp \*|\.Lswitch
int linear(int x) {
    int result = -1;
    switch (x) {
    case 3:
        result = 10;
        break;
    case 4:
        result = 12;
        break;
    case 5:
        result = 14;
        break;
    case 6:
        result = 16;
        break;
    case 7:
        result = 18;
    }
    return result;
}

// function: skip_blanks
// check: bt
// check-not: \$13,
const char *skip_blanks(const char *p) {
    while (*p == ' ' || *p == '\t' || *p == '\n' || *p == '\r')
        p++;
    return p;
}

// function: chain
// check: jmp \*
void chain(int x, volatile int *p) {
    if (x == 1)
        p[0] = 1;
    else if (x == 2)
        p[3] = 1;
    else if (x == 3)
        act(p[1]);
    else if (x == 5)
        p[2]++;
    else if (x == 6)
        p[4] = p[5];
    else if (x == 7)
        p[9]--;
}
