/* Recursion here goes one level a dimension, or halves a list. */
#include "space/bands.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/memory.h"

static struct bands element = {.elements = 1, .blocks = 1};

struct bands *bands_retain(struct bands *bands)
{
    if (bands && bands != &element)
        bands->references++;
    return bands;
}

void bands_release(struct bands *bands)
{
    if (!bands || bands == &element || --bands->references > 0)
        return;
    for (size_t i = 0; i < bands->count; i++)
        bands_release(bands->items[i].below);
    free(bands);
}

/* Neighbouring bands often share a node, and one visit to it is enough. */
static bool repeats_below(const struct bands *bands, size_t i)
{
    return i > 0 && bands->items[i].below == bands->items[i - 1].below;
}

static bool bands_equal(const struct bands *a, const struct bands *b)
{
    if (a == b)
        return true;
    if (a->count != b->count || a->elements != b->elements)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const struct band *x = &a->items[i];
        const struct band *y = &b->items[i];
        if (x->start != y->start || x->end != y->end)
            return false;
        if (!(repeats_below(a, i) && repeats_below(b, i)) && !bands_equal(x->below, y->below))
            return false;
    }
    return true;
}

/* A node being filled from left to right. */
struct builder {
    struct bands *node; /* NULL until a band comes. */
    size_t capacity;    /* Before the first band, a guess at their number. */
};

static void builder_drop(struct builder *builder)
{
    bands_release(builder->node);
}

static status builder_make_room(struct builder *builder)
{
    if (builder->node && builder->node->count < builder->capacity)
        return OK;
    bool is_new = !builder->node;
    size_t capacity = is_new ? builder->capacity : 2 * builder->capacity;
    struct bands *node = realloc(builder->node, sizeof *node + capacity * sizeof(struct band));
    REQUIRE_MEMORY(node);
    if (is_new)
        *node = (struct bands){.references = 1};
    *builder = (struct builder){node, capacity};
    return OK;
}

static inline status builder_add(struct builder *builder, struct coord_range interval,
                                 struct bands *below)
{
    struct bands *node = builder->node;
    struct band *last = node ? &node->items[node->count - 1] : NULL;
    if (last && last->end == interval.start && bands_equal(last->below, below)) {
        last->end = interval.end;
    } else {
        TRY(builder_make_room(builder));
        node = builder->node;
        node->items[node->count++] =
            (struct band){interval.start, interval.end, node->blocks, bands_retain(below)};
        node->blocks += below->blocks;
    }
    int64_t elements;
    REQUIRE(checked_mul(&elements, interval.end - interval.start, below->elements) &&
                checked_add(&elements, elements, node->elements),
            E_LIMIT, "a selection cannot have 2^63 elements or more");
    node->elements = (uint64_t)elements;
    return OK;
}

/* Gives back spare room, if there is much and the system will take it. */
static struct bands *builder_finish(struct builder *builder)
{
    enum { SPARE_BANDS = 4 };
    struct bands *node = TAKE(builder->node);
    if (!node || builder->capacity <= 2 * node->count + SPARE_BANDS)
        return node;
    struct bands *tight = realloc(node, sizeof *node + node->count * sizeof(struct band));
    return tight ? tight : node;
}

static status too_intricate(void)
{
    return FAIL(E_LIMIT, "an irregular selection cannot have more than %" PRIu64 " separate pieces",
                BANDS_MAX);
}

status bands_check_slabs(const struct slab slabs[], unsigned rank)
{
    uint64_t total = 0;
    for (unsigned d = 0; d < rank; d++)
        if (!checked_add(&total, total, slab_joined(slabs[d]).count) || total > BANDS_MAX)
            return too_intricate();
    return OK;
}

static status bands_of_one(struct bands **out, const struct slab slabs[], unsigned rank)
{
    AUTO_BANDS struct bands *below = &element;
    for (unsigned d = rank; d-- > 0;) {
        struct slab slab = slab_joined(slabs[d]);
        CLEANUP(builder_drop) struct builder builder = {.capacity = slab.count};
        for (uint64_t i = 0, start = slab.start; i < slab.count; i++, start += slab.stride)
            TRY(builder_add(&builder, (struct coord_range){start, start + slab.block}, below));
        bands_release(below);
        below = builder_finish(&builder);
        REQUIRE(below, E_ARGUMENT, "the hyperslab is empty");
    }
    *out = TAKE(below);
    return OK;
}

/* Halving keeps the operands of each merge alike in size, whatever order they came in. */
status bands_of_slabs(struct bands **out, const struct slab slabs[], size_t count, unsigned rank,
                      H5S_seloper_t op)
{
    if (count == 1) {
        TRY(bands_check_slabs(slabs, rank));
        return bands_of_one(out, slabs, rank);
    }
    AUTO_BANDS struct bands *a = NULL;
    AUTO_BANDS struct bands *b = NULL;
    size_t half = count / 2;
    TRY(bands_of_slabs(&a, slabs, half, rank, op));
    TRY(bands_of_slabs(&b, slabs + half * rank, count - half, rank, op));
    return bands_combine(out, a, op, b);
}

/* One operand of a merge, read from left to right. */
struct sweep {
    const struct band *next, *end;
};

