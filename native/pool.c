#include "pool.h"

#include <string.h>

void *pool_grow(void *items, int32_t *capacity, int64_t needed, size_t item_size) {
    int64_t roomy = needed + needed / 2 + 64;
    if (roomy > INT32_MAX || (uint64_t)roomy > SIZE_MAX / item_size) return items;
    void *grown = realloc(items, (size_t)roomy * item_size);
    if (!grown) return items;
    *capacity = (int32_t)roomy;
    return grown;
}

struct table_slot {
    table_key key; /* key.a is never negative, save in a free slot. */
    int32_t value;
};

static struct table_slot *probe(const table *map, table_key key) {
    uint64_t mixed = (uint32_t)key.a * 0x9E3779B97F4A7C15u + (uint32_t)key.b * 0xC2B2AE3D27D4EB4Fu +
                     (uint32_t)key.c * 0x165667B19E3779F9u;
    for (uint32_t index = (uint32_t)(mixed >> 32);; index++) {
        struct table_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (slot->key.a == NONE ||
            (slot->key.a == key.a && slot->key.b == key.b && slot->key.c == key.c))
            return slot;
    }
}

static bool table_grow(table *map) {
    if (map->capacity > INT32_MAX / 2) return false;
    table grown = {.capacity = map->capacity ? 2 * map->capacity : 1024};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    table_clear(&grown);
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key.a != NONE) *probe(&grown, map->slots[i].key) = map->slots[i];
    grown.count = map->count;
    free(map->slots);
    *map = grown;
    return true;
}

int32_t *table_value(table *map, table_key key) {
    if (map->count >= map->capacity / 2 && !table_grow(map)) return NULL;
    struct table_slot *slot = probe(map, key);
    if (slot->key.a == NONE) {
        slot->key = key;
        map->count++;
    }
    return &slot->value;
}

void table_clear(table *map) {
    if (map->slots) memset(map->slots, 0xFF, map->capacity * sizeof *map->slots); /* All NONE. */
    map->count = 0;
}
