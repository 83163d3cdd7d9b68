/* Virtual datasets: fixed, unlimited and numbered mappings, each read through seeded selections. */
#include <sys/stat.h>

#include "objects.h"

#define ENDLESS H5S_UNLIMITED

enum { FILL = -7, SELECTIONS = 12 };

/* Each row is a start, a stride, a count and a block. */
static hid_t slab(const hsize_t *dims, const hsize_t *first, const hsize_t *second)
{
    hid_t space = MUST(H5Screate_simple(second ? 2 : 1, dims, DIMS(ENDLESS, ENDLESS)));
    hsize_t fields[4][2];
    for (int i = 0; i < 4; i++) {
        fields[i][0] = first[i];
        fields[i][1] = second ? second[i] : 0;
    }
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, fields[0], fields[1], fields[2], fields[3]));
    return space;
}

static hid_t whole(int rank, const hsize_t dims[])
{
    return MUST(H5Screate_simple(rank, dims, NULL));
}

static herr_t map(hid_t list, hid_t virtual, const char *file, const char *name, hid_t source)
{
    herr_t mapped = H5Pset_virtual(list, virtual, file, name, source);
    MUST(H5Sclose(virtual) | H5Sclose(source));
    return mapped;
}

static hid_t virtual_list(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_INT, &(int){FILL}));
    return list;
}

static void make_virtual(hid_t file, const char *name, const hsize_t dims[2], hid_t list)
{
    hid_t space = MUST(H5Screate_simple(2, dims, DIMS(ENDLESS, ENDLESS)));
    OPENS(H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Sclose(space) | H5Pclose(list));
}

static void make_source(const char *name, hsize_t rows, hsize_t columns, int first)
{
    hid_t file = create_file(name, false);
    make_counting(file, "d", H5T_STD_I32BE, 2, DIMS(rows, columns), DIMS(ENDLESS, ENDLESS),
                  chunked(2, DIMS(2, 2)), first);
    MUST(H5Fclose(file));
}

static hsize_t draw(hsize_t below)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % below;
}

static void add_drawn_slab(hid_t space, const hsize_t dims[2], H5S_seloper_t op)
{
    hsize_t start[2], stride[2], count[2], block[2];
    for (int d = 0; d < 2; d++) {
        start[d] = draw(dims[d]);
        hsize_t divisor = 1 + draw(3);
        block[d] = 1 + draw(dims[d] - start[d]) / divisor;
        stride[d] = block[d] + draw(3);
        count[d] = 1 + draw(1 + (dims[d] - start[d] - block[d]) / stride[d]);
    }
    MUST(H5Sselect_hyperslab(space, op, start, stride, count, block));
}

/* Into the same place in memory, into a packed row, and into every other element of a row. */
static void read_drawn(hid_t dataset, hid_t space, const hsize_t dims[2], int round)
{
    int values[1024] = {0};
    add_drawn_slab(space, dims, H5S_SELECT_SET);
    if (round % 4 == 3)
        add_drawn_slab(space, dims, H5S_SELECT_OR);
    hsize_t count = (hsize_t)H5Sget_select_npoints(space), step = (hsize_t)round % 3;
    hid_t memory = step ? slab(DIMS(1024), DIMS(1, step, count, 1), NULL) : MUST(H5Scopy(space));
    OBSERVE(H5Dread(dataset, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, values));
    print_ints("part", values, (hssize_t)(step ? 2 + count * step : dims[0] * dims[1]));
    MUST(H5Sclose(memory));
}

static void read_every_way(hid_t file, const char *name, hid_t access)
{
    hid_t dataset = MUST(H5Dopen2(file, name, access)), space = MUST(H5Dget_space(dataset));
    hsize_t dims[2];
    MUST(H5Sget_simple_extent_dims(space, dims, NULL));
    printf("%s is %d by %d\n", name, (int)dims[0], (int)dims[1]);
    print_dataset(&(struct tree){0}, dataset);
    for (int round = 0; round < SELECTIONS && dims[0] * dims[1] > 0; round++)
        read_drawn(dataset, space, dims, round);
    MUST(H5Sclose(space) | H5Dclose(dataset));
}

static void print_mappings(hid_t file, const char *name)
{
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT)),
          list = MUST(H5Dget_create_plist(dataset));
    H5D_space_status_t allocated;
    size_t count;
    MUST(H5Pget_virtual_count(list, &count));
    MUST(H5Dget_space_status(dataset, &allocated));
    printf("status %d size %d\n", allocated, (int)H5Dget_storage_size(dataset));
    for (size_t i = 0; i < count; i++) {
        char source[64], path[64];
        hid_t spaces[] = {MUST(H5Pget_virtual_vspace(list, i)),
                          MUST(H5Pget_virtual_srcspace(list, i))};
        MUST(H5Pget_virtual_filename(list, i, source, sizeof source));
        MUST(H5Pget_virtual_dsetname(list, i, path, sizeof path));
        printf("%s %s: %lld of kind %d from kind %d\n", source, path,
               (long long)H5Sget_select_npoints(spaces[0]), H5Sget_select_type(spaces[0]),
               H5Sget_select_type(spaces[1]));
        MUST(H5Sclose(spaces[0]) | H5Sclose(spaces[1]));
    }
    MUST(H5Pclose(list) | H5Dclose(dataset));
}

