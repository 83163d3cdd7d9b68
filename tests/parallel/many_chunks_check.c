#include "many_chunks.h"
#include "stock_check.h"

int main(void)
{
    static int values[ROWS][COLUMNS];
    hid_t file = H5Fopen("chunks.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    for (int i = 0; i < DATASETS; i++) {
        hid_t dataset = H5Dopen2(file, dataset_names[i], H5P_DEFAULT);
        DEMAND(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0,
               "cannot read %s", dataset_names[i]);
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                DEMAND(values[row][column] == final_value(i, row, column), "row %d of %s is wrong",
                       row, dataset_names[i]);
    }
    return 0;
}
