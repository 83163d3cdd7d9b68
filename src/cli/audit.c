/* The module that `tutti run` hands the dynamic loader (rtld-audit(7)). It answers each request for
 * an HDF5 that Tutti can stand in for with Tutti, and stops a process that loads any other.
 *
 * It has no hook for symbols or calls, so the loader binds them as it always does. The loader calls
 * it under its own lock. */
#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"
#include "cli/one_mpi.h"
#include "cli/refuse.h"

#define HOOK __attribute__((visibility("default")))

struct served {
    const char *name;
    const char *core; /* The libhdf5 of the same ABI. */
    char *path;       /* Tutti's file, beside this module. */
};

static struct served served[] = {
    {.name = "libhdf5.so.310", .core = "libhdf5.so.310"},
    {.name = "libhdf5.so.320", .core = "libhdf5.so.320"},
    {.name = "libhdf5_hl.so.310", .core = "libhdf5.so.310"},
    {.name = "libhdf5_hl.so.320", .core = "libhdf5.so.320"},
};
enum { SERVED_COUNT = sizeof served / sizeof *served };

/* A file in the process; the loader keeps its address as the cookie. */
struct object {
    char *path;
    struct search_path search;
    bool is_tutti, is_mpi;
};

static VECTOR(struct object *) objects;
static const struct object *asking; /* The one whose request the loader is serving. */
static const char *core_in_use;

static struct object **object_slot(const uintptr_t *cookie)
{
    for (size_t i = 0; i < objects.count; i++)
        if ((uintptr_t)objects.items[i] == *cookie)
            return &objects.items[i];
    return NULL;
}

static const struct served *served_as(const char *soname)
{
    for (size_t i = 0; soname && i < SERVED_COUNT; i++)
        if (strcmp(served[i].name, soname) == 0)
            return &served[i];
    return NULL;
}

/* Stock's library knows which MPI the program is meant for, even if the program does not say. */
static void consult_displaced(const char *path, const struct served *library)
{
    AUTO_FREE char *core_path = path_beside(path, library->core);
    AUTO_ELF struct elf_file file = {0};
    if (same_file(path, library->path) || !(elf_open(&file, core_path) || elf_open(&file, path)))
        return;
    CLEANUP(search_path_free) struct search_path search;
    search_path_init(&search, &file, path, &asking->search);
    one_mpi_note_needs(&file, path, &search);
}

/* Tutti's file for a request, which may be a path or a link such as libhdf5.so; or NULL. */
static const char *replacement_for(const char *name)
{
    if (strncmp(basename(name), "libhdf5", strlen("libhdf5")) != 0)
        return NULL;
    const struct served *library = served_as(basename(name));
    AUTO_FREE char *path = search_path_find(&asking->search, name);
    AUTO_ELF struct elf_file file = {0};
    if (!library && path && elf_open(&file, path))
        library = served_as(elf_text(&file, DT_SONAME));
    if (!library)
        return NULL;
    if (core_in_use && strcmp(core_in_use, library->core) != 0)
        REFUSE("the program loads two versions of HDF5, %s and %s", core_in_use, library->core);
    if (access(library->path, R_OK) != 0)
        REFUSE("cannot read %s: %m", library->path);
    core_in_use = library->core;
    if (path && !asking->is_tutti)
        consult_displaced(path, library);
    return library->path;
}

static void refuse_other_hdf5(const struct elf_file *file, const char *path)
{
    const char *soname = elf_text(file, DT_SONAME);
    if (soname && strncmp(soname, "libhdf5", strlen("libhdf5")) == 0)
        REFUSE("the program loads %s, an HDF5 that Tutti cannot stand in for. It serves "
               "libhdf5.so.310 (1.14) and libhdf5.so.320 (2.x); rebuild the program on Tutti",
               path);
    REFUSE("%s " HAS_STATIC_HDF5, path);
}

HOOK unsigned la_version(unsigned version)
{
    Dl_info self;
    if (!dladdr(served, &self))
        REFUSE("cannot find the folder of Tutti's libraries");
    for (size_t i = 0; i < SERVED_COUNT; i++)
        served[i].path = path_beside(self.dli_fname, served[i].name);
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

HOOK char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    struct object **slot = flag == LA_SER_ORIG ? object_slot(cookie) : NULL;
    if (!slot)
        return (char *)name;
    asking = *slot;
    const char *replacement = replacement_for(name);
    if (replacement)
        return (char *)replacement;
    return (char *)(asking->is_tutti ? one_mpi_choose(name) : name);
}

HOOK unsigned la_objopen(struct link_map *map, Lmid_t name_space, uintptr_t *cookie)
{
    (void)name_space;
    struct object *object = allocated(calloc(1, sizeof *object));
    object->path = *map->l_name ? strdup(map->l_name) : realpath("/proc/self/exe", NULL);
    if (!object->path)
        REFUSE("cannot find the program's file: %m");
    if (VECTOR_PUSH(&objects, object) != OK)
        REFUSE("out of memory");
    *cookie = (uintptr_t)object;

    /* The kernel's own library has no file, and counts as an empty one. */
    AUTO_ELF struct elf_file file;
    (void)elf_open(&file, object->path);
    search_path_init(&object->search, &file, object->path, asking ? &asking->search : NULL);

    const struct served *library = served_as(elf_text(&file, DT_SONAME));
    object->is_tutti = library && same_file(object->path, library->path);
    if (object->is_tutti) {
        one_mpi_note_tutti();
        return 0;
    }
    if (elf_holds_hdf5(&file))
        refuse_other_hdf5(&file, object->path);
    object->is_mpi = one_mpi_note_loaded(&file, object->path);
    one_mpi_note_needs(&file, object->path, &object->search);
    return 0;
}

HOOK unsigned la_objclose(uintptr_t *cookie)
{
    struct object **slot = object_slot(cookie);
    if (!slot)
        return 0;
    struct object *object = *slot;
    *slot = objects.items[--objects.count];
    if (asking == object)
        asking = NULL;
    if (object->is_mpi)
        one_mpi_note_unloaded(object->path);
    search_path_free(&object->search);
    free(object->path);
    free(object);
    return 0;
}
