// Division and floating point by way of the helpers of the Run-time ABI for the Arm Architecture, which libgcc has.
// They take and give floats in general registers, whatever other calls do.
#include "codegen/legalize.h"
#include "support/context.h"
#include "target/arm/target.h"

// How far behind a division its remainder is sought, or the reverse.
enum { TWIN_WINDOW = 24 };

// There are one or two operands and results, each of one type.
static void call_helper(IrBuilder *builder, const char *name, const Value *operands, uint32_t count, IrType type,
                        Value *results, uint8_t result_count) {
    IrModule *module = builder->function->module;
    const IrParam param = {.type = ir_type_of(builder->function, operands[0])};
    const IrParam params[] = {param, param};
    IrSignature signature = {.params = params,
                             .param_count = count,
                             .fixed_count = count,
                             .results = {{.type = type}, {.type = result_count > 1 ? type : IR_VOID}},
                             .result_count = result_count,
                             .convention = CONVENTION_GENERAL_REGISTERS};
    IrSymbol *helper = ir_runtime_function(module, arena_format(&module->context->scratch, "__aeabi_%s", name));
    uint32_t number = ir_intern_signature(module, &signature);
    ir_call(builder, number, 0, ir_global(builder->function, helper, 0), operands, results);
}

static Value find_twin(const IrBuilder *builder, IrOp op, const IrInstr *instr) {
    const IrFunction *function = builder->function;
    Value value = instr->next;
    for (unsigned i = 0; value && i < TWIN_WINDOW; i++, value = ir_instr(function, value)->next)
        if (ir_op(function, value) == op && ir_arg(function, value, 0) == instr->arg[0] &&
            ir_arg(function, value, 1) == instr->arg[1])
            return value;
    return NO_VALUE;
}

// One call gives both the quotient and the remainder.
static Value divide(IrBuilder *builder, const IrInstr *instr) {
    static const char *const names[2][3] = {{"uidiv", "uidivmod", "uldivmod"}, {"idiv", "idivmod", "ldivmod"}};
    bool is_signed = instr->op == IR_SDIV || instr->op == IR_SREM;
    bool is_remainder = instr->op == IR_SREM || instr->op == IR_UREM;
    Value twin =
        find_twin(builder, is_remainder ? instr->op - IR_SREM + IR_SDIV : instr->op - IR_SDIV + IR_SREM, instr);
    IrType type = MAX(instr->type, IR_I32);
    unsigned kind = type == IR_I64 ? 2 : is_remainder || twin;
    Value operands[2], results[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] = ir_resize(builder, type, instr->arg[i], is_signed);
    call_helper(builder, names[is_signed][kind], operands, 2, type, results, kind ? 2 : 1);
    if (twin)
        ir_replace(builder->function, twin, ir_resize(builder, instr->type, results[!is_remainder], false));
    return ir_resize(builder, instr->type, results[is_remainder], false);
}

static const char *letters_of(IrType type, bool is_unsigned) {
    if (ir_is_float(type))
        return type == IR_F32 ? "f" : "d";
    return type == IR_I64 ? (is_unsigned ? "ul" : "l") : is_unsigned ? "ui" : "i";
}

static Value call_on_floats(IrBuilder *builder, const char *stem, const Value *operands, IrType type) {
    const char *prefix = letters_of(ir_type_of(builder->function, operands[0]), false);
    Value result;
    call_helper(builder, arena_format(&builder->function->module->context->scratch, "%s%s", prefix, stem), operands, 2,
                type, &result, 1);
    return result;
}

static Value compare(IrBuilder *builder, IrCondition condition, const Value *operands) {
    static const char *const stems[] = {[IR_LT] = "cmplt", [IR_EQ] = "cmpeq", [IR_GT] = "cmpgt",
                                        [IR_LE] = "cmple", [IR_GE] = "cmpge", [IR_ORDERED] = "cmpun"};
    Value answer = call_on_floats(builder, stems[condition], operands, IR_I32);
    return ir_compare_int(builder, condition == IR_ORDERED ? IR_EQ : IR_NE, answer, 0);
}

static Value convert(IrBuilder *builder, const IrInstr *instr) {
    bool is_unsigned = instr->op == IR_UITOF || instr->op == IR_FTOUI;
    const char *name = arena_format(&builder->function->module->context->scratch, "%s2%s%s",
                                    letters_of(ir_type_of(builder->function, instr->arg[0]), is_unsigned),
                                    letters_of(instr->type, is_unsigned), ir_is_float(instr->type) ? "" : "z");
    Value result;
    call_helper(builder, name, instr->arg, 1, instr->type, &result, 1);
    return result;
}

Value arm_call_runtime(IrBuilder *builder, const IrInstr *instr) {
    static const char *const arithmetic[] = {"add", "sub", "mul", "div"};
    if (instr->op >= IR_SDIV && instr->op <= IR_UREM)
        return divide(builder, instr);
    if (instr->op >= IR_FADD && instr->op <= IR_FDIV)
        return call_on_floats(builder, arithmetic[instr->op - IR_FADD], instr->arg, instr->type);
    if (instr->op == IR_FCMP)
        return expand_comparison(builder, instr->aux, instr->arg, compare);
    return instr->op >= IR_SITOF && instr->op <= IR_FCONVERT ? convert(builder, instr) : NO_VALUE;
}
