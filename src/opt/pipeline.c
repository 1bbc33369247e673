// The optimizer's schedule. Each function goes through three stages:
//
//   early     Into SSA form and simplified by itself, so that its size and its references are the real ones.
//   middle    After its callees, which it may inline. What results is what its own callers inline.
//   late      Only if it is still needed: the work that helps no caller, and the lowering for the back end.
#include "opt/pipeline.h"

#include "ir/debug.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/debug_loops.h"
#include "opt/forbidden_calls.h"
#include "opt/graph_dump.h"
#include "opt/passes.h"
#include "opt/references.h"
#include "opt/summary.h"
#include "support/names.h"
#include "support/observer.h"
#include "support/timing.h"

typedef enum {
#define X(function, name, level) PASS_##function,
    PASSES(X) MODULE_PASSES(X)
#undef X
        PASS_COUNT,
} PassId;

#define FIRST_MODULE_PASS PASS_classify_static_objects

typedef struct {
    const char *name;
    bool (*run)(Optimizer *optimizer);
    uint8_t level;
} Pass;

static const Pass passes[PASS_COUNT] = {
#define X(function, name, level) {name, function, level},
    PASSES(X) MODULE_PASSES(X)
#undef X
};

// A pass, and what to do if it changes the function: nothing; clean up; or promote slots too.
typedef enum { GO_ON, CLEAN_UP, PROMOTE } Sequel;

typedef struct {
    uint8_t pass;   // PassId
    uint8_t sequel; // Sequel
} Step;

// clang-format off
static const Step early_steps[] = {
    {PASS_promote_slots, GO_ON},
    {PASS_simplify, GO_ON},
    {PASS_remove_dead_code, GO_ON},
    {PASS_merge_blocks, GO_ON},
    {PASS_promote_slots, CLEAN_UP},
};

static const Step middle_steps[] = {
    {PASS_inline_calls, PROMOTE},
    {PASS_use_callee_facts, CLEAN_UP},
    {PASS_simplify, CLEAN_UP},
    {PASS_loop_tail_recursion, CLEAN_UP},
    {PASS_unroll_completely, PROMOTE},
    {PASS_unroll_completely, PROMOTE},
    {PASS_eliminate_loads, CLEAN_UP},
    {PASS_merge_bytes, CLEAN_UP},
    {PASS_propagate_constants, CLEAN_UP},
    {PASS_refine_by_ranges, CLEAN_UP},
    {PASS_thread_jumps, CLEAN_UP},
    {PASS_eliminate_stores, PROMOTE},
    {PASS_infer_effects, GO_ON},
};

static const Step late_steps[] = {
    {PASS_inline_mandatory_calls, PROMOTE},
    {PASS_answer_questions, PROMOTE},
    {PASS_rotate_loops, CLEAN_UP},
    {PASS_eliminate_loads, CLEAN_UP},
    {PASS_thread_jumps, CLEAN_UP},
    {PASS_form_switches, GO_ON},
    {PASS_look_up_switches, GO_ON},
    {PASS_drop_impossible_edges, CLEAN_UP},
    {PASS_share_computations, CLEAN_UP},
    {PASS_add_preheaders, GO_ON},
    {PASS_hoist_invariants, GO_ON},
    {PASS_promote_places, GO_ON},
    {PASS_unswitch_loops, CLEAN_UP},
    {PASS_add_preheaders, GO_ON},
    {PASS_replace_loop_idioms, GO_ON},
    {PASS_delete_loops, CLEAN_UP},
    {PASS_add_preheaders, GO_ON},
    {PASS_delete_loops, CLEAN_UP},
    {PASS_add_preheaders, GO_ON},
    {PASS_vectorize_loops, CLEAN_UP},
    {PASS_add_preheaders, GO_ON},
    {PASS_reduce_addresses, GO_ON},
    {PASS_widen_counters, GO_ON},
    {PASS_merge_counters, GO_ON},
    {PASS_reassociate, GO_ON},
    {PASS_convert_ifs, GO_ON},
    {PASS_merge_stores, GO_ON},
    {PASS_vectorize_statements, CLEAN_UP},
    {PASS_keep_sums_in_vectors, CLEAN_UP},
    {PASS_lower_switches, GO_ON},
    {PASS_expand_divisions, GO_ON},
    {PASS_simplify, GO_ON},
    {PASS_remove_dead_code, GO_ON},
    {PASS_merge_blocks, GO_ON},
    {PASS_unroll_loops, CLEAN_UP},
    {PASS_sink_computations, GO_ON},
    {PASS_mark_tail_calls, GO_ON},
    {PASS_report_kept_slots, GO_ON},
};
// clang-format on

