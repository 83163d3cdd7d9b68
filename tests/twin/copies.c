/* H5Ocopy with each of its flags, within a file and into another. */
#include "objects.h"

static hid_t text_type(void)
{
    hid_t type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, H5T_VARIABLE));
    return type;
}

/* Closes the creation list. */
static void make_values(hid_t from, const char *name, hid_t type, hsize_t count, hid_t list,
                        const void *values)
{
    hid_t space = MUST(H5Screate_simple(1, &count, NULL));
    hid_t dataset = MUST(H5Dcreate2(from, name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(values ? H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) : 0);
    MUST(H5Dclose(dataset) | H5Sclose(space) | (list == H5P_DEFAULT ? 0 : H5Pclose(list)));
}

static void make_data(hid_t file)
{
    hid_t text = text_type(), list = chunked(2, DIMS(2, 2));
    const char *words[] = {"one", "", "three"};
    MUST(H5Pset_deflate(list, 1));
    MUST(H5Pset_fletcher32(list));
    make_counting(file, "g/chunked", H5T_STD_I16BE, 2, DIMS(3, 3), DIMS(H5S_UNLIMITED, 3), list, 1);
    MUST(H5Pset_layout(list = H5Pcreate(H5P_DATASET_CREATE), H5D_COMPACT));
    make_counting(file, "g/compact", H5T_NATIVE_FLOAT, 0, NULL, NULL, list, 8);
    MUST(H5Pset_fill_value(list = H5Pcreate(H5P_DATASET_CREATE), H5T_NATIVE_INT, &(int){6}));
    make_values(file, "g/unwritten", H5T_NATIVE_INT, 2, list, NULL);
    make_values(file, "g/words", text, 3, H5P_DEFAULT, words);
    make_values(file, "g/chunked words", text, 3, chunked(1, DIMS(2)), words);
    make_attribute(file, "g/words", "note", text, words);
    MUST(H5Tclose(text));
}

static void make_references(hid_t file)
{
    hobj_ref_t objects[3] = {0};
    hdset_reg_ref_t regions[1];
    hid_t region = MUST(H5Screate_simple(1, DIMS(5), NULL));
    MUST(H5Sselect_hyperslab(region, H5S_SELECT_SET, DIMS(1), NULL, DIMS(3), NULL));
    MUST(H5Rcreate(&objects[0], file, "outside", H5R_OBJECT, -1));
    MUST(H5Rcreate(&objects[2], file, "r/a", H5R_OBJECT, -1));
    MUST(H5Rcreate(regions, file, "outside", H5R_DATASET_REGION, region));
    make_values(file, "r/objects", H5T_STD_REF_OBJ, 3, H5P_DEFAULT, objects);
    make_values(file, "r/regions", H5T_STD_REF_DSETREG, 1, chunked(1, DIMS(1)), regions);
    MUST(H5Sclose(region));
}

static hid_t make_source(int step)
{
    hid_t file = create_file("far.h5", false), type = MUST(H5Tcopy(H5T_NATIVE_SHORT));
    make_row(file, "far", 2, 90);
    MUST(H5Fclose(file));
    file = create_file("source.h5", step == 1);
    make_group(file, "g");
    make_group(file, "g/sub");
    make_group(file, "r");
    make_row(file, "r/a", 1, 50);
    make_row(file, "outside", 5, 60);
    make_row(file, "g/sub/row", 2, 20);
    make_data(file);
    make_references(file);
    MUST(H5Tcommit2(file, "type", type, H5P_DEFAULT, DEFAULTS));
    make_counting(file, "g/typed", type, 1, DIMS(2), NULL, H5P_DEFAULT, 30);
    make_attribute(file, "g", "typed", type, &(short){3});
    make_attribute(file, "g/sub", "plain", H5T_NATIVE_INT, &(int){4});
    MUST(H5Lcreate_hard(file, "g/sub/row", file, "g/twice", DEFAULTS));
    MUST(H5Lcreate_hard(file, "g", file, "g/sub/up", DEFAULTS));
    MUST(H5Lcreate_soft("/outside", file, "g/soft", DEFAULTS));
    MUST(H5Lcreate_soft("nowhere", file, "g/dangling", DEFAULTS));
    MUST(H5Lcreate_external("far.h5", "far", file, "g/external", DEFAULTS));
    MUST(H5Oset_comment_by_name(file, "g", "remark", H5P_DEFAULT));
    MUST(H5Tclose(type));
    return settle(file, step);
}

static hid_t copy_list(unsigned flags)
{
    hid_t list = MUST(H5Pcreate(H5P_OBJECT_COPY));
    MUST(H5Pset_copy_object(list, flags));
    return list;
}

static void copy_tree(hid_t source, int step, unsigned flags)
{
    hid_t target = create_file("target.h5", false), list = copy_list(flags);
    printf("-- flags %#x\n", flags);
    OBSERVE(H5Ocopy(source, "g", target, "copy", list, H5P_DEFAULT));
    target = settle(target, step);
    print_tree("target", target);
    MUST(H5Fclose(target) | H5Pclose(list));
    print_by_stock("-d /copy/words -d '/copy/chunked words' -d /copy/chunked target.h5");
}

static void print_referent(hid_t file, H5R_type_t kind, const void *reference)
{
    hid_t object = H5Rdereference2(file, H5P_DEFAULT, kind, reference);
    if (object < 0) {
        printf("    null\n");
        return;
    }
    print_dataset(&(struct tree){0}, object);
    hid_t region = kind == H5R_OBJECT ? -1 : MUST(H5Rget_region(file, kind, reference));
    if (region >= 0) {
        OBSERVE(H5Sget_select_npoints(region));
        MUST(H5Sclose(region));
    }
    MUST(H5Dclose(object));
}

static void copy_references(hid_t source, int step, unsigned flags)
{
    hid_t target = create_file("target.h5", false), list = copy_list(flags);
    hobj_ref_t objects[3];
    hdset_reg_ref_t regions[1];
    OBSERVE(H5Ocopy(source, "r", target, "r", list, H5P_DEFAULT));
    target = settle(target, step);
    MUST(H5LTread_dataset(target, "r/objects", H5T_STD_REF_OBJ, objects));
    MUST(H5LTread_dataset(target, "r/regions", H5T_STD_REF_DSETREG, regions));
    for (int i = 0; i < 3; i++)
        print_referent(target, H5R_OBJECT, &objects[i]);
    print_referent(target, H5R_DATASET_REGION, regions);
    H5G_info_t root;
    MUST(H5Gget_info(target, &root));
    OBSERVE(root.nlinks);
    MUST(H5Fclose(target) | H5Pclose(list));
}

static H5O_mcdt_search_ret_t on_search(void *verdict)
{
    printf("asked whether to search\n");
    return *(H5O_mcdt_search_ret_t *)verdict;
}

static void merge_types(hid_t source, int step)
{
    hid_t target = create_file("target.h5", false),
          list = copy_list(H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG);
    H5O_mcdt_search_ret_t verdict = H5O_MCDT_SEARCH_STOP;
    OBSERVE(H5Ocopy(source, "g/typed", target, "a", list, H5P_DEFAULT));
    OBSERVE(H5Ocopy(source, "g/typed", target, "b shares with a", list, H5P_DEFAULT));
    OBSERVE(H5Ocopy(source, "type", target, "c type", H5P_DEFAULT, H5P_DEFAULT));
    target = settle(target, step);
    MUST(H5Pset_mcdt_search_cb(list, on_search, &verdict));
    OBSERVE(H5Ocopy(source, "g/typed", target, "d has its own", list, H5P_DEFAULT));
    verdict = H5O_MCDT_SEARCH_ERROR;
    OBSERVE(H5Ocopy(source, "g/typed", target, "e fails", list, H5P_DEFAULT));
    MUST(H5Padd_merge_committed_dtype_path(list, "c type"));
    MUST(H5Padd_merge_committed_dtype_path(list, "absent"));
    OBSERVE(H5Ocopy(source, "g/typed", target, "f shares with c", list, H5P_DEFAULT));
    OBSERVE(H5Ocopy(source, "type", target, "g is c", list, H5P_DEFAULT));
    target = settle(target, step);
    print_tree("merged", target);
    MUST(H5Fclose(target) | H5Pclose(list));
}

static hid_t copy_within(hid_t source, int step)
{
    hid_t creation = MUST(H5Pcreate(H5P_LINK_CREATE));
    MUST(H5Pset_create_intermediate_group(creation, 1));
    OBSERVE(H5Ocopy(source, "none", source, "x", DEFAULTS));
    OBSERVE(H5Ocopy(source, "g", source, "outside", DEFAULTS));
    OBSERVE(H5Ocopy(source, "g", source, "p/q", DEFAULTS));
    OBSERVE(H5Ocopy(source, "g", source, "", DEFAULTS));
    OBSERVE(H5Ocopy(source, "g", source, "x", creation, H5P_DEFAULT));
    OBSERVE(H5Ocopy(source, "g/soft", source, "p/q", H5P_DEFAULT, creation));
    OBSERVE(H5Ocopy(source, "g", source, "g2", DEFAULTS));
    source = settle(source, step);
    print_tree("within", source);
    MUST(H5Pclose(creation));
    return source;
}

int main(void)
{
    static const unsigned flags[] = {0, H5O_COPY_SHALLOW_HIERARCHY_FLAG,
                                     H5O_COPY_EXPAND_SOFT_LINK_FLAG | H5O_COPY_WITHOUT_ATTR_FLAG,
                                     H5O_COPY_EXPAND_EXT_LINK_FLAG | H5O_COPY_PRESERVE_NULL_FLAG};
    begin();
    for (int step = 0; step < SETTLINGS; step++) {
        printf("==== step %d\n", step);
        hid_t source = make_source(step);
        for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
            copy_tree(source, step, flags[i]);
        copy_references(source, step, 0);
        copy_references(source, step, H5O_COPY_EXPAND_REFERENCE_FLAG);
        merge_types(source, step);
        MUST(H5Fclose(copy_within(source, step)));
    }
    return 0;
}
