// The 32-bit ARM targets, and the parts that they are made of.
#pragma once

#include "target/abi.h"
#include "target/target.h"

extern const Target arm_hard_float_target, arm_soft_float_target, arm_bare_target;
extern const TargetAbi arm_abi;
extern const struct MachineTarget arm_machine;

enum { ARM_ARGUMENT_REGISTERS = 4, ARM_STACK_ALIGNMENT = 8 };

// CodeOptions' `features`. Above these bits are the numbers of the architecture and of the floating-point unit.
typedef enum {
    ARM_THUMB = 1 << 0,
    ARM_PROFILE_M = 1 << 1,
    ARM_HAS_DIVIDE = 1 << 2,
    ARM_HAS_DSP = 1 << 3,
    ARM_HAS_SINGLE = 1 << 4, // With no such unit, or under -mfloat-abi=soft, there are no float registers at all.
    ARM_HAS_DOUBLE = 1 << 5,
    ARM_HAS_FMA = 1 << 6,
    ARM_HARD_FLOAT = 1 << 7, // Calls pass floats in float registers.
} ArmFeature;

static inline bool arm_is_thumb(const CodeOptions *options) {
    return options->features & ARM_THUMB;
}

static inline bool arm_passes_in_floats(const CodeOptions *options, unsigned convention, bool is_variadic) {
    return options->features & ARM_HARD_FLOAT && !is_variadic && convention != CONVENTION_GENERAL_REGISTERS;
}

// variants.c
typedef struct {
    const char *name;
    const char *macro;
    const char *attribute_name; // With the next two, what the build attributes call it.
    uint8_t attribute;
    char profile;
    uint8_t version;
    uint32_t features;
} ArmArchitecture;

typedef struct {
    const char *name;
    uint8_t attribute, vector_attribute;
    uint32_t features;
} ArmFloatUnit;

const ArmArchitecture *arm_architecture(const CodeOptions *options);
const ArmFloatUnit *arm_float_unit(const CodeOptions *options);
// The target's `settle_options`, `apply_option` and `define_macros`.
const char *arm_settle_options(Options *options, Arena *arena);
bool arm_apply_option(CodeOptions *options, const char *option);
void arm_define_macros(const Options *options, Buffer *out);
// Where the bare-metal toolchain keeps the libraries for this variant, below its own folder.
const char *arm_library_variant(const Options *options, Arena *arena);

// runtime.c: builds the call that stands for an instruction, or returns NO_VALUE if the run-time ABI has none.
Value arm_call_runtime(IrBuilder *builder, const IrInstr *instr);

// asm.c
unsigned arm_asm_constraint(const char *text);
bool arm_is_register_name(const char *name);
