// Walks a finished function in its final order, and tells the object writer of all that is not an instruction: labels,
// alignment, call-frame rules, source lines, jump tables and the calls that have handlers.
#include "codegen/emit.h"

#include "codegen/debug/trace.h"
#include "object/arm.h"
#include "support/context.h"
#include "support/names.h"
#include "support/observer.h"

// Aligning a block pays only if it is cheap: no more padding than this many eighths of the alignment.
enum { MAX_PADDING_EIGHTHS = 5 };

typedef struct {
    Emitter emitter;
    const InstructionWriter *instructions;
    Observer *observer;
    bool is_verbose;
    IrLocation location;
    SourcePosition shown; // The source line that -fverbose-asm printed last.
    FrameRule frame;      // Where the frame's address is.
    VEC(FrameRule) remembered;
    VEC(CallSite) call_sites;
} Walk;

static void add_frame_rule(Walk *walk, const MirInstr *instr) {
    FrameRule rule = {.reg = walk->instructions->dwarf_numbers[instr->operands[0].reg], .offset = instr->immediate};
    switch (instr->op) {
    case MIR_CFI_DEF_CFA:
        if (rule.reg == walk->frame.reg)
            rule.kind = FRAME_CHANGE_OFFSET;
        else
            rule.kind = rule.offset == walk->frame.offset ? FRAME_CHANGE_REGISTER : FRAME_IS_AT;
        walk->frame = rule;
        break;
    case MIR_CFI_OFFSET:
        rule.kind = FRAME_SAVED;
        break;
    case MIR_CFI_RESTORE:
        rule.kind = FRAME_RESTORED;
        break;
    case MIR_CFI_NEGATE_RA:
        rule.kind = FRAME_SIGNING_CHANGES;
        break;
    case MIR_CFI_REMEMBER:
        rule.kind = FRAME_REMEMBER;
        VEC_PUSH(walk->emitter.function->arena, walk->remembered, walk->frame);
        break;
    default:
        rule.kind = FRAME_RECALL;
        walk->frame = VEC_POP(walk->remembered);
        break;
    }
    object_add_frame_rule(walk->emitter.writer, rule);
}

static void show_source_line(Walk *walk, Location location) {
    ObjectWriter *writer = walk->emitter.writer;
    SourcePosition position = source_position(writer->context, location);
    if (position.path == walk->shown.path && position.line == walk->shown.line)
        return;
    walk->shown = position;
    const char *text = source_line(writer->context, location);
    text += strspn(text, " \t");
    buffer_format(writer->out, "\t%s %.*s:%u: %.*s\n", writer->format->comment, (int)strcspn(position.path, "\n"),
                  position.path, position.line, (int)strcspn(text, "\n"), text);
}

void emitter_print_anchor(Emitter *emitter, MirAddress address) {
    if (address.kind == MIR_AT_BLOCK)
        object_print_label(emitter->writer, block_label(address.anchor));
    else
        object_print_symbol(emitter->writer, emitter_symbol(emitter, address));
}

// An address that was a slot's keeps one more than its number as the anchor.
void emitter_print_variable_name(Emitter *emitter, MirAddress address) {
    ObjectWriter *writer = emitter->writer;
    const IrFunction *function = emitter->function->ir;
    if (!writer->context->options.verbose_asm)
        return;
    bool is_in_slot = address.kind == MIR_AT_REGISTERS && address.anchor && address.anchor <= function->slots.count;
    const Name *name = is_in_slot ? function->slots.items[address.anchor - 1].name : NULL;
    if (name)
        buffer_format(writer->out, "\t%s %s", writer->format->comment, name->text);
    else if (emitter->variable)
        buffer_format(writer->out, "\t%s computes %s", writer->format->comment, emitter->variable->text);
}

static void set_location(Walk *walk, IrLocation ir_location) {
    ObjectWriter *writer = walk->emitter.writer;
    Location location = ir_source_location(writer->module, ir_location);
    walk->location = ir_location;
    walk->emitter.variable = ir_location & IR_INLINED_LOCATION
                                 ? writer->module->inlined_locations.items[ir_location & ~IR_INLINED_LOCATION].variable
                                 : NULL;
    if (location != NO_LOCATION)
        show_source_line(walk, location);
}

static void write_caught_call(Walk *walk, const MirInstr *call, Block handler) {
    ObjectWriter *writer = walk->emitter.writer;
    CallSite site = {.handler = block_label(handler)};
    site.start = object_new_label(writer);
    site.end = object_new_label(writer);
    object_place_label(writer, site.start);
    walk->instructions->write_instruction(&walk->emitter, call);
    object_place_label(writer, site.end);
    VEC_PUSH(walk->emitter.function->arena, walk->call_sites, site);
}

// `start` is where the output stood before the instruction or, if that is null, the label.
static void show_written(const Walk *walk, const MirInstr *instr, size_t start) {
    const Buffer *out = walk->emitter.writer->out;
    size_t size = walk->emitter.writer->as_text ? out->size - start : 0;
    walk->observer->written(walk->observer, walk->emitter.function, instr, size ? out->bytes + start : "", size);
}

