// Selection of calls, parameters and returns. sysv.c has cut C's values into pieces; here each piece finds its register
// or its place on the stack. A frame has room at its bottom for the stack arguments of all its calls.
#include "target/x86/select.h"

static const uint8_t integer_arguments[SYSV_INTEGER_ARGUMENTS] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};

// Survives the epilogue, and carries no argument.
enum { TAIL_CALLEE = X86_R11 };

// In Microsoft's convention, an argument's position decides its register, and each has a place on the stack as well.
static const uint8_t microsoft_arguments[] = {X86_RCX, X86_RDX, X86_R8, X86_R9};
#define MICROSOFT_EXTRA_SAVED (reg_bit(X86_RSI) | reg_bit(X86_RDI) | (RegSet)0xffc0 << X86_XMM0)

static ArgumentLayout lay_out_by_position(ArgumentLayout layout, const IrSignature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++) {
        layout.places[i] = (Place){.is_on_stack = i >= COUNT_OF(microsoft_arguments), .offset = 8 * i};
        if (!layout.places[i].is_on_stack)
            layout.places[i].reg = ir_is_word(signature->params[i].type) ? microsoft_arguments[i] : X86_XMM0 + i;
    }
    layout.stack_size = 8 * MAX(signature->param_count, COUNT_OF(microsoft_arguments));
    return layout;
}

ArgumentLayout x86_lay_out_arguments(Selector *selector, const IrSignature *signature) {
    ArgumentLayout layout = {.places = NEW_UNSET_ARRAY(selector->mir->arena, Place, signature->param_count)};
    if (signature->convention == CONVENTION_MICROSOFT)
        return lay_out_by_position(layout, signature);
    uint64_t stack_size = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IrParam *param = &signature->params[i];
        bool takes_register = !(param->flags & (IR_BY_MEMORY | IR_ON_STACK)) && param->type != IR_F80;
        if (takes_register && ir_is_word(param->type) && layout.integers < SYSV_INTEGER_ARGUMENTS) {
            layout.places[i] = (Place){.reg = integer_arguments[layout.integers++]};
        } else if (takes_register && !ir_is_word(param->type) && layout.vectors < SYSV_VECTOR_ARGUMENTS) {
            layout.places[i] = (Place){.reg = X86_XMM0 + layout.vectors++};
        } else {
            uint64_t size = param->flags & IR_BY_MEMORY ? param->size : ir_type_size(param->type);
            uint32_t alignment = MAX(1u << param->alignment_log2, ir_type_size(param->type) > 8 ? 16 : 8);
            stack_size = align_up(stack_size, alignment);
            layout.places[i] = (Place){.is_on_stack = true, .offset = (uint32_t)stack_size};
            layout.stack_alignment = MAX(layout.stack_alignment, alignment);
            stack_size += align_up(size, 8);
        }
    }
    if (stack_size > INT32_MAX / 2)
        fatal_error(selector->mir->context, selector->function->symbol->location,
                    "arguments take too much of the stack");
    layout.stack_size = (uint32_t)stack_size;
    return layout;
}

static Place result_place(const IrSignature *signature, uint32_t index) {
    IrType type = signature->results[index].type;
    bool is_second = index == 1 && ir_is_word(signature->results[0].type) == ir_is_word(type);
    if (ir_is_word(type))
        return (Place){.reg = is_second ? X86_RDX : X86_RAX};
    return (Place){.is_on_stack = type == IR_F80, .reg = X86_XMM0 + is_second};
}

static void emit_save(Selector *selector, Reg reg, int32_t offset) {
    MirInstr *store = emit(selector, x86_is_sse(reg) ? make(X86_MOVUPS, 16) : make(X86_MOV, 8));
    store->operands[1] = mir_use(reg);
    store->address = slot_address(selector->save_area, offset);
}

// The vector registers are saved whatever al says: eight stores cost no more than the branch around them.
static void save_variadic_registers(Selector *selector) {
    for (unsigned i = selector->parameters.integers; i < SYSV_INTEGER_ARGUMENTS; i++)
        emit_save(selector, integer_arguments[i], 8 * (int32_t)i);
    if (selector->function->options.general_regs_only)
        return;
    for (unsigned i = selector->parameters.vectors; i < SYSV_VECTOR_ARGUMENTS; i++)
        emit_save(selector, X86_XMM0 + i, SYSV_SAVED_INTEGERS_END + 16 * (int32_t)i);
}

