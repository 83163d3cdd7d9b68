/* H5A: values, order, renaming and deleting, in compact and dense storage; each with its edits in
 * memory, after a flush, and after reopening the file. */
#include "objects.h"

/* Where the order is not tracked, stock reports one that depends on how the header is laid out. */
static bool tracked;

static herr_t print_until(hid_t owner, const char *name, const H5A_info_t *info, void *left)
{
    printf(" %s/%d/%d/%d", name, tracked && info->corder_valid, tracked ? (int)info->corder : 0,
           (int)info->data_size);
    return H5Aexists(owner, name) > 0 && --*(int *)left != 0 ? 0 : 3;
}

static void list_in_every_order(hid_t file)
{
    for (int index = H5_INDEX_NAME; index <= (tracked ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME);
         index++) {
        for (H5_iter_order_t order = H5_ITER_INC; order <= H5_ITER_DEC; order++) {
            hsize_t position = 1;
            char name[5] = "";
            H5A_info_t info;
            for (int round = 0; round < 3; round++) {
                OBSERVE(H5Aiterate_by_name(file, "g", index, order, &position, print_until,
                                           &(int){round ? -1 : 2}, H5P_DEFAULT));
                OBSERVE(position);
            }
            OBSERVE(H5Aget_name_by_idx(file, "g", index, order, 2, name, sizeof name, H5P_DEFAULT));
            OBSERVE(H5Aget_info_by_idx(file, "g", index, order, 99, &info, H5P_DEFAULT));
            OPENS(H5Aopen_by_idx(file, "g", index, order, 1, DEFAULTS));
            printf("%s\n", name);
        }
    }
}

static void keep_order(int step, int count)
{
    hid_t file = create_file("order.h5", false), list = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_attr_creation_order(list, tracked ? H5P_CRT_ORDER_TRACKED : 0));
    MUST(H5Gclose(MUST(H5Gcreate2(file, "g", H5P_DEFAULT, list, H5P_DEFAULT))));
    MUST(H5Pclose(list));
    for (int i = 0; i < count; i++) {
        char name[32];
        MUST(snprintf(name, sizeof name, "a%d", i * 7 % count));
        make_attribute(file, "g", name, H5T_NATIVE_INT, &i);
    }
    file = settle(file, step);
    OBSERVE(H5Adelete_by_idx(file, "g", H5_INDEX_NAME, H5_ITER_DEC, 1, H5P_DEFAULT));
    OBSERVE(H5Arename_by_name(file, "g", "a0", "renamed", H5P_DEFAULT));
    OBSERVE(H5Adelete_by_name(file, "g", "a1", H5P_DEFAULT));
    make_attribute(file, "g", "a1", H5T_NATIVE_DOUBLE, &(double){2.5});
    file = settle(file, step);
    list_in_every_order(file);
    print_tree("ordered", file);
    MUST(H5Fclose(file));
    print_by_stock("order.h5");
}

static void refuse_bad_calls(hid_t file, hid_t attribute)
{
    hid_t space = MUST(H5Screate(H5S_SCALAR)), unset = MUST(H5Screate(H5S_SIMPLE));
    hid_t empty = MUST(H5Tcreate(H5T_COMPOUND, 4));
    int value;
    OPENS(H5Acreate2(file, "number", H5T_NATIVE_INT, space, DEFAULTS));
    OPENS(H5Acreate2(file, "", H5T_NATIVE_INT, space, DEFAULTS));
    OPENS(H5Acreate2(file, NULL, H5T_NATIVE_INT, space, DEFAULTS));
    OPENS(H5Acreate2(file, "x", space, space, DEFAULTS));
    OPENS(H5Acreate2(file, "x", H5T_NATIVE_INT, H5S_ALL, DEFAULTS));
    OPENS(H5Acreate2(file, "x", H5T_NATIVE_INT, unset, DEFAULTS));
    OPENS(H5Acreate2(file, "x", empty, space, DEFAULTS));
    OPENS(H5Acreate2(attribute, "x", H5T_NATIVE_INT, space, DEFAULTS));
    OPENS(H5Acreate2(H5T_NATIVE_INT, "x", H5T_NATIVE_INT, space, DEFAULTS));
    OPENS(H5Aopen(file, "none", H5P_DEFAULT));
    OPENS(H5Aopen_by_name(file, "none", "number", DEFAULTS));
    OBSERVE(H5Aexists(file, "none"));
    OBSERVE(H5Aexists(file, ""));
    OBSERVE(H5Aexists_by_name(file, "none", "number", H5P_DEFAULT));
    OBSERVE(H5Adelete(file, "none"));
    OBSERVE(H5Arename(file, "none", "x"));
    OBSERVE(H5Arename(file, "none", "none"));
    OBSERVE(H5Arename(file, "number", "text"));
    OBSERVE(H5Aread(attribute, H5T_NATIVE_INT, NULL));
    OBSERVE(H5Awrite(attribute, H5T_NATIVE_INT, NULL));
    OBSERVE(H5Aread(attribute, H5T_C_S1, &value));
    OBSERVE(H5Aread(file, H5T_NATIVE_INT, &value));
    OBSERVE(H5Aclose(file));
    OBSERVE(H5Oclose(attribute));
    MUST(H5Sclose(space) | H5Sclose(unset) | H5Tclose(empty));
}

