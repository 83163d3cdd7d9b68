/* Each rule needs two things: counts that show the pattern beyond doubt, and a large share of the
 * time. The counts keep a small or noisy run from drawing advice. */
#include "report/advice.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/checked.h"
#include "report/figures.h"

enum {
    LARGE_SHARE = 20, /* Per cent. */
    GOOD_CHUNK = MIB,
    TINY_CHUNK = 8 * KIB,
    HUGE_CHUNK = 32 * MIB,
    TINY_TRANSFER = 4 * KIB,
    MANY = 2000, /* Chunks or transfers, for each rank. */
    MANY_FLUSHES = 50,
    MANY_REWRITES = 8,
    MUCH_DATA = 4 * MIB,
    WASTE = 3,              /* Times the work that was asked for. */
    NOTICEABLE = 250000000, /* Nanoseconds of lateness. */
};

__attribute__((format(printf, 3, 4))) static void add_tip(struct advice *advice, uint64_t cost,
                                                          const char *format, ...)
{
    size_t at = advice->count;
    advice->offered++;
    for (; at > 0 && advice->tips[at - 1].cost < cost; at--)
        if (at < ADVICE_MAX)
            advice->tips[at] = advice->tips[at - 1];
    if (at == ADVICE_MAX)
        return;
    advice->count = min_u64(advice->count + 1, ADVICE_MAX);
    advice->tips[at].cost = cost;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(advice->tips[at].text, sizeof advice->tips[at].text, format, arguments);
    va_end(arguments);
}

static uint64_t excess(uint64_t a, uint64_t b)
{
    return a - min_u64(a, b);
}

static bool is_large(uint64_t cost, uint64_t whole)
{
    return percent_of(cost, whole) >= LARGE_SHARE;
}

static struct figure subject(const struct dataset_usage *dataset)
{
    struct figure text;
    (void)snprintf(text.text, sizeof text.text, "%s%s", dataset->name,
                   dataset->several ? ", with the datasets like it," : "");
    return text;
}

static uint64_t shape_bytes(const uint64_t dims[], const struct dataset_usage *dataset)
{
    uint64_t bytes = dataset->element_size;
    for (unsigned d = 0; d < dataset->rank; d++)
        if (!checked_mul(&bytes, bytes, dims[d]))
            return UINT64_MAX;
    return bytes;
}

/* The smallest factor that is itself small, so that the parts tile the whole; or else two. */
static uint64_t parts_of(uint64_t length)
{
    for (uint64_t factor = 2; factor <= 7; factor++)
        if (length % factor == 0)
            return factor;
    return 2;
}

/* As ", such as 64x128": the largest transfer's block, divided or repeated to a good size. */
static struct figure better_chunks(const struct dataset_usage *dataset, bool may_grow)
{
    uint64_t dims[USAGE_RANK_MAX];
    for (unsigned d = 0; d < dataset->rank; d++)
        dims[d] = max_u64(min_u64(dataset->block[d], dataset->max_dims[d]), 1);
    for (unsigned d = 0; d < dataset->rank; d++)
        while (dims[d] > 1 && shape_bytes(dims, dataset) > 2 * GOOD_CHUNK)
            dims[d] = divide_up(dims[d], parts_of(dims[d]));
    for (unsigned d = dataset->rank; may_grow && d-- > 0;)
        while (dims[d] < dataset->max_dims[d] && shape_bytes(dims, dataset) <= GOOD_CHUNK / 8)
            dims[d] = min_u64(2 * dims[d], dataset->max_dims[d]);
    struct figure text = {""};
    if (memcmp(dims, dataset->chunk, dataset->rank * sizeof *dims) != 0)
        (void)snprintf(text.text, sizeof text.text, ", such as %.180s",
                       figure_shape(dims, dataset->rank).text);
    return text;
}

static bool advise_on_tiny_chunks(struct advice *advice, const struct summary *summary,
                                  const struct dataset_usage *dataset)
{
    uint64_t chunks = tally_bytes(&dataset->tally) / dataset->chunk_bytes;
    if (dataset->chunk_bytes > TINY_CHUNK || chunks / summary->ranks < MANY)
        return false;
    add_tip(advice, tally_work(&dataset->tally),
            "%s has tiny chunks: %" PRIu64 " of %s were moved, and each costs an index entry and "
            "a request. Use larger chunks%s.",
            subject(dataset).text, chunks, figure_bytes(dataset->chunk_bytes).text,
            better_chunks(dataset, true).text);
    return true;
}

