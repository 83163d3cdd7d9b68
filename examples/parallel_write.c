/* Each rank writes its rows of one compressed dataset, then reads and checks another rank's.
 *
 *     h5pcc parallel_write.c -o parallel_write
 *     mpirun -n 4 ./parallel_write
 */
#include <hdf5.h>
#include <mpi.h>
#include <stdio.h>

enum { ROWS_PER_RANK = 100, COLUMNS = 500 };

/* HDF5 has printed the reason by the time that a call returns a negative number. */
static hid_t check(hid_t result)
{
    if (result < 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    return result;
}

static int value_at(int rank, int row, int column)
{
    return (rank * ROWS_PER_RANK + row) * COLUMNS + column;
}

/* The part of the dataset that belongs to a rank. */
static hid_t select_rows(hid_t dataset, int rank)
{
    hsize_t start[] = {(hsize_t)rank * ROWS_PER_RANK, 0}, count[] = {ROWS_PER_RANK, COLUMNS};
    hid_t rows = check(H5Dget_space(dataset));
    check(H5Sselect_hyperslab(rows, H5S_SELECT_SET, start, NULL, count, NULL));
    return rows;
}

static void write_field(hid_t access, hid_t transfer, int rank, int ranks)
{
    static int values[ROWS_PER_RANK][COLUMNS];
    for (int row = 0; row < ROWS_PER_RANK; row++)
        for (int column = 0; column < COLUMNS; column++)
            values[row][column] = value_at(rank, row, column);

    /* A chunk may span several ranks' rows. */
    hsize_t shape[] = {(hsize_t)ranks * ROWS_PER_RANK, COLUMNS}, chunk[] = {64, COLUMNS};
    hid_t space = check(H5Screate_simple(2, shape, NULL));
    hid_t creation = check(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_chunk(creation, 2, chunk));
    check(H5Pset_shuffle(creation));
    check(H5Pset_deflate(creation, 4));

    hid_t file = check(H5Fcreate("field.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t dataset =
        check(H5Dcreate2(file, "field", H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    hid_t rows = select_rows(dataset, rank);
    check(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, rows, transfer, values));

    check(H5Sclose(rows));
    check(H5Dclose(dataset));
    check(H5Fclose(file));
    check(H5Pclose(creation));
    check(H5Sclose(space));
}

/* Returns how many of the values that `writer` wrote are wrong. */
static int read_field(hid_t access, hid_t transfer, int writer)
{
    static int values[ROWS_PER_RANK][COLUMNS];
    hid_t file = check(H5Fopen("field.h5", H5F_ACC_RDONLY, access));
    hid_t dataset = check(H5Dopen2(file, "field", H5P_DEFAULT));
    hid_t rows = select_rows(dataset, writer);
    check(H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, rows, transfer, values));
    check(H5Sclose(rows));
    check(H5Dclose(dataset));
    check(H5Fclose(file));

    int wrong = 0;
    for (int row = 0; row < ROWS_PER_RANK; row++)
        for (int column = 0; column < COLUMNS; column++)
            wrong += values[row][column] != value_at(writer, row, column);
    return wrong;
}

/* MPI's calls end the job if they fail, so they need no checks. */
int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    hid_t access = check(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    hid_t transfer = check(H5Pcreate(H5P_DATASET_XFER));
    check(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));

    write_field(access, transfer, rank, ranks);
    int wrong = read_field(access, transfer, (rank + 1) % ranks);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks wrote field.h5 and read it back with %d wrong values\n", ranks, wrong);

    check(H5Pclose(transfer));
    check(H5Pclose(access));
    MPI_Finalize();
    return wrong != 0;
}
