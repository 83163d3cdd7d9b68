/* H5G, H5L and H5O: names, links of every built-in kind, order, and the life of objects. Each scene
 * is played with its edits in memory, after a flush, and after reopening the file. */
#include "objects.h"

static hid_t populate(int step)
{
    hid_t other = create_file("other.h5", false);
    make_group(other, "far");
    make_row(other, "far/row", 3, 70);
    MUST(H5Lcreate_external("links.h5", "/a", other, "back", DEFAULTS));
    MUST(H5Fclose(other));
    hid_t file = create_file("links.h5", false);
    make_group(file, "a");
    make_group(file, "a/b");
    make_row(file, "a/b/row", 4, 10);
    MUST(H5Lcreate_hard(file, "a/b", file, "hard", DEFAULTS));
    MUST(H5Lcreate_soft("/a//b/", file, "soft", DEFAULTS));
    MUST(H5Lcreate_soft("b/row", file, "a/relative", DEFAULTS));
    MUST(H5Lcreate_soft("nowhere", file, "dangling", DEFAULTS));
    MUST(H5Lcreate_soft("loop", file, "loop", DEFAULTS));
    MUST(H5Lcreate_external("other.h5", "far", file, "external", DEFAULTS));
    MUST(H5Lcreate_external("absent.h5", "/", file, "lost", DEFAULTS));
    hid_t type = MUST(H5Tcopy(H5T_NATIVE_SHORT));
    MUST(H5Tcommit2(file, "type", type, H5P_DEFAULT, DEFAULTS));
    make_counting(file, "a/typed", type, 1, DIMS(2), NULL, H5P_DEFAULT, 5);
    MUST(H5Tclose(type));
    return settle(file, step);
}

static void look_up_names(hid_t file)
{
    static const char *const names[] = {
        "/",        ".",          "./",     "//",       "a/.",          "a//b/",    "/a/./b/row",
        "a/b/row/", "a/b/row/x",  "a/../a", "hard",     "soft",         "soft/row", "a/relative",
        "dangling", "dangling/x", "loop",   "external", "external/row", "lost",     "lost/x",
        "type",     "none",       "a/none", ""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *name = names[i];
        link_info info = {0};
        H5G_info_t group = {0};
        char value[8] = "???????";
        printf("-- %s\n", name);
        OPENS(H5Oopen(file, name, H5P_DEFAULT));
        OPENS(H5Gopen2(file, name, H5P_DEFAULT));
        OPENS(H5Dopen2(file, name, H5P_DEFAULT));
        OPENS(H5Topen2(file, name, H5P_DEFAULT));
        OBSERVE(H5Lexists(file, name, H5P_DEFAULT) > 0);
        OBSERVE(H5Oexists_by_name(file, name, H5P_DEFAULT) > 0);
        OBSERVE(get_link_info(file, name, &info, H5P_DEFAULT));
        OBSERVE(H5Lget_val(file, name, value, 4, H5P_DEFAULT));
        OBSERVE(H5Gget_info_by_name(file, name, &group, H5P_DEFAULT));
        printf("%d %s %d\n", info.type, value, (int)group.nlinks);
    }
    OBSERVE(H5Lexists(file, "none", H5P_DEFAULT));
    OBSERVE(H5Lexists(file, NULL, H5P_DEFAULT));
    OBSERVE(H5Oexists_by_name(file, "dangling", H5P_DEFAULT));
    OBSERVE(H5Oexists_by_name(file, "lost", H5P_DEFAULT));
}

