// The entries for functions, and for the blocks, inlined calls, variables and calls in them.
//
// A function's own code gets an entry that stands by itself. Its inlined copies refer to an abstract one instead, which
// has the names and types but no places.
#include "object/dwarf/state.h"
#include "support/names.h"

static bool is_type(const DebugEntry *entry) {
    return debug_is_type(entry->kind);
}

// ---- Static variables ----

static void start_expression(DebugInfo *debug, unsigned op) {
    encode_place(debug, NULL, (PlaceExpression){0, 0});
    put_integer(&debug->expression, op, 1);
}

// One that was optimized away still has its first value, if nothing ever wrote it.
static void add_first_value(Die *die, const DebugEntry *variable) {
    enum { LARGEST_VALUE = UINT8_MAX };
    const IrSymbol *symbol = variable->symbol;
    if (!symbol->is_defined || !symbol->size || symbol->size > LARGEST_VALUE || symbol->data.relocations.count ||
        (!symbol->is_constant && !(variable->flags & DEBUG_IS_UNTOUCHED)))
        return;
    Chunk *out = add_attribute(die, DW_AT_const_value, DW_FORM_block1);
    put_integer(out, symbol->size, 1);
    size_t start = out->bytes.size;
    buffer_add_repeated(&out->bytes, 0, symbol->size);
    VEC_EACH (const IrChunk, chunk, symbol->data.chunks)
        memcpy(out->bytes.bytes + start + chunk->offset, chunk->bytes, chunk->size);
}

// Where no relocation gives a thread-local variable's offset, a debugger looks up the symbol of an external one.
static void add_static_place(Die *die, const DebugEntry *variable) {
    DebugInfo *debug = die->debug;
    const IrSymbol *symbol = variable->symbol;
    bool is_looked_up = symbol->tls_model && !debug->writer->format->thread_offset;
    add_flag(die, DW_AT_external, variable->flags & DEBUG_IS_EXTERNAL || is_looked_up);
    if (symbol->name != variable->name && (is_looked_up || !symbol->is_defined))
        add_text(die, DW_AT_linkage_name, symbol->name->text);
    if (is_looked_up)
        return;
    if (!object_defines_or_shares(debug->writer, symbol)) {
        add_flag(die, DW_AT_declaration, !symbol->is_defined && variable->flags & DEBUG_IS_EXTERNAL);
        add_first_value(die, variable);
        return;
    }
    start_expression(debug, symbol->tls_model ? DW_OP_const4u : DW_OP_addr);
    put_symbol(debug, &debug->expression, symbol->tls_model ? FIX_THREAD_OFFSET : FIX_ADDRESS, symbol, 0);
    if (symbol->tls_model)
        put_integer(&debug->expression, debug->version >= 5 ? DW_OP_form_tls_address : DW_OP_GNU_push_tls_address, 1);
    add_expression(die, DW_AT_location);
}

void write_static_variable(DebugInfo *debug, const DebugEntry *variable) {
    Die die;
    begin_die(debug, &die, DW_TAG_variable, false);
    add_declaration(&die, variable);
    add_reference(&die, DW_AT_type, variable->type);
    if (variable->symbol)
        add_static_place(&die, variable);
    end_die(&die);
}

// ---- What abstract and concrete functions share ----

static unsigned variable_tag(const DebugEntry *variable) {
    return variable->kind == DEBUG_PARAMETER ? DW_TAG_formal_parameter : DW_TAG_variable;
}

static void add_signature(Die *die, const DebugEntry *function) {
    add_declaration(die, function);
    add_reference(die, DW_AT_type, function->type);
    add_flag(die, DW_AT_external, function->flags & DEBUG_IS_EXTERNAL);
    add_flag(die, DW_AT_prototyped, function->flags & DEBUG_HAS_PROTOTYPE);
    add_flag(die, DW_AT_noreturn, function->flags & DEBUG_NEVER_RETURNS);
}

// The children that have no place in the frame or in registers.
static void write_other_children(DebugInfo *debug, const DebugEntry *scope) {
    if (scope->flags & DEBUG_IS_VARIADIC) {
        Die die;
        begin_die(debug, &die, DW_TAG_unspecified_parameters, false);
        end_die(&die);
    }
    for (DebugEntryIndex child = scope->child; child; child = entry_of(debug, child)->next) {
        if (is_type(entry_of(debug, child)))
            write_type(debug, child);
        else if (entry_of(debug, child)->kind == DEBUG_STATIC)
            write_static_variable(debug, entry_of(debug, child));
    }
}

// ---- Abstract functions ----

