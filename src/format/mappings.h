/* The mappings of a virtual dataset, and the global heap block that holds them (format
 * specification III.F). A list is counted and never changes once it is shared; NULL is empty. */
#pragma once

#include "base/memory.h"
#include "base/pool.h"
#include "space/select.h"
#include "storage/medium.h"

/* The selected elements of the two spaces pair off in row-major order. In the names, "%%" is a
 * percent sign and "%b" the number of a block of the virtual selection. */
struct mapping {
    const char *file, *dataset; /* The file "." is that of the virtual dataset. */
    struct space *virtual, *source;
};

struct mappings {
    unsigned references;
    VECTOR(struct mapping) list;
    struct pool names;
};

MUST_CHECK status mappings_new(struct mappings **out);
struct mappings *mappings_retain(struct mappings *mappings); /* NULL is allowed. */
void mappings_release(struct mappings *mappings);            /* NULL is allowed. */

static inline void mappings_release_pointee(struct mappings **mappings)
{
    mappings_release(*mappings);
}

#define AUTO_MAPPINGS CLEANUP(mappings_release_pointee)

static inline size_t mappings_count(const struct mappings *mappings)
{
    return mappings ? mappings->list.count : 0;
}

bool mappings_equal(const struct mappings *a, const struct mappings *b);

/* Checks the names, and that the selections pair off. Unless `extents_known`, "all" suits any
 * number of elements. */
MUST_CHECK status mapping_check(const struct mapping *mapping, bool extents_known);

/* As mappings_check_extent, for one virtual selection. */
MUST_CHECK status mapping_check_fits(const struct space *virtual, const struct extent *extent);

/* Checks a mapping and appends a copy of it, first copying a list that is shared. */
MUST_CHECK status mappings_add(struct mappings **mappings, const struct space *virtual,
                               const char *file, const char *dataset, const struct space *source);

/* Checks that a dataset of this extent has room for every selection that is not unlimited. */
MUST_CHECK status mappings_check_extent(const struct mappings *mappings,
                                        const struct extent *extent);

/* Whether each block of the virtual selection has a source of its own, named with "%b". */
bool mapping_is_series(const struct mapping *mapping);

/* Appends a name with its percent signs worked out. */
void mapping_name_print(struct buffer *out, const char *name, uint64_t block);

MUST_CHECK status mappings_encode(struct buffer *out, const struct mappings *mappings,
                                  struct widths widths, H5F_libver_t low, H5F_libver_t high);

/* The block holds no extents. The virtual selections get `extent`, unless it is NULL; the others
 * are as selection_decode_alone leaves them. An empty block has no mappings. */
MUST_CHECK status mappings_decode(struct mappings **out, struct bytes block, struct widths widths,
                                  const struct extent *extent);
