// sysv.c, microsoft.c and cdecl.c have cut C's values into pieces. Here each piece finds its place.
#include "target/x86/arguments.h"

#include "target/x86/select.h"

const uint8_t sysv_arguments[SYSV_INTEGER_ARGUMENTS] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};
const uint8_t microsoft_arguments[MICROSOFT_ARGUMENTS] = {X86_RCX, X86_RDX, X86_R8, X86_R9};
static const uint8_t regparm_arguments[] = {X86_RAX, X86_RDX, X86_RCX};
static const uint8_t fastcall_arguments[] = {X86_RCX, X86_RDX};

// Of each of SSE and MMX. The private convention leaves two SSE registers for computing the arguments.
enum { I386_VECTOR_ARGUMENTS = 3, PRIVATE_VECTOR_ARGUMENTS = 6 };

typedef struct {
    ArgumentLayout layout;
    uint64_t stack_size;
    unsigned word;
    unsigned mmx; // How many of those registers are taken.
} Placer;

static Place place_on_stack(Placer *placer, const IrParam *param) {
    bool is_copied = param->flags & IR_BY_MEMORY;
    uint64_t size = is_copied ? param->size : ir_type_size(param->type);
    uint32_t alignment = is_copied || placer->word == 8 ? 1u << param->alignment_log2 : 1;
    if (!is_copied && size > 8 && (param->type != IR_F80 || placer->word == 8))
        alignment = MAX(alignment, MAX((uint32_t)size, 16));
    alignment = MAX(alignment, placer->word);
    uint64_t offset = align_up(placer->stack_size, alignment);
    placer->layout.stack_alignment = MAX(placer->layout.stack_alignment, alignment);
    placer->stack_size = offset + align_up(size, placer->word);
    return (Place){.is_on_stack = true, .offset = (uint32_t)offset};
}

static bool may_take_register(const IrParam *param) {
    return !(param->flags & (IR_BY_MEMORY | IR_ON_STACK)) && param->type != IR_F80;
}

static Place place_for_sysv(Placer *placer, const IrParam *param) {
    ArgumentLayout *layout = &placer->layout;
    if (may_take_register(param) && ir_is_word(param->type) && layout->integers < SYSV_INTEGER_ARGUMENTS)
        return (Place){.reg = sysv_arguments[layout->integers++]};
    if (may_take_register(param) && !ir_is_word(param->type) && layout->vectors < SYSV_VECTOR_ARGUMENTS)
        return (Place){.reg = X86_XMM0 + layout->vectors++};
    return place_on_stack(placer, param);
}

// An argument's position decides its register, and each has a place on the stack as well.
static Place place_for_microsoft(Placer *placer, const IrParam *param, uint32_t position) {
    placer->stack_size = 8 * (uint64_t)MAX(position + 1, MICROSOFT_ARGUMENTS);
    if (position >= MICROSOFT_ARGUMENTS)
        return (Place){.is_on_stack = true, .offset = 8 * position};
    return (Place){.reg = ir_is_word(param->type) ? microsoft_arguments[position] : X86_XMM0 + position};
}

static bool travels_in_mmx(const IrSignature *signature, IrType type) {
    return ir_is_vector(type) && ir_type_size(type) == 8 && !(signature->convention & CONVENTION_PRIVATE);
}

static Place place_for_i386(Placer *placer, const IrSignature *signature, const IrParam *param) {
    ArgumentLayout *layout = &placer->layout;
    bool is_private = signature->convention & CONVENTION_PRIVATE;
    if (!may_take_register(param) || signature->is_variadic)
        return place_on_stack(placer, param);
    if (ir_is_word(param->type)) {
        layout->integers += (param->flags & IR_SKIPS_REGISTER) != 0;
        if (layout->integers < (is_private ? COUNT_OF(regparm_arguments) : convention_registers(signature->convention)))
            return (Place){.reg = (signature->convention & CONVENTION_FAST ? fastcall_arguments
                                                                           : regparm_arguments)[layout->integers++]};
    } else if (travels_in_mmx(signature, param->type)) {
        if (placer->mmx < I386_VECTOR_ARGUMENTS)
            return (Place){.reg = X86_MM0 + placer->mmx++};
    } else if (is_private || ir_is_vector(param->type)) {
        if (layout->vectors < (is_private ? PRIVATE_VECTOR_ARGUMENTS : I386_VECTOR_ARGUMENTS))
            return (Place){.reg = X86_XMM0 + layout->vectors++};
    }
    return place_on_stack(placer, param);
}

ArgumentLayout x86_lay_out_arguments(Selector *selector, const IrSignature *signature) {
    Placer placer = {.layout.places = NEW_UNSET_ARRAY(selector->mir->arena, Place, signature->param_count),
                     .word = word_size(selector)};
    bool is_microsoft = !is_i386(selector) && signature->convention == CONVENTION_MICROSOFT;
    placer.stack_size = is_microsoft ? 8 * MICROSOFT_ARGUMENTS : 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IrParam *param = &signature->params[i];
        placer.layout.places[i] = is_i386(selector) ? place_for_i386(&placer, signature, param)
                                  : is_microsoft    ? place_for_microsoft(&placer, param, i)
                                                    : place_for_sysv(&placer, param);
    }
    if (placer.stack_size > INT32_MAX / 2)
        fatal_error(selector->mir->context, selector->function->symbol->location,
                    "arguments take too much of the stack");
    placer.layout.stack_size = (uint32_t)placer.stack_size;
    return placer.layout;
}

Place x86_result_place(const Selector *selector, const IrSignature *signature, uint32_t index) {
    IrType type = signature->results[index].type;
    bool is_second = index == 1 && ir_is_word(signature->results[0].type) == ir_is_word(type);
    if (ir_is_word(type))
        return (Place){.reg = is_second ? X86_RDX : X86_RAX};
    if (is_i386(selector) && travels_in_mmx(signature, type))
        return (Place){.reg = X86_MM0};
    bool uses_x87 = is_i386(selector) && !(signature->convention & CONVENTION_PRIVATE);
    return (Place){.is_on_stack = type == IR_F80 || (uses_x87 && (type == IR_F32 || type == IR_F64)),
                   .reg = X86_XMM0 + is_second};
}

uint32_t x86_popped_bytes(const Selector *selector, const IrSignature *signature, const ArgumentLayout *layout) {
    if (!is_i386(selector))
        return 0;
    if (signature->convention & CONVENTION_POPS && !signature->is_variadic)
        return layout->stack_size;
    return ir_returns_in_memory(signature) && !(signature->convention & ~CONVENTION_POPS) ? 4 : 0;
}
