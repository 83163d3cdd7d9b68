/* H5D and H5T: the selected elements of a buffer in memory. */
#include "api/api.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/plist.h"
#include "base/checked.h"
#include "space/select.h"
#include "transfer/pieces.h"
#include "transfer/spans.h"

/* A walk over the selected elements of a buffer. It has its own copy of the selection, since
 * callbacks run meanwhile. */
struct rows {
    struct space *space;
    struct run_reader reader;
    uint8_t *buffer;
    size_t element_size;
    uint64_t left;
};

/* Elements that lie together. */
struct row {
    uint8_t *start;
    uint64_t first, count;
};

static void rows_end(struct rows *rows)
{
    run_reader_end(&rows->reader);
    space_free(rows->space);
}

#define AUTO_ROWS CLEANUP(rows_end)

/* *rows starts as zeros. */
static status rows_begin(struct rows *rows, const void *buffer, hid_t type_id, hid_t space_id)
{
    const struct type *type = id_type(type_id);
    const struct space *space = type ? id_space(space_id) : NULL;
    if (!space)
        return E_IDENTIFIER;
    REQUIRE(buffer, E_ARGUMENT, "the buffer is NULL");
    TRY(space_check_set(space));
    rows->buffer = (uint8_t *)buffer;
    rows->element_size = type_size(type);
    rows->left = space_selected(space);
    if (rows->left == 0)
        return OK;
    TRY(space_check_within(space, space_extent(space)));
    TRY(space_copy(&rows->space, space));
    struct selection selection = {rows->space, space_extent(rows->space)};
    return run_reader_begin(&rows->reader, selection, rows->left);
}

/* The next row, of at most `limit` elements. Some must be left. */
static struct row rows_next(struct rows *rows, uint64_t limit)
{
    const struct run *run = run_reader_peek(&rows->reader);
    uint64_t first = run->offset + rows->reader.used;
    uint64_t count = min_u64(run->length - rows->reader.used, limit);
    run_reader_skip(&rows->reader, count, 1);
    rows->left -= count;
    return (struct row){rows->buffer + first * rows->element_size, first, count};
}

static status reclaim(hid_t type_id, hid_t space_id, hid_t dxpl_id, void *buffer)
{
    AUTO_ROWS struct rows rows = {0};
    TRY(rows_begin(&rows, buffer, type_id, space_id));
    const struct dxpl *dxpl = plist_dxpl(dxpl_id);
    if (!dxpl)
        return E_IDENTIFIER;
    const struct type *type = id_type(type_id);
    while (rows.left > 0) {
        struct row row = rows_next(&rows, rows.left);
        type_reclaim(type, row.start, row.count, &dxpl->convert);
    }
    return error_latest()->code; /* The last reference to a file closes it, which may fail. */
}

herr_t H5Treclaim(hid_t type, hid_t space, hid_t dxpl, void *buffer)
{
    API_SCOPE;
    return api_herr(reclaim(type, space, dxpl, buffer));
}

herr_t H5Dvlen_reclaim(hid_t type, hid_t space, hid_t dxpl, void *buffer)
{
    API_SCOPE;
    return api_herr(reclaim(type, space, dxpl, buffer));
}

static void coordinates_of(hsize_t point[], const struct extent *extent, uint64_t element)
{
    for (unsigned d = extent->rank; d-- > 0;) {
        point[d] = element % extent->dims[d];
        element /= extent->dims[d];
    }
}

static void advance_point(hsize_t point[], const struct extent *extent)
{
    for (unsigned d = extent->rank; d-- > 0 && ++point[d] == extent->dims[d];)
        point[d] = 0;
}

herr_t H5Diterate(void *buffer, hid_t type, hid_t space, H5D_operator_t visit, void *context)
{
    API_SCOPE;
    if (!visit)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    AUTO_ROWS struct rows rows = {0};
    if (rows_begin(&rows, buffer, type, space) != OK)
        return -1;
    hsize_t point[MAX_RANK] = {0};
    herr_t answer = 0;
    while (rows.left > 0 && answer == 0) {
        const struct extent *extent = space_extent(rows.space);
        struct row row = rows_next(&rows, rows.left);
        coordinates_of(point, extent, row.first);
        for (uint64_t i = 0; i < row.count && answer == 0; i++) {
            answer = visit(row.start + i * rows.element_size, type, extent->rank, point, context);
            advance_point(point, extent);
        }
    }
    if (answer < 0)
        error_record(E_CALLBACK, "the callback failed");
    return answer;
}

