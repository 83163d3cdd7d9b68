/* The steps in which every rank takes part. */
#include <limits.h>

#include "base/checked.h"
#include "team/hall.h"
#include "team/link.h"

/* MPICH 4.0 compares MPI_UINT64_T as if it were signed, so the words travel as signed numbers. */
static void flip_signs(uint64_t words[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] ^= (uint64_t)1 << 63;
}

status team_max(struct team *team, uint64_t words[], size_t count)
{
    if (team->size == 1)
        return OK;
    if (team->hall) {
        hall_max(team, words, count);
        return OK;
    }
    MPI_Request request;
    team->link->steps++;
    flip_signs(words, count);
    TRY_MPI(MPI_Iallreduce, MPI_IN_PLACE, words, (int)count, MPI_INT64_T, MPI_MAX, team->link->comm,
            &request);
    TRY(link_wait(team, &request));
    flip_signs(words, count);
    return OK;
}

status team_sum(uint64_t before[], uint64_t total[], struct team *team, const uint64_t words[],
                size_t count)
{
    memcpy(total, words, count * sizeof *words);
    if (team->size > 1) {
        MPI_Request request;
        MPI_Comm comm = team->link->comm;
        TRY_MPI(MPI_Iexscan, words, before, (int)count, MPI_UINT64_T, MPI_SUM, comm, &request);
        TRY(link_wait(team, &request));
        TRY_MPI(MPI_Iallreduce, words, total, (int)count, MPI_UINT64_T, MPI_SUM, comm, &request);
        TRY(link_wait(team, &request));
    }
    if (team->rank == 0)
        memset(before, 0, count * sizeof *before);
    return OK;
}

static status broadcast_bytes(struct team *team, void *bytes, size_t size, unsigned root)
{
    for (size_t done = 0; done < size; done += GIB) {
        MPI_Request request;
        TRY_MPI(MPI_Ibcast, (char *)bytes + done, (int)min_u64(size - done, GIB), MPI_BYTE,
                (int)root, team->link->comm, &request);
        TRY(link_wait(team, &request));
    }
    return OK;
}

status team_agree(struct team *team, status mine)
{
    if (team->size == 1)
        return mine;
    uint64_t from_end = mine == OK ? 0 : team->size - team->rank;
    TRY(team_max(team, &from_end, 1));
    if (from_end == 0)
        return OK;

    unsigned lowest = team->size - (unsigned)from_end;
    struct failure failure = *error_latest();
    failure.code = mine;
    TRY(broadcast_bytes(team, &failure, sizeof failure, lowest));
    if (mine != OK)
        return mine;
    if (failure.code == E_CONFLICT) /* It names the ranks already. */
        return error_restore(&failure);
    return FAIL(failure.code, "on rank %u: %s", lowest, failure.text);
}

status team_broadcast(struct team *team, struct buffer *buffer)
{
    if (team->size == 1)
        return buffer_status(buffer);
    uint64_t size = team->rank == 0 ? buffer->size : 0;
    TRY(team_max(team, &size, 1));
    TRY(team_agree(team, team->rank == 0 ? buffer_status(buffer) : buffer_reset(buffer, size)));
    return broadcast_bytes(team, buffer->data, size, 0);
}

/* Turns each rank's size into its place, and makes room for all. */
static status lay_out(struct buffer *out, int places[], const int sizes[], unsigned count)
{
    int total = 0;
    for (unsigned i = 0; i < count; i++) {
        places[i] = total;
        REQUIRE(sizes[i] >= 0 && checked_add(&total, total, sizes[i]), E_LIMIT,
                "the ranks have over 2 GiB of records to share in one call");
    }
    return buffer_reset(out, (size_t)total);
}

status team_gather(struct buffer *out, struct team *team, struct bytes mine)
{
    if (team->size == 1) {
        out->size = 0;
        buffer_put(out, mine.data, mine.size);
        return buffer_status(out);
    }
    AUTO_FREE int *sizes = calloc(2 * (size_t)team->size, sizeof *sizes);
    TRY(team_agree(team, sizes ? OK : FAIL(E_MEMORY, "out of memory")));
    REQUIRE_MEMORY(sizes);
    int *places = sizes + team->size;
    int size = mine.size <= INT_MAX ? (int)mine.size : -1;
    MPI_Request request;
    TRY_MPI(MPI_Iallgather, &size, 1, MPI_INT, sizes, 1, MPI_INT, team->link->comm, &request);
    TRY(link_wait(team, &request));
    TRY(team_agree(team, lay_out(out, places, sizes, team->size)));
    TRY_MPI(MPI_Iallgatherv, mine.data, size, MPI_BYTE, out->data, sizes, places, MPI_BYTE,
            team->link->comm, &request);
    return link_wait(team, &request);
}
