/* Random datasets, and their copies in memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random_model.h"

enum { COMPACT_MOST_CELLS = 4000, MOST_CHUNKS = 3000 };
enum { BLOSC_FILTER = 32001, LZ4_FILTER = 32004, ZSTD_FILTER = 32015 };

/*    C type  HDF5 types  exact bits  signed */
#define NUMBER_TYPES(X)                                      \
    X(int8_t, H5T_NATIVE_INT8, H5T_STD_I8BE, 7, true)        \
    X(uint8_t, H5T_NATIVE_UINT8, H5T_STD_U8BE, 8, false)     \
    X(int16_t, H5T_NATIVE_INT16, H5T_STD_I16BE, 15, true)    \
    X(uint16_t, H5T_NATIVE_UINT16, H5T_STD_U16BE, 16, false) \
    X(int32_t, H5T_NATIVE_INT32, H5T_STD_I32BE, 31, true)    \
    X(uint32_t, H5T_NATIVE_UINT32, H5T_STD_U32BE, 32, false) \
    X(int64_t, H5T_NATIVE_INT64, H5T_STD_I64BE, 63, true)    \
    X(float, H5T_NATIVE_FLOAT, H5T_IEEE_F32BE, 24, true)     \
    X(double, H5T_NATIVE_DOUBLE, H5T_IEEE_F64BE, 53, true)

#define AS_ACCESSORS(T, ...)                                            \
    static void store_##T(void *buffer, size_t position, int32_t value) \
    {                                                                   \
        ((T *)buffer)[position] = (T)value;                             \
    }                                                                   \
    static double load_##T(const void *buffer, size_t position)         \
    {                                                                   \
        return (double)((const T *)buffer)[position];                   \
    }
