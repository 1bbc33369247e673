// Addresses: gathers a sum into `anchor + offset + base + index * scale`, for a memory operand or for `lea`, and
// reaches symbols as the kind of output demands.
#include "target/x86/select.h"

// The small code model keeps symbols this far from the ends of the 32-bit range.
enum { LARGEST_SYMBOL_OFFSET = 16 << 20 };
// Enough to fill every part of an address.
enum { DEEPEST_SUM = 3 };

typedef struct {
    MirAddress address;
    Value base, index;
    uint8_t scale;
    uint8_t operations; // How many instructions of the IR it has taken in.
    bool needs_got;     // As its base.
} Sum;

// In an executable, the linker makes a local copy of a shared library's object; but on i386 only if it is not a PIE.
bool x86_is_direct(const Selector *selector, const IrSymbol *symbol) {
    if (!is_position_independent(selector))
        return true;
    if (symbol->is_ifunc || (symbol->linkage == IR_WEAK && !symbol->is_defined))
        return false;
    bool gets_copies = selector->options->pie && !selector->options->for_running_process && !is_i386(selector);
    return (gets_copies && symbol->kind == IR_OBJECT) || ir_binds_locally(selector->function->module, symbol);
}

static bool is_small_symbol_offset(int64_t offset) {
    return offset > -LARGEST_SYMBOL_OFFSET && offset < LARGEST_SYMBOL_OFFSET;
}

// The frame's register, or the GOT's, will be the base.
static bool has_implicit_base(const Sum *sum) {
    return sum->needs_got || sum->address.kind == MIR_AT_SLOT || sum->address.kind == MIR_AT_INCOMING;
}

// An anchored offset stays small, which leaves room for the anchor's own.
static bool add_offset(Sum *sum, int64_t offset) {
    if (!fits_signed(offset, 40))
        return false;
    offset += sum->address.offset;
    if (sum->address.kind == MIR_AT_REGISTERS ? !fits_signed(offset, 31) : !is_small_symbol_offset(offset))
        return false;
    sum->address.offset = (int32_t)offset;
    return true;
}

static bool add_anchor(Sum *sum, MirAddress anchor, int64_t offset) {
    Sum anchored = *sum;
    anchored.address = anchor;
    if (sum->address.kind != MIR_AT_REGISTERS || !add_offset(&anchored, offset + sum->address.offset))
        return false;
    if (has_implicit_base(&anchored) && sum->base) {
        if (sum->index)
            return false;
        anchored.index = sum->base;
        anchored.base = NO_VALUE;
    }
    *sum = anchored;
    return true;
}

static bool add_register(Sum *sum, Value value) {
    if (!sum->base && !has_implicit_base(sum))
        sum->base = value;
    else if (!sum->index)
        sum->index = value;
    else
        return false;
    return true;
}

static bool add_index(const Selector *selector, Sum *sum, Value index, unsigned scale) {
    const IrInstr *instr = instr_of(selector, index);
    int64_t addend;
    if (covers(selector, index, IR_ADD) && get_immediate(selector, instr->arg[1], &addend) &&
        add_offset(sum, addend * scale)) {
        index = instr->arg[0];
        sum->operations++;
    }
    sum->index = index;
    sum->scale = (uint8_t)scale;
    sum->operations++;
    return true;
}

static bool add_term(const Selector *selector, Sum *sum, Value value, unsigned depth);

static bool add_operands(const Selector *selector, Sum *sum, const IrInstr *instr, unsigned depth) {
    Sum before = *sum;
    // First as deep as both operands go, then with one of them as a mere register.
    for (unsigned attempt = 0; attempt < 3; attempt++) {
        sum->operations++;
        if (add_term(selector, sum, instr->arg[0], attempt == 1 ? DEEPEST_SUM + 1 : depth + 1) &&
            add_term(selector, sum, instr->arg[1], attempt == 2 ? DEEPEST_SUM + 1 : depth + 1))
            return true;
        *sum = before;
    }
    sum->operations++;
    if (add_register(sum, instr->arg[0]) && add_register(sum, instr->arg[1]))
        return true;
    *sum = before;
    return false;
}

