/* H5LT: whole datasets and attributes in one call. */
#include <string.h>

#include "highlevel/attributes.h"

/* C type, native type, and the calls that make and read a dataset of it. */
#define DATASET_TYPES(X)                                                       \
    X(char, H5T_NATIVE_CHAR, H5LTmake_dataset_char, H5LTread_dataset_char)     \
    X(short, H5T_NATIVE_SHORT, H5LTmake_dataset_short, H5LTread_dataset_short) \
    X(int, H5T_NATIVE_INT, H5LTmake_dataset_int, H5LTread_dataset_int)         \
    X(long, H5T_NATIVE_LONG, H5LTmake_dataset_long, H5LTread_dataset_long)     \
    X(float, H5T_NATIVE_FLOAT, H5LTmake_dataset_float, H5LTread_dataset_float) \
    X(double, H5T_NATIVE_DOUBLE, H5LTmake_dataset_double, H5LTread_dataset_double)

/* C type, native type, and the calls that set and get an attribute of it. */
#define ATTRIBUTE_TYPES(X)                                                                       \
    X(char, H5T_NATIVE_CHAR, H5LTset_attribute_char, H5LTget_attribute_char)                     \
    X(unsigned char, H5T_NATIVE_UCHAR, H5LTset_attribute_uchar, H5LTget_attribute_uchar)         \
    X(short, H5T_NATIVE_SHORT, H5LTset_attribute_short, H5LTget_attribute_short)                 \
    X(unsigned short, H5T_NATIVE_USHORT, H5LTset_attribute_ushort, H5LTget_attribute_ushort)     \
    X(int, H5T_NATIVE_INT, H5LTset_attribute_int, H5LTget_attribute_int)                         \
    X(unsigned, H5T_NATIVE_UINT, H5LTset_attribute_uint, H5LTget_attribute_uint)                 \
    X(long, H5T_NATIVE_LONG, H5LTset_attribute_long, H5LTget_attribute_long)                     \
    X(unsigned long, H5T_NATIVE_ULONG, H5LTset_attribute_ulong, H5LTget_attribute_ulong)         \
    X(long long, H5T_NATIVE_LLONG, H5LTset_attribute_long_long, H5LTget_attribute_long_long)     \
    X(unsigned long long, H5T_NATIVE_ULLONG, H5LTset_attribute_ullong, H5LTget_attribute_ullong) \
    X(float, H5T_NATIVE_FLOAT, H5LTset_attribute_float, H5LTget_attribute_float)                 \
    X(double, H5T_NATIVE_DOUBLE, H5LTset_attribute_double, H5LTget_attribute_double)

