// Sets of instruction sets.
#include "target/features.h"

uint32_t close_features(const TargetFeature *table, uint32_t features) {
    for (unsigned i = floor_log2(features | 1) + 1; i-- > 0;)
        if (features >> i & 1)
            features |= table[i].implies;
    return features;
}

bool switch_feature(const TargetFeature *table, uint32_t *features, const char *option) {
    bool is_off = strncmp(option, "no-", 3) == 0;
    unsigned row = 0;
    while (table && table[row].name && strcmp(table[row].name, option + (is_off ? 3 : 0)) != 0)
        row++;
    if (!table || !table[row].name)
        return false;
    uint32_t bit = 1u << row;
    if (!is_off)
        *features |= close_features(table, bit);
    for (unsigned i = row; is_off && table[i].name; i++)
        if (close_features(table, 1u << i) & bit)
            *features &= ~(1u << i);
    return true;
}

const char *feature_name(const TargetFeature *table, uint32_t features) {
    return table[floor_log2(features)].name;
}

void define_feature_macros(const TargetFeature *table, uint32_t features, Buffer *out) {
    for (unsigned i = 0; table[i].name; i++) {
        if (!(features >> i & 1) || !table[i].macro)
            continue;
        buffer_add_string(out, "#define ");
        buffer_add_string(out, table[i].macro);
        buffer_add_string(out, " 1\n");
    }
}