static bool advise_on_rewrites(struct advice *advice, const struct dataset_usage *dataset)
{
    const uint64_t *count = dataset->tally.of;
    if (count[COUNT_REWRITTEN] < MANY_REWRITES || count[COUNT_ENCODED] < MUCH_DATA ||
        count[COUNT_ENCODED] / WASTE < count[COUNT_WRITTEN])
        return false;
    add_tip(advice, tally_work(&dataset->tally),
            "%s has its chunks rewritten often: %" PRIu64 " times a stored chunk was decoded to "
            "change part of it, so writing %s meant encoding %s. Write whole chunks between "
            "flushes, or use chunks that one write fills%s.",
            subject(dataset).text, count[COUNT_REWRITTEN], figure_bytes(count[COUNT_WRITTEN]).text,
            figure_bytes(count[COUNT_ENCODED]).text, better_chunks(dataset, false).text);
    return true;
}

static bool advise_on_partial_reads(struct advice *advice, const struct dataset_usage *dataset)
{
    const uint64_t *count = dataset->tally.of;
    if (count[COUNT_DECODED] < 4 * MUCH_DATA || count[COUNT_DECODED] / WASTE < count[COUNT_READ])
        return false;
    add_tip(advice, tally_work(&dataset->tally),
            "%s is read in small parts of chunks of %s: reading %s meant decoding %s. Read whole "
            "chunks, or repack it with chunks shaped like the reads%s.",
            subject(dataset).text, figure_bytes(dataset->chunk_bytes).text,
            figure_bytes(count[COUNT_READ]).text, figure_bytes(count[COUNT_DECODED]).text,
            better_chunks(dataset, true).text);
    return true;
}

static bool advise_on_huge_chunks(struct advice *advice, const struct dataset_usage *dataset)
{
    const uint64_t *count = dataset->tally.of;
    if (dataset->chunk_bytes < HUGE_CHUNK || count[COUNT_ENCODED] + count[COUNT_DECODED] == 0)
        return false;
    add_tip(advice, tally_work(&dataset->tally),
            "%s has huge chunks, of %s: each is filtered by one thread of one rank, outside the "
            "processor's caches. Use smaller chunks%s.",
            subject(dataset).text, figure_bytes(dataset->chunk_bytes).text,
            better_chunks(dataset, true).text);
    return true;
}

static void advise_on_cut_chunks(struct advice *advice, const struct summary *summary,
                                 const struct dataset_usage *dataset)
{
    const uint64_t *count = dataset->tally.of;
    uint64_t bytes = tally_bytes(&dataset->tally);
    if (count[COUNT_SENT] < MUCH_DATA || !is_large(count[COUNT_SENT], bytes) ||
        !is_large(count[PHASE_EXCHANGE], tally_work(&summary->tally)))
        return;
    add_tip(advice, count[PHASE_EXCHANGE],
            "%s has its chunks cut across ranks: %s of %s travelled between ranks, which took "
            "%u%% of the work. Use chunks that divide each rank's block%s.",
            subject(dataset).text, figure_bytes(count[COUNT_SENT]).text, figure_bytes(bytes).text,
            percent_of(count[PHASE_EXCHANGE], tally_work(&summary->tally)),
            better_chunks(dataset, false).text);
}

static void advise_on_filter(struct advice *advice, const struct summary *summary,
                             const struct dataset_usage *dataset)
{
    const uint64_t *count = dataset->tally.of;
    uint64_t raw = count[COUNT_ENCODED] + count[COUNT_DECODED];
    uint64_t stored = count[COUNT_STORED] + count[COUNT_FETCHED];
    if (!dataset->compresses || raw < MUCH_DATA || percent_of(stored, raw) < 95 ||
        !is_large(count[PHASE_CODEC], tally_work(&summary->tally)))
        return;
    add_tip(advice, count[PHASE_CODEC],
            "%s gains nothing from %s: the ratio is %s, for %u%% of the work. Drop the filter%s.",
            subject(dataset).text, dataset->filters, figure_ratio(raw, stored).text,
            percent_of(count[PHASE_CODEC], tally_work(&summary->tally)),
            dataset->element_size > 1 && !strstr(dataset->filters, "shuffle")
                ? ", or try H5Pset_shuffle before it"
                : "");
}

static void advise_on_chunks(struct advice *advice, const struct summary *summary,
                             const struct dataset_usage *dataset)
{
    uint64_t work = tally_work(&dataset->tally), whole = tally_work(&summary->tally);
    /* Tiny chunks are also paid for in commits, which no dataset is charged with. */
    if (is_large(work, excess(whole, summary->commit_time)) &&
        advise_on_tiny_chunks(advice, summary, dataset))
        return;
    if (!is_large(work, whole))
        return;
    advise_on_filter(advice, summary, dataset);
    /* Each of these ends in a chunk shape, and one is enough. */
    if (!advise_on_rewrites(advice, dataset) && !advise_on_partial_reads(advice, dataset) &&
        !advise_on_huge_chunks(advice, dataset))
        advise_on_cut_chunks(advice, summary, dataset);
}

