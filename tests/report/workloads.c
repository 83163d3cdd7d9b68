/* workloads NAME: writes out.h5 in a way that is healthy, or that should draw one piece of advice.
 * It calls MPI only under mpirun. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job.h"

enum filter { PLAIN, DEFLATE, SZIP };

static hid_t file, access_list = H5P_DEFAULT, transfer_list = H5P_DEFAULT;

/* With chunk_rows zero, it is contiguous. */
static hid_t create(const char *name, hsize_t rows, hsize_t columns, hsize_t chunk_rows,
                    hsize_t chunk_columns, enum filter filter)
{
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (chunk_rows > 0)
        MUST(H5Pset_chunk(creation, 2, (hsize_t[]){chunk_rows, chunk_columns}));
    if (filter == DEFLATE) {
        MUST(H5Pset_shuffle(creation));
        MUST(H5Pset_deflate(creation, 4));
    }
    if (filter == SZIP)
        MUST(H5Pset_szip(creation, H5_SZIP_NN_OPTION_MASK, 16));
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){rows, columns}, NULL));
    hid_t dataset =
        MUST(H5Dcreate2(file, name, H5T_NATIVE_UINT32, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Sclose(space));
    MUST(H5Pclose(creation));
    return dataset;
}

enum motion { READ, WRITE, WRITE_NOISE };

static void move_rows(hid_t dataset, hsize_t first, hsize_t rows, enum motion motion)
{
    hsize_t dims[2];
    hid_t space = MUST(H5Dget_space(dataset));
    MUST(H5Sget_simple_extent_dims(space, dims, NULL));
    hsize_t count = rows * dims[1];
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL,
                             (hsize_t[]){rows, dims[1]}, NULL));
    uint32_t *values = job_allocate(count + 1, sizeof *values);
    uint64_t state = first + 1;
    for (hsize_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        values[i] = (uint32_t)(motion == WRITE_NOISE ? state >> 32 : i / 8 + (state >> 60));
    }
    if (motion == READ)
        MUST(H5Dread(dataset, H5T_NATIVE_UINT32, H5S_BLOCK, space, transfer_list, values));
    else
        MUST(H5Dwrite(dataset, H5T_NATIVE_UINT32, H5S_BLOCK, space, transfer_list, values));
    free(values);
    MUST(H5Sclose(space));
}

static void move_share(hid_t dataset, hsize_t rows, enum motion motion)
{
    hsize_t share = rows / (hsize_t)job_size;
    move_rows(dataset, share * (hsize_t)job_rank, share, motion);
}

static void write_all(hid_t dataset, hsize_t rows, enum motion motion)
{
    move_share(dataset, rows, motion);
    MUST(H5Dclose(dataset));
}

static void reopen(void)
{
    MUST(H5Fclose(file));
    file = MUST(H5Fopen("out.h5", H5F_ACC_RDONLY, access_list));
}

static void healthy(void)
{
    write_all(create("packed", 3072, 1024, 256, 1024, DEFLATE), 3072, WRITE);
    write_all(create("flat", 768, 1024, 0, 0, PLAIN), 768, WRITE);
    reopen();
    hid_t dataset = MUST(H5Dopen2(file, "packed", H5P_DEFAULT));
    move_share(dataset, 3072, READ);
    MUST(H5Dclose(dataset));
}

static void tiny_chunks(void)
{
    write_all(create("data", 1536, 1024, 4, 16, DEFLATE), 1536, WRITE);
}

/* No dataset stands out. */
static void tiny_steps(void)
{
    char name[32];
    for (int step = 0; step < 40; step++) {
        EXPECT(snprintf(name, sizeof name, "step %d", step) > 0, "no name");
        write_all(create(name, 96, 256, 4, 8, DEFLATE), 96, WRITE);
    }
}

static void huge_chunks(void)
{
    write_all(create("data", 8192, 1024, 8192, 1024, DEFLATE), 8192, WRITE);
}

static void cut_chunks(void)
{
    hid_t dataset = create("data", 3072, 1024, 3072, 64, PLAIN);
    for (int pass = 0; pass < 6; pass++)
        move_share(dataset, 3072, WRITE);
    MUST(H5Dclose(dataset));
}

static void rewrites(void)
{
    hid_t dataset = create("data", 1024, 1024, 1024, 256, DEFLATE);
    for (hsize_t row = 0; row < 1024; row += 64) {
        move_rows(dataset, row, 64, WRITE);
        MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    }
    MUST(H5Dclose(dataset));
}

static void partial_reads(void)
{
    write_all(create("data", 8192, 1024, 8192, 64, DEFLATE), 8192, WRITE);
    reopen();
    hid_t dataset = MUST(H5Dopen2(file, "data", H5P_DEFAULT));
    move_rows(dataset, 5, 1, READ);
    MUST(H5Dclose(dataset));
}

static void useless_filter(void)
{
    write_all(create("data", 3072, 1024, 256, 1024, SZIP), 3072, WRITE_NOISE);
}

static void tiny_transfers(void)
{
    hid_t dataset = create("data", 50000, 4, 0, 0, PLAIN);
    for (hsize_t row = 0; row < 50000; row++)
        move_rows(dataset, row, 1, WRITE);
    MUST(H5Dclose(dataset));
}

static void flushes(void)
{
    hid_t dataset = create("data", 1000, 4, 1, 4, PLAIN);
    for (hsize_t row = 0; row < 1000; row++) {
        move_rows(dataset, row, 1, WRITE);
        MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    }
    MUST(H5Dclose(dataset));
}

