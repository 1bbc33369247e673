// Selection of calls, parameters and returns. A frame has room at its bottom for the stack arguments of all its calls.
#include "target/x86/arguments.h"
#include "target/x86/select.h"

// Survives the epilogue, and carries no argument.
enum { TAIL_CALLEE = X86_R11 };
#define MICROSOFT_EXTRA_SAVED (reg_bit(X86_RSI) | reg_bit(X86_RDI) | (RegSet)0xffc0 << X86_XMM0)

static bool is_microsoft(const Selector *selector, const IrSignature *signature) {
    return signature->convention == CONVENTION_MICROSOFT && !is_i386(selector);
}

// These two take a place's register, which may be one of MMX's.
static RegSet move_to_place(Selector *selector, Reg place, Reg value) {
    if (place < X86_MM0) {
        emit_copy(selector, place, value);
        return reg_bit(place);
    }
    emit(selector, (MirInstr){X86_TO_MMX, .size = 8, .operands = {mir_use(value)}, .immediate = place - X86_MM0});
    return 0;
}

static void move_from_place(Selector *selector, Reg value, Reg place) {
    if (place < X86_MM0)
        emit_copy(selector, value, place);
    else
        emit(selector, make_def(X86_FROM_MMX, 8, value))->immediate = place - X86_MM0;
}

// MMX's registers are the x87's, which is of no use until they are given back.
static bool passes_in_mmx(const IrSignature *signature, const ArgumentLayout *layout) {
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (layout->places[i].reg >= X86_MM0)
            return true;
    return false;
}

static void emit_save(Selector *selector, Reg reg, int32_t offset) {
    MirInstr *store = emit(selector, x86_is_sse(reg) ? make(X86_MOVUPS, 16) : make(X86_MOV, 8));
    store->operands[1] = mir_use(reg);
    store->address = slot_address(selector->save_area, offset);
}

// The vector registers are saved whatever al says: eight stores cost no more than the branch around them.
static void save_variadic_registers(Selector *selector) {
    for (unsigned i = selector->parameters.integers; i < SYSV_INTEGER_ARGUMENTS; i++)
        emit_save(selector, sysv_arguments[i], 8 * (int32_t)i);
    if (selector->function->options.general_regs_only)
        return;
    for (unsigned i = selector->parameters.vectors; i < SYSV_VECTOR_ARGUMENTS; i++)
        emit_save(selector, X86_XMM0 + i, SYSV_SAVED_INTEGERS_END + 16 * (int32_t)i);
}

// The registers that Microsoft's convention preserves and System V's does not are kept as any value is.
static RegSet copy_extra_saved(Selector *selector, bool restores) {
    if (!is_microsoft(selector, own_signature(selector)))
        return 0;
    RegSet saved = MICROSOFT_EXTRA_SAVED;
    if (selector->function->options.general_regs_only)
        saved &= X86_GENERAL_REGISTERS;
    if (!x86_selector(selector)->first_saved) {
        x86_selector(selector)->first_saved = selector->mir->virtuals.count;
        REG_EACH (reg, saved)
            new_reg(selector, x86_is_sse(reg) ? CLASS_FLOAT128 : CLASS_INT64);
    }
    Reg kept = x86_selector(selector)->first_saved;
    REG_EACH (reg, saved) {
        emit_copy(selector, restores ? reg : kept, restores ? kept : reg);
        kept++;
    }
    return saved;
}

static void receive_mmx_parameters(Selector *selector) {
    for (Value value = selector->root; op_of(selector, value) == IR_PARAM; value = instr_of(selector, value)->next) {
        Place place = selector->parameters.places[instr_of(selector, value)->aux];
        if (place.reg >= X86_MM0 && selector->values[value].reg) {
            move_from_place(selector, selector->values[value].reg, place.reg);
            selector->values[value].reg = 0;
        }
    }
    emit(selector, make(X86_EMMS, 0));
}

