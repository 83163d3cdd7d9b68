/* The order of the check, and its findings. */
#include "inspect/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static status add_finding(struct check *check, enum severity severity, const char *text)
{
    check->counts[severity]++;
    struct finding finding = {severity, check->subject,
                              pool_text(&check->survey.pool, text, strlen(text))};
    REQUIRE_MEMORY(finding.text);
    return VECTOR_PUSH(&check->findings, finding);
}

void check_find(struct check *check, enum severity severity, const char *format, ...)
{
    char text[ERROR_TEXT_MAX];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text, sizeof text, format, arguments) < 0)
        text[0] = '\0';
    va_end(arguments);
    /* Two steps may come upon the same fault. */
    const struct finding *last =
        check->findings.count > 0 ? &check->findings.items[check->findings.count - 1] : NULL;
    if (!last || last->subject.site != check->subject.site ||
        last->subject.attribute != check->subject.attribute || strcmp(last->text, text) != 0)
        (void)error_keep(&check->stop, add_finding(check, severity, text));
}

static void record(struct check *check, status result)
{
    check_find(check, survey_is_damage(result) ? SEVERITY_DAMAGED : SEVERITY_UNVERIFIED, "%s%s",
               error_latest()->text,
               result == E_UNSUPPORTED ? " (damage, or a format that Tutti does not know)" : "");
}

/* What fails once the check has stopped is only an echo of that. */
bool check_passes(struct check *check, status result)
{
    if (result != OK && !check_has_stopped(check))
        record(check, result);
    return result == OK;
}

status check_follow(struct check *check, const char *name, uint64_t address)
{
    struct survey_site *site = survey_find(&check->survey, address);
    if (!site) {
        TRY(survey_add(&site, &check->survey, check->subject.site, name, address));
        TRY(VECTOR_PUSH(&check->queue, site));
    }
    site->links++;
    return OK;
}

static status check_superblock(struct check *check)
{
    const struct superblock *superblock = &check->survey.file->superblock;
    check_passes(check, error_restore(&check->survey.flaw));
    check_passes(check, superblock_verify(superblock));
    TRY(check_hold(check, "the superblock", (struct stretch){0, superblock_size(superblock)}));
    TRY(check_hold(check, "the driver information", superblock->driver_block));
    if (superblock->extension == ADDR_UNDEF || check->survey.flaw.code != OK)
        return OK;
    TRY(check_hold(check, "the cache image", superblock->cache_image));
    CLEANUP(header_free) struct header extension;
    TRY_IN(header_read_strictly(&extension, check->medium, superblock->extension),
           "superblock extension");
    VECTOR_EACH (chunk, &extension.chunks)
        TRY(check_hold(check, "the superblock extension", *chunk));
    const struct message *table = header_find(&extension, MESSAGE_SHARED_TABLE);
    return table ? shared_table_read(&check->shared_table, check->medium, table->body) : OK;
}

static void check_objects(struct check *check)
{
    check_passes(check, check_follow(check, "", check->survey.file->superblock.root));
    for (size_t i = 0; i < check->queue.count && !check_has_stopped(check); i++) {
        check->subject = (struct subject){.site = check->queue.items[i]};
        uint64_t known = check->counts[SEVERITY_DAMAGED];
        check_object(check);
        (void)error_keep(&check->stop,
                         survey_move_on(&check->survey, check->counts[SEVERITY_DAMAGED] > known));
    }
    check_waiting_chunks(check);
}

/* With too low a count, removing one link would free what the others lead to. A count may be too
 * high for links that damage hides, or that lie in shared attributes. */
static void check_link_counts(struct check *check)
{
    bool saw_all = check->counts[SEVERITY_DAMAGED] + check->counts[SEVERITY_UNVERIFIED] == 0 &&
                   check->survey.file->superblock.sharing.index_count == 0;
    VECTOR_EACH (next, &check->queue) {
        struct survey_site *site = *next;
        bool is_low = site->stored_links < site->links;
        check->subject = (struct subject){.site = site};
        if (site->is_read && (is_low || (saw_all && site->stored_links > site->links)))
            check_find(check, is_low ? SEVERITY_DAMAGED : SEVERITY_NOTE,
                       "object header at address %" PRIu64 " has a link count of %" PRIu32
                       ", where %" PRIu64 " is right",
                       site->address, site->stored_links, site->links);
    }
}

static void check_contents(struct check *check)
{
    check->medium = &check->survey.file->medium;
    check_passes(check, check_superblock(check));
    check_objects(check);
    if (!check_has_stopped(check)) {
        check_link_counts(check);
        check_referrals(check);
        check->subject = (struct subject){0};
        check_shared_messages(check);
        check_free_space(check);
    }
    check_overlaps(check);
}

void check_file(struct check *out, const char *path)
{
    *out = (struct check){0};
    if (check_passes(out, survey_open(&out->survey, path)))
        check_contents(out);
    out->subject = (struct subject){0};
    if (check_has_stopped(out))
        record(out, error_restore(&out->stop));
    /* What a writer's changes made the file seem to be means nothing. */
    if (out->survey.file && out->survey.file->medium.storage &&
        survey_check_unchanged(&out->survey) != OK) {
        out->findings.count = 0;
        memset(out->counts, 0, sizeof out->counts);
        record(out, E_NO_FILE);
    }
}

enum exit_status check_verdict(const struct check *check)
{
    if (check->counts[SEVERITY_DAMAGED] > 0)
        return EXIT_DAMAGED;
    return check->counts[SEVERITY_UNVERIFIED] > 0 ? EXIT_UNABLE : EXIT_SOUND;
}

void check_free(struct check *check)
{
    decoder_free(check->decoder);
    VECTOR_FREE(&check->queue);
    VECTOR_FREE(&check->findings);
    VECTOR_FREE(&check->holdings);
    VECTOR_FREE(&check->referrals);
    table_free(&check->collections);
    table_free(&check->nested_values);
    table_free(&check->referred);
    table_free(&check->shared_uses);
    table_free(&check->external_names);
    survey_close(&check->survey);
}
