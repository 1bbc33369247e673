// Makes calls through pointers direct. From the callee's value, a search goes backward through phis, parameters,
// results and memory to the addresses that it may hold. If it has seen every way in and found one function, the call is
// to that. If it has found one function but others may come from where it cannot see, the call becomes
//
//     p == f ? f(...) : p(...)
//
// which costs a comparison and lets f be inlined. For that a guess will do: a member of a structure is taken to hold
// what is stored in members of that name anywhere, or else what initializers have at that offset.
#include "opt/constant_data.h"
#include "opt/passes.h"
#include "opt/pipeline.h"
#include "opt/references.h"
#include "opt/summary.h"
#include "support/names.h"

// A search gives up past these, which keeps the pass linear.
enum { MOST_ADDRESSES = 4, MOST_VISITS = 48, MOST_STEPS = 256, DEEPEST_POINTER = 2 };

#define GUESS_PROBABILITY 0.9f

typedef struct {
    IrFunction *function;
    Value value;
} Use;

typedef struct {
    IrSymbol *symbol;
    int64_t offset;
} Address;

// Lists of these hang off the maps of the index. A use with no function is an initializer, which holds `initial`.
typedef struct Writer {
    Use use;
    IrSymbol *initial;
    struct Writer *next;
} Writer;

typedef struct {
    Optimizer *optimizer;
    Bitset is_addressed;
    Map calls, stores_to_object; // By symbol.
    Map stores_to_member;        // By alias tag.
    Map initializers;            // By offset.
    Map addressed_functions;     // By signature.
} Index;

typedef struct {
    const Index *index;
    const Use *call; // If set, only functions that this could call count.
    uint32_t *steps; // Shared with the searches that it starts.
    unsigned depth;
    Address found[MOST_ADDRESSES];
    Use visited[MOST_VISITS];
    uint32_t found_count, visit_count;
    bool is_open;  // The value may also be something that was not found.
    bool has_lost; // There was too much to find.
} Search;

static void add_writer(Index *index, Map *map, uint64_t key, Writer writer) {
    MapValue *first = map_slot(index->optimizer->scratch, map, key);
    writer.next = first->pointer;
    first->pointer = arena_copy(index->optimizer->scratch, &writer, sizeof writer);
}

#define EACH_WRITER(writer, map, key) \
    for (const Writer *writer = map_get(map, key).pointer; writer; writer = writer->next)

static bool names_member(AliasTag tag) {
    return tag >> ALIAS_CLASS_BITS;
}

static void index_store(Index *index, Use store) {
    const IrInstr *instr = ir_instr(store.function, store.value);
    const IrInstr *address = ir_instr(store.function, instr->arg[0]);
    const IrInstr *stored = ir_instr(store.function, instr->arg[1]);
    if (address->op == IR_GLOBAL)
        add_writer(index, &index->stores_to_object, address->address.base, (Writer){.use = store});
    else if (ir_is_pointer(stored->type) && names_member(instr->aux) && stored->op != IR_CONST)
        add_writer(index, &index->stores_to_member, instr->aux, (Writer){.use = store});
}

static void index_definition(Index *index, IrSymbol *symbol) {
    VEC_EACH (const IrRelocation, relocation, symbol->data.relocations)
        if (relocation->symbol->kind == IR_FUNCTION)
            add_writer(index, &index->initializers, relocation->offset, (Writer){.initial = relocation->symbol});
    IrFunction *function = body_of(symbol);
    if (function && bitset_has(index->is_addressed, symbol->index))
        add_writer(index, &index->addressed_functions, function->signature, (Writer){.initial = symbol});
    for (Value value = 1; function && value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        const IrSymbol *callee = instr->op == IR_CALL ? ir_callee(function, instr) : NULL;
        if (callee && body_of(callee))
            add_writer(index, &index->calls, callee->index, (Writer){.use = {function, value}});
        else if (instr->op == IR_STORE)
            index_store(index, (Use){function, value});
    }
}

