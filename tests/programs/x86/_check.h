#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define OPAQUE __attribute__((noinline))
// The value, hidden from the optimizer.
#define HIDE(value) ({ volatile __typeof__(value) hidden_ = (value); hidden_; })
