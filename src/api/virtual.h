/* Virtual datasets, whose elements are those of other datasets. Each rank finds, opens, reads and
 * writes the sources by itself. */
#pragma once

#include "api/location.h"
#include "api/plist.h"
#include "format/mappings.h"
#include "model/dataset.h"
#include "model/extent.h"
#include "space/box_tree.h"
#include "transfer/transfer.h"

enum { VIRTUAL_DEPTH_MAX = 32 }; /* Of virtual datasets that are sources of one another. */

/* What one opening of a virtual dataset has found out. */
struct virtual
{
    struct mappings *mappings;
    struct box_tree *boxes; /* Of the virtual selections. */
    bool has_unlimited;
    bool surveyed; /* `extent` is what the sources were last seen to fill. */
    struct extent extent;
    uint64_t *blocks_found; /* For each mapping that is a series. */
    struct table sources;   /* Those that are open, by their names. */
    struct source *newest;
};

void virtual_free(struct virtual *virtual); /* NULL is allowed. */

/* The location's record, which is made when first needed. Its extent is current. */
MUST_CHECK status virtual_of(struct virtual **out, struct location *location);

MUST_CHECK status virtual_mappings(struct mappings **out, const struct dataset *dataset);

/* The block that a dataset in `file` stores; empty if there are no mappings. */
MUST_CHECK status virtual_block(struct buffer *out, const struct mappings *mappings,
                                const struct file *file);

/* Looks at the sources of the unlimited mappings, and gives the extent that they fill. */
MUST_CHECK status virtual_survey(struct extent *out, struct location *location,
                                 const struct dapl *access);

/* The source of a mapping, or of one block of a series; NULL if its file or its dataset does not
 * exist. It lasts until the next is asked for. */
MUST_CHECK status virtual_source(struct location **out, struct location *location,
                                 const struct dapl *access, const struct mapping *mapping,
                                 uint64_t block);

/* Commits the other files that have sources open. */
MUST_CHECK status virtual_flush(const struct virtual *virtual);

/* As transfer_run. An element that no source has reads as the fill value, and cannot be written. */
MUST_CHECK status virtual_transfer(const struct transfer *transfer, struct location *location,
                                   const struct dapl *access);
