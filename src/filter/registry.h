/* Which filters exist: those that the program registered, then the built-in ones, then plugins.
 * Changes happen under the library lock; worker threads only call filter_lookup. */
#pragma once

#include "filter/codec.h"

/* At most one is set. An outside class is borrowed until the registry next changes. */
struct filter {
    const struct codec *builtin;
    const H5Z_class2_t *outside;
};

static inline bool filter_exists(struct filter filter)
{
    return filter.builtin || filter.outside;
}

/* Among the filters at hand. */
struct filter filter_lookup(H5Z_filter_t id);

/* As filter_lookup, but also searches the plugin path. Finding nothing is not a failure. */
MUST_CHECK status filter_load(struct filter *out, H5Z_filter_t id);

/* As filter_load, but fails if the filter is mandatory and missing. */
MUST_CHECK status filter_for_step(struct filter *out, const struct filter_step *step);

/* Records, and returns, why a step's filter is not there. */
status filter_missing(const struct filter_step *step);

/* NULL if unknown. Loads nothing. */
const char *filter_name(H5Z_filter_t id);

/* The H5Z_FILTER_CONFIG bits; zero if the filter is unavailable. Records no error. */
unsigned filter_config(H5Z_filter_t id);

/* Copies an H5Z_class2_t or H5Z_class1_t, replacing any filter of its number. */
MUST_CHECK status filter_register(const void *class_of_any_version);

/* Forgets an outside filter, if there is one; a built-in filter of that number comes back. */
void filter_unregister(H5Z_filter_t id);

/* Forgets every outside filter, unloads the plugins and resets the plugin path. */
void filters_stop(void);
