/* Ways to build and print datatypes, for the datatype twins. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "observe.h"

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])
#define NAMED(type) \
    {               \
#type, type \
    }

struct named_type {
    const char *name;
    hid_t id;
};

struct field {
    const char *name;
    size_t offset;
    hid_t type;
};

static inline void print_bytes(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const uint8_t *)bytes)[i]);
    putchar('\n');
}

static inline uint64_t next_random(void)
{
    static uint64_t state = 0x2545f4914f6cdd1dU;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static inline void fill_random(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(next_random() >> 32);
}

static inline unsigned long long fingerprint(uint64_t sum, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ bytes[i]) * 0x100000001b3U + 1;
    return sum;
}

static inline hid_t string_of(size_t size, H5T_str_t pad)
{
    hid_t type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, size));
    MUST(H5Tset_strpad(type, pad));
    return type;
}

static inline hid_t array_of(hid_t base, hsize_t rows, hsize_t columns)
{
    return MUST(H5Tarray_create2(base, 2, (hsize_t[]){rows, columns}));
}

#define COMPOUND(size, ...) compound_of(size, (struct field[]){__VA_ARGS__, {0}})

static inline hid_t compound_of(size_t size, const struct field *fields)
{
    hid_t type = MUST(H5Tcreate(H5T_COMPOUND, size));
    for (; fields->name; fields++)
        MUST(H5Tinsert(type, fields->name, fields->offset, fields->type));
    return type;
}

/* Each letter of `names` is a member; their values are `first`, `first + step` and so on. */
static inline hid_t enum_of(hid_t base, const char *names, long long first, long long step)
{
    hid_t type = MUST(H5Tenum_create(base));
    for (; *names; names++, first += step) {
        long long value = first;
        MUST(H5Tconvert(H5T_NATIVE_LLONG, base, 1, &value, NULL, H5P_DEFAULT));
        MUST(H5Tenum_insert(type, (char[]){*names, 0}, &value));
    }
    return type;
}

static inline hid_t narrowed(hid_t base, size_t precision, size_t offset, H5T_pad_t pad)
{
    hid_t type = MUST(H5Tcopy(base));
    MUST(H5Tset_precision(type, precision));
    MUST(H5Tset_offset(type, offset));
    MUST(H5Tset_pad(type, pad, pad));
    return type;
}
