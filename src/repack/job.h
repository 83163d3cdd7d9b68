/* One run of `tutti repack`.
 *
 * Rank 0 walks IN and gives every object a twin in OUT, with its attributes and data. An object
 * that a reference or a datatype needs before the walk has come to it gets a twin without a name,
 * which the walk links later, so links keep their order. Under MPI the data of large datasets is
 * left out, and all ranks then open OUT together and share it. */
#pragma once

#include "repack/choices.h"
#include "repack/draft.h"
#include "repack/form.h"

struct twin {
    haddr_t address;           /* In IN. */
    haddr_t new_address;       /* In OUT; zero until a reference needs it. */
    const struct twin *parent; /* The group of its first link. */
    const char *name;          /* Of that link; NULL until the walk comes to it. */
    hid_t unnamed;             /* Keeps it in being until then. */
    bool has_data;
};

/* How often something happened, and to what first. */
struct tally {
    uint64_t count;
    const struct twin *first;
};

static inline void tally_add(struct tally *tally, const struct twin *twin)
{
    if (tally->count++ == 0)
        tally->first = twin;
}

struct job {
    const struct options *options;
    struct choices choices;
    struct draft draft;
    hid_t in, out;
    hid_t utf8_link, utf8_attribute; /* Creation lists for such names. */

    struct table twins;          /* By their address in IN. */
    VECTOR(struct twin *) early; /* Those that were made without a name. */
    unsigned early_depth;        /* Those being made, one for the sake of another. */
    struct table linked;         /* Every address that a link leads to; empty until needed. */
    struct pool pool;
    struct buffer path;         /* What twin_path last gave. */
    struct buffer shared_paths; /* Of the datasets whose data is left to all ranks. */
    struct buffer elements;     /* Those on their way. */
    uint64_t tile_bytes, unwritten_bytes;

    /* What the user is told at the end. */
    struct tally lost_references, kept_growable, kept_encoded, lost_lossy;
    const struct twin *visiting;
};

/* An object of IN, open. */
struct source {
    hid_t id;
    H5O_type_t kind;
    haddr_t address;
    hsize_t attribute_count;
    struct form form; /* Of a dataset. */
};

/* Where a twin is linked. All zeros is nowhere. */
struct place {
    hid_t group;
    const char *name;
    hid_t link_creation;
};

/* run.c: everything between the command line and the exit. */
MUST_CHECK status job_run(const struct options *options);

/* twins.c. source_take takes over `id`, which may be the result of a call that failed. */
MUST_CHECK status source_take(struct source *out, hid_t id);
void source_free(struct source *source);
#define AUTO_SOURCE CLEANUP(source_free)

struct twin *twin_find(const struct job *job, haddr_t address);
MUST_CHECK status twin_add(struct twin **out, struct job *job, haddr_t address);

/* Creates the object in OUT, without its contents, and gives it open. */
MUST_CHECK status twin_create(hid_t *out, struct job *job, struct twin *twin, struct source *source,
                              struct place place);

/* The twin of the object at an address of IN, made without a name if there is none yet. */
MUST_CHECK status twin_need(struct twin **out, struct job *job, haddr_t address);
MUST_CHECK status twin_open(hid_t *out, struct job *job, const struct twin *twin);

/* The type to store in OUT: the twin of a committed type, or else the same. The caller closes it.
 */
MUST_CHECK status twin_type(hid_t *out, struct job *job, hid_t type);

/* Lasts until the next call. */
const char *twin_path(struct job *job, const struct twin *twin);

/* walk.c */
MUST_CHECK status walk_file(struct job *job);

/* attributes.c */
MUST_CHECK status attributes_copy(struct job *job, hid_t from, hid_t to);

/* datasets.c */
MUST_CHECK status dataset_create(hid_t *out, struct job *job, struct twin *twin,
                                 struct source *source, struct place place);
MUST_CHECK status dataset_fill(struct job *job, const struct twin *twin, struct source *source,
                               hid_t to);

/* references.c: makes the references in elements of IN lead to the twins. */
MUST_CHECK status references_carry(struct job *job, hid_t type, void *elements, size_t count);

/* neighbours.c: these fail if OUT would replace a file that holds some of IN's contents. */
MUST_CHECK status neighbour_spare(const struct job *job, const char *name, const char *variable);
MUST_CHECK status neighbours_of_dataset_spare(const struct job *job, const struct form *form);

/* data.c. `turns` is NULL if this process copies it all. */
struct turns;
MUST_CHECK status data_copy(struct job *job, struct turns *turns, struct form *from, hid_t to);

/* Counts bytes of IN as done. */
void data_advance(struct job *job, uint64_t bytes);

/* elements.c: each reads a part of a dataset and writes it to the same place in another. */
struct box;
struct passage {
    struct job *job;
    const struct form *from, *to;
    hid_t write_transfer;
    bool sparse; /* IN lacks some of its chunks. */
};
MUST_CHECK status elements_copy_box(const struct passage *passage, const struct box *box);

/* For elements of a fixed size. */
MUST_CHECK status elements_copy_selection(const struct passage *passage, hid_t selection);

/* sharing.c: all ranks copy the datasets of `shared_paths` into OUT, which they have open. */
MUST_CHECK status sharing_run(struct job *job);

/* Deals out the next piece of work, which writes `lone_chunks` by calls that are not collective.
 * Every rank asks about every piece. */
MUST_CHECK status turns_next(bool *mine, struct turns *turns, uint64_t lone_chunks);
