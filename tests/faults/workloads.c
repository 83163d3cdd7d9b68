#include "workloads.h"

#include <string.h>

#define TABLE(...) (&(const struct table){.name = __VA_ARGS__})

static void create(const struct run *run)
{
    create_group(run, NAME("step%u", run->step), false);
    const struct table *table = TABLE(NAME("step%u/values", run->step), .rows = 100);
    create_table(run, table);
    write_table(run, table, 0, 100);
    set_attribute(run, table->name, "time", 1);
}

static void append(const struct run *run)
{
    append_table(run, TABLE("series", .chunk = {64, COLUMNS}, .unlimited = 1), 50);
}

static void append_compressed(const struct run *run)
{
    append_table(run, TABLE("series", .chunk = {64, 6}, .unlimited = 1, .filter = DEFLATE), 50);
}

/* Enough chunks to split the nodes of every kind of index. */
static void append_small_chunks(const struct run *run)
{
    append_table(run, TABLE("series", .chunk = {1, 6}, .unlimited = 1), 30);
}

static void append_two_unlimited(const struct run *run)
{
    append_table(run, TABLE("series", .chunk = {2, 4}, .unlimited = 2, .filter = CHECKSUM), 19);
}

static void append_own_filter(const struct run *run)
{
    append_table(run, TABLE("series", .chunk = {16, 6}, .unlimited = 1, .filter = OWN_FILTER), 40);
}

/* A simulation's output: fields, a clock and a note of progress. */
static void simulate(const struct run *run)
{
    append_table(run, TABLE("field", .chunk = {32, 4}, .unlimited = 1, .filter = DEFLATE), 48);
    append_table(run, TABLE("clock", .chunk = {8, COLUMNS}, .unlimited = 1), 1);
    set_attribute(run, "/", "last_step", 1);
    set_attribute(run, "field", "range", 2);
}

static void overwrite_compressed(const struct run *run)
{
    const struct table *table = TABLE("grid", 240, {40, 8}, .filter = DEFLATE, .fill = -7);
    if (run->step == 0)
        create_table(run, table);
    write_table(run, table, run->step * 37 % 100, 130);
    write_table(run, table, run->step * 11 % 200, 30);
}

static void overwrite_single_chunk(const struct run *run)
{
    const struct table *table = TABLE("grid", 200, {200, COLUMNS}, .filter = CHECKSUM);
    if (run->step == 0)
        create_table(run, table);
    write_table(run, table, run->step % 3 * 20, 150);
}

static void overwrite_in_place(const struct run *run)
{
    const struct table *tables[] = {TABLE(IN_PLACE "_whole", 200),
                                    TABLE(IN_PLACE "_chunks", 200, {100, 6}, .fill = -7)};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (run->step == 0)
            create_table(run, tables[i]);
        write_table(run, tables[i], run->step % 4 * 30, 90);
    }
}

static void overwrite_compact(const struct run *run)
{
    const struct table *table = TABLE("small", 110, .compact = true, .fill = -7);
    if (run->step == 0)
        create_table(run, table);
    write_table(run, table, run->step % 4 * 10, 80);
}

/* What a shrink cut off must come back as the fill value. */
static void shrink_table(const struct run *run, const struct table *table)
{
    if (run->step == 0)
        create_table(run, table);
    resize_table(run, table, run->step % 2 ? 45 : 200);
    if (run->step % 2 == 0)
        write_table(run, table, run->step == 0 ? 0 : 70, 120);
}

static void shrink(const struct run *run)
{
    shrink_table(run, TABLE("grid", 0, {32, COLUMNS}, .unlimited = 1, .fill = -7));
}

static void shrink_compressed(const struct run *run)
{
    shrink_table(run, TABLE("grid", 0, {16, 8}, .unlimited = 1, .filter = DEFLATE));
}

static void allocate_early(const struct run *run)
{
    const struct table *table = TABLE("grid", 0, {40, 6}, 1, .fill = -7, .early = true);
    if (run->step == 0)
        create_table(run, table);
    resize_table(run, table, 70 * (run->step + 1));
    write_table(run, table, 70 * run->step + 5, 20);
    create_table(run, TABLE(NAME("blank%u", run->step), 90, {30, 6}, .early = true));
}

