/* Times one workload, from open to close, on whichever HDF5 it is run on.
 *
 *     bench                             lists the workloads, each with "serial" or "parallel"
 *     bench default|tuned NAME FILE     prints seconds to write, seconds to read and the file's
 *                                       bytes, once for each repeat
 *     bench verify NAME FILE            reads the file and checks it
 *     bench bare BYTES FILE             the same for plain pwrite and pread of that many bytes
 *
 * `tuned` gives stock HDF5 its best settings. A workload's other files are named FILE.record*. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job.h"
#include "workload.h"

/* The first repeat also pays for loading plugins and starting MPI-IO. */
enum { REPEATS = 3, LONG_SECONDS = 2 };

static const struct workload *const tables[] = {field_workloads, array_workloads, series_workloads,
                                                object_workloads};

struct run {
    const struct work *work;
    void *state;
    struct setup setup;
    bool tuned;
};

/* Lists the workloads instead if `name` is NULL. */
static const struct workload *find_workload(const char *name)
{
    for (size_t i = 0; i < sizeof tables / sizeof(struct workload *); i++) {
        for (const struct workload *row = tables[i]; row->name; row++) {
            if (!name)
                printf("%s %s\n", row->name, row->interface == SERIAL ? "serial" : "parallel");
            else if (strcmp(row->name, name) == 0)
                return row;
        }
    }
    return NULL;
}

/* The bytes of a workload's files, on rank zero, which may also remove them. */
static double visit_files(const char *path, bool removing)
{
    char *pattern;
    glob_t found;
    double bytes = 0;
    EXPECT(asprintf(&pattern, "%s{,.record*}", path) >= 0, "no memory");
    if (job_rank == 0 && glob(pattern, GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            bytes += job_file_bytes(found.gl_pathv[i]);
            EXPECT(!removing || unlink(found.gl_pathv[i]) == 0, "%s: %m", found.gl_pathv[i]);
        }
        globfree(&found);
    }
    free(pattern);
    return bytes;
}

static double time_write(const struct run *run)
{
    struct setup setup = run->setup;
    setup.creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (run->tuned)
        MUST(H5Pset_fill_time(setup.creation, H5D_FILL_TIME_NEVER));
    (void)visit_files(setup.path, true);

    double started = job_clock();
    setup.file = MUST(H5Fcreate(setup.path, H5F_ACC_TRUNC, H5P_DEFAULT, setup.access));
    run->work->write(run->state, &setup);
    MUST(H5Fclose(setup.file));
    double seconds = job_clock() - started;
    MUST(H5Pclose(setup.creation));
    return seconds;
}

static double time_read(const struct run *run)
{
    struct setup setup = run->setup;
    run->work->erase(run->state);
    double started = job_clock();
    setup.file = MUST(H5Fopen(setup.path, H5F_ACC_RDONLY, setup.access));
    run->work->read(run->state, &setup);
    MUST(H5Fclose(setup.file));
    double seconds = job_clock() - started;
    run->work->check(run->state);
    return seconds;
}

static void report(double writing, double reading, const char *path)
{
    if (job_rank == 0)
        printf("%.6f %.6f %.0f\n", writing, reading, visit_files(path, false));
}

static void measure(const struct run *run)
{
    if (run->tuned) {
        MUST(H5Pset_libver_bounds(run->setup.access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
        MUST(H5Pset_coll_metadata_write(run->setup.access, true));
    }
    for (int i = 0; i < REPEATS; i++) {
        double writing = time_write(run);
        report(writing, time_read(run), run->setup.path);
        MUST_MPI(MPI_Bcast(&writing, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD));
        if (writing > LONG_SECONDS)
            return;
    }
}

/* Each rank moves one stretch of the file. */
static double time_bare(const char *path, char *bytes, size_t size, bool writing)
{
    double started = job_clock();
    int file = open(path, writing ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
    EXPECT(file >= 0, "%s: %m", path);
    for (size_t done = 0; done < size;) {
        off_t offset = (off_t)((size_t)job_rank * size + done);
        ssize_t moved = writing ? pwrite(file, bytes + done, size - done, offset)
                                : pread(file, bytes + done, size - done, offset);
        EXPECT(moved > 0, "%s: %m", path);
        done += (size_t)moved;
    }
    EXPECT(close(file) == 0, "%s: %m", path);
    return job_clock() - started;
}

static void measure_bare(const char *path, size_t total)
{
    size_t size = total / (size_t)job_size + 1;
    char *bytes = memset(job_allocate(size, 1), 1, size);
    for (int i = 0; i < REPEATS; i++) {
        (void)visit_files(path, true);
        double writing = time_bare(path, bytes, size, true);
        report(writing, time_bare(path, bytes, size, false), path);
    }
    free(bytes);
}

static void run_workload(const char *mode, const char *name, const char *path)
{
    bool tuned = strcmp(mode, "tuned") == 0, verify = strcmp(mode, "verify") == 0;
    EXPECT(tuned || verify || strcmp(mode, "default") == 0, "there is no mode '%s'", mode);
    const struct workload *row = find_workload(name);
    EXPECT(row, "there is no workload '%s'", name);
    struct run run = {row->work, row->work->prepare(row->settings), {.path = path}, tuned};
    run.setup.access = row->interface == SERIAL ? MUST(H5Pcreate(H5P_FILE_ACCESS))
                                                : job_file_access(MPI_COMM_WORLD);
    run.setup.transfer = job_transfer(row->interface == COLLECTIVE);
    if (verify)
        (void)time_read(&run);
    else
        measure(&run);
    MUST(H5Pclose(run.setup.access));
    MUST(H5Pclose(run.setup.transfer));
    run.work->release(run.state);
}

int main(int count, char **arguments)
{
    if (count == 1) {
        (void)find_workload(NULL);
        return 0;
    }
    job_start(&count, &arguments);
    EXPECT(count == 4, "usage: bench [default|tuned|verify NAME FILE | bare BYTES FILE]");
    if (strcmp(arguments[1], "bare") == 0)
        measure_bare(arguments[3], strtoull(arguments[2], NULL, 10));
    else
        run_workload(arguments[1], arguments[2], arguments[3]);
    return MPI_Finalize();
}
