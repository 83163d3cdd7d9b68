#include "workload.h"

#include <stdio.h>
#include <string.h>

#include "job.h"
#include "trial.h"

const char *const attribute_names[ATTRIBUTES] = {"time", "step", "energy", "mass"};

static const struct workload *const tables[] = {
    field_workloads, array_workloads, series_workloads, object_workloads, string_workloads, NULL};

void workloads_list(void)
{
    for (size_t i = 0; tables[i]; i++)
        for (const struct workload *row = tables[i]; row->name; row++)
            printf("%s %s\n", row->name, row->interface == SERIAL ? "serial" : "parallel");
}

const struct workload *workload_named(const char *name)
{
    for (size_t i = 0; tables[i]; i++)
        for (const struct workload *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return row;
    job_fail(__FILE__, __LINE__, "there is no workload '%s'", name);
}

void add_filters(hid_t creation, enum codec codec, unsigned level)
{
    /* The filter fills in the first four; then come the level, byte shuffling and the codec. */
    const unsigned blosc_lz4[] = {0, 0, 0, 0, level, 1, 1};
    if (codec == DEFLATE || codec == ZSTD)
        MUST(H5Pset_shuffle(creation));
    if (codec == DEFLATE)
        MUST(H5Pset_deflate(creation, level));
    if (codec == ZSTD)
        MUST(H5Pset_filter(creation, ZSTD_FILTER, H5Z_FLAG_MANDATORY, 1, &level));
    if (codec == BLOSC_DEFAULT || codec == BLOSC_WITH_LZ4) {
        /* Blosc must be optional, since it declines chunks that it cannot shrink. */
        EXPECT(MUST(H5Zfilter_avail(BLOSC_FILTER)), "the Blosc filter is missing");
        MUST(H5Pset_filter(creation, BLOSC_FILTER, H5Z_FLAG_OPTIONAL,
                           codec == BLOSC_WITH_LZ4 ? sizeof blosc_lz4 / sizeof *blosc_lz4 : 0,
                           blosc_lz4));
    }
}

void set_chunk(hid_t creation, int axes, const hsize_t chunk[], const hsize_t shape[])
{
    hsize_t fitting[H5S_MAX_RANK];
    for (int axis = 0; axis < axes; axis++)
        fitting[axis] = chunk[axis] < shape[axis] ? chunk[axis] : shape[axis];
    MUST(H5Pset_chunk(creation, axes, fitting));
}

hsize_t scaled(hsize_t count)
{
    hsize_t product = (hsize_t)((double)count * trial_setting("BENCH_SCALE", 1));
    return product > 0 ? product : 1;
}

hsize_t share_start(hsize_t count, int rank)
{
    return count * (hsize_t)rank / (hsize_t)job_size;
}
