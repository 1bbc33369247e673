// Instruction selection by maximal munch, in one backward pass that serves every level.
//
// Users are seen before what they use. Each instruction in turn is the root of a pattern, which takes in as many of its
// operands' instructions as x86 can do at once, and asks for the rest in registers. An instruction that has no effect
// and that nobody asked for is skipped: it is dead, or all of its users took it in.
//
//     t = shl i, 2;  p = ptradd a, t;  x = load p;  s = add s0, x      =>      addl (a,i,4), s
//
// The condition flags are no value: whoever needs them sets them just before, and a sweep over the finished block drops
// the comparisons whose outcome is there already.
#include "target/x86/select.h"

// How far back an instruction's twin is sought: a bound that keeps selection linear.
enum { TWIN_WINDOW = 24 };
// Likewise, for the search through phis for values that are zero-extended.
enum { DEEPEST_PHI_WEB = 2, WIDEST_EXTENDED_PHI = 6 };
// Above this frequency a floating-point constant gets a register, which can be loaded once, outside the loop.
static const float loop_frequency = 1.5f;

Reg x86_integer_constant(Selector *selector, int64_t number, unsigned size) {
    bool is_short = size <= 4 || (uint64_t)number <= UINT32_MAX;
    MirInstr instr = make(X86_MOV, is_short ? 4 : 8);
    instr.immediate = is_short ? sign_extend((uint64_t)number, 32) : number;
    return mir_new_constant(selector->mir, integer_class(size), instr);
}

MirAddress x86_literal(Selector *selector, Wide bits, unsigned size) {
    uint8_t bytes[16];
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)((i < 8 ? bits.low : bits.high) >> i % 8 * 8);
    return symbol_address(ir_literal(selector->function->module, bytes, size, size), 0, X86_PLAIN);
}

Reg x86_sse_constant(Selector *selector, Wide bits, unsigned size) {
    if (wide_is_zero(bits)) {
        if (!selector->sse_zero)
            selector->sse_zero = mir_new_constant(selector->mir, X86_SSE128, make(X86_ZERO_XMM, 16));
        return selector->sse_zero;
    }
    size = MAX(size, 4);
    MirInstr load = make(size == 16 ? X86_MOVAPS : x86_sse_move(size), size);
    load.address = x86_literal(selector, bits, size);
    return mir_new_constant(selector->mir, sse_class(size), load);
}

// Nothing overwrites a parameter on the stack, so it can be read again at any time, as a constant can.
static Reg stack_parameter(Selector *selector, const IrInstr *param, MirAddress address) {
    MirInstr instr = is_passed_by_memory(selector, param) ? make(X86_LEA, 8) : x86_load_of(param->type);
    instr.address = address;
    return mir_new_constant(selector->mir, class_of(param->type), instr);
}

static bool is_plainly_positive(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    int64_t number;
    if (instr->op == IR_AND || instr->op == IR_LSHR)
        return get_immediate(selector, instr->arg[1], &number) && number > 0 && (instr->op == IR_AND || number < 32);
    return instr->op == IR_ZEXT;
}

