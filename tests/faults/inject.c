/* Runs each workload again and again, failing its Nth allocation, I/O call or filter call on one
 * rank. A failed call that concerns only this rank is made once more, as a patient program would.
 *
 * FAULTS_FULL=1 tries every N; otherwise about FAULTS_TRIES of each kind are spread over the run.
 * FAULTS_KIND and FAULTS_INDEX repeat one fault. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "interpose.h"
#include "rig.h"

enum { SECONDS_FOR_A_RUN = 60, TEXT_SIZE = 2048 };

static const char *const kind_names[FAULT_KINDS] = {"no fault",  "allocation", "I/O call",
                                                    "full disk", "short I/O",  "filter call"};

static char situation[NAME_SIZE];
static unsigned long problems, faults[FAULT_KINDS];

/* What has happened on this rank in the present run. */
static struct outcome {
    bool failed;
    bool abandoned; /* A call of a step was given up, so the step is incomplete. */
    bool commit_failed, write_failed;
} outcome;

#define PROBLEM(format, ...) \
    (problems++, printf("FAILED %s: rank %u: " format "\n", situation, rig_rank, ##__VA_ARGS__))

static herr_t add_message(unsigned depth, const H5E_error2_t *error, void *text)
{
    (void)depth;
    size_t used = strlen(text);
    return snprintf((char *)text + used, TEXT_SIZE - used, "%s; ", error->desc) < 0 ? -1 : 0;
}

static void check_reason(const char *call)
{
    char text[TEXT_SIZE] = "";
    fault_suspend(true);
    NEED(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, add_message, text) >= 0);
    fault_suspend(false);
    /* Ranks that were spared hear of the failure from the one that was not. */
    if (!strcasestr(text, fault_struck() ? fault_reason() : "rank"))
        PROBLEM("%s gives the wrong reason: %s", call, text);
}

static bool is_call(const char *call, const char *start)
{
    return strncmp(call, start, strlen(start)) == 0;
}

bool call_failed(const char *call, bool again)
{
    if (!outcome.failed)
        check_reason(call);
    outcome.failed = true;
    outcome.write_failed |= is_call(call, "H5Dwrite");
    if (is_call(call, "H5F") || is_call(call + strlen("H5D"), "flush")) {
        outcome.commit_failed = true;
        return false;
    }
    outcome.abandoned |= again;
    return !again;
}

static bool any_rank(bool mine)
{
    return rig_largest(mine) > 0;
}

/* Returns whether the run must stop. */
static bool check_all_know(void)
{
    bool commit_failed = any_rank(outcome.commit_failed);
    if ((any_rank(outcome.write_failed) || commit_failed) && !outcome.failed)
        PROBLEM("it was not told of another rank's failure");
    return any_rank(outcome.abandoned) || commit_failed;
}

/* Gives the commits between which the file must lie, or false if it was never made. */
static bool run_steps(struct verdict *verdict, struct run *run, struct scenario scenario)
{
    *verdict = (struct verdict){"whole", run->step, run->step};
    run_open(run, scenario);
    if (check_all_know()) {
        run_close(run);
        return scenario.origin->stock;
    }
    for (bool stopped = false; !stopped && run->step < STEPS;) {
        scenario.workload->step(run);
        verdict->high = ++run->step;
        if (run->step < STEPS)
            workload_commit(run, scenario.workload);
        else
            run_close(run);
        stopped = check_all_know();
        if (!stopped)
            verdict->low = verdict->high;
    }
    run_close(run);
    /* A program that goes on after a failed call commits a step that it only partly made. */
    if (any_rank(outcome.abandoned) || (rig_ranks > 1 && any_rank(outcome.write_failed)))
        verdict->claim = "sound";
    return true;
}

/* Returns whether the fault struck. */
static bool run_with_fault(struct scenario scenario, enum fault_kind kind, uint64_t index,
                           unsigned victim)
{
    format_name(situation, "%s/%s, %s (kind %d) %zu on rank %u", scenario.workload->name,
                scenario.origin->name, kind_names[kind], kind, (size_t)index, victim);
    alarm(SECONDS_FOR_A_RUN);
    struct run run = run_prepare(scenario);
    outcome = (struct outcome){0};
    fault_arm(rig_rank == victim ? kind : FAULT_NONE, index);
    fault_suspend(false);
    struct verdict verdict;
    bool exists = run_steps(&verdict, &run, scenario);
    bool struck = any_rank(fault_struck());
    fault_suspend(true);
    if (outcome.failed && (!struck || kind == FAULT_SHORT))
        PROBLEM("a call failed without cause");
    if (H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) != 0)
        die("%s: identifiers are left open", situation);
    run_release(&run);
    alarm(0);
    if (rig_rank == 0 && exists) {
        struct replica replica = replica_load(run.path);
        rig_submit(scenario, verdict, &replica, situation);
        free(replica.bytes);
    }
    faults[kind] += struck;
    return struck;
}

static void sweep(struct scenario scenario, enum fault_kind kind, unsigned victim, uint64_t calls)
{
    uint64_t stride = rig_full ? 1 : 1 + calls / rig_setting("FAULTS_TRIES", 8);
    uint64_t index = rig_setting("FAULTS_INDEX", rig_random(stride));
    while (run_with_fault(scenario, kind, index, victim) && !getenv("FAULTS_INDEX") &&
           (rig_full || kind != FAULT_SHORT))
        index += stride;
}

static void test_scenario(struct scenario scenario)
{
    for (enum fault_kind kind = FAULT_MEMORY; kind < FAULT_KINDS; kind++) {
        if (rig_setting("FAULTS_KIND", kind) != kind)
            continue;
        for (unsigned victim = 0; victim < rig_ranks; victim++) {
            (void)run_with_fault(scenario, kind, UINT64_MAX, victim);
            sweep(scenario, kind, victim, rig_largest(fault_calls()));
        }
    }
}

/* The sanitizers call this before they report. */
void __asan_on_error(void)
{
    bool told = write(STDERR_FILENO, situation, strlen(situation)) > 0;
    (void)(told && write(STDERR_FILENO, "\n", 1) > 0);
}

static void report_end(int number)
{
    __asan_on_error();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* The lowest free descriptor moves if any is left open. */
static int free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    NEED(descriptor >= 0 && close(descriptor) == 0);
    return descriptor;
}

int main(int count, char **arguments)
{
    rig_start(count, arguments);
    NEED(setvbuf(stdout, NULL, _IOLBF, 0) == 0);
    NEED(signal(SIGALRM, report_end) != SIG_ERR && signal(SIGABRT, report_end) != SIG_ERR);
    int descriptor = free_descriptor();
    rig_each_scenario(test_scenario, false);
    if (rig_ranks == 1 && free_descriptor() != descriptor)
        PROBLEM("descriptors are left open");
    for (enum fault_kind kind = FAULT_MEMORY; rig_rank == 0 && kind < FAULT_KINDS; kind++)
        printf("%s: %lu faults\n", kind_names[kind], faults[kind]);
    rig_finish();
    return problems > 0;
}
