// target: x86_64
// flags: -O2
#include "_kernels.h"

// function: weighted_sum
// check: paddd

// function: mix
// check: paddsw
// check-not: punpck

// function: to_pixels
// check: packssdw
// check: packuswb
// check-not: pcmpgt

// function: average
// check: pavgb

// function: distance
// check: psadbw
// check-not: punpck

// function: dot
// check: pmaddwd

// function: brightest
// check: pmaxub

// function: tenths
// check: pmulhuw

// function: backward
// check: pxor|xorps
// check-not: shuf

// function: shift_points
// check: addps(.|\n)*addps(.|\n)*addps

// function: keep_positive
// check-not: xmm

// function: add_four
// check: mulps
// check: addps
// check-not: addss

// function: add_four_that_may_overlap
// check-not: addps

// function: dot_of_eight
// check: pmaddwd
// check-not: imul

// function: block_distance
// check: psadbw.*\n\s+paddq.*\n(\s+(add|inc|dec|cmp).*\n)+\s+j

// function: scale_four
// check: mulps
