/* Times one workload, from open to close, on whichever HDF5 it is run on. trial.h has the output.
 *
 *     bench                             lists the workloads, each with "serial" or "parallel"
 *     bench default|tuned NAME FOLDER   writes and reads in that folder, which it empties
 *     bench verify NAME FOLDER...       reads what each folder holds, and checks it
 *
 * `tuned` gives stock HDF5 its best settings. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "trial.h"
#include "workload.h"

struct run {
    const struct workload *row;
    void *state;
    struct setup setup;
    hid_t write_access;
};

static void write_file(void *context)
{
    const struct run *run = context;
    if (run->row->interface == ONE_WRITER && job_rank > 0)
        return;
    struct setup setup = run->setup;
    setup.access = run->write_access;
    setup.creation = MUST(H5Pcopy(setup.creation));
    setup.file = MUST(H5Fcreate(setup.path, H5F_ACC_TRUNC, H5P_DEFAULT, setup.access));
    run->row->work->write(run->state, &setup);
    MUST(H5Fclose(setup.file));
    MUST(H5Pclose(setup.creation));
}

static void read_file(void *context)
{
    const struct run *run = context;
    struct setup setup = run->setup;
    setup.file = MUST(H5Fopen(setup.path, H5F_ACC_RDONLY, setup.access));
    run->row->work->read(run->state, &setup);
    MUST(H5Fclose(setup.file));
}

static void erase(void *context)
{
    const struct run *run = context;
    run->row->work->erase(run->state);
}

static void check(void *context)
{
    const struct run *run = context;
    run->row->work->check(run->state);
}

static hid_t file_access(bool parallel, bool tuned)
{
    hid_t access = parallel ? job_file_access(MPI_COMM_WORLD) : MUST(H5Pcreate(H5P_FILE_ACCESS));
    if (tuned) {
        MUST(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
        MUST(H5Pset_coll_metadata_write(access, true));
    }
    return access;
}

static struct run run_start(const struct workload *row, bool tuned)
{
    struct run run = {.row = row, .state = row->work->prepare(row->settings)};
    run.setup.access = file_access(row->interface != SERIAL, tuned);
    run.write_access = file_access(row->interface != SERIAL && row->interface != ONE_WRITER, tuned);
    run.setup.transfer = job_transfer(row->interface == COLLECTIVE);
    run.setup.creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (tuned)
        MUST(H5Pset_fill_time(run.setup.creation, H5D_FILL_TIME_NEVER));
    return run;
}

static void run_end(const struct run *run)
{
    MUST(H5Pclose(run->setup.access));
    MUST(H5Pclose(run->write_access));
    MUST(H5Pclose(run->setup.transfer));
    MUST(H5Pclose(run->setup.creation));
    run->row->work->release(run->state);
}

int main(int count, char **arguments)
{
    if (count == 1) {
        workloads_list();
        return 0;
    }
    job_start(&count, &arguments);
    const char *mode = arguments[1];
    bool tuned = strcmp(mode, "tuned") == 0, verify = strcmp(mode, "verify") == 0;
    EXPECT(count >= 4 && (tuned || verify || strcmp(mode, "default") == 0),
           "usage: bench [default|tuned|verify NAME FOLDER...]");

    struct run run = run_start(workload_named(arguments[2]), tuned);
    for (int i = 3; i < count; i++) {
        const struct trial trial = {"", arguments[i], &run, write_file, read_file, erase, check};
        char *path = trial_path(trial.folder);
        run.setup.path = path;
        verify ? trial_read_once(&trial) : trial_repeat(&trial);
        free(path);
    }
    run_end(&run);
    return MPI_Finalize();
}
