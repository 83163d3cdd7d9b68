#include "base/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/spelling.h"
#include "base/workers.h"

#define PREFIX "TUTTI_"

enum { DEFAULT_WATCHDOG = 60, SECONDS_MAX = 1000000000, RANKS_MAX = 1000000000 };

enum name { REPORT, TRACE, STRICT, WATCHDOG, TIMEOUT, DURABLE, THREADS, BACKEND, WINDOW, PER_HOST };

static const struct setting_help known[] = {
    [REPORT] = {"TUTTI_REPORT", "0, 1 or all", "Summarise each file's costs at its close"},
    [TRACE] = {"TUTTI_TRACE", "0, 1 or a path", "Write a timeline of every call"},
    [STRICT] = {"TUTTI_STRICT", "0 or 1", "Fail when ranks give an attribute different values"},
    [WATCHDOG] = {"TUTTI_WATCHDOG", "a number of seconds", "Name missing ranks after this wait"},
    [TIMEOUT] = {"TUTTI_TIMEOUT", "a number of seconds", "End the job after this wait"},
    [DURABLE] = {"TUTTI_DURABLE", "0 or 1", "Make every commit survive a loss of power"},
    [THREADS] = {"TUTTI_THREADS", "a whole number from 1 to 64", "Threads for each rank"},
    [BACKEND] = {"TUTTI_BACKEND", "auto or mpiio", "Use MPI-IO on one host too"},
    [WINDOW] = {"TUTTI_WINDOW", "0 or 1", "Use MPI's one-sided windows across hosts"},
    [PER_HOST] = {"TUTTI_RANKS_PER_HOST", "a positive number", "For tests: mimic several hosts"},
};

/* These alternate between off and on. */
#define SWITCH_WORDS "0", "1", "no", "yes", "false", "true", "off", "on"
static const char *const switches[] = {SWITCH_WORDS, NULL};

const struct setting_help *setting_help(unsigned index)
{
    return index < COUNT_OF(known) ? &known[index] : NULL;
}

/* The caller of a set-user-ID program must not choose a file for it to write. */
static const char *value_of(enum name name)
{
    const char *text = secure_getenv(known[name].name);
    return text && *text ? text : NULL;
}

static void refuse(struct failure *refusal, enum name name, const char *meant)
{
    refusal->code = E_ARGUMENT;
    (void)snprintf(refusal->text, sizeof refusal->text, "%s is \"%.200s\", but must be %s%s%s%s",
                   known[name].name, value_of(name), known[name].values,
                   meant ? "; did you mean " : "", meant ? meant : "", meant ? "?" : "");
}

static unsigned read_count(struct failure *refusal, enum name name, unsigned most)
{
    const char *text = value_of(name);
    if (!text)
        return 0;
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (errno == 0 && !*end && value >= 1 && value <= (long)most)
        return (unsigned)value;
    refuse(refusal, name, NULL);
    return 0;
}

/* Not strtod, whose decimal point follows the program's locale. */
static double read_seconds(struct failure *refusal, enum name name, double fallback)
{
    const char *text = value_of(name);
    if (!text)
        return fallback;
    double value = 0, scale = 1;
    bool fraction = false, digits = false;
    const char *c = text;
    for (; (*c >= '0' && *c <= '9') || (*c == '.' && !fraction); c++) {
        if (*c == '.') {
            fraction = true;
            continue;
        }
        value = 10 * value + (*c - '0');
        scale *= fraction ? 10 : 1;
        digits = true;
    }
    if (digits && !*c && value / scale <= SECONDS_MAX)
        return value / scale;
    refuse(refusal, name, NULL);
    return fallback;
}

/* The index of the word, or -1. */
static int find_word(const char *text, const char *const words[])
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i;
    return -1;
}

