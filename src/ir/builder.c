#include "ir/builder.h"

#include <stdlib.h>

#include "ir/edit.h"
#include "ir/fold.h"
#include "ir/value_table.h"
#include "ir/vector.h"

enum { MOST_RUNTIME_ARGUMENTS = 8 };

static inline Value insert(IrBuilder *builder, const IrInstr *instr) {
    return ir_insert(builder->function, instr, builder->block, builder->before, builder->location);
}

Value ir_build(IrBuilder *builder, IrInstr instr) {
    ir_resolve_operands(builder->function, &instr);
    Value folded = ir_fold(builder, &instr);
    if (folded)
        return folded;
    if (!builder->values || !ir_op_is(instr.op, OP_PURE))
        return insert(builder, &instr);
    Value *entry = value_table_find(builder->values, builder->function, &instr, builder->block);
    if (!*entry)
        *entry = insert(builder, &instr);
    return *entry;
}

Value ir_rebuild(IrBuilder *builder, Value value) {
    IrFunction *function = builder->function;
    IrInstr instr = *ir_instr(function, value);
    ir_resolve_operands(function, &instr);
    Value folded = ir_fold(builder, &instr);
    if (folded)
        return folded;
    ir_instr(function, value)->bits = instr.bits;
    if (!builder->values)
        return value;
    Value *entry = value_table_find(builder->values, function, &instr, instr.block);
    if (!*entry)
        *entry = value;
    return *entry;
}

Value ir_unary(IrBuilder *builder, IrOp op, Value a) {
    return ir_build(builder, (IrInstr){.op = op, .type = ir_type_of(builder->function, a), .arg = {a}});
}

Value ir_binary_flagged(IrBuilder *builder, IrOp op, unsigned flags, Value a, Value b) {
    IrType type = ir_is_overflow_test(op) ? IR_TRUTH : ir_type_of(builder->function, a);
    return ir_build(builder, (IrInstr){.op = op, .type = type, .flags = (uint16_t)flags, .arg = {a, b}});
}

Value ir_binary(IrBuilder *builder, IrOp op, Value a, Value b) {
    return ir_binary_flagged(builder, op, 0, a, b);
}

Value ir_binary_int(IrBuilder *builder, IrOp op, Value a, int64_t b) {
    IrFunction *function = builder->function;
    IrType type = ir_type_of(function, a);
    if (op == IR_PTRADD)
        type = function->module->size_type;
    else if (ir_is_shift(op))
        type = IR_I32;
    return ir_binary(builder, op, a,
                     UNLIKELY(ir_is_vector(type)) ? ir_splat_int(function, type, b) : ir_int(function, type, b));
}

Value ir_compare_flagged(IrBuilder *builder, IrCondition condition, unsigned flags, Value a, Value b) {
    IrOp op = ir_is_float(ir_type_of(builder->function, a)) ? IR_FCMP : IR_CMP;
    return ir_build(builder,
                    (IrInstr){.op = op, .type = IR_TRUTH, .flags = (uint16_t)flags, .arg = {a, b}, .aux = condition});
}

Value ir_compare(IrBuilder *builder, IrCondition condition, Value a, Value b) {
    return ir_compare_flagged(builder, condition, 0, a, b);
}

Value ir_compare_int(IrBuilder *builder, IrCondition condition, Value a, int64_t b) {
    return ir_compare(builder, condition, a, ir_int(builder->function, ir_type_of(builder->function, a), b));
}

Value ir_select(IrBuilder *builder, Value condition, Value if_true, Value if_false) {
    IrType type = ir_type_of(builder->function, if_true);
    return ir_build(builder, (IrInstr){.op = IR_SELECT, .type = type, .arg = {condition, if_true}, .third = if_false});
}

Value ir_convert(IrBuilder *builder, IrOp op, IrType type, Value a) {
    if (ir_type_of(builder->function, a) == type)
        return a;
    return ir_build(builder, (IrInstr){.op = op, .type = type, .arg = {a}});
}

Value ir_resize(IrBuilder *builder, IrType type, Value a, bool is_signed) {
    IrType from = ir_type_of(builder->function, a);
    if (from == type)
        return a;
    IrType size_type = builder->function->module->size_type;
    IrOp op = ir_type_size(type) < ir_type_size(from) ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    if (ir_is_pointer(from))
        a = ir_convert(builder, IR_BITCAST, size_type, a);
    a = ir_convert(builder, op, ir_is_pointer(type) ? size_type : type, a);
    return ir_convert(builder, IR_BITCAST, type, a);
}

Value ir_repeat_byte(IrBuilder *builder, IrType type, Value byte) {
    Value ones = ir_const(builder->function, type, (Wide){UINT64_MAX / UINT8_MAX, UINT64_MAX / UINT8_MAX});
    return ir_binary(builder, IR_MUL, ir_resize(builder, type, byte, false), ones);
}

