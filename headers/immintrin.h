/* All the intrinsics that hone has. */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include <avxintrin.h>
#include <x86gprintrin.h>

#endif