// A conversion that changes no bit that matters shares its operand's register, and is never selected.
Reg x86_assign_register(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    ValueState *state = &selector->values[value];
    MirAddress address;
    switch (instr->op) {
    case IR_CONST:
        if (ir_is_word(instr->type))
            return state->reg = x86_integer_constant(selector, (int64_t)instr->bits.low, register_size(instr->type));
        return state->reg = x86_sse_constant(selector, instr->bits, ir_type_size(instr->type));
    case IR_UNDEF:
        state->reg = mir_new_constant(selector->mir, class_of(instr->type),
                                      ir_is_word(instr->type) ? make(X86_MOV, 4) : make(X86_ZERO_XMM, 16));
        selector->mir->virtuals.items[state->reg].is_undefined = true;
        return state->reg;
    case IR_GLOBAL:
    case IR_SLOT:
        return x86_address_constant(selector, value);
    case IR_TRUNC:
        return reg_of(selector, instr->arg[0]);
    case IR_BITCAST:
        if (class_of(instr->type) == class_of(type_of(selector, instr->arg[0])))
            return reg_of(selector, instr->arg[0]);
        break;
    case IR_SEXT:
    case IR_ZEXT:
        if ((instr->op == IR_ZEXT || is_plainly_positive(selector, instr->arg[0])) &&
            x86_is_zero_extended(selector, instr->arg[0]))
            return x86_extended(selector, instr->arg[0], false, register_size(instr->type));
        break;
    case IR_PARAM:
        if (get_incoming_address(selector, instr, &address))
            return state->reg = stack_parameter(selector, instr, address);
        break;
    default:
        break;
    }
    return state->reg = new_reg(selector, class_of(instr->type));
}

void x86_set_source(Selector *selector, MirInstr *instr, unsigned operand, Value value, unsigned allowed) {
    const IrInstr *source = instr_of(selector, value);
    int64_t number;
    if (allowed & ALLOW_IMMEDIATE && get_immediate(selector, value, &number)) {
        instr->immediate = number;
        return;
    }
    unsigned width = x86_instructions[instr->op].memory_size ? x86_instructions[instr->op].memory_size : instr->size;
    if (allowed & ALLOW_MEMORY && width <= ir_type_size(source->type)) {
        if (covers_load(selector, value)) {
            x86_set_address(selector, instr, source->arg[0], source->offset);
            return;
        }
        if (source->op == IR_CONST && ir_is_float(source->type) && !wide_is_zero(source->bits) &&
            mir_block(selector->mir, selector->block)->frequency < loop_frequency) {
            instr->address = x86_literal(selector, source->bits, ir_type_size(source->type));
            return;
        }
    }
    instr->operands[operand] = mir_use(reg_of(selector, value));
}

void x86_emit_binary(Selector *selector, X86Opcode op, unsigned size, Reg result, Value a, Value b) {
    const X86InstructionInfo *info = &x86_instructions[op];
    bool commutes = info->properties & X86_COMMUTES;
    if (commutes && covers_load(selector, a) && !covers_load(selector, b) && op_of(selector, b) != IR_CONST)
        SWAP(Value, a, b);
    MirInstr instr = make_tied(op, size, result, reg_of(selector, a));
    x86_set_source(selector, &instr, 2, b, info->form == X86_FORM_ALU ? ALLOW_ANY : ALLOW_MEMORY);
    if (commutes && instr.operands[2].role)
        instr.flags = MIR_COMMUTES;
    emit(selector, instr);
}

Value x86_find_earlier(const Selector *selector, IrOp op, Value a, Value b) {
    Value value = instr_of(selector, selector->root)->previous;
    for (unsigned i = 0; value && i < TWIN_WINDOW; i++, value = instr_of(selector, value)->previous) {
        const IrInstr *instr = instr_of(selector, value);
        const ValueState *state = &selector->values[value];
        if (instr->op != op || !state->uses || state->is_done || state->twin)
            continue;
        if ((instr->arg[0] == a && instr->arg[1] == b) ||
            (instr->arg[0] == b && instr->arg[1] == a && ir_op_is(op, OP_COMMUTES)))
            return value;
    }
    return NO_VALUE;
}

// The entries of a table are the distances of its blocks from the table itself, so it needs no relocation.
static void select_table_jump(Selector *selector, const IrInstr *instr) {
    MirInstr lea = make(X86_LEA, 8);
    lea.address = (MirAddress){.anchor = instr->aux, .kind = MIR_AT_TABLE};
    Reg table = mir_new_constant(selector->mir, X86_INT64, lea);
    Reg distance = new_reg(selector, X86_INT64);
    MirInstr load = make_def(X86_MOVSL, 8, distance);
    x86_set_base(&load, table, 0);
    load.operands[MIR_INDEX] = mir_use(reg_of(selector, instr->arg[0]));
    load.scale = 4;
    emit(selector, load);
    Reg target = emit_with_register(selector, X86_ADD, 8, new_reg(selector, X86_INT64), distance, table);
    MirInstr *jump = emit(selector, make(MIR_TABLE_JUMP, 8));
    jump->operands[0] = mir_use(target);
}

