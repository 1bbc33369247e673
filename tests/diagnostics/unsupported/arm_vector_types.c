// The C library's <math.h> declares functions with these types and this attribute.
// target: aarch64
// flags: -Wall -Wextra -g
#include <arm_neon.h>

__attribute__((__aarch64_vector_pcs__)) __Float32x4_t four(__Float32x4_t);
__attribute__((__aarch64_vector_pcs__)) __Float64x2_t two(__Float64x2_t);
__SVFloat32_t many(__SVFloat64_t, __SVBool_t);

float32x4_t calls(float32x4_t x) {
    return four(x);
}

__Float64x2_t two(__Float64x2_t x) { // error: defining an 'aarch64_vector_pcs' function is not supported
    return x;
}
