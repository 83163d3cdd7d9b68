/* A seeded history of changes to any file. What it does depends only on the seed and on what the
 * file holds, so two libraries that agree make the same changes and print the same results. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "must.h"

enum { PATH_BYTES = 512, MOST_PATHS = 2048 };

struct history {
    hid_t file;
    uint64_t random;
    bool allows_large_attributes;
    bool has_references;    /* Then nothing is deleted: what a stale one leads to is not defined. */
    bool shares_dataspaces; /* Then nothing is resized, which can make stock ruin the header. */
    size_t count;
    struct known_path {
        H5O_type_t kind;
        char text[PATH_BYTES];
    } paths[MOST_PATHS]; /* Some may no longer lead anywhere. */
};

static inline unsigned draw(struct history *history, unsigned below)
{
    uint64_t value = history->random += 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 31)) * 0xd6e8feb86659fd93U;
    return (unsigned)((value ^ (value >> 32)) % (below > 0 ? below : 1));
}

/* A path of this kind if there is one. H5O_TYPE_UNKNOWN stands for any kind. */
const char *history_path(struct history *history, H5O_type_t kind);

/* Each gives a negative result if it failed. The caller closes what the first two give. */
hid_t history_type(struct history *history);
hid_t history_create_dataset(struct history *history, const char *path);
herr_t history_overwrite(struct history *history, hid_t dataset_or_attribute);
herr_t history_resize(struct history *history, hid_t dataset);
herr_t history_add_attribute(struct history *history, hid_t owner);
