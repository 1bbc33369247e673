// libgccjit reads no C, so the function is built by calls.
#include <libgccjit.h>

#include "latency.h"

typedef struct {
    gcc_jit_context *context;
    gcc_jit_type *integer;
} Builder;

static gcc_jit_rvalue *number(const Builder *builder, int value) {
    return gcc_jit_context_new_rvalue_from_int(builder->context, builder->integer, value);
}

static gcc_jit_rvalue *apply(const Builder *builder, enum gcc_jit_binary_op op, gcc_jit_rvalue *left, int right) {
    return gcc_jit_context_new_binary_op(builder->context, NULL, op, builder->integer, left, number(builder, right));
}

static void build_body(const Builder *builder, gcc_jit_function *function, gcc_jit_rvalue *values,
                       gcc_jit_rvalue *count) {
    enum { ENTRY, TEST, BODY, ODD, EVEN, NEXT, EXIT, BLOCK_COUNT };
    gcc_jit_context *context = builder->context;
    gcc_jit_block *blocks[BLOCK_COUNT];
    for (int i = 0; i < BLOCK_COUNT; i++)
        blocks[i] = gcc_jit_function_new_block(function, NULL);
    gcc_jit_lvalue *total = gcc_jit_function_new_local(function, NULL, builder->integer, "total");
    gcc_jit_lvalue *i = gcc_jit_function_new_local(function, NULL, builder->integer, "i");
    gcc_jit_rvalue *index = gcc_jit_lvalue_as_rvalue(i);
    gcc_jit_rvalue *value = gcc_jit_lvalue_as_rvalue(gcc_jit_context_new_array_access(context, NULL, values, index));
    gcc_jit_rvalue *goes_on = gcc_jit_context_new_comparison(context, NULL, GCC_JIT_COMPARISON_LT, index, count);
    gcc_jit_rvalue *is_odd =
        gcc_jit_context_new_comparison(context, NULL, GCC_JIT_COMPARISON_NE,
                                       apply(builder, GCC_JIT_BINARY_OP_BITWISE_AND, value, 1), number(builder, 0));

    gcc_jit_block_add_assignment(blocks[ENTRY], NULL, total, number(builder, 0));
    gcc_jit_block_add_assignment(blocks[ENTRY], NULL, i, number(builder, 0));
    gcc_jit_block_end_with_jump(blocks[ENTRY], NULL, blocks[TEST]);
    gcc_jit_block_end_with_conditional(blocks[TEST], NULL, goes_on, blocks[BODY], blocks[EXIT]);
    gcc_jit_block_end_with_conditional(blocks[BODY], NULL, is_odd, blocks[ODD], blocks[EVEN]);
    gcc_jit_block_add_assignment_op(blocks[ODD], NULL, total, GCC_JIT_BINARY_OP_PLUS,
                                    apply(builder, GCC_JIT_BINARY_OP_MULT, value, 3));
    gcc_jit_block_end_with_jump(blocks[ODD], NULL, blocks[NEXT]);
    gcc_jit_block_add_assignment_op(blocks[EVEN], NULL, total, GCC_JIT_BINARY_OP_MINUS,
                                    apply(builder, GCC_JIT_BINARY_OP_RSHIFT, value, 1));
    gcc_jit_block_end_with_jump(blocks[EVEN], NULL, blocks[NEXT]);
    gcc_jit_block_add_assignment_op(blocks[NEXT], NULL, i, GCC_JIT_BINARY_OP_PLUS, number(builder, 1));
    gcc_jit_block_end_with_jump(blocks[NEXT], NULL, blocks[TEST]);
    gcc_jit_block_end_with_return(blocks[EXIT], NULL, gcc_jit_lvalue_as_rvalue(total));
}

static void one_round(void) {
    gcc_jit_context *context = gcc_jit_context_acquire();
    gcc_jit_context_set_int_option(context, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, 2);
    Builder builder = {context, gcc_jit_context_get_type(context, GCC_JIT_TYPE_INT)};
    gcc_jit_param *params[] = {
        gcc_jit_context_new_param(context, NULL, gcc_jit_type_get_pointer(builder.integer), "values"),
        gcc_jit_context_new_param(context, NULL, builder.integer, "count"),
    };
    gcc_jit_function *function =
        gcc_jit_context_new_function(context, NULL, GCC_JIT_FUNCTION_EXPORTED, builder.integer, "score", 2, params, 0);
    build_body(&builder, function, gcc_jit_param_as_rvalue(params[0]), gcc_jit_param_as_rvalue(params[1]));
    gcc_jit_result *result = gcc_jit_context_compile(context);
    check(result ? gcc_jit_result_get_code(result, "score") : NULL);
    gcc_jit_result_release(result);
    gcc_jit_context_release(context);
}