/* Each step can reuse the space that the one before freed. */
static void rotate(const struct run *run)
{
    const struct table *table =
        TABLE(NAME("checkpoint%u", run->step), 150, {run->step % 2 ? 50 : 0, COLUMNS});
    if (run->step >= 1)
        delete_link(run, NAME("checkpoint%u", run->step - 1));
    create_table(run, table);
    write_table(run, table, 0, 150);
}

static void replace(const struct run *run)
{
    const struct table *table = TABLE("state/grid", 120, {60, 6}, .filter = DEFLATE);
    if (run->step > 0)
        delete_link(run, "state");
    create_group(run, "state", run->step % 2);
    create_table(run, table);
    write_table(run, table, 0, 120);
}

/* Mostly unwritten datasets land on freed bytes, and what they read as is kept. */
static void reuse_unwritten(const struct run *run)
{
    const struct table *full = TABLE(NAME("full%u", run->step), 256);
    const struct table *sparse = TABLE(NAME("sparse%u", run->step), 80, {run->step % 2 ? 40 : 0, 6},
                                       .fill = run->step % 3 ? 0 : -7);
    const struct table *seen = TABLE(NAME("seen%u", run->step), 80, {80, 6}, .filter = DEFLATE);
    create_table(run, sparse);
    write_table(run, sparse, 33, 2);
    create_table(run, seen);
    copy_table(run, seen, sparse, 80);
    create_table(run, full);
    write_table(run, full, 0, 256);
    if (run->step > 0)
        delete_link(run, NAME("full%u", run->step - 1));
}

static void move(const struct run *run, const char *from, const char *to)
{
    CALL(H5Lmove(run->file, from, run->file, to, H5P_DEFAULT, H5P_DEFAULT));
}

static void rename_across(const struct run *run)
{
    if (run->step == 0) {
        create_group(run, "side0", false);
        create_group(run, "side1", true);
        create_table(run, TABLE("side0/traveller", 10));
        write_table(run, TABLE("side0/traveller", 10), 0, 10);
        return;
    }
    move(run, NAME("side%u/traveller", (run->step + 1) % 2),
         NAME("side%u/traveller", run->step % 2));
}

/* The usual way to replace a checkpoint. */
static void rename_over(const struct run *run)
{
    const struct table *table = TABLE("next", 100);
    create_table(run, table);
    write_table(run, table, 0, 100);
    if (run->step > 1)
        delete_link(run, "previous");
    if (run->step > 0)
        move(run, "current", "previous");
    move(run, "next", "current");
}

/* Generations move down a line of groups that all use one name, and the last goes into a new group.
 */
static void rename_chain(const struct run *run)
{
    for (unsigned i = 0; run->step == 0 && i < 3; i++)
        create_group(run, NAME("age%u", i), i == 1);
    if (run->step > 2) {
        create_group(run, NAME("attic%u", run->step), false);
        move(run, "age2/state", NAME("attic%u/state", run->step));
    }
    for (unsigned i = run->step < 2 ? run->step : 2; i > 0; i--)
        move(run, NAME("age%u/state", i - 1), NAME("age%u/state", i));
    create_group(run, "age0/state", false);
    set_attribute(run, "age0/state", "mark", 1);
}

/* Both groups lose one member and gain another in one commit. */
static void rename_swap(const struct run *run)
{
    for (unsigned i = 0; i < 2; i++) {
        const char *from = NAME(EXCHANGING "%u/member%u", (run->step + i + 1) % 2, i);
        const char *to = NAME(EXCHANGING "%u/member%u", (run->step + i) % 2, i);
        if (run->step > 0) {
            move(run, from, to);
            continue;
        }
        create_group(run, NAME(EXCHANGING "%u", i), false);
        create_group(run, to, false);
        set_attribute(run, to, "mark", 1 + i);
    }
}

