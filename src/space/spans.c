/* Recursion here goes one level a dimension, or halves a list. */
#include "space/spans.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/memory.h"

static struct spans element = {.elements = 1, .blocks = 1};

struct spans *spans_retain(struct spans *spans)
{
    if (spans && spans != &element)
        spans->references++;
    return spans;
}

void spans_release(struct spans *spans)
{
    if (!spans || spans == &element || --spans->references > 0)
        return;
    for (size_t i = 0; i < spans->count; i++)
        spans_release(spans->items[i].below);
    free(spans);
}

/* Neighbouring spans often share a node, and one visit to it is enough. */
static bool repeats_below(const struct spans *spans, size_t i)
{
    return i > 0 && spans->items[i].below == spans->items[i - 1].below;
}

static bool spans_equal(const struct spans *a, const struct spans *b)
{
    if (a == b)
        return true;
    if (a->count != b->count || a->elements != b->elements)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const struct span *x = &a->items[i];
        const struct span *y = &b->items[i];
        if (x->start != y->start || x->end != y->end)
            return false;
        if (!(repeats_below(a, i) && repeats_below(b, i)) && !spans_equal(x->below, y->below))
            return false;
    }
    return true;
}

/* A node being filled from left to right. */
struct builder {
    struct spans *node; /* NULL until a span comes. */
    size_t capacity;    /* Before the first span, a guess at their number. */
};

static void builder_drop(struct builder *builder)
{
    spans_release(builder->node);
}

static status builder_make_room(struct builder *builder)
{
    if (builder->node && builder->node->count < builder->capacity)
        return OK;
    bool is_new = !builder->node;
    size_t capacity = is_new ? builder->capacity : 2 * builder->capacity;
    struct spans *node = realloc(builder->node, sizeof *node + capacity * sizeof(struct span));
    REQUIRE_MEMORY(node);
    if (is_new)
        *node = (struct spans){.references = 1};
    *builder = (struct builder){node, capacity};
    return OK;
}

