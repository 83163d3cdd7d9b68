/* The link message (format specification IV.A.2.g). */
#pragma once

#include "base/pool.h"
#include "format/links.h"

/* *name and out->value point into the body. out->name is NULL, as the name has no terminator. */
MUST_CHECK status link_message_decode(struct link *out, struct bytes *name, struct bytes body,
                                      struct widths widths);

/* The result is allocated from `pool`. */
MUST_CHECK status link_message_encode(struct bytes *out, const struct link *link,
                                      struct widths widths, struct pool *pool);

/* Gives the link copies in `pool` of `name` and of its value, each with a terminator. */
MUST_CHECK status link_keep(struct link *link, struct bytes name, struct pool *pool);
