/* One long array of doubles, shared out in several ways and stored as several types. */
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "workload.h"

enum {
    BLOCK = 16,
    FEW_BLOCKS = 16,
    CHUNK = 1 << 16,
    MEMBERS = 3,
    MILLION = 1000000,
    SPARSENESS = 100
};

struct settings {
    hsize_t count; /* Of elements, or of blocks. */
    /* Points are listed in ascending order, or shuffled. A union of blocks is built by merging
     * halves, or by adding one at a time, which takes stock quadratic time. */
    enum { SLABS, POINTS, SHUFFLED_POINTS, MERGED_BLOCKS, ADDED_BLOCKS } share;
    enum { SMOOTH, NOISE, SPARSE } values;
    enum { DOUBLES, FLOATS, INTEGERS, FLOAT_RECORDS } stored;
    bool compressed;
};

struct state {
    const struct settings *settings;
    hsize_t total, count, width; /* `width` doubles make an element. */
    hsize_t first;               /* Of this rank's slab. */
    hsize_t *places;             /* Of this rank's elements; NULL for a slab. */
    double *values;
};

/* Floats hold all but the noise exactly. Integers are held as the bits of tiny doubles. */
static double value_at(const struct state *state, hsize_t index)
{
    uint64_t place = state->first * state->width + index;
    if (state->places)
        place = state->places[index / state->width] * state->width + index % state->width;
    uint64_t random = scramble(place);
    if (state->settings->values == NOISE)
        return (double)(random >> 11) * 0x1p-53;
    if (state->settings->values == SPARSE)
        return random % SPARSENESS == 0 ? (double)(random >> 44) : 0;
    union {
        uint64_t integer;
        double bits;
    } smooth = {(place >> 3) % MILLION + random % 4};
    return state->settings->stored == INTEGERS ? smooth.bits : (double)smooth.integer;
}

static void shuffle(hsize_t places[], hsize_t count)
{
    for (hsize_t i = count; i > 1; i--) {
        hsize_t other = scramble(i) % i, last = places[i - 1];
        places[i - 1] = places[other];
        places[other] = last;
    }
}

static bool in_blocks(const struct settings *settings)
{
    return settings->share == MERGED_BLOCKS || settings->share == ADDED_BLOCKS;
}

static void scatter(struct state *state)
{
    hsize_t unit = in_blocks(state->settings) ? BLOCK : 1;
    state->total *= unit;
    state->places = job_allocate(state->total, sizeof *state->places);
    for (hsize_t place = 0; place < state->total; place++)
        if (scramble(place / unit) % (hsize_t)job_size == (hsize_t)job_rank)
            state->places[state->count++] = place;
    if (state->settings->share == SHUFFLED_POINTS)
        shuffle(state->places, state->count);
}

static void *prepare(const void *settings)
{
    struct state *state = job_allocate(1, sizeof *state);
    state->settings = settings;
    state->total = scaled(state->settings->count);
    state->width = state->settings->stored == FLOAT_RECORDS ? MEMBERS : 1;
    if (state->settings->share == SLABS) {
        state->first = share_start(state->total, job_rank);
        state->count = share_start(state->total, job_rank + 1) - state->first;
    } else {
        scatter(state);
    }
    state->values = job_allocate(state->count * state->width, sizeof *state->values);
    for (hsize_t i = 0; i < state->count * state->width; i++)
        state->values[i] = value_at(state, i);
    return state;
}

static hid_t element_type(const struct state *state, hid_t number)
{
    if (state->width == 1)
        return MUST(H5Tcopy(number));
    hid_t record = MUST(H5Tcreate(H5T_COMPOUND, MEMBERS * H5Tget_size(number)));
    for (size_t i = 0; i < MEMBERS; i++)
        MUST(H5Tinsert(record, (char[]){(char)('x' + i), 0}, i * H5Tget_size(number), number));
    return record;
}

/* Selects the blocks that these `count` places make up. */
static void add_blocks(hid_t space, const hsize_t places[], hsize_t count)
{
    MUST(H5Sselect_none(space));
    for (hsize_t i = 0; i < count; i += BLOCK)
        MUST(H5Sselect_hyperslab(space, H5S_SELECT_OR, &places[i], NULL, (hsize_t[]){BLOCK}, NULL));
}

static void merge_blocks(hid_t space, const hsize_t places[], hsize_t count)
{
    if (count <= FEW_BLOCKS * BLOCK) {
        add_blocks(space, places, count);
        return;
    }
    hsize_t half = count / BLOCK / 2 * BLOCK;
    hid_t rest = MUST(H5Scopy(space));
    merge_blocks(space, places, half);
    merge_blocks(rest, places + half, count - half);
    MUST(H5Smodify_select(space, H5S_SELECT_OR, rest));
    MUST(H5Sclose(rest));
}

