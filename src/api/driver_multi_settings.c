/* The settings of the multi driver, and of the split driver, which is one case of it. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/driver_multi.h"
#include "api/ids.h"

#define SHARE (HADDR_MAX / (H5FD_MEM_NTYPES - 1))
#define SPLIT(meta, raw)                                                              \
    {                                                                                 \
        .map = H5FD_FLMAP_DICHOTOMY, .relax = true,                                   \
        .names = {[H5FD_MEM_SUPER] = (meta), [H5FD_MEM_DRAW] = (raw)}, .addresses = { \
            [H5FD_MEM_DRAW] = HADDR_MAX / 2                                           \
        }                                                                             \
    }

static const struct multi_settings defaults = {
    .relax = true,
    .names = {"%s-X.h5", "%s-s.h5", "%s-b.h5", "%s-r.h5", "%s-g.h5", "%s-l.h5", "%s-o.h5"},
    .addresses = {0, 0, SHARE, 2 * SHARE, 3 * SHARE, 4 * SHARE, 5 * SHARE},
};

const void *split_default_settings(void)
{
    static const struct multi_settings split = SPLIT("%s.meta", "%s.raw");
    return &split;
}

const struct multi_settings *multi_settings_of(const struct fapl *fapl)
{
    return fapl->driver_settings ? fapl->driver_settings : &defaults;
}

size_t multi_members(H5FD_mem_t out[H5FD_MEM_NTYPES], const struct multi_settings *settings)
{
    size_t count = 0;
    bool listed[H5FD_MEM_NTYPES] = {false};
    for (H5FD_mem_t kind = H5FD_MEM_SUPER; kind < H5FD_MEM_NTYPES; kind++) {
        H5FD_mem_t member = multi_member(settings, kind);
        if (!listed[member])
            out[count++] = member;
        listed[member] = true;
    }
    return count;
}

herr_t multi_settings_free(void *owned)
{
    AUTO_FREE struct multi_settings *settings = owned;
    struct failure first = {OK};
    for (int kind = 0; settings && kind < H5FD_MEM_NTYPES; kind++) {
        free(settings->names[kind]);
        (void)error_keep(&first, id_unhold(settings->access[kind]));
    }
    return first.code == OK ? 0 : api_herr(error_restore(&first));
}

void *multi_settings_copy(const void *original)
{
    const struct multi_settings *from = original;
    struct multi_settings *copy = calloc(1, sizeof *copy);
    bool copied = EXPECT(copy, E_MEMORY, "out of memory");
    for (int kind = 0; copied && kind < H5FD_MEM_NTYPES; kind++) {
        copy->relax = from->relax;
        copy->map[kind] = from->map[kind];
        copy->addresses[kind] = from->addresses[kind];
        copied = plist_set_text(&copy->names[kind], from->names[kind]) == OK &&
                 plist_hold_copy(&copy->access[kind], from->access[kind]) == OK;
    }
    if (!copied)
        (void)multi_settings_free(TAKE(copy));
    return copy;
}

static status check(struct multi_settings *settings)
{
    bool used[H5FD_MEM_NTYPES] = {false};
    for (H5FD_mem_t kind = 0; kind < H5FD_MEM_NTYPES; kind++) {
        REQUIRE((unsigned)settings->map[kind] < H5FD_MEM_NTYPES, E_ARGUMENT,
                "%d is not a kind of file space", settings->map[kind]);
        H5FD_mem_t member = multi_member(settings, kind);
        used[member] = true;
        REQUIRE(settings->names[member] && settings->names[member][0], E_ARGUMENT,
                "member %d has no name", member);
        if (!plist_fapl(settings->access[member]))
            return E_IDENTIFIER;
    }
    for (H5FD_mem_t kind = 0; kind < H5FD_MEM_NTYPES; kind++)
        if (!used[kind] && id_kind(settings->access[kind]) != H5I_GENPROP_LST)
            settings->access[kind] = H5P_DEFAULT;
    return OK;
}

herr_t H5Pset_fapl_multi(hid_t id, const H5FD_mem_t *map, const hid_t *access,
                         const char *const *names, const haddr_t *addresses, bool relax)
{
    API_SCOPE;
    struct multi_settings settings = defaults;
    settings.relax = relax;
    if (map)
        memcpy(settings.map, map, sizeof settings.map);
    if (access)
        memcpy(settings.access, access, sizeof settings.access);
    if (names)
        memcpy(settings.names, names, sizeof settings.names);
    if (addresses)
        memcpy(settings.addresses, addresses, sizeof settings.addresses);
    return check(&settings) == OK ? driver_set(id, DRIVER_MULTI, &settings) : -1;
}

static status give_members(hid_t *access, char **names, const struct multi_settings *settings)
{
    for (H5FD_mem_t kind = 0; kind < H5FD_MEM_NTYPES; kind++) {
        if (names) {
            names[kind] = NULL;
            TRY(plist_set_text(&names[kind], settings->names[kind]));
        }
        if (access && (access[kind] = member_access_copy(settings->access[kind])) < 0)
            return error_latest()->code;
    }
    return OK;
}

herr_t H5Pget_fapl_multi(hid_t id, H5FD_mem_t *map, hid_t *access, char **names, haddr_t *addresses,
                         bool *relax)
{
    API_SCOPE;
    const struct multi_settings *settings = driver_settings_of(id, DRIVER_MULTI, &defaults);
    if (!settings)
        return -1;
    if (map)
        memcpy(map, settings->map, sizeof settings->map);
    if (addresses)
        memcpy(addresses, settings->addresses, sizeof settings->addresses);
    GIVE(relax, settings->relax);
    return api_herr(give_members(access, names, settings));
}

/* An extension with no "%s" follows the file's name. */
static status pattern_from(struct buffer *out, const char *extension, const char *by_default)
{
    extension = extension ? extension : by_default;
    buffer_print(out, "%s%s", strstr(extension, "%s") ? "" : "%s", extension);
    return buffer_status(out);
}

herr_t H5Pset_fapl_split(hid_t id, const char *meta_extension, hid_t meta_access,
                         const char *raw_extension, hid_t raw_access)
{
    API_SCOPE;
    CLEANUP(buffer_free) struct buffer meta = {0};
    CLEANUP(buffer_free) struct buffer raw = {0};
    if (pattern_from(&meta, meta_extension, ".meta") != OK ||
        pattern_from(&raw, raw_extension, ".raw") != OK)
        return -1;
    struct multi_settings settings = SPLIT((char *)meta.data, (char *)raw.data);
    settings.access[H5FD_MEM_SUPER] = meta_access;
    settings.access[H5FD_MEM_DRAW] = raw_access;
    return check(&settings) == OK ? driver_set(id, DRIVER_MULTI, &settings) : -1;
}
