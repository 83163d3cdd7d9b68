/* This process's timeline of calls and phases, as events in Chrome's JSON trace format.
 *
 * A span is written once it has ended. Ten times a second a thread also writes the beginnings of
 * the spans that are still open, and empties the buffer, so a job that hangs shows where. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A failure, now or later, is reported once and ends the tracing. */
void trace_start(const char *path);

enum trace_kind { TRACE_CALL, TRACE_PHASE };

/* `name` must last, and need no escaping. Unless the result is false, trace_end must follow. */
bool trace_begin(const char *name, enum trace_kind kind, uint64_t now);
void trace_end(uint64_t now, const char *failure);

enum trace_note { NOTE_FILE, NOTE_OBJECT, NOTE_NAME, NOTE_SECOND_NAME, TRACE_NOTES };

/* Says what the innermost call works on. Of each kind of note the first is kept, and of names two.
 */
void trace_note(enum trace_note note, const char *text);

void trace_flush(void);