#define AS_ROW(T, native, big_endian, bits, is_signed) \
    {#T, native, big_endian, sizeof(T), bits, is_signed, store_##T, load_##T},

NUMBER_TYPES(AS_ACCESSORS)

struct number_type model_draw_type(const struct model *model)
{
    const struct number_type types[] = {NUMBER_TYPES(AS_ROW)};
    for (;;) {
        struct number_type type = types[draw(sizeof types / sizeof *types)];
        if (type.exact_bits >= model->bits && (type.is_signed || !model->is_signed))
            return type;
    }
}

int32_t model_value(const struct model *model, uint64_t salt, size_t cell)
{
    /* A codec takes another path for data that it cannot shrink, so only some writes are noise. */
    uint64_t bits = salt % 2 ? draw_mix(salt + cell) : (salt >> 1) + cell;
    int32_t magnitude = (int32_t)(bits % (1ULL << model->bits));
    return model->is_signed && bits >> 62 & 1 ? -magnitude : magnitude;
}

size_t cell_count(int axes, const hsize_t shape[])
{
    size_t count = 1;
    for (int axis = 0; axis < axes; axis++)
        count *= shape[axis];
    return count;
}

void cell_coordinates(hsize_t out[], int axes, const hsize_t shape[], size_t cell)
{
    for (int axis = axes - 1; axis >= 0; axis--) {
        out[axis] = cell % shape[axis];
        cell /= shape[axis];
    }
}

size_t cell_at(int axes, const hsize_t shape[], const hsize_t coordinates[])
{
    size_t cell = 0;
    for (int axis = 0; axis < axes; axis++)
        cell = cell * shape[axis] + coordinates[axis];
    return cell;
}

void model_resize(struct model *model, const hsize_t shape[])
{
    size_t count = cell_count(model->axes, shape);
    int32_t *values = job_allocate(count, sizeof *values);
    for (size_t cell = 0; cell < count; cell++) {
        hsize_t at[MOST_AXES];
        cell_coordinates(at, model->axes, shape, cell);
        bool kept = model->values;
        for (int axis = 0; axis < model->axes; axis++)
            kept &= at[axis] < model->shape[axis];
        values[cell] = kept ? model->values[cell_at(model->axes, model->shape, at)] : model->fill;
    }
    free(model->values);
    model->values = values;
    memcpy(model->shape, shape, sizeof model->shape);
}

static void add_filter(hid_t creation, H5Z_filter_t id, size_t count, const unsigned values[])
{
    history(" filter %d", id);
    for (size_t i = 0; i < count; i++)
        history("%c%u", i ? ',' : ':', values[i]);
    MUST(H5Pset_filter(creation, id, id == H5Z_FILTER_FLETCHER32 ? 0 : H5Z_FLAG_OPTIONAL, count,
                       values));
}

static void draw_codec(hid_t creation)
{
    unsigned level = (unsigned)draw(10), shuffling = (unsigned)draw(3);
    const unsigned blosc_codecs[] = {0, 1, 2, 4, 5}; /* All but Snappy, which builds may lack. */
    const unsigned blosc[] = {0, 0, 0, 0, level, shuffling, blosc_codecs[draw(5)]};
    const unsigned lz4_block_bytes = 64U << level;
    bool with_values = !one_in(3);
    switch (draw(6)) {
    case 0:
        add_filter(creation, BLOSC_FILTER, with_values ? sizeof blosc / sizeof *blosc : 0, blosc);
        break;
    case 1:
        add_filter(creation, LZ4_FILTER, with_values, &lz4_block_bytes);
        break;
    case 2:
        add_filter(creation, ZSTD_FILTER, with_values, &level);
        break;
    case 3:
        break;
    default:
        add_filter(creation, H5Z_FILTER_DEFLATE, 1, &level);
    }
}

static void draw_filters(hid_t creation)
{
    if (one_in(2))
        add_filter(creation, H5Z_FILTER_SHUFFLE, 0, NULL);
    draw_codec(creation);
    if (one_in(4))
        add_filter(creation, H5Z_FILTER_FLETCHER32, 0, NULL);
}

static void draw_chunks(struct model *model, hid_t creation, hsize_t shape[], hsize_t limit[])
{
    hsize_t chunk[MOST_AXES], across[MOST_AXES];
    do {
        for (int axis = 0; axis < model->axes; axis++) {
            hsize_t length = model->largest[axis];
            chunk[axis] = one_in(5) ? length : draw_between(1, 1 + (length - 1) / (1 + draw(6)));
            across[axis] = (length + chunk[axis] - 1) / chunk[axis];
        }
    } while (cell_count(model->axes, across) > MOST_CHUNKS);
    MUST(H5Pset_chunk(creation, model->axes, chunk));
    history_vector("chunks", model->axes, chunk);

    model->resizable = !one_in(3);
    for (int axis = 0; model->resizable && axis < model->axes; axis++) {
        shape[axis] = one_in(2) ? shape[axis] : draw(shape[axis] + 1);
        limit[axis] = one_in(2) ? limit[axis] : H5S_UNLIMITED;
    }
    if (!one_in(4))
        draw_filters(creation);
}

static void draw_largest_shape(struct model *model)
{
    static const hsize_t usual[] = {3000, 90, 24, 11}, large[] = {400000, 700, 90, 28};
    size_t row = draw(MOST_AXES);
    model->axes = (int)row + 1;
    bool is_large = one_in(12), is_tiny = one_in(8);
    for (int axis = 0; axis < model->axes; axis++) {
        hsize_t most = (is_large ? large : usual)[row];
        model->largest[axis] =
            draw_between(is_large ? most / 2 : 1, is_tiny && !is_large ? 4 : most);
    }
}

static void draw_storage(struct model *model, hid_t creation, hsize_t shape[], hsize_t limit[])
{
    if (!one_in(4)) {
        draw_chunks(model, creation, shape, limit);
    } else if (one_in(2) && cell_count(model->axes, shape) <= COMPACT_MOST_CELLS) {
        MUST(H5Pset_layout(creation, H5D_COMPACT));
        history(" compact");
    }
    if (one_in(6)) {
        MUST(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
        history(" allocated early");
    }
    if (one_in(2)) {
        model->fill = model_value(model, draw(UINT64_MAX), 0);
        MUST(H5Pset_fill_value(creation, H5T_NATIVE_INT32, &model->fill));
        history(" fill %d", model->fill);
    }
}

void model_create(struct model *out, int number, hid_t file)
{
    static const int widths[] = {7, 15, 24, 24, 30};
    *out = (struct model){.dataset = H5I_INVALID_HID};
    out->bits = widths[draw(sizeof widths / sizeof *widths)];
    out->is_signed = one_in(2);
    MUST(snprintf(out->name, sizeof out->name, "d%d", number));
    struct number_type type = model_draw_type(out);
    bool big_endian = one_in(4);
    history("create %s %s%s", out->name, type.name, big_endian ? " big-endian" : "");

    hsize_t shape[MOST_AXES], limit[MOST_AXES];
    draw_largest_shape(out);
    memcpy(shape, out->largest, sizeof shape);
    memcpy(limit, out->largest, sizeof limit);
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    draw_storage(out, creation, shape, limit);
    history_vector("shape", out->axes, shape);
    history_vector("limit", out->axes, limit);
    history("\n");
    model_resize(out, shape);

    hid_t space = MUST(H5Screate_simple(out->axes, shape, limit));
    if (file != H5I_INVALID_HID)
        out->dataset = MUST(H5Dcreate2(file, out->name, big_endian ? type.big_endian : type.native,
                                       space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Sclose(space));
    MUST(H5Pclose(creation));
}
