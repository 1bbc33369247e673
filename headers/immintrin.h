/* All the vector intrinsics that hone has: SSE and SSE2. */
#include <emmintrin.h>
