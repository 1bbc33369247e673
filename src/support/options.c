#include "support/options.h"

Options default_options(void) {
    return (Options){
        .code = {.delete_null_pointer_checks = true,
                 .inline_functions = true,
                 .jump_tables = true,
                 .math_errno = true,
                 .trapping_math = true,
                 .signed_zeros = true,
                 .contraction = CONTRACT_AS_DIALECT,
                 .red_zone = true},
        .preprocess = {.source_date_epoch = -1, .predefined_macros = true, .line_markers = true},
        .standard = STD_C17,
        .gnu = true,
        .asm_keywords = true,
        .hosted = true,
        .builtins = true,
        .signed_bitfields = true,
        .dollars_in_identifiers = true,
        .pic_level = 2,
        .pie = true,
        .semantic_interposition = true,
        .plt = true,
        .zero_initialized_in_bss = true,
        .unwind_tables = true,
        .ident = true,
        .dwarf_version = 5,
        .show_caret = true,
        .bisect_limit = NO_BISECT_LIMIT,
    };
}

const char *map_path_prefix(Arena *arena, const PrefixMaps *maps, const char *path) {
    for (uint32_t i = maps->count; i-- > 0;) {
        const PrefixMap *map = &maps->items[i];
        size_t length = strlen(map->from);
        if (strncmp(path, map->from, length) == 0)
            return arena_format(arena, "%s%s", map->to, path + length);
    }
    return path;
}

bool strings_contain(const StringVec *list, const char *text) {
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}
