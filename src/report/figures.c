#include "report/figures.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/checked.h"

static struct figure with_decimals(double value, int decimals, const char *unit)
{
    static const uint64_t scales[] = {1, 10, 100};
    uint64_t scale = scales[decimals], scaled = (uint64_t)(value * (double)scale + 0.5);
    struct figure figure;
    /* With a precision of zero, a zero prints as nothing. */
    (void)snprintf(figure.text, sizeof figure.text, "%" PRIu64 "%s%.*" PRIu64 "%s", scaled / scale,
                   decimals > 0 ? "." : "", decimals, scaled % scale, unit);
    return figure;
}

/* To three digits, in the largest unit that leaves at least one before the point. */
static struct figure in_units(uint64_t amount, double step, const char *const units[])
{
    double value = (double)amount;
    size_t unit = 0;
    for (; value >= step && units[unit + 1]; unit++)
        value /= step;
    int decimals = unit == 0 ? 0 : (value < 99.95) + (value < 9.995);
    return with_decimals(value, decimals, units[unit]);
}

struct figure figure_time(uint64_t nanoseconds)
{
    static const char *const units[] = {" ns", " us", " ms", " s", NULL};
    return nanoseconds == 0 ? (struct figure){"0"} : in_units(nanoseconds, 1000, units);
}

struct figure figure_bytes(uint64_t bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", NULL};
    return in_units(bytes, 1024, units);
}

struct figure figure_ratio(uint64_t numerator, uint64_t denominator)
{
    if (denominator == 0)
        return (struct figure){"-"};
    double ratio = (double)numerator / (double)denominator;
    return with_decimals(ratio, (ratio < 99.95) + (ratio < 9.995), "");
}

struct figure figure_shape(const uint64_t dims[], unsigned rank)
{
    struct figure figure = {""};
    size_t used = 0;
    for (unsigned d = 0; d < rank && used < sizeof figure.text; d++) {
        int length = snprintf(figure.text + used, sizeof figure.text - used, "%s%" PRIu64,
                              d > 0 ? "x" : "", dims[d]);
        used += length > 0 ? (size_t)length : 0;
    }
    return figure;
}

unsigned percent_of(uint64_t part, uint64_t whole)
{
    return whole == 0 ? 0 : (unsigned)(100 * (double)min_u64(part, whole) / (double)whole + 0.5);
}
