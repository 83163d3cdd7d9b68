/* H5S: selection iterators. Each walks its own copy of the selection. */
#include "api/h5s.h"

#include "api/api.h"
#include "api/ids.h"
#include "base/checked.h"
#include "space/sequences.h"

struct iterator {
    struct space *space;
    struct sequence_walk walk;
    size_t element_size;
    bool sorted; /* A list ends where the offsets would fall. */
};

/* The caller's arrays, and how much they may take. */
struct sequence_list {
    hsize_t *offsets;
    size_t *lengths;
    size_t count, capacity;
    size_t elements, element_limit;
};

static status close_iterator(void *object)
{
    struct iterator *iterator = object;
    sequence_walk_end(&iterator->walk);
    space_free(iterator->space);
    free(iterator);
    return OK;
}

static status restart(struct iterator *iterator, const struct space *space)
{
    size_t bytes;
    REQUIRE(checked_mul(&bytes, extent_count(space_extent(space)), iterator->element_size), E_LIMIT,
            "with elements of %zu bytes, offsets in this dataspace pass 64 bits",
            iterator->element_size);
    AUTO_SPACE struct space *copy = NULL;
    struct sequence_walk walk;
    TRY(space_copy(&copy, space));
    TRY(sequence_walk_begin(&walk, copy));
    sequence_walk_end(&iterator->walk);
    space_free(iterator->space);
    iterator->space = TAKE(copy);
    iterator->walk = walk;
    return OK;
}

static status create(struct iterator **out, const struct space *space, size_t element_size,
                     unsigned flags)
{
    unsigned known = H5S_SEL_ITER_GET_SEQ_LIST_SORTED | H5S_SEL_ITER_SHARE_WITH_DATASPACE;
    REQUIRE(element_size > 0, E_ARGUMENT, "the element size is zero");
    REQUIRE((flags & ~known) == 0, E_ARGUMENT, "unknown selection iterator flags %#x", flags);
    AUTO_FREE struct iterator *iterator = calloc(1, sizeof *iterator);
    REQUIRE_MEMORY(iterator);
    iterator->element_size = element_size;
    iterator->sorted = flags & H5S_SEL_ITER_GET_SEQ_LIST_SORTED;
    TRY(restart(iterator, space));
    *out = TAKE(iterator);
    return OK;
}

static void fill_list(struct sequence_list *list, struct iterator *iterator)
{
    size_t size = iterator->element_size;
    for (uint64_t end = 0; list->elements < list->element_limit;) {
        struct sequence next = sequence_peek(&iterator->walk);
        next.length = min_u64(next.length, list->element_limit - list->elements);
        if (next.length == 0)
            return;
        if (list->count == 0 || next.offset != end) {
            bool falls = list->count > 0 && next.offset * size < list->offsets[list->count - 1];
            if (list->count == list->capacity || (falls && iterator->sorted))
                return;
            list->offsets[list->count] = next.offset * size;
            list->lengths[list->count++] = 0;
        }
        list->lengths[list->count - 1] += next.length * size;
        list->elements += next.length;
        end = next.offset + next.length;
        sequence_take(&iterator->walk, next.length);
    }
}

hid_t H5Ssel_iter_create(hid_t spaceid, size_t elmt_size, unsigned flags)
{
    API_SCOPE;
    const struct space *space = id_space(spaceid);
    struct iterator *iterator;
    if (!space || create(&iterator, space, elmt_size, flags) != OK)
        return H5I_INVALID_HID;
    return id_register(H5I_SPACE_SEL_ITER, iterator, close_iterator);
}

herr_t H5Ssel_iter_get_seq_list(hid_t sel_iter_id, size_t maxseq, size_t maxelmts, size_t *nseq,
                                size_t *nelmts, hsize_t *off, size_t *len)
{
    API_SCOPE;
    struct iterator *iterator = id_object(sel_iter_id, H5I_SPACE_SEL_ITER);
    if (!iterator)
        return -1;
    if (!nseq || !nelmts || !off || !len)
        return api_herr(FAIL(E_ARGUMENT, "an output argument is NULL"));
    struct sequence_list list = {off, len, 0, maxseq, 0, maxelmts};
    fill_list(&list, iterator);
    *nseq = list.count;
    *nelmts = list.elements;
    return 0;
}

herr_t H5Ssel_iter_reset(hid_t sel_iter_id, hid_t space_id)
{
    API_SCOPE;
    struct iterator *iterator = id_object(sel_iter_id, H5I_SPACE_SEL_ITER);
    const struct space *space = iterator ? id_space(space_id) : NULL;
    return space ? api_herr(restart(iterator, space)) : -1;
}

herr_t H5Ssel_iter_close(hid_t sel_iter_id)
{
    API_SCOPE;
    return api_herr(id_release(sel_iter_id, H5I_SPACE_SEL_ITER));
}
