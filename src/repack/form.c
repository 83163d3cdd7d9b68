#include "repack/form.h"

#include <inttypes.h>

#include "base/checked.h"
#include "repack/wishes.h"

/* The library bounds the depth of a type. */
status type_holdings(unsigned *out, hid_t type)
{
    H5T_class_t class = CALL(H5Tget_class(type));
    if (class == H5T_REFERENCE)
        *out |= HOLDS_REFERENCES;
    if (class == H5T_VLEN || (class == H5T_STRING && CALL(H5Tis_variable_str(type))))
        *out |= HOLDS_VARIABLE;
    if (class == H5T_VLEN || class == H5T_ARRAY) {
        AUTO_ID hid_t base = CALL(H5Tget_super(type));
        return type_holdings(out, base);
    }
    int members = class == H5T_COMPOUND ? CALL(H5Tget_nmembers(type)) : 0;
    for (int i = 0; i < members; i++) {
        AUTO_ID hid_t member = CALL(H5Tget_member_type(type, (unsigned)i));
        TRY(type_holdings(out, member));
    }
    return OK;
}

status form_read(struct form *out, hid_t dataset)
{
    out->dataset = dataset;
    out->type = CALL(H5Dget_type(dataset));
    out->element_size = H5Tget_size(out->type);
    if (out->element_size == 0)
        return call_failure();
    out->creation = CALL(H5Dget_create_plist(dataset));
    out->layout = CALL(H5Pget_layout(out->creation));
    out->filter_count = (unsigned)CALL(H5Pget_nfilters(out->creation));
    out->external_count = (unsigned)CALL(H5Pget_external_count(out->creation));
    if (out->layout == H5D_CHUNKED)
        CALL(H5Pget_chunk(out->creation, H5S_MAX_RANK, out->chunk));
    return type_holdings(&out->holdings, out->type);
}

status form_measure(struct form *form)
{
    if (form->space > 0)
        return OK;
    form->space = CALL(H5Dget_space(form->dataset));
    form->rank = (unsigned)CALL(H5Sget_simple_extent_dims(form->space, form->dims, form->max_dims));
    form->count = CALL(H5Sget_simple_extent_type(form->space)) != H5S_NULL;
    for (unsigned d = 0; d < form->rank; d++)
        if (!checked_mul(&form->count, form->count, form->dims[d]))
            form->count = UINT64_MAX;
    if (!checked_mul(&form->bytes, form->count, form->element_size))
        form->bytes = UINT64_MAX;
    return OK;
}

void form_free(struct form *form)
{
    id_close(&form->space);
    id_close(&form->creation);
    id_close(&form->type);
}

status step_read(struct step *out, struct pool *pool, hid_t creation, unsigned position)
{
    *out = (struct step){0};
    CALL(H5Pget_filter2(creation, position, NULL, &out->value_count, NULL, 0, NULL, NULL));
    out->values = pool_alloc(pool, (out->value_count + 1) * sizeof *out->values);
    REQUIRE_MEMORY(out->values);
    out->id = CALL(H5Pget_filter2(creation, position, &out->flags, &out->value_count, out->values,
                                  0, NULL, NULL));
    return OK;
}

status form_missing_filter(H5Z_filter_t *out, const struct form *form)
{
    for (unsigned i = 0; i < form->filter_count; i++) {
        *out = CALL(H5Pget_filter2(form->creation, i, NULL, NULL, NULL, 0, NULL, NULL));
        if (!filter_is_built_in(*out) && !CALL(H5Zfilter_avail(*out)))
            return OK;
    }
    *out = H5Z_FILTER_NONE;
    return OK;
}

status forms_share_chunks(bool *out, const struct form *a, const struct form *b)
{
    *out = a->layout == H5D_CHUNKED && b->layout == H5D_CHUNKED && !a->holdings &&
           a->filter_count == b->filter_count && memcmp(a->chunk, b->chunk, sizeof a->chunk) == 0;
    CLEANUP(pool_free) struct pool pool = {0};
    for (unsigned i = 0; *out && i < a->filter_count; i++) {
        struct step first, second;
        TRY(step_read(&first, &pool, a->creation, i));
        TRY(step_read(&second, &pool, b->creation, i));
        *out = first.id == second.id && first.value_count == second.value_count &&
               memcmp(first.values, second.values, first.value_count * sizeof(unsigned)) == 0;
    }
    return OK;
}

status form_describe(struct buffer *out, const struct form *form)
{
    static const char *const layouts[] = {[H5D_COMPACT] = "COMPA",
                                          [H5D_CONTIGUOUS] = "CONTI",
                                          [H5D_CHUNKED] = "CHUNK",
                                          [H5D_VIRTUAL] = "virtual"};
    buffer_print(out, "%s", form->external_count > 0 ? "external" : layouts[form->layout]);
    for (unsigned d = 0; d < H5S_MAX_RANK && form->chunk[d] > 0; d++)
        buffer_print(out, "%c%" PRIuHSIZE, d == 0 ? '=' : 'x', form->chunk[d]);
    CLEANUP(pool_free) struct pool pool = {0};
    for (unsigned i = 0; i < form->filter_count; i++) {
        struct step step;
        TRY(step_read(&step, &pool, form->creation, i));
        if (filter_spelling(step.id))
            buffer_print(out, " %s", filter_spelling(step.id));
        else
            buffer_print(out, " UD=%d", step.id);
        if ((step.id == H5Z_FILTER_DEFLATE || step.id == FILTER_ZSTD) && step.value_count > 0)
            buffer_print(out, "=%d", (int)step.values[0]);
    }
    return buffer_status(out);
}
