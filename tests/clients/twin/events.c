/* Event sets, the _async calls, and what programs ask about the native connector. */
#include <string.h>

#include "../../twin/observe.h"

static herr_t print_link(hid_t group, const char *name, const H5L_info2_t *info, void *context)
{
    (void)group, (void)context;
    return printf("link %s of type %d\n", name, info->type) < 0 ? -1 : 0;
}

static void use_attributes(hid_t group, hid_t space, hid_t events)
{
    const hid_t usual = H5P_DEFAULT;
    int values[3];
    bool exists;
    hid_t made = MUST(H5Acreate_async(group, "a", H5T_STD_I32BE, space, usual, usual, events));
    MUST(H5Awrite_async(made, H5T_NATIVE_INT, (int[]){4, 5, 6}, events));
    MUST(H5Aclose_async(made, events));
    MUST(H5Arename_async(group, "a", "b", events));
    MUST(H5Arename_by_name_async(group, ".", "b", "c", usual, events));
    MUST(H5Aexists_async(group, "b", &exists, events));
    OBSERVE(exists);
    MUST(H5Aexists_by_name_async(group, ".", "c", &exists, usual, events));
    OBSERVE(exists);
    hid_t opened = MUST(H5Aopen_by_name_async(group, ".", "c", usual, usual, events));
    MUST(H5Aread_async(opened, H5T_NATIVE_INT, values, events));
    OBSERVE(values[2]);
    MUST(H5Aclose_async(opened, events));
}

static void use_file(hid_t events)
{
    const hid_t usual = H5P_DEFAULT;
    int values[3];
    bool exists;
    H5G_info_t info;
    hid_t file = MUST(H5Fcreate_async("events.h5", H5F_ACC_TRUNC, usual, usual, events));
    hid_t group = MUST(H5Gcreate_async(file, "group", usual, usual, usual, events));
    hid_t space = MUST(H5Screate_simple(1, &(hsize_t){3}, NULL));
    hid_t data =
        MUST(H5Dcreate_async(group, "data", H5T_STD_I16LE, space, usual, usual, usual, events));
    MUST(H5Dwrite_async(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, usual, (int[]){1, 2, 3}, events));
    use_attributes(group, space, events);
    MUST(H5Lcreate_hard_async(group, "data", file, "hard", usual, usual, events));
    MUST(H5Lcreate_soft_async("/hard", file, "soft", usual, usual, events));
    MUST(H5Ldelete_async(group, "data", usual, events));
    MUST(H5Lexists_async(group, "data", &exists, usual, events));
    OBSERVE(exists);
    MUST(H5Fflush_async(file, H5F_SCOPE_LOCAL, events));
    MUST(H5Dclose_async(data, events) | H5Gclose_async(group, events) | H5Sclose(space));
    MUST(H5Fclose_async(file, events));

    file = MUST(H5Fopen_async("events.h5", H5F_ACC_RDONLY, usual, events));
    MUST(H5Literate_async(file, H5_INDEX_NAME, H5_ITER_DEC, NULL, print_link, NULL, events));
    MUST(H5Gget_info_async(file, &info, events));
    OBSERVE(info.nlinks);
    data = MUST(H5Oopen_async(file, "soft", usual, events));
    MUST(H5Dread_async(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, usual, values, events));
    OBSERVE(values[1]);
    OBSERVE(H5Dopen_async(file, "absent", usual, events));
    MUST(H5Oclose_async(data, events) | H5Fclose_async(file, events));
}

static void use_event_set(void)
{
    hid_t events = MUST(H5EScreate());
    use_file(events);
    use_file(H5ES_NONE);
    size_t counts[3] = {9, 9, 9};
    bool failed[2] = {true, true};
    uint64_t counter = 9;
    MUST(H5ESget_count(events, &counts[0]) | H5ESget_err_count(events, &counts[1]));
    MUST(H5ESwait(events, H5ES_WAIT_FOREVER, &counts[2], &failed[0]));
    MUST(H5ESget_err_status(events, &failed[1]) | H5ESget_op_counter(events, &counter));
    printf("%zu %zu %zu %d %d %d\n", counts[0], counts[1], counts[2], failed[0], failed[1],
           (int)counter);
    OBSERVE(H5ESwait(events, 0, NULL, NULL));
    OBSERVE(H5Iget_type(events));
    OBSERVE(H5ESclose(events));
    OBSERVE(H5ESclose(events));
    OBSERVE(H5ESclose(H5ES_NONE));
    OBSERVE(H5ESget_count(events, counts));
}

static void ask_about_connector(hid_t file, hid_t fapl)
{
    hid_t of_list, of_file = MUST(H5VLget_connector_id(file));
    hid_t named = MUST(H5VLget_connector_id_by_name("native"));
    uint64_t flags;
    int order;
    bool native;
    char name[16];
    MUST(H5Pget_vol_id(fapl, &of_list) | H5Pget_vol_cap_flags(fapl, &flags));
    OBSERVE(flags);
    MUST(H5VLcmp_connector_cls(&order, of_list, H5VL_NATIVE));
    OBSERVE(order);
    MUST(H5VLcmp_connector_cls(&order, named, H5VL_PASSTHRU));
    OBSERVE(order != 0);
    OBSERVE(H5Pset_vol(fapl, of_file, NULL));
    OBSERVE(H5Pset_vol(fapl, file, NULL));
    OBSERVE(H5VLunregister_connector(named));
    MUST(H5VLclose(of_list) | H5VLclose(of_file) | H5VLclose(named));
    OBSERVE(H5VLget_connector_name(file, name, sizeof name));
    puts(name);
    MUST(H5VLobject_is_native(file, &native));
    OBSERVE(native);
    OBSERVE(H5VLobject_is_native(fapl, &native));
    OBSERVE(H5VLis_connector_registered_by_name("native"));
    OBSERVE(H5VLis_connector_registered_by_value(512));
    OBSERVE(H5VLget_connector_id_by_name("daos"));
    MUST(H5VLquery_optional(file, H5VL_SUBCLS_OBJECT, H5VL_NATIVE_OBJECT_GET_COMMENT, &flags));
    OBSERVE(flags);
    OBSERVE(H5VLquery_optional(file, H5VL_SUBCLS_LINK, 0, &flags));

    H5O_info2_t root;
    H5O_token_t token;
    haddr_t address;
    MUST(H5Oget_info3(file, &root, H5O_INFO_BASIC));
    MUST(H5VLnative_token_to_addr(file, root.token, &address));
    MUST(H5VLnative_addr_to_token(file, address, &token));
    OBSERVE(memcmp(&token, &root.token, sizeof token));
    OBSERVE(H5Oclose(H5Oopen_by_addr(file, address)));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    use_event_set();
    hid_t fapl = MUST(H5Pcreate(H5P_FILE_ACCESS));
    hid_t file = MUST(H5Fopen("events.h5", H5F_ACC_RDONLY, fapl));
    ask_about_connector(file, fapl);
    return MUST(H5Fclose(file) | H5Pclose(fapl)) != 0;
}
