#include "cli/one_mpi.h"

#include <string.h>

#include "base/memory.h"
#include "cli/refuse.h"

static VECTOR(char *) loaded; /* The MPI libraries in the process. */
static char *expected;        /* The one that the program asks for first, once that is known. */
static bool tutti_loaded;
static bool guessed; /* Tutti had to load an MPI before the program asked for one. */

static bool may_name_mpi(const char *name)
{
    return strncmp(name, "libmpi", strlen("libmpi")) == 0;
}

/* Profilers and language bindings define MPI's names too, but not the profiling ones in C. */
static bool is_mpi(const struct elf_file *file)
{
    return elf_defines(file, "PMPI_Comm_rank");
}

static void require_one(void)
{
    if (tutti_loaded && loaded.count > 1)
        REFUSE("the program would run on two MPI libraries, %s and %s. Build Tutti on the "
               "program's MPI, or put that one in LD_PRELOAD",
               loaded.items[0], loaded.items[1]);
}

/* The MPI library among a file's needs, in malloc's memory, or NULL. */
static char *find_needed_mpi(const struct elf_file *file, const struct search_path *search)
{
    size_t position = 0;
    for (const char *name; (name = elf_next_text(file, DT_NEEDED, &position));) {
        AUTO_FREE char *path = may_name_mpi(name) ? search_path_find(search, name) : NULL;
        AUTO_ELF struct elf_file library = {0};
        if (path && elf_open(&library, path) && is_mpi(&library))
            return TAKE(path);
    }
    return NULL;
}

void one_mpi_note_needs(const struct elf_file *file, const char *path,
                        const struct search_path *search)
{
    if (expected || (loaded.count > 0 && !guessed))
        return;
    expected = find_needed_mpi(file, search);
    if (expected && loaded.count > 0 && !same_file(expected, loaded.items[0]))
        REFUSE("%s needs the MPI library %s, but HDF5 was loaded first and brought in %s. Load "
               "MPI before HDF5, or put the program's MPI library in LD_PRELOAD",
               path, expected, loaded.items[0]);
}

bool one_mpi_note_loaded(const struct elf_file *file, const char *path)
{
    if (!is_mpi(file))
        return false;
    if (VECTOR_PUSH(&loaded, allocated(strdup(path))) != OK)
        REFUSE("out of memory");
    require_one();
    return true;
}

void one_mpi_note_unloaded(const char *path)
{
    for (size_t i = 0; i < loaded.count; i++) {
        if (strcmp(loaded.items[i], path) == 0) {
            free(loaded.items[i]);
            loaded.items[i] = loaded.items[--loaded.count];
            break;
        }
    }
    free(TAKE(expected));
}

void one_mpi_note_tutti(void)
{
    tutti_loaded = true;
    require_one();
}

static bool has_version_12(const char *soname)
{
    const char *version = strstr(soname, ".so.");
    return version && strcmp(version, ".so.12") == 0;
}

/* MPICH and its descendants share one ABI, version 12, under several names. */
static bool can_stand_for(const char *path, const char *name)
{
    AUTO_ELF struct elf_file library;
    const char *soname = elf_open(&library, path) ? elf_text(&library, DT_SONAME) : NULL;
    return soname &&
           (strcmp(soname, name) == 0 || (has_version_12(soname) && has_version_12(name) &&
                                          !elf_defines(&library, "ompi_mpi_comm_world")));
}

const char *one_mpi_choose(const char *name)
{
    if (!may_name_mpi(name))
        return name;
    const char *path = loaded.count > 0 ? loaded.items[0] : expected;
    guessed = !path;
    if (path && !can_stand_for(path, name))
        REFUSE("the program's MPI is %s, but this build of Tutti is for %s. Build Tutti on the "
               "program's MPI, as in 'make MPI=mpich' or 'make MPI=openmpi'",
               path, name);
    return path ? path : name;
}
