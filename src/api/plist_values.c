/* The values in a list as a whole: their defaults, and copying, freeing and comparing them. */
#include <string.h>

#include "api/driver.h"
#include "api/plist_internal.h"
#include "team/mpi_setup.h"

/* Every member of plist.h's structures that owns no memory, with its default. */
#define SETTINGS(X)                                      \
    X(fapl.team, NULL)                                   \
    X(fapl.member.offset, 0)                             \
    X(fapl.member.kind, H5FD_MEM_DEFAULT)                \
    X(fapl.low_bound, abi.default_low_bound)             \
    X(fapl.high_bound, abi.latest_bound)                 \
    X(fapl.close_degree, H5F_CLOSE_DEFAULT)              \
    X(fapl.alignment_threshold, 1)                       \
    X(fapl.alignment, 1)                                 \
    X(fapl.use_file_locking, true)                       \
    X(fapl.ignore_disabled_locks, true)                  \
    X(fapl.on_object_flush, NULL)                        \
    X(fapl.object_flush_data, NULL)                      \
    X(fcpl.user_block, 0)                                \
    X(fcpl.widths.offset, 8)                             \
    X(fcpl.widths.length, 8)                             \
    X(fcpl.group_leaf_k, 4)                              \
    X(fcpl.group_node_k, 16)                             \
    X(fcpl.chunk_node_k, 32)                             \
    X(fcpl.superblock_version, 0)                        \
    X(fcpl.space.strategy, H5F_FSPACE_STRATEGY_FSM_AGGR) \
    X(fcpl.space.persist, false)                         \
    X(fcpl.space.threshold, 1)                           \
    X(fcpl.space.page_size, FILE_SPACE_DEFAULT_PAGE)     \
    X(ocpl.header.track_times, true)                     \
    X(ocpl.header.track_attribute_order, false)          \
    X(ocpl.header.index_attribute_order, false)          \
    X(ocpl.header.max_compact_attributes, 8)             \
    X(ocpl.header.min_dense_attributes, 6)               \
    X(gcpl.links.track_order, false)                     \
    X(gcpl.links.index_order, false)                     \
    X(gcpl.links.max_compact, 8)                         \
    X(gcpl.links.min_dense, 6)                           \
    X(gcpl.links.estimated_count, 4)                     \
    X(gcpl.links.estimated_length, 8)                    \
    X(dcpl.layout, H5D_CONTIGUOUS)                       \
    X(dcpl.chunk_rank, 0)                                \
    X(dcpl.alloc_time, H5D_ALLOC_TIME_DEFAULT)           \
    X(dcpl.fill_time, H5D_FILL_TIME_IFSET)               \
    X(dcpl.fill_state, H5D_FILL_VALUE_DEFAULT)           \
    X(dcpl.unfiltered_edges, false)                      \
    X(dapl.virtual_view, H5D_VDS_LAST_AVAILABLE)         \
    X(dapl.printf_gap, 0)                                \
    X(dapl.append_rank, 0)                               \
    X(dapl.on_append, NULL)                              \
    X(dapl.append_data, NULL)                            \
    X(dxpl.mode, H5FD_MPIO_INDEPENDENT)                  \
    X(dxpl.edc_check, H5Z_ENABLE_EDC)                    \
    X(dxpl.convert.allocate, NULL)                       \
    X(dxpl.convert.allocate_info, NULL)                  \
    X(dxpl.convert.free, NULL)                           \
    X(dxpl.convert.free_info, NULL)                      \
    X(dxpl.convert.on_exception, NULL)                   \
    X(dxpl.convert.exception_info, NULL)                 \
    X(dxpl.actual_io_mode, H5D_MPIO_NO_COLLECTIVE)       \
    X(dxpl.no_collective_cause, 0)                       \
    X(dxpl.on_filter_failure, NULL)                      \
    X(dxpl.filter_failure_data, NULL)                    \
    X(scpl.charset, H5T_CSET_ASCII)                      \
    X(lcpl.create_intermediate, false)                   \
    X(lapl.max_links, 16)                                \
    X(lapl.external_flags, H5F_ACC_DEFAULT)              \
    X(lapl.on_external_link, NULL)                       \
    X(lapl.external_link_data, NULL)                     \
    X(ocpypl.flags, 0)                                   \
    X(ocpypl.on_search, NULL)                            \
    X(ocpypl.search_data, NULL)

