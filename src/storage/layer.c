/* The steps that a back end on top of another passes straight down. */
#include "storage/backend.h"

static struct storage *below(struct storage *storage)
{
    return ((struct layer *)storage)->below;
}

status layer_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                      const struct io_part *parts, size_t count)
{
    return below(storage)->backend->transfer(below(storage), direction, offset, parts, count);
}

status layer_size(uint64_t *out, struct storage *storage)
{
    return storage_size(out, below(storage));
}

status layer_lock(struct storage *storage, enum lock_kind kind)
{
    return storage_lock(below(storage), kind);
}

status layer_handle(void **out, struct storage *storage, struct member_choice member)
{
    return storage_handle(out, below(storage), member);
}
