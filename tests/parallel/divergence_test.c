/* Each rank runs a different random program, and a serial model of the merge rules says what must
 * come of them: which calls fail, what is printed, what each rank sees meanwhile, and what stock
 * then reads. A failure shows the program, in the words of script.h.
 *
 * DIVERGENCE_CASES programs are run, numbered from DIVERGENCE_FIRST. Ranks: 2 3 6 */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "plot.h"
#include "script.h"
#include "settings.h"

enum { LONGEST_LINE = 1024 };

static const char *next_line(char line[LONGEST_LINE], const char *lines)
{
    int length = (int)strcspn(lines, "\n");
    MUST(snprintf(line, LONGEST_LINE, "%.*s", length, lines));
    return length > 0 ? lines + length + (lines[length] != '\0') : NULL;
}

static bool any_match(const char *patterns, const char *lines)
{
    char pattern[LONGEST_LINE], line[LONGEST_LINE];
    while ((patterns = next_line(pattern, patterns)))
        for (const char *left = lines; (left = next_line(line, left));)
            if (fnmatch(pattern, line, 0) == 0)
                return true;
    return false;
}

static void check_messages(const char *patterns, const char *printed)
{
    char line[LONGEST_LINE];
    for (const char *left = patterns; (left = next_line(line, left));)
        EXPECT(any_match(line, printed), "this was not printed: %s", line);
    for (const char *left = printed; (left = next_line(line, left));)
        EXPECT(any_match(patterns, line), "this was not to be printed: %s", line);
}

static void play(const struct plot *plot)
{
    if (job_rank == 0)
        MUST(fputs(plot->script.bytes, stderr));
    const char *failure = script_run(scene_create(), plot->script.bytes);
    const char *printed = scene_printed();
    if (!plot->forecast.open && job_rank == 0)
        check_messages(plot->forecast.messages.bytes, printed);
    script_check_failure(failure, printed);
    scene_end(plot->outline.bytes);
}

int main(int argc, char **argv)
{
    job_start(&argc, &argv);
    EXPECT(job_size <= MOST_RANKS, "the model has at most %d ranks", MOST_RANKS);
    unsigned long first = setting("DIVERGENCE_FIRST", 0), cases = setting("DIVERGENCE_CASES", 30);
    unsigned errors = 0, open = 0;
    for (unsigned long number = first; number < first + cases; number++) {
        static struct plot plot;
        char name[32];
        MUST(snprintf(name, sizeof name, "case%lu", number));
        if (!scene_begin(name))
            continue;
        plot_draw(&plot, number * MOST_RANKS + (unsigned long)job_size, job_size);
        play(&plot);
        errors += plot.any_error;
        open += plot.forecast.open;
    }
    if (job_rank == 0)
        printf("%lu programs: %u with errors, %u where the rules leave names open\n", cases, errors,
               open);
    MUST_MPI(MPI_Finalize());
    return 0;
}
