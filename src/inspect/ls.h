/* The listing of a file: a walk that gives items, and two ways to print them. */
#pragma once

#include "inspect/command.h"
#include "inspect/survey.h"

/* How much of a dataset is in the file. */
struct stored_data {
    uint64_t chunks, stored_bytes;
    uint64_t data_bytes; /* Of the elements that those bytes hold. */
};

struct listed_value {
    bool is_number; /* Otherwise it is a string, or a name such as "nan". */
    struct bytes text;
};

struct listed_attribute {
    const char *name;
    struct type *type; /* Counted. */
    struct extent extent;
    /* NULL unless they are few, and are numbers, strings or names of an enumeration. */
    struct listed_value *values;
};

/* One link, and what it leads to. Members that do not apply are zero. */
struct item {
    const struct survey_site *site; /* Has its name and path. */
    size_t depth;
    const struct link *link;
    const char *target_file, *target_path; /* Of a soft or external link. */
    const struct survey_site *first;       /* Where the same object has been listed. */
    const char *kind;
    const struct type *type;
    const struct dataset *dataset;
    struct stored_data usage;
    bool is_group, has_attributes;
    VECTOR(struct listed_attribute) attributes; /* By name. */
    const char *fault;                          /* Why some of this is missing. */
};

struct listing_style {
    void (*begin)(struct buffer *out, const char *file); /* May be NULL. */
    void (*print)(struct buffer *out, struct buffer *scratch, const struct item *item);
    const char *between, *end;
};

extern const struct listing_style ls_text, ls_json;

/* ls_walk.c */

/* Prints what lies at and below `path`. *faults becomes the exit status for what was unreadable. */
MUST_CHECK status ls_walk(enum exit_status *faults, struct survey *survey, const char *path,
                          const struct listing_style *style, bool with_attributes);

/* ls_path.c */

/* The link that a path ends in, and the group that has it, which is NULL for the root. Soft links
 * are followed before the last name, and after it if the path ends in a slash. */
MUST_CHECK status ls_resolve(struct link *link, const struct survey_site **parent,
                             struct survey *survey, const char *path);

/* ls_words.c: these append text that is not yet escaped. */

/* Such as "float32" or "{x: int16, y: string}". Members after the `most`th are left out. */
void type_put_name(struct buffer *out, const struct type *type, size_t most);
void filter_put_name(struct buffer *out, const struct filter_step *step);
const char *layout_name(const struct dataset *dataset);

/* ls_values.c */

/* The result is allocated from `pool`. */
MUST_CHECK status attribute_list_entry(struct listed_attribute *out, struct survey *survey,
                                       const struct attribute_record *record, struct pool *pool);
