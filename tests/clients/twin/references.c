/* H5R_ref_t and the older references, in datasets and attributes, within a file and across files.
 * With the argument "read" it only reads the files of an earlier run. */
#include <stdbool.h>
#include <stddef.h>

#include "../../twin/datatypes.h"

enum { KINDS = 12, NAME_SIZE = 64 };

struct record {
    int number;
    H5R_ref_t reference;
    hvl_t more;
};

static hid_t record_type(void)
{
    return COMPOUND(sizeof(struct record), {"number", 0, H5T_NATIVE_INT},
                    {"reference", offsetof(struct record, reference), H5T_STD_REF},
                    {"more", offsetof(struct record, more), H5Tvlen_create(H5T_STD_REF)});
}

static hid_t list_space(hsize_t count)
{
    return MUST(H5Screate_simple(1, &count, NULL));
}

static void show_region(hid_t space)
{
    hsize_t first[2] = {0}, last[2] = {0};
    hssize_t count = H5Sget_select_npoints(MUST(space));
    if (count > 0)
        MUST(H5Sget_select_bounds(space, first, last));
    printf("  selection %d of %lld, from %llu,%llu to %llu,%llu\n", H5Sget_select_type(space),
           (long long)count, (unsigned long long)first[0], (unsigned long long)first[1],
           (unsigned long long)last[0], (unsigned long long)last[1]);
    MUST(H5Sclose(space));
}

static void show(H5R_ref_t *reference)
{
    H5R_type_t kind = H5Rget_type(reference);
    char file[NAME_SIZE] = "", name[NAME_SIZE] = "";
    H5O_type_t object_kind = H5O_TYPE_UNKNOWN;
    ssize_t length = H5Rget_obj_name(reference, H5P_DEFAULT, name, sizeof name);
    if (length < 0) {
        printf("kind %d leads nowhere\n", kind);
        return;
    }
    MUST(H5Rget_file_name(reference, file, sizeof file));
    MUST(H5Rget_obj_type3(reference, H5P_DEFAULT, &object_kind));
    hid_t object = MUST(H5Ropen_object(reference, H5P_DEFAULT, H5P_DEFAULT));
    printf("kind %d: %s:%s (%zd), object %d, identifier %d\n", kind, file, name, length,
           object_kind, H5Iget_type(object));
    MUST(H5Oclose(object));
    if (kind == H5R_DATASET_REGION2)
        show_region(H5Ropen_region(reference, H5P_DEFAULT, H5P_DEFAULT));
    if (kind == H5R_ATTR) {
        int value;
        hid_t attribute = MUST(H5Ropen_attr(reference, H5P_DEFAULT, H5P_DEFAULT));
        MUST(H5Aread(attribute, H5T_NATIVE_INT, &value));
        MUST(H5Rget_attr_name(reference, name, sizeof name));
        printf("  attribute %s = %d\n", name, value);
        MUST(H5Aclose(attribute));
    }
}

static void show_and_reclaim(H5R_ref_t *references, size_t count)
{
    for (size_t i = 0; i < count; i++)
        show(&references[i]);
    MUST(H5Treclaim(H5T_STD_REF, list_space(count), H5P_DEFAULT, references));
}

