/* szip, n-bit and scale-offset. Both libraries must fit the same client values, store the same
 * bytes and read back the same numbers, which shows that each reads what the other writes. */
#include <hdf5_hl.h>
#include <stdint.h>
#include <string.h>

#include "observe.h"

enum { ROUNDS = 150, MAX_ELEMENTS = 6000, MAX_SIZE = 48 };

/* The size of a scale-offset chunk of equal numbers. Stock leaves its last byte unset. */
enum { HEADER_ONLY = 22 };

static uint64_t draw(uint64_t bound)
{
    static uint64_t state = 88172645463325252U;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return bound > 0 ? state % bound : state;
}

static void print_hash(const char *what, const unsigned char *bytes, size_t size)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 1099511628211U + 1;
    printf("  %s: %zu bytes, %016llx\n", what, size, (unsigned long long)hash);
}

static void print_values(hid_t dataset)
{
    hid_t dcpl = MUST(H5Dget_create_plist(dataset));
    unsigned flags, values[256];
    size_t count = 256;
    char name[32];
    MUST(H5Pget_filter2(dcpl, 0, &flags, &count, values, sizeof name, name, NULL));
    printf("%s, flags %u:", name, flags);
    for (size_t i = 0; i < count; i++)
        printf(" %u", values[i]);
    printf("\n");
    MUST(H5Pclose(dcpl));
}

struct trial {
    hid_t type, dcpl;
    hsize_t dims[2];
    size_t count;
};

static unsigned char data[2 * MAX_ELEMENTS * MAX_SIZE];

static struct trial begin(hid_t type)
{
    struct trial t = {type, MUST(H5Pcreate(H5P_DATASET_CREATE)), {0}, 0};
    t.dims[1] = 1 + draw(draw(2) ? 40 : 1500);
    t.dims[0] = 1 + draw(MAX_ELEMENTS / t.dims[1] / (1 + draw(4)));
    t.count = t.dims[0] * t.dims[1];
    MUST(H5Pset_chunk(t.dcpl, 2, t.dims));
    return t;
}

