#include "cli/elf_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The linker's name for the header of the file that this code is in. */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

/* Empty unless the range lies within the table. */
static struct elf_table part_of(struct elf_table table, size_t offset, size_t size)
{
    if (offset > table.size || size > table.size - offset)
        return (struct elf_table){0};
    return (struct elf_table){table.bytes + offset, size};
}

static bool read_entry(void *out, size_t size, struct elf_table table, size_t index)
{
    if (index >= table.size / size)
        return false;
    memcpy(out, table.bytes + index * size, size);
    return true;
}

static const char *text_at(struct elf_table strings, size_t offset)
{
    return offset < strings.size && strings.bytes[strings.size - 1] == '\0' ? strings.bytes + offset
                                                                            : "";
}

static struct elf_table section_bytes(struct elf_table whole, struct elf_table headers,
                                      size_t index)
{
    ElfW(Shdr) section;
    if (!read_entry(&section, sizeof section, headers, index))
        return (struct elf_table){0};
    return part_of(whole, section.sh_offset, section.sh_size);
}

static void find_tables(struct elf_file *file, const ElfW(Ehdr) * header)
{
    ElfW(Phdr) segment;
    struct elf_table segments =
        part_of(file->whole, header->e_phoff, header->e_phnum * sizeof segment);
    for (size_t i = 0; read_entry(&segment, sizeof segment, segments, i); i++)
        file->interpreted |= segment.p_type == PT_INTERP;

    ElfW(Shdr) section;
    struct elf_table sections =
        part_of(file->whole, header->e_shoff, header->e_shnum * sizeof section);
    struct elf_table names = section_bytes(file->whole, sections, header->e_shstrndx);
    if (sections.size == 0)
        file->constants = file->whole;
    for (size_t i = 0; read_entry(&section, sizeof section, sections, i); i++) {
        struct elf_table bytes = section_bytes(file->whole, sections, i);
        if (section.sh_type == SHT_DYNSYM) {
            file->symbols = bytes;
        } else if (section.sh_type == SHT_DYNAMIC) {
            file->dynamic = bytes;
            file->strings = section_bytes(file->whole, sections, section.sh_link);
        } else if (strcmp(text_at(names, section.sh_name), ".rodata") == 0) {
            file->constants = bytes;
        }
    }
}

static struct elf_table map_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return (struct elf_table){0};
    struct stat about;
    void *bytes = MAP_FAILED;
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode))
        bytes = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    (void)close(descriptor); /* Nothing was written. */
    if (bytes == MAP_FAILED)
        return (struct elf_table){0};
    return (struct elf_table){bytes, (size_t)about.st_size};
}

bool elf_open(struct elf_file *out, const char *path)
{
    *out = (struct elf_file){.whole = map_file(path)};
    ElfW(Ehdr) header;
    if (!read_entry(&header, sizeof header, out->whole, 0) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
        elf_close(out);
        return false;
    }
    out->native = memcmp(header.e_ident, __ehdr_start.e_ident, EI_VERSION) == 0 &&
                  header.e_machine == __ehdr_start.e_machine;
    if (out->native)
        find_tables(out, &header);
    return true;
}

void elf_close(struct elf_file *file)
{
    if (file->whole.bytes)
        (void)munmap((void *)file->whole.bytes, file->whole.size); /* Fails only on a bad range. */
    *file = (struct elf_file){0};
}

const char *elf_next_text(const struct elf_file *file, long tag, size_t *position)
{
    ElfW(Dyn) entry;
    while (read_entry(&entry, sizeof entry, file->dynamic, (*position)++) && entry.d_tag != DT_NULL)
        if (entry.d_tag == tag)
            return text_at(file->strings, entry.d_un.d_val);
    return NULL;
}

const char *elf_text(const struct elf_file *file, long tag)
{
    return elf_next_text(file, tag, &(size_t){0});
}

static bool has_symbol(const struct elf_file *file, const char *name, bool defined)
{
    ElfW(Sym) symbol;
    for (size_t i = 0; read_entry(&symbol, sizeof symbol, file->symbols, i); i++)
        if ((symbol.st_shndx != SHN_UNDEF) == defined &&
            strcmp(text_at(file->strings, symbol.st_name), name) == 0)
            return true;
    return false;
}

bool elf_defines(const struct elf_file *file, const char *symbol)
{
    return has_symbol(file, symbol, true);
}

bool elf_holds_hdf5(const struct elf_file *file)
{
    if (elf_defines(file, "H5check_version") && !elf_defines(file, "tutti_inside"))
        return true;
    /* Stock's default driver truncates files, and names that function in its error messages.
     * Looking for the call first spares most files a search of all their constants. The name
     * is kept out of ours, or the tutti command would find it in itself. */
    __attribute__((section(".data"))) static char function_name[] = "_sec2_truncate";
    bool may_truncate = !elf_text(file, DT_NEEDED) || has_symbol(file, "ftruncate", false) ||
                        has_symbol(file, "ftruncate64", false);
    return may_truncate && file->constants.bytes &&
           memmem(file->constants.bytes, file->constants.size, function_name, sizeof function_name);
}

bool same_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
