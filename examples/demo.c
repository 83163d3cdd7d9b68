/* A wave crosses a box, and each step is saved compressed. This is ordinary Parallel HDF5 code.
 *
 *     mpirun -n 4 demo write FILE
 *     mpirun -n 3 demo read FILE
 */
#include <stdio.h>
#include <string.h>

#include "field.h"
#include "job.h"

enum { STEPS = 4, SIDE = 192, CHUNK_SIDE = 64, DEFLATE_LEVEL = 4 };

static const hsize_t shape[] = {SIDE, SIDE, SIDE}, chunk[] = {CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE};
static const char *const step_names[STEPS] = {"step 0", "step 1", "step 2", "step 3"};
static const double mebibyte = 1 << 20;

static void write_steps(const char *path, hid_t access, hid_t collective)
{
    struct field field = field_create(shape, 0);
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(creation, FIELD_AXES, chunk));
    MUST(H5Pset_shuffle(creation));
    MUST(H5Pset_deflate(creation, DEFLATE_LEVEL));

    double started = job_clock(), computing = 0;
    hid_t file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    for (int step = 0; step < STEPS; step++) {
        double paused = job_clock();
        field_compute(&field, step);
        computing += job_clock() - paused;
        field_write(&field, file, step_names[step], creation, collective);
    }
    MUST(H5Fclose(file));
    double seconds = job_clock() - started - computing, bytes = STEPS * field_bytes(&field);

    if (job_rank == 0) {
        double stored = job_file_bytes(path);
        printf("Wrote %d steps of a %d^3 float field on %d ranks, with shuffle and deflate %d\n"
               "  %.0f MiB in %.2f s: %.0f MiB/s\n"
               "  The file takes %.1f MiB: a compression ratio of %.2f\n",
               STEPS, SIDE, job_size, DEFLATE_LEVEL, bytes / mebibyte, seconds,
               bytes / mebibyte / seconds, stored / mebibyte, bytes / stored);
    }
    MUST(H5Pclose(creation));
    field_free(&field);
}

static void read_steps(const char *path, hid_t access, hid_t collective)
{
    struct field field = field_create(shape, 1);
    double started = job_clock(), checking = 0;
    hid_t file = MUST(H5Fopen(path, H5F_ACC_RDONLY, access));
    for (int step = 0; step < STEPS; step++) {
        field_read(&field, file, step_names[step], collective);
        double paused = job_clock();
        field_check(&field, step);
        checking += job_clock() - paused;
    }
    MUST(H5Fclose(file));
    double seconds = job_clock() - started - checking, bytes = STEPS * field_bytes(&field);

    if (job_rank == 0)
        printf("Read them on %d ranks, cut along another axis\n"
               "  %.0f MiB in %.2f s: %.0f MiB/s\n"
               "  Checked: all %.0f values are exact, and no ghost cell was touched\n",
               job_size, bytes / mebibyte, seconds, bytes / mebibyte / seconds,
               bytes / sizeof *field.cells);
    field_free(&field);
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    bool writing = count == 3 && strcmp(arguments[1], "write") == 0;
    bool reading = count == 3 && strcmp(arguments[1], "read") == 0;
    EXPECT(writing || reading, "usage: demo write|read FILE");
    hid_t access = job_file_access(MPI_COMM_WORLD), collective = job_transfer(true);
    (writing ? write_steps : read_steps)(arguments[2], access, collective);
    MUST(H5Pclose(collective));
    MUST(H5Pclose(access));
    return MPI_Finalize();
}
