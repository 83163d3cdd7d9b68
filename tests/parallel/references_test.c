/* Ranks store references: the same ones in an attribute, their own in a dataset, and one that rank
 * zero alone makes and holds past the close. With the argument "read" it only checks the files.
 * Debian's stock library can read only the file of old references.
 *
 * Ranks: 1 3 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"

enum { KINDS = 3, NAME_SIZE = 32 };

static const char new_file[] = "references.new";

static hid_t list_space(hsize_t count)
{
    return MUST(H5Screate_simple(1, &count, NULL));
}

static hid_t own_place(int rank)
{
    hid_t space = list_space((hsize_t)job_size);
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, &(hsize_t){(hsize_t)rank}));
    return space;
}

/* Each rank writes the element at its own place. */
static void write_own(hid_t file, const char *name, hid_t type, const void *value, bool collective)
{
    hid_t place = own_place(job_rank), one = list_space(1), dxpl = job_transfer(collective);
    hid_t dataset =
        MUST(H5Dcreate2(file, name, type, place, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, type, one, place, dxpl, value));
    MUST(H5Dclose(dataset));
}

static void write_attribute(hid_t file, const char *name, hid_t type, hsize_t count,
                            const void *values)
{
    hid_t attribute =
        MUST(H5Acreate2(file, name, type, list_space(count), H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, type, values));
    MUST(H5Aclose(attribute));
}

static hid_t create_with_target(const char *name)
{
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, job_file_access(MPI_COMM_WORLD)));
    write_own(file, "target", H5T_NATIVE_INT, &job_rank, true);
    write_attribute(file, "size", H5T_NATIVE_INT, 1, &job_size);
    return file;
}

static void write_old(void)
{
    hid_t file = create_with_target("old.h5");
    hdset_reg_ref_t region;
    MUST(H5Rcreate(&region, file, "target", H5R_DATASET_REGION, own_place(0)));
    write_attribute(file, "shared", H5T_STD_REF_DSETREG, 1, &region);
    MUST(H5Rcreate(&region, file, "target", H5R_DATASET_REGION, own_place(job_rank)));
    write_own(file, "collective", H5T_STD_REF_DSETREG, &region, true);
    write_own(file, "independent", H5T_STD_REF_DSETREG, &region, false);
    MUST(H5Fclose(file));
}

static void write_new(H5R_ref_t *held)
{
    hid_t file = create_with_target(new_file);
    H5R_ref_t shared[KINDS], own;
    MUST(H5Rcreate_region(file, "target", own_place(0), H5P_DEFAULT, &shared[0]));
    MUST(H5Rcreate_object(file, "target", H5P_DEFAULT, &shared[1]));
    MUST(H5Rcreate_attr(file, "/", "size", H5P_DEFAULT, &shared[2]));
    write_attribute(file, "shared", H5T_STD_REF, KINDS, shared);
    MUST(H5Treclaim(H5T_STD_REF, list_space(KINDS), H5P_DEFAULT, shared));
    MUST(H5Rcreate_region(file, "target", own_place(job_rank), H5P_DEFAULT, &own));
    write_own(file, "collective", H5T_STD_REF, &own, true);
    write_own(file, "independent", H5T_STD_REF, &own, false);
    MUST(H5Rdestroy(&own));
    if (job_rank == 0) {
        MUST(H5Gclose(H5Gcreate2(file, "alone", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
        MUST(H5Rcreate_object(file, "alone", H5P_DEFAULT, held));
        write_attribute(file, "alone", H5T_STD_REF, 1, held);
    }
    MUST(H5Fclose(file));
}

static void expect_name(H5R_ref_t *reference, const char *expected)
{
    char name[NAME_SIZE];
    MUST(H5Rget_obj_name(reference, H5P_DEFAULT, name, sizeof name));
    EXPECT(strcmp(name, expected) == 0, "the reference leads to %s, not %s", name, expected);
    MUST(H5Rdestroy(reference));
}

static void expect_region(H5R_ref_t *reference, int rank)
{
    hid_t target = MUST(H5Ropen_object(reference, H5P_DEFAULT, H5P_DEFAULT));
    hid_t region = MUST(H5Ropen_region(reference, H5P_DEFAULT, H5P_DEFAULT));
    int value = -1;
    MUST(H5Dread(target, H5T_NATIVE_INT, list_space(1), region, H5P_DEFAULT, &value));
    EXPECT(value == rank, "the region of rank %d holds %d", rank, value);
    MUST(H5Dclose(target));
    expect_name(reference, "/target");
}

static void read_attribute(H5R_ref_t *out, hid_t file, const char *name)
{
    hid_t attribute = MUST(H5Aopen(file, name, H5P_DEFAULT));
    MUST(H5Aread(attribute, H5T_STD_REF, out));
    MUST(H5Aclose(attribute));
}

static void check_regions(hid_t file, const char *name)
{
    H5R_ref_t *regions = job_allocate((size_t)job_size, sizeof *regions);
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT));
    MUST(H5Dread(dataset, H5T_STD_REF, H5S_ALL, H5S_ALL, H5P_DEFAULT, regions));
    for (int rank = 0; rank < job_size; rank++)
        expect_region(&regions[rank], rank);
    MUST(H5Dclose(dataset));
    free(regions);
}

static void check(const char *name)
{
    hid_t file = MUST(H5Fopen(name, H5F_ACC_RDONLY, job_file_access(MPI_COMM_WORLD)));
    check_regions(file, "collective");
    check_regions(file, "independent");
    H5R_ref_t references[KINDS] = {0};
    read_attribute(references, file, "shared");
    expect_region(&references[0], 0);
    if (name == new_file) {
        expect_name(&references[1], "/target");
        MUST(H5Aclose(H5Ropen_attr(&references[2], H5P_DEFAULT, H5P_DEFAULT)));
        expect_name(&references[2], "/");
        read_attribute(references, file, "alone");
        expect_name(&references[0], "/alone");
    }
    MUST(H5Fclose(file));
}

int main(int argc, char **argv)
{
    MUST(setenv("TUTTI_STRICT", "1", 1));
    job_start(&argc, &argv);
    if (argc < 2 || strcmp(argv[1], "read") != 0) {
        H5R_ref_t held;
        write_old();
        write_new(&held);
        if (job_rank == 0)
            expect_name(&held, "/alone");
        MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    }
    check("old.h5");
    check(new_file);
    MUST_MPI(MPI_Finalize());
    return 0;
}
