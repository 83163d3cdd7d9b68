/* What the user sees: lines in which names stay text, and a progress bar if stderr is a terminal.
 */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* One line on stdout, or on stderr. */
MUST_CHECK status console_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void console_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

void console_begin_progress(uint64_t total_bytes);
void console_advance(uint64_t bytes);
void console_end_progress(void);
