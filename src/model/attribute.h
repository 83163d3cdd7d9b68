/* An object's attributes, as this rank sees them. Objects have passed object_ready. */
#pragma once

#include "base/pool.h"
#include "format/attributes.h"
#include "model/stored_type.h"
#include "space/space.h"
#include "type/convert.h"

struct attribute {
    struct edit edit;
    unsigned references;
    bool is_edit;     /* It is in its owner's edits. */
    bool written;     /* Since it was created. */
    uint64_t version; /* The owner's attributes_version when this was last known to be current. */
    struct attribute_record record;
    struct type *type; /* As in the file. */
    uint64_t count;
    /* Variable-length values wait here until the commit, so that ranks which write the same value
     * make the same edit. */
    struct buffer waiting;
    rank_set outvoted; /* During a merge: the ranks whose other values lost to it. */
};

/* Functions that give an attribute give a reference to it. attribute_find gives NULL for none. */
MUST_CHECK status attribute_find(struct attribute **out, struct object *owner, const char *name);
MUST_CHECK status attribute_open(struct attribute **out, struct object *owner, const char *name);
MUST_CHECK status attribute_create(struct attribute **out, struct object *owner, const char *name,
                                   H5T_cset_t charset, struct stored_type type,
                                   const struct extent *extent);

/* From a record, which it copies; it belongs to no object. */
MUST_CHECK status attribute_from_record(struct attribute **out, struct file *file,
                                        const struct attribute_record *record, bool present);

void attribute_release(struct attribute *attribute); /* NULL is allowed. */
void attribute_edit_drop(struct edit *edit);

static inline void attribute_release_pointee(struct attribute **attribute)
{
    attribute_release(*attribute);
}

#define AUTO_ATTRIBUTE CLEANUP(attribute_release_pointee)

/* Replaces an attribute that has been held by the one that now has its name, if that is another. */
MUST_CHECK status attribute_refresh(struct attribute **attribute, struct object *owner);

/* Makes it the owner's edit for its name, taking a reference of its own. */
MUST_CHECK status attribute_install(struct object *owner, struct attribute *attribute);

/* Gives a record the owner's next creation order. */
MUST_CHECK status attribute_take_order(struct attribute_record *record, struct object *owner);

MUST_CHECK status attribute_delete(struct object *owner, const char *name);
MUST_CHECK status attribute_rename(struct object *owner, const char *from, const char *to);

/* In order of storage, then of creation. Results are allocated from `pool`; only their names,
 * character sets and orders are set. */
MUST_CHECK status attribute_list_names(attribute_list *out, struct object *owner,
                                       struct pool *pool);
MUST_CHECK status attribute_count(uint64_t *out, struct object *owner);

MUST_CHECK status attribute_extent(struct extent *out, struct file *file,
                                   const struct attribute_record *record);

/* The committed datatype that it shares, or ADDR_UNDEF. */
MUST_CHECK status attribute_type_owner(uint64_t *out, const struct file *file,
                                       const struct attribute_record *record);

MUST_CHECK status attribute_read(void *values, struct type *type, struct object *owner,
                                 const struct attribute *attribute);
MUST_CHECK status attribute_write(struct object *owner, struct attribute *attribute,
                                  struct type *type, const void *values);

/* Moves the waiting values to the file's heap, during a commit. */
MUST_CHECK status attribute_store_waiting(struct object *owner, struct attribute *attribute);

/* The reverse, so that a renamed attribute equals one that another rank wrote with the same values.
 */
MUST_CHECK status attribute_recall_values(struct object *owner, struct attribute *attribute);
