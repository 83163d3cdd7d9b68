/* Parallel programs as short texts, so that one is quick to read, to write and to generate.
 *
 * Semicolons part the commands. A prefix such as "02:" gives a command to ranks 0 and 2 alone. One
 * that begins with ! must fail, and with ? may; a failure must have been printed too.
 *
 *   group PATH [ordered]           type PATH TYPE              comment PATH TEXT
 *   dataset PATH FORM TYPE SHAPE   anonymous PATH FORM TYPE SHAPE (and then linked)
 *   link FROM TO     soft TARGET PATH     move FROM TO     delete PATH     hold PATH (open)
 *   attribute PATH NAME TYPE [VALUE]      assign PATH NAME VALUE
 *   relabel PATH FROM TO                  forget PATH NAME
 *   resize PATH SHAPE
 *   write PATH START STRIDE COUNT VALUE   the rows that these select, independently
 *   write-all ...                         collectively
 *   read-all PATH START STRIDE COUNT [VALUE...]     the last value stands for the rest
 *   see OUTLINE      sleep MICROSECONDS   barrier     flush     close
 *
 * FORM is contiguous, compact, chunked, wide (larger chunks) or deflated. TYPE is i16, i32, i64,
 * text, ref or the path of a committed type; for an attribute it may be pair, two of i32. SHAPE is
 * as 6 or 2x3. */
#pragma once

#include "scene.h"

/* Runs this rank's part. Returns the text of the first failure, or NULL. */
const char *script_run(hid_t file, const char *script);

struct story {
    const char *name, *script;
    const char *printed; /* As scene_printed gives it. */
    const char *outline;
};

/* Collective: checks that all ranks failed or none, each with a message among those printed. */
void script_check_failure(const char *failure, const char *printed);

/* Each is a scene. Its script closes the file. */
void stories_play(const struct story stories[], size_t count);
