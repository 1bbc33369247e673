// Instruction selection by maximal munch, in one backward pass that serves every level.
//
// Users are seen before what they use. Each instruction in turn is the root of a pattern, which takes in as many of its
// operands' instructions as the target can do at once, and asks for the rest in registers. An instruction that has no
// effect and that nobody asked for is skipped: it is dead, or all of its users took it in.
//
//     t = shl i, 2;  p = ptradd a, t;  x = load p;  s = add s0, x      =>      addl (a,i,4), s
//
// The condition flags are no value: whoever needs them sets them just before, and a sweep over the finished block drops
// the comparisons whose outcome is there already.
#include "codegen/select.h"

#include "codegen/debug/selection.h"

#include "support/names.h"

#include "target/target.h"

// How far back an instruction's twin is sought: a bound that keeps selection linear.
enum { TWIN_WINDOW = 24 };
// Likewise, for the search through phis for values that are zero-extended.
enum { DEEPEST_PHI_WEB = 2, WIDEST_EXTENDED_PHI = 6 };

static bool is_plainly_positive(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    int64_t number;
    if (instr->op == IR_AND || instr->op == IR_LSHR)
        return get_immediate(selector, instr->arg[1], &number) && number > 0 && (instr->op == IR_AND || number < 32);
    return instr->op == IR_ZEXT;
}

// A conversion that changes no bit that matters shares its operand's register, and is never selected.
Reg assign_register(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    ValueState *state = &selector->values[value];
    MirAddress address;
    switch (instr->op) {
    case IR_CONST:
    case IR_UNDEF:
        state->reg = selector->rules->constant(selector, instr);
        selector->mir->virtuals.items[state->reg].is_undefined = instr->op == IR_UNDEF;
        return state->reg;
    case IR_GLOBAL:
    case IR_SLOT:
        return selector->rules->address_constant(selector, value);
    case IR_TRUNC:
        if (!ir_is_vector(instr->type))
            return reg_of(selector, instr->arg[0]);
        break;
    case IR_BITCAST:
        if (class_of(instr->type) == class_of(type_of(selector, instr->arg[0])))
            return reg_of(selector, instr->arg[0]);
        break;
    case IR_SEXT:
    case IR_ZEXT:
        if ((instr->op == IR_ZEXT || is_plainly_positive(selector, instr->arg[0])) &&
            is_zero_extended(selector, instr->arg[0]))
            return extended_reg(selector, instr->arg[0], false, register_size(instr->type));
        break;
    case IR_PARAM: // Nothing overwrites one on the stack, so it can be read again at any time, as a constant can.
        if (get_incoming_address(selector, instr, &address))
            return state->reg = selector->rules->stack_parameter(selector, instr, address);
        break;
    default:
        break;
    }
    return state->reg = new_reg(selector, class_of(instr->type));
}

// Every instruction that writes 32 bits of a register clears the rest, and narrow loads extend.
bool is_zero_extended(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    if (instr->op == IR_LOAD)
        return !ir_is_vector(instr->type);
    if (instr->type != IR_I32 || instr->op == IR_PHI)
        return selector->values[value].is_extended;
    return (instr->op >= IR_ADD && instr->op <= IR_SELECT) || instr->op == IR_ZEXT || instr->op == IR_SEXT;
}

Reg extended_reg(Selector *selector, Value value, bool is_signed, unsigned size) {
    unsigned from = size_of(selector, value);
    int64_t number;
    if (from >= size)
        return reg_of(selector, value);
    if (ir_get_int(selector->function, value, &number))
        return selector->rules->integer_constant(selector, is_signed ? number : number & (int64_t)low_mask(8 * from),
                                                 size);
    if (!is_signed && is_zero_extended(selector, value)) {
        Reg reg = reg_of(selector, value);
        if (size == 8) // The zeros are now part of what a spill must keep.
            selector->mir->virtuals.items[reg].class = CLASS_INT64;
        return reg;
    }
    Reg result = new_reg(selector, integer_class(size));
    selector->rules->emit_extension(selector, result, value, is_signed, size);
    return result;
}

Value unmasked_count(const Selector *selector, Value count, unsigned size) {
    int64_t needed = size == 8 ? 63 : 31;
    for (;;) {
        const IrInstr *instr = instr_of(selector, count);
        int64_t mask;
        bool keeps_bits = instr->op == IR_TRUNC || instr->op == IR_ZEXT || instr->op == IR_SEXT ||
                          (instr->op == IR_AND && get_immediate(selector, instr->arg[1], &mask) && !(needed & ~mask));
        if (!keeps_bits || !is_near(selector, count))
            return count;
        count = instr->arg[0];
    }
}

