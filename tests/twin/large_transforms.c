/* A transform over a whole contiguous dataset that is too large to be converted in one piece. */
#include "datatypes.h"

enum { ROWS = 701, COLUMNS = 503 };

int main(void)
{
    static int values[ROWS * COLUMNS];
    static double back[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        values[i] = i % 30011;
    hid_t file = MUST(H5Fcreate("large.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL));
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE)), list = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){-1}));
    MUST(H5Pset_data_transform(list, "2*x+1"));
    hid_t dataset =
        MUST(H5Dcreate2(file, "values", H5T_STD_I64BE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, list, values));
    for (int transformed = 0; transformed < 2; transformed++) {
        MUST(H5Dread(dataset, H5T_NATIVE_DOUBLE, space, space, transformed ? list : H5P_DEFAULT,
                     back));
        printf("%llx\n", fingerprint(0, (const uint8_t *)back, sizeof back));
    }
    MUST(H5Dclose(dataset) | H5Sclose(space) | H5Pclose(creation) | H5Pclose(list));
    MUST(H5Fclose(file));
    return 0;
}
