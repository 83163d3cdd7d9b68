/* A dataset's twin: creating it, and deciding who copies its data. */
#include "base/checked.h"
#include "repack/console.h"
#include "repack/crew.h"
#include "repack/job.h"
#include "repack/plan.h"

/* Below this, a dataset is not worth sharing among ranks or showing progress for. */
#define LARGE_BYTES       MIB
#define LARGE_CHUNK_BYTES (256 * KIB)

/* H5Dcreate has each filter work out its values anew. A plugin may get that wrong when given its
 * own results, and the chunks of a lossy filter must not be encoded again for a changed value. */
static status has_delicate_filter(bool *out, const struct form *form)
{
    *out = false;
    for (unsigned i = 0; i < form->filter_count; i++) {
        H5Z_filter_t id = CALL(H5Pget_filter2(form->creation, i, NULL, NULL, NULL, 0, NULL, NULL));
        *out |= !filter_is_built_in(id) || id == H5Z_FILTER_SCALEOFFSET;
    }
    return OK;
}

/* H5Ocopy is the quickest way, and needs neither filters nor sources. But it would make a committed
 * type anew for each user, and null the references. */
static status suits_whole_copy(bool *out, const struct form *form)
{
    *out = false;
    if (form->holdings & HOLDS_REFERENCES || CALL(H5Tcommitted(form->type)))
        return OK;
    if (form->holdings) {
        *out = form->layout == H5D_VIRTUAL;
        return OK;
    }
    TRY(has_delicate_filter(out, form));
    *out = *out || form_lies_elsewhere(form) || H5Dget_storage_size(form->dataset) < LARGE_BYTES;
    return OK;
}

static status copy_whole(hid_t *out, struct job *job, hid_t dataset, struct place place)
{
    /* The call wants a name, so a twin that is to have none passes through a group with none. */
    AUTO_ID hid_t holder =
        place.name ? 0 : CALL(H5Gcreate_anon(job->out, H5P_DEFAULT, H5P_DEFAULT));
    if (holder)
        place = (struct place){holder, "twin", H5P_DEFAULT};
    AUTO_ID hid_t copying = CALL(H5Pcreate(H5P_OBJECT_COPY));
    CALL(H5Pset_copy_object(copying, H5O_COPY_WITHOUT_ATTR_FLAG));
    CALL(H5Ocopy(dataset, ".", place.group, place.name, copying, place.link_creation));
    AUTO_ID hid_t copy = CALL(H5Oopen(place.group, place.name, H5P_DEFAULT));
    if (holder)
        CALL(H5Ldelete(holder, place.name, H5P_DEFAULT));
    *out = id_take(&copy);
    return OK;
}

static status set_fill_value(struct job *job, hid_t creation, hid_t type, void *value)
{
    TRY(references_carry(job, type, value, 1));
    CALL(H5Pset_fill_value(creation, type, value));
    return OK;
}

static status carry_fill_value(struct job *job, hid_t creation, const struct form *form)
{
    H5D_fill_value_t state;
    CALL(H5Pfill_value_defined(creation, &state));
    if (state != H5D_FILL_VALUE_USER_DEFINED)
        return OK;
    AUTO_ID hid_t one = CALL(H5Screate(H5S_SCALAR));
    AUTO_FREE void *value = calloc(1, form->element_size);
    REQUIRE_MEMORY(value);
    CALL(H5Pget_fill_value(creation, form->type, value));
    status set = set_fill_value(job, creation, form->type, value);
    return H5Treclaim(form->type, one, H5P_DEFAULT, value) < 0 && set == OK ? call_failure() : set;
}

/* A dataset cannot be created with a mandatory filter that is missing, even for chunks that are
 * copied as they are. */
static status excuse_missing_filters(hid_t creation)
{
    CLEANUP(pool_free) struct pool pool = {0};
    for (int i = CALL(H5Pget_nfilters(creation)); i-- > 0;) {
        struct step step;
        TRY(step_read(&step, &pool, creation, (unsigned)i));
        if (!filter_is_built_in(step.id) && !CALL(H5Zfilter_avail(step.id)))
            CALL(H5Pmodify_filter(creation, step.id, step.flags | H5Z_FLAG_OPTIONAL,
                                  step.value_count, step.values));
    }
    return OK;
}

