/* Error stacks. Each thread has a default one, which most calls clear on entry. */
#pragma once

#include "error_codes.h"

H5_API_BEGIN

#define H5E_DEFAULT 0

typedef enum H5E_type_t { H5E_MAJOR, H5E_MINOR } H5E_type_t;

typedef enum H5E_direction_t { H5E_WALK_UPWARD, H5E_WALK_DOWNWARD } H5E_direction_t;

typedef struct H5E_error2_t {
    hid_t cls_id, maj_num, min_num;
    unsigned line;
    const char *func_name, *file_name, *desc;
} H5E_error2_t;

typedef herr_t (*H5E_walk2_t)(unsigned index, const H5E_error2_t *entry, void *context);
typedef herr_t (*H5E_auto2_t)(hid_t stack, void *context);

herr_t H5Eclose_msg(hid_t message);
hid_t H5Ecreate_msg(hid_t error_class, H5E_type_t kind, const char *text);
hid_t H5Eregister_class(const char *name, const char *library, const char *version);
herr_t H5Eunregister_class(hid_t error_class);
ssize_t H5Eget_class_name(hid_t error_class, char *name, size_t size);
ssize_t H5Eget_msg(hid_t message, H5E_type_t *kind, char *text, size_t size);

herr_t H5Eappend_stack(hid_t target_stack, hid_t source_stack, bool close_source_stack);
herr_t H5Eclose_stack(hid_t stack);
hid_t H5Ecreate_stack(void);
herr_t H5Eis_paused(hid_t stack, bool *is_paused);
herr_t H5Epause_stack(hid_t stack);
herr_t H5Eresume_stack(hid_t stack);
herr_t H5Eset_current_stack(hid_t stack);
hid_t H5Eget_current_stack(void);

herr_t H5Eauto_is_v2(hid_t stack, unsigned *is_v2);
herr_t H5Eclear2(hid_t stack);
herr_t H5Epop(hid_t stack, size_t count);
herr_t H5Eprint2(hid_t stack, FILE *stream);
herr_t H5Epush2(hid_t stack, const char *file, const char *function, unsigned line,
                hid_t error_class, hid_t major, hid_t minor, const char *format, ...);
herr_t H5Ewalk2(hid_t stack, H5E_direction_t direction, H5E_walk2_t callback, void *context);
herr_t H5Eset_auto2(hid_t stack, H5E_auto2_t callback, void *context);
herr_t H5Eget_auto2(hid_t stack, H5E_auto2_t *callback, void **context);
ssize_t H5Eget_num(hid_t stack);

/* The 1.6 forms, which know only the default stack and the library's class. */
typedef hid_t H5E_major_t;
typedef hid_t H5E_minor_t;

typedef struct H5E_error1_t {
    H5E_major_t maj_num;
    H5E_minor_t min_num;
    const char *func_name, *file_name;
    unsigned line;
    const char *desc;
} H5E_error1_t;

typedef herr_t (*H5E_walk1_t)(int index, H5E_error1_t *entry, void *context);
typedef herr_t (*H5E_auto1_t)(void *context);

herr_t H5Eclear1(void);
herr_t H5Eprint1(FILE *stream);
herr_t H5Epush1(const char *file, const char *function, unsigned line, H5E_major_t major,
                H5E_minor_t minor, const char *text);
herr_t H5Ewalk1(H5E_direction_t direction, H5E_walk1_t callback, void *context);
herr_t H5Eset_auto1(H5E_auto1_t callback, void *context);
herr_t H5Eget_auto1(H5E_auto1_t *callback, void **context);
char *H5Eget_major(H5E_major_t major);
char *H5Eget_minor(H5E_minor_t minor);

/* Failures between these two are not reported automatically. Do not jump out of the block. */
/* clang-format off */
#define H5E_BEGIN_TRY                                                 \
    {                                                                 \
        unsigned h5e_is_v2_ = 1;                                      \
        H5E_auto1_t h5e_report1_ = NULL;                              \
        H5E_auto2_t h5e_report2_ = NULL;                              \
        void *h5e_context_ = NULL;                                    \
        (void)H5Eauto_is_v2(H5E_DEFAULT, &h5e_is_v2_);                \
        (void)(h5e_is_v2_ ? H5Eget_auto2(H5E_DEFAULT, &h5e_report2_, &h5e_context_) \
                          : H5Eget_auto1(&h5e_report1_, &h5e_context_)); \
        (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
#define H5E_END_TRY                                                   \
        (void)(h5e_is_v2_ ? H5Eset_auto2(H5E_DEFAULT, h5e_report2_, h5e_context_) \
                          : H5Eset_auto1(h5e_report1_, h5e_context_)); \
    }
/* clang-format on */

/* These push an entry for the current line; the last two then leave. */
#define H5Epush_sim(function, cls, major, minor, text) \
    H5Epush2(H5E_DEFAULT, __FILE__, function, __LINE__, cls, major, minor, text)
#define H5Epush_ret(function, cls, major, minor, text, result) \
    do {                                                       \
        H5Epush_sim(function, cls, major, minor, text);        \
        return (result);                                       \
    } while (0)
#define H5Epush_goto(function, cls, major, minor, text, label) \
    do {                                                       \
        H5Epush_sim(function, cls, major, minor, text);        \
        goto label;                                            \
    } while (0)

H5_API_END
