/* The group calls of HDF5 1.6. */
#include <stdbool.h>
#include <string.h>

#include "observe.h"

static herr_t print_member(hid_t group, const char *name, void *stop_at)
{
    H5G_stat_t info;
    MUST(H5Gget_objinfo(group, name, 0, &info));
    printf("%s: type %d, %u links, value of %zu bytes\n", name, info.type, info.nlink,
           info.linklen);
    return stop_at && strcmp(name, stop_at) == 0 ? 7 : 0;
}

static herr_t refuse_member(hid_t group, const char *name, void *context)
{
    (void)group, (void)name, (void)context;
    return -3;
}

static void populate(hid_t file)
{
    hid_t space = MUST(H5Screate(H5S_SCALAR)), type = MUST(H5Tcopy(H5T_STD_I16BE));
    hid_t group = MUST(H5Gcreate1(file, "group", 0));
    MUST(H5Dclose(MUST(H5Dcreate1(file, "data", type, space, H5P_DEFAULT))));
    MUST(H5Tcommit1(file, "type", type));
    MUST(H5Lcreate_external("other.h5", "/x", file, "external", H5P_DEFAULT, H5P_DEFAULT));
    OBSERVE(H5Glink(file, H5G_LINK_HARD, "data", "hard"));
    OBSERVE(H5Glink(file, H5G_LINK_SOFT, "/data", "soft"));
    OBSERVE(H5Glink(file, H5G_LINK_SOFT, "nowhere", "dangling"));
    OBSERVE(H5Glink(file, H5G_LINK_HARD, "nowhere", "bad"));
    OBSERVE(H5Glink(file, H5G_LINK_ERROR, "data", "bad"));
    OBSERVE(H5Glink2(file, "data", H5G_LINK_HARD, group, "inner"));
    OBSERVE(H5Glink2(file, "inner", H5G_LINK_SOFT, group, "near"));
    OBSERVE(H5Gmove(file, "hard", "moved"));
    OBSERVE(H5Gmove(file, "hard", "again"));
    OBSERVE(H5Gmove2(group, "near", H5G_SAME_LOC, "nearer"));
    OBSERVE(H5Gmove2(file, "moved", group, "arrived"));
    OBSERVE(H5Gunlink(group, "arrived"));
    OBSERVE(H5Gunlink(group, "arrived"));
    OBSERVE(H5Gset_comment(file, "group", "a remark"));
    MUST(H5Sclose(space) | H5Tclose(type) | H5Gclose(group));
}

static void iterate(hid_t file)
{
    int position = 0;
    OBSERVE(H5Giterate(file, "/", &position, print_member, "external"));
    OBSERVE(position);
    OBSERVE(H5Giterate(file, ".", &position, print_member, NULL));
    OBSERVE(position);
    OBSERVE(H5Giterate(file, ".", &position, print_member, NULL));
    OBSERVE(H5Giterate(file, ".", &(int){-1}, print_member, NULL));
    OBSERVE(H5Giterate(file, "group", NULL, print_member, NULL));
    OBSERVE(H5Giterate(file, "data", NULL, print_member, NULL));
    OBSERVE(H5Giterate(file, "group", NULL, refuse_member, NULL));
}

static void inspect(hid_t file)
{
    char text[16] = "";
    hsize_t count;
    MUST(H5Gget_num_objs(file, &count));
    for (hsize_t i = 0; i <= count; i++) {
        OBSERVE(H5Gget_objname_by_idx(file, i, text, 5));
        /* Stock's versions disagree on whether this call follows a link. */
        bool is_link = strcmp(text, "dang") == 0 || strcmp(text, "exte") == 0 || text[0] == 's';
        printf("%s is of type %d\n", text, is_link ? H5G_LINK : H5Gget_objtype_by_idx(file, i));
    }
    OBSERVE(H5Gget_linkval(file, "soft", sizeof text, text));
    puts(text);
    OBSERVE(H5Gget_linkval(file, "data", sizeof text, text));
    OBSERVE(H5Gget_comment(file, "group", sizeof text, text));
    puts(text);
    OBSERVE(H5Gget_comment(file, "data", 0, NULL));
    H5G_stat_t direct, followed, root;
    MUST(H5Gget_objinfo(file, "data", 0, &direct) | H5Gget_objinfo(file, "soft", 1, &followed));
    MUST(H5Gget_objinfo(file, "/", 0, &root));
    OBSERVE(direct.objno[0] == followed.objno[0] && direct.objno[0] != root.objno[0]);
    OBSERVE(direct.fileno[0] == root.fileno[0]);
    OBSERVE(followed.type);
    OBSERVE(root.type);
    OBSERVE(H5Gget_objinfo(file, "dangling", 0, NULL));
    OBSERVE(H5Gget_objinfo(file, "dangling", 1, NULL));
    OBSERVE(H5Gget_objinfo(file, "absent", 0, NULL));
    iterate(file);
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t file = MUST(H5Fcreate("old.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    populate(file);
    inspect(file);
    MUST(H5Fclose(file));
    file = MUST(H5Fopen("old.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    inspect(file);
    return MUST(H5Fclose(file)) != 0;
}
