/* A file access list keeps its communicator and hints after the caller frees them, and copying or
 * closing it involves no other rank. Ranks: 2 */
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENSURE(condition)                                  \
    do {                                                   \
        if (!(condition)) {                                \
            printf("line %d: %s\n", __LINE__, #condition); \
            exit(MPI_Abort(MPI_COMM_WORLD, 1) + 1);        \
        }                                                  \
    } while (0)

static hid_t list_with_hint(const char *value)
{
    MPI_Comm comm;
    MPI_Info info;
    ENSURE(!MPI_Comm_dup(MPI_COMM_WORLD, &comm) && !MPI_Info_create(&info));
    ENSURE(!MPI_Info_set(info, "cb_nodes", value));
    hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    ENSURE(H5Pset_fapl_mpio(list, comm, info) == 0);
    ENSURE(!MPI_Comm_free(&comm) && !MPI_Info_free(&info));
    return list;
}

static void check_contents(hid_t list, const char *expected)
{
    MPI_Comm comm;
    MPI_Info info;
    char value[8];
    int found, relation;
    ENSURE(H5Pget_driver(list) == H5FD_MPIO && H5Pget_fapl_mpio(list, &comm, &info) == 0);
    ENSURE(!MPI_Comm_compare(comm, MPI_COMM_WORLD, &relation) && relation == MPI_CONGRUENT);
    ENSURE(!MPI_Info_get(info, "cb_nodes", sizeof value - 1, value, &found) && found);
    ENSURE(strcmp(value, expected) == 0);
    ENSURE(!MPI_Comm_free(&comm) && !MPI_Info_free(&info));
}

int main(int argc, char **argv)
{
    int rank;
    ENSURE(!MPI_Init(&argc, &argv) && !MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    ENSURE(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) == 0);
    hid_t list = list_with_hint("1"), same = list_with_hint("1"), other = list_with_hint("2");
    ENSURE(H5Pequal(list, same) == 1 && H5Pequal(list, other) == 0);
    ENSURE(H5Pset_fapl_mpio(list, MPI_COMM_NULL, MPI_INFO_NULL) < 0);
    if (rank == 0) {
        hid_t copy = H5Pcopy(list);
        ENSURE(H5Pclose(list) == 0);
        list = copy;
    }
    check_contents(list, "1");
    ENSURE(H5Pset_fapl_sec2(other) == 0 && H5Pget_fapl_mpio(other, NULL, NULL) < 0);
    ENSURE(!MPI_Finalize());
    return (H5Pclose(list) | H5Pclose(same) | H5Pclose(other)) < 0;
}
