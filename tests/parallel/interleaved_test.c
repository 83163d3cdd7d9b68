/* Ranks write finely interleaved points of one dataset at the same time, and none loses another's:
 * in order and shuffled, with repeats, offsets, conversion and gaps in memory, in calls of any
 * size. Ranks: 1 2 3 */
#include <stdio.h>
#include <stdlib.h>

#include "interleaved.h"
#include "job.h"

enum { AXES = 3, REPEATS = 100, SPOILT = -1 };

static const struct trial {
    hsize_t chunk[AXES]; /* Zeros for none. */
    bool collective, shuffled, converted, compressed;
    size_t call_size; /* The most points in one call, on the last rank. */
} trials[] = {
    {.collective = true},
    {.collective = true, .shuffled = true, .converted = true},
    {.chunk = {4, 32, 64}, .collective = true, .shuffled = true},
    {.chunk = {3, 50, 70}, .collective = true, .converted = true, .compressed = true},
    {.chunk = {1, 1, 2}, .collective = true, .shuffled = true}, /* More chunks than one pass has. */
    {.shuffled = true},
    {.call_size = 5000, .converted = true},
    {.call_size = 100},
    {.chunk = {3, 50, 70}, .call_size = 3000},
    {.chunk = {4, 32, 64}, .shuffled = true, .compressed = true},
};

static const hsize_t shape[AXES] = {PLANES, ROWS, COLUMNS};
static const hssize_t offset[AXES] = {-1, -2, -3};

/* The first cells come twice, and the earlier time with a value that must not last. */
static size_t list_cells(uint64_t cells[], bool shuffled)
{
    size_t count = REPEATS;
    for (uint64_t cell = 0; cell < CELLS; cell++)
        if (is_written(cell) && scrambled(~cell) % (unsigned)job_size == (unsigned)job_rank)
            cells[count++] = cell;
    for (size_t left = count - REPEATS; shuffled && left > 1; left--) {
        uint64_t *last = &cells[REPEATS + left - 1],
                 *other = &cells[REPEATS + scrambled(left) % left];
        uint64_t kept = *last;
        *last = *other;
        *other = kept;
    }
    for (size_t i = 0; i < REPEATS; i++)
        cells[i] = cells[REPEATS + i];
    return count;
}

/* Every other element of the buffer is used. */
static void move(hid_t dataset, const struct trial *trial, const uint64_t cells[], hsize_t count,
                 void *buffer, bool writing)
{
    hsize_t(*points)[AXES] = job_allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        for (uint64_t axis = AXES, rest = cells[i]; axis-- > 0; rest /= shape[axis])
            points[i][axis] = rest % shape[axis] - (hsize_t)offset[axis];
    hid_t in_file = MUST(H5Dget_space(dataset)), list = job_transfer(trial->collective);
    MUST(H5Sselect_elements(in_file, H5S_SELECT_SET, count, points[0]));
    MUST(H5Soffset_simple(in_file, offset));
    hid_t memory = MUST(H5Screate_simple(1, (hsize_t[]){2 * count}, NULL));
    MUST(H5Sselect_hyperslab(memory, H5S_SELECT_SET, (hsize_t[]){0}, (hsize_t[]){2}, &count, NULL));
    MUST(writing ? H5Dwrite(dataset, H5T_NATIVE_INT, memory, in_file, list, buffer)
                 : H5Dread(dataset, H5T_NATIVE_INT, memory, in_file, list, buffer));
    MUST(H5Sclose(memory));
    MUST(H5Sclose(in_file));
    MUST(H5Pclose(list));
    free(points);
}

static hid_t create(hid_t file, const struct trial *trial)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%td", trial - trials);
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t space = MUST(H5Screate_simple(AXES, shape, NULL));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_INT, &(int){FILL}));
    if (trial->chunk[0] > 0)
        MUST(H5Pset_chunk(list, AXES, trial->chunk));
    if (trial->compressed)
        MUST(H5Pset_deflate(list, 1));
    hid_t type = trial->converted ? H5T_IEEE_F64BE : H5T_NATIVE_INT;
    hid_t dataset = MUST(H5Dcreate2(file, name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Sclose(space));
    MUST(H5Pclose(list));
    return dataset;
}

static void run(hid_t file, const struct trial *trial)
{
    static uint64_t cells[REPEATS + CELLS];
    static int values[REPEATS + CELLS][2];
    size_t count = list_cells(cells, trial->shuffled);
    hid_t dataset = create(file, trial);
    move(dataset, trial, cells, count, values, false);
    for (size_t i = 0; i < count; i++) {
        EXPECT(values[i][0] == FILL, "an unwritten cell is %d", values[i][0]);
        values[i][0] = i < REPEATS ? SPOILT : (int)cells[i];
        values[i][1] = SPOILT;
    }
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    size_t most = trial->call_size ? trial->call_size << 3 * (job_size - 1 - job_rank) : count;
    for (size_t done = 0; done < count; done += most)
        move(dataset, trial, cells + done, most < count - done ? most : count - done, values[done],
             true);
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    for (size_t i = 0; i < count; i++) {
        cells[i] = (cells[i] + 1) % CELLS;
        values[i][0] = SPOILT;
    }
    move(dataset, trial, cells, count, values, false);
    for (size_t i = 0; i < count; i++)
        EXPECT(values[i][0] == final_value(cells[i]) && values[i][1] == SPOILT,
               "trial %td: cell %d is %d", trial - trials, (int)cells[i], values[i][0]);
    MUST(H5Dclose(dataset));
}

int main(int count, char *arguments[])
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD);
    hid_t file = MUST(H5Fcreate("interleaved.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++)
        run(file, &trials[i]);
    MUST(H5Fclose(file));
    MUST(H5Pclose(access));
    MUST_MPI(MPI_Finalize());
    return EXIT_SUCCESS;
}
