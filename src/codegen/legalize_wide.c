// Splits integers of twice a register's width into pairs: __int128 on 64-bit targets, long long on 32-bit ones.
// pairs.c has the arithmetic; here are the walk, memory, calls and conversions.
//
// Blocks are visited in reverse postorder, so an operand's halves exist before its users but for phis, which are filled
// in last. Division is a call by now, and so is each conversion to or from floating point that the target cannot do.
#include "codegen/legalize.h"
#include "codegen/pairs.h"
#include "ir/debug.h"
#include "ir/dominators.h"
#include "ir/edit.h"
#include "ir/known_bits.h"
#include "support/context.h"
#include "support/diagnostics.h"

typedef struct {
    IrFunction *function;
    Arena *scratch;
    IrBuilder builder;
    IrType wide, half;
    unsigned half_size;
    Pair *pairs;    // By value.
    IndexVec split; // The instructions that their pairs replace.
    bool has_phis;
} Splitter;

static bool is_wide(const Splitter *splitter, Value value) {
    value = ir_resolve(splitter->function, value);
    IrType type = ir_type_of(splitter->function, value);
    return type == splitter->wide || (type == IR_TUPLE && splitter->pairs[value].low); // See split_results.
}

static Pair pair_of(const Splitter *splitter, Value value) {
    IrFunction *function = splitter->function;
    value = ir_resolve(function, value);
    IrInstr instr = *ir_instr(function, value);
    if (instr.op == IR_UNDEF)
        return (Pair){ir_undef(function, splitter->half), ir_undef(function, splitter->half)};
    if (instr.op != IR_CONST)
        return splitter->pairs[value];
    Value low = ir_int(function, splitter->half, (int64_t)instr.bits.low);
    Wide high = wide_shift_right(instr.bits, 8 * splitter->half_size, false);
    return (Pair){low, ir_int(function, splitter->half, (int64_t)high.low)};
}

static void set_pair(Splitter *splitter, Value value, Pair pair) {
    splitter->pairs[value] = pair;
    VEC_PUSH(splitter->scratch, splitter->split, value);
}

// ---- Memory ----

static Pair load_pair(Splitter *splitter, Value address, int64_t offset, AliasTag tag, unsigned flags) {
    IrBuilder *builder = &splitter->builder;
    Value low = ir_load(builder, splitter->half, address, offset, tag, flags);
    return (Pair){low, ir_load(builder, splitter->half, address, offset + splitter->half_size, tag, flags)};
}

static void store_pair(Splitter *splitter, Value address, int64_t offset, Pair pair, AliasTag tag, unsigned flags) {
    ir_store(&splitter->builder, address, offset, pair.low, tag, flags);
    ir_store(&splitter->builder, address, offset + splitter->half_size, pair.high, tag, flags);
}

// Two new parameters or results, numbered from `model.aux`, right after an instruction.
static Pair add_numbered_pair(Splitter *splitter, IrInstr model, Value after) {
    IrBuilder builder = splitter->builder;
    builder.before = ir_instr(splitter->function, after)->next;
    model.type = splitter->half;
    Value low = insert_unfolded(&builder, model);
    model.aux++;
    return (Pair){low, insert_unfolded(&builder, model)};
}

// Returns the old contents, if the access gives any.
static Pair access_atomically(Splitter *splitter, IrOp op, const IrInstr *access) {
    IrInstr instr = {op, op == IR_PAIR_STORE ? IR_VOID : IR_TUPLE, access->flags, .count = 1};
    instr.list = ir_new_list(splitter->function, 2 * ir_operand_count(access));
    instr.list[0] =
        ir_binary_int(&splitter->builder, IR_PTRADD, access->arg[0], op == IR_PAIR_CAS ? 0 : access->offset);
    for (uint32_t i = 1; i < ir_operand_count(access); i++) {
        Pair operand = pair_of(splitter, access->operands[i]);
        instr.list[instr.count++] = operand.low;
        instr.list[instr.count++] = operand.high;
    }
    Value value = insert_unfolded(&splitter->builder, instr);
    return op == IR_PAIR_STORE ? (Pair){0} : add_numbered_pair(splitter, (IrInstr){IR_RESULT, .arg = {value}}, value);
}

