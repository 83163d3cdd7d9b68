/* Files that other people's programs wrote: every link and attribute, read and then changed. */
#include "object_listing.h"

#include <glob.h>
#include <stdio.h>

static bool is_hdf5(const char *path)
{
    struct storage *storage;
    bool found;
    uint64_t base;
    assert_done(storage_open_posix(&storage, path, STORAGE_READ, false));
    assert_done(superblock_locate(&found, &base, storage));
    assert_done(storage_close(storage));
    return found;
}

static void for_each_file(void (*check)(const char *path))
{
    const char *shared = getenv("TUTTI_TEST_SHARED");
    CLEANUP(buffer_free) struct buffer pattern = {0};
    buffer_print(&pattern, "%s/corpus/*/*", shared ?: "");
    glob_t paths;
    if (!shared || glob(buffer_text(&pattern), 0, NULL, &paths) != 0) {
        buffer_free(&pattern);
        skip();
        return;
    }
    size_t checked = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        if (is_hdf5(paths.gl_pathv[i])) {
            check(paths.gl_pathv[i]);
            checked++;
        }
    }
    globfree(&paths);
    assert_true(checked > 0);
}

static void lists_as_stock_does(void **state)
{
    (void)state;
    for_each_file(assert_stock_lists_alike);
}

static void change_object(struct rig *rig, uint64_t address)
{
    CLEANUP(header_free) struct header header;
    assert_done(header_read(&header, &rig->medium, address));
    if (header_find(&header, MESSAGE_LINK_INFO) || header_find(&header, MESSAGE_SYMBOL_TABLE))
        rig_link(rig, "added link", "/");
    rig_attribute(rig, "added attribute", 100, 0);
    rig_apply(rig, &header);
    rig_commit(rig);
}

static size_t count_lines(struct rig *rig)
{
    CLEANUP(buffer_free) struct buffer listing = {0};
    assert_done(listing_of(&listing, rig, false));
    size_t count = 0;
    for (size_t i = 0; i < listing.size; i++)
        count += listing.data[i] == '\n';
    return count;
}

/* Changes the root and the objects that it links to. */
static void change_copy(const char *path)
{
    CLEANUP(buffer_free) struct buffer command = {0};
    buffer_print(&command, "cat '%s' > copy.h5", path);
    assert_int_equal(system(buffer_text(&command)), 0);
    struct rig rig;
    rig_open(&rig, "copy.h5", STORAGE_UPDATE);
    if (!rig.superblock.unwritable) {
        size_t before = count_lines(&rig);
        CLEANUP(header_free) struct header root;
        assert_done(header_read(&root, &rig.medium, rig.superblock.root));
        AUTO_FREE link_list links = {0};
        assert_done(links_list(&links, &rig.medium, &root, &root.pool));
        VECTOR_EACH (link, &links)
            if (link->type == LINK_HARD)
                change_object(&rig, link->address);
        change_object(&rig, rig.superblock.root);
        assert_true(count_lines(&rig) >= before + 2);
    }
    rig_close(&rig);
    assert_stock_lists_alike("copy.h5");
}

static void stock_reads_changed_copies(void **state)
{
    (void)state;
    for_each_file(change_copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_as_stock_does),
        cmocka_unit_test(stock_reads_changed_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
