/* The encoded form of the properties that are lists or records. */
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/plist_coder.h"

static void code_filter(struct coder *coder, struct pipeline *pipeline, size_t index)
{
    enum { NAME_BYTES = 12 };
    struct filter_step step = coder->decoding ? (struct filter_step){0} : pipeline->steps[index];
    char name[NAME_BYTES + 1] = "";
    CODE_UP_TO(coder, step.id, 4, H5Z_FILTER_MAX);
    CODE_UP_TO(coder, step.flags, 4, H5Z_FLAG_DEFMASK);
    /* Only a name that fits whole is worth keeping. */
    if (code_number(coder, step.name && strlen(step.name) < NAME_BYTES, 1, 1)) {
        api_copy_text(name, sizeof name, step.name ? step.name : "");
        code_bytes(coder, name, NAME_BYTES);
    }
    CODE_UP_TO(coder, step.value_count, VARIABLE, UINT16_MAX);
    AUTO_FREE unsigned *values = calloc(step.value_count + 1, sizeof *values);
    if (!coder_keep(coder, values ? OK : FAIL(E_MEMORY, "out of memory")))
        return;
    code_bytes(coder, coder->decoding ? values : step.values, step.value_count * sizeof *values);
    if (coder->decoding)
        coder_keep(coder, pipeline_append(pipeline, step.id, step.flags, name[0] ? name : NULL,
                                          step.value_count, values));
}

void code_pipeline(struct coder *coder, struct plist *list)
{
    code_constant(coder, 4);
    size_t count = code_number(coder, list->ocpl.pipeline.count, VARIABLE, H5Z_MAX_NFILTERS);
    for (size_t i = 0; i < count; i++)
        code_filter(coder, &list->ocpl.pipeline, i);
}

static status encode_space(struct coder *coder, const struct space *space)
{
    hid_t id = space_register_copy(space);
    if (id < 0)
        return error_latest()->code;
    size_t size = 0;
    uint8_t *bytes =
        H5Sencode2(id, NULL, &size, coder->access) == 0 ? buffer_extend(&coder->out, size) : NULL;
    bool encoded = bytes && H5Sencode2(id, bytes, &size, coder->access) == 0;
    TRY(id_release(id, H5I_DATASPACE));
    REQUIRE(encoded, E_ARGUMENT, "a selection of the virtual dataset cannot be encoded");
    return OK;
}

/* H5Sdecode does not say how far it read, so the selection is read again to pass over it. */
static status decode_space(struct space **out, struct cursor *in)
{
    hid_t id = H5Sdecode(in->base + in->pos);
    REQUIRE(id >= 0, E_CORRUPT, "a selection of the virtual dataset is damaged");
    status copied = space_copy(out, id_space(id));
    TRY(id_release(id, H5I_DATASPACE));
    TRY(copied);
    cursor_take(in, 3);
    cursor_take(in, cursor_u32(in));
    return selection_decode(*out, in);
}

static status code_mapping(struct coder *coder, struct dcpl *dcpl, size_t index)
{
    struct mapping old = coder->decoding ? (struct mapping){0} : dcpl->mappings->list.items[index];
    const char *file = code_string(coder, old.file), *dataset = code_string(coder, old.dataset);
    if (!coder->decoding) {
        TRY(encode_space(coder, old.source));
        return encode_space(coder, old.virtual);
    }
    AUTO_SPACE struct space *source = NULL;
    AUTO_SPACE struct space *virtual = NULL;
    TRY(decode_space(&source, &coder->in));
    TRY(decode_space(&virtual, &coder->in));
    return mappings_add(&dcpl->mappings, virtual, file, dataset, source);
}

void code_layout(struct coder *coder, struct plist *list)
{
    struct dcpl *dcpl = &list->dcpl;
    CODE_UP_TO(coder, dcpl->layout, 1, H5D_VIRTUAL);
    if (dcpl->layout == H5D_CHUNKED) {
        CODE_UP_TO(coder, dcpl->chunk_rank, 1, MAX_RANK);
        for (unsigned i = 0; i < dcpl->chunk_rank; i++) {
            CODE_UP_TO(coder, dcpl->chunk_dims[i], 4, UINT32_MAX);
            if (coder->failure == OK && dcpl->chunk_dims[i] == 0)
                coder->failure = FAIL(E_CORRUPT, "a chunk dimension is zero");
        }
    } else if (dcpl->layout == H5D_VIRTUAL) {
        uint64_t count = code_number(coder, mappings_count(dcpl->mappings), 8, UINT32_MAX);
        for (uint64_t i = 0; i < count && coder->failure == OK; i++)
            coder_keep(coder, code_mapping(coder, dcpl, i));
    }
}

void code_external(struct coder *coder, struct plist *list)
{
    size_t count = code_number(coder, list->dcpl.external.count, VARIABLE, UINT16_MAX);
    for (size_t i = 0; i < count && coder->failure == OK; i++) {
        struct external_file file =
            coder->decoding ? (struct external_file){.name = ""} : list->dcpl.external.items[i];
        code_number(coder, strlen(file.name) + 1, VARIABLE, UINT64_MAX);
        file.name = (char *)code_string(coder, file.name);
        CODE_UP_TO(coder, file.offset, VARIABLE, INT64_MAX);
        CODE(coder, file.size, VARIABLE);
        if (coder->decoding && coder->failure == OK)
            coder_keep(coder, plist_add_external(&list->dcpl, &file));
    }
}

