/* ADX. */
#ifndef _ADXINTRIN_H_INCLUDED
#define _ADXINTRIN_H_INCLUDED

#include <x86gprintrin.h>

#endif
