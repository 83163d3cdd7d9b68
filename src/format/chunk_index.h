/* Where a dataset's chunks are, behind any of the six indexes. Chunks are named by their grid
 * coordinates (element coordinates divided by the chunk's dimensions). */
#pragma once

#include "format/btree.h"
#include "format/dataset_messages.h"

struct chunk_place {
    uint64_t address; /* ADDR_UNDEF if the chunk is not stored. */
    uint64_t size;
    uint32_t mask;
};

/* The part of an index that the last search ended in, where the next is likely to end too. */
struct chunk_finger {
    bool set;
    size_t record_size;
    struct btree_leaf leaf; /* Of an array, only `records` (NULL when none is stored). */
    size_t position;        /* In a B-tree leaf. */
    uint64_t first, count;  /* The element numbers that an array's `records` stand for. */
};

/* A view of one dataset's index in the last commit. */
struct chunk_index {
    struct medium *medium;
    struct layout *layout;
    const struct extent *extent; /* As committed. */
    bool filtered;
    /* Starts as zeros. It points into the medium's cache, so zero it again after medium_trim,
     * medium_forget or medium_commit. */
    struct chunk_finger finger;
};

/* Sets the version and index of a new layout whose rank, chunk_dims and element_size are set:
 * a version 1 B-tree unless `modern` (a low bound of 1.10 or later). */
void chunk_index_choose(struct layout *layout, const struct extent *extent, bool filtered,
                        bool modern);

/* Any coordinates may be asked for, also beyond the extent. */
MUST_CHECK status chunk_index_find(struct chunk_place *out, struct chunk_index *index,
                                   const uint64_t coords[]);

/* Chunks in a list: entry i has its coordinates at coords.items + i * rank. */
struct chunk_list {
    VECTOR(struct chunk_place) places;
    VECTOR(uint64_t) coords;
};

void chunk_list_free(struct chunk_list *list);

/* Appends every stored chunk. */
MUST_CHECK status chunk_index_list(struct chunk_list *out, const struct chunk_index *index);

/* Applies changes, which are distinct and in row-major order; an undefined address removes a chunk.
 * The cost follows their number. Releases each chunk that is removed or that moves, and updates
 * the layout, which the caller then writes. `extent` is the one being committed. An index that
 * cannot be changed by copying a path is first rebuilt as one that can. */
MUST_CHECK status chunk_index_update(const struct chunk_index *index, const struct extent *extent,
                                     const struct chunk_list *changes);

/* Releases the index and every chunk. */
MUST_CHECK status chunk_index_destroy(const struct chunk_index *index);
