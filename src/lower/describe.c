// Functions, blocks and variables as debug entries, and where each variable is kept.
//
// A block is described when it ends, since only then is it known what has become of its variables.
#include "lower/describe.h"

#include "lower/convention.h"
#include "preprocess/preprocessor.h"

void describe_unit_start(Lowering *lowering) {
    Context *context = lowering->context;
    const Options *options = &context->options;
    Describer *describer = lowering->describer = NEW(&context->arena, Describer);
    describer->has_variables = options->debug_level > 1;
    add_debug_entry(lowering, (DebugEntry){0});
    describer->unit = lowering->module->debug_entries.count;
    add_debug_entry(lowering, (DebugEntry){DEBUG_UNIT, .size = options->debug_level, .number = options->standard,
                                           .text = map_path_prefix(&context->arena, &options->debug_prefix_maps,
                                                                   options->working_directory)});
}

static DebugEntryIndex describe_static(Lowering *lowering, Decl *decl) {
    DebugEntry entry = {DEBUG_STATIC, decl->linkage == DECL_EXTERNAL ? DEBUG_IS_EXTERNAL : 0,
                        .location = decl->location};
    entry.flags |= decl->linkage != DECL_EXTERNAL && !decl->is_evaluated ? DEBUG_IS_UNTOUCHED : 0;
    entry.name = decl->name;
    entry.symbol = symbol_for(lowering, decl);
    if (lowering->describer->has_variables)
        entry.type = describe_type(lowering, decl->type);
    return add_debug_entry(lowering, entry);
}

static void describe_macros(Lowering *lowering, Preprocessor *preprocessor) {
    static const uint8_t kinds[] = {[MACRO_DEFINED] = DEBUG_DEFINE,
                                    [MACRO_UNDEFINED] = DEBUG_UNDEFINE,
                                    [MACRO_FILE_ENTERED] = DEBUG_ENTER_FILE,
                                    [MACRO_FILE_LEFT] = DEBUG_LEAVE_FILE};
    MacroEventVec events = preprocessor_macro_events(preprocessor);
    DebugEntryIndex next = 0;
    for (uint32_t i = events.count; i-- > 0;) {
        const MacroEvent *event = &events.items[i];
        next = add_debug_entry(
            lowering, (DebugEntry){kinds[event->kind], .location = event->location, .next = next, .text = event->text});
    }
    entry_at(lowering, lowering->describer->unit)->type = next;
}

void describe_unit_end(Lowering *lowering, Preprocessor *preprocessor) {
    Context *context = lowering->context;
    Describer *describer = lowering->describer;
    DebugEntryIndex next = 0;
    for (uint32_t i = lowering->named.count; i-- > 0;) {
        Decl *decl = lowering->named.items[i];
        bool is_wanted = describer->has_variables || (decl->linkage == DECL_EXTERNAL && decl->is_defined);
        if (decl->kind != DECL_STATIC || !decl->name || decl->linkage == DECL_NO_LINKAGE || !is_wanted)
            continue;
        DebugEntryIndex variable = describe_static(lowering, decl);
        entry_at(lowering, variable)->next = next;
        next = variable;
    }
    entry_at(lowering, describer->unit)->child = next;
    // Only now, as preprocessed text may have named its source.
    entry_at(lowering, describer->unit)->name = intern_string(
        context, map_path_prefix(&context->arena, &context->options.debug_prefix_maps, context->options.input_name));
    describe_members(lowering);
    describe_macros(lowering, preprocessor);
}

void describe_mentioned_type(Lowering *lowering, Type *type) {
    while (is_pointer(type) && !type->typedef_name)
        type = type->base;
    if (type->is_variably_modified || !(type->typedef_name || is_record(type) || type->kind == TYPE_ENUM))
        return;
    DebugEntryIndex entry = describe_type(lowering, type->unqualified);
    entry_at(lowering, entry)->flags |= DEBUG_IS_WANTED;
}

// ---- Scopes ----

static IrDebug *tables(const Lowering *lowering) {
    return lowering->builder.function->debug;
}

static void add_to_scope(Lowering *lowering, DebugEntryIndex child) {
    Describer *describer = lowering->describer;
    DebugEntryIndex *last = &describer->last_children.items[describer->scope];
    DebugEntryIndex parent = tables(lowering)->scopes.items[describer->scope].entry;
    *(*last ? &entry_at(lowering, *last)->next : &entry_at(lowering, parent)->child) = child;
    *last = child;
}

