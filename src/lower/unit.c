// Connects lowering to the parser, and checks what can be checked only after optimization.
#include "lower/lowering.h"
#include "support/timing.h"

static void on_function(void *data, Function *function) {
    Lowering *lowering = data;
    const char *outer_phase = phase_enter(lowering->context, "lower");
    const char *outer_name = lowering->context->function_name;
    lowering->context->function_name = function->decl->name->text;
    VEC_EACH (Decl *, object, function->statics)
        define_object(lowering, *object);
    lower_function(lowering, function);
    arena_release_all(&lowering->arena);
    lowering->context->function_name = outer_name;
    phase_enter(lowering->context, outer_phase);
}

static void on_object(void *data, Decl *object) {
    define_object(data, object);
}

static void on_alias(void *data, Decl *alias) {
    define_alias(data, alias);
}

static void on_assembly(void *data, const char *text, Location location) {
    Lowering *lowering = data;
    (void)location;
    VEC_PUSH(lowering->module->arena, lowering->module->assembly,
             arena_string(lowering->module->arena, text, strlen(text)));
}

Lowering *lower_unit(Context *context, Preprocessor *preprocessor) {
    Lowering *lowering = NEW(&context->arena, Lowering);
    lowering->arena = (Arena){.heap = &context->heap};
    lowering->context = context;
    lowering->module = ir_module_new(context);
    lowering->pointer_type = lowering->module->pointer_type;
    lowering->size_type = lowering->module->size_type;
    lowering->client = (ParserClient){lowering, on_function, on_object, on_alias, on_assembly};
    lowering->parser = parser_new(context, preprocessor, &lowering->client);
    lowering->types = parser_types(lowering->parser);
    parse_unit(lowering->parser);
    if (error_count(context) == 0)
        finish_symbols(lowering);
    arena_free(&lowering->arena);
    return lowering;
}

IrModule *lowered_module(const Lowering *lowering) {
    return lowering->module;
}

static void report_call(Lowering *lowering, const Decl *callee, IrLocation place) {
    // A call in an inlined wrapper is the fault of whoever used the wrapper.
    while (place & IR_INLINED_LOCATION)
        place = lowering->module->inlined_locations.items[place & ~IR_INLINED_LOCATION].call;
    const char *name = callee->name->text;
    const char *message = callee->attributes->rare->call_message;
    if (has_attribute(callee->attributes, ATTRIBUTE_ERROR))
        error_at(lowering->context, place, "call to '%s' declared with attribute error: %s", name, message);
    else
        warning_at(lowering->context, WARNING_ATTRIBUTE_WARNING, place,
                   "call to '%s' declared with attribute warning: %s", name, message);
}

static void report_calls_in(Lowering *lowering, const IrFunction *function, const Map *forbidden) {
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTR (value, function, block) {
            const IrInstr *instr = ir_instr(function, value);
            if (instr->op != IR_CALL)
                continue;
            const Decl *callee = map_get(forbidden, pointer_key(ir_callee(function, instr))).pointer;
            // Where the symbol has other names too, the flag tells a call by this one.
            if (callee && (!callee->attributes->rare->asm_name || instr->flags & IR_COLD))
                report_call(lowering, callee, function->locations[value]);
        }
    }
}

void report_forbidden_calls(Lowering *lowering) {
    Map forbidden = {0};
    VEC_EACH (Decl *, decl, lowering->named) {
        IrSymbol *symbol = symbol_for(lowering, *decl);
        if ((*decl)->attributes->rare->call_message && symbol->is_live)
            map_slot(&lowering->context->arena, &forbidden, pointer_key(symbol))->pointer = *decl;
    }
    if (forbidden.count == 0)
        return;
    VEC_EACH (IrSymbol *, symbol, lowering->module->definitions) {
        if ((*symbol)->kind == IR_FUNCTION && (*symbol)->is_live && (*symbol)->function)
            report_calls_in(lowering, (*symbol)->function, &forbidden);
    }
}
