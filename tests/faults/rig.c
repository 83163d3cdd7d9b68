#include "rig.h"

#include <fnmatch.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "interpose.h"

unsigned rig_rank, rig_ranks = 1;
bool rig_full;

static bool parallel;
static FILE *judge;
static uint64_t random_state;

unsigned long rig_setting(const char *name, unsigned long otherwise)
{
    const char *text = getenv(name);
    return text && *text ? strtoul(text, NULL, 10) : otherwise;
}

uint64_t rig_random(uint64_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 33) % bound;
}

void rig_start(int count, char **arguments)
{
    NEED(count == 2);
    parallel = strcmp(arguments[1], "0") != 0;
    if (parallel) {
        int rank, ranks;
        NEED(MPI_Init(NULL, NULL) == MPI_SUCCESS);
        NEED(MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS);
        NEED(MPI_Comm_size(MPI_COMM_WORLD, &ranks) == MPI_SUCCESS);
        rig_rank = (unsigned)rank;
        rig_ranks = (unsigned)ranks;
    }
    rig_full = rig_setting("FAULTS_FULL", 0);
    NEED(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) >= 0);
    own_filter_register(fault_in_filter);
    NEED(rig_rank > 0 || (judge = fopen("cases", "a")));
}

void rig_finish(void)
{
    NEED(!judge || fclose(judge) == 0);
    NEED(!parallel || MPI_Finalize() == MPI_SUCCESS);
}

