/* Seeded histories of changes to one group's links and attributes. They are checked against arrays
 * in memory, against stock, after each single write, and for every byte of the file's space. */
#include "object_listing.h"

#include <stdio.h>

#include "base/checked.h"
#include "seeded.h"
#include "storage/backend.h"

#define PATH "history.h5"

enum { NAMES_MAX = 3000, WRITES_PER_STOCK_CHECK = 41 };

/* What one name stands for. */
struct item {
    size_t size; /* Zero when absent. */
    uint8_t first;
    uint64_t born;
};

struct history {
    struct rig rig;
    struct rig_style style;
    uint64_t clock;
    size_t names, largest;
    struct item links[NAMES_MAX], attributes[NAMES_MAX];
};

static size_t draw_size(struct history *history, size_t largest)
{
    const size_t bounds[] = {largest, min_u64(largest, 1100), min_u64(largest, 1100)};
    uint64_t choice = draw(8 + history->names / 4);
    return 1 + draw(choice < COUNT_OF(bounds) ? bounds[choice] : 30);
}

static const char *target_of(struct rig *rig, struct item item)
{
    return item.size > 0 ? rig_text(rig, "%0*d", (int)item.size, item.first % 10) : NULL;
}

static void gather_changes(struct history *history, bool of_links)
{
    static const uint64_t in_100[] = {1, 3, 20, 60, 100}, removals_in_100[] = {0, 0, 30, 90, 100};
    uint64_t touched = in_100[draw(COUNT_OF(in_100))];
    uint64_t removals = removals_in_100[draw(COUNT_OF(removals_in_100))];
    size_t largest = of_links ? min_u64(history->largest, LINK_VALUE_MAX) : history->largest;
    struct rig *rig = &history->rig;
    for (size_t i = 0; i < history->names; i++) {
        if (draw(100) >= touched)
            continue;
        struct item *item = of_links ? &history->links[i] : &history->attributes[i];
        if (of_links || item->size == 0)
            item->born = ++history->clock;
        item->size = draw(100) < removals ? 0 : draw_size(history, largest);
        item->first = (uint8_t)draw(256);
        if (of_links)
            rig_link(rig, rig_text(rig, "%zu", i), target_of(rig, *item));
        else
            rig_attribute(rig, rig_text(rig, "%zu", i), item->size, item->first);
    }
}

static void change_at_random(struct history *history)
{
    gather_changes(history, true);
    gather_changes(history, false);
    rig_change(&history->rig, history->rig.superblock.root);
}

struct birth {
    uint64_t born, order;
};

typedef VECTOR(struct birth) birth_list;

static int by_birth(const void *a, const void *b)
{
    return compare_u64(((const struct birth *)a)->born, ((const struct birth *)b)->born);
}

static void check_orders(birth_list *births, uint64_t next_order)
{
    VECTOR_SORT(births, by_birth);
    for (size_t i = 0; i < births->count; i++)
        assert_true(births->items[i].order <
                    (i + 1 < births->count ? births->items[i + 1].order : next_order));
}

static void check_links(struct history *history, struct header *root)
{
    struct rig *rig = &history->rig;
    AUTO_FREE birth_list births = {0};
    for (size_t i = 0; i < history->names; i++) {
        struct item item = history->links[i];
        struct link link;
        assert_done(links_find(&link, &rig->medium, root, rig_text(rig, "%zu", i), &root->pool));
        assert_int_equal(link.name ? link.value.size : 0, item.size);
        if (!link.name)
            continue;
        assert_memory_equal(link.value.data, target_of(rig, item), item.size);
        assert_done(VECTOR_PUSH(&births, (struct birth){item.born, (uint64_t)link.order}));
    }
    uint64_t count;
    assert_done(links_count(&count, &rig->medium, root));
    assert_int_equal(count, births.count);
    struct links_info info;
    assert_done(links_describe(&info, &rig->medium, root));
    assert_true(count <= DEFAULT_MAX_COMPACT || info.storage == LINKS_DENSE);
    assert_true(count > 0 || info.storage == LINKS_COMPACT);
    if (history->style.track_order)
        check_orders(&births, (uint64_t)info.next_order);
}

static void check_attributes(struct history *history, struct header *root)
{
    struct rig *rig = &history->rig;
    AUTO_FREE birth_list births = {0};
    for (size_t i = 0; i < history->names; i++) {
        struct item item = history->attributes[i];
        struct attribute_record record;
        assert_done(
            attributes_find(&record, &rig->medium, root, rig_text(rig, "%zu", i), &root->pool));
        assert_int_equal(record.name ? record.data.size : 0, item.size);
        if (!record.name)
            continue;
        assert_int_equal(record.data.data[0], item.first);
        assert_int_equal(record.data.data[item.size - 1], (uint8_t)(item.first + item.size - 1));
        assert_done(VECTOR_PUSH(&births, (struct birth){item.born, record.order}));
    }
    struct attributes_info info;
    assert_done(attributes_describe(&info, &rig->medium, root));
    assert_int_equal(info.count, births.count);
    if (history->style.track_order)
        check_orders(&births, info.next_order);
}

