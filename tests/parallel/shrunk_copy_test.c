/* A copy of a dataset that has shrunk since the last flush holds nothing that was cut off.
 * Ranks: 2 */
#include <stdlib.h>

#include "job.h"

enum { COUNT = 8, KEPT = 5 };

static void copy_and_regrow(hid_t file, const char *name, const char *copy_name, hid_t list)
{
    int values[COUNT] = {1, 2, 3, 4, 5, 6, 7, 8};
    hid_t space = MUST(H5Screate_simple(1, &(hsize_t){COUNT}, &(hsize_t){H5S_UNLIMITED}));
    hid_t dataset =
        MUST(H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    MUST(H5Dset_extent(dataset, &(hsize_t){KEPT}));
    MUST(H5Ocopy(file, name, file, copy_name, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    hid_t copy = MUST(H5Dopen2(file, copy_name, H5P_DEFAULT));
    MUST(H5Dset_extent(copy, &(hsize_t){COUNT}));
    MUST(H5Dread(copy, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    for (int i = 0; i < COUNT; i++)
        EXPECT(values[i] == (i < KEPT ? i + 1 : 0), "%s has %d at %d", copy_name, values[i], i);
    MUST(H5Dclose(copy));
    MUST(H5Dclose(dataset));
    MUST(H5Sclose(space));
}

int main(int count, char *arguments[])
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t file = MUST(H5Fcreate("copies.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    MUST(H5Pset_chunk(list, 1, &(hsize_t){COUNT / 2}));
    copy_and_regrow(file, "plain", "plain copy", list);
    MUST(H5Pset_deflate(list, 1));
    copy_and_regrow(file, "filtered", "filtered copy", list);
    MUST(H5Pset_chunk_opts(list, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
    copy_and_regrow(file, "edged", "edged copy", list);
    MUST(H5Pclose(list));
    MUST(H5Pclose(access));
    MUST(H5Fclose(file));
    MUST_MPI(MPI_Finalize());
    return EXIT_SUCCESS;
}
