/* One rank fails, and strands no other: a barrier follows each failing call, so none can be freed
 * by a later call. Data that was lost is an error on every rank. Ranks: 3 */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "script.h"

enum { CULPRIT = 1, FICKLE_FILTER = 300, EACH = 40000 };

static hid_t file, dataset, space, transfer;
static int values[EACH];

static void barrier(void)
{
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
}

/* Each rank has a third of /d. */
static void begin(const char *script, hsize_t each)
{
    if (script) {
        file = scene_create();
        (void)script_run(file, script);
    }
    dataset = MUST(H5Dopen2(file, "d", H5P_DEFAULT));
    space = MUST(H5Dget_space(dataset));
    transfer = job_transfer(true);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){(hsize_t)job_rank * each}, NULL,
                             &each, NULL));
    for (size_t i = 0; i < EACH; i++)
        values[i] = job_rank + 1;
}

static herr_t write_share(void)
{
    return H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, values);
}

static herr_t read_share(void)
{
    return H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, values);
}

static herr_t close_all(void)
{
    MUST(H5Pclose(transfer) | H5Sclose(space) | H5Dclose(dataset));
    return H5Fclose(file);
}

static hid_t unless_culprit(hid_t good, hid_t bad)
{
    return job_rank == CULPRIT ? bad : good;
}

static void bad_writes(void)
{
    begin("dataset /d deflated i32 3; write-all /d 0 1 3 7", 1);
    hid_t two = MUST(H5Screate_simple(1, (hsize_t[]){2}, NULL));
    MUST_FAIL(
        H5Dwrite(dataset, H5T_NATIVE_INT, unless_culprit(H5S_BLOCK, two), space, transfer, values),
        job_rank == CULPRIT ? "2 in memory and 1 in the file"
                            : "on rank 1: the selections have different numbers of elements");
    barrier();
    MUST_FAIL(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer,
                       job_rank == CULPRIT ? NULL : values),
              "the buffer is NULL");
    barrier();
    const hid_t wrong[][3] = {{H5I_INVALID_HID, H5T_NATIVE_INT, space},
                              {dataset, H5T_C_S1, space},
                              {dataset, H5T_NATIVE_INT, file}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        MUST_FAIL(H5Dwrite(unless_culprit(dataset, wrong[i][0]),
                           unless_culprit(H5T_NATIVE_INT, wrong[i][1]), H5S_BLOCK,
                           unless_culprit(space, wrong[i][2]), transfer, values),
                  job_rank == CULPRIT ? "" : "on rank 1: ");
        barrier();
    }
    expect_view(file, "/d i32(7 7 7)");
    MUST(write_share());
    MUST(H5Sclose(two) | close_all());
    scene_end("/d i32(1 2 3)");
}

/* The others do not depend on a reader, so they get their data. */
static void bad_reads(void)
{
    begin("dataset /d wide i32 120000; write-all /d 0 1 120000 7", EACH);
    int *buffer = job_rank == CULPRIT ? NULL : values;
    herr_t read = H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, buffer);
    barrier();
    EXPECT(buffer ? read == 0 && values[EACH - 1] == 7 : read < 0, "H5Dread gave %d", read);
    MUST(close_all());
    scene_end("/d i32(120000 of 7)");
}

static void bad_among_many(void)
{
    begin("dataset /d chunked i32 3; dataset /e contiguous i32 3; write-all /e 0 1 3 7", 1);
    hid_t datasets[] = {dataset, MUST(H5Dopen2(file, "e", H5P_DEFAULT))};
    hid_t types[] = {H5T_NATIVE_INT, unless_culprit(H5T_NATIVE_INT, H5T_C_S1)};
    hid_t packed[] = {H5S_BLOCK, H5S_BLOCK}, spaces[] = {space, space};
    MUST_FAIL(H5Dwrite_multi(2, datasets, types, packed, spaces, transfer,
                             (const void *[]){values, values}),
              job_rank == CULPRIT ? "" : "on rank 1: ");
    barrier();
    herr_t read =
        H5Dread_multi(2, datasets, types, packed, spaces, transfer, (void *[]){values, values + 1});
    barrier();
    EXPECT(job_rank == CULPRIT ? read < 0 : read == 0 && values[0] == 0 && values[1] == 7,
           "H5Dread_multi gave %d", read);
    MUST(H5Dclose(datasets[1]) | close_all());
    scene_end("/d i32(0 0 0), /e i32(7 7 7)");
}