static void write_abstract_variable(DebugInfo *debug, DebugEntryIndex index) {
    const DebugEntry *variable = entry_of(debug, index);
    Die die;
    write_varying_type(debug, variable->type, true);
    begin_die(debug, &die, variable_tag(variable), false);
    add_declaration(&die, variable);
    add_reference(&die, DW_AT_type, variable->type);
    note_offset(debug, index, end_die(&die));
}

static void write_abstract_scope(DebugInfo *debug, DebugEntryIndex index) {
    const DebugEntry *scope = entry_of(debug, index);
    bool has_children = scope->child || scope->flags & DEBUG_IS_VARIADIC;
    Die die;
    begin_die(debug, &die, scope->kind == DEBUG_BLOCK ? DW_TAG_lexical_block : DW_TAG_subprogram, has_children);
    if (scope->kind == DEBUG_FUNCTION) {
        add_signature(&die, scope);
        add_number(&die, DW_AT_inline, scope->flags & DEBUG_IS_INLINE ? DW_INL_declared_inlined : DW_INL_inlined);
    }
    note_offset(debug, index, end_die(&die));
    for (DebugEntryIndex child = scope->child; child; child = entry_of(debug, child)->next) {
        const DebugEntry *entry = entry_of(debug, child);
        if (entry->kind == DEBUG_BLOCK)
            write_abstract_scope(debug, child);
        else if ((entry->kind == DEBUG_PARAMETER || entry->kind == DEBUG_LOCAL) && entry->name)
            write_abstract_variable(debug, child);
    }
    write_other_children(debug, scope);
    if (has_children)
        end_children(debug);
}

void write_abstract_function(DebugInfo *debug, DebugEntryIndex function) {
    if (!offset_of_entry(debug, function))
        write_abstract_scope(debug, function);
}

// ---- Functions with code ----

// A nameless local is an array's length, to which the type that comes next refers.
static void write_variable(DebugInfo *debug, const FunctionDebug *function, uint32_t index, bool is_inlined) {
    DebugEntryIndex entry = function->tables->variables.items[index].entry;
    const DebugEntry *variable = entry_of(debug, entry);
    bool has_origin = is_inlined && variable->name;
    Die die;
    write_varying_type(debug, variable->type, false);
    begin_die(debug, &die, variable_tag(variable), false);
    if (has_origin)
        add_reference(&die, DW_AT_abstract_origin, entry);
    else
        add_declaration(&die, variable);
    if (!has_origin || entry_of(debug, variable->type)->flags & DEBUG_IS_VARIABLY_MODIFIED)
        add_reference(&die, DW_AT_type, variable->type);
    add_flag(&die, DW_AT_artificial, !variable->name);
    add_places(&die, function, &function->variables[index]);
    uint32_t offset = end_die(&die);
    if (!variable->name)
        note_offset(debug, entry, offset);
}

// Version 5 took these over from GNU's extension to version 4, under other numbers.
typedef struct {
    uint16_t site, parameter, return_address, origin, target, tail_call, value, all_calls;
} CallNames;

static const CallNames *call_names(const DebugInfo *debug) {
    static const CallNames standard = {DW_TAG_call_site,  DW_TAG_call_site_parameter, DW_AT_call_return_pc,
                                       DW_AT_call_origin, DW_AT_call_target,          DW_AT_call_tail_call,
                                       DW_AT_call_value,  DW_AT_call_all_calls};
    static const CallNames gnu = {DW_TAG_GNU_call_site,      DW_TAG_GNU_call_site_parameter, DW_AT_low_pc,
                                  DW_AT_abstract_origin,     DW_AT_GNU_call_site_target,     DW_AT_GNU_tail_call,
                                  DW_AT_GNU_call_site_value, DW_AT_GNU_all_call_sites};
    return debug->version >= 5 ? &standard : &gnu;
}

static void write_argument(DebugInfo *debug, const FunctionDebug *function, const PassedValue *argument) {
    Die die;
    begin_die(debug, &die, call_names(debug)->parameter, false);
    start_expression(debug, DW_OP_reg0 + argument->dwarf_reg);
    add_expression(&die, DW_AT_location);
    encode_place(debug, function, argument->value);
    add_expression(&die, call_names(debug)->value);
    end_die(&die);
}

static void write_call(DebugInfo *debug, const FunctionDebug *function, const CallDescription *call) {
    const CallNames *names = call_names(debug);
    Die die;
    begin_die(debug, &die, names->site, call->arguments.count);
    put_code_address(debug, add_attribute(&die, names->return_address, DW_FORM_addr),
                     (CodePoint){call->return_address, 0});
    add_flag(&die, names->tail_call, call->is_tail_call);
    if (call->callee) {
        add_callee_reference(&die, names->origin, call->callee);
    } else if (call->target.count) {
        encode_place(debug, function, call->target);
        add_expression(&die, names->target);
    }
    end_die(&die);
    VEC_EACH (const PassedValue, argument, call->arguments)
        write_argument(debug, function, argument);
    if (call->arguments.count)
        end_children(debug);
}

