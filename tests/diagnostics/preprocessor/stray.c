int a @; // error: stray '@' in program
int b = 1 # + 2; // error: stray '#' in program
int c “; // error: stray '“' in program
#include "absent.h" // error: absent.h: No such file or directory
