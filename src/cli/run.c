#include "cli/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/launch.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/trace_file.h"
#include "cli/refuse.h"
#include "cli/search_path.h"

enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    AUDIT_PATH_MAX = 254, /* The loader skips a longer path without a word. */
    SECONDS_TO_SPEAK = 5,
};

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

void set_variable(const char *variable, const char *value)
{
    if (setenv(variable, value, true) != 0)
        REFUSE("cannot set %s: %m", variable);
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
    set_variable(variable, value ? value : item);
}

/* Keeps the trace in use until the program and its children have all ended, so that those which run
 * one after another add to it. */
static void hold_trace(const char *given)
{
    CLEANUP(buffer_free) struct buffer path = {0};
    struct trace_file file;
    status held = trace_path_resolve(&path, given);
    if (held == OK)
        held = trace_file_open(&file, buffer_text(&path));
    if (held == OK && fcntl(file.descriptor, F_SETFD, 0) != 0)
        held = FAIL(E_IO, "%m");
    if (held != OK && launch_facts().rank == 0)
        error_warn("cannot write the trace %s: %s", given, error_latest()->text);
    set_variable("TUTTI_TRACE", held == OK ? buffer_text(&path) : "0");
}

static void check_names(void)
{
    CLEANUP(buffer_free) struct buffer warned = {0};
    if (launch_facts().rank == 0)
        settings_warn_of_unknown(&warned);
    if (warned.size > 0)
        prepend_setting(SETTINGS_CHECKED, buffer_text(&warned));
}

/* A bad value would otherwise stop the program only at its first file, perhaps hours from now. */
static void check_settings(void)
{
    check_names();
    struct settings now;
    struct failure refusal;
    settings_read(&now, &refusal);
    if (refusal.code != OK) {
        /* Most often rank zero has the same value, and its refusal ends the job meanwhile. */
        if (launch_facts().rank > 0)
            (void)sleep(SECONDS_TO_SPEAK);
        REFUSE("%s", refusal.text);
    }
    if (now.trace)
        hold_trace(now.trace);
}

int run_program(char **command)
{
    AUTO_FREE char *module = find_audit_module();
    check_program(command[0]);
    check_settings();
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
int run_tool(char **command)
{
    AUTO_FREE char *name = NULL;
    if (asprintf(&name, "../libexec/tutti-%s", command[0]) < 0)
        REFUSE("out of memory");
    AUTO_FREE char *path = find_part(name);
    check_names();
    execv(path, command);
    REFUSE("cannot run %s: %m", path);
}
