/* Groups, datasets and committed datatypes: a header from the last commit, plus this rank's edits.
 *
 * An object is known by a key that needs no agreement between ranks. For a committed object it is
 * the address. For a new one it is a digest of its parent's key, its name, and how many times this
 * rank has created that name since the last commit. */
#pragma once

#include "model/edit_set.h"
#include "model/file.h"

enum object_kind { OBJECT_GROUP, OBJECT_DATASET, OBJECT_DATATYPE };

enum listing_order { BY_NAME, BY_CREATION, AS_STORED, LISTING_ORDERS };

/* What rank zero works out about an edited object during a commit. */
struct fate {
    const rank_set *stranders; /* They linked it in a group that is rejected. */
    const rank_set *creators, *writers, *deleters;
    const struct link_edit *links_given[2]; /* The first edits that link it, rivals included. */
    bool named_by_all;                      /* All that created it gave it one same name. */
    bool in_use;                            /* Some rank has it open. */
    bool rejected;                          /* Ranks defined it differently. */
    bool doomed, lost_link;
    bool abandoned; /* An earlier commit left no way to it. */
    int64_t links;
    int64_t gained;          /* How many of them are new. */
    struct object *receiver; /* A group that gives it one of those. */
    unsigned turn;           /* These two order a commit that moves objects: see moves.h. */
    bool removes_last;
    struct removal {
        struct object *group;
        struct link_edit *edit;
        const struct link_edit *loser; /* The rival that linked the object, if it was a rival. */
    } removal;
};

struct object {
    struct file *file;
    unsigned references, users; /* `users` counts the identifiers among the references. */
    struct digest key;
    uint64_t address; /* ADDR_UNDEF for a new object, unless one has been reserved. */
    char *path;       /* One way that it was reached, for messages: shared text, or NULL. */
    enum object_kind kind;
    bool loaded; /* `header` and `kind` are current. */
    bool edited; /* It is in file->edited. */
    bool wrote;  /* This rank has put data, links or attributes in it since the last commit. */
    bool orphan; /* It is in file->orphans: in the file, with no link to it. */
    bool shares_types;    /* An attribute that this rank gave it may share a committed datatype. */
    bool gone;            /* A commit destroyed it. */
    struct header header; /* For a new object, its definition. */
    struct digest definition; /* Of a new object. */
    struct digest anchor;     /* Of a new object: names the claim of its address. */

    uint64_t likes; /* Of the first anonymous object of its definition: how many followed. */

    int64_t added_links;
    struct edit_set links, attributes;
    int64_t next_link_order, next_attribute_order; /* Negative until looked up. */
    bool link_orders_restarted;                    /* New links may have removed ones' orders. */
    uint64_t attributes_version;                   /* Rises whenever an attribute is replaced. */
    struct dataset *dataset;                       /* Decoded when first needed. */
    char *comment;                                 /* A new one, which may be empty; or NULL. */
    int64_t pins; /* What the program has added to its link count. */
    struct listing *link_listings[LISTING_ORDERS], *attribute_listings[LISTING_ORDERS];
    struct fate fate;
};

static inline struct digest key_of_address(uint64_t address)
{
    return (struct digest){.low = address};
}

static inline bool key_is_address(struct digest key)
{
    return key.high == 0;
}

/* A key that no address has. */
struct digest key_derive(struct digest from, const void *bytes, size_t size);

static inline bool object_is_new(const struct object *object)
{
    return !key_is_address(object->key);
}

void header_stamp_birth(struct header *header);

/* Functions that give an object give a reference to it, except object_find. */
struct object *object_find(const struct file *file, struct digest key);
MUST_CHECK status object_open(struct object **out, struct file *file, uint64_t address);

/* Takes over the header, which defines it. It is edited, and nothing links to it yet. */
MUST_CHECK status object_create(struct object **out, struct file *file, struct digest key,
                                struct header *header);

/* The same for an object without a name. The nth that ranks create alike is one object. */
MUST_CHECK status object_create_anonymous(struct object **out, struct file *file,
                                          struct header *header);

struct object *object_retain(struct object *object);
void object_release(struct object *object); /* NULL is allowed. */

static inline void object_release_pointee(struct object **object)
{
    object_release(*object);
}

#define AUTO_OBJECT CLEANUP(object_release_pointee)

/* Call before using an object that has been held across a commit. */
MUST_CHECK status object_ready(struct object *object);

/* Call before changing an object. Fails if the file is not writable. */
MUST_CHECK status object_edit(struct object *object);

/* How many links, and datasets and attributes that share it, this rank knows of. */
uint32_t object_link_count(const struct object *object);
MUST_CHECK status object_pin(struct object *object, int change);

/* Empty if there is none. It lasts until the object is next changed. */
MUST_CHECK status object_comment(const char **out, const struct object *object);
MUST_CHECK status object_set_comment(struct object *object, const char *comment);

/* Sets the path for messages, if there is none. Of a long one, only the end is kept. */
MUST_CHECK status object_name(struct object *object, const char *path);

/* The same from shared text, for an object that has none. */
MUST_CHECK status object_share_name(struct object *object, char *path);
const char *object_path(const struct object *object);
const char *object_kind_name(enum object_kind kind);

/* What the headers of two objects must share to be the same object. */
MUST_CHECK status header_kind(enum object_kind *out, const struct header *header);
struct digest header_definition(const struct header *header);

/* Its address for life. A new object claims one, which all ranks then find. */
MUST_CHECK status object_address(uint64_t *out, struct object *object);

/* Gives it the address that any rank has claimed for it, if one has. During a commit. */
MUST_CHECK status object_find_address(struct object *object);
struct digest anchor_store(struct digest key, const struct object *object);

/* After a commit has written the object at `address`, or destroyed it (ADDR_UNDEF). */
MUST_CHECK status object_adopt(struct object *object, uint64_t address);

/* Ends the edits of every object, after a commit. */
void objects_settle(struct file *file);

/* Drops the object's edits and what was decoded, so its header is read again when next used. */
void object_unload(struct object *object);

/* For a reader. It leaves out the datasets that have identifiers: a program has sized its buffers
 * by their extents. */
void objects_unload_all(struct file *file);

/* Drops the references that the file itself holds. No object can be found afterwards. */
void objects_drop_all(struct file *file);
