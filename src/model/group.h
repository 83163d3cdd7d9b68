/* A group's links, as this rank sees them. Groups and targets have passed object_ready. */
#pragma once

#include "base/pool.h"
#include "model/object.h"

struct entry {
    struct link link;      /* The name is NULL if there is no such link. */
    struct object *target; /* Borrowed; set for a hard link made since the last commit. */
};

typedef VECTOR(struct entry) entry_list;

struct link_edit {
    struct edit edit;
    uint32_t generation;    /* How many times the name has been created since the last commit. */
    uint64_t masked_target; /* What the last commit's link of this name points at, or ADDR_UNDEF. */
    struct entry entry;
    struct link_edit *rival; /* Owned: the edit with the next shorter history, during a merge. */
};

/* Results are allocated from `pool`, so they outlast later edits; `target` lasts until a commit. */
MUST_CHECK status group_lookup(struct entry *out, struct object *group, const char *name,
                               struct pool *pool);
MUST_CHECK status group_list(entry_list *out, struct object *group, struct pool *pool);

/* The object of a hard link. */
MUST_CHECK status entry_open(struct object **out, struct file *file, const struct entry *entry);

MUST_CHECK status group_count(uint64_t *out, struct object *group);
MUST_CHECK status group_describe(struct links_info *out, struct object *group);

/* Adds a link, giving it its creation order. A hard link needs `entry->target`. */
MUST_CHECK status group_link(struct object *group, const struct entry *entry);
MUST_CHECK status group_unlink(struct object *group, const char *name);

/* Creates an object from its header, which it takes over, and links it. If another rank has already
 * created the like under this name, gives that one. */
MUST_CHECK status group_create_member(struct object **out, struct object *group, const char *name,
                                      H5T_cset_t charset, struct header *header);

/* The header of a new group. */
MUST_CHECK status group_define(struct header *out, const struct file *file,
                               struct header_options header, struct link_options links);

/* A copy of `like`, with its own name and value, that is in no set. */
MUST_CHECK status link_edit_copy(struct link_edit **out, const struct link_edit *like);
void link_edit_drop(struct edit *edit);

/* Gives a link the group's next creation order, if the group keeps them. */
MUST_CHECK status group_take_order(struct link *link, struct object *group);

/* Before a committed link's removal is undone: moves the new links' orders past the old ones'. */
MUST_CHECK status group_resume_orders(struct object *group);
