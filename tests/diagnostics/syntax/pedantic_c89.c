/*
// flags: -std=c89 -pedantic -Wno-long-long -Wno-vla
*/
/* These two features have options of their own. */
long long wide = 1LL;
_Bool flag;          /* // warning: '_Bool' is a C99 feature
                      */
void f(int n) {
    int cells[n];
    cells[0] = n;
    int late; /* // warning: a declaration follows a statement
               */
}
