// Packs a unit's small objects into groups that cannot cross a page, so that one register, holding that page's address,
// reaches all of a group. A group is aligned to a power of two that is no less than its size.
#include "object/backend.h"

// Larger groups share more, and waste more on their alignment. Larger objects are mostly reached through an index.
enum { LARGEST_GROUP = 512, LARGEST_MEMBER = 64 };

typedef struct {
    IrSymbol *leader;
    uint64_t size;
} Group;

static bool can_join(const ObjectWriter *writer, const IrSymbol *symbol) {
    return symbol->kind == IR_OBJECT && symbol->is_live && symbol->size && symbol->size <= LARGEST_MEMBER &&
           symbol->alignment <= LARGEST_MEMBER && !symbol->is_mergeable && !symbol->section && !symbol->tls_model &&
           symbol->linkage != IR_INLINE_ONLY && ir_binds_locally(writer->module, symbol) &&
           ir_definition_is_final(writer->module, symbol);
}

static void add_member(Group *group, IrSymbol *object) {
    uint64_t end = align_up(group->size, MAX(object->alignment, 1)) + object->size;
    if (!group->leader || end > LARGEST_GROUP) {
        *group = (Group){object, object->size};
        return;
    }
    group->size = end;
    object->page_leader = group->leader->page_leader = group->leader;
    group->leader->alignment = MAX(group->leader->alignment, 2u << floor_log2(end - 1));
}

void object_group_by_page(ObjectWriter *writer) {
    Map open_groups = {0}; // By section.
    Arena *arena = writer->module->arena;
    if (writer->context->options.data_sections)
        return;
    VEC_EACH (IrSymbol *, symbol, writer->module->definitions) {
        if (!can_join(writer, *symbol))
            continue;
        MapValue *open = map_slot(arena, &open_groups, pointer_key(object_section(&writer->sections, *symbol)));
        if (!open->pointer)
            open->pointer = NEW(arena, Group);
        add_member(open->pointer, *symbol);
    }
}
