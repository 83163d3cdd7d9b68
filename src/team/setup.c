/* Making teams from communicators, and ending them with MPI. */
#include "team/mpi_setup.h"

#include "base/profile.h"
#include "base/settings.h"
#include "base/workers.h"
#include "team/board.h"
#include "team/hall.h"
#include "team/link.h"
#include "team/roll_call.h"

static struct team *teams;
static void (*before_finalize)(void);
static bool process_is_failing;

struct team *team_alone(void)
{
    static struct team alone = {.size = 1, .one_host = true};
    if (alone.threads == 0)
        alone.threads = workers_available(1);
    return &alone;
}

struct team *team_first(void)
{
    return teams;
}

void team_before_finalize(void (*close_files)(void))
{
    before_finalize = close_files;
}

bool team_process_is_failing(void)
{
    return process_is_failing;
}

status mpi_check(int result, const char *call)
{
    if (result == MPI_SUCCESS)
        return OK;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    if (MPI_Error_string(result, text, &length) != MPI_SUCCESS)
        return FAIL(E_MPI, "%s failed with code %d", call, result);
    return FAIL(E_MPI, "%s failed: %s", call, text);
}

static status team_finish(struct team *team)
{
    team->finished = true;
    hall_close(team);
    if (!team->one_host)
        TRY(roll_call_end(team));
    if (team->link->window != MPI_WIN_NULL)
        TRY_MPI(MPI_Win_free, &team->link->window);
    TRY_MPI(MPI_Comm_free, &team->link->comm);
    return OK;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF before it does anything else. The teams'
 * memory stays, because property lists may still point at it. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    if (before_finalize)
        before_finalize();
    for (struct team *team = teams; team; team = team->next)
        if (team_finish(team) != OK)
            error_warn("%s", error_latest()->text);
    error_clear();
    return MPI_SUCCESS;
}

static void on_process_exit(int exit_status, void *unused)
{
    (void)unused;
    process_is_failing = exit_status != 0;
}

static status watch_for_the_end(void)
{
    static bool watching;
    if (watching)
        return OK;
    int key;
    TRY_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
    TRY_MPI(MPI_Comm_set_attr, MPI_COMM_SELF, key, NULL);
    TRY_MPI(MPI_Comm_free_keyval, &key);
    watching = true;
    REQUIRE_MEMORY(on_exit(on_process_exit, NULL) == 0);
    return OK;
}

static status require_mpi_running(void)
{
    int started, ended;
    TRY_MPI(MPI_Initialized, &started);
    TRY_MPI(MPI_Finalized, &ended);
    REQUIRE(started, E_MPI, "MPI_Init has not been called");
    REQUIRE(!ended, E_MPI, "MPI_Finalize has already been called");
    return OK;
}

static status count_host_ranks(unsigned *out, const struct team *team)
{
    MPI_Comm host;
    int count;
    TRY_MPI(MPI_Comm_split_type, team->link->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    status counted = mpi_check(MPI_Comm_size(host, &count), "MPI_Comm_size");
    TRY_MPI(MPI_Comm_free, &host);
    TRY(counted);
    *out = (unsigned)count;
    return OK;
}

/* Settings that differ between ranks must not send them down different paths. */
static status choose_means(struct team *team)
{
    unsigned host_ranks = 1;
    if (team->size > 1)
        TRY(count_host_ranks(&host_ranks, team));
    team->threads = workers_available(host_ranks);

    unsigned pretended = settings()->ranks_per_host;
    enum { SPREAD, MPIIO, WORDS };
    uint64_t words[WORDS] = {
        [SPREAD] = host_ranks < team->size || (pretended > 0 && pretended < team->size),
        [MPIIO] = settings()->force_mpiio,
    };
    TRY(team_max(team, words, WORDS));
    if (team->size > 1 && !words[SPREAD])
        TRY(hall_open(team));
    team->one_host = team->size == 1 || team->hall;
    team->use_mpiio = words[MPIIO] || !team->one_host;
    return team->one_host ? OK : boards_start(team);
}

static status team_connect(struct team *team, MPI_Comm comm)
{
    PHASE(PHASE_WAITING);
    int rank, size;
    TRY_MPI(MPI_Comm_rank, comm, &rank);
    TRY_MPI(MPI_Comm_size, comm, &size);
    team->rank = (unsigned)rank;
    team->size = (unsigned)size;
    team->link->window = MPI_WIN_NULL;

    /* Unlike MPI_Comm_dup, this copies none of the program's attributes. */
    TRY_MPI(MPI_Comm_split, comm, 0, rank, &team->link->comm);
    TRY_MPI(MPI_Comm_set_errhandler, team->link->comm, MPI_ERRORS_RETURN);
    return choose_means(team);
}

status team_of_comm(struct team **out, MPI_Comm comm)
{
    TRY(require_mpi_running());
    REQUIRE(comm != MPI_COMM_NULL, E_ARGUMENT, "the communicator is MPI_COMM_NULL");
    int between_groups;
    TRY_MPI(MPI_Comm_test_inter, comm, &between_groups);
    REQUIRE(!between_groups, E_ARGUMENT, "an intercommunicator cannot open a file");

    struct team **last = &teams;
    for (; *last; last = &(*last)->next) {
        int likeness;
        REQUIRE(!(*last)->finished, E_MPI, "MPI_Finalize has already been called");
        TRY_MPI(MPI_Comm_compare, comm, (*last)->link->comm, &likeness);
        if (likeness == MPI_IDENT || likeness == MPI_CONGRUENT) {
            *out = *last;
            return OK;
        }
    }

    TRY(watch_for_the_end());
    AUTO_FREE struct team *team = calloc(1, sizeof *team);
    AUTO_FREE struct team_link *link = calloc(1, sizeof *link);
    REQUIRE_MEMORY(team && link);
    team->link = link;
    TRY(team_connect(team, comm));
    team->link = TAKE(link);
    *out = *last = TAKE(team);
    return OK;
}

MPI_Comm team_comm(const struct team *team)
{
    return team->link->comm;
}

status team_comm_duplicate(MPI_Comm *out, const struct team *team)
{
    REQUIRE(!team->finished, E_MPI, "MPI_Finalize has already been called");
    TRY_MPI(MPI_Comm_dup, team->link->comm, out);
    TRY_MPI(MPI_Comm_set_errhandler, *out, MPI_ERRORS_ARE_FATAL);
    return OK;
}
