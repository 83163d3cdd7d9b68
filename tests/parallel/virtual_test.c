/* Ranks read and write a virtual dataset whose sources are their own files and a shared dataset,
 * and copy objects together and alone.
 * Ranks: 3 */
#include <hdf5_hl.h>
#include <stdio.h>

#include "job.h"

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

enum { RANKS = 3, ROWS = 2 * RANKS, COLUMNS = 4 };

static hid_t select_rows(hsize_t size, hsize_t first, hsize_t count)
{
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){size, COLUMNS}, NULL));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL,
                             (hsize_t[]){count, COLUMNS}, NULL));
    return space;
}

static void fill_row(int values[COLUMNS], int row)
{
    for (int i = 0; i < COLUMNS; i++)
        values[i] = 10 * row + i;
}

static hid_t write_own_file(const char *name)
{
    int row[COLUMNS];
    fill_row(row, job_rank);
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULTS)),
          type = MUST(H5Tcopy(H5T_NATIVE_INT));
    MUST(H5Tcommit2(file, "type", type, H5P_DEFAULT, DEFAULTS));
    MUST(H5LTmake_dataset(file, "row", 2, (hsize_t[]){1, COLUMNS}, type, row));
    MUST(H5Tclose(type) | H5Fclose(file));
    return MUST(H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT));
}

static void map(hid_t list, hid_t virtual, const char *file, const char *name, hid_t source)
{
    MUST(H5Pset_virtual(list, virtual, file, name, source));
    MUST(H5Sclose(virtual) | H5Sclose(source));
}

/* The first rows are in the ranks' files, and the others in a compressed dataset beside it. */
static hid_t create_virtual(hid_t file)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE)), space = select_rows(RANKS, 0, RANKS);
    MUST(H5Pset_chunk(list, 2, (hsize_t[]){2, COLUMNS}));
    MUST(H5Pset_deflate(list, 1));
    MUST(H5Dclose(MUST(H5Dcreate2(file, "shared", H5T_NATIVE_INT, space, 0, list, 0))));
    MUST(H5Pclose(list));
    list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    map(list, select_rows(ROWS, RANKS, RANKS), ".", "shared", space);
    for (int rank = 0; rank < RANKS; rank++) {
        char name[32];
        MUST(snprintf(name, sizeof name, "rank%d.h5", rank));
        map(list, select_rows(ROWS, (hsize_t)rank, 1), name, "row", select_rows(1, 0, 1));
    }
    space = select_rows(ROWS, 0, ROWS);
    hid_t dataset = MUST(H5Dcreate2(file, "virtual", H5T_NATIVE_INT, space, 0, list, 0));
    MUST(H5Sclose(space) | H5Pclose(list));
    return dataset;
}

static void expect_rows(hid_t file, const char *name, hid_t transfer, int first, int count)
{
    int values[ROWS][COLUMNS];
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT));
    MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, transfer, values));
    for (int row = 0; row < count; row++)
        for (int i = 0; i < COLUMNS; i++)
            EXPECT(values[row][i] == 10 * (first + row) + i, "%s has %d at %d, %d", name,
                   values[row][i], row, i);
    MUST(H5Dclose(dataset));
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    char name[32];
    int row[COLUMNS];
    MUST(snprintf(name, sizeof name, "rank%d.h5", job_rank));
    hid_t own = write_own_file(name);
    hid_t access = job_file_access(MPI_COMM_WORLD), together = job_transfer(true);
    hid_t file = MUST(H5Fcreate("whole.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t dataset = create_virtual(file), part = select_rows(ROWS, (hsize_t)job_rank + RANKS, 1);
    fill_row(row, RANKS + job_rank);
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, part, together, row));
    expect_rows(file, "virtual", together, 0, ROWS);
    MUST(H5Ocopy(file, "shared", file, "copied together", DEFAULTS));
    MUST(H5Ocopy(own, "row", file, name, DEFAULTS));
    MUST(H5Sclose(part) | H5Dclose(dataset) | H5Fclose(file) | H5Fclose(own));

    file = MUST(H5Fopen("whole.h5", H5F_ACC_RDONLY, access));
    if (job_rank == 1)
        expect_rows(file, "virtual", H5P_DEFAULT, 0, ROWS);
    expect_rows(file, "copied together", together, RANKS, RANKS);
    for (int rank = 0; rank < RANKS; rank++) {
        MUST(snprintf(name, sizeof name, "rank%d.h5", rank));
        expect_rows(file, name, together, rank, 1);
    }
    MUST(H5Fclose(file) | H5Pclose(access) | H5Pclose(together));
    MUST_MPI(MPI_Finalize());
    return 0;
}
