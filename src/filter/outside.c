#include "filter/outside.h"

#include "base/checked.h"
#include "base/memory.h"

H5Z_class2_t filter_class_upgrade(const void *class_of_any_version)
{
    /* The old class starts with its filter number, which cannot be as low as the version. */
    if (*(const int *)class_of_any_version == H5Z_CLASS_T_VERS)
        return *(const H5Z_class2_t *)class_of_any_version;
    const H5Z_class1_t *old = class_of_any_version;
    return (H5Z_class2_t){.version = H5Z_CLASS_T_VERS,
                          .id = old->id,
                          .encoder_present = true,
                          .decoder_present = true,
                          .name = old->name,
                          .can_apply = old->can_apply,
                          .set_local = old->set_local,
                          .filter = old->filter};
}

/* A filter may change, free or replace its buffer, so it works on a copy from malloc. The caller
 * frees *block whatever happens. */
static status run(void **block, size_t *size, const H5Z_class2_t *class, unsigned flags,
                  struct bytes in, const struct filter_step *step)
{
    size_t capacity = in.size;
    *block = malloc(max_u64(capacity, 1));
    REQUIRE_MEMORY(*block);
    if (in.size > 0)
        memcpy(*block, in.data, in.size);
    *size = class->filter(step->flags | flags, step->value_count, step->values, in.size, &capacity,
                          block);
    const char *name = step->name ? step->name : "unnamed";
    REQUIRE(*size > 0 && *block, E_FILTER, "filter %d (%.100s) failed to %s a chunk", step->id,
            name, flags & H5Z_FLAG_REVERSE ? "decode" : "encode");
    return OK;
}

status outside_encode(struct buffer *out, const H5Z_class2_t *class, struct bytes in,
                      const struct codec_call *call)
{
    AUTO_FREE void *block = NULL;
    size_t size;
    TRY(run(&block, &size, class, 0, in, call->step));
    buffer_put(out, block, size);
    return buffer_status(out);
}

status outside_decode(struct bytes *out, struct room room, const H5Z_class2_t *class,
                      struct bytes in, const struct codec_call *call)
{
    AUTO_FREE void *block = NULL;
    size_t size;
    unsigned flags = H5Z_FLAG_REVERSE | (call->verify_checksums ? 0U : H5Z_FLAG_SKIP_EDC);
    TRY(run(&block, &size, class, flags, in, call->step));
    return decode_plain(out, room, (struct bytes){block, size});
}
