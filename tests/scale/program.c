/* What each operation sends and keeps, on the busiest rank, for two numbers of ranks and two of
 * objects. Each rank counts as a host of its own. It prints the figures, and checks how they grow.
 * It runs on 12 ranks, and with SLOW=1 on 32. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene.h"
#include "traffic.h"

enum { FEW_RANKS = 2, FEW_OBJECTS = 4, MANY_OBJECTS = 24, EACH = 8, BYTES_PER_CHUNK = 512 };
enum { MEMORY = COUNTERS, FIGURES };

#define STEPS(X)                                          \
    X(CREATE, "H5Fcreate")                                \
    X(EDIT, "all metadata calls")                         \
    X(FLUSH_EDITS, "flush, same edits")                   \
    X(FLUSH_NOTHING, "flush, no edits")                   \
    X(MEET, "collective read of nothing")                 \
    X(WRITE_NEW, "collective write, new contiguous")      \
    X(WRITE_AGAIN, "collective write, contiguous")        \
    X(READ, "collective read, contiguous")                \
    X(WRITE_ALONE, "independent write, contiguous")       \
    X(WRITE_CHUNK_ALONE, "independent write, new chunk")  \
    X(FLUSH_CHUNK, "flush of those writes")               \
    X(WRITE_CHUNKS, "collective writes, a chunk of each") \
    X(FLUSH_CHUNKS, "flush of those chunks")              \
    X(FLUSH_DIFFERENT, "flush, last rank differs")        \
    X(CLOSE, "H5Fclose")                                  \
    X(OPEN, "H5Fopen to read")                            \
    X(CLOSE_READ, "H5Fclose after reading")

#define AS_CONSTANT(name, text) name,
#define AS_TEXT(name, text)     text,
enum step { STEPS(AS_CONSTANT) STEP_COUNT };
static const char *const step_names[] = {STEPS(AS_TEXT)};

struct costs {
    long of[STEP_COUNT][FIGURES];
};

static struct costs own;

/* Zero under a sanitizer, which has an allocator of its own. */
static long memory_in_use(void)
{
    struct mallinfo2 about = mallinfo2();
    return (long)(about.uordblks + about.hblkhd);
}

#define MEASURE(step, ...)                              \
    do {                                                \
        long before = memory_in_use();                  \
        memset(traffic, 0, sizeof traffic);             \
        __VA_ARGS__;                                    \
        memcpy(own.of[step], traffic, sizeof traffic);  \
        long gained = memory_in_use() - before;         \
        own.of[step][MEMORY] = gained > 0 ? gained : 0; \
    } while (0)

struct run {
    int ranks, objects;
    hid_t file, space, plain, chunked[MANY_OBJECTS + 1];
};

static void set_attribute(hid_t owner, const char *name, int value)
{
    hid_t scalar = MUST(H5Screate(H5S_SCALAR));
    hid_t attribute =
        MUST(H5Acreate2(owner, name, H5T_STD_I32LE, scalar, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, H5T_NATIVE_INT, &value));
    MUST(H5Aclose(attribute) | H5Sclose(scalar));
}

static void edit(struct run *run)
{
    hsize_t size = (hsize_t)run->ranks * EACH;
    hid_t empty = MUST(H5Screate_simple(1, (hsize_t[]){0}, (hsize_t[]){H5S_UNLIMITED}));
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(creation, 1, (hsize_t[]){EACH}) | H5Pset_deflate(creation, 1));
    run->space = MUST(H5Screate_simple(1, &size, NULL));
    run->plain = MUST(H5Dcreate2(run->file, "plain", H5T_NATIVE_INT, run->space, H5P_DEFAULT,
                                 H5P_DEFAULT, H5P_DEFAULT));
    for (int i = 0; i <= run->objects; i++) {
        char name[16];
        MUST(snprintf(name, sizeof name, "g%d", i));
        hid_t group = MUST(H5Gcreate2(run->file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        run->chunked[i] =
            MUST(H5Dcreate2(group, "d", H5T_NATIVE_INT, empty, H5P_DEFAULT, creation, H5P_DEFAULT));
        MUST(H5Dset_extent(run->chunked[i], &size));
        set_attribute(group, "a", i);
        MUST(H5Lcreate_soft("d", group, "s", H5P_DEFAULT, H5P_DEFAULT));
        EXPECT(H5Lexists(group, "s", H5P_DEFAULT) == 1, "the link is missing");
        MUST(H5Gclose(group));
    }
    MUST(H5Sselect_hyperslab(run->space, H5S_SELECT_SET, (hsize_t[]){(hsize_t)job_rank * EACH},
                             NULL, (hsize_t[]){EACH}, NULL));
    MUST(H5Pclose(creation) | H5Sclose(empty));
}

static void write_share(const struct run *run, hid_t dataset, hid_t transfer)
{
    const int values[EACH] = {job_rank + 1};
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, run->space, transfer, values));
}