static void select_terminator(Selector *selector, const IrInstr *instr) {
    MirInstr terminator = make(MIR_JUMP, 8);
    switch (instr->op) {
    case IR_RETURN:
        x86_select_return(selector, instr);
        return;
    case IR_TABLE_JUMP:
        select_table_jump(selector, instr);
        return;
    case IR_BRANCH:
        terminator.op = MIR_BRANCH;
        terminator.condition = (uint8_t)x86_emit_condition(selector, instr->arg[0]);
        break;
    case IR_INDIRECT_JUMP:
        terminator.op = MIR_INDIRECT_JUMP;
        x86_set_source(selector, &terminator, 0, instr->arg[0], ALLOW_MEMORY);
        break;
    case IR_UNREACHABLE:
        terminator.op = MIR_UNREACHABLE;
        break;
    case IR_CATCH:
        mir_block(selector->mir, selector->block)->handler = ir_successor(selector->function, selector->block, 1);
        break;
    case IR_SWITCH:
        internal_error(selector->mir->context, "a switch has reached instruction selection");
    default:
        break;
    }
    emit(selector, terminator);
}

// An instruction that has no effect, and whose value is wanted.
static void select_value(Selector *selector, const IrInstr *instr, Reg result) {
    switch (instr->op) {
    case IR_PHI:
    case IR_PARAM:
    case IR_RESULT:
        break;
    case IR_LOAD:
        x86_select_load(selector, instr);
        break;
    case IR_SELECT:
        x86_select_choice(selector, instr, result);
        break;
    case IR_THREAD_ADDRESS:
        x86_select_thread_address(selector, instr, result);
        break;
    case IR_FRAME_ADDRESS:
        emit(selector, make_unary(X86_MOV, 8, result, X86_RBP));
        break;
    case IR_RETURN_ADDRESS:
        emit(selector, make_def(X86_MOV, 8, result))->address = (MirAddress){.offset = -8, .kind = MIR_AT_INCOMING};
        break;
    default:
        if (instr->op >= IR_CMP && instr->op <= IR_UMUL_OVERFLOWS)
            x86_select_truth(selector, result);
        else if (ir_is_word(instr->type) && ir_is_word(type_of(selector, instr->arg[0])))
            x86_select_integer(selector, instr, result);
        else if (instr->type == IR_F80 || type_of(selector, instr->arg[0]) == IR_F80)
            x86_select_x87(selector, instr);
        else
            x86_select_sse(selector, instr, result);
    }
}

static void select_effect(Selector *selector, const IrInstr *instr) {
    switch (instr->op) {
    case IR_LOAD:
        x86_select_load(selector, instr);
        break;
    case IR_STORE:
        x86_select_store(selector, instr);
        break;
    case IR_CALL:
        x86_select_call(selector, instr);
        break;
    case IR_ASM:
        x86_select_asm(selector, instr);
        break;
    case IR_VA_START:
        x86_select_va_start(selector, instr);
        break;
    case IR_LANDING:
        emit_copy(selector, reg_of(selector, selector->root), X86_RAX);
        break;
    case IR_TRAP:
        emit(selector, make(X86_UD2, 0));
        break;
    default:
        x86_select_memory(selector, instr);
    }
}

static bool has_effect(const IrInstr *instr) {
    return ir_op_is(instr->op, OP_WRITES) || (instr->op == IR_LOAD && instr->flags);
}