/* The owned strings, which are NULL by default. */
#define TEXTS(X)            \
    X(dapl.virtual_prefix)  \
    X(dapl.efile_prefix)    \
    X(dxpl.transform)       \
    X(lapl.external_prefix) \
    X(tuning.log_location)

struct plist plist_defaults;

void plist_defaults_start(void)
{
#define AS_DEFAULT(member, value)                     .member = (value),
#define AS_TUNING_DEFAULT(part, field, T, value, ...) AS_DEFAULT(tuning.field, value)
    plist_defaults = (struct plist){SETTINGS(AS_DEFAULT) TUNING_FIELDS(AS_TUNING_DEFAULT)};
    plist_defaults.fcpl.sharing = SHARING_DEFAULT_POLICY;
    driver_from_environment(&plist_defaults.fapl);
}

status plist_set_text(char **member, const char *text)
{
    char *copy = NULL;
    REQUIRE_MEMORY(!text || (copy = strdup(text)));
    free(*member);
    *member = copy;
    return OK;
}

static void disown(struct plist *list)
{
#define AS_NULL(member) list->member = NULL;
    TEXTS(AS_NULL)
    list->fapl.driver = NULL;
    list->fapl.driver_settings = list->fapl.driver_config = list->fapl.hints = NULL;
    list->fapl.image = (struct file_image){0};
    list->tuning.metadata_cache = NULL;
    list->ocpl.pipeline = plist_defaults.ocpl.pipeline;
    list->dcpl.fill_type = NULL;
    list->dcpl.fill_value = NULL;
    list->dcpl.external = plist_defaults.dcpl.external;
    list->dcpl.mappings = NULL;
    list->dxpl.selection = NULL;
    list->lapl.external_access = H5P_DEFAULT;
    list->ocpypl.merge_paths = plist_defaults.ocpypl.merge_paths;
}

static status copy_access(struct fapl *copy, const struct fapl *original)
{
    TRY(driver_choose(copy, original->driver, original->driver_settings, original->driver_config));
    if (original->hints)
        TRY(team_hints_copy(&copy->hints, original->hints));
    TRY(image_adopt_callbacks(&copy->image, &original->image.callbacks));
    return image_fill(&copy->image, original->image.bytes, original->image.size,
                      H5FD_FILE_IMAGE_OP_PROPERTY_LIST_COPY);
}

status plist_values_unshare(struct plist *copy, const struct plist *original)
{
    disown(copy);
#define AS_COPY(member) TRY(plist_set_text(&copy->member, original->member));
    TEXTS(AS_COPY)
    TRY(copy_access(&copy->fapl, &original->fapl));
    const H5AC_cache_config_t *cache = original->tuning.metadata_cache;
    if (cache) {
        REQUIRE_MEMORY(copy->tuning.metadata_cache = malloc(sizeof *cache));
        *copy->tuning.metadata_cache = *cache;
    }
    if (original->ocpl.pipeline.count > 0)
        TRY(pipeline_copy(&copy->ocpl.pipeline, &original->ocpl.pipeline));
    if (original->dcpl.fill_value)
        TRY(plist_set_fill(&copy->dcpl, original->dcpl.fill_type, original->dcpl.fill_value));
    TRY(sources_copy(&copy->dcpl, &original->dcpl));
    if (original->dxpl.selection)
        TRY(space_copy(&copy->dxpl.selection, original->dxpl.selection));
    VECTOR_EACH (path, &original->ocpypl.merge_paths)
        TRY(merge_path_add(&copy->ocpypl, *path));
    return external_access_set(&copy->lapl, original->lapl.external_access);
}

status plist_values_free(struct plist *list)
{
#define AS_FREE(member) free(list->member);
    TEXTS(AS_FREE)
    free(list->fapl.hints);
    free(list->tuning.metadata_cache);
    pipeline_free(&list->ocpl.pipeline);
    fill_value_free(&list->dcpl);
    sources_free(&list->dcpl);
    space_free(list->dxpl.selection);
    merge_paths_free(&list->ocpypl);
    status results[] = {
        driver_forget(&list->fapl),
        image_free(&list->fapl.image, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE),
        external_access_set(&list->lapl, H5P_DEFAULT),
    };
    return results[0] != OK || results[1] != OK || results[2] != OK ? error_latest()->code : OK;
}

static bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The next string among the hints' keys and values. */
static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

