// A function as a whole: its options, its entry, and the blocks that follow its statements.
#include "lower/describe.h"

// All computed gotos lead to one block, which jumps to a landing block in front of each label.
static void emit_dispatch(Lowering *lowering) {
    const Function *tree = lowering->body.tree;
    Block *landings = NEW_UNSET_ARRAY(&lowering->arena, Block, tree->addressed_labels.count);
    uint32_t count = 0;
    VEC_EACH (Label *, label, tree->addressed_labels) {
        IrSymbol *symbol = symbol_for_label(lowering, *label);
        symbol->is_defined = true;
        symbol->function = lowering->builder.function;
        VEC_PUSH(&lowering->builder.function->arena, lowering->builder.function->labels, symbol);
        if (!lowering->body.dispatch.block || !*label_block(lowering, *label))
            continue;
        Block landing = add_pinned_block(lowering);
        ir_block(lowering->builder.function, landing)->label = symbol;
        landings[count++] = landing;
        lowering->builder.block = landing;
        lowering->builder.location = (*label)->location;
        jump_to(lowering, label_block(lowering, *label));
    }
    if (!lowering->body.dispatch.block)
        return;
    Value address = enter_join(lowering, &lowering->body.dispatch, lowering->body.dispatch.values.items[0]);
    if (count)
        ir_terminate(&lowering->builder, IR_INDIRECT_JUMP, address, landings, count);
    else
        end_in_unreachable(lowering);
    become_unreachable(lowering);
}

static void apply_code_attributes(CodeOptions *options, const Attributes *attributes) {
    if (has_attribute(attributes, ATTRIBUTE_NO_STACK_PROTECTOR))
        options->stack_protector = PROTECT_NONE;
    else if (has_attribute(attributes, ATTRIBUTE_STACK_PROTECT) && options->stack_protector != PROTECT_NONE)
        options->stack_protector = PROTECT_ALL;
    options->wrapv |= has_attribute(attributes, ATTRIBUTE_WRAPV);
    options->strict_aliasing &= !has_attribute(attributes, ATTRIBUTE_NO_STRICT_ALIASING);
    if (has_attribute(attributes, ATTRIBUTE_NO_OPTIMIZE)) {
        options->level = 0;
        options->goal = GOAL_SPEED; // As at -O0.
    }
    if (has_attribute(attributes, ATTRIBUTE_NO_CF_CHECK))
        options->cf_protection &= ~CF_PROTECT_BRANCH;
    // A jump would hand on the stack as the caller left it.
    options->sibling_calls &= !has_attribute(attributes, ATTRIBUTE_REALIGNS_STACK);
}

// A frame is aligned afresh, whatever its caller did, if it holds something that needs more than the ABI promises.
static void force_realignment(Lowering *lowering) {
    IrFunction *function = lowering->builder.function;
    IrSlot slot = {.size = 1, .alignment = 2 * lowering->context->target->layout.biggest_alignment};
    Value address = ir_slot_address(function, ir_add_slot(function, slot), 0);
    ir_load(&lowering->builder, IR_I8, address, 0, 0, IR_VOLATILE);
}

static IrFunction *begin_function(Lowering *lowering, const Function *tree, IrSymbol *symbol) {
    lowering->body = (Body){.tree = tree};
    lowering->body.locals = NEW_ARRAY(&lowering->arena, Local, tree->locals.count);
    lowering->body.labels = NEW_ARRAY(&lowering->arena, Block, tree->label_count);
    lowering->body.cleanup_states = NEW_ARRAY(&lowering->arena, CleanupState, tree->cleanup_count);
    IrFunction *function = ir_function_new(lowering->module, symbol, signature_of_definition(lowering, tree));
    apply_code_attributes(&function->options, tree->decl->attributes);
    apply_target_attributes(lowering->context, tree->decl->attributes, &function->options);
    lowering->options = &function->options;
    lowering->optimizes = function->options.level > 0;
    lowering->uses_alias_tags = lowering->optimizes && function->options.strict_aliasing;
    function->end_location = tree->body->end;
    lowering->builder = ir_builder_at_end(function, ENTRY_BLOCK, tree->decl->location);
    lowering->body.dead_block = ir_add_block(function);
    return function;
}

void lower_function(Lowering *lowering, const Function *tree) {
    IrSymbol *symbol = symbol_for(lowering, tree->decl);
    if (!claim_symbol(lowering, tree->decl, symbol))
        return;
    VEC_PUSH(&lowering->context->arena, lowering->functions, tree->decl);
    if (has_attribute(tree->decl->attributes, ATTRIBUTE_VECTOR_PCS))
        error_at(lowering->context, tree->decl->location, "defining an 'aarch64_vector_pcs' function is not supported");
    IrFunction *function = begin_function(lowering, tree, symbol);
    if (lowering->describer)
        describe_function_start(lowering);

    receive_parameters(lowering);
    if (lowering->describer)
        describe_parameters(lowering);
    if (has_attribute(tree->decl->attributes, ATTRIBUTE_REALIGNS_STACK))
        force_realignment(lowering);
    lower_statement(lowering, tree->body);
    lowering->builder.location = function->end_location;
    if (has_attribute(tree->decl->attributes, ATTRIBUTE_NORETURN) && lowering->optimizes)
        end_in_unreachable(lowering);
    lower_return(lowering, NULL);
    emit_dispatch(lowering);
    emit_unwinding_paths(lowering);
    if (ir_block(function, lowering->body.dead_block)->first)
        ir_terminate(&lowering->builder, IR_UNREACHABLE, NO_VALUE, NULL, 0);
    if (lowering->describer)
        describe_function_end(lowering);
}