// To call a function of another type is undefined, but programs do it, so such a one only leaves the search open.
static void add_address(Search *search, Address address) {
    const Use *call = search->call;
    const IrFunction *body = body_of(address.symbol);
    if (call && (address.symbol->kind != IR_FUNCTION || address.offset ||
                 (body && !call_fits_callee(call->function, ir_instr(call->function, call->value), body)))) {
        search->is_open = true;
        return;
    }
    for (uint32_t i = 0; i < search->found_count; i++)
        if (search->found[i].symbol == address.symbol && search->found[i].offset == address.offset)
            return;
    search->has_lost |= search->found_count == (call ? 1 : MOST_ADDRESSES);
    if (!search->has_lost)
        search->found[search->found_count++] = address;
}

static bool may_go_on(Search *search) {
    search->has_lost |= ++*search->steps > MOST_STEPS;
    return !search->has_lost;
}

static void trace(Search *search, IrFunction *function, Value value);

static void trace_parameter(Search *search, const IrFunction *function, uint32_t number) {
    const IrSymbol *symbol = function->symbol;
    search->is_open |= !is_closed(symbol) || bitset_has(search->index->is_addressed, symbol->index) ||
                       (ir_signature(function, function->signature)->params[number].flags & IR_BY_MEMORY);
    EACH_WRITER (site, &search->index->calls, symbol->index) {
        const IrInstr *call = ir_instr(site->use.function, site->use.value);
        if (!may_go_on(search))
            return;
        if (call_fits_callee(site->use.function, call, function))
            trace(search, site->use.function, call->list[1 + number]);
        else
            search->is_open = true;
    }
}

static void trace_result(Search *search, const IrFunction *function, const IrInstr *call) {
    const IrSymbol *callee = ir_callee(function, call);
    if (!callee || !body_speaks_for(callee) || !call_fits_callee(function, call, callee->function)) {
        search->is_open = true;
        return;
    }
    IR_EACH_BLOCK (block, callee->function)
        if (may_go_on(search) && ir_terminator(callee->function, block)->op == IR_RETURN)
            trace(search, callee->function, ir_terminator(callee->function, block)->list[0]);
}

static void trace_initializer(Search *search, Address place, uint64_t size) {
    const IrRelocation *relocation = relocation_in(&place.symbol->data, (uint64_t)place.offset, size);
    if (relocation && relocation->offset == (uint64_t)place.offset && relocation->size == size && !relocation->minus)
        add_address(search, (Address){relocation->symbol, relocation->addend});
    else
        search->is_open |= relocation || !are_zero_bytes(&place.symbol->data, (uint64_t)place.offset, size);
}

// Only a constant, or an object that no pointer reaches, has no writers but those in the index.
static void trace_object(Search *search, Address place, uint64_t size) {
    const IrSymbol *object = place.symbol;
    search->is_open |= !(object->is_constant || object->is_confined) ||
                       !ir_definition_is_final(search->index->optimizer->module, object) ||
                       (uint64_t)place.offset > object->size;
    trace_initializer(search, place, size);
    EACH_WRITER (writer, &search->index->stores_to_object, object->index) {
        IrFunction *function = writer->use.function;
        const IrInstr *store = ir_instr(function, writer->use.value);
        IrType type = ir_type_of(function, store->arg[1]);
        uint64_t distance = (uint64_t)ir_instr(function, store->arg[0])->address.offset + (uint64_t)store->offset -
                            (uint64_t)place.offset;
        if (!may_go_on(search))
            return;
        if (distance == 0 && ir_is_pointer(type))
            trace(search, function, store->arg[1]);
        else
            search->is_open |= distance < size || -distance < ir_type_size(type);
    }
}

