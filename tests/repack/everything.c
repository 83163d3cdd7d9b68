/* A file with one of each thing that a repack must keep, and the checks of it. The original passes
 * them too. */
#include "fixture.h"

enum { USER_BLOCK = 1024, COUNT = 12, ORDERED = H5P_CRT_ORDER_TRACKED };

#define OWN_LINK ((H5L_type_t)77)

static const int numbers[COUNT] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static const char *const order[] = {"zebra", "m\303\274nchen", "aardvark"};

/* The walk comes to some of its targets before it, and to some after. */
struct nest {
    char tag;
    hobj_ref_t pair[2];
    hvl_t regions;
};

static hid_t nest_type(void)
{
    hid_t type = MUST(H5Tcreate(H5T_COMPOUND, sizeof(struct nest)));
    MUST(H5Tinsert(type, "tag", offsetof(struct nest, tag), H5T_NATIVE_CHAR));
    MUST(H5Tinsert(type, "pair", offsetof(struct nest, pair),
                   MUST(H5Tarray_create2(H5T_STD_REF_OBJ, 1, (hsize_t[]){2}))));
    MUST(H5Tinsert(type, "regions", offsetof(struct nest, regions),
                   MUST(H5Tvlen_create(H5T_STD_REF_DSETREG))));
    return type;
}

static hid_t follow(const char *name, hid_t group, const void *value, size_t size, hid_t access,
                    hid_t transfer)
{
    (void)name, (void)transfer;
    EXPECT(size == 7 && memcmp(value, "\0/zoo\0\377", size) == 0);
    return H5Oopen(group, (const char *)value + 1, access);
}

static void register_own_link(void)
{
    MUST(H5Lregister(&(H5L_class_t){H5L_LINK_CLASS_T_VERS, OWN_LINK, .trav_func = follow}));
}

static void add_attribute(hid_t owner, const char *name, hid_t type, hid_t creation,
                          const void *value)
{
    hid_t attribute = MUST(H5Acreate2(owner, name, type, line_of(1), creation, H5P_DEFAULT));
    MUST(H5Awrite(attribute, type, value) | H5Aclose(attribute));
}

static hid_t utf8(hid_t class)
{
    hid_t list = MUST(H5Pcreate(class));
    MUST(H5Pset_char_encoding(list, H5T_CSET_UTF8));
    return list;
}

