#include "filter/registry.h"

#include "base/checked.h"
#include "base/memory.h"
#include "filter/outside.h"
#include "filter/plugins.h"

struct registration {
    H5Z_class2_t class;
    char *name; /* What class.name points to. */
};

static VECTOR(struct registration) registry;

static const struct codec *const builtins[] = {&deflate_codec, &shuffle_codec, &fletcher32_codec,
                                               &szip_codec,    &nbit_codec,    &scale_offset_codec,
                                               &blosc_codec,   &lz4_codec,     &zstd_codec};

static struct registration *find_registration(H5Z_filter_t id)
{
    VECTOR_EACH (entry, &registry)
        if (entry->class.id == id)
            return entry;
    return NULL;
}

struct filter filter_lookup(H5Z_filter_t id)
{
    const struct registration *entry = find_registration(id);
    if (entry)
        return (struct filter){.outside = &entry->class};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (builtins[i]->id == id)
            return (struct filter){.builtin = builtins[i]};
    return (struct filter){0};
}

status filter_load(struct filter *out, H5Z_filter_t id)
{
    *out = filter_lookup(id);
    if (filter_exists(*out) || id < H5Z_FILTER_RESERVED)
        return OK;
    const void *class = NULL;
    TRY(plugins_find_filter(&class, id));
    if (class)
        TRY_IN(filter_register(class), "plugin for filter %d", id);
    *out = filter_lookup(id);
    return OK;
}

status filter_missing(const struct filter_step *step)
{
    bool named = step->name && step->name[0];
    return FAIL(E_FILTER, "required filter %d%s%.100s%s is not registered: %s", step->id,
                named ? " (" : "", named ? step->name : "", named ? ")" : "",
                plugins_explain_miss());
}

status filter_for_step(struct filter *out, const struct filter_step *step)
{
    TRY(filter_load(out, step->id));
    bool dispensable = step->flags & H5Z_FLAG_OPTIONAL;
    return filter_exists(*out) || dispensable ? OK : filter_missing(step);
}

const char *filter_name(H5Z_filter_t id)
{
    struct filter filter = filter_lookup(id);
    if (filter.outside)
        return filter.outside->name;
    return filter.builtin ? filter.builtin->name : NULL;
}

unsigned filter_config(H5Z_filter_t id)
{
    struct filter filter;
    if (filter_load(&filter, id) != OK) {
        error_clear();
        return 0;
    }
    bool encodes = filter.builtin || (filter.outside && filter.outside->encoder_present);
    bool decodes = filter.builtin || (filter.outside && filter.outside->decoder_present);
    return (encodes ? H5Z_FILTER_CONFIG_ENCODE_ENABLED : 0U) |
           (decodes ? H5Z_FILTER_CONFIG_DECODE_ENABLED : 0U);
}

status filter_register(const void *class_of_any_version)
{
    struct registration entry = {.class = filter_class_upgrade(class_of_any_version)};
    H5Z_filter_t id = entry.class.id;
    REQUIRE(id >= H5Z_FILTER_RESERVED && id <= H5Z_FILTER_MAX, E_ARGUMENT,
            "filter number %d is not between %d and %d", id, H5Z_FILTER_RESERVED, H5Z_FILTER_MAX);
    REQUIRE(entry.class.filter, E_ARGUMENT, "filter %d has no filter function", id);
    TRY(VECTOR_RESERVE(&registry, registry.count + 1));
    if (entry.class.name) {
        entry.class.name = entry.name = strdup(entry.class.name);
        REQUIRE_MEMORY(entry.name);
    }
    filter_unregister(id);
    registry.items[registry.count++] = entry;
    return OK;
}

void filter_unregister(H5Z_filter_t id)
{
    struct registration *entry = find_registration(id);
    if (entry) {
        free(entry->name);
        *entry = registry.items[--registry.count];
    }
}

void filters_stop(void)
{
    VECTOR_EACH (entry, &registry)
        free(entry->name);
    VECTOR_FREE(&registry);
    plugins_stop();
}
