/* Making small objects, and printing all that a file holds. Addresses are printed as the order in
 * which objects were first met, so that both libraries print the same. */
#pragma once

#include <hdf5_hl.h>
#include <stdbool.h>
#include <string.h>

#include "observe.h"

#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})
#define DEFAULTS  H5P_DEFAULT, H5P_DEFAULT

#if H5_VERSION_GE(1, 12, 0)
#define link_info     H5L_info1_t
#define object_info   H5O_info1_t
#define get_link_info H5Lget_info1
#define iterate_links H5Literate1
#define visit_links   H5Lvisit1
#else
#define link_info     H5L_info_t
#define object_info   H5O_info_t
#define get_link_info H5Lget_info
#define iterate_links H5Literate
#define visit_links   H5Lvisit
#endif

/* Prints whether a call gave an identifier, and its name; then closes it. */
#define OPENS(expression) opens(#expression, (expression))

static inline void print_name(const char *label, hid_t id)
{
    char name[256] = "";
    ssize_t length = H5Iget_name(id, name, sizeof name);
    int kind =
        H5Iget_type(id) == H5I_ATTR ? 0 : H5Iget_type(id); /* Versions number that differently. */
    printf("%s: kind %d \"%s\" %d\n", label, kind, name, length < 0 ? -1 : (int)length);
}

static inline void opens(const char *text, hid_t id)
{
    if (id < 0) {
        printf("%s fails\n", text);
        return;
    }
    print_name(text, id);
    MUST(H5Idec_ref(id));
}

static inline void begin(void)
{
    MUST(setvbuf(stdout, NULL, _IOLBF, 0));
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
}

static inline hid_t create_file(const char *name, bool newest)
{
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(
        H5Pset_libver_bounds(access, newest ? H5F_LIBVER_V110 : H5F_LIBVER_V18, H5F_LIBVER_LATEST));
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    MUST(H5Pclose(access));
    return file;
}

/* Steps 0, 1 and 2 leave a file's edits in memory, flush them, and reopen the file. */
enum { SETTLINGS = 3 };

static inline hid_t settle(hid_t file, int step)
{
    char name[256];
    if (step == 1)
        MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    if (step < 2)
        return file;
    MUST(H5Fget_name(file, name, sizeof name));
    MUST(H5Fclose(file));
    return MUST(H5Fopen(name, H5F_ACC_RDWR, H5P_DEFAULT));
}

static inline void make_group(hid_t from, const char *name)
{
    MUST(H5Gclose(MUST(H5Gcreate2(from, name, H5P_DEFAULT, DEFAULTS))));
}

/* Its elements count up from `first`. Closes the creation list. */
static inline void make_counting(hid_t from, const char *name, hid_t type, int rank,
                                 const hsize_t dims[], const hsize_t max_dims[], hid_t list,
                                 int first)
{
    static int values[4096];
    for (int i = 0; i < 4096; i++)
        values[i] = first + i;
    hid_t space = MUST(H5Screate_simple(rank, dims, max_dims));
    hid_t dataset = MUST(H5Dcreate2(from, name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Dclose(dataset) | H5Sclose(space) | (list == H5P_DEFAULT ? 0 : H5Pclose(list)));
}

static inline void make_row(hid_t from, const char *name, hsize_t length, int first)
{
    make_counting(from, name, H5T_NATIVE_INT, 1, &length, NULL, H5P_DEFAULT, first);
}

static inline hid_t chunked(int rank, const hsize_t dims[])
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(list, rank, dims));
    return list;
}

static inline void make_attribute(hid_t from, const char *owner, const char *name, hid_t type,
                                  const void *value)
{
    hid_t space = MUST(H5Screate(H5S_SCALAR));
    hid_t attribute =
        MUST(H5Acreate_by_name(from, owner, name, type, space, H5P_DEFAULT, DEFAULTS));
    MUST(H5Awrite(attribute, type, value));
    MUST(H5Aclose(attribute) | H5Sclose(space));
}

