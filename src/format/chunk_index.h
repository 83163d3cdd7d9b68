/* Where a dataset's chunks are, behind any of the six indexes. Chunks are named by their grid
 * coordinates (element coordinates divided by the chunk's dimensions). */
#pragma once

#include "format/btree.h"
#include "format/chunk_array.h"
#include "format/dataset_messages.h"

struct chunk_place {
    uint64_t address; /* ADDR_UNDEF if the chunk is not stored. */
    uint64_t size;
    uint32_t mask;
};

/* How an index stores its entries. */
struct chunk_records {
    size_t size, size_width, coords_start;
    uint64_t chunk_bytes;
};

/* The chunks that the maximum extent has in each dimension, which may be UNLIMITED. */
struct chunk_grid {
    unsigned rank, slowest;
    uint64_t dims[MAX_RANK];
};

/* The part of an index that the last search ended in, where the next is likely to end too. */
struct chunk_finger {
    bool set;
    struct chunk_records records;

    struct btree_leaf leaf;
    size_t position;

    struct chunk_grid grid;
    struct chunk_array array;
    struct array_run run;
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
 * a version 1 B-tree unless `modern` (a low bound of 1.10 or later) or unfiltered_edges is set. */
void chunk_index_choose(struct layout *layout, const struct extent *extent, bool filtered,
                        bool modern);

/* Any coordinates may be asked for, also beyond the extent. A chunk that is found lies within the
 * file. The mask is as stored: it does not show that an edge chunk skips the filters. */
MUST_CHECK status chunk_index_find(struct chunk_place *out, struct chunk_index *index,
                                   const uint64_t coords[]);

/* Chunks in a list: entry i has its coordinates at coords.items + i * rank. */
struct chunk_list {
    VECTOR(struct chunk_place) places;
    VECTOR(uint64_t) coords;
};

MUST_CHECK status chunk_list_add(struct chunk_list *list, struct chunk_place place,
                                 const uint64_t coords[], unsigned rank);
void chunk_list_free(struct chunk_list *list);

/* Appends every stored chunk, in row-major order. */
MUST_CHECK status chunk_index_list(struct chunk_list *out, const struct chunk_index *index);

/* Checks what chunk_index_list does not: that the keys above each chunk lead to it. */
MUST_CHECK status chunk_index_verify(const struct chunk_index *index);

/* Applies changes, which are distinct and in row-major order; an undefined address removes a chunk.
 * The cost follows their number. Releases each chunk that is removed or that moves, and updates
 * the layout, which the caller then writes. `extent` is the one being committed. An index that
 * cannot be changed by copying a path is first rebuilt as one that can. Call it whenever the
 * extent changes, even with no changes to chunks. A failure releases nothing and leaves the layout.
 */
MUST_CHECK status chunk_index_update(const struct chunk_index *index, const struct extent *extent,
                                     const struct chunk_list *changes);

/* Releases the index and every chunk. */
MUST_CHECK status chunk_index_destroy(const struct chunk_index *index);

/* Releases the index alone. */
MUST_CHECK status chunk_index_destroy_structure(const struct chunk_index *index);