static void guess_member(Search *search, const IrInstr *load) {
    EACH_WRITER (writer, &search->index->stores_to_member, load->aux) {
        if (!may_go_on(search))
            return;
        trace(search, writer->use.function, ir_instr(writer->use.function, writer->use.value)->arg[1]);
    }
    if (search->found_count)
        return;
    EACH_WRITER (writer, &search->index->initializers, (uint64_t)load->offset) {
        if (!may_go_on(search))
            return;
        add_address(search, (Address){writer->initial, 0});
    }
}

// An element of a table may be any of them.
static void guess_element(Search *search, const IrSymbol *table) {
    VEC_EACH (const IrRelocation, relocation, table->data.relocations) {
        if (!may_go_on(search))
            return;
        add_address(search, (Address){relocation->symbol, relocation->addend});
    }
}

static void trace_load(Search *search, IrFunction *function, const IrInstr *load) {
    Search places = {search->index, .steps = search->steps, .depth = search->depth + 1};
    const IrInstr *address = ir_instr(function, load->arg[0]);
    if (load->flags || (address->op != IR_GLOBAL && search->depth == DEEPEST_POINTER))
        places.is_open = true;
    else
        trace(&places, function, load->arg[0]);
    for (uint32_t i = 0; i < places.found_count && !places.has_lost; i++) {
        Address place = {places.found[i].symbol, (int64_t)((uint64_t)places.found[i].offset + (uint64_t)load->offset)};
        trace_object(search, place, ir_type_size(load->type));
    }
    search->is_open |= places.is_open || places.has_lost;
    if (!search->call || !search->is_open)
        return;
    if (address->op == IR_PTRADD && ir_op(function, address->arg[0]) == IR_GLOBAL)
        guess_element(search, ir_symbol_of(function, ir_instr(function, address->arg[0])));
    else if (address->op != IR_GLOBAL && names_member(load->aux))
        guess_member(search, load);
}

static bool is_first_visit(Search *search, Use use) {
    for (uint32_t i = 0; i < search->visit_count; i++)
        if (search->visited[i].function == use.function && search->visited[i].value == use.value)
            return false;
    search->has_lost |= search->visit_count == MOST_VISITS;
    if (!search->has_lost)
        search->visited[search->visit_count++] = use;
    return !search->has_lost;
}

// A null pointer is neither called nor read through.
static void trace(Search *search, IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op == IR_GLOBAL) {
        add_address(search, (Address){ir_symbol_of(function, instr), instr->address.offset});
    } else if (ir_op_is(instr->op, OP_FLOATS)) {
        search->is_open |= instr->op != IR_UNDEF && !ir_is_int(function, value, 0);
    } else if (!may_go_on(search) || !is_first_visit(search, (Use){function, value})) {
        return;
    } else if (instr->op == IR_PHI || instr->op == IR_SELECT) {
        for (uint32_t i = instr->op == IR_SELECT; i < ir_operand_count(instr) && may_go_on(search); i++)
            trace(search, function, ir_operands(instr)[i]);
    } else if (instr->op == IR_PARAM) {
        trace_parameter(search, function, instr->aux);
    } else if (instr->op == IR_CALL) {
        trace_result(search, function, instr);
    } else if (instr->op == IR_LOAD) {
        trace_load(search, function, instr);
    } else {
        search->is_open = true;
    }
}

typedef struct {
    Use call;
    IrSymbol *target; // Null if there is no one.
    bool is_certain;
} Finding;

// A guess is good only if the module is most of a program, and pays only if the function's body is there.
static bool is_worth_guessing(const Use *call, const IrSymbol *target) {
    const IrFunction *function = call->function;
    const IrInstr *instr = ir_instr(function, call->value);
    return function->module->is_linked && function->options.goal == GOAL_SPEED &&
           !((function->symbol->traits | target->traits) & IR_COLD) && body_speaks_for(target) &&
           instr->type != IR_TUPLE && !(instr->flags & (IR_CAUGHT | IR_RETURNS_TWICE | IR_FORWARDS_VARIADICS));
}