static void flush(const struct run *run)
{
    MUST(H5Fflush(run->file, H5F_SCOPE_LOCAL));
}

static void move_data(const struct run *run)
{
    int values[EACH];
    hid_t together = job_transfer(true), none = MUST(H5Scopy(run->space));
    MUST(H5Sselect_none(none));
    MEASURE(MEET, MUST(H5Dread(run->plain, H5T_NATIVE_INT, none, none, together, values)));
    MEASURE(WRITE_NEW, write_share(run, run->plain, together));
    MEASURE(WRITE_AGAIN, write_share(run, run->plain, together));
    MEASURE(READ,
            MUST(H5Dread(run->plain, H5T_NATIVE_INT, H5S_BLOCK, run->space, together, values)));
    EXPECT(values[0] == job_rank + 1, "read %d", values[0]);
    flush(run);
    MEASURE(WRITE_ALONE, write_share(run, run->plain, H5P_DEFAULT));
    MEASURE(WRITE_CHUNK_ALONE, write_share(run, run->chunked[run->objects], H5P_DEFAULT));
    MEASURE(FLUSH_CHUNK, flush(run));
    MEASURE(WRITE_CHUNKS,
            for (int i = 0; i < run->objects; i++) write_share(run, run->chunked[i], together));
    MEASURE(FLUSH_CHUNKS, flush(run));
    MUST(H5Sclose(none) | H5Pclose(together));
}

