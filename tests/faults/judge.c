/* Built on stock. It runs each workload itself to learn what every commit holds, and then judges
 * files that a fault left behind. Commit 0 is the empty file, and commit N ends step N - 1.
 *
 * `judge prepare` writes the files that the workloads of stock origin start from. Otherwise each
 * line of input is a case: CLAIM WORKLOAD LOW HIGH PATH STORY. The claims are:
 *   whole    every object is wholly as of a commit from LOW to HIGH, and nothing is lost
 *   killed   the same, judged in a child process, since the file may be bad enough to crash stock
 *   sound    all can be read, and objects that are alike in commits LOW and HIGH are so here
 *   resumed  Tutti made PATH.resumed from PATH, and stock makes the same of it
 * A file that passes is removed. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "snapshot.h"
#include "workloads.h"

enum { MOST_COMMITS = 256, TEXT_SIZE = 1024, SECONDS_FOR_A_FILE = 60 };

static char line[TEXT_SIZE], complaint[TEXT_SIZE];

#define COMPLAIN(...) \
    (complaint[0] ? (void)0 : (void)snprintf(complaint, sizeof complaint, __VA_ARGS__))

static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *call)
{
    if (depth == 0)
        COMPLAIN("%s failed: %s", (const char *)call, error->desc);
    return 0;
}

bool call_failed(const char *call, bool again)
{
    (void)again;
    NEED(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, (void *)call) >= 0);
    COMPLAIN("%s failed", call);
    return false;
}

/* A workload as stock runs it, in memory, as far as it has been needed. */
static struct {
    const struct workload *workload;
    struct run run;
    struct snapshot commits[MOST_COMMITS];
} history = {.run.file = H5I_INVALID_HID};

static void history_reach(const struct workload *workload, unsigned commit)
{
    NEED(commit < MOST_COMMITS);
    struct run *run = &history.run;
    if (history.workload != workload) {
        run_close(run);
        for (size_t i = 0; i < MOST_COMMITS; i++)
            snapshot_free(&history.commits[i]);
        AUTO_ID access = CALL(H5Pcreate(H5P_FILE_ACCESS));
        CALL(H5Pset_fapl_core(access, 1 << 20, false));
        *run = (struct run){.file = CALL(H5Fcreate("history", H5F_ACC_TRUNC, H5P_DEFAULT, access)),
                            .ranks = 1};
        history.workload = workload;
        history.commits[0] = snapshot_of(run->file);
    }
    while (run->step < commit) {
        workload->step(run);
        history.commits[++run->step] = snapshot_of(run->file);
    }
    if (complaint[0])
        die("Stock cannot run %s: %s", workload->name, complaint);
}

static struct snapshot read_file(const char *path)
{
    struct run run = {.file = CALL(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT))};
    struct snapshot snapshot = run.file >= 0 ? snapshot_of(run.file) : (struct snapshot){0};
    run_close(&run);
    return snapshot;
}

/* The commits that a file may show. */
struct span {
    const struct snapshot *first, *last;
};

static bool holds(const struct snapshot *snapshot, uint64_t digest)
{
    for (size_t i = 0; i < snapshot->count; i++)
        if (snapshot->objects[i].digest == digest)
            return true;
    return false;
}

static bool byte_is_from(struct span span, const struct object *object, size_t at)
{
    for (const struct snapshot *commit = span.first; commit <= span.last; commit++) {
        const struct object *model = snapshot_find(commit, object->path);
        if (model && model->form == object->form &&
            ((uint8_t *)model->elements)[at] == ((uint8_t *)object->elements)[at])
            return true;
    }
    return false;
}

static bool is_whole(struct span span, const struct object *object)
{
    for (const struct snapshot *commit = span.first; commit <= span.last; commit++) {
        const struct object *model = snapshot_find(commit, object->path);
        if (model && model->digest == object->digest)
            return true;
    }
    for (size_t at = 0; object->elements && at < object->element_count * sizeof(uint32_t); at++)
        if (!byte_is_from(span, object, at))
            return false;
    return object->elements;
}

static bool is_between_exchanges(struct span span, const struct object *object)
{
    const char *name = strrchr(object->path, '/');
    return span.first != span.last && name &&
           strncmp(name + 1, EXCHANGING, strlen(EXCHANGING)) == 0;
}

static void check_whole(const struct snapshot *found, struct span span)
{
    for (size_t i = 0; i < found->count; i++)
        if (!is_whole(span, &found->objects[i]) && !is_between_exchanges(span, &found->objects[i]))
            COMPLAIN("%s/ is as of no commit", found->objects[i].path);
    for (size_t i = 0; i < span.first->count; i++) {
        const struct object *model = &span.first->objects[i];
        bool recognisable = !model->is_group || model->has_attributes;
        if (recognisable && holds(span.last, model->digest) && !holds(found, model->digest))
            COMPLAIN("%s/ is lost", model->path);
    }
}

