/* The next creation order of links and attributes, as some or all of them are removed. */
#include "observe.h"

enum { FEW = 3, MANY = 40 }; /* In the header, and in dense storage. */

static hid_t file, group;

static const char *name_of(char prefix, int number)
{
    static char name[16];
    MUST(snprintf(name, sizeof name, "%c%02d", prefix, number));
    return name;
}

static void add(char prefix, int count)
{
    hid_t scalar = MUST(H5Screate(H5S_SCALAR));
    for (int i = 0; i < count; i++) {
        const char *name = name_of(prefix, i);
        MUST(H5Lcreate_soft("/", group, name, H5P_DEFAULT, H5P_DEFAULT));
        MUST(H5Aclose(
            MUST(H5Acreate2(group, name, H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT))));
    }
    MUST(H5Sclose(scalar));
}

static void drop(char prefix, int first, int end)
{
    for (int i = first; i < end; i++)
        MUST(H5Ldelete(group, name_of(prefix, i), H5P_DEFAULT) |
             H5Adelete(group, name_of(prefix, i)));
}

static void show(const char *when)
{
    H5G_info_t info;
    MUST(H5Gget_info(group, &info));
    printf("%s: next %lld;", when, (long long)info.max_corder);
    for (hsize_t i = 0; i < info.nlinks; i++) {
        H5L_info_t link;
        H5A_info_t attribute;
        MUST(
            H5Lget_info_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, &link, H5P_DEFAULT));
        MUST(H5Aget_info_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, &attribute,
                                H5P_DEFAULT));
        printf(" %lld/%u", (long long)link.corder, (unsigned)attribute.corder);
    }
    putchar('\n');
}

static void reopen(void)
{
    MUST(H5Gclose(group) | H5Fclose(file));
    file = MUST(H5Fopen("orders.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    group = MUST(H5Gopen2(file, "group", H5P_DEFAULT));
    show("reopened");
}

static void run(int count)
{
    unsigned flags = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;
    hid_t creation = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(creation, flags) | H5Pset_attr_creation_order(creation, flags));
    file = MUST(H5Fcreate("orders.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    group = MUST(H5Gcreate2(file, "group", H5P_DEFAULT, creation, H5P_DEFAULT));
    add('a', count);
    drop('a', 0, count);
    show("all removed");
    add('b', count);
    drop('b', count - 1, count);
    show("newest removed");
    reopen();
    add('c', 1);
    drop('c', 0, 1);
    reopen();
    add('d', 1);
    show("one added");
    drop('b', 0, count - 1);
    drop('d', 0, 1);
    add('e', count - 1);
    show("all replaced");
    reopen();
    add('f', 1);
    show("one added");
    MUST(H5Pclose(creation) | H5Gclose(group) | H5Fclose(file));
}

int main(void)
{
    run(FEW);
    run(MANY);
    return 0;
}
