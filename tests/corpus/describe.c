/* The walk over a file: first its links, in the order of names, and then each object once. */
#include "describe.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 256, FILTER_VALUES = 32, LONGEST_PATH = 4096, LISTED_CHUNKS = 24 };

enum { LARGEST_CONFINED_CHUNK = 32 << 20 };

struct found_object {
    H5O_token_t token; /* First, for by_token. */
    struct found_object *next;
    char path[];
};

struct visit {
    struct describer *describer;
    const char *path;
    unsigned order; /* Stock lets a moved link keep its order in a group that tracks none. */
};

#define PRINT(describer, ...) (void)fprintf((describer)->out, __VA_ARGS__)

static int by_token(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(H5O_token_t));
}

/* Gives the first path to the object, which is this one if it is new. */
static const char *note_object(struct describer *describer, H5O_token_t token, const char *parent,
                               const char *name)
{
    struct found_object **known = tfind(&token, &describer->by_token, by_token);
    if (known)
        return (*known)->path;
    size_t size = strlen(parent) + strlen(name) + 2;
    size = size < LONGEST_PATH ? size : LONGEST_PATH;
    struct found_object *object = calloc(1, sizeof *object + size);
    if (!object)
        abort();
    object->token = token;
    (void)snprintf(object->path, size, "%s/%s", strcmp(parent, "/") == 0 ? "" : parent, name);
    if (!tsearch(object, &describer->by_token, by_token))
        abort();
    *describer->last = object;
    describer->last = &object->next;
    return object->path;
}

const char *describe_path_of(const struct describer *describer, hid_t object)
{
    H5O_info2_t info;
    if (H5Oget_info3(object, &info, H5O_INFO_BASIC) < 0)
        return "unknown";
    struct found_object **known = tfind(&info.token, &describer->by_token, by_token);
    return known ? (*known)->path : "unlinked";
}

static void describe_link_value(const struct describer *describer, hid_t group, const char *name,
                                size_t size)
{
    char *value = calloc(1, size + 1);
    if (value && H5Lget_val(group, name, value, size, H5P_DEFAULT) >= 0)
        for (size_t at = 0; at < size; at += strlen(value + at) + 1)
            describe_text(describer->out, value + at);
    free(value);
    if (describer->confined)
        return;
    hid_t target = H5Oopen(group, name, H5P_DEFAULT);
    PRINT(describer, " leads to %d", target < 0 ? -1 : (int)H5Iget_type(target));
    if (target >= 0)
        H5Oclose(target);
}

static herr_t describe_link(hid_t group, const char *name, const H5L_info2_t *info, void *context)
{
    const struct visit *visit = context;
    struct describer *describer = visit->describer;
    PRINT(describer, "link");
    describe_text(describer->out, visit->path);
    describe_text(describer->out, name);
    PRINT(describer, " type %d set %d", info->type, info->cset);
    if (info->corder_valid && (visit->order != 0 || describer->physical))
        PRINT(describer, " order %lld", (long long)info->corder);
    if (info->type == H5L_TYPE_HARD)
        describe_text(describer->out, note_object(describer, info->u.token, visit->path, name));
    else
        describe_link_value(describer, group, name, info->u.val_size);
    PRINT(describer, "\n");
    return 0;
}

static void describe_type_of(const struct describer *describer, hid_t type)
{
    describe_type(describer->out, type);
    if (H5Tcommitted(type) > 0)
        describe_text(describer->out, describe_path_of(describer, type));
}

static herr_t describe_attribute(hid_t owner, const char *name, const H5A_info_t *info,
                                 void *context)
{
    const struct describer *describer = context;
    PRINT(describer, "  attribute");
    describe_text(describer->out, name);
    PRINT(describer, " set %d", info->cset);
    if (describer->physical)
        PRINT(describer, " bytes %llu", (unsigned long long)info->data_size);
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
    if (attribute >= 0) {
        hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
        describe_type_of(describer, type);
        describe_space(describer->out, space);
        describe_values(describer, attribute, type, space);
        H5Sclose(space);
        H5Tclose(type);
        H5Aclose(attribute);
    }
    PRINT(describer, "\n");
    return 0;
}

