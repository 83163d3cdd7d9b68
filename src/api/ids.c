#include "api/ids.h"

#include "api/observe.h"
#include "base/checked.h"
#include "base/slab.h"
#include "base/table.h"

enum { KIND_SHIFT = 56, PREDEFINED_LIMIT = 4096, RECENT = 256 };

struct future {
    H5I_future_realize_func_t realize;
    H5I_future_discard_func_t discard;
};

/* A record is in the table while its identifier is live, and in its kind's list until it starts to
 * close. */
struct record {
    hid_t id;
    void *object;
    status (*close)(void *object);
    struct future *future; /* NULL once the object is real. */
    struct record *older, *newer;
    size_t holds;
    int references;
    bool closing;
};

struct kind {
    struct record *oldest, *newest;
    size_t count;
};

static struct table records;
static struct record *recent[RECENT]; /* Those last made or found, by their low bits. */
static struct kind kinds[ID_KIND_LIMIT];

/* At one identifier a nanosecond, 56 bits of serial numbers last two years. */
static hid_t next_serial = PREDEFINED_LIMIT;
static hid_t next_predefined = -1; /* Negative except during start-up. */

static H5I_type_t kind_of(hid_t id)
{
    return (H5I_type_t)(id >> KIND_SHIFT);
}

static bool is_predefined(hid_t id)
{
    return (id & (((hid_t)1 << KIND_SHIFT) - 1)) < PREDEFINED_LIMIT;
}

static struct record **recent_slot(hid_t id)
{
    return &recent[(uint64_t)id % RECENT];
}

__attribute__((noinline)) static struct record *search(hid_t id)
{
    return *recent_slot(id) = table_find(&records, hash_u64((uint64_t)id), NULL, NULL);
}

static inline struct record *find(hid_t id)
{
    struct record *guess = *recent_slot(id);
    return guess && guess->id == id ? guess : search(id);
}

static const char *kind_name(H5I_type_t kind)
{
    static const char *const names[H5I_NTYPES] = {
        [H5I_FILE] = "a file",
        [H5I_GROUP] = "a group",
        [H5I_DATATYPE] = "a datatype",
        [H5I_DATASPACE] = "a dataspace",
        [H5I_DATASET] = "a dataset",
        [H5I_MAP] = "a map",
        [H5I_ATTR] = "an attribute",
        [H5I_VFL] = "a file driver",
        [H5I_VOL] = "a VOL connector",
        [H5I_GENPROP_CLS] = "a property list class",
        [H5I_GENPROP_LST] = "a property list",
        [H5I_ERROR_CLASS] = "an error class",
        [H5I_ERROR_MSG] = "an error message",
        [H5I_ERROR_STACK] = "an error stack",
        [H5I_SPACE_SEL_ITER] = "a selection iterator",
        [H5I_EVENTSET] = "an event set",
    };
    return kind >= H5I_FILE && kind < H5I_NTYPES ? names[kind] : "an object of a user-defined kind";
}

static bool looks_closed(hid_t id)
{
    return kind_of(id) >= H5I_FILE && (id ^ (hid_t)kind_of(id) << KIND_SHIFT) < next_serial;
}

__attribute__((cold)) static status refuse_dead(hid_t id)
{
    if (looks_closed(id))
        return FAIL(E_IDENTIFIER, "identifier %" PRId64 " (%s) has been closed", id,
                    kind_name(kind_of(id)));
    return FAIL(E_IDENTIFIER, "%" PRId64 " is not a valid identifier", id);
}

__attribute__((cold)) static status refuse_kind(hid_t id, H5I_type_t wanted)
{
    if (find(id))
        return FAIL(E_IDENTIFIER, "not %s: identifier %" PRId64 " is %s", kind_name(wanted), id,
                    kind_name(kind_of(id)));
    status code = refuse_dead(id);
    error_prefix("not %s", kind_name(wanted));
    return code;
}