/* Whether `hints` has every key of `wanted`, with the same value. */
static bool hints_include(const char *hints, const char *wanted)
{
    for (; wanted && *wanted; wanted = after(after(wanted))) {
        const char *key = hints ? hints : "";
        while (*key && strcmp(key, wanted) != 0)
            key = after(after(key));
        if (!*key || strcmp(after(key), after(wanted)) != 0)
            return false;
    }
    return true;
}

static bool pipeline_same(const struct pipeline *a, const struct pipeline *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const struct filter_step *x = &a->steps[i], *y = &b->steps[i];
        if (x->id != y->id || x->flags != y->flags || x->value_count != y->value_count ||
            (x->value_count > 0 &&
             memcmp(x->values, y->values, x->value_count * sizeof *x->values) != 0))
            return false;
    }
    return true;
}

static bool merge_paths_equal(const struct ocpypl *a, const struct ocpypl *b)
{
    bool equal = a->merge_paths.count == b->merge_paths.count;
    for (size_t i = 0; equal && i < a->merge_paths.count; i++)
        equal = text_equal(a->merge_paths.items[i], b->merge_paths.items[i]);
    return equal;
}

static bool access_equal(const struct fapl *a, const struct fapl *b)
{
    const void *x = a->driver_settings, *y = b->driver_settings;
    return a->driver == b->driver && text_equal(a->driver_config, b->driver_config) &&
           (x && y ? memcmp(x, y, a->driver->class.fapl_size) == 0 : x == y) &&
           hints_include(a->hints, b->hints) && hints_include(b->hints, a->hints) &&
           memcmp(&a->image.callbacks, &b->image.callbacks, sizeof a->image.callbacks) == 0 &&
           bytes_equal((struct bytes){a->image.bytes, a->image.size},
                       (struct bytes){b->image.bytes, b->image.size});
}

static bool plain_values_equal(const struct plist *a, const struct plist *b)
{
#define AND_EQUAL(member, ...)             &&a->member == b->member
#define AND_TUNING_EQUAL(part, field, ...) AND_EQUAL(tuning.field)
#define AND_TEXT_EQUAL(member)             &&text_equal(a->member, b->member)
#define ARRAYS_EQUAL(member, count)        (memcmp(a->member, b->member, (count) * sizeof *a->member) == 0)
    return true SETTINGS(AND_EQUAL) TUNING_FIELDS(AND_TUNING_EQUAL) TEXTS(AND_TEXT_EQUAL) &&
           memcmp(&a->fcpl.sharing, &b->fcpl.sharing, sizeof a->fcpl.sharing) == 0 &&
           ARRAYS_EQUAL(dcpl.chunk_dims, a->dcpl.chunk_rank) &&
           ARRAYS_EQUAL(dapl.append_boundary, a->dapl.append_rank);
}

static status spaces_equal(bool *out, const struct space *a, const struct space *b)
{
    *out = a && b ? extent_equal(space_extent(a), space_extent(b)) : a == b;
    if (!a || !*out)
        return OK;
    CLEANUP(buffer_free) struct buffer x = {0};
    CLEANUP(buffer_free) struct buffer y = {0};
    TRY(selection_encode(&x, a, H5F_LIBVER_V112, H5F_LIBVER_V112));
    TRY(selection_encode(&y, b, H5F_LIBVER_V112, H5F_LIBVER_V112));
    *out = bytes_equal(buffer_bytes(&x), buffer_bytes(&y));
    return OK;
}

static status external_access_equal(bool *out, hid_t a, hid_t b)
{
    *out = a == b;
    if (a == H5P_DEFAULT || b == H5P_DEFAULT)
        return OK;
    const struct plist *x = plist_to_read(a, PART_FAPL), *y = plist_to_read(b, PART_FAPL);
    return x && y ? plist_values_equal(out, x, y) : E_IDENTIFIER;
}

status plist_values_equal(bool *out, const struct plist *a, const struct plist *b)
{
    *out = plain_values_equal(a, b) && access_equal(&a->fapl, &b->fapl) &&
           metadata_cache_equal(&a->tuning, &b->tuning) &&
           pipeline_same(&a->ocpl.pipeline, &b->ocpl.pipeline) &&
           merge_paths_equal(&a->ocpypl, &b->ocpypl) && sources_equal(&a->dcpl, &b->dcpl);
    if (*out)
        TRY(fill_value_equal(out, &a->dcpl, &b->dcpl));
    if (*out)
        TRY(spaces_equal(out, a->dxpl.selection, b->dxpl.selection));
    return *out ? external_access_equal(out, a->lapl.external_access, b->lapl.external_access) : OK;
}
