/* The tutti command. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/checked.h"
#include "base/memory.h"
#include "cli/refuse.h"
#include "cli/search_path.h"

enum {
    EXIT_USAGE = 2,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    AUDIT_PATH_MAX = 254, /* The loader skips a longer path without a word. */
};

static const char *const tools[] = {"check", "ls", "repack"};

static const char usage[] =
    "Usage: tutti run PROGRAM [ARGUMENT...]\n"
    "       tutti --help | --version\n"
    "\n"
    "Runs a program built on HDF5 1.14 or 2.x, and the programs that it starts, on Tutti.\n"
    "For an MPI job:  mpirun -n 4 tutti run ./app\n"
    "\n"
    "A program whose HDF5 or MPI this build cannot serve is stopped with status 125.\n";

static int print(const char *text)
{
    if (fputs(text, stdout) >= 0 && fflush(stdout) == 0)
        return EXIT_SUCCESS;
    error_warn("cannot write to standard output: %m");
    return EXIT_FAILURE;
}

/* The full path of a file that is installed with this command, in malloc's memory. */
static char *find_part(const char *name)
{
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        REFUSE("cannot find the tutti command's own file: %m");
    AUTO_FREE char *relative = path_beside(self, name);
    char *path = realpath(relative, NULL);
    if (!path)
        REFUSE("cannot find %s: %m", relative);
    return path;
}

static char *find_audit_module(void)
{
    char *path = find_part("../lib/tutti-audit.so");
    AUTO_ELF struct elf_file module = {0};
    if (!elf_open(&module, path) || !elf_defines(&module, "la_objsearch"))
        REFUSE("%s is unreadable or damaged", path);
    if (strpbrk(path, ":$") || strlen(path) > AUDIT_PATH_MAX)
        REFUSE("the dynamic loader cannot take a path with ':' or '$' in it, or of over %d bytes; "
               "move Tutti from %s",
               AUDIT_PATH_MAX, path);
    return path;
}

/* The file that execvp will run, in malloc's memory, or NULL. */
static char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return allocated(strdup(name));
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        size_t length = strcspn(folder, ":");
        AUTO_FREE char *path = path_join(folder, length, name);
        struct stat about;
        if (stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0)
            return TAKE(path);
        folder += length;
        if (!*folder)
            return NULL;
    }
}

/* The audit module sees only programs that the dynamic loader starts with their environment. */
static void check_program(const char *name)
{
    AUTO_FREE char *path = find_program(name);
    AUTO_ELF struct elf_file file = {0};
    struct stat about;
    if (!path || stat(path, &about) != 0)
        return;
    if (S_ISREG(about.st_mode) && (((about.st_mode & S_ISUID) && about.st_uid != getuid()) ||
                                   ((about.st_mode & S_ISGID) && about.st_gid != getgid())))
        REFUSE("%s is set-user-ID or set-group-ID, so its libraries cannot be replaced", path);
    if (!elf_open(&file, path))
        return;
    if (!file.native)
        REFUSE("%s is built for another kind of machine than Tutti is", path);
    if (!file.interpreted && elf_holds_hdf5(&file))
        REFUSE("%s " HAS_STATIC_HDF5, path);
    if (strncmp(basename(path), "mpirun", strlen("mpirun")) == 0 ||
        strncmp(basename(path), "mpiexec", strlen("mpiexec")) == 0)
        error_warn(
            "ranks on other hosts may not get Tutti this way; use '%s ... tutti run PROGRAM'",
            name);
}

/* Puts `item` first in a variable that is a list with colons between, unless it is there. */
static void prepend_setting(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    AUTO_FREE char *value = NULL;
    for (const char *at = old; at && (at = strstr(at, item)); at++)
        if ((at == old || at[-1] == ':') && strcspn(at, ":") == strlen(item))
            return;
    if (old && *old && asprintf(&value, "%s:%s", item, old) < 0)
        REFUSE("out of memory");
    if (setenv(variable, value ? value : item, true) != 0)
        REFUSE("cannot set %s: %m", variable);
}

static int run(char **command)
{
    AUTO_FREE char *module = find_audit_module();
    check_program(command[0]);
    prepend_setting("LD_AUDIT", module);
    /* With an audit module, the loader sizes thread-local storage before it has seen the program's
     * libraries. Allocators and OpenMP run-times need more than its usual margin. */
    prepend_setting("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=8192");
    execvp(command[0], command);
    int exit_status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    error_warn("cannot run %s: %m", command[0]);
    return exit_status;
}

/* The tools are programs of their own, so that `tutti run` loads neither HDF5 nor MPI. */
static int run_tool(char **command)
{
    AUTO_FREE char *name = NULL;
    if (asprintf(&name, "../libexec/tutti-%s", command[0]) < 0)
        REFUSE("out of memory");
    AUTO_FREE char *path = find_part(name);
    execv(path, command);
    REFUSE("cannot run %s: %m", path);
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int misuse(const char *problem, const char *argument)
{
    error_warn("%s '%s'; try 'tutti --help'", problem, argument);
    return EXIT_USAGE;
}

int main(int count, char **arguments)
{
    if (count < 2) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (asks_for_help(arguments[1]))
        return print(usage);
    if (strcmp(arguments[1], "--version") == 0)
        return print("tutti " TUTTI_BUILD_DESCRIPTION "\n");
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (strcmp(arguments[1], tools[i]) == 0)
            return run_tool(arguments + 1);
    if (strcmp(arguments[1], "run") != 0)
        return misuse("there is no command", arguments[1]);

    char **command = arguments + 2;
    if (*command && asks_for_help(*command))
        return print(usage);
    if (*command && strcmp(*command, "--") == 0)
        command++;
    else if (*command && **command == '-')
        return misuse("there is no option", *command);
    return *command ? run(command) : misuse("a program must follow", "run");
}