Value find_earlier(const Selector *selector, IrOp op, Value a, Value b) {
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

bool leave_to_twin(Selector *selector, const IrInstr *instr, IrOp twin_op) {
    if (selector->values[selector->root].twin || !ir_may_contain(selector->function, twin_op))
        return false;
    Value earlier = find_earlier(selector, twin_op, instr->arg[0], instr->arg[1]);
    if (!earlier)
        return false;
    reg_of(selector, earlier);
    selector->values[earlier].twin = selector->root;
    return true;
}

static bool is_used_before_root(const Selector *selector, Value value) {
    for (Value user = instr_of(selector, value)->next; user != selector->root; user = instr_of(selector, user)->next)
        IR_EACH_OPERAND (operand, instr_of(selector, user))
            if (*operand == value)
                return true;
    return false;
}

void share_operands(Selector *selector, const IrInstr *instr) {
    for (unsigned i = 0; i < 2 && instr->arg[0] != instr->arg[1]; i++)
        selector->values[instr->arg[i]].uses -= selector->values[instr->arg[i]].uses == 2;
}

Reg result_for_flags(Selector *selector, IrOp op, const IrInstr *predicate) {
    Value twin = find_earlier(selector, op, predicate->arg[0], predicate->arg[1]);
    if (!twin || is_used_before_root(selector, twin))
        return new_reg(selector, class_of(type_of(selector, predicate->arg[0])));
    selector->values[twin].is_done = true;
    share_operands(selector, predicate);
    return reg_of(selector, twin);
}

// Outside a loop that it was moved out of, a predicate keeps one register alive where its operands might take two.
bool is_repeatable(const Selector *selector, Value condition) {
    const IrInstr *instr = instr_of(selector, condition);
    return is_predicate(instr->op) &&
           (is_near(selector, condition) || (instr->op == IR_CMP && op_of(selector, instr->arg[1]) == IR_CONST));
}

// Taking in a sum that others need as well would keep its operands alive beside it.
bool is_worth_taking(const Selector *selector, Value sum, unsigned depth) {
    const ValueState *state = &selector->values[sum];
    if (sum == selector->root || (state->uses == 1 && is_near(selector, sum)))
        return true;
    return depth == 0 && !state->escapes;
}

Value stored_bits(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    return instr->op == IR_BITCAST && covers(selector, value, IR_BITCAST) ? instr->arg[0] : value;
}

Piece next_piece(const Selector *selector, Piece last, uint64_t total) {
    uint64_t done = last.offset + last.size;
    bool has_vectors = selector->mir->target->classes[CLASS_FLOAT128].members;
    uint64_t widest = selector->function->options.general_regs_only || !has_vectors ? word_size(selector) : 16;
    if (done == total)
        return (Piece){total, 0};
    uint64_t size = (uint64_t)1 << floor_log2(MIN(total - done, widest));
    if (size < widest && size < total - done && 2 * size <= total)
        return (Piece){total - 2 * size, 2 * (unsigned)size};
    return (Piece){done, (unsigned)size};
}

StackGrowth plan_growth(const Selector *selector, const IrInstr *alloca) {
    int32_t unit = (int32_t)selector->frame->stack_alignment;
    return (StackGrowth){unit, MAX((int32_t)alloca->aux - unit, 0),
                         (int32_t)align_up(selector->mir->frame.outgoing_size, (uint64_t)unit)};
}

MirAddress literal_address(Selector *selector, Wide bits, unsigned size) {
    uint8_t bytes[16];
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)((i < 8 ? bits.low : bits.high) >> i % 8 * 8);
    return symbol_address(ir_literal(selector->function->module, bytes, size, size), 0, 0);
}

const IrSymbol *stack_guard_symbol(Selector *selector) {
    IrSymbol *guard =
        ir_symbol(selector->function->module, intern_string(selector->mir->context, "__stack_chk_guard"), IR_OBJECT);
    guard->is_live = true;
    return guard;
}

static bool has_static_tls(const Selector *selector) {
    return (!is_position_independent(selector) || selector->options->pie) && !selector->options->for_running_process;
}