static bool add_operation(const Selector *selector, Sum *sum, Value value, unsigned depth) {
    const IrInstr *instr = instr_of(selector, value);
    int64_t number;
    switch (instr->op) {
    case IR_ADD:
    case IR_PTRADD:
        return is_worth_taking(selector, value, depth) && add_operands(selector, sum, instr, depth);
    case IR_SHL:
        if (sum->index || !get_immediate(selector, instr->arg[1], &number) || number < 1 || number > 3)
            return false;
        return add_index(selector, sum, instr->arg[0], 1u << number);
    case IR_MUL:
        if (sum->index || sum->base || has_implicit_base(sum) || !is_worth_taking(selector, value, depth) ||
            !get_immediate(selector, instr->arg[1], &number) || (number != 3 && number != 5 && number != 9))
            return false;
        sum->base = sum->index = instr->arg[0];
        sum->scale = (uint8_t)(number - 1);
        sum->operations++;
        return true;
    default:
        return false;
    }
}

static bool add_symbol(const Selector *selector, Sum *sum, const IrInstr *global, bool is_alone) {
    const IrSymbol *symbol = ir_symbol_of(selector->function, global);
    bool is_relative_to_rip =
        is_position_independent(selector) && !is_i386(selector); // Which excludes other registers.
    Sum anchored = *sum;
    anchored.needs_got = uses_got_register(selector);
    if ((is_relative_to_rip && !is_alone) || !x86_is_direct(selector, symbol) ||
        !add_anchor(&anchored, symbol_address(symbol, 0, X86_PLAIN), global->address.offset))
        return false;
    *sum = anchored;
    return true;
}

static bool add_term(const Selector *selector, Sum *sum, Value value, unsigned depth) {
    const IrInstr *instr = instr_of(selector, value);
    bool is_taken = false;
    MirAddress incoming;
    switch (instr->op) {
    case IR_CONST:
        is_taken = depth > 0 && add_offset(sum, (int64_t)instr->bits.low);
        break;
    case IR_SLOT:
        is_taken = add_anchor(sum, slot_address(instr->address.base, 0), instr->address.offset);
        break;
    case IR_GLOBAL:
        is_taken = add_symbol(selector, sum, instr, depth == 0);
        break;
    case IR_PARAM:
        is_taken = get_incoming_address(selector, instr, &incoming) && is_passed_by_memory(selector, instr) &&
                   add_anchor(sum, incoming, 0);
        break;
    default:
        is_taken = depth <= DEEPEST_SUM && add_operation(selector, sum, value, depth);
    }
    return is_taken || add_register(sum, value);
}

static void apply_sum(Selector *selector, MirInstr *instr, Sum sum) {
    // With no base, an index takes a four-byte offset.
    if (!sum.base && sum.address.kind == MIR_AT_REGISTERS && sum.scale == 2) {
        sum.base = sum.index;
        sum.scale = 1;
    }
    instr->address = sum.address;
    if (sum.base)
        instr->operands[MIR_BASE] = use_of(selector, sum.base);
    if (sum.index) {
        instr->operands[MIR_INDEX] = use_of(selector, sum.index);
        instr->scale = sum.scale;
    }
}

void x86_set_address(Selector *selector, MirInstr *instr, Value pointer, int32_t offset) {
    const IrInstr *source = instr_of(selector, pointer);
    if (source->op == IR_SLOT && is_small_symbol_offset(source->address.offset + offset)) {
        instr->address = slot_address(source->address.base, (int32_t)source->address.offset + offset);
        return;
    }
    if (source->op == IR_THREAD_ADDRESS && is_small_symbol_offset(offset) &&
        tls_model(selector, thread_symbol(selector, source)) == IR_LOCAL_EXEC) {
        instr->address = symbol_address(thread_symbol(selector, source), offset, X86_FS_TPOFF);
        return;
    }
    Sum sum = {.address = {.offset = offset, .kind = MIR_AT_REGISTERS}, .scale = 1};
    add_term(selector, &sum, pointer, 0);
    apply_sum(selector, instr, sum);
}

