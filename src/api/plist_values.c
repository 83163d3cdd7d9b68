/* The values in a list as a whole: their defaults, and copying, freeing and comparing them. */
#include <string.h>

#include "api/plist_internal.h"
#include "team/mpi_setup.h"

/* Every member of plist.h's structures that owns no memory, with its default. */
#define SETTINGS(X)                                \
    X(fapl.driver, DRIVER_SEC2)                    \
    X(fapl.team, NULL)                             \
    X(fapl.core_backing_store, false)              \
    X(fapl.low_bound, abi.default_low_bound)       \
    X(fapl.high_bound, abi.latest_bound)           \
    X(fapl.close_degree, H5F_CLOSE_DEFAULT)        \
    X(fapl.alignment_threshold, 1)                 \
    X(fapl.alignment, 1)                           \
    X(fapl.use_file_locking, true)                 \
    X(fapl.ignore_disabled_locks, true)            \
    X(fcpl.user_block, 0)                          \
    X(fcpl.widths.offset, 8)                       \
    X(fcpl.widths.length, 8)                       \
    X(fcpl.group_leaf_k, 4)                        \
    X(fcpl.group_node_k, 16)                       \
    X(fcpl.chunk_node_k, 32)                       \
    X(fcpl.superblock_version, 0)                  \
    X(ocpl.header.track_times, true)               \
    X(ocpl.header.track_attribute_order, false)    \
    X(ocpl.header.index_attribute_order, false)    \
    X(ocpl.header.max_compact_attributes, 8)       \
    X(ocpl.header.min_dense_attributes, 6)         \
    X(gcpl.links.track_order, false)               \
    X(gcpl.links.index_order, false)               \
    X(gcpl.links.max_compact, 8)                   \
    X(gcpl.links.min_dense, 6)                     \
    X(gcpl.links.estimated_count, 4)               \
    X(gcpl.links.estimated_length, 8)              \
    X(dcpl.layout, H5D_CONTIGUOUS)                 \
    X(dcpl.chunk_rank, 0)                          \
    X(dcpl.alloc_time, H5D_ALLOC_TIME_DEFAULT)     \
    X(dcpl.fill_time, H5D_FILL_TIME_IFSET)         \
    X(dcpl.fill_state, H5D_FILL_VALUE_DEFAULT)     \
    X(dxpl.mode, H5FD_MPIO_INDEPENDENT)            \
    X(dxpl.edc_check, H5Z_ENABLE_EDC)              \
    X(dxpl.convert.allocate, NULL)                 \
    X(dxpl.convert.allocate_info, NULL)            \
    X(dxpl.convert.free, NULL)                     \
    X(dxpl.convert.free_info, NULL)                \
    X(dxpl.convert.on_exception, NULL)             \
    X(dxpl.convert.exception_info, NULL)           \
    X(dxpl.actual_io_mode, H5D_MPIO_NO_COLLECTIVE) \
    X(dxpl.no_collective_cause, 0)                 \
    X(scpl.charset, H5T_CSET_ASCII)                \
    X(lcpl.create_intermediate, false)             \
    X(lapl.max_links, 16)                          \
    X(ocpypl.flags, 0)

struct plist plist_defaults;

void plist_defaults_start(void)
{
#define AS_DEFAULT(member, value)                     .member = (value),
#define AS_TUNING_DEFAULT(part, field, T, value, ...) AS_DEFAULT(tuning.field, value)
    plist_defaults = (struct plist){SETTINGS(AS_DEFAULT) TUNING_FIELDS(AS_TUNING_DEFAULT)};
}

status plist_values_unshare(struct plist *copy)
{
    const char *hints = TAKE(copy->fapl.hints), *prefix = TAKE(copy->lapl.external_prefix);
    const H5AC_cache_config_t *cache = TAKE(copy->tuning.metadata_cache);
    struct type *fill_type = TAKE(copy->dcpl.fill_type);
    const void *fill_value = TAKE(copy->dcpl.fill_value);
    struct pipeline pipeline = copy->ocpl.pipeline;
    copy->ocpl.pipeline = (struct pipeline){0};

    if (hints)
        TRY(team_hints_copy(&copy->fapl.hints, hints));
    if (prefix)
        REQUIRE_MEMORY(copy->lapl.external_prefix = strdup(prefix));
    if (cache) {
        REQUIRE_MEMORY(copy->tuning.metadata_cache = malloc(sizeof *cache));
        *copy->tuning.metadata_cache = *cache;
    }
    if (fill_value)
        TRY(plist_set_fill(&copy->dcpl, fill_type, fill_value));
    return pipeline.count > 0 ? pipeline_copy(&copy->ocpl.pipeline, &pipeline) : OK;
}

void plist_values_free(struct plist *list)
{
    free(list->fapl.hints);
    free(list->lapl.external_prefix);
    free(list->tuning.metadata_cache);
    fill_value_free(&list->dcpl);
    pipeline_free(&list->ocpl.pipeline);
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

status plist_values_equal(bool *out, const struct plist *a, const struct plist *b)
{
#define AND_EQUAL(member, ...)             &&a->member == b->member
#define AND_TUNING_EQUAL(part, field, ...) AND_EQUAL(tuning.field)
    *out = true SETTINGS(AND_EQUAL) TUNING_FIELDS(AND_TUNING_EQUAL) &&
           memcmp(a->dcpl.chunk_dims, b->dcpl.chunk_dims,
                  a->dcpl.chunk_rank * sizeof *a->dcpl.chunk_dims) == 0 &&
           hints_include(a->fapl.hints, b->fapl.hints) &&
           hints_include(b->fapl.hints, a->fapl.hints) &&
           text_equal(a->lapl.external_prefix, b->lapl.external_prefix) &&
           metadata_cache_equal(&a->tuning, &b->tuning) &&
           pipeline_same(&a->ocpl.pipeline, &b->ocpl.pipeline);
    return *out ? fill_value_equal(out, &a->dcpl, &b->dcpl) : OK;
}
