/* A metadata cache image (format specification III.J): one block with copies of many structures,
 * which are newer than what lies at the structures' own addresses. */
#pragma once

#include "storage/medium.h"

/* Makes the image that a message points to the medium's overlay, and gives the block's place. */
MUST_CHECK status cache_image_load(struct stretch *place, struct medium *medium,
                                   struct bytes message);
