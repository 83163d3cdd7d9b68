/* The two files, from opening IN to naming OUT. */
#include <inttypes.h>

#include "base/checked.h"
#include "base/workers.h"
#include "repack/console.h"
#include "repack/crew.h"
#include "repack/job.h"

/* Enough for every thread to have several chunks. */
#define TILE_BYTES_PER_THREAD (4 * MIB)

static void job_free(struct job *job)
{
    VECTOR_EACH (twin, &job->early)
        id_close(&(*twin)->unnamed);
    id_close(&job->utf8_link);
    id_close(&job->utf8_attribute);
    id_close(&job->in);
    VECTOR_FREE(&job->early);
    table_free(&job->twins);
    table_free(&job->linked);
    pool_free(&job->pool);
    buffer_free(&job->path);
    buffer_free(&job->shared_paths);
    buffer_free(&job->elements);
    choices_free(&job->choices);
    draft_free(&job->draft);
}

/* HDF5_DRIVER has no say: a draft is one plain file. */
static status plain_access(hid_t *out)
{
    *out = CALL(H5Pcreate(H5P_FILE_ACCESS));
    CALL(H5Pset_fapl_sec2(*out));
    return OK;
}

static status open_in(struct job *job)
{
    struct stat facts;
    REQUIRE(stat(job->options->in, &facts) == 0, E_NO_FILE, "%m");
    REQUIRE(S_ISREG(facts.st_mode), E_NO_FILE, "it is not a regular file");
    AUTO_ID hid_t access = 0;
    TRY(plain_access(&access));
    job->in = CALL(H5Fopen(job->options->in, H5F_ACC_RDONLY, access));
    return OK;
}

static status make_out_access(hid_t *out, const struct job *job)
{
    const struct options *options = job->options;
    H5F_info2_t info;
    CALL(H5Fget_info2(job->in, &info));
    /* Only HDF5 1.10 and later can have read a superblock of version 3. */
    int64_t low = info.super.version >= 3 && options->high >= H5F_LIBVER_V110 ? H5F_LIBVER_V110
                                                                              : H5F_LIBVER_V18;
    TRY(plain_access(out));
    CALL(H5Pset_libver_bounds(*out, (H5F_libver_t)(options->low == UNSET ? low : options->low),
                              (H5F_libver_t)options->high));
    CALL(H5Pset_alignment(*out, (hsize_t)options->threshold, (hsize_t)options->alignment));
    /* H5Fclose is then sure to be the call that writes the file, and that reports a failure. */
    CALL(H5Pset_fclose_degree(*out, H5F_CLOSE_STRONG));
    return OK;
}

static status set_file_space(hid_t creation, const struct options *options)
{
    H5F_fspace_strategy_t strategy;
    bool persists;
    hsize_t threshold;
    CALL(H5Pget_file_space_strategy(creation, &strategy, &persists, &threshold));
    CALL(H5Pset_file_space_strategy(
        creation,
        options->space_strategy == UNSET ? strategy
                                         : (H5F_fspace_strategy_t)options->space_strategy,
        options->space_persists == UNSET ? persists : options->space_persists,
        options->space_threshold == UNSET ? threshold : (hsize_t)options->space_threshold));
    if (options->page_size != UNSET)
        CALL(H5Pset_file_space_page_size(creation, (hsize_t)options->page_size));
    return OK;
}

static status create_out(struct job *job)
{
    AUTO_ID hid_t creation = CALL(H5Fget_create_plist(job->in));
    AUTO_ID hid_t access = 0;
    TRY(set_file_space(creation, job->options));
    TRY(make_out_access(&access, job));
    job->utf8_link = CALL(H5Pcreate(H5P_LINK_CREATE));
    job->utf8_attribute = CALL(H5Pcreate(H5P_ATTRIBUTE_CREATE));
    CALL(H5Pset_char_encoding(job->utf8_link, H5T_CSET_UTF8));
    CALL(H5Pset_char_encoding(job->utf8_attribute, H5T_CSET_UTF8));
    job->out = CALL(H5Fcreate(job->draft.path, H5F_ACC_TRUNC, creation, access));
    return OK;
}