// A function is rebuilt when this share of its instructions are deleted ones.
enum { COMPACTION_DIVISOR = 2, LEAST_COMPACTED = 64 };
// And when it is too large for the cache, and this share of the steps from block to block are leaps in memory.
enum { SCATTER_DIVISOR = 4, MOST_CACHED_BLOCKS = 8192, LONGEST_STEP = 4 };

typedef struct {
    Optimizer optimizer; // First, so that a visitor can get from it to the rest.
    bool is_disabled[PASS_COUNT];
    bool is_dumped[PASS_COUNT];
    // A pass is skipped if nothing has changed since it last ran.
    uint32_t changes, changes_seen[PASS_COUNT];
} Pipeline;

const char *pass_name(unsigned index) {
    return index < PASS_COUNT ? passes[index].name : NULL;
}

static bool level_has_pass(const CodeOptions *code, PassId id) {
    if (code->goal == GOAL_DEBUGGING && passes[id].level > 0)
        return id <= LAST_PASS_FOR_DEBUGGING || id == PASS_find_functions_that_never_return;
    return passes[id].level <= code->level;
}

static bool is_disabled(const Options *options, PassId id) {
    return passes[id].level > 0 && strings_contain(&options->disabled_passes, passes[id].name);
}

bool pass_is_enabled(const Options *options, unsigned index) {
    return level_has_pass(&options->code, index) && !is_disabled(options, index);
}

static void dump(Optimizer *optimizer, OutputKind kind, const char *after) {
    Buffer text = {.heap = &optimizer->context->heap};
    buffer_format(&text, "; after %s\n", after);
    if (kind == OUTPUT_CFG_DUMP)
        print_graph(optimizer, &text);
    else
        ir_print_function(&text, optimizer->function);
    context_write(optimizer->context, kind, text.bytes, text.size);
    buffer_free(&text);
}

// Restores what every pass may assume.
static void tidy(Optimizer *optimizer, bool graph_changed) {
    IrFunction *function = optimizer->function;
    if (graph_changed) {
        IrOrder order = opt_order(optimizer);
        bool is_fresh = optimizer->analysed_version == function->graph_version;
        // The edges that go lead from no reachable block, so the analyses stay true.
        if (ir_remove_blocks_outside(function, &order) && is_fresh)
            optimizer->analysed_version = function->graph_version;
    }
    ir_apply_forwards(function);
    opt_drop_analyses(optimizer, false);
}

static void show(Optimizer *optimizer, const char *pass) {
    Observer *observer = optimizer->context->observer;
    if (UNLIKELY(observer))
        observer->pass(observer, optimizer, pass);
}

static bool run_pass(Pipeline *pipeline, PassId id) {
    Optimizer *optimizer = &pipeline->optimizer;
    Context *context = optimizer->context;
    uint32_t version = optimizer->function->graph_version;
    ArenaMark mark = arena_mark(optimizer->scratch);
    const IrDebug *debug = optimizer->function->debug;
    uint32_t layer_count = debug ? debug->layer_count : 0;
    Block block_count = optimizer->function->blocks.count;
    show(optimizer, NULL);
    phase_enter(context, passes[id].name);
    bool changed = passes[id].run(optimizer);
    arena_release(optimizer->scratch, mark);
    tidy(optimizer, version != optimizer->function->graph_version);
    if (debug && changed && debug->layer_count == layer_count)
        confine_loop_values(optimizer, block_count);
    if (changed)
        show(optimizer, passes[id].name);
    if (pipeline->is_dumped[id])
        dump(optimizer, OUTPUT_IR_DUMP, passes[id].name);
    if (context->options.verify)
        ir_verify(optimizer->function, passes[id].name);
    return changed;
}

