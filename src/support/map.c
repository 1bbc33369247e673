#include "support/map.h"

enum { FIRST_CAPACITY = 16 };

// The key's entry, or the free one where it belongs. The table is at most half full.
static MapEntry *find_entry(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t index = (uint32_t)(hash_mix(0, key ^ key >> 29) >> 32) & mask;
    while (map->entries[index].key != key && map->entries[index].key != 0)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

MapValue map_get(const Map *map, uint64_t key) {
    if (key == 0)
        return map->value_of_zero;
    return map->capacity ? find_entry(map, key)->value : (MapValue){0};
}

MapValue *map_slot(Arena *arena, Map *map, uint64_t key) {
    if (key == 0)
        return &map->value_of_zero;
    if (map->count * 2 >= map->capacity)
        grow(arena, map);
    MapEntry *entry = find_entry(map, key);
    map->count += entry->key == 0;
    entry->key = key;
    return &entry->value;
}
