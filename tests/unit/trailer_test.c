/* The list of free space at a file's end is taken up if it is sound, and otherwise dropped. */
#include "format/file_space.h"
#include "seeded.h"

enum { END = 10000, SOUND_ADDRESS = 1000, SOUND_SIZE = 2000 };

/* Returns whether the sound stretch is free again after a close and an open. */
static bool survives_beside(struct stretch other)
{
    struct medium medium = {.widths = {8, 8}, .end = END};
    assert_ok(storage_open_memory(&medium.storage, "file", STORAGE_REPLACE, false));
    assert_ok(free_space_add(&medium.free, (struct stretch){SOUND_ADDRESS, SOUND_SIZE}));
    assert_ok(free_space_add(&medium.free, other));
    assert_ok(file_space_put_trailer(&medium, 0));
    assert_ok(medium_commit(&medium));
    uint64_t trailer;
    assert_ok(file_space_find_trailer(&trailer, &medium));
    assert_true(trailer != ADDR_UNDEF);

    assert_ok(file_space_take_trailer(&medium));
    bool found = false;
    VECTOR_EACH (stretch, &medium.released)
        found |= stretch->address == SOUND_ADDRESS && stretch->size == SOUND_SIZE;
    assert_true(found || medium.released.count == 0);
    medium_forget(&medium);
    assert_ok(file_space_find_trailer(&trailer, &medium));
    assert_true(trailer == ADDR_UNDEF);
    medium_free(&medium);
    assert_ok(storage_close(medium.storage));
    return found;
}

static void only_a_sound_trailer_is_used(void **state)
{
    (void)state;
    assert_true(survives_beside((struct stretch){END / 2, 100}));
    assert_false(survives_beside((struct stretch){END + 5000, 100}));
    assert_false(survives_beside((struct stretch){END + 10, 40})); /* Where the trailer goes. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_sound_trailer_is_used)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
