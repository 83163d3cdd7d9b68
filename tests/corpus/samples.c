/* samples: writes small files with the structures that the public corpus lacks, as SETTING.PART.h5.
 * They are also the fuzzer's seeds. */
#include <string.h>

#include "must.h"
#include "settings.h"

enum { VALUES = 400, ORDERED = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED };

static int numbers[VALUES];

static hid_t line_of(hsize_t count)
{
    return MUST(H5Screate_simple(1, &count, NULL));
}

/* These close the space. */
static void add_attribute(hid_t owner, const char *name, hid_t type, hid_t space,
                          const void *values)
{
    hid_t attribute = MUST(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, type, values));
    MUST(H5Aclose(attribute) | H5Sclose(space));
}

static void add_dataset(hid_t group, const char *name, hid_t type, hid_t space, hid_t dcpl,
                        const void *values)
{
    hid_t dataset = MUST(H5Dcreate2(group, name, type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT));
    if (values)
        MUST(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Dclose(dataset) | H5Sclose(space));
}

static void add_crowd(hid_t file, const char *path, hid_t type, unsigned order)
{
    hid_t gcpl = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(gcpl, order) | H5Pset_attr_creation_order(gcpl, order));
    hid_t group = MUST(H5Gcreate2(file, path, H5P_DEFAULT, gcpl, H5P_DEFAULT));
    for (int i = 0; i < 50; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", i * 7 % 50);
        MUST(i % 2 ? H5Lcreate_hard(file, "plain", group, name, H5P_DEFAULT, H5P_DEFAULT)
                   : H5Lcreate_soft("/plain", group, name, H5P_DEFAULT, H5P_DEFAULT));
        if (i < 10)
            add_attribute(group, name, i % 2 ? type : H5T_STD_I16BE, line_of(6), numbers + i);
    }
    MUST(H5Gclose(group) | H5Pclose(gcpl));
}

static void write_groups(hid_t file)
{
    hid_t type = MUST(H5Tcopy(H5T_STD_U32BE)), text = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tcommit2(file, "type", type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Tset_size(text, H5T_VARIABLE));
    add_dataset(file, "doomed", H5T_STD_I32LE, line_of(VALUES), H5P_DEFAULT, numbers);
    add_dataset(file, "plain", type, line_of(6), H5P_DEFAULT, numbers);
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(dcpl, 1, (hsize_t[]){4}) | H5Pset_deflate(dcpl, 1));
    MUST(H5Pset_fill_value(dcpl, H5T_NATIVE_INT, &(int){7}));
    for (hsize_t i = 0; i < 3; i++)
        add_dataset(file, (const char *[]){"a", "b", "c"}[i], H5T_STD_I32LE,
                    MUST(H5Screate_simple(1, (hsize_t[]){20 + i / 2}, (hsize_t[]){H5S_UNLIMITED})),
                    dcpl, numbers);
    add_crowd(file, "crowd", type, 0);
    add_crowd(file, "ordered", type, ORDERED);
    add_attribute(file, "words", text, line_of(3), (const char *[]){"one", NULL, "three"});
    MUST(H5Lcreate_external("absent.h5", "/x", file, "outside", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Oset_comment(file, "a comment") | H5Ldelete(file, "doomed", H5P_DEFAULT));
    MUST(H5Pclose(dcpl) | H5Tclose(type) | H5Tclose(text));
}

static void write_indexes(hid_t file)
{
    static const struct {
        hsize_t chunk[2], max_dims[2];
        bool early;
    } shapes[] = {{{10, 9}, {10, 9}, false},
                  {{4, 4}, {12, 9}, true},
                  {{4, 4}, {20, 9}, false},
                  {{3, 2}, {10, H5S_UNLIMITED}, false},
                  {{5, 3}, {H5S_UNLIMITED, H5S_UNLIMITED}, false}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
        MUST(H5Pset_chunk(dcpl, 2, shapes[i / 2].chunk));
        if (shapes[i / 2].early)
            MUST(H5Pset_alloc_time(dcpl, H5D_ALLOC_TIME_EARLY));
        if (i % 2)
            MUST(H5Pset_shuffle(dcpl) | H5Pset_deflate(dcpl, 4) | H5Pset_fletcher32(dcpl));
        add_dataset(file, (char[]){(char)('a' + i), 0}, H5T_STD_I16LE,
                    MUST(H5Screate_simple(2, (hsize_t[]){10, 9}, shapes[i / 2].max_dims)), dcpl,
                    numbers);
        MUST(H5Pclose(dcpl));
    }
}

