/* workload NAME FILE SIZE FIRST COUNT [flush]: runs COUNT rounds of a workload, numbered from
 * FIRST. Round 0 creates the file, with the setting that its name begins with. The file is closed
 * and opened again between rounds, or only flushed. */
#include <string.h>

#include "must.h"
#include "settings.h"

enum { ORDERED = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED };

struct round {
    hid_t file;
    unsigned number, size;
};

static const char *name_of(unsigned series, unsigned number)
{
    static char name[32];
    (void)snprintf(name, sizeof name, "%u.%u", series, number);
    return name;
}

/* They compress to another size in each round. */
static int *values_for(struct round round, size_t count)
{
    int *values = calloc(count, sizeof *values);
    MUST(values ? 0 : -1);
    for (size_t i = 0; i < count; i++)
        values[i] = (int)((i + round.number) * 2654435761U % (50 + round.number * 37 % 100));
    return values;
}

static hid_t open_dataset(struct round round, const char *name, hid_t type, hid_t space, hid_t dcpl)
{
    hid_t dataset = MUST(H5Lexists(round.file, name, H5P_DEFAULT))
                        ? H5Dopen2(round.file, name, H5P_DEFAULT)
                        : H5Dcreate2(round.file, name, type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT);
    MUST(H5Sclose(space));
    return MUST(dataset);
}

static hid_t open_chunked(struct round round, const char *name, const hsize_t dims[2],
                          const hsize_t max_dims[2], const hsize_t chunk[2], bool compressed)
{
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(dcpl, 2, chunk) | (compressed ? H5Pset_deflate(dcpl, 1) : 0));
    hid_t dataset =
        open_dataset(round, name, H5T_STD_I32LE, MUST(H5Screate_simple(2, dims, max_dims)), dcpl);
    MUST(H5Pclose(dcpl));
    return dataset;
}

/* One row at a time, since stock needs much memory for each chunk of a call. */
static void write_rows(struct round round, hid_t dataset, hsize_t first, hsize_t step)
{
    hsize_t dims[2];
    hid_t space = MUST(H5Dget_space(dataset));
    MUST(H5Sget_simple_extent_dims(space, dims, NULL));
    hid_t row = MUST(H5Screate_simple(2, (hsize_t[]){1, dims[1]}, NULL));
    int *values = values_for(round, dims[0] + dims[1]);
    for (hsize_t r = first; r < dims[0]; r += step) {
        MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){r, 0}, NULL,
                                 (hsize_t[]){1, dims[1]}, NULL));
        MUST(H5Dwrite(dataset, H5T_NATIVE_INT, row, space, H5P_DEFAULT, values + r));
    }
    free(values);
    MUST(H5Sclose(row) | H5Sclose(space) | H5Dclose(dataset));
}

/* SIZE links in one group; then each round deletes some and adds a tenth more. */
static void links(struct round round)
{
    hid_t gcpl = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(gcpl, ORDERED));
    for (int ordered = 0; ordered < 2; ordered++) {
        const char *path = ordered ? "ordered" : "plain";
        hid_t group =
            MUST(round.number > 0 ? H5Gopen2(round.file, path, H5P_DEFAULT)
                                  : H5Gcreate2(round.file, path, H5P_DEFAULT,
                                               ordered ? gcpl : H5P_DEFAULT, H5P_DEFAULT));
        for (unsigned i = round.number; round.number > 0 && i < round.size; i += 7)
            MUST(H5Ldelete(group, name_of(0, i), H5P_DEFAULT));
        for (unsigned i = 0; i < round.size / (round.number > 0 ? 10 : 1); i++)
            MUST(H5Lcreate_hard(round.file, "/", group, name_of(round.number, i), H5P_DEFAULT,
                                H5P_DEFAULT));
        MUST(H5Gclose(group));
    }
    MUST(H5Pclose(gcpl));
}

/* SIZE chunks under each index that has many; then each round cuts, grows and overwrites them. */
static void chunks(struct round round)
{
    hsize_t dims[2] = {round.size / 100, 100};
    const hsize_t limits[][2] = {
        {2 * dims[0], 100}, {H5S_UNLIMITED, 100}, {H5S_UNLIMITED, H5S_UNLIMITED}};
    for (unsigned i = 0; i < COUNT_OF(limits); i++) {
        hid_t dataset =
            open_chunked(round, name_of(0, i), dims, limits[i], (hsize_t[]){1, 1}, false);
        if (round.number > 0) {
            MUST(H5Dset_extent(dataset, (hsize_t[]){dims[0] * 9 / 10, 100 - round.number}));
            MUST(H5Dset_extent(dataset, (hsize_t[]){dims[0] + round.number, 100}));
        }
        write_rows(round, dataset, round.number, 1 + 6 * round.number);
    }
}

