/* With early allocation, chunks that a shrink took have storage again once the dataset regrows.
 * Ranks: 2 */
#include <stdlib.h>

#include "job.h"

enum { COUNT = 8 };

int main(int count, char *arguments[])
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t file = MUST(H5Fcreate("early.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t space = MUST(H5Screate_simple(1, &(hsize_t){COUNT}, NULL));
    MUST(H5Pset_chunk(list, 1, &(hsize_t){2}));
    MUST(H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY));
    hid_t dataset =
        MUST(H5Dcreate2(file, "early", H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    MUST(H5Dset_extent(dataset, &(hsize_t){2}));
    MUST(H5Dset_extent(dataset, &(hsize_t){COUNT}));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    hsize_t size = H5Dget_storage_size(dataset);
    EXPECT(size == COUNT * sizeof(int), "it has %llu bytes", (unsigned long long)size);
    MUST(H5Dclose(dataset));
    MUST(H5Sclose(space));
    MUST(H5Pclose(list));
    MUST(H5Pclose(access));
    MUST(H5Fclose(file));
    MUST_MPI(MPI_Finalize());
    return EXIT_SUCCESS;
}