static void write_through(hid_t file)
{
    hid_t dataset = MUST(H5Dopen2(file, "fixed", H5P_DEFAULT)), memory = whole(1, DIMS(4));
    hid_t mapped = slab(DIMS(8, 8), DIMS(2, 1, 1, 2), DIMS(0, 2, 2, 1));
    hid_t unmapped = slab(DIMS(8, 8), DIMS(0, 1, 1, 2), DIMS(6, 1, 1, 2));
    const int values[] = {901, 902, 903, 904};
    OBSERVE(H5Dwrite(dataset, H5T_NATIVE_INT, memory, mapped, H5P_DEFAULT, values));
    OBSERVE(H5Dwrite(dataset, H5T_NATIVE_INT, memory, unmapped, H5P_DEFAULT, values));
    OBSERVE(H5Dset_extent(dataset, DIMS(7, 8)));
    OBSERVE(H5Dset_extent(dataset, DIMS(9, 8)));
    print_dataset(&(struct tree){0}, dataset);
    MUST(H5Sclose(mapped) | H5Sclose(unmapped) | H5Sclose(memory) | H5Dclose(dataset));
}

static void map_fixed(int step)
{
    const hsize_t *dims = DIMS(8, 8);
    make_source("a.h5", 3, 4, 100);
    make_source("100%.h5", 4, 6, 200);
    hid_t file = create_file("fixed.h5", step == 1), list = virtual_list();
    make_row(file, "row", 10, 300);
    MUST(map(list, slab(dims, DIMS(0, 1, 1, 3), DIMS(0, 1, 1, 4)), "a.h5", "d",
             whole(2, DIMS(3, 4))));
    MUST(map(list, slab(dims, DIMS(3, 2, 2, 1), DIMS(0, 2, 4, 1)), "100%%.h5", "/d",
             slab(DIMS(4, 6), DIMS(0, 1, 1, 4), DIMS(1, 3, 2, 1))));
    MUST(map(list, slab(dims, DIMS(7, 1, 1, 1), DIMS(1, 4, 2, 3)), ".", "row",
             slab(DIMS(10), DIMS(2, 1, 1, 6), NULL)));
    MUST(map(list, slab(dims, DIMS(0, 1, 1, 1), DIMS(6, 1, 1, 2)), "absent.h5", "d",
             whole(1, DIMS(2))));
    MUST(map(list, slab(dims, DIMS(1, 1, 1, 1), DIMS(6, 1, 1, 2)), "a.h5", "absent",
             whole(1, DIMS(2))));
    make_virtual(file, "too small", DIMS(7, 8), MUST(H5Pcopy(list)));
    make_virtual(file, "fixed", dims, list);
    MUST(map(list = virtual_list(), slab(DIMS(4, 9), DIMS(0, 1, 1, 4), DIMS(1, 1, 1, 7)), ".",
             "fixed", slab(dims, DIMS(1, 1, 1, 7), DIMS(0, 2, 4, 1))));
    make_virtual(file, "nested", DIMS(4, 9), list);
    MUST(H5Pset_layout(list = virtual_list(), H5D_VIRTUAL));
    make_virtual(file, "unmapped", DIMS(1, 2), list);
    file = settle(file, step);
    print_mappings(file, "fixed");
    read_every_way(file, "fixed", H5P_DEFAULT);
    read_every_way(file, "nested", H5P_DEFAULT);
    read_every_way(file, "unmapped", H5P_DEFAULT);
    write_through(file);
    OBSERVE(H5Ocopy(file, "fixed", file, "copy", DEFAULTS));
    MUST(H5Fclose(file));
    print_by_stock("-d copy -d nested -d unmapped fixed.h5");
    print_by_stock("a.h5");
}

static void read_in_each_view(hid_t file, const char *name)
{
    hid_t access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    read_every_way(file, name, access);
    MUST(H5Pset_virtual_printf_gap(access, 1));
    read_every_way(file, name, access);
    MUST(H5Pset_virtual_view(access, H5D_VDS_FIRST_MISSING));
    read_every_way(file, name, access);
    MUST(H5Pclose(access));
}

