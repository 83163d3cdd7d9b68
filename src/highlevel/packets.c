/* H5PT: packet tables, which are one-dimensional datasets that grow, with a place to read from. */
#include <stdatomic.h>

#include "highlevel/table.h"

/* Each ABI has only one of the two calls. */
#pragma weak H5Iregister_type2
#undef H5Iregister_type
__attribute__((weak)) H5_DLL H5I_type_t H5Iregister_type(size_t hash_size, unsigned reserved,
                                                         H5I_free_t release);

struct packets {
    hid_t dataset, type;
    hsize_t next;
};

static _Atomic H5I_type_t packets_kind = H5I_BADID;

static herr_t packets_free(void *object, void **request)
{
    (void)request;
    AUTO_FREE struct packets *packets = object;
    /* Closing a file with H5F_CLOSE_STRONG takes the dataset's identifier with it. */
    bool closed = H5Iis_valid(packets->type) <= 0 || H5Tclose(packets->type) >= 0;
    closed &= H5Iis_valid(packets->dataset) <= 0 || H5Dclose(packets->dataset) >= 0;
    return closed ? 0 : -1;
}

/* The number of the kind does not outlive the library. A failure has nowhere to go. */
static void forget_kind(void *context)
{
    (void)context;
    (void)H5Idestroy_type(atomic_exchange(&packets_kind, H5I_BADID));
}

static H5I_type_t settle_kind(void)
{
    H5I_type_t kind = packets_kind;
    if (kind != H5I_BADID)
        return kind;
    H5I_type_t made = CHECK(H5Iregister_type2 ? H5Iregister_type2(0, packets_free)
                                              : H5Iregister_type(0, 0, packets_free));
    if (!atomic_compare_exchange_strong(&packets_kind, &kind, made))
        return H5Idestroy_type(made) < 0 ? H5I_BADID : kind;
    return H5atclose(forget_kind, NULL) < 0 ? H5I_BADID : made;
}

static bool is_packets(hid_t id)
{
    return packets_kind != H5I_BADID && H5Iget_type(id) == packets_kind && H5Iis_valid(id) > 0;
}

static herr_t find(struct scope *scope, struct packets **out, hid_t id)
{
    DEMAND(is_packets(id), "identifier %lld is not a packet table", (long long)id);
    *out = CHECK_POINTER(H5Iobject_verify(id, packets_kind));
    return 0;
}

/* Asks for the length each time, as another identifier may have changed it. */
static herr_t view(struct scope *scope, struct table_dataset *out, const struct packets *packets)
{
    *out = (struct table_dataset){.name = "of packets", packets->dataset, packets->type};
    out->space = HOLD(H5Dget_space(packets->dataset));
    int rank = CHECK(H5Sget_simple_extent_ndims(out->space));
    DEMAND(rank == 1, "a packet table has one dimension, not %d", rank);
    return H5Sget_simple_extent_dims(out->space, &out->record_count, NULL) < 0 ? -1 : 0;
}

static herr_t find_and_view(struct scope *scope, struct packets **packets,
                            struct table_dataset *table, hid_t id)
{
    CHECK(find(scope, packets, id));
    return view(scope, table, *packets);
}

/* The scope holds both identifiers, and the table takes references of its own. */
static hid_t register_packets(struct scope *scope, hid_t dataset, hid_t type)
{
    struct table_dataset table;
    CHECK(view(scope, &table, &(struct packets){dataset, type, 0}));
    H5I_type_t kind = CHECK(settle_kind());
    struct packets *packets = malloc(sizeof *packets);
    if (!packets)
        return OUT_OF_MEMORY();
    *packets = (struct packets){H5I_INVALID_HID, H5Tcopy(type), 0};
    if (packets->type >= 0 && H5Iinc_ref(dataset) >= 0)
        packets->dataset = dataset;
    hid_t id = packets->dataset < 0 ? H5I_INVALID_HID : H5Iregister(kind, packets);
    return id >= 0 ? id : UNDO(packets_free(packets, NULL));
}

/* With a negative `level`, adds no compression to that of the list. */
static hid_t create(struct scope *scope, hid_t location, const char *name, hid_t type,
                    hsize_t chunk_size, hid_t list, int level)
{
    hid_t space = HOLD(H5Screate_simple(1, &(hsize_t){0}, &(hsize_t){H5S_UNLIMITED}));
    hid_t dcpl = HOLD(list == H5P_DEFAULT ? H5Pcreate(H5P_DATASET_CREATE) : H5Pcopy(list));
    if (chunk_size > 0)
        CHECK(H5Pset_chunk(dcpl, 1, &chunk_size));
    if (level >= 0 && level <= 9)
        CHECK(H5Pset_deflate(dcpl, (unsigned)level));
    hid_t dataset = HOLD(H5Dcreate2(location, name, type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT));
    return register_packets(scope, dataset, type);
}

