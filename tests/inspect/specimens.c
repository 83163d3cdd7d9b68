/* Built on stock: writes the files that the tests of tutti check and tutti ls start from. In most
 * of them "bystander" comes first, and the last structure of each kind belongs to "victim". */
#include <stdbool.h>
#include <string.h>

#include "../corpus/must.h"

enum { VALUES = 20000, DEPTH = 3000 };

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

static int numbers[VALUES];

static hid_t line_of(hsize_t count)
{
    return MUST(H5Screate_simple(1, &count, NULL));
}

static hid_t add_dataset(hid_t group, const char *name, hid_t type, hid_t space, hid_t dcpl,
                         const void *values)
{
    hid_t dataset = MUST(H5Dcreate2(group, name, type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT));
    if (values)
        MUST(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    return dataset;
}

static hid_t add_plain(hid_t group, const char *name)
{
    return add_dataset(group, name, H5T_STD_I32LE, line_of(8), H5P_DEFAULT, numbers);
}

static void add_attribute(hid_t owner, const char *name, hid_t type, hid_t space,
                          const void *values)
{
    hid_t attribute = MUST(H5Acreate2(owner, name, type, space, DEFAULTS));
    MUST(H5Awrite(attribute, type, values) | H5Aclose(attribute));
}

static hid_t add_group(hid_t parent, const char *name)
{
    return MUST(H5Gcreate2(parent, name, H5P_DEFAULT, DEFAULTS));
}

static hid_t chunks_of(int rank, hsize_t side)
{
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(dcpl, rank, (hsize_t[]){side, side}));
    return dcpl;
}

static hid_t text_type(size_t size)
{
    hid_t type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, size));
    return type;
}

static const char *numbered(int number)
{
    static char name[16];
    (void)snprintf(name, sizeof name, "n%04d", number);
    return name;
}

static void fill_group(hid_t group)
{
    add_plain(group, "a_member");
    for (int i = 0; i < 300; i++)
        MUST(H5Lcreate_soft("/bystander", group, numbered(i), DEFAULTS));
    add_plain(group, "z_member");
}

static void write_symbols(hid_t file)
{
    fill_group(add_group(file, "victim"));
}

static void write_links(hid_t file)
{
    hid_t gcpl = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(gcpl, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    fill_group(MUST(H5Gcreate2(file, "victim", H5P_DEFAULT, gcpl, H5P_DEFAULT)));
}

static void write_plain(hid_t file)
{
    hid_t victim = add_plain(file, "victim");
    add_plain(file, "witness");
    add_attribute(victim, "first", H5T_STD_I32LE, line_of(60), numbers);
    add_attribute(victim, "fires", H5T_STD_I32LE, line_of(60), numbers);
    MUST(H5Lcreate_hard(file, "victim", file, "victim again", DEFAULTS));
}

static void write_attributes(hid_t file)
{
    hid_t victim = add_plain(file, "victim");
    for (int i = 0; i < 12; i++)
        add_attribute(victim, numbered(i), H5T_STD_I32LE, line_of(i < 10 ? 4 : 1200), numbers);
}

static void write_deflated(hid_t file)
{
    hid_t dcpl = chunks_of(1, 16);
    MUST(H5Pset_shuffle(dcpl) | H5Pset_deflate(dcpl, 4));
    add_dataset(file, "victim", H5T_STD_I32LE, line_of(1600), dcpl, numbers);
}

static void write_extensible(hid_t file)
{
    add_dataset(file, "victim", H5T_STD_I32LE,
                MUST(H5Screate_simple(1, (hsize_t[]){400}, (hsize_t[]){H5S_UNLIMITED})),
                chunks_of(1, 1), numbers);
}

static void write_summed(hid_t file)
{
    hid_t dcpl = chunks_of(2, 2);
    MUST(H5Pset_fletcher32(dcpl));
    add_dataset(
        file, "victim", H5T_STD_I32LE,
        MUST(H5Screate_simple(2, (hsize_t[]){20, 20}, (hsize_t[]){H5S_UNLIMITED, H5S_UNLIMITED})),
        dcpl, numbers);
}

static void write_strings(hid_t file)
{
    add_dataset(file, "victim", text_type(H5T_VARIABLE), line_of(3), H5P_DEFAULT,
                (const char *[]){"one", "", "three"});
}

/* Sequences of strings in filtered chunks, the last of which passes the extent. */
static void write_nested(hid_t file)
{
    const char *words[] = {"first", "second"};
    hvl_t rows[9];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = (hvl_t){i % 3, (void *)words};
    hid_t dcpl = chunks_of(2, 2);
    MUST(H5Pset_deflate(dcpl, 1));
    add_dataset(file, "victim", MUST(H5Tvlen_create(text_type(H5T_VARIABLE))),
                MUST(H5Screate_simple(2, (hsize_t[]){3, 3}, NULL)), dcpl, rows);
}

static void write_references(hid_t file)
{
    hobj_ref_t object;
    hdset_reg_ref_t region;
    hid_t part = line_of(8);
    MUST(H5Sselect_elements(part, H5S_SELECT_SET, 1, (hsize_t[]){5}));
    MUST(H5Rcreate(&object, file, "bystander", H5R_OBJECT, -1));
    MUST(H5Rcreate(&region, file, "bystander", H5R_DATASET_REGION, part));
    hid_t victim = add_dataset(file, "victim", H5T_STD_REF_OBJ, line_of(1), H5P_DEFAULT, &object);
    add_attribute(victim, "region", H5T_STD_REF_DSETREG, line_of(1), &region);
}

static void write_committed(hid_t file)
{
    hid_t type = MUST(H5Tcopy(H5T_STD_I32LE));
    MUST(H5Tcommit2(file, "victim", type, H5P_DEFAULT, DEFAULTS));
    add_attribute(add_dataset(file, "user", type, line_of(2), H5P_DEFAULT, numbers), "also", type,
                  line_of(2), numbers);
}

static void write_virtual(hid_t file)
{
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_virtual(dcpl, line_of(8), ".", "bystander", line_of(8)));
    add_dataset(file, "victim", H5T_STD_I32LE, line_of(8), dcpl, NULL);
}