// With nothing else to go by, the one function of the right type whose address is taken is the guess.
static Finding find_target(const Index *index, Use call) {
    uint32_t steps = 0;
    Search search = {index, &call, .steps = &steps};
    const IrInstr *instr = ir_instr(call.function, call.value);
    trace(&search, call.function, instr->list[0]);
    const Writer *only = map_get(&index->addressed_functions, instr->aux).pointer;
    if (!search.found_count && search.is_open && only && !only->next)
        add_address(&search, (Address){only->initial, 0});
    IrSymbol *target = search.has_lost ? NULL : search.found[0].symbol;
    bool is_certain = !search.is_open && call.function->options.delete_null_pointer_checks;
    if (target && ((target->traits & IR_RETURNS_TWICE) || !(is_certain || is_worth_guessing(&call, target))))
        target = NULL;
    return (Finding){call, target, is_certain};
}

static Value add_call(IrBuilder *builder, IrInstr call, Value callee) {
    ir_unshare_list(builder->function, &call);
    call.list[0] = callee;
    builder->block = ir_add_block(builder->function);
    return ir_insert(builder->function, &call, builder->block, NO_VALUE, builder->location);
}

static void call_behind_comparison(IrFunction *function, Value call, Value target) {
    IrInstr instr = *ir_instr(function, call);
    Block rest = ir_split_block(function, call);
    IrBuilder head = ir_builder_at_end(function, instr.block, function->locations[call]);
    IrBuilder direct = head, indirect = head;
    Value direct_call = add_call(&direct, instr, target);
    Value indirect_call = add_call(&indirect, instr, instr.list[0]);
    ir_branch(&head, ir_compare(&head, IR_EQ, instr.list[0], target), direct.block, indirect.block, GUESS_PROBABILITY);
    ir_jump(&direct, rest);
    ir_jump(&indirect, rest);
    if (instr.type == IR_VOID)
        ir_remove(function, call);
    else
        ir_replace(function, call, ir_join_values(function, rest, direct_call, indirect_call));
}

static void make_direct(Optimizer *optimizer, const Finding *finding) {
    IrFunction *function = optimizer->function = finding->call.function;
    opt_remark(optimizer, REMARK_OPTIMIZED, finding->call.value,
               finding->is_certain
                   ? "made an indirect call direct: %s is its only possible target"
                   : "made an indirect call direct, speculatively behind a compare: %s is its likely target",
               finding->target->name->text);
    Value target = ir_global(function, finding->target, 0);
    if (finding->is_certain)
        ir_instr(function, finding->call.value)->list[0] = target;
    else
        call_behind_comparison(function, finding->call.value, target);
}

typedef VEC(Finding) FindingVec;

static void find_indirect_calls(Optimizer *optimizer, IrFunction *function, FindingVec *findings) {
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_CALL && !ir_op_is(ir_op(function, instr->list[0]), OP_FLOATS))
            VEC_PUSH(optimizer->scratch, *findings, (Finding){.call = {function, value}});
    }
}

// Every search is made before any function changes.
bool find_call_targets(Optimizer *optimizer) {
    const IrModule *module = optimizer->module;
    FindingVec findings = {0};
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live && body_of(*each) && (*each)->function->options.level >= 2)
            find_indirect_calls(optimizer, (*each)->function, &findings);
    if (!findings.count)
        return false;
    Index index = {optimizer, .is_addressed = find_addressed_symbols(optimizer)};
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live)
            index_definition(&index, *each);
    uint32_t count = 0;
    VEC_EACH (const Finding, call, findings) {
        Finding finding = find_target(&index, call->call);
        if (finding.target && opt_may_transform(optimizer))
            findings.items[count++] = finding;
    }
    for (uint32_t i = 0; i < count; i++) {
        make_direct(optimizer, &findings.items[i]);
        if (i + 1 == count || findings.items[i + 1].call.function != optimizer->function)
            simplify_function(optimizer, optimizer->function);
    }
    return count > 0;
}
