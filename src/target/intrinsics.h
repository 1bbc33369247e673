// What a target says of its intrinsics. Its headers declare only types and `#pragma hone intrinsics`; from there on, a
// name that is called without a declaration is offered to the target, so an intrinsic costs nothing until it is used.
#pragma once

#include "ir/builder.h"

// The most values that go into one step of a recipe, a structure of vectors counting as its members.
enum { INTRINSIC_MOST_VALUES = 40 };

typedef struct {
    // As in C, with the headers' typedefs: "int8x8x2_t(const int8_t *, unsigned, int 0..7)". A range marks an
    // immediate.
    const char *signature;
    // What a call does: see lower/recipe.h. If null, it is the target's `operation` on all arguments.
    const char *recipe;
    uint32_t operation;
    uint32_t features; // What the caller needs.
} IntrinsicText;

// One of the target's own operations, applied.
typedef struct {
    uint32_t operation;
    IrType type; // Of each result; IR_VOID if there is none.
    uint32_t result_count;
    const Value *operands;
    uint32_t count;
} IntrinsicStep;

typedef struct TargetIntrinsics {
    // False if there is none by that name. The texts may be made in `arena`.
    bool (*find)(const Context *context, Arena *arena, const char *name, IntrinsicText *text);
    // The number of an operation that a recipe names and the IR lacks; 0 if it is unknown.
    uint32_t (*find_operation)(const char *name);
    // Builds any IR, such as the two below.
    void (*build)(IrBuilder *builder, const IntrinsicStep *step, Value *results);
    // Which operand of an IR_MACHINE or IR_MACHINE_EFFECT must become a constant, or -1.
    int (*immediate_operand)(uint32_t operation);
} TargetIntrinsics;

// An IR_MACHINE, which has at most three operands, and an IR_MACHINE_EFFECT. An immediate is an operand like any other
// until selection, so it may become constant through inlining.
Value build_machine_operation(IrBuilder *builder, const IntrinsicStep *step);
void build_machine_effect(IrBuilder *builder, const IntrinsicStep *step, Value *results);
