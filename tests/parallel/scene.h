/* For tests made of many scenes, each with a file of its own. Every rank's stderr goes to
 * context.txt, which shows what Tutti printed and is shown if the test fails.
 *
 * SCENE=NAME in the environment plays only that scene. */
#pragma once

#include <string.h>

#include "job.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Collective. False if the scene is to be left out. */
bool scene_begin(const char *name);

/* Collective: how many ranks gave true. It sleeps while it waits, where MPICH would spin. */
int scene_count(bool counted);

/* The scene's NAME.h5, created on all ranks. */
const char *scene_path(void);
hid_t scene_create(void);

/* Collective: the lines that any rank has printed since the last time, less their prefixes
 * "tutti: " and "NAME.h5: ranks disagree about ". They last until the next call. */
const char *scene_printed(void);
void scene_expect_printed(const char *lines);

/* Leaves the outline that stock must find in STEM.h5, or in the scene's file. */
void expect_outline(const char *stem, const char *outline);

/* Collective: checks that nothing more was printed, and leaves the outline. */
void scene_end(const char *outline);

/* Checks this rank's view of a file. */
void expect_view(hid_t file, const char *outline);

/* The error stack's text, which lasts until the next call. */
const char *error_text(void);

/* Checks that a call fails with an error that includes `text`. */
#define MUST_FAIL(call, text)                                                             \
    do {                                                                                  \
        EXPECT((call) < 0, "%s succeeded", #call);                                        \
        EXPECT(strstr(error_text(), text), "%s failed with \"%s\"", #call, error_text()); \
    } while (0)

void sleep_microseconds(long count);

struct scene {
    const char *name;
    void (*play)(void);
};

#define SCENE(function)     \
    {                       \
#function, function \
    }

void scenes_play(const struct scene scenes[], size_t count);
