#include "interleaved.h"
#include "stock_check.h"

static herr_t check(hid_t file, const char *name, const H5L_info_t *info, void *count)
{
    (void)info;
    static int values[CELLS];
    hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    DEMAND(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0,
           "cannot read %s", name);
    for (unsigned cell = 0; cell < CELLS; cell++)
        DEMAND(values[cell] == final_value(cell), "cell %u of %s is %d", cell, name, values[cell]);
    ++*(int *)count;
    return H5Dclose(dataset);
}

int main(void)
{
    int count = 0;
    hid_t file = H5Fopen("interleaved.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    DEMAND(H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, check, &count) >= 0 && count > 0,
           "cannot list the datasets");
    return 0;
}
