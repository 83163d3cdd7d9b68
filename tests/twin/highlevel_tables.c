/* H5TB: what each call leaves in a table. */
#include <stddef.h>

#include "dump.h"

struct particle {
    char name[6];
    int charge;
    double mass;
};

enum { FIELDS = 3, MOST_RECORDS = 32 };
static const size_t offsets[] = {offsetof(struct particle, name), offsetof(struct particle, charge),
                                 offsetof(struct particle, mass)};
static const size_t sizes[] = {6, sizeof(int), sizeof(double)};
#define LAYOUT sizeof(struct particle), offsets, sizes

static struct particle particles[] = {
    {"one", 1, 1.5}, {"two", -2, 2.5}, {"three", 3, 3.5}, {"four", 4, 4.5}};
static struct particle fill = {"none", -1, -9};
static hid_t file;

static herr_t make(const char *name, hsize_t count, void *fill_record, int compress,
                   const void *records)
{
    hid_t text = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(text, sizes[0]));
    const char *names[] = {"name", "charge", "mass"};
    const hid_t types[] = {text, H5T_NATIVE_INT, H5T_NATIVE_DOUBLE};
    herr_t result = H5TBmake_table("A title", file, name, FIELDS, count, sizeof(struct particle),
                                   names, offsets, types, 3, fill_record, compress, records);
    MUST(H5Tclose(text));
    return result;
}

static void show(const char *name)
{
    hsize_t field_count, count;
    struct particle found[MOST_RECORDS];
    MUST(H5TBget_table_info(file, name, &field_count, &count));
    MUST(H5TBread_table(file, name, LAYOUT, found));
    printf("%s, %d fields:", name, (int)field_count);
    for (size_t i = 0; i < count; i++)
        printf(" {%s %d %g}", found[i].name, found[i].charge, found[i].mass);
    printf("\n");
}

static void show_fields(const char *name)
{
    char text[FIELDS + 1][16], *names[] = {text[0], text[1], text[2], text[3]};
    size_t found_sizes[FIELDS + 1], found_offsets[FIELDS + 1], size;
    hsize_t count, records;
    MUST(H5TBget_table_info(file, name, &count, &records));
    MUST(H5TBget_field_info(file, name, names, found_sizes, found_offsets, &size));
    for (size_t i = 0; i < count; i++)
        printf("%s: %zu at %zu of %zu\n", names[i], found_sizes[i], found_offsets[i], size);
}

static void making(void)
{
    OBSERVE(make("full", 4, &fill, 1, particles));
    OBSERVE(make("full", 4, NULL, 0, particles));
    OBSERVE(make("filled", 2, &fill, 0, NULL));
    OBSERVE(make("empty", 0, NULL, 0, NULL));
    dump_dataset(file, "full", 1);
    dump_dataset(file, "empty", 1);
    show("full");
    show("filled");
    show("empty");
    show_fields("full");

    char title[16];
    struct particle found = {0};
    hid_t dataset = MUST(H5Dopen2(file, "full", H5P_DEFAULT));
    hid_t creation = MUST(H5Dget_create_plist(dataset));
    OBSERVE(H5Pget_nfilters(creation));
    OBSERVE(H5TBAget_fill(file, "full", dataset, (unsigned char *)&found));
    MUST(H5TBAget_title(dataset, title) | H5Pclose(creation) | H5Dclose(dataset));
    printf("%s {%s %d %g}\n", title, found.name, found.charge, found.mass);
}

