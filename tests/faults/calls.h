/* The steps that workloads are made of, on the public API of Tutti or of any stock HDF5. Every
 * value written depends only on its place and the step, so any number of ranks makes one file. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Ends the program with a message. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define NEED(condition) ((condition) ? (void)0 : die("%s:%d: %s", __FILE__, __LINE__, #condition))

/* Each program defines this. It hears of a failed call, and says whether to make it once more. */
bool call_failed(const char *call, bool again);

/* Leaves a pattern on the stack, so that a use of uninitialised variables shows in the file. */
enum { POISON = 0xdb };
void poison_stack(void);

#define CALL(call)                                           \
    ({                                                       \
        __typeof__(call) result_;                            \
        for (bool again_ = false;; again_ = true) {          \
            poison_stack();                                  \
            result_ = (call);                                \
            if (result_ >= 0 || !call_failed(#call, again_)) \
                break;                                       \
        }                                                    \
        result_;                                             \
    })

void close_identifier(const hid_t *id);
#define AUTO_ID __attribute__((cleanup(close_identifier))) hid_t

/* A name that stays valid until the end of the enclosing block. */
enum { NAME_SIZE = 128 };
const char *format_name(char name[NAME_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define NAME(...) format_name((char[NAME_SIZE]){0}, __VA_ARGS__)

struct run {
    const char *path;
    hid_t file, access, transfer;
    unsigned rank, ranks, step;
};

/* Datasets have two dimensions, of which the first may grow. */
enum { COLUMNS = 12, MOST_ROWS_A_CALL = 200000 };
enum filter { UNFILTERED, DEFLATE, CHECKSUM, OWN_FILTER };

struct table {
    const char *name;
    hsize_t rows;
    hsize_t chunk[2];   /* Zero for a contiguous or compact dataset. */
    unsigned unlimited; /* How many dimensions are. */
    enum filter filter;
    int fill;
    bool compact, early, strings;
    const char *type; /* The path of a committed type of native ints. */
};

/* Stock must be told to clear storage that has no fill value. Tutti must do so unasked. */
extern bool ask_for_zeros;

void create_table(const struct run *run, const struct table *table);
void resize_table(const struct run *run, const struct table *table, hsize_t rows);

/* The ranks share out the columns. */
void write_table(const struct run *run, const struct table *table, hsize_t first, hsize_t count);

/* Makes the table if this is step zero, and writes the step's rows at its end. */
void append_table(const struct run *run, const struct table *table, hsize_t rows_a_step);

/* Writes to one table of ints what is read from the first rows of another. */
void copy_table(const struct run *run, const struct table *to, const struct table *from,
                hsize_t count);

void create_group(const struct run *run, const char *path, bool ordered);
void name_type(const struct run *run, const char *path);
void delete_link(const struct run *run, const char *path);

/* These replace an attribute that exists. */
void set_attribute(const struct run *run, const char *path, const char *name, hsize_t ints);
void set_string_attribute(const struct run *run, const char *path, const char *name);

/* OWN_FILTER inverts each byte. It fails when the hook, if there is one, says so. */
void own_filter_register(bool (*fails)(void));