static void write_filters(hid_t file)
{
    hid_t type = MUST(H5Tcopy(H5T_STD_I32LE));
    MUST(H5Tset_precision(type, 19));
    for (int i = 0; i < 5; i++) {
        hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
        MUST(i == 0 ? H5Pset_layout(dcpl, H5D_COMPACT) : H5Pset_chunk(dcpl, 1, (hsize_t[]){64}));
        if (i == 1)
            MUST(H5Pset_nbit(dcpl));
        if (i == 2)
            MUST(H5Pset_scaleoffset(dcpl, H5Z_SO_INT, 0));
        if (i == 3)
            MUST(H5Pset_szip(dcpl, H5_SZIP_NN_OPTION_MASK, 8));
        if (i == 4)
            MUST(H5Pset_fletcher32(dcpl) |
                 H5Pset_chunk_opts(dcpl, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
        add_dataset(file, (char[]){(char)('a' + i), 0}, i == 1 ? type : H5T_STD_I32LE, line_of(100),
                    dcpl, numbers);
        MUST(H5Pclose(dcpl));
    }
    MUST(H5Tclose(type));
}

static void write_types(hid_t file)
{
    struct record {
        hvl_t sequence;
        int pair[2], colour;
        char label[4];
    } records[2] = {{{3, numbers}, {1, 2}, 0, "ab"}, {{0, NULL}, {3, 4}, 1, "cde"}};
    hid_t sequence = MUST(H5Tvlen_create(H5T_IEEE_F32BE));
    hid_t pair = MUST(H5Tarray_create2(H5T_STD_B16BE, 2, (hsize_t[]){2, 2}));
    hid_t colour = MUST(H5Tenum_create(H5T_NATIVE_INT)), label = MUST(H5Tcreate(H5T_STRING, 4));
    hid_t record = MUST(H5Tcreate(H5T_COMPOUND, sizeof *records));
    hid_t opaque = MUST(H5Tcreate(H5T_OPAQUE, 3));
    MUST(H5Tenum_insert(colour, "red", &(int){0}) | H5Tenum_insert(colour, "blue", &(int){1}));
    MUST(H5Tinsert(record, "sequence", HOFFSET(struct record, sequence), sequence));
    MUST(H5Tinsert(record, "pair", HOFFSET(struct record, pair), pair));
    MUST(H5Tinsert(record, "colour", HOFFSET(struct record, colour), colour));
    MUST(H5Tinsert(record, "label", HOFFSET(struct record, label), label));
    MUST(H5Tset_tag(opaque, "tag"));
    add_dataset(file, "records", record, line_of(2), H5P_DEFAULT, records);
    add_attribute(file, "opaque", opaque, MUST(H5Screate(H5S_SCALAR)), numbers);
    add_attribute(file, "nothing", H5T_IEEE_F64BE, MUST(H5Screate(H5S_NULL)), numbers);
#if H5_VERSION_GE(2, 0, 0)
    add_dataset(file, "complex", H5T_COMPLEX_IEEE_F32BE, line_of(9), H5P_DEFAULT, numbers);
    add_attribute(file, "complex", H5T_COMPLEX_IEEE_F64LE, line_of(2), numbers);
    add_dataset(file, "half", H5T_IEEE_F16LE, line_of(9), H5P_DEFAULT, numbers);
#endif
    MUST(H5Tclose(sequence) | H5Tclose(pair) | H5Tclose(colour) | H5Tclose(label) |
         H5Tclose(record) | H5Tclose(opaque));
}

static void write_references(hid_t file)
{
    add_dataset(file, "target", H5T_STD_I32LE, line_of(30), H5P_DEFAULT, numbers);
    add_attribute(file, "note", H5T_STD_I8LE, line_of(1), numbers);
    hid_t blocks = line_of(30), points = line_of(30);
    MUST(H5Sselect_hyperslab(blocks, H5S_SELECT_SET, (hsize_t[]){1}, (hsize_t[]){5}, (hsize_t[]){3},
                             (hsize_t[]){2}));
    MUST(H5Sselect_elements(points, H5S_SELECT_SET, 2, (hsize_t[]){9, 4}));
    hobj_ref_t object;
    hdset_reg_ref_t regions[2];
    MUST(H5Rcreate(&object, file, "target", H5R_OBJECT, -1));
    MUST(H5Rcreate(&regions[0], file, "target", H5R_DATASET_REGION, blocks));
    MUST(H5Rcreate(&regions[1], file, "target", H5R_DATASET_REGION, points));
    add_attribute(file, "object", H5T_STD_REF_OBJ, line_of(1), &object);
    add_dataset(file, "regions", H5T_STD_REF_DSETREG, line_of(2), H5P_DEFAULT, regions);
#if H5_VERSION_GE(1, 14, 0)
    H5R_ref_t newer[4];
    MUST(H5Rcreate_object(file, "target", H5P_DEFAULT, &newer[0]));
    MUST(H5Rcreate_region(file, "target", blocks, H5P_DEFAULT, &newer[1]));
    MUST(H5Rcreate_region(file, "target", points, H5P_DEFAULT, &newer[2]));
    MUST(H5Rcreate_attr(file, "/", "note", H5P_DEFAULT, &newer[3]));
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_fill_time(dcpl, H5D_FILL_TIME_ALLOC));
    add_dataset(file, "newer", H5T_STD_REF, line_of(4), dcpl, newer);
    MUST(H5Pclose(dcpl));
    for (size_t i = 0; i < COUNT_OF(newer); i++)
        MUST(H5Rdestroy(&newer[i]));
#endif
    MUST(H5Sclose(blocks) | H5Sclose(points));
}

static void write_virtual(hid_t file)
{
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE)), whole = line_of(25), source = line_of(10);
    MUST(H5Pset_layout(dcpl, H5D_VIRTUAL) | H5Pset_fill_value(dcpl, H5T_NATIVE_INT, &(int){-1}));
    for (hsize_t i = 0; i < 2; i++) {
        const char *name = i ? "odd" : "even";
        add_dataset(file, name, H5T_STD_I32BE, line_of(10), H5P_DEFAULT, numbers + 10 * i);
        MUST(H5Sselect_hyperslab(whole, H5S_SELECT_SET, &i, (hsize_t[]){2}, (hsize_t[]){10}, NULL));
        MUST(H5Pset_virtual(dcpl, whole, ".", name, source));
    }
    add_dataset(file, "woven", H5T_STD_I64LE, whole, dcpl, NULL);
    MUST(H5Pclose(dcpl) | H5Sclose(source));
}