static struct history *begin(uint64_t variant, struct widths widths, size_t names, size_t largest)
{
    struct history *history = calloc(1, sizeof *history);
    assert_non_null(history);
    history->names = names;
    history->largest = largest;
    history->style = (struct rig_style){.widths = widths,
                                        .user_block = variant % 4 == 1 ? 512 : 0,
                                        .track_order = variant % 3 > 0,
                                        .index_order = variant % 3 > 1};
    rig_create(&history->rig, PATH, history->style);
    return history;
}

static void run_history(uint64_t variant, struct widths widths, size_t names, size_t largest)
{
    AUTO_FREE struct history *history = begin(variant, widths, names, largest);
    struct rig *rig = &history->rig;
    for (int round = 1; round <= 24; round++) {
        change_at_random(history);
        CLEANUP(header_free) struct header root;
        assert_done(header_read(&root, &rig->medium, rig->superblock.root));
        check_links(history, &root);
        check_attributes(history, &root);
        if (round % 8 == 0)
            assert_stock_lists_alike(PATH);
    }
    /* Nothing was leaked if only the superblock is left, nor released twice if it all adds up. */
    rig_destroy(rig, rig->superblock.root);
    model_commit(&rig->medium);
    assert_int_equal(model_bytes_in_use(&rig->medium), 16 + 4 * widths.offset);
    rig_close(rig);
}

static void histories_match_memory_and_stock(void **state)
{
    (void)state;
    const struct widths widths[] = {{8, 8}, {4, 4}, {8, 4}, {4, 8}};
    const size_t names[] = {7, 12, 40, 300, NAMES_MAX};
    for (uint64_t variant = 0; variant < 15; variant++)
        run_history(variant, widths[variant % COUNT_OF(widths)], names[variant % COUNT_OF(names)],
                    70000);
}

/* Here the IDs of huge objects hold their addresses. */
static void two_byte_widths(void **state)
{
    (void)state;
    const struct widths widths[] = {{2, 2}, {4, 2}, {2, 4}, {8, 2}, {2, 8}};
    for (uint64_t variant = 0; variant < COUNT_OF(widths); variant++)
        run_history(variant, widths[variant], 20, 1500);
}

/* Stands in for a back end, and looks at the file after each of its writes. */
static struct {
    struct backend backend;
    const struct backend *real;
    struct buffer before, after;
    size_t writes, switches;
} watcher;

/* The file as a process would find it after this one was killed. Such a process must be able to
 * carry on, so the file's space must also be fit to release. */
static void survey_file(struct buffer *listing)
{
    struct rig rig;
    rig_open(&rig, PATH, STORAGE_READ);
    listing->size = 0;
    assert_done(listing_of(listing, &rig, true));
    rig_destroy(&rig, rig.superblock.root);
    VECTOR_EACH (stretch, &rig.medium.released)
        assert_done(free_space_add(&rig.medium.free, *stretch));
    rig_close(&rig);
}

static status transfer_and_look(struct storage *storage, enum io_direction direction,
                                uint64_t offset, const struct io_part *parts, size_t count)
{
    TRY(watcher.real->transfer(storage, direction, offset, parts, count));
    if (direction == IO_READ)
        return OK;
    if (watcher.writes++ % WRITES_PER_STOCK_CHECK == 0) {
        assert_int_equal(system("cp " PATH " killed.h5"), 0);
        run_stock_tool("h5mkgrp", "killed.h5 $(seq -f /new%%g 40)");
        assert_stock_lists_alike("killed.h5");
    }
    survey_file(&watcher.after);
    if (!bytes_equal(buffer_bytes(&watcher.before), buffer_bytes(&watcher.after))) {
        assert_int_equal(count, 1);
        assert_true(offset % MEDIUM_PAGE + parts[0].size <= MEDIUM_PAGE);
        watcher.switches++;
        survey_file(&watcher.before);
    }
    return OK;
}

static void one_write_switches_the_object(void **state)
{
    (void)state;
    for (uint64_t variant = 100; variant < 106; variant++) {
        AUTO_FREE struct history *history =
            begin(variant, (struct widths){8, 8}, variant % 2 ? 14 : 90, 5000);
        struct storage *storage = history->rig.medium.storage;
        watcher.real = storage->backend;
        watcher.backend = *storage->backend;
        watcher.backend.transfer = transfer_and_look;
        storage->backend = &watcher.backend;
        survey_file(&watcher.before);
        for (int round = 0; round < 30; round++) {
            watcher.switches = 0;
            change_at_random(history);
            assert_true(watcher.switches <= 1);
        }
        rig_close(&history->rig);
    }
    assert_true(watcher.writes > 1000);
    buffer_free(&watcher.before);
    buffer_free(&watcher.after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(histories_match_memory_and_stock),
        cmocka_unit_test(two_byte_widths),
        cmocka_unit_test(one_write_switches_the_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
