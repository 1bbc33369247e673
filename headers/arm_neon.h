/* The NEON intrinsics of Armv8-A. Only their types are here: the compiler knows the functions by their names. */
#ifndef __HONE_ARM_NEON_H
#define __HONE_ARM_NEON_H

#ifndef __aarch64__
#error "hone has <arm_neon.h> only for AArch64"
#endif

#include <stdint.h>

typedef _Float16 float16_t;
typedef float float32_t;
typedef double float64_t;
typedef uint8_t poly8_t;
typedef uint16_t poly16_t;
typedef uint64_t poly64_t;
__extension__ typedef unsigned __int128 poly128_t;

#define __HONE_TUPLE(vector, tuple, count) \
    typedef struct tuple { \
        vector val[count]; \
    } tuple;
#define __HONE_VECTOR(element, name, size) \
    typedef element name##_t __attribute__((__vector_size__(size))); \
    __HONE_TUPLE(name##_t, name##x2_t, 2) __HONE_TUPLE(name##_t, name##x3_t, 3) __HONE_TUPLE(name##_t, name##x4_t, 4)
#define __HONE_VECTORS(element, half, whole) \
    __HONE_VECTOR(element##_t, element##x##half, 8) __HONE_VECTOR(element##_t, element##x##whole, 16)

__HONE_VECTORS(int8, 8, 16)
__HONE_VECTORS(int16, 4, 8)
__HONE_VECTORS(int32, 2, 4)
__HONE_VECTORS(int64, 1, 2)
__HONE_VECTORS(uint8, 8, 16)
__HONE_VECTORS(uint16, 4, 8)
__HONE_VECTORS(uint32, 2, 4)
__HONE_VECTORS(uint64, 1, 2)
__HONE_VECTORS(poly8, 8, 16)
__HONE_VECTORS(poly16, 4, 8)
__HONE_VECTORS(poly64, 1, 2)
__HONE_VECTORS(float16, 4, 8)
__HONE_VECTORS(float32, 2, 4)
__HONE_VECTORS(float64, 1, 2)

#undef __HONE_TUPLE
#undef __HONE_VECTOR
#undef __HONE_VECTORS

#pragma hone intrinsics

#endif
