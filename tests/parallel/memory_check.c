/* Has stock add up each of the memory test's fields, a layer of chunks at a time. */
#include <glob.h>

#include "memory_sum.h"
#include "stock_check.h"

enum { LAYER_PLANES = 16 };

static uint64_t sum_of_file(const char *path)
{
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, "field", H5P_DEFAULT), in_file = H5Dget_space(dataset);
    hsize_t shape[H5S_MAX_RANK];
    DEMAND(H5Sget_simple_extent_dims(in_file, shape, NULL) == 3, "cannot open the field in %s",
           path);
    size_t plane = shape[1] * shape[2];
    float *layer = malloc(LAYER_PLANES * plane * sizeof *layer);
    DEMAND(layer, "out of memory");

    uint64_t sum = 0;
    for (hsize_t z = 0; z < shape[0]; z += LAYER_PLANES) {
        hsize_t planes = shape[0] - z < LAYER_PLANES ? shape[0] - z : LAYER_PLANES;
        const hsize_t start[] = {z, 0, 0}, count[] = {planes, shape[1], shape[2]};
        hid_t in_memory = H5Screate_simple(3, count, NULL);
        DEMAND(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL) >= 0 &&
                   H5Dread(dataset, H5T_NATIVE_FLOAT, in_memory, in_file, H5P_DEFAULT, layer) >=
                       0 &&
                   H5Sclose(in_memory) >= 0,
               "cannot read %s", path);
        sum += sum_of_cells(layer, planes * plane, z * plane);
    }
    free(layer);
    DEMAND(H5Sclose(in_file) >= 0 && H5Dclose(dataset) >= 0 && H5Fclose(file) >= 0,
           "cannot close %s", path);
    return sum;
}

int main(void)
{
    uint64_t wanted;
    FILE *sum = fopen("sum", "rb");
    DEMAND(sum && fread(&wanted, sizeof wanted, 1, sum) == 1 && fclose(sum) == 0, "sum: %m");
    glob_t files;
    DEMAND(glob("*.h5", 0, NULL, &files) == 0, "the test left no files");
    for (size_t i = 0; i < files.gl_pathc; i++)
        DEMAND(sum_of_file(files.gl_pathv[i]) == wanted, "%s has wrong values", files.gl_pathv[i]);
    globfree(&files);
    return EXIT_SUCCESS;
}
