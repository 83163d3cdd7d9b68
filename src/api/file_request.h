/* From the arguments of H5Fcreate or H5Fopen to what the engine needs to open a file. */
#pragma once

#include "api/driver.h"
#include "transfer/session.h"

/* It points into itself, so it must not be moved. */
struct file_request {
    struct open_request open;
    struct opening opening;
    struct buffer disk_path;
};

/* Fills in all but the team. Makes no collective call. */
MUST_CHECK status file_request_make(struct file_request *out, const char *name, unsigned flags,
                                    hid_t fcpl, hid_t fapl);

static inline void file_request_free(struct file_request *request)
{
    buffer_free(&request->disk_path);
}
