/* The two arrays that index chunks by number. Tutti reads them and releases them, but never changes
 * one: their blocks point back at the header, so a path cannot be copied. */
#pragma once

#include "storage/medium.h"

/* A decoded header of either kind. It owns nothing. */
struct chunk_array {
    struct medium *medium;
    uint64_t address;
    uint8_t client; /* 1 if the chunks are filtered. */
    size_t element_size;
    unsigned page_bits;
    uint64_t count; /* No element from this number on is set. */
    uint64_t block; /* The fixed array's data block, or the extensible array's index block. */

    /* The rest is for the extensible array. */
    unsigned number_bits;
    uint64_t direct_elements, least_elements, least_pointers;
};

/* Consecutive elements in the medium's cache, or a gap if `elements` is NULL. */
struct array_run {
    uint64_t first, count;
    const uint8_t *elements;
};

/* The *_run calls give the run that holds a number below array->count, when array->block is
 * defined. The *_destroy calls release the array but not the chunks. */
MUST_CHECK status fixed_array_open(struct chunk_array *out, struct medium *medium,
                                   uint64_t address);
MUST_CHECK status fixed_array_run(struct array_run *out, const struct chunk_array *array,
                                  uint64_t number);
MUST_CHECK status fixed_array_destroy(const struct chunk_array *array);

MUST_CHECK status extensible_array_open(struct chunk_array *out, struct medium *medium,
                                        uint64_t address);
MUST_CHECK status extensible_array_run(struct array_run *out, const struct chunk_array *array,
                                       uint64_t number);
MUST_CHECK status extensible_array_destroy(const struct chunk_array *array);

/* What the two have in common. */

/* No real array comes near this many elements, and below it no size overflows. */
enum { ARRAY_BITS_MAX = 48 };

/* A block's whole size, given that of what lies between its header address and its checksum. */
uint64_t array_block_size(const struct chunk_array *array, uint64_t contents_size);

MUST_CHECK status array_block_read(const uint8_t **contents, const struct chunk_array *array,
                                   uint64_t address, uint64_t contents_size, const char *signature,
                                   const char *what);

/* Zero if so many elements are kept in the data block itself. */
uint64_t array_page_count(const struct chunk_array *array, uint64_t element_count);

/* The bytes of so many elements, with the checksums of their pages. */
uint64_t array_elements_size(const struct chunk_array *array, uint64_t element_count);

/* Narrows the run of a paged block to the page that holds `number`. The pages start at `address`,
 * and the bits that say which were ever written start at `first_bit` of `bitmap`. */
MUST_CHECK status array_page_read(struct array_run *run, const struct chunk_array *array,
                                  uint64_t number, uint64_t address, const uint8_t *bitmap,
                                  uint64_t first_bit);
