/* Values that are more than bytes, in compressed chunks that ranks share: of variable length,
 * references, converted and transformed. Each is written collectively, independently, and
 * collectively with a rank absent. Ranks: 3 */
#include <hdf5_hl.h>
#include <stdio.h>
#include <stdlib.h>

#include "script.h"

static enum manner { COLLECTIVE, INDEPENDENT, ONE_ABSENT, MANNERS } manner;

/* A dataset in which each rank has every third element. */
struct share {
    hid_t file, dataset, space, transfer;
};

static struct share share_begin(hid_t file, hid_t type, hsize_t each)
{
    struct share share = {.file = file, .transfer = job_transfer(manner != INDEPENDENT)};
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(creation, 1, (hsize_t[]){2 * each}) | H5Pset_deflate(creation, 1));
    share.space = MUST(H5Screate_simple(1, (hsize_t[]){3 * each}, NULL));
    share.dataset =
        MUST(H5Dcreate2(file, "d", type, share.space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Sselect_hyperslab(share.space, H5S_SELECT_SET, (hsize_t[]){(hsize_t)job_rank},
                             (hsize_t[]){3}, &each, NULL));
    MUST(H5Pclose(creation));
    return share;
}

/* The absent rank writes by itself, and then serves the others from its flush. */
static void share_write(const struct share *share, hid_t type, const void *values)
{
    if (manner == ONE_ABSENT && job_rank == 0)
        MUST(H5Pset_dxpl_mpio(share->transfer, H5FD_MPIO_INDEPENDENT));
    MUST(H5Dwrite(share->dataset, type, H5S_BLOCK, share->space, share->transfer, values));
    if (manner == ONE_ABSENT)
        MUST(H5Fflush(share->file, H5F_SCOPE_LOCAL));
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
}

static void share_end(const struct share *share, const char *outline)
{
    MUST(H5Pclose(share->transfer) | H5Sclose(share->space) | H5Dclose(share->dataset));
    MUST(H5Fclose(share->file));
    scene_end(outline);
}

static void strings(void)
{
    static const char *const words[][2] = {{"zero", "three"}, {NULL, "four"}, {"two", "five"}};
    static const char outline[] = "/d text(zero - two three four five)";
    hid_t type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, H5T_VARIABLE));
    struct share share = share_begin(scene_create(), type, 2);
    share_write(&share, type, words[job_rank]);
    expect_view(share.file, outline);
    char *read[2];
    MUST(H5Dread(share.dataset, type, H5S_BLOCK, share.space, share.transfer, read));
    EXPECT(strcmp(read[1], words[job_rank][1]) == 0, "read %s", read[1]);
    MUST(H5free_memory(read[0]) | H5free_memory(read[1]) | H5Tclose(type));
    share_end(&share, outline);
}

static void converted_sequences(void)
{
    static const char outline[] = "/d list(<> <1> <2 3> <1> <2 3> <3 4 5>)";
    int numbers[] = {0, 1, 2, 3, 4, 5};
    size_t rank = (size_t)job_rank;
    hid_t stored = MUST(H5Tvlen_create(H5T_STD_I16BE)), type = MUST(H5Tvlen_create(H5T_NATIVE_INT));
    struct share share = share_begin(scene_create(), stored, 2);
    share_write(&share, type, (hvl_t[]){{rank, numbers + rank}, {rank + 1, numbers + rank + 1}});
    expect_view(share.file, outline);
    MUST(H5Tclose(type) | H5Tclose(stored));
    share_end(&share, outline);
}

/* Each rank refers to an object that all have made, and to one that only it has. */
static void object_references(void)
{
    hid_t file = scene_create();
    (void)script_run(file, "group /g; 0: group /r0; 1: type /r1 i16; 2: dataset /r2 compact i32 1");
    hobj_ref_t references[2];
    MUST(H5Rcreate(references, file, "g", H5R_OBJECT, H5I_INVALID_HID));
    MUST(H5Rcreate(references + 1, file, (char[]){'r', (char)('0' + job_rank), '\0'}, H5R_OBJECT,
                   H5I_INVALID_HID));
    struct share share = share_begin(file, H5T_STD_REF_OBJ, 2);
    share_write(&share, H5T_STD_REF_OBJ, references);
    share_end(&share, "/d ref(/g /g /g /r0 /r1 /r2), /g group, /r0 group, /r1 type i16, "
                      "/r2 i32(0)");
}

/* The same region makes the same attribute on every rank, so no warning comes. */
static void region_references(void)
{
    struct share share = share_begin(scene_create(), H5T_STD_REF_DSETREG, 2);
    hid_t whole = MUST(H5Dget_space(share.dataset)), scalar = MUST(H5Screate(H5S_SCALAR));
    hdset_reg_ref_t references[2];
    MUST(H5Rcreate(references, share.file, "d", H5R_DATASET_REGION, share.space));
    MUST(H5Rcreate(references + 1, share.file, "d", H5R_DATASET_REGION, whole));
    share_write(&share, H5T_STD_REF_DSETREG, references);
    hid_t attribute =
        MUST(H5Acreate2(share.dataset, "a", H5T_STD_REF_DSETREG, scalar, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, H5T_STD_REF_DSETREG, references + 1));
    MUST(H5Aclose(attribute) | H5Sclose(scalar) | H5Sclose(whole));
    share_end(&share, "/d ref(/d:0-3 /d:1-4 /d:2-5 /d:0-5 /d:0-5 /d:0-5) @a=ref(/d:0-5)");
}

