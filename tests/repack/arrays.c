/* Random datasets of one to three dimensions, whole or written in patches. Their chunks are so
 * small that most take several tiles. */
#include "fixture.h"

enum { RANK_MAX = 3, ELEMENTS_MAX = 400000 };

static unsigned state;

static hsize_t below(hsize_t limit)
{
    return (hsize_t)rand_r(&state) % limit;
}

static void write_patch(hid_t dataset, hid_t space, bool whole)
{
    static int values[ELEMENTS_MAX];
    hsize_t dims[RANK_MAX], start[RANK_MAX], count[RANK_MAX];
    int rank = (int)MUST(H5Sget_simple_extent_dims(space, dims, NULL));
    for (int d = 0; d < rank; d++) {
        start[d] = whole ? 0 : below(dims[d]);
        count[d] = whole ? dims[d] : 1 + below(1 + below(dims[d] - start[d]));
    }
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL));
    for (hssize_t i = H5Sget_select_npoints(space); i-- > 0;)
        values[i] = 1 + (int)below(1000000);
    hid_t memory = MUST(H5Screate_simple(rank, count, NULL));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, values));
}

void make_arrays(const char *name, unsigned seed, int count)
{
    static const hsize_t sides[] = {0, ELEMENTS_MAX, 630, 73}, chunk_sides[] = {0, 90, 14, 7};
    state = seed;
    hid_t file = create_file(name);
    for (int i = 0; i < count; i++) {
        int rank = 1 + i % RANK_MAX;
        hsize_t dims[RANK_MAX], chunk[RANK_MAX];
        for (int d = 0; d < rank; d++) {
            dims[d] = sides[rank] - below(sides[rank] / 4);
            chunk[d] = chunk_sides[rank] / 3 + below(chunk_sides[rank]);
        }
        hid_t space = MUST(H5Screate_simple(rank, dims, NULL)), creation = chunked(rank, chunk);
        if (below(5) == 0)
            MUST(H5Pset_layout(creation, H5D_CONTIGUOUS));
        if (below(2))
            MUST(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){-i}));
        char path[16];
        (void)snprintf(path, sizeof path, "%d", i);
        hid_t dataset = add_dataset(file, path, H5T_NATIVE_INT, space, creation, NULL);
        bool whole = below(3) == 0;
        for (hsize_t patches = whole ? 1 : below(8); patches > 0; patches--)
            write_patch(dataset, space, whole);
    }
    MUST(H5Fclose(file));
}

struct array {
    hid_t dataset;
    int rank;
    bool has_chunks;
    hsize_t count, dims[RANK_MAX], chunk[RANK_MAX];
    int values[ELEMENTS_MAX];
    bool marked[ELEMENTS_MAX]; /* By the position of a chunk's first element. */
};

static void load(struct array *out, hid_t file, const char *path)
{
    out->dataset = MUST(H5Dopen2(file, path, H5P_DEFAULT));
    hid_t space = MUST(H5Dget_space(out->dataset)),
          creation = MUST(H5Dget_create_plist(out->dataset));
    out->rank = (int)MUST(H5Sget_simple_extent_dims(space, out->dims, NULL));
    out->count = (hsize_t)H5Sget_simple_extent_npoints(space);
    out->has_chunks = H5Pget_layout(creation) == H5D_CHUNKED;
    memcpy(out->chunk, out->dims, sizeof out->chunk);
    if (out->has_chunks)
        MUST(H5Pget_chunk(creation, RANK_MAX, out->chunk));
    MUST(H5Dread(out->dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, out->values));
    memset(out->marked, 0, sizeof out->marked);
}

static hsize_t chunk_of(const struct array *array, hsize_t position)
{
    hsize_t first = 0, stride = 1;
    for (int d = array->rank; d-- > 0; stride *= array->dims[d]) {
        hsize_t coordinate = position / stride % array->dims[d];
        first += (coordinate - coordinate % array->chunk[d]) * stride;
    }
    return first;
}

/* The copy has the same values, and stores just the chunks that overlap the original's. Written
 * values are positive, and fill values are not. */
void check_arrays(const char *original, const char *copy)
{
    static struct array old, new;
    hid_t old_file = open_file(original), new_file = open_file(copy);
    char path[16] = "0";
    for (int i = 1; i == 1 || H5Lexists(old_file, path, H5P_DEFAULT) > 0; i++) {
        printf("dataset %s\n", path);
        load(&old, old_file, path);
        load(&new, new_file, path);
        EXPECT(old.count == new.count &&memcmp(old.values, new.values, old.count * sizeof(int)) ==
               0);
        for (hsize_t at = 0; at < old.count; at++)
            if (old.values[at] > 0)
                old.marked[chunk_of(&old, at)] = true;
        hsize_t wanted = 0, stored = H5Dget_storage_size(new.dataset) > 0;
        for (hsize_t at = 0; at < old.count; at++)
            if (old.marked[chunk_of(&old, at)] && !new.marked[chunk_of(&new, at)])
                wanted += new.marked[chunk_of(&new, at)] = true;
        if (new.has_chunks)
            MUST(H5Dget_num_chunks(new.dataset, MUST(H5Dget_space(new.dataset)), &stored));
        EXPECT(stored == wanted);
        (void)snprintf(path, sizeof path, "%d", i);
    }
}
