// The arithmetic of #if, and what a skipped group may hold.
#define zero 0
#define is_defined defined(zero)
#if -1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && 0x8000000000000000 > 0 && -1 >> 63 == -1 && 1 << -1 == 0
signs
#endif
#if 2 + 3 * 4 == 14 && 7 / -2 == -3 && -7 % 2 == -1 && (1 | 2 ^ 3 & 5) == 3 && ~0 == -1 && 010 + 0b11 + 1ULL == 12
arithmetic
#endif
#if (zero && 1 / zero) || (1 ? 0 : 1 % 0) || (0 ? 1 : 0 ? 1 : 0) || unknown
wrong
#elif is_defined && !defined unknown && 'a' == 97 && '\377' < 0 && L'\x100' == 256 && u'é' == 0xe9 && '\n' == 10
characters
#elif 1 / 0
wrong
#else
wrong
#endif
#ifdef unknown
it's not closed
"/*" #endif
/*
#endif */ // \
#endif
#if garbage (
#else
#bogus
#endif
/* first */ # /* second */ elifndef unknown
skipping
#endif
