/* The findings about one file, for people and for programs. */
#include "inspect/check.h"
#include "inspect/text.h"

static const char *const severity_names[] = {
    [SEVERITY_DAMAGED] = "damaged", [SEVERITY_UNVERIFIED] = "unverified", [SEVERITY_NOTE] = "note"};
static const char *const verdict_names[] = {
    [EXIT_SOUND] = "sound", [EXIT_DAMAGED] = "damaged", [EXIT_UNABLE] = "unverified"};

static void put_summary(struct buffer *out, const struct check_totals *totals)
{
    text_put(out, " (");
    text_put_count(out, totals->objects[OBJECT_GROUP], "group");
    text_put(out, ", ");
    text_put_count(out, totals->objects[OBJECT_DATASET], "dataset");
    text_put(out, ", ");
    text_put_count(out, totals->attributes, "attribute");
    text_put(out, ", ");
    text_put_count(out, totals->decoded_chunks, "chunk");
    text_put(out, " decoded)");
}

static void put_finding(struct buffer *out, struct buffer *path, const struct finding *finding)
{
    buffer_print(out, "  %s: ", severity_names[finding->severity]);
    if (finding->subject.site) {
        site_path(path, finding->subject.site);
        escape_for_terminal(out, buffer_bytes(path));
        if (finding->subject.attribute) {
            text_put(out, ", attribute ");
            escape_for_terminal(out, text_bytes(finding->subject.attribute));
        }
        text_put(out, ": ");
    }
    escape_for_terminal(out, text_bytes(finding->text));
    text_put(out, "\n");
}

status check_report_text(const struct check *check, const char *path)
{
    CLEANUP(buffer_free) struct buffer out = {0}, object = {0};
    escape_for_terminal(&out, text_bytes(path));
    buffer_print(&out, ": %s", verdict_names[check_verdict(check)]);
    if (check->medium)
        put_summary(&out, &check->totals);
    text_put(&out, "\n");
    for (enum severity severity = 0; severity < SEVERITIES; severity++) {
        VECTOR_EACH (finding, &check->findings) {
            if (finding->severity == severity)
                put_finding(&out, &object, finding);
            TRY(buffer_status(&object));
            TRY(text_emit(&out));
        }
    }
    return text_emit(&out);
}

static void put_json_finding(struct buffer *out, struct buffer *path, const struct finding *finding)
{
    text_put(out, "{");
    json_text_field(out, "severity", text_bytes(severity_names[finding->severity]));
    if (finding->subject.site) {
        site_path(path, finding->subject.site);
        json_name_field(out, "path", buffer_bytes(path));
        json_number_field(out, "address", finding->subject.site->address);
    }
    if (finding->subject.attribute)
        json_name_field(out, "attribute", text_bytes(finding->subject.attribute));
    json_text_field(out, "message", text_bytes(finding->text));
    text_put(out, "}");
}

status check_report_json(const struct check *check, const char *path)
{
    CLEANUP(buffer_free) struct buffer out = {0}, object = {0};
    const struct check_totals *totals = &check->totals;
    text_put(&out, "{");
    json_name_field(&out, "file", text_bytes(path));
    json_text_field(&out, "status", text_bytes(verdict_names[check_verdict(check)]));
    json_number_field(&out, "groups", totals->objects[OBJECT_GROUP]);
    json_number_field(&out, "datasets", totals->objects[OBJECT_DATASET]);
    json_number_field(&out, "datatypes", totals->objects[OBJECT_DATATYPE]);
    json_number_field(&out, "attributes", totals->attributes);
    json_number_field(&out, "chunks", totals->chunks);
    json_number_field(&out, "decoded_chunks", totals->decoded_chunks);
    json_number_field(&out, "used_bytes", totals->used_bytes);
    json_number_field(&out, "free_bytes", totals->free_bytes);
    json_number_field(&out, "unlisted_bytes", totals->unlisted_bytes);
    json_begin_field(&out, "findings");
    text_put(&out, "[");
    VECTOR_EACH (finding, &check->findings) {
        text_put(&out, finding > check->findings.items ? ", " : "");
        put_json_finding(&out, &object, finding);
        TRY(buffer_status(&object));
        TRY(text_emit(&out));
    }
    text_put(&out, "]}\n");
    return text_emit(&out);
}
