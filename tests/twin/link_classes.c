/* Links that programs define, the settings of external links, and mounted files. */
#include "objects.h"

enum { ALIAS = 77, MUTE = 78 };

static herr_t on_create(const char *name, hid_t group, const void *value, size_t size, hid_t list)
{
    printf("create %s in kind %d: %s %zu %d\n", name, H5Iget_type(group), (const char *)value, size,
           list >= 0);
    return 0;
}

static herr_t on_move(const char *name, hid_t group, const void *value, size_t size)
{
    printf("move to %s in kind %d: %s %zu\n", name, H5Iget_type(group), (const char *)value, size);
    return strcmp(name, "refused") == 0 ? -1 : 0;
}

static herr_t on_copy(const char *name, hid_t group, const void *value, size_t size)
{
    printf("copy to %s in kind %d: %s %zu\n", name, H5Iget_type(group), (const char *)value, size);
    return 0;
}

static hid_t on_traverse(const char *name, hid_t group, const void *value, size_t size,
                         hid_t access, hid_t transfer)
{
    (void)transfer;
    printf("traverse %s: %s %zu\n", name, (const char *)value, size);
    return H5Oopen(group, value, access);
}

static herr_t on_delete(const char *name, hid_t file, const void *value, size_t size)
{
    printf("delete %s in kind %d: %s %zu\n", name, H5Iget_type(file), (const char *)value, size);
    return 0;
}

static ssize_t on_query(const char *name, const void *value, size_t size, void *out, size_t room)
{
    (void)size;
    return snprintf(out, out ? room : 0, "%s is %s", name, (const char *)value);
}

static void define_links(void)
{
    H5L_class_t class = {
        H5L_LINK_CLASS_T_VERS, (H5L_type_t)ALIAS, "alias", on_create, on_move, on_copy,
        on_traverse,           on_delete,         on_query};
    hid_t file = create_file("classes.h5", false);
    make_group(file, "g");
    make_group(file, "doomed");
    make_row(file, "g/row", 2, 4);
    OBSERVE(H5Lcreate_ud(file, "early", class.id, "g", 2, DEFAULTS));
    OBSERVE(H5Lis_registered(class.id));
    OBSERVE(
        H5Lregister(&(H5L_class_t){.version = 1, .id = H5L_TYPE_SOFT, .trav_func = on_traverse}));
    OBSERVE(H5Lregister(&(H5L_class_t){.version = 1, .id = class.id}));
    OBSERVE(H5Lregister(
        &(H5L_class_t){.version = 1, .id = (H5L_type_t)MUTE, .trav_func = on_traverse}));
    OBSERVE(H5Lregister(&class));
    OBSERVE(H5Lis_registered(class.id));
    OBSERVE(H5Lcreate_ud(file, "x", H5L_TYPE_SOFT, "g", 2, DEFAULTS));
    OBSERVE(H5Lcreate_ud(file, "alias", class.id, "g", 2, DEFAULTS));
    OBSERVE(H5Lcreate_ud(file, "mute", (H5L_type_t)MUTE, "alias", 6, DEFAULTS));
    OBSERVE(H5Lcreate_ud(file, "doomed/self", class.id, "self", 5, DEFAULTS));
    OPENS(H5Dopen2(file, "mute/row", H5P_DEFAULT));
    OBSERVE(H5Lcopy(file, "alias", file, "g/copied", DEFAULTS));
    OBSERVE(H5Lmove(file, "g/copied", file, "g/moved", DEFAULTS));
    OBSERVE(H5Ldelete(file, "g/moved", H5P_DEFAULT));
    OBSERVE(H5Ldelete(file, "doomed", H5P_DEFAULT));
    file = settle(file, 2);
    print_tree("registered", file);
    OBSERVE(H5Lunregister(class.id));
    OBSERVE(H5Lunregister(class.id));
    OBSERVE(H5Lunregister(H5L_TYPE_SOFT));
    OPENS(H5Oopen(file, "alias", H5P_DEFAULT));
    print_tree("unregistered", file);
    MUST(H5Fclose(file));
    print_by_stock("-n classes.h5");
}

static herr_t on_external(const char *file, const char *group, const char *target_file,
                          const char *target, unsigned *flags, hid_t access, void *wanted)
{
    printf("from %s %s to %s %s, flags %u, list %d\n", file, group, target_file, target, *flags,
           H5Pisa_class(access, H5P_FILE_ACCESS));
    *flags = *(unsigned *)wanted;
    return *flags == 99 ? -1 : 0;
}

static void print_intent(hid_t file, hid_t access)
{
    unsigned intent = 0;
    hid_t group = H5Gopen2(file, "g/out", access), far = group < 0 ? -1 : H5Iget_file_id(group);
    hid_t list = far < 0 ? -1 : MUST(H5Fget_access_plist(far));
    printf("opens %d", far >= 0 && H5Fget_intent(far, &intent) >= 0);
    printf(", intent %u, in memory %d\n", intent, list >= 0 && H5Pget_driver(list) == H5FD_CORE);
    if (far >= 0)
        MUST(H5Pclose(list) | H5Fclose(far) | H5Gclose(group));
}

