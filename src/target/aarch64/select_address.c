// Addresses: a base with an offset or with an index, and symbols as the kind of output demands.
//
// A symbol takes two instructions, `adrp` for its page and one for the rest. Both pages and whole addresses are
// floating constants, which all accesses to an object share and the allocator keeps out of loops. Small objects are
// packed into groups that share one page.
#include "target/aarch64/select.h"

// The linker need not reach farther than this from a symbol. It also leaves room for a slot's own offset.
enum { LARGEST_ANCHOR_OFFSET = (1 << 20) - 1 };
enum { PAGE_BYTES = 4096, SEVERAL_STRETCHES = 1 };

static uint64_t symbol_key(const IrSymbol *symbol) {
    return (uint64_t)symbol->index + 1;
}

// The offset of the aligned stretch of the object in which this byte lies. All of a stretch is on one page.
static int32_t stretch_of(const IrSymbol *symbol, int64_t offset) {
    if (symbol->page_leader && (uint64_t)offset < symbol->size)
        return 0;
    return (int32_t)(offset & -(int64_t)MIN(symbol->alignment, PAGE_BYTES));
}

void a64_survey_symbols(Selector *selector) {
    const IrFunction *function = selector->function;
    for (const IrInstr *instr = function->instrs + 1; instr < function->instrs + function->instr_count; instr++) {
        if ((instr->op != IR_LOAD && instr->op != IR_STORE) || op_of(selector, instr->arg[0]) != IR_GLOBAL)
            continue;
        const IrInstr *global = instr_of(selector, instr->arg[0]);
        const IrSymbol *symbol = ir_symbol_of(function, global);
        uint64_t stretch = (uint64_t)1 << 32 | (uint32_t)stretch_of(symbol, global->address.offset + instr->offset);
        MapValue *seen = map_slot(selector->mir->arena, &((A64Selector *)selector)->stretches, symbol_key(symbol));
        seen->number = !seen->number || seen->number == stretch ? stretch : SEVERAL_STRETCHES;
    }
}

static Reg symbol_constant(Selector *selector, unsigned op, MirAddress address) {
    const IrSymbol *symbol = selector->function->module->symbols.items[address.anchor];
    if (op == A64_ADRP && symbol->page_leader && address.offset == 0)
        symbol = symbol->page_leader;
    uint64_t key = symbol_key(symbol) << 33 | (uint64_t)(op == A64_ADRP) << 32 | (uint32_t)address.offset;
    MapValue *known = map_slot(selector->mir->arena, &((A64Selector *)selector)->symbol_constants, key);
    if (!known->number) {
        MirInstr definition = make(op, 8);
        definition.address = address;
        known->number = a64_new_constant(selector, CLASS_INT64, definition);
    }
    return (Reg)known->number;
}

// The offset must be zero unless the symbol is direct.
Reg a64_symbol_register(Selector *selector, const IrSymbol *symbol, int32_t offset) {
    return symbol_constant(
        selector, A64_ADDRESS,
        symbol_address(symbol, offset, is_at_fixed_distance(selector, symbol) ? A64_PLAIN : A64_GOT));
}

Reg a64_offset_register(Selector *selector, Reg base, int64_t offset) {
    return offset ? emit_immediate(selector, A64_ADD_CONSTANT, 8, new_word(selector), base, offset) : base;
}

// The access itself adds the low bits of the address, if the linker can scale them. An object that is used at places
// which may be on different pages is better served by its whole address.
static bool set_symbol_part(Selector *selector, MirInstr *access, const IrSymbol *symbol, int64_t offset) {
    if (symbol->kind != IR_OBJECT || symbol->alignment < access->size || offset % access->size != 0 ||
        !is_within_reach(selector, offset) || !is_at_fixed_distance(selector, symbol))
        return false;
    if (map_get(&((A64Selector *)selector)->stretches, symbol_key(symbol)).number == SEVERAL_STRETCHES)
        return false;
    int32_t stretch = stretch_of(symbol, offset);
    access->operands[MIR_BASE] =
        mir_use(symbol_constant(selector, A64_ADRP, symbol_address(symbol, stretch, A64_PLAIN)));
    access->address = symbol_address(symbol, (int32_t)offset, A64_LO12);
    return true;
}

