#include "base/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/checked.h"
#include "base/workers.h"

enum { DEFAULT_WATCHDOG = 60, SECONDS_MAX = 1000000000, RANKS_MAX = 1000000000 };

static struct settings values;
static struct failure refusal;

static void refuse(const char *name, const char *text, const char *expected)
{
    refusal.code = E_ARGUMENT;
    (void)snprintf(refusal.text, sizeof refusal.text, "%s is \"%.200s\", but must be %s", name,
                   text, expected);
}

static const char *value_of(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static unsigned read_count(const char *name, unsigned most, const char *expected)
{
    const char *text = value_of(name);
    if (!text)
        return 0;
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (errno == 0 && !*end && value >= 1 && value <= (long)most)
        return (unsigned)value;
    refuse(name, text, expected);
    return 0;
}

/* Not strtod, whose decimal point follows the program's locale. */
static double read_seconds(const char *name, double fallback)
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
    refuse(name, text, "a number of seconds");
    return fallback;
}

/* `words` alternates between those that mean false and those that mean true. */
static bool read_choice(const char *name, const char *const words[], size_t count,
                        const char *expected)
{
    const char *text = value_of(name);
    if (!text)
        return false;
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i % 2 == 1;
    refuse(name, text, expected);
    return false;
}

static void read_all(void)
{
    static const char *const backends[] = {"auto", "mpiio"};
    static const char *const switches[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};
    values.force_mpiio =
        read_choice("TUTTI_BACKEND", backends, COUNT_OF(backends), "auto or mpiio");
    values.strict = read_choice("TUTTI_STRICT", switches, COUNT_OF(switches), "0 or 1");
    values.durable = read_choice("TUTTI_DURABLE", switches, COUNT_OF(switches), "0 or 1");
    values.window = !value_of("TUTTI_WINDOW") ||
                    read_choice("TUTTI_WINDOW", switches, COUNT_OF(switches), "0 or 1");
    values.threads = read_count("TUTTI_THREADS", WORKERS_MAX, "a whole number from 1 to 64");
    values.ranks_per_host = read_count("TUTTI_RANKS_PER_HOST", RANKS_MAX, "a positive number");
    values.watchdog = read_seconds("TUTTI_WATCHDOG", DEFAULT_WATCHDOG);
    values.timeout = read_seconds("TUTTI_TIMEOUT", 0);
}

const struct settings *settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, read_all) != 0)
        abort(); /* POSIX defines no failure for a valid control. */
    return &values;
}

status settings_check(void)
{
    (void)settings();
    return error_restore(&refusal);
}