static void check_untouched(const struct snapshot *found, struct span span)
{
    for (size_t i = 0; i < span.first->count; i++) {
        const struct object *model = &span.first->objects[i];
        const struct object *later = snapshot_find(span.last, model->path);
        const struct object *object = snapshot_find(found, model->path);
        if (later && later->digest == model->digest && !model->is_group &&
            (!object || object->digest != model->digest))
            COMPLAIN("%s/ has changed", model->path);
    }
}

static bool is_first_visit(const struct snapshot *found, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (found->objects[i].link == found->objects[index].link)
            return false;
    return true;
}

/* With too low a count, a later deletion would free an object that is still linked. */
static void check_link_counts(const struct snapshot *found)
{
    for (size_t i = 0; i < found->count; i++) {
        unsigned links = 0;
        for (size_t j = 0; j < found->count; j++)
            links +=
                found->objects[j].address == found->objects[i].address && is_first_visit(found, j);
        if (found->objects[i].link_count < links)
            COMPLAIN("%s/ has %u links but counts %u", found->objects[i].path, links,
                     found->objects[i].link_count);
    }
}

static void check_resumed(const struct snapshot *found, const char *path)
{
    const char *resumed = NAME("%s.resumed", path);
    struct snapshot tuttis = read_file(resumed);
    check_link_counts(&tuttis);
    check_whole(&tuttis, (struct span){found, found});
    if (tuttis.count != found->count)
        COMPLAIN("Tutti left %zu objects and stock %zu", tuttis.count, found->count);
    snapshot_free(&tuttis);
    NEED(complaint[0] || unlink(resumed) == 0);
}

static bool passes(const char *claim, struct span span, const char *path)
{
    bool resumed = strcmp(claim, "resumed") == 0;
    if (resumed)
        carry_on(path);
    struct snapshot found = read_file(path);
    if (resumed)
        check_resumed(&found, path);
    else if (strcmp(claim, "sound") == 0)
        check_untouched(&found, span);
    else
        check_whole(&found, span);
    check_link_counts(&found);
    snapshot_free(&found);
    bool passed = !complaint[0];
    if (!passed)
        printf("FAILED %s    %s\n", line, complaint);
    complaint[0] = '\0';
    NEED(!passed || unlink(path) == 0);
    return passed;
}

static bool passes_in_child(const char *claim, struct span span, const char *path)
{
    pid_t child = fork();
    NEED(child >= 0);
    if (child == 0) {
        alarm(SECONDS_FOR_A_FILE);
        _exit(!passes(claim, span, path));
    }
    int status;
    NEED(waitpid(child, &status, 0) == child);
    return status == 0;
}

static bool judge_line(void)
{
    char words[TEXT_SIZE], *rest = memcpy(words, line, sizeof line);
    const char *claim = strsep(&rest, " "), *name = strsep(&rest, " ");
    NEED(name && rest);
    unsigned long low = strtoul(rest, &rest, 10), high = strtoul(rest, &rest, 10);
    rest++;
    const char *path = strsep(&rest, " ");
    history_reach(workload_named(name), (unsigned)high);
    struct span span = {&history.commits[low], &history.commits[high]};
    alarm(2 * SECONDS_FOR_A_FILE);
    return (strcmp(claim, "killed") == 0 ? passes_in_child : passes)(claim, span, path);
}

static void write_base(const struct workload *workload, const struct origin *origin)
{
    AUTO_ID access = CALL(H5Pcreate(H5P_FILE_ACCESS));
    CALL(H5Pset_libver_bounds(access, origin->low, H5F_LIBVER_LATEST));
    struct run run = {.ranks = 1};
    run.file = CALL(H5Fcreate(BASE_PATH(workload, origin), H5F_ACC_TRUNC, H5P_DEFAULT, access));
    for (; run.step < STOCK_STEPS; run.step++)
        workload->step(&run);
    run_close(&run);
    if (complaint[0])
        die("Stock cannot run %s: %s", workload->name, complaint);
}

static void report_crash(int signal)
{
    (void)signal;
    static const char words[] = "FAILED: stock crashes or hangs on ";
    bool told = write(STDOUT_FILENO, words, sizeof words - 1) > 0 &&
                write(STDOUT_FILENO, line, strlen(line)) > 0;
    _exit(told ? 1 : 2);
}

int main(int count, char **arguments)
{
    NEED(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) >= 0 && setvbuf(stdout, NULL, _IOLBF, 0) == 0);
    own_filter_register(NULL);
    ask_for_zeros = true;
    if (count == 2 && strcmp(arguments[1], "prepare") == 0) {
        for (size_t i = 0; i < workload_count * ORIGINS; i++)
            if (origins[i % ORIGINS].stock && !workloads[i / ORIGINS].large)
                write_base(&workloads[i / ORIGINS], &origins[i % ORIGINS]);
        return 0;
    }
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGALRM};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        NEED(signal(signals[i], report_crash) != SIG_ERR);
    unsigned long judged = 0, failed = 0;
    for (; fgets(line, sizeof line, stdin); judged++, alarm(0))
        failed += !judge_line();
    run_close(&history.run);
    printf("Stock %d.%d.%d judged %lu files: %lu failed\n", H5_VERS_MAJOR, H5_VERS_MINOR,
           H5_VERS_RELEASE, judged, failed);
    return failed > 0 || judged == 0;
}