Value ir_extract_bytes(IrBuilder *builder, IrType type, Value value, unsigned offset) {
    IrType whole = ir_type_of(builder->function, value);
    unsigned size = ir_type_size(whole);
    if (ir_is_vector(whole) && size != ir_type_size(type))
        return ir_extract_vector_bytes(builder, type, value, offset);
    if (size != ir_type_size(type)) {
        value = ir_convert(builder, IR_BITCAST, ir_integer_type(size), value);
        value = ir_binary_int(builder, IR_LSHR, value, 8 * (int64_t)offset);
        value = ir_convert(builder, IR_TRUNC, ir_integer_type(ir_type_size(type)), value);
    }
    return ir_convert(builder, IR_BITCAST, type, value);
}

// Most accesses are to a variable or through a pointer just loaded, and have nothing to fold.
static inline Value build_access(IrBuilder *builder, IrInstr *access, int64_t offset) {
    if (LIKELY(fits_signed(offset, IR_OFFSET_BITS)))
        access->offset = (int32_t)offset;
    else
        access->arg[0] = ir_binary_int(builder, IR_PTRADD, access->arg[0], offset);
    ir_resolve_operands(builder->function, access);
    ir_fold_address(builder->function, access);
    return insert(builder, access);
}

Value ir_load(IrBuilder *builder, IrType type, Value address, int64_t offset, AliasTag tag, unsigned flags) {
    IrInstr load = {.op = IR_LOAD, .type = type, .flags = (uint16_t)flags, .arg = {address}, .aux = tag};
    return build_access(builder, &load, offset);
}

void ir_store(IrBuilder *builder, Value address, int64_t offset, Value value, AliasTag tag, unsigned flags) {
    IrInstr store = {.op = IR_STORE, .flags = (uint16_t)flags, .arg = {address, value}, .aux = tag};
    build_access(builder, &store, offset);
}

void ir_copy(IrBuilder *builder, Value to, Value from, Value size, unsigned flags) {
    if (!ir_is_int(builder->function, size, 0))
        ir_build(builder, (IrInstr){.op = IR_COPY, .flags = (uint16_t)flags, .arg = {to, from}, .third = size});
}

void ir_fill(IrBuilder *builder, Value to, Value byte, Value size, unsigned flags) {
    if (!ir_is_int(builder->function, size, 0))
        ir_build(builder, (IrInstr){.op = IR_FILL, .flags = (uint16_t)flags, .arg = {to, byte}, .third = size});
}

Value ir_param(IrBuilder *builder, uint32_t index, unsigned flags) {
    IrType type = ir_signature(builder->function, builder->function->signature)->params[index].type;
    return insert(builder, &(IrInstr){.op = IR_PARAM, .type = type, .flags = (uint16_t)flags, .aux = index});
}

// An instruction with an operand list, in which the first `gap` places are left for the caller.
static IrInstr with_list(IrFunction *function, IrOp op, uint32_t gap, const Value *operands, uint32_t count) {
    IrInstr instr = {.op = op};
    instr.list = ir_new_list(function, gap + count);
    instr.count = gap + count;
    for (uint32_t i = 0; i < count; i++)
        instr.list[gap + i] = ir_resolve(function, operands[i]);
    return instr;
}

static Value pick_result(IrBuilder *builder, Value source, uint32_t index, IrType type) {
    if (ir_type_of(builder->function, source) != IR_TUPLE)
        return source;
    return insert(builder, &(IrInstr){.op = IR_RESULT, .type = type, .arg = {source}, .aux = index});
}

Value ir_call(IrBuilder *builder, uint32_t signature, IrTraits traits, Value callee, const Value *arguments,
              Value *results) {
    IrFunction *function = builder->function;
    const IrSignature *shape = ir_signature(function, signature);
    IrInstr call = with_list(function, IR_CALL, 1, arguments, shape->param_count);
    call.list[0] = ir_resolve(function, callee);
    call.aux = signature;
    call.flags = traits;
    call.type = shape->result_count == 0 ? IR_VOID : shape->result_count == 1 ? shape->results[0].type : IR_TUPLE;
    function->calls_returns_twice |= (ir_call_traits(function, &call) & IR_RETURNS_TWICE) != 0;
    Value value = insert(builder, &call);
    for (uint32_t i = 0; i < shape->result_count; i++)
        results[i] = pick_result(builder, value, i, shape->results[i].type);
    return value;
}

