/* Where the dynamic loader looks, before the system's folders, for what one file needs: ld.so(8).
 */
#pragma once

#include "cli/elf_file.h"

/* Lists of folders with colons between, and $ORIGIN expanded. */
struct search_path {
    char *handed_down; /* The DT_RPATH of the file and of those that loaded it. */
    char *folders;     /* All that is searched, in order. */
};

/* `loader` is the path of the file that asked for this one, or NULL for the program. */
void search_path_init(struct search_path *out, const struct elf_file *file, const char *path,
                      const struct search_path *loader);
void search_path_free(struct search_path *search);

/* The file that a library's name stands for, in malloc's memory, or NULL. */
char *search_path_find(const struct search_path *search, const char *name);

/* The first `length` bytes of `folder`, a slash and `name`, in malloc's memory. */
char *path_join(const char *folder, size_t length, const char *name);

/* The path of `name` in the folder that `path` is in, in malloc's memory. */
char *path_beside(const char *path, const char *name);
