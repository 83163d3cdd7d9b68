/* The check of one file. Each object is visited once, breadth first. A step that fails is recorded
 * with check_passes, and the next one is still taken. */
#pragma once

#include "inspect/command.h"
#include "inspect/survey.h"

enum severity { SEVERITY_DAMAGED, SEVERITY_UNVERIFIED, SEVERITY_NOTE, SEVERITIES };

/* What something is found in. With no site, that is the file itself. */
struct subject {
    struct survey_site *site;
    const char *attribute; /* Or NULL. */
};

struct finding {
    enum severity severity;
    struct subject subject;
    const char *text;
};

/* Bytes of the file, and what holds them. */
struct holding {
    struct stretch place;
    struct survey_site *site;
    const char *what;
};

struct referral {
    uint64_t target;
    struct subject from;
};

struct check_totals {
    uint64_t objects[OBJECT_DATATYPE + 1], attributes, chunks, decoded_chunks;
    uint64_t used_bytes, free_bytes, unlisted_bytes;
};

struct check {
    struct survey survey;
    struct medium *medium;
    struct subject subject; /* What is being looked at. */
    VECTOR(struct survey_site *) queue;
    VECTOR(struct finding) findings;
    uint64_t counts[SEVERITIES];
    struct failure stop; /* Why the check cannot go on. */
    struct check_totals totals;

    VECTOR(struct holding) holdings;
    struct table collections, nested_values, referred;
    VECTOR(struct referral) referrals;
    struct shared_table shared_table; /* With no indexes if there is none. */
    struct table shared_uses, external_names;
    struct decoder *decoder;
};

/* check.c */

/* Fills *out, which must be freed whatever is found. */
void check_file(struct check *out, const char *path);
void check_free(struct check *check);
enum exit_status check_verdict(const struct check *check);

/* These record a finding about the current subject. The first does so unless `result` is OK. */
bool check_passes(struct check *check, status result);
void check_find(struct check *check, enum severity severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool check_has_stopped(const struct check *check)
{
    return check->stop.code != OK;
}

/* Counts a link from the current object, and queues its target if that is new. */
MUST_CHECK status check_follow(struct check *check, const char *name, uint64_t address);

/* check_object.c and check_dataset.c: the current subject. */

void check_object(struct check *check);
MUST_CHECK status check_dataset(struct check *check, struct header *header);

/* check_chunks.c and check_decode.c */

/* Takes the dataset, whose chunks may wait for others to be decoded with. */
MUST_CHECK status check_chunks(struct check *check, struct dataset *dataset);
void check_waiting_chunks(struct check *check);
void decoder_free(struct decoder *decoder); /* NULL is allowed. */

/* check_values.c */

MUST_CHECK status check_values(struct check *check, const struct type *type, const uint8_t *values,
                               uint64_t count);

/* check_heap.c */

#define IN_COLLECTION "global heap collection at address %" PRIu64

/* Where an object lies. Its collection is checked when it is first met. */
MUST_CHECK status check_heap_locate(struct stretch *out, struct check *check, uint64_t address,
                                    uint32_t index);

/* Many values may share one object, which is then looked into once. *out has no data after that. */
MUST_CHECK status check_heap_fetch_once(struct buffer *out, struct check *check,
                                        struct stretch object, const struct type *type);

/* Locates an object and reads it. */
MUST_CHECK status check_heap_object(struct buffer *out, struct check *check, uint64_t collection,
                                    uint32_t index);

/* check_references.c */

/* The cursor spans one value. */
MUST_CHECK status check_reference(struct check *check, const struct type *type, struct cursor c);

/* Once every object is known. */
void check_referrals(struct check *check);

/* check_shared.c */

/* Counts a use of a message in a shared message heap. */
MUST_CHECK status check_shared_use(struct check *check, unsigned type, const uint8_t *id);

/* Once every use is counted. */
void check_shared_messages(struct check *check);

/* check_space.c */

/* As survey_spend, but a failure stops the check. */
MUST_CHECK status check_spend(struct check *check, uint64_t size);

MUST_CHECK status check_hold(struct check *check, const char *what, struct stretch place);

/* A structure holds what destroying it would release. This takes the result of that call. */
MUST_CHECK status check_hold_released(struct check *check, const char *what, status destroyed);

void check_free_space(struct check *check);

/* Once everything is held. */
void check_overlaps(struct check *check);

/* check_report.c */

MUST_CHECK status check_report_text(const struct check *check, const char *path);
MUST_CHECK status check_report_json(const struct check *check, const char *path);
