/* Times one workload, from open to close, on whichever HDF5 it is run on.
 *
 *     bench                             lists the workloads
 *     bench default|tuned NAME FILE     prints seconds to write, seconds to read and the file's
 *                                       bytes, once for each repeat
 *     bench verify NAME FILE            reads the file and checks it
 *
 * `tuned` gives stock HDF5 its best settings. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "job.h"
#include "workload.h"

/* The first repeat also pays for loading plugins and starting MPI-IO. */
enum { REPEATS = 3 };

static const struct workload *const tables[] = {field_workloads};

struct run {
    const struct work *work;
    void *state;
    const char *path;
    hid_t access;
    bool tuned;
};

/* Lists the workloads instead if `name` is NULL. */
static const struct workload *find_workload(const char *name)
{
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        for (const struct workload *row = tables[i]; row->name; row++) {
            if (!name)
                puts(row->name);
            else if (strcmp(row->name, name) == 0)
                return row;
        }
    }
    return NULL;
}

static double time_write(const struct run *run)
{
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (run->tuned)
        MUST(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    if (job_rank == 0)
        EXPECT(unlink(run->path) == 0 || errno == ENOENT, "cannot remove %s: %m", run->path);

    double started = job_clock();
    hid_t file = MUST(H5Fcreate(run->path, H5F_ACC_TRUNC, H5P_DEFAULT, run->access));
    run->work->write(run->state, file, creation);
    MUST(H5Fclose(file));
    double seconds = job_clock() - started;
    MUST(H5Pclose(creation));
    return seconds;
}

static double time_read(const struct run *run)
{
    run->work->erase(run->state);
    double started = job_clock();
    hid_t file = MUST(H5Fopen(run->path, H5F_ACC_RDONLY, run->access));
    run->work->read(run->state, file);
    MUST(H5Fclose(file));
    double seconds = job_clock() - started;
    run->work->check(run->state);
    return seconds;
}

static void measure(const struct run *run)
{
    if (run->tuned) {
        MUST(H5Pset_libver_bounds(run->access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
        MUST(H5Pset_coll_metadata_write(run->access, true));
        MUST(H5Pset_all_coll_metadata_ops(run->access, true));
    }
    for (int i = 0; i < REPEATS; i++) {
        double writing = time_write(run);
        double reading = time_read(run);
        if (job_rank == 0)
            printf("%.6f %.6f %.0f\n", writing, reading, job_file_bytes(run->path));
    }
}

int main(int count, char **arguments)
{
    if (count == 1) {
        (void)find_workload(NULL);
        return 0;
    }
    job_start(&count, &arguments);
    bool tuned = strcmp(arguments[1], "tuned") == 0, verify = strcmp(arguments[1], "verify") == 0;
    EXPECT(count == 4 && (tuned || verify || strcmp(arguments[1], "default") == 0),
           "usage: bench [default|tuned|verify NAME FILE]");
    const struct workload *row = find_workload(arguments[2]);
    EXPECT(row, "there is no workload '%s'", arguments[2]);

    struct run run = {row->work, row->work->prepare(row->settings), arguments[3],
                      job_file_access(MPI_COMM_WORLD), tuned};
    if (verify)
        (void)time_read(&run);
    else
        measure(&run);
    MUST(H5Pclose(run.access));
    run.work->release(run.state);
    return MPI_Finalize();
}
