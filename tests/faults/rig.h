/* What the replay and injection tests share: starting runs, and handing files to the judge. */
#pragma once

#include "workloads.h"

extern unsigned rig_rank, rig_ranks;
extern bool rig_full; /* FAULTS_FULL=1 */

/* The one argument is the number of ranks; with 0, MPI is not used. */
void rig_start(int count, char **arguments);
void rig_finish(void);
void rig_barrier(void);

/* Over all ranks. */
uint64_t rig_largest(uint64_t mine);
uint64_t rig_sum(uint64_t mine);

unsigned long rig_setting(const char *name, unsigned long otherwise);
uint64_t rig_random(uint64_t bound);

struct scenario {
    const struct workload *workload;
    const struct origin *origin;
};

/* Runs the test on each workload, from every origin or from one. */
void rig_each_scenario(void (*test)(struct scenario), bool every_origin);

/* Puts the file in its first state, and makes the property lists. */
struct run run_prepare(struct scenario scenario);
void run_open(struct run *run, struct scenario scenario);
void run_release(struct run *run);

struct replica {
    uint8_t *bytes;
    size_t size, capacity;
};

/* A missing file is an empty replica. */
struct replica replica_load(const char *path);
void replica_save(const struct replica *replica, const char *path);
void replica_resize(struct replica *replica, size_t size);
void replica_write(struct replica *replica, size_t offset, const void *bytes, size_t size);

/* A case for judge.c. For "resumed", Tutti first carries on with a copy. */
struct verdict {
    const char *claim;
    unsigned low, high;
};

void rig_submit(struct scenario scenario, struct verdict verdict, const struct replica *replica,
                const char *story);
