#include "transfer/parcel.h"

#include "base/checked.h"
#include "base/profile.h"

size_t parcel_size(const struct job *job, struct spans spans, uint64_t elements)
{
    size_t values = job->writing ? round_up(elements * job->stored_size, 8) : 0;
    return sizeof(struct parcel) + spans_bytes(spans).size + values;
}

status parcel_pack(void *out, const struct job *job, const struct piece *piece, struct spans spans)
{
    size_t size = piece->elements * job->stored_size;
    PROFILE_COUNT(COUNT_SENT, size);
    struct parcel parcel = {piece_digest(job, piece), piece->elements,
                            spans.dots ? 0 : spans.count};
    struct bytes list = spans_bytes(spans);
    uint8_t *values = mempcpy(mempcpy(out, &parcel, sizeof parcel), list.data, list.size);
    if (!job->writing)
        return OK;
    memset(values + size, 0, round_up(size, 8) - size);
    return job_move(job, job_packed(job, values), spans);
}

size_t parcel_attach(struct share *share, struct piece *piece, const struct job *job,
                     struct parcel *parcel)
{
    void *list = parcel + 1;
    struct spans spans = {.items = list, .count = parcel->span_count};
    if (parcel->span_count == 0)
        spans = (struct spans){.dots = list, .count = parcel->elements};
    *share = (struct share){piece->shares, spans, parcel->elements,
                            (uint8_t *)list + spans_bytes(spans).size};
    piece->shares = share;
    piece->shared_elements += parcel->elements;
    return parcel_size(job, spans, parcel->elements);
}
