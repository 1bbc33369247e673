/* LZCNT. */
#ifndef _LZCNTINTRIN_H_INCLUDED
#define _LZCNTINTRIN_H_INCLUDED

#include <x86gprintrin.h>

#endif
