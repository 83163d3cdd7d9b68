/* More chunks between two flushes than a rank on a host of its own keeps in memory. Later writes
 * and reads, together and alone, must still find the newest version of each. Ranks: 3 */
#include <stdlib.h>

#include "job.h"
#include "many_chunks.h"

static void select_rows(hid_t space, hsize_t first, hsize_t step, hsize_t count)
{
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){first, 0}, (hsize_t[]){step, 1},
                             (hsize_t[]){count, 1}, (hsize_t[]){1, COLUMNS}));
}

/* Writes this rank's share of the rows that are multiples of the pass's step. */
static void write_pass(hid_t dataset, int number, int pass, bool collective)
{
    hsize_t step = (hsize_t)pass_steps[pass], first = step * (hsize_t)job_rank, count = 0;
    int(*values)[COLUMNS] = job_allocate(ROWS, sizeof *values);
    for (hsize_t row = first; row < ROWS; row += step * (hsize_t)job_size, count++)
        for (int column = 0; column < COLUMNS; column++)
            values[count][column] = value_in_pass(number, (int)row, column, pass);
    hid_t space = MUST(H5Dget_space(dataset)), transfer = job_transfer(collective);
    select_rows(space, first, step * (hsize_t)job_size, count);
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, values));
    MUST(H5Pclose(transfer) | H5Sclose(space));
    free(values);
}

static void expect_rows(hid_t dataset, int number, hsize_t step, bool collective)
{
    int(*values)[COLUMNS] = job_allocate(ROWS, sizeof *values);
    hid_t space = MUST(H5Dget_space(dataset)), transfer = job_transfer(collective);
    select_rows(space, 0, step, ROWS / step);
    MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, values));
    for (hsize_t i = 0; i < ROWS / step; i++)
        for (int column = 0; column < COLUMNS; column++)
            EXPECT(values[i][column] == final_value(number, (int)(i * step), column),
                   "row %d of dataset %d is wrong", (int)(i * step), number);
    MUST(H5Pclose(transfer) | H5Sclose(space));
    free(values);
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), datasets[DATASETS];
    hid_t file = MUST(H5Fcreate("chunks.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL));
    MUST(H5Pset_chunk(creation, 2, (hsize_t[]){2, COLUMNS / 2}));
    for (int i = 0; i < DATASETS; i++) {
        datasets[i] = MUST(H5Dcreate2(file, dataset_names[i], H5T_NATIVE_INT, space, H5P_DEFAULT,
                                      creation, H5P_DEFAULT));
        if (i == 0)
            MUST(H5Pset_fletcher32(creation));
    }
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < DATASETS; i++)
            write_pass(datasets[i], i, pass, pass < PASSES - 1);
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = 0; i < DATASETS; i++) {
        expect_rows(datasets[i], i, 199, false);
        expect_rows(datasets[i], i, 1, true);
        hsize_t chunks;
        MUST(H5Dget_num_chunks(datasets[i], H5S_ALL, &chunks));
        EXPECT(chunks == ROWS, "dataset %d has %d chunks", i, (int)chunks);
        MUST(H5Dclose(datasets[i]));
    }
    MUST(H5Sclose(space) | H5Pclose(creation) | H5Fclose(file) | H5Pclose(access));
    return MPI_Finalize();
}