static void make_links(hid_t file)
{
    hid_t creation = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(creation, ORDERED) |
         H5Pset_attr_creation_order(creation, ORDERED));
    hid_t zoo = MUST(H5Gcreate2(file, "zoo", H5P_DEFAULT, creation, H5P_DEFAULT));
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        MUST(H5Dcreate2(zoo, order[i], H5T_NATIVE_INT, line_of(COUNT),
                        i == 1 ? utf8(H5P_LINK_CREATE) : H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        add_attribute(zoo, order[i], H5T_NATIVE_INT,
                      i == 1 ? utf8(H5P_ATTRIBUTE_CREATE) : H5P_DEFAULT, numbers + i);
    }
    MUST(H5Oset_comment(zoo, "do not feed"));
    MUST(H5Lcreate_hard(file, "/", zoo, "cycle", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcreate_hard(file, "/array", zoo, "again", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcreate_soft("/array", file, "soft", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcreate_soft("nowhere", file, "dangling", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcreate_external("absent.h5", "/x", file, "away", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcreate_external("linked.h5", "/", file, "near", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Fclose(create_file("linked.h5")));
    register_own_link();
    MUST(H5Lcreate_ud(file, "own", OWN_LINK, "\0/zoo\0\377", 7, H5P_DEFAULT, H5P_DEFAULT));
}

/* Two equal types, which must not merge, and one with no name. */
static void make_types(hid_t file)
{
    const char *const users[][2] = {{"by1", "by1b"}, {"by2", "by2b"}, {"by0", "by0b"}};
    for (int i = 0; i < 3; i++) {
        hid_t type = MUST(H5Tcopy(H5T_NATIVE_INT));
        MUST(i == 2 ? H5Tcommit_anon(file, type, H5P_DEFAULT, H5P_DEFAULT)
                    : H5Tcommit2(file, i ? "type2" : "type1", type, H5P_DEFAULT, H5P_DEFAULT,
                                 H5P_DEFAULT));
        hid_t user = add_dataset(file, users[i][0], type, line_of(COUNT), H5P_DEFAULT, numbers);
        add_dataset(file, users[i][1], type, line_of(COUNT), H5P_DEFAULT, numbers);
        add_attribute(user, "same", type, H5P_DEFAULT, numbers);
        add_attribute(type, "which", H5T_NATIVE_INT, H5P_DEFAULT, &i);
    }
}

static void make_references(hid_t file)
{
    hdset_reg_ref_t regions[2];
    struct nest nest = {'n', .regions = {2, regions}};
    hid_t space = line_of(COUNT), type = nest_type();
    MUST(H5Rcreate(&nest.pair[0], file, "/zoo/aardvark", H5R_OBJECT, -1));
    MUST(H5Rcreate(&nest.pair[1], file, "/type2", H5R_OBJECT, -1));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){2}, NULL, (hsize_t[]){3}, NULL));
    MUST(H5Rcreate(regions[0], file, "/array", H5R_DATASET_REGION, space));
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){9}));
    MUST(H5Rcreate(regions[1], file, "/zoo/zebra", H5R_DATASET_REGION, space));
    add_dataset(file, "nest", type, line_of(1), H5P_DEFAULT, &nest);
    add_attribute(file, "nest", type, H5P_DEFAULT, &nest);

    hobj_ref_t some[3] = {0};
    MUST(H5Rcreate(&some[0], file, "/zoo", H5R_OBJECT, -1));
    hid_t creation = chunked(1, (hsize_t[]){2});
    MUST(H5Pset_fill_value(creation, H5T_STD_REF_OBJ, some));
    add_dataset(file, "filled", H5T_STD_REF_OBJ, line_of(3), creation, NULL);
    hid_t doomed = MUST(H5Gcreate2(file, "doomed", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Rcreate(&some[2], file, "/doomed", H5R_OBJECT, -1));
    hid_t holder = add_dataset(file, "holder", H5T_STD_REF_OBJ, line_of(3), H5P_DEFAULT, NULL);
    MUST(H5Rcreate(&some[0], file, "/holder", H5R_OBJECT, -1));
    MUST(H5Dwrite(holder, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, some));
    MUST(H5Gclose(doomed) | H5Fflush(file, H5F_SCOPE_LOCAL) |
         H5Ldelete(file, "doomed", H5P_DEFAULT));
}

static void make_storage(hid_t file)
{
    hid_t creation = chunked(1, (hsize_t[]){5});
    MUST(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){-7}));
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){COUNT}, (hsize_t[]){99}));
    MUST(H5Oset_comment(add_dataset(file, "array", H5T_NATIVE_INT, space, creation, numbers),
                        "ints"));
    creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_external(creation, "outside.bin", 8, sizeof numbers));
    add_dataset(file, "outside", H5T_NATIVE_INT, line_of(COUNT), creation, numbers);
    creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_virtual(creation, line_of(COUNT), "source.h5", "/x", line_of(COUNT)));
    add_dataset(file, "virtual", H5T_NATIVE_INT, line_of(COUNT), creation, NULL);
    hid_t source = create_file("source.h5");
    add_dataset(source, "x", H5T_NATIVE_INT, line_of(COUNT), H5P_DEFAULT, numbers);
    MUST(H5Fclose(source));
}

