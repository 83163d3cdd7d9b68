/* H5D and H5T: the selected elements of a buffer in memory. */
#include "api/api.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/plist.h"
#include "transfer/pieces.h"

static status reclaim(hid_t type_id, hid_t space_id, hid_t dxpl_id, void *buffer)
{
    const struct type *type = id_type(type_id);
    const struct space *space = type ? id_space(space_id) : NULL;
    const struct dxpl *dxpl = space ? plist_dxpl(dxpl_id) : NULL;
    if (!dxpl)
        return error_latest()->code;
    REQUIRE(buffer, E_ARGUMENT, "the buffer is NULL");
    uint64_t left = space_selected(space);
    if (left == 0)
        return OK;
    TRY(space_check_within(space, space_extent(space)));
    CLEANUP(run_reader_end) struct run_reader reader;
    TRY(run_reader_begin(&reader, (struct selection){space, space_extent(space)}, left));
    while (left > 0) {
        struct run run = *run_reader_peek(&reader);
        type_reclaim(type, (uint8_t *)buffer + run.offset * type_size(type), run.length,
                     &dxpl->convert);
        run_reader_skip(&reader, run.length, 1);
        left -= run.length;
    }
    return OK;
}

herr_t H5Treclaim(hid_t type, hid_t space, hid_t dxpl, void *buffer)
{
    API_SCOPE;
    return api_herr(reclaim(type, space, dxpl, buffer));
}

herr_t H5Dvlen_reclaim(hid_t type, hid_t space, hid_t dxpl, void *buffer)
{
    API_SCOPE;
    return api_herr(reclaim(type, space, dxpl, buffer));
}
