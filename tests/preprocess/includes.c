// flags: -I_first -I_second
// The search for headers, include guards and #pragma once.
#include <chain.h>
#define angled <guarded.h>
#define quoted(name) #name
#include angled
#include "_first/guarded.h"
#undef GUARDED_H
#include <guarded.h>
#include quoted(once.h)
#include "_second/../_second/once.h"
#include <half_guarded.h>
#include <half_guarded.h>
#if __has_include(<once.h>) && !__has_include("absent.h") && __has_include(angled) && defined __has_include
found
#endif