IrTlsModel tls_model(const Selector *selector, const IrSymbol *symbol) {
    bool is_local = ir_binds_locally(selector->function->module, symbol) &&
                    (symbol->is_defined || symbol->visibility != IR_VISIBLE);
    IrTlsModel known = has_static_tls(selector) ? IR_INITIAL_EXEC + is_local : IR_GLOBAL_DYNAMIC + is_local;
    IrTlsModel asked = MAX(symbol->tls_model, IR_GLOBAL_DYNAMIC + selector->options->tls_model);
    return MAX(known, asked);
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
                                                       ? extended_reg(selector, argument, false, 8)
                                                       : reg_of(selector, argument);
        }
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
            if (selector->optimizes && selector->rules->writes_flags(instr)) {
                if (setter && selector->rules->repeats_flags(setter, instr))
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
        selector->rules->select_entry(selector);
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
        if (op_of(selector, instr->list[i]) != IR_CONST && !is_zero_extended(selector, instr->list[i]))
            cost += mir_block(selector->mir, ir_predecessor(selector->function, instr->block, i))->frequency;
    }
    selector->values[phi].is_extended = cost <= budget;
    if (cost <= budget)
        extended_reg(selector, phi, false, 8);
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
        ArgumentLayout layout =
            selector->rules->lay_out_arguments(selector, ir_signature(selector->function, instr->aux));
        reserve_arguments(selector, &layout); // An alloca must know the room that all calls need.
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
    FrameNeeds *frame = selector->frame;
    MirFrame *shared = &selector->mir->frame;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const IrSlot *slot = &function->slots.items[i];
        if (!slot->is_unused)
            frame->stack_alignment = MAX(frame->stack_alignment, slot->alignment);
        if (slot->is_guard)
            shared->guard_slot = i + 1;
    }
    bool realigns = frame->stack_alignment > usual_stack_alignment(selector->mir);
    bool is_asked_for = !function->options.omit_frame_pointer && (function->options.keep_leaf_frame_pointer ||
                                                                  !selector->mir->context->target->has_frame_records);
    frame->has_frame_pointer |=
        is_asked_for || realigns || frame->moves_stack_pointer || ir_may_contain(function, IR_FRAME_ADDRESS);
    shared->reserved = reg_bit(selector->rules->stack_pointer) |
                       (frame->has_frame_pointer ? reg_bit(selector->rules->frame_pointer) : 0);
    if (realigns && frame->moves_stack_pointer)
        shared->reserved |= reg_bit(selector->rules->locals_pointer);
    if (selector->asm_writes & shared->reserved & ~reg_bit(selector->rules->stack_pointer))
        error_at(selector->mir->context, function->symbol->location,
                 "an 'asm' statement changes a register that this function needs to reach its frame");
    shared->spill_alignment = frame->stack_alignment;
    shared->uses_frame_pointer = frame->has_frame_pointer && !realigns;
    shared->opens_at_entry = frame->has_frame_pointer || function->options.stack_clash_protection;
}

static void check_registers_allowed(const MirFunction *mir) {
    uint32_t floats = 1u << IR_F16 | 1u << IR_F32 | 1u << IR_F64 | 1u << IR_F80 | 1u << IR_F128 | IR_SEEN_VECTOR;
    if (mir->ir->options.general_regs_only && mir->ir->types_seen & floats)
        error_at(mir->context, mir->ir->symbol->location,
                 "floating-point and vector values are not available with '-mgeneral-regs-only'");
}

Selector new_selector(MirFunction *mir, const SelectionRules *rules) {
    const IrFunction *function = mir->ir;
    Selector selector = {
        .rules = rules,
        .mir = mir,
        .frame = NEW(mir->arena, FrameNeeds),
        .function = function,
        .instrs = function->instrs,
        .options = &mir->context->options,
        .optimizes = function->options.level > 0,
        .wants_small = function->options.goal == GOAL_SIZE,
        .word_size = (uint8_t)ir_type_size(function->module->size_type),
        .values = NEW_ARRAY(mir->arena, ValueState, function->instr_count),
    };
    check_registers_allowed(mir);
    mir->needs = selector.frame;
    selector.frame->stack_alignment = usual_stack_alignment(mir);
    selector.frame->moves_stack_pointer =
        ir_may_contain(function, IR_ALLOCA) || ir_may_contain(function, IR_STACK_RESTORE);
    selector.parameters = rules->lay_out_arguments(&selector, ir_signature(function, function->signature));
    return selector;
}

void select_function(Selector *selector) {
    const MirFunction *mir = selector->mir;
    uint32_t epoch = 0;
    if (mir->trace)
        trace_calls(selector);
    for (uint32_t i = mir->order.count; i-- > 0;)
        epoch = survey_block(selector, mir->order.items[i], epoch);
    for (uint32_t i = mir->order.count; i-- > 0;)
        select_block(selector, mir->order.items[i]);
    describe_frame(selector);
    if (mir->trace)
        trace_selected_values(selector);
}
