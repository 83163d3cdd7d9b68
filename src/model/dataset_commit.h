/* A dataset's part in a commit. */
#pragma once

#include "model/dataset.h"

/* Brings the header's extent and layout up to date with the claims, and says if either changed. */
MUST_CHECK status dataset_commit(bool *changed, struct object *object);

/* Releases what the last commit stores for it. */
MUST_CHECK status dataset_destroy(struct object *object);