static void map_unlimited(int step)
{
    const hsize_t *dims = DIMS(0, 5), *rows = DIMS(0, 1, 1, ENDLESS), *three = DIMS(0, 1, 1, 3);
    hid_t file = create_file("unlimited.h5", step == 1), list = virtual_list();
    MUST(
        map(list, slab(dims, DIMS(0, 5, ENDLESS, 2), three), "a.h5", "d", slab(dims, rows, three)));
    MUST(map(list, slab(dims, DIMS(2, 5, ENDLESS, 3), DIMS(1, 1, 1, 3)), "b.h5", "d",
             slab(dims, DIMS(1, 3, ENDLESS, 2), three)));
    make_virtual(file, "interleaved", dims, list);
    MUST(map(list = virtual_list(), slab(dims, DIMS(1, 3, ENDLESS, 2), DIMS(0, 1, 1, 2)),
             "part%b.h5", "d", whole(2, DIMS(2, 2))));
    MUST(map(list, slab(dims, DIMS(0, 1, ENDLESS, 1), DIMS(2, 1, 1, 3)), ".", "row%b",
             whole(1, DIMS(3))));
    make_virtual(file, "series", dims, list);
    for (int i = 0; i < 5; i++)
        make_row(file, (char[]){'r', 'o', 'w', (char)('0' + i), 0}, 3, 500 + 10 * i);
    make_source("part0.h5", 2, 2, 600);
    make_source("part1.h5", 2, 2, 610);
    make_source("part3.h5", 2, 2, 630);
    for (hsize_t round = 0; round < 3; round++) {
        make_source("a.h5", 3 * round, 3, 100);
        make_source("b.h5", 3 + round * (7 - 3 * round), 4, 200);
        file = settle(file, step);
        read_in_each_view(file, "interleaved");
    }
    read_in_each_view(file, "series");
    print_mappings(file, "series");
    MUST(H5Fclose(file));
    print_by_stock("-d interleaved -d series unlimited.h5");
}

static herr_t map_alone(hid_t virtual, const char *file, const char *name, hid_t source)
{
    hid_t list = virtual_list();
    herr_t mapped = map(list, virtual, file, name, source);
    MUST(H5Pclose(list));
    return mapped;
}

static void refuse_bad_mappings(void)
{
    const hsize_t *dims = DIMS(4), *endless = DIMS(0, 2, ENDLESS, 2);
    hid_t points = whole(1, dims);
    MUST(H5Sselect_elements(points, H5S_SELECT_SET, 1, DIMS(1)));
    OBSERVE(map_alone(points, "f", "d", whole(1, DIMS(1))));
    OBSERVE(map_alone(whole(1, dims), "f", "d", whole(1, DIMS(3))));
    OBSERVE(map_alone(whole(1, dims), "f%b", "d", whole(1, dims)));
    OBSERVE(map_alone(whole(1, dims), "f%d", "d", whole(1, dims)));
    OBSERVE(map_alone(whole(1, dims), NULL, "d", whole(1, dims)));
    OBSERVE(map_alone(slab(dims, endless, NULL), "f", "d", whole(1, DIMS(2))));
    OBSERVE(map_alone(slab(dims, endless, NULL), "f%b", "d", whole(1, DIMS(3))));
    OBSERVE(map_alone(slab(dims, endless, NULL), "f%b", "d", slab(dims, endless, NULL)));
    OBSERVE(map_alone(whole(1, dims), "f", "d", slab(dims, endless, NULL)));
}

static void select_without_end(void)
{
    for (H5S_seloper_t op = H5S_SELECT_OR; op <= H5S_SELECT_NOTA; op++) {
        hid_t endless = slab(DIMS(9, 9), DIMS(1, 4, ENDLESS, 2), DIMS(2, 3, 2, 2));
        hid_t box = slab(DIMS(9, 9), DIMS(0, 1, 1, 6), DIMS(0, 1, 1, 4));
        OBSERVE(H5Sget_select_hyper_nblocks(endless));
        OBSERVE(H5Sselect_valid(endless));
        OBSERVE(H5Sselect_hyperslab(endless, op, DIMS(0, 0), NULL, DIMS(1, 1), DIMS(6, 4)));
        OBSERVE(H5Sselect_hyperslab(box, op, DIMS(1, 2), DIMS(4, 3), DIMS(ENDLESS, 2), DIMS(2, 2)));
        OBSERVE(H5Sget_select_npoints(endless));
        OBSERVE(H5Sget_select_npoints(box));
        OBSERVE(H5Sselect_hyperslab(box, H5S_SELECT_SET, DIMS(0, 0), NULL, DIMS(ENDLESS, ENDLESS),
                                    NULL));
        MUST(H5Sclose(endless) | H5Sclose(box));
    }
}

static void find_by_prefix(void)
{
    hid_t file = create_file("prefix.h5", false), list = virtual_list();
    hid_t access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    MUST(mkdir("elsewhere", 0700));
    make_source("elsewhere/moved.h5", 1, 2, 800);
    MUST(map(list, whole(2, DIMS(1, 2)), "/no/such/folder/moved.h5", "d", whole(2, DIMS(1, 2))));
    make_virtual(file, "v", DIMS(1, 2), list);
    read_every_way(file, "v", access);
    MUST(H5Pset_virtual_prefix(access, "${ORIGIN}/elsewhere"));
    read_every_way(file, "v", access);
    MUST(setenv("HDF5_VDS_PREFIX", "nowhere:elsewhere", 1));
    read_every_way(file, "v", H5P_DEFAULT);
    MUST(H5Pclose(access) | H5Fclose(file));
}

int main(void)
{
    begin();
    select_without_end();
    refuse_bad_mappings();
    for (int step = 0; step < SETTLINGS; step++) {
        printf("==== step %d\n", step);
        map_fixed(step);
        map_unlimited(step);
    }
    find_by_prefix();
    return 0;
}
