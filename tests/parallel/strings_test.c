/* Strings that are overwritten again and again must not make the file grow, and the unwritten ones
 * of a dataset with a fill value must outlast stock's writing their neighbours. Ranks: 1 3 */
#include <stdio.h>
#include <stdlib.h>

#include "job.h"
#include "strings_written.h"

enum { GROWTH_ALLOWED = 3 };

static hid_t create(hid_t file, int layout, hid_t type, hsize_t count, const char *name)
{
    const char *fill = FILL_TEXT;
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t space = MUST(H5Screate_simple(1, &count, NULL));
    MUST(H5Pset_fill_value(creation, type, &fill));
    if (layout == COMPACT)
        MUST(H5Pset_layout(creation, H5D_COMPACT));
    if (layout == CHUNKED || layout == COMPRESSED)
        MUST(H5Pset_chunk(creation, 1, (hsize_t[]){count / 2}));
    if (layout == COMPRESSED)
        MUST(H5Pset_deflate(creation, 1));
    hid_t dataset = MUST(H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Sclose(space) | H5Pclose(creation));
    return dataset;
}

/* The ranks' shares move from round to round. The last element is never written. */
static void write_round(hid_t dataset, hid_t type, int round)
{
    static char texts[STRINGS][TEXT_SIZE];
    const char *pointers[STRINGS];
    hsize_t first = (hsize_t)((job_rank + round) % job_size), count = 0;
    for (hsize_t i = first; i < STRINGS - 1; i += (hsize_t)job_size, count++)
        pointers[count] = text_of(texts[count], (int)i, round);
    hid_t space = MUST(H5Dget_space(dataset)), transfer = job_transfer(true);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, (hsize_t[]){(hsize_t)job_size}, &count,
                             NULL));
    MUST(H5Dwrite(dataset, type, H5S_BLOCK, space, transfer, pointers));
    MUST(H5Pclose(transfer) | H5Sclose(space));
}

static void overwrite(int layout, hid_t access, hid_t type)
{
    const char *path = string_files[layout];
    hid_t file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t sparse = create(file, layout, type, 4, "sparse"), space = MUST(H5Dget_space(sparse));
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){3}));
    MUST(H5Dwrite(sparse, type, H5S_BLOCK, space, H5P_DEFAULT, (const char *[]){"written"}));
    MUST(H5Sclose(space) | H5Dclose(sparse) | H5Dclose(create(file, layout, type, STRINGS, "all")));
    double early = 0;
    for (int round = 0; round < ROUNDS; round++) {
        hid_t dataset = MUST(H5Dopen2(file, "all", H5P_DEFAULT));
        write_round(dataset, type, round);
        MUST(H5Dflush(dataset) | H5Dclose(dataset));
        if (round == 1)
            early = job_file_bytes(path);
        if (round % 5 == 4) {
            MUST(H5Fclose(file));
            file = MUST(H5Fopen(path, H5F_ACC_RDWR, access));
        }
    }
    MUST(H5Fclose(file));
    EXPECT(job_file_bytes(path) < GROWTH_ALLOWED * early, "%s grew from %.0f to %.0f bytes", path,
           early, job_file_bytes(path));
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, H5T_VARIABLE));
    for (int layout = 0; layout < LAYOUTS; layout++)
        overwrite(layout, access, type);
    MUST(H5Tclose(type) | H5Pclose(access));
    return MPI_Finalize();
}
