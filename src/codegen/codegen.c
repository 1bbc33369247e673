// The back end's pipeline, which each function goes through in turn.
#include "codegen/codegen.h"

#include "codegen/call_order.h"
#include "codegen/debug/trace.h"
#include "codegen/dump.h"
#include "codegen/frame.h"
#include "codegen/increments.h"
#include "codegen/layout.h"
#include "codegen/legalize.h"
#include "codegen/private_calls.h"
#include "codegen/regalloc/regalloc.h"
#include "codegen/schedule.h"
#include "codegen/shrink_wrap.h"
#include "codegen/unoptimized.h"
#include "ir/frequency.h"
#include "object/writer.h"
#include "support/diagnostics.h"
#include "support/names.h"
#include "support/observer.h"
#include "support/timing.h"
#include "target/target.h"

static bool function_needs_assembler(const IrFunction *function) {
    if (!function->asms.count)
        return false;
    const MachineTarget *target = function->module->context->target->machine;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTR (value, function, block)
            if (ir_op(function, value) == IR_ASM &&
                !target->can_assemble(function->asms.items[ir_instr(function, value)->aux]->text))
                return true;
    return false;
}

bool module_needs_assembler(const IrModule *module) {
    VEC_EACH (IrSymbol *, symbol, module->definitions)
        if (is_emitted_function(*symbol) && function_needs_assembler((*symbol)->function))
            return true;
    return module->assembly.count > 0;
}

bool is_codegen_step(const char *name) {
    static const char *const steps[] = {"select", "regalloc", "layout", "finish"};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (strcmp(steps[i], name) == 0)
            return true;
    return false;
}

static void write_dump(const MirFunction *function, OutputKind kind, const char *step) {
    Buffer text = {.heap = &function->context->heap};
    buffer_format(&text, "; after %s\n", step);
    mir_print_function(&text, function);
    context_write(function->context, kind, text.bytes, text.size);
    buffer_free(&text);
}

static void dump_after(const MirFunction *function, const char *step) {
    const StringVec *wanted = &function->context->options.dump_ir_after;
    if (UNLIKELY(wanted->count) && (strings_contain(wanted, step) || strings_contain(wanted, "all")))
        write_dump(function, OUTPUT_IR_DUMP, step);
}

static void select_instructions(MirFunction *function, IrOrder order) {
    phase_enter(function->context, "select");
    function->order = (IndexVec){order.blocks, order.count, order.count};
    function->target->select(function);
    if (function->virtuals.count > MIR_LARGEST_INDEX / 2 || function->slots.count > MIR_LARGEST_INDEX / 2)
        fatal_error(function->context, function->ir->symbol->location, "the function has too many values");
    dump_after(function, "select");
    if (function->context->options.dump_machine_ir)
        write_dump(function, OUTPUT_MACHINE_DUMP, "select");
}

static void generate_quickly(MirFunction *function) {
    reuse_values_within_lines(function->ir);
    select_instructions(function, ir_order(function->ir, function->arena));
    phase_enter(function->context, "regalloc");
    allocate_locally(function);
    dump_after(function, "regalloc");
    phase_enter(function->context, "layout");
    move_loop_tests_down(function);
    lay_out_frame_plainly(function);
}

static void generate_well(MirFunction *function) {
    IrDominators dominators = ir_dominators(function->ir, function->arena);
    untangle_increments(function->ir, &dominators, function->arena);
    IrLoops loops = ir_loops(function->ir, &dominators, function->arena);
    const float *frequencies = ir_estimate_frequencies(function->ir, &loops, function->arena);
    for (uint32_t i = 0; i < loops.order.count; i++)
        mir_block(function, loops.order.blocks[i])->frequency = frequencies[loops.order.blocks[i]];
    select_instructions(function, loops.order);
    find_slot_lifetimes(function);

    phase_enter(function->context, "regalloc");
    float frame_frequency = plan_shrink_wrapping(function, &dominators, &loops);
    if (!allocate_globally(function, &loops, frame_frequency))
        allocate_locally(function);
    dump_after(function, "regalloc");
    if (function->target->rename_registers)
        function->target->rename_registers(function);

    phase_enter(function->context, "layout");
    bypass_empty_blocks(function);
    place_prologues(function);
    find_cold_blocks(function);
    merge_tails(function);
    duplicate_tails(function);
    order_blocks(function);
    duplicate_branches(function);
    align_loops(function);
    lay_out_frame(function);
    if (function->ir->options.level >= function->target->scheduling_level &&
        function->ir->options.goal != GOAL_DEBUGGING) {
        phase_enter(function->context, "schedule");
        schedule_blocks(function);
    }
}

static void generate_function(ObjectWriter *writer, IrFunction *ir, MirSummaries summaries, Arena *arena) {
    Context *context = ir->module->context;
    const MachineTarget *target = context->target->machine;
    context->function_name = ir->symbol->name->text;
    Observer *observer = context->observer;
    if (observer)
        observer->optimized(observer, ir);
    phase_enter(context, "legalize");
    if (ir->debug)
        ir->debug->is_final = true;
    legalize_function(ir);

    MirFunction function;
    mir_function_init(&function, ir, arena);
    function.summaries = summaries;
    trace_begin(&function);
    if (ir->options.level == 0)
        generate_quickly(&function);
    else
        generate_well(&function);
    fill_jump_tables(&function);
    dump_after(&function, "layout");

    if (observer)
        observer->allocated(observer, &function);
    phase_enter(context, "finish");
    if (function.trace)
        trace_record_steps(&function);
    target->finish(&function);
    dump_after(&function, "finish");
    phase_enter(context, "emit");
    if (!error_count(context))
        target->write_function(writer, &function);
    if (function.trace)
        trace_end(&function);
    context->function_name = NULL;
}

void choose_conventions(IrModule *module) {
    if (module->context->target->machine->has_private_convention)
        use_private_convention(module);
}

void generate_module(IrModule *module, bool as_text, Buffer *out) {
    Context *context = module->context;
    const char *outer = phase_enter(context, "emit");
    ObjectWriter *writer = object_writer_new(module, context->target->machine->object_format, as_text, out);
    if (context->target->machine->shares_pages && context->options.code.level > 0)
        object_group_by_page(writer);
    choose_conventions(module);
    Arena arena = {.heap = &context->heap};
    IrSymbolVec order = order_functions(module, module->arena);
    MirSummaries summaries = {NEW_ARRAY(module->arena, MirSummary, module->symbols.count),
                              .count = module->symbols.count};
    VEC_EACH (IrSymbol *, symbol, order) {
        generate_function(writer, (*symbol)->function, summaries, &arena);
        ir_function_free((*symbol)->function);
        arena_release_all(&arena);
    }
    arena_free(&arena);
    object_writer_finish(writer);
    phase_enter(context, outer);
}
