// Where `#` leaves a space when macros and arguments turn out empty.
#define QUOTE(...) #__VA_ARGS__
#define TEXT(...) QUOTE(__VA_ARGS__)
#define NOTHING
#define ONE 1
#define WRAP(a) [a]
#define PAIR(a, b) [a b]
TEXT(WRAP( ONE ))
TEXT(WRAP(NOTHING 1))
TEXT(WRAP(1 NOTHING))
TEXT(WRAP( ))
TEXT(PAIR(,))
TEXT(PAIR(,2))