static void receive_result_address(Selector *selector) {
    Place place = selector->parameters.places[0];
    if (place.is_on_stack)
        emit(selector, make_def(X86_MOV, 4, selector->result_address))->address = (MirAddress){.kind = MIR_AT_INCOMING};
    else
        emit_copy(selector, selector->result_address, place.reg);
}

void x86_select_entry(Selector *selector) {
    if (ir_may_contain(selector->function, IR_VA_START) && !is_i386(selector))
        save_variadic_registers(selector);
    if (selector->result_address)
        receive_result_address(selector);
    copy_extra_saved(selector, false);
    if (is_i386(selector) && passes_in_mmx(own_signature(selector), &selector->parameters))
        receive_mmx_parameters(selector);
    receive_register_parameters(selector);
}

static void set_list_member(Selector *selector, Value list, int32_t offset, MirInstr store) {
    x86_set_address(selector, &store, list, offset);
    emit(selector, store);
}

static MirInstr store_of_address(Selector *selector, MirAddress address) {
    Reg pointer = new_word(selector);
    emit(selector, make_def(X86_LEA, word_size(selector), pointer))->address = address;
    return (MirInstr){.op = X86_MOV, .size = selector->word_size, .operands[1] = mir_use(pointer)};
}

void x86_select_va_start(Selector *selector, const IrInstr *instr) {
    const ArgumentLayout *named = &selector->parameters;
    Value list = instr->arg[0];
    MirAddress unnamed = {.offset = (int32_t)named->stack_size, .kind = MIR_AT_INCOMING};
    if (is_i386(selector)) {
        set_list_member(selector, list, 0, store_of_address(selector, unnamed));
        return;
    }
    MirInstr store = make(X86_MOV, 4);
    store.immediate = 8 * named->integers;
    set_list_member(selector, list, SYSV_GP_OFFSET, store);
    store.immediate = SYSV_SAVED_INTEGERS_END + 16 * named->vectors;
    set_list_member(selector, list, SYSV_FP_OFFSET, store);
    set_list_member(selector, list, SYSV_OVERFLOW_AREA, store_of_address(selector, unnamed));
    set_list_member(selector, list, SYSV_SAVE_AREA, store_of_address(selector, slot_address(selector->save_area, 0)));
}

static bool needs_extension(const IrParam *param) {
    return param->flags & (IR_SIGN_EXTEND | IR_ZERO_EXTEND);
}

static void push_argument(Selector *selector, MirInstr push, uint32_t offset) {
    push.immediate = (int64_t)((uint64_t)offset << X86_ARGUMENT_OFFSET_SHIFT | (uint32_t)push.immediate);
    emit(selector, push);
}

// Pushes are far shorter than stores, and can read memory.
static bool push_in_words(Selector *selector, const IrParam *param, Value value, uint32_t offset) {
    const IrInstr *instr = instr_of(selector, value);
    MirInstr push = make(X86_ARGUMENT, 4);
    if (instr->op == IR_CONST && (instr->type == IR_F32 || instr->type == IR_F64)) {
        for (unsigned word = ir_type_size(instr->type) / 4; word-- > 0;) {
            push.immediate = (uint32_t)(instr->bits.low >> 32 * word);
            push_argument(selector, push, offset + 4 * word);
        }
        return true;
    }
    if (!ir_is_word(param->type) && !(param->type == IR_F32 && is_best_in_memory(selector, value)))
        return false;
    if (needs_extension(param) && instr->op != IR_CONST)
        push.operands[0] = mir_use(passed_register(selector, param, value));
    else
        x86_set_source(selector, &push, 0, value, ALLOW_ANY);
    if (param->flags & IR_ZERO_EXTEND)
        push.immediate &= (int64_t)low_mask(ir_type_bits(param->type));
    push_argument(selector, push, offset);
    return true;
}

