// What Arm's procedure call standards for 32 and 64 bits have in common.
#include "target/aapcs.h"

enum { MOST_MEMBERS = 4 };

static bool takes_vector_register(IrType type) {
    return ir_is_float(type) || (ir_is_vector(type) && (ir_type_size(type) == 8 || ir_type_size(type) == 16));
}

unsigned aapcs_count_homogeneous(const AbiType *type) {
    if (!type->leaf_count || type->has_empty_array || !takes_vector_register(type->leaves[0].type))
        return 0;
    IrType first = type->leaves[0].type;
    unsigned size = ir_type_size(first);
    if (type->size > MOST_MEMBERS * size || type->size % size)
        return 0;
    uint64_t covered = 0;
    for (const AbiLeaf *leaf = type->leaves; leaf != type->leaves + type->leaf_count; leaf++) {
        bool is_alike =
            ir_is_vector(first) ? ir_is_vector(leaf->type) && ir_type_size(leaf->type) == size : leaf->type == first;
        if (!is_alike || leaf->offset % size)
            return 0;
        covered |= 1u << leaf->offset / size;
    }
    unsigned count = (unsigned)type->size / size;
    return covered == low_mask(count) ? count : 0;
}

void aapcs_add_piece(AbiPassing *passing, IrType type, unsigned offset, unsigned size) {
    IrParam param = {.type = type, .flags = offset ? IR_CONTINUES : 0};
    abi_add_piece(passing, param, offset, size);
}