static void split_store(Splitter *splitter, const IrInstr *store) {
    const IrFunction *function = splitter->function;
    Value value = store->arg[1];
    if (store->flags & IR_ORDERING_MASK)
        access_atomically(splitter, IR_PAIR_STORE, store);
    else if (ir_op(function, value) == IR_BITCAST)
        insert_unfolded(&splitter->builder,
                        (IrInstr){IR_STORE, IR_VOID, store->flags, .arg = {store->arg[0], ir_arg(function, value, 0)},
                                  .offset = store->offset, .aux = store->aux});
    else
        store_pair(splitter, store->arg[0], store->offset, pair_of(splitter, value), store->aux, store->flags);
}

// ---- Conversions ----

static Value temporary(Splitter *splitter) {
    unsigned size = ir_type_size(splitter->wide);
    uint32_t slot = ir_add_slot(splitter->function, (IrSlot){.size = size, .alignment = size});
    return ir_slot_address(splitter->function, slot, 0);
}

static Pair halves_of(Splitter *splitter, Value whole) {
    IrInstr half = {IR_HALF, splitter->half, .arg = {whole}};
    Value low = insert_unfolded(&splitter->builder, half);
    half.aux = 1;
    return (Pair){low, insert_unfolded(&splitter->builder, half)};
}

static Value join(Splitter *splitter, IrType type, Pair pair) {
    return insert_unfolded(&splitter->builder, (IrInstr){IR_JOIN, type, .arg = {pair.low, pair.high}});
}

static bool can_join(const Splitter *splitter, IrType type) {
    return splitter->half == splitter->function->module->size_type &&
           target_has_operation(splitter->function, IR_JOIN, type);
}

static Pair bits_of(Splitter *splitter, Value whole) {
    if (can_join(splitter, ir_type_of(splitter->function, whole)))
        return halves_of(splitter, whole);
    Value memory = temporary(splitter);
    ir_store(&splitter->builder, memory, 0, whole, 0, 0);
    return load_pair(splitter, memory, 0, 0, 0);
}

static Value from_bits(Splitter *splitter, IrType type, Pair pair) {
    if (can_join(splitter, type))
        return join(splitter, type, pair);
    Value memory = temporary(splitter);
    store_pair(splitter, memory, 0, pair, 0, 0);
    return ir_load(&splitter->builder, type, memory, 0, 0, 0);
}

// ---- Lanes ----

// A wide lane crosses between a vector and its halves as a double.
static Value as_doubles(Splitter *splitter, Value value) {
    IrType type = ir_type_of(splitter->function, value);
    if (!ir_is_vector(type))
        return from_bits(splitter, IR_F64, pair_of(splitter, value));
    IrInstr cast = {IR_BITCAST, ir_vector_type(IR_F64, ir_lane_count(type)), .arg = {value}};
    return insert_unfolded(&splitter->builder, cast);
}

// For IR_SPLAT, IR_INSERT, IR_CONCAT and IR_EXTRACT.
static Value move_lanes_as_doubles(Splitter *splitter, IrInstr instr) {
    for (uint32_t i = 0; i < ir_operand_count(&instr); i++)
        instr.arg[i] = as_doubles(splitter, instr.arg[i]);
    instr.type = ir_vector_type(IR_F64, ir_lane_count(instr.type));
    return insert_unfolded(&splitter->builder, instr);
}

// ---- Single instructions ----

