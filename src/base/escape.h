/* Text that is safe to print whatever bytes it holds. */
#pragma once

#include "base/buffer.h"

/* For a terminal: a backslash is doubled, and each byte of a control character or of broken UTF-8
 * becomes \xNN. */
void escape_for_terminal(struct buffer *out, struct bytes text);

/* A JSON string, with U+FFFD for each byte of broken UTF-8. Returns whether there was none. */
bool escape_for_json(struct buffer *out, struct bytes text);