// A plain sum of two is left as an `add`, which can take memory and sets the flags. Should its operand live on, the
// copy and the `add` become an `lea` after allocation.
bool x86_select_lea(Selector *selector, Reg result, unsigned size) {
    Sum sum = {.address.kind = MIR_AT_REGISTERS, .scale = 1};
    if (!add_operation(selector, &sum, selector->root, 0))
        return false;
    if (sum.operations < 2 && sum.address.kind == MIR_AT_REGISTERS)
        return false;
    MirInstr lea = make_def(X86_LEA, size, result);
    apply_sum(selector, &lea, sum);
    emit(selector, lea);
    return true;
}

// What no single instruction gives is computed anew for each user, from a constant without the offset.
Reg x86_address_constant(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    unsigned size = word_size(selector);
    int64_t offset = sign_extend((uint64_t)instr->address.offset, 8 * size);
    bool takes_offset = is_small_symbol_offset(offset);
    MirInstr definition = make(X86_LEA, size);
    definition.address = slot_address(instr->address.base, 0);
    if (instr->op == IR_GLOBAL) {
        const IrSymbol *symbol = ir_symbol_of(selector->function, instr);
        X86Modifier modifier = X86_PLAIN;
        if (!x86_is_direct(selector, symbol)) {
            definition.op = X86_MOV;
            modifier = X86_GOT;
            takes_offset = offset == 0;
        } else if (!is_position_independent(selector) && offset >= 0) {
            definition = make(X86_MOV, 4);
            modifier = X86_IMMEDIATE;
        }
        definition.address = symbol_address(symbol, 0, modifier);
    }
    definition.address.offset = takes_offset ? (int32_t)offset : 0;
    Reg constant = mir_new_constant(selector->mir, integer_class(size), definition);
    if (takes_offset)
        return selector->values[value].reg = constant;
    Reg result = new_word(selector);
    MirInstr sum = make_def(X86_LEA, size, result);
    mir_set_base(&sum, constant, fits_signed(offset, 32) ? (int32_t)offset : 0);
    if (!fits_signed(offset, 32)) {
        sum.operands[MIR_INDEX] = mir_use(x86_integer_constant(selector, offset, 8));
        sum.scale = 1;
    }
    emit(selector, sum);
    return result;
}

static void call_tls_get_addr(Selector *selector, X86Opcode op, const IrSymbol *symbol, Reg result) {
    MirInstr call = make(op, word_size(selector));
    if (is_i386(selector)) {
        call.op = op == X86_TLS_GLOBAL ? X86_TLS_GLOBAL_32 : X86_TLS_LOCAL_32;
        call.operands[1] = mir_use(x86_got(selector));
    }
    call.address = symbol_address(symbol, 0, X86_PLAIN);
    call.effects = mir_effects(selector->mir, 0, selector->rules->caller_saved | X87_REGISTERS);
    call.flags = MIR_CALLS;
    selector->frame->aligns_calls = true;
    emit(selector, call);
    emit_copy(selector, result, X86_RAX);
}

void x86_select_thread_address(Selector *selector, const IrInstr *instr, Reg result) {
    const IrSymbol *symbol = thread_symbol(selector, instr);
    IrTlsModel model = tls_model(selector, symbol);
    if (model == IR_GLOBAL_DYNAMIC) {
        call_tls_get_addr(selector, X86_TLS_GLOBAL, symbol, result);
        return;
    }
    Reg block = new_word(selector);
    if (model == IR_LOCAL_DYNAMIC)
        call_tls_get_addr(selector, X86_TLS_LOCAL, symbol, block);
    else
        emit(selector, make_def(X86_MOV, word_size(selector), block))->address =
            (MirAddress){.kind = MIR_AT_REGISTERS, .modifier = X86_FS};
    if (model == IR_INITIAL_EXEC) {
        emit(selector, make_tied(X86_ADD, word_size(selector), result, block))->address =
            symbol_address(symbol, 0, X86_GOT_TPOFF);
        return;
    }
    MirInstr *lea = emit(selector, make_def(X86_LEA, word_size(selector), result));
    lea->operands[MIR_BASE] = mir_use(block);
    lea->address = symbol_address(symbol, 0, model == IR_LOCAL_EXEC ? X86_TPOFF : X86_DTPOFF);
}