static void write_external(hid_t file)
{
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_external(dcpl, "external.raw", 0, 32));
    add_dataset(file, "victim", H5T_STD_I32LE, line_of(8), dcpl, numbers);
}

static void write_shared(hid_t file)
{
    for (int i = 0; i < 3; i++)
        add_attribute(add_plain(file, i ? numbered(i) : "victim"), "same", H5T_STD_I32LE,
                      line_of(9), numbers);
}

static void write_freed(hid_t file)
{
    hid_t doomed = add_dataset(file, "doomed", H5T_STD_I32LE, line_of(1000), H5P_DEFAULT, numbers);
    add_dataset(file, "victim", H5T_STD_I32LE, line_of(1000), H5P_DEFAULT, numbers);
    MUST(H5Dclose(doomed) | H5Ldelete(file, "doomed", H5P_DEFAULT));
}

static size_t pass_through(unsigned flags, size_t count, const unsigned values[], size_t size,
                           size_t *capacity, void **bytes)
{
    (void)flags, (void)count, (void)values, (void)capacity, (void)bytes;
    return size;
}

static void write_foreign(hid_t file)
{
    MUST(H5Zregister(
        &(H5Z_class2_t){H5Z_CLASS_T_VERS, 499, 1, 1, "foreign", .filter = pass_through}));
    hid_t dcpl = chunks_of(1, 4);
    MUST(H5Pset_filter(dcpl, 499, H5Z_FLAG_MANDATORY, 0, NULL));
    add_dataset(file, "victim", H5T_STD_I32LE, line_of(8), dcpl, numbers);
}

static void write_tour(hid_t file)
{
    hid_t step = add_group(file, "step"), dcpl = chunks_of(2, 50);
    MUST(H5Pset_fletcher32(dcpl));
    hid_t field = add_dataset(
        step, "field", H5T_IEEE_F32BE,
        MUST(H5Screate_simple(2, (hsize_t[]){60, 100}, (hsize_t[]){H5S_UNLIMITED, 100})), dcpl,
        numbers);
    add_attribute(field, "units", text_type(H5T_VARIABLE), MUST(H5Screate(H5S_SCALAR)),
                  (const char *[]){"m/s"});
    add_attribute(field, "range", H5T_IEEE_F32LE, line_of(2), (float[]){-0.1F, __builtin_inff()});
    hid_t record = MUST(H5Tcreate(H5T_COMPOUND, 12)), flag = MUST(H5Tenum_create(H5T_STD_I8LE));
    MUST(H5Tenum_insert(flag, "NO", "\0") | H5Tenum_insert(flag, "YES", "\1"));
    MUST(H5Tinsert(record, "at", 0, MUST(H5Tarray_create2(H5T_STD_U16LE, 1, (hsize_t[]){3}))));
    MUST(H5Tinsert(record, "label", 6, text_type(5)) | H5Tinsert(record, "seen", 11, flag));
    MUST(H5Tcommit2(file, "record", record, H5P_DEFAULT, DEFAULTS));
    add_dataset(step, "unwritten", record, line_of(4), H5P_DEFAULT, NULL);
    add_attribute(step, "done", flag, MUST(H5Screate(H5S_SCALAR)), "\1");
    MUST(H5Lcreate_hard(file, "/", step, "up", DEFAULTS));
    MUST(H5Lcreate_hard(file, "bystander", step, "twin", DEFAULTS));
    MUST(H5Lcreate_soft("step", file, "latest", DEFAULTS));
    MUST(H5Lcreate_soft("loop", file, "loop", DEFAULTS));
    MUST(H5Lcreate_external("mesh.h5", "/points", file, "mesh", DEFAULTS));
}