// Marks the instructions that were made in the current scope, and goes on in another.
static void switch_scope(Lowering *lowering, uint32_t scope) {
    Describer *describer = lowering->describer;
    IrFunction *function = lowering->builder.function;
    IrLocation plain = NO_LOCATION;
    IrLocation placed = NO_LOCATION;
    for (Value value = describer->first_unplaced; describer->scope && value < function->instr_count; value++) {
        if (!function->locations[value])
            continue;
        if (function->locations[value] != plain) {
            plain = function->locations[value];
            placed = debug_location_at(lowering->module, plain, (DebugPoint){.scope = describer->scope});
        }
        function->locations[value] = placed;
    }
    describer->first_unplaced = function->instr_count;
    describer->scope = scope;
}

static DebugValue load_from(Lowering *lowering, IrType type, Value address) {
    DebugValue tracked = debug_track(lowering->builder.function, address);
    return debug_add_value(tables(lowering), (DebugRecord){IR_LOAD, type, .arg = {tracked}});
}

static void add_variable(Lowering *lowering, DebugEntryIndex entry, DebugValue value, bool is_in_memory) {
    IrDebug *debug = tables(lowering);
    add_to_scope(lowering, entry);
    VEC_PUSH(&debug->arena, debug->variables, (DebugVariable){entry, lowering->describer->scope, value, is_in_memory});
}

static DebugValue tracked_size(Lowering *lowering, const Type *type) {
    if (!type->has_variable_size)
        return debug_add_value(tables(lowering), (DebugRecord){IR_CONST, lowering->size_type, .bits = {type->size, 0}});
    const Local *local = type->size_variable ? &lowering->body.locals[type->size_variable->index] : NULL;
    return local && local->kind != LOCAL_UNSEEN ? load_from(lowering, lowering->size_type, local->value) : 0;
}

DebugEntryIndex describe_length(Lowering *lowering, const Type *array) {
    DebugRecord quotient = {.op = IR_SDIV, .type = lowering->size_type};
    quotient.arg[0] = tracked_size(lowering, array);
    quotient.arg[1] = tracked_size(lowering, array->base);
    DebugEntryIndex type = describe_type(lowering, lowering->types->size);
    DebugEntryIndex length =
        add_debug_entry(lowering, (DebugEntry){DEBUG_LOCAL, .type = type, .size = lowering->types->size->size});
    add_variable(lowering, length, debug_add_value(tables(lowering), quotient), false);
    return length;
}

static void describe_local(Lowering *lowering, const Decl *decl) {
    const Local *local = &lowering->body.locals[decl->index];
    DebugEntry entry = {decl->is_parameter ? DEBUG_PARAMETER : DEBUG_LOCAL, .location = decl->location,
                        .name = decl->name, .size = decl->type->size};
    lowering->describer->knows_lengths = true;
    entry.type = describe_type(lowering, decl->type);
    lowering->describer->knows_lengths = false;
    DebugValue value = 0;
    if (decl->is_parameter && lowering->describer->arrivals[decl->index])
        value = lowering->describer->arrivals[decl->index];
    else if (local->kind == LOCAL_INDIRECT)
        value = load_from(lowering, lowering->pointer_type, local->value);
    else if (local->kind != LOCAL_UNSEEN)
        value = debug_track(lowering->builder.function, local->value);
    add_variable(lowering, add_debug_entry(lowering, entry), value, local->kind != LOCAL_BOUND);
}

// A type stands among the children of one scope at most, though a prototype may have declared it for its function.
static void describe_local_type(Lowering *lowering, Type *type) {
    if (type->is_variably_modified)
        return;
    DebugEntryIndex entry = describe_type(lowering, type->unqualified);
    if (entry_at(lowering, entry)->flags & DEBUG_IS_LOCAL)
        return;
    entry_at(lowering, entry)->flags |= DEBUG_IS_LOCAL;
    add_to_scope(lowering, entry);
}

static void describe_declarations(Lowering *lowering, const Stmt *block) {
    if (!block->declarations)
        return;
    const Declared *first = &lowering->body.tree->declarations.items[block->declarations - 1];
    for (const Declared *each = first; each->decl || each->tagged; each++) {
        Decl *decl = each->decl;
        if (!decl)
            describe_local_type(lowering, each->tagged);
        else if (decl->kind == DECL_TYPEDEF || decl->kind == DECL_ENUMERATOR)
            describe_local_type(lowering, decl->type);
        else if (decl->kind == DECL_LOCAL && !decl->is_parameter)
            describe_local(lowering, decl);
        else if (decl->kind == DECL_STATIC && decl->index)
            add_to_scope(lowering, describe_static(lowering, decl));
    }
}

static bool is_own_scope(const Lowering *lowering, const Stmt *block) {
    return block->declarations && block != lowering->body.tree->body;
}

void describe_block_start(Lowering *lowering, const Stmt *block) {
    Describer *describer = lowering->describer;
    IrDebug *debug = tables(lowering);
    if (!is_own_scope(lowering, block))
        return;
    DebugEntryIndex entry = add_debug_entry(lowering, (DebugEntry){.kind = DEBUG_BLOCK});
    VEC_PUSH(&debug->arena, debug->scopes, (DebugScope){entry, describer->scope, NO_LOCATION});
    VEC_PUSH(&lowering->context->arena, describer->last_children, 0);
    add_to_scope(lowering, entry);
    switch_scope(lowering, debug->scopes.count - 1);
}

