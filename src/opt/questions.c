// Answers __builtin_constant_p and __builtin_object_size. A positive answer is given as soon as it is known, and a
// negative one when no more inlining can change it.
#include "opt/questions.h"

#include "ir/fold.h"
#include "opt/passes.h"
#include "opt/references.h"
#include "support/diagnostics.h"
#include "support/names.h"

enum { ASKS_FOR_LEAST = 2, ASKS_AT_RUN_TIME = 4 };
// How many instructions lie between a pointer and its object before the search gives up.
enum { MOST_STEPS = 6, MOST_PHI_OPERANDS = 4 };

// The object's size is the product of two values, and the pointer lies `offset` bytes into it, plus `index`.
typedef struct {
    Value size, factor, index;
    int64_t offset;
} Extent;

static bool allocation_extent(const IrFunction *function, const IrInstr *call, Extent *extent) {
    static const struct {
        const char *name;
        uint8_t size, factor; // Operands of the call; 0 for none.
    } allocators[] = {{"malloc", 1, 0}, {"calloc", 1, 2}, {"realloc", 2, 0}, {"aligned_alloc", 2, 0}};
    const IrSymbol *callee = ir_callee(function, call);
    for (size_t i = 0; callee && (ir_call_traits(function, call) & IR_STANDARD) && i < COUNT_OF(allocators); i++) {
        if (strcmp(callee->name->text, allocators[i].name) != 0 ||
            MAX(allocators[i].size, allocators[i].factor) >= call->count)
            continue;
        extent->size = ir_resolve(function, call->list[allocators[i].size]);
        extent->factor = allocators[i].factor ? ir_resolve(function, call->list[allocators[i].factor]) : NO_VALUE;
        return true;
    }
    return false;
}

static bool address_extent(IrFunction *function, IrInstr address, Extent *extent) {
    const IrSymbol *symbol = address.op == IR_GLOBAL ? ir_symbol_of(function, &address) : NULL;
    uint64_t size = symbol ? symbol->size : function->slots.items[address.address.base].size;
    extent->size = ir_int(function, function->module->size_type, (int64_t)size);
    extent->offset += address.address.offset;
    return !symbol || (symbol->kind == IR_OBJECT && size && symbol->linkage != IR_WEAK && symbol->linkage != IR_COMMON);
}

static bool find_extent(IrFunction *function, Value pointer, Extent *extent) {
    *extent = (Extent){0};
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        const IrInstr *instr = ir_instr(function, pointer);
        int64_t added;
        if (ir_is_address(instr->op))
            return address_extent(function, *instr, extent);
        if (instr->op == IR_CALL)
            return allocation_extent(function, instr, extent);
        if (instr->op == IR_ALLOCA) {
            extent->size = ir_arg(function, pointer, 0);
            return true;
        }
        if (instr->op != IR_PTRADD)
            return false;
        if (ir_get_int(function, ir_arg(function, pointer, 1), &added) && fits_signed(added, 48))
            extent->offset += added;
        else if (!extent->index)
            extent->index = ir_arg(function, pointer, 1);
        else
            return false;
        pointer = ir_arg(function, pointer, 0);
    }
    return false;
}

// max(size - offset, 0), if that may be computed; else NO_VALUE.
static Value bytes_left(IrBuilder *builder, const Extent *extent, uint32_t kind, bool is_final) {
    IrFunction *function = builder->function;
    IrType type = function->module->size_type;
    Value factor = extent->factor ? extent->factor : ir_int(function, type, 1);
    bool has_constant_size = ir_op(function, extent->size) == IR_CONST && ir_op(function, factor) == IR_CONST;
    if (ir_type_of(function, extent->size) != type || ir_type_of(function, factor) != type)
        return NO_VALUE;
    if (!(kind & ASKS_AT_RUN_TIME) && (!has_constant_size || (extent->index && (!is_final || (kind & ASKS_FOR_LEAST)))))
        return NO_VALUE;
    Value size = ir_binary(builder, IR_MUL, extent->size, factor);
    // An unknown index may be negative, so it leaves the whole object as the most.
    if (extent->index && !(kind & ASKS_AT_RUN_TIME))
        return size;
    Value offset =
        ir_binary_int(builder, IR_ADD, extent->index ? extent->index : ir_int(function, type, 0), extent->offset);
    Value is_inside = ir_compare(builder, IR_ULE, offset, size);
    return ir_select(builder, is_inside, ir_binary(builder, IR_SUB, size, offset), ir_int(function, type, 0));
}

