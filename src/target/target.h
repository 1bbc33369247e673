// What the rest of the compiler knows of a target.
#pragma once

#include "ir/function.h"
#include "support/buffer.h"
#include "support/options.h"
#include "target/features.h"

struct IrBuilder;

typedef enum {
    VA_LIST_POINTER, // char *
    VA_LIST_X86_64, // struct __va_list_tag {unsigned gp_offset, fp_offset; void *overflow_arg_area, *reg_save_area;}[1]
    VA_LIST_AARCH64, // struct __va_list {void *__stack, *__gr_top, *__vr_top; int __gr_offs, __vr_offs;}
    VA_LIST_ARM,     // struct __va_list {void *__ap;}
} VaListKind;

// The calling conventions that attributes choose.
typedef uint8_t CallingConvention;

enum {
    CONVENTION_USUAL = 0,
    CONVENTION_MICROSOFT = 1,
    CONVENTION_GENERAL_REGISTERS = 2, // ARM's base standard, in which floats travel as integers do.
    // i386's are made of these parts.
    CONVENTION_REGISTERS_SHIFT = 3, // Two bits: how many general registers take arguments.
    CONVENTION_FAST = 1 << 5,       // Those are ecx and edx, and take only scalars.
    CONVENTION_POPS = 1 << 6,       // The callee takes the arguments off the stack.
    // No attribute's, but the back end's: see codegen/private_calls.h.
    CONVENTION_PRIVATE = 1 << 7,
};

static inline unsigned convention_registers(CallingConvention convention) {
    return convention >> CONVENTION_REGISTERS_SHIFT & 3;
}

// All targets are little-endian, with 16-bit short, 32-bit int and 64-bit long long. long is as wide as a pointer.
typedef struct {
    uint8_t pointer_size;
    uint8_t int64_alignment; // Of long long and double inside a struct.
    IrType long_double;
    uint8_t long_double_size, long_double_alignment;
    uint8_t biggest_alignment;
    uint8_t largest_atomic; // The widest lock-free access, in bytes.
    bool char_is_signed, wchar_is_signed;
    bool wchar_is_long; // Rather than int, where the two have one size.
    bool int32_is_long; // Likewise.
    bool has_int128;
    bool lacks_frame_chain;        // Nothing leads from a frame to its caller's.
    bool needs_aligned_floats;     // And pairs of words. An access's AliasTag then tells whether it is aligned.
    bool unnamed_bit_fields_align; // They too give their type's alignment to the struct.
    bool aligns_vectors_to_size;   // Even above `biggest_alignment`.
    bool names_arm_vectors;        // Has the built-in types of the AAPCS64, such as __Float32x4_t.
    VaListKind va_list;
} DataLayout;

static inline bool char_is_unsigned(const DataLayout *layout, const Options *options) {
    return options->char_signedness == CHAR_AS_TARGET ? !layout->char_is_signed
                                                      : options->char_signedness == CHAR_UNSIGNED;
}

// An instruction that takes or gives a vector, as much of it as decides how it is selected.
typedef struct {
    IrOp op;
    IrType type, a, b; // Of the result and of the first two operands; IR_VOID where there is none.
    uint32_t aux;
    const uint8_t *indices; // Of an IR_SHUFFLE, if they are constant: one for each lane, already wrapped.
} VectorOperation;

// What the optimizer may ask.
typedef struct {
    uint8_t integer_registers;
    bool keeps_vectors_rolled;        // For size, vector loops are unrolled only from -O3.
    uint8_t largest_index_scale;      // An address may be base + index * scale + offset, up to this scale.
    uint16_t largest_free_step;       // An access may also add up to this to its base register.
    uint8_t largest_chained_constant; // If not 0, one branch can depend on two comparisons, the second with up to this.
    bool has_widening_multiply;       // One instruction adds the 64-bit product of two 32-bit numbers to a third.
    bool rounds_ties_away;            // Where IR_FROUND is native, so is that way of rounding.
    bool (*is_native)(const CodeOptions *options, IrOp op, IrType type); // Takes no call and no branch.
    // The bytes in the widest vector register, or 0 if there is none. Every vector type up to that size lives in a
    // register's low bytes, and can be a constant or a phi, and be loaded and stored. Null stands for 0.
    unsigned (*vector_size)(const CodeOptions *options);
    // About how many instructions the selector makes of a pure operation on such types; 0 if it does not take it.
    // Null stands for 0.
    unsigned (*vector_cost)(const CodeOptions *options, const VectorOperation *operation);
    // The IR_MACHINE_EFFECT that loads or stores only some lanes, from an address, a mask and what is stored; else 0.
    // The other lanes load as zeros. Null stands for 0.
    uint32_t (*masked_access)(const CodeOptions *options, IrType type, bool is_store);
} TargetCosts;

