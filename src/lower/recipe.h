// Recipes: the little language in which a target says what an intrinsic does.
//
//     recipe = step {";" step}                  The values of the steps are the results.
//     step   = [letter "="] term                This one's is named instead.
//     term   = number | letter [digit] | name ["." type] "(" [term {"," term}] ")"
//
// The letters from `a` on are the arguments, and a digit picks a vector out of a structure. As a term, `*` is all
// arguments, and `~` is all in reverse. A number takes the type of the operands beside it.
//
// A name is an operation of the IR, as its text form spells it; a condition, such as `ult`; one of these:
//
//     load(p [, offset])    store(p, v [, offset])    extract(v, first)    insert(v, part, first)
//     vector(lanes...)      shuffle(v, w, indices...) undef()              narrow(v, IrNarrowing)
//
// or else one of the target's operations. Vector operands are cast to lanes of the type, but for conversions: there
// `bitcast.i16(a)` does that. The result of an operation that keeps its operands' type has that. Of others it is the
// type if that has a number of lanes (`i16x8`, `i64x1` for a scalar), or else the intrinsic's own, in such lanes.
#pragma once

#include "target/intrinsics.h"

typedef struct Recipe Recipe;

// The arguments of a call, flattened.
typedef struct {
    Value values[INTRINSIC_MOST_VALUES];
    uint8_t starts[INTRINSIC_MOST_VALUES]; // Where each argument begins.
    uint32_t count;
    IrType result_type;
    uint32_t result_count;
} RecipeInputs;

const Recipe *parse_recipe(Context *context, const char *text);
// The results have `result_type`: the recipe's are cut, extended with zeros, or cast.
void follow_recipe(IrBuilder *builder, const Recipe *recipe, const RecipeInputs *inputs, Value *results);
