#include "calls.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OWN_FILTER_ID = 300, MOST_VALUES = MOST_ROWS_A_CALL * COLUMNS };
enum { MOST_STRINGS = 1024, STRING_SIZE = 96 };

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char text[4096];
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s\n", text);
    _exit(1);
}

__attribute__((noinline, no_sanitize("address", "thread"))) void poison_stack(void)
{
    char below[16384];
    memset(below, POISON, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

static herr_t close_any(hid_t id)
{
    switch (H5Iget_type(id)) {
    case H5I_DATASPACE:
        return H5Sclose(id);
    case H5I_GENPROP_LST:
        return H5Pclose(id);
    case H5I_ATTR:
        return H5Aclose(id);
    case H5I_DATATYPE:
        return H5Tclose(id);
    case H5I_DATASET:
        return H5Dclose(id);
    default:
        return H5Gclose(id);
    }
}

void close_identifier(const hid_t *id)
{
    if (*id >= 0)
        CALL(close_any(*id));
}

const char *format_name(char name[NAME_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(name, NAME_SIZE, format, arguments);
    va_end(arguments);
    NEED(length >= 0 && length < NAME_SIZE);
    return name;
}

/* Never zero, and never a fill value. Some bytes are noise, so compressed sizes vary. */
static int value_at(const char *name, unsigned step, hsize_t row, hsize_t column)
{
    uint32_t mixed = (uint32_t)(row * COLUMNS + column) * 2654435761U + step * 40503U;
    for (; *name; name++)
        mixed = mixed * 31 + (unsigned char)*name;
    return (int)((step + 1) << 16 | (mixed >> 13 & (step % 2 ? 0x7f7f : 0x7)));
}

static const char *string_of(char text[STRING_SIZE], int value)
{
    NEED(snprintf(text, STRING_SIZE, "%0*d", 1 + value % (STRING_SIZE - 1), value) > 0);
    return text;
}

static hid_t element_type(bool strings)
{
    hid_t type = CALL(H5Tcopy(strings ? H5T_C_S1 : H5T_NATIVE_INT));
    if (strings)
        CALL(H5Tset_size(type, H5T_VARIABLE));
    return type;
}

static void set_filter(hid_t list, enum filter filter)
{
    if (filter == DEFLATE) {
        CALL(H5Pset_shuffle(list));
        CALL(H5Pset_deflate(list, 1));
    }
    if (filter == CHECKSUM)
        CALL(H5Pset_fletcher32(list));
    if (filter == OWN_FILTER)
        CALL(H5Pset_filter(list, OWN_FILTER_ID, H5Z_FLAG_MANDATORY, 0, NULL));
}

bool ask_for_zeros;

void create_table(const struct run *run, const struct table *table)
{
    hsize_t dims[2] = {table->rows, COLUMNS}, most[2] = {table->rows, COLUMNS};
    for (unsigned d = 0; d < table->unlimited; d++)
        most[d] = H5S_UNLIMITED;
    AUTO_ID space = CALL(H5Screate_simple(2, dims, most));
    AUTO_ID list = CALL(H5Pcreate(H5P_DATASET_CREATE));
    if (table->chunk[0] > 0)
        CALL(H5Pset_chunk(list, 2, table->chunk));
    if (table->compact)
        CALL(H5Pset_layout(list, H5D_COMPACT));
    if (table->early)
        CALL(H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY));
    if (table->fill)
        CALL(H5Pset_fill_value(list, H5T_NATIVE_INT, &table->fill));
    if (ask_for_zeros)
        CALL(H5Pset_fill_time(list, H5D_FILL_TIME_ALLOC));
    set_filter(list, table->filter);
    AUTO_ID type = table->type ? CALL(H5Topen2(run->file, table->type, H5P_DEFAULT))
                               : element_type(table->strings);
    hid_t dataset =
        CALL(H5Dcreate2(run->file, table->name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    close_identifier(&dataset);
}

void resize_table(const struct run *run, const struct table *table, hsize_t rows)
{
    AUTO_ID dataset = CALL(H5Dopen2(run->file, table->name, H5P_DEFAULT));
    CALL(H5Dset_extent(dataset, (hsize_t[]){rows, COLUMNS}));
}

struct block {
    hsize_t start[2], count[2];
};

static struct block own_block(const struct run *run, hsize_t first, hsize_t count)
{
    NEED(count <= MOST_ROWS_A_CALL);
    hsize_t left = COLUMNS * run->rank / run->ranks, end = COLUMNS * (run->rank + 1) / run->ranks;
    return (struct block){{first, left}, {count, end - left}};
}

static void move_block(const struct run *run, const struct table *table, struct block block,
                       void *values, bool writing)
{
    AUTO_ID dataset = CALL(H5Dopen2(run->file, table->name, H5P_DEFAULT));
    AUTO_ID type = element_type(table->strings);
    AUTO_ID memory = CALL(H5Screate_simple(2, block.count, NULL));
    AUTO_ID space = CALL(H5Dget_space(dataset));
    CALL(H5Sselect_hyperslab(space, H5S_SELECT_SET, block.start, NULL, block.count, NULL));
    if (writing)
        CALL(H5Dwrite(dataset, type, memory, space, run->transfer, values));
    else
        CALL(H5Dread(dataset, type, memory, space, run->transfer, values));
}

void write_table(const struct run *run, const struct table *table, hsize_t first, hsize_t count)
{
    static int values[MOST_VALUES];
    static const char *strings[MOST_STRINGS];
    static char texts[MOST_STRINGS][STRING_SIZE];
    NEED(!table->strings || count * COLUMNS <= MOST_STRINGS);
    struct block block = own_block(run, first, count);
    for (size_t i = 0; i < count * block.count[1]; i++) {
        values[i] = value_at(table->name, run->step, first + i / block.count[1],
                             block.start[1] + i % block.count[1]);
        if (table->strings)
            strings[i] = string_of(texts[i], values[i]);
    }
    move_block(run, table, block, table->strings ? (void *)strings : values, true);
}

void append_table(const struct run *run, const struct table *table, hsize_t rows_a_step)
{
    if (run->step == 0)
        create_table(run, table);
    resize_table(run, table, rows_a_step * (run->step + 1));
    write_table(run, table, rows_a_step * run->step, rows_a_step);
}

void copy_table(const struct run *run, const struct table *to, const struct table *from,
                hsize_t count)
{
    static int values[MOST_VALUES];
    memset(values, 1, count * COLUMNS * sizeof *values);
    move_block(run, from, own_block(run, 0, count), values, false);
    move_block(run, to, own_block(run, 0, count), values, true);
}

void create_group(const struct run *run, const char *path, bool ordered)
{
    AUTO_ID list = CALL(H5Pcreate(H5P_GROUP_CREATE));
    if (ordered) {
        CALL(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
        CALL(H5Pset_attr_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    }
    hid_t group = CALL(H5Gcreate2(run->file, path, H5P_DEFAULT, list, H5P_DEFAULT));
    close_identifier(&group);
}

void name_type(const struct run *run, const char *path)
{
    AUTO_ID type = element_type(false);
    CALL(H5Tcommit2(run->file, path, type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void delete_link(const struct run *run, const char *path)
{
    CALL(H5Ldelete(run->file, path, H5P_DEFAULT));
}

static void put_attribute(const struct run *run, const char *path, const char *name, hid_t type,
                          hsize_t count, const void *values)
{
    AUTO_ID owner = CALL(H5Oopen(run->file, path, H5P_DEFAULT));
    AUTO_ID space = CALL(H5Screate_simple(1, &count, NULL));
    if (CALL(H5Aexists(owner, name)) > 0)
        CALL(H5Adelete(owner, name));
    AUTO_ID attribute = CALL(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    CALL(H5Awrite(attribute, type, values));
}

void set_attribute(const struct run *run, const char *path, const char *name, hsize_t ints)
{
    static int values[MOST_VALUES];
    NEED(ints <= MOST_VALUES);
    for (hsize_t i = 0; i < ints; i++)
        values[i] = value_at(name, run->step, 0, i);
    put_attribute(run, path, name, H5T_NATIVE_INT, ints, values);
}

void set_string_attribute(const struct run *run, const char *path, const char *name)
{
    char text[STRING_SIZE];
    const char *value = string_of(text, value_at(name, run->step, 0, 0));
    AUTO_ID type = element_type(true);
    put_attribute(run, path, name, type, 1, &value);
}

static bool (*own_filter_fails)(void);

static size_t own_filter(unsigned flags, size_t count, const unsigned values[], size_t size,
                         size_t *capacity, void **buffer)
{
    (void)flags, (void)count, (void)values, (void)capacity;
    if (own_filter_fails && own_filter_fails())
        return 0;
    unsigned char *bytes = *buffer;
    for (size_t i = 0; i < size; i++)
        bytes[i] ^= 0xff;
    return size;
}

void own_filter_register(bool (*fails)(void))
{
    own_filter_fails = fails;
    H5Z_class2_t class = {H5Z_CLASS_T_VERS, OWN_FILTER_ID, 1, 1, "invert", NULL, NULL, own_filter};
    NEED(H5Zregister(&class) >= 0);
}
