/* Digests of values, free of padding, pointers and file addresses. */
#include "describe.h"

#include <stdlib.h>
#include <string.h>

enum { EXTENDED_PRECISION = 80, LISTED_REFERENCES = 64 };

struct digest {
    const struct describer *describer;
    uint64_t value;
    size_t references;
};

/* `count` elements, `stride` bytes apart. */
struct elements {
    const uint8_t *first;
    size_t count, stride;
};

static void absorb(struct digest *digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest->value = (digest->value ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U + 1;
}

static void describe_target(const struct describer *describer, hid_t object, hid_t region)
{
    describe_text(describer->out, object < 0 ? "nothing" : describe_path_of(describer, object));
    if (object >= 0)
        H5Oclose(object);
    if (region >= 0) {
        describe_selection(describer->out, region);
        H5Sclose(region);
    }
}

static void describe_reference(const struct describer *describer, hid_t type, const uint8_t *bytes)
{
    H5R_ref_t reference = {0};
    size_t size = H5Tget_size(type);
    memcpy(&reference, bytes, size < sizeof reference ? size : sizeof reference);
    hid_t file = describer->file;
    if (H5Tequal(type, H5T_STD_REF_OBJ) > 0) {
        describe_target(describer, H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &reference), -1);
    } else if (H5Tequal(type, H5T_STD_REF_DSETREG) > 0) {
        hid_t object = H5Rdereference2(file, H5P_DEFAULT, H5R_DATASET_REGION, &reference);
        describe_target(describer, object,
                        object < 0 ? -1 : H5Rget_region(file, H5R_DATASET_REGION, &reference));
    } else if (!describer->confined) {
        H5R_type_t kind = H5Rget_type(&reference);
        char name[256] = "";
        if (kind == H5R_ATTR && H5Rget_attr_name(&reference, name, sizeof name) >= 0)
            describe_text(describer->out, name);
        hid_t region =
            kind == H5R_DATASET_REGION2 ? H5Ropen_region(&reference, H5P_DEFAULT, H5P_DEFAULT) : -1;
        describe_target(describer, H5Ropen_object(&reference, H5P_DEFAULT, H5P_DEFAULT), region);
    }
}

static void absorb_elements(struct digest *digest, hid_t type, struct elements all);

static void absorb_members(struct digest *digest, hid_t type, struct elements all)
{
    int count = H5Tget_nmembers(type);
    for (unsigned i = 0; (int)i < count; i++) {
        hid_t member = H5Tget_member_type(type, i);
        struct elements column = all;
        column.first += H5Tget_member_offset(type, i);
        absorb_elements(digest, member, column);
        H5Tclose(member);
    }
}

/* Arrays, sequences and complex numbers. */
static void absorb_nested(struct digest *digest, hid_t type, struct elements all)
{
    hid_t base = H5Tget_super(type);
    size_t base_size = H5Tget_size(base);
    bool is_sequence = H5Tget_class(type) == H5T_VLEN;
    for (size_t i = 0; i < all.count && base_size > 0; i++) {
        struct elements inner = {all.first + i * all.stride, H5Tget_size(type) / base_size,
                                 base_size};
        if (is_sequence) {
            hvl_t sequence;
            memcpy(&sequence, inner.first, sizeof sequence);
            absorb(digest, &sequence.len, sizeof sequence.len);
            inner = (struct elements){sequence.p, sequence.len, base_size};
        }
        if (inner.count > 0)
            absorb_elements(digest, base, inner);
    }
    H5Tclose(base);
}

static void absorb_atoms(struct digest *digest, hid_t type, struct elements all)
{
    H5T_class_t class = H5Tget_class(type);
    bool is_pointer = class == H5T_STRING && H5Tis_variable_str(type) > 0;
    size_t size = H5Tget_size(type);
    if (class == H5T_FLOAT && H5Tget_precision(type) == EXTENDED_PRECISION &&
        H5Tget_order(type) == H5T_ORDER_LE)
        size = EXTENDED_PRECISION / 8;
    for (size_t i = 0; i < all.count; i++) {
        const uint8_t *element = all.first + i * all.stride;
        if (is_pointer) {
            const char *text;
            memcpy(&text, element, sizeof text);
            absorb(digest, text, text ? strlen(text) + 1 : 0);
        } else if (class != H5T_REFERENCE) {
            absorb(digest, element, size);
        } else if (digest->references++ < LISTED_REFERENCES) {
            describe_reference(digest->describer, type, element);
        }
    }
}

