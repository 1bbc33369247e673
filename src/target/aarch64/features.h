// The extensions of Armv8-A that hone uses, and the processors that it knows.
#pragma once

#include "target/features.h"

enum {
    A64_HAS_CRC = 1 << 0,
    A64_HAS_LSE = 1 << 1,
    A64_HAS_RDMA = 1 << 2,
    A64_HAS_DOTPROD = 1 << 3,
    A64_HAS_AES = 1 << 4,
    A64_HAS_SHA2 = 1 << 5,
    A64_HAS_SHA3 = 1 << 6,
};

// CodeOptions' `tuning`. Code for no core in particular is made for those that run in order, which mind most.
typedef enum { A64_IN_ORDER, A64_OUT_OF_ORDER } A64Tuning;

extern const TargetFeature a64_features[];

// Takes arch=, cpu= and tune=, the first two with any extensions, and extensions alone.
bool a64_apply_option(CodeOptions *options, const char *option);