static bool is_scattered(Optimizer *optimizer) {
    if (optimizer->function->blocks.count <= MOST_CACHED_BLOCKS || optimizer->function->options.level == 0)
        return false;
    IrOrder order = opt_order(optimizer);
    uint32_t leaps = 0;
    for (uint32_t i = 1; i < order.count; i++)
        leaps += order.blocks[i] - order.blocks[i - 1] > LONGEST_STEP;
    return leaps > order.count / SCATTER_DIVISOR;
}

static bool run_if_useful(Pipeline *pipeline, PassId id) {
    Optimizer *optimizer = &pipeline->optimizer;
    if (!level_has_pass(&optimizer->function->options, id) || pipeline->is_disabled[id] ||
        pipeline->changes_seen[id] == pipeline->changes || (passes[id].level > 0 && !opt_may_transform(optimizer)))
        return false;
    bool changed = run_pass(pipeline, id);
    if (changed && is_scattered(optimizer))
        ir_compact(optimizer->function);
    pipeline->changes += changed;
    pipeline->changes_seen[id] = pipeline->changes;
    return changed;
}

static void clean_up(Pipeline *pipeline) {
    IrFunction *function = pipeline->optimizer.function;
    run_if_useful(pipeline, PASS_simplify);
    run_if_useful(pipeline, PASS_remove_dead_code);
    run_if_useful(pipeline, PASS_merge_blocks);
    if (function->deleted_count > MAX(function->instr_count / COMPACTION_DIVISOR, LEAST_COMPACTED))
        ir_compact(function);
}

static void run_steps(Pipeline *pipeline, const Step *steps, size_t count) {
    // A promoted slot may have held the address of another.
    enum { MOST_PROMOTIONS = 3 };
    for (const Step *step = steps; step < steps + count; step++) {
        if (!run_if_useful(pipeline, step->pass) || step->sequel == GO_ON)
            continue;
        if (step->sequel == PROMOTE)
            run_if_useful(pipeline, PASS_promote_slots);
        clean_up(pipeline);
        for (unsigned i = 1;
             i < MOST_PROMOTIONS && step->sequel == PROMOTE && run_if_useful(pipeline, PASS_promote_slots); i++)
            clean_up(pipeline);
    }
}

// The first time, this also makes what lowering left fit for the passes.
static Pipeline *take_up(Optimizer *optimizer, IrFunction *function) {
    Pipeline *pipeline = (Pipeline *)optimizer;
    optimizer->function = function;
    optimizer->context->function_name = function->symbol->name->text;
    pipeline->changes++;
    opt_drop_analyses(optimizer, true);
    if (function->is_growing) {
        phase_enter(optimizer->context, "optimize");
        function->is_growing = false;
        tidy(optimizer, true);
        show(optimizer, "lower");
        if (strings_contain(&optimizer->context->options.dump_ir_after, "all"))
            dump(optimizer, OUTPUT_IR_DUMP, "lower");
        if (optimizer->context->options.verify)
            ir_verify(function, "lower");
    }
    return pipeline;
}

static void run_early_stage(Optimizer *optimizer, IrFunction *function) {
    run_steps(take_up(optimizer, function), early_steps, COUNT_OF(early_steps));
}

void simplify_function(Optimizer *optimizer, IrFunction *function) {
    const char *outer = optimizer->context->phase;
    ir_apply_forwards(function);
    run_early_stage(optimizer, function);
    phase_enter(optimizer->context, outer);
}

static void run_middle_stage(Optimizer *optimizer, IrFunction *function) {
    run_steps(take_up(optimizer, function), middle_steps, COUNT_OF(middle_steps));
    phase_enter(optimizer->context, "summarize");
    summarize_for_inlining(optimizer, function);
}

