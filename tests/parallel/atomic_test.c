/* With H5Fset_mpi_atomicity, ranks that write one dataset at once never leave or see a mixture.
 * Ranks: 3 */
#include <stdlib.h>

#include "job.h"

enum { COUNT = 1 << 17, CHUNKS = 8, ROUNDS = 6 };

static void race(hid_t dataset, hid_t transfer, int values[])
{
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++)
            values[i] = round * job_size + job_rank;
        MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, transfer, values));
        MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
        for (int i = 1; i < COUNT; i++)
            EXPECT(values[i] == values[0], "element %d is %d, but the first is %d", i, values[i],
                   values[0]);
    }
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t file = MUST(H5Fcreate("atomic.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){COUNT}, NULL));
    hid_t collective = job_transfer(true);
    int *values = job_allocate(COUNT, sizeof *values);
    MUST(H5Fset_mpi_atomicity(file, true));
    for (int compressed = 0; compressed < 2; compressed++) {
        if (compressed)
            MUST(H5Pset_chunk(creation, 1, (hsize_t[]){COUNT / CHUNKS}) |
                 H5Pset_deflate(creation, 1));
        hid_t dataset = MUST(H5Dcreate2(file, compressed ? "compressed" : "plain", H5T_NATIVE_INT,
                                        space, H5P_DEFAULT, creation, H5P_DEFAULT));
        race(dataset, H5P_DEFAULT, values);
        race(dataset, collective, values);
        MUST(H5Dclose(dataset));
    }
    free(values);
    MUST(H5Pclose(collective) | H5Sclose(space) | H5Pclose(creation));
    MUST(H5Fclose(file) | H5Pclose(access));
    return MPI_Finalize();
}