static void steer_external_links(void)
{
    MUST(H5Fclose(create_file("target.h5", false)));
    hid_t file = create_file("steer.h5", false), access = MUST(H5Pcreate(H5P_GROUP_ACCESS));
    hid_t core = MUST(H5Pcreate(H5P_FILE_ACCESS));
    make_group(file, "g");
    MUST(H5Lcreate_external("target.h5", "/", file, "g/out", DEFAULTS));
    print_intent(file, access);
    MUST(H5Pset_elink_acc_flags(access, H5F_ACC_RDONLY));
    print_intent(file, access);
    MUST(H5Pset_fapl_core(core, 1024, false));
    MUST(H5Pset_elink_fapl(access, core));
    print_intent(file, access);
    unsigned wanted[] = {H5F_ACC_RDWR, H5F_ACC_TRUNC, 99};
    for (int i = 0; i < 3; i++) {
        MUST(H5Pset_elink_cb(access, on_external, &wanted[i]));
        print_intent(file, access);
    }
    OBSERVE(H5Lunregister(H5L_TYPE_EXTERNAL));
    print_intent(file, H5P_DEFAULT);
    MUST(H5Pclose(core) | H5Pclose(access) | H5Fclose(file));
}

static hid_t create_mountable(const char *name, const char *row)
{
    hid_t file = create_file(name, false);
    make_group(file, "mnt");
    make_group(file, "mnt/covered");
    make_row(file, row, 2, name[0]);
    return file;
}

static void refuse_bad_mounts(hid_t a, hid_t b, hid_t c, hid_t point)
{
    OBSERVE(H5Fmount(a, "spare", b, H5P_DEFAULT));
    OBSERVE(H5Fmount(point, ".", c, H5P_DEFAULT));
    OBSERVE(H5Fmount(a, "mnt/mnt", a, H5P_DEFAULT));
    OBSERVE(H5Fmount(a, "in_a", c, H5P_DEFAULT));
    OBSERVE(H5Fmount(a, "none", c, H5P_DEFAULT));
    OBSERVE(H5Fmount(a, "spare", point, H5P_DEFAULT));
    OBSERVE(H5Fmount(a, "spare", c, H5P_FILE_ACCESS_DEFAULT));
    OBSERVE(H5Funmount(a, "spare"));
    OBSERVE(H5Lcreate_hard(a, "mnt/in_b", a, "x", DEFAULTS));
    OBSERVE(H5Lmove(a, "mnt/in_b", a, "x", DEFAULTS));
}

static void mount_files(void)
{
    hid_t a = create_mountable("a.h5", "in_a"), b = create_mountable("b.h5", "in_b");
    hid_t c = create_mountable("c.h5", "in_c");
    make_group(a, "spare");
    hid_t point = MUST(H5Gopen2(a, "mnt", H5P_DEFAULT));
    hid_t covered = MUST(H5Gopen2(a, "/mnt/covered", H5P_DEFAULT));
    MUST(H5Lcreate_soft("/in_a", b, "up", DEFAULTS));
    OBSERVE(H5Fmount(a, "mnt", b, H5P_DEFAULT));
    refuse_bad_mounts(a, b, c, point);
    OBSERVE(H5Fmount(a, "/mnt/mnt", c, H5P_DEFAULT));
    H5G_info_t info;
    MUST(H5Gget_info(point, &info));
    OBSERVE(info.mounted);
    print_name("covered", covered);
    OPENS(H5Oopen(a, "mnt/up", H5P_DEFAULT));
    OPENS(H5Oopen(b, "in_b", H5P_DEFAULT));
    OPENS(H5Oopen(b, "in_a", H5P_DEFAULT));
    OPENS(H5Oopen(c, "/mnt/mnt/in_c", H5P_DEFAULT));
    OPENS(H5Oopen(point, "covered", H5P_DEFAULT));
    make_row(a, "mnt/mnt/added", 1, 9);
    hid_t inside = MUST(H5Dopen2(a, "/mnt/mnt/in_c", H5P_DEFAULT));
    OBSERVE(H5Lmove(a, "mnt/mnt/in_c", a, "mnt/mnt/renamed", DEFAULTS));
    print_name("inside", inside);
    print_tree("mounted", a);
    OBSERVE(H5Fflush(b, H5F_SCOPE_GLOBAL));
    OBSERVE(H5Funmount(a, "mnt"));
    print_name("uncovered", covered);
    print_tree("unmounted", b);
    OBSERVE(H5Fmount(point, ".", b, H5P_DEFAULT));

    /* One open object keeps the whole tree open, and its closing closes every file. */
    MUST(H5Gclose(point) | H5Gclose(covered) | H5Fclose(a) | H5Fclose(b) | H5Fclose(c));
    OPENS(H5Oopen(inside, "/mnt/in_b", H5P_DEFAULT));
    OBSERVE(H5Fcreate("a.h5", H5F_ACC_TRUNC, DEFAULTS));
    MUST(H5Dclose(inside));
    print_by_stock("c.h5");
    MUST(H5Fclose(create_file("a.h5", false)));
    MUST(H5Fclose(create_file("b.h5", false)));
}

int main(void)
{
    begin();
    define_links();
    mount_files();
    steer_external_links();
    return 0;
}
