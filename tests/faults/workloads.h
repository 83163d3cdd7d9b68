/* A workload is an endless series of steps, each of which ends in one commit. */
#pragma once

#include "calls.h"

enum commit_call { BY_FILE, BY_DATASET, BY_GROUP, BY_OBJECT, BY_REOPENING };

struct workload {
    const char *name;
    void (*step)(const struct run *run);
    enum commit_call commit;
    bool independent; /* Its transfers are. */
    bool large;       /* It is run only on new files, when FAULTS_ONLY names it. */
    bool portable;    /* Stock can run it on several ranks. */
};

extern const struct workload workloads[];
extern const size_t workload_count;

const struct workload *workload_named(const char *name);

/* The steps that the fault tests run, and how many of them a stock-written file already has. */
enum { STEPS = 5, STOCK_STEPS = 2 };

/* Who began the file, and under which lower version bound. */
struct origin {
    const char *name;
    H5F_libver_t low;
    bool stock;
};

enum { ORIGINS = 7 };
extern const struct origin origins[ORIGINS];

#define BASE_PATH(workload, origin) NAME("base.%s.%s", (workload)->name, (origin)->name)

/* Makes the commit that ends a step. */
void workload_commit(struct run *run, const struct workload *workload);
void run_close(struct run *run);

/* What a restarted job does: it changes every object that it finds, and adds some. */
void carry_on(const char *path);

/* A group whose name starts so exchanges members with another, and may show old and new at once. */
#define EXCHANGING "exchanging"

/* A dataset whose name starts so is overwritten where it lies, which is not atomic. */
#define IN_PLACE "in_place"
