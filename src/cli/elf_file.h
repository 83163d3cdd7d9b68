/* What an executable or shared library on disk defines and needs. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

struct elf_table {
    const char *bytes;
    size_t size;
};

struct elf_file {
    struct elf_table whole, symbols, dynamic, strings, constants;
    bool native;      /* For this machine; the fields below `whole` are empty otherwise. */
    bool interpreted; /* Started by the dynamic loader. */
};

/* False if the file cannot be read or is not ELF. */
bool elf_open(struct elf_file *out, const char *path);
void elf_close(struct elf_file *file);

#define AUTO_ELF __attribute__((cleanup(elf_close)))

/* The text of the next dynamic entry with this tag, or NULL. Start with *position at zero. */
const char *elf_next_text(const struct elf_file *file, long tag, size_t *position);
const char *elf_text(const struct elf_file *file, long tag);

bool elf_defines(const struct elf_file *file, const char *symbol);

/* Whether stock HDF5's code is in the file, even with its symbols hidden or stripped. */
bool elf_holds_hdf5(const struct elf_file *file);

bool same_file(const char *path, const char *other);
