/* H5Dfill, H5Diterate, H5Dgather, H5Dscatter and H5Dvlen_get_buf_size. */
#include "datatypes.h"

enum { ROWS = 4, COLUMNS = 5, CELLS = ROWS * COLUMNS };

static void show(const int *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        printf(" %d", values[i]);
    putchar('\n');
}

static herr_t visit(void *element, hid_t type, unsigned rank, const hsize_t *point, void *stop_at)
{
    printf(" %d@", *(int *)element);
    for (unsigned d = 0; d < rank; d++)
        printf("%llu,", (unsigned long long)point[d]);
    return type == H5T_NATIVE_INT && *(int *)element == abs(*(int *)stop_at) ? *(int *)stop_at : 0;
}

static herr_t consume(const void *values, size_t size, void *context)
{
    (void)context;
    show(values, size / sizeof(int));
    return 0;
}

static herr_t supply(const void **values, size_t *size, void *wanted)
{
    static const int supplies[] = {-1, -2, -3};
    *values = supplies;
    *size = *(size_t *)wanted;
    return 0;
}

static void exercise(hid_t space)
{
    int grid[CELLS], packed[CELLS] = {0};
    for (int i = 0; i < CELLS; i++)
        grid[i] = i;
    OBSERVE(H5Diterate(grid, H5T_NATIVE_INT, space, visit, &(int){99}));
    OBSERVE(H5Diterate(grid, H5T_NATIVE_INT, space, visit, &(int){8}));
    OBSERVE(H5Diterate(grid, H5T_NATIVE_INT, space, visit, &(int){-8}));
    OBSERVE(H5Dgather(space, grid, H5T_NATIVE_INT, 3 * sizeof(int) + 1, packed, consume, NULL));
    OBSERVE(H5Dgather(space, grid, H5T_NATIVE_INT, sizeof(int), packed, NULL, NULL));
    OBSERVE(H5Dgather(space, grid, H5T_NATIVE_INT, 3, packed, consume, NULL));
    OBSERVE(H5Dgather(space, grid, H5T_NATIVE_INT, sizeof packed, packed, NULL, NULL));
    show(packed, CELLS);
    for (size_t size = 0; size <= 3 * sizeof(int); size += 2) {
        OBSERVE(H5Dscatter(supply, &size, H5T_NATIVE_INT, space, grid));
        show(grid, CELLS);
    }
    OBSERVE(H5Dfill(&(double){7.5}, H5T_NATIVE_DOUBLE, grid, H5T_NATIVE_INT, space));
    show(grid, CELLS);
    OBSERVE(H5Dfill(NULL, H5T_NATIVE_INT, grid, H5T_NATIVE_INT, space));
    show(grid, CELLS);
    OBSERVE(H5Dfill("x", H5T_C_S1, grid, H5T_NATIVE_INT, space));
    OBSERVE(H5Dfill(NULL, H5T_NATIVE_INT, NULL, H5T_NATIVE_INT, space));
    OBSERVE(H5Diterate(grid, H5T_NATIVE_INT, space, NULL, NULL));
}

static void variable_length(void)
{
    hid_t text = string_of(H5T_VARIABLE, H5T_STR_NULLTERM);
    hid_t lists = MUST(H5Tvlen_create(text));
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){3}, NULL));
    hvl_t filled[3] = {0};
    MUST(H5Dfill(&(hvl_t){2, (const char *[]){"one", "three"}}, lists, filled, lists, space));
    OBSERVE(filled[0].p != filled[2].p);
    puts(((char **)filled[2].p)[1]);

    hid_t file = MUST(H5Fcreate("sizes.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t dataset =
        MUST(H5Dcreate2(file, "d", lists, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, lists, H5S_ALL, H5S_ALL, H5P_DEFAULT, filled));
    MUST(H5Dvlen_reclaim(lists, space, H5P_DEFAULT, filled));
    hsize_t size;
    MUST(H5Dvlen_get_buf_size(dataset, lists, space, &size));
    OBSERVE(size);
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){1}));
    MUST(H5Dvlen_get_buf_size(dataset, lists, space, &size));
    OBSERVE(size);
    OBSERVE(H5Dvlen_get_buf_size(dataset, lists, space, NULL));
    MUST(H5Dclose(dataset));
    MUST(H5Fclose(file));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL));
    exercise(space);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0, 0}, (hsize_t[]){1, 3},
                             (hsize_t[]){3, 2}, (hsize_t[]){1, 2}));
    exercise(space);
    MUST(H5Soffset_simple(space, (hssize_t[]){1, 0}));
    exercise(space);
    MUST(H5Soffset_simple(space, (hssize_t[]){0, 0}));
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 3, (hsize_t[]){3, 4, 1, 3, 0, 1}));
    exercise(space);
    MUST(H5Sselect_none(space));
    exercise(space);
    exercise(MUST(H5Screate(H5S_SCALAR)));
    OBSERVE(H5Dfill(NULL, H5T_NATIVE_INT, &(int){1}, H5T_NATIVE_INT, H5Screate(H5S_SIMPLE)));
    variable_length();
    return 0;
}