static int read_word(struct failure *refusal, enum name name, const char *const words[],
                     int fallback)
{
    const char *text = value_of(name);
    if (!text)
        return fallback;
    int index = find_word(text, words);
    if (index >= 0)
        return index;
    struct guess guess = {.given = text, .length = strlen(text)};
    for (; *words; words++)
        guess_consider(&guess, *words);
    refuse(refusal, name, guess.best);
    return fallback;
}

static bool read_switch(struct failure *refusal, enum name name, bool fallback)
{
    return read_word(refusal, name, switches, fallback) % 2 == 1;
}

static enum report_wish read_report(struct failure *refusal)
{
    static const char *const words[] = {SWITCH_WORDS, "all", NULL};
    int index = read_word(refusal, REPORT, words, 0);
    if (!words[index + 1])
        return REPORT_ALL;
    return index % 2 == 1 ? REPORT_SOME : REPORT_NONE;
}

static const char *read_trace(void)
{
    const char *text = value_of(TRACE);
    int index = text ? find_word(text, switches) : 0;
    if (index < 0)
        return text;
    return index % 2 == 1 ? DEFAULT_TRACE_PATH : NULL;
}

void settings_read(struct settings *out, struct failure *refusal)
{
    static const char *const backends[] = {"auto", "mpiio", NULL};
    refusal->code = OK;
    out->force_mpiio = read_word(refusal, BACKEND, backends, 0) == 1;
    out->strict = read_switch(refusal, STRICT, false);
    out->durable = read_switch(refusal, DURABLE, false);
    out->window = read_switch(refusal, WINDOW, true);
    out->threads = read_count(refusal, THREADS, WORKERS_MAX);
    out->ranks_per_host = read_count(refusal, PER_HOST, RANKS_MAX);
    out->watchdog = read_seconds(refusal, WATCHDOG, DEFAULT_WATCHDOG);
    out->timeout = read_seconds(refusal, TIMEOUT, 0);
    out->report = read_report(refusal);
    out->trace = read_trace();
}

static struct settings values;
static struct failure values_refusal;

static void read_values(void)
{
    settings_read(&values, &values_refusal);
}

const struct settings *settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, read_values) != 0)
        abort(); /* POSIX defines no failure for a valid control. */
    return &values;
}

status settings_check(void)
{
    (void)settings();
    return error_restore(&values_refusal);
}

static bool names(const char *entry, const char *name)
{
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

/* Whether a list of names with colons between has the entry's. */
static bool is_listed(const char *list, const char *entry, size_t length)
{
    for (; list && *list; list += strcspn(list, ":"), list += *list == ':')
        if (strcspn(list, ":") == length && strncmp(list, entry, length) == 0)
            return true;
    return false;
}

static bool is_unknown(const char *entry)
{
    if (strncasecmp(entry, PREFIX, strlen(PREFIX)) != 0 || names(entry, SETTINGS_CHECKED) ||
        strncmp(entry, PREFIX "TEST_", strlen(PREFIX "TEST_")) == 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (names(entry, known[i].name))
            return false;
    return !is_listed(getenv(SETTINGS_CHECKED), entry, strcspn(entry, "="));
}

static void warn_of(const char *entry)
{
    size_t length = strcspn(entry, "="), skipped = strlen(PREFIX);
    struct guess guess = {.given = entry + skipped, .length = length - skipped};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        guess_consider(&guess, known[i].name + skipped);
    int shown = (int)min_u64(length, ERROR_TEXT_MAX / 2);
    if (guess.best)
        error_warn("%.*s is not a setting, and is ignored; did you mean " PREFIX "%s?", shown,
                   entry, guess.best);
    else
        error_warn("%.*s is not a setting, and is ignored; 'tutti help settings' lists them", shown,
                   entry);
}

void settings_warn_of_unknown(struct buffer *warned)
{
    for (char **entry = environ; entry && *entry; entry++) {
        if (!is_unknown(*entry))
            continue;
        warn_of(*entry);
        if (warned)
            buffer_print(warned, "%s%.*s", warned->size > 0 ? ":" : "", (int)strcspn(*entry, "="),
                         *entry);
    }
}