/* A metadata call that is refused has changed nothing, and concerns no other rank. */
static void bad_edits(void)
{
    file = scene_create();
    EXPECT(script_run(file, "group /g; dataset /d contiguous i32 1; 1: !group /g; 1: !delete /x;"
                            "1: !resize /d 2; 1: !move /d /g; 1: !dataset /x/y chunked i32 1;"
                            "1: !forget /g a; barrier; close") ||
               job_rank != CULPRIT,
           "nothing failed");
    scene_end("/d i32(0), /g group");
}

static void bad_openings(void)
{
    hid_t access = job_file_access(MPI_COMM_WORLD);
    bool culprit = job_rank == CULPRIT;
    MUST_FAIL(H5Fcreate(culprit ? "" : scene_path(), H5F_ACC_TRUNC, H5P_DEFAULT, access), "name");
    barrier();
    MUST_FAIL(H5Fcreate(culprit ? "other" : scene_path(), H5F_ACC_TRUNC, H5P_DEFAULT, access),
              "the ranks of one communicator gave different file names");
    MUST_FAIL(H5Fcreate(scene_path(), H5F_ACC_TRUNC, unless_culprit(H5P_DEFAULT, access), access),
              culprit ? "" : "on rank 1: ");
    barrier();
    MUST_FAIL(H5Fopen(scene_path(), H5F_ACC_RDONLY, access), scene_path());
    (void)script_run(scene_create(), "group /g; close");
    MUST_FAIL(culprit ? H5Fcreate(scene_path(), H5F_ACC_TRUNC, H5P_DEFAULT, access)
                      : H5Fopen(scene_path(), H5F_ACC_RDWR, access),
              "the ranks disagree about whether to read, update or create");
    MUST_FAIL(H5Fopen(scene_path(), culprit ? H5F_ACC_TRUNC : H5F_ACC_RDWR, access),
              culprit ? "" : "on rank 1: ");
    barrier();
    MUST(H5Pclose(access));
    scene_end("/g group");
}

static bool filter_fails;

static size_t fickle(unsigned flags, size_t count, const unsigned settings[], size_t size,
                     size_t *capacity, void **bytes)
{
    (void)flags, (void)count, (void)settings, (void)capacity, (void)bytes;
    return filter_fails ? 0 : size;
}

/* Stock lacks the filter, so /d is deleted in the end. */
static void begin_fickle(hsize_t chunk)
{
    static const H5Z_class2_t class = {H5Z_CLASS_T_VERS, FICKLE_FILTER,   true, true,
                                       "fickle",         .filter = fickle};
    MUST(H5Zregister(&class));
    file = scene_create();
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t shape = MUST(H5Screate_simple(1, (hsize_t[]){3 * EACH}, NULL));
    MUST(H5Pset_chunk(creation, 1, &chunk));
    MUST(H5Pset_filter(creation, FICKLE_FILTER, H5Z_FLAG_MANDATORY, 0, NULL));
    MUST(
        H5Dclose(H5Dcreate2(file, "d", H5T_NATIVE_INT, shape, H5P_DEFAULT, creation, H5P_DEFAULT)));
    MUST(H5Sclose(shape) | H5Pclose(creation));
    (void)script_run(file, "2: group /kept");
    begin(NULL, EACH);
    filter_fails = job_rank == CULPRIT;
}

static void end_fickle(void)
{
    filter_fails = false;
    MUST(H5Ldelete(file, "d", H5P_DEFAULT) | close_all());
    scene_end("/kept group");
}

static void filter_fails_together(void)
{
    begin_fickle(EACH);
    MUST_FAIL(write_share(), job_rank == CULPRIT ? "fickle" : "on rank 1: ");
    barrier();
    filter_fails = false;
    MUST(write_share());
    filter_fails = job_rank == CULPRIT;
    values[0] = 0;
    herr_t read = read_share();
    EXPECT(read < 0 ? strstr(error_text(), "fickle") != NULL
                    : job_rank != CULPRIT && values[0] == job_rank + 1,
           "H5Dread gave %d", read);
    barrier();
    end_fickle();
}

