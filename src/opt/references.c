#include "opt/references.h"

static void collect_from_code(const IrFunction *function, Arena *arena, IrSymbolVec *found) {
    if (!ir_may_contain(function, IR_GLOBAL))
        return;
    for (Value value = 1; value < function->instr_count; value++)
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            if (ir_op(function, *operand) == IR_GLOBAL)
                VEC_PUSH(arena, *found, ir_symbol_of(function, ir_instr(function, *operand)));
}

void collect_references(const IrSymbol *symbol, Arena *arena, IrSymbolVec *found) {
    if (symbol->alias)
        VEC_PUSH(arena, *found, symbol->alias);
    if (symbol->kind == IR_LABEL && symbol->function)
        VEC_PUSH(arena, *found, symbol->function->symbol);
    if (body_of(symbol))
        collect_from_code(symbol->function, arena, found);
    VEC_EACH (const IrRelocation, relocation, symbol->data.relocations) {
        VEC_PUSH(arena, *found, relocation->symbol);
        if (relocation->minus)
            VEC_PUSH(arena, *found, relocation->minus);
    }
}

void count_references(Optimizer *optimizer, const IrSymbol *symbol, int change) {
    ArenaMark mark = arena_mark(optimizer->scratch);
    IrSymbolVec found = {0};
    collect_references(symbol, optimizer->scratch, &found);
    VEC_EACH (IrSymbol *const, each, found)
        opt_facts(optimizer, *each)->references += change;
    arena_release(optimizer->scratch, mark);
}

bool is_exposed(const IrSymbol *symbol) {
    bool is_local =
        symbol->linkage == IR_INTERNAL || symbol->linkage == IR_PRIVATE || symbol->linkage == IR_INLINE_ONLY;
    return !is_local || symbol->is_kept;
}

// Without optimization, unused `static` definitions stay, for a debugger to use.
static bool is_root(const Options *options, const IrSymbol *symbol) {
    if (is_exposed(symbol))
        return true;
    if (symbol->linkage != IR_INTERNAL || (symbol->traits & IR_ALWAYS_INLINE))
        return false;
    if (symbol->kind == IR_FUNCTION && options->keep_unused_functions)
        return true;
    if (symbol->kind == IR_OBJECT && options->code.goal == GOAL_DEBUGGING)
        return true;
    return options->code.level == 0 && !(symbol->traits & IR_INLINE_HINT);
}

// A worklist holds a symbol once for each time that it was found; the first time it is taken, it is marked.
void mark_live_symbols(Optimizer *optimizer, VisitFunction *visit) {
    IrModule *module = optimizer->module;
    Arena arena = {.heap = &optimizer->context->heap};
    IrSymbolVec work = {0};
    VEC_EACH (IrSymbol *const, each, module->symbols)
        (*each)->is_live = false;
    for (uint32_t i = module->definitions.count; i-- > 0;)
        if (is_root(&optimizer->context->options, module->definitions.items[i]))
            VEC_PUSH(&arena, work, module->definitions.items[i]);
    VEC_EACH (const IrStartup, startup, module->startups)
        VEC_PUSH(&arena, work, startup->function);
    while (work.count) {
        IrSymbol *symbol = VEC_POP(work);
        if (symbol->is_live)
            continue;
        symbol->is_live = true;
        if (optimizer->is_final && symbol->linkage == IR_INLINE_ONLY)
            continue;
        if (visit && body_of(symbol))
            visit(optimizer, symbol->function);
        collect_references(symbol, &arena, &work);
    }
    arena_free(&arena);
}

typedef struct {
    IrSymbol *symbol;
    bool is_expanded;
} Pending;

IrSymbolVec order_bottom_up(const IrModule *module, Arena *result) {
    Arena arena = {.heap = result->heap};
    IrSymbolVec order = {0};
    Bitset seen = bitset_new(&arena, module->symbols.count);
    VEC(Pending) stack = {0};
    IrSymbolVec found = {0};
    for (uint32_t i = module->definitions.count; i-- > 0;)
        if (module->definitions.items[i]->is_live)
            VEC_PUSH(&arena, stack, (Pending){module->definitions.items[i], false});
    while (stack.count) {
        Pending top = VEC_POP(stack);
        if (top.is_expanded && body_of(top.symbol))
            VEC_PUSH(result, order, top.symbol);
        if (top.is_expanded || !bitset_insert(seen, top.symbol->index))
            continue;
        VEC_PUSH(&arena, stack, (Pending){top.symbol, true});
        found.count = 0;
        collect_references(top.symbol, &arena, &found);
        VEC_EACH (IrSymbol *const, each, found)
            if ((*each)->is_defined)
                VEC_PUSH(&arena, stack, (Pending){*each, false});
    }
    arena_free(&arena);
    return order;
}

void visit_bottom_up(Optimizer *optimizer, VisitFunction *visit) {
    IrSymbolVec order = order_bottom_up(optimizer->module, optimizer->module->arena);
    VEC_EACH (IrSymbol *const, each, order)
        visit(optimizer, (*each)->function);
}

static void mark_addresses_in_code(const IrFunction *function, Bitset is_addressed) {
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        IR_EACH_OPERAND (operand, instr) {
            const IrInstr *global = ir_instr(function, *operand);
            if (global->op == IR_GLOBAL && (instr->op != IR_CALL || operand != instr->list || global->address.offset))
                bitset_add(is_addressed, global->address.base);
        }
    }
}

Bitset find_addresses_in_data(Optimizer *optimizer) {
    const IrModule *module = optimizer->module;
    Bitset is_addressed = bitset_new(optimizer->scratch, module->symbols.count);
    VEC_EACH (IrSymbol *const, each, module->definitions)
        VEC_EACH (const IrRelocation, relocation, (*each)->data.relocations)
            if ((*each)->is_live)
                bitset_add(is_addressed, relocation->symbol->index);
    VEC_EACH (const IrStartup, startup, module->startups)
        bitset_add(is_addressed, startup->function->index);
    return is_addressed;
}

Bitset find_addressed_symbols(Optimizer *optimizer) {
    Bitset is_addressed = find_addresses_in_data(optimizer);
    VEC_EACH (IrSymbol *const, each, optimizer->module->definitions)
        if ((*each)->is_live && body_of(*each))
            mark_addresses_in_code((*each)->function, is_addressed);
    return is_addressed;
}