static void write_names(hid_t file)
{
    static const char *const names[] = {"a\033[2Jb\n", "caf\303\251", "c1\302\233",
                                        "latin\351",   "quote\"\\",   "surrogate\355\240\200"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_group(file, names[i]);
    add_attribute(file, "bell\a", text_type(3), line_of(1), "\033\377");
    MUST(H5Lcreate_soft("\033]0;title\a", file, "soft", DEFAULTS));
}

static void write_deep(hid_t file)
{
    hid_t group = MUST(H5Gopen2(file, "/", H5P_DEFAULT));
    for (int i = 0; i < DEPTH; i++) {
        hid_t below = MUST(H5Gcreate_anon(file, DEFAULTS));
        /* Two links at each level make 2^DEPTH paths. */
        MUST(H5Olink(below, group, "g", DEFAULTS) | H5Olink(below, group, "h", DEFAULTS));
        MUST(H5Gclose(group));
        group = MUST(H5Gopen2(below, ".", H5P_DEFAULT));
        MUST(H5Gclose(below));
    }
}

/* Room to point many headers at one large block. */
static void write_crowd(hid_t file)
{
    add_dataset(file, "victim", H5T_STD_I32LE, line_of(VALUES), H5P_DEFAULT, numbers);
    for (int i = 0; i < 300; i++)
        add_dataset(file, numbered(i), H5T_STD_I32LE, line_of(VALUES), H5P_DEFAULT, NULL);
}

enum { OLD = 1, SHARED = 2, PERSISTENT = 4, FAMILY = 8, SPLIT = 16 };

static const struct specimen {
    const char *name;
    void (*write)(hid_t file);
    unsigned traits;
} specimens[] = {
    {"symbols.h5", write_symbols, OLD},
    {"links.h5", write_links, 0},
    {"old_plain.h5", write_plain, OLD},
    {"plain.h5", write_plain, 0},
    {"attributes.h5", write_attributes, 0},
    {"old_chunks.h5", write_deflated, OLD},
    {"fixed.h5", write_deflated, 0},
    {"extensible.h5", write_extensible, 0},
    {"summed.h5", write_summed, 0},
    {"strings.h5", write_strings, OLD},
    {"nested.h5", write_nested, OLD},
    {"references.h5", write_references, OLD},
    {"committed.h5", write_committed, OLD},
    {"virtual.h5", write_virtual, 0},
    {"external.h5", write_external, 0},
    {"shared.h5", write_shared, SHARED},
    {"freed.h5", write_freed, PERSISTENT},
    {"foreign.h5", write_foreign, 0},
    {"tour.h5", write_tour, OLD},
    {"names.h5", write_names, OLD},
    {"crowd.h5", write_crowd, OLD},
    {"deep.h5", write_deep, 0},
    {"family%d.h5", write_deflated, FAMILY},
    {"split", write_deflated, SPLIT},
};

static void write_specimen(const struct specimen *specimen)
{
    unsigned traits = specimen->traits;
    hid_t fcpl = MUST(H5Pcreate(H5P_FILE_CREATE)), fapl = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_libver_bounds(fapl, traits & OLD ? H5F_LIBVER_EARLIEST : H5F_LIBVER_V110,
                              H5F_LIBVER_LATEST));
    if (traits & SHARED)
        MUST(H5Pset_shared_mesg_nindexes(fcpl, 1) |
             H5Pset_shared_mesg_index(fcpl, 0, H5O_SHMESG_ATTR_FLAG, 8));
    if (traits & PERSISTENT)
        MUST(H5Pset_file_space_strategy(fcpl, H5F_FSPACE_STRATEGY_FSM_AGGR, true, 1));
    if (traits & FAMILY)
        MUST(H5Pset_fapl_family(fapl, 4096, H5P_DEFAULT));
    if (traits & SPLIT)
        MUST(H5Pset_fapl_split(fapl, "-m.h5", H5P_DEFAULT, "-r.h5", H5P_DEFAULT));
    MUST(H5Pset_fclose_degree(fapl, H5F_CLOSE_STRONG));
    hid_t file = MUST(H5Fcreate(specimen->name, H5F_ACC_TRUNC, fcpl, fapl));
    add_plain(file, "bystander");
    specimen->write(file);
    MUST(H5Fclose(file));
}

int main(void)
{
    for (int i = 0; i < VALUES; i++)
        numbers[i] = i * i % 1000;
    for (size_t i = 0; i < COUNT_OF(specimens); i++)
        write_specimen(&specimens[i]);
    return EXIT_SUCCESS;
}
