#include "opt/forbidden_calls.h"

#include "opt/references.h"
#include "support/diagnostics.h"

static void report_call(const IrModule *module, const IrForbidden *callee, IrLocation place) {
    // A call in an inlined wrapper is the fault of whoever used the wrapper.
    while (place & IR_INLINED_LOCATION) {
        const IrInlinedLocation *inlined = &module->inlined_locations.items[place & ~IR_INLINED_LOCATION];
        place = inlined->call ? inlined->call : inlined->location;
    }
    if (callee->is_error)
        error_at(module->context, place, "call to '%s' declared with attribute error: %s", callee->name,
                 callee->message);
    else
        warning_at(module->context, WARNING_ATTRIBUTE_WARNING, place,
                   "call to '%s' declared with attribute warning: %s", callee->name, callee->message);
}

static void report_calls_in(const IrFunction *function, const Map *forbidden) {
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTR (value, function, block) {
            const IrInstr *instr = ir_instr(function, value);
            if (instr->op != IR_CALL)
                continue;
            const IrForbidden *callee = map_get(forbidden, pointer_key(ir_callee(function, instr))).pointer;
            if (callee && (!callee->has_other_names || instr->flags & IR_COLD))
                report_call(function->module, callee, function->locations[value]);
        }
    }
}

void report_forbidden_calls(const IrModule *module) {
    Map forbidden = {0};
    VEC_EACH (IrForbidden, callee, module->forbidden)
        if (callee->symbol->is_live)
            map_slot(module->arena, &forbidden, pointer_key(callee->symbol))->pointer = callee;
    if (forbidden.count == 0)
        return;
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live && body_of(*each))
            report_calls_in((*each)->function, &forbidden);
}
