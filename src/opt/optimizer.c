#include "opt/optimizer.h"

#include "support/buffer.h"
#include "support/observer.h"

static void forget_analyses(Optimizer *optimizer) {
    optimizer->order.count = 0;
    optimizer->dominators = NULL;
    optimizer->loops = NULL;
    optimizer->frequencies = NULL;
}

static void forget_if_stale(Optimizer *optimizer) {
    if (optimizer->analysed_version != optimizer->function->graph_version)
        forget_analyses(optimizer);
    optimizer->analysed_version = optimizer->function->graph_version;
}

void opt_drop_analyses(Optimizer *optimizer, bool even_if_fresh) {
    if (even_if_fresh)
        forget_analyses(optimizer);
    forget_if_stale(optimizer);
    if (!optimizer->order.count)
        arena_release_all(&optimizer->analyses);
}

IrOrder opt_order(Optimizer *optimizer) {
    forget_if_stale(optimizer);
    if (!optimizer->order.count)
        optimizer->order = ir_order(optimizer->function, &optimizer->analyses);
    return optimizer->order;
}

const IrDominators *opt_dominators(Optimizer *optimizer) {
    IrOrder order = opt_order(optimizer);
    if (!optimizer->dominators) {
        IrDominators tree = ir_dominators_in_order(optimizer->function, order, &optimizer->analyses);
        optimizer->dominators = arena_copy(&optimizer->analyses, &tree, sizeof tree);
    }
    return optimizer->dominators;
}

const IrLoops *opt_loops(Optimizer *optimizer) {
    const IrDominators *tree = opt_dominators(optimizer);
    if (!optimizer->loops) {
        IrLoops nest = ir_loops(optimizer->function, tree, &optimizer->analyses);
        optimizer->loops = arena_copy(&optimizer->analyses, &nest, sizeof nest);
    }
    return optimizer->loops;
}

const float *opt_frequencies(Optimizer *optimizer) {
    const IrLoops *nest = opt_loops(optimizer);
    if (!optimizer->frequencies)
        optimizer->frequencies = ir_estimate_frequencies(optimizer->function, nest, &optimizer->analyses);
    return optimizer->frequencies;
}

SymbolFacts *opt_facts(Optimizer *optimizer, const IrSymbol *symbol) {
    while (optimizer->facts.count <= symbol->index) {
        VEC_RESERVE(optimizer->module->arena, optimizer->facts, optimizer->module->symbols.count);
        optimizer->facts.items[optimizer->facts.count++] = (SymbolFacts){0};
    }
    return &optimizer->facts.items[symbol->index];
}

bool opt_may_transform(Optimizer *optimizer) {
    if (optimizer->transformations == optimizer->context->options.bisect_limit)
        return false;
    optimizer->transformations++;
    return true;
}

// An instruction that the optimizer made may have no location; one of those after it will do.
static SourcePosition position_of(Optimizer *optimizer, Value value) {
    const IrFunction *function = optimizer->function;
    while (value && !function->locations[value])
        value = ir_instr(function, value)->next;
    IrLocation location = value ? function->locations[value] : function->symbol->location;
    return source_position(optimizer->context, ir_source_location(optimizer->module, location));
}

uint32_t opt_line_of(Optimizer *optimizer, Value value) {
    return position_of(optimizer, value).line;
}

PRINTF_LIKE(5, 0)
static void write_remark(Context *context, const IrFunction *function, RemarkKind kind, SourcePosition position,
                         const char *format, va_list arguments) {
    kind = kind >= REMARK_VECTORIZED ? kind >> REMARK_VECTOR_SHIFT : kind;
    const char *label = kind == REMARK_OPTIMIZED ? "optimized" : kind == REMARK_MISSED ? "missed" : "note";
    Buffer text = {.heap = &context->heap};
    if (!context->observer)
        buffer_format(&text, "%s:%u:%u: %s: ", position.path ? position.path : context->options.input_name,
                      position.line, position.column, label);
    buffer_vformat(&text, format, arguments);
    if (context->observer) {
        context->observer->remark(context->observer, function, kind, position, buffer_string(&text));
    } else {
        buffer_add_byte(&text, '\n');
        context_write(context, OUTPUT_REMARKS, text.bytes, text.size);
    }
    buffer_free(&text);
}

void opt_remark(Optimizer *optimizer, RemarkKind kind, Value at, const char *format, ...) {
    if (!opt_wants_remarks(optimizer, kind))
        return;
    va_list arguments;
    va_start(arguments, format);
    write_remark(optimizer->context, optimizer->function, kind, position_of(optimizer, at), format, arguments);
    va_end(arguments);
}

void opt_remark_on(Optimizer *optimizer, const IrSymbol *symbol, const char *format, ...) {
    if (!opt_wants_remarks(optimizer, REMARK_OPTIMIZED))
        return;
    va_list arguments;
    va_start(arguments, format);
    write_remark(optimizer->context, NULL, REMARK_OPTIMIZED, source_position(optimizer->context, symbol->location),
                 format, arguments);
    va_end(arguments);
}
