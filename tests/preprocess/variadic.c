// __VA_ARGS__, __VA_OPT__, named variable arguments and GNU C's comma.
#define nothing
#define gnu(format, ...) f(format, ##__VA_ARGS__)
#define only(...) g(0, ##__VA_ARGS__)
#define named(first, rest...) h(first, ## rest)
#define opt(a, ...) i(a __VA_OPT__(, (__VA_ARGS__)))
#define glue(a, ...) a##__VA_OPT__(b c)##d
#define quoted(a, ...) #__VA_OPT__(a##a  __VA_ARGS__)
#define marks(a, b, ...) __VA_OPT__(a##b) ## z
#define inner(a, ...) x ## __VA_OPT__(a##a y)
gnu(1) gnu(1, ) gnu(1, 2, 3) gnu(1, gnu(2)) only() only(1) named(1) named(1, 2, (3, 4));
opt(1) opt(1, ) opt(1, nothing) opt(1, 2, 3);
glue(a) glue(a, 1) quoted(q) quoted(q, 1, 2) quoted(, 1) marks(, , 1) marks(p, q, 1) inner(, 1) inner(k, 1);
