/* program SCENE: a job of 3 ranks that does not reach MPI_Finalize. See `run`. */
#include <stdlib.h>

#include "script.h"

/* Rank 0 is the last to start waiting, so it is not the one whose time runs out. */
static void time_out(hid_t file)
{
    (void)script_run(file, "2: sleep 100000000; 0: sleep 300000; 01: close");
}

/* Its exit handler must not wait for ranks that are waiting for it. */
static void fail_alone(hid_t file)
{
    if (job_rank == 1)
        exit(3);
    (void)script_run(file, "barrier");
}

int main(int argc, char **argv)
{
    job_start(&argc, &argv);
    EXPECT(argc == 2 && scene_begin(argv[1]), "give the name of a scene");
    bool forgetful = strcmp(argv[1], "forgetful") == 0;
    if (job_rank == 0)
        expect_outline(argv[1], forgetful ? "/d i32(1 2), /late group" : "/d i32(1 0)");
    hid_t file = scene_create();
    (void)script_run(file, "dataset /d deflated i32 2; 0: write /d 0 1 1 1; flush;"
                           "1: write /d 1 1 1 2; 2: group /late; barrier");
    if (strcmp(argv[1], "timeout") == 0)
        time_out(file);
    else if (!forgetful)
        fail_alone(file);
    EXPECT(forgetful, "the job went on");
    return 0;
}