static Pair split_result(Splitter *splitter, const IrInstr *instr) {
    IrBuilder *builder = &splitter->builder;
    Value a = instr->arg[0];
    switch (instr->op) {
    case IR_ZEXT:
    case IR_SEXT:
        return pair_extend(builder, ir_resize(builder, splitter->half, a, instr->op == IR_SEXT), instr->op == IR_SEXT);
    case IR_BITCAST:
        return bits_of(splitter, a);
    case IR_EXTRACT:
        return bits_of(splitter, move_lanes_as_doubles(splitter, *instr));
    case IR_FTOSI:
    case IR_FTOUI:
        return halves_of(splitter, insert_unfolded(builder, *instr));
    case IR_SELECT: {
        Pair if_true = pair_of(splitter, instr->arg[1]);
        return pair_select(builder, a, if_true, pair_of(splitter, instr->third));
    }
    case IR_LOAD:
        if (instr->flags & IR_ORDERING_MASK)
            return access_atomically(splitter, IR_PAIR_LOAD, instr);
        return load_pair(splitter, a, instr->offset, instr->aux, instr->flags);
    case IR_ATOMIC_CAS:
        return access_atomically(splitter, IR_PAIR_CAS, instr);
    default:
        break;
    }
    if (instr->op < IR_ADD || instr->op > IR_BSWAP || ir_op_is(instr->op, OP_MAY_TRAP))
        internal_error(splitter->function->module->context, "cannot split a wide %s", ir_ops[instr->op].name);
    Pair left = pair_of(splitter, a);
    if (ir_is_shift(instr->op))
        return pair_shift(builder, instr->op, left, instr->arg[1]);
    if (ir_operand_count(instr) == 1)
        return pair_unary(builder, instr->op, left);
    return pair_binary(builder, instr->op, left, pair_of(splitter, instr->arg[1]));
}

// An instruction that takes a wide value and gives one of another type.
static Value split_user(Splitter *splitter, IrInstr instr) {
    IrBuilder *builder = &splitter->builder;
    if (instr.op == IR_SPLAT || instr.op == IR_INSERT || instr.op == IR_CONCAT) {
        Value doubles = move_lanes_as_doubles(splitter, instr);
        return insert_unfolded(builder, (IrInstr){IR_BITCAST, instr.type, .arg = {doubles}});
    }
    Pair a = pair_of(splitter, instr.arg[0]);
    switch (instr.op) {
    case IR_CMP:
        return pair_compare(builder, instr.aux, a, pair_of(splitter, instr.arg[1]));
    case IR_TRUNC:
        return ir_resize(builder, instr.type, a.low, false);
    case IR_BITCAST:
        return from_bits(splitter, instr.type, a);
    case IR_SITOF:
    case IR_UITOF:
        instr.arg[0] = join(splitter, splitter->wide, a);
        return insert_unfolded(builder, instr);
    default:
        if (instr.op < IR_SADD_OVERFLOWS || instr.op > IR_UMUL_OVERFLOWS)
            internal_error(splitter->function->module->context, "cannot split what %s takes", ir_ops[instr.op].name);
        return pair_overflows(builder, instr.op, a, pair_of(splitter, instr.arg[1]));
    }
}

// ---- Calls ----

// Copies the pieces, each wide one as two, and returns how many there are then.
static uint32_t split_pieces(const Splitter *splitter, const IrParam *from, uint32_t count, IrParam *to) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        to[made++] = from[i];
        if (from[i].type != splitter->wide)
            continue;
        to[made - 1].type = splitter->half;
        to[made - 1].alignment_log2 = (uint8_t)floor_log2(2 * splitter->half_size);
        to[made++] = (IrParam){.type = splitter->half, .flags = from[i].flags | IR_CONTINUES};
    }
    return made;
}

static uint32_t split_signature(const Splitter *splitter, uint32_t number) {
    const IrSignature *old = ir_signature(splitter->function, number);
    IrSignature signature = *old;
    IrParam *params = NEW_ARRAY(splitter->scratch, IrParam, 2 * old->param_count);
    signature.params = params;
    signature.fixed_count = split_pieces(splitter, old->params, old->fixed_count, params);
    signature.param_count = split_pieces(splitter, old->params, old->param_count, params);
    signature.result_count = (uint8_t)split_pieces(splitter, old->results, old->result_count, signature.results);
    return ir_intern_signature(splitter->function->module, &signature);
}