static void write_inner_scope(DebugInfo *debug, const FunctionDebug *function, uint32_t index, bool is_inlined);

static bool has_contents(const DebugInfo *debug, const FunctionDebug *function, uint32_t index, bool is_inlined) {
    const ScopeCode *code = &function->scopes[index];
    const DebugEntry *entry = entry_of(debug, function->tables->scopes.items[index].entry);
    if (code->first_variable || code->first_child || (index == 0 && function->calls.count))
        return true;
    for (DebugEntryIndex child = entry->child; child && !is_inlined; child = entry_of(debug, child)->next)
        if (entry_of(debug, child)->kind == DEBUG_STATIC ||
            (is_type(entry_of(debug, child)) && !offset_of_entry(debug, child)))
            return true;
    return !is_inlined && entry->flags & DEBUG_IS_VARIADIC;
}

static void write_contents(DebugInfo *debug, const FunctionDebug *function, uint32_t index, bool is_inlined) {
    const ScopeCode *code = &function->scopes[index];
    for (uint32_t each = code->first_variable; each; each = function->variables[each - 1].next)
        write_variable(debug, function, each - 1, is_inlined);
    if (!is_inlined)
        write_other_children(debug, entry_of(debug, function->tables->scopes.items[index].entry));
    for (uint32_t each = code->first_child; each; each = function->scopes[each - 1].next)
        write_inner_scope(debug, function, each - 1, is_inlined);
    for (uint32_t i = 0; index == 0 && i < function->calls.count; i++)
        write_call(debug, function, &function->calls.items[i]);
    end_children(debug);
}

static void add_inlined_call(Die *die, const FunctionDebug *function, uint32_t index) {
    DebugInfo *debug = die->debug;
    const DebugScope *scope = &function->tables->scopes.items[index];
    const CodeRangeVec *ranges = &function->scopes[index].ranges;
    SourcePosition call = source_position(debug->writer->context, scope->call);
    if (ranges->count > 1)
        put_code_address(debug, add_attribute(die, DW_AT_entry_pc, DW_FORM_addr), ranges->items[0].from);
    if (!call.path)
        return;
    const DebugEntry *caller = entry_of(debug, function->tables->scopes.items[scope->parent].entry);
    add_number(die, DW_AT_call_file, file_number(debug, call.path, caller));
    add_number(die, DW_AT_call_line, call.line);
    add_number(die, DW_AT_call_column, call.column);
}

static void write_inner_scope(DebugInfo *debug, const FunctionDebug *function, uint32_t index, bool is_inlined) {
    DebugEntryIndex entry = function->tables->scopes.items[index].entry;
    const CodeRangeVec *ranges = &function->scopes[index].ranges;
    bool is_call = entry_of(debug, entry)->kind == DEBUG_FUNCTION;
    is_inlined |= is_call;
    bool has_children = has_contents(debug, function, index, is_inlined);
    Die die;
    begin_die(debug, &die, is_call ? DW_TAG_inlined_subroutine : DW_TAG_lexical_block, has_children);
    if (is_inlined)
        add_reference(&die, DW_AT_abstract_origin, entry);
    add_code_ranges(&die, ranges->items, ranges->count);
    if (is_call)
        add_inlined_call(&die, function, index);
    end_die(&die);
    if (has_children)
        write_contents(debug, function, index, is_inlined);
}

void write_function_entry(DebugInfo *debug, const FunctionDebug *function) {
    const IrSymbol *symbol = debug->writer->function;
    const DebugEntry *entry = entry_of(debug, function->tables->scopes.items[0].entry);
    bool has_children = has_contents(debug, function, 0, false);
    Die die;
    begin_die(debug, &die, DW_TAG_subprogram, has_children);
    add_signature(&die, entry);
    add_code_ranges(&die, &(CodeRange){{LABEL_START, 0}, {LABEL_END, 0}}, 1);
    start_expression(debug, DW_OP_call_frame_cfa);
    add_expression(&die, DW_AT_frame_base);
    add_flag(&die, call_names(debug)->all_calls, function->has_all_calls);
    map_slot(debug->arena, &debug->unit->callee_offsets, symbol->index)->number = end_die(&die);
    if (has_children)
        write_contents(debug, function, 0, false);
}
