/* H5I: reference counts, and kinds of identifier that the program defines. */
#include "observe.h"

static int objects[8];
static int released;
static herr_t release_result;

#if H5_VERSION_GE(1, 14, 0)
static herr_t release(void *object, void **request)
{
    (void)request;
#else
static herr_t release(void *object)
{
#endif
    released |= 1 << ((int *)object - objects);
    return release_result;
}

static H5I_type_t new_kind(void)
{
#if H5_VERSION_GE(2, 0, 0)
    return (H5I_type_t)MUST(H5Iregister_type(0, release));
#else
    return (H5I_type_t)MUST(H5Iregister_type(64, 0, release));
#endif
}

static long long members(H5I_type_t kind)
{
    hsize_t count = 0;
    return H5Inmembers(kind, &count) < 0 ? -1 : (long long)count;
}

static void library_identifiers(void)
{
    hid_t id = MUST(H5Ecreate_stack());
    OBSERVE(H5Iget_type(id) == H5I_ERROR_STACK);
    OBSERVE(id >> 56 == H5I_ERROR_STACK);
    OBSERVE(H5Iget_ref(id));
    OBSERVE(H5Iinc_ref(id));
    OBSERVE(H5Eclose_stack(id));
    OBSERVE(H5Iis_valid(id));
    OBSERVE(H5Eclose_msg(id));
    OBSERVE(H5Idec_ref(id));

    OBSERVE(MUST(H5Ecreate_stack()) != id);
    const hid_t dead[] = {id, 0, -1, 12345, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < sizeof dead / sizeof *dead; i++) {
        OBSERVE(H5Iis_valid(dead[i]));
        OBSERVE(H5Iget_type(dead[i]));
        OBSERVE(H5Iget_ref(dead[i]));
        OBSERVE(H5Iinc_ref(dead[i]));
        OBSERVE(H5Idec_ref(dead[i]));
    }

    OBSERVE(H5Iis_valid(H5E_ARGS));
    OBSERVE(H5Iget_ref(H5E_ERR_CLS));
    OBSERVE(H5Iget_type(H5E_ARGS) == H5I_ERROR_MSG);
    OBSERVE(H5Iget_type(H5FD_SEC2) == H5I_VFL);
}

static void library_kinds_are_refused(void)
{
    OBSERVE(H5Iregister(H5I_DATASET, objects));
    OBSERVE(members(H5I_ERROR_MSG));
    OBSERVE(H5Itype_exists(H5I_GROUP));
    OBSERVE(H5Iclear_type(H5I_ERROR_MSG, 1));
    OBSERVE(H5Idestroy_type(H5I_ERROR_MSG));
    OBSERVE(H5Iinc_type_ref(H5I_FILE));
    OBSERVE(H5Iobject_verify(H5E_ARGS, H5I_ERROR_MSG) == NULL);
    OBSERVE(H5Iremove_verify(H5E_ARGS, H5I_ERROR_MSG) == NULL);
    OBSERVE(H5Itype_exists((H5I_type_t)100));
    OBSERVE(H5Itype_exists(H5I_BADID));
    OBSERVE(H5Iregister((H5I_type_t)100, objects));
}

static int is_key(void *object, hid_t id, void *key)
{
    (void)id;
    return object == key;
}

static void user_objects(void)
{
    H5I_type_t kind = new_kind(), other = new_kind();
    OBSERVE(kind == H5I_NTYPES && other == kind + 1);
    hid_t ids[4];
    for (int i = 0; i < 4; i++)
        ids[i] = MUST(H5Iregister(kind, &objects[i]));
    OBSERVE(members(kind));
    OBSERVE(H5Iget_type(ids[0]) == kind);
    OBSERVE(H5Iobject_verify(ids[1], kind) == &objects[1]);
    OBSERVE(H5Iobject_verify(ids[1], other) == NULL);
    OBSERVE(H5Isearch(kind, is_key, &objects[0]) == &objects[0]);
    OBSERVE(H5Isearch(kind, is_key, &objects[7]) == NULL);
    OBSERVE(H5Iremove_verify(ids[0], other) == NULL);
    OBSERVE(H5Iremove_verify(ids[0], kind) == &objects[0]);
    OBSERVE(released);

    release_result = -1;
    OBSERVE(H5Idec_ref(ids[1]));
    OBSERVE(H5Iis_valid(ids[1]));
    OBSERVE(H5Iclear_type(kind, 0));
    OBSERVE(members(kind));
    release_result = 0;
    released = 0;
    OBSERVE(H5Idec_ref(ids[1]));
    OBSERVE(H5Iinc_ref(ids[2]));
    OBSERVE(H5Iclear_type(kind, 0));
    OBSERVE(released);
    OBSERVE(members(kind));
    release_result = -1;
    OBSERVE(H5Iclear_type(kind, 1));
    OBSERVE(released);
    OBSERVE(members(kind));
    release_result = 0;
}

static void user_kinds(void)
{
    H5I_type_t kind = new_kind();
    hid_t id = MUST(H5Iregister(kind, &objects[5]));
    released = 0;
    OBSERVE(H5Iget_type_ref(kind));
    OBSERVE(H5Iinc_type_ref(kind));
    OBSERVE(H5Idec_type_ref(kind));
    OBSERVE(H5Itype_exists(kind));
    OBSERVE(H5Idec_type_ref(kind));
    OBSERVE(released);
    OBSERVE(H5Itype_exists(kind));
    OBSERVE(H5Iis_valid(id));
    OBSERVE(members(kind));
    OBSERVE(H5Iregister(kind, objects));
    OBSERVE(H5Idestroy_type(kind));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    library_identifiers();
    library_kinds_are_refused();
    user_objects();
    user_kinds();
    return 0;
}