static void write_dataset(hid_t file, const char *name, hid_t type, hid_t space, const void *values)
{
    hid_t dataset =
        MUST(H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    if (values)
        MUST(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Dclose(dataset));
}

static void write_attribute(hid_t owner, const char *name, hid_t type, hsize_t count,
                            const void *values)
{
    hid_t attribute =
        MUST(H5Acreate2(owner, name, type, list_space(count), H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, type, values));
    MUST(H5Aclose(attribute));
}

static hid_t create_with_targets(const char *name, hid_t grid, size_t width)
{
    hid_t fcpl = MUST(H5Pcreate(H5P_FILE_CREATE));
    MUST(H5Pset_sizes(fcpl, width, 8));
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, fcpl, H5P_DEFAULT));
    hid_t group = MUST(H5Gcreate2(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    write_attribute(group, "note", H5T_NATIVE_INT, 1, &(int){name[0]});
    write_dataset(group, "grid", H5T_NATIVE_INT, grid, NULL);
    hid_t type = MUST(H5Tcopy(H5T_NATIVE_INT));
    MUST(H5Tcommit2(group, "type", type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Tclose(type));
    MUST(H5Gclose(group));
    return file;
}

/* The last is left null. */
static void make_references(H5R_ref_t *next, hid_t file, hid_t other, hid_t grid)
{
    MUST(H5Rcreate_object(file, "group", H5P_DEFAULT, next++));
    MUST(H5Rcreate_object(file, "group/type", H5P_DEFAULT, next++));
    MUST(H5Rcreate_object(other, "group/grid", H5P_DEFAULT, next++));
    MUST(H5Rcreate_attr(file, "group", "note", H5P_DEFAULT, next++));
    MUST(H5Rcreate_attr(other, "group", "note", H5P_DEFAULT, next++));
    MUST(H5Sselect_all(grid));
    MUST(H5Rcreate_region(file, "group/grid", grid, H5P_DEFAULT, next++));
    MUST(H5Sselect_none(grid));
    MUST(H5Rcreate_region(file, "group/grid", grid, H5P_DEFAULT, next++));
    MUST(H5Sselect_elements(grid, H5S_SELECT_SET, 2, (hsize_t[]){7, 1, 2, 8}));
    MUST(H5Rcreate_region(file, "group/grid", grid, H5P_DEFAULT, next++));
    MUST(H5Sselect_hyperslab(grid, H5S_SELECT_SET, (hsize_t[]){1, 2}, (hsize_t[]){3, 3},
                             (hsize_t[]){2, 2}, (hsize_t[]){2, 1}));
    MUST(H5Rcreate_region(other, "group/grid", grid, H5P_DEFAULT, next++));
    MUST(
        H5Sselect_hyperslab(grid, H5S_SELECT_OR, (hsize_t[]){8, 0}, NULL, (hsize_t[]){1, 7}, NULL));
    MUST(H5Rcreate_region(file, "group/grid", grid, H5P_DEFAULT, next++));
    MUST(H5Rcreate_object(file, "/", H5P_DEFAULT, next));
}

static void write_old(hid_t file, hid_t grid)
{
    hobj_ref_t objects[2] = {0};
    hdset_reg_ref_t regions[2] = {0};
    MUST(H5Rcreate(objects, file, "group/grid", H5R_OBJECT, -1));
    MUST(H5Rcreate(regions, file, "group/grid", H5R_DATASET_REGION, grid));
    write_dataset(file, "old objects", H5T_STD_REF_OBJ, list_space(2), objects);
    write_dataset(file, "old regions", H5T_STD_REF_DSETREG, list_space(2), regions);
    write_attribute(file, "old regions", H5T_STD_REF_DSETREG, 2, regions);
}

static void try_calls(hid_t file, H5R_ref_t *references)
{
    H5R_ref_t copy;
    char name[3];
    for (size_t i = 0; i < 5; i++) {
        MUST(H5Rcopy(&references[i], &copy));
        OBSERVE(H5Requal(&copy, &references[i]));
        OBSERVE(H5Requal(&copy, &references[0]));
        MUST(H5Rdestroy(&copy));
    }
    OBSERVE(H5Rget_obj_name(&references[1], H5P_DEFAULT, name, sizeof name));
    puts(name);
    OBSERVE(H5Rget_attr_name(&references[0], NULL, 0));
    OBSERVE(H5Rget_attr_name(&references[3], NULL, 0));
    OBSERVE(H5Rget_attr_name(&references[3], name, sizeof name));
    OBSERVE(H5Rget_file_name(&references[3], NULL, 0));
    OBSERVE(H5Rget_file_name(&references[3], name, sizeof name));
    OBSERVE(H5Ropen_region(&references[0], H5P_DEFAULT, H5P_DEFAULT));
    OBSERVE(H5Ropen_attr(&references[0], H5P_DEFAULT, H5P_DEFAULT));
    OBSERVE(H5Rcreate_object(file, "absent", H5P_DEFAULT, &copy));
    OBSERVE(H5Rcreate_object(file, "group", H5P_DEFAULT, NULL));
    OBSERVE(H5Rcreate_attr(file, "group", "", H5P_DEFAULT, &copy));
    OBSERVE(H5Rcreate_region(file, "group/grid", H5S_ALL, H5P_DEFAULT, &copy));
    OBSERVE(H5Rget_type(NULL));
    OBSERVE(H5Rdestroy(&references[KINDS - 1]));
}

static void write_files(const char *name, size_t width)
{
    hid_t grid = MUST(H5Screate_simple(2, (hsize_t[]){10, 10}, NULL));
    hid_t file = create_with_targets(name, grid, width);
    hid_t other = create_with_targets("other.h5", grid, 8);
    H5R_ref_t references[KINDS] = {0};
    make_references(references, file, other, grid);
    try_calls(file, references);
    struct record records[] = {{1, references[3], {4, references + 6}}, {2, references[0], {0}}};
    write_dataset(file, "all", H5T_STD_REF, list_space(KINDS), references);
    write_dataset(file, "unwritten", H5T_STD_REF, list_space(1), NULL);
    write_dataset(file, "records", record_type(), list_space(2), records);
    write_attribute(file, "all", H5T_STD_REF, KINDS, references);
    write_old(file, grid);
    MUST(H5Fclose(other));
    MUST(H5Fclose(file));
    OBSERVE(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE));
    show_and_reclaim(references, KINDS);
    OBSERVE(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE));
}

