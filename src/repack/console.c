#include "repack/console.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/escape.h"
#include "base/memory.h"

#define REDRAW_SECONDS 0.1

enum { BAR_CELLS = 30, FIGURES_COLUMNS = 36 };

static struct {
    bool active;
    int drawn; /* Columns. */
    uint64_t done, total;
    double began, last_drawn;
} bar;

static double seconds_now(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* Linux always has this clock. */
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A bar that cannot be drawn is no reason to stop, here or below. */
static void erase_bar(void)
{
    if (bar.drawn > 0)
        (void)fprintf(stderr, "\r%*s\r", bar.drawn, "");
    bar.drawn = 0;
}

static int cells_that_fit(void)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        return BAR_CELLS;
    int room = window.ws_col - FIGURES_COLUMNS;
    return room < BAR_CELLS ? room : BAR_CELLS;
}

static void draw_bar(double now)
{
    static const char full[BAR_CELLS + 1] = "##############################";
    double share = (double)min_u64(bar.done, bar.total) / (double)max_u64(bar.total, 1);
    double rate = now > bar.began ? (double)bar.done / (now - bar.began) : 0;
    int cells = cells_that_fit();
    bar.last_drawn = now;
    /* A job in the background leaves the terminal to the one in front. */
    pid_t front = tcgetpgrp(STDERR_FILENO);
    if (front > 0 && front != getpgrp())
        return;
    int printed = cells <= 0 ? fprintf(stderr, "\r%3.0f%%", 100 * share)
                             : fprintf(stderr, "\r[%-*.*s] %3.0f%% %9.1f MB %6.0f MB/s", cells,
                                       (int)(share * cells), full, 100 * share,
                                       (double)bar.done / 1e6, rate / 1e6);
    if (printed - 1 > bar.drawn)
        bar.drawn = printed - 1;
}

void console_begin_progress(uint64_t total_bytes)
{
    bar.active = isatty(STDERR_FILENO);
    bar.total = total_bytes;
    bar.began = seconds_now();
    if (bar.active)
        draw_bar(bar.began);
}

void console_advance(uint64_t bytes)
{
    if (!bar.active)
        return;
    bar.done += bytes;
    double now = seconds_now();
    if (now - bar.last_drawn >= REDRAW_SECONDS)
        draw_bar(now);
}

void console_end_progress(void)
{
    erase_bar();
    bar.active = false;
}

__attribute__((format(printf, 3, 0))) static status
print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    char *formatted;
    REQUIRE_MEMORY(vasprintf(&formatted, format, arguments) >= 0);
    AUTO_FREE char *text = formatted;
    CLEANUP(buffer_free) struct buffer line = {0};
    buffer_put(&line, prefix, strlen(prefix));
    escape_for_terminal(&line, (struct bytes){(const uint8_t *)text, strlen(text)});
    buffer_put(&line, "\n", 1);
    TRY(buffer_status(&line));
    erase_bar();
    REQUIRE(fwrite(line.data, line.size, 1, stream) == 1 && fflush(stream) == 0, E_IO,
            "cannot write to standard output: %m");
    return OK;
}

status console_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    status printed = print_line(stdout, "", format, arguments);
    va_end(arguments);
    return printed;
}

void console_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)print_line(stderr, "tutti: ", format, arguments); /* There is nowhere else to report. */
    va_end(arguments);
}
