/* 128-bit fingerprints: wide enough that equal digests are taken to mean equal contents. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t low, high;
};

struct digest digest_of(const void *bytes, size_t size);

/* The digest of whatever gave `prefix`, followed by these bytes. */
struct digest digest_extend(struct digest prefix, const void *bytes, size_t size);

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.low == b.low && a.high == b.high;
}

/* For table_find, in a table whose items start with a digest. */
static inline bool digest_matches(const void *item, const void *digest)
{
    return digest_equal(*(const struct digest *)item, *(const struct digest *)digest);
}