static void begin_root(Selector *selector, Value root) {
    selector->root = root;
    selector->location = selector->function->locations[root];
    VEC_PUSH(selector->mir->arena, selector->root_starts, selector->pending.count);
}

static void select_phi_arguments(Selector *selector) {
    const IrFunction *function = selector->function;
    VEC_EACH (IrEdge, edge, ir_block(function, selector->block)->successors) {
        MirPhi *selected = mir_block(selector->mir, edge->block)->phis;
        IR_EACH_PHI (phi, function, edge->block) {
            Value argument = instr_of(selector, phi)->list[edge->index];
            (selected++)->arguments[edge->index] = selector->values[phi].is_extended
                                                       ? x86_extended(selector, argument, false, 8)
                                                       : reg_of(selector, argument);
        }
    }
}

// `sub` sets the flags as `cmp` does, and `xor` tells equality.
static bool subtracts_alike(const MirInstr *setter, const MirInstr *compare) {
    if (setter->operands[0].role != MIR_TIED_DEF || !setter->operands[2].role || setter->size != compare->size)
        return false;
    Reg a = setter->operands[1].reg;
    Reg b = setter->operands[2].reg;
    bool is_same = compare->operands[0].reg == a && compare->operands[1].reg == b;
    bool is_swapped = compare->operands[0].reg == b && compare->operands[1].reg == a;
    if ((compare->condition | 1) == X86_NE)
        return (setter->op == X86_SUB || setter->op == X86_XOR) && (is_same || is_swapped);
    return setter->op == X86_SUB && is_same;
}

// Whether `instr` is a comparison whose outcome `setter` has left in the flags.
static bool repeats_flags(const MirInstr *setter, const MirInstr *instr) {
    if ((x86_instructions[instr->op].properties & ~X86_COMPARES) || !x86_writes_flags(instr) || instr->address.kind)
        return false;
    if (setter->op == instr->op)
        return x86_instructions[instr->op].form != X86_FORM_UNARY && instr->op != MIR_ASM &&
               setter->size == instr->size && setter->immediate == instr->immediate &&
               memcmp(setter->operands, instr->operands, sizeof instr->operands) == 0;
    if (instr->op == X86_CMP)
        return subtracts_alike(setter, instr);
    Reg tested = instr->operands[0].reg;
    if (instr->op != X86_TEST || instr->operands[1].reg != tested || setter->op == MIR_ASM ||
        setter->operands[0].role != MIR_TIED_DEF || setter->operands[0].reg != tested)
        return false;
    bool tests_zero = (instr->condition | 1) == X86_NE;
    if (setter->size != instr->size && !(tests_zero && setter->size == 4 && instr->size == 8))
        return false;
    bool tests_result = tests_zero || (instr->condition | 1) == X86_NS;
    switch (setter->op) {
    case X86_AND:
    case X86_OR:
    case X86_XOR:
        return true;
    case X86_ADD:
    case X86_SUB:
    case X86_NEG:
        return tests_result || (setter->flags & X86_NEVER_OVERFLOWS && instr->condition >= X86_L);
    case X86_SHL:
    case X86_SHR:
    case X86_SAR:
        return tests_result && setter->immediate != 0;
    default:
        return false;
    }
}

// Puts the roots' instructions in the order in which they run.
static void close_block(Selector *selector) {
    const MirInstr *setter = NULL;
    uint32_t end = selector->pending.count;
    while (selector->root_starts.count) {
        uint32_t start = VEC_POP(selector->root_starts);
        for (uint32_t i = start; i < end; i++) {
            const MirInstr *instr = &selector->pending.items[i];
            if (selector->optimizes && x86_writes_flags(instr)) {
                if (setter && repeats_flags(setter, instr))
                    continue;
                setter = instr;
            }
            *mir_emit(selector->mir) = *instr;
        }
        end = start;
    }
    selector->pending.count = 0;
    mir_close_block(selector->mir, mir_block(selector->mir, selector->block));
}

