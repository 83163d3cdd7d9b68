/* One call moves MEMORY_MIB mebibytes on each rank, and the rank's peak resident size must stay
 * within 128 MiB of what it was with only the buffer. The field is cut along its fastest axis, so
 * every rank has a part of every chunk. MEMORY_LAYOUT names one layout to try.
 *
 * Ranks: 2 */
#include <stdio.h>

#include "field.h"
#include "memory_sum.h"
#include "settings.h"

enum { ALLOWED_MIB = 128, SKIPPED = 77, PLANE_ROWS = 1024, ROW_CELLS_PER_RANK = 256 };

static long status_mib(const char *label)
{
    FILE *status = fopen("/proc/self/status", "r");
    EXPECT(status, "/proc/self/status: %m");
    long kib = -1;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, label, strlen(label)) == 0)
            kib = strtol(line + strlen(label), NULL, 10);
    EXPECT(fclose(status) == 0 && kib > 0, "/proc/self/status has no %s", label);
    return kib / 1024;
}

static void expect_peak(long baseline, const char *layout, const char *action)
{
    long extra = status_mib("VmHWM:") - baseline;
    printf("rank %d: the peak is %ld MiB beyond the buffer after %s %s\n", job_rank, extra, action,
           layout);
    EXPECT(extra <= ALLOWED_MIB, "%s %s took %ld MiB beyond the buffer", action, layout, extra);
}

static void leave_sum(const struct field *field)
{
    uint64_t sum = 0;
    for (hsize_t z = 0; z < field->count[0]; z++)
        for (hsize_t y = 0; y < field->count[1]; y++) {
            hsize_t row = (z + FIELD_GHOSTS) * field->held[1] + y + FIELD_GHOSTS;
            sum += sum_of_cells(field->cells + row * field->held[2] + FIELD_GHOSTS, field->count[2],
                                (z * field->shape[1] + y) * field->shape[2] + field->start[2]);
        }
    MUST_MPI(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD));
    if (job_rank == 0) {
        FILE *file = fopen("sum", "wb");
        EXPECT(file && fwrite(&sum, sizeof sum, 1, file) == 1 && fclose(file) == 0, "sum: %m");
    }
}

static void round_trip(struct field *field, const char *layout, long baseline)
{
    const hsize_t chunk[] = {16, 32, field->shape[2]};
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE)), access = job_file_access(MPI_COMM_WORLD);
    if (strcmp(layout, "contiguous") != 0)
        MUST(H5Pset_chunk(creation, FIELD_AXES, chunk));
    if (strcmp(layout, "compressed") == 0) {
        MUST(H5Pset_shuffle(creation));
        MUST(H5Pset_deflate(creation, 1));
    }
    char path[32];
    MUST(snprintf(path, sizeof path, "%s.h5", layout));

    hid_t file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t collective = job_transfer(true);
    field_write(field, file, "field", creation, collective);
    MUST(H5Fclose(file));
    expect_peak(baseline, layout, "writing");

    field_erase(field);
    file = MUST(H5Fopen(path, H5F_ACC_RDONLY, access));
    field_read(field, file, "field", collective);
    MUST(H5Pclose(collective));
    MUST(H5Fclose(file));
    expect_peak(baseline, layout, "reading");
    field_check(field, 0);
    MUST(H5Pclose(creation));
    MUST(H5Pclose(access));
}

int main(int count, char **arguments)
{
#ifdef __SANITIZE_ADDRESS__
    return SKIPPED; /* The sanitizer holds on to freed memory. */
#endif
    job_start(&count, &arguments);
    /* A plane holds about 1 MiB for each rank; a few more make up for the uneven cut. */
    hsize_t planes = setting("MEMORY_MIB", 128) * 129 / 128;
    const hsize_t shape[] = {planes, PLANE_ROWS, ROW_CELLS_PER_RANK * (hsize_t)job_size};
    struct field field = field_create(shape, 2);
    field_compute(&field, 0);
    leave_sum(&field);
    long baseline = status_mib("VmRSS:");

    static const char *const layouts[] = {"compressed", "chunked", "contiguous"};
    const char *only = getenv("MEMORY_LAYOUT");
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (!only || strcmp(only, layouts[i]) == 0)
            round_trip(&field, layouts[i], baseline);
    field_free(&field);
    return MPI_Finalize();
}