static status encode_fill_value(struct coder *coder, const struct dcpl *dcpl)
{
    REQUIRE(!type_uses_heap(dcpl->fill_type), E_UNSUPPORTED,
            "Tutti does not support encoding a fill value of variable length");
    hid_t id = type_register(dcpl->fill_type);
    size_t size = 0;
    code_bytes(coder, dcpl->fill_value, type_size(dcpl->fill_type));
    bool encoded = id >= 0 && H5Tencode(id, NULL, &size) == 0;
    code_number(coder, size, VARIABLE, UINT64_MAX);
    uint8_t *bytes = encoded ? buffer_extend(&coder->out, size) : NULL;
    encoded = bytes && H5Tencode(id, bytes, &size) == 0;
    TRY(id_release(id, H5I_DATATYPE));
    REQUIRE(encoded, E_ARGUMENT, "the fill value's datatype cannot be encoded");
    return OK;
}

static status decode_fill_value(struct coder *coder, struct dcpl *dcpl, size_t size)
{
    const uint8_t *value = cursor_take(&coder->in, size);
    size_t type_bytes = code_number(coder, 0, VARIABLE, UINT32_MAX);
    TRY(coder->failure);
    hid_t id = H5Tdecode2(cursor_take(&coder->in, type_bytes), type_bytes);
    REQUIRE(id >= 0, E_CORRUPT, "the fill value's datatype is damaged");
    struct type *type = id_type(id);
    status set = type_size(type) == size && !type_uses_heap(type)
                     ? plist_set_fill(dcpl, type, value)
                     : FAIL(E_CORRUPT, "the fill value does not suit its datatype");
    TRY(id_release(id, H5I_DATATYPE));
    return set;
}

/* A size of all ones is an undefined value, and of zero the default one. */
void code_fill(struct coder *coder, struct plist *list)
{
    struct dcpl *dcpl = &list->dcpl;
    H5D_alloc_time_t time = plist_alloc_time(dcpl);
    CODE_UP_TO(coder, time, 1, H5D_ALLOC_TIME_INCR);
    CODE_UP_TO(coder, dcpl->fill_time, 1, H5D_FILL_TIME_IFSET);
    uint64_t size = dcpl->fill_state == H5D_FILL_VALUE_UNDEFINED ? UINT64_MAX
                    : dcpl->fill_value                           ? type_size(dcpl->fill_type)
                                                                 : 0;
    CODE(coder, size, 8);
    if (coder->decoding) {
        dcpl->alloc_time = time;
        dcpl->implied_virtual = time == H5D_ALLOC_TIME_LATE;
    }
    if (size == UINT64_MAX)
        dcpl->fill_state = H5D_FILL_VALUE_UNDEFINED;
    else if (size > 0 && coder->failure == OK)
        coder_keep(coder, coder->decoding ? decode_fill_value(coder, dcpl, size)
                                          : encode_fill_value(coder, dcpl));
}

/* The newest comes first, and an empty string ends them. */
void code_merge_paths(struct coder *coder, struct plist *list)
{
    __typeof__(list->ocpypl.merge_paths) *paths = &list->ocpypl.merge_paths;
    if (!coder->decoding) {
        for (size_t i = paths->count; i-- > 0;)
            code_string(coder, paths->items[i]);
        code_string(coder, "");
        return;
    }
    for (const char *path; *(path = code_string(coder, ""));)
        coder_keep(coder, merge_path_add(&list->ocpypl, path));
    for (size_t i = 0; i < paths->count / 2; i++) {
        char *first = paths->items[i];
        paths->items[i] = paths->items[paths->count - 1 - i];
        paths->items[paths->count - 1 - i] = first;
    }
}

#define REAL(member) code_bytes(coder, &config.member, sizeof(double))

void code_cache_config(struct coder *coder, struct plist *list)
{
    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    metadata_cache_get(&config, &list->tuning);
    code_constant(coder, 4);
    code_constant(coder, 8);
    CODE(coder, config.version, 4);
    CODE(coder, config.rpt_fcn_enabled, 4);
    CODE(coder, config.open_trace_file, 4);
    CODE(coder, config.close_trace_file, 4);
    code_bytes(coder, config.trace_file_name, sizeof config.trace_file_name);
    CODE(coder, config.evictions_enabled, 4);
    CODE(coder, config.set_initial_size, 4);
    CODE(coder, config.initial_size, VARIABLE);
    REAL(min_clean_fraction);
    CODE(coder, config.max_size, VARIABLE);
    CODE(coder, config.min_size, VARIABLE);
    CODE(coder, config.epoch_length, 8);
    CODE(coder, config.incr_mode, 1);
    REAL(lower_hr_threshold);
    REAL(increment);
    CODE(coder, config.apply_max_increment, 4);
    CODE(coder, config.max_increment, VARIABLE);
    CODE(coder, config.flash_incr_mode, 1);
    REAL(flash_multiple);
    REAL(flash_threshold);
    CODE(coder, config.decr_mode, 1);
    REAL(upper_hr_threshold);
    REAL(decrement);
    CODE(coder, config.apply_max_decrement, 4);
    CODE(coder, config.max_decrement, VARIABLE);
    CODE(coder, config.epochs_before_eviction, 4);
    CODE(coder, config.apply_empty_reserve, 4);
    REAL(empty_reserve);
    CODE(coder, config.dirty_bytes_threshold, 4);
    CODE(coder, config.metadata_write_strategy, 4);
    if (coder->decoding && coder->failure == OK && metadata_cache_set(&list->tuning, &config) < 0)
        coder->failure = E_CORRUPT;
}