void describe_block_end(Lowering *lowering, const Stmt *block) {
    if (!is_own_scope(lowering, block))
        return;
    describe_declarations(lowering, block);
    switch_scope(lowering, tables(lowering)->scopes.items[lowering->describer->scope].parent);
}

void describe_function_start(Lowering *lowering) {
    Describer *describer = lowering->describer;
    const Function *tree = lowering->body.tree;
    const Decl *decl = tree->decl;
    DebugEntry entry = {DEBUG_FUNCTION, .location = decl->location, .name = decl->name};
    entry.flags = (decl->linkage == DECL_EXTERNAL ? DEBUG_IS_EXTERNAL : 0) | (decl->is_inline ? DEBUG_IS_INLINE : 0) |
                  (has_attribute(decl->attributes, ATTRIBUTE_NORETURN) ? DEBUG_NEVER_RETURNS : 0);
    DebugEntryIndex index = add_debug_entry(lowering, entry);
    if (describer->has_variables)
        describe_signature(lowering, index, tree->type);
    debug_describe_function(lowering->builder.function, index);
    describer->last_children.count = 0;
    VEC_PUSH(&lowering->context->arena, describer->last_children, 0);
    describer->scope = 0;
}

// A parameter as it arrives, described like a promoted slot. An old-style one may arrive as another type.
static DebugValue describe_pieces(Lowering *lowering, uint32_t index, Value first) {
    const Function *tree = lowering->body.tree;
    const AbiPassing *passing = &lowering->body.convention->arguments[index];
    DebugValue parts = 0;
    if (passing->kind != ABI_IN_PIECES ||
        tree->locals.items[index]->type->size != tree->type->signature.parameters[index]->size)
        return 0;
    for (uint32_t i = 0; i < passing->piece_count; i++, first = ir_instr(lowering->builder.function, first)->next) {
        DebugValue piece = debug_track(lowering->builder.function, first);
        parts = debug_add_value(tables(lowering),
                                (DebugRecord){DEBUG_PART, lowering->pointer_type, passing->pieces[i].size,
                                              .arg = {piece, parts}, .offset = passing->pieces[i].offset});
    }
    return parts;
}

// Until a parameter has been stored, its slot holds rubbish. At -O0, debuggers know to step past that.
void describe_parameters(Lowering *lowering) {
    const Convention *convention = lowering->body.convention;
    IrFunction *function = lowering->builder.function;
    IrDebug *debug = function->debug;
    DebugValue *keys = lowering->describer->arrivals = NEW_ARRAY(&lowering->arena, DebugValue, convention->count);
    if (!lowering->optimizes || !lowering->describer->has_variables)
        return;
    uint32_t root = debug->bindings.count;
    Value piece = ir_block(function, ENTRY_BLOCK)->first;
    while (piece && (ir_op(function, piece) != IR_PARAM || piece == lowering->body.result_address))
        piece = ir_instr(function, piece)->next;
    VEC_PUSH(&debug->arena, debug->bindings, (DebugBinding){0});
    for (uint32_t i = 0; i < convention->count; i++) {
        const Local *local = &lowering->body.locals[i];
        if ((local->kind == LOCAL_PRIVATE || local->kind == LOCAL_IN_MEMORY) &&
            ir_op(function, local->value) == IR_SLOT) {
            DebugValue slot = debug_track(function, local->value);
            keys[i] = debug_add_value(debug, (DebugRecord){DEBUG_VARYING, lowering->pointer_type, .arg = {slot}});
            DebugBinding binding = {keys[i], describe_pieces(lowering, i, piece), debug->bindings.count - 1};
            VEC_PUSH(&debug->arena, debug->bindings, binding);
        }
        for (uint32_t passed = 0; passed < convention->arguments[i].piece_count; passed++)
            piece = ir_instr(function, piece)->next;
    }
    if (debug->bindings.count == root + 1)
        return;
    DebugPoint point = {.state = debug_add_state(debug, debug->bindings.count - 1, 0)};
    IrLocation heading = debug_location_at(lowering->module, lowering->body.tree->decl->location, point);
    IR_EACH_INSTR (value, function, ENTRY_BLOCK)
        function->locations[value] = heading;
}

void describe_function_end(Lowering *lowering) {
    const Function *tree = lowering->body.tree;
    for (uint32_t i = 0; lowering->describer->has_variables && i < tree->type->signature.parameter_count; i++)
        if (tree->locals.items[i]->name)
            describe_local(lowering, tree->locals.items[i]);
    describe_declarations(lowering, tree->body);
}
