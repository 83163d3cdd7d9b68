/* A hash table of pointers, found by a 64-bit hash that the caller supplies; all zeros is empty.
 * It owns no items. Items with equal hashes are told apart by the caller's `matches`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct table_slot {
    uint64_t hash;
    void *item;
};

struct table {
    struct table_slot *slots;
    size_t count, capacity; /* The capacity is zero or a power of two. */
};

/* Spreads an integer over all 64 bits. No two integers give the same result. */
static inline uint64_t hash_u64(uint64_t value)
{
    value = (value ^ (value >> 32)) * 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 29)) * 0xd6e8feb86659fd93U;
    return value ^ (value >> 32);
}

uint64_t hash_bytes(const void *bytes, size_t size);

/* With `matches` NULL, an equal hash is a match. */
static inline void *table_find(const struct table *table, uint64_t hash,
                               bool (*matches)(const void *item, const void *key), const void *key)
{
    if (table->count == 0)
        return NULL;
    size_t mask = table->capacity - 1;
    for (size_t i = hash & mask; table->slots[i].item; i = (i + 1) & mask)
        if (table->slots[i].hash == hash && (!matches || matches(table->slots[i].item, key)))
            return table->slots[i].item;
    return NULL;
}

MUST_CHECK status table_add(struct table *table, uint64_t hash, void *item);
void table_remove(struct table *table, uint64_t hash, const void *item);
void table_free(struct table *table);

/* The next item at or after slot *position, or NULL. */
void *table_next(const struct table *table, size_t *position);

/* Sets `item`, declared by the caller, to each item in turn. The table must not change meanwhile.
 */
#define TABLE_EACH(item, table) for (size_t slot_ = 0; ((item) = table_next((table), &slot_));)
