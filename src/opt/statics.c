// Looks at all the uses of each `static` object, which in a link is nearly every object. One that is never written is a
// constant, one that is never read needs no stores, and one whose address is never kept is beyond the reach of
// pointers.
#include "ir/alias.h"
#include "opt/passes.h"
#include "opt/pipeline.h"
#include "opt/references.h"
#include "support/names.h"

enum { MOST_STEPS = 4 };

enum {
    MAY_BE_READ = 1 << 0,
    MAY_BE_WRITTEN = 1 << 1,
    IS_ADDRESSED = 1 << 2,
    // What has been decided.
    IS_NEW_CONSTANT = 1 << 3,
    IS_UNREAD = 1 << 4,
};

// The IR_GLOBAL that an address is computed from, or null. `*steps` counts the additions.
static const IrInstr *global_behind(const IrFunction *function, Value address, unsigned *steps) {
    for (*steps = 0; *steps < MOST_STEPS && ir_op(function, address) == IR_PTRADD; ++*steps)
        address = ir_instr(function, address)->arg[0];
    return ir_op(function, address) == IR_GLOBAL ? ir_instr(function, address) : NULL;
}

static bool is_plain_write(const IrInstr *instr) {
    return (instr->op == IR_STORE || instr->op == IR_COPY || instr->op == IR_FILL) && is_plain_access(instr);
}

// What the instruction may do with an object whose address leads to this operand.
static unsigned kind_of_use(const IrInstr *instr, uint32_t operand, unsigned steps) {
    unsigned reach = (instr->op == IR_LOAD || instr->op == IR_STORE) && operand == 0 ? 0 : IS_ADDRESSED;
    if (instr->op == IR_PTRADD && steps + 1 < MOST_STEPS)
        return reach;
    if ((instr->op == IR_LOAD || (instr->op == IR_COPY && operand == 1)) && is_plain_access(instr))
        return reach | MAY_BE_READ;
    return reach | MAY_BE_WRITTEN | (operand == 0 && is_plain_write(instr) ? 0 : MAY_BE_READ);
}

// A function that is compiled for a debugger has one more reader of all that it writes.
static void mark_object_uses(const IrFunction *function, uint8_t *marks) {
    bool is_watched = follows_source(&function->options);
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        for (uint32_t i = 0; i < ir_operand_count(instr); i++) {
            unsigned steps;
            const IrInstr *global = global_behind(function, ir_operands(instr)[i], &steps);
            if (global)
                marks[global->address.base] |= kind_of_use(instr, i, steps) | (is_watched ? MAY_BE_READ : 0);
        }
    }
}

// Returns IS_NEW_CONSTANT, IS_UNREAD or nothing.
static unsigned classify(Optimizer *optimizer, IrSymbol *object, unsigned uses) {
    object->is_confined = !(uses & IS_ADDRESSED);
    if (uses & MAY_BE_WRITTEN) {
        if ((uses & MAY_BE_READ) || !opt_may_transform(optimizer))
            return 0;
        opt_remark_on(optimizer, object, "removed the stores to %s, which is never read", object->name->text);
        return IS_UNREAD;
    }
    // A large array of zeros takes no room in the file so long as it counts as writable.
    bool is_worth_it = object->data.chunks.count || object->data.relocations.count || object->is_confined;
    if (object->is_constant || !is_worth_it || !opt_may_transform(optimizer))
        return 0;
    opt_remark_on(optimizer, object, "made %s a constant, as it is never written", object->name->text);
    object->is_constant = true;
    return IS_NEW_CONSTANT;
}

// Says whether the function has anything new to simplify.
static bool apply_findings(IrFunction *function, const uint8_t *marks) {
    bool is_affected = false;
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        unsigned steps;
        const IrInstr *global =
            instr->op == IR_LOAD || is_plain_write(instr) ? global_behind(function, instr->arg[0], &steps) : NULL;
        unsigned finding = global ? marks[global->address.base] & (IS_NEW_CONSTANT | IS_UNREAD) : 0;
        is_affected |= finding != 0;
        if (finding == IS_UNREAD)
            ir_remove(function, value);
    }
    return is_affected;
}

bool classify_static_objects(Optimizer *optimizer) {
    const IrModule *module = optimizer->module;
    uint8_t *marks = NEW_ARRAY(optimizer->scratch, uint8_t, module->symbols.count);
    Bitset is_in_data = find_addresses_in_data(optimizer);
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live && body_of(*each))
            mark_object_uses((*each)->function, marks);
    unsigned findings = 0;
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        IrSymbol *symbol = *each;
        if (symbol->kind == IR_OBJECT && is_closed(symbol) && !symbol->section && !symbol->tls_model &&
            !bitset_has(is_in_data, symbol->index))
            findings |= marks[symbol->index] = (uint8_t)classify(optimizer, symbol, marks[symbol->index]);
    }
    // Without its stores, all that a debugger could show of one is its first value.
    for (uint32_t i = 0; findings & IS_UNREAD && i < module->debug_entries.count; i++) {
        DebugEntry *entry = debug_entry(module, i);
        if (entry->symbol && marks[entry->symbol->index] == IS_UNREAD && is_closed(entry->symbol))
            entry->symbol = NULL;
    }
    // Simplifying makes symbols and references, so it waits until the marks have been used.
    IrSymbolVec affected = {0};
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if (findings && (*each)->is_live && body_of(*each) && apply_findings((*each)->function, marks))
            VEC_PUSH(optimizer->scratch, affected, *each);
    VEC_EACH (IrSymbol *const, each, affected)
        simplify_function(optimizer, (*each)->function);
    return affected.count > 0;
}