static herr_t make_dataset(struct scope *scope, hid_t location, const char *name, int rank,
                           const hsize_t dims[], hid_t type, const void *values)
{
    hid_t space = HOLD(H5Screate_simple(rank, dims, NULL));
    hid_t dataset =
        HOLD(H5Dcreate2(location, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    return values ? H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) : 0;
}

static herr_t make_text_dataset(struct scope *scope, hid_t location, const char *name,
                                const char *text)
{
    return make_dataset(scope, location, name, 0, NULL, CHECK(text_type(scope, text)), text);
}

/* With `type` NULL, in the dataset's own. */
static herr_t read_dataset(struct scope *scope, hid_t location, const char *name, const hid_t *type,
                           void *values)
{
    hid_t dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    return H5Dread(dataset, type ? *type : HOLD(H5Dget_type(dataset)), H5S_ALL, H5S_ALL,
                   H5P_DEFAULT, values);
}

#define AS_DATASET_CALLS(T, native, make, read)                                                   \
    herr_t make(hid_t location, const char *name, int rank, const hsize_t *dims, const T *values) \
    {                                                                                             \
        return SCOPED(make_dataset(scope, location, name, rank, dims, native, values));           \
    }                                                                                             \
    herr_t read(hid_t location, const char *name, T *values)                                      \
    {                                                                                             \
        return SCOPED(read_dataset(scope, location, name, &(hid_t){native}, values));             \
    }

DATASET_TYPES(AS_DATASET_CALLS)

herr_t H5LTmake_dataset(hid_t location, const char *name, int rank, const hsize_t *dims, hid_t type,
                        const void *values)
{
    return SCOPED(make_dataset(scope, location, name, rank, dims, type, values));
}

herr_t H5LTmake_dataset_string(hid_t location, const char *name, const char *text)
{
    return SCOPED(make_text_dataset(scope, location, name, text));
}

herr_t H5LTread_dataset(hid_t location, const char *name, hid_t type, void *values)
{
    return SCOPED(read_dataset(scope, location, name, &type, values));
}

herr_t H5LTread_dataset_string(hid_t location, const char *name, char *text)
{
    return SCOPED(read_dataset(scope, location, name, NULL, text));
}

/* Where the caller wants a dataset or attribute described. Any pointer may be NULL. */
struct description {
    int *rank;
    hsize_t *dims;
    H5T_class_t *class;
    size_t *size;
};

static herr_t describe(hid_t type, hid_t space, struct description out)
{
    int rank = CHECK(H5Sget_simple_extent_dims(space, out.dims, NULL));
    if (out.rank)
        *out.rank = rank;
    if (out.class)
        *out.class = CHECK(H5Tget_class(type));
    return out.size && (*out.size = H5Tget_size(type)) == 0 ? -1 : 0;
}

static herr_t describe_dataset(struct scope *scope, hid_t location, const char *name,
                               struct description out)
{
    hid_t dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    hid_t type = HOLD(H5Dget_type(dataset));
    return describe(type, HOLD(H5Dget_space(dataset)), out);
}

herr_t H5LTget_dataset_ndims(hid_t location, const char *name, int *rank)
{
    return SCOPED(describe_dataset(scope, location, name, (struct description){.rank = rank}));
}

herr_t H5LTget_dataset_info(hid_t location, const char *name, hsize_t *dims, H5T_class_t *class,
                            size_t *size)
{
    return SCOPED(
        describe_dataset(scope, location, name, (struct description){NULL, dims, class, size}));
}

static herr_t set_numbers(struct scope *scope, hid_t location, const char *path, const char *name,
                          hid_t type, size_t count, const void *values)
{
    hid_t object = HOLD(H5Oopen(location, path, H5P_DEFAULT));
    return attribute_put_vector(scope, object, name, type, count, values);
}

/* No header declares this call, but stock's Fortran binding imports it. */
H5_DLL herr_t H5LT_set_attribute_numerical(hid_t location, const char *path, const char *name,
                                           size_t count, hid_t type, const void *values)
{
    return SCOPED(set_numbers(scope, location, path, name, type, count, values));
}

static herr_t set_text(struct scope *scope, hid_t location, const char *path, const char *name,
                       const char *text)
{
    return attribute_put_text(scope, HOLD(H5Oopen(location, path, H5P_DEFAULT)), name, text);
}

/* With `type` NULL, in the attribute's own. */
static herr_t get_attribute(struct scope *scope, hid_t location, const char *path, const char *name,
                            const hid_t *type, void *values)
{
    hid_t attribute = HOLD(H5Aopen_by_name(location, path, name, H5P_DEFAULT, H5P_DEFAULT));
    return H5Aread(attribute, type ? *type : HOLD(H5Aget_type(attribute)), values);
}

#define AS_ATTRIBUTE_CALLS(T, native, set, get)                                                   \
    herr_t set(hid_t location, const char *path, const char *name, const T *values, size_t count) \
    {                                                                                             \
        return SCOPED(set_numbers(scope, location, path, name, native, count, values));           \
    }                                                                                             \
    herr_t get(hid_t location, const char *path, const char *name, T *values)                     \
    {                                                                                             \
        return SCOPED(get_attribute(scope, location, path, name, &(hid_t){native}, values));      \
    }

ATTRIBUTE_TYPES(AS_ATTRIBUTE_CALLS)

herr_t H5LTset_attribute_string(hid_t location, const char *path, const char *name,
                                const char *text)
{
    return SCOPED(set_text(scope, location, path, name, text));
}

herr_t H5LTget_attribute_string(hid_t location, const char *path, const char *name, char *text)
{
    return SCOPED(get_attribute(scope, location, path, name, NULL, text));
}

herr_t H5LTget_attribute(hid_t location, const char *path, const char *name, hid_t type,
                         void *values)
{
    return SCOPED(get_attribute(scope, location, path, name, &type, values));
}

static herr_t describe_attribute(struct scope *scope, hid_t location, const char *path,
                                 const char *name, struct description out)
{
    hid_t attribute = HOLD(H5Aopen_by_name(location, path, name, H5P_DEFAULT, H5P_DEFAULT));
    hid_t type = HOLD(H5Aget_type(attribute));
    return describe(type, HOLD(H5Aget_space(attribute)), out);
}

herr_t H5LTget_attribute_ndims(hid_t location, const char *path, const char *name, int *rank)
{
    return SCOPED(
        describe_attribute(scope, location, path, name, (struct description){.rank = rank}));
}

herr_t H5LTget_attribute_info(hid_t location, const char *path, const char *name, hsize_t *dims,
                              H5T_class_t *class, size_t *size)
{
    return SCOPED(describe_attribute(scope, location, path, name,
                                     (struct description){NULL, dims, class, size}));
}

herr_t H5LTfind_attribute(hid_t location, const char *name)
{
    return H5Aexists(location, name);
}

/* As in stock, any link of the group counts, and a path is the name of none. */
static herr_t find_link(struct scope *scope, hid_t location, const char *name)
{
    DEMAND(name, "the name is NULL");
    if (!*name || strchr(name, '/') || strcmp(name, ".") == 0)
        return H5Oexists_by_name(location, ".", H5P_DEFAULT) < 0 ? -1 : 0;
    return H5Lexists(location, name, H5P_DEFAULT);
}

herr_t H5LTfind_dataset(hid_t location, const char *name)
{
    return SCOPED(find_link(scope, location, name));
}

/* Tries each link in turn, since asking about one beyond a missing link is an error. */
static htri_t path_valid(struct scope *scope, hid_t location, const char *path, bool must_resolve)
{
    DEMAND(path && *path, "the path is empty");
    CHECK(H5Oexists_by_name(location, ".", H5P_DEFAULT));
    AUTO_FREE char *prefix = calloc(strlen(path) + 1, 1);
    if (!prefix)
        return OUT_OF_MEMORY();
    for (size_t start = strspn(path, "/"), next; path[start]; start = next) {
        size_t end = start + strcspn(path + start, "/");
        next = end + strspn(path + end, "/");
        if (strcmp((char *)memcpy(prefix, path, end) + start, ".") == 0)
            continue;
        if (!CHECK(H5Lexists(location, prefix, H5P_DEFAULT)))
            return false;
        if ((must_resolve || path[next]) &&
            !CHECK(H5Oexists_by_name(location, prefix, H5P_DEFAULT)))
            return false;
    }
    return true;
}

htri_t H5LTpath_valid(hid_t location, const char *path, bool must_resolve)
{
    return SCOPED(path_valid(scope, location, path, must_resolve));
}
