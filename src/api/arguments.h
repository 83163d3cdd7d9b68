/* Checking an entry point's arguments, and storing its results. */
#pragma once

#include "base/error.h"

/* Each yields its condition, having recorded a failure if that is false. */
#define EXPECT(condition, code, ...) ((condition) || (error_record((code), __VA_ARGS__), false))
#define VALID(condition, ...)        EXPECT(condition, E_ARGUMENT, __VA_ARGS__)
#define SUPPORTED(condition, feature) \
    EXPECT(condition, E_UNSUPPORTED, "Tutti does not support %s", (feature))

/* Stores a getter's result, unless the caller passed NULL for it. */
#define GIVE(out, value) ((out) ? (void)(*(out) = (value)) : (void)0)

/* The pointer for a result that the caller may not leave out. */
#define NO_PLACE_FOR_RESULT "the pointer for the result is NULL"
#define VALID_RESULT(out)   VALID(out, NO_PLACE_FOR_RESULT)
#define REQUIRE_RESULT(out) REQUIRE(out, E_ARGUMENT, NO_PLACE_FOR_RESULT)
