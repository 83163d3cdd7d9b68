#include "script.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_WORDS = 24, CHUNK = 4, WIDE_CHUNK = 50000 };

struct command {
    hid_t file;
    const char *word[MOST_WORDS]; /* The verb is the first; those not given are empty. */
    const char *rest;             /* All that follows the verb. */
};

static long long number(const char *word)
{
    char *end;
    long long value = strtoll(word, &end, 10);
    EXPECT(end != word && (!*end || *end == 'x'), "%s is not a number", word);
    return value;
}

static bool is(const char *word, const char *wanted)
{
    return strcmp(word, wanted) == 0;
}

static int parse_shape(hsize_t shape[2], const char *word)
{
    shape[0] = (hsize_t)number(word);
    const char *second = strchr(word, 'x');
    shape[1] = second ? (hsize_t)number(second + 1) : 1;
    return second ? 2 : 1;
}

static hid_t parse_type(hid_t file, const char *word)
{
    if (word[0] == '/')
        return MUST(H5Topen2(file, word, H5P_DEFAULT));
    hid_t type = MUST(H5Tcopy(is(word, "i16")    ? H5T_STD_I16LE
                              : is(word, "i64")  ? H5T_STD_I64LE
                              : is(word, "text") ? H5T_C_S1
                              : is(word, "ref")  ? H5T_STD_REF_OBJ
                                                 : H5T_STD_I32LE));
    if (is(word, "text"))
        MUST(H5Tset_size(type, H5T_VARIABLE));
    return type;
}

/* Closes identifiers without disturbing the error stack, and passes a result on. */
#define CLOSING(result, ...) closing(result, (hid_t[]){__VA_ARGS__, 0})

static herr_t closing(hid_t result, const hid_t ids[])
{
    hid_t errors = MUST(H5Eget_current_stack());
    for (; *ids; ids++)
        if (*ids > 0)
            MUST(H5Idec_ref(*ids));
    MUST(H5Eset_current_stack(errors));
    return result < 0 ? -1 : 0;
}

static herr_t make_group(const struct command *c)
{
    hid_t creation = MUST(H5Pcreate(H5P_GROUP_CREATE));
    if (is(c->word[2], "ordered")) {
        MUST(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED));
        MUST(H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED));
    }
    hid_t group = H5Gcreate2(c->file, c->word[1], H5P_DEFAULT, creation, H5P_DEFAULT);
    return CLOSING(group, group, creation);
}

static herr_t make_type(const struct command *c)
{
    hid_t type = parse_type(c->file, c->word[2]);
    return CLOSING(H5Tcommit2(c->file, c->word[1], type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                   type);
}

static herr_t make_dataset(const struct command *c)
{
    const char *form = c->word[2];
    bool chunked = !is(form, "contiguous") && !is(form, "compact");
    hsize_t shape[2], unlimited[2] = {H5S_UNLIMITED, H5S_UNLIMITED};
    int axes = parse_shape(shape, c->word[4]);
    hid_t space = MUST(H5Screate_simple(axes, shape, chunked ? unlimited : NULL));
    hid_t type = parse_type(c->file, c->word[3]), creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (chunked)
        MUST(H5Pset_chunk(creation, axes, (hsize_t[]){is(form, "wide") ? WIDE_CHUNK : CHUNK, 2}));
    if (is(form, "deflated") || is(form, "wide"))
        MUST(H5Pset_deflate(creation, 1));
    if (is(form, "compact"))
        MUST(H5Pset_layout(creation, H5D_COMPACT));
    hid_t dataset;
    if (is(c->word[0], "anonymous")) {
        dataset = MUST(H5Dcreate_anon(c->file, type, space, creation, H5P_DEFAULT));
        MUST(H5Olink(dataset, c->file, c->word[1], H5P_DEFAULT, H5P_DEFAULT));
    } else {
        dataset = H5Dcreate2(c->file, c->word[1], type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    }
    return CLOSING(dataset, dataset, creation, type, space);
}

/* `count` copies of a value, for the caller to free. Replaces a stored type by one for memory. */
static void *repeated(hid_t *type, hid_t file, const char *word, size_t count)
{
    union {
        long long number;
        const char *text;
        hobj_ref_t reference;
    } value = {.text = word}, *values = job_allocate(count, sizeof value);
    H5T_class_t class = H5Tget_class(*type);
    if (class == H5T_REFERENCE)
        MUST(H5Rcreate(&value.reference, file, word, H5R_OBJECT, H5I_INVALID_HID));
    if (class == H5T_INTEGER) {
        value.number = number(word);
        MUST(H5Tclose(*type));
        *type = MUST(H5Tcopy(H5T_NATIVE_LLONG));
    }
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

static herr_t fill_attribute(hid_t file, hid_t attribute, const char *word)
{
    hid_t type = MUST(H5Aget_type(attribute));
    void *values = repeated(&type, file, word, 2);
    herr_t written = H5Awrite(attribute, type, values);
    free(values);
    return CLOSING(written, type);
}

static herr_t make_attribute(const struct command *c)
{
    hid_t type = parse_type(c->file, c->word[3]);
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){is(c->word[3], "pair") ? 2 : 1}, NULL));
    hid_t attribute = H5Acreate_by_name(c->file, c->word[1], c->word[2], type, space, H5P_DEFAULT,
                                        H5P_DEFAULT, H5P_DEFAULT);
    hid_t made =
        attribute >= 0 && *c->word[4] ? fill_attribute(c->file, attribute, c->word[4]) : attribute;
    return CLOSING(made, attribute, space, type);
}