static void hard_links(const struct run *run)
{
    if (run->step == 0) {
        create_group(run, "shared", false);
        set_attribute(run, "shared", "mark", 1);
    }
    create_group(run, NAME("holder%u", run->step), false);
    for (unsigned i = run->step > 0 ? run->step - 1 : 0; i <= run->step; i++)
        CALL(H5Lcreate_hard(run->file, "shared", run->file, NAME("holder%u/at%u", i, run->step),
                            H5P_DEFAULT, H5P_DEFAULT));
    if (run->step % 3 == 2) {
        delete_link(run, NAME("holder%u", run->step - 2));
        delete_link(run, NAME("holder%u/at%u", run->step - 1, run->step - 1));
    }
}

static void crowd_group(const struct run *run, bool ordered)
{
    enum { ADDED = 30 };
    if (run->step == 0)
        create_group(run, "crowd", ordered);
    create_group(run, NAME("crowd/member%u", run->step), false);
    for (unsigned i = 0; i < ADDED; i++)
        CALL(H5Lcreate_soft(NAME("/%0*u", (int)(3 * i), i), run->file,
                            NAME("crowd/link%u.%u", i, run->step), H5P_DEFAULT, H5P_DEFAULT));
    for (unsigned i = 0; run->step > 0 && i < ADDED; i += run->step % 3 ? 4 : 1)
        delete_link(run, NAME("crowd/link%u.%u", i, run->step - 1));
}

static void dense_group(const struct run *run)
{
    crowd_group(run, false);
}

static void dense_ordered_group(const struct run *run)
{
    crowd_group(run, true);
}

static void crowd_attributes(const struct run *run, bool ordered)
{
    if (run->step == 0)
        create_group(run, "owner", ordered);
    for (unsigned i = 0; i < 7; i++)
        set_attribute(run, "owner", NAME("note%u", 5 * run->step + i), 1 + 9 * i);
    set_attribute(run, "owner", "large", 1200 + run->step);
    if (run->step > 0)
        CALL(H5Adelete_by_name(run->file, "owner", NAME("note%u", 5 * run->step - 1), H5P_DEFAULT));
}

static void dense_attributes(const struct run *run)
{
    crowd_attributes(run, false);
}

static void dense_ordered_attributes(const struct run *run)
{
    crowd_attributes(run, true);
}

/* Links and attributes go from compact to dense and back. */
static void cross_thresholds(const struct run *run)
{
    if (run->step == 0)
        create_group(run, "owner", true);
    for (unsigned i = 0; i < 11; i++) {
        const char *name = NAME("item%u", i), *path = NAME("owner/item%u", i);
        if (run->step % 2 == 0 && (run->step == 0 || i >= 2)) {
            set_attribute(run, "owner", name, 3);
            CALL(H5Lcreate_soft(name, run->file, path, H5P_DEFAULT, H5P_DEFAULT));
        } else if (i >= 2) {
            CALL(H5Adelete_by_name(run->file, "owner", name, H5P_DEFAULT));
            delete_link(run, path);
        }
    }
}

static void append_strings(const struct run *run)
{
    append_table(run, TABLE("log", .chunk = {8, COLUMNS}, .unlimited = 1, .strings = true), 5);
}

static void overwrite_strings(const struct run *run)
{
    const struct table *table = TABLE("labels", 30, .strings = true);
    if (run->step == 0)
        create_table(run, table);
    write_table(run, table, run->step % 5 * 5, 8);
}

static void string_attributes(const struct run *run)
{
    set_string_attribute(run, "/", "status");
    set_string_attribute(run, "/", NAME("history%u", run->step));
}

static void committed_types(const struct run *run)
{
    if (run->step % 3 == 0)
        name_type(run, NAME("type%u", run->step / 3));
    const struct table *table =
        TABLE(NAME("user%u", run->step), 20, .type = NAME("type%u", run->step / 3));
    create_table(run, table);
    write_table(run, table, 0, 20);
    if (run->step % 3 < 2) {
        set_attribute(run, table->type, "uses", 1);
    } else {
        delete_link(run, NAME("user%u", run->step - 1));
        delete_link(run, table->type);
    }
}

/* Each rank makes objects that the others know nothing of. */
static void ranks_apart(const struct run *run)
{
    struct run alone = *run;
    alone.rank = 0;
    alone.ranks = 1;
    for (unsigned i = run->rank; i < 4; i += run->ranks) {
        append_table(&alone, TABLE(NAME("own%u", i), 0, {16, 6}, 1, i % 2 ? DEFLATE : UNFILTERED),
                     10 + i);
        set_attribute(run, "/", NAME("progress%u", i), 1);
    }
}