static void records(void)
{
    struct particle found[2];
    OBSERVE(H5TBappend_records(file, "empty", 3, LAYOUT, particles));
    OBSERVE(H5TBappend_records(file, "empty", 0, LAYOUT, particles));
    OBSERVE(H5TBappend_records(file, "missing", 1, LAYOUT, particles));
    OBSERVE(H5TBinsert_record(file, "empty", 1, 2, LAYOUT, particles + 2));
    OBSERVE(H5TBinsert_record(file, "empty", 5, 1, LAYOUT, particles));
    show("empty");
    OBSERVE(H5TBwrite_records(file, "empty", 4, 2, LAYOUT, particles + 1));
    OBSERVE(H5TBwrite_records(file, "empty", 5, 2, LAYOUT, particles));
    OBSERVE(H5TBread_records(file, "empty", 5, 2, LAYOUT, found));
    MUST(H5TBread_records(file, "empty", 2, 2, LAYOUT, found));
    printf("%s %s\n", found[0].name, found[1].name);
    OBSERVE(H5TBdelete_record(file, "empty", 1, 2));
    OBSERVE(H5TBdelete_record(file, "empty", 3, 1));
    show("empty");
    OBSERVE(H5TBadd_records_from(file, "full", 1, 3, "empty", 2));
    show("empty");
    OBSERVE(H5TBcombine_tables(file, "full", file, "empty", "both"));
    show("both");
    dump_dataset(file, "both", 1);
}

static void other_layouts(void)
{
    struct reversed {
        double mass;
        int charge;
        char name[12];
    } mine[2] = {{8.5, 8, "eight"}};
    const size_t my_offsets[] = {offsetof(struct reversed, name), offsetof(struct reversed, charge),
                                 0};
    const size_t my_sizes[] = {12, sizeof(int), sizeof(double)};
    OBSERVE(H5TBappend_records(file, "filled", 1, sizeof *mine, my_offsets, my_sizes, mine));
    MUST(H5TBread_records(file, "filled", 1, 2, sizeof *mine, my_offsets, my_sizes, mine));
    printf("%s %d %s %g\n", mine[0].name, mine[0].charge, mine[1].name, mine[1].mass);

    double masses[] = {0.25, 0.75};
    const int mass_then_charge[] = {2, 1};
    const size_t pair_offsets[] = {0, offsetof(struct reversed, charge)},
                 pair_sizes[] = {sizeof(double), sizeof(int)};
    OBSERVE(H5TBwrite_fields_name(file, "filled", "mass", 1, 2, sizeof(double), NULL, pair_sizes,
                                  masses));
    OBSERVE(H5TBwrite_fields_index(file, "filled", 2, mass_then_charge, 0, 1, sizeof *mine,
                                   pair_offsets, pair_sizes, mine + 1));
    show("filled");
    OBSERVE(H5TBread_fields_name(file, "filled", "spin", 0, 2, sizeof(double), NULL, pair_sizes,
                                 masses));
    MUST(H5TBread_fields_name(file, "full", "mass,charge", 0, 2, sizeof *mine, my_offsets + 1,
                              my_sizes + 1, mine));
    printf("%d %g\n", mine[1].charge, mine[1].mass);
    MUST(H5TBread_fields_index(file, "full", 2, mass_then_charge, 2, 2, sizeof *mine, pair_offsets,
                               pair_sizes, mine));
    printf("%d %g\n", mine[1].charge, mine[1].mass);
}

/* The attributes are not compared: stock garbles the fill values when fields change. */
static void fields(void)
{
    short spins[] = {5, -6}, found[2];
    MUST(make("changing", 2, NULL, 0, particles));
    OBSERVE(H5TBinsert_field(file, "changing", "spin", H5T_NATIVE_SHORT, 9, NULL, spins));
    OBSERVE(H5TBinsert_field(file, "changing", "spin", H5T_NATIVE_SHORT, 1, NULL, spins));
    dump_dataset(file, "changing", 0);
    show_fields("changing");
    MUST(H5TBread_fields_name(file, "changing", "spin", 0, 2, sizeof *found, NULL,
                              &(size_t){sizeof *found}, found));
    printf("%d %d\n", found[0], found[1]);
    OBSERVE(H5TBdelete_field(file, "changing", "colour"));
    OBSERVE(H5TBdelete_field(file, "changing", "spin"));
    dump_dataset(file, "changing", 0);
    show("changing");
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    file = MUST(H5Fcreate("tables.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    making();
    records();
    other_layouts();
    fields();
    H5G_info_t root;
    MUST(H5Gget_info(file, &root));
    OBSERVE(root.nlinks);
    return H5Fclose(file) < 0;
}