hid_t H5PTcreate(hid_t location, const char *name, hid_t type, hsize_t chunk_size, hid_t list)
{
    return SCOPED(create(scope, location, name, type, chunk_size, list, -1));
}

hid_t H5PTcreate_fl(hid_t location, const char *name, hid_t type, hsize_t chunk_size, int level)
{
    return SCOPED(create(scope, location, name, type, chunk_size, H5P_DEFAULT, level));
}

static hid_t open_packets(struct scope *scope, hid_t location, const char *name)
{
    hid_t dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    return register_packets(scope, dataset, HOLD(H5Dget_type(dataset)));
}

hid_t H5PTopen(hid_t location, const char *name)
{
    return SCOPED(open_packets(scope, location, name));
}

static herr_t close_packets(struct scope *scope, hid_t id)
{
    struct packets *packets;
    CHECK(find(scope, &packets, id));
    return packets_free(CHECK_POINTER(H5Iremove_verify(id, packets_kind)), NULL);
}

herr_t H5PTclose(hid_t id)
{
    return SCOPED(close_packets(scope, id));
}

static herr_t append(struct scope *scope, hid_t id, size_t count, const void *data)
{
    struct packets *packets;
    struct table_dataset table;
    CHECK(find_and_view(scope, &packets, &table, id));
    return table_insert(scope, &table, table.record_count, count, packets->type, data);
}

herr_t H5PTappend(hid_t id, size_t count, const void *data)
{
    return SCOPED(append(scope, id, count, data));
}

/* With `start` NULL, reads on from the table's own place and advances that. */
static herr_t read_packets(struct scope *scope, hid_t id, const hsize_t *start, size_t count,
                           void *data)
{
    struct packets *packets;
    struct table_dataset table;
    CHECK(find_and_view(scope, &packets, &table, id));
    if (count > 0)
        CHECK(table_read(scope, &table, start ? *start : packets->next, count, table.type, data));
    packets->next += start ? 0 : count;
    return 0;
}

herr_t H5PTget_next(hid_t id, size_t count, void *data)
{
    return SCOPED(read_packets(scope, id, NULL, count, data));
}

herr_t H5PTread_packets(hid_t id, hsize_t start, size_t count, void *data)
{
    return SCOPED(read_packets(scope, id, &start, count, data));
}

static herr_t set_index(struct scope *scope, hid_t id, hsize_t index)
{
    struct packets *packets;
    struct table_dataset table;
    CHECK(find_and_view(scope, &packets, &table, id));
    CHECK(table_check_range(scope, &table, index, 1));
    packets->next = index;
    return 0;
}

herr_t H5PTset_index(hid_t id, hsize_t index)
{
    return SCOPED(set_index(scope, id, index));
}

static herr_t rewind_packets(struct scope *scope, hid_t id)
{
    struct packets *packets;
    CHECK(find(scope, &packets, id));
    packets->next = 0;
    return 0;
}

herr_t H5PTcreate_index(hid_t id)
{
    return SCOPED(rewind_packets(scope, id));
}

/* Either pointer may be NULL. */
static herr_t get_places(struct scope *scope, hid_t id, hsize_t *index, hsize_t *count)
{
    struct packets *packets;
    struct table_dataset table;
    CHECK(find_and_view(scope, &packets, &table, id));
    if (index)
        *index = packets->next;
    if (count)
        *count = table.record_count;
    return 0;
}

herr_t H5PTget_index(hid_t id, hsize_t *index)
{
    return SCOPED(get_places(scope, id, index, NULL));
}

herr_t H5PTget_num_packets(hid_t id, hsize_t *count)
{
    return SCOPED(get_places(scope, id, NULL, count));
}

herr_t H5PTis_valid(hid_t id)
{
    return is_packets(id) ? 0 : -1;
}

/* The identifier still belongs to the table. */
static hid_t lend(struct scope *scope, hid_t id, H5I_type_t kind)
{
    struct packets *packets;
    CHECK(find(scope, &packets, id));
    return kind == H5I_DATASET ? packets->dataset : packets->type;
}

hid_t H5PTget_dataset(hid_t id)
{
    return SCOPED(lend(scope, id, H5I_DATASET));
}

hid_t H5PTget_type(hid_t id)
{
    return SCOPED(lend(scope, id, H5I_DATATYPE));
}

herr_t H5PTis_varlen(hid_t id)
{
    return CHECK(H5Tget_class(CHECK(H5PTget_type(id)))) == H5T_VLEN;
}

static herr_t reclaim(struct scope *scope, hid_t id, hsize_t count, void *data)
{
    struct packets *packets;
    CHECK(find(scope, &packets, id));
    return H5Treclaim(packets->type, HOLD(H5Screate_simple(1, &count, NULL)), H5P_DEFAULT, data);
}

herr_t H5PTfree_vlen_buff(hid_t id, size_t count, void *data)
{
    return SCOPED(reclaim(scope, id, count, data));
}
