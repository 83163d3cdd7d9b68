/* Times a write and a read several times over, for every C program of the benchmark.
 *
 * Rank zero prints "begin NAME" before each and "NAME SECONDS" after it, where NAME is the label
 * followed by "write" or "read". One that takes BENCH_LIMIT seconds ends the job with SIGALRM. */
#pragma once

/* The name of a trial's file within its folder. Further files go beside it. */
#define TRIAL_FILE "file.h5"

struct trial {
    const char *label;
    const char *folder; /* Emptied before each write; NULL if the trial has no files. */
    void *context;
    void (*write)(void *context), (*read)(void *context);
    void (*erase)(void *context), (*check)(void *context); /* Around each read, and not timed. */
};

/* Writes and reads BENCH_REPEATS times, or fewer if that takes long. */
void trial_repeat(const struct trial *trial);

void trial_read_once(const struct trial *trial);

/* The path of the file in that folder, for the caller to free. */
char *trial_path(const char *folder);

/* A number from the environment, which must not be negative. */
double trial_setting(const char *name, double otherwise);
