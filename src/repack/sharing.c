/* The data that all ranks copy. Pieces go to the ranks in turn, across datasets, and the library
 * lets each write its own while another is elsewhere or waits in a flush. */
#include "repack/crew.h"
#include "repack/job.h"

/* How far the others go before they learn that a rank has failed; and how many chunks ranks may
 * write alone, well within what the library allows between two collective calls. */
enum { TURNS_BETWEEN_MEETINGS = 64, LONE_CHUNKS_MAX = 100000 };

struct turns {
    hid_t file;
    uint64_t dealt, lone_chunks;
    bool all_stopped;
};

/* A rank that fails comes here at once, and meets the others at their next visit. */
static status meet(struct turns *turns, status mine)
{
    struct failure first = {0};
    /* The library also fails the ranks that wrote other datasets at that moment, naming theirs. */
    bool first_hand = !error_keep(&first, mine) && !strstr(first.text, ": on rank ");
    if (H5Fflush(turns->file, H5F_SCOPE_LOCAL) < 0)
        (void)error_keep(&first, call_failure());
    status agreed = crew_agree(first_hand ? error_restore(&first) : OK);
    if (agreed == OK)
        agreed = crew_agree(error_restore(&first));
    turns->lone_chunks = 0;
    turns->all_stopped = agreed != OK;
    return agreed;
}

status turns_next(bool *mine, struct turns *turns, uint64_t lone_chunks)
{
    uint64_t turn = turns->dealt++, size = crew()->size;
    if (turns->dealt % (size * TURNS_BETWEEN_MEETINGS) == 0 || turns->lone_chunks > LONE_CHUNKS_MAX)
        TRY(meet(turns, OK));
    turns->lone_chunks += lone_chunks;
    *mine = turn % size == crew()->rank;
    return OK;
}

static status copy_dataset(struct job *job, struct turns *turns, const char *path)
{
    AUTO_SOURCE struct source source = {0};
    TRY(source_take(&source, H5Dopen2(job->in, path, H5P_DEFAULT)));
    AUTO_ID hid_t to = CALL(H5Dopen2(job->out, path, H5P_DEFAULT));
    return data_copy(job, turns, &source.form, to);
}

status sharing_run(struct job *job)
{
    struct turns turns = {.file = job->out};
    const char *path = buffer_text(&job->shared_paths), *end = path + job->shared_paths.size;
    status copied = OK;
    for (; path < end && copied == OK; path += strlen(path) + 1) {
        copied = copy_dataset(job, &turns, path);
        if (copied != OK && !turns.all_stopped)
            failure_name_object(path);
    }
    return turns.all_stopped ? copied : meet(&turns, copied);
}