static herr_t assign(const struct command *c)
{
    hid_t attribute =
        MUST(H5Aopen_by_name(c->file, c->word[1], c->word[2], H5P_DEFAULT, H5P_DEFAULT));
    return CLOSING(fill_attribute(c->file, attribute, c->word[3]), attribute);
}

static herr_t resize(const struct command *c)
{
    hsize_t shape[2];
    (void)parse_shape(shape, c->word[2]);
    hid_t dataset = MUST(H5Dopen2(c->file, c->word[1], H5P_DEFAULT));
    return CLOSING(H5Dset_extent(dataset, shape), dataset);
}

static herr_t read_rows(const struct command *c, hid_t dataset, hid_t space, hid_t transfer)
{
    size_t count = (size_t)MUST(H5Sget_select_npoints(space));
    long long *values = job_allocate(count, sizeof *values);
    herr_t read = H5Dread(dataset, H5T_NATIVE_LLONG, H5S_BLOCK, space, transfer, values);
    const char *const *word = &c->word[5];
    for (size_t i = 0; i < count && read >= 0; i++, word += *word[1] != '\0')
        EXPECT(values[i] == number(*word), "read-all %s gave %lld at %zu", c->rest, values[i], i);
    free(values);
    return read;
}

static herr_t transfer_rows(const struct command *c)
{
    hid_t dataset = MUST(H5Dopen2(c->file, c->word[1], H5P_DEFAULT));
    hid_t space = MUST(H5Dget_space(dataset)), type = MUST(H5Dget_type(dataset));
    hid_t transfer = job_transfer(!is(c->word[0], "write"));
    hsize_t count[2];
    MUST(H5Sget_simple_extent_dims(space, count, NULL));
    count[0] = (hsize_t)number(c->word[4]);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){(hsize_t)number(c->word[2]), 0},
                             (hsize_t[]){(hsize_t)number(c->word[3]), 1}, count, NULL));
    if (is(c->word[0], "read-all"))
        return CLOSING(read_rows(c, dataset, space, transfer), transfer, type, space, dataset);
    void *values = repeated(&type, c->file, c->word[5], (size_t)MUST(H5Sget_select_npoints(space)));
    herr_t written = H5Dwrite(dataset, type, H5S_BLOCK, space, transfer, values);
    free(values);
    return CLOSING(written, transfer, type, space, dataset);
}

static hid_t held[MOST_WORDS];
static size_t held_count;

static herr_t close_file(const struct command *c)
{
    for (; held_count > 0; held_count--)
        MUST(H5Oclose(held[held_count - 1]));
    return H5Fclose(c->file);
}

