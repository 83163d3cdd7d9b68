/* Selections and their walks, against a map with a flag for each element. */
#include "seeded.h"

#include "base/checked.h"
#include "base/memory.h"
#include "space/select.h"

enum { ELEMENTS_MAX = 4096, CASES = 3000 };

struct model {
    struct extent extent;
    uint64_t total, count;
    bool has[ELEMENTS_MAX];
    uint64_t order[ELEMENTS_MAX]; /* The selected elements, as a transfer meets them. */
};

static struct space *make_space(unsigned rank, const uint64_t dims[])
{
    struct extent extent = {.kind = H5S_SIMPLE, .rank = rank};
    memcpy(extent.dims, dims, rank * sizeof *dims);
    memcpy(extent.max_dims, dims, rank * sizeof *dims);
    struct space *space = NULL;
    assert_ok(space_create(&space, &extent));
    return space;
}

static struct space *draw_space(struct model *model)
{
    static const uint64_t sides[] = {60, 16, 8, 5, 4, 3, 3, 2};
    unsigned rank = 1 + (unsigned)draw(draw(4) ? 3 : COUNT_OF(sides));
    uint64_t dims[MAX_RANK];
    for (unsigned d = 0; d < rank; d++)
        dims[d] = 1 + draw(sides[rank - 1]);
    struct space *space = make_space(rank, dims);
    model->extent = *space_extent(space);
    model->total = extent_count(&model->extent);
    memset(model->has, true, model->total);
    return space;
}

static void coordinates_of(uint64_t point[], const struct extent *extent, uint64_t element)
{
    for (unsigned d = extent->rank; d-- > 0; element /= extent->dims[d])
        point[d] = element % extent->dims[d];
}

static bool slabs_have(const struct slab slabs[], const struct extent *extent, uint64_t element)
{
    uint64_t point[MAX_RANK] = {0};
    coordinates_of(point, extent, element);
    for (unsigned d = 0; d < extent->rank; d++) {
        bool found = false;
        for (uint64_t i = 0; i < slabs[d].count; i++)
            found |= point[d] - (slabs[d].start + i * slabs[d].stride) < slabs[d].block;
        if (!found)
            return false;
    }
    return true;
}

static void draw_slabs(struct slab slabs[], const struct extent *extent, bool as_box)
{
    for (unsigned d = 0; d < extent->rank; d++) {
        uint64_t start = draw(2) ? 0 : draw(extent->dims[d]);
        uint64_t room = extent->dims[d] - start;
        uint64_t block = draw(4) == 0 ? room : 1 + draw(draw(2) ? room : min_u64(room, 2));
        uint64_t stride = block + draw(3);
        uint64_t most = as_box ? 1 : 1 + (room - block) / stride;
        slabs[d] = (struct slab){start, stride, draw(2) ? most : 1 + draw(most), block};
    }
}

static void select_hyperslabs(struct space *space, struct model *model)
{
    H5S_seloper_t op = draw(4) ? H5S_SELECT_SET : H5S_SELECT_XOR;
    for (uint64_t left = 1 + draw(7); left > 0; left--) {
        struct slab slabs[MAX_RANK] = {0};
        draw_slabs(slabs, &model->extent, false);
        assert_ok(space_select_hyperslab(space, op, slabs));
        for (uint64_t i = 0; i < model->total; i++) {
            bool a = model->has[i];
            bool b = slabs_have(slabs, &model->extent, i);
            model->has[i] = (bool[]){b, a || b, a && b, a != b, a && !b, !a && b}[op];
        }
        if (op == H5S_SELECT_SET || draw(2))
            op = (H5S_seloper_t)(H5S_SELECT_OR + draw(5));
    }
    model->count = 0;
    for (uint64_t i = 0; i < model->total; i++)
        if (model->has[i])
            model->order[model->count++] = i;
}

static void select_points(struct space *space, struct model *model)
{
    memset(model->has, false, model->total);
    uint64_t element = 0;
    uint64_t count = 1 + draw(40);
    for (model->count = 0; model->count < count; model->count++) {
        uint64_t point[MAX_RANK];
        bool prepends = draw(4) == 0;
        element = (element + draw(draw(4) ? 3 : model->total)) % max_u64(model->total, 1);
        coordinates_of(point, &model->extent, element);
        assert_ok(space_select_points(space, prepends ? H5S_SELECT_PREPEND : H5S_SELECT_APPEND, 1,
                                      point));
        if (prepends)
            memmove(model->order + 1, model->order, model->count * sizeof element);
        model->order[prepends ? 0 : model->count] = element;
        model->has[element] = true;
    }
}

static struct space *draw_selection(struct model *model)
{
    struct space *space = draw_space(model);
    (draw(5) ? select_hyperslabs : select_points)(space, model);
    return space;
}