static void select_block(Selector *selector, Block block) {
    Value last = ir_block(selector->function, block)->last;
    selector->block = block;
    begin_root(selector, last);
    select_terminator(selector, instr_of(selector, last));
    begin_root(selector, last);
    select_phi_arguments(selector);
    for (Value value = instr_of(selector, last)->previous; value; value = instr_of(selector, value)->previous) {
        const IrInstr *instr = instr_of(selector, value);
        const ValueState *state = &selector->values[value];
        bool is_effect = has_effect(instr);
        if ((!is_effect && !state->reg) || state->is_done)
            continue;
        begin_root(selector, value);
        if (is_effect)
            select_effect(selector, instr);
        else
            select_value(selector, instr, state->reg);
    }
    if (block == ENTRY_BLOCK) {
        begin_root(selector, ir_block(selector->function, block)->first);
        x86_select_entry(selector);
    }
    close_block(selector);
}

// Keeps a phi zero-extended if extending the arguments that need it runs less often than `budget`.
static void consider_extending(Selector *selector, Value phi, float budget, unsigned depth) {
    const IrInstr *instr = instr_of(selector, phi);
    if (instr->op != IR_PHI || instr->type != IR_I32 || selector->values[phi].is_extended || depth > DEEPEST_PHI_WEB ||
        instr->count > WIDEST_EXTENDED_PHI)
        return;
    selector->values[phi].is_extended = true; // For the time being, as it may lead back to itself.
    float cost = 0;
    for (uint32_t i = 0; i < instr->count; i++) {
        consider_extending(selector, instr->list[i], budget, depth + 1);
        if (op_of(selector, instr->list[i]) != IR_CONST && !x86_is_zero_extended(selector, instr->list[i]))
            cost += mir_block(selector->mir, ir_predecessor(selector->function, instr->block, i))->frequency;
    }
    selector->values[phi].is_extended = cost <= budget;
    if (cost <= budget)
        x86_extended(selector, phi, false, 8);
}

static void count_use(Selector *selector, Value value, bool escapes) {
    ValueState *state = &selector->values[value];
    state->uses += state->uses < 3;
    state->escapes |= escapes;
}

static void survey_instruction(Selector *selector, const IrInstr *instr) {
    bool is_access = instr->op == IR_LOAD || instr->op == IR_STORE;
    IR_EACH_OPERAND (operand, instr)
        count_use(selector, *operand,
                  !is_access || operand != instr->arg || instr_of(selector, *operand)->block != instr->block);
    if (instr->op == IR_ZEXT && selector->optimizes) {
        float budget = selector->wants_small ? 0 : mir_block(selector->mir, instr->block)->frequency / 2;
        consider_extending(selector, instr->arg[0], budget, 0);
    } else if (instr->op == IR_CALL && selector->frame->moves_stack_pointer) {
        ArgumentLayout layout = x86_lay_out_arguments(selector, ir_signature(selector->function, instr->aux));
        x86_reserve_arguments(selector, &layout); // An alloca must know the room that all calls need.
    }
}

// Counts uses, numbers epochs and adds the phis. Goes backward, so that a dead instruction counts as no user; a phi
// uses its argument at the end of the predecessor. Returns the last epoch.
static uint32_t survey_block(Selector *selector, Block block, uint32_t epoch) {
    const IrFunction *function = selector->function;
    VEC_EACH (IrEdge, edge, ir_block(function, block)->successors)
        IR_EACH_PHI (phi, function, edge->block)
            count_use(selector, instr_of(selector, phi)->list[edge->index], true);
    for (Value value = ir_block(function, block)->last; value && op_of(selector, value) != IR_PHI;
         value = instr_of(selector, value)->previous) {
        const IrInstr *instr = instr_of(selector, value);
        bool stays = has_effect(instr) || !instr->next;
        epoch += stays;
        selector->values[value].epoch = epoch;
        if (stays || selector->values[value].uses)
            survey_instruction(selector, instr);
    }
    IR_EACH_PHI (phi, function, block) {
        Reg result = reg_of(selector, phi);
        Reg *arguments = mir_add_phi(selector->mir, block, result);
        for (uint32_t i = 0; i < instr_of(selector, phi)->count; i++)
            arguments[i] = result; // Stays, for a predecessor that is never reached.
    }
    return epoch;
}

