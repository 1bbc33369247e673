/* What every x86 has. */
#ifndef _IA32INTRIN_H_INCLUDED
#define _IA32INTRIN_H_INCLUDED

#include <x86gprintrin.h>

#endif