/* Writes `data`, which is of `memory_type`, as the dataset's only chunk. */
static void finish(hid_t file, struct trial t, hid_t memory_type)
{
    hid_t space = MUST(H5Screate_simple(2, t.dims, NULL));
    hid_t dataset = H5Dcreate2(file, "data", t.type, space, H5P_DEFAULT, t.dcpl, H5P_DEFAULT);
    if (dataset < 0) {
        puts("refused");
    } else {
        print_values(dataset);
        MUST(H5Dwrite(dataset, memory_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
        MUST(H5Dclose(dataset));
        MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
        dataset = MUST(H5Dopen2(file, "data", H5P_DEFAULT));
        uint32_t mask;
        MUST(H5DOread_chunk(dataset, H5P_DEFAULT, (hsize_t[]){0, 0}, &mask, data));
        size_t size = H5Dget_storage_size(dataset);
        if (size == HEADER_ONLY)
            data[size - 1] = 0;
        print_hash(mask ? "skipped" : "stored", data, size);
        MUST(H5Dread(dataset, t.type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
        print_hash("read", data, t.count * H5Tget_size(t.type));
        MUST(H5Dclose(dataset));
        MUST(H5Ldelete(file, "data", H5P_DEFAULT));
    }
    MUST(H5Sclose(space) | H5Pclose(t.dcpl) | H5Tclose(t.type));
}

static hid_t in_any_order(hid_t model)
{
    hid_t type = MUST(H5Tcopy(model));
    MUST(H5Tset_order(type, draw(2) ? H5T_ORDER_LE : H5T_ORDER_BE));
    return type;
}

static hid_t any_integer(void)
{
    hid_t models[] = {H5T_STD_I8LE, H5T_STD_I16LE, H5T_STD_I32LE, H5T_STD_I64LE};
    hid_t type = in_any_order(models[draw(4)]);
    MUST(H5Tset_sign(type, draw(2) ? H5T_SGN_2 : H5T_SGN_NONE));
    return type;
}

/* At least half of the bits stay, or newer libraries take the type for a damaged one. */
static hid_t any_narrowed_integer(void)
{
    hid_t type = any_integer();
    size_t bits = 8 * H5Tget_size(type), precision = bits - draw(bits / 2);
    MUST(H5Tset_precision(type, precision));
    MUST(H5Tset_offset(type, draw(bits - precision + 1)));
    return type;
}

static void choose_fill(struct trial t, hid_t type, const void *value)
{
    uint64_t choice = draw(3);
    if (choice > 0)
        MUST(H5Pset_fill_value(t.dcpl, type, choice == 1 ? value : NULL));
}

static void try_szip(hid_t file)
{
    uint64_t kind = draw(4);
    struct trial t = begin(kind == 0   ? in_any_order(draw(2) ? H5T_IEEE_F32LE : H5T_IEEE_F64LE)
                           : kind == 1 ? any_narrowed_integer()
                                       : any_integer());
    unsigned block = 8 + 2 * (unsigned)draw(13);
    MUST(H5Pset_szip(t.dcpl, draw(2) ? H5_SZIP_NN_OPTION_MASK : H5_SZIP_EC_OPTION_MASK, block));
    /* Mostly zeros, as stock skips the filter for a chunk that does not shrink. */
    for (size_t i = 0; i < t.count; i++)
        memcpy(data + i * sizeof(int), &(int){i % 64 == 20 ? (int)draw(8) : 0}, sizeof(int));
    finish(file, t, H5T_NATIVE_INT);
}

static void try_scaled_integers(hid_t file)
{
    struct trial t = begin(any_integer());
    size_t size = H5Tget_size(t.type);
    uint64_t least = draw(0), span = (uint64_t)1 << draw(8 * size) % 64;
    least >>= draw(64);
    hid_t native = MUST(H5Tget_native_type(t.type, H5T_DIR_DEFAULT));
    for (size_t i = 0; i < t.count; i++)
        memcpy(data + i * size, &(uint64_t){least + draw(span)}, size);
    /* For signed bytes with no fill value, stock may put another number in an unused field. */
    if (size > 1)
        choose_fill(t, native, data);
    MUST(H5Pset_scaleoffset(t.dcpl, H5Z_SO_INT, draw(3) ? 0 : 1 + (int)draw(8 * size)));
    finish(file, t, native);
    MUST(H5Tclose(native));
}

static void try_scaled_floats(hid_t file)
{
    struct trial t = begin(in_any_order(draw(2) ? H5T_IEEE_F32LE : H5T_IEEE_F64LE));
    double least = (double)draw(2000) - 1500, span = (double)((uint64_t)1 << draw(36)) / 16;
    for (size_t i = 0; i < t.count; i++)
        memcpy(data + i * sizeof least, &(double){least + span * (double)draw(1000003) / 1000003},
               sizeof least);
    choose_fill(t, H5T_NATIVE_DOUBLE, data);
    MUST(H5Pset_scaleoffset(t.dcpl, H5Z_SO_FLOAT_DSCALE, (int)draw(7)));
    finish(file, t, H5T_NATIVE_DOUBLE);
}

static void add_member(hid_t record, const char *name, size_t offset, hid_t type)
{
    MUST(H5Tinsert(record, name, offset, type));
    MUST(H5Tclose(type));
}

static hid_t array_of(hid_t item, hsize_t count)
{
    hid_t array = MUST(H5Tarray_create2(item, 1, &count));
    MUST(H5Tclose(item));
    return array;
}

static hid_t any_record(void)
{
    hid_t record = MUST(H5Tcreate(H5T_COMPOUND, MAX_SIZE / 2));
    add_member(record, "number", 0, any_narrowed_integer());
    add_member(record, "opaque", 8, MUST(H5Tcreate(H5T_OPAQUE, 1 + draw(4))));
    add_member(record, "array", 12, array_of(MUST(H5Tcopy(H5T_STD_U16BE)), 1 + draw(3)));
    return record;
}

static void try_nbit(hid_t file)
{
    uint64_t kind = draw(6);
    struct trial t = begin(kind == 0   ? any_record()
                           : kind == 1 ? array_of(any_record(), 2)
                           : kind == 2 ? array_of(any_narrowed_integer(), 5)
                           : kind == 3 ? in_any_order(H5T_NATIVE_LDOUBLE)
                                       : any_narrowed_integer());
    for (size_t i = 0; i < t.count * H5Tget_size(t.type); i++)
        data[i] = (unsigned char)draw(256);
    MUST(H5Pset_nbit(t.dcpl));
    finish(file, t, t.type);
}

static void try_unsuitable_types(hid_t file)
{
    for (int i = 0; i < 6; i++) {
        struct trial t = begin(i % 2 ? MUST(H5Tcopy(H5T_C_S1)) : any_record());
        MUST(i < 2   ? H5Pset_szip(t.dcpl, H5_SZIP_NN_OPTION_MASK, 2)
             : i < 4 ? H5Pset_scaleoffset(t.dcpl, H5Z_SO_INT, 0)
                     : H5Pset_nbit(t.dcpl));
        finish(file, t, t.type);
    }
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t file = MUST(H5Fcreate("packed.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    for (int round = 0; round < ROUNDS; round++) {
        try_szip(file);
        try_scaled_integers(file);
        try_scaled_floats(file);
        try_nbit(file);
    }
    try_unsuitable_types(file);
    return MUST(H5Fclose(file)) != 0;
}
