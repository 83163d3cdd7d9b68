/* TUTTI_STRICT, and what the watchdog prints. Ranks: 3 */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "script.h"

static int ranks_on_host;

static void count_ranks_on_host(void)
{
    MPI_Comm host;
    MUST_MPI(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    MUST_MPI(MPI_Comm_size(host, &ranks_on_host));
    MUST_MPI(MPI_Comm_free(&host));
}

static bool is_one_host(void)
{
    return ranks_on_host == job_size && !getenv("TUTTI_RANKS_PER_HOST");
}

/* A slow machine may add reports of its own, so this looks for one line among any. */
static bool has_printed(const char *pattern)
{
    FILE *in = fopen("context.txt", "r");
    EXPECT(in, "context.txt: %m");
    char line[1024];
    bool found = false;
    while (!found && fgets(line, sizeof line, in))
        found = fnmatch(pattern, line, 0) == 0;
    EXPECT(fclose(in) == 0, "context.txt: %m");
    return found;
}

/* Stays away, calling neither HDF5 nor MPI, until the others have said so. */
static void await(const char *pattern)
{
    for (int tries = 0; !has_printed(pattern); tries++) {
        EXPECT(tries < 3000, "this was not printed: %s", pattern);
        sleep_microseconds(10000);
    }
}

static void end(const char *stem, const char *outline)
{
    if (job_rank == 0)
        expect_outline(stem, outline);
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
}

static void strict(void)
{
    static const char conflict[] =
        "strict.h5: ranks disagree about attribute \"a\" of /: kept the value of ranks 0-1, not of "
        "rank 2";
    const char *failure = script_run(
        scene_create(), "attribute / same i32 1; 1: attribute / only i32 1; flush;"
                        "01: attribute / a i32 1; 2: attribute / a i32 2; 2: group /kept; !close");
    EXPECT(strstr(failure, conflict), "the error is %s", failure);
    script_check_failure(failure, scene_printed());
    end("strict", "/ group @a=i32(1) @only=i32(1) @same=i32(1), /kept group");
}

static void one_is_missing(void)
{
    hid_t file = scene_create();
    (void)script_run(file, "group /g; barrier; 2: soft /g /s");
    if (job_rank == 2)
        await(is_one_host()
                  ? "tutti: rank 0 has waited * s in H5Fflush for rank 2 (last call "
                    "H5Lcreate_soft); still waiting\n"
                  : "tutti: rank 0 has waited * s in H5Fflush for rank 2; still waiting\n");
    (void)script_run(file, "flush; close");
    end("one_is_missing", "/g group, /s -> /g");
}

static void two_are_missing(void)
{
    hid_t file = scene_create();
    (void)script_run(file, "dataset /d chunked i32 1; 01: soft /d /s; barrier");
    if (job_rank < 2)
        await(is_one_host()
                  ? "tutti: rank 2 has waited * s in H5Dwrite for ranks 0-1 (last call "
                    "H5Lcreate_soft); still waiting\n"
                  : "tutti: rank 2 has waited * s in H5Dwrite for ranks 0-1; still waiting\n");
    (void)script_run(file, "2: write-all /d 0 1 1 5; close");
    end("two_are_missing", "/d i32(5), /s -> /d");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {SCENE(strict), SCENE(one_is_missing),
                                          SCENE(two_are_missing)};
    if (setenv("TUTTI_STRICT", "1", true) != 0 || setenv("TUTTI_WATCHDOG", "0.1", true) != 0)
        return EXIT_FAILURE;
    job_start(&argc, &argv);
    count_ranks_on_host();
    scenes_play(scenes, COUNT_OF(scenes));
    MUST_MPI(MPI_Finalize());
    return 0;
}
