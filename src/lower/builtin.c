// The builtins that deal with control, the stack and memory, and the way to the others.
#include "lower/lowering.h"

static Value argument(Lowering *lowering, const Expr *call, uint32_t index) {
    return lower_value(lowering, call->arguments[index]);
}

// An argument that the front end has checked to be constant.
static uint32_t constant_argument(const Expr *call, uint32_t index, uint32_t if_absent) {
    return index < call->argument_count ? (uint32_t)call->arguments[index]->bits.low : if_absent;
}

static Value lower_first_argument(Lowering *lowering, const Expr *call) {
    for (uint32_t i = call->argument_count; i-- > 1;)
        lower_effects(lowering, call->arguments[i]);
    return argument(lowering, call, 0);
}

static const Expr *skip_pointer_casts(const Expr *expr) {
    while (expr->kind == EXPR_CONVERT && is_pointer(expr->left->type))
        expr = expr->left;
    return expr;
}

// Whether a member may be an array that the program lets run on past the end of its structure.
static bool is_open_ended(const Expr *member) {
    if (!is_array(member->type))
        return false;
    const Expr *part = member;
    for (; part->kind == EXPR_MEMBER; part = part->left) {
        const Record *record = part->left->type->record;
        if (part->left->type->kind == TYPE_STRUCT && part->member != &record->members[record->member_count - 1])
            return false;
    }
    return part->kind != EXPR_VARIABLE || !member->type->is_complete;
}

// Finds how much is left of the member that a pointer is written to point into.
static bool room_in_member(const Expr *pointer, uint64_t *room) {
    uint64_t offset = 0;
    pointer = skip_pointer_casts(pointer);
    while (pointer->kind == EXPR_POINTER_ADD && pointer->right->kind == EXPR_INTEGER) {
        offset += pointer->right->bits.low * pointer->type->base->size;
        pointer = skip_pointer_casts(pointer->left);
    }
    if (pointer->kind != EXPR_ADDRESS)
        return false;
    const Expr *object = pointer->left;
    if (object->kind == EXPR_INDEX && is_array(object->left->type) && object->right->kind == EXPR_INTEGER) {
        offset += object->right->bits.low * object->type->size;
        object = object->left;
    }
    if (object->kind != EXPR_MEMBER || is_open_ended(object))
        return false;
    *room = object->type->size - MIN(offset, object->type->size);
    return true;
}

// The IR knows whole objects. Members are known here alone.
static Value lower_object_size(Lowering *lowering, const Expr *call) {
    enum { OF_MEMBER = 1, AT_LEAST = 2, DYNAMIC = 4 };
    uint32_t kind = constant_argument(call, 1, 0);
    uint64_t room;
    bool is_in_member = kind & OF_MEMBER && room_in_member(call->arguments[0], &room);
    if (is_in_member && kind & AT_LEAST)
        return size_constant(lowering, room);
    IrInstr question = {
        .op = IR_OBJECT_SIZE, .type = lowering->size_type, .aux = kind | (call->operation ? DYNAMIC : 0)};
    question.arg[0] = argument(lowering, call, 0);
    Value size = ir_build(&lowering->builder, question);
    if (!is_in_member)
        return size;
    return ir_select(&lowering->builder, ir_compare_int(&lowering->builder, IR_ULT, size, (int64_t)room), size,
                     size_constant(lowering, room));
}

static Value lower_alloca(Lowering *lowering, const Expr *call) {
    uint32_t alignment = constant_argument(call, 1, 8u * lowering->context->target->layout.biggest_alignment) / 8;
    lowering->body.alloca_count++;
    return ir_build(&lowering->builder, (IrInstr){.op = IR_ALLOCA,
                                                  .type = lowering->pointer_type,
                                                  .arg = {argument(lowering, call, 0)},
                                                  .aux = alignment});
}

