/* What a high-level call holds while it runs, and how it fails. The work is done by functions that
 * take `scope` first and return a negative value on failure. The cause is then on the error stack:
 * put there by the call into libhdf5 that failed, or by REFUSE, and kept while the scope closes. */
#pragma once

#include <hdf5_hl.h>

#include "base/memory.h"

/* Loops over fields, attributes and scales use NESTED, so no input can need more. */
enum { SCOPE_CAPACITY = 24 };

struct scope {
    const char *call;
    unsigned count;
    struct held {
        hid_t id;
        /* If not NULL, these are held in place of `id`, which is their type. */
        void *elements;
        hid_t space;
    } * held;
};

/* Returns `id`, and closes it with the scope unless it is negative. */
hid_t scope_hold(struct scope *scope, hid_t id);

/* Zeroed memory for the extent of `space`, freed with the scope along with any variable-length
 * contents; or NULL. The scope must hold `type` and `space` already, or they must outlive it. */
void *scope_elements(struct scope *scope, hid_t type, hid_t space);

/* Releases everything, newest first. Returns `result`, or -1 if that fails. */
int64_t scope_close(struct scope *scope, int64_t result);

/* Runs the program's automatic error report, if it has one. */
void report_failure(void);

#define IN_SCOPE(name, expression)                                \
    ({                                                            \
        struct held held_[SCOPE_CAPACITY];                        \
        struct scope opened_ = {.call = (name), .held = held_};   \
        struct scope *scope = &opened_;                           \
        (__typeof__(expression))scope_close(scope, (expression)); \
    })

/* Each evaluates an expression in a new `scope`: that of an entry point, or one inside it. */
#define SCOPED(expression) IN_SCOPE(__func__, expression)
#define NESTED(expression) IN_SCOPE(scope->call, expression)

/* Each yields its argument, or returns -1 from the function if that is negative or NULL. */
#define CHECK(expression)                    \
    ({                                       \
        __auto_type checked_ = (expression); \
        if (checked_ < 0)                    \
            return -1;                       \
        checked_;                            \
    })
#define CHECK_POINTER(expression)            \
    ({                                       \
        __auto_type pointer_ = (expression); \
        if (!pointer_)                       \
            return -1;                       \
        pointer_;                            \
    })
#define HOLD(id) CHECK(scope_hold(scope, (id)))

/* Leaves one message on the error stack and yields -1. */
#define REFUSE(major, minor, ...)                                                                 \
    ({                                                                                            \
        if (H5Eclear2(H5E_DEFAULT) >= 0 && H5Epush2(H5E_DEFAULT, "libhdf5_hl", scope->call, 0,    \
                                                    H5E_ERR_CLS, major, minor, __VA_ARGS__) >= 0) \
            report_failure();                                                                     \
        -1;                                                                                       \
    })

/* Stock leaves no error here, for which h5py raises RuntimeError. So it does for this code. */
#define DEMAND(condition, ...)                                     \
    do {                                                           \
        if (!(condition))                                          \
            return REFUSE(H5E_ARGS, H5E_CANTOPERATE, __VA_ARGS__); \
    } while (0)

#define OUT_OF_MEMORY() REFUSE(H5E_RESOURCE, H5E_CANTALLOC, "out of memory")

/* Runs a call that undoes something after a failure, keeping the error stack. Yields -1. */
#define UNDO(call)                                                  \
    ({                                                              \
        hid_t errors_ = H5Eget_current_stack();                     \
        (void)(call); /* The first failure is the one to report. */ \
        restore_errors(errors_);                                    \
    })
int restore_errors(hid_t saved);