/* What lies below `position`, and how far that holds; *until is only ever lowered. */
static inline struct bands *sweep_to(uint64_t *until, struct sweep *sweep, uint64_t position)
{
    if (sweep->next < sweep->end && sweep->next->end <= position)
        sweep->next++;
    if (sweep->next == sweep->end)
        return NULL;
    bool inside = sweep->next->start <= position;
    *until = min_u64(*until, inside ? sweep->next->end : sweep->next->start);
    return inside ? sweep->next->below : NULL;
}

static inline bool is_trivial(const struct bands *a, const struct bands *b)
{
    return !a || !b || a == b;
}

/* Borrowed from the operands. */
static inline struct bands *trivial_result(struct bands *a, H5S_seloper_t op, struct bands *b)
{
    if (!operator_keeps(op, a != NULL, b != NULL))
        return NULL;
    return a ? a : b;
}

/* `made` counts the bands of the whole operation. */
static status merge(struct bands **out, const struct bands *a, H5S_seloper_t op,
                    const struct bands *b, uint64_t *made)
{
    CLEANUP(builder_drop) struct builder builder = {.capacity = a->count + b->count};
    struct sweep sweeps[] = {{a->items, a->items + a->count}, {b->items, b->items + b->count}};
    const struct bands *merged_from[2] = {NULL, NULL};
    AUTO_BANDS struct bands *merged = NULL;
    for (struct coord_range piece = {0, UINT64_MAX}; piece.start < UINT64_MAX;) {
        struct bands *x = sweep_to(&piece.end, &sweeps[0], piece.start);
        struct bands *y = sweep_to(&piece.end, &sweeps[1], piece.start);
        if (!is_trivial(x, y) && (x != merged_from[0] || y != merged_from[1])) {
            bands_release(TAKE(merged));
            TRY(merge(&merged, x, op, y, made));
            merged_from[0] = x;
            merged_from[1] = y;
        }
        struct bands *below = is_trivial(x, y) ? trivial_result(x, op, y) : merged;
        if (below)
            TRY(builder_add(&builder, piece, below));
        piece = (struct coord_range){piece.end, UINT64_MAX};
    }
    *made += builder.node ? builder.node->count : 0;
    if (*made > BANDS_MAX)
        return too_intricate();
    *out = builder_finish(&builder);
    return OK;
}

status bands_combine(struct bands **out, struct bands *a, H5S_seloper_t op, struct bands *b)
{
    uint64_t made = 0;
    if (!is_trivial(a, b))
        return merge(out, a, op, b, &made);
    *out = bands_retain(trivial_result(a, op, b));
    return OK;
}

status bands_move_back(struct bands **out, struct bands *bands, const int64_t amounts[])
{
    CLEANUP(builder_drop) struct builder builder = {.capacity = bands->count};
    AUTO_BANDS struct bands *below = &element;
    uint64_t amount = (uint64_t)amounts[0];
    for (size_t i = 0; i < bands->count; i++) {
        const struct band *band = &bands->items[i];
        if (band->below != &element && !repeats_below(bands, i)) {
            bands_release(TAKE(below));
            TRY(bands_move_back(&below, band->below, amounts + 1));
        }
        if (below)
            TRY(builder_add(&builder,
                            (struct coord_range){band->start - amount, band->end - amount}, below));
    }
    *out = builder_finish(&builder);
    return OK;
}

bool bands_as_slabs(struct slab slabs[], const struct bands *bands)
{
    for (; bands != &element; bands = bands->items[0].below) {
        const struct band *items = bands->items;
        uint64_t stride = bands->count > 1 ? items[1].start - items[0].start : 1;
        uint64_t block = items[0].end - items[0].start;
        for (size_t i = 1; i < bands->count; i++)
            if (items[i].start - items[i - 1].start != stride ||
                items[i].end - items[i].start != block ||
                !bands_equal(items[i].below, items[i - 1].below))
                return false;
        *slabs++ = (struct slab){items[0].start, stride, bands->count, block};
    }
    return true;
}

void bands_widen(struct coord_range bounds[], const struct bands *bands)
{
    if (bands == &element)
        return;
    bounds->start = min_u64(bounds->start, bands->items[0].start);
    bounds->end = max_u64(bounds->end, bands->items[bands->count - 1].end);
    for (size_t i = 0; i < bands->count && bands->items[0].below != &element; i++)
        if (!repeats_below(bands, i))
            bands_widen(bounds + 1, bands->items[i].below);
}

/* The last band whose field at `field_offset`, which rises along the node, is at most `key`; or
 * else the first band. */
static size_t search(const struct bands *bands, size_t field_offset, uint64_t key)
{
    size_t low = 0;
    for (size_t high = bands->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)&bands->items[middle] + field_offset) <= key)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool bands_touch(const struct bands *bands, const struct coord_range box[])
{
    if (bands == &element)
        return true;
    const struct bands *tried = NULL;
    for (size_t i = search(bands, offsetof(struct band, start), box->start);
         i < bands->count && bands->items[i].start < box->end; i++) {
        if (bands->items[i].end <= box->start || bands->items[i].below == tried)
            continue;
        tried = bands->items[i].below;
        if (bands_touch(tried, box + 1))
            return true;
    }
    return false;
}

void bands_block(uint64_t first[], uint64_t last[], const struct bands *bands, uint64_t index)
{
    while (bands != &element) {
        const struct band *band =
            &bands->items[search(bands, offsetof(struct band, blocks_before), index)];
        *first++ = band->start;
        *last++ = band->end - 1;
        index -= band->blocks_before;
        bands = band->below;
    }
}
