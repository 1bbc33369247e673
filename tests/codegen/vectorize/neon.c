// target: aarch64
// flags: -O2
#include "_kernels.h"

// function: weighted_sum
// check: add v\d+\.4s
// check: addv

// function: mix
// check: sqadd v\d+\.8h

// function: to_pixels
// check: sqxtun

// function: average
// check: urhadd

// function: distance
// check: uabd

// function: dot
// check: sm(ul|la)l

// function: brightest
// check: umax v\d+\.16b

// function: add_four
// check: v\d+\.4s