static void assert_walk(const struct space *space, const struct extent *extent,
                        const uint64_t order[], uint64_t count)
{
    struct run_walk *walk = NULL;
    struct run runs[4];
    uint64_t seen = 0;
    assert_int_equal(space_selected(space), count);
    assert_ok(run_walk_begin(&walk, space, extent));
    for (size_t filled; (filled = run_walk_next(walk, runs, 1 + draw(COUNT_OF(runs)))) > 0;) {
        for (const struct run *run = runs; run < runs + filled; run++) {
            assert_true(run->count > 0 && run->length > 0 && run->step >= run->length);
            assert_true(seen + run->count * run->length <= count);
            for (uint64_t i = 0; i < run->count * run->length; i++)
                assert_int_equal(run->offset + i / run->length * run->step + i % run->length,
                                 order[seen++]);
        }
    }
    assert_int_equal(seen, count);
    run_walk_end(walk);
}

/* Moves the selection one way and offsets it the other, in a larger extent. */
static void assert_walk_elsewhere(const struct space *space, const struct model *model)
{
    static uint64_t order[ELEMENTS_MAX];
    AUTO_SPACE struct space *moved = NULL;
    struct extent larger = model->extent;
    int64_t amounts[MAX_RANK], offset[MAX_RANK];
    for (unsigned d = 0; d < larger.rank; d++) {
        uint64_t shift = draw(2);
        amounts[d] = -(int64_t)draw(3);
        offset[d] = amounts[d] + (int64_t)shift;
        larger.dims[d] += shift + draw(2);
    }
    for (uint64_t i = 0; i < model->count; i++) {
        uint64_t point[MAX_RANK];
        coordinates_of(point, &model->extent, model->order[i]);
        order[i] = 0;
        for (unsigned d = 0; d < larger.rank; d++)
            order[i] = order[i] * larger.dims[d] + point[d] + (uint64_t)(offset[d] - amounts[d]);
    }
    assert_ok(space_copy(&moved, space));
    assert_ok(space_move_back(moved, amounts));
    space_set_offset(moved, offset);
    assert_walk(moved, &larger, order, model->count);
    assert_true(space_same_shape(space, moved));
}

static void assert_bounds(const struct space *space, const struct model *model)
{
    uint64_t first[MAX_RANK], last[MAX_RANK], start[MAX_RANK], count[MAX_RANK];
    uint64_t volume = 1;
    assert_ok(space_bounds(first, last, space));
    bool is_box = space_as_box(start, count, space);
    for (unsigned d = 0; d < model->extent.rank; d++) {
        uint64_t low = UINT64_MAX, high = 0, point[MAX_RANK];
        for (uint64_t i = 0; i < model->count; i++) {
            coordinates_of(point, &model->extent, model->order[i]);
            low = min_u64(low, point[d]);
            high = max_u64(high, point[d]);
        }
        assert_true(first[d] == low && last[d] == high);
        assert_true(!is_box || (start[d] == low && count[d] == high - low + 1));
        volume *= high - low + 1;
    }
    assert_int_equal(is_box, space_points(space) ? model->count == 1 : model->count == volume);
}

static void assert_touches(const struct space *space, const struct model *model)
{
    struct slab box[MAX_RANK] = {0};
    uint64_t first[MAX_RANK], last[MAX_RANK];
    draw_slabs(box, &model->extent, true);
    for (unsigned d = 0; d < model->extent.rank; d++) {
        first[d] = box[d].start;
        last[d] = box[d].start + box[d].block - 1;
    }
    bool expected = false, touches;
    for (uint64_t i = 0; i < model->count; i++)
        expected |= slabs_have(box, &model->extent, model->order[i]);
    assert_ok(space_touches(&touches, space, first, last));
    assert_int_equal(touches, expected);
}

static void assert_round_trip(const struct space *space, const struct model *model)
{
    CLEANUP(buffer_free) struct buffer bytes = {0};
    AUTO_SPACE struct space *decoded = make_space(model->extent.rank, model->extent.dims);
    assert_ok(selection_encode(&bytes, space, (H5F_libver_t)draw(4), H5F_LIBVER_V112));
    struct cursor c = cursor_over(bytes.data, draw(bytes.size));
    assert_fails(selection_decode(decoded, &c), E_CORRUPT, "truncated");
    c = cursor_over(bytes.data, bytes.size);
    assert_ok(selection_decode(decoded, &c));
    assert_int_equal(cursor_left(&c), 0);
    assert_walk(decoded, &model->extent, model->order, model->count);
}

/* Projecting a selection onto itself keeps the elements that the mask has, in order. */
static void assert_projection(const struct space *space, const struct model *model)
{
    static struct model masked;
    masked = *model;
    memset(masked.has, true, masked.total);
    AUTO_SPACE struct space *mask = make_space(model->extent.rank, model->extent.dims);
    AUTO_SPACE struct space *result = NULL;
    (draw(3) ? select_hyperslabs : select_points)(mask, &masked);
    assert_ok(space_settle(mask));
    assert_ok(space_project(&result, space, space, mask));
    masked.count = 0;
    for (uint64_t i = 0; i < model->count; i++)
        if (masked.has[model->order[i]])
            masked.order[masked.count++] = model->order[i];
    assert_walk(result, &model->extent, masked.order, masked.count);
}

