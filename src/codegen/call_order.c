// Orders functions by a depth-first walk over what each mentions.
#include "codegen/call_order.h"

#include "ir/function.h"
#include "support/bitset.h"

bool is_emitted_function(const IrSymbol *symbol) {
    return symbol->kind == IR_FUNCTION && symbol->function && symbol->is_live && symbol->linkage != IR_INLINE_ONLY;
}

// A function on the walk's path, and how far its instructions have been searched.
typedef struct {
    IrSymbol *symbol;
    Value next;
} Visit;

static IrSymbol *next_unseen(Visit *visit, Bitset seen) {
    const IrFunction *function = visit->symbol->function;
    while (function->options.level > 0 && visit->next < function->instr_count) {
        const IrInstr *instr = ir_instr(function, visit->next++);
        if (instr->op == IR_GLOBAL && is_emitted_function(ir_symbol_of(function, instr)) &&
            bitset_insert(seen, instr->address.base))
            return ir_symbol_of(function, instr);
    }
    return NULL;
}

IrSymbolVec order_functions(const IrModule *module, Arena *arena) {
    IrSymbolVec order = {0};
    VEC(Visit) path = {0};
    Bitset seen = bitset_new(arena, module->symbols.count);
    VEC_EACH (IrSymbol *, root, module->definitions) {
        if (is_emitted_function(*root) && bitset_insert(seen, (*root)->index))
            VEC_PUSH(arena, path, (Visit){*root, 1});
        while (path.count) {
            IrSymbol *callee = next_unseen(&VEC_LAST(path), seen);
            if (callee)
                VEC_PUSH(arena, path, (Visit){callee, 1});
            else
                VEC_PUSH(arena, order, VEC_POP(path).symbol);
        }
    }
    return order;
}