static void absorb_elements(struct digest *digest, hid_t type, struct elements all)
{
    H5T_class_t class = H5Tget_class(type);
    if (class == H5T_COMPOUND)
        absorb_members(digest, type, all);
    else if (class >= H5T_VLEN)
        absorb_nested(digest, type, all);
    else
        absorb_atoms(digest, type, all);
}

/* Prints and frees the result of a read into `values`, which `space` describes. */
static void report(const struct describer *describer, herr_t result, hid_t type, hid_t space,
                   uint8_t *values)
{
    if (result < 0) {
        (void)fputs(" unreadable", describer->out);
    } else {
        struct digest digest = {.describer = describer};
        size_t count = (size_t)H5Sget_simple_extent_npoints(space);
        absorb_elements(&digest, type, (struct elements){values, count, H5Tget_size(type)});
        (void)fprintf(describer->out, " %016llx", (unsigned long long)digest.value);
    }
    H5Treclaim(type, space, H5P_DEFAULT, values);
    free(values);
}

static void describe_corners(const struct describer *describer, hid_t dataset, hid_t type,
                             hid_t space)
{
    hsize_t dims[H5S_MAX_RANK], box[H5S_MAX_RANK], start[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    hsize_t room = describer->most_bytes / H5Tget_size(type), count = 1;
    for (int d = rank; d-- > 0;) {
        box[d] = dims[d] < room / count ? dims[d] : room / count;
        count *= box[d];
    }
    hid_t memory = H5Screate_simple(1, &count, NULL), part = H5Scopy(space);
    for (int corner = 0; corner < 2; corner++) {
        uint8_t *values = calloc(count, H5Tget_size(type));
        herr_t result = H5Sselect_hyperslab(part, H5S_SELECT_SET, start, NULL, box, NULL);
        if (!values)
            abort();
        if (result >= 0)
            result = H5Dread(dataset, type, memory, part, H5P_DEFAULT, values);
        report(describer, result, type, memory, values);
        for (int d = 0; d < rank; d++)
            start[d] = dims[d] - box[d];
    }
    H5Sclose(part);
    H5Sclose(memory);
}

static void describe_as(const struct describer *describer, hid_t source, hid_t type, hid_t space)
{
    bool is_dataset = H5Iget_type(source) == H5I_DATASET;
    hssize_t count = H5Sget_simple_extent_npoints(space);
    size_t size = H5Tget_size(type);
    if (count <= 0 || size == 0 || size > describer->most_bytes)
        return;
    if ((size_t)count > describer->most_bytes / size) {
        if (is_dataset)
            describe_corners(describer, source, type, space);
        return;
    }
    uint8_t *values = calloc((size_t)count, size);
    if (!values)
        abort();
    herr_t result = is_dataset ? H5Dread(source, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)
                               : H5Aread(source, type, values);
    report(describer, result, type, space, values);
}

void describe_values(const struct describer *describer, hid_t source, hid_t type, hid_t space)
{
    (void)fputs(" stored", describer->out);
    describe_as(describer, source, type, space);
    hid_t native = H5Tget_native_type(type, H5T_DIR_DEFAULT);
    if (native < 0)
        return;
    (void)fprintf(describer->out, " native %zu", H5Tget_size(native));
    describe_as(describer, source, native, space);
    H5Tclose(native);
}

void describe_fill_value(const struct describer *describer, hid_t dcpl, hid_t type)
{
    H5D_fill_value_t state = H5D_FILL_VALUE_ERROR;
    H5Pfill_value_defined(dcpl, &state);
    (void)fprintf(describer->out, " fill %d", state);
    size_t size = H5Tget_size(type);
    if (state != H5D_FILL_VALUE_USER_DEFINED || size == 0 || size > describer->most_bytes)
        return;
    uint8_t *value = calloc(1, size);
    if (!value)
        abort();
    hid_t scalar = H5Screate(H5S_SCALAR);
    report(describer, H5Pget_fill_value(dcpl, type, value), type, scalar, value);
    H5Sclose(scalar);
}