/* It sleeps, since a rank that spins may keep the other from the processor. */
static uint64_t reduce(uint64_t mine, MPI_Op operation)
{
    if (!parallel)
        return mine;
    MPI_Request request;
    NEED(MPI_Iallreduce(MPI_IN_PLACE, &mine, 1, MPI_UINT64_T, operation, MPI_COMM_WORLD,
                        &request) == MPI_SUCCESS);
    for (int done = false, polls = 0; !done; polls++) {
        if (polls > 50)
            (void)usleep(20); /* Waking early does no harm. */
        NEED(MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    }
    return mine;
}

uint64_t rig_largest(uint64_t mine)
{
    return reduce(mine, MPI_MAX);
}

uint64_t rig_sum(uint64_t mine)
{
    return reduce(mine, MPI_SUM);
}

void rig_barrier(void)
{
    (void)rig_largest(0);
}

void rig_each_scenario(void (*test)(struct scenario), bool every_origin)
{
    const char *pattern = getenv("FAULTS_ONLY");
    unsigned long seed = rig_setting("FAULTS_SEED", 0);
    unsigned long share = pattern ? 1 : rig_setting("FAULTS_ONE_IN", 1);
    for (size_t i = 0; i < workload_count * ORIGINS; i++) {
        size_t number = i / ORIGINS;
        struct scenario scenario = {&workloads[number], &origins[i % ORIGINS]};
        const char *name = NAME("%s/%s", scenario.workload->name, scenario.origin->name);
        bool chosen = pattern ? fnmatch(pattern, name, 0) == 0
                              : every_origin || i % ORIGINS == (number + seed) % ORIGINS;
        if (scenario.workload->large)
            chosen &= pattern && pattern[0] != '*' && !scenario.origin->stock;
        random_state = seed * workload_count * ORIGINS + i;
        if (chosen && (number + seed) % share == 0)
            test(scenario);
    }
}

struct run run_prepare(struct scenario scenario)
{
    struct run run = {"work.h5", H5I_INVALID_HID, .rank = rig_rank, .ranks = rig_ranks};
    if (rig_rank == 0)
        (void)unlink(run.path); /* The first run has none. */
    if (rig_rank == 0 && scenario.origin->stock) {
        struct replica base = replica_load(BASE_PATH(scenario.workload, scenario.origin));
        replica_save(&base, run.path);
        free(base.bytes);
    }
    run.step = scenario.origin->stock ? STOCK_STEPS : 0;
    run.access = H5Pcreate(H5P_FILE_ACCESS);
    run.transfer = H5Pcreate(H5P_DATASET_XFER);
    /* The judge's stock may be older than Tutti's latest format. */
    H5F_libver_t low = scenario.origin->low;
    NEED(H5Pset_libver_bounds(run.access, low > H5F_LIBVER_V110 ? H5F_LIBVER_V110 : low,
                              H5F_LIBVER_LATEST) >= 0);
    NEED(!parallel || H5Pset_fapl_mpio(run.access, MPI_COMM_WORLD, MPI_INFO_NULL) >= 0);
    if (parallel && !scenario.workload->independent)
        NEED(H5Pset_dxpl_mpio(run.transfer, H5FD_MPIO_COLLECTIVE) >= 0);
    rig_barrier();
    return run;
}

void run_open(struct run *run, struct scenario scenario)
{
    run->file = scenario.origin->stock
                    ? CALL(H5Fopen(run->path, H5F_ACC_RDWR, run->access))
                    : CALL(H5Fcreate(run->path, H5F_ACC_TRUNC, H5P_DEFAULT, run->access));
}

void run_release(struct run *run)
{
    NEED(H5Pclose(run->access) >= 0 && H5Pclose(run->transfer) >= 0);
    rig_barrier();
}

void replica_resize(struct replica *replica, size_t size)
{
    if (size >= replica->capacity) {
        replica->capacity = 2 * size + 1;
        uint8_t *bytes = realloc(replica->bytes, replica->capacity);
        NEED(bytes);
        replica->bytes = bytes;
    }
    if (size > replica->size)
        memset(replica->bytes + replica->size, 0, size - replica->size);
    replica->size = size;
}

void replica_write(struct replica *replica, size_t offset, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (offset + size > replica->size)
        replica_resize(replica, offset + size);
    memcpy(replica->bytes + offset, bytes, size);
}

struct replica replica_load(const char *path)
{
    struct replica replica = {0};
    FILE *file = fopen(path, "r");
    if (!file)
        return replica;
    char block[65536];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        replica_write(&replica, replica.size, block, size);
    NEED(!ferror(file) && fclose(file) == 0);
    return replica;
}

void replica_save(const struct replica *replica, const char *path)
{
    FILE *file = fopen(path, "w");
    NEED(file && (replica->size == 0 || fwrite(replica->bytes, replica->size, 1, file) == 1));
    NEED(fclose(file) == 0);
}

/* Many faults leave the same file, which need not be judged again. */
static bool is_repeat(struct scenario scenario, struct verdict verdict,
                      const struct replica *replica)
{
    static uint64_t seen[4096];
    uint64_t digest = (uintptr_t)scenario.workload * 31 + (uintptr_t)verdict.claim[0];
    digest = ((digest * 257 + verdict.low) * 257 + verdict.high) * 257 + replica->size;
    for (size_t at = 0; at < replica->size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, replica->bytes + at, replica->size - at < 8 ? replica->size - at : 8);
        digest = (digest ^ word ^ digest >> 29) * 0x9e3779b97f4a7c15U + 1;
    }
    uint64_t *slot = &seen[(digest >> 32) % COUNT_OF(seen)];
    bool repeat = *slot == digest;
    *slot = digest;
    return repeat;
}

void rig_submit(struct scenario scenario, struct verdict verdict, const struct replica *replica,
                const char *story)
{
    static unsigned long cases;
    if (is_repeat(scenario, verdict, replica))
        return;
    const char *path = NAME("case%lu", cases++);
    replica_save(replica, path);
    if (strcmp(verdict.claim, "resumed") == 0) {
        replica_save(replica, NAME("%s.resumed", path));
        carry_on(NAME("%s.resumed", path));
    }
    NEED(fprintf(judge, "%s %s %u %u %s from %s, %s\n", verdict.claim, scenario.workload->name,
                 verdict.low, verdict.high, path, scenario.origin->name, story) > 0);
    NEED(fflush(judge) == 0);
}
