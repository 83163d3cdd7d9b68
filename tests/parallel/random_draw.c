/* Seeded numbers, and the record of what they led to. */
#include <stdarg.h>
#include <stdio.h>

#include "random_model.h"

static uint64_t state;
static FILE *history_file;

uint64_t draw_mix(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

void draw_seed(uint64_t seed, uint64_t case_number)
{
    state = draw_mix(draw_mix(seed) + case_number);
}

hsize_t draw(hsize_t below)
{
    state += 0x9e3779b97f4a7c15;
    return below > 0 ? draw_mix(state) % below : 0;
}

hsize_t draw_between(hsize_t least, hsize_t most)
{
    return least + draw(most - least + 1);
}

bool one_in(hsize_t chances)
{
    return draw(chances) == 0;
}

void history_restart(void)
{
    if (job_rank != 0)
        return;
    history_file = history_file ? freopen(NULL, "w", history_file) : fopen("context.txt", "w");
    /* Each line must be in the file before a crash or a hang. */
    EXPECT(history_file && setvbuf(history_file, NULL, _IOLBF, 0) == 0, "context.txt: %m");
}

void history(const char *format, ...)
{
    if (job_rank != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    EXPECT(vfprintf(history_file, format, arguments) >= 0, "context.txt: %m");
    va_end(arguments);
}

void history_vector(const char *label, int axes, const hsize_t values[])
{
    history(" %s", label);
    for (int axis = 0; axis < axes; axis++)
        history("%c%lld", axis ? ',' : ' ', (long long)values[axis]);
}