// The registers that Microsoft's convention preserves and System V's does not are kept as any value is.
static RegSet copy_extra_saved(Selector *selector, bool restores) {
    if (ir_signature(selector->function, selector->function->signature)->convention != CONVENTION_MICROSOFT)
        return 0;
    if (!x86_selector(selector)->first_saved) {
        x86_selector(selector)->first_saved = selector->mir->virtuals.count;
        REG_EACH (reg, MICROSOFT_EXTRA_SAVED)
            new_reg(selector, x86_is_sse(reg) ? CLASS_FLOAT128 : CLASS_INT64);
    }
    Reg kept = x86_selector(selector)->first_saved;
    REG_EACH (reg, MICROSOFT_EXTRA_SAVED) {
        emit_copy(selector, restores ? reg : kept, restores ? kept : reg);
        kept++;
    }
    return MICROSOFT_EXTRA_SAVED;
}

void x86_select_entry(Selector *selector) {
    if (ir_may_contain(selector->function, IR_VA_START))
        save_variadic_registers(selector);
    if (selector->result_address)
        emit_copy(selector, selector->result_address, selector->parameters.places[0].reg);
    copy_extra_saved(selector, false);
    receive_register_parameters(selector);
}

static void set_list_member(Selector *selector, Value list, int32_t offset, MirInstr store) {
    x86_set_address(selector, &store, list, offset);
    emit(selector, store);
}

static MirInstr store_of_address(Selector *selector, MirAddress address) {
    Reg pointer = new_reg(selector, CLASS_INT64);
    emit(selector, make_def(X86_LEA, 8, pointer))->address = address;
    return (MirInstr){.op = X86_MOV, .size = 8, .operands[1] = mir_use(pointer)};
}

void x86_select_va_start(Selector *selector, const IrInstr *instr) {
    const ArgumentLayout *named = &selector->parameters;
    Value list = instr->arg[0];
    MirInstr store = make(X86_MOV, 4);
    store.immediate = 8 * named->integers;
    set_list_member(selector, list, SYSV_GP_OFFSET, store);
    store.immediate = SYSV_SAVED_INTEGERS_END + 16 * named->vectors;
    set_list_member(selector, list, SYSV_FP_OFFSET, store);
    MirAddress unnamed = {.offset = (int32_t)named->stack_size, .kind = MIR_AT_INCOMING};
    set_list_member(selector, list, SYSV_OVERFLOW_AREA, store_of_address(selector, unnamed));
    set_list_member(selector, list, SYSV_SAVE_AREA, store_of_address(selector, slot_address(selector->save_area, 0)));
}

static bool needs_extension(const IrParam *param) {
    return param->flags & (IR_SIGN_EXTEND | IR_ZERO_EXTEND);
}

static Reg argument_register(Selector *selector, const IrParam *param, Value value) {
    return needs_extension(param) ? extended_reg(selector, value, param->flags & IR_SIGN_EXTEND, 4)
                                  : reg_of(selector, value);
}

static void store_argument(Selector *selector, const IrParam *param, Value value, uint32_t offset) {
    MirInstr place = make(X86_MOV, 4);
    mir_set_base(&place, X86_RSP, (int32_t)offset);
    if (param->flags & IR_BY_MEMORY) {
        x86_emit_copy(selector, place, value, param->size);
    } else if (needs_extension(param)) {
        place.operands[1] = mir_use(argument_register(selector, param, value));
        emit(selector, place);
    } else {
        x86_emit_store(selector, place, value);
    }
}

// Puts the arguments in place, and returns the registers that hold them. These are set last, with nothing between them
// and the call.
static RegSet pass_arguments(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const IrSignature *signature = ir_signature(selector->function, call->aux);
    struct {
        Reg to, from;
    } copies[SYSV_INTEGER_ARGUMENTS + SYSV_VECTOR_ARGUMENTS + 1];
    unsigned count = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (layout->places[i].is_on_stack) {
            store_argument(selector, &signature->params[i], call->list[1 + i], layout->places[i].offset);
            continue;
        }
        Reg value = argument_register(selector, &signature->params[i], call->list[1 + i]);
        copies[count].to = layout->places[i].reg;
        copies[count++].from = value;
        if (signature->is_variadic && signature->convention == CONVENTION_MICROSOFT &&
            x86_is_sse(layout->places[i].reg)) {
            copies[count].to = microsoft_arguments[i];
            copies[count].from = new_reg(selector, CLASS_INT64);
            emit(selector, make_unary(X86_MOVD, 8, copies[count++].from, value));
        }
    }
    if (signature->is_variadic) {
        copies[count].to = X86_RAX;
        copies[count++].from = x86_integer_constant(selector, layout->vectors, 4);
    }
    RegSet used = 0;
    for (unsigned i = 0; i < count; i++) {
        emit_copy(selector, copies[i].to, copies[i].from);
        used |= reg_bit(copies[i].to);
    }
    return used;
}

