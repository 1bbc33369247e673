// A switch whose cases only choose constants needs no jump:
//
//     case 0: n = 31; break; case 1: n = 28; break; ...     =>    n = table[x]
//     case 3: return 10; case 4: return 12; ...             =>    return 2 * x + 4
//
// What the cases choose are the operands of the phis where they meet, or of the returns that end them.
#include "opt/passes.h"

enum {
    LEAST_LOOKUP_CASES = 4, // Fewer are found as quickly by comparisons.
    ENTRIES_PER_CASE = 10,
    SMALL_ENTRIES_PER_CASE = 3,
    MOST_TABLES = 4,   // Each costs a load.
    MOST_CHOICES = 32, // Each is looked at for every case.
    MOST_EMPTY_BLOCKS = 2,
};

// Where a successor leads, past empty blocks: into a block by its predecessor `index`, or to a return.
typedef struct {
    IrEdge edge;
    bool returns;
} Outcome;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    Block block;
    IrCaseVec cases;
    int64_t low;
    uint32_t size;     // Of the tables.
    Outcome *outcomes; // By successor.
    Outcome common;
    uint32_t filler; // The successor whose choices go into the gaps between the cases.
    IndexVec phis;   // Of the common block, if that is no return.
    uint32_t choice_count;
} Lookup;

static Outcome outcome_of(const IrFunction *function, IrEdge edge) {
    for (unsigned i = 0; i < MOST_EMPTY_BLOCKS && ir_op(function, ir_block(function, edge.block)->first) == IR_JUMP;
         i++)
        edge = ir_block(function, edge.block)->successors.items[0];
    return (Outcome){edge, ir_op(function, ir_block(function, edge.block)->first) == IR_RETURN};
}

static Value choice(const Lookup *lookup, uint32_t successor, uint32_t which) {
    const IrFunction *function = lookup->function;
    Outcome outcome = lookup->outcomes[successor];
    if (outcome.returns)
        return ir_terminator(function, outcome.edge.block)->list[which];
    return ir_instr(function, lookup->phis.items[which])->list[outcome.edge.index];
}

static bool fits_in_table(const Lookup *lookup, Value value) {
    const IrInstr *instr = ir_instr(lookup->function, value);
    if (instr->op != IR_GLOBAL)
        return instr->op == IR_CONST && ir_type_size(instr->type) <= sizeof(uint64_t) && !ir_is_vector(instr->type);
    // In position-independent code each address costs a relocation, three times its size.
    const IrSymbol *symbol = ir_symbol_of(lookup->function, instr);
    return symbol->kind != IR_LABEL && !symbol->tls_model && !symbol->is_ifunc &&
           !(lookup->optimizer->context->options.pic_level && opt_for_size(lookup->optimizer));
}

// Notes in `varying` the choices in which the successor differs from the first case.
static bool is_tabular(const Lookup *lookup, uint32_t successor, uint64_t *varying) {
    Outcome outcome = lookup->outcomes[successor];
    if (outcome.returns != lookup->common.returns ||
        (!outcome.returns && outcome.edge.block != lookup->common.edge.block))
        return false;
    uint64_t differences = 0;
    for (uint32_t which = 0; which < lookup->choice_count; which++) {
        Value mine = choice(lookup, successor, which);
        Value first = choice(lookup, lookup->cases.items[0].successor, which);
        if (mine != first && !(fits_in_table(lookup, mine) && fits_in_table(lookup, first)))
            return false;
        differences |= (uint64_t)(mine != first) << which;
    }
    *varying |= differences;
    return true;
}

static void find_outcomes(Lookup *lookup) {
    const IrFunction *function = lookup->function;
    Arena *scratch = lookup->optimizer->scratch;
    const IrEdgeVec *successors = &ir_block(function, lookup->block)->successors;
    lookup->outcomes = NEW_UNSET_ARRAY(scratch, Outcome, successors->count);
    for (uint32_t i = 0; i < successors->count; i++)
        lookup->outcomes[i] = outcome_of(function, successors->items[i]);
    lookup->common = lookup->outcomes[lookup->cases.items[0].successor];
    IR_EACH_PHI (phi, function, lookup->common.edge.block)
        VEC_PUSH(scratch, lookup->phis, phi);
    lookup->choice_count =
        lookup->common.returns ? ir_terminator(function, lookup->common.edge.block)->count : lookup->phis.count;
}