static void split_list(Splitter *splitter, Value value) {
    IrInstr old = *ir_instr(splitter->function, value);
    Value *list = ir_new_list(splitter->function, 2 * old.count);
    uint32_t count = 0;
    IR_EACH_OPERAND (operand, &old) {
        if (!is_wide(splitter, *operand)) {
            list[count++] = *operand;
            continue;
        }
        Pair pair = pair_of(splitter, *operand);
        list[count++] = pair.low;
        list[count++] = pair.high;
    }
    ir_instr(splitter->function, value)->list = list;
    ir_instr(splitter->function, value)->count = count;
}

// Gives a parameter or a result its new number, or two if it is wide.
static void renumber(Splitter *splitter, Value value, uint32_t wide_before) {
    IrInstr *instr = ir_instr(splitter->function, value);
    instr->aux += wide_before;
    if (instr->type == splitter->wide)
        set_pair(splitter, value, add_numbered_pair(splitter, *instr, value));
}

static uint32_t count_wide_pieces(const Splitter *splitter, const IrParam *pieces, uint32_t count) {
    uint32_t wide = 0;
    for (uint32_t i = 0; i < count; i++)
        wide += pieces[i].type == splitter->wide;
    return wide;
}

// How many of the first results of a call or an asm are wide.
static uint32_t count_wide_results(const Splitter *splitter, const IrInstr *source, uint32_t count) {
    if (source->op == IR_CALL)
        return count_wide_pieces(splitter, ir_signature(splitter->function, source->aux)->results, count);
    uint32_t wide = 0;
    for (const IrAsmOperand *output = splitter->function->asms.items[source->aux]->operands; count; output++) {
        wide += !output->is_address && output->type == splitter->wide;
        count -= !output->is_address;
    }
    return wide;
}

static void split_results(Splitter *splitter, Value source) {
    IrFunction *function = splitter->function;
    if (ir_type_of(function, source) == splitter->wide) {
        ir_instr(function, source)->type = IR_TUPLE;
        splitter->pairs[source] = add_numbered_pair(splitter, (IrInstr){.op = IR_RESULT, .arg = {source}}, source);
        return;
    }
    for (Value result = ir_instr(function, source)->next, next; ir_op(function, result) == IR_RESULT; result = next) {
        next = ir_instr(function, result)->next;
        renumber(splitter, result,
                 count_wide_results(splitter, ir_instr(function, source), ir_instr(function, result)->aux));
    }
}

// ---- The walk ----

// A counter of bits or a masked value often has nothing in its high half.
static void split_phi(Splitter *splitter, Value phi) {
    IrFunction *function = splitter->function;
    bool is_short = ir_is_word(splitter->wide) && ir_possible_bits(function, phi) >> 8 * splitter->half_size == 0;
    Value low = ir_add_phi(function, splitter->builder.block, splitter->half);
    Value high =
        is_short ? ir_int(function, splitter->half, 0) : ir_add_phi(function, splitter->builder.block, splitter->half);
    set_pair(splitter, phi, (Pair){low, high});
    splitter->has_phis = true;
}

static void fill_phis(Splitter *splitter, Value phi) {
    IrFunction *function = splitter->function;
    Pair halves = splitter->pairs[phi];
    for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
        Pair incoming = pair_of(splitter, ir_instr(function, phi)->list[i]);
        ir_instr(function, halves.low)->list[i] = incoming.low;
        if (ir_op(function, halves.high) == IR_PHI)
            ir_instr(function, halves.high)->list[i] = incoming.high;
    }
}

static bool may_touch_wide(const Splitter *splitter, const IrInstr *instr) {
    if (instr->op == IR_PARAM || instr->type == splitter->wide ||
        (instr->type == IR_TUPLE && instr->op != IR_MACHINE_EFFECT))
        return true;
    IR_EACH_OPERAND (operand, instr)
        if (is_wide(splitter, *operand))
            return true;
    return false;
}

