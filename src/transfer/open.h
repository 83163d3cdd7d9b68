/* Opening or creating a file, once the ranks have met. */
#pragma once

#include "transfer/session.h"

MUST_CHECK status open_together(struct file **out, const struct open_request *request);
