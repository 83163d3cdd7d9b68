/* One rank's tiny write makes a chunk while another's large write, which shares it, is under way.
 * Ranks: 2 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "job.h"

enum { ROWS = 2000, COLUMNS = 4, ROUNDS = 12, WARMING = 20, FILL = -1 };

static void write_box(hid_t dataset, const hsize_t start[2], const hsize_t count[2], int *values)
{
    hid_t space = MUST(H5Dget_space(dataset)), memory = MUST(H5Screate_simple(2, count, NULL));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL));
    for (hsize_t i = 0; i < count[0] * count[1]; i++)
        values[i] = job_rank;
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, values));
    MUST(H5Sclose(space));
    MUST(H5Sclose(memory));
}

static void race(hid_t dataset, int round, int *values)
{
    const hsize_t one[] = {1, 1};
    for (int i = 0; i < WARMING && job_rank == 0; i++)
        write_box(dataset, (hsize_t[]){ROWS - 2, 0}, one, values);
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    if (job_rank == 0) {
        (void)nanosleep(&(struct timespec){.tv_nsec = 2000L << round}, NULL);
        write_box(dataset, (hsize_t[]){ROWS - 1, 0}, one, values);
    } else {
        write_box(dataset, (hsize_t[]){0, 1}, (hsize_t[]){ROWS, COLUMNS - 1}, values);
    }
}

int main(int count, char *arguments[])
{
    job_start(&count, &arguments);
    int *values = job_allocate(ROWS, COLUMNS * sizeof *values);
    hid_t access = job_file_access(MPI_COMM_WORLD), list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t file = MUST(H5Fcreate("small.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL));
    MUST(H5Pset_chunk(list, 2, (hsize_t[]){1, COLUMNS}));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_INT, &(int){FILL}));
    /* Writes wait only on one host. */
    for (int round = 0; round < (getenv("TUTTI_RANKS_PER_HOST") ? 1 : ROUNDS); round++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", round);
        hid_t dataset =
            MUST(H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
        race(dataset, round, values);
        MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
        MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            int first = i / COLUMNS < ROWS - 2 ? FILL : 0;
            EXPECT(values[i] == (i % COLUMNS ? 1 : first), "element %d is %d", i, values[i]);
        }
        MUST(H5Dclose(dataset));
    }
    MUST(H5Sclose(space));
    MUST(H5Pclose(list));
    MUST(H5Pclose(access));
    MUST(H5Fclose(file));
    free(values);
    MUST_MPI(MPI_Finalize());
    return EXIT_SUCCESS;
}