static void split_instruction(Splitter *splitter, Value value) {
    IrFunction *function = splitter->function;
    IrInstr instr = *ir_instr(function, value);
    splitter->builder = ir_builder_before(function, value);
    switch (instr.op) {
    case IR_PARAM:
        renumber(splitter, value,
                 count_wide_pieces(splitter, ir_signature(function, function->signature)->params, instr.aux));
        break;
    case IR_PHI:
        split_phi(splitter, value);
        break;
    case IR_CALL:
    case IR_ASM:
    case IR_RETURN:
        split_list(splitter, value);
        split_results(splitter, value);
        if (instr.op == IR_CALL)
            ir_instr(function, value)->aux = split_signature(splitter, instr.aux);
        break;
    case IR_RESULT:
        break;
    default:
        ir_resolve_operands(function, &instr);
        if (instr.type == splitter->wide) {
            set_pair(splitter, value, split_result(splitter, &instr));
        } else if (instr.op == IR_STORE) {
            split_store(splitter, &instr);
            ir_remove(function, value);
        } else {
            ir_replace(function, value, split_user(splitter, instr));
        }
    }
}

static bool is_needed_by_users_only(const IrInstr *instr) {
    return instr->op == IR_PHI || ir_op_is(instr->op, OP_PURE);
}

// The selector skips what nobody uses, but takes a phi for a user: a high half that only feeds itself would stay.
static void remove_unused_cycles(IrFunction *function, Arena *scratch) {
    bool *is_needed = NEW_ARRAY(scratch, bool, function->instr_count);
    IndexVec pending = {0};
    for (Value value = 1; value < function->instr_count; value++)
        if (ir_op(function, value) >= IR_PARAM && !is_needed_by_users_only(ir_instr(function, value))) {
            is_needed[value] = true;
            VEC_PUSH(scratch, pending, value);
        }
    while (pending.count) {
        const IrInstr *user = ir_instr(function, VEC_POP(pending));
        IR_EACH_OPERAND (operand, user) {
            if (!is_needed[*operand])
                VEC_PUSH(scratch, pending, *operand);
            is_needed[*operand] = true;
        }
    }
    for (Value value = 1; value < function->instr_count; value++)
        if (!is_needed[value] && is_needed_by_users_only(ir_instr(function, value)))
            ir_remove(function, value);
}

void split_wide_integers(IrFunction *function, IrType wide) {
    const IrSignature *signature = ir_signature(function, function->signature);
    Arena *scratch = &function->module->context->scratch;
    Splitter splitter = {function, scratch, .wide = wide, .half = wide - 1, .half_size = ir_type_size(wide - 1)};
    if (!(function->types_seen & 1u << wide) &&
        !count_wide_pieces(&splitter, signature->params, signature->param_count))
        return;
    ir_remove_unreachable_blocks(function);
    splitter.pairs = NEW_ARRAY(scratch, Pair, function->instr_count);
    Value first_new = function->instr_count;
    IrOrder order = ir_order(function, scratch);
    for (uint32_t i = 0; i < order.count; i++)
        IR_EACH_INSTR (value, function, order.blocks[i])
            if (value < first_new && may_touch_wide(&splitter, ir_instr(function, value)))
                split_instruction(&splitter, value);
    VEC_EACH (Value, value, splitter.split)
        if (ir_op(function, *value) == IR_PHI)
            fill_phis(&splitter, *value);
    VEC_EACH (Value, value, splitter.split) {
        debug_split(function, *value, splitter.pairs[*value].low, splitter.pairs[*value].high);
        ir_remove(function, *value);
    }
    function->signature = split_signature(&splitter, function->signature);
    ir_apply_forwards(function);
    if (splitter.has_phis && function->options.level > 0)
        remove_unused_cycles(function, scratch);
}
