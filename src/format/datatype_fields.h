/* What the decoder and the encoder of datatypes share (format specification IV.A.2.d). */
#pragma once

#include "base/checked.h"
#include "format/datatype_message.h"
#include "format/field.h"
#include "type/edit.h"

enum {
    VERSION_FIRST = 1,
    VERSION_ARRAYS = 2,
    VERSION_COMPACT = 3, /* Drops padding, and adds VAX byte order. */
    VERSION_NEW_REFERENCES = 4,
    VERSION_COMPLEX = 5,
};

/* The class bit fields. */
enum {
    FLAG_BIG_ENDIAN = 0x01,
    FLAG_LOW_PAD = 0x02,
    FLAG_HIGH_PAD = 0x04,
    FLAG_SIGNED = 0x08,
    FLAG_INNER_PAD = 0x08,
    FLAG_VAX = 0x40,
    FLAG_VARIABLE_STRING = 0x01,
    FLAG_HOMOGENEOUS = 0x01,
    REFERENCE_ENCODING = 1,
};

enum {
    NAME_ALIGNMENT = 8,
    OLD_MEMBER_RANK = 4, /* Version 1 has room for this many dimensions in each member. */
    TAG_FIELD_MAX = 248,
    MESSAGE_ROOM = 60000, /* What surely fits in a header message, beside an attribute's name. */
};

/* The stored code of each normalization is its index here. */
static const H5T_norm_t norms[] = {H5T_NORM_NONE, H5T_NORM_MSBSET, H5T_NORM_IMPLIED};

/* The eight bytes that every datatype starts with. */
struct prefix {
    unsigned class, version, flags;
    size_t size;
};

static inline unsigned nibble(unsigned flags, unsigned index)
{
    return (flags >> (4 * index)) & 0xfU;
}

static inline size_t member_offset_width(unsigned version, size_t compound_size)
{
    return version < VERSION_COMPACT ? sizeof(uint32_t) : width_of(compound_size);
}

static inline size_t name_padding(unsigned version, const char *name)
{
    size_t size = strlen(name) + 1;
    return version < VERSION_COMPACT ? round_up(size, NAME_ALIGNMENT) - size : 0;
}