// Others may yet inline an always_inline function, and must then summarize it anew.
static void run_late_stage(Optimizer *optimizer, IrFunction *function) {
    run_steps(take_up(optimizer, function), late_steps, COUNT_OF(late_steps));
    opt_facts(optimizer, function->symbol)->is_summarized = false;
    if (optimizer->context->options.dump_cfg)
        dump(optimizer, OUTPUT_CFG_DUMP, "optimization");
    phase_enter(optimizer->context, "optimize");
}

static void run_listed_passes(Optimizer *optimizer, IrFunction *function) {
    Pipeline *pipeline = take_up(optimizer, function);
    VEC_EACH (const char *const, name, optimizer->context->options.passes)
        for (PassId id = 0; id < FIRST_MODULE_PASS; id++)
            if (strcmp(passes[id].name, *name) == 0)
                run_pass(pipeline, id);
    summarize_for_inlining(optimizer, function);
}

static bool run_module_pass(Pipeline *pipeline, PassId id) {
    Optimizer *optimizer = &pipeline->optimizer;
    ArenaMark mark = arena_mark(optimizer->scratch);
    phase_enter(optimizer->context, passes[id].name);
    optimizer->context->function_name = NULL;
    bool changed = passes[id].run(optimizer);
    arena_release(optimizer->scratch, mark);
    if (changed)
        mark_live_symbols(optimizer, NULL);
    VEC_EACH (IrSymbol *const, each, optimizer->module->definitions) {
        if (!(*each)->is_live || !body_of(*each))
            continue;
        optimizer->function = (*each)->function;
        if (pipeline->is_dumped[id] && (changed || !strings_contain(&optimizer->context->options.dump_ir_after, "all")))
            dump(optimizer, OUTPUT_IR_DUMP, passes[id].name);
        if (changed && optimizer->context->options.verify)
            ir_verify(optimizer->function, passes[id].name);
    }
    return changed;
}

static bool run_module_pass_if_wanted(Pipeline *pipeline, PassId id) {
    return level_has_pass(&pipeline->optimizer.context->options.code, id) && !pipeline->is_disabled[id] &&
           run_module_pass(pipeline, id);
}

// Those for the whole module come first. A list stands for a link at -O2, if it has one of them.
static void run_pass_list(Pipeline *pipeline) {
    Optimizer *optimizer = &pipeline->optimizer;
    VEC_EACH (IrSymbol *const, each, optimizer->module->definitions) {
        IrFunction *function = body_of(*each);
        if (function) {
            function->options.level = MAX(function->options.level, 2);
            take_up(optimizer, function);
        }
    }
    VEC_EACH (const char *const, name, optimizer->context->options.passes) {
        for (PassId id = FIRST_MODULE_PASS; id < PASS_COUNT; id++) {
            if (strcmp(passes[id].name, *name) != 0)
                continue;
            optimizer->module->is_linked = true;
            run_module_pass(pipeline, id);
        }
    }
    visit_bottom_up(optimizer, run_listed_passes);
}

static void optimize_across_functions(Pipeline *pipeline) {
    Optimizer *optimizer = &pipeline->optimizer;
    mark_live_symbols(optimizer, run_early_stage);
    run_module_pass_if_wanted(pipeline, PASS_classify_static_objects);
    run_module_pass_if_wanted(pipeline, PASS_find_functions_that_never_return);
    bool changed = run_module_pass_if_wanted(pipeline, PASS_find_call_targets);
    changed |= run_module_pass_if_wanted(pipeline, PASS_propagate_constant_arguments);
    changed |= run_module_pass_if_wanted(pipeline, PASS_specialize_functions);
    // An address that was passed around may now be used directly.
    if (changed)
        run_module_pass_if_wanted(pipeline, PASS_classify_static_objects);
    VEC_EACH (IrSymbol *const, each, optimizer->module->definitions)
        if ((*each)->is_live)
            count_references(optimizer, *each, 1);
    visit_bottom_up(optimizer, run_middle_stage);
}