static void write_instructions(Walk *walk, const MirBlock *block) {
    const MirFunction *function = walk->emitter.function;
    MIR_EACH_INSTR (instr, block) {
        if (mir_is_frame_rule(instr)) {
            add_frame_rule(walk, instr);
            continue;
        }
        if (walk->is_verbose && instr->location != walk->location)
            set_location(walk, instr->location);
        if (UNLIKELY(function->trace))
            trace_before_instruction(function, instr);
        size_t start = walk->emitter.writer->out->size;
        if (UNLIKELY(instr->flags & MIR_CAUGHT) && block->handler)
            write_caught_call(walk, instr, block->handler);
        else
            walk->instructions->write_instruction(&walk->emitter, instr);
        if (UNLIKELY(walk->observer))
            show_written(walk, instr, start);
        if (UNLIKELY(function->trace))
            trace_after_instruction(function);
    }
}

// Text is easier to read without the labels that nothing names.
static bool *find_named_blocks(const MirFunction *function) {
    bool *is_named = NEW_ARRAY(function->arena, bool, mir_label_count(function));
    MIR_EACH_BLOCK (block, function) {
        is_named[block->handler] = true;
        MIR_EACH_INSTR (instr, block) {
            if (instr->address.kind == MIR_AT_BLOCK)
                is_named[instr->address.anchor] = true;
            for (uint32_t i = 1; instr->op == MIR_ASM && i < block->successors.count; i++)
                is_named[mir_successor(block, i)] = true;
        }
    }
    for (uint32_t table = 0; table < function->ir->switches.count; table++)
        for (uint32_t i = 0; i < function->tables[table].count; i++)
            is_named[function->tables[table].targets[i]] = true;
    return is_named;
}

static void write_blocks(Walk *walk) {
    ObjectWriter *writer = walk->emitter.writer;
    const MirFunction *function = walk->emitter.function;
    const bool *is_named = writer->as_text ? find_named_blocks(function) : NULL;
    VEC_EACH (Block, number, function->order) {
        const MirBlock *block = mir_block(function, *number);
        if (block->alignment_log2)
            object_align_code(writer, block->alignment_log2, (MAX_PADDING_EIGHTHS << block->alignment_log2) / 8);
        size_t start = writer->out->size;
        if (!is_named || is_named[*number] || block->is_pinned)
            object_place_label(writer, block_label(*number));
        if (block->label && !object_placement(writer, block->label)->section)
            object_place_code_symbol(writer, block->label);
        if (UNLIKELY(walk->observer))
            show_written(walk, NULL, start);
        if (function->trace)
            trace_enter_block(function, *number);
        write_instructions(walk, block);
    }
    VEC_EACH (IrSymbol *, label, function->ir->labels)
        if (!object_placement(writer, *label)->section)
            object_place_code_symbol(writer, *label);
}

static IrSymbol **name_tables(const MirFunction *function) {
    IrSymbol **symbols = NEW_ARRAY(function->arena, IrSymbol *, function->ir->switches.count);
    for (uint32_t i = 0; i < function->ir->switches.count; i++)
        if (function->tables[i].count)
            symbols[i] = ir_unique_symbol(function->ir->module, "table", IR_OBJECT, IR_PRIVATE);
    return symbols;
}

static void write_table(const Emitter *emitter, uint32_t number) {
    const MirTable *table = &emitter->function->tables[number];
    Label *labels = NEW_UNSET_ARRAY(emitter->function->arena, Label, table->count);
    for (uint32_t i = 0; i < table->count; i++)
        labels[i] = block_label(table->targets[i]);
    object_write_jump_table(emitter->writer, emitter->tables[number], labels, table->count);
}

void emit_function(ObjectWriter *writer, const MirFunction *function, const InstructionWriter *instructions) {
    const Options *options = &writer->context->options;
    Walk walk = {
        .emitter = {writer, function, name_tables(function)},
        .instructions = instructions,
        .observer = writer->context->observer,
        .is_verbose = writer->as_text && options->verbose_asm,
        .frame = {.reg = writer->format->stack_pointer, .offset = writer->format->entry_frame_offset},
    };
    bool has_cleanups = ir_may_contain(function->ir, IR_CATCH) && !function->frame.compact;
    uint32_t label_count = block_label(mir_label_count(function));
    const FunctionDebug *description =
        function->trace ? trace_describe(function, writer, instructions->dwarf_numbers, &label_count) : NULL;
    object_begin_function(writer, function->ir->symbol, label_count, has_cleanups);
    write_blocks(&walk);
    object_end_function(writer, description);
    if (walk.observer)
        walk.observer->finished(walk.observer, function, description);
    if (function->frame.compact)
        object_write_arm_unwinding(writer, function->frame.compact, walk.call_sites.items, walk.call_sites.count);
    for (uint32_t i = 0; i < function->ir->switches.count; i++)
        if (function->tables[i].count)
            write_table(&walk.emitter, i);
    if (has_cleanups)
        object_write_cleanups(writer, walk.call_sites.items, walk.call_sites.count);
}
