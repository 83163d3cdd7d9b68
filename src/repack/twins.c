/* Which object of OUT stands for which of IN. */
#include "repack/job.h"

/* Only a fill value that refers to a dataset with such a fill value goes beyond two. */
enum { EARLY_DEPTH_MAX = 256 };

status source_take(struct source *out, hid_t id)
{
    out->id = CALL(id);
    H5O_info2_t info;
    CALL(H5Oget_info3(id, &info, H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS));
    out->kind = info.type;
    out->attribute_count = info.num_attrs;
    TRY(token_address(&out->address, id, info.token));
    return out->kind == H5O_TYPE_DATASET ? form_read(&out->form, id) : OK;
}

void source_free(struct source *source)
{
    form_free(&source->form);
    id_close(&source->id);
}

struct twin *twin_find(const struct job *job, haddr_t address)
{
    return table_find(&job->twins, hash_u64(address), NULL, NULL);
}

status twin_add(struct twin **out, struct job *job, haddr_t address)
{
    *out = pool_copy(&job->pool, &(struct twin){.address = address}, sizeof **out);
    REQUIRE_MEMORY(*out);
    return table_add(&job->twins, hash_u64(address), *out);
}

const char *twin_path(struct job *job, const struct twin *twin)
{
    if (!twin->name)
        return "an object without a name";
    size_t length = 0;
    for (const struct twin *step = twin; step->parent; step = step->parent)
        length += 1 + strlen(step->name);
    if (length == 0)
        return "/";
    if (buffer_reset(&job->path, length + 1) != OK)
        return "";
    char *start = (char *)job->path.data + length;
    *start = '\0';
    for (const struct twin *step = twin; step->parent; step = step->parent) {
        size_t size = strlen(step->name);
        start = memcpy(start - size, step->name, size);
        *--start = '/';
    }
    return start;
}

status twin_open(hid_t *out, struct job *job, const struct twin *twin)
{
    if (twin->name) {
        *out = CALL(H5Oopen(job->out, twin_path(job, twin), H5P_DEFAULT));
        return OK;
    }
    REQUIRE(twin->unnamed > 0, E_CORRUPT, "its fill value refers to itself");
    CALL(H5Iinc_ref(twin->unnamed));
    *out = twin->unnamed;
    return OK;
}

static status create_group(hid_t *out, const struct job *job, hid_t source, struct place place)
{
    AUTO_ID hid_t creation = CALL(H5Gget_create_plist(source));
    *out = CALL(
        place.name ? H5Gcreate2(place.group, place.name, place.link_creation, creation, H5P_DEFAULT)
                   : H5Gcreate_anon(job->out, creation, H5P_DEFAULT));
    return OK;
}

static status create_type(hid_t *out, const struct job *job, hid_t source, struct place place)
{
    AUTO_ID hid_t creation = CALL(H5Tget_create_plist(source));
    AUTO_ID hid_t type = CALL(H5Tcopy(source));
    CALL(place.name
             ? H5Tcommit2(place.group, place.name, type, place.link_creation, creation, H5P_DEFAULT)
             : H5Tcommit_anon(job->out, type, creation, H5P_DEFAULT));
    *out = id_take(&type);
    return OK;
}

status twin_create(hid_t *out, struct job *job, struct twin *twin, struct source *source,
                   struct place place)
{
    if (source->kind == H5O_TYPE_DATASET)
        return dataset_create(out, job, twin, source, place);
    return (source->kind == H5O_TYPE_GROUP ? create_group : create_type)(out, job, source->id,
                                                                         place);
}

status twin_need(struct twin **out, struct job *job, haddr_t address)
{
    *out = twin_find(job, address);
    if (*out)
        return OK;
    REQUIRE(job->early_depth < EARLY_DEPTH_MAX, E_LIMIT,
            "fill values refer to one another's datasets more than %d deep", EARLY_DEPTH_MAX);
    AUTO_SOURCE struct source source = {0};
    TRY(source_take(&source, H5Oopen_by_addr(job->in, address)));
    TRY(twin_add(out, job, address));
    TRY(VECTOR_PUSH(&job->early, *out));
    job->early_depth++;
    status created = twin_create(&(*out)->unnamed, job, *out, &source, (struct place){0});
    job->early_depth--;
    if (created != OK && job->early_depth == 0) {
        char name[ERROR_TEXT_MAX / 4];
        error_prefix("%s, which it needs",
                     H5Iget_name(source.id, name, sizeof name) > 0 ? name : "an object");
    }
    return created;
}

status twin_type(hid_t *out, struct job *job, hid_t type)
{
    if (!CALL(H5Tcommitted(type))) {
        CALL(H5Iinc_ref(type));
        *out = type;
        return OK;
    }
    haddr_t address;
    struct twin *twin;
    TRY(address_of(&address, type));
    TRY(twin_need(&twin, job, address));
    return twin_open(out, job, twin);
}