void make_everything(const char *name)
{
    hid_t creation = MUST(H5Pcreate(H5P_FILE_CREATE)), access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_userblock(creation, USER_BLOCK) | H5Pset_istore_k(creation, 11));
    MUST(H5Pset_sizes(creation, 8, 4) | H5Pset_fclose_degree(access, H5F_CLOSE_STRONG));
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, creation, access));
    make_storage(file);
    make_links(file);
    make_types(file);
    make_references(file);
    MUST(H5Fclose(file));
    FILE *stream = fopen(name, "r+");
    EXPECT(stream && fprintf(stream, "%*s", USER_BLOCK, "the end of the block") > 0 &&
           fclose(stream) == 0);
}

static haddr_t address_at(hid_t from, const char *path)
{
    H5O_info_t info;
    MUST(H5Oget_info_by_name2(from, path, &info, H5O_INFO_BASIC, H5P_DEFAULT));
    return info.addr;
}

static bool leads_to(hid_t file, H5R_type_t kind, const void *reference, const char *path)
{
    hid_t object = MUST(H5Rdereference2(file, H5P_DEFAULT, kind, reference));
    return address_at(object, ".") == address_at(file, path);
}

static hid_t read_whole(hid_t file, const char *path, hid_t type, void *out)
{
    hid_t dataset = MUST(H5Dopen2(file, path, H5P_DEFAULT));
    MUST(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out));
    return dataset;
}

static void check_links(hid_t file)
{
    char text[32];
    for (hsize_t i = 0; i < COUNT_OF(order); i++) {
        H5L_info_t link;
        H5A_info_t attribute;
        MUST(H5Lget_name_by_idx(file, "zoo", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, text, sizeof text,
                                H5P_DEFAULT));
        MUST(H5Lget_info_by_idx(file, "zoo", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, &link,
                                H5P_DEFAULT));
        MUST(H5Aget_info_by_name(file, "zoo", order[i], &attribute, H5P_DEFAULT));
        EXPECT(strcmp(text, order[i]) == 0 && attribute.corder_valid && attribute.corder == i);
        EXPECT((link.cset == H5T_CSET_UTF8) == (i == 1) && attribute.cset == link.cset);
    }
    EXPECT(H5Oget_comment_by_name(file, "zoo", text, sizeof text, H5P_DEFAULT) > 0 &&
           strcmp(text, "do not feed") == 0);
    EXPECT(H5Oget_comment_by_name(file, "array", text, sizeof text, H5P_DEFAULT) > 0 &&
           strcmp(text, "ints") == 0);
    EXPECT(address_at(file, "zoo/cycle") == address_at(file, "/"));
    EXPECT(address_at(file, "zoo/again") == address_at(file, "soft"));
    EXPECT(H5Lget_val(file, "dangling", text, sizeof text, H5P_DEFAULT) >= 0 &&
           strcmp(text, "nowhere") == 0);
    EXPECT(H5Lget_val(file, "away", text, sizeof text, H5P_DEFAULT) >= 0 &&
           memcmp(text, "\0absent.h5\0/x", 14) == 0);
    register_own_link();
    EXPECT(address_at(file, "own") == address_at(file, "zoo"));
    H5O_info_t info;
    MUST(H5Oget_info_by_name2(file, "zoo/aardvark", &info, H5O_INFO_BASIC, H5P_DEFAULT));
    EXPECT(info.rc == 1);
}

static void check_types(hid_t file)
{
    const char *const users[][3] = {
        {"by1", "by1b", "type1"}, {"by2", "by2b", "type2"}, {"by0", "by0b"}};
    for (int i = 0; i < 3; i++) {
        int values[COUNT], which;
        hid_t user = read_whole(file, users[i][0], H5T_NATIVE_INT, values),
              type = MUST(H5Dget_type(user));
        hid_t second = MUST(H5Dget_type(read_whole(file, users[i][1], H5T_NATIVE_INT, values)));
        hid_t third = MUST(H5Aget_type(MUST(H5Aopen(user, "same", H5P_DEFAULT))));
        haddr_t address = address_at(type, ".");
        EXPECT(address == address_at(second, ".") && address == address_at(third, "."));
        EXPECT(!users[i][2] || address == address_at(file, users[i][2]));
        MUST(H5Aread(MUST(H5Aopen(type, "which", H5P_DEFAULT)), H5T_NATIVE_INT, &which));
        EXPECT(which == i && memcmp(values, numbers, sizeof numbers) == 0);
    }
}