/* The commands that are one call each. */
static herr_t call(const struct command *c)
{
    const char *verb = c->word[0], *first = c->word[1], *second = c->word[2];
    hid_t file = c->file;
    if (is(verb, "link"))
        return H5Lcreate_hard(file, first, file, second, H5P_DEFAULT, H5P_DEFAULT);
    if (is(verb, "soft"))
        return H5Lcreate_soft(first, file, second, H5P_DEFAULT, H5P_DEFAULT);
    if (is(verb, "move"))
        return H5Lmove(file, first, file, second, H5P_DEFAULT, H5P_DEFAULT);
    if (is(verb, "delete"))
        return H5Ldelete(file, first, H5P_DEFAULT);
    if (is(verb, "comment"))
        return H5Oset_comment_by_name(file, first, second, H5P_DEFAULT);
    if (is(verb, "relabel"))
        return H5Arename_by_name(file, first, second, c->word[3], H5P_DEFAULT);
    if (is(verb, "forget"))
        return H5Adelete_by_name(file, first, second, H5P_DEFAULT);
    if (is(verb, "flush"))
        return H5Fflush(file, H5F_SCOPE_LOCAL);
    if (is(verb, "hold"))
        held[held_count++] = MUST(H5Oopen(file, first, H5P_DEFAULT));
    else if (is(verb, "see"))
        expect_view(file, c->rest);
    else if (is(verb, "sleep"))
        sleep_microseconds(number(first));
    else if (is(verb, "barrier"))
        MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
    else
        EXPECT(false, "%s is not a command", verb);
    return 0;
}

static herr_t obey(hid_t file, const char *text)
{
    static const struct {
        const char *verb;
        herr_t (*obey)(const struct command *c);
    } verbs[] = {
        {"group", make_group},       {"type", make_type},           {"dataset", make_dataset},
        {"anonymous", make_dataset}, {"attribute", make_attribute}, {"assign", assign},
        {"resize", resize},          {"write", transfer_rows},      {"write-all", transfer_rows},
        {"read-all", transfer_rows}, {"close", close_file},
    };
    const char *gap = strchr(text, ' ');
    struct command c = {.file = file, .rest = gap ? gap + 1 : ""};
    char words[256], *left = words;
    MUST(snprintf(words, sizeof words, "%s", text));
    for (size_t i = 0; i < MOST_WORDS; i++) {
        const char *word = strsep(&left, " ");
        c.word[i] = word ? word : "";
    }
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (is(c.word[0], verbs[i].verb))
            return verbs[i].obey(&c);
    return call(&c);
}

const char *script_run(hid_t file, const char *script)
{
    static char failure[4096];
    failure[0] = '\0';
    char *copy = strdup(script);
    EXPECT(copy, "out of memory");
    for (char *left = copy, *text; (text = strsep(&left, ";"));) {
        text += strspn(text, " \n");
        size_t digits = strspn(text, "0123456789");
        if (!*text || (digits > 0 && !memchr(text, '0' + job_rank, digits)))
            continue;
        text += digits + strspn(text + digits, ": ");
        bool must_fail = *text == '!', may_fail = must_fail || *text == '?';
        bool failed = obey(file, text + may_fail) < 0;
        EXPECT(!failed || may_fail, "\"%s\" failed: %s", text, error_text());
        EXPECT(failed || !must_fail, "\"%s\" succeeded", text + 1);
        if (failed && !failure[0])
            MUST(snprintf(failure, sizeof failure, "%s", error_text()));
    }
    free(copy);
    return failure[0] ? failure : NULL;
}

void script_check_failure(const char *failure, const char *printed)
{
    int failures = scene_count(failure != NULL);
    EXPECT(failures == 0 || failures == job_size, "only %d ranks had an error", failures);
    if (!failure)
        return;
    static const char lead[] = ": ranks disagree about ";
    const char *subject = strstr(failure, lead);
    EXPECT(subject, "the error is \"%s\"", failure);
    subject += strlen(lead);
    EXPECT(memmem(printed, strlen(printed), subject, strcspn(subject, "\n")),
           "this error was not printed: %s", failure);
}

void stories_play(const struct story stories[], size_t count)
{
    for (const struct story *story = stories; story < stories + count; story++) {
        if (!scene_begin(story->name))
            continue;
        const char *failure = script_run(scene_create(), story->script);
        scene_expect_printed(story->printed);
        script_check_failure(failure, story->printed);
        scene_end(story->outline);
    }
}
