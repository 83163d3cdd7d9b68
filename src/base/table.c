#include "base/table.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SMALLEST_CAPACITY = 8 };

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

static void place(struct table *table, struct table_slot slot)
{
    size_t mask = table->capacity - 1;
    size_t i = slot.hash & mask;
    while (table->slots[i].item)
        i = (i + 1) & mask;
    table->slots[i] = slot;
    table->count++;
}

status table_add(struct table *table, uint64_t hash, void *item)
{
    if (2 * (table->count + 1) > table->capacity) {
        struct table grown = {.capacity = table->slots ? 2 * table->capacity : SMALLEST_CAPACITY};
        grown.slots = calloc(grown.capacity, sizeof *grown.slots);
        REQUIRE_MEMORY(grown.slots);
        for (size_t i = 0; table->slots && i < table->capacity; i++)
            if (table->slots[i].item)
                place(&grown, table->slots[i]);
        free(table->slots);
        *table = grown;
    }
    place(table, (struct table_slot){hash, item});
    return OK;
}

void table_remove(struct table *table, uint64_t hash, const void *item)
{
    if (table->count == 0)
        return;
    size_t mask = table->capacity - 1;
    size_t hole = hash & mask;
    while (table->slots[hole].item && table->slots[hole].item != item)
        hole = (hole + 1) & mask;
    if (!table->slots[hole].item)
        return;
    /* Pull back each later item of the cluster whose search would otherwise stop at the hole. */
    for (size_t i = (hole + 1) & mask; table->slots[i].item; i = (i + 1) & mask) {
        if (((i - table->slots[i].hash) & mask) >= ((i - hole) & mask)) {
            table->slots[hole] = table->slots[i];
            hole = i;
        }
    }
    table->slots[hole].item = NULL;
    table->count--;
}

void table_free(struct table *table)
{
    free(table->slots);
    *table = (struct table){0};
}

void *table_next(const struct table *table, size_t *position)
{
    while (*position < table->capacity)
        if (table->slots[(*position)++].item)
            return table->slots[*position - 1].item;
    return NULL;
}
