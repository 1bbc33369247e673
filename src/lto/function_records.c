// A function's stored form: its tables, its floating values, its blocks with their edges, and their instructions.
//
// What an instruction holds follows from its row in ir/ops.h, so a new operation needs nothing here unless its `aux`
// indexes a table. The reader checks every index, and then has the verifier look at the whole.
#include "ir/verify.h"
#include "lto/records.h"
#include "support/context.h"

// What a declaration says of a function holds for the calls in its own unit, so they take it along.
enum {
    DECLARED_TRAITS = IR_NO_RETURN | IR_RETURNS_TWICE | IR_NO_READS | IR_NO_WRITES | IR_RETURNS_FRESH | IR_STANDARD
};

// The writer's function is compact: first its placed values, in order, and then the floating ones.
typedef struct {
    Stream *stream;
    IrFunction *function;
    uint32_t placed_count, floating_count;
    Value first_placed;
    Value *floating; // The reader's: two may become one, when their symbols do.
} FunctionStream;

static void transfer_slot(Stream *stream, IrSlot *slot) {
    slot->size = transfer_size(stream, slot->size);
    transfer_alignment(stream, &slot->alignment);
    check_stream(stream, slot->alignment, "a variable has no alignment");
    transfer_location(stream, &slot->location);
    transfer_name(stream, &slot->name);
    TRANSFER_FLAG(stream, slot->is_pinned);
    TRANSFER_FLAG(stream, slot->has_array);
    TRANSFER_FLAG(stream, slot->has_char_array);
    TRANSFER_FLAG(stream, slot->is_watched);
    TRANSFER_FLAG(stream, slot->is_unused);
}

static void transfer_cases(Stream *stream, Arena *arena, IrCaseVec *cases) {
    TRANSFER_EACH (stream, arena, IrCase, each, *cases) {
        TRANSFER_SIGNED(stream, each->low);
        TRANSFER_SIGNED(stream, each->high);
        TRANSFER(stream, each->successor, UINT32_MAX);
    }
}

static void transfer_asm_operand(Stream *stream, IrAsmOperand operand, IrAsmOperand *result) {
    transfer_string(stream, &operand.constraint);
    transfer_optional_string(stream, &operand.register_name);
    transfer_type(stream, &operand.type);
    TRANSFER_FLAG(stream, operand.is_output);
    TRANSFER_FLAG(stream, operand.is_address);
    if (is_reading(stream))
        *result = operand;
}

// The statement may be one of the target's own, in read-only memory.
static void transfer_asm(Stream *stream, const IrAsm **result) {
    Arena *arena = stream->module->arena;
    IrAsm statement = is_reading(stream) ? (IrAsm){0} : **result;
    VEC(IrAsmOperand) operands = {(IrAsmOperand *)statement.operands, statement.operand_count, 0};
    transfer_string(stream, &statement.text);
    TRANSFER_EACH (stream, arena, IrAsmOperand, operand, operands)
        transfer_asm_operand(stream, *operand, operand);
    statement.operands = operands.items;
    statement.operand_count = operands.count;
    TRANSFER(stream, statement.first_label, UINT16_MAX);
    TRANSFER(stream, statement.label_count, UINT16_MAX);
    TRANSFER_EACH (stream, arena, const char *, clobber, statement.clobbers)
        transfer_string(stream, clobber);
    TRANSFER_FLAG(stream, statement.is_basic);
    TRANSFER_FLAG(stream, statement.is_volatile);
    TRANSFER_FLAG(stream, statement.clobbers_memory);
    if (is_reading(stream))
        *result = arena_copy(arena, &statement, sizeof statement);
}

static void transfer_label(Stream *stream, IrFunction *function, IrSymbol **label) {
    transfer_symbol(stream, label);
    check_stream(stream, (*label)->kind == IR_LABEL && !(*label)->function, "a label is defined twice");
    (*label)->function = function;
    ir_define(stream->module, *label);
}

static void transfer_param_names(Stream *stream, IrFunction *function) {
    if (!transfer_number(stream, function->param_names != NULL, 1))
        return;
    uint32_t count = ir_signature(function, function->signature)->param_count;
    if (is_reading(stream))
        function->param_names = NEW_ARRAY(stream->module->arena, struct Name *, count);
    for (uint32_t i = 0; i < count; i++)
        transfer_name(stream, &function->param_names[i]);
}