static void store_argument(Selector *selector, const IrParam *param, Value value, uint32_t offset) {
    MirInstr place = make(X86_MOV, 4);
    mir_set_base(&place, X86_RSP, (int32_t)offset);
    if (param->flags & IR_BY_MEMORY) {
        x86_emit_copy(selector, place, value, param->size);
    } else if (op_of(selector, value) == IR_UNDEF ||
               (is_i386(selector) && push_in_words(selector, param, value, offset))) {
        return;
    } else if (needs_extension(param)) {
        place.operands[1] = mir_use(passed_register(selector, param, value));
        emit(selector, place);
    } else {
        x86_emit_store(selector, place, value);
    }
}

// From the last to the first, as pushes must go.
static void pass_on_stack(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const IrSignature *signature = ir_signature(selector->function, call->aux);
    for (uint32_t i = signature->param_count; layout->stack_size && i-- > 0;)
        if (layout->places[i].is_on_stack)
            store_argument(selector, &signature->params[i], call->list[1 + i], layout->places[i].offset);
}

// The copies that set the argument registers come last, with nothing between them and the call.
typedef struct {
    struct {
        Reg to, from;
    } items[SYSV_INTEGER_ARGUMENTS + SYSV_VECTOR_ARGUMENTS + 2];
    unsigned count;
} Copies;

static void add_copy(Copies *copies, Reg to, Reg from) {
    copies->items[copies->count].to = to;
    copies->items[copies->count++].from = from;
}

static void gather_register_arguments(Selector *selector, const IrInstr *call, const ArgumentLayout *layout,
                                      Copies *copies) {
    const IrSignature *signature = ir_signature(selector->function, call->aux);
    copies->count = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (layout->places[i].is_on_stack)
            continue;
        Reg value = passed_register(selector, &signature->params[i], call->list[1 + i]);
        add_copy(copies, layout->places[i].reg, value);
        if (signature->is_variadic && is_microsoft(selector, signature) && x86_is_sse(layout->places[i].reg)) {
            Reg bits = new_word(selector);
            emit(selector, make_unary(X86_MOVD, 8, bits, value));
            add_copy(copies, microsoft_arguments[i], bits);
        }
    }
    if (signature->is_variadic && !is_i386(selector))
        add_copy(copies, X86_RAX, x86_integer_constant(selector, layout->vectors, 4));
}

// Returns the registers that it sets.
static RegSet emit_copies(Selector *selector, const Copies *copies) {
    RegSet used = 0;
    for (unsigned i = 0; i < copies->count; i++)
        used |= move_to_place(selector, copies->items[i].to, copies->items[i].from);
    return used;
}

static bool call_needs_got(const Selector *selector, const IrSymbol *callee) {
    return uses_got_register(selector) && !x86_is_direct(selector, callee);
}

static bool set_direct_callee(Selector *selector, MirInstr *call, Value callee) {
    const IrSymbol *symbol = direct_callee(selector, callee);
    if (!symbol)
        return false;
    bool skips_plt =
        !selector->options->plt &&
        (is_i386(selector) ? call_needs_got(selector, symbol) : !ir_binds_locally(selector->function->module, symbol));
    call->address = symbol_address(symbol, 0, skips_plt ? X86_GOT : X86_PLT);
    if (!skips_plt && call_needs_got(selector, symbol))
        call->operands[1] = mir_use(x86_got(selector));
    return true;
}

static unsigned size_of_result(const Selector *selector, const IrSignature *signature) {
    return signature->result_count && ir_type_size(signature->results[0].type) == 32 ? 32 : word_size(selector);
}

// The size of a call or return tells whether the upper half of an AVX register goes along.
static unsigned size_in_transit(const Selector *selector, const IrSignature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (ir_type_size(signature->params[i].type) == 32)
            return 32;
    return size_of_result(selector, signature);
}