static bool is_near_offset(const Selector *selector, const MirInstr *access, int64_t offset) {
    (void)selector;
    return fits_signed(offset, 9) || (offset > 0 && offset / MAX(access->size, 1) <= 0xfff);
}

const AddressRules a64_address_rules = {
    .address = A64_ADDRESS,
    .largest_reach = LARGEST_ANCHOR_OFFSET,
    .is_direct = is_at_fixed_distance,
    .symbol_register = a64_symbol_register,
    .offset_register = a64_offset_register,
    .is_near_offset = is_near_offset,
};

// An index may be extended from 32 bits, and scaled by the size of the access.
static Shifted match_index(const Selector *selector, Value value, unsigned size) {
    Shifted index = a64_match_extended(selector, value);
    if (index.shift != A64_UXTW && index.shift != A64_SXTW)
        index = a64_match_shifted(selector, value);
    bool is_usable = index.shift == A64_LSL || index.shift == A64_UXTW || index.shift == A64_SXTW;
    return is_usable && (index.amount == 0 || 1ull << index.amount == size) ? index : (Shifted){value, A64_LSL, 0};
}

static bool set_indexed(Selector *selector, MirInstr *access, Value pointer) {
    const IrInstr *instr = instr_of(selector, pointer);
    if (!is_worth_indexing(selector, pointer))
        return false;
    Shifted index = match_index(selector, instr->arg[1], access->size);
    // An addition would take in the shift that the access cannot, or the product, and is then the only instruction.
    bool is_better_added = index.value == instr->arg[1] &&
                           (a64_match_shifted(selector, index.value).amount || covers(selector, index.value, IR_MUL));
    if (is_better_added)
        return false;
    mir_set_base(access, reg_of(selector, instr->arg[0]), 0);
    access->operands[MIR_INDEX] = use_of(selector, index.value);
    access->condition = index.shift;
    access->scale = (uint8_t)index.amount;
    return true;
}

void a64_set_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset) {
    const IrInstr *instr = instr_of(selector, pointer);
    if (instr->op == IR_GLOBAL && is_within_reach(selector, instr->address.offset) &&
        set_symbol_part(selector, access, ir_symbol_of(selector->function, instr), instr->address.offset + offset))
        return;
    if (offset != 0 || !set_indexed(selector, access, pointer))
        set_block_address(selector, access, pointer, offset);
}

void a64_select_thread_address(Selector *selector, const IrInstr *instr, Reg result) {
    const IrSymbol *symbol = thread_symbol(selector, instr);
    IrTlsModel model = tls_model(selector, symbol);
    Reg thread = mir_new_constant(selector->mir, CLASS_INT64, make(A64_MRS_TPIDR, 8));
    Reg part = new_integer(selector, 8);
    if (model == IR_LOCAL_EXEC) {
        emit(selector, make_unary(A64_ADD, 8, part, thread))->address = symbol_address(symbol, 0, A64_TPREL_HI12);
        emit(selector, make_unary(A64_ADD, 8, result, part))->address = symbol_address(symbol, 0, A64_TPREL_LO12);
        return;
    }
    if (model == IR_INITIAL_EXEC) { // The linker's shorter form needs one register throughout.
        MirInstr *load = emit(selector, make_def(A64_ADDRESS, 8, part));
        load->address = symbol_address(symbol, 0, A64_GOTTPREL);
    } else { // A descriptor's function keeps every register but x0.
        MirInstr call = make(A64_TLS_OFFSET, 8);
        call.address = symbol_address(symbol, 0, A64_PLAIN);
        call.effects = mir_effects(selector->mir, 0, reg_bit(A64_X0) | reg_bit(A64_X0 + 1));
        call.flags = MIR_CALLS;
        emit(selector, call);
        emit_copy(selector, part, A64_X0);
    }
    emit_binary(selector, A64_ADD, 8, mir_def(result), mir_use(thread), mir_use(part));
}