// A frame starts with the address of its caller's frame, and then the return address.
static Value lower_frame_query(Lowering *lowering, const Expr *call) {
    uint32_t depth = constant_argument(call, 0, 0);
    bool wants_frame = call->builtin == BUILTIN_FRAME_ADDRESS;
    if (depth > 0 && lowering->context->target->layout.lacks_frame_chain)
        return ir_int(lowering->builder.function, lowering->pointer_type, 0);
    if (!wants_frame && depth == 0)
        return ir_build(&lowering->builder, (IrInstr){.op = IR_RETURN_ADDRESS, .type = lowering->pointer_type});
    Value frame = ir_build(&lowering->builder, (IrInstr){.op = IR_FRAME_ADDRESS, .type = lowering->pointer_type});
    for (; depth > 0; depth--)
        frame = ir_load(&lowering->builder, lowering->pointer_type, frame, 0, 0, IR_VOLATILE);
    return wants_frame ? frame
                       : ir_load(&lowering->builder, lowering->pointer_type, frame,
                                 ir_type_size(lowering->pointer_type), 0, IR_VOLATILE);
}

// The program's buffer of five words is too small for the registers, so it points at a jmp_buf in the frame.
static Value lower_setjmp(Lowering *lowering, const Expr *call) {
    enum { JMP_BUF_DOUBLES = 64 }; // More than any C library needs.
    Value buffer = argument(lowering, call, 0);
    Type *pointer = lowering->types->void_pointer;
    Operand registers = {
        new_temporary_place(lowering, array_of(lowering->types, lowering->types->basic[TYPE_DOUBLE], JMP_BUF_DOUBLES))
            .address,
        pointer};
    ir_store(&lowering->builder, buffer, 0, registers.value, 0, 0);
    return call_library(lowering, "_setjmp", IR_RETURNS_TWICE, call->type, &registers, 1);
}

static void lower_longjmp(Lowering *lowering, const Expr *call) {
    Value registers = ir_load(&lowering->builder, lowering->pointer_type, argument(lowering, call, 0), 0, 0, 0);
    Operand arguments[] = {{registers, lowering->types->void_pointer},
                           {int_constant(lowering, 1), lowering->types->basic[TYPE_INT]}};
    call_library(lowering, "_longjmp", IR_NO_RETURN, call->type, arguments, COUNT_OF(arguments));
}

static Value lower_block_operation(Lowering *lowering, const Expr *call) {
    Value size = argument(lowering, call, 2);
    Value source = argument(lowering, call, 1);
    Value destination = argument(lowering, call, 0);
    lowering->builder.location = call->location;
    if (call->builtin == BUILTIN_MEMSET)
        ir_fill(&lowering->builder, destination, ir_resize(&lowering->builder, IR_I8, source, false), size, 0);
    else
        ir_copy(&lowering->builder, destination, source, size, 0);
    return call->operation ? ir_binary(&lowering->builder, IR_PTRADD, destination, size) : destination;
}

static void lower_va_copy(Lowering *lowering, const Expr *call) {
    Value source = argument(lowering, call, 1);
    ir_copy(&lowering->builder, argument(lowering, call, 0), source,
            size_constant(lowering, lowering->types->va_list->size), 0);
}

static void lower_prefetch(Lowering *lowering, const Expr *call) {
    enum { HIGHEST_LOCALITY = 3, FOR_WRITING = 4 };
    uint32_t hint = constant_argument(call, 2, HIGHEST_LOCALITY) | (constant_argument(call, 1, 0) ? FOR_WRITING : 0);
    ir_build(&lowering->builder, (IrInstr){.op = IR_PREFETCH, .arg = {argument(lowering, call, 0)}, .aux = hint});
}

static Value lower_assembly(Lowering *lowering, const Expr *call) {
    IrBuilder *builder = &lowering->builder;
    const IrAsm *statement = lowering->context->target->builtin_asm(plain_builtin_name(call));
    const IrAsmOperand *operand = statement->operands;
    Value input = NO_VALUE, result = NO_VALUE;
    if (call->argument_count)
        input = ir_resize(builder, operand->type, lower_value(lowering, call->arguments[0]), false);
    if (operand && operand->is_address)
        input = input ? spill(lowering, (Operand){input, call->arguments[0]->type})
                      : new_temporary_place(lowering, call->type).address;
    ir_asm(builder, statement, &input, &result);
    return operand && operand->is_address && operand->is_output ? ir_load(builder, operand->type, input, 0, 0, 0)
                                                                : result;
}

