/* Several files and communicators at once, and a program that starts before MPI and ends after it
 * with files still open. Ranks: 3 */
#include <stdio.h>
#include <stdlib.h>

#include "script.h"

/* Creates STEM.h5 on the ranks of the world that are listed, in that order, and frees the
 * communicator at once. Other ranks get no file. */
static hid_t create_on(const char *ranks, const char *stem)
{
    const char *place = strchr(ranks, '0' + job_rank);
    MPI_Comm comm;
    MUST_MPI(MPI_Comm_split(MPI_COMM_WORLD, place ? 0 : MPI_UNDEFINED,
                            place ? (int)(place - ranks) : 0, &comm));
    if (!place)
        return H5I_INVALID_HID;
    char path[64];
    MUST(snprintf(path, sizeof path, "%s.h5", stem));
    hid_t access = job_file_access(comm);
    MUST_MPI(MPI_Comm_free(&comm));
    hid_t file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    MUST(H5Pclose(access));
    return file;
}

static void run(hid_t file, const char *script)
{
    if (file != H5I_INVALID_HID)
        (void)script_run(file, script);
}

static void leave_outline(const char *stem, const char *outline)
{
    if (job_rank == 0)
        expect_outline(stem, outline);
}

static void overlapping_communicators(void)
{
    static const char fill[] = "dataset /d deflated i32 3; 0: write-all /d 0 1 1 1;"
                               "1: write-all /d 1 1 1 2; 2: write-all /d 2 1 1 3; 1: group /g";
    hid_t files[] = {scene_create(), create_on("01", "low"), create_on("12", "high"),
                     create_on("20", "outer"), create_on("1", "single")};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        run(files[i], fill);
    for (size_t i = COUNT_OF(files); i-- > 0;)
        run(files[i], "close");
    leave_outline("low", "/d i32(1 2 0), /g group");
    leave_outline("high", "/d i32(0 2 3), /g group");
    leave_outline("outer", "/d i32(1 0 3)");
    leave_outline("single", "/d i32(0 2 0), /g group");
    scene_end("/d i32(1 2 3), /g group");
}

/* Ranks are those of the file's communicator, and a conflict reaches no other file. */
static void conflict_in_a_communicator(void)
{
    hid_t file = scene_create(), part = create_on("21", "part");
    run(part,
        "1: attribute / a i32 1; 2: attribute / a i32 2; 1: group /x; 2: type /x i16; !close");
    run(file, "group /g; close");
    scene_expect_printed(
        "part.h5: ranks disagree about datatype /x: rank 0 gave kind datatype, rank 1 gave group "
        "in H5Gcreate2\n"
        "part.h5: ranks disagree about attribute \"a\" of /: kept the value of rank 0, not of "
        "rank 1");
    leave_outline("part", "/ group @a=i32(2)");
    scene_end("/g group");
}

/* At any moment the ranks are in calls on different files. */
static void files_in_turn(void)
{
    hid_t files[] = {scene_create(), create_on("012", "second"), create_on("012", "third")};
    for (int i = 0; i < 3; i++)
        run(files[(job_rank + i) % 3],
            "dataset /d deflated i32 3; 0: write-all /d 0 1 1 1; 1: write /d 1 1 1 2;"
            "2: write-all /d 2 1 1 3; 1: flush");
    for (int i = 0; i < 3; i++)
        run(files[i], "close");
    leave_outline("second", "/d i32(1 2 3)");
    leave_outline("third", "/d i32(1 2 3)");
    scene_end("/d i32(1 2 3)");
}

static void closed_in_other_orders(void)
{
    hid_t files[] = {scene_create(), create_on("012", "other")};
    run(files[job_rank % 2], "0: group /a; 1: group /b; close");
    run(files[1 - job_rank % 2], "0: group /c; 1: group /d; close");
    leave_outline("other", "/b group, /c group");
    scene_end("/a group, /d group");
}

/* The error comes in the file that it concerns, though some ranks met it in another's flush. */
static void conflict_met_in_another_file(void)
{
    hid_t file = scene_create(), calm = create_on("012", "calm");
    run(file, "01: group /x; 2: type /x i16; group /kept; 0: !flush");
    run(calm, "group /g; flush; close");
    run(file, "0: close; 12: !close");
    scene_expect_printed("group /x: ranks 0-1 gave kind group, rank 2 gave datatype in H5Tcommit2");
    leave_outline("calm", "/g group");
    scene_end("/kept group");
}

