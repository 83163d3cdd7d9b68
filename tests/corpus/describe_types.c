/* Datatypes, dataspaces and selections as text. */
#include "describe.h"

#include <stdlib.h>

enum { LISTED_COORDINATES = 256 };

void describe_text(FILE *out, const char *text)
{
    (void)fputs(" \"", out);
    for (const unsigned char *c = (const unsigned char *)text; c && *c; c++)
        (void)fprintf(out, *c < ' ' || *c > '~' || *c == '"' ? "\\x%02x" : "%c", *c);
    (void)fputc('"', out);
}

static void describe_owned_text(FILE *out, char *text)
{
    describe_text(out, text);
    H5free_memory(text);
}

static void describe_and_close(FILE *out, hid_t type)
{
    describe_type(out, type);
    H5Tclose(type);
}

static void describe_number(FILE *out, hid_t type, H5T_class_t class)
{
    H5T_pad_t low = H5T_PAD_ERROR, high = H5T_PAD_ERROR;
    H5Tget_pad(type, &low, &high);
    (void)fprintf(out, " order %d bits %d+%zu pad %d/%d", H5Tget_order(type), H5Tget_offset(type),
                  H5Tget_precision(type), low, high);
    if (class == H5T_INTEGER)
        (void)fprintf(out, " sign %d", H5Tget_sign(type));
    size_t f[5];
    if (class == H5T_FLOAT && H5Tget_fields(type, &f[0], &f[1], &f[2], &f[3], &f[4]) >= 0)
        (void)fprintf(out, " fields %zu %zu+%zu %zu+%zu bias %zu norm %d", f[0], f[1], f[2], f[3],
                      f[4], H5Tget_ebias(type), H5Tget_norm(type));
}

static void describe_members(FILE *out, hid_t type, H5T_class_t class)
{
    int count = H5Tget_nmembers(type);
    for (unsigned i = 0; (int)i < count; i++) {
        describe_owned_text(out, H5Tget_member_name(type, i));
        uint8_t value[16];
        if (class == H5T_COMPOUND) {
            (void)fprintf(out, " at %zu", H5Tget_member_offset(type, i));
            describe_and_close(out, H5Tget_member_type(type, i));
        } else if (H5Tget_size(type) <= sizeof value && H5Tget_member_value(type, i, value) >= 0) {
            for (size_t b = 0; b < H5Tget_size(type); b++)
                (void)fprintf(out, "%02x", value[b]);
        }
    }
}

void describe_type(FILE *out, hid_t type)
{
    H5T_class_t class = H5Tget_class(type);
    (void)fprintf(out, " (class %d size %zu", class, H5Tget_size(type));
    if (class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_BITFIELD || class == H5T_TIME) {
        describe_number(out, type, class);
    } else if (class == H5T_STRING) {
        (void)fprintf(out, " variable %d set %d pad %d", H5Tis_variable_str(type),
                      H5Tget_cset(type), H5Tget_strpad(type));
    } else if (class == H5T_OPAQUE) {
        describe_owned_text(out, H5Tget_tag(type));
    } else if (class == H5T_COMPOUND) {
        describe_members(out, type, class);
    } else if (class != H5T_REFERENCE && class != H5T_NO_CLASS) {
        hsize_t dims[H5S_MAX_RANK];
        int rank = class == H5T_ARRAY ? H5Tget_array_dims2(type, dims) : 0;
        for (int d = 0; d < rank; d++)
            (void)fprintf(out, " [%llu]", (unsigned long long)dims[d]);
        if (class == H5T_ENUM)
            describe_members(out, type, class);
        describe_and_close(out, H5Tget_super(type));
    }
    (void)fputc(')', out);
}

void describe_space(FILE *out, hid_t space)
{
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, dims, max_dims);
    (void)fprintf(out, " space %d", H5Sget_simple_extent_type(space));
    for (int d = 0; d < rank; d++) {
        /* Stock reads the "unlimited" that it stored in a narrow length as a number. */
        bool is_unlimited = max_dims[d] == UINT16_MAX || max_dims[d] == UINT32_MAX;
        (void)fprintf(out, " %llu/%lld", (unsigned long long)dims[d],
                      is_unlimited ? -1 : (long long)max_dims[d]);
    }
}

void describe_selection(FILE *out, hid_t space)
{
    H5S_sel_type kind = H5Sget_select_type(space);
    int rank = H5Sget_simple_extent_ndims(space);
    (void)fprintf(out, " selection %d", kind);
    hsize_t numbers[LISTED_COORDINATES] = {0};
    size_t count = 0, width = rank > 0 ? (size_t)rank : 1;
    if (kind == H5S_SEL_HYPERSLABS && H5Sis_regular_hyperslab(space) > 0) {
        count = 4 * width;
        H5Sget_regular_hyperslab(space, numbers, numbers + width, numbers + 2 * width,
                                 numbers + 3 * width);
    } else if (kind == H5S_SEL_HYPERSLABS || kind == H5S_SEL_POINTS) {
        bool blocks = kind == H5S_SEL_HYPERSLABS;
        width *= blocks ? 2 : 1;
        hssize_t all =
            blocks ? H5Sget_select_hyper_nblocks(space) : H5Sget_select_elem_npoints(space);
        size_t listed =
            (size_t)all < LISTED_COORDINATES / width ? (size_t)all : LISTED_COORDINATES / width;
        (void)fprintf(out, " of %lld", (long long)all);
        if ((blocks ? H5Sget_select_hyper_blocklist
                    : H5Sget_select_elem_pointlist)(space, 0, listed, numbers) >= 0)
            count = listed * width;
    }
    for (size_t i = 0; i < count; i++)
        (void)fprintf(out, " %lld", (long long)numbers[i]);
}