static status add_record(hid_t *out, H5I_type_t kind, void *object, status (*close)(void *object))
{
    bool predefined = next_predefined >= 0;
    REQUIRE(next_predefined < PREDEFINED_LIMIT, E_LIMIT, "too many predefined identifiers");
    AUTO_SLAB struct record *record = slab_alloc(sizeof *record);
    REQUIRE_MEMORY(record);
    struct kind *list = &kinds[kind];
    *record = (struct record){
        .id = (hid_t)kind << KIND_SHIFT | (predefined ? next_predefined++ : next_serial++),
        .object = object,
        .close = close,
        .older = list->newest,
        .holds = predefined,
        .references = !predefined,
    };
    TRY(table_add(&records, hash_u64((uint64_t)record->id), record));
    *(list->newest ? &list->newest->newer : &list->oldest) = record;
    *out = record->id;
    list->newest = *recent_slot(*out) = TAKE(record);
    list->count++;
    return OK;
}

__attribute__((cold, noinline)) static hid_t abandon(void *object, status (*close)(void *object))
{
    struct failure first = *error_latest();
    if (close)
        error_keep(&first, close(object));
    error_restore(&first);
    return H5I_INVALID_HID;
}

hid_t id_register(H5I_type_t kind, void *object, status (*close)(void *object))
{
    hid_t id;
    return add_record(&id, kind, object, close) == OK ? id : abandon(object, close);
}

status id_predefine(hid_t *global, H5I_type_t kind, void *object)
{
    return add_record(global, kind, object, NULL);
}

static status discard_placeholder(struct record *record)
{
    AUTO_FREE struct future *future = TAKE(record->future);
    REQUIRE(future->discard(record->object) >= 0, E_CALLBACK,
            "the discard callback of a future identifier failed");
    return OK;
}

static status destroy(struct record *record)
{
    struct kind *list = &kinds[kind_of(record->id)];
    *(record->older ? &record->older->newer : &list->oldest) = record->newer;
    *(record->newer ? &record->newer->older : &list->newest) = record->older;
    list->count--;
    record->closing = true;
    status result = record->future  ? discard_placeholder(record)
                    : record->close ? record->close(record->object)
                                    : OK;
    table_remove(&records, hash_u64((uint64_t)record->id), record);
    *recent_slot(record->id) = NULL;
    slab_free(record);
    return result;
}

/* Takes over the object of the identifier that the callback gives, which then goes. */
__attribute__((cold)) static status realize(struct record *record)
{
    hid_t id = record->id, actual_id = H5I_INVALID_HID;
    REQUIRE(record->future->realize(record->object, &actual_id) >= 0, E_CALLBACK,
            "the realize callback of a future identifier failed");
    REQUIRE(find(id) && record->future, E_CALLBACK,
            "a future identifier was used by its own realize callback");
    struct record *actual = find(actual_id);
    REQUIRE(actual && kind_of(actual_id) == kind_of(id) && !is_predefined(actual_id) &&
                !actual->future && !actual->closing,
            E_CALLBACK, "the realize callback of a future identifier did not give %s",
            kind_name(kind_of(id)));
    void *placeholder = record->object;
    record->object = actual->object;
    record->close = actual->close;
    actual->object = placeholder;
    actual->future = TAKE(record->future);
    return destroy(actual);
}

hid_t id_register_future(H5I_type_t kind, void *placeholder, H5I_future_realize_func_t realize,
                         H5I_future_discard_func_t discard)
{
    AUTO_FREE struct future *future = malloc(sizeof *future);
    hid_t id = H5I_INVALID_HID;
    if (!future) {
        error_record(E_MEMORY, "out of memory");
    } else if (add_record(&id, kind, placeholder, NULL) == OK) {
        *future = (struct future){realize, discard};
        kinds[kind].newest->future = TAKE(future);
    }
    return id;
}

bool id_is_future(hid_t id)
{
    const struct record *record = find(id);
    return record && record->future;
}

