/* Counts a process's MPI calls through the profiling interface. One file of a program includes it.
 * Calls that Tutti does not make are counted too, so that a change to them cannot hide. */
#pragma once

#include <mpi.h>

enum { REDUCTIONS, COLLECTIVES, SENDS, ONE_SIDED, FILE_COLLECTIVES, BYTES_IN, COUNTERS };

static long traffic[COUNTERS];

static long bytes_of(long count, MPI_Datatype type)
{
    int size;
    return PMPI_Type_size(type, &size) == MPI_SUCCESS ? count * size : 0;
}

/* With no counts, gives the number of ranks. */
static long sum_over(MPI_Comm comm, const int counts[])
{
    int ranks = 0;
    long sum = 0;
    (void)PMPI_Comm_size(comm, &ranks);
    for (int i = 0; i < ranks; i++)
        sum += counts ? counts[i] : 1;
    return sum;
}

#define SPREAD(...) __VA_ARGS__

#define COUNTED(name, counter, bytes, parameters, arguments) \
    int MPI_##name parameters                                \
    {                                                        \
        traffic[counter]++;                                  \
        traffic[BYTES_IN] += (bytes);                        \
        return PMPI_##name arguments;                        \
    }

/* A blocking call and its non-blocking twin. */
#define COUNTED_TWINS(name, twin, counter, bytes, parameters, arguments)      \
    COUNTED(name, counter, bytes, parameters, arguments)                      \
    COUNTED(twin, counter, bytes, (SPREAD parameters, MPI_Request * request), \
            (SPREAD arguments, request))

/* clang-format off */
#define REDUCING (const void *in, void *out, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm), \
    (in, out, n, type, op, comm)
#define GATHERING (const void *in, int m, MPI_Datatype sent, void *out, int n, MPI_Datatype type, \
    MPI_Comm comm), (in, m, sent, out, n, type, comm)
#define SENDING (const void *in, int n, MPI_Datatype type, int to, int tag, MPI_Comm comm), \
    (in, n, type, to, tag, comm)
#define TWINS(...) COUNTED_TWINS(__VA_ARGS__)

TWINS(Allreduce, Iallreduce, REDUCTIONS, bytes_of(n, type), REDUCING)
TWINS(Exscan, Iexscan, COLLECTIVES, bytes_of(n, type), REDUCING)
TWINS(Scan, Iscan, COLLECTIVES, bytes_of(n, type), REDUCING)
TWINS(Allgather, Iallgather, COLLECTIVES, bytes_of(n * sum_over(comm, NULL), type), GATHERING)
TWINS(Alltoall, Ialltoall, COLLECTIVES, bytes_of(n * sum_over(comm, NULL), type), GATHERING)
TWINS(Allgatherv, Iallgatherv, COLLECTIVES, bytes_of(sum_over(comm, counts), type),
      (const void *in, int m, MPI_Datatype sent, void *out, const int counts[], const int places[],
       MPI_Datatype type, MPI_Comm comm), (in, m, sent, out, counts, places, type, comm))
TWINS(Bcast, Ibcast, COLLECTIVES, bytes_of(n, type),
      (void *out, int n, MPI_Datatype type, int root, MPI_Comm comm), (out, n, type, root, comm))
TWINS(Barrier, Ibarrier, COLLECTIVES, 0, (MPI_Comm comm), (comm))
TWINS(Send, Isend, SENDS, 0, SENDING)
TWINS(Ssend, Issend, SENDS, 0, SENDING)

COUNTED(Comm_dup, COLLECTIVES, 0, (MPI_Comm comm, MPI_Comm *out), (comm, out))
COUNTED(Comm_split, COLLECTIVES, 0, (MPI_Comm comm, int colour, int key, MPI_Comm *out),
        (comm, colour, key, out))
COUNTED(Comm_split_type, COLLECTIVES, 0, (MPI_Comm comm, int kind, int key, MPI_Info info,
        MPI_Comm *out), (comm, kind, key, info, out))
COUNTED(Win_allocate, COLLECTIVES, 0, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
        void *base, MPI_Win *out), (size, unit, info, comm, base, out))
COUNTED(Win_lock, ONE_SIDED, 0, (int kind, int rank, int hints, MPI_Win window),
        (kind, rank, hints, window))
COUNTED(Win_flush, ONE_SIDED, 0, (int rank, MPI_Win window), (rank, window))
COUNTED(File_open, FILE_COLLECTIVES, 0, (MPI_Comm comm, const char *path, int mode, MPI_Info info,
        MPI_File *out), (comm, path, mode, info, out))
COUNTED(File_close, FILE_COLLECTIVES, 0, (MPI_File *file), (file))
COUNTED(File_sync, FILE_COLLECTIVES, 0, (MPI_File file), (file))
COUNTED(File_set_size, FILE_COLLECTIVES, 0, (MPI_File file, MPI_Offset size), (file, size))
/* clang-format on */

int MPI_Mrecv(void *out, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *about)
{
    traffic[BYTES_IN] += bytes_of(count, type);
    return PMPI_Mrecv(out, count, type, message, about);
}