/* Returns the first failure, of the work or of the closing. */
static status close_out(struct job *job, status worked)
{
    struct failure first = {0};
    (void)error_keep(&first, worked);
    VECTOR_EACH (twin, &job->early) {
        AUTO_ID hid_t unnamed = id_take(&(*twin)->unnamed);
    }
    if (H5Fclose(id_take(&job->out)) < 0)
        (void)error_keep(&first, call_failure());
    return error_restore(&first);
}

static status write_structure(struct job *job)
{
    const struct options *options = job->options;
    TRY(choices_gather(&job->choices, options, job->in));
    TRY_IN(draft_begin(&job->draft, options->out, crew()->size > 1), "cannot write %s",
           options->out);
    REQUIRE(!draft_replaces(&job->draft, options->in), E_ARGUMENT, "%s and %s are the same file",
            options->in, options->out);
    hsize_t size;
    CALL(H5Fget_filesize(job->in, &size));
    TRY_IN(create_out(job), "cannot create %s", options->out);
    console_begin_progress(size);
    return close_out(job, walk_file(job));
}

static status make_shared_access(hid_t *out, const struct job *job)
{
    TRY(make_out_access(out, job));
    return crew_set_driver(*out);
}

static status write_shared_data(struct job *job)
{
    TRY(crew_share(&job->shared_paths));
    if (job->shared_paths.size == 0)
        return OK;
    CLEANUP(buffer_free) struct buffer path = {0};
    if (crew()->rank == 0)
        buffer_put_string(&path, job->draft.path);
    TRY(crew_share(&path));
    AUTO_ID hid_t access = 0;
    TRY(crew_agree(make_shared_access(&access, job)));
    job->out = CALL(H5Fopen(buffer_text(&path), H5F_ACC_RDWR, access));
    return close_out(job, sharing_run(job));
}

static status publish(struct job *job)
{
    AUTO_ID hid_t creation = CALL(H5Fget_create_plist(job->in));
    hsize_t user_block;
    CALL(H5Pget_userblock(creation, &user_block));
    TRY(draft_copy_head(&job->draft, job->options->in, user_block));
    return draft_publish(&job->draft);
}

static void warn_of(struct job *job, struct tally tally, const char *what)
{
    if (tally.count == 1)
        console_warn("%s: %s", twin_path(job, tally.first), what);
    else if (tally.count > 1)
        console_warn("%s: %s (and %" PRIu64 " more like it)", twin_path(job, tally.first), what,
                     tally.count - 1);
}

static status run(struct job *job)
{
    const struct options *options = job->options;
    bool leads = crew()->rank == 0;
    TRY_IN(crew_agree(open_in(job)), "cannot read %s", options->in);
    uint64_t threads = workers_available(1);
    TRY(crew_max(&threads)); /* All ranks must cut the same tiles. */
    job->tile_bytes = max_u64(threads, 2) * TILE_BYTES_PER_THREAD;
    TRY(crew_agree(leads ? write_structure(job) : OK));
    TRY(crew_agree(write_shared_data(job)));
    TRY_IN(crew_agree(leads ? publish(job) : OK), "cannot write %s", options->out);
    warn_of(job, job->lost_references, "a reference to no linked object is now null");
    warn_of(job, job->kept_growable, "it keeps its chunks so that it can grow, unless -l names it");
    warn_of(job, job->lost_lossy, "its lossy filter is left off, so that no value changes");
    warn_of(job, job->kept_encoded, "it stays as it is, since no plugin has its filter");
    return OK;
}

/* The library knows OUT only by the draft's path. */
static void name_out_in_failure(const struct job *job)
{
    struct failure failure = *error_latest();
    const char *draft = job->draft.path, *found = draft ? strstr(failure.text, draft) : NULL;
    if (found)
        error_record(failure.code, "%.*s%s%s", (int)(found - failure.text), failure.text,
                     job->options->out, found + strlen(draft));
}

status job_run(const struct options *options)
{
    CLEANUP(job_free) struct job job = {.options = options, .draft = DRAFT_NONE};
    CALL(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    status ran = run(&job);
    console_end_progress();
    if (ran != OK)
        name_out_in_failure(&job);
    return ran;
}