static void advise_on_transfers(struct advice *advice, const struct summary *summary,
                                const struct dataset_usage *dataset)
{
    uint64_t transfers = dataset->tally.of[COUNT_TRANSFERS], time = tally_time(&dataset->tally);
    if (transfers / summary->ranks < MANY ||
        tally_bytes(&dataset->tally) / transfers > TINY_TRANSFER ||
        !is_large(time, tally_time(&summary->tally)))
        return;
    add_tip(advice, time,
            "%s has many tiny transfers: %" PRIu64 ", of %s on average, took %u%% of the time. "
            "Gather them in memory, and move 64 KiB or more in a call.",
            subject(dataset).text, transfers,
            figure_bytes(tally_bytes(&dataset->tally) / transfers).text,
            percent_of(time, tally_time(&summary->tally)));
}

static void advise_on_flushes(struct advice *advice, const struct summary *summary)
{
    uint64_t time = tally_time(&summary->tally), written = summary->tally.of[COUNT_WRITTEN];
    if (summary->flushes < MANY_FLUSHES || !is_large(summary->flush_time, time) ||
        written / summary->flushes / summary->ranks > GOOD_CHUNK)
        return;
    add_tip(advice, summary->flush_time,
            "There are many flushes: %" PRIu64 ", one for every %s written, took %u%% of the "
            "time. Flush only when there is as much as you cannot afford to lose.",
            summary->flushes, figure_bytes(written / summary->flushes).text,
            percent_of(summary->flush_time, time));
}

static void advise_on_ranks(struct advice *advice, const struct summary *summary)
{
    const struct tally *all = &summary->tally, *own = &summary->slowest.tally;
    uint64_t others = summary->ranks - 1, time = tally_time(all) / summary->ranks;
    uint64_t more_work = excess(tally_work(own), (tally_work(all) - tally_work(own)) / others);
    uint64_t their_wait = (all->of[PHASE_WAITING] - own->of[PHASE_WAITING]) / others;
    uint64_t lateness = excess(excess(their_wait, own->of[PHASE_WAITING]), more_work);
    uint64_t bytes = tally_bytes(own), their_bytes = (tally_bytes(all) - bytes) / others;
    if (bytes >= MUCH_DATA && bytes / 2 >= their_bytes && is_large(more_work, time))
        add_tip(advice, more_work * others,
                "Rank %u holds much of the data: it moved %s against the others' mean of %s, and "
                "worked %s longer. Share the data out evenly.",
                summary->slowest.rank, figure_bytes(bytes).text, figure_bytes(their_bytes).text,
                figure_time(more_work).text);
    if (lateness >= NOTICEABLE && is_large(lateness, time))
        add_tip(advice, lateness * others,
                "Rank %u comes late: the others each waited %s for it while it was outside HDF5. "
                "Balance the work between the calls; tutti run --trace shows which calls it is "
                "late for.",
                summary->slowest.rank, figure_time(lateness).text);
}

/* Gives whether there was any. */
static bool advise_on_dataset(struct advice *advice, const struct summary *summary,
                              const struct dataset_usage *dataset)
{
    size_t before = advice->offered;
    if (dataset->chunk_bytes > 0)
        advise_on_chunks(advice, summary, dataset);
    advise_on_transfers(advice, summary, dataset);
    return advice->offered > before;
}

/* A dataset may have a fault that is lost among the others of its kind. */
static void advise_on_datasets(struct advice *advice, const struct summary *summary)
{
    const struct dataset_usage *kinds = summary->datasets[BY_KIND];
    const struct dataset_usage *datasets = summary->datasets[BY_PATH];
    bool covered[MAIN_DATASETS] = {0};
    for (size_t k = 0; k < MAIN_DATASETS && kinds[k].key != 0; k++)
        if (advise_on_dataset(advice, summary, &kinds[k]))
            for (size_t i = 0; i < MAIN_DATASETS; i++)
                covered[i] |= datasets[i].kind == kinds[k].key;
    for (size_t i = 0; i < MAIN_DATASETS && datasets[i].key != 0; i++)
        if (!covered[i])
            (void)advise_on_dataset(advice, summary, &datasets[i]);
}

void advise(struct advice *out, const struct summary *summary)
{
    out->count = out->offered = 0;
    /* Nothing is worth changing in a program that hardly waits for the library. */
    if (tally_time(&summary->tally) / summary->ranks < summary->lifetime / 100)
        return;
    advise_on_datasets(out, summary);
    advise_on_flushes(out, summary);
    if (summary->ranks > 1)
        advise_on_ranks(out, summary);
}
