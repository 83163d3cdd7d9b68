/* One process mixes tiny and large transfers, resizes, direct chunk calls, copies, deletions,
 * flushes and reopenings, and compares what it reads with a model. The models are left in a file
 * for check.c. MIXED_CASES=N runs that many cases, from MIXED_FIRST. */
#include <stdint.h>
#include <string.h>
#include <zlib.h>

#include "model.h"

enum { CASES = 80, STEPS = 300, SLOTS = 3, CHUNK_MAX = 12 };

struct slot {
    struct model model;
    hid_t id;
    hsize_t chunk[2]; /* Zeros without chunks. */
    bool filtered, raw_edges, external;
};

static struct slot slots[SLOTS];
static hid_t file;
static char path[NAME_SIZE];
static uint64_t state;
static int names;

static unsigned draw(hsize_t bound)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((state >> 33) % bound);
}

static void name_slot(struct slot *slot)
{
    memcpy(slot->model.file, path, NAME_SIZE);
    (void)snprintf(slot->model.name, NAME_SIZE, "d%d", names++);
}

static void clear_outside(struct model *model, const hsize_t dims[2])
{
    for (hsize_t i = 0; i < SIDE_MAX; i++)
        for (hsize_t j = 0; j < SIDE_MAX; j++)
            if (i >= dims[0] || j >= dims[1])
                model->values[i][j] = model->fill;
}

