#include "api/h5z.h"

#include "api/h5t.h"
#include "api/plist.h"
#include "base/checked.h"
#include "filter/registry.h"
#include "type/definition.h"

/* The sizes only guide compression, so the usual width of an address serves for every file. */
enum { USUAL_OFFSET_WIDTH = 8 };

/* What an outside filter's callbacks are given. */
struct creation {
    hid_t dcpl_id, type_id, space_id;
};

static status localise_builtin(const struct codec *codec, struct filter_step *step,
                               struct creation c)
{
    struct type *type = id_type(c.type_id);
    const struct dcpl *dcpl = type ? plist_dcpl(c.dcpl_id) : NULL;
    if (!dcpl)
        return E_IDENTIFIER;
    AUTO_TYPE struct type *stored = NULL;
    TRY(type_for_file(&stored, type, USUAL_OFFSET_WIDTH));
    struct chunk_traits traits = {.element_size = stored->size,
                                  .item_size = stored->class == H5T_ARRAY ? stored->base->size
                                                                          : stored->size,
                                  .chunk_size = stored->size,
                                  .type = stored};
    for (unsigned i = 0; i < dcpl->chunk_rank; i++) {
        traits.row_length = dcpl->chunk_dims[i];
        REQUIRE(checked_mul(&traits.chunk_size, traits.chunk_size, traits.row_length), E_LIMIT,
                "the size of a chunk does not fit in 64 bits");
    }
    traits.element_count = traits.chunk_size / stored->size;

    uint8_t fill[sizeof(uint64_t)];
    if ((stored->class == H5T_INTEGER || stored->class == H5T_FLOAT) &&
        stored->size <= sizeof fill && dcpl->fill_state != H5D_FILL_VALUE_UNDEFINED) {
        REQUIRE(H5Pget_fill_value(c.dcpl_id, c.type_id, fill) >= 0, E_CONVERT,
                "the fill value does not convert to the dataset's type");
        traits.fill = fill;
    }
    return codec->localise(step, &traits);
}

static status check_step(const struct filter_step *step, struct creation c)
{
    struct filter filter;
    TRY(filter_for_step(&filter, step));
    if (!filter.outside)
        return OK;
    H5Z_filter_t id = step->id;
    bool optional = step->flags & H5Z_FLAG_OPTIONAL;
    REQUIRE(filter.outside->encoder_present, E_FILTER, "filter %d can decode but not encode", id);
    htri_t applies = !filter.outside->can_apply
                         ? true
                         : filter.outside->can_apply(c.dcpl_id, c.type_id, c.space_id);
    REQUIRE(applies >= 0, E_CALLBACK, "the can-apply callback of filter %d failed", id);
    REQUIRE(applies || optional, E_FILTER, "filter %d does not apply to this dataset", id);
    return OK;
}

static status localise_step(struct filter_step *step, struct creation c)
{
    H5Z_filter_t id = step->id;
    const char *name = filter_name(id);
    if (name && !step->name) {
        step->name = strdup(name);
        REQUIRE_MEMORY(step->name);
    }
    struct filter filter = filter_lookup(id);
    if (filter.builtin && filter.builtin->localise)
        return localise_builtin(filter.builtin, step, c);
    if (filter.outside && filter.outside->set_local)
        REQUIRE(filter.outside->set_local(c.dcpl_id, c.type_id, c.space_id) >= 0, E_CALLBACK,
                "the set-local callback of filter %d failed", id);
    return OK;
}

status filters_localise(hid_t dcpl_id, hid_t type_id, hid_t space_id)
{
    struct ocpl *ocpl = plist_ocpl(dcpl_id);
    if (!ocpl)
        return E_IDENTIFIER;
    /* A callback may edit the pipeline, so no step is used after one has run. */
    struct creation creation = {dcpl_id, type_id, space_id};
    for (size_t i = 0; i < ocpl->pipeline.count; i++)
        TRY(check_step(&ocpl->pipeline.steps[i], creation));
    for (size_t i = 0; i < ocpl->pipeline.count; i++)
        TRY(localise_step(&ocpl->pipeline.steps[i], creation));
    return OK;
}