static void use_file(MPI_Comm comm, struct run run)
{
    hid_t access = job_file_access(comm);
    MEASURE(CREATE, run.file = MUST(H5Fcreate("scale.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access)));
    MEASURE(EDIT, edit(&run));
    MEASURE(FLUSH_EDITS, flush(&run));
    MEASURE(FLUSH_NOTHING, flush(&run));
    move_data(&run);
    for (int i = 0; i <= run.objects; i++) {
        set_attribute(run.chunked[i], job_rank == run.ranks - 1 ? "last" : "most", i);
        MUST(H5Dclose(run.chunked[i]));
    }
    MEASURE(FLUSH_DIFFERENT, flush(&run));
    set_attribute(run.file, "done", 1);
    MUST(H5Dclose(run.plain) | H5Sclose(run.space));
    MEASURE(CLOSE, MUST(H5Fclose(run.file)));
    MEASURE(OPEN, run.file = MUST(H5Fopen("scale.h5", H5F_ACC_RDONLY, access)));
    MEASURE(CLOSE_READ, MUST(H5Fclose(run.file)));
    MUST(H5Pclose(access));
}

/* Ranks that have no part sleep, and leave the cores to the others. */
static struct costs measure(int ranks, int objects)
{
    MPI_Comm comm;
    MUST_MPI(MPI_Comm_split(MPI_COMM_WORLD, job_rank < ranks, job_rank, &comm));
    own = (struct costs){0};
    if (job_rank < ranks)
        use_file(comm, (struct run){.ranks = ranks, .objects = objects});
    MUST_MPI(MPI_Comm_free(&comm));
    struct costs most;
    MPI_Request request;
    MUST_MPI(MPI_Iallreduce(&own, &most, STEP_COUNT * FIGURES, MPI_LONG, MPI_MAX, MPI_COMM_WORLD,
                            &request));
    for (int done = 0; !done; sleep_microseconds(2000))
        MUST_MPI(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    return most;
}

static void show(const struct costs *costs, int ranks, int objects)
{
    printf("%2d ranks, %2d objects                reductions collectives sends one-sided MPI-IO "
           "bytes in  memory\n",
           ranks, objects);
    for (enum step step = 0; step < STEP_COUNT; step++) {
        const long *of = costs->of[step];
        printf("%-35s %10ld %11ld %5ld %9ld %6ld %8ld %7ld\n", step_names[step], of[REDUCTIONS],
               of[COLLECTIVES], of[SENDS], of[ONE_SIDED], of[FILE_COLLECTIVES], of[BYTES_IN],
               of[MEMORY]);
    }
}

static void check_agreement(const struct costs *costs)
{
    for (int counter = 0; counter < COUNTERS; counter++) {
        EXPECT(costs->of[EDIT][counter] == 0, "metadata calls sent something");
        EXPECT(costs->of[WRITE_ALONE][counter] == 0, "a write to known storage sent something");
    }
    /* One is the rendezvous. The other keeps space from being reused while it is being read. */
    const long *meet = costs->of[MEET];
    EXPECT(meet[REDUCTIONS] >= 1 && meet[REDUCTIONS] <= 2 && meet[BYTES_IN] <= 256 &&
               meet[COLLECTIVES] + meet[SENDS] + meet[FILE_COLLECTIVES] == 0,
           "a rendezvous is more than one small reduction");
    EXPECT(costs->of[FLUSH_EDITS][SENDS] + costs->of[CLOSE][SENDS] == 0, "equal edits travelled");
    for (enum step step = 0; step < STEP_COUNT; step++)
        EXPECT(costs->of[step][ONE_SIDED] == 0 || step == WRITE_CHUNK_ALONE,
               "%s made a one-sided call", step_names[step]);
}

/* Compares what one more object costs among few ranks and among many. The tree that differing edits
 * travel up gives a rank one letter for each doubling. */
static void check_growth(struct costs costs[2][2])
{
    long doublings = 1;
    while (1L << doublings < job_size)
        doublings++;
    for (enum step step = 0; step < STEP_COUNT; step++) {
        for (int figure = 0; figure < FIGURES; figure++) {
            long few = costs[0][1].of[step][figure] - costs[0][0].of[step][figure];
            long many = costs[1][1].of[step][figure] - costs[1][0].of[step][figure];
            long noise = figure == MEMORY ? 64 * 1024 : figure == BYTES_IN ? 256 : 2;
            if (step == FLUSH_DIFFERENT && figure == BYTES_IN)
                few *= doublings;
            /* Until there are enough to shelve, every rank knows where each new chunk is. */
            if (step == WRITE_CHUNKS && (figure == BYTES_IN || figure == MEMORY))
                noise += job_size * (MANY_OBJECTS - FEW_OBJECTS) * BYTES_PER_CHUNK;
            EXPECT(step == WRITE_CHUNK_ALONE || many <= 2 * labs(few) + noise,
                   "%s: more objects add %ld to column %d on %d ranks, but %ld on %d",
                   step_names[step], many, figure + 1, job_size, few, FEW_RANKS);
        }
    }
}

int main(int argc, char **argv)
{
    job_start(&argc, &argv);
    const int ranks[] = {FEW_RANKS, job_size}, objects[] = {FEW_OBJECTS, MANY_OBJECTS};
    static struct costs costs[2][2];
    (void)measure(job_size, 1); /* MPI and Tutti both set memory aside at first use. */
    for (int i = 0; i < 4; i++)
        costs[i / 2][i % 2] = measure(ranks[i / 2], objects[i % 2]);
    for (int i = 0; i < 4 && job_rank == 0; i++)
        show(&costs[i / 2][i % 2], ranks[i / 2], objects[i % 2]);
    EXPECT(fflush(stdout) == 0, "%m");
    for (int i = 0; i < 4 && job_rank == 0; i++)
        check_agreement(&costs[i / 2][i % 2]);
    if (job_rank == 0)
        check_growth(costs);
    MUST_MPI(MPI_Finalize());
    return 0;
}
