#include "patient.h"

#include <fnmatch.h>
#include <stdio.h>
#include <sys/wait.h>

#include "format/checksum.h"
#include "format/chunk_index.h"
#include "format/field.h"
#include "format/links.h"
#include "format/superblock.h"

struct patient patient;
static const char *admitted;

void admit(const char *specimen)
{
    FILE *file = fopen(specimen, "rb");
    assert_non_null(file);
    patient.size = fread(patient.bytes, 1, sizeof patient.bytes, file);
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
    admitted = specimen;
}

struct opened {
    struct medium medium;
    struct header header;
};

static void close_object(struct opened *object)
{
    header_free(&object->header);
    assert_ok(storage_close(object->medium.storage));
    medium_free(&object->medium);
}

static void open_object(struct opened *out, const char *path)
{
    struct superblock superblock;
    CLEANUP(pool_free) struct pool pool = {0};
    *out = (struct opened){0};
    assert_ok(storage_open_posix(&out->medium.storage, admitted, STORAGE_READ, LOCKING_OFF));
    assert_ok(superblock_read(&superblock, &out->medium));
    assert_ok(header_read(&out->header, &out->medium, superblock.root));
    char *rest = pool_text(&pool, path, strlen(path));
    for (const char *name; (name = strsep(&rest, "/")) && name[0];) {
        struct link link;
        assert_ok(links_find(&link, &out->medium, &out->header, name, &pool));
        header_free(&out->header);
        assert_ok(header_read(&out->header, &out->medium, link.address));
    }
}

uint64_t header_of(const char *path)
{
    CLEANUP(close_object) struct opened object;
    open_object(&object, path);
    return object.header.address;
}

uint64_t message_of(const char *path, enum message_type type)
{
    CLEANUP(close_object) struct opened object;
    open_object(&object, path);
    const struct message *message = header_find(&object.header, type);
    assert_non_null(message);
    VECTOR_EACH (chunk, &object.header.chunks) {
        const uint8_t *at = memmem(patient.bytes + chunk->address, chunk->size, message->body.data,
                                   message->body.size);
        if (at)
            return (uint64_t)(at - patient.bytes);
    }
    fail();
    return 0;
}

uint64_t chunk_of(const char *path, size_t number)
{
    CLEANUP(close_object) struct opened object;
    open_object(&object, path);
    struct layout layout;
    struct extent extent;
    struct widths widths = object.medium.widths;
    assert_ok(layout_decode(&layout, header_find(&object.header, MESSAGE_LAYOUT)->body, widths));
    assert_ok(
        dataspace_decode(&extent, header_find(&object.header, MESSAGE_DATASPACE)->body, widths));
    CLEANUP(chunk_list_free) struct chunk_list chunks = {0};
    assert_ok(chunk_index_list(
        &chunks, &(struct chunk_index){.medium = &object.medium,
                                       .layout = &layout,
                                       .extent = &extent,
                                       .filtered = header_find(&object.header, MESSAGE_PIPELINE)}));
    return chunks.places.items[number].address;
}

uint64_t next(uint64_t start, const char *signature, size_t length)
{
    const uint8_t *at = memmem(patient.bytes + start, patient.size - start, signature, length);
    assert_non_null(at);
    return (uint64_t)(at - patient.bytes);
}

uint64_t last(const char *signature)
{
    size_t length = strlen(signature), at = patient.size - length;
    while (at > 0 && memcmp(patient.bytes + at, signature, length) != 0)
        at--;
    if (at == 0)
        fail_msg("%s has no %s", admitted, signature);
    return at;
}

uint64_t get(uint64_t address, size_t width)
{
    return field_get(patient.bytes + address, width);
}

void put(uint64_t address, uint64_t value, size_t width)
{
    assert_true(address + width <= patient.size && get(address, width) != value);
    field_put(patient.bytes + address, value, width);
}

void put_sealed(uint64_t block, uint64_t address, uint64_t value, size_t width)
{
    uint64_t end = address + width;
    while (checksum_of(patient.bytes + block, end - block) != get(end, CHECKSUM_BYTES))
        assert_true(++end + CHECKSUM_BYTES <= patient.size);
    put(address, value, width);
    put(end, checksum_of(patient.bytes + block, end - block), CHECKSUM_BYTES);
}

static bool has_line(const char *glob)
{
    AUTO_FREE char *copy = strdup(patient.report);
    for (char *line, *rest = copy; (line = strsep(&rest, "\n"));)
        if (fnmatch(glob, line + strspn(line, " "), 0) == 0)
            return true;
    return false;
}

void expect_also(const char *glob)
{
    if (!has_line(glob))
        fail_msg("From %s, no line is like\n%s\nin\n%s", admitted, glob, patient.report);
}

void expect(int exit_status, const char *format, ...)
{
    char glob[256];
    va_list arguments;
    va_start(arguments, format);
    assert_true(vsnprintf(glob, sizeof glob, format, arguments) > 0);
    va_end(arguments);
    FILE *file = fopen("patient", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(patient.bytes, 1, patient.size, file), patient.size);
    assert_int_equal(fclose(file), 0);
    FILE *output = popen("\"$TUTTI_TEST_CHECK\" patient", "r");
    assert_non_null(output);
    patient.report[fread(patient.report, 1, sizeof patient.report - 1, output)] = '\0';
    int ending = pclose(output);
    expect_also(glob);
    assert_true(WIFEXITED(ending));
    assert_int_equal(WEXITSTATUS(ending), exit_status);
    assert_true(strstr(glob, "bystander") || !has_line("damaged: /bystander*"));
}