// Returns the choices that need a table or a formula; none if the switch cannot do without its jump.
static uint64_t varying_choices(Lookup *lookup) {
    const IrFunction *function = lookup->function;
    uint64_t varying = 0;
    uint64_t covered = 0;
    if (lookup->choice_count > MOST_CHOICES)
        return 0;
    VEC_EACH (IrCase, each, lookup->cases) {
        if (!is_tabular(lookup, each->successor, &varying))
            return 0;
        covered += (uint64_t)(each->high - each->low) + 1;
    }
    if (ir_op(function, ir_block(function, ir_successor(function, lookup->block, 0))->first) == IR_UNREACHABLE)
        lookup->filler = lookup->cases.items[0].successor;
    if (covered < lookup->size && !is_tabular(lookup, lookup->filler, &varying))
        return 0;
    return __builtin_popcountll(varying) <= MOST_TABLES ? varying : 0;
}

static Value *column_of(const Lookup *lookup, uint32_t which) {
    Value *column = NEW_UNSET_ARRAY(lookup->optimizer->scratch, Value, lookup->size);
    uint32_t row = 0;
    VEC_EACH (IrCase, each, lookup->cases)
        for (; row <= each->high - lookup->low; row++)
            column[row] = choice(lookup, row < each->low - lookup->low ? lookup->filler : each->successor, which);
    return column;
}

static int64_t entry_bits(const Lookup *lookup, Value entry) {
    return (int64_t)ir_instr(lookup->function, entry)->bits.low;
}

static Value build_formula(const Lookup *lookup, IrBuilder *builder, const Value *column, Value index) {
    IrType type = ir_type_of(lookup->function, column[0]);
    uint64_t first = (uint64_t)entry_bits(lookup, column[0]);
    uint64_t step = (uint64_t)entry_bits(lookup, column[1]) - first;
    if (!ir_is_integer(type))
        return NO_VALUE;
    for (uint32_t row = 0; row < lookup->size; row++)
        if (!ir_is_int(lookup->function, column[row], sign_extend(first + row * step, ir_type_bits(type))))
            return NO_VALUE;
    Value scaled = ir_binary_int(builder, IR_MUL, ir_resize(builder, type, index, false), (int64_t)step);
    return ir_binary_int(builder, IR_ADD, scaled, (int64_t)first);
}

// Integers are kept in the narrowest type that holds them all.
static IrType entry_type(const Lookup *lookup, const Value *column, bool *is_signed) {
    IrType type = ir_type_of(lookup->function, column[0]);
    int64_t least = 0;
    int64_t greatest = 0;
    if (!ir_is_integer(type))
        return type;
    for (uint32_t row = 0; row < lookup->size; row++) {
        least = MIN(least, entry_bits(lookup, column[row]));
        greatest = MAX(greatest, entry_bits(lookup, column[row]));
    }
    *is_signed = least < 0;
    IrType narrow = IR_I8;
    while (narrow < type &&
           !(fits_signed(least, ir_type_bits(narrow)) && fits_signed(greatest, ir_type_bits(narrow) + !*is_signed)))
        narrow++;
    return narrow;
}

static IrSymbol *define_table(const Lookup *lookup, const Value *column, unsigned entry_size) {
    IrModule *module = lookup->function->module;
    IrSymbol *table = ir_unique_symbol(module, "switch", IR_OBJECT, IR_PRIVATE);
    table->size = (uint64_t)lookup->size * entry_size;
    table->alignment = entry_size;
    table->is_constant = true;
    uint8_t *bytes = arena_zeroed(module->arena, table->size);
    VEC_PUSH(module->arena, table->data.chunks, (IrChunk){0, table->size, bytes});
    for (uint64_t row = 0; row < lookup->size; row++) {
        const IrInstr *entry = ir_instr(lookup->function, column[row]);
        if (entry->op == IR_CONST)
            memcpy(bytes + row * entry_size, &entry->bits.low, entry_size);
        else
            VEC_PUSH(module->arena, table->data.relocations,
                     (IrRelocation){.offset = row * entry_size,
                                    .symbol = ir_symbol_of(lookup->function, entry),
                                    .addend = entry->address.offset,
                                    .size = (uint8_t)entry_size});
    }
    ir_define(module, table);
    return table;
}