static void select_share(hid_t space, const struct state *state)
{
    if (state->count == 0)
        MUST(H5Sselect_none(space));
    else if (state->settings->share == SLABS)
        MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, &state->first, NULL, &state->count, NULL));
    else if (state->settings->share == MERGED_BLOCKS)
        merge_blocks(space, state->places, state->count);
    else if (state->settings->share == ADDED_BLOCKS)
        add_blocks(space, state->places, state->count);
    else
        MUST(H5Sselect_elements(space, H5S_SELECT_SET, state->count, state->places));
}

/* Closes the dataset. */
static void move(struct state *state, hid_t dataset, hid_t transfer, bool writing)
{
    bool integers = state->settings->stored == INTEGERS;
    hid_t type = element_type(state, integers ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE);
    hid_t in_memory = MUST(H5Screate_simple(1, &state->count, NULL));
    hid_t in_file = MUST(H5Dget_space(dataset));
    select_share(in_file, state);
    MUST(writing ? H5Dwrite(dataset, type, in_memory, in_file, transfer, state->values)
                 : H5Dread(dataset, type, in_memory, in_file, transfer, state->values));
    MUST(H5Sclose(in_file));
    MUST(H5Sclose(in_memory));
    MUST(H5Tclose(type));
    MUST(H5Dclose(dataset));
}

static void write_array(void *untyped, const struct setup *setup)
{
    struct state *state = untyped;
    const hid_t numbers[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT, H5T_NATIVE_INT64,
                             H5T_NATIVE_FLOAT};
    if (state->settings->compressed) {
        set_chunk(setup->creation, 1, (hsize_t[]){CHUNK}, &state->total);
        add_filters(setup->creation, DEFLATE, 4);
    }
    hid_t type = element_type(state, numbers[state->settings->stored]);
    hid_t space = MUST(H5Screate_simple(1, &state->total, NULL));
    hid_t dataset = MUST(
        H5Dcreate2(setup->file, DATASET, type, space, H5P_DEFAULT, setup->creation, H5P_DEFAULT));
    MUST(H5Sclose(space));
    MUST(H5Tclose(type));
    move(state, dataset, setup->transfer, true);
}

static void erase(void *untyped)
{
    struct state *state = untyped;
    memset(state->values, -1, state->count * state->width * sizeof *state->values);
}

static void read_array(void *state, const struct setup *setup)
{
    move(state, MUST(H5Dopen2(setup->file, DATASET, H5P_DEFAULT)), setup->transfer, false);
}

static void check(const void *untyped)
{
    const struct state *state = untyped;
    for (hsize_t i = 0; i < state->count * state->width; i++)
        EXPECT(state->values[i] == value_at(state, i), "value %llu of this rank is %g, not %g",
               (unsigned long long)i, state->values[i], value_at(state, i));
}

static void release(void *untyped)
{
    struct state *state = untyped;
    free(state->places);
    free(state->values);
    free(state);
}

static struct plain describe(const void *untyped)
{
    const struct state *state = untyped;
    EXPECT(!state->places && state->settings->stored == DOUBLES, "only a slab of doubles is plain");
    return (struct plain){.axes = 1,
                          .shape = {state->total},
                          .start = {state->first},
                          .count = {state->count},
                          .held = {state->count},
                          .variables = 1,
                          .compressed = state->settings->compressed,
                          .values = state->values};
}

static const struct work work = {prepare, write_array, erase, read_array, check, release, describe};

const struct workload array_workloads[] = {
    ROW("slab", COLLECTIVE, .count = 32 << 20),
    ROW("points", COLLECTIVE, .count = 2 * MILLION, .share = POINTS),
    ROW("to-floats", COLLECTIVE, .count = 4 * MILLION, .stored = FLOATS),
    ROW("to-float-records", COLLECTIVE, .count = 4 * MILLION, .stored = FLOAT_RECORDS),
    ROW("hyperslab-union", COLLECTIVE, .count = 100000, .share = MERGED_BLOCKS),
    ROW("hyperslab-loop", COLLECTIVE, .count = 20000, .share = ADDED_BLOCKS),
    ROW("points-shuffled", COLLECTIVE, .count = MILLION / 10, .share = SHUFFLED_POINTS),
    ROW("deflate-integers", COLLECTIVE, .count = 8 * MILLION, .stored = INTEGERS,
        .compressed = true),
    ROW("deflate-sparse", COLLECTIVE, .count = 8 * MILLION, .values = SPARSE, .compressed = true),
    ROW("deflate-noise", COLLECTIVE, .count = 8 * MILLION, .values = NOISE, .compressed = true),
    ROW("one-element", COLLECTIVE, .count = 1),
    ROW("points-independent", INDEPENDENT, .count = MILLION / 10, .share = SHUFFLED_POINTS),
    ROW("points-serial", SERIAL, .count = MILLION / 10, .share = SHUFFLED_POINTS),
    ROW("to-floats-serial", SERIAL, .count = 4 * MILLION, .stored = FLOATS),
    {0},
};
