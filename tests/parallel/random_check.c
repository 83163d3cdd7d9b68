/* Compares what stock reads from each of the random test's files with the test's copy in memory. */
#include <glob.h>
#include <stdint.h>
#include <string.h>

#include "random_record.h"
#include "stock_check.h"

static void check_dataset(hid_t file, const char *path, const struct record *record, FILE *expected)
{
    hid_t dataset = H5Dopen2(file, record->name, H5P_DEFAULT);
    DEMAND(dataset >= 0, "%s: cannot open %s", path, record->name);
    hid_t space = H5Dget_space(dataset);
    hsize_t shape[H5S_MAX_RANK];
    DEMAND(H5Sget_simple_extent_dims(space, shape, NULL) == (int)record->axes &&
               memcmp(shape, record->shape, record->axes * sizeof *shape) == 0,
           "%s: %s has the wrong shape", path, record->name);

    size_t count = (size_t)H5Sget_simple_extent_npoints(space);
    double *found = calloc(count + 1, sizeof *found);
    DEMAND(found && H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, found) >= 0,
           "%s: cannot read %s", path, record->name);
    for (size_t cell = 0; cell < count; cell++) {
        int32_t wanted;
        DEMAND(fread(&wanted, sizeof wanted, 1, expected) == 1, "%s: too few values", path);
        DEMAND(found[cell] == wanted, "%s: cell %zu of %s is %.17g, not %d", path, cell,
               record->name, found[cell], wanted);
    }
    free(found);
    DEMAND(H5Sclose(space) >= 0 && H5Dclose(dataset) >= 0, "%s: cannot close a dataset", path);
}

static void check_file(const char *path)
{
    char *expected_path;
    DEMAND(asprintf(&expected_path, "%s.expected", path) >= 0, "out of memory");
    FILE *expected = fopen(expected_path, "rb");
    DEMAND(expected, "%s: %m", expected_path);
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    DEMAND(file >= 0, "cannot open %s", path);

    hsize_t datasets = 0;
    for (struct record record; fread(&record, sizeof record, 1, expected) == 1; datasets++)
        check_dataset(file, path, &record, expected);
    H5G_info_t root;
    DEMAND(H5Gget_info(file, &root) >= 0 && root.nlinks == datasets && datasets > 0,
           "%s has the wrong number of links", path);
    DEMAND(H5Fclose(file) >= 0 && fclose(expected) == 0, "cannot close %s", path);
    free(expected_path);
}

int main(void)
{
    glob_t files;
    DEMAND(glob("*.h5", 0, NULL, &files) == 0, "the test left no files");
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_file(files.gl_pathv[i]);
    globfree(&files);
    return EXIT_SUCCESS;
}
