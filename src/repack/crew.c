#include "repack/crew.h"

#include <limits.h>
#include <time.h>

#include "base/launch.h"
#include "repack/calls.h"

#define MPI_CHECKED(call) REQUIRE((call) == MPI_SUCCESS, E_MPI, "%s failed", #call)

static struct crew members = {.size = 1};
static bool started;

const struct crew *crew(void)
{
    return &members;
}

/* Some launchers give a rank and no size, so their rank 0 looks like a job of its own. */
static bool may_have_company(struct launch launch)
{
    bool sized = getenv("OMPI_COMM_WORLD_SIZE") || getenv("SLURM_STEP_NUM_TASKS");
    return launch.size > 1 ||
           (!sized && (getenv("PMIX_RANK") || getenv("PALS_RANKID") || getenv("PMI_ID")));
}

status crew_start(void)
{
    struct launch launch = launch_facts();
    if (!may_have_company(launch))
        return OK;
    int threading, rank, size;
    MPI_CHECKED(MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading));
    started = true;
    MPI_CHECKED(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    MPI_CHECKED(MPI_Comm_size(MPI_COMM_WORLD, &size));
    members = (struct crew){(unsigned)rank, (unsigned)size};
    /* Another MPI's launcher makes each process a job of its own, and all would write OUT. */
    REQUIRE(size > 1 || launch.size == 1, E_MPI,
            "a launcher started this as rank %u of %u, but MPI finds no other rank; use the "
            "launcher of the MPI that 'tutti --version' names",
            launch.rank, launch.size);
    return OK;
}

status crew_stop(void)
{
    if (started)
        MPI_CHECKED(MPI_Finalize());
    return OK;
}

/* The wait may last as long as rank 0's own work, so it leaves the processor to others. */
status crew_max(uint64_t *value)
{
    enum { EAGER_LOOKS = 100, PAUSE_NANOSECONDS = 200000 };
    if (members.size == 1)
        return OK;
    /* MPICH 4.0 compares unsigned numbers as signed, so all stay below 2^63. */
    REQUIRE(*value <= INT64_MAX, E_LIMIT, "a number is too large to share");
    MPI_Request request;
    int begun =
        MPI_Iallreduce(MPI_IN_PLACE, value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
    int done = false, looked = begun;
    for (uint64_t looks = 0; looked == MPI_SUCCESS && !done; looks++) {
        looked = MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
        if (!done && looks > EAGER_LOOKS)
            (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    MPI_CHECKED(MPI_Wait(&request, MPI_STATUS_IGNORE));
    return OK;
}

status crew_agree(status mine)
{
    if (members.size == 1)
        return mine;
    struct failure failure = {0};
    uint64_t from_last = error_keep(&failure, mine) ? 0 : members.size - members.rank;
    TRY(crew_max(&from_last));
    if (from_last == 0)
        return OK;
    int teller = (int)(members.size - from_last);
    MPI_CHECKED(MPI_Bcast(&failure, sizeof failure, MPI_BYTE, teller, MPI_COMM_WORLD));
    return error_restore(&failure);
}

status crew_share(struct buffer *bytes)
{
    if (members.size == 1)
        return buffer_status(bytes);
    bool tells = members.rank == 0;
    uint64_t size = tells ? bytes->size : 0;
    TRY(crew_max(&size));
    REQUIRE(size <= INT_MAX, E_LIMIT, "the ranks cannot share a list of 2 GiB");
    TRY(crew_agree(tells ? buffer_status(bytes) : buffer_reset(bytes, size)));
    if (size > 0)
        MPI_CHECKED(MPI_Bcast(bytes->data, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD));
    return OK;
}

status crew_set_driver(hid_t access)
{
    CALL(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    return OK;
}
