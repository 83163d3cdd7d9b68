/* Error classes and their major and minor codes: the library's own, and those that programs add. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

struct error_code {
    hid_t major, minor;
};

/* The codes with which stock reports such a failure of `call`. */
struct error_code error_code_for(const char *call, status failure);

/* For printing: the library that a class belongs to, and the text of a major or minor code. */
const char *error_library(hid_t class_id);
const char *error_text(hid_t code);

struct error_message {
    hid_t class_id;
    H5E_type_t kind;
    const char *text;
};

/* Registers the codes in the library's class. */
MUST_CHECK status error_messages_start(void);