static void describe_frame(Selector *selector) {
    const IrFunction *function = selector->function;
    X86Function *frame = selector->frame;
    MirFrame *shared = &selector->mir->frame;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const IrSlot *slot = &function->slots.items[i];
        if (!slot->is_unused)
            frame->stack_alignment = MAX(frame->stack_alignment, slot->alignment);
        if (slot->is_guard)
            shared->guard_slot = i + 1;
    }
    bool realigns = frame->stack_alignment > X86_STACK_ALIGNMENT;
    frame->has_frame_pointer = !function->options.omit_frame_pointer || realigns || frame->moves_stack_pointer ||
                               ir_may_contain(function, IR_FRAME_ADDRESS);
    shared->reserved = reg_bit(X86_RSP) | (frame->has_frame_pointer ? reg_bit(X86_RBP) : 0);
    if (realigns && frame->moves_stack_pointer)
        shared->reserved |= reg_bit(X86_LOCALS_POINTER);
    if (selector->asm_writes & shared->reserved & ~reg_bit(X86_RSP))
        error_at(selector->mir->context, function->symbol->location,
                 "an 'asm' statement changes a register that this function needs to reach its frame");
    shared->uses_frame_pointer = frame->has_frame_pointer && !realigns;
    shared->opens_at_entry = frame->has_frame_pointer || function->options.stack_clash_protection;
}

static void check_registers_allowed(const MirFunction *mir) {
    uint32_t floats = 1u << IR_F16 | 1u << IR_F32 | 1u << IR_F64 | 1u << IR_F80 | 1u << IR_F128 | IR_SEEN_VECTOR;
    if (mir->ir->options.general_regs_only && mir->ir->types_seen & floats)
        error_at(mir->context, mir->ir->symbol->location,
                 "floating-point and vector values are not available with '-mgeneral-regs-only'");
}

void x86_select(MirFunction *mir) {
    const IrFunction *function = mir->ir;
    Selector selector = {
        .mir = mir,
        .frame = NEW(mir->arena, X86Function),
        .function = function,
        .instrs = function->instrs,
        .options = &mir->context->options,
        .optimizes = function->options.level > 0,
        .wants_small = function->options.goal == GOAL_SIZE,
        .values = NEW_ARRAY(mir->arena, ValueState, function->instr_count),
    };
    check_registers_allowed(mir);
    mir->target_data = selector.frame;
    selector.frame->stack_alignment = X86_STACK_ALIGNMENT;
    selector.frame->moves_stack_pointer =
        ir_may_contain(function, IR_ALLOCA) || ir_may_contain(function, IR_STACK_RESTORE);
    const IrSignature *signature = ir_signature(function, function->signature);
    selector.parameters = x86_lay_out_arguments(&selector, signature);
    if (signature->param_count && signature->params[0].flags & IR_RESULT_ADDRESS)
        selector.result_address = new_reg(&selector, X86_INT64);
    if (ir_may_contain(function, IR_VA_START))
        selector.save_area = mir_add_slot(mir, SYSV_SAVED_VECTORS_END, 16);

    uint32_t epoch = 0;
    for (uint32_t i = mir->order.count; i-- > 0;)
        epoch = survey_block(&selector, mir->order.items[i], epoch);
    for (uint32_t i = mir->order.count; i-- > 0;)
        select_block(&selector, mir->order.items[i]);
    describe_frame(&selector);
}