static void take_results(Selector *selector, const IrSignature *signature, const ArgumentLayout *layout) {
    bool holds_mmx = is_i386(selector) && passes_in_mmx(signature, layout);
    for (uint32_t i = 0; i < signature->result_count; i++) {
        Value result = result_of_root(selector, i);
        Place place = x86_result_place(selector, signature, i);
        holds_mmx |= place.reg >= X86_MM0;
        if (place.is_on_stack)
            x86_x87_pop(selector, result);
        else if (result && selector->values[result].reg)
            move_from_place(selector, selector->values[result].reg, place.reg);
    }
    if (holds_mmx)
        emit(selector, make(X86_EMMS, 0));
}

void x86_select_call(Selector *selector, const IrInstr *instr) {
    const IrSignature *signature = ir_signature(selector->function, instr->aux);
    ArgumentLayout layout = x86_lay_out_arguments(selector, signature);
    reserve_arguments(selector, &layout);
    MirInstr call = make(X86_CALL, size_in_transit(selector, signature));
    call.flags = (uint8_t)call_flags(selector, instr);
    call.immediate = x86_popped_bytes(selector, signature, &layout);
    pass_on_stack(selector, instr, &layout);
    if (!set_direct_callee(selector, &call, instr->list[0]))
        x86_set_source(selector, &call, 0, instr->list[0], ALLOW_MEMORY);
    RegSet writes = note_callee(selector, instr, &layout) | X87_REGISTERS;
    if (x86_may_use(selector, X86_HAS_AVX) && selector->function->types_seen & IR_SEEN_VECTOR)
        writes |= X86_SSE_REGISTERS & selector->rules->caller_saved; // Their upper halves are cleared before the call.
    for (uint32_t i = 0; i < signature->result_count; i++)           // Even one that the callee leaves undefined.
        writes |= reg_bit(x86_result_place(selector, signature, i).reg) & selector->rules->caller_saved;
    Copies copies;
    gather_register_arguments(selector, instr, &layout, &copies);
    call.effects = mir_effects(selector->mir, emit_copies(selector, &copies), writes);
    emit(selector, call);
    take_results(selector, signature, &layout);
}

static bool results_are_in_place(const Selector *selector, const IrSignature *callee) {
    const IrSignature *own = own_signature(selector);
    if (callee->result_count == 0)
        return true;
    Place given = x86_result_place(selector, callee, 0);
    if (own->result_count == 0)
        return !given.is_on_stack && given.reg < X86_MM0;
    Place wanted = x86_result_place(selector, own, 0);
    return given.is_on_stack == wanted.is_on_stack && given.reg == wanted.reg;
}

// The callee's arguments take the place of the function's own. By then ebx is restored, so the PLT is out of reach.
bool i386_can_jump_to(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const IrSignature *callee = ir_signature(selector->function, call->aux);
    const IrSymbol *symbol = direct_callee(selector, call->list[0]);
    for (uint32_t i = 0; i < callee->param_count; i++)
        if (layout->places[i].is_on_stack && (callee->params[i].type == IR_F80 || callee->params[i].type == IR_F16))
            return false;
    return layout->stack_size <= selector->parameters.stack_size && results_are_in_place(selector, callee) &&
           !passes_in_mmx(callee, layout) && !(symbol && call_needs_got(selector, symbol)) &&
           (symbol || layout->integers + (callee->convention & CONVENTION_FAST ? 2 : 0) < 3) &&
           x86_popped_bytes(selector, callee, layout) ==
               x86_popped_bytes(selector, own_signature(selector), &selector->parameters);
}

// A parameter on the stack is read whenever it is needed, so it is moved to a register before it is overwritten.
static Reg detach_from_stack(Selector *selector, Reg reg) {
    MirVirtual virtual = selector->mir->virtuals.items[reg];
    const MirInstr *definition = virtual.constant ? &selector->mir->constants.items[virtual.constant - 1] : NULL;
    if (!definition || definition->address.kind != MIR_AT_INCOMING)
        return reg;
    MirInstr load = *definition;
    load.operands[0].reg = new_reg(selector, virtual.class);
    emit(selector, load);
    return load.operands[0].reg;
}

