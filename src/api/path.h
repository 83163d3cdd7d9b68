/* Following names through hard, soft and external links. */
#pragma once

#include "api/location.h"
#include "base/pool.h"
#include "model/group.h"

/* The object that `name` leads to from an identifier. */
MUST_CHECK status path_open(struct location *out, hid_t from, const char *name, hid_t lapl);

/* The same from a location. */
MUST_CHECK status path_open_at(struct location *out, const struct location *from, const char *name,
                               hid_t lapl);

/* The object of the nth link in the group that `name` leads to. */
MUST_CHECK status path_open_nth(struct location *out, hid_t from, const char *name,
                                H5_index_t index_by, H5_iter_order_t order, hsize_t index,
                                hid_t lapl);

/* Where the last link of a path is, or would be. */
struct site {
    struct location group;
    const char *name;   /* "." if the path has no last link. */
    H5T_cset_t charset; /* For a new link. */
    struct pool pool;
};

void site_drop(struct site *site);

#define AUTO_SITE CLEANUP(site_drop)

/* *out starts as zeros. */
MUST_CHECK status path_site(struct site *out, hid_t from, const char *name, hid_t lapl);

/* For a new link: makes the missing groups on the way, if the list asks for that. */
MUST_CHECK status path_new_site(struct site *out, hid_t from, const char *name, hid_t lcpl,
                                hid_t lapl);

/* The link at a site, which must exist. It lasts as long as the site. */
MUST_CHECK status site_entry(struct entry *out, struct site *site);

/* Creates an object from its header, which it takes over. With no name, the object is anonymous. */
MUST_CHECK status site_create(struct location *out, const struct site *site, struct header *header);

/* As path_new_site; a NULL name gives a site for an anonymous object in the same file. */
MUST_CHECK status path_creation_site(struct site *out, hid_t from, const char *name, hid_t lcpl,
                                     hid_t lapl);

/* Fails, with `what` in the message, for a name that is NULL or empty. */
MUST_CHECK status name_check(const char *name, const char *what);
