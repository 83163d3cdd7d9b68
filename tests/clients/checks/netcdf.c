/* "write FILE" makes a netCDF-4 file in parallel: 500 compressed variables along an unlimited
 * dimension, to which the last rank adds nothing. "read FILE" checks it on any number of ranks. */
#include <mpi.h>
#include <netcdf.h>
#include <netcdf_par.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VARIABLES = 500, STEPS = 3, WIDTH = 120 };

#define MUST(call) must(#call, (call))

static void must(const char *text, int result)
{
    if (result != 0) {
        printf("%s: %s\n", text, nc_strerror(result));
        (void)fflush(stdout);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static float value_at(int variable, size_t step, size_t place)
{
    return (float)variable * 1000 + (float)(step * WIDTH + place);
}

static void define(int file)
{
    int dims[2];
    MUST(nc_def_dim(file, "time", NC_UNLIMITED, &dims[0]));
    MUST(nc_def_dim(file, "x", WIDTH, &dims[1]));
    for (int i = 0; i < VARIABLES; i++) {
        char name[16];
        int variable;
        MUST(snprintf(name, sizeof name, "v%03d", i) < 0);
        MUST(nc_def_var(file, name, NC_FLOAT, 2, dims, &variable));
        MUST(nc_def_var_chunking(file, variable, NC_CHUNKED, (size_t[]){2, 50}));
        MUST(nc_def_var_deflate(file, variable, i % 2, 1, 1 + i % 9));
        MUST(nc_put_att_int(file, variable, "number", NC_INT, 1, &i));
        MUST(nc_var_par_access(file, variable, NC_COLLECTIVE));
    }
    MUST(nc_enddef(file));
}

static void write_file(const char *path, size_t rank, size_t writers)
{
    int file;
    MUST(nc_create_par(path, NC_NETCDF4, MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    define(file);
    size_t first = rank < writers ? rank * WIDTH / writers : 0;
    size_t count = rank < writers ? (rank + 1) * WIDTH / writers - first : 0;
    for (size_t step = 0; step < STEPS; step++) {
        for (int variable = 0; variable < VARIABLES; variable++) {
            float values[WIDTH];
            for (size_t i = 0; i < count; i++)
                values[i] = value_at(variable, step, first + i);
            MUST(nc_put_vara_float(file, variable, (size_t[]){step, first},
                                   (size_t[]){count > 0, count}, values));
        }
        if (step == 0)
            MUST(nc_sync(file));
    }
    MUST(nc_close(file));
}

static void read_file(const char *path)
{
    int file, variables;
    size_t steps;
    MUST(nc_open_par(path, NC_NOWRITE, MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    MUST(nc_inq_nvars(file, &variables));
    MUST(nc_inq_dimlen(file, 0, &steps));
    MUST(variables != VARIABLES || steps != STEPS);
    for (int variable = 0; variable < VARIABLES; variable++) {
        float values[STEPS * WIDTH];
        int number, level;
        MUST(nc_get_att_int(file, variable, "number", &number));
        MUST(nc_inq_var_deflate(file, variable, NULL, NULL, &level));
        MUST(number != variable || level != 1 + variable % 9);
        MUST(nc_get_var_float(file, variable, values));
        for (size_t i = 0; i < STEPS * WIDTH; i++)
            MUST(values[i] != value_at(variable, i / WIDTH, i % WIDTH));
    }
    MUST(nc_close(file));
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    MUST(MPI_Init(&argc, &argv));
    MUST(MPI_Comm_rank(MPI_COMM_WORLD, &rank) || MPI_Comm_size(MPI_COMM_WORLD, &ranks));
    MUST(argc != 3);
    if (strcmp(argv[1], "write") == 0)
        write_file(argv[2], (size_t)rank, (size_t)ranks - 1);
    else
        read_file(argv[2]);
    return MPI_Finalize();
}
