// flags: -Wall
// An inline function is inspected once it is needed.
static inline int sign(int x) {
    if (x)
        return 1;
} // warning: control reaches end of non-void function

int caller(int x) {
    return sign(x);
}