static herr_t name_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *out)
{
    (void)owner;
    describe_text(out, name);
    (void)fprintf(out, "=%u", info->corder);
    return 0;
}

static void describe_attributes(struct describer *describer, hid_t object, hid_t plist)
{
    unsigned order = 0, most = 0, least = 0;
    H5Pget_attr_creation_order(plist, &order);
    H5Pget_attr_phase_change(plist, &most, &least);
    if (order == H5P_CRT_ORDER_TRACKED && describer->shares_messages && !describer->physical)
        order = 0;
    PRINT(describer, "  attributes order %u", order);
    if (describer->physical)
        PRINT(describer, " phases %u/%u", most, least);
    if (order != 0)
        H5Aiterate2(object, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, name_attribute, describer->out);
    PRINT(describer, "\n");
    if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, describe_attribute, describer) < 0)
        PRINT(describer, "  attributes unreadable\n");
}

static void describe_group(const struct describer *describer, hid_t group, hid_t gcpl)
{
    H5G_info_t info = {0};
    unsigned order = 0, most = 0, least = 0;
    H5Gget_info(group, &info);
    H5Pget_link_creation_order(gcpl, &order);
    H5Pget_link_phase_change(gcpl, &most, &least);
    PRINT(describer, "  links %llu order %u next %lld phases %u/%u",
          (unsigned long long)info.nlinks, order, (long long)info.max_corder, most, least);
    if (describer->physical)
        PRINT(describer, " storage %d", info.storage_type);
    char name[NAME_BYTES];
    if (order != 0 && H5Lget_name_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_DEC, 0, name,
                                         sizeof name, H5P_DEFAULT) >= 0)
        describe_text(describer->out, name);
    PRINT(describer, "\n");
}

static void describe_filters(const struct describer *describer, hid_t dcpl)
{
    int count = H5Pget_nfilters(dcpl);
    for (unsigned i = 0; (int)i < count; i++) {
        unsigned flags = 0, values[FILTER_VALUES] = {0};
        size_t value_count = FILTER_VALUES;
        int id = H5Pget_filter2(dcpl, i, &flags, &value_count, values, 0, NULL, NULL);
        PRINT(describer, " filter %d flags %u", id, flags);
        for (size_t v = 0; v < value_count && v < FILTER_VALUES; v++)
            PRINT(describer, " %u", values[v]);
    }
}

/* Gives whether the values lie in other files. */
static bool describe_sources(const struct describer *describer, hid_t dcpl)
{
    char name[NAME_BYTES] = "";
    int external_count = H5Pget_external_count(dcpl);
    for (unsigned i = 0; (int)i < external_count; i++) {
        hsize_t size = 0;
        H5Pget_external(dcpl, i, sizeof name - 1, name, NULL, &size);
        PRINT(describer, " external %llu", (unsigned long long)size);
        describe_text(describer->out, name);
    }
    bool is_outside = external_count != 0;
    size_t count = 0;
    if (H5Pget_layout(dcpl) == H5D_VIRTUAL)
        is_outside |= H5Pget_virtual_count(dcpl, &count) < 0;
    for (size_t i = 0; i < count; i++) {
        is_outside |= H5Pget_virtual_filename(dcpl, i, name, sizeof name) != 1 || name[0] != '.';
        describe_text(describer->out, name);
        H5Pget_virtual_dsetname(dcpl, i, name, sizeof name);
        describe_text(describer->out, name);
        hid_t space = H5Pget_virtual_vspace(dcpl, i);
        describe_selection(describer->out, space);
        H5Sclose(space);
    }
    return is_outside;
}

static void describe_storage(const struct describer *describer, hid_t dataset, hid_t space,
                             bool is_chunked)
{
    H5D_space_status_t status = H5D_SPACE_STATUS_ERROR;
    H5Dget_space_status(dataset, &status);
    PRINT(describer, " bytes %llu at %lld status %d",
          (unsigned long long)H5Dget_storage_size(dataset), (long long)H5Dget_offset(dataset),
          status);
    hsize_t count = 0;
    if (!is_chunked || H5Dget_num_chunks(dataset, space, &count) < 0)
        return;
    PRINT(describer, " chunks %llu", (unsigned long long)count);
    /* The order of the chunks is the library's own. */
    hsize_t sum = 0;
    for (hsize_t i = 0; i < count && count <= LISTED_CHUNKS; i++) {
        hsize_t offset[H5S_MAX_RANK], size;
        unsigned mask;
        haddr_t address;
        if (H5Dget_chunk_info(dataset, space, i, offset, &mask, &address, &size) >= 0)
            sum += address * (size + mask);
    }
    PRINT(describer, " places %llu", (unsigned long long)sum);
}

