/* Arguments that a call refuses although it could make some sense of them. */
#include <stdint.h>

#include "observe.h"

static herr_t visit(void *element, hid_t type, unsigned rank, const hsize_t *point, void *data)
{
    (void)element, (void)type, (void)rank, (void)point, (void)data;
    return 0;
}

static void use_as_memory(hid_t space, hid_t dataset, hid_t sequence)
{
    hvl_t buffer = {0};
    hsize_t size;
    OBSERVE(H5Dfill(NULL, H5T_NATIVE_INT, &buffer, H5T_NATIVE_INT, space));
    OBSERVE(H5Diterate(&buffer, H5T_NATIVE_INT, space, visit, NULL));
    OBSERVE(H5Treclaim(sequence, space, H5P_DEFAULT, &buffer));
    OBSERVE(H5Dvlen_reclaim(sequence, space, H5P_DEFAULT, &buffer));
    OBSERVE(H5Dvlen_get_buf_size(dataset, sequence, space, &size));
    MUST(H5Sclose(space));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t file = MUST(H5Fcreate("odd.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t scalar = MUST(H5Screate(H5S_SCALAR)), sequence = MUST(H5Tvlen_create(H5T_NATIVE_INT));
    hid_t dataset =
        MUST(H5Dcreate2(file, "data", sequence, scalar, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    use_as_memory(MUST(H5Screate(H5S_SIMPLE)), dataset, sequence);
    use_as_memory(MUST(H5Screate(H5S_NULL)), dataset, sequence);

    MUST(H5Aclose(MUST(H5Acreate2(file, "a", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT))));
    for (size_t size = 0; size < 2; size++)
        OBSERVE(
            H5Aget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, 0, NULL, size, H5P_DEFAULT));
    OBSERVE(H5Gcreate1(file, "group", (size_t)UINT32_MAX + 1));
    return H5Dclose(dataset) | H5Tclose(sequence) | H5Sclose(scalar) | H5Fclose(file);
}
