#include "report/report.h"

#include <stdio.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/escape.h"
#include "base/launch.h"
#include "report/advice.h"
#include "report/figures.h"

enum {
    FIRST_REPORTS = 5,
    SPEAKING_RANKS = 4,
    SHOWN_DATASETS = 5,
    NAME_COLUMN_MAX = 60,
    LINE_WIDTH = 88,
};

static enum report_wish wish;

static struct {
    pid_t process; /* A child starts afresh. */
    unsigned shown;
    uint64_t longest;
    uint64_t hidden, hidden_time, hidden_written, hidden_read;
} history;

void report_start(enum report_wish wanted)
{
    wish = wanted;
}

enum report_wish report_wish(void)
{
    return wish;
}

/* A name may hold anything, and must not be taken for a line of the report or a terminal's code. */
static void print_name(struct buffer *out, const char *name, size_t length)
{
    escape_for_terminal(out, (struct bytes){(const uint8_t *)name, length});
}

static void print_heading(struct buffer *out, const struct summary *summary, const char *path)
{
    buffer_print(out, "tutti: report for ");
    print_name(out, path, strlen(path));
    buffer_print(out, ": %u rank%s, open for %s, %s of it in HDF5\n", summary->ranks,
                 summary->ranks > 1 ? "s" : "", figure_time(summary->lifetime).text,
                 figure_time(tally_time(&summary->tally) / summary->ranks).text);
}

static void print_times(struct buffer *out, const char *label, const struct tally *tally,
                        unsigned ranks)
{
    buffer_print(out, "  %-20s", label);
    for (size_t phase = 0; phase < PHASES; phase++)
        buffer_print(out, "%10s", figure_time(tally->of[phase] / ranks).text);
    buffer_print(out, "\n");
}

static void print_phases(struct buffer *out, const struct summary *summary)
{
    const struct tally *tally = &summary->tally;
    buffer_print(out, "  %-20s", "");
    for (size_t phase = 0; phase < PHASES; phase++)
        buffer_print(out, "%10s", phase_name((enum phase)phase));
    buffer_print(out, "\n  %-20s", "share");
    for (size_t phase = 0; phase < PHASES; phase++)
        buffer_print(out, "%9u%%", percent_of(tally->of[phase], tally_time(tally)));
    buffer_print(out, "\n");
    print_times(out, summary->ranks > 1 ? "mean rank" : "time", tally, summary->ranks);
    if (summary->ranks > 1) {
        char label[32];
        (void)snprintf(label, sizeof label, "slowest: rank %u", summary->slowest.rank);
        print_times(out, label, &summary->slowest.tally, 1);
    }
    if (tally->of[COUNT_WORKER_CODEC] > 0)
        buffer_print(out, "  Meanwhile worker threads spent %s%s in codecs.\n",
                     figure_time(tally->of[COUNT_WORKER_CODEC] / summary->ranks).text,
                     summary->ranks > 1 ? " a rank" : "");
}

/* One line of the table. `stored` is zero if no filter ran. */
static void print_flow(struct buffer *out, const char *name, int width, const char *verb,
                       uint64_t bytes, uint64_t stored)
{
    size_t start = out->size;
    buffer_print(out, "  ");
    print_name(out, name, strlen(name));
    int padding = width + 2 - (int)(out->size - start);
    buffer_print(out, "%*s  %-5s%10s", padding > 0 ? padding : 0, "", verb,
                 figure_bytes(bytes).text);
    buffer_print(out, "%10s%7s", stored > 0 ? figure_bytes(stored).text : "-",
                 figure_ratio(bytes, stored).text);
}

static void print_dataset(struct buffer *out, const struct dataset_usage *dataset, int width)
{
    const uint64_t *count = dataset->tally.of;
    for (int reading = 0; reading <= 1; reading++) {
        uint64_t bytes = count[reading ? COUNT_READ : COUNT_WRITTEN];
        uint64_t stored = dataset->filters[0] ? count[reading ? COUNT_FETCHED : COUNT_STORED] : 0;
        if (bytes + stored == 0)
            continue;
        print_flow(out, dataset->name, width, reading ? "read" : "wrote", bytes, stored);
        if (dataset->chunk_bytes > 0)
            buffer_print(out, "  %s%s(%s)%s", figure_shape(dataset->chunk, dataset->rank).text,
                         dataset->rank > 0 ? " " : "", figure_bytes(dataset->chunk_bytes).text,
                         dataset->filters[0] ? " " : "");
        print_name(out, dataset->filters, strlen(dataset->filters));
        buffer_print(out, "\n");
    }
}

