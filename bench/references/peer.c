/* Times another library on one workload's data, with its checks. trial.h has the output.
 *
 *     peer NAME FOLDER */
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

#include "job.h"
#include "trial.h"

struct run {
    const struct work *work;
    void *state;
    struct plain plain;
    char *path;
};

void peer_variable_name(char name[PEER_NAME_SIZE], size_t variable)
{
    (void)snprintf(name, PEER_NAME_SIZE, "record%06zu", variable);
}

void *peer_values(const struct plain *plain, size_t piece)
{
    return (char *)plain->values + piece * plain->stride * sizeof(double);
}

double *peer_attribute(const struct plain *plain, size_t variable, size_t attribute)
{
    return plain->attributes + variable * plain->stride + attribute;
}

static void write_file(void *context)
{
    const struct run *run = context;
    peer_write(&run->plain, run->path);
}

static void read_file(void *context)
{
    const struct run *run = context;
    peer_read(&run->plain, run->path);
}

static void erase(void *context)
{
    const struct run *run = context;
    run->work->erase(run->state);
}

static void check(void *context)
{
    const struct run *run = context;
    run->work->check(run->state);
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    EXPECT(count == 3, "usage: peer NAME FOLDER");
    const struct workload *row = workload_named(arguments[1]);
    EXPECT(row->work->describe, "'%s' has no plain form", row->name);
    struct run run = {row->work, row->work->prepare(row->settings),
                      .path = trial_path(arguments[2])};
    run.plain = run.work->describe(run.state);
    trial_repeat(&(struct trial){"", arguments[2], &run, write_file, read_file, erase, check});
    run.work->release(run.state);
    free(run.path);
    return MPI_Finalize();
}
