/* BMI. */
#ifndef _BMIINTRIN_H_INCLUDED
#define _BMIINTRIN_H_INCLUDED

#include <x86gprintrin.h>

#endif