/* Identifiers on one attribute see each other's writes, and outlive its name. */
static void share_one_attribute(hid_t file, hid_t first)
{
    hid_t second = MUST(H5Aopen(file, "number", H5P_DEFAULT));
    char name[16];
    int value = 0;
    MUST(H5Awrite(first, H5T_NATIVE_LONG, &(long){41}));
    MUST(H5Fflush(first, H5F_SCOPE_LOCAL));
    MUST(H5Aread(second, H5T_NATIVE_INT, &value));
    OBSERVE(value);
    OBSERVE(H5Arename(file, "number", "count"));
    OBSERVE(H5Aget_name(second, sizeof name, name));
    OBSERVE(H5Awrite(second, H5T_NATIVE_INT, &(int){42}));
    OBSERVE(H5Adelete(file, "count"));
    OBSERVE(H5Aread(first, H5T_NATIVE_INT, &value));
    OBSERVE(value);
    OBSERVE(H5Aget_storage_size(first));
    make_attribute(file, ".", "count", H5T_NATIVE_SHORT, &(short){7});
    OBSERVE(H5Aread(first, H5T_NATIVE_INT, &value));
    OBSERVE(value);
    MUST(H5Aclose(second));
}

static void store_values(int step)
{
    static int large[30000];
    hid_t file = create_file("values.h5", false), text = MUST(H5Tcopy(H5T_C_S1));
    hid_t nothing = MUST(H5Screate(H5S_NULL)),
          wide = MUST(H5Screate_simple(2, DIMS(3, 10000), NULL));
    hid_t type = MUST(H5Tcopy(H5T_STD_I16BE));
    MUST(H5Tset_size(text, H5T_VARIABLE));
    MUST(H5Tcommit2(file, "type", type, H5P_DEFAULT, DEFAULTS));
    make_attribute(file, ".", "number", H5T_NATIVE_INT, &(int){40});
    make_attribute(file, ".", "text", text, &(const char *){"words"});
    make_attribute(file, "type", "shares", type, &(short){0x100});
    OPENS(H5Acreate2(file, "null", H5T_NATIVE_INT, nothing, DEFAULTS));
    OPENS(H5Acreate_by_name(file, "type", "with/slash", type, nothing, H5P_DEFAULT, DEFAULTS));
    hid_t attribute = MUST(H5Acreate2(type, "large", H5T_STD_I64BE, wide, DEFAULTS));
    large[29999] = 77;
    MUST(H5Awrite(attribute, H5T_NATIVE_INT, large));
    MUST(H5Aclose(attribute) | H5Tclose(type));
    file = settle(file, step);

    char *words;
    large[29999] = 0;
    attribute = MUST(H5Aopen_by_name(file, "type", "large", DEFAULTS));
    MUST(H5Aread(attribute, H5T_NATIVE_INT, large));
    MUST(H5Aclose(attribute));
    attribute = MUST(H5Aopen(file, "text", H5P_DEFAULT));
    MUST(H5Aread(attribute, text, &words));
    printf("%d %s\n", large[29999], words);
    MUST(H5free_memory(words));
    MUST(H5Awrite(attribute, text, &(const char *){"other words"}));
    MUST(H5Aclose(attribute));
    attribute = MUST(H5Aopen(file, "number", H5P_DEFAULT));
    refuse_bad_calls(file, attribute);
    share_one_attribute(file, attribute);
    MUST(H5Aclose(attribute));
    file = settle(file, step);
    print_tree("values", file);
    MUST(H5Fclose(file) | H5Tclose(text) | H5Sclose(nothing) | H5Sclose(wide));
    print_by_stock("-a /text -a /count -a /type/shares values.h5");
}

static void describe_one_that_was_replaced(void)
{
    hid_t file = create_file("replaced.h5", false), space = MUST(H5Screate(H5S_SCALAR));
    hid_t old = MUST(H5Acreate2(file, "a", H5T_STD_I32LE, space, DEFAULTS));
    MUST(H5Adelete(file, "a"));
    MUST(H5Aclose(MUST(H5Acreate2(file, "a", H5T_STD_I8LE, space, DEFAULTS))));
    H5A_info_t info = {0};
    OBSERVE(H5Aget_info(old, &info));
    OBSERVE(info.data_size);
    MUST(H5Aclose(old) | H5Sclose(space) | H5Fclose(file));
}

int main(void)
{
    begin();
    for (int step = 0; step < SETTLINGS; step++) {
        printf("==== step %d\n", step);
        store_values(step);
        for (int i = 0; i < 2; i++) {
            tracked = i;
            keep_order(step, 5);
            keep_order(step, 12);
        }
    }
    describe_one_that_was_replaced();
    return 0;
}