static void follows_the_model(void **state)
{
    (void)state;
    static struct model model;
    for (int i = 0; i < CASES; i++) {
        AUTO_SPACE struct space *space = draw_selection(&model);
        assert_walk(space, &model.extent, model.order, model.count);
        assert_int_equal(space_selection_kind(space) == H5S_SEL_NONE, model.count == 0);
        assert_touches(space, &model);
        assert_round_trip(space, &model);
        assert_projection(space, &model);
        if (model.count > 0)
            assert_bounds(space, &model);
        if (model.count > 0 && space_selection_kind(space) != H5S_SEL_ALL)
            assert_walk_elsewhere(space, &model);
    }
}

static void assert_one_run(const struct space *space, struct run expected)
{
    struct run_walk *walk = NULL;
    struct run runs[2];
    assert_ok(run_walk_begin(&walk, space, space_extent(space)));
    assert_int_equal(run_walk_next(walk, runs, 2), 1);
    assert_memory_equal(runs, &expected, sizeof expected);
    run_walk_end(walk);
}

static void huge_regular_hyperslabs_stay_regular(void **state)
{
    (void)state;
    AUTO_SPACE struct space *space = make_space(3, (uint64_t[]){GIB, GIB, 4});
    assert_one_run(space, (struct run){0, 4 * GIB * GIB, 1, 4 * GIB * GIB});
    const struct slab slabs[] = {{0, 1, GIB, 1}, {1, 2, GIB / 2, 1}, {0, 2, 2, 2}};
    assert_ok(space_select_hyperslab(space, H5S_SELECT_SET, slabs));
    assert_one_run(space, (struct run){4, 4, GIB * GIB / 2, 8});
    const struct slab window[] = {{0, 1, 1, 1}, {2, 1, 1, GIB}, {1, 1, 1, 1}};
    assert_fails(space_select_hyperslab(space, H5S_SELECT_OR, window), E_LIMIT, "separate pieces");
    assert_ok(space_select_hyperslab(space, H5S_SELECT_AND, window));
    assert_one_run(space, (struct run){13, 1, GIB / 2 - 1, 8});
}

static void a_shuffled_tiling_becomes_one_box(void **state)
{
    (void)state;
    enum { ROWS = 250, COLUMNS = 400, TILES = ROWS * COLUMNS, COPRIME = 61803 };
    AUTO_SPACE struct space *space = make_space(2, (uint64_t[]){2 * ROWS, 3 * COLUMNS + 1});
    space_select_none(space);
    for (uint64_t i = 0; i < TILES; i++) {
        uint64_t tile = i * COPRIME % TILES;
        const struct slab slabs[] = {{tile / COLUMNS * 2, 1, 2, 1}, {tile % COLUMNS * 3, 1, 1, 3}};
        assert_ok(space_select_hyperslab(space, H5S_SELECT_OR, slabs));
    }
    assert_one_run(space, (struct run){0, 3 * COLUMNS, 2 * ROWS, 3 * COLUMNS + 1});
}

static void overflow_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    AUTO_SPACE struct space *space = make_space(2, (uint64_t[]){10, 10});
    const struct slab wraps[] = {{UINT64_MAX - 2, 1, 5, 1}, {0, 1, 1, 1}};
    const struct slab vast[] = {{0, 1, 4 * GIB, 1}, {0, 1, 1, 4 * GIB}};
    const struct slab endless[] = {{0, 2, UNLIMITED, 1}, {0, 1, 1, UNLIMITED}};
    assert_fails(space_select_hyperslab(space, H5S_SELECT_SET, wraps), E_RANGE, "dimension 0");
    assert_fails(space_select_hyperslab(space, H5S_SELECT_SET, vast), E_LIMIT, "2^63");
    assert_fails(space_select_hyperslab(space, H5S_SELECT_SET, endless), E_ARGUMENT, "UNLIMITED");
    assert_fails(space_select_points(space, H5S_SELECT_SET, SIZE_MAX / 2, &wraps->start), E_LIMIT,
                 "points");
    struct extent extent = {H5S_SIMPLE, 2, {4 * GIB, 2 * GIB}, {UNLIMITED, UNLIMITED}};
    assert_fails(space_set_extent(space, &extent), E_LIMIT, "2^63");
    assert_one_run(space, (struct run){0, 100, 1, 100});

    assert_ok(space_select_points(space, H5S_SELECT_SET, 1, (uint64_t[]){3, UINT64_MAX}));
    space_set_offset(space, (int64_t[]){0, 2});
    assert_fails(space_check_within(space, space_extent(space)), E_RANGE, "out of dimension 1");
    space_set_offset(space, (int64_t[]){7, 0});
    assert_fails(space_check_within(space, space_extent(space)), E_RANGE,
                 "coordinate 10 of dimension 0, whose size is 10");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_model),
        cmocka_unit_test(huge_regular_hyperslabs_stay_regular),
        cmocka_unit_test(a_shuffled_tiling_becomes_one_box),
        cmocka_unit_test(overflow_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
