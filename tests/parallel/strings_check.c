#include <string.h>

#include "stock_check.h"
#include "strings_written.h"

static void read_all(char *found[], hid_t dataset, hid_t type, const char *path)
{
    DEMAND(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, found) >= 0, "cannot read %s",
           path);
}

static void check_file(const char *path, hid_t type)
{
    char *found[STRINGS], text[TEXT_SIZE];
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    read_all(found, H5Dopen2(file, "all", H5P_DEFAULT), type, path);
    for (int i = 0; i < STRINGS; i++)
        DEMAND(strcmp(found[i], i < STRINGS - 1 ? text_of(text, i, ROUNDS - 1) : FILL_TEXT) == 0,
               "string %d of %s is \"%s\"", i, path, found[i]);

    hid_t sparse = H5Dopen2(file, "sparse", H5P_DEFAULT), space = H5Dget_space(sparse);
    DEMAND(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){2}) >= 0 &&
               H5Dwrite(sparse, type, H5Screate(H5S_SCALAR), space, H5P_DEFAULT,
                        (const char *[]){"by stock"}) >= 0,
           "cannot write %s", path);
    const char *const wanted[] = {FILL_TEXT, FILL_TEXT, "by stock", "written"};
    read_all(found, sparse, type, path);
    for (int i = 0; i < 4; i++)
        DEMAND(strcmp(found[i], wanted[i]) == 0, "%s has \"%s\" for \"%s\"", path, found[i],
               wanted[i]);
}

int main(void)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    DEMAND(H5Tset_size(type, H5T_VARIABLE) >= 0, "cannot make a string type");
    for (int layout = 0; layout < LAYOUTS; layout++)
        check_file(string_files[layout], type);
    return 0;
}
