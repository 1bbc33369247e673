// Arithmetic by way of libgcc, whose helpers are named after the operation and gcc's machine modes: `__divti3` divides
// two 128-bit integers, `__extendhfsf2` widens a _Float16 to a float.
#include "codegen/legalize.h"
#include "support/context.h"
#include "target/abi.h"
#include "target/target.h"

static const char *const modes[IR_SCALAR_TYPE_COUNT] = {
    [IR_VOID] = "",  [IR_I32] = "si", [IR_I64] = "di", [IR_I128] = "ti", [IR_F16] = "hf",
    [IR_F32] = "sf", [IR_F64] = "df", [IR_F80] = "xf", [IR_F128] = "tf",
};

static const char *const stems[IR_OP_COUNT] = {
    [IR_SDIV] = "div",  [IR_UDIV] = "udiv",   [IR_SREM] = "mod",      [IR_UREM] = "umod",
    [IR_FADD] = "add",  [IR_FSUB] = "sub",    [IR_FMUL] = "mul",      [IR_FDIV] = "div",
    [IR_FTOSI] = "fix", [IR_SITOF] = "float", [IR_UITOF] = "floatun", [IR_FTOUI] = "fixuns",
};

static const char *helper_name(IrBuilder *builder, const char *stem, IrType first, IrType second, const char *suffix) {
    Arena *scratch = &builder->function->module->context->scratch;
    return arena_format(scratch, "__%s%s%s%s", stem, modes[first], modes[second], suffix);
}

// Each helper gives a number that compares with zero as its operands do, and that fails the test if they are unordered.
static Value call_comparison(IrBuilder *builder, IrCondition condition, const Value *operands) {
    static const char *const helpers[] = {
        [IR_LT] = "lt", [IR_EQ] = "eq", [IR_GT] = "gt", [IR_LE] = "le", [IR_GE] = "ge", [IR_ORDERED] = "unord"};
    const char *name =
        helper_name(builder, helpers[condition], ir_type_of(builder->function, operands[0]), IR_VOID, "2");
    Value answer = ir_call_runtime(builder, name, IR_I32, operands, 2);
    return ir_compare_int(builder, condition == IR_ORDERED ? IR_EQ : condition, answer, 0);
}

Value expand_comparison(IrBuilder *builder, IrCondition condition, const Value *operands, FloatTest *test) {
    if (condition & IR_UNORDERED) {
        Value opposite = expand_comparison(builder, ir_invert_condition(IR_FCMP, condition), operands, test);
        return ir_compare_int(builder, IR_EQ, opposite, 0);
    }
    if (condition == 0)
        return ir_int(builder->function, IR_TRUTH, 0);
    if (condition != IR_NE)
        return test(builder, condition, operands);
    Value less = test(builder, IR_LT, operands);
    return ir_binary(builder, IR_OR, less, test(builder, IR_GT, operands));
}

// float has more than twice the precision of _Float16, so rounding twice gives the right result. So it does for an
// integer, which float holds exactly unless it overflows _Float16.
static Value expand_through_float(IrBuilder *builder, IrInstr instr) {
    IrType type = instr.type;
    IR_EACH_OPERAND (operand, &instr)
        if (ir_type_of(builder->function, *operand) == IR_F16)
            *operand = ir_convert(builder, IR_FCONVERT, IR_F32, *operand);
    if (type != IR_F16)
        return ir_build(builder, instr);
    instr.type = IR_F32;
    return ir_convert(builder, IR_FCONVERT, type, ir_build(builder, instr));
}

static bool is_returned_in_memory(const IrBuilder *builder, IrType type) {
    unsigned size = ir_type_size(type);
    AbiSignature signature = {.result = {size, size, size, &(AbiLeaf){0, type}, .leaf_count = 1}};
    AbiPassing result;
    builder->function->module->context->target->abi->classify(&signature, &result, NULL);
    return result.kind == ABI_IN_MEMORY;
}

static Value call_helper(IrBuilder *builder, const char *name, IrType type, const Value *operands, uint32_t count) {
    if (type != IR_F128 || !is_returned_in_memory(builder, type))
        return ir_call_runtime(builder, name, type, operands, count);
    IrFunction *function = builder->function;
    IrSlot slot = {.size = ir_type_size(type), .alignment = ir_type_size(type)};
    Value arguments[4] = {ir_slot_address(function, ir_add_slot(function, slot), 0)};
    IrParam params[4] = {{.type = function->module->pointer_type, .flags = IR_RESULT_ADDRESS}};
    for (uint32_t i = 0; i < count; i++) {
        arguments[1 + i] = operands[i];
        params[1 + i].type = ir_type_of(function, operands[i]);
    }
    uint32_t signature =
        ir_intern_signature(function->module, &(IrSignature){params, 1 + count, .fixed_count = 1 + count});
    ir_call(builder, signature, 0, ir_global(function, ir_runtime_function(function->module, name), 0), arguments,
            NULL);
    return ir_load(builder, type, arguments[0], 0, 0, 0);
}

Value expand_to_library_call(IrBuilder *builder, const IrInstr *instr) {
    IrType from = ir_type_of(builder->function, instr->arg[0]);
    IrType to = instr->type;
    if (instr->op != IR_FCONVERT && (from == IR_F16 || to == IR_F16))
        return expand_through_float(builder, *instr);
    const char *name;
    switch (instr->op) {
    case IR_FCMP:
        return expand_comparison(builder, instr->aux, instr->arg, call_comparison);
    case IR_FSQRT:
        name = to == IR_F128 ? "sqrtf128" : to == IR_F64 ? "sqrt" : "sqrtf";
        break;
    case IR_FCONVERT:
        name = helper_name(builder, to > from ? "extend" : "trunc", from, to, "2");
        break;
    case IR_SITOF:
    case IR_UITOF:
    case IR_FTOSI:
    case IR_FTOUI:
        name = helper_name(builder, stems[instr->op], from, to, "");
        break;
    default:
        name = helper_name(builder, stems[instr->op], to, IR_VOID, "3");
    }
    return call_helper(builder, name, to, instr->arg, ir_operand_count(instr));
}
