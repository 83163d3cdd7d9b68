/* A call that Tutti lacks gives its own error value, and names the feature. */
#include "refusal.h"

static void missing_calls_name_their_feature(void **state)
{
    (void)state;
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    assert_refused(H5Pset_fapl_ros3_token(fapl, "token"), "ros3 driver");
    assert_refused(H5VLregister_connector(&(H5VL_class_t){.name = "own"}, H5P_DEFAULT),
                   "VOL connectors");
    assert_refused(H5VLregister_connector_by_name("daos", H5P_DEFAULT), "\"daos\"");
    assert_refused(H5VLobject(fapl) ? 0 : -1, "H5VLobject is not supported");
    assert_int_equal(H5Pclose(fapl), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(missing_calls_name_their_feature)};
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