static inline void print_ints(const char *label, const int values[], hssize_t count)
{
    printf("%s", label);
    for (hssize_t i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

struct tree {
    struct {
        unsigned long file;
        haddr_t address;
    } met[256];
    int count;
};

static inline int number_of(struct tree *tree, const object_info *info)
{
    int i = 0;
    while (i < tree->count &&
           (tree->met[i].address != info->addr || tree->met[i].file != info->fileno))
        i++;
    MUST(255 - i);
    tree->met[i].file = info->fileno;
    tree->met[i].address = info->addr;
    tree->count += i == tree->count;
    return i;
}

static inline void print_type(struct tree *tree, hid_t type)
{
    object_info info;
    printf(" class %d", H5Tget_class(type));
    if (MUST(H5Tcommitted(type))) {
        MUST(H5Oget_info2(type, &info, H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS));
        printf(" of #%d with %u users and %d attributes", number_of(tree, &info), info.rc,
               (int)info.num_attrs);
    }
    MUST(H5Tclose(type));
}

static inline herr_t print_attribute(hid_t owner, const char *name, const H5A_info_t *info,
                                     void *tree)
{
    hid_t attribute = MUST(H5Aopen(owner, name, H5P_DEFAULT));
    int values[64];
    printf("    @%s charset %d", name, info->cset);
    print_type(tree, MUST(H5Aget_type(attribute)));
    bool is_read = info->data_size <= 64 && H5Aread(attribute, H5T_NATIVE_INT, values) >= 0;
    print_ints("", values, is_read && info->data_size > 0);
    return H5Aclose(attribute);
}

static inline void print_dataset(struct tree *tree, hid_t dataset)
{
    static int values[4096];
    hid_t space = MUST(H5Dget_space(dataset)), list = MUST(H5Dget_create_plist(dataset));
    hssize_t count = H5Sget_simple_extent_npoints(space);
    printf("    layout %d filters %d elements %d", H5Pget_layout(list), H5Pget_nfilters(list),
           (int)count);
    print_type(tree, MUST(H5Dget_type(dataset)));
    bool is_read = count <= 4096 &&
                   H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
    print_ints(":", values, is_read ? count : 0);
    MUST(H5Sclose(space) | H5Pclose(list));
}

static inline void print_object(struct tree *tree, hid_t from, const char *name)
{
    object_info info;
    char comment[64] = "";
    hid_t object = MUST(H5Oopen(from, name, H5P_DEFAULT));
    MUST(H5Oget_info2(object, &info, H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS));
    MUST(H5Oget_comment(object, comment, sizeof comment));
    int known = tree->count, number = number_of(tree, &info);
    printf(" #%d kind %d links %u attributes %d \"%s\"\n", number, info.type, info.rc,
           (int)info.num_attrs, comment);
    if (number == known && info.type == H5O_TYPE_DATASET)
        print_dataset(tree, object);
    if (number == known)
        MUST(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, print_attribute, tree));
    MUST(H5Oclose(object));
}

static inline herr_t print_link(hid_t from, const char *name, const link_info *info, void *tree)
{
    unsigned char value[256] = {0};
    printf("  %s type %d charset %d", name, info->type, info->cset);
    if (info->type == H5L_TYPE_HARD) {
        print_object(tree, from, name);
        return 0;
    }
    MUST(H5Lget_val(from, name, value, sizeof value, H5P_DEFAULT));
    printf(" -> ");
    for (size_t i = 0; i < info->u.val_size; i++)
        printf("%c", value[i] < ' ' ? '|' : value[i]);
    printf("\n");
    return 0;
}

static inline void print_tree(const char *label, hid_t group)
{
    struct tree tree = {0};
    printf("%s:", label);
    print_object(&tree, group, ".");
    MUST(visit_links(group, H5_INDEX_NAME, H5_ITER_INC, print_link, &tree));
}

/* Prints what stock's h5dump sees in a closed file, whichever library wrote it. */
static inline void print_by_stock(const char *arguments)
{
    char command[256];
    MUST(snprintf(command, sizeof command, "\"${STOCK_H5DUMP:-h5dump}\" %s", arguments));
    OBSERVE(system(command));
}
