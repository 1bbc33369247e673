// At -O0 every variable is in memory whenever a line begins, and is read from there, so a debugger that stops at a line
// can change it too.
#include "codegen/unoptimized.h"

#include "support/context.h"
#include "support/sources.h"

// Accesses that are further apart in the text are taken to be on different lines.
enum { LONGEST_LINE = 200 };

static bool share_line(const IrFunction *function, Value a, Value b) {
    Context *context = function->module->context;
    Location first = location_in_file(context, ir_source_location(function->module, function->locations[a]));
    Location last = location_in_file(context, ir_source_location(function->module, function->locations[b]));
    if (first > last)
        SWAP(Location, first, last);
    if (first == last || first == NO_LOCATION || last - first > LONGEST_LINE)
        return first == last;
    const char *text = source_spelling(context, first);
    if (!text)
        return source_position(context, first).line == source_position(context, last).line;
    for (Location at = first; at < last; at++)
        if (*text++ == '\n')
            return false;
    return true;
}

// The latest access to a slot. It is still good if nothing else has written memory since, in the same block.
typedef struct {
    Value access;
    uint32_t epoch;
} Latest;

// What the load would give, or NO_VALUE. A constant is not worth it, and long double is not kept in registers.
static Value known_value(const IrFunction *function, Value load, Value access) {
    const IrInstr *later = ir_instr(function, load);
    const IrInstr *earlier = ir_instr(function, access);
    Value value = earlier->op == IR_LOAD ? access : ir_arg(function, access, 1);
    bool is_same = earlier->arg[0] == later->arg[0] && earlier->offset == later->offset &&
                   ir_type_of(function, value) == later->type;
    bool is_wanted = later->type != IR_F80 && !ir_op_is(ir_op(function, value), OP_FLOATS);
    return is_same && is_wanted && share_line(function, access, load) ? value : NO_VALUE;
}

void reuse_values_within_lines(IrFunction *function) {
    Arena *scratch = &function->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Latest *latest = NEW_ARRAY(scratch, Latest, function->slots.count);
    uint32_t epoch = 0;
    IR_EACH_BLOCK (block, function) {
        epoch++;
        IR_EACH_INSTR (value, function, block) {
            const IrInstr *instr = ir_instr(function, value);
            bool is_plain_access = (instr->op == IR_LOAD || instr->op == IR_STORE) && !instr->flags;
            if (!is_plain_access || ir_op(function, instr->arg[0]) != IR_SLOT) {
                epoch += ir_op_is(instr->op, OP_WRITES) || (instr->op == IR_LOAD && instr->flags);
                continue;
            }
            Latest *slot = &latest[ir_instr(function, instr->arg[0])->address.base];
            bool may_be_known = instr->op == IR_LOAD && slot->epoch == epoch;
            Value known = may_be_known ? known_value(function, value, slot->access) : NO_VALUE;
            if (known)
                ir_replace(function, value, known);
            else
                *slot = (Latest){value, epoch};
        }
    }
    ir_apply_forwards(function);
    arena_release(scratch, mark);
}

// A test is a block whose branch leaves the loop for the block right after the one that jumps back to it.
void move_loop_tests_down(MirFunction *function) {
    Block *order = function->order.items;
    Block *test_after = NULL; // By block. A test that is moved has itself there.
    for (uint32_t i = 1; i + 1 < function->order.count; i++) {
        const MirBlock *latch = mir_block(function, order[i]);
        if (mir_terminator(latch)->op != MIR_JUMP)
            continue;
        Block test = mir_successor(latch, 0);
        const MirBlock *header = mir_block(function, test);
        if (mir_terminator(header)->op != MIR_BRANCH || header->predecessors.count < 2 ||
            (mir_successor(header, 0) != order[i + 1] && mir_successor(header, 1) != order[i + 1]))
            continue;
        if (!test_after)
            test_after = NEW_ARRAY(function->arena, Block, function->blocks.count);
        if (!test_after[test])
            test_after[order[i]] = test_after[test] = test;
    }
    if (!test_after)
        return;
    function->order.items = NEW_UNSET_ARRAY(function->arena, Block, function->order.count);
    for (uint32_t from = 0, to = 0; from < function->order.count; from++) {
        if (test_after[order[from]] == order[from])
            continue;
        function->order.items[to++] = order[from];
        if (test_after[order[from]])
            function->order.items[to++] = test_after[order[from]];
    }
}
