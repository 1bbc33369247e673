// Keeps one of several functions that have the same code. Calls of the others go to that one. C says that distinct
// functions have distinct addresses, so one whose address may be looked at stays, in a link as a jump to its twin.
//
// Callees are visited first, so functions that differ only in which twin they call are found too. The pass runs last,
// when alias tags have been used and can be given up where twins disagree on them.
#include "ir/debug.h"
#include "opt/passes.h"
#include "opt/references.h"
#include "support/names.h"

enum {
    // The code of a smaller function is not worth the time that a jump takes.
    SMALLEST_MADE_A_JUMP = 32,
    // Of the functions with one hash, no more are compared with.
    MOST_RIVALS = 8,
};

typedef struct Rival {
    IrSymbol *symbol;
    struct Rival *next;
} Rival;

typedef struct {
    Optimizer *optimizer;
    Bitset is_addressed;
    IrSymbol **twins; // By symbol: the function that does its work now, or null.
    Map rivals;       // By hash.
    bool has_folded;
} Folder;

static void redirect_calls(const Folder *folder, IrFunction *function) {
    for (Value value = 1; value < function->instr_count && folder->has_folded; value++) {
        const IrSymbol *callee =
            ir_op(function, value) == IR_CALL ? ir_callee(function, ir_instr(function, value)) : NULL;
        if (!callee || !folder->twins[callee->index])
            continue;
        while (folder->twins[callee->index])
            callee = folder->twins[callee->index];
        Value address = ir_global(function, callee, 0);
        ir_instr(function, value)->list[0] = address;
    }
}

// A function's calls of itself are like its twin's calls of itself.
static bool is_own_callee(const IrFunction *function, const IrInstr *user, uint32_t operand) {
    return user->op == IR_CALL && operand == 0 && ir_callee(function, user) == function->symbol;
}

// A sum, which does not depend on the order of the instructions: the function need not be compact yet.
static uint64_t hash_function(const IrFunction *function) {
    uint64_t hash = function->signature;
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->op < IR_PARAM)
            continue;
        uint64_t own = hash_mix(instr->op, instr->type);
        own = hash_mix(own, ir_op_is(instr->op, OP_HAS_OFFSET) ? (uint32_t)instr->offset : 0);
        for (uint32_t i = 0; i < ir_operand_count(instr); i++) {
            const IrInstr *operand = ir_instr(function, ir_operands(instr)[i]);
            if (ir_op_is(operand->op, OP_FLOATS) && !is_own_callee(function, instr, i))
                own += ir_hash(operand);
        }
        hash += hash_mix(own, own >> 32);
    }
    return hash;
}

static bool has_alias_tag(const IrInstr *instr) {
    return instr->op == IR_LOAD || instr->op == IR_STORE;
}

static bool cases_agree(const IrCaseVec *a, const IrCaseVec *b) {
    for (uint32_t i = 0; i < a->count && a->count == b->count; i++)
        if (a->items[i].low != b->items[i].low || a->items[i].high != b->items[i].high ||
            a->items[i].successor != b->items[i].successor)
            return false;
    return a->count == b->count;
}

static bool slots_agree(const IrSlot *a, const IrSlot *b) {
    return a->size == b->size && a->alignment == b->alignment && a->is_pinned == b->is_pinned &&
           a->has_array == b->has_array && a->has_char_array == b->has_char_array;
}

static bool operands_agree(const IrFunction *first, Value a, const IrFunction *second, Value b) {
    const IrInstr *one = ir_instr(first, a);
    if (!ir_op_is(one->op, OP_FLOATS))
        return a == b;
    return ir_same_computation(one, ir_instr(second, b)) &&
           (one->op != IR_SLOT ||
            slots_agree(&first->slots.items[one->address.base], &second->slots.items[one->address.base]));
}

static bool instrs_agree(const IrFunction *first, const IrFunction *second, Value value) {
    const IrInstr *a = ir_instr(first, value);
    const IrInstr *b = ir_instr(second, value);
    if (a->op != b->op || a->type != b->type || a->flags != b->flags || a->block != b->block ||
        ir_operand_count(a) != ir_operand_count(b) || (ir_op_is(a->op, OP_HAS_OFFSET) && a->offset != b->offset))
        return false;
    for (uint32_t i = 0; i < ir_operand_count(a); i++)
        if (!(is_own_callee(first, a, i) && is_own_callee(second, b, i)) &&
            !operands_agree(first, ir_operands(a)[i], second, ir_operands(b)[i]))
            return false;
    if (a->op == IR_SWITCH || a->op == IR_TABLE_JUMP)
        return cases_agree(&first->switches.items[a->aux], &second->switches.items[b->aux]);
    return !ir_op_is(a->op, OP_HAS_AUX) || has_alias_tag(a) || a->aux == b->aux;
}

static bool blocks_agree(const IrBlock *a, const IrBlock *b) {
    if (a->last != b->last || a->is_pinned != b->is_pinned || a->successors.count != b->successors.count)
        return false;
    for (uint32_t i = 0; i < a->successors.count; i++)
        if (a->successors.items[i].block != b->successors.items[i].block ||
            a->successors.items[i].index != b->successors.items[i].index)
            return false;
    return true;
}

static bool symbols_agree(const IrSymbol *a, const IrSymbol *b) {
    bool share_section = a->section && b->section ? strcmp(a->section, b->section) == 0 : a->section == b->section;
    return share_section && a->alignment == b->alignment && !((a->traits ^ b->traits) & (IR_COLD | IR_HOT));
}

