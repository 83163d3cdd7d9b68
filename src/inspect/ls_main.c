/* tutti ls. */
#include <stdio.h>

#include "base/checked.h"
#include "inspect/ls.h"
#include "inspect/text.h"

static const char help[] =
    "Usage: tutti ls [--attributes] [--json] FILE [PATH]\n"
    "\n"
    "Lists an HDF5 file as a tree, from PATH down, with the type, shape, chunks, filters and\n"
    "compression ratio of each dataset. Links are shown, not followed. The file is only read.\n"
    "\n"
    "  -a, --attributes  list attributes too, with their values if those are few and simple\n"
    "  --json            print one JSON object\n"
    "  -h, --help        print this help\n"
    "\n"
    "Exit status: 0 if all was listed, 1 if damage hid something, and 2 for any other failure.\n";

int main(int count, char **arguments)
{
    bool is_json = false, with_attributes = false;
    const struct command_flag flags[] = {{"--json", NULL, &is_json},
                                         {"--attributes", "-a", &with_attributes}};
    count =
        command_parse(&(struct command){"ls", help, flags, COUNT_OF(flags), 2}, count, arguments);
    const char *file = arguments[0], *path = count > 1 ? arguments[1] : "/";
    CLEANUP(survey_close) struct survey survey;
    enum exit_status faults = EXIT_SOUND;
    status result = survey_open(&survey, file);
    if (result == OK)
        result = ls_walk(&faults, &survey, path, is_json ? &ls_json : &ls_text, with_attributes);
    if (result == OK && (faults != EXIT_SOUND || survey.flaw.code != OK))
        result = survey_check_unchanged(&survey);
    if (result == OK)
        result = error_restore(&survey.flaw);
    if (result == OK)
        return command_finish(faults);
    (void)fflush(stdout); /* The cause comes last. command_finish sees a failure. */
    text_complain(file, error_latest()->text);
    if (result == E_IO || result == E_NOT_FOUND)
        return EXIT_UNABLE;
    return command_finish(survey_is_damage(result) ? EXIT_DAMAGED : EXIT_UNABLE);
}