static void transfer_tables(Stream *stream, IrFunction *function) {
    Arena *arena = &function->arena;
    transfer_signature_number(stream, &function->signature);
    transfer_plain(stream, &function->options, sizeof function->options);
    transfer_location(stream, &function->end_location);
    TRANSFER_FLAG(stream, function->calls_returns_twice);
    transfer_param_names(stream, function);
    TRANSFER_EACH (stream, arena, IrSlot, slot, function->slots)
        transfer_slot(stream, slot);
    TRANSFER_EACH (stream, arena, IrCaseVec, cases, function->switches)
        transfer_cases(stream, arena, cases);
    TRANSFER_EACH (stream, arena, const IrAsm *, statement, function->asms)
        transfer_asm(stream, statement);
    TRANSFER_EACH (stream, arena, IrSymbol *, label, function->labels)
        transfer_label(stream, function, label);
}

static Value transfer_constant(Stream *stream, IrFunction *function, IrInstr instr) {
    transfer_type(stream, &instr.type);
    check_stream(stream, instr.type != IR_VOID && instr.type != IR_TUPLE, "a constant has no type");
    if (instr.op == IR_UNDEF)
        return ir_undef(function, instr.type);
    instr.bits.low = (uint64_t)transfer_signed(stream, (int64_t)instr.bits.low);
    if (ir_type_size(instr.type) > sizeof instr.bits.low)
        instr.bits.high = (uint64_t)transfer_signed(stream, (int64_t)instr.bits.high);
    return ir_const(function, instr.type, instr.bits);
}

static Value transfer_floating(Stream *stream, IrFunction *function, IrInstr instr) {
    TRANSFER(stream, instr.op, IR_OP_COUNT - 1);
    check_stream(stream, ir_op_is(instr.op, OP_FLOATS), "an instruction is in no block");
    if (!ir_is_address(instr.op))
        return transfer_constant(stream, function, instr);
    TRANSFER_SIGNED(stream, instr.address.offset);
    if (instr.op == IR_SLOT)
        return ir_slot_address(function, transfer_index(stream, instr.address.base, function->slots.count),
                               instr.address.offset);
    IrSymbol *symbol = is_reading(stream) ? NULL : ir_symbol_of(function, &instr);
    transfer_symbol(stream, &symbol);
    return ir_global(function, symbol, instr.address.offset);
}

// A placed operand is written as its distance from its user, which is mostly small. The low bit marks a floating one.
static Value transfer_operand(const FunctionStream *body, Value operand, Value user) {
    Stream *stream = body->stream;
    int64_t code = operand > body->placed_count ? 2 * (int64_t)(operand - body->placed_count - 1) + 1
                                                : 2 * ((int64_t)user - operand);
    TRANSFER_SIGNED(stream, code);
    if (!is_reading(stream))
        return operand;
    uint64_t index = code & 1 ? (uint64_t)code / 2 : (uint64_t)(user - body->first_placed - code / 2);
    check_stream(stream, index < (code & 1 ? body->floating_count : body->placed_count), "an operand is missing");
    return code & 1 ? body->floating[index] : body->first_placed + (Value)index;
}

static void transfer_aux(const FunctionStream *body, IrInstr *instr) {
    if (instr->op == IR_CALL)
        transfer_signature_number(body->stream, &instr->aux);
    else if (instr->op == IR_ASM)
        instr->aux = transfer_index(body->stream, instr->aux, body->function->asms.count);
    else
        TRANSFER(body->stream, instr->aux, UINT32_MAX);
}

static void transfer_instr(const FunctionStream *body, IrInstr *instr, Value value) {
    Stream *stream = body->stream;
    if (instr->op == IR_CALL)
        instr->flags |= ir_call_traits(body->function, instr) & DECLARED_TRAITS;
    TRANSFER(stream, instr->op, IR_OP_COUNT - 1);
    transfer_type(stream, &instr->type);
    TRANSFER(stream, instr->flags, UINT16_MAX);
    if (ir_ops[instr->op].operand_count == OP_LIST) {
        instr->count = transfer_count(stream, instr->count);
        if (is_reading(stream))
            instr->list = NEW_ARRAY(&body->function->arena, Value, instr->count);
    }
    IR_EACH_OPERAND (operand, instr)
        *operand = transfer_operand(body, *operand, value);
    if (ir_op_is(instr->op, OP_HAS_OFFSET)) {
        int64_t offset = transfer_signed(stream, instr->offset);
        check_stream(stream, fits_signed(offset, IR_OFFSET_BITS), "an offset is out of range");
        instr->offset = (int32_t)offset;
    }
    if (ir_op_is(instr->op, OP_HAS_AUX))
        transfer_aux(body, instr);
}

