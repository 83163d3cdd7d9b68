#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int job_rank, job_size;

void job_fail(const char *file, int line, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "FAILED on rank %d of %d, %s:%d: %s\n", job_rank, job_size, file, line,
                  text);
    (void)MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

void job_start(int *count, char ***arguments)
{
    MUST_MPI(MPI_Init(count, arguments));
    MUST_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &job_rank));
    MUST_MPI(MPI_Comm_size(MPI_COMM_WORLD, &job_size));
}

void *job_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    EXPECT(memory, "no memory for %zu items of %zu bytes", count, size);
    return memory;
}

double job_clock(void)
{
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    return MPI_Wtime();
}

hid_t job_file_access(MPI_Comm comm)
{
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL));
    return access;
}

hid_t job_transfer(bool collective)
{
    hid_t transfer = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(H5Pset_dxpl_mpio(transfer, collective ? H5FD_MPIO_COLLECTIVE : H5FD_MPIO_INDEPENDENT));
    return transfer;
}

double job_file_bytes(const char *path)
{
    struct stat about;
    EXPECT(stat(path, &about) == 0, "%s: %m", path);
    return (double)about.st_size;
}