static void refuse_bad_links(hid_t file)
{
    hid_t far = MUST(H5Gopen2(file, "external", H5P_DEFAULT));
    OPENS(H5Gcreate2(file, "a", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "dangling", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "/", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "x/y", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "a/b/row/y", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, NULL, H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(H5T_NATIVE_INT, "x", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "x", H5P_FILE_ACCESS_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "x", H5P_DEFAULT, H5P_DATASET_CREATE_DEFAULT, H5P_DEFAULT));
    OBSERVE(H5Lcreate_hard(file, "none", file, "x", DEFAULTS));
    OBSERVE(H5Lcreate_hard(far, "row", file, "x", DEFAULTS));
    OBSERVE(H5Lcreate_hard(H5L_SAME_LOC, "a", H5L_SAME_LOC, "x", DEFAULTS));
    OBSERVE(H5Lcreate_soft("", file, "x", DEFAULTS));
    OBSERVE(H5Lcreate_soft("a", file, "soft", DEFAULTS));
    OBSERVE(H5Lcreate_external("", "a", file, "x", DEFAULTS));
    OBSERVE(H5Ldelete(file, "none", H5P_DEFAULT));
    OBSERVE(H5Ldelete(file, ".", H5P_DEFAULT));
    OBSERVE(H5Ldelete(file, "/", H5P_DEFAULT));
    OBSERVE(H5Lmove(file, "a", file, "hard", DEFAULTS));
    OBSERVE(H5Lmove(file, "none", file, "x", DEFAULTS));
    OBSERVE(H5Lmove(file, "a", far, "x", DEFAULTS));
    OBSERVE(H5Lmove(file, ".", file, "x", DEFAULTS));
    OBSERVE(H5Ldelete_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, 99, H5P_DEFAULT));
    OBSERVE(H5Ldelete_by_idx(file, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, 0, H5P_DEFAULT));
    OBSERVE(H5Ldelete_by_idx(file, ".", H5_INDEX_N, H5_ITER_INC, 0, H5P_DEFAULT));
    OBSERVE(H5Gclose(file));
    OBSERVE(H5Oclose(file));
    MUST(H5Gclose(far));
}