static Value build_choice(const Lookup *lookup, IrBuilder *builder, uint32_t which, Value index) {
    const Value *column = column_of(lookup, which);
    Value formula = build_formula(lookup, builder, column, index);
    if (formula)
        return formula;
    bool is_signed = false;
    IrType type = entry_type(lookup, column, &is_signed);
    Value table = ir_global(lookup->function, define_table(lookup, column, ir_type_size(type)), 0);
    Value offset = ir_binary_int(builder, IR_MUL, index, ir_type_size(type));
    Value entry = ir_load(builder, type, ir_binary(builder, IR_PTRADD, table, offset), 0, 0, 0);
    return ir_is_integer(type) ? ir_resize(builder, ir_type_of(lookup->function, column[0]), entry, is_signed) : entry;
}

// Fills a new block, which makes the choices and goes on as the cases did.
static Block build_lookup(const Lookup *lookup, uint64_t varying, Value distance, IrLocation location) {
    IrFunction *function = lookup->function;
    Block block = ir_add_block(function);
    IrBuilder builder = ir_builder_at_end(function, block, location);
    Value index = ir_resize(&builder, function->module->size_type, distance, false);
    Value chosen[MOST_CHOICES];
    for (uint32_t which = 0; which < lookup->choice_count; which++)
        chosen[which] = varying >> which & 1 ? build_choice(lookup, &builder, which, index)
                                             : choice(lookup, lookup->cases.items[0].successor, which);
    if (lookup->common.returns) {
        ir_return(&builder, chosen, lookup->choice_count);
        return block;
    }
    ir_jump(&builder, lookup->common.edge.block);
    for (uint32_t which = 0; which < lookup->choice_count; which++)
        ir_instr(function, lookup->phis.items[which])->list[ir_block(function, block)->successors.items[0].index] =
            chosen[which];
    return block;
}

static bool replace_switch(Optimizer *optimizer, Block block) {
    IrFunction *function = optimizer->function;
    Value terminator = ir_block(function, block)->last;
    Lookup lookup = {optimizer, function, block,
                     .cases = function->switches.items[ir_instr(function, terminator)->aux]};
    if (lookup.cases.count < LEAST_LOOKUP_CASES)
        return false;
    lookup.low = lookup.cases.items[0].low;
    uint64_t span = (uint64_t)VEC_LAST(lookup.cases).high - (uint64_t)lookup.low;
    if (span >= (uint64_t)lookup.cases.count * (opt_for_size(optimizer) ? SMALL_ENTRIES_PER_CASE : ENTRIES_PER_CASE))
        return false;
    lookup.size = (uint32_t)span + 1;
    find_outcomes(&lookup);
    uint64_t varying = varying_choices(&lookup);
    if (!varying || !opt_may_transform(optimizer))
        return false;
    opt_remark(optimizer, REMARK_OPTIMIZED, terminator, "the switch only chooses constants, and becomes a lookup");

    IrBuilder builder = ir_builder_before(function, terminator);
    Value distance =
        ir_binary_int(&builder, IR_ADD, ir_arg(function, terminator, 0), (int64_t)(0 - (uint64_t)lookup.low));
    Value is_inside = ir_compare_int(&builder, IR_ULE, distance, (int64_t)span);
    Block inside = build_lookup(&lookup, varying, distance, builder.location);
    Block outside = lookup.filler ? inside : ir_split_edge(function, block, 0);
    ir_remove_terminator(function, block);
    builder.before = NO_VALUE;
    if (outside == inside)
        ir_jump(&builder, inside);
    else
        ir_branch(&builder, is_inside, inside, outside, (float)lookup.cases.count / (float)(lookup.cases.count + 1));
    return true;
}

bool look_up_switches(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    bool changed = false;
    if (!ir_may_contain(function, IR_SWITCH))
        return false;
    IR_EACH_BLOCK (block, function)
        if (ir_terminator(function, block)->op == IR_SWITCH)
            changed |= replace_switch(optimizer, block);
    return changed;
}