static void compressed(struct round round)
{
    write_rows(
        round,
        open_chunked(round, "d", (hsize_t[]){round.size, 1000}, NULL, (hsize_t[]){1, 1000}, true),
        0, 1);
}

static void append(struct round round)
{
    hid_t dataset =
        open_chunked(round, "d", (hsize_t[]){0, round.size}, (hsize_t[]){H5S_UNLIMITED, round.size},
                     (hsize_t[]){8, round.size}, false);
    MUST(H5Dset_extent(dataset, (hsize_t[]){round.number + 1, round.size}));
    write_rows(round, dataset, round.number, 1);
}

static void replace(struct round round)
{
    if (round.number > 0)
        MUST(H5Ldelete(round.file, "d", H5P_DEFAULT));
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){round.size, 1000}, NULL));
    write_rows(round, open_dataset(round, "d", H5T_STD_I32LE, space, H5P_DEFAULT), 0, 1);
}

static void attributes(struct round round)
{
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){8}, NULL));
    int *values = values_for(round, 8);
    for (unsigned i = round.number % 3; i<round.size; i += round.number> 0 ? 3 : 1) {
        hid_t attribute =
            MUST(round.number > 0 ? H5Aopen(round.file, name_of(0, i), H5P_DEFAULT)
                                  : H5Acreate2(round.file, name_of(0, i), H5T_STD_I32LE, space,
                                               H5P_DEFAULT, H5P_DEFAULT));
        MUST(H5Awrite(attribute, H5T_NATIVE_INT, values));
        MUST(H5Aclose(attribute));
    }
    free(values);
    MUST(H5Sclose(space));
}

static void strings(struct round round)
{
    hid_t type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, H5T_VARIABLE));
    const char **values = calloc(round.size, sizeof *values);
    MUST(values ? 0 : -1);
    for (unsigned i = 0; i < round.size; i++)
        values[i] = &"a string that is written again and again"[(i + round.number) % 20];
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){round.size}, NULL));
    hid_t dataset = open_dataset(round, "d", type, space, H5P_DEFAULT);
    MUST(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    free(values);
    MUST(H5Dclose(dataset) | H5Tclose(type));
}

static herr_t count_object(hid_t root, const char *name, const H5O_info2_t *info, void *count)
{
    (void)root;
    (void)name;
    *(unsigned *)count += info->type == H5O_TYPE_GROUP;
    return 0;
}

/* Round 0 makes SIZE groups in the root, round 1 opens one of them, and round 2 visits them all. */
static void objects(struct round round)
{
    unsigned count = 0;
    for (unsigned i = 0; round.number == 0 && i < round.size; i++)
        MUST(
            H5Gclose(H5Gcreate2(round.file, name_of(0, i), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    if (round.number == 1)
        MUST(H5Oclose(H5Oopen(round.file, name_of(0, round.size / 2), H5P_DEFAULT)));
    if (round.number == 2)
        MUST(H5Ovisit3(round.file, H5_INDEX_NAME, H5_ITER_INC, count_object, &count,
                       H5O_INFO_BASIC) |
             (count == round.size + 1 ? 0 : -1));
}

static const struct workload {
    const char *name;
    void (*run)(struct round round);
} workloads[] = {{"links", links},     {"chunks", chunks},         {"compressed", compressed},
                 {"append", append},   {"replace", replace},       {"strings", strings},
                 {"objects", objects}, {"attributes", attributes}, {0}};

static hid_t open_file(const char *path, const struct workload *workload, unsigned round)
{
    const struct setting *setting = setting_of(path);
    hid_t fcpl = setting_creation_list(setting), fapl = setting_access_list(setting);
    unsigned mode = workload->run == objects ? H5F_ACC_RDONLY : H5F_ACC_RDWR;
    hid_t file = round > 0 ? H5Fopen(path, mode, fapl) : H5Fcreate(path, H5F_ACC_TRUNC, fcpl, fapl);
    MUST(H5Pclose(fcpl) | H5Pclose(fapl));
    return MUST(file);
}

int main(int argc, char *argv[])
{
    const struct workload *workload = workloads;
    while (argc > 5 && workload->name && strcmp(workload->name, argv[1]) != 0)
        workload++;
    if (argc <= 5 || !workload->name)
        return EXIT_FAILURE;
    struct round round = {H5I_INVALID_HID, (unsigned)strtoul(argv[4], NULL, 10),
                          (unsigned)strtoul(argv[3], NULL, 10)};
    for (unsigned long left = strtoul(argv[5], NULL, 10); left > 0; left--, round.number++) {
        if (round.file == H5I_INVALID_HID)
            round.file = open_file(argv[2], workload, round.number);
        workload->run(round);
        if (argc > 6 && left > 1) {
            MUST(H5Fflush(round.file, H5F_SCOPE_LOCAL));
        } else {
            MUST(H5Fclose(round.file));
            round.file = H5I_INVALID_HID;
        }
    }
    return EXIT_SUCCESS;
}
