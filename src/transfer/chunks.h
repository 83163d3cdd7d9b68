/* Moving this rank's pieces, with their shares, to and from the file. */
#pragma once

#include "transfer/job.h"

MUST_CHECK status read_pieces(const struct job *job, const struct piece *pieces, size_t count);

MUST_CHECK status write_in_place(const struct job *job, const struct piece *pieces, size_t count);

/* For compact datasets too. It may change the pieces. */
MUST_CHECK status write_filtered(const struct job *job, struct piece *pieces, size_t count);

/* Makes a new version of each chunk from its old contents and the piece. The caller is exclusive,
 * or holds the chunk's lock (`locked`), or has a piece that replaces all of the chunk. */
MUST_CHECK status rebuild_chunks(const struct job *job, const struct piece *pieces, size_t count,
                                 bool locked);

/* Where each piece's chunk lies, for a write in place. Those that have no storage claim it. */
MUST_CHECK status pieces_place(uint64_t addresses[], const struct job *job,
                               const struct piece *pieces, size_t count);

/* Finds the job's contiguous storage; a write claims it if there is none. */
MUST_CHECK status contiguous_locate(struct job *job);

/* The same for a collective write across hosts, with no one-sided call. Collective. */
MUST_CHECK status contiguous_claim_together(struct job *job, bool wanted);

/* Stores the chunks that this rank has staged. With TOGETHER, no rank is using any. */
MUST_CHECK status stages_settle(struct file *file, enum claim_mode mode);

/* After a write: settles them if lack of room has by now cost more than that will. */
MUST_CHECK status stages_make_room(struct file *file);

/* Calls `clear` for each stretch of a chunk's bytes that a shrink has cut off. */
typedef status (*chunk_clearer)(const struct job *job, void *context, size_t offset, size_t size);
MUST_CHECK status chunk_trim(const struct job *job, const uint64_t coords[], chunk_clearer clear,
                             void *context);

/* Call when one rank of several has written chunks by itself. */
MUST_CHECK status resize_note_lone_write(struct dataset *dataset);

/* The caller holds the chunk's lock. */
MUST_CHECK status chunk_remove(const struct job *job, const uint64_t coords[]);

/* Stores bytes that are already encoded as a chunk's new version. */
MUST_CHECK status store_encoded(const struct job *job, const uint64_t coords[], struct bytes bytes,
                                uint32_t mask);

/* If the chunk has a stage, stores it, whichever rank made it. The caller holds its lock. */
MUST_CHECK status stage_store(const struct job *job, const uint64_t coords[]);

/* Gives a chunk of the fill value storage, unless it has some. */
MUST_CHECK status chunk_allocate(const struct job *job, const uint64_t coords[]);

/* On rank zero in a commit: gives each unwritten element in new storage a copy of the fill value's
 * variable-length contents. Stock frees those of an element when it overwrites it. */
MUST_CHECK status fill_unshare(struct object *object);

/* On rank zero in a commit: makes a dataset's storage suit its extent and its allocation time. */
MUST_CHECK status storage_fit(struct object *object);
