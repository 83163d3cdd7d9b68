/* How a file's space is managed (format specification IV.A.2.x), and how what is free in it is kept
 * from one opening to the next.
 *
 * A list of free space is in the file only while the file is closed: a writer takes it out before
 * reusing any of it. A killed job therefore leaves space unlisted, and never a stale list. */
#pragma once

#include <hdf5.h>

#include "format/header.h"

enum { FILE_SPACE_DEFAULT_PAGE = 4096, FILE_SPACE_MANAGERS = 12 };

/* What a file creation property list says about space. */
struct space_policy {
    H5F_fspace_strategy_t strategy;
    bool persist;
    uint64_t threshold, page_size;
};

#define SPACE_DEFAULT_POLICY \
    ((struct space_policy){H5F_FSPACE_STRATEGY_FSM_AGGR, false, 1, FILE_SPACE_DEFAULT_PAGE})

/* Any other policy needs a message that HDF5 1.8 does not know. */
bool space_policy_is_default(const struct space_policy *policy);

/* Where a file with persistent free space lists it. */
struct space_record {
    uint64_t end; /* Of the file, when the lists were written. */
    uint64_t managers[FILE_SPACE_MANAGERS];
};

struct space_record space_record_empty(uint64_t end);

MUST_CHECK status file_space_decode(struct space_policy *policy, struct space_record *record,
                                    const struct message *message, struct widths widths);
MUST_CHECK status file_space_store(struct header *extension, const struct space_policy *policy,
                                   const struct space_record *record, struct widths widths);

/* Releases the record's managers and the space that they list. */
MUST_CHECK status file_space_take_up(struct medium *medium, const struct space_record *record);

/* Moves medium->free into new managers. */
MUST_CHECK status file_space_put_down(struct space_record *out, struct medium *medium,
                                      const struct space_policy *policy);

/* A file without persistent free space may end in a trailer: a manager that nothing points to.
 * Other writers never use space that they have not freed themselves, so it stays true, and it is
 * merely lost if they add to the file. Taking it up erases it at once and releases what it lists.
 */
MUST_CHECK status file_space_take_trailer(struct medium *medium);

/* Only finds its manager, or gives ADDR_UNDEF. */
MUST_CHECK status file_space_find_trailer(uint64_t *out, struct medium *medium);

/* Adds one to the batch, if it would list more than `least` bytes. Nothing may follow it. */
MUST_CHECK status file_space_put_trailer(struct medium *medium, uint64_t least);
