/* Public calls as the report and the trace see them. All but observe_start are for PROFILE. */
#pragma once

#include <hdf5.h>

#include "base/profile.h"

/* At the process's first call: checks the environment, and starts what it asks for. */
void observe_start(void) __attribute__((cold));

/* The result is never zero. */
unsigned observe_call_begin(const char *call) __attribute__((cold));
void observe_call_end(unsigned token) __attribute__((cold));

/* A call is about the first object in a file that it looks up, and the first names it checks. */
void observe_identifier(hid_t id) __attribute__((cold));
void observe_name(const char *name) __attribute__((cold));
