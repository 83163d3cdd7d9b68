/* Carries part of one selection over to another, by walking the two side by side. */
#include "space/internal.h"

#include "base/checked.h"
#include "space/sequences.h"

typedef VECTOR(struct coord_range) interval_list;

#define AUTO_WALK CLEANUP(sequence_walk_end)

static int by_start(const void *a, const void *b)
{
    return compare_u64(((const struct coord_range *)a)->start,
                       ((const struct coord_range *)b)->start);
}

/* The elements of `mask`, numbered in `extent`, as intervals in order that do not overlap. */
static status list_mask(interval_list *out, const struct space *mask, const struct extent *extent)
{
    AUTO_WALK struct sequence_walk walk = {0};
    TRY(run_walk_begin(&walk.runs, mask, extent));
    for (struct sequence next; (next = sequence_peek(&walk)).length > 0;) {
        TRY(VECTOR_PUSH(out, (struct coord_range){next.offset, next.offset + next.length}));
        sequence_take(&walk, next.length);
    }
    VECTOR_SORT(out, by_start);
    size_t kept = 0;
    VECTOR_EACH (interval, out) {
        if (kept > 0 && interval->start <= out->items[kept - 1].end)
            out->items[kept - 1].end = max_u64(out->items[kept - 1].end, interval->end);
        else
            out->items[kept++] = *interval;
    }
    out->count = kept;
    return OK;
}

/* Whether the mask has the start of a sequence. Cuts the sequence where the answer changes. */
static bool cut_by_mask(struct sequence *sequence, const interval_list *mask)
{
    size_t low = 0;
    for (size_t high = mask->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (mask->items[middle].end <= sequence->offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == mask->count)
        return false;
    struct coord_range next = mask->items[low];
    bool inside = next.start <= sequence->offset;
    sequence->length =
        min_u64(sequence->length, (inside ? next.end : next.start) - sequence->offset);
    return inside;
}

/* The largest box, of at most `limit` elements, that a sequence starts with; returns its size. */
static uint64_t leading_box(struct slab box[], const struct extent *extent, uint64_t offset,
                            uint64_t limit)
{
    uint64_t size = 1;
    bool is_whole = true;
    for (unsigned d = extent->rank; d-- > 0;) {
        uint64_t start = offset % extent->dims[d];
        uint64_t block = is_whole ? min_u64(extent->dims[d] - start, limit) : 1;
        box[d] = (struct slab){start, 1, 1, block};
        is_whole &= block == extent->dims[d];
        size *= block;
        offset /= extent->dims[d];
        limit /= extent->dims[d];
    }
    return size;
}

static status add_sequence(struct space *result, struct sequence sequence, bool as_points)
{
    while (sequence.length > 0) {
        struct slab box[MAX_RANK];
        uint64_t point[MAX_RANK];
        uint64_t size =
            leading_box(box, &result->extent, sequence.offset, as_points ? 1 : sequence.length);
        for (unsigned d = 0; d < result->extent.rank; d++)
            point[d] = box[d].start;
        if (result->extent.rank == 0)
            space_select_all(result);
        else if (as_points)
            TRY(space_select_points(result, H5S_SELECT_APPEND, 1, point));
        else
            TRY(space_select_hyperslab(result, H5S_SELECT_OR, box));
        sequence = (struct sequence){sequence.offset + size, sequence.length - size};
    }
    return OK;
}

static status project(struct space *result, const struct space *source, const struct space *target,
                      const interval_list *mask)
{
    AUTO_WALK struct sequence_walk from = {0};
    AUTO_WALK struct sequence_walk to = {0};
    TRY(sequence_walk_begin(&from, source));
    TRY(sequence_walk_begin(&to, target));
    bool as_points = source->form == FORM_POINTS || target->form == FORM_POINTS;
    for (struct sequence next; (next = sequence_peek(&from)).length > 0;) {
        bool is_kept = cut_by_mask(&next, mask);
        struct sequence image = sequence_peek(&to);
        image.length = min_u64(image.length, next.length);
        if (is_kept)
            TRY(add_sequence(result, image, as_points));
        sequence_take(&from, image.length);
        sequence_take(&to, image.length);
    }
    return space_settle(result);
}

/* One dimension of a projection between slabs of equal size; false if the result is no slab. */
static bool project_slab(struct slab *out, struct slab source, struct slab target, struct slab mask)
{
    if (mask.count > 1) {
        if (source.count > 1 || target.count > 1 || !slab_clip(out, mask, source))
            return false;
        out->start += target.start - source.start;
        return true;
    }
    uint64_t first = slab_count_before(source, mask.start);
    uint64_t end = slab_count_before(source, slab_end(mask));
    *out = (struct slab){0, 1, 0, 0};
    if (first == end)
        return true;
    uint64_t start = slab_coordinate(target, first);
    return slab_clip(out, target,
                     (struct slab){start, 1, 1, slab_coordinate(target, end - 1) + 1 - start});
}

static struct slab moved_slab(const struct space *space, unsigned d)
{
    struct slab slab = slab_joined(space->slabs[d]);
    slab.start += (uint64_t)offset_of(space, d);
    return slab;
}

static bool is_thin(struct slab slab)
{
    return slab.count == 1 && slab.block == 1;
}

/* Regular hyperslabs that have the same size in each dimension, but for those of one element, are
 * projected a dimension at a time, at a cost that does not depend on their size. */
static bool project_slabs(struct slab out[], const struct space *source, const struct space *target,
                          const struct space *mask)
{
    if (!has_slabs(source) || !has_slabs(target) || mask->form != FORM_REGULAR ||
        source->selected == 0 || target->extent.rank == 0)
        return false;
    for (unsigned d = 0; d < target->extent.rank; d++)
        out[d] = moved_slab(target, d);
    bool is_empty = false;
    for (unsigned d = 0, to = 0; d < source->extent.rank; d++) {
        struct slab from = moved_slab(source, d), window = moved_slab(mask, d);
        if (is_thin(from)) {
            is_empty |=
                slab_count_before(window, from.start) == slab_count_before(window, from.start + 1);
            continue;
        }
        while (to < target->extent.rank && is_thin(moved_slab(target, to)))
            to++;
        if (to == target->extent.rank || from.count * from.block != out[to].count * out[to].block ||
            !project_slab(&out[to], from, out[to], window))
            return false;
        to++;
    }
    if (is_empty)
        out[0].count = 0;
    return true;
}

status space_project(struct space **out, const struct space *source, const struct space *target,
                     const struct space *mask)
{
    REQUIRE(source->selected == target->selected, E_ARGUMENT,
            "the source and destination select different numbers of elements");
    REQUIRE(source->extent.rank == mask->extent.rank, E_ARGUMENT,
            "the source has rank %u, but the selection to intersect has rank %u",
            source->extent.rank, mask->extent.rank);
    if (mask->form == FORM_ALL)
        return space_copy(out, target);
    AUTO_FREE interval_list intervals = {0};
    AUTO_SPACE struct space *result = NULL;
    TRY(space_check_within(source, &source->extent));
    TRY(space_check_within(target, &target->extent));
    TRY(space_check_within(mask, &source->extent));
    TRY(space_create(&result, &target->extent));
    space_select_none(result);
    struct slab slabs[MAX_RANK];
    if (project_slabs(slabs, source, target, mask)) {
        TRY(space_select_hyperslab(result, H5S_SELECT_SET, slabs));
    } else {
        TRY(list_mask(&intervals, mask, &source->extent));
        TRY(project(result, source, target, &intervals));
    }
    *out = TAKE(result);
    return OK;
}
