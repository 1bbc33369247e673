// The target's intrinsics, as the front end declares them: see target/intrinsics.h.
#pragma once

#include "front/parser.h"
#include "target/intrinsics.h"

typedef struct {
    bool is_immediate;
    int32_t least, greatest;
} IntrinsicRange;

typedef struct Intrinsic {
    IntrinsicText text;
    IntrinsicRange *ranges;      // By parameter.
    const struct Recipe *recipe; // Lowering's, once it has read the text.
} Intrinsic;

// Declares the name at file scope if it is an intrinsic whose types the headers have declared; else gives null.
Decl *declare_intrinsic(Parser *parser, Name *name);
// Takes a call whose arguments are converted, and returns what stands for it: a BUILTIN_INTRINSIC.
Expr *check_intrinsic_call(Parser *parser, Expr *call);