static void read_dataset(hid_t file, const char *name, hid_t type, void *values)
{
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT));
    printf("dataset %s\n", name);
    MUST(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Dclose(dataset));
}

static void show_dataset(hid_t file, const char *name, size_t count)
{
    H5R_ref_t references[KINDS] = {0};
    read_dataset(file, name, H5T_STD_REF, references);
    show_and_reclaim(references, count);
}

static void show_attribute(hid_t file, const char *name, size_t count)
{
    H5R_ref_t references[KINDS] = {0};
    hid_t attribute = MUST(H5Aopen(file, name, H5P_DEFAULT));
    printf("attribute %s\n", name);
    MUST(H5Aread(attribute, H5T_STD_REF, references));
    MUST(H5Aclose(attribute));
    show_and_reclaim(references, count);
}

static void read_old(hid_t file)
{
    hobj_ref_t objects[2];
    hdset_reg_ref_t regions[2];
    char name[NAME_SIZE];
    H5O_type_t kind;
    read_dataset(file, "old objects", H5T_STD_REF_OBJ, objects);
    read_dataset(file, "old regions", H5T_STD_REF_DSETREG, regions);
    OBSERVE(H5Rget_name(file, H5R_OBJECT, objects, name, sizeof name));
    puts(name);
    MUST(H5Rget_obj_type2(file, H5R_DATASET_REGION, regions, &kind));
    OBSERVE(kind);
    MUST(H5Dclose(H5Rdereference2(file, H5P_DEFAULT, H5R_DATASET_REGION, regions)));
    show_region(H5Rget_region(file, H5R_DATASET_REGION, regions));
    OBSERVE(H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, objects + 1));
    OBSERVE(H5Rdereference2(file, H5P_DEFAULT, H5R_DATASET_REGION, regions + 1));
    OBSERVE(H5Rget_region(file, H5R_OBJECT, objects));
    show_dataset(file, "old objects", 2);
    show_dataset(file, "old regions", 2);
    show_attribute(file, "old regions", 2);
}

static void read_file(const char *name, bool with_old)
{
    hid_t file = MUST(H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT));
    show_dataset(file, "all", KINDS);
    show_dataset(file, "unwritten", 1);
    show_attribute(file, "all", KINDS);
    struct record records[2] = {0};
    read_dataset(file, "records", record_type(), records);
    for (size_t i = 0; i < LENGTH(records); i++) {
        show(&records[i].reference);
        for (size_t j = 0; j < records[i].more.len; j++)
            show((H5R_ref_t *)records[i].more.p + j);
    }
    MUST(H5Treclaim(record_type(), list_space(2), H5P_DEFAULT, records));
    if (with_old)
        read_old(file);
    MUST(H5Fclose(file));
}

int main(int argc, char **argv)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    if (argc < 2 || strcmp(argv[1], "read") != 0) {
        write_files("wide.h5", 8);
        write_files("narrow.h5", 4);
    }
    read_file("wide.h5", true);
    read_file("narrow.h5", true);
    return 0;
}
