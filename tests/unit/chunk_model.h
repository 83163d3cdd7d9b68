/* A chunked dataset of 32-bit integers, kept both in a medium and in memory, for the tests of the
 * chunk indexes. Every call asserts its own success. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "format/chunk_index.h"

#define assert_done(call)                         \
    do {                                          \
        if ((call) != OK)                         \
            fail_msg("%s", error_latest()->text); \
    } while (0)

struct model_chunk {
    struct chunk_place place;
    uint32_t stamp; /* Each element holds this plus its place in the chunk. */
};

struct chunk_model {
    struct medium medium;
    struct layout layout;
    struct extent extent;
    bool filtered; /* With deflate. */
    uint64_t grid[MAX_RANK], count;
    struct model_chunk *chunks; /* In row-major order. */
    struct chunk_list changes;
    uint64_t random;
};

/* Sets the grid from the extent and the layout, with no chunk stored. */
void model_begin(struct chunk_model *model);
void model_end(struct chunk_model *model);

/* An empty medium in memory. */
struct medium model_medium(struct widths widths, unsigned chunk_node_k);

uint64_t model_random(struct chunk_model *model, uint64_t bound);
struct chunk_index model_index(struct chunk_model *model);
void model_coords(uint64_t coords[], const struct chunk_model *model, uint64_t number);

/* These two gather changes, in ascending order, for model_update. */
void model_store(struct chunk_model *model, uint64_t number);
void model_remove(struct chunk_model *model, uint64_t number);

/* Gathers a few changes or very many, scattered or in runs, mostly stores or mostly removals. */
void model_change_at_random(struct chunk_model *model);

void model_update(struct chunk_model *model);

/* Commits, then spoils the released space and makes it free, so that any later use of it shows. */
void model_commit(struct medium *medium);

uint64_t model_bytes_in_use(const struct medium *medium);

/* Checks that finding and listing agree with the model. Returns the bytes of all chunks. */
uint64_t model_check(struct chunk_model *model);
