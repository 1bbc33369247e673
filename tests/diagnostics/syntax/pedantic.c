/*
// flags: -std=c89 -pedantic-errors
*/
long long wide;      /* error: 'long long' is a C99 feature */
__extension__ long long excused;
int none[0];         /* error: an array of length zero is a GNU extension */
enum { A, };         /* error: a comma after the last enumerator */
;                    /* error: an extra ';' */
int f(int n, void *p) {
    int sized[n];    /* error: variable-length array is used */
    p = p + 1;       /* error: arithmetic on a pointer to void */
    int late = n ?: 1; /* error: a declaration follows a statement */ /* error: omitting the middle operand */
    return ({ late; }) + __extension__({ sized[0]; }); /* error: a statement expression */
}
