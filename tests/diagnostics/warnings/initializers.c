// flags: -Wall -Wextra
struct point {
    int x, y;
};
struct line {
    struct point from, to;
};
struct text {
    int length;
    char bytes[];
};

struct line zero = {0}, empty = {}, inner_zero = {{0}, {1, 2}}, named = {.to = {1}};
struct line flat = {1, 2, 3, 4};      // warning: missing braces around the initializer of 'struct point'
int grid[2][2] = {{1, 2}, 3, 4};      // warning: missing braces around the initializer of 'int[2]'
struct point half = {1};              // warning: missing initializer for the member 'y'
struct line start = {{1, 2}};         // warning: missing initializer for the member 'to'
struct text nothing = {1};
char names[][4] = {"ab", "cd"};
int few[8] = {1, 2};