static void check_nest(hid_t file, const struct nest *nest)
{
    EXPECT(nest->tag == 'n' && nest->regions.len == 2);
    EXPECT(leads_to(file, H5R_OBJECT, &nest->pair[0], "zoo/aardvark"));
    EXPECT(leads_to(file, H5R_OBJECT, &nest->pair[1], "type2"));
    for (int i = 0; i < 2; i++) {
        const void *region = ((hdset_reg_ref_t *)nest->regions.p)[i];
        hsize_t first, last;
        EXPECT(leads_to(file, H5R_DATASET_REGION, region, i ? "zoo/zebra" : "array"));
        MUST(H5Sget_select_bounds(MUST(H5Rget_region(file, H5R_DATASET_REGION, region)), &first,
                                  &last));
        EXPECT(first == (i ? 9 : 2) && last == (i ? 9 : 4));
    }
}

static void check_references(hid_t file, bool repacked)
{
    struct nest nest;
    read_whole(file, "nest", nest_type(), &nest);
    check_nest(file, &nest);
    MUST(H5Aread(MUST(H5Aopen(file, "nest", H5P_DEFAULT)), nest_type(), &nest));
    check_nest(file, &nest);
    hobj_ref_t some[3];
    EXPECT(H5Dget_storage_size(read_whole(file, "filled", H5T_STD_REF_OBJ, some)) <= sizeof some);
    EXPECT(leads_to(file, H5R_OBJECT, &some[2], "zoo"));
    read_whole(file, "holder", H5T_STD_REF_OBJ, some);
    EXPECT(leads_to(file, H5R_OBJECT, &some[0], "holder") && some[1] == 0 && !some[2] == repacked);
}

static void check_storage(hid_t file)
{
    const char *const paths[] = {"array", "outside", "virtual"};
    hid_t datasets[3];
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        int values[COUNT];
        datasets[i] = read_whole(file, paths[i], H5T_NATIVE_INT, values);
        EXPECT(memcmp(values, numbers, sizeof numbers) == 0);
    }
    int fill;
    hsize_t most;
    MUST(H5Pget_fill_value(MUST(H5Dget_create_plist(datasets[0])), H5T_NATIVE_INT, &fill));
    MUST(H5Sget_simple_extent_dims(MUST(H5Dget_space(datasets[0])), NULL, &most));
    EXPECT(fill == -7 && most == 99);
    EXPECT(H5Pget_external_count(MUST(H5Dget_create_plist(datasets[1]))) == 1);
    EXPECT(H5Pget_layout(MUST(H5Dget_create_plist(datasets[2]))) == H5D_VIRTUAL);
}

void check_everything(const char *name)
{
    hid_t file = open_file(name), creation = MUST(H5Fget_create_plist(file));
    hsize_t user_block;
    size_t offsets, lengths;
    unsigned node_size;
    H5F_info2_t info;
    MUST(H5Pget_userblock(creation, &user_block) | H5Pget_sizes(creation, &offsets, &lengths));
    MUST(H5Pget_istore_k(creation, &node_size) | H5Fget_info2(file, &info));
    EXPECT(user_block == USER_BLOCK && offsets == 8 && lengths == 4 && node_size == 11);
    EXPECT(info.super.version <= 2); /* HDF5 1.8 reads it. */
    check_links(file);
    check_types(file);
    check_references(file, info.super.version == 2);
    check_storage(file);
}
