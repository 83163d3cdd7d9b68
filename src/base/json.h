/* Writing JSON. */
#pragma once

#include "base/buffer.h"

/* Appends `text` as a JSON string. A byte that is not part of valid UTF-8 becomes U+FFFD. */
void json_put_text(struct buffer *out, const char *text);
