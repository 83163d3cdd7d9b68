/* H5Z: registering filters and asking after them. */
#include "api/h5z.h"
#include "api/api.h"
#include "api/arguments.h"
#include "api/ids.h"
#include "api/plist.h"
#include "filter/registry.h"

status filter_number_check(H5Z_filter_t id)
{
    REQUIRE(id >= 0 && id <= H5Z_FILTER_MAX, E_ARGUMENT, "Invalid filter number %d", id);
    return OK;
}

herr_t H5Zregister(const void *cls)
{
    API_SCOPE;
    return api_herr(cls ? filter_register(cls) : FAIL(E_ARGUMENT, "the filter class is NULL"));
}

static status check_unused_by(hid_t dataset_id, H5Z_filter_t id)
{
    hid_t dcpl_id = H5Dget_create_plist(dataset_id);
    const struct ocpl *ocpl = dcpl_id >= 0 ? plist_ocpl(dcpl_id) : NULL;
    REQUIRE(ocpl, E_FILTER, "cannot tell whether an open dataset uses filter %d", id);
    bool used = false;
    for (size_t i = 0; i < ocpl->pipeline.count; i++)
        used |= ocpl->pipeline.steps[i].id == id;
    TRY(id_release(dcpl_id, H5I_GENPROP_LST));
    REQUIRE(!used, E_FILTER, "an open dataset still uses filter %d", id);
    return OK;
}

/* Chunks of datasets that are already closed may still be waiting for the filter. */
static status flush_open_files(H5Z_filter_t id)
{
    AUTO_FREE id_list files = {0};
    TRY(ids_of_kind(&files, H5I_FILE));
    VECTOR_EACH (file, &files)
        REQUIRE(H5Fflush(*file, H5F_SCOPE_LOCAL) >= 0, E_IO,
                "cannot flush an open file before filter %d goes", id);
    return OK;
}

/* Blosc, LZ4 and zstd act as plugins that are always on the path: the call succeeds, and they stay
 * available. */
static status unregister(H5Z_filter_t id)
{
    TRY(filter_number_check(id));
    REQUIRE(id >= H5Z_FILTER_RESERVED, E_ARGUMENT, "filter %d is predefined", id);
    struct filter filter = filter_lookup(id);
    REQUIRE(filter_exists(filter), E_NOT_FOUND, "filter %d is not registered", id);
    AUTO_FREE id_list datasets = {0};
    TRY(ids_of_kind(&datasets, H5I_DATASET));
    VECTOR_EACH (dataset, &datasets)
        TRY(check_unused_by(*dataset, id));
    if (filter.outside)
        TRY(flush_open_files(id));
    filter_unregister(id);
    return OK;
}

herr_t H5Zunregister(H5Z_filter_t id)
{
    API_SCOPE;
    return api_herr(unregister(id));
}

htri_t H5Zfilter_avail(H5Z_filter_t id)
{
    API_SCOPE;
    struct filter filter;
    if (filter_number_check(id) != OK || filter_load(&filter, id) != OK)
        return -1;
    return filter_exists(filter);
}

static status get_info(unsigned *config, H5Z_filter_t id)
{
    struct filter filter;
    TRY(filter_number_check(id));
    TRY(filter_for_step(&filter, &(struct filter_step){.id = id}));
    GIVE(config, filter_config(id));
    return OK;
}

herr_t H5Zget_filter_info(H5Z_filter_t filter, unsigned int *filter_config_flags)
{
    API_SCOPE;
    return api_herr(get_info(filter_config_flags, filter));
}