static void rearrange(hid_t file)
{
    hid_t list = MUST(H5Pcreate(H5P_LINK_CREATE));
    MUST(H5Pset_create_intermediate_group(list, 1));
    MUST(H5Pset_char_encoding(list, H5T_CSET_UTF8));
    hid_t row = MUST(H5Dopen2(file, "a/b/row", H5P_DEFAULT));
    hid_t by_hard = MUST(H5Dopen2(file, "hard/row", H5P_DEFAULT));
    OPENS(H5Gcreate2(file, "p/q//r/", list, DEFAULTS));
    OPENS(H5Gcreate2(file, "soft/made/deep", list, DEFAULTS));
    OPENS(H5Gcreate2(file, "external/made", H5P_DEFAULT, DEFAULTS));
    OBSERVE(H5Lmove(file, "/a/b", file, "/p/moved", list, H5P_DEFAULT));
    print_name("by another link", by_hard);
    OBSERVE(H5Lcopy(file, "soft", H5L_SAME_LOC, "p/soft", DEFAULTS));
    OBSERVE(H5Lcopy(file, "external", file, "p/external", DEFAULTS));
    OBSERVE(H5Lcopy(file, "type", file, "p/type", DEFAULTS));
    OBSERVE(H5Lcreate_hard(file, "/", file, "p/q/root", DEFAULTS));
    OBSERVE(H5Oset_comment_by_name(file, "p", "a comment", H5P_DEFAULT));
    OBSERVE(H5Ldelete(file, "hard/row", H5P_DEFAULT));
    print_name("unlinked", by_hard);
    int values[4];
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    OBSERVE(H5Dread(row, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    print_ints("still there", values, 4);
    OBSERVE(H5Olink(row, file, "revived", DEFAULTS));
    OBSERVE(H5Ldelete(file, "type", H5P_DEFAULT));
    hid_t nameless = MUST(H5Gcreate_anon(file, DEFAULTS));
    print_name("anonymous", nameless);
    make_row(nameless, "inside", 2, 1);
    OBSERVE(H5Olink(nameless, file, "named", DEFAULTS));
    OBSERVE(H5Oincr_refcount(nameless));
    OPENS(H5Gcreate_anon(file, DEFAULTS));
    MUST(H5Dclose(row) | H5Dclose(by_hard) | H5Gclose(nameless) | H5Pclose(list));
}

static herr_t print_until(hid_t group, const char *name, const link_info *info, void *left)
{
    printf(" %s/%d/%d", name, info->corder_valid, (int)info->corder);
    return H5Iget_type(group) == H5I_GROUP && --*(int *)left != 0 ? 0 : 7;
}

static herr_t print_visited(hid_t from, const char *name, const object_info *info, void *left)
{
    printf(" %s/%d/%d", name, H5Iget_type(from) > 0, info->type);
    return --*(int *)left != 0 ? 0 : -5;
}

static void list_in_every_order(hid_t group)
{
    H5G_info_t info;
    MUST(H5Gget_info(group, &info));
    printf("storage %d links %d next %d\n", info.storage_type, (int)info.nlinks,
           (int)info.max_corder);
    for (H5_index_t index = H5_INDEX_NAME; index <= H5_INDEX_CRT_ORDER; index++) {
        for (H5_iter_order_t order = H5_ITER_INC; order <= H5_ITER_DEC; order++) {
            hsize_t position = 1;
            char name[4] = "";
            OBSERVE(iterate_links(group, index, order, &position, print_until, &(int){3}));
            OBSERVE(position);
            OBSERVE(iterate_links(group, index, order, &position, print_until, &(int){-1}));
            OBSERVE(iterate_links(group, index, order, &position, print_until, &(int){-1}));
            OBSERVE(visit_links(group, index, order, print_until, &(int){9}));
            OBSERVE(H5Ovisit2(group, index, order, print_visited, &(int){6}, H5O_INFO_BASIC));
            OBSERVE(
                H5Lget_name_by_idx(group, ".", index, order, 2, name, sizeof name, H5P_DEFAULT));
            OPENS(H5Oopen_by_idx(group, ".", index, order, 2, H5P_DEFAULT));
            printf("%s\n", name);
        }
    }
}

static void keep_order(int step, int count)
{
    hid_t file = create_file("order.h5", false), list = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    MUST(H5Gclose(MUST(H5Gcreate2(file, "g", H5P_DEFAULT, list, H5P_DEFAULT))));
    MUST(H5Pclose(list));
    for (int i = 0; i < count; i++) {
        char name[32];
        MUST(snprintf(name, sizeof name, "g/link%d", i * 7 % count));
        make_group(file, name);
    }
    file = settle(file, step);
    MUST(H5Ldelete_by_idx(file, "g", H5_INDEX_CRT_ORDER, H5_ITER_DEC, 1, H5P_DEFAULT));
    MUST(H5Lmove(file, "g/link0", file, "g/again", DEFAULTS));
    make_group(file, "g/again/below");
    file = settle(file, step);
    hid_t group = MUST(H5Gopen2(file, "g", H5P_DEFAULT));
    list_in_every_order(group);
    unsigned flags;
    list = MUST(H5Gget_create_plist(group));
    MUST(H5Pget_link_creation_order(list, &flags));
    OBSERVE(flags);
    MUST(H5Pclose(list) | H5Gclose(group) | H5Fclose(file));
}

static void follow_references(int step)
{
    hid_t file = populate(0), region = MUST(H5Screate_simple(1, DIMS(4), NULL));
    hobj_ref_t object;
    hdset_reg_ref_t part;
    MUST(H5Sselect_hyperslab(region, H5S_SELECT_SET, DIMS(1), NULL, DIMS(2), NULL));
    OBSERVE(H5Rcreate(&object, file, "none", H5R_OBJECT, -1));
    MUST(H5Rcreate(&object, file, "a", H5R_OBJECT, -1));
    MUST(H5Rcreate(&part, file, "a/b/row", H5R_DATASET_REGION, region));
    MUST(H5Sclose(region));
    file = settle(file, step);
    OPENS(H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &object));
    OPENS(H5Rdereference2(file, H5P_DEFAULT, H5R_DATASET_REGION, &part));
    OPENS(H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &(hobj_ref_t){0}));
    OPENS(H5Oopen_by_addr(file, object));
    region = MUST(H5Rget_region(file, H5R_DATASET_REGION, &part));
    OBSERVE(H5Sget_select_npoints(region));
    MUST(H5Sclose(region) | H5Fclose(file));
}

static void refuse_changes(void)
{
    hid_t file = MUST(H5Fopen("links.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    OPENS(H5Gcreate2(file, "x", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gcreate2(file, "external/x", H5P_DEFAULT, DEFAULTS));
    OPENS(H5Gopen2(file, "external/.", H5P_DEFAULT));
    MUST(H5Fclose(file));
}

int main(void)
{
    begin();
    for (int step = 0; step < SETTLINGS; step++) {
        printf("==== step %d\n", step);
        hid_t file = populate(step);
        look_up_names(file);
        refuse_bad_links(file);
        print_tree("as made", file);
        rearrange(file);
        file = settle(file, step);
        print_tree("rearranged", file);
        OBSERVE(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL));
        MUST(H5Fclose(file));
        print_by_stock("-n links.h5");
        keep_order(step, 6);
        keep_order(step, 20);
        follow_references(step);
    }
    refuse_changes();
    return 0;
}