enum {
    ASM_ALLOWS_REGISTER = 1,
    ASM_ALLOWS_MEMORY = 2,
    ASM_ALLOWS_CONSTANT = 4,
    // The kinds of register that it names, if any.
    ASM_ALLOWS_GENERAL = 8,
    ASM_ALLOWS_FLOAT = 16,
};

// What the driver needs to run the system's assembler and linker.
typedef struct {
    const char *emulation;        // For `ld -m`.
    const char *dynamic_loader;   // glibc's.
    const char *assembler_option; // Selects the instruction set in `as`.
    // Where a library folder keeps the files for these options, if it has several kinds. May be null.
    const char *(*library_variant)(const Options *options, Arena *arena);
} TargetTools;

// A question about the processor: whether a 32-bit word of one of libgcc's objects, masked, has a value.
typedef struct {
    const char *object;
    uint32_t offset, mask, value;
} CpuTest;

typedef struct Target {
    const char *triple; // As Debian spells it in the names of folders and cross tools.
    bool is_bare;       // Has no operating system.
    TargetTools tools;
    DataLayout layout;
    TargetCosts costs;
    // Unless told otherwise, each function that calls links its frame to its caller's. That takes no frame pointer.
    bool has_frame_records;
    const struct TargetAbi *abi;         // target/abi.h
    const struct MachineTarget *machine; // codegen/
    // The most bytes that an IR_COPY or an IR_FILL moves without a call: when optimizing for speed, and for size.
    uint16_t longest_copy, longest_small_copy;
    // Whether the selector takes any other instruction once its double-width integers are split. If not, it is
    // expanded.
    bool (*is_legal)(const IrFunction *function, uint32_t value, bool is_used);
    // Builds what stands for such an instruction, in the target's own way. NO_VALUE, like a null hook, leaves it to
    // the shared expansions, which call libgcc's helpers by their generic names.
    Value (*expand)(struct IrBuilder *builder, const IrInstr *instr);
    // Whether the selector takes IR_CMP_BORROW or a funnel shift of that type, or IR_JOIN and IR_HALF of such a whole.
    bool (*works_on_halves)(const CodeOptions *options, IrOp op, IrType type); // Null if it takes none.
    bool has_stack_conventions; // Knows `stdcall`, `fastcall`, `thiscall` and `regparm`.
    // If not, legalization turns floats into integers. Null if there always are some.
    bool (*has_float_registers)(const CodeOptions *options);
    // Appends a `#define` line for each macro that names the processor or its instruction sets.
    void (*define_macros)(const Options *options, Buffer *out);
    // A set of ASM_ALLOWS bits; empty if the constraint is unknown.
    unsigned (*asm_constraint)(const char *constraint);
    // Whether a clobber or a register variable may have this name.
    bool (*is_register_name)(const char *name);
    const TargetFeature *features; // May be null.
    uint32_t default_features;
    uint32_t abi_features; // Those on which a caller and its callee must agree.
    // These two, which may be null, come before and after the command line. The second returns a mistake, or null.
    void (*set_defaults)(Options *options);
    const char *(*settle_options)(Options *options, Arena *arena);
    // Applies an option of attribute `target`, or says that it is unknown or more than hone can do.
    bool (*apply_option)(CodeOptions *options, const char *option);
    const struct TargetIntrinsics *intrinsics; // target/intrinsics.h; may be null.
    // The assembly that `__builtin_` and this name stands for, with at most one operand; or null.
    const IrAsm *(*builtin_asm)(const char *name);
    // For the argument of __builtin_cpu_supports or, if it is no feature, of __builtin_cpu_is. May be null.
    bool (*find_cpu_test)(const char *name, bool is_feature, CpuTest *test);
} Target;

// Null if hone does not support the triple. A null triple gives the host's.
const Target *find_target(const char *triple);
// The target for the same processor in the mode that has pointers of this size, if there is one; else the target
// itself.
const Target *target_of_width(const Target *target, unsigned pointer_size);
// The supported targets in turn, then null.
const Target *target_at(unsigned index);
