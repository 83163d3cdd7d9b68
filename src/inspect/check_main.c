/* tutti check. */
#include <limits.h>
#include <stdio.h>

#include "base/checked.h"
#include "inspect/check.h"

static const char help[] =
    "Usage: tutti check [--json] [--quiet] FILE...\n"
    "\n"
    "Verifies every structure, checksum and filtered chunk of each HDF5 file, and that nothing\n"
    "overlaps. Names each damaged object, with the cause. The files are only read.\n"
    "Data that has no filter has no checksum, so a change to it cannot be detected.\n"
    "\n"
    "  --json       print one JSON object, on one line, for each file\n"
    "  -q, --quiet  print nothing for a sound file\n"
    "  -h, --help   print this help\n"
    "\n"
    "TUTTI_THREADS sets the number of threads, and HDF5_PLUGIN_PATH where filters are sought.\n"
    "\n"
    "Exit status: 0 if every file is sound, 1 if any is damaged, and otherwise 2 if any could not\n"
    "be wholly verified.\n";

int main(int count, char **arguments)
{
    bool is_json = false, is_quiet = false;
    const struct command_flag flags[] = {{"--json", NULL, &is_json}, {"--quiet", "-q", &is_quiet}};
    count = command_parse(&(struct command){"check", help, flags, COUNT_OF(flags), INT_MAX}, count,
                          arguments);
    enum exit_status worst = EXIT_SOUND;
    for (int i = 0; i < count; i++) {
        CLEANUP(check_free) struct check check;
        check_file(&check, arguments[i]);
        enum exit_status verdict = check_verdict(&check);
        if (worst != EXIT_DAMAGED && verdict != EXIT_SOUND)
            worst = verdict;
        if (is_quiet && verdict == EXIT_SOUND)
            continue;
        if ((is_json ? check_report_json : check_report_text)(&check, arguments[i]) != OK) {
            error_warn("%s", error_latest()->text);
            return EXIT_UNABLE;
        }
        (void)fflush(stdout); /* The next file may take long. command_finish sees a failure. */
    }
    return command_finish(worst);
}
