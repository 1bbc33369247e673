// flags: -Wall
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused"
static int quiet;
#pragma GCC diagnostic error "-Wundef"
#if unknown // error: 'unknown' is not defined
#endif
#pragma GCC diagnostic pop
#if unknown
#endif
static int loud; // warning: loud

#define QUIETLY(code) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-variable\"") code \
    _Pragma("GCC diagnostic pop")
QUIETLY(static int also_quiet;)
static int also_loud; // warning: also_loud
#pragma nonsense // warning: ignoring '#pragma nonsense'
#pragma message("one " "two") // note: one two
