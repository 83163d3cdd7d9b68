/* Failures. The place that finds a fault records one plain message for the calling thread; the
 * layers above pass the status on untouched, adding at most the name of the thing involved. */
#pragma once

#include <stdbool.h>

typedef enum {
    OK = 0,
    E_ARGUMENT,    /* A value the caller passed is unusable. */
    E_IDENTIFIER,  /* An identifier is invalid or of the wrong kind. */
    E_RANGE,       /* A selection, index or size lies outside what exists. */
    E_NOT_FOUND,   /* No such link, attribute, object or property. */
    E_EXISTS,      /* The name is taken. */
    E_READ_ONLY,   /* The file or object may not be changed. */
    E_NO_FILE,     /* The file cannot be opened or created. */
    E_NOT_HDF5,    /* The file has no HDF5 signature. */
    E_TRUNCATED,   /* The file is shorter than it says. */
    E_CORRUPT,     /* The file's bytes break the format. */
    E_IO,          /* The system refused a read or write. */
    E_MEMORY,      /* An allocation failed. */
    E_LIMIT,       /* A stated limit was passed. */
    E_UNSUPPORTED, /* A feature that Tutti lacks; the message names it. */
    E_CONVERT,     /* No conversion between two datatypes. */
    E_FILTER,      /* A filter is missing or failed. */
    E_CALLBACK,    /* The caller's callback reported failure. */
    E_MPI,         /* An MPI call failed. */
    E_CONFLICT,    /* Ranks disagree. */
} status;

#define MUST_CHECK __attribute__((warn_unused_result))

enum { ERROR_TEXT_MAX = 1024 };

/* A failure as a value, to carry between threads or ranks. */
struct failure {
    status code;
    char text[ERROR_TEXT_MAX];
};

void error_record(status code, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* Puts "<formatted>: " before the recorded message. */
void error_prefix(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* This thread's latest failure. Its code is OK after error_clear. */
const struct failure *error_latest(void);
void error_clear(void);

/* Keeps the first failure of several steps: copies the latest one into *first if `code` is a
 * failure and *first holds none. Returns whether `code` is OK. */
bool error_keep(struct failure *first, status code);

/* Makes a kept failure the latest again and returns its code, which may be OK. */
status error_restore(const struct failure *kept);

/* Prints "tutti: <formatted>" as one line on stderr, with control characters escaped. */
void error_warn(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* Records a failure and yields its code. */
#define FAIL(code, ...) (error_record((code), __VA_ARGS__), (status)(code))

#define REQUIRE(condition, code, ...)          \
    do {                                       \
        if (__builtin_expect(!(condition), 0)) \
            return FAIL(code, __VA_ARGS__);    \
    } while (0)

#define REQUIRE_MEMORY(pointer) REQUIRE(pointer, E_MEMORY, "out of memory")

#define TRY(call)                              \
    do {                                       \
        status tried_ = (call);                \
        if (__builtin_expect(tried_ != OK, 0)) \
            return tried_;                     \
    } while (0)

/* As TRY, naming what was being worked on. */
#define TRY_IN(call, ...)                        \
    do {                                         \
        status tried_ = (call);                  \
        if (__builtin_expect(tried_ != OK, 0)) { \
            error_prefix(__VA_ARGS__);           \
            return tried_;                       \
        }                                        \
    } while (0)