static const struct part {
    const char *name;
    void (*write)(hid_t file);
} parts[] = {{"groups", write_groups},         {"indexes", write_indexes},
             {"filters", write_filters},       {"types", write_types},
             {"references", write_references}, {"virtual", write_virtual}};

static void write_file(const struct setting *setting, const struct part *part)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%s.%s.h5", setting->name, part->name);
    hid_t fcpl = setting_creation_list(setting), fapl = setting_access_list(setting);
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, fcpl, fapl));
    part->write(file);
    MUST(H5Fclose(file) | H5Pclose(fcpl) | H5Pclose(fapl));
}

int main(void)
{
    static const struct setting tiny[] = {
        {"tiny", H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST, .offset_width = 2, .length_width = 2},
        {"tiny_offsets", H5F_LIBVER_LATEST, H5F_LIBVER_LATEST, .offset_width = 2,
         .length_width = 8}};
    for (int i = 0; i < VALUES; i++)
        numbers[i] = i * i % 1000;
    for (const struct setting *setting = every_setting; setting->name; setting++)
        write_file(setting, &parts[0]);
    for (size_t i = 0; i < COUNT_OF(tiny); i++)
        write_file(&tiny[i], &parts[1 - i]);
    const char *const varied[] = {"earliest.", "latest.", "narrow_latest.", "shared_tree."};
    for (size_t p = 1; p < COUNT_OF(parts); p++)
        for (size_t i = 0; i < COUNT_OF(varied); i++)
            write_file(setting_of(varied[i]), &parts[p]);
    return EXIT_SUCCESS;
}
