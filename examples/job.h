/* What small MPI programs on HDF5 share: checking calls, and timing the whole job. */
#pragma once

#include <hdf5.h>
#include <mpi.h>
#include <stdbool.h>

/* Says where and what on stderr, and ends every rank. */
_Noreturn void job_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define EXPECT(condition, ...) ((condition) ? (void)0 : job_fail(__FILE__, __LINE__, __VA_ARGS__))

/* Yields the result of an HDF5 call, which must not be negative. */
#define MUST(call)                                \
    ({                                            \
        __typeof__(call) result_ = (call);        \
        EXPECT(result_ >= 0, "%s failed", #call); \
        result_;                                  \
    })

#define MUST_MPI(call) EXPECT((call) == MPI_SUCCESS, "%s failed", #call)

extern int job_rank, job_size;

void job_start(int *count, char ***arguments);

/* Zeroed memory for the caller to free. */
void *job_allocate(size_t count, size_t size);

/* The time, once every rank has got here. */
double job_clock(void);

/* Property lists for the caller to close. */
hid_t job_file_access(MPI_Comm comm);
hid_t job_transfer(bool collective);

double job_file_bytes(const char *path);
