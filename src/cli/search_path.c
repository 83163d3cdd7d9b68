#include "cli/search_path.h"

#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "cli/refuse.h"

static char *text_of(struct buffer *text)
{
    buffer_print(text, "%c", '\0');
    return allocated(text->failed ? NULL : text->data);
}

char *path_join(const char *folder, size_t length, const char *name)
{
    struct buffer path = {0};
    buffer_print(&path, "%.*s/%s", (int)length, folder, name);
    return text_of(&path);
}

char *path_beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return slash ? path_join(path, (size_t)(slash - path), name) : path_join(".", 1, name);
}

/* Appends `folders`, which may be NULL, and a colon. */
static void append_folders(struct buffer *list, const char *folders, const char *origin)
{
    if (!folders || !*folders)
        return;
    static const char plain[] = "$ORIGIN", braced[] = "${ORIGIN}";
    while (*folders) {
        size_t token = strncmp(folders, plain, strlen(plain)) == 0     ? strlen(plain)
                       : strncmp(folders, braced, strlen(braced)) == 0 ? strlen(braced)
                                                                       : 0;
        size_t length = token ? token : 1 + strcspn(folders + 1, "$");
        if (token)
            buffer_print(list, "%s", origin);
        else
            buffer_print(list, "%.*s", (int)length, folders);
        folders += length;
    }
    buffer_print(list, ":");
}

void search_path_init(struct search_path *out, const struct elf_file *file, const char *path,
                      const struct search_path *loader)
{
    /* The loader reads this once, whatever the program does to its environment later. */
    static char *library_path;
    if (!library_path) {
        const char *setting = getenv("LD_LIBRARY_PATH");
        library_path = allocated(strdup(setting ? setting : ""));
    }
    AUTO_FREE char *origin = path_beside(path, ".");
    const char *run_path = elf_text(file, DT_RUNPATH);

    struct buffer handed_down = {0}, folders = {0};
    append_folders(&handed_down, run_path ? NULL : elf_text(file, DT_RPATH), origin);
    buffer_print(&handed_down, "%s", loader ? loader->handed_down : "");
    out->handed_down = text_of(&handed_down);

    buffer_print(&folders, "%s", run_path ? "" : out->handed_down);
    append_folders(&folders, library_path, origin);
    append_folders(&folders, run_path, origin);
    out->folders = text_of(&folders);
}

void search_path_free(struct search_path *search)
{
    free(search->handed_down);
    free(search->folders);
}

char *search_path_find(const struct search_path *search, const char *name)
{
    if (strchr(name, '/'))
        return allocated(strdup(name));
    for (const char *folder = search->folders; *folder;) {
        size_t length = strcspn(folder, ":");
        AUTO_FREE char *path = length ? path_join(folder, length, name) : path_join(".", 1, name);
        AUTO_ELF struct elf_file file;
        if (elf_open(&file, path) && file.native)
            return TAKE(path);
        folder += length + 1;
    }
    return NULL;
}