// Makes the store of one argument, or nothing if it is there already.
static MirInstr store_over_parameter(Selector *selector, const IrParam *param, Value value, uint32_t offset) {
    MirAddress own;
    if (op_of(selector, value) == IR_UNDEF || (get_incoming_address(selector, instr_of(selector, value), &own) &&
                                               own.offset == (int32_t)offset && !needs_extension(param)))
        return (MirInstr){0};
    unsigned size = MAX(ir_type_size(param->type), 4);
    MirInstr store = make(ir_is_word(param->type) ? X86_MOV : x86_sse_move(size), size);
    store.address = (MirAddress){.offset = (int32_t)offset, .kind = MIR_AT_INCOMING};
    if (needs_extension(param) || !get_immediate(selector, value, &store.immediate))
        store.operands[1] = mir_use(detach_from_stack(selector, passed_register(selector, param, value)));
    return store;
}

static void overwrite_parameters(Selector *selector, const IrInstr *call, const ArgumentLayout *layout,
                                 Copies *copies) {
    const IrSignature *signature = ir_signature(selector->function, call->aux);
    MirInstr *stores = NEW_ARRAY(selector->mir->arena, MirInstr, signature->param_count);
    bool writes = false;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (layout->places[i].is_on_stack)
            stores[i] =
                store_over_parameter(selector, &signature->params[i], call->list[1 + i], layout->places[i].offset);
        writes |= stores[i].op != 0;
    }
    for (unsigned i = 0; writes && i < copies->count; i++)
        copies->items[i].from = detach_from_stack(selector, copies->items[i].from);
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (stores[i].op)
            emit(selector, stores[i]);
}

static bool select_tail_call(Selector *selector, const IrInstr *exit) {
    ArgumentLayout layout;
    const IrInstr *call = take_tail_call(selector, exit, &layout);
    if (!call)
        return false;
    MirInstr jump = make(MIR_TAIL_CALL, size_in_transit(selector, ir_signature(selector->function, call->aux)));
    Copies copies;
    gather_register_arguments(selector, call, &layout, &copies);
    if (!set_direct_callee(selector, &jump, call->list[0])) {
        jump.operands[0] = mir_use(!is_i386(selector) ? TAIL_CALLEE : layout.integers ? X86_RCX : X86_RAX);
        add_copy(&copies, jump.operands[0].reg, reg_of(selector, call->list[0]));
    }
    if (layout.stack_size)
        overwrite_parameters(selector, call, &layout, &copies);
    jump.effects = mir_effects(selector->mir, emit_copies(selector, &copies), 0);
    emit(selector, jump);
    return true;
}

// No compiler for these ABIs relies on a narrow result being extended.
void x86_select_return(Selector *selector, const IrInstr *instr) {
    if (select_tail_call(selector, instr))
        return;
    const IrSignature *signature = own_signature(selector);
    RegSet used = selector->result_address ? move_to_place(selector, X86_RAX, selector->result_address) : 0;
    for (uint32_t i = instr->count; i-- > 0;) {
        Place place = x86_result_place(selector, signature, i);
        if (place.is_on_stack)
            x86_x87_push(selector, instr->list[i]);
        else if (op_of(selector, instr->list[i]) != IR_UNDEF)
            used |= move_to_place(selector, place.reg, reg_of(selector, instr->list[i]));
    }
    used |= copy_extra_saved(selector, true);
    MirInstr exit = make(MIR_RETURN, size_of_result(selector, signature));
    exit.effects = mir_effects(selector->mir, used, 0);
    exit.immediate = x86_popped_bytes(selector, signature, &selector->parameters);
    if (exit.immediate > UINT16_MAX)
        error_at(selector->mir->context, selector->function->symbol->location,
                 "a function cannot pop more than 64 KB of arguments");
    emit(selector, exit);
}