// An inline definition speaks for the calls of its own unit alone, so they must take it in before units are merged.
static void inline_before_storing(Optimizer *optimizer, IrFunction *function) {
    static const Step steps[] = {{PASS_inline_mandatory_calls, PROMOTE}};
    run_steps(take_up(optimizer, function), steps, COUNT_OF(steps));
    if (function->symbol->linkage == IR_INLINE_ONLY)
        summarize_for_inlining(optimizer, function);
}

// What is not emitted is freed. A body that served only for inlining leaves a plain reference behind.
static void drop_unused_bodies(IrModule *module) {
    uint32_t kept = 0;
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        IrSymbol *symbol = *each;
        if (body_of(symbol) && (!symbol->is_live || symbol->linkage == IR_INLINE_ONLY))
            ir_function_free(symbol->function);
        if (symbol->linkage == IR_INLINE_ONLY) {
            symbol->linkage = IR_EXTERNAL;
            symbol->is_defined = false;
        } else {
            module->definitions.items[kept++] = symbol;
        }
    }
    module->definitions.count = kept;
}

static void report_unused_definitions(Optimizer *optimizer) {
    VEC_EACH (IrSymbol *const, each, optimizer->module->definitions)
        if (!(*each)->is_live && (*each)->linkage == IR_INTERNAL)
            opt_remark_on(optimizer, *each, "removed the unused %s %s",
                          (*each)->kind == IR_FUNCTION ? "function" : "variable", (*each)->name->text);
}

static void start_pipeline(Pipeline *pipeline, IrModule *module) {
    Context *context = module->context;
    const Options *options = &context->options;
    *pipeline =
        (Pipeline){.optimizer = {context, module, .scratch = &context->scratch, .analyses.heap = &context->heap}};
    for (PassId id = 0; id < PASS_COUNT; id++) {
        pipeline->is_disabled[id] = is_disabled(options, id);
        pipeline->is_dumped[id] = strings_contain(&options->dump_ir_after, passes[id].name) ||
                                  strings_contain(&options->dump_ir_after, "all");
    }
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        pipeline->optimizer.has_mandatory_inlines |= ((*each)->traits & IR_ALWAYS_INLINE) != 0;
        (*each)->is_live = true;
    }
    for (size_t i = 0; i < COUNT_OF(ir_block_functions); i++) {
        IrSymbol *symbol = intern_string(context, ir_block_functions[i])->symbol;
        if (symbol)
            symbol->is_block_function = true;
    }
}

static void end_pipeline(Pipeline *pipeline) {
    pipeline->optimizer.context->function_name = NULL;
    arena_free(&pipeline->optimizer.analyses);
}

void optimize_module(IrModule *module) {
    const Options *options = &module->context->options;
    Pipeline pipeline;
    start_pipeline(&pipeline, module);
    Optimizer *optimizer = &pipeline.optimizer;
    if (options->has_pass_list) {
        run_pass_list(&pipeline);
    } else {
        if (options->code.level > 0)
            optimize_across_functions(&pipeline);
        optimizer->is_final = true;
        mark_live_symbols(optimizer, run_late_stage);
        drop_unused_bodies(module);
        report_forbidden_calls(module);
        run_module_pass_if_wanted(&pipeline, PASS_fold_identical_functions);
        if (module->is_linked)
            report_unused_definitions(optimizer);
    }
    end_pipeline(&pipeline);
}

void optimize_for_storing(IrModule *module) {
    Pipeline pipeline;
    start_pipeline(&pipeline, module);
    Optimizer *optimizer = &pipeline.optimizer;
    mark_live_symbols(optimizer, run_early_stage);
    optimizer->is_before_link = true;
    visit_bottom_up(optimizer, inline_before_storing);
    drop_unused_bodies(module);
    mark_live_symbols(optimizer, NULL);
    drop_unused_bodies(module);
    end_pipeline(&pipeline);
}