static void describe_dataset(const struct describer *describer, hid_t dataset, hid_t dcpl)
{
    hid_t type = H5Dget_type(dataset);
    H5D_layout_t layout = H5Pget_layout(dcpl);
    H5D_alloc_time_t alloc_time = H5D_ALLOC_TIME_ERROR;
    H5D_fill_time_t fill_time = H5D_FILL_TIME_ERROR;
    H5Pget_alloc_time(dcpl, &alloc_time);
    H5Pget_fill_time(dcpl, &fill_time);
    PRINT(describer, "  layout %d times %d/%d", layout, alloc_time, fill_time);
    hsize_t chunk[H5S_MAX_RANK];
    int rank = layout == H5D_CHUNKED ? H5Pget_chunk(dcpl, H5S_MAX_RANK, chunk) : 0;
    double chunk_bytes = (double)H5Tget_size(type);
    for (int d = 0; d < rank; d++) {
        PRINT(describer, " [%llu]", (unsigned long long)chunk[d]);
        chunk_bytes *= (double)chunk[d];
    }
    describe_filters(describer, dcpl);
    describe_fill_value(describer, dcpl, type);
    bool is_outside = describe_sources(describer, dcpl);
    PRINT(describer, "\n  type");
    describe_type_of(describer, type);
    /* Reading takes memory for a whole chunk, and some filters store any chunk in a few bytes. */
    bool is_huge = chunk_bytes > LARGEST_CONFINED_CHUNK && H5Pget_nfilters(dcpl) > 0;
    if (!describer->confined || !(is_outside || is_huge)) {
        hid_t space = H5Dget_space(dataset);
        PRINT(describer, "\n ");
        describe_space(describer->out, space);
        describe_values(describer, dataset, type, space);
        if (describer->physical) {
            PRINT(describer, "\n ");
            describe_storage(describer, dataset, space, layout == H5D_CHUNKED);
        }
        H5Sclose(space);
    }
    PRINT(describer, "\n");
    H5Tclose(type);
}

static void describe_header(const struct describer *describer, hid_t object)
{
    H5O_info2_t info = {0};
    char comment[NAME_BYTES] = "";
    H5Oget_info3(object, &info, H5O_INFO_ALL);
    if (info.type == H5O_TYPE_NAMED_DATATYPE && describer->shares_messages && !describer->physical)
        info.rc = 0;
    H5Oget_comment(object, comment, sizeof comment);
    PRINT(describer, " kind %d links %u attributes %llu", info.type, info.rc,
          (unsigned long long)info.num_attrs);
    describe_text(describer->out, comment);
    H5O_native_info_t native = {0};
    if (describer->physical && H5Oget_native_info(object, &native, H5O_NATIVE_INFO_ALL) >= 0) {
        /* Stock leaves most of an extensible array's index block out of its size. */
        H5D_chunk_index_t index;
        if (info.type == H5O_TYPE_DATASET && H5Dget_chunk_index_type(object, &index) >= 0 &&
            index == H5D_CHUNK_IDX_EARRAY)
            native.meta_size.obj.index_size = 0;
        PRINT(describer, "\n  header %u of %llu changed %lld indexes %llu+%llu %llu+%llu",
              native.hdr.version, (unsigned long long)native.hdr.space.total, (long long)info.ctime,
              (unsigned long long)native.meta_size.obj.index_size,
              (unsigned long long)native.meta_size.obj.heap_size,
              (unsigned long long)native.meta_size.attr.index_size,
              (unsigned long long)native.meta_size.attr.heap_size);
    }
    PRINT(describer, "\n");
}