/* Enough for the worker threads to encode one batch while another is written. */
static void bulk(const struct run *run)
{
    const struct table *table = TABLE("field", MOST_ROWS_A_CALL, {5000, 6}, .filter = DEFLATE);
    const struct table *part = TABLE("part", 20000, {5000, COLUMNS}, .filter = CHECKSUM);
    if (run->step == 0) {
        create_table(run, table);
        create_table(run, part);
    }
    write_table(run, table, 100 * run->step, run->step == 2 ? MOST_ROWS_A_CALL - 1000 : 11000);
    if (run->step % 2)
        copy_table(run, part, table, part->rows);
}

const struct workload workloads[] = {
    {"create", create, .portable = true},
    {"append", append, .portable = true},
    {"append_compressed", append_compressed, .portable = true},
    {"append_independently", append, .independent = true, .portable = true},
    {"append_compressed_independently", append_compressed, .independent = true},
    {"append_small_chunks", append_small_chunks, .portable = true},
    {"append_two_unlimited", append_two_unlimited, .commit = BY_FILE},
    {"append_own_filter", append_own_filter, .commit = BY_FILE},
    {"append_by_dataset_flush", append_compressed, .commit = BY_DATASET},
    {"create_by_group_flush", create, .commit = BY_GROUP},
    {"append_by_object_flush", append, .commit = BY_OBJECT},
    {"simulate", simulate, .portable = true},
    {"simulate_reopening", simulate, .commit = BY_REOPENING},
    {"overwrite_compressed", overwrite_compressed, .portable = true},
    {"overwrite_single_chunk", overwrite_single_chunk, .independent = true},
    {"overwrite_in_place", overwrite_in_place, .commit = BY_FILE},
    {"overwrite_compact", overwrite_compact, .commit = BY_FILE},
    {"shrink", shrink, .commit = BY_FILE},
    {"shrink_compressed", shrink_compressed, .commit = BY_FILE},
    {"allocate_early", allocate_early, .commit = BY_FILE},
    {"rotate", rotate, .portable = true},
    {"replace", replace, .commit = BY_FILE},
    {"reuse_unwritten", reuse_unwritten, .commit = BY_FILE},
    {"rename_across", rename_across, .commit = BY_FILE},
    {"rename_over", rename_over, .portable = true},
    {"rename_chain", rename_chain, .commit = BY_FILE},
    {"rename_swap", rename_swap, .commit = BY_FILE},
    {"hard_links", hard_links, .commit = BY_FILE},
    {"dense_group", dense_group, .commit = BY_FILE},
    {"dense_ordered_group", dense_ordered_group, .portable = true},
    {"dense_attributes", dense_attributes, .commit = BY_FILE},
    {"dense_ordered_attributes", dense_ordered_attributes, .commit = BY_FILE},
    {"cross_thresholds", cross_thresholds, .commit = BY_FILE},
    {"append_strings", append_strings, .commit = BY_FILE},
    {"overwrite_strings", overwrite_strings, .commit = BY_FILE},
    {"string_attributes", string_attributes, .commit = BY_FILE},
    {"committed_types", committed_types, .commit = BY_FILE},
    {"ranks_apart", ranks_apart, .independent = true},
    {"bulk", bulk, .large = true},
};

const size_t workload_count = COUNT_OF(workloads);

const struct origin origins[ORIGINS] = {
    {"earliest", H5F_LIBVER_EARLIEST, false},
    {"stock_earliest", H5F_LIBVER_EARLIEST, true},
    {"v110", H5F_LIBVER_V110, false},
    {"stock_v18", H5F_LIBVER_V18, true},
    {"v18", H5F_LIBVER_V18, false},
    {"stock_v110", H5F_LIBVER_V110, true},
    {"stock_latest", H5F_LIBVER_LATEST, true},
};

const struct workload *workload_named(const char *name)
{
    for (size_t i = 0; i < workload_count; i++)
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    die("There is no workload called %s", name);
}
