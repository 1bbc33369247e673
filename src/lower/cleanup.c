// Leaving scopes: calls for the attribute `cleanup`, the stack space of variable-length arrays, the lifetimes of slots.
//
// Each jump gets its own copy of what it has to undo. Under -fexceptions, all calls in a scope share one more copy,
// which runs while an exception passes.
#include "lower/lowering.h"

static CleanupState *state_of(Lowering *lowering, const Cleanup *cleanup) {
    return &lowering->body.cleanup_states[cleanup->index];
}

static void call_cleanup(Lowering *lowering, const Cleanup *cleanup) {
    Cleanup *current = lowering->body.cleanups;
    lowering->body.cleanups = cleanup->outer;
    lower_effects(lowering, cleanup->call);
    lowering->body.cleanups = current;
}

static void free_array(Lowering *lowering, const Cleanup *cleanup) {
    const CleanupState *state = state_of(lowering, cleanup);
    // What `alloca` gave since then lasts until the function returns.
    if (!state->saved_stack || state->alloca_count != lowering->body.alloca_count)
        return;
    Value stack = ir_load(&lowering->builder, lowering->pointer_type, state->saved_stack, 0, 0, 0);
    ir_build(&lowering->builder, (IrInstr){.op = IR_STACK_RESTORE, .arg = {stack}});
}

static void run_cleanups(Lowering *lowering, const Cleanup *target) {
    const Cleanup *cleanup = lowering->body.cleanups;
    while (cleanup && cleanup != target) {
        // A goto may enter the scope of a variable with a cleanup, so the target's chain need not be part of ours.
        if (target && target->depth > cleanup->depth) {
            target = target->outer;
            continue;
        }
        if (cleanup->call)
            call_cleanup(lowering, cleanup);
        else
            free_array(lowering, cleanup);
        cleanup = cleanup->outer;
    }
}

void undo_scopes(Lowering *lowering, Scope scope) {
    if (!is_reachable(lowering))
        return;
    run_cleanups(lowering, scope.cleanups);
    for (uint32_t i = lowering->body.live_slots.count; i > scope.live_slot_count; i--)
        ir_build(&lowering->builder, (IrInstr){.op = IR_SLOT_END, .arg = {lowering->body.live_slots.items[i - 1]}});
}

void close_scopes(Lowering *lowering, Scope scope) {
    undo_scopes(lowering, scope);
    lowering->body.cleanups = scope.cleanups;
    lowering->body.live_slots.count = scope.live_slot_count;
}

void run_cleanups_for_return(Lowering *lowering) {
    for (const Cleanup *cleanup = lowering->body.cleanups; cleanup; cleanup = cleanup->outer)
        if (cleanup->call)
            call_cleanup(lowering, cleanup);
}

static const Cleanup *innermost_call(const Cleanup *cleanup) {
    while (cleanup && !cleanup->call)
        cleanup = cleanup->outer;
    return cleanup;
}

bool catches_exceptions(const Lowering *lowering) {
    return lowering->context->options.exceptions && innermost_call(lowering->body.cleanups) && is_reachable(lowering);
}

static void unwind_to(Lowering *lowering, const Cleanup *cleanup) {
    CleanupState *state = state_of(lowering, cleanup);
    state->cleanup = cleanup;
    jump_to(lowering, &state->unwinding);
}

void catch_exception(Lowering *lowering) {
    Block next = ir_add_block(lowering->builder.function);
    Block handler = add_pinned_block(lowering);
    ir_terminate(&lowering->builder, IR_CATCH, NO_VALUE, (Block[]){next, handler}, 2);
    lowering->builder.block = handler;
    Value exception = ir_build(&lowering->builder, (IrInstr){.op = IR_LANDING, .type = lowering->pointer_type});
    if (!lowering->body.exception)
        lowering->body.exception = new_temporary_place(lowering, lowering->types->void_pointer).address;
    ir_store(&lowering->builder, lowering->body.exception, 0, exception, 0, 0);
    unwind_to(lowering, innermost_call(lowering->body.cleanups));
    lowering->builder.block = next;
}

static void resume_unwinding(Lowering *lowering) {
    Operand exception = {ir_load(&lowering->builder, lowering->pointer_type, lowering->body.exception, 0, 0, 0),
                         lowering->types->void_pointer};
    call_library(lowering, "_Unwind_Resume", IR_NO_RETURN, lowering->types->basic[TYPE_VOID], &exception, 1);
}

void emit_unwinding_paths(Lowering *lowering) {
    // Outer cleanups have lower indices, so each path is asked for before its turn comes.
    for (uint32_t i = lowering->body.tree->cleanup_count; i-- > 0;) {
        const CleanupState *state = &lowering->body.cleanup_states[i];
        if (!state->unwinding)
            continue;
        enter_block(lowering, state->unwinding);
        call_cleanup(lowering, state->cleanup);
        const Cleanup *outer = innermost_call(state->cleanup->outer);
        if (outer)
            unwind_to(lowering, outer);
        else
            resume_unwinding(lowering);
    }
}