static Value lower_cpu_test(Lowering *lowering, const Expr *call) {
    IrBuilder *builder = &lowering->builder;
    CpuTest test;
    lowering->context->target->find_cpu_test(literal_text(call->arguments[0]), call->operation, &test);
    IrSymbol *object = ir_symbol(lowering->module, intern_string(lowering->context, test.object), IR_OBJECT);
    Value word = ir_load(builder, IR_I32, ir_global(builder->function, object, 0), test.offset, 0, 0);
    return ir_compare_int(builder, IR_EQ, ir_binary_int(builder, IR_AND, word, test.mask), test.value);
}

// Those that have no value.
static void lower_action(Lowering *lowering, const Expr *call) {
    switch (call->builtin) {
    case BUILTIN_TRAP:
        ir_build(&lowering->builder, (IrInstr){.op = IR_TRAP});
        end_in_unreachable(lowering);
        break;
    case BUILTIN_UNREACHABLE:
        end_in_unreachable(lowering);
        break;
    case BUILTIN_PREFETCH:
        lower_prefetch(lowering, call);
        break;
    case BUILTIN_CLEAR_PADDING:
        clear_padding(lowering, argument(lowering, call, 0), call->arguments[0]->type->base);
        break;
    case BUILTIN_CPU_INIT:
        call_library(lowering, "__cpu_indicator_init", 0, call->type, NULL, 0);
        break;
    case BUILTIN_LONGJMP:
        lower_longjmp(lowering, call);
        break;
    case BUILTIN_VA_START:
        ir_build(&lowering->builder, (IrInstr){.op = IR_VA_START, .arg = {argument(lowering, call, 0)}});
        break;
    case BUILTIN_VA_COPY:
        lower_va_copy(lowering, call);
        break;
    default:
        lower_effects(lowering, call->arguments[0]);
    }
}

Value lower_builtin(Lowering *lowering, const Expr *call) {
    lowering->builder.location = call->location;
    if (call->builtin >= BUILTIN_ATOMIC_LOAD)
        return lower_atomic_builtin(lowering, call);
    if (call->builtin >= BUILTIN_INFINITY)
        return lower_float_builtin(lowering, call);
    if (call->builtin >= BUILTIN_ABS)
        return lower_integer_builtin(lowering, call);
    switch (call->builtin) {
    case BUILTIN_FIRST_ARGUMENT:
    case BUILTIN_EXPECT:
        return lower_first_argument(lowering, call);
    case BUILTIN_CONSTANT_P:
        return ir_build(&lowering->builder,
                        (IrInstr){.op = IR_IS_CONSTANT, .type = IR_TRUTH, .arg = {argument(lowering, call, 0)}});
    case BUILTIN_OBJECT_SIZE:
        return lower_object_size(lowering, call);
    case BUILTIN_ALLOCA:
        return lower_alloca(lowering, call);
    case BUILTIN_FRAME_ADDRESS:
    case BUILTIN_RETURN_ADDRESS:
        return lower_frame_query(lowering, call);
    case BUILTIN_SETJMP:
        return lower_setjmp(lowering, call);
    case BUILTIN_VA_ARG_PACK:
        error_at(lowering->context, call->location, "'__builtin_va_arg_pack ()' must be the last argument of a call");
        return int_constant(lowering, 0);
    case BUILTIN_VA_ARG_PACK_LENGTH:
        return ir_build(&lowering->builder, (IrInstr){.op = IR_VARIADIC_COUNT, .type = IR_I32});
    case BUILTIN_ASSEMBLY:
        return lower_assembly(lowering, call);
    case BUILTIN_INTRINSIC:
        return lower_intrinsic(lowering, call);
    case BUILTIN_CPU_TEST:
        return lower_cpu_test(lowering, call);
    case BUILTIN_SHUFFLE:
        return lower_shuffle(lowering, call);
    case BUILTIN_SHUFFLE_VECTOR:
        return lower_shuffle_vector(lowering, call);
    case BUILTIN_MEMCPY:
    case BUILTIN_MEMSET:
        return lower_block_operation(lowering, call);
    default:
        lower_action(lowering, call);
        return NO_VALUE;
    }
}