static void transfer_edge(Stream *stream, const IrFunction *function, IrEdge *edge) {
    edge->block = ENTRY_BLOCK + transfer_index(stream, edge->block - ENTRY_BLOCK, function->blocks.count - ENTRY_BLOCK);
    TRANSFER(stream, edge->index, UINT32_MAX);
}

static void transfer_probability(Stream *stream, float *probability) {
    uint32_t bits;
    memcpy(&bits, probability, sizeof bits);
    TRANSFER(stream, bits, UINT32_MAX);
    memcpy(probability, &bits, sizeof bits);
    check_stream(stream, *probability >= -1 && *probability <= 2, "a probability is out of range");
}

static void transfer_block(Stream *stream, IrFunction *function, IrBlock *block) {
    TRANSFER_FLAG(stream, block->is_pinned);
    transfer_optional_symbol(stream, &block->label);
    check_stream(stream, !block->label || (block->label->kind == IR_LABEL && block->label->function == function),
                 "a label is in the wrong function");
    TRANSFER_EACH (stream, &function->arena, IrEdge, edge, block->predecessors)
        transfer_edge(stream, function, edge);
    TRANSFER_EACH (stream, &function->arena, IrEdge, edge, block->successors) {
        transfer_edge(stream, function, edge);
        transfer_probability(stream, &edge->probability);
    }
}

// A terminator ends its block, and the next instruction begins the next one.
static void transfer_placed_values(const FunctionStream *body) {
    Stream *stream = body->stream;
    IrFunction *function = body->function;
    Block block = ENTRY_BLOCK;
    for (Value value = body->first_placed; value < body->first_placed + body->placed_count; value++) {
        IrInstr instr = is_reading(stream) ? (IrInstr){0} : *ir_instr(function, value);
        IrLocation location = is_reading(stream) ? NO_LOCATION : function->locations[value];
        transfer_instr(body, &instr, value);
        transfer_ir_location(stream, &location);
        check_stream(stream, block < function->blocks.count, "an instruction is in no block");
        if (is_reading(stream))
            ir_insert(function, &instr, block, NO_VALUE, location);
        block += ir_op_is(instr.op, OP_ENDS_BLOCK);
    }
    check_stream(stream, block == function->blocks.count, "a block has no end");
}

static void transfer_values(Stream *stream, IrFunction *function) {
    Arena *scratch = &stream->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Value last_placed = VEC_LAST(function->blocks).last;
    FunctionStream body = {stream, function, .placed_count = transfer_count(stream, last_placed)};
    body.floating_count = transfer_count(stream, function->instr_count - 1 - last_placed);
    body.floating = NEW_UNSET_ARRAY(scratch, Value, body.floating_count);
    for (uint32_t i = 0; i < body.floating_count; i++)
        body.floating[i] =
            transfer_floating(stream, function, *ir_instr(function, is_reading(stream) ? 0 : last_placed + 1 + i));
    body.first_placed = is_reading(stream) ? function->instr_count : 1;
    transfer_placed_values(&body);
    transfer_debug_tables(stream, function, body.first_placed, body.placed_count);
    arena_release(scratch, mark);
}

static void reject_function(const void *stream, const char *fault) {
    reject_stream(stream, fault);
}

void transfer_function(Stream *stream, IrSymbol *symbol) {
    IrFunction *function = is_reading(stream) ? ir_function_new(stream->module, symbol, 0) : symbol->function;
    if (!is_reading(stream))
        ir_compact(function);
    transfer_tables(stream, function);
    uint32_t block_count = transfer_count(stream, function->blocks.count - ENTRY_BLOCK);
    while (function->blocks.count < ENTRY_BLOCK + block_count)
        ir_add_block(function);
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++)
        transfer_block(stream, function, ir_block(function, block));
    transfer_values(stream, function);
    if (is_reading(stream))
        ir_verify_input(function, reject_function, stream);
}