// Compact functions with the same code number their blocks and instructions alike.
static bool are_twins(IrFunction *first, IrFunction *second) {
    if (first->signature != second->signature || !symbols_agree(first->symbol, second->symbol) ||
        memcmp(&first->options, &second->options, sizeof first->options) != 0)
        return false;
    ir_compact(first);
    ir_compact(second);
    if (first->blocks.count != second->blocks.count)
        return false;
    IR_EACH_BLOCK (block, first)
        if (!blocks_agree(ir_block(first, block), ir_block(second, block)))
            return false;
    for (Value value = 1; value <= VEC_LAST(first->blocks).last; value++)
        if (!instrs_agree(first, second, value))
            return false;
    return true;
}

static bool has_telling_address(const Folder *folder, const IrSymbol *symbol) {
    return !is_closed(symbol) || bitset_has(folder->is_addressed, symbol->index);
}

static bool may_become_jump(const IrFunction *function) {
    const IrSignature *signature = ir_signature(function, function->signature);
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].flags & IR_BY_MEMORY)
            return false;
    return function->module->is_linked && function->instr_count >= SMALLEST_MADE_A_JUMP && !signature->is_variadic &&
           function->options.sibling_calls && !ir_may_contain(function, IR_RETURN_ADDRESS);
}

static void make_jump(Optimizer *optimizer, IrSymbol *symbol, const IrSymbol *twin) {
    uint32_t number = symbol->function->signature;
    ir_function_free(symbol->function);
    IrFunction *function = ir_function_new(optimizer->module, symbol, number);
    const IrSignature *signature = ir_signature(function, number);
    function->options = twin->function->options;
    IrBuilder builder = ir_builder_at_end(function, ENTRY_BLOCK, symbol->location);
    Value *arguments = NEW_UNSET_ARRAY(optimizer->scratch, Value, signature->param_count);
    Value results[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < signature->param_count; i++)
        arguments[i] = ir_param(&builder, i, 0);
    ir_call(&builder, number, 0, ir_global(function, twin, 0), arguments, results);
    ir_return(&builder, results, signature->result_count);
    function->is_growing = false;
    optimizer->function = function;
    opt_drop_analyses(optimizer, true);
    mark_tail_calls(optimizer);
}

static void fold(Folder *folder, IrSymbol *symbol, IrSymbol *twin) {
    Optimizer *optimizer = folder->optimizer;
    for (Value value = 1; value <= VEC_LAST(twin->function->blocks).last; value++) {
        IrInstr *instr = ir_instr(twin->function, value);
        if (has_alias_tag(instr) && instr->aux != ir_instr(symbol->function, value)->aux)
            instr->aux = 0;
    }
    if (twin->function->debug) // The other's callers may have left out any argument that is not used.
        twin->function->debug->unpassed =
            symbol->function->debug ? twin->function->debug->unpassed | symbol->function->debug->unpassed : UINT64_MAX;
    bool stays = has_telling_address(folder, symbol);
    opt_remark_on(optimizer, symbol, "folded %s into the identical function %s%s", symbol->name->text, twin->name->text,
                  stays ? "; it stays as a jump, since its address may be compared" : "");
    if (stays)
        make_jump(optimizer, symbol, twin);
    folder->twins[symbol->index] = twin;
    folder->has_folded = true;
}

static bool may_fold(const IrSymbol *symbol) {
    const IrFunction *function = symbol->function;
    return body_speaks_for(symbol) && !symbol->is_never_folded && function->options.level >= 2 &&
           !function->labels.count && !function->asms.count;
}

// Of two twins, the one that is needed anyway survives.
static void visit(Folder *folder, IrSymbol *symbol) {
    Optimizer *optimizer = folder->optimizer;
    redirect_calls(folder, symbol->function);
    if (!may_fold(symbol))
        return;
    MapValue *first = map_slot(optimizer->scratch, &folder->rivals, hash_function(symbol->function));
    unsigned count = 0;
    for (Rival *rival = first->pointer; rival && count < MOST_RIVALS; rival = rival->next, count++) {
        bool replaces_rival = !has_telling_address(folder, rival->symbol) && has_telling_address(folder, symbol);
        bool may_go = replaces_rival || !has_telling_address(folder, symbol) || may_become_jump(symbol->function);
        if (!may_go || !are_twins(rival->symbol->function, symbol->function) || !opt_may_transform(optimizer))
            continue;
        if (replaces_rival)
            SWAP(IrSymbol *, symbol, rival->symbol);
        fold(folder, symbol, rival->symbol);
        return;
    }
    first->pointer = arena_copy(optimizer->scratch, &(Rival){symbol, first->pointer}, sizeof(Rival));
}

bool fold_identical_functions(Optimizer *optimizer) {
    Folder folder = {optimizer, find_addressed_symbols(optimizer),
                     .twins = NEW_ARRAY(optimizer->scratch, IrSymbol *, optimizer->module->symbols.count)};
    IrSymbolVec order = order_bottom_up(optimizer->module, optimizer->scratch);
    VEC_EACH (IrSymbol *const, each, order)
        visit(&folder, *each);
    VEC_EACH (IrSymbol *const, each, order)
        redirect_calls(&folder, (*each)->function);
    return folder.has_folded;
}
