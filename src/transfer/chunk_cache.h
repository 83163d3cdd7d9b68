/* Decoded chunks, kept for reads that take a chunk a little at a time. One cache serves all files.
 */
#pragma once

#include "transfer/job.h"

struct cached_chunk {
    struct digest key;
    struct cached_chunk *older, *newer;
    const struct file *file;
    uint64_t turn;
    bool ready; /* Set by whoever has decoded the chunk into it. */
    size_t size;
    _Alignas(16) uint8_t bytes[];
};

/* Entries that chunk_cache_place gives stay until this is next called. */
void chunk_cache_begin(void);

/* The entry for this version of a chunk, which is made if the piece leaves most of it unread. NULL
 * if there is none, or no room or memory for one. */
struct cached_chunk *chunk_cache_place(const struct job *job, const struct piece *piece,
                                       const struct source *source);

void chunk_cache_drop(const struct file *file);