static bool set_direct_callee(const Selector *selector, MirInstr *call, Value callee) {
    const IrInstr *instr = instr_of(selector, callee);
    if (instr->op != IR_GLOBAL || instr->address.offset != 0)
        return false;
    const IrSymbol *symbol = ir_symbol_of(selector->function, instr);
    bool skips_plt = !selector->options->plt && !ir_binds_locally(selector->function->module, symbol);
    call->address = symbol_address(symbol, 0, skips_plt ? X86_GOT : X86_PLT);
    return true;
}

static unsigned size_of_result(const IrSignature *signature) {
    return signature->result_count && ir_type_size(signature->results[0].type) == 32 ? 32 : 8;
}

// The size of a call or return tells whether the upper half of an AVX register goes along.
static unsigned size_in_transit(const IrSignature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (ir_type_size(signature->params[i].type) == 32)
            return 32;
    return size_of_result(signature);
}

void x86_select_call(Selector *selector, const IrInstr *instr) {
    const IrSignature *signature = ir_signature(selector->function, instr->aux);
    ArgumentLayout layout = x86_lay_out_arguments(selector, signature);
    reserve_arguments(selector, &layout);
    MirInstr call = make(X86_CALL, size_in_transit(signature));
    call.flags = (uint8_t)call_flags(selector, instr);
    if (!set_direct_callee(selector, &call, instr->list[0]))
        x86_set_source(selector, &call, 0, instr->list[0], ALLOW_MEMORY);
    RegSet writes = note_callee(selector, instr, &layout);
    if (x86_may_use(selector, X86_HAS_AVX) && selector->function->types_seen & IR_SEEN_VECTOR)
        writes |= X86_SSE_REGISTERS;                       // Their upper halves are cleared before the call.
    for (uint32_t i = 0; i < signature->result_count; i++) // Even one that the callee leaves undefined.
        writes |= reg_bit(result_place(signature, i).reg);
    call.effects = mir_effects(selector->mir, pass_arguments(selector, instr, &layout), writes);
    emit(selector, call);
    for (uint32_t i = 0; i < signature->result_count; i++) {
        Value result = result_of_root(selector, i);
        Place place = result_place(signature, i);
        if (place.is_on_stack)
            x86_x87_pop(selector, result);
        else if (result && selector->values[result].reg)
            emit_copy(selector, selector->values[result].reg, place.reg);
    }
}

static bool select_tail_call(Selector *selector, const IrInstr *exit) {
    ArgumentLayout layout;
    const IrInstr *call = take_tail_call(selector, exit, &layout);
    if (!call)
        return false;
    MirInstr jump = make(MIR_TAIL_CALL, size_in_transit(ir_signature(selector->function, call->aux)));
    Reg callee = set_direct_callee(selector, &jump, call->list[0]) ? 0 : reg_of(selector, call->list[0]);
    RegSet reads = pass_arguments(selector, call, &layout) | (callee ? reg_bit(TAIL_CALLEE) : 0);
    jump.effects = mir_effects(selector->mir, reads, 0);
    if (callee) {
        emit_copy(selector, TAIL_CALLEE, callee);
        jump.operands[0] = mir_use(TAIL_CALLEE);
    }
    emit(selector, jump);
    return true;
}

// No compiler for this ABI relies on a narrow result being extended.
void x86_select_return(Selector *selector, const IrInstr *instr) {
    if (select_tail_call(selector, instr))
        return;
    const IrSignature *signature = ir_signature(selector->function, selector->function->signature);
    RegSet used = 0;
    if (selector->result_address) {
        emit_copy(selector, X86_RAX, selector->result_address);
        used = reg_bit(X86_RAX);
    }
    for (uint32_t i = instr->count; i-- > 0;) {
        Place place = result_place(signature, i);
        if (place.is_on_stack) {
            x86_x87_push(selector, instr->list[i]);
        } else if (op_of(selector, instr->list[i]) != IR_UNDEF) {
            emit_copy(selector, place.reg, reg_of(selector, instr->list[i]));
            used |= reg_bit(place.reg);
        }
    }
    used |= copy_extra_saved(selector, true);
    uint16_t effects = mir_effects(selector->mir, used, 0);
    emit(selector, make(MIR_RETURN, size_of_result(signature)))->effects = effects;
}
