/* A dataset's definition and extent, and where its data lies. */
#pragma once

#include "base/pool.h"
#include "format/chunk_index.h"
#include "format/external_files.h"
#include "model/stored_type.h"

struct dataset {
    struct file *file;
    struct digest store; /* Names its claims. Ranks that define it differently share no storage. */
    struct type *type;   /* As in the file. */
    uint64_t type_owner; /* The committed datatype that it shares, or ADDR_UNDEF. */
    struct extent extent, committed_extent;
    struct layout layout;
    struct fill fill;
    struct pipeline pipeline;
    struct external_files external; /* Where its data is, if that is in other files. */
    struct chunk_list listed;       /* For stored_chunks. */
    uint64_t listed_state;          /* What the claims were like then; zero if it is stale. */
    struct pool pool;

    bool staged; /* This rank may have chunks of it in stages. */
    bool resized;
    uint32_t shrunk;     /* A bit for each dimension that has shrunk since the last commit. */
    uint32_t uncleared;  /* The same for those whose data beyond the extent is still there. */
    bool cut_own_writes; /* That data includes some that this rank wrote. */
    bool wrote_late;     /* This rank wrote alone after another had begun to clear it. */
    uint64_t regrowths;  /* How many times that data has been cleared. */
    bool asked;          /* This rank has resized it, last to `own`. */
    uint64_t *own;       /* One allocation with the next three, in a writable file. */
    uint64_t *cut;       /* The least that each of them has been. */
    uint64_t *widest;    /* The most that each dimension was before a resize. */
    uint64_t *reach;     /* How far this rank's writes go in each dimension. */
    rank_set shrinkers, overreachers; /* During a merge. */
};

/* What a creation call asks for. The type and the fill value are as in the file. */
struct dataset_request {
    struct header_options header;
    struct stored_type type;
    const struct extent *extent;
    H5D_layout_t layout;
    unsigned chunk_rank;
    const uint64_t *chunk_dims;
    struct fill fill;
    const struct pipeline *pipeline;
    bool unfiltered_edges;
    struct external_files external;
    struct bytes virtual_block; /* The encoded mappings of a virtual dataset. */
};

/* Checks a request's layout, before filters are fitted to it. */
MUST_CHECK status dataset_check_request(const struct dataset_request *request);

MUST_CHECK status dataset_check_chunk_shape(const uint64_t dims[], unsigned rank,
                                            size_t element_size);
MUST_CHECK status dataset_whole_size(uint64_t *out, const struct extent *extent,
                                     const struct type *type);

/* The header of a new dataset. */
MUST_CHECK status dataset_define(struct header *out, struct file *file,
                                 const struct dataset_request *request);

/* The result points into the header. */
MUST_CHECK status dataset_decode(struct dataset **out, struct file *file,
                                 const struct header *header);
void dataset_free(struct dataset *dataset); /* NULL is allowed. */

static inline void dataset_free_pointee(struct dataset **dataset)
{
    dataset_free(*dataset);
}

#define AUTO_DATASET CLEANUP(dataset_free_pointee)

/* Readies the object and decodes it. The result is borrowed, and lasts until the next commit. */
MUST_CHECK status dataset_of(struct dataset **out, struct object *object);

struct digest dataset_store(const struct object *object);

/* Whether its stored elements may be overwritten where they lie. Those that point to other things
 * may not: after a kill, they would point to what no commit has made part of the file. */
bool dataset_changes_in_place(const struct object *object);

/* What an unwritten element holds; empty if that is zeros. */
struct bytes dataset_fill(const struct dataset *dataset);

/* Replaces *out by the encoded mappings of a virtual dataset. */
MUST_CHECK status dataset_virtual_block(struct buffer *out, const struct dataset *dataset);

/* The bytes of one chunk, or of the whole dataset if it has no chunks, before any filter. */
uint64_t dataset_unit_size(const struct dataset *dataset);

/* The last commit's chunk index. It lasts until the medium's cache is next trimmed. */
struct chunk_index dataset_index(struct dataset *dataset);

/* Every stored chunk that this rank knows of, claims included, in row-major order. */
MUST_CHECK status dataset_chunks(struct chunk_list *out, struct dataset *dataset);

/* The same for claims alone, with an undefined address for each chunk that has been removed. */
MUST_CHECK status dataset_claimed_chunks(struct chunk_list *out, struct dataset *dataset);

/* Orders a list by row-major coordinates, keeping the last of any entries that share them. */
MUST_CHECK status chunk_list_order(struct chunk_list *list, unsigned rank);

enum chunk_position { CHUNK_INSIDE, CHUNK_CUT, CHUNK_OUTSIDE };

/* Where a chunk lies against the extent, in the dimensions whose bits are set. */
enum chunk_position chunk_position(const struct layout *layout, const struct extent *extent,
                                   const uint64_t coords[], uint32_t dimensions);

/* Stands for the mask of a chunk that skips the filters for lying on the edge. The index has zero.
 */
#define MASK_UNFILTERED_EDGE UINT32_MAX

bool chunk_skips_filters(const struct dataset *dataset, const struct extent *extent,
                         const uint64_t coords[]);
