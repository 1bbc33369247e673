// flags: -O2 -Wall
// A constant index is checked only where the access may really happen.
#define LAST(array) array[sizeof array / sizeof *array]
enum { COUNT = 4 };
int cells[COUNT], grid[2][3];
struct {
    int length, tail[1];
} packet;
int unknown(void);

int plain(int choice) {
    cells[-1] = 0; // warning: index -1 is outside the bounds of 'int[4]'
    if (choice > 2)
        return grid[1][3]; // warning: index 3 is outside the bounds of 'int[3]'
    if (unknown())
        return LAST(cells); // warning: index 4
    return packet.tail[2] + sizeof cells[9];
}

struct message {
    int head[2], tail[2];
};

int through_pointer(const struct message *message) {
    return message->head[2] + message->tail[2]; // warning: index 2
}

int *end(void) {
    return &(cells[COUNT]);
}

int after_return(void) {
    if (COUNT < 5)
        return 0;
    return cells[4];
}

int behind_variable(void) {
    int count = COUNT, sum = 0;
    if (count > 4)
        sum += cells[4];
    for (int i = 4; i < count; i++)
        sum += cells[5];
    if (count < 7)
        return sum;
    return cells[6];
}

int contradictory(int n) {
    if (n > 3)
        return 0;
    return n > 5 ? cells[9] : 1;
}

int other_case(void) {
    switch (COUNT) {
    case 8:
        return cells[7];
    }
    return 0;
}

static int helper(int is_long) {
    return is_long ? cells[7] : cells[3];
}

int caller(void) {
    return helper(0);
}