Value ir_call_runtime(IrBuilder *builder, const char *name, IrType result, const Value *arguments, uint32_t count) {
    IrFunction *function = builder->function;
    IrParam params[MOST_RUNTIME_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++)
        params[i] = (IrParam){.type = ir_type_of(function, arguments[i])};
    IrSignature shape = {params, count, count, {{.type = result}}, .result_count = result != IR_VOID};
    uint32_t signature = ir_intern_signature(function->module, &shape);
    Value callee = ir_global(function, ir_runtime_function(function->module, name), 0);
    Value results[IR_MAX_RESULTS] = {NO_VALUE};
    ir_call(builder, signature, 0, callee, arguments, results);
    return results[0];
}

static bool is_result(const IrAsmOperand *operand) {
    return operand->is_output && !operand->is_address;
}

Value ir_asm(IrBuilder *builder, const IrAsm *statement, const Value *operands, Value *results) {
    IrFunction *function = builder->function;
    IrType type = IR_VOID;
    uint32_t result_count = 0;
    for (uint32_t i = 0; i < statement->operand_count; i++)
        if (is_result(&statement->operands[i]))
            type = result_count++ ? IR_TUPLE : statement->operands[i].type;
    IrInstr instr = with_list(function, IR_ASM, 0, operands, statement->operand_count - result_count);
    instr.type = type;
    instr.aux = function->asms.count;
    VEC_PUSH(&function->arena, function->asms, statement);
    Value value = insert(builder, &instr);
    for (uint32_t i = 0, index = 0; i < statement->operand_count; i++) {
        if (is_result(&statement->operands[i])) {
            results[index] = pick_result(builder, value, index, statement->operands[i].type);
            index++;
        }
    }
    return value;
}

static void end_block(IrBuilder *builder, const IrInstr *terminator, const Block *successors, uint32_t count) {
    insert(builder, terminator);
    for (uint32_t i = 0; i < count; i++)
        ir_add_edge(builder->function, builder->block, successors[i]);
    builder->block = NO_BLOCK;
}

void ir_terminate(IrBuilder *builder, IrOp op, Value operand, const Block *successors, uint32_t count) {
    end_block(builder, &(IrInstr){.op = op, .arg = {ir_resolve(builder->function, operand)}}, successors, count);
}

void ir_jump(IrBuilder *builder, Block target) {
    end_block(builder, &(IrInstr){.op = IR_JUMP}, &target, 1);
}

void ir_branch(IrBuilder *builder, Value condition, Block if_true, Block if_false, float probability) {
    IrFunction *function = builder->function;
    Block block = builder->block;
    int64_t known;
    if (ir_get_int(function, ir_resolve(function, condition), &known)) {
        ir_jump(builder, known ? if_true : if_false);
        return;
    }
    ir_terminate(builder, IR_BRANCH, condition, (Block[]){if_true, if_false}, 2);
    if (probability >= 0)
        ir_hint_branch(function, block, probability);
}

void ir_hint_branch(IrFunction *function, Block block, float probability) {
    ir_terminator(function, block)->flags |= IR_HINTED;
    ir_block(function, block)->successors.items[0].probability = probability;
    ir_block(function, block)->successors.items[1].probability = 1 - probability;
}

static int compare_cases(const void *left, const void *right) {
    const IrCase *a = left;
    const IrCase *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

uint32_t ir_find_case(const IrCase *cases, uint32_t count, int64_t value, uint32_t otherwise) {
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (cases[middle].high < value)
            first = middle + 1;
        else
            end = middle;
    }
    return first < count && cases[first].low <= value ? cases[first].successor : otherwise;
}

// The successor of `from` that leads to `target`, added if there is none. Any such edge was the last to be added there.
static uint32_t successor_for(IrFunction *function, Block from, Block target) {
    const IrEdgeVec *predecessors = &ir_block(function, target)->predecessors;
    if (!predecessors->count || VEC_LAST(*predecessors).block != from)
        ir_add_edge(function, from, target);
    return VEC_LAST(*predecessors).index;
}

void ir_switch(IrBuilder *builder, Value value, Block otherwise, const IrCase *cases, uint32_t count) {
    IrFunction *function = builder->function;
    Block block = builder->block;
    IrCaseVec sorted = {arena_copy(&function->arena, cases, count * sizeof *cases), count, count};
    qsort(sorted.items, count, sizeof *cases, compare_cases);
    value = ir_resolve(function, value);
    int64_t known = 0;
    if (ir_get_int(function, value, &known) || count == 0) {
        ir_jump(builder, ir_find_case(sorted.items, count, known, otherwise));
        return;
    }
    end_block(builder, &(IrInstr){.op = IR_SWITCH, .arg = {value}, .aux = function->switches.count}, &otherwise, 1);
    VEC_EACH (IrCase, each, sorted)
        each->successor = successor_for(function, block, each->successor);
    VEC_PUSH(&function->arena, function->switches, sorted);
}

void ir_return(IrBuilder *builder, const Value *results, uint32_t count) {
    IrInstr instr = with_list(builder->function, IR_RETURN, 0, results, count);
    end_block(builder, &instr, NULL, 0);
}