/* Each element gets variable-length data of its own. */
static status fill_each(struct rows *rows, const struct conversion *conversion, const void *value)
{
    while (rows->left > 0) {
        struct row one = rows_next(rows, 1);
        memset(one.start, 0, rows->element_size);
        TRY(conversion_run(conversion, one.start, value, 1, &(struct convert_context){0}));
    }
    return OK;
}

static status fill(const void *value, hid_t value_type_id, void *buffer, hid_t type_id, hid_t space)
{
    AUTO_ROWS struct rows rows = {0};
    TRY(rows_begin(&rows, buffer, type_id, space));
    struct type *type = id_type(type_id);
    struct type *value_type = id_type(value_type_id);
    if (!value_type)
        return E_IDENTIFIER;
    AUTO_CONVERSION struct conversion *conversion = NULL;
    if (value)
        TRY(conversion_plan(&conversion, type, value_type));
    if (conversion && type_uses_heap(type))
        return fill_each(&rows, conversion, value);

    AUTO_FREE void *element = calloc(1, rows.element_size);
    REQUIRE_MEMORY(element);
    if (conversion)
        TRY(conversion_run(conversion, element, value, 1, &(struct convert_context){0}));
    else if (value)
        memcpy(element, value, rows.element_size);
    while (rows.left > 0) {
        struct row row = rows_next(&rows, rows.left);
        repeat_value(row.start, row.count * rows.element_size,
                     (struct bytes){element, rows.element_size});
    }
    return OK;
}

herr_t H5Dfill(const void *value, hid_t value_type, void *buffer, hid_t type, hid_t space)
{
    API_SCOPE;
    return api_herr(fill(value, value_type, buffer, type, space));
}

/* Moves the next `count` elements to or from packed ones. */
static void move_rows(struct rows *rows, uint8_t *packed, uint64_t count, bool gathering)
{
    while (count > 0) {
        struct row row = rows_next(rows, count);
        size_t size = row.count * rows->element_size;
        memmove(gathering ? packed : row.start, gathering ? row.start : packed, size);
        packed += size;
        count -= row.count;
    }
}

static status gather(struct rows *rows, void *packed, size_t size, H5D_gather_func_t consume,
                     void *context)
{
    size_t room = size / rows->element_size;
    REQUIRE(packed, E_ARGUMENT, "the destination buffer is NULL");
    REQUIRE(room > 0, E_ARGUMENT, "the destination buffer cannot hold one element");
    REQUIRE(consume || rows->left <= room, E_ARGUMENT,
            "the destination buffer is too small for the selection, and there is no callback");
    while (rows->left > 0) {
        size_t count = min_u64(room, rows->left);
        move_rows(rows, packed, count, true);
        REQUIRE(!consume || consume(packed, count * rows->element_size, context) >= 0, E_CALLBACK,
                "the callback failed");
    }
    return OK;
}

herr_t H5Dgather(hid_t space, const void *buffer, hid_t type, size_t size, void *packed,
                 H5D_gather_func_t consume, void *context)
{
    API_SCOPE;
    AUTO_ROWS struct rows rows = {0};
    if (rows_begin(&rows, buffer, type, space) != OK)
        return -1;
    return api_herr(gather(&rows, packed, size, consume, context));
}

static status scatter(struct rows *rows, H5D_scatter_func_t supply, void *context)
{
    REQUIRE(supply, E_ARGUMENT, "the callback is NULL");
    while (rows->left > 0) {
        const void *packed = NULL;
        size_t size = 0;
        REQUIRE(supply(&packed, &size, context) >= 0, E_CALLBACK, "the callback failed");
        REQUIRE(packed && size > 0, E_ARGUMENT, "the callback gave no data");
        REQUIRE(size % rows->element_size == 0, E_ARGUMENT,
                "the callback gave %zu bytes, which is not a whole number of elements", size);
        REQUIRE(size / rows->element_size <= rows->left, E_ARGUMENT,
                "the callback gave more elements than are selected");
        move_rows(rows, (uint8_t *)packed, size / rows->element_size, false);
    }
    return OK;
}

herr_t H5Dscatter(H5D_scatter_func_t supply, void *context, hid_t type, hid_t space, void *buffer)
{
    API_SCOPE;
    AUTO_ROWS struct rows rows = {0};
    if (rows_begin(&rows, buffer, type, space) != OK)
        return -1;
    return api_herr(scatter(&rows, supply, context));
}