/* Each rank has a memory type of its own, and its value is clipped or cut to fit. */
static void conversions(void)
{
    struct share share = share_begin(scene_create(), H5T_STD_I16BE, 2);
    if (job_rank == 0)
        share_write(&share, H5T_NATIVE_DOUBLE, (double[]){1.75, -1e9});
    else if (job_rank == 1)
        share_write(&share, H5T_NATIVE_LLONG, (long long[]){2, 1LL << 40});
    else
        share_write(&share, H5T_NATIVE_UCHAR, (unsigned char[]){3, 255});
    share_end(&share, "/d i16(1 2 3 -32768 32767 255)");
}

/* A write of one member leaves the other as it was. */
static void members(void)
{
    hid_t both = MUST(H5Tcreate(H5T_COMPOUND, 2 * sizeof(int)));
    hid_t one = MUST(H5Tcreate(H5T_COMPOUND, sizeof(double)));
    MUST(H5Tinsert(both, "x", 0, H5T_NATIVE_INT) |
         H5Tinsert(both, "y", sizeof(int), H5T_NATIVE_INT));
    MUST(H5Tinsert(one, job_rank == 1 ? "x" : "y", 0, H5T_NATIVE_DOUBLE));
    hid_t file = scene_create();
    MUST(H5Tcommit2(file, "t", both, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    struct share share = share_begin(file, both, 1);
    share_write(&share, both, (int[]){job_rank + 1, job_rank + 1});
    share_write(&share, one, (double[]){9});
    MUST(H5Tclose(one) | H5Tclose(both));
    share_end(&share, "/d shared record(<1 9> <9 2> <3 9>), /t type record links=2");
}

/* The transforms differ so that all ranks store 12, and each reads back something else. There are
 * enough values for the ranks to send their parts of a chunk to one owner. */
static void transforms(void)
{
    enum { EACH = 40000 };
    static const char *const writing[] = {"x+11", "6*x", "(x+1)*x"};
    static const char *const reading[] = {"x/12", "x-10", "x/2-3"};
    struct share share = share_begin(scene_create(), H5T_IEEE_F64BE, EACH);
    int *values = job_allocate(EACH, sizeof *values), *read = job_allocate(EACH, sizeof *read);
    for (size_t i = 0; i < EACH; i++)
        values[i] = job_rank + 1;
    MUST(H5Pset_data_transform(share.transfer, writing[job_rank]));
    share_write(&share, H5T_NATIVE_INT, values);
    MUST(H5Pset_data_transform(share.transfer, reading[job_rank]));
    MUST(H5Dread(share.dataset, H5T_NATIVE_INT, H5S_BLOCK, share.space, share.transfer, read));
    for (size_t i = 0; i < EACH; i++)
        EXPECT(read[i] == job_rank + 1 && values[i] == read[i], "%d and %d", read[i], values[i]);
    free(values);
    free(read);
    share_end(&share, "/d f64(120000 of 12)");
}

/* All ranks attach the scale, or only one. */
static void scales(void)
{
    struct share share = share_begin(scene_create(), H5T_NATIVE_INT, 1);
    (void)script_run(share.file, "dataset /x deflated i16 3; 2: write /x 0 1 3 5");
    hid_t scale = MUST(H5Dopen2(share.file, "x", H5P_DEFAULT));
    if (manner == COLLECTIVE || job_rank == (int)manner) {
        MUST(H5DSset_scale(scale, "across"));
        MUST(H5DSattach_scale(share.dataset, scale, 0));
        MUST(H5DSset_label(share.dataset, 0, "width"));
    }
    share_write(&share, H5T_NATIVE_INT, &job_rank);
    MUST(H5Fflush(share.file, H5F_SCOPE_LOCAL));
    EXPECT(H5DSis_attached(share.dataset, scale, 0) == 1, "the scale is not attached");
    MUST(H5Dclose(scale));
    share_end(&share, "/d i32(0 1 2) @DIMENSION_LABELS=text(width) @DIMENSION_LIST=list(</x>), "
                      "/x i16(5 5 5) @CLASS=text(DIMENSION_SCALE) @NAME=text(across) "
                      "@REFERENCE_LIST=record(</d 0>)");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(strings),     SCENE(converted_sequences), SCENE(object_references),
        SCENE(conversions), SCENE(region_references),   SCENE(members),
        SCENE(scales),      SCENE(transforms),
    };
    static const char *const manners[] = {"collective", "independent", "one_absent"};
    job_start(&argc, &argv);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        for (manner = COLLECTIVE; manner < MANNERS; manner++) {
            char name[64];
            MUST(snprintf(name, sizeof name, "%s_%s", scenes[i].name, manners[manner]));
            if (scene_begin(name))
                scenes[i].play();
        }
    }
    MUST_MPI(MPI_Finalize());
    return 0;
}
