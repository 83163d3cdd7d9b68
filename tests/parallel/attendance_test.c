/* Ranks that skip collective calls, make more of them than others, or mix them. Ranks: 3 */
#include <hdf5_hl.h>

#include "script.h"

/* Each story is told for a layout in which ranks write in place, and one in which they cannot. */
#define FOR_LAYOUTS(name, size, script, outline)                                     \
    {name "_contiguous", "dataset /d contiguous i32 " size ";" script, "", outline}, \
        {name "_compact", "dataset /d compact i32 " size ";" script, "", outline},   \
        {name "_chunked", "dataset /d chunked i32 " size ";" script, "", outline},   \
    {                                                                                \
        name "_deflated", "dataset /d deflated i32 " size ";" script, "", outline    \
    }

static const struct story stories[] = {
    FOR_LAYOUTS("skipped", "6", "0: write-all /d 0 2 3 1; 2: write-all /d 1 2 2 3; close",
                "/d i32(1 3 1 3 1 0)"),
    FOR_LAYOUTS("unequal", "6",
                "0: write-all /d 0 1 1 1; 1: write-all /d 1 1 1 2; 1: write-all /d 2 1 1 3;"
                "2: write-all /d 3 1 1 4; 2: write-all /d 4 1 1 5; 2: write-all /d 5 1 1 6;"
                "2: read-all /d 0 1 6 1 2 3 4 5 6; close",
                "/d i32(1 2 3 4 5 6)"),
    FOR_LAYOUTS("mixed_modes", "6",
                "0: write /d 0 3 2 1; 1: write-all /d 1 3 2 2; 2: write /d 2 1 1 3;"
                "2: write-all /d 5 1 1 4; flush; see /d i32(1 2 3 1 2 4); close",
                "/d i32(1 2 3 1 2 4)"),
    FOR_LAYOUTS("read_meets_write", "6",
                "0: write /d 0 1 2 1; barrier; 0: write-all /d 2 1 2 2; 1: read-all /d 0 1 2 1;"
                "2: write-all /d 4 1 2 3; close",
                "/d i32(1 1 2 2 3 3)"),
    FOR_LAYOUTS("interleaved_alone", "9",
                "0: write /d 0 3 3 1; 1: write /d 1 3 3 2; 2: write /d 2 3 2 3; barrier;"
                "see /d i32(1 2 3 1 2 3 1 2 0); barrier; 1: write /d 0 8 2 4; barrier;"
                "see /d i32(4 2 3 1 2 3 1 2 4); close",
                "/d i32(4 2 3 1 2 3 1 2 4)"),
    FOR_LAYOUTS(
        "unequal_flushes", "6",
        "0: write /d 0 1 1 1; 0: flush; 0: write /d 1 1 1 2; 0: flush; 0: flush;"
        "1: write /d 2 1 1 3; 1: flush; 1: write-all /d 3 1 1 4; 2: write /d 4 1 1 5; close",
        "/d i32(1 2 3 4 5 0)"),
    FOR_LAYOUTS("lowest_rank_closes_early", "3",
                "0: close; 1: write-all /d 1 1 1 2; 12: flush; 2: write /d 2 1 1 3;"
                "2: attribute /d a i32 7; 12: flush; 12: see /d i32(0 2 3) @a=i32(7); 12: close",
                "/d i32(0 2 3) @a=i32(7)"),
    {"other_datasets",
     "0: dataset /a deflated i32 2; 1: dataset /b contiguous i64 2; 2: dataset /c compact i16 2;"
     "0: write-all /a 0 1 2 1; 1: write-all /b 0 1 2 2; 2: write-all /c 0 1 2 3; barrier;"
     "0: read-all /a 0 1 2 1; 1: read-all /b 0 1 2 2; 2: read-all /c 0 1 2 3; barrier; close",
     "", "/a i32(1 1), /b i64(2 2), /c i16(3 3)"},
    {"large_chunks_with_absent_ranks",
     "dataset /d wide i32 120000; 0: close; 1: write-all /d 0 1 70000 1;"
     "2: write-all /d 70000 1 40000 2; 2: read-all /d 0 1 70000 1; 12: close",
     "", "/d i32(70000 of 1 40000 of 2 10000 of 0)"},
    {"large_chunks_of_other_datasets",
     "01: dataset /a wide i32 80000; 2: dataset /b wide i16 90000; 0: write-all /a 0 1 40000 1;"
     "1: write-all /a 40000 1 40000 2; 2: write-all /b 0 1 90000 3; close",
     "", "/a i32(40000 of 1 40000 of 2), /b i16(90000 of 3)"},
    {"large_chunks_written_both_ways",
     "dataset /d wide i32 100000; 0: write /d 0 1 30000 1; 1: write-all /d 30000 1 40000 2;"
     "2: write /d 70000 1 30000 3; close",
     "", "/d i32(30000 of 1 40000 of 2 30000 of 3)"},
    {"attributes_beside_a_barrier",
     "0: attribute / title text run; 0: assign / title again; 0: relabel / title name;"
     "0: attribute / root ref /; barrier; close",
     "", "/ group @name=text(again) @root=ref(/)"},
};

