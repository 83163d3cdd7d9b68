/* The two access lists of H5Ropen_object: one opens the file, and the other the dataset. */
#include <sys/stat.h>

#include "../../twin/objects.h"

/* Stores in `holder` a reference to a dataset with external storage, in a family of files. */
static void make_referent(hid_t holder, hid_t family, hid_t access)
{
    hid_t file = MUST(H5Fcreate("family%d.h5", H5F_ACC_TRUNC, H5P_DEFAULT, family));
    hid_t space = MUST(H5Screate(H5S_SCALAR)), list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_external(list, "value.raw", 0, sizeof(int)));
    hid_t dataset = MUST(H5Dcreate2(file, "d", H5T_NATIVE_INT, space, H5P_DEFAULT, list, access));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &(int){7}));

    H5R_ref_t reference;
    hid_t attribute = MUST(H5Acreate2(holder, "a", H5T_STD_REF, space, DEFAULTS));
    MUST(H5Rcreate_object(file, "d", H5P_DEFAULT, &reference));
    MUST(H5Awrite(attribute, H5T_STD_REF, &reference));
    MUST(H5Rdestroy(&reference) | H5Aclose(attribute) | H5Dclose(dataset));
    MUST(H5Pclose(list) | H5Sclose(space) | H5Fclose(file));
}

int main(void)
{
    begin();
    MUST(mkdir("inner", 0700));
    hid_t holder = create_file("holder.h5", false);
    hid_t family = MUST(H5Pcreate(H5P_FILE_ACCESS)), access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    MUST(H5Pset_fapl_family(family, 1 << 20, H5P_DEFAULT) | H5Pset_efile_prefix(access, "inner"));
    make_referent(holder, family, access);

    H5R_ref_t reference;
    int value = 0;
    hid_t attribute = MUST(H5Aopen(holder, "a", H5P_DEFAULT));
    MUST(H5Aread(attribute, H5T_STD_REF, &reference));
    OPENS(H5Ropen_object(&reference, H5P_DEFAULT, access));
    hid_t dataset = MUST(H5Ropen_object(&reference, family, access));
    OBSERVE(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
    OBSERVE(value);
    MUST(H5Dclose(dataset) | H5Rdestroy(&reference) | H5Aclose(attribute));
    MUST(H5Pclose(access) | H5Pclose(family) | H5Fclose(holder));
    return 0;
}
