#include "cli/help.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/settings.h"

static const char overview[] =
    "Usage: tutti run [OPTION...] PROGRAM [ARGUMENT...]\n"
    "       tutti check [OPTION...] FILE...\n"
    "       tutti ls [OPTION...] FILE [PATH]\n"
    "       tutti repack [OPTION...] IN OUT\n"
    "       tutti help [COMMAND | settings]\n"
    "       tutti --help | --version\n"
    "\n"
    "Tutti is Parallel HDF5 with the C API and the files of HDF5 1.14 and 2.x.\n"
    "\n"
    "  run      Run a program that was built on HDF5 on Tutti instead\n"
    "  check    Verify a file's structures, checksums and chunks\n"
    "  ls       List a file's objects, with shapes, chunks, filters and ratios\n"
    "  repack   Copy a file with other filters or chunks\n"
    "  help     Describe a command, or list the TUTTI_ environment variables\n"
    "\n"
    "For an MPI job:  mpirun -n 4 tutti run --report ./app\n";

static const char run[] =
    "Usage: tutti run [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs a program built on HDF5 1.14 or 2.x, and the programs that it starts, on Tutti.\n"
    "For an MPI job:  mpirun -n 4 tutti run ./app\n"
    "\n"
    "  --report[=all]   At a file's close, print where its time went, with advice. After\n"
    "                   the first few files, only slow ones are shown unless 'all' is given\n"
    "  --trace[=PATH]   Write every rank's calls as a timeline that Perfetto opens\n"
    "                   (default: " DEFAULT_TRACE_PATH ")\n"
    "  -h, --help       Print this\n"
    "\n"
    "The exit status is the program's. It is 125 if this build cannot serve the program's HDF5\n"
    "or MPI or a setting is wrong, 126 if it cannot be run, and 127 if it is not found.\n";

static int print(FILE *stream, const char *text)
{
    if (fputs(text, stream) >= 0 && fflush(stream) == 0)
        return EXIT_SUCCESS;
    error_warn("cannot write to standard output: %m");
    return EXIT_FAILURE;
}

static int print_gathered(const struct buffer *text)
{
    if (buffer_status(text) == OK)
        return print(stdout, buffer_text(text));
    error_warn("%s", error_latest()->text);
    return EXIT_FAILURE;
}

int help_overview(FILE *stream)
{
    return print(stream, overview);
}

int help_run(void)
{
    return print(stdout, run);
}

int help_settings(void)
{
    CLEANUP(buffer_free) struct buffer text = {0};
    buffer_print(&text, "Tutti needs no settings. It reads these environment variables:\n\n");
    const struct setting_help *setting;
    for (unsigned i = 0; (setting = setting_help(i)); i++)
        buffer_print(&text, "  %-21s %s\n  %-21s Takes %s\n", setting->name, setting->effect, "",
                     setting->values);
    buffer_print(&text, "\n'man tutti' has the defaults and the details.\n");
    return print_gathered(&text);
}

int help_version(const char *description)
{
    CLEANUP(buffer_free) struct buffer text = {0};
    buffer_print(&text, "tutti %s\n", description);
    return print_gathered(&text);
}