static void filter_fails_alone(void)
{
    begin_fickle(EACH);
    MUST(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_INDEPENDENT));
    EXPECT((write_share() < 0) == filter_fails, "the wrong rank failed");
    barrier();
    MUST_FAIL(H5Fflush(file, H5F_SCOPE_LOCAL), "fickle");
    end_fickle();
}

/* A part of a chunk may be filtered at once or at the flush, but by then every rank has heard. */
static void filter_fails_late(void)
{
    begin_fickle(3 * EACH);
    MUST(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_INDEPENDENT));
    if (job_rank == CULPRIT)
        (void)write_share();
    barrier();
    MUST_FAIL(H5Fflush(file, H5F_SCOPE_LOCAL), "fickle");
    end_fickle();
}

static void filter_is_missing(void)
{
    begin_fickle(EACH);
    MUST(close_all());
    if (job_rank == CULPRIT)
        MUST(H5Zunregister(FICKLE_FILTER));
    hid_t access = job_file_access(MPI_COMM_WORLD);
    file = MUST(H5Fopen(scene_path(), H5F_ACC_RDWR, access));
    MUST(H5Pclose(access));
    begin(NULL, EACH);
    MUST_FAIL(write_share(), "300");
    barrier();
    end_fickle();
}

/* Makes this rank's writes fail beyond the first part of any file, or lifts that. */
static void limit_files(bool limited)
{
    struct rlimit limit;
    EXPECT(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0, "%m");
    limit.rlim_cur = limited ? 16384 : limit.rlim_max;
    EXPECT(setrlimit(RLIMIT_FSIZE, &limit) == 0, "%m");
}

static void storage_fails_in_a_write(void)
{
    begin("dataset /d contiguous i32 120000; write-all /d 0 1 120000 7; flush", EACH);
    limit_files(job_rank == CULPRIT);
    MUST_FAIL(write_share(), job_rank == CULPRIT ? "" : "on rank 1: ");
    barrier();
    limit_files(false);
    MUST(write_share());
    MUST(close_all());
    scene_end("/d i32(40000 of 1 40000 of 2 40000 of 3)");
}

/* The file stays as of its last flush. */
static void storage_fails_in_a_commit(void)
{
    begin("dataset /d contiguous i32 120000; write-all /d 0 1 120000 7; flush; 2: group /g", EACH);
    limit_files(true);
    MUST_FAIL(H5Fflush(file, H5F_SCOPE_LOCAL), "");
    barrier();
    limit_files(false);
    MUST_FAIL(close_all(), "");
    scene_end("/d i32(120000 of 7)");
}

static void *no_memory(size_t size, void *unused)
{
    (void)size, (void)unused;
    return NULL;
}

static void allocation_fails(void)
{
    begin("dataset /d deflated text 3; 0: write /d 0 1 3 word; barrier", 1);
    if (job_rank == CULPRIT)
        MUST(H5Pset_vlen_mem_manager(transfer, no_memory, NULL, NULL, NULL));
    hid_t type = MUST(H5Dget_type(dataset));
    char *text = NULL;
    herr_t read = H5Dread(dataset, type, H5S_BLOCK, space, transfer, &text);
    barrier();
    EXPECT(job_rank == CULPRIT ? read < 0 : read == 0 && strcmp(text, "word") == 0,
           "H5Dread gave %d", read);
    free(text);
    MUST(H5Tclose(type) | close_all());
    scene_end("/d text(word word word)");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(bad_writes),
        SCENE(bad_reads),
        SCENE(bad_edits),
        SCENE(bad_openings),
        SCENE(filter_fails_together),
        SCENE(filter_fails_alone),
        SCENE(filter_fails_late),
        SCENE(filter_is_missing),
        SCENE(storage_fails_in_a_write),
        SCENE(storage_fails_in_a_commit),
        SCENE(allocation_fails),
        SCENE(bad_among_many),
    };
    job_start(&argc, &argv);
    scenes_play(scenes, COUNT_OF(scenes));
    MUST_MPI(MPI_Finalize());
    return 0;
}
