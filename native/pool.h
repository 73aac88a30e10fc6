/* Growable arrays and a hash table. Both hand out indices, which outlive a reallocation. */
#ifndef DT_POOL_H
#define DT_POOL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { NONE = -1 };

#define POOL(type) \
    struct { \
        type *at; \
        int32_t count, capacity; \
    }

/* Makes room for `extra` more items, or gives false. Pointers into the pool may go stale. */
#define RESERVE(pool, extra) \
    ((int64_t)(pool).count + (extra) <= (pool).capacity || \
     ((pool).at = pool_grow((pool).at, &(pool).capacity, (int64_t)(pool).count + (extra), \
                            sizeof *(pool).at), \
      (int64_t)(pool).count + (extra) <= (pool).capacity))

/* The next free item; room must have been reserved. */
#define APPEND(pool) (pool).at[(pool).count++]

/* Returns `items`, with *capacity unchanged, if it cannot grow. */
void *pool_grow(void *items, int32_t *capacity, int64_t needed, size_t item_size);

typedef struct {
    int32_t a, b, c;
} table_key;

typedef struct {
    struct table_slot *slots;
    uint32_t count, capacity;
} table;

/* The value kept for a key, which is NONE until the caller sets it; NULL if memory is short.
 * The pointer is good until the next call. */
int32_t *table_value(table *map, table_key key);
void table_clear(table *map);

/* The index of `wanted` in the ascending values[low..high), or NONE. */
static inline int32_t find_sorted(const int32_t *values, int32_t low, int32_t high,
                                  int32_t wanted) {
    if (low >= high) return NONE;
    for (int32_t size = high - low; size > 1; size -= size / 2)
        low += values[low + size / 2] <= wanted ? size / 2 : 0;
    return values[low] == wanted ? low : NONE;
}

/* Unlike fmaxf, this is one instruction. No score is ever NaN. */
static inline float larger(float a, float b) { return a > b ? a : b; }

#endif