static void draw_layout(hid_t list, struct slot *slot)
{
    unsigned kind = draw(8);
    if (kind == 0 && !slot->model.text) {
        char name[3 * NAME_SIZE];
        (void)snprintf(name, sizeof name, "%s.%s.raw", path, slot->model.name);
        MUST(H5Pset_external(list, name, 1000, 50));
        MUST(H5Pset_external(list, name, 2000, H5F_UNLIMITED));
        slot->external = true;
    } else if (kind == 1) {
        MUST(H5Pset_layout(list, H5D_COMPACT));
    } else if (kind > 2) {
        for (int d = 0; d < 2; d++)
            slot->chunk[d] = 2 + draw(CHUNK_MAX - 1);
        MUST(H5Pset_chunk(list, 2, slot->chunk));
        slot->filtered = draw(2);
        slot->raw_edges = slot->filtered && draw(2);
        if (slot->filtered)
            MUST(H5Pset_deflate(list, 1));
        if (slot->raw_edges)
            MUST(H5Pset_chunk_opts(list, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
        if (draw(4) == 0)
            MUST(H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY));
    }
}

static hsize_t draw_side(const struct model *model)
{
    return 1 + draw(model->text ? SIDE_MAX / 4 : SIDE_MAX);
}

static void create(struct slot *slot)
{
    *slot = (struct slot){.model.text = draw(3) == 0};
    struct model *model = &slot->model;
    name_slot(slot);
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t type = model->text ? text_type() : H5T_NATIVE_INT;
    draw_layout(list, slot);
    model->fill = !slot->external && draw(2) ? FILL : 0;
    char fill[TEXT_SIZE], *text = fill;
    spell(fill, FILL);
    if (model->fill)
        MUST(H5Pset_fill_value(list, type, model->text ? (void *)&text : &model->fill));
    clear_outside(model, model->dims);
    hsize_t limits[2];
    for (int d = 0; d < 2; d++) {
        model->dims[d] = draw_side(model);
        limits[d] = !slot->chunk[0] ? model->dims[d] : draw(2) ? H5S_UNLIMITED : SIDE_MAX;
    }
    hid_t space = MUST(H5Screate_simple(2, model->dims, limits));
    slot->id = MUST(H5Dcreate2(file, model->name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Sclose(space));
    MUST(H5Pclose(list));
    if (slot->external) /* Its file must exist to be read. */
        write_box(slot->id, model, (struct box){.count = {1, 1}});
}

static void discard(const struct slot *slot)
{
    MUST(H5Dclose(slot->id));
    MUST(H5Ldelete(file, slot->model.name, H5P_DEFAULT));
}

static void transfer_box(struct slot *slot, struct box box, bool writing)
{
    if (!writing) {
        compare_box(slot->id, &slot->model, box);
        return;
    }
    for (hsize_t i = 0; i < box.count[0]; i++)
        for (hsize_t j = 0; j < box.count[1]; j++)
            slot->model.values[box.start[0] + i][box.start[1] + j] = (int)draw(1000);
    write_box(slot->id, &slot->model, box);
}

static void transfer_large(struct slot *slot)
{
    struct box box;
    bool whole = draw(3) == 0;
    for (int d = 0; d < 2; d++) {
        box.start[d] = whole ? 0 : draw(slot->model.dims[d]);
        box.count[d] = whole ? slot->model.dims[d] : 1 + draw(slot->model.dims[d] - box.start[d]);
    }
    transfer_box(slot, box, draw(2));
}

/* Neighbouring elements, so that writes wait and reads run ahead. */
static void transfer_tiny(struct slot *slot)
{
    const hsize_t *dims = slot->model.dims;
    unsigned writes = draw(3);
    for (hsize_t at = draw(dims[0] * dims[1]), left = draw(24); left > 0; left--, at += draw(3))
        transfer_box(slot, (struct box){{at / dims[1] % dims[0], at % dims[1]}, {1, 1}},
                     draw(2) < writes);
}

static void resize(struct slot *slot)
{
    slot->model.dims[draw(2)] = draw_side(&slot->model);
    clear_outside(&slot->model, slot->model.dims);
    MUST(H5Dset_extent(slot->id, slot->model.dims));
}

static bool is_encoded(const struct slot *slot, const hsize_t origin[2])
{
    bool edge = origin[0] + slot->chunk[0] > slot->model.dims[0] ||
                origin[1] + slot->chunk[1] > slot->model.dims[1];
    return slot->filtered && !(slot->raw_edges && edge);
}

/* Its element in the model, or NULL if it lies outside the extent. */
static int *chunk_element(struct slot *slot, const hsize_t origin[2], size_t i)
{
    hsize_t row = origin[0] + i / slot->chunk[1], column = origin[1] + i % slot->chunk[1];
    bool inside = row < slot->model.dims[0] && column < slot->model.dims[1];
    return inside ? &slot->model.values[row][column] : NULL;
}

static void write_chunk(struct slot *slot, const hsize_t origin[2])
{
    int values[CHUNK_MAX * CHUNK_MAX];
    uint8_t stored[2 * sizeof values];
    size_t count = slot->chunk[0] * slot->chunk[1];
    for (size_t i = 0; i < count; i++) {
        int *element = chunk_element(slot, origin, i);
        values[i] = element ? (*element = (int)draw(1000)) : slot->model.fill;
    }
    uLongf size = sizeof stored;
    bool encoded = is_encoded(slot, origin), skips = encoded && draw(4) == 0;
    if (encoded && !skips)
        DEMAND(compress(stored, &size, (const Bytef *)values, count * sizeof *values) == Z_OK);
    else
        memcpy(stored, values, size = count * sizeof *values);
    MUST(H5Dwrite_chunk(slot->id, H5P_DEFAULT, skips, origin, size, stored));
}

static void read_chunk(struct slot *slot, const hsize_t origin[2], hsize_t listed_size)
{
    int values[CHUNK_MAX * CHUNK_MAX] = {0};
    uint8_t stored[2 * sizeof values];
    size_t count = slot->chunk[0] * slot->chunk[1], size = sizeof stored;
    uint32_t mask;
    MUST(H5Dread_chunk2(slot->id, H5P_DEFAULT, origin, &mask, stored, &size));
    DEMAND(size == listed_size);
    uLongf decoded = sizeof values;
    if (is_encoded(slot, origin) && !(mask & 1))
        DEMAND(uncompress((Bytef *)values, &decoded, stored, size) == Z_OK);
    else if ((decoded = size) <= sizeof values)
        memcpy(values, stored, size);
    DEMAND(decoded == count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const int *element = chunk_element(slot, origin, i);
        bool reachable =
            origin[0] + i / slot->chunk[1] < SIDE_MAX && origin[1] + i % slot->chunk[1] < SIDE_MAX;
        DEMAND(!reachable || values[i] == (element ? *element : slot->model.fill));
    }
}

static void use_chunk(struct slot *slot)
{
    hsize_t origin[2], count, size = 0;
    for (int d = 0; d < 2; d++)
        origin[d] = draw(slot->model.dims[d]) / slot->chunk[d] * slot->chunk[d];
    unsigned way = draw(3);
    if (way == 0) {
        write_chunk(slot, origin);
    } else if (way == 1) {
        MUST(H5Dget_chunk_info_by_coord(slot->id, origin, NULL, NULL, &size));
    } else {
        MUST(H5Dget_num_chunks(slot->id, H5S_ALL, &count));
        MUST(H5Dget_chunk_info(slot->id, H5S_ALL, draw(count + !count), origin, NULL, NULL, &size));
    }
    if (size > 0)
        read_chunk(slot, origin, size);
}

static void copy(const struct slot *from, struct slot *to)
{
    if (from == to || from->external)
        return;
    discard(to);
    *to = *from;
    name_slot(to);
    MUST(H5Ocopy(file, from->model.name, file, to->model.name, H5P_DEFAULT, H5P_DEFAULT));
    to->id = MUST(H5Dopen2(file, to->model.name, H5P_DEFAULT));
}

static void close_all(void)
{
    for (const struct slot *slot = slots; slot < slots + SLOTS; slot++)
        MUST(H5Dclose(slot->id));
    MUST(H5Fclose(file));
}

static void reopen(void)
{
    close_all();
    file = MUST(H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT));
    for (struct slot *slot = slots; slot < slots + SLOTS; slot++)
        slot->id = MUST(H5Dopen2(file, slot->model.name, H5P_DEFAULT));
}

static void step(struct slot *slot, unsigned deed)
{
    if (deed < 30) {
        transfer_tiny(slot);
    } else if (deed < 55) {
        transfer_large(slot);
    } else if (deed < 75) {
        if (slot->chunk[0] && !slot->model.text)
            use_chunk(slot);
    } else if (deed < 87) {
        if (slot->chunk[0])
            resize(slot);
    } else if (deed < 91) {
        copy(slot, &slots[draw(SLOTS)]);
    } else if (deed < 94) {
        discard(slot);
        create(slot);
    } else if (deed < 98) {
        MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    } else {
        reopen();
    }
}

static void run_case(unsigned long number, FILE *models)
{
    state = number * 0x9E3779B97F4A7C15U;
    names = 0;
    (void)snprintf(path, sizeof path, "%lu.h5", number);
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_libver_bounds(access, draw(2) ? H5F_LIBVER_V110 : H5F_LIBVER_EARLIEST,
                              H5F_LIBVER_V110));
    file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    MUST(H5Pclose(access));
    for (struct slot *slot = slots; slot < slots + SLOTS; slot++)
        create(slot);
    for (int i = 0; i < STEPS; i++) {
        unsigned deed = draw(100);
        (void)snprintf(context, sizeof context, "case %lu, step %d, deed %u", number, i, deed);
        step(&slots[draw(SLOTS)], deed);
    }
    for (const struct slot *slot = slots; slot < slots + SLOTS; slot++) {
        compare_all(slot->id, &slot->model);
        DEMAND(fwrite(&slot->model, sizeof slot->model, 1, models) == 1);
    }
    close_all();
}

static unsigned long setting(const char *name, unsigned long otherwise)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

int main(void)
{
    FILE *models = fopen("models", "wb");
    DEMAND(models != NULL);
    unsigned long first = setting("MIXED_FIRST", 0), count = setting("MIXED_CASES", CASES);
    for (unsigned long number = first; number < first + count; number++)
        run_case(number, models);
    return fclose(models) != 0;
}