void *id_object(hid_t id, H5I_type_t kind)
{
    PROFILE(observe_identifier(id));
    struct record *record = find(id);
    if (!record || kind_of(id) != kind) {
        refuse_kind(id, kind);
        return NULL;
    }
    if (record->future) /* The callbacks may close the identifier, so look again. */
        return realize(record) == OK ? id_object(id, kind) : NULL;
    return record->object;
}

H5I_type_t id_kind(hid_t id)
{
    return find(id) ? kind_of(id) : H5I_BADID;
}

status id_check_live(hid_t id)
{
    return find(id) ? OK : refuse_dead(id);
}

static struct record *find_open(hid_t id)
{
    struct record *record = find(id);
    return record && !record->closing ? record : NULL;
}

int id_references(hid_t id)
{
    const struct record *record = find_open(id);
    return record ? record->references : 0;
}

status id_retain(hid_t id)
{
    struct record *record = find_open(id);
    if (!record)
        return refuse_dead(id);
    REQUIRE(record->references < INT_MAX, E_LIMIT, "an identifier may have at most %d references",
            INT_MAX);
    record->references++;
    return OK;
}

static status destroy_if_unused(struct record *record)
{
    return record->references == 0 && record->holds == 0 ? destroy(record) : OK;
}

status id_release(hid_t id, H5I_type_t kind)
{
    PROFILE(observe_identifier(id));
    struct record *record = find(id);
    if (!record || kind_of(id) != kind)
        return refuse_kind(id, kind);
    if (record->closing || record->references == 0)
        return is_predefined(id) ? OK : refuse_dead(id);
    record->references--;
    return destroy_if_unused(record);
}

status id_destroy(hid_t id)
{
    struct record *record = find_open(id);
    return record ? destroy(record) : refuse_dead(id);
}

hid_t id_abandon(hid_t id)
{
    struct failure first = *error_latest();
    error_keep(&first, id_destroy(id));
    error_restore(&first);
    return H5I_INVALID_HID;
}

void id_hold(hid_t id)
{
    struct record *record = is_predefined(id) ? NULL : find_open(id);
    if (record)
        record->holds++;
}

status id_unhold(hid_t id)
{
    struct record *record = is_predefined(id) ? NULL : find_open(id);
    if (!record)
        return OK;
    record->holds--;
    return destroy_if_unused(record);
}

size_t ids_count(H5I_type_t kind)
{
    return kinds[kind].count;
}

status ids_of_kind(id_list *out, H5I_type_t kind)
{
    TRY(VECTOR_RESERVE(out, out->count + kinds[kind].count));
    for (const struct record *record = kinds[kind].oldest; record; record = record->newer)
        out->items[out->count++] = record->id;
    return OK;
}

void ids_skip_serials(unsigned count)
{
    if (next_serial < count)
        next_serial = count;
}

void ids_begin_predefined(void)
{
    next_predefined = 0;
}

void ids_end_predefined(void)
{
    next_predefined = -1;
}

static void destroy_kind(struct failure *first, int kind)
{
    while (kinds[kind].newest)
        error_keep(first, destroy(kinds[kind].newest));
}

status ids_stop(void)
{
    static const H5I_type_t order[] = {
        H5I_EVENTSET, H5I_ATTR,           H5I_MAP,         H5I_DATASET,
        H5I_GROUP,    H5I_FILE,           H5I_GENPROP_LST, H5I_GENPROP_CLS,
        H5I_DATATYPE, H5I_SPACE_SEL_ITER, H5I_DATASPACE,   H5I_VFL,
        H5I_VOL,      H5I_ERROR_STACK,    H5I_ERROR_MSG,   H5I_ERROR_CLASS,
    };
    _Static_assert(COUNT_OF(order) == H5I_NTYPES - H5I_FILE, "every kind is listed");
    struct failure first = {OK};
    for (int kind = H5I_NTYPES; kind < ID_KIND_LIMIT; kind++)
        destroy_kind(&first, kind);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        destroy_kind(&first, order[i]);
    if (records.count == 0) /* Not so if the program exits from a close callback. */
        table_free(&records);
    return error_restore(&first);
}