/* Only rank 0 knows the twins that references need. */
static bool may_be_shared(const struct form *form)
{
    return crew()->size > 1 && form->bytes >= LARGE_BYTES && !(form->holdings & HOLDS_REFERENCES);
}

/* Rank 0 closes OUT before the data comes. Chunks that were allocated then would be replaced, and
 * double the file. */
static status put_off_allocation(hid_t creation)
{
    if (CALL(H5Pget_layout(creation)) == H5D_CHUNKED)
        CALL(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_INCR));
    return OK;
}

static status create_empty(hid_t *out, struct job *job, struct form *form, struct plan *plan,
                           struct place place)
{
    TRY(form_measure(form));
    if (!plan->creation) {
        plan->creation = CALL(H5Pcopy(form->creation));
        plan->space = CALL(H5Scopy(form->space));
        TRY(excuse_missing_filters(plan->creation));
    }
    if (may_be_shared(form))
        TRY(put_off_allocation(plan->creation));
    if (form->holdings & HOLDS_REFERENCES)
        TRY_IN(carry_fill_value(job, plan->creation, form), "its fill value");
    AUTO_ID hid_t type = 0;
    TRY(twin_type(&type, job, form->type));
    *out =
        CALL(place.name ? H5Dcreate2(place.group, place.name, type, plan->space,
                                     place.link_creation, plan->creation, H5P_DEFAULT)
                        : H5Dcreate_anon(job->out, type, plan->space, plan->creation, H5P_DEFAULT));
    return OK;
}

status dataset_create(hid_t *out, struct job *job, struct twin *twin, struct source *source,
                      struct place place)
{
    struct form *form = &source->form;
    REQUIRE(form->external_count == 0 || !form->holdings, E_UNSUPPORTED,
            "its external files hold addresses in IN, and must not be changed");
    TRY(neighbours_of_dataset_spare(job, form));
    CLEANUP(plan_free) struct plan plan = {0};
    TRY(plan_make(&plan, form, choices_named(&job->choices, source->address), &job->choices.general,
                  (uint64_t)job->options->minimum_bytes));
    if (plan.kept_growable || plan.kept_encoded)
        tally_add(plan.kept_encoded ? &job->kept_encoded : &job->kept_growable, twin);
    if (plan.lost_lossy)
        tally_add(&job->lost_lossy, twin);
    if (!plan.creation)
        TRY(suits_whole_copy(&twin->has_data, form));
    return twin->has_data ? copy_whole(out, job, source->id, place)
                          : create_empty(out, job, form, &plan, place);
}

static status tell(struct job *job, const struct twin *twin, const struct form *from, hid_t to)
{
    AUTO_FORM struct form made = {0};
    CLEANUP(buffer_free) struct buffer before = {0}, after = {0};
    TRY(form_read(&made, to));
    TRY(form_describe(&before, from));
    TRY(form_describe(&after, &made));
    bool same = strcmp(buffer_text(&before), buffer_text(&after)) == 0;
    return console_say("%s: %s%s%s", twin_path(job, twin), buffer_text(&before), same ? "" : " -> ",
                       same ? "" : buffer_text(&after));
}

/* A rank that copies a stored chunk asks rank 0 for its space, which costs more than a small copy.
 */
static status is_worth_sharing(bool *out, const struct form *from, hid_t to)
{
    AUTO_FORM struct form made = {0};
    bool as_stored;
    hsize_t chunks = 0;
    TRY(form_read(&made, to));
    TRY(forms_share_chunks(&as_stored, from, &made));
    if (as_stored)
        CALL(H5Dget_num_chunks(from->dataset, H5S_ALL, &chunks));
    *out = chunks == 0 || H5Dget_storage_size(from->dataset) / chunks >= LARGE_CHUNK_BYTES;
    return OK;
}

status dataset_fill(struct job *job, const struct twin *twin, struct source *source, hid_t to)
{
    struct form *form = &source->form;
    if (job->options->verbose)
        TRY(tell(job, twin, form, to));
    if (form_lies_elsewhere(form))
        return OK;
    if (twin->has_data) {
        data_advance(job, H5Dget_storage_size(source->id));
        return OK;
    }
    TRY(form_measure(form));
    bool shared = false;
    if (may_be_shared(form))
        TRY(is_worth_sharing(&shared, form, to));
    if (!shared)
        return data_copy(job, NULL, form, to);
    buffer_put_string(&job->shared_paths, twin_path(job, twin));
    return buffer_status(&job->shared_paths);
}