static void describe_object(struct describer *describer, const struct found_object *found)
{
    PRINT(describer, "object");
    describe_text(describer->out, found->path);
    hid_t object = H5Oopen_by_token(describer->file, found->token);
    if (object < 0) {
        PRINT(describer, " unreadable\n");
        return;
    }
    describe_header(describer, object);
    H5I_type_t kind = H5Iget_type(object);
    hid_t plist;
    if (kind == H5I_GROUP) {
        plist = H5Gget_create_plist(object);
        describe_group(describer, object, plist);
    } else if (kind == H5I_DATASET) {
        plist = H5Dget_create_plist(object);
        describe_dataset(describer, object, plist);
    } else {
        plist = H5Tget_create_plist(object);
        describe_type(describer->out, object);
        PRINT(describer, "\n");
    }
    describe_attributes(describer, object, plist);
    H5Pclose(plist);
    H5Oclose(object);
}

static void describe_links(struct describer *describer, const struct found_object *found)
{
    hid_t object = H5Oopen_by_token(describer->file, found->token);
    if (object < 0)
        return;
    if (H5Iget_type(object) == H5I_GROUP) {
        struct visit visit = {describer, found->path, 0};
        hid_t gcpl = H5Gget_create_plist(object);
        H5Pget_link_creation_order(gcpl, &visit.order);
        H5Pclose(gcpl);
        if (H5Literate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, describe_link, &visit) < 0)
            PRINT(describer, "links unreadable\n");
    }
    H5Oclose(object);
}

/* A page buffer makes stock rely on the rules that the structures of a paged file must follow. */
static void reopen_with_page_buffer(struct describer *describer, const char *path, size_t page)
{
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_page_buffer_size(fapl, 4 * page, 0, 0);
    H5Fclose(describer->file);
    describer->file = H5Fopen(path, H5F_ACC_RDONLY, fapl);
    H5Pclose(fapl);
}

static void describe_settings(struct describer *describer, const char *path)
{
    hid_t fcpl = H5Fget_create_plist(describer->file);
    hsize_t user_block = 0, threshold = 0, page = 0;
    size_t offset = 0, length = 0;
    unsigned k[3] = {0}, indexes = 0;
    H5F_fspace_strategy_t strategy = H5F_FSPACE_STRATEGY_NTYPES;
    bool persist = false;
    H5Pget_userblock(fcpl, &user_block);
    H5Pget_sizes(fcpl, &offset, &length);
    H5Pget_sym_k(fcpl, &k[0], &k[1]);
    H5Pget_istore_k(fcpl, &k[2]);
    H5Pget_file_space_strategy(fcpl, &strategy, &persist, &threshold);
    H5Pget_file_space_page_size(fcpl, &page);
    H5Pget_shared_mesg_nindexes(fcpl, &indexes);
    PRINT(describer, "user block %llu widths %zu/%zu K %u/%u/%u space %d/%d/%llu/%llu shared",
          (unsigned long long)user_block, offset, length, k[0], k[1], k[2], strategy, persist,
          (unsigned long long)threshold, (unsigned long long)page);
    for (unsigned i = 0, types, least; i < indexes; i++)
        if (H5Pget_shared_mesg_index(fcpl, i, &types, &least) >= 0)
            PRINT(describer, " %x/%u", types, least);
    PRINT(describer, "\n");
    H5Pclose(fcpl);
    describer->shares_messages = indexes > 0;
    if (strategy == H5F_FSPACE_STRATEGY_PAGE)
        reopen_with_page_buffer(describer, path, page);
}

void describe_file(struct describer *describer, const char *path)
{
    describer->file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (describer->file < 0) {
        PRINT(describer, "unreadable\n");
        return;
    }
    describe_settings(describer, path);
    describer->first = NULL;
    describer->last = &describer->first;
    H5O_info2_t root;
    if (H5Oget_info3(describer->file, &root, H5O_INFO_BASIC) >= 0)
        note_object(describer, root.token, "", "");
    for (const struct found_object *found = describer->first; found; found = found->next)
        describe_links(describer, found);
    for (const struct found_object *found = describer->first; found; found = found->next)
        describe_object(describer, found);
    tdestroy(describer->by_token, free);
    describer->by_token = NULL;
    if (H5Fclose(describer->file) < 0)
        PRINT(describer, "cannot be closed\n");
}
