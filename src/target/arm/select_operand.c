// The last operand of a data instruction: a register that may be shifted on the way in, or one of the numbers that
// twelve bits can stand for. Most instructions have a counterpart that takes the opposite or the complement.
#include "target/arm/select.h"

// A shift costs its user no time, so several may each do it, unless one needs it in a register anyway.
static bool can_take_in(const Selector *selector, Value value) {
    const ValueState *state = &selector->values[value];
    return instr_of(selector, value)->block && (state->uses == 1 || (!state->reg && !selector->wants_small)) &&
           is_near(selector, value);
}

Shifted arm_match_shifted(const Selector *selector, Value value) {
    static const uint8_t shifts[] = {ARM_BY_LSL, ARM_BY_LSR, ARM_BY_ASR, ARM_BY_ROR, ARM_BY_ROR};
    const IrInstr *instr = instr_of(selector, value);
    unsigned count;
    if (!get_shift_count(selector, instr, &count) || !count || (instr->type != IR_I32 && instr->op != IR_SHL) ||
        !can_take_in(selector, value))
        return (Shifted){value, 0};
    return (Shifted){instr->arg[0],
                     (uint8_t)(shifts[instr->op - IR_SHL] + (instr->op == IR_ROTL ? 32 - count : count))};
}

static bool takes_immediate(const Selector *selector, const MirInstr *instr, unsigned op, uint32_t number) {
    bool is_thumb = selects_thumb(selector);
    if (is_thumb && (op == ARM_ADD || op == ARM_SUB) && !(instr->flags & ARM_SETS_FLAGS) && number <= 0xfff)
        return true;
    return op && (is_thumb || op != ARM_ORN) && arm_is_immediate(number, is_thumb);
}

// Adding a number and subtracting its opposite set the flags alike, but for zero and the least number.
bool arm_set_immediate(const Selector *selector, MirInstr *instr, uint32_t number) {
    static const uint16_t counterparts[ARM_TST + 1] = {
        [ARM_ADD] = ARM_SUB, [ARM_SUB] = ARM_ADD, [ARM_CMP] = ARM_CMN, [ARM_CMN] = ARM_CMP, [ARM_ADC] = ARM_SBC,
        [ARM_SBC] = ARM_ADC, [ARM_AND] = ARM_BIC, [ARM_BIC] = ARM_AND, [ARM_ORR] = ARM_ORN, [ARM_MOV] = ARM_MVN};
    unsigned op = instr->op;
    uint32_t other = op <= ARM_SUB || op >= ARM_CMP ? -number : ~number;
    bool is_other_shorter = other < number && other <= UINT8_MAX && counterparts[op] && op != ARM_ORR;
    if (is_other_shorter || !takes_immediate(selector, instr, op, number)) {
        if (!takes_immediate(selector, instr, counterparts[op], other))
            return false;
        instr->op = counterparts[op];
        number = other;
    }
    instr->immediate = number;
    return true;
}

// The bits above a narrow type do not matter, and are chosen so that the number can be encoded.
void arm_set_operand(Selector *selector, MirInstr *instr, Value value) {
    int64_t number;
    uint32_t all = (uint32_t)low_mask(8 * size_of(selector, value));
    if (get_immediate(selector, value, &number) && (arm_set_immediate(selector, instr, (uint32_t)number) ||
                                                    arm_set_immediate(selector, instr, (uint32_t)number & all)))
        return;
    Shifted shifted = arm_match_shifted(selector, value);
    instr->operands[2] = use_of(selector, shifted.value);
    instr->scale = shifted.shift;
}

// How much it saves to make the value the last operand.
static unsigned gain(const Selector *selector, Value value, bool may_invert) {
    int64_t number;
    if (get_immediate(selector, value, &number))
        return arm_is_immediate((uint32_t)number, selects_thumb(selector)) ? 3 : 0;
    return may_invert && covers(selector, value, IR_NOT) ? 2 : arm_match_shifted(selector, value).shift != 0;
}

MirInstr arm_data(Selector *selector, ArmOpcode op, unsigned flags, Value a, Value b) {
    MirInstr instr = {op, .size = 4, .flags = (uint8_t)flags};
    bool may_invert = op == ARM_AND || (op == ARM_ORR && selects_thumb(selector));
    if (op != ARM_SBC && op != ARM_CMP && op_of(selector, b) != IR_CONST &&
        gain(selector, a, may_invert) > gain(selector, b, may_invert)) {
        SWAP(Value, a, b);
        instr.op = op == ARM_SUB ? ARM_RSB : op;
    }
    if (may_invert && covers(selector, b, IR_NOT)) {
        instr.op = op == ARM_AND ? ARM_BIC : ARM_ORN;
        b = instr_of(selector, b)->arg[0];
    }
    instr.operands[1] = use_of(selector, a);
    arm_set_operand(selector, &instr, b);
    return instr;
}
