#include "codegen/private_calls.h"

#include "codegen/call_order.h"
#include "support/bitset.h"
#include "support/context.h"
#include "target/target.h"

static bool may_be_private(const IrSymbol *symbol) {
    if (!is_emitted_function(symbol) || symbol->linkage != IR_INTERNAL || symbol->is_kept || symbol->is_aliased ||
        symbol->is_block_function)
        return false;
    const IrFunction *function = symbol->function;
    const IrSignature *signature = ir_signature(function, function->signature);
    return function->options.level > 0 && !signature->is_variadic && signature->convention == CONVENTION_USUAL;
}

// A call with other arguments than the definition's counts as a use of the address.
static void drop_exposed(const IrFunction *function, Bitset private) {
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTR (value, function, block) {
            const IrInstr *instr = ir_instr(function, value);
            IR_EACH_OPERAND (operand, instr) {
                const IrInstr *global = ir_instr(function, *operand);
                if (global->op != IR_GLOBAL || !bitset_has(private, global->address.base))
                    continue;
                if (instr->op != IR_CALL || operand != instr->list || global->address.offset ||
                    instr->aux != ir_symbol_of(function, global)->function->signature)
                    bitset_remove(private, global->address.base);
            }
        }
    }
}

static uint32_t private_signature(IrModule *module, uint32_t number) {
    IrSignature signature = *module->signatures.items[number];
    signature.convention = CONVENTION_PRIVATE;
    return ir_intern_signature(module, &signature);
}

static void change_convention(IrFunction *function, Bitset private) {
    if (bitset_has(private, function->symbol->index))
        function->signature = private_signature(function->module, function->signature);
    for (Value value = 1; value < function->instr_count; value++) {
        IrInstr *call = ir_instr(function, value);
        const IrSymbol *callee = call->op == IR_CALL ? ir_callee(function, call) : NULL;
        if (callee && bitset_has(private, callee->index))
            call->aux = private_signature(function->module, call->aux);
    }
}

void use_private_convention(IrModule *module) {
    Bitset private = bitset_new(module->arena, module->symbols.count);
    bool has_any = false;
    VEC_EACH (IrSymbol *, symbol, module->definitions)
        has_any |= may_be_private(*symbol) && bitset_insert(private, (*symbol)->index);
    if (!has_any)
        return;
    VEC_EACH (IrStartup, startup, module->startups)
        bitset_remove(private, startup->function->index);
    VEC_EACH (IrSymbol *, symbol, module->definitions) {
        VEC_EACH (IrRelocation, relocation, (*symbol)->data.relocations)
            bitset_remove(private, relocation->symbol->index);
        if (is_emitted_function(*symbol))
            drop_exposed((*symbol)->function, private);
    }
    VEC_EACH (IrSymbol *, symbol, module->definitions)
        if (is_emitted_function(*symbol))
            change_convention((*symbol)->function, private);
}