/* Rank 0 keeps a table while the others are in the program's own collective calls. */
static void table_beside_barriers(void)
{
    struct record {
        int step;
        double energy;
    } record = {0, 0.5};
    const size_t offsets[] = {HOFFSET(struct record, step), HOFFSET(struct record, energy)};
    const size_t sizes[] = {sizeof record.step, sizeof record.energy};
    hid_t file = scene_create();
    MUST(H5TBmake_table("Log", file, "log", 2, 0, sizeof record, (const char *[]){"step", "energy"},
                        offsets, (hid_t[]){H5T_NATIVE_INT, H5T_NATIVE_DOUBLE}, 2, NULL, true,
                        NULL));
    for (; record.step < 5; record.step++) {
        if (job_rank == 0) {
            MUST(H5TBappend_records(file, "log", 1, sizeof record, offsets, sizes, &record));
            MUST(H5LTset_attribute_int(file, "/", "steps", &record.step, 1));
        }
        MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
        if (record.step == 1)
            MUST(H5Fflush(file, H5F_SCOPE_GLOBAL));
        if (record.step == 3 && job_rank == 0)
            MUST(H5TBdelete_record(file, "log", 1, 2));
    }
    MUST(H5Fclose(file));
    scene_end("/ group @steps=i32(4), /log record(<0 0.5> <3 0.5> <4 0.5>) @CLASS=text(TABLE) "
              "@FIELD_0_NAME=text(step) @FIELD_1_NAME=text(energy) @TITLE=text(Log) "
              "@VERSION=text(3.0)");
}

/* Every rank adds a row at each step, but only one flushes, so the others run ahead of it. */
static void series_flushed_by_one(void)
{
    hid_t file = scene_create();
    (void)script_run(file, "dataset /d deflated i32 0x3");
    hid_t dataset = MUST(H5Dopen2(file, "d", H5P_DEFAULT)), transfer = job_transfer(true);
    for (hsize_t step = 0; step < 4; step++) {
        MUST(H5Dset_extent(dataset, (hsize_t[]){step + 1, 3}));
        hid_t space = MUST(H5Dget_space(dataset));
        MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){step, (hsize_t)job_rank}));
        int value = 10 * ((int)step + 1) + job_rank;
        MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, &value));
        MUST(H5Sclose(space));
        if (job_rank == 0)
            MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    }
    MUST(H5Pclose(transfer) | H5Dclose(dataset));
    MUST(H5Fclose(file));
    scene_end("/d i32 4x3(10 11 12 20 21 22 30 31 32 40 41 42)");
}

/* Rank r brings its own element of the first counts[r] datasets. A barrier follows each call, so
 * no rank can be served by another's later call. */
static void transfer_many(const size_t counts[], const char *outline)
{
    hid_t file = scene_create(), transfer = job_transfer(true), datasets[3], spaces[3];
    (void)script_run(file, "dataset /a deflated i32 3; dataset /b contiguous i64 3;"
                           "dataset /c compact i16 3");
    int values[3], read[3] = {0};
    for (int i = 0; i < 3; i++) {
        datasets[i] = MUST(H5Dopen2(file, (char[]){(char)('a' + i), '\0'}, H5P_DEFAULT));
        spaces[i] = MUST(H5Dget_space(datasets[i]));
        MUST(H5Sselect_elements(spaces[i], H5S_SELECT_SET, 1, (hsize_t[]){(hsize_t)job_rank}));
        values[i] = 10 * (i + 1) + job_rank;
    }
    hid_t types[] = {H5T_NATIVE_INT, H5T_NATIVE_INT, H5T_NATIVE_INT};
    hid_t packed[] = {H5S_BLOCK, H5S_BLOCK, H5S_BLOCK};
    size_t count = counts[job_rank];
    MUST(H5Dwrite_multi(count, datasets, types, packed, spaces, transfer,
                        (const void *[]){values, values + 1, values + 2}));
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    MUST(H5Dread_multi(count, datasets, types, packed, spaces, transfer,
                       (void *[]){read, read + 1, read + 2}));
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    EXPECT(memcmp(read, values, count * sizeof *read) == 0, "H5Dread_multi gave other values");
    for (int i = 0; i < 3; i++)
        MUST(H5Sclose(spaces[i]) | H5Dclose(datasets[i]));
    MUST(H5Pclose(transfer) | H5Fclose(file));
    scene_end(outline);
}

static void many_datasets(void)
{
    transfer_many((size_t[]){3, 3, 3}, "/a i32(10 11 12), /b i64(20 21 22), /c i16(30 31 32)");
}

static void unequally_many_datasets(void)
{
    transfer_many((size_t[]){1, 3, 0}, "/a i32(10 11 0), /b i64(0 21 0), /c i16(0 31 0)");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {SCENE(many_datasets), SCENE(unequally_many_datasets),
                                          SCENE(series_flushed_by_one),
                                          SCENE(table_beside_barriers)};
    job_start(&argc, &argv);
    stories_play(stories, COUNT_OF(stories));
    scenes_play(scenes, COUNT_OF(scenes));
    MUST_MPI(MPI_Finalize());
    return 0;
}