static void print_datasets(struct buffer *out, const struct summary *summary)
{
    static const char others[] = "all others";
    const struct dataset_usage *shown = summary->datasets[BY_PATH];
    size_t count = 0, width = strlen(others);
    for (; count < SHOWN_DATASETS && shown[count].key != 0; count++)
        width = max_u64(width, min_u64(strlen(shown[count].name), NAME_COLUMN_MAX));
    if (count == 0)
        return;
    buffer_print(out, "  %-*s  %15s%10s%7s  chunks\n", (int)width, "dataset", "data", "stored",
                 "ratio");
    uint64_t rest[2] = {summary->tally.of[COUNT_WRITTEN], summary->tally.of[COUNT_READ]};
    for (size_t i = 0; i < count; i++) {
        print_dataset(out, &shown[i], (int)width);
        rest[0] -= min_u64(rest[0], shown[i].tally.of[COUNT_WRITTEN]);
        rest[1] -= min_u64(rest[1], shown[i].tally.of[COUNT_READ]);
    }
    for (int reading = 0; reading <= 1; reading++)
        if (rest[reading] > 0)
            buffer_print(out, "  %-*s  %-5s%10s\n", (int)width, others, reading ? "read" : "wrote",
                         figure_bytes(rest[reading]).text);
}

static void print_tip(struct buffer *out, const char *text)
{
    size_t line_start = out->size;
    buffer_print(out, "  Advice:");
    for (size_t length; *text; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        if (out->size - line_start + 1 + length > LINE_WIDTH) {
            line_start = out->size + 1;
            buffer_print(out, "\n   ");
        }
        buffer_print(out, " ");
        print_name(out, text, length);
    }
    buffer_print(out, "\n");
}

static status print(const struct summary *summary, const char *path)
{
    CLEANUP(buffer_free) struct buffer out = {0};
    print_heading(&out, summary, path);
    print_phases(&out, summary);
    print_datasets(&out, summary);
    struct advice advice;
    advise(&advice, summary);
    for (size_t i = 0; i < advice.count; i++)
        print_tip(&out, advice.tips[i].text);
    TRY(buffer_status(&out));
    /* In one piece, so that other ranks' lines stay out of it. A failure has nowhere to go. */
    (void)fputs(buffer_text(&out), stderr);
    return OK;
}

/* In a job with a file for each rank, or for each few, only some of the writers speak. */
static bool may_speak(unsigned ranks)
{
    struct launch launch = launch_facts();
    return launch.rank < SPEAKING_RANKS || (uint64_t)ranks * SPEAKING_RANKS * 2 >= launch.size;
}

/* After the first few, a file must take twice as long as any shown, so the number stays small. */
static bool is_shown(const struct summary *summary)
{
    if (history.process != getpid())
        history = (__typeof__(history)){.process = getpid()};
    uint64_t time = tally_time(&summary->tally) / summary->ranks;
    if (wish == REPORT_ALL)
        return true;
    if (!may_speak(summary->ranks))
        return false;
    if (history.shown < FIRST_REPORTS || time / 2 > history.longest) {
        history.shown++;
        history.longest = max_u64(history.longest, time);
        return true;
    }
    history.hidden++;
    history.hidden_time += time;
    history.hidden_written += summary->tally.of[COUNT_WRITTEN];
    history.hidden_read += summary->tally.of[COUNT_READ];
    return false;
}

__attribute__((destructor)) static void sum_up_hidden(void)
{
    if (history.hidden == 0 || history.process != getpid())
        return;
    error_warn("%llu more file%s: %s in HDF5, %s written, %s read; TUTTI_REPORT=all shows each",
               (unsigned long long)history.hidden, history.hidden > 1 ? "s" : "",
               figure_time(history.hidden_time).text, figure_bytes(history.hidden_written).text,
               figure_bytes(history.hidden_read).text);
}

void report_close(struct usage *usage, struct team *team)
{
    usage_finish(usage);
    struct summary summary;
    status made = summary_reduce(&summary, team, usage);
    const char *path = usage->path ? usage->path : "a file";
    if (team->rank == 0 && made == OK && is_shown(&summary))
        made = print(&summary, path);
    if (team->rank == 0 && made != OK)
        error_warn("cannot report on %s: %s", path, error_latest()->text);
    error_clear();
    usage_free(usage);
}