static Value object_size(IrBuilder *builder, Value pointer, uint32_t kind, bool is_final, unsigned depth);

// The greatest or least of the constant answers for each pointer that a phi or select may give.
static Value size_of_any(IrBuilder *builder, IrInstr choice, uint32_t kind, unsigned depth) {
    IrFunction *function = builder->function;
    Value best = NO_VALUE;
    for (uint32_t i = choice.op == IR_SELECT; i < ir_operand_count(&choice); i++) {
        Value pointer = ir_resolve(function, ir_operands(&choice)[i]);
        Value size = object_size(builder, pointer, kind & ~ASKS_AT_RUN_TIME, true, depth + 1);
        if (!size)
            return NO_VALUE;
        bool is_less = best && ir_instr(function, size)->bits.low < ir_instr(function, best)->bits.low;
        best = !best || is_less == ((kind & ASKS_FOR_LEAST) != 0) ? size : best;
    }
    return best;
}

static Value object_size(IrBuilder *builder, Value pointer, uint32_t kind, bool is_final, unsigned depth) {
    IrInstr instr = *ir_instr(builder->function, pointer);
    if (instr.op == IR_SELECT || (instr.op == IR_PHI && instr.count <= MOST_PHI_OPERANDS))
        return is_final && depth < 2 ? size_of_any(builder, instr, kind, depth) : NO_VALUE;
    Extent extent;
    return find_extent(builder->function, pointer, &extent) ? bytes_left(builder, &extent, kind, is_final) : NO_VALUE;
}

static Value answer(IrBuilder *builder, Value value, bool is_final) {
    IrFunction *function = builder->function;
    IrInstr question = *ir_instr(function, value);
    Value subject = ir_resolve(function, question.arg[0]);
    if (question.op == IR_IS_CONSTANT) {
        bool is_constant = ir_op(function, subject) == IR_CONST;
        return is_constant || is_final ? ir_int(function, question.type, is_constant) : NO_VALUE;
    }
    Value size = object_size(builder, subject, question.aux, is_final, 0);
    return size || !is_final ? size : ir_int(function, question.type, question.aux & ASKS_FOR_LEAST ? 0 : -1);
}

Value answer_question_early(IrBuilder *builder, Value question) {
    return answer(builder, question, false);
}

// Code that a negative answer rules out may not even link, so it has to go at every level.
static void fold_consequences(IrFunction *function, const IrOrder *order) {
    for (uint32_t i = 0; i < order->count; i++) {
        IR_EACH_INSTR (value, function, order->blocks[i]) {
            IrInstr instr = *ir_instr(function, value);
            IrBuilder builder = ir_builder_before(function, value);
            uint32_t taken;
            if (ir_constant_successor(function, &instr, function->switches.items, &taken))
                ir_keep_only_successor(function, instr.block, taken);
            Value folded = ir_op_is(instr.op, OP_PURE) ? ir_rebuild(&builder, value) : value;
            if (folded != value)
                ir_replace(function, value, folded);
        }
    }
}

static void refuse_variadic_builtins(Optimizer *optimizer) {
    const IrFunction *function = optimizer->function;
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_VARIADIC_COUNT || (instr->op == IR_CALL && (instr->flags & IR_FORWARDS_VARIADICS)))
            fatal_error(optimizer->context, ir_source_location(function->module, function->locations[value]),
                        "'__builtin_va_arg_pack' works only in a function that is always inlined");
    }
}

bool answer_questions(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (ir_signature(function, function->signature)->is_variadic)
        refuse_variadic_builtins(optimizer);
    if (!ir_may_contain(function, IR_IS_CONSTANT) && !ir_may_contain(function, IR_OBJECT_SIZE))
        return false;
    // Sizes first: whether a size is constant is a common question.
    bool changed = false;
    for (IrOp op = IR_OBJECT_SIZE; op >= IR_IS_CONSTANT; op--) {
        bool answered = false;
        for (Value value = 1; value < function->instr_count; value++) {
            if (ir_op(function, value) != op)
                continue;
            IrBuilder builder = ir_builder_before(function, value);
            ir_replace(function, value, answer(&builder, value, true));
            answered = changed = true;
        }
        if (answered) {
            IrOrder order = ir_order(function, optimizer->scratch);
            fold_consequences(function, &order);
        }
    }
    return changed;
}
