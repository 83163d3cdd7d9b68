/* A file that is open to be looked at, and the objects met in it so far. */
#pragma once

#include <sys/stat.h>

#include "format/links.h"
#include "model/attribute.h"
#include "model/dataset.h"

/* An object, known by the first path that led to it. */
struct survey_site {
    const struct survey_site *parent; /* NULL for the root. */
    const char *name;
    uint64_t address;
    uint64_t links;        /* How many have been met. */
    uint32_t stored_links; /* As its header counts them. */
    bool is_read, is_open, overlaps;
};

struct survey {
    struct file *file;
    struct stat as_opened;
    struct table sites; /* By address. */
    struct table types; /* The messages of committed datatypes, by address. */
    struct pool pool;
    uint64_t spent, cached;
    struct failure flaw; /* Damage to the superblock that leaves the root within reach. */
};

/* Takes a reader's lock, and never writes. It must be closed even after a failure. */
MUST_CHECK status survey_open(struct survey *out, const char *path);
void survey_close(struct survey *survey);

/* Fails if another process has changed the file since it was opened. */
MUST_CHECK status survey_check_unchanged(const struct survey *survey);

/* Whether a failure proves the file wrong, and not merely beyond this program. */
bool survey_is_damage(status code);

/* Counts bytes that the file must hold. Structures that share their parts could make the work
 * grow without bound, so this fails once the total is several times the file. */
MUST_CHECK status survey_spend(struct survey *survey, uint64_t size);

/* Call this after each object, to bound the cache. A structure that `failed` has no known size, so
 * what it made the cache grow by is spent in its place. */
MUST_CHECK status survey_move_on(struct survey *survey, bool failed);

static inline struct survey_site *survey_find(const struct survey *survey, uint64_t address)
{
    return table_find(&survey->sites, hash_u64(address), NULL, NULL);
}

/* Copies the name. */
MUST_CHECK status survey_add(struct survey_site **out, struct survey *survey,
                             const struct survey_site *parent, const char *name, uint64_t address);

/* Replaces *out by the path. The groups that lie over 4 KiB before its last name become "...". */
void site_path(struct buffer *out, const struct survey_site *site);

/* As links_list, but after a failure *out has every link that could still be read. */
MUST_CHECK status survey_links(link_list *out, struct medium *medium, const struct header *header,
                               struct pool *pool);
void links_sort(link_list *links);

/* The two parts of an external link's value. */
MUST_CHECK status external_link_parse(const char **file, const char **path, struct bytes value);

/* As dataset_decode and attribute_from_record. A committed datatype's header, which may be large,
 * is read once for all its users. The first leaves the datatype itself in `header`. */
MUST_CHECK status survey_dataset(struct dataset **out, struct survey *survey,
                                 struct header *header);
MUST_CHECK status survey_attribute(struct attribute **out, struct survey *survey,
                                   struct attribute_record record);

/* How many elements of a chunk lie inside the extent, in each dimension and in all. */
uint64_t chunk_inside(uint64_t counts[], const struct dataset *dataset, const uint64_t coords[]);