static void opened_twice(void)
{
    hid_t access = job_file_access(MPI_COMM_WORLD), first = scene_create();
    hid_t second = MUST(H5Fopen(scene_path(), H5F_ACC_RDWR, access));
    MUST_FAIL(H5Fcreate(scene_path(), H5F_ACC_TRUNC, H5P_DEFAULT, access), "already open");
    run(first, "dataset /d deflated i32 3");
    run(second, "see /d i32(0 0 0); barrier");
    hid_t files[] = {first, second};
    run(files[job_rank % 2],
        "0: write-all /d 0 1 1 1; 1: write-all /d 1 1 1 2; 2: write-all /d 2 1 1 3; close");
    hid_t again = job_rank == 2 ? MUST(H5Freopen(second)) : H5I_INVALID_HID;
    run(again, "group /g; close");
    run(files[1 - job_rank % 2], "1: attribute /d a i32 4; close");
    MUST(H5Pclose(access));
    scene_end("/d i32(1 2 3) @a=i32(4), /g group");
}

/* A forgotten identifier holds up no rank, and the file can be opened anew. */
static void identifier_left_open(void)
{
    hid_t access = job_file_access(MPI_COMM_WORLD), file = scene_create();
    run(file, "dataset /d deflated i32 2; 1: write /d 0 1 1 5");
    hid_t forgotten = job_rank == 1 ? MUST(H5Dopen2(file, "d", H5P_DEFAULT)) : H5I_INVALID_HID;
    run(file, "close; barrier");
    run(MUST(H5Fopen(scene_path(), H5F_ACC_RDWR, access)), "write-all /d 1 1 1 6; close");
    if (job_rank == 1) {
        MUST_FAIL(H5Dwrite(forgotten, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[2]){0}),
                  "has been closed");
        MUST(H5Dclose(forgotten));
    }
    MUST(H5Pclose(access));
    scene_end("/d i32(5 6)");
}

/* Open MPI and MPICH end a process that calls them after MPI_Finalize. */
static void outlive_mpi(hid_t early_type)
{
    hid_t world = scene_create(), part = create_on("12", "left_in_part");
    hid_t some = create_on("012", "closed_by_some"), access = job_file_access(MPI_COMM_WORLD);
    MUST(H5Tcommit2(world, "t", early_type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    run(world, "dataset /d deflated /t 3; 0: write /d 0 1 1 1; 2: attribute /d a text last");
    run(part, "1: group /a; 2: group /b");
    hid_t dataset = MUST(H5Dopen2(world, "d", H5P_DEFAULT));
    leave_outline("left_in_part", "/a group, /b group");
    leave_outline("closed_by_some", "/a group, /b group");
    leave_outline("left_open", "/d shared i16(1 2 0) @a=text(last), /t type i16 links=2");
    run(world, "1: write-all /d 1 1 1 2");
    run(some, "0: group /a; 1: group /b; 0: close");
    MUST_MPI(MPI_Finalize());

    if (job_rank == 1 && (H5Dclose(dataset) | H5Fclose(world) | H5Pclose(access)) < 0)
        abort();
    if (job_rank == 2 && H5Fcreate("late", H5F_ACC_TRUNC, H5P_DEFAULT, access) >= 0)
        abort();
    if (job_rank == 0) {
        run(H5Fcreate("after_mpi.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), "group /g");
        expect_outline("after_mpi", "/g group");
    }
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(overlapping_communicators),
        SCENE(conflict_in_a_communicator),
        SCENE(files_in_turn),
        SCENE(conflict_met_in_another_file),
        SCENE(opened_twice),
        SCENE(identifier_left_open),
        SCENE(closed_in_other_orders),
    };
    hid_t early_type = H5Tcopy(H5T_NATIVE_SHORT), early_access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 ||
        H5Pset_fapl_mpio(early_access, MPI_COMM_WORLD, MPI_INFO_NULL) >= 0 ||
        !strstr(error_text(), "MPI_Init has not been called"))
        abort();
    job_start(&argc, &argv);
    scenes_play(scenes, COUNT_OF(scenes));
    if (scene_begin("left_open"))
        outlive_mpi(early_type);
    else
        MUST_MPI(MPI_Finalize());
    return 0;
}
