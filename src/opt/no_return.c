// Finds the functions that never return, across the whole unit and before any inlining. Error routines are often part
// of a cycle of calls, where the bottom-up order would reach them too late for most of their callers.
#include "opt/passes.h"
#include "opt/references.h"

// Each round finds the next layer of wrappers around `abort` or `longjmp`.
enum { MOST_ROUNDS = 8 };

static bool stops_in(const IrFunction *function, Block block) {
    IR_EACH_INSTR (value, function, block) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_CALL && (ir_call_traits(function, instr) & (IR_NO_RETURN | IR_CAUGHT)) == IR_NO_RETURN)
            return true;
    }
    return false;
}

static bool can_return(const IrFunction *function, Arena *scratch) {
    ArenaMark mark = arena_mark(scratch);
    Bitset seen = bitset_new(scratch, function->blocks.count);
    IndexVec work = {0};
    bool returns = false;
    VEC_PUSH(scratch, work, ENTRY_BLOCK);
    while (work.count && !returns) {
        Block block = VEC_POP(work);
        if (stops_in(function, block))
            continue;
        returns = ir_terminator(function, block)->op == IR_RETURN;
        VEC_EACH (const IrEdge, edge, ir_block(function, block)->successors)
            if (bitset_insert(seen, edge->block))
                VEC_PUSH(scratch, work, edge->block);
    }
    arena_release(scratch, mark);
    return returns;
}

// No reference changes.
bool find_functions_that_never_return(Optimizer *optimizer) {
    bool changed = true;
    for (unsigned round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        VEC_EACH (IrSymbol *const, each, optimizer->module->definitions) {
            IrSymbol *symbol = *each;
            if (symbol->is_live && !(symbol->traits & IR_NO_RETURN) && body_speaks_for(symbol) &&
                !can_return(symbol->function, optimizer->scratch)) {
                symbol->traits |= IR_NO_RETURN;
                changed = true;
            }
        }
    }
    return false;
}