static void late_rank(void)
{
    if (job_rank == 1)
        sleep(2);
    write_all(create("data", 96, 16, 0, 0, PLAIN), 96, WRITE);
}

static void heavy_rank(void)
{
    hid_t dataset = create("data", 16384, 1024, 256, 1024, DEFLATE);
    move_rows(dataset, 0, job_rank == job_size - 1 ? 16384 : 0, WRITE);
    MUST(H5Dclose(dataset));
}

/* Far more than a rank keeps a record of. The largest come first and last. */
static void many_datasets(void)
{
    char name[32];
    write_all(create("shared", 3072, 1024, 0, 0, PLAIN), 3072, WRITE);
    transfer_list = H5P_DEFAULT;
    for (int i = 0; i <= 5000; i++) {
        EXPECT(snprintf(name, sizeof name, "rank %d's %d", job_rank, i) > 0, "no name");
        hsize_t rows = i < 5000 ? 1 : 4096;
        hid_t dataset = create(name, rows, 256, 0, 0, PLAIN);
        move_rows(dataset, 0, rows, WRITE);
        MUST(H5Dclose(dataset));
    }
}

/* Each rank writes files of its own. */
static void many_files(void)
{
    char name[32];
    hid_t first = file;
    transfer_list = H5P_DEFAULT;
    for (int i = 0; i < 300; i++) {
        EXPECT(snprintf(name, sizeof name, "part %d.h5", job_rank) > 0, "no name");
        file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
        hid_t dataset = create("data", 1, 256, 0, 0, PLAIN);
        move_rows(dataset, 0, 1, WRITE);
        MUST(H5Dclose(dataset));
        MUST(H5Fclose(file));
        EXPECT(unlink(name) == 0, "cannot remove %s", name);
    }
    file = first;
}

/* Two files are open at once, one has an odd name in it, and a write fails. */
static void two_files(void)
{
    hid_t first = file, one = create("new\nline\033[2J", 256, 256, 0, 0, PLAIN);
    file = MUST(H5Fcreate("other.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access_list));
    hid_t other = create("other", 512, 256, 0, 0, PLAIN);
    for (hsize_t half = 0; half < 2; half++) {
        move_rows(one, half * 128, 128, WRITE);
        move_rows(other, half * 256, 256, WRITE);
    }
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    EXPECT(H5Dwrite(other, H5T_C_S1, H5S_ALL, H5S_ALL, H5P_DEFAULT, "") < 0, "it was written");
    MUST(H5Dclose(one));
    MUST(H5Dclose(other));
    MUST(H5Fclose(file));
    file = first;
}

static void named_late(void)
{
    for (hsize_t rows = 1; rows <= 2; rows++) {
        hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){rows, 256}, NULL));
        hid_t dataset =
            MUST(H5Dcreate_anon(file, H5T_NATIVE_UINT32, space, H5P_DEFAULT, H5P_DEFAULT));
        move_rows(dataset, 0, rows, WRITE);
        MUST(H5Olink(dataset, file, rows == 1 ? "one" : "two", H5P_DEFAULT, H5P_DEFAULT));
        move_rows(dataset, 0, 1, WRITE);
        MUST(H5Dclose(dataset));
        MUST(H5Sclose(space));
    }
}

static void direct_chunks(void)
{
    hid_t dataset = create("data", 512, 256, 256, 256, DEFLATE);
    move_rows(dataset, 0, 256, WRITE);
    size_t size = 1 << 20;
    void *bytes = job_allocate(size, 1);
    uint32_t mask;
    MUST(H5Dread_chunk2(dataset, H5P_DEFAULT, (hsize_t[]){0, 0}, &mask, bytes, &size));
    MUST(H5Dwrite_chunk(dataset, H5P_DEFAULT, mask, (hsize_t[]){256, 0}, size, bytes));
    free(bytes);
    MUST(H5Dclose(dataset));
}

#define WORKLOAD(name) \
    {                  \
#name, name    \
    }

static const struct workload {
    const char *name;
    void (*run)(void);
} workloads[] = {
    WORKLOAD(healthy),       WORKLOAD(tiny_chunks),    WORKLOAD(tiny_steps),
    WORKLOAD(huge_chunks),   WORKLOAD(cut_chunks),     WORKLOAD(rewrites),
    WORKLOAD(partial_reads), WORKLOAD(useless_filter), WORKLOAD(tiny_transfers),
    WORKLOAD(flushes),       WORKLOAD(late_rank),      WORKLOAD(heavy_rank),
    WORKLOAD(many_datasets), WORKLOAD(many_files),     WORKLOAD(two_files),
    WORKLOAD(direct_chunks), WORKLOAD(named_late),     {NULL, NULL},
};

int main(int count, char **arguments)
{
    bool parallel = getenv("OMPI_COMM_WORLD_RANK") || getenv("PMI_RANK") || getenv("PMIX_RANK");
    const struct workload *workload = workloads;
    while (workload->name && (count < 2 || strcmp(workload->name, arguments[1]) != 0))
        workload++;
    if (!workload->name)
        return 2;
    job_size = 1;
    if (parallel) {
        job_start(&count, &arguments);
        access_list = job_file_access(MPI_COMM_WORLD);
        transfer_list = job_transfer(true);
    }
    file = MUST(H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access_list));
    workload->run();
    MUST(H5Fclose(file));
    if (parallel)
        MUST_MPI(MPI_Finalize());
    return 0;
}