static inline status builder_add(struct builder *builder, struct interval interval,
                                 struct spans *below)
{
    struct spans *node = builder->node;
    struct span *last = node ? &node->items[node->count - 1] : NULL;
    if (last && last->end == interval.start && spans_equal(last->below, below)) {
        last->end = interval.end;
    } else {
        TRY(builder_make_room(builder));
        node = builder->node;
        node->items[node->count++] =
            (struct span){interval.start, interval.end, node->blocks, spans_retain(below)};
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
static struct spans *builder_finish(struct builder *builder)
{
    enum { SPARE_SPANS = 4 };
    struct spans *node = TAKE(builder->node);
    if (!node || builder->capacity <= 2 * node->count + SPARE_SPANS)
        return node;
    struct spans *tight = realloc(node, sizeof *node + node->count * sizeof(struct span));
    return tight ? tight : node;
}

static status too_intricate(void)
{
    return FAIL(E_LIMIT, "an irregular selection cannot have more than %" PRIu64 " separate pieces",
                SPANS_MAX);
}

status spans_check_slabs(const struct slab slabs[], unsigned rank)
{
    uint64_t total = 0;
    for (unsigned d = 0; d < rank; d++)
        if (!checked_add(&total, total, slab_joined(slabs[d]).count) || total > SPANS_MAX)
            return too_intricate();
    return OK;
}

static status spans_of_one(struct spans **out, const struct slab slabs[], unsigned rank)
{
    AUTO_SPANS struct spans *below = &element;
    for (unsigned d = rank; d-- > 0;) {
        struct slab slab = slab_joined(slabs[d]);
        CLEANUP(builder_drop) struct builder builder = {.capacity = slab.count};
        for (uint64_t i = 0, start = slab.start; i < slab.count; i++, start += slab.stride)
            TRY(builder_add(&builder, (struct interval){start, start + slab.block}, below));
        spans_release(below);
        below = builder_finish(&builder);
        REQUIRE(below, E_ARGUMENT, "the hyperslab is empty");
    }
    *out = TAKE(below);
    return OK;
}

/* Halving keeps the operands of each merge alike in size, whatever order they came in. */
status spans_of_slabs(struct spans **out, const struct slab slabs[], size_t count, unsigned rank,
                      H5S_seloper_t op)
{
    if (count == 1) {
        TRY(spans_check_slabs(slabs, rank));
        return spans_of_one(out, slabs, rank);
    }
    AUTO_SPANS struct spans *a = NULL;
    AUTO_SPANS struct spans *b = NULL;
    size_t half = count / 2;
    TRY(spans_of_slabs(&a, slabs, half, rank, op));
    TRY(spans_of_slabs(&b, slabs + half * rank, count - half, rank, op));
    return spans_combine(out, a, op, b);
}

/* One operand of a merge, read from left to right. */
struct sweep {
    const struct span *next, *end;
};

/* What lies below `position`, and how far that holds; *until is only ever lowered. */
static inline struct spans *sweep_to(uint64_t *until, struct sweep *sweep, uint64_t position)
{
    if (sweep->next < sweep->end && sweep->next->end <= position)
        sweep->next++;
    if (sweep->next == sweep->end)
        return NULL;
    bool inside = sweep->next->start <= position;
    *until = min_u64(*until, inside ? sweep->next->end : sweep->next->start);
    return inside ? sweep->next->below : NULL;
}

static inline bool is_trivial(const struct spans *a, const struct spans *b)
{
    return !a || !b || a == b;
}

/* Borrowed from the operands. */
static inline struct spans *trivial_result(struct spans *a, H5S_seloper_t op, struct spans *b)
{
    if (!operator_keeps(op, a != NULL, b != NULL))
        return NULL;
    return a ? a : b;
}

/* `made` counts the spans of the whole operation. */
static status merge(struct spans **out, const struct spans *a, H5S_seloper_t op,
                    const struct spans *b, uint64_t *made)
{
    CLEANUP(builder_drop) struct builder builder = {.capacity = a->count + b->count};
    struct sweep sweeps[] = {{a->items, a->items + a->count}, {b->items, b->items + b->count}};
    const struct spans *merged_from[2] = {NULL, NULL};
    AUTO_SPANS struct spans *merged = NULL;
    for (struct interval piece = {0, UINT64_MAX}; piece.start < UINT64_MAX;) {
        struct spans *x = sweep_to(&piece.end, &sweeps[0], piece.start);
        struct spans *y = sweep_to(&piece.end, &sweeps[1], piece.start);
        if (!is_trivial(x, y) && (x != merged_from[0] || y != merged_from[1])) {
            spans_release(TAKE(merged));
            TRY(merge(&merged, x, op, y, made));
            merged_from[0] = x;
            merged_from[1] = y;
        }
        struct spans *below = is_trivial(x, y) ? trivial_result(x, op, y) : merged;
        if (below)
            TRY(builder_add(&builder, piece, below));
        piece = (struct interval){piece.end, UINT64_MAX};
    }
    *made += builder.node ? builder.node->count : 0;
    if (*made > SPANS_MAX)
        return too_intricate();
    *out = builder_finish(&builder);
    return OK;
}

status spans_combine(struct spans **out, struct spans *a, H5S_seloper_t op, struct spans *b)
{
    uint64_t made = 0;
    if (!is_trivial(a, b))
        return merge(out, a, op, b, &made);
    *out = spans_retain(trivial_result(a, op, b));
    return OK;
}

status spans_move_back(struct spans **out, struct spans *spans, const int64_t amounts[])
{
    CLEANUP(builder_drop) struct builder builder = {.capacity = spans->count};
    AUTO_SPANS struct spans *below = &element;
    uint64_t amount = (uint64_t)amounts[0];
    for (size_t i = 0; i < spans->count; i++) {
        const struct span *span = &spans->items[i];
        if (span->below != &element && !repeats_below(spans, i)) {
            spans_release(TAKE(below));
            TRY(spans_move_back(&below, span->below, amounts + 1));
        }
        if (below)
            TRY(builder_add(&builder, (struct interval){span->start - amount, span->end - amount},
                            below));
    }
    *out = builder_finish(&builder);
    return OK;
}

bool spans_as_slabs(struct slab slabs[], const struct spans *spans)
{
    for (; spans != &element; spans = spans->items[0].below) {
        const struct span *items = spans->items;
        uint64_t stride = spans->count > 1 ? items[1].start - items[0].start : 1;
        uint64_t block = items[0].end - items[0].start;
        for (size_t i = 1; i < spans->count; i++)
            if (items[i].start - items[i - 1].start != stride ||
                items[i].end - items[i].start != block ||
                !spans_equal(items[i].below, items[i - 1].below))
                return false;
        *slabs++ = (struct slab){items[0].start, stride, spans->count, block};
    }
    return true;
}

void spans_widen(struct interval bounds[], const struct spans *spans)
{
    if (spans == &element)
        return;
    bounds->start = min_u64(bounds->start, spans->items[0].start);
    bounds->end = max_u64(bounds->end, spans->items[spans->count - 1].end);
    for (size_t i = 0; i < spans->count && spans->items[0].below != &element; i++)
        if (!repeats_below(spans, i))
            spans_widen(bounds + 1, spans->items[i].below);
}

/* The last span whose field at `field_offset`, which rises along the node, is at most `key`; or
 * else the first span. */
static size_t search(const struct spans *spans, size_t field_offset, uint64_t key)
{
    size_t low = 0;
    for (size_t high = spans->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)&spans->items[middle] + field_offset) <= key)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool spans_touch(const struct spans *spans, const struct interval box[])
{
    if (spans == &element)
        return true;
    const struct spans *tried = NULL;
    for (size_t i = search(spans, offsetof(struct span, start), box->start);
         i < spans->count && spans->items[i].start < box->end; i++) {
        if (spans->items[i].end <= box->start || spans->items[i].below == tried)
            continue;
        tried = spans->items[i].below;
        if (spans_touch(tried, box + 1))
            return true;
    }
    return false;
}

void spans_block(uint64_t first[], uint64_t last[], const struct spans *spans, uint64_t index)
{
    while (spans != &element) {
        const struct span *span =
            &spans->items[search(spans, offsetof(struct span, blocks_before), index)];
        *first++ = span->start;
        *last++ = span->end - 1;
        index -= span->blocks_before;
        spans = span->below;
    }
}
